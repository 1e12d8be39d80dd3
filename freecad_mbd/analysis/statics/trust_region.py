"""Going downhill to a stable equilibrium, by Newton's method within a region of trust.

Each step is an implicit Euler step of a creep that is proportional to the unbalanced load, so it
stays in the valley that it starts in, and it needs no potential: a load may follow its body.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from ...engine.failures import Failure
from ...kernels import codes
from ...spatial import Array
from .barriers import free_share
from .static_loads import BALANCED, Balance, Chart
from .static_slip import Slide
from .static_stops import Stops

# The longest step, rad, unless the loads turn out to be linear.
REACH = 0.25
MOST_STEPS = 3000
# A mechanism that has gone this far, in rad or times its size, is running away.
RUNAWAY = 1e6
# So is one that has gone this far and is still going after so many steps.
FAR, PATIENCE = 30.0, 300
MOST_STEPS_A_SLIDE = 20
NEGLIGIBLE = 1e-7  # an imbalance that may be left where no step lessens it


@dataclass
class Rest:
    """How a descent ended."""

    imbalance: float = 0.0  # what is left of the loads, as a share of them
    stuck: list[int] = field(default_factory=list)  # independent freedoms that friction holds
    is_singular: bool = False
    has_glided: bool = False  # the creep did not settle, so sliding joints went on without their friction


class Move(Enum):
    NONE = auto()  # there was no step to take
    ONWARD = auto()  # as far as the loads could be trusted
    HOMING = auto()  # on an equilibrium that is in sight


class Reversal(Exception):
    """The first step of a slide would run these sites against their heading."""

    def __init__(self, sites: list[int]) -> None:
        self.sites = sites


class Slope:
    """The linear model of the loads about a pose, without the directions in which they are neutral."""

    def __init__(self, chart: Chart, balance: Balance, last: float, slide: Slide | None) -> None:
        """`last` is the size of the force before the last step."""
        force = chart.force()
        self.taut = {i: True for i, is_taut in balance.taut().items() if is_taut}
        steering = slide.steering(chart) if slide else np.zeros((chart.count, chart.count))
        work, stiffness = balance.usual_work, chart.stiffness(force)
        stiffest, stiffness = float(np.linalg.norm(stiffness, 2)), stiffness + steering
        directions, sizes, _ = np.linalg.svd(stiffness)
        self.noise = chart.noise(work, stiffest)
        self.floor = 1e-9 * work + 1e-10 * stiffest * chart.far + 1e-14 * sizes[0]  # of a stiffness
        pushes = abs(directions.T @ force)
        counts = (sizes > self.floor) | (pushes > self.noise + 1e-8 * np.linalg.norm(force))
        for i in np.flatnonzero(counts & (np.maximum(sizes, pushes) < 10 * BALANCED * work)):
            inertia = directions[:, i] @ chart.inertia(directions[:, i], force)
            counts[i] = max(sizes[i], pushes[i]) > balance.least_acceleration * inertia
        self.directions: Array = directions[:, counts]
        self.force: Array = self.directions.T @ force
        self.imbalance = float(np.linalg.norm(self.force) / (work + 1e-3 * stiffest + 1e-300))
        self.stiffness: Array = self.directions.T @ stiffness @ self.directions
        self.steering: Array = self.directions.T @ steering @ self.directions  # friction's part of that
        # Below its likely noise, the force is followed for as long as it still falls.
        self.size = float(np.linalg.norm(self.force))
        self.is_level = self.size <= (self.noise if self.size > 0.5 * last else 1e-3 * self.noise)
        self.least = float(np.linalg.eigvals(self.stiffness).real.min(initial=math.inf))
        self.is_unstable = self.least < -30 * self.floor

    def step(self, reach: float) -> tuple[Array, bool]:
        """A step downhill of at most this size, and whether it is Newton's whole step."""
        if self.is_level:
            escape = np.linalg.eigh(self.stiffness + self.stiffness.T)[1][:, 0]
            return math.copysign(reach, max(escape, key=abs)) * escape, False
        identity, least_drag = np.eye(len(self.force)), max(-self.least, 0.0)
        extra = self.floor + 1e-12 * np.linalg.norm(self.force) / reach + 1e-6 * least_drag
        is_whole = not self.is_unstable
        while np.linalg.norm(step := self._solve(identity, least_drag + extra)) > reach:
            extra, is_whole = extra * max(1.2, np.linalg.norm(step) / reach), False
        return step, is_whole

    def _solve(self, identity: Array, drag: float) -> Array:
        return np.linalg.solve(self.stiffness + drag * identity, self.force)

    def stiff_inverse(self, step: Array) -> Array | None:
        """The compliance of the directions that are much stiffer than the load that causes a step."""
        forces, sizes, motions = np.linalg.svd(self.stiffness)
        stiff = sizes * np.linalg.norm(step) > 30 * (self.size + self.noise)
        return motions[stiff].T / sizes[stiff] @ forces[:, stiff].T if stiff.any() else None


class Descent:
    def __init__(self, balance: Balance, stops: Stops) -> None:
        self._balance, self._stops, self._reach = balance, stops, REACH
        self._start, self.rest, self._last_force = balance.position, Rest(), math.inf

    def run(self, stays_on_top: bool = False) -> Rest:
        """With `stays_on_top`, an unstable equilibrium that it starts in is kept."""
        balance, rest, glides = self._balance, self.rest, False
        for count in range(MOST_STEPS):
            if self._stops.passed():
                self._stops.catch()
            if balance.has_friction and count == PATIENCE:
                glides = rest.has_glided = True
            if balance.has_friction and not glides:
                has_moved = self._slide(stays_on_top and count == 0)
            else:
                with balance.holding(rest.stuck):
                    has_moved = self._move(None, stays_on_top and count == 0) != Move.NONE
            if glides and not has_moved:
                glides = False
            elif not has_moved and not self._stops.let_go_of_one():
                return rest
            gone = balance.size(balance.position - self._start)
            if (gone > RUNAWAY or (gone > FAR and count > PATIENCE)) and not self._stops.passed():
                break
        raise self._failure()

    def _slide(self, stays_on_top: bool) -> bool:
        """Go on for as long as the same joints stick. Returns whether it moved."""
        balance = self._balance
        with balance.bedding_in():
            slide = Slide(balance, self._reach)
            for _ in range(MOST_STEPS_A_SLIDE + len(slide.sliding)):
                try:
                    with balance.holding(slide.stuck):
                        move = self._move(slide, stays_on_top and not slide.has_begun)
                except Reversal as reversal:
                    slide.stick(reversal.sites)
                    continue
                except Failure as failure:
                    if failure.fault != codes.NO_FRICTION_SOLUTION:
                        raise
                    break
                if move != Move.NONE:
                    slide.go_on()
                if move != Move.HOMING or self._stops.passed():
                    break
        self.rest.stuck = slide.stuck
        if slide.has_begun or self.rest.is_singular:
            return slide.has_begun
        self.rest.imbalance = max(self.rest.imbalance, slide.imbalance)
        if slide.imbalance <= NEGLIGIBLE:
            return False
        # A chart's freedoms bear the unbalanced load, which can jam a mechanism that slips when let go.
        balance.place()
        return balance.glide(0.5 * slide.forecast)[0] > 0

    def _move(self, slide: Slide | None, stays_on_top: bool) -> Move:
        chart, self.rest.imbalance = Chart(self._balance, slide.heading if slide else None), 0.0
        if not chart.count:
            return Move.NONE
        with chart.held():
            slope = Slope(chart, self._balance, self._last_force, slide)
            self.rest.imbalance, self._last_force = slope.imbalance, slope.size
            if slope.is_level and (stays_on_top or not slope.is_unstable):
                return Move.NONE
            return self._step(chart, slope, slide)

    def _step(self, chart: Chart, slope: Slope, slide: Slide | None) -> Move:
        balance, hops = self._balance, 0
        while self._reach > 1e-12:
            step, is_whole = slope.step(self._reach)
            size, travel = float(np.linalg.norm(step)), chart.motions @ slope.directions @ step
            if size < 1e-13:
                return Move.NONE
            if slide and (sites := slide.reversed_by(chart, travel)):
                if not slide.has_begun or size < 1e-9:
                    raise Reversal(sites)
                self._reach = 0.5 * size
                continue
            force = self._try(chart, slope, step)
            if force is not None and (share := self._free_share(chart, slope, step)) < 1:
                balance.restore(chart.origin)
                if share * size < 1e-13 or balance.step(share * travel) is None:
                    self._reach = 0.3 * share * size
                    continue
                return Move.ONWARD
            if force is not None:
                miss = np.linalg.norm(force - slope.force + slope.stiffness @ step)
                is_linear = miss < 0.02 * (slope.size + slope.noise) and not is_whole
                self._reach = 2 * self._reach if is_linear else min(2 * self._reach, REACH)
                turns_back = (
                    force @ step < 0 or (travel / balance.scale) @ (chart.heading / balance.scale) < 0
                )
                return Move.HOMING if is_whole or turns_back else Move.ONWARD
            balance.restore(chart.origin)
            hops += balance.was_singular
            if balance.was_singular and is_whole and size < 1e-3:
                self.rest.is_singular = True
                return Move.NONE
            self._reach = size * (2.7 if balance.was_singular and hops == 1 and not is_whole else 0.3)
        self._reach = REACH
        if slope.imbalance < NEGLIGIBLE or (slide and slide.has_begun):
            return Move.NONE
        raise self._failure()

    def _free_share(self, chart: Chart, slope: Slope, step: Array) -> float:
        """How much of a step that has been tried lies before the first barrier in a law."""
        balance, way = self._balance, step / np.linalg.norm(step)
        if not balance.w.guard_count:
            return 1.0
        arrival, error = balance.save(), balance.w.constraint_error

        def push(share: float) -> float:
            balance.restore(chart.origin)
            balance.nudge(share * chart.motions @ slope.directions @ step)
            return float(way @ (slope.directions.T @ chart.force() - share * slope.steering @ step))

        try:
            return free_share(balance.system, push, slope.noise)
        except Failure:  # the step hops over a change point
            return 1.0
        finally:
            balance.restore(arrival)
            balance.w.constraint_error = error

    def _try(self, chart: Chart, slope: Slope, step: Array) -> Array | None:
        """Move. Returns the force there, or None if it is uphill."""
        balance, motions = self._balance, chart.motions @ slope.directions
        if balance.step(motions @ step) is None:
            return None

        def force_after(step: Array) -> Array:
            return slope.directions.T @ chart.force() - slope.steering @ step

        forecast, inverse = slope.force - slope.stiffness @ step, slope.stiff_inverse(step)
        expected, size = (slope.force + forecast) @ step, np.linalg.norm(step)
        try:
            with balance.keeping(slope.taut):
                force, last = force_after(step), size
                # A straight step climbs the side of a narrow, curved valley; go back to its floor.
                while inverse is not None:
                    back = inverse @ (force - forecast)
                    if not 1e-14 < np.linalg.norm(back) < 0.7 * last:
                        break
                    balance.nudge(motions @ back)
                    force, step, last = force_after(step + back), step + back, np.linalg.norm(back)
        except Failure:  # a law has no value there, or friction jams
            return None
        return None if (slope.force + force) @ step < 0.1 * expected - slope.noise * size else force

    def _failure(self) -> Failure:
        balance = self._balance
        travel = abs(balance.position - self._start) / balance.scale
        name, when = balance.name_of(int(travel.argmax())), f"at {balance.w.time:.6g} s"
        if travel.max() > 2 * math.tau:
            return Failure(
                f"There is no equilibrium {when}: nothing stops {name} from moving on under its load. "
                "Hold that freedom with a drive, a spring or a joint."
            )
        return Failure(
            f"No equilibrium was found {when}: the search does not settle, most of all in {name}. Look for a "
            "load that jumps with the position, or start from a pose nearer to the equilibrium."
        )
