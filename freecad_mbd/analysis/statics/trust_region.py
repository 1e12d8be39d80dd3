"""Going downhill to a stable equilibrium, by a trust-region Newton method.

Each step is an implicit Euler step of a creep that is proportional to the unbalanced load, so it
stays in the valley that it starts in, and it needs no potential: a load may follow its body.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from ...engine.contact_statics import Rest
from ...engine.continuation import HOP
from ...engine.failures import Failure
from ...engine.flexible.mesh_doubt import MeshDoubt
from ...engine.quasi_statics import BALANCED, QuasiStatics
from ...spatial import Array
from .barriers import UnboundedLoad, share_before_barrier
from .pose_chart import TYPICAL_DEFLECTION, Chart
from .static_slip import SlipPhase
from .static_stops import Stops

# The longest step, rad, unless the loads turn out to be linear.
TRUST_RADIUS = 0.25
MOST_STEPS = 3000
# A mechanism that has gone this far, in rad or times its size, is running away.
RUNAWAY = 1e6
# So is one that has gone this far and is still going after so many steps.
FAR, PATIENCE = 30.0, 300
MOST_STEPS_A_SLIP = 20
NEGLIGIBLE = 1e-7  # an imbalance that may be left where no step lessens it
# Sizes of steps, rad: one that changes no coordinate, the least trust radius, a slip that has not begun, and
# Newton's step within which a singular pose is the equilibrium.
NO_STEP, LEAST_RADIUS, NO_SLIP, NEAR_SINGULAR = 1e-13, 1e-12, 1e-9, 1e-3
# The errors of a stiffness from central differences: as shares of the typical work, of the greatest
# stiffness for each radian travelled, and of the greatest with friction.
WORK_NOISE, STIFFNESS_NOISE, SVD_NOISE = 1e-9, 1e-10, 1e-14
LEAST_PUSH = 1e-8  # a neutral direction that takes a smaller share of the force is not loaded
# The least damping of a step, as shares of what the force and a negative stiffness call for.
FORCE_DAMPING, INSTABILITY_DAMPING = 1e-12, 1e-6


@dataclass
class Equilibrium:
    """How a descent ended."""

    imbalance: float = 0.0  # what is left of the loads, as a share of them
    stuck: list[int] = field(default_factory=list)  # independent freedoms that friction holds
    is_singular: bool = False
    ignores_friction: bool = False  # of the sliding joints, since the creep did not settle
    rest: Rest | None = None  # with contacts


class Move(Enum):
    NONE = auto()  # there was no step to take
    LIMITED = auto()  # by the trust radius or a barrier
    CONVERGING = auto()  # Newton's whole step, or one past the equilibrium


class Reversal(Exception):
    """The first step of a slip would run these sites against their heading."""

    def __init__(self, sites: list[int]) -> None:
        self.sites = sites


class LinearModel:
    """The loads about a pose, as force - stiffness @ step, in the `directions` that are not neutral."""

    def __init__(self, chart: Chart, statics: QuasiStatics, last: float, slip: SlipPhase | None) -> None:
        """`last` is the size of the force before the last step."""
        force = chart.force()
        self.loads, self.springs = statics.elastic_loads(), statics.taut()
        self.taut = {i: True for i, is_taut in self.springs.items() if is_taut}
        friction_stiffness = slip.friction_stiffness(chart) if slip else np.zeros((chart.count, chart.count))
        work, stiffness = statics.usual_work, chart.stiffness(force)
        stiffest, stiffness = float(np.linalg.norm(stiffness, 2)), stiffness + friction_stiffness
        directions, sizes, _ = np.linalg.svd(stiffness)
        self.noise = chart.noise(work, stiffest)
        self.floor = WORK_NOISE * work + STIFFNESS_NOISE * stiffest * chart.far + SVD_NOISE * sizes[0]
        forces = abs(directions.T @ force)
        counts = (sizes > self.floor) | (forces > self.noise + LEAST_PUSH * np.linalg.norm(force))
        if (weak := counts & (np.maximum(sizes, forces) < 10 * BALANCED * work)).any():
            inertias = (directions * (chart.mass_matrix() @ directions)).sum(axis=0)
            counts &= ~weak | (np.maximum(sizes, forces) > statics.least_acceleration * inertias)
        doubts = MeshDoubt(statics.system).along(chart.motions @ directions)
        counts &= np.maximum(sizes, forces) > doubts
        # A bent shaft that really has a soft way turns to it, although that stiffness is below the floor.
        self._damping = doubts[counts & (doubts > 0)].min(initial=self.floor)
        self.directions: Array = directions[:, counts]
        self.neutral: Array = directions[:, ~counts]
        self.neutral_force = math.hypot(*forces[~counts].tolist())
        self.force: Array = self.directions.T @ force
        self.imbalance = float(np.linalg.norm(self.force) / (work + TYPICAL_DEFLECTION * stiffest + 1e-300))
        self.stiffness: Array = self.directions.T @ stiffness @ self.directions
        self.friction_stiffness: Array = self.directions.T @ friction_stiffness @ self.directions
        # Below its likely noise, the force is followed for as long as it still falls.
        self.size = float(np.linalg.norm(self.force))
        self.is_stationary = self.size <= (self.noise if self.size > 0.5 * last else 1e-3 * self.noise)
        self.least = float(np.linalg.eigvals(self.stiffness).real.min(initial=math.inf))
        self.is_unstable = self.least < -30 * self.floor

    def step(self, radius: float) -> tuple[Array, bool]:
        """A step downhill of at most this size, and whether it is Newton's whole step."""
        if self.is_stationary:
            escape = np.linalg.eigh(self.stiffness + self.stiffness.T)[1][:, 0]
            return math.copysign(radius, max(escape, key=abs)) * escape, False
        identity, least_damping = np.eye(len(self.force)), max(-self.least, 0.0)
        extra = (
            self._damping
            + FORCE_DAMPING * np.linalg.norm(self.force) / radius
            + INSTABILITY_DAMPING * least_damping
        )
        is_newton_step = not self.is_unstable
        while np.linalg.norm(step := self._solve(identity, least_damping + extra)) > radius:
            extra, is_newton_step = extra * max(1.2, np.linalg.norm(step) / radius), False
        return step, is_newton_step

    def _solve(self, identity: Array, damping: float) -> Array:
        return np.linalg.solve(self.stiffness + damping * identity, self.force)

    def stiff_inverse(self, step: Array) -> Array | None:
        """The compliance of the directions that are much stiffer than the load that causes a step."""
        forces, sizes, motions = np.linalg.svd(self.stiffness)
        stiff = sizes * np.linalg.norm(step) > 30 * (self.size + self.noise)
        return motions[stiff].T / sizes[stiff] @ forces[:, stiff].T if stiff.any() else None


class TrustRegionDescent:
    def __init__(self, statics: QuasiStatics, stops: Stops, is_balanced: bool = False) -> None:
        """If the pose `is_balanced` already, only its stability is in doubt."""
        self._statics, self._stops, self._radius = statics, stops, TRUST_RADIUS
        self._start, self.equilibrium = statics.position, Equilibrium()
        self._last_force = 0.0 if is_balanced else math.inf
        self.last: tuple[Chart, LinearModel] | None = None  # from which it looked for its last step

    def run(self, keeps_unstable: bool = False, rubs: bool = True) -> Equilibrium:
        """With `keeps_unstable`, an unstable equilibrium that it starts in is kept.

        Unless it `rubs`, friction is left out.
        """
        rubs = rubs and self._statics.has_friction
        statics, equilibrium, is_frictionless = self._statics, self.equilibrium, False
        for count in range(MOST_STEPS):
            if self._stops.passed():
                self._stops.catch()
            if rubs and count == PATIENCE:
                is_frictionless = equilibrium.ignores_friction = True
            if rubs and not is_frictionless:
                has_moved = self._follow_slip(keeps_unstable and count == 0)
            else:
                with statics.system.holding(equilibrium.stuck):
                    has_moved = self._move(None, keeps_unstable and count == 0) != Move.NONE
            if is_frictionless and not has_moved:
                is_frictionless = False
            elif not has_moved and not self._stops.release_one() and not self._stops.share_load():
                return equilibrium
            gone = statics.size(statics.position - self._start)
            if (gone > RUNAWAY or (gone > FAR and count > PATIENCE)) and not self._stops.passed():
                break
        raise self._failure()

    def _follow_slip(self, keeps_unstable: bool) -> bool:
        """Go on for as long as the same joints stick. Returns whether it moved."""
        statics = self._statics
        with statics.with_friction_reserve():
            slip = SlipPhase(statics, self._radius)
            for _ in range(MOST_STEPS_A_SLIP + len(slip.sliding)):
                try:
                    with statics.system.holding(slip.stuck):
                        move = self._move(slip, keeps_unstable and not slip.has_begun)
                except Reversal as reversal:
                    slip.stick(reversal.sites)
                    continue
                except Failure as failure:
                    if not failure.is_jam:
                        raise
                    break
                if move != Move.NONE:
                    slip.accept_step()
                if move != Move.CONVERGING or self._stops.passed():
                    break
        self.equilibrium.stuck = slip.stuck
        if slip.has_begun or self.equilibrium.is_singular:
            return slip.has_begun
        self.equilibrium.imbalance = max(self.equilibrium.imbalance, slip.imbalance)
        if slip.imbalance <= NEGLIGIBLE:
            return False
        # A chart's freedoms bear the unbalanced load, which can jam a mechanism that slips when let go.
        statics.place()
        return statics.follow_tangent(0.5 * slip.forecast)[0] > 0

    def _move(self, slip: SlipPhase | None, keeps_unstable: bool) -> Move:
        chart, self.equilibrium.imbalance = Chart(self._statics, slip.heading if slip else None), 0.0
        if not chart.count:
            return Move.NONE
        with chart.held():
            linear = LinearModel(chart, self._statics, self._last_force, slip)
            self.equilibrium.imbalance, self._last_force = linear.imbalance, linear.size
            self.last = chart, linear
            if linear.is_stationary and (keeps_unstable or not linear.is_unstable):
                return Move.NONE
            return self._step(chart, linear, slip)

    def _step(self, chart: Chart, linear: LinearModel, slip: SlipPhase | None) -> Move:
        statics, hops = self._statics, 0
        while self._radius > LEAST_RADIUS:
            step, is_newton_step = linear.step(self._radius)
            if (share := self._stops.share_to_flank(chart.motions @ linear.directions @ step)) < 1:
                step, is_newton_step = share * step, False
            size, travel = float(np.linalg.norm(step)), chart.motions @ linear.directions @ step
            if size < NO_STEP:
                return Move.NONE
            if slip and (sites := slip.reversed_by(chart, travel)):
                if not slip.has_begun or size < NO_SLIP:
                    raise Reversal(sites)
                self._radius = 0.5 * size
                continue
            force = self._try(chart, linear, step)
            if force is not None and (share := self._share_before_barrier(chart, linear, step)) < 1:
                statics.restore(chart.origin)
                if share * size < NO_STEP or statics.step(share * travel) is None:
                    self._radius = 0.3 * share * size
                    continue
                return Move.LIMITED
            if force is not None:
                miss = np.linalg.norm(force - linear.force + linear.stiffness @ step)
                is_linear = miss < 0.02 * (linear.size + linear.noise) and not is_newton_step
                self._radius = 2 * self._radius if is_linear else min(2 * self._radius, TRUST_RADIUS)
                turns_back = (
                    force @ step < 0 or (travel / statics.scale) @ (chart.heading / statics.scale) < 0
                )
                return Move.CONVERGING if is_newton_step or turns_back else Move.LIMITED
            statics.restore(chart.origin)
            hops += statics.was_singular
            if statics.was_singular and is_newton_step and size < NEAR_SINGULAR:
                self.equilibrium.is_singular = True
                return Move.NONE
            self._radius = size * (HOP if statics.was_singular and hops == 1 and not is_newton_step else 0.3)
        self._radius = TRUST_RADIUS
        if linear.imbalance < NEGLIGIBLE or (slip and slip.has_begun):
            return Move.NONE
        raise self._failure()

    def _share_before_barrier(self, chart: Chart, linear: LinearModel, step: Array) -> float:
        """How much of a step that has been tried lies before the first barrier in a law."""
        statics, way = self._statics, step / np.linalg.norm(step)
        if not statics.system.has_guards:
            return 1.0

        def push(share: float) -> float:
            statics.restore(chart.origin)
            statics.displace_by(share * chart.motions @ linear.directions @ step)
            return float(
                way @ (linear.directions.T @ chart.force() - share * linear.friction_stiffness @ step)
            )

        try:
            with statics.excursion():
                return share_before_barrier(statics.system, push, linear.noise)
        except Failure:  # the step hops over a change point
            return 1.0
        except UnboundedLoad as pole:
            push(pole.share)
            if self._stops.passed():
                return pole.share
            name = statics.name_of(int((abs(statics.position - self._start) / statics.scale).argmax()))
            raise Failure(
                f"There is no equilibrium at {statics.time:.6g} s: {name} is drawn to where a load grows "
                "without bound. Give it a stop before that place."
            ) from None

    def _try(self, chart: Chart, linear: LinearModel, step: Array) -> Array | None:
        """Move. Returns the force there, or None if it is uphill."""
        statics, motions = self._statics, chart.motions @ linear.directions
        if statics.step(motions @ step) is None:
            return None

        def force_after(step: Array) -> Array:
            return linear.directions.T @ chart.force() - linear.friction_stiffness @ step

        forecast, inverse = linear.force - linear.stiffness @ step, linear.stiff_inverse(step)
        expected, size = (linear.force + forecast) @ step, np.linalg.norm(step)
        try:
            with statics.with_springs_as(linear.taut):
                force, last = force_after(step), size
                # A straight step climbs the side of a narrow, curved valley; go back to its floor.
                while inverse is not None:
                    back = inverse @ (force - forecast)
                    if not 0.1 * NO_STEP < np.linalg.norm(back) < 0.7 * last:
                        break
                    statics.displace_by(motions @ back)
                    force, step, last = force_after(step + back), step + back, np.linalg.norm(back)
        except Failure:  # a law has no value there, or friction jams
            return None
        return None if (linear.force + force) @ step < 0.1 * expected - linear.noise * size else force

    def _failure(self) -> Failure:
        statics = self._statics
        travel = abs(statics.position - self._start) / statics.scale
        name, when = statics.name_of(int(travel.argmax())), f"at {statics.time:.6g} s"
        if travel.max() > 2 * math.tau:
            return Failure(
                f"There is no equilibrium {when}: nothing stops {name} from moving on under its load. "
                "Hold that freedom with a drive, a spring or a joint."
            )
        return Failure(
            f"No equilibrium was found {when}: the search does not settle, most of all in {name}. Look for a "
            "load that jumps with the position, or start from a pose nearer to the equilibrium."
        )
