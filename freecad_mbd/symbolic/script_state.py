"""The equations in one state, and the choice of mode, for exported scripts. It is copied there as text."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import root

from .script_events import Feature

AT_REST = 1e-8  # a slip or a gap below this is none
SLACK = 1e-9  # by this share a load passes its bound before the mode changes


class Stop(Exception):
    """The equations cannot follow the motion any further."""


class Kept(NamedTuple):
    """A constraint. `load` names its multiplier. If it is one-sided, that cannot be negative."""

    name: str
    load: str
    is_one_sided: bool
    value: float
    rate: float
    acceleration: Any


class Rubbing(NamedTuple):
    """Friction, bounded by a coefficient times the sum of the lengths of the vectors in `load`."""

    name: str
    forces: list[str]
    contact: str
    static: float
    kinetic: float
    load: list[list[Any]]
    slips: list[float]
    slip_rates: list[Any]
    thrusts: Sequence[Any] = ()  # each adds to the load while it is positive


class Terms(NamedTuple):
    balances: list[Any]  # each is zero
    constraints: list[Kept]
    friction: list[Rubbing]
    gaps: list[tuple[str, float]]  # each stays above zero
    memory_rates: list[float]


class Problem(NamedTuple):
    """The state is the coordinates, their rates, and the integral terms of controllers."""

    equations: Callable[..., Terms]
    coordinates: list[str]
    memories: list[str]
    loads: list[str]
    start_time: float
    start: list[float]
    end: float
    latest: float  # the equations hold no longer
    longest_step: float
    warnings: tuple[str, ...] = ()
    features: Callable[[float, list[float]], list[Feature]] = lambda t, state: []


class Mode(NamedTuple):
    parted: frozenset[str]  # the loads of the one-sided constraints that are open
    ways: tuple[Any, ...]  # of each friction: None if it is stuck, else the direction of its slip


class Instant:
    """The equations in one state.

    They are linear in the unknowns, which are the accelerations and then the loads. With 1j times the rows
    of a unit matrix for those, an equation's real part is its constant, and its imaginary part their factors.
    """

    def __init__(self, problem: Problem, time: float, state: Any) -> None:
        self.count = len(problem.coordinates)
        self.place = {name: self.count + i for i, name in enumerate(problem.loads)}
        self.unknowns = 1j * np.eye(self.count + len(problem.loads))
        self.terms = problem.equations(time, [float(x) for x in state], self.unknowns)

    def rows(self, forms: list[Any]) -> Any:
        return np.array([form + 0 * self.unknowns[0] for form in forms]).reshape(-1, len(self.unknowns))

    def value(self, forms: list[Any], solution: Any) -> Any:
        rows = self.rows(forms)
        return rows.real[:, 0] + rows.imag @ solution

    def pressing(self, site: Rubbing, solution: Any) -> list[list[Any]]:
        return site.load + [[thrust] for thrust in site.thrusts if self.value([thrust], solution)[0] > 0]

    def bound(self, site: Rubbing, solution: Any) -> float:
        return float(
            sum(np.linalg.norm(self.value(part, solution)) for part in self.pressing(site, solution))
        )

    def forces(self, site: Rubbing, solution: Any) -> Any:
        return solution[[self.place[name] for name in site.forces]]

    def solve(self, mode: Mode) -> Any:
        """Newton's method, since sliding friction follows the size of a load that it changes."""
        forms, sliding = list(self.terms.balances), []
        for kept in self.terms.constraints:
            forms.append(
                self.unknowns[self.place[kept.load]] if kept.load in mode.parted else kept.acceleration
            )
        for site, way in zip(self.terms.friction, mode.ways, strict=True):
            if site.contact in mode.parted:
                forms += [self.unknowns[self.place[name]] for name in site.forces]
            elif way is None:
                forms += site.slip_rates
            else:
                speed = np.linalg.norm(site.slips)
                heading = np.divide(site.slips, speed) * np.sign(way @ site.slips) if speed > AT_REST else way
                sliding.append((site, heading))
        fixed, bounds = self.rows(forms), [0.0 * self.unknowns[0] for _ in sliding]
        was_near = False
        for _ in range(50):
            laws = [
                self.unknowns[self.place[name]] - site.kinetic * share * bound
                for (site, heading), bound in zip(sliding, bounds, strict=True)
                for name, share in zip(site.forces, heading, strict=True)
            ]
            solution = solve_rows(np.vstack([fixed, *laws]))
            assumed = self.value(bounds, solution)
            bounds = [self._tangent(site, solution) for site, _ in sliding]
            found = self.value(bounds, solution)
            miss = np.abs(found - assumed).sum()
            if was_near or miss <= 1e-13 * np.abs(found).sum():
                return solution
            # In free flight the loads are all round-off. Light parts' loads are as small, so go once more.
            was_near = miss <= 1e-13 * np.abs(solution).max(initial=1e-30)
        raise Stop("Sliding has no solution here: the mechanism jams.")

    def _tangent(self, site: Rubbing, solution: Any) -> Any:
        """The load as a linear form, near a solution."""
        tangent = 0 * self.unknowns[0]
        for part in self.pressing(site, solution):
            vector = self.value(part, solution)
            tangent = tangent + vector / (np.linalg.norm(vector) or 1.0) @ self.rows(part)
        return tangent

    def margins(self, mode: Mode, solution: Any, slack: float = SLACK) -> Iterator[tuple[float, str, str]]:
        """What must stay above zero for the mode to last, each with its element and its kind."""
        slack *= np.abs(solution[self.count :]).max(initial=1e-6)
        for kept in self.terms.constraints:
            if kept.load in mode.parted:
                yield kept.value + AT_REST / 100, kept.name, "gap"
            elif kept.is_one_sided:
                yield solution[self.place[kept.load]] + slack, kept.name, "load"
        for site, way in zip(self.terms.friction, mode.ways, strict=True):
            if site.contact in mode.parted:
                continue
            if way is None:
                force = float(np.linalg.norm(self.forces(site, solution)))
                yield site.static * self.bound(site, solution) + slack - force, site.name, "load"
                yield 100 * AT_REST - float(np.linalg.norm(site.slips)), site.name, "slip"
            else:
                yield way @ site.slips + AT_REST / 1e4, site.name, "slip"
        yield from ((gap + AT_REST / 100, name, "impact") for name, gap in self.terms.gaps)

    def decide(self, failed: Mode | None) -> Mode:
        """The first mode that obeys every law, with as much as possible stuck and closed."""
        one_sided = [kept for kept in self.terms.constraints if kept.is_one_sided]
        for kept in one_sided:
            if kept.value < AT_REST and kept.rate < -1000 * AT_REST:
                raise Stop(f"'{kept.name}' hits, and these equations have no impacts.")
        options: list[list[Any]] = [
            [True] if kept.value > AT_REST or kept.rate > 1000 * AT_REST else [False, True]
            for kept in one_sided
        ]
        for site in self.terms.friction:
            if (speed := np.linalg.norm(site.slips)) > AT_REST:
                options.append([np.divide(site.slips, speed)])
            else:
                options.append([None, np.ones(1), -np.ones(1)] if len(site.slips) == 1 else [None, "any"])
        picks = itertools.product(*(range(len(choices)) for choices in options))
        for pick in sorted(itertools.islice(picks, 10_000), key=np.count_nonzero):
            chosen = [choices[k] for choices, k in zip(options, pick, strict=True)]
            parted = frozenset(kept.load for kept, is_open in zip(one_sided, chosen, strict=False) if is_open)
            try:
                mode = self._aimed(Mode(parted, tuple(chosen[len(one_sided) :])))
                if not (failed and is_same(mode, failed)) and self._is_lawful(mode):
                    return mode
            except Stop:
                continue
        raise Stop(
            "No way of sticking and sliding obeys the laws of friction here: the mechanism jams or locks."
        )

    def _aimed(self, mode: Mode) -> Mode:
        """A slip that starts in a plane or a ball must go the way in which it accelerates."""
        starting = [i for i, way in enumerate(mode.ways) if isinstance(way, str)]
        ways = [None if i in starting else way for i, way in enumerate(mode.ways)]
        if not starting:
            return mode
        sites, held = [self.terms.friction[i] for i in starting], self.solve(Mode(mode.parted, tuple(ways)))

        def miss(guess: Any) -> Any:
            aims = np.split(guess, np.cumsum([len(site.slips) for site in sites[:-1]], dtype=int))
            for i, aim in zip(starting, aims, strict=True):
                ways[i] = aim / np.linalg.norm(aim) if aim.any() else np.eye(len(aim))[0]
            rates = self.value(
                [rate for site in sites for rate in site.slip_rates],
                self.solve(Mode(mode.parted, tuple(ways))),
            )
            return rates - guess

        holding = np.concatenate([self.forces(site, held) for site in sites])
        size = np.linalg.norm(miss(holding) + holding) / (np.linalg.norm(holding) or 1.0)
        miss(root(miss, holding * size, tol=1e-13).x)
        return Mode(mode.parted, tuple(ways))

    def _is_lawful(self, mode: Mode) -> bool:
        solution = self.solve(mode)
        least = -1e-10 * np.abs(solution[: self.count]).max(initial=1.0)
        for kept in self.terms.constraints:
            is_touching = kept.value <= AT_REST and kept.rate <= 1000 * AT_REST
            if kept.load in mode.parted and is_touching and self.value([kept.acceleration], solution) < least:
                return False
        for site, way in zip(self.terms.friction, mode.ways, strict=True):
            starts = (
                way is not None and np.linalg.norm(site.slips) <= AT_REST and site.contact not in mode.parted
            )
            if starts and way @ self.value(site.slip_rates, solution) < least:
                return False
        return all(
            margin >= 0 for margin, _, kind in self.margins(mode, solution, SLACK / 2) if kind == "load"
        )

    def errors(self, mode: Mode, of_rates: bool) -> Any:
        """How to change the coordinates, or their rates, so that the constraints hold."""
        held = [kept for kept in self.terms.constraints if kept.load not in mode.parted]
        forms, errors = [k.acceleration for k in held], [k.rate if of_rates else k.value for k in held]
        for site, way in zip(self.terms.friction, mode.ways, strict=True):
            if of_rates and way is None and site.contact not in mode.parted:
                forms, errors = forms + site.slip_rates, errors + site.slips
        slopes = self.rows(forms).imag[:, : self.count]
        return np.linalg.lstsq(slopes, errors, rcond=1e-7)[0] if slopes.size else np.zeros(self.count)


def solve_rows(rows: Any) -> Any:
    """By least squares, since redundant constraints leave some loads open."""
    matrix, side = rows.imag, -rows.real[:, 0]
    row_scale, column_scale = np.ones(len(side)), np.ones(matrix.shape[1])
    for _ in range(3):
        scaled = np.abs(matrix) / row_scale[:, None] / column_scale
        row_scale *= np.sqrt(np.where((most := scaled.max(axis=1)) > 1e-14, most, 1.0))
        column_scale *= np.sqrt(np.where((most := scaled.max(axis=0)) > 1e-14, most, 1.0))
    matrix, side = matrix / row_scale[:, None] / column_scale, side / row_scale
    if not (np.isfinite(matrix).all() and np.isfinite(side).all()):
        raise Stop("The equations have no finite value here.")
    solution = np.linalg.lstsq(matrix, side, rcond=1e-10)[0]
    if np.abs(matrix @ solution - side).max() > 1e-6 * np.abs(side).max() + 1e-12:
        raise Stop("The equations have no solution here: the mechanism locks, or a massless part is loaded.")
    return solution / column_scale


def is_same(one: Mode, other: Mode) -> bool:
    def alike(a: Any, b: Any) -> bool:
        return a is b if a is None or b is None else bool(a @ b > 0.5)

    return one.parted == other.parted and all(map(alike, one.ways, other.ways))


def changes(terms: Terms, old: Mode, new: Mode) -> Iterator[tuple[str, str]]:
    for kept in terms.constraints:
        if (kept.load in old.parted) != (kept.load in new.parted):
            yield kept.name, "lifts off" if kept.load in new.parted else "touches"
    for site, before, after in zip(terms.friction, old.ways, new.ways, strict=True):
        if site.contact in old.parted | new.parted or (before is None and after is None):
            continue
        if before is None or after is None:
            yield site.name, "sticks" if after is None else "breaks away"
        elif before @ after < -0.5:
            yield site.name, "reverses"


def settled(problem: Problem, time: float, state: Any, mode: Mode) -> Any:
    count, state = len(problem.coordinates), np.array(state, dtype=float)
    for of_rates in (False, False, False, False, True):
        state[count * of_rates :][:count] -= Instant(problem, time, state).errors(mode, of_rates)
    return state


def strengths(problem: Problem, time: float, state: Any) -> Any:
    """The singular values of the two-sided constraints, of which one more vanishes in a singular position."""
    now = Instant(problem, time, state)
    slopes = now.rows([kept.acceleration for kept in now.terms.constraints if not kept.is_one_sided])
    return np.linalg.svd(slopes.imag[:, : now.count], compute_uv=False) if slopes.size else np.zeros(0)
