"""Going downhill to a stable equilibrium, by Newton's method within a region of trust.

Each step is an implicit Euler step of a creep that is proportional to the unbalanced load, so it
stays in the valley that it starts in, and it needs no potential: a load may follow its body.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from ..run import Failure
from ..stepper import Array
from .balance import BALANCED, Balance, Chart
from .stops import Stops

# The longest step, rad, unless the loads turn out to be linear.
REACH = 0.25
MOST_STEPS = 3000
# A mechanism that has gone this far, in rad or times its size, is running away.
RUNAWAY = 1e6
# So is one that has gone this far and is still going after so many steps.
FAR, PATIENCE = 30.0, 300
# A joint that has slid to a stop goes this much further, so that it is not on the very edge of slipping.
BEDDING = 1e-10
MOST_BEDDINGS = 3
MOST_NEWTON_STEPS = 8


@dataclass
class Rest:
    """How a descent ended."""

    imbalance: float = 0.0  # what is left of the loads, as a share of them
    stuck: list[int] = field(default_factory=list)  # independent freedoms that friction holds
    is_singular: bool = False
    has_glided: bool = False  # the creep did not settle, so sliding joints went on without their friction


class Slope:
    """The linear model of the loads about a pose, without the directions in which they are neutral."""

    def __init__(self, chart: Chart, balance: Balance, last: float) -> None:
        """`last` is the size of the force before the last step."""
        force = chart.force()
        self.taut = {i: True for i, is_taut in balance.taut().items() if is_taut}
        work, stiffness = balance.usual_work, chart.stiffness(force)
        directions, sizes, _ = np.linalg.svd(stiffness)
        far = 1 + balance.size(np.array(chart.origin.q[: balance.count]))
        self.noise = 1e-11 * work + 4e-15 * sizes[0] * far  # of a force
        self.floor = 1e-9 * work + 1e-10 * sizes[0] * far  # of a stiffness
        pushes = abs(directions.T @ force)
        counts = (sizes > self.floor) | (pushes > self.noise + 1e-8 * np.linalg.norm(force))
        for i in np.flatnonzero(counts & (np.maximum(sizes, pushes) < 10 * BALANCED * work)):
            inertia = directions[:, i] @ chart.inertia(directions[:, i], force)
            counts[i] = max(sizes[i], pushes[i]) > balance.least_acceleration * inertia
        self.directions: Array = directions[:, counts]
        self.force: Array = self.directions.T @ force
        self.imbalance = float(np.linalg.norm(self.force) / (work + 1e-3 * sizes[0] + 1e-300))
        self.stiffness: Array = self.directions.T @ stiffness @ self.directions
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
        self._start, self._beddings = balance.position, 0
        self.rest, self._last_force = Rest(), math.inf

    def run(self, stays_on_top: bool = False) -> Rest:
        """With `stays_on_top`, an unstable equilibrium that it starts in is kept."""
        balance, rest = self._balance, self.rest
        heading, newton_steps, glides = None, 0, False
        for count in range(MOST_STEPS):
            if self._stops.passed() and self._stops.catch():
                newton_steps = 0
            if balance.has_friction and count == PATIENCE:
                heading, glides, rest.has_glided = None, True, True
            # Newton's last steps may overshoot, so they keep friction's direction.
            decides = balance.has_friction and not glides and newton_steps % MOST_NEWTON_STEPS == 0
            if decides:
                balance.place()
                _, heading, rest.stuck = balance.release()
            with balance.holding(rest.stuck):
                moved = self._move(heading, stays_on_top and count == 0)
                if moved is None and glides:
                    glides = False
                elif moved is None and heading is not None and not decides:
                    self._bed_in(heading)
                elif moved is None and not self._stops.let_go_of_one():
                    return rest
            newton_steps = newton_steps + 1 if moved else 0
            gone = balance.size(balance.position - self._start)
            if (gone > RUNAWAY or (gone > FAR and count > PATIENCE)) and not self._stops.passed():
                break
        raise self._failure()

    def _bed_in(self, heading: Array) -> None:
        balance = self._balance
        slips = abs(heading / balance.scale)[[k for site in balance.system.sites for k in site.freedoms]]
        if self._beddings < MOST_BEDDINGS and slips.max() > 1e-6 * balance.size(heading):
            self._beddings += 1
            balance.step(BEDDING * heading / balance.size(heading))

    def _move(self, heading: Array | None, stays_on_top: bool) -> bool | None:
        """Take a step. Returns whether it was Newton's whole one, or None if there is none to take."""
        chart, self.rest.imbalance = Chart(self._balance, heading), 0.0
        if not chart.count:
            return None
        with chart.held():
            slope = Slope(chart, self._balance, self._last_force)
            self.rest.imbalance, self._last_force = slope.imbalance, slope.size
            if slope.is_level and (stays_on_top or not slope.is_unstable):
                return None
            return self._step(chart, slope)

    def _step(self, chart: Chart, slope: Slope) -> bool | None:
        balance, hops = self._balance, 0
        while self._reach > 1e-12:
            step, is_whole = slope.step(self._reach)
            size = float(np.linalg.norm(step))
            if size < 1e-13:
                return None
            if (error := self._try(chart, slope, step)) is not None:
                is_linear = error < 0.02 and not is_whole
                self._reach = 2 * self._reach if is_linear else min(2 * self._reach, REACH)
                return is_whole
            balance.restore(chart.origin)
            hops += balance.was_singular
            if balance.was_singular and is_whole and size < 1e-3:
                self.rest.is_singular = True
                return None
            self._reach = size * (2.7 if balance.was_singular and hops == 1 and not is_whole else 0.3)
        self._reach = REACH
        if slope.imbalance < 1e-7:
            return None
        raise self._failure()

    def _try(self, chart: Chart, slope: Slope, step: Array) -> float | None:
        """Move. Returns how far the force there is from its forecast, as a share, or None if it is uphill."""
        balance, motions = self._balance, chart.motions @ slope.directions
        if balance.step(motions @ step) is None:
            return None
        forecast, inverse = slope.force - slope.stiffness @ step, slope.stiff_inverse(step)
        expected, size = (slope.force + forecast) @ step, np.linalg.norm(step)
        try:
            with balance.keeping(slope.taut):
                force, last = slope.directions.T @ chart.force(), size
                # A straight step climbs the side of a narrow, curved valley; go back to its floor.
                while inverse is not None:
                    back = inverse @ (force - forecast)
                    if not 1e-14 < np.linalg.norm(back) < 0.7 * last:
                        break
                    balance.nudge(motions @ back)
                    force, step, last = slope.directions.T @ chart.force(), step + back, np.linalg.norm(back)
        except Failure:  # a law has no value there, or friction jams
            return None
        if (slope.force + force) @ step < 0.1 * expected - slope.noise * size:
            return None
        return float(np.linalg.norm(force - forecast) / (np.linalg.norm(slope.force) + slope.noise + 1e-300))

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
