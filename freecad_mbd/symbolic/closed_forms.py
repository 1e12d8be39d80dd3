"""Closed forms: the accelerations and loads in each state of the friction, where they are short enough."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching

from ..errors import quoted
from .lagrange import System
from .mechanism import Site
from .poisson_series import ONE, ZERO, Series, TooLarge, metered, of, total
from .symbol_table import UNKNOWN
from .virtual_power import Equation

MOST_SITES = 2  # for which every mix of stuck and sliding is listed
MOST_TOGETHER = 7  # unknowns
LONGEST = 48  # terms of the solution for a released reaction
LONGEST_UNASKED = 16
MOST_WORK = 20_000  # for one solution


@dataclass
class Solution:
    unknown: str
    numerator: Series
    denominator: Series

    @property
    def size(self) -> int:
        return len(self.numerator) + len(self.denominator)


@dataclass
class Mode:
    """One state of the friction."""

    stuck: list[Site]
    sliding: list[Site]
    solutions: list[Solution]
    unsolved: list[str]

    @property
    def title(self) -> str:
        if not (self.stuck and self.sliding):
            return "Stuck" if self.stuck else "Sliding" if self.sliding else "Solved"
        stuck, sliding = (quoted(site.element for site in sites) for sites in (self.stuck, self.sliding))
        return f"Stuck in {stuck}, sliding in {sliding}"


def linear_bound(site: Site) -> Series | None:
    """The friction's load if that is one force, which is then taken to be positive."""
    varying = [part for part in site.load if part.components != [ONE]]
    if len(site.forces) > 1 or len(varying) > 1 or any(len(part.components) > 1 for part in varying):
        return None
    if any(part.is_one_way for part in varying):
        return None
    return total(part.weight * part.components[0] for part in site.load)


def pinned(system: System, rates: Sequence[Series] = ()) -> dict[str, Series]:
    """What is known of the coordinates that a constraint, or one of these rates being zero, holds alone."""
    table, known = system.table, dict[str, Series]()
    rows = [(table.in_time.of(c.measure), c.measure) for c in system.constraints] + [(r, ZERO) for r in rates]
    for _ in rows:
        for rate, measure in rows:
            rate = rate.replaced(known)
            moving = [key for key in system.free if key + "'" in rate.symbols]
            if len(moving) != 1 or len(rate.part_with([moving[0] + "'"])) < len(rate):
                continue
            key, measure = moving[0], measure.replaced(known)
            if abs(table.value(rate.partial(key + "'"))) < 1e-9:  # a singular position, not a hold
                continue
            known |= {key + "'": ZERO, key + "''": ZERO}
            slope = measure.partial(key).number
            if (
                slope in (1, -1)
                and table.symbols[key].unit == "m"
                and table.varying_part(measure).symbols == {key}
            ):
                known[key] = of(key) - measure * slope
    return known


def reduced(equations: dict[str, Equation], known: dict[str, Series]) -> dict[str, Equation]:
    return {
        key: Equation(left.replaced(known), right.replaced(known)) for key, (left, right) in equations.items()
    }


def modes(system: System, heartbeat: Callable[[], None]) -> list[Mode]:
    sites = system.sites
    choices = itertools.product((True, False), repeat=len(sites)) if len(sites) <= MOST_SITES else None
    found = []
    for holds in choices or [(True,) * len(sites), (False,) * len(sites)]:
        stuck = [site for site, is_stuck in zip(sites, holds, strict=True) if is_stuck]
        sliding = [site for site, is_stuck in zip(sites, holds, strict=True) if not is_stuck]
        if mode := _mode(system, stuck, sliding, heartbeat):
            found.append(mode)
    return found


def _mode(
    system: System, stuck: list[Site], sliding: list[Site], heartbeat: Callable[[], None]
) -> Mode | None:
    table, slips = system.table, [slip for site in stuck for slip in site.slips]
    known, free_rates = pinned(system, slips), [key + "'" for key in system.free]
    if any(not slip.part_with(free_rates) for slip in slips):  # a drive keeps it sliding
        return None
    if any(len(site.slips) > 1 for site in sliding):  # nothing simpler than the equations themselves
        return None
    if any(not any(slip.replaced(known) for slip in site.slips) for site in sliding):
        return None
    equations = reduced(system.motion | system.reactions, known)
    rows = [equation.residual for equation in equations.values()]
    rates = [table.in_time.of(constraint.measure) for constraint in system.constraints] + slips
    rows += [table.in_time.of(rate).replaced(known) for rate in rates]
    unknowns = [key + "''" for key in system.free if key + "''" not in known] + system.loads
    for site in sliding:
        if (bound := linear_bound(site)) is not None:
            rows.append(of(site.forces[0]) - site.kinetic * of(site.sign) * bound.replaced(known))
        else:
            unknowns = [key for key in unknowns if key not in site.forces]
    solutions = _Solver(system, [row for row in rows if row], unknowns, heartbeat).solve()
    solved = {solution.unknown for solution in solutions}
    return Mode(stuck, sliding, solutions, [key for key in unknowns if key not in solved])


class _Solver:
    """Solves linear equations by Cramer's rule, in the smallest groups that must be solved together.

    A solution uses those before it where that makes it shorter, but a reaction is rather written out in full.
    """

    def __init__(
        self, system: System, rows: list[Series], unknowns: list[str], heartbeat: Callable[[], None]
    ) -> None:
        self.table, self.rows, self.unknowns, self.heartbeat = system.table, rows, unknowns, heartbeat
        self.wanted = {key for key in system.loads if self.table.symbols[key].element in system.released}
        self.rubbing = {key for site in system.sites for key in (*site.forces, *site.load_symbols)}

    def solve(self) -> list[Solution]:
        size = len(self.unknowns)
        if not size or len(self.rows) != size:
            return []
        holds = np.array(
            [[key in symbols for key in self.unknowns] for symbols in (r.symbols for r in self.rows)]
        )
        row_of = maximum_bipartite_matching(csr_matrix(holds), perm_type="row")
        if (row_of < 0).any():
            return []
        self.rows = [self.rows[i] for i in row_of]
        needs = holds[row_of]
        for _ in range(size.bit_length()):
            needs = needs @ needs
        solutions = []
        for i in sorted(range(size), key=lambda i: (needs[i].sum(), tuple(~needs[i]))):
            key = self.unknowns[i]
            most = LONGEST if key in self.wanted else LONGEST_UNASKED
            alone = self._cramer(i, tuple(np.flatnonzero(needs[i])), most)
            chained = self._cramer(i, tuple(np.flatnonzero(needs[i] & needs[:, i])), most)
            excess = LONGEST if key in self.wanted else 8 if key in self.rubbing else 1
            if alone and not (chained and alone.size > chained.size + excess):
                solutions.append(alone)
            elif chained:
                solutions.append(chained)
        return solutions

    def _cramer(self, wanted: int, group: tuple[int, ...], most: int) -> Solution | None:
        if len(group) > MOST_TOGETHER:
            return None
        keys = [self.unknowns[k] for k in group]
        matrix = [[self.rows[i].partial(key) for key in keys] for i in group]
        with suppress(TooLarge), metered(MOST_WORK, self.heartbeat):
            denominator = _determinant(matrix)
            if len(denominator) > most or self._vanishes(denominator):
                return None
            for row, i in zip(matrix, group, strict=True):
                row[group.index(wanted)] = self.rows[i].part_with(keys) - self.rows[i]
            numerator = _determinant(matrix)
            if len(numerator) + len(denominator) <= most:
                return Solution(self.unknowns[wanted], numerator, denominator)
        return None

    def _vanishes(self, determinant: Series) -> bool:
        """For the model's own dimensions, as where constraints are redundant."""
        signs = {key: 1.0 for key in determinant.symbols if self.table.symbols[key].role == UNKNOWN}
        values = list(determinant.term_values(self.table.values | signs))
        return not values or (any(values) and abs(sum(values)) < 1e-9 * sum(map(abs, values)))


def _determinant(matrix: list[list[Series]]) -> Series:
    @cache
    def minor(columns: tuple[int, ...]) -> Series:
        if not columns:
            return ONE
        row = matrix[len(matrix) - len(columns)]
        return total(
            row[k] * minor(columns[:i] + columns[i + 1 :]) * (-1) ** i
            for i, k in enumerate(columns)
            if row[k]
        )

    return minor(tuple(range(len(matrix))))
