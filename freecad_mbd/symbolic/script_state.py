"""Evaluation of the equations and selection of the stick-slip mode.

This file is copied into exported scripts.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import root

from .script_events import FLAT, Array, Feature

Forms = NDArray[np.complex128]  # a row for each linear form in the unknowns; see Evaluation
Form = Any  # one such row, or a plain number where no unknown enters
AT_REST = 1e-8  # a slip or a gap below this is none
CONVERGED = 1e-13  # the relative change at which an iteration ends
ROUND_OFF = 1e-10  # relative, in the solution of the linear equations
INCONSISTENT = 1e-6  # the relative residual above which they have no solution
REDUNDANT = 1e-7  # the relative singular value below which a constraint repeats the others
LEAST_LOAD = 1e-6  # N or N m: the scale of the loads when all are zero
SLACK = 1e-9  # by this share a load passes its bound before the mode changes


class IntegrationStopped(Exception):
    """The equations cannot follow the motion any further."""


class Constraint(NamedTuple):
    """A constraint with its two time derivatives.

    `load` names its multiplier, which is not negative if unilateral.
    """

    name: str
    load: str
    is_unilateral: bool
    value: float
    rate: float
    acceleration: Form


class Friction(NamedTuple):
    """Friction, bounded by a coefficient times the sum of the lengths of the vectors in `load`."""

    name: str
    forces: list[str]
    contact: str
    static: float
    kinetic: float
    load: list[list[Form]]
    slips: list[float]
    slip_rates: list[Form]
    thrusts: Sequence[Form] = ()  # each adds to the load while it is positive


class Terms(NamedTuple):
    residuals: list[Form]  # each is zero
    constraints: list[Constraint]
    friction: list[Friction]
    gaps: list[tuple[str, float]]  # each stays above zero
    integral_rates: list[float]


class Problem(NamedTuple):
    """The state is the coordinates, their rates, and the integral terms of controllers."""

    equations: Callable[..., Terms]
    coordinates: list[str]
    integral_terms: list[str]
    loads: list[str]
    start_time: float
    start: list[float]
    end: float
    latest: float  # the equations hold no longer
    longest_step: float
    warnings: tuple[str, ...] = ()
    features: Callable[[float, list[float]], list[Feature]] = lambda t, state: []


class Mode(NamedTuple):
    open_constraints: frozenset[str]  # the loads of the one-sided constraints that are open
    slip_directions: tuple[Any, ...]  # for each friction a unit vector, or None if it is stuck


class Evaluation:
    """The equations in one state.

    They are linear in the unknowns, which are the accelerations and then the loads. With 1j times the rows
    of a unit matrix for those, an equation's real part is its constant, and its imaginary part their factors.
    """

    def __init__(self, problem: Problem, time: float, state: Array | list[float]) -> None:
        self.count = len(problem.coordinates)
        self.place = {name: self.count + i for i, name in enumerate(problem.loads)}
        self.unknowns = 1j * np.eye(self.count + len(problem.loads))
        self.terms = problem.equations(time, [float(x) for x in state], self.unknowns)

    def rows(self, forms: list[Form]) -> Forms:
        return np.array([form + 0 * self.unknowns[0] for form in forms]).reshape(-1, len(self.unknowns))

    def value(self, forms: list[Form], solution: Array) -> Array:
        rows = self.rows(forms)
        return rows.real[:, 0] + rows.imag @ solution

    def normal_loads(self, friction: Friction, solution: Array) -> list[list[Form]]:
        return friction.load + [
            [thrust] for thrust in friction.thrusts if self.value([thrust], solution)[0] > 0
        ]

    def bound(self, friction: Friction, solution: Array) -> float:
        return float(
            sum(np.linalg.norm(self.value(part, solution)) for part in self.normal_loads(friction, solution))
        )

    def forces(self, friction: Friction, solution: Array) -> Array:
        return solution[[self.place[name] for name in friction.forces]]

    def solve(self, mode: Mode) -> Array:
        """Newton's method, since sliding friction follows the size of a load that it changes."""
        forms, sliding = list(self.terms.residuals), []
        for constraint in self.terms.constraints:
            forms.append(
                self.unknowns[self.place[constraint.load]]
                if constraint.load in mode.open_constraints
                else constraint.acceleration
            )
        for friction, direction in zip(self.terms.friction, mode.slip_directions, strict=True):
            if friction.contact in mode.open_constraints:
                forms += [self.unknowns[self.place[name]] for name in friction.forces]
            elif direction is None:
                forms += friction.slip_rates
            else:
                speed = np.linalg.norm(friction.slips)
                heading = (
                    np.divide(friction.slips, speed) * np.sign(direction @ friction.slips)
                    if speed > AT_REST
                    else direction
                )
                sliding.append((friction, heading))
        fixed, bounds = self.rows(forms), [0.0 * self.unknowns[0] for _ in sliding]
        was_near = False
        for _ in range(50):
            laws = [
                self.unknowns[self.place[name]] - friction.kinetic * share * bound
                for (friction, heading), bound in zip(sliding, bounds, strict=True)
                for name, share in zip(friction.forces, heading, strict=True)
            ]
            solution = solve_rows(np.vstack([fixed, *laws]))
            assumed = self.value(bounds, solution)
            bounds = [self._tangent(friction, solution) for friction, _ in sliding]
            found = self.value(bounds, solution)
            miss = np.abs(found - assumed).sum()
            if was_near or miss <= CONVERGED * np.abs(found).sum():
                return solution
            # In free flight the loads are all round-off. Light parts' loads are as small, so go once more.
            was_near = miss <= CONVERGED * np.abs(solution).max(initial=1e-30)
        raise IntegrationStopped("Sliding has no solution here: the mechanism jams.")

    def _tangent(self, friction: Friction, solution: Array) -> Form:
        """The load as a linear form, near a solution."""
        tangent = 0 * self.unknowns[0]
        for part in self.normal_loads(friction, solution):
            vector = self.value(part, solution)
            tangent = tangent + vector / (np.linalg.norm(vector) or 1.0) @ self.rows(part)
        return tangent

    def margins(self, mode: Mode, solution: Array, slack: float = SLACK) -> Iterator[tuple[float, str, str]]:
        """What must stay above zero for the mode to last, each with its element and its kind."""
        slack *= np.abs(solution[self.count :]).max(initial=LEAST_LOAD)
        for constraint in self.terms.constraints:
            if constraint.load in mode.open_constraints:
                yield constraint.value + AT_REST / 100, constraint.name, "gap"
            elif constraint.is_unilateral:
                yield solution[self.place[constraint.load]] + slack, constraint.name, "load"
        for friction, direction in zip(self.terms.friction, mode.slip_directions, strict=True):
            if friction.contact in mode.open_constraints:
                continue
            if direction is None:
                force = float(np.linalg.norm(self.forces(friction, solution)))
                yield friction.static * self.bound(friction, solution) + slack - force, friction.name, "load"
                yield 100 * AT_REST - float(np.linalg.norm(friction.slips)), friction.name, "slip"
            else:
                yield direction @ friction.slips + AT_REST / 1e4, friction.name, "slip"
        yield from ((gap + AT_REST / 100, name, "impact") for name, gap in self.terms.gaps)

    def select_mode(self, failed: Mode | None) -> Mode:
        """The first mode that satisfies the contact and friction laws, with as much as possible stuck and
        closed.
        """
        unilateral = [constraint for constraint in self.terms.constraints if constraint.is_unilateral]
        for constraint in unilateral:
            if constraint.value < AT_REST and constraint.rate < -1000 * AT_REST:
                raise IntegrationStopped(f"'{constraint.name}' hits, and these equations have no impacts.")
        options: list[list[Any]] = [
            [True] if constraint.value > AT_REST or constraint.rate > 1000 * AT_REST else [False, True]
            for constraint in unilateral
        ]
        for friction in self.terms.friction:
            if (speed := np.linalg.norm(friction.slips)) > AT_REST:
                options.append([np.divide(friction.slips, speed)])
            else:
                options.append([None, np.ones(1), -np.ones(1)] if len(friction.slips) == 1 else [None, "any"])
        picks = itertools.product(*(range(len(choices)) for choices in options))
        for pick in sorted(itertools.islice(picks, 10_000), key=np.count_nonzero):
            chosen = [choices[k] for choices, k in zip(options, pick, strict=True)]
            open_constraints = frozenset(
                constraint.load for constraint, is_open in zip(unilateral, chosen, strict=False) if is_open
            )
            try:
                mode = self._with_incipient_slips(Mode(open_constraints, tuple(chosen[len(unilateral) :])))
                if not (failed and is_same(mode, failed)) and self._is_consistent(mode):
                    return mode
            except IntegrationStopped:
                continue
        raise IntegrationStopped(
            "No way of sticking and sliding obeys the laws of friction here: the mechanism jams or locks."
        )

    def _with_incipient_slips(self, mode: Mode) -> Mode:
        """A slip that starts in a plane or a ball must go the way in which it accelerates."""
        starting = [i for i, direction in enumerate(mode.slip_directions) if isinstance(direction, str)]
        slip_directions = [
            None if i in starting else direction for i, direction in enumerate(mode.slip_directions)
        ]
        if not starting:
            return mode
        frictions = [self.terms.friction[i] for i in starting]
        held = self.solve(Mode(mode.open_constraints, tuple(slip_directions)))

        def miss(guess: Array) -> Array:
            trials = np.split(
                guess, np.cumsum([len(friction.slips) for friction in frictions[:-1]], dtype=int)
            )
            for i, trial in zip(starting, trials, strict=True):
                slip_directions[i] = trial / np.linalg.norm(trial) if trial.any() else np.eye(len(trial))[0]
            rates = self.value(
                [rate for friction in frictions for rate in friction.slip_rates],
                self.solve(Mode(mode.open_constraints, tuple(slip_directions))),
            )
            return rates - guess

        holding = np.concatenate([self.forces(friction, held) for friction in frictions])
        size = np.linalg.norm(miss(holding) + holding) / (np.linalg.norm(holding) or 1.0)
        miss(root(miss, holding * size, tol=CONVERGED).x)
        return Mode(mode.open_constraints, tuple(slip_directions))

    def _is_consistent(self, mode: Mode) -> bool:
        solution = self.solve(mode)
        least = -ROUND_OFF * np.abs(solution[: self.count]).max(initial=1.0)
        for constraint in self.terms.constraints:
            is_touching = constraint.value <= AT_REST and constraint.rate <= 1000 * AT_REST
            if (
                constraint.load in mode.open_constraints
                and is_touching
                and self.value([constraint.acceleration], solution) < least
            ):
                return False
        for friction, direction in zip(self.terms.friction, mode.slip_directions, strict=True):
            starts = (
                direction is not None
                and np.linalg.norm(friction.slips) <= AT_REST
                and friction.contact not in mode.open_constraints
            )
            if starts and direction @ self.value(friction.slip_rates, solution) < least:
                return False
        return all(
            margin >= 0 for margin, _, kind in self.margins(mode, solution, SLACK / 2) if kind == "load"
        )

    def errors(self, mode: Mode, of_rates: bool) -> Array:
        """How to change the coordinates, or their rates, so that the constraints hold."""
        held = [
            constraint
            for constraint in self.terms.constraints
            if constraint.load not in mode.open_constraints
        ]
        forms, errors = [k.acceleration for k in held], [k.rate if of_rates else k.value for k in held]
        for friction, direction in zip(self.terms.friction, mode.slip_directions, strict=True):
            if of_rates and direction is None and friction.contact not in mode.open_constraints:
                forms, errors = forms + friction.slip_rates, errors + friction.slips
        slopes = self.rows(forms).imag[:, : self.count]
        return np.linalg.lstsq(slopes, errors, rcond=REDUNDANT)[0] if slopes.size else np.zeros(self.count)


def solve_rows(rows: Forms) -> Array:
    """By least squares, since redundant constraints leave some loads open."""
    matrix, side = rows.imag, -rows.real[:, 0]
    row_scale, column_scale = np.ones(len(side)), np.ones(matrix.shape[1])
    for _ in range(3):
        scaled = np.abs(matrix) / row_scale[:, None] / column_scale
        row_scale *= np.sqrt(np.where((most := scaled.max(axis=1)) > FLAT, most, 1.0))
        column_scale *= np.sqrt(np.where((most := scaled.max(axis=0)) > FLAT, most, 1.0))
    matrix, side = matrix / row_scale[:, None] / column_scale, side / row_scale
    if not (np.isfinite(matrix).all() and np.isfinite(side).all()):
        raise IntegrationStopped("The equations have no finite value here.")
    solution = np.linalg.lstsq(matrix, side, rcond=ROUND_OFF)[0]
    if np.abs(matrix @ solution - side).max() > INCONSISTENT * max(np.abs(side).max(), LEAST_LOAD):
        raise IntegrationStopped(
            "The equations have no solution here: the mechanism locks, or a massless part is loaded."
        )
    return solution / column_scale


def is_same(one: Mode, other: Mode) -> bool:
    def alike(a: Array | None, b: Array | None) -> bool:
        return a is b if a is None or b is None else bool(a @ b > 0.5)

    return one.open_constraints == other.open_constraints and all(
        map(alike, one.slip_directions, other.slip_directions)
    )


def changes(terms: Terms, old: Mode, new: Mode) -> Iterator[tuple[str, str]]:
    for constraint in terms.constraints:
        if (constraint.load in old.open_constraints) != (constraint.load in new.open_constraints):
            yield constraint.name, "lifts off" if constraint.load in new.open_constraints else "touches"
    for friction, before, after in zip(terms.friction, old.slip_directions, new.slip_directions, strict=True):
        if friction.contact in old.open_constraints | new.open_constraints or (
            before is None and after is None
        ):
            continue
        if before is None or after is None:
            yield friction.name, "sticks" if after is None else "breaks away"
        elif before @ after < -0.5:
            yield friction.name, "reverses"


def projected(problem: Problem, time: float, state: Array | list[float], mode: Mode) -> Array:
    """The state projected onto the constraints of a mode, in position and then in velocity."""
    count, state = len(problem.coordinates), np.array(state, dtype=float)
    for of_rates in (False, False, False, False, True):
        state[count * of_rates :][:count] -= Evaluation(problem, time, state).errors(mode, of_rates)
    return state


def singular_values(problem: Problem, time: float, state: Array) -> Array:
    """Those of the Jacobian of the bilateral constraints. One more vanishes in a singular position."""
    now = Evaluation(problem, time, state)
    slopes = now.rows(
        [constraint.acceleration for constraint in now.terms.constraints if not constraint.is_unilateral]
    )
    return np.linalg.svd(slopes.imag[:, : now.count], compute_uv=False) if slopes.size else np.zeros(0)
