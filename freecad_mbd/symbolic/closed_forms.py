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
from .lagrange import LagrangeSystem
from .mechanism import FrictionTerm
from .poisson_series import ONE, ZERO, Series, TooLarge, monomial, total, work_limit
from .symbol_table import ROUND_OFF, UNKNOWN
from .virtual_power import Equation

MOST_FRICTIONS = 2  # for which every mix of stuck and sliding is listed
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
    """One combination of stuck and sliding friction, with the unknowns solved for in it."""

    stuck: list[FrictionTerm]
    sliding: list[FrictionTerm]
    solutions: list[Solution]
    unsolved: list[str]

    @property
    def title(self) -> str:
        if not (self.stuck and self.sliding):
            return "Stuck" if self.stuck else "Sliding" if self.sliding else "Solved"
        stuck, sliding = (
            quoted(friction.element for friction in frictions) for frictions in (self.stuck, self.sliding)
        )
        return f"Stuck in {stuck}, sliding in {sliding}"


def linear_bound(friction: FrictionTerm) -> Series | None:
    """The normal load of a friction term if it is linear in one force, which is taken to be positive."""
    varying = [part for part in friction.load if part.components != [ONE]]
    if len(friction.forces) > 1 or len(varying) > 1 or any(len(part.components) > 1 for part in varying):
        return None
    if any(part.is_one_way for part in varying):
        return None
    return total(part.weight * part.components[0] for part in friction.load)


def constant_coordinates(system: LagrangeSystem, rates: Sequence[Series] = ()) -> dict[str, Series]:
    """Values for the coordinates, and their rates, that one constraint or one zero rate fixes."""
    table, known = system.table, dict[str, Series]()
    rows = [(table.d_dt.of(c.measure), c.measure) for c in system.constraints] + [(r, ZERO) for r in rates]
    for _ in rows:
        for rate, measure in rows:
            rate = rate.replaced(known)
            moving = [key for key in system.free if key + "'" in rate.symbols]
            if len(moving) != 1 or len(rate.part_with([moving[0] + "'"])) < len(rate):
                continue
            key, measure = moving[0], measure.replaced(known)
            if abs(table.value(rate.partial(key + "'"))) < ROUND_OFF:  # a singular position, not a hold
                continue
            known |= {key + "'": ZERO, key + "''": ZERO}
            slope = measure.partial(key).number
            if (
                slope in (1, -1)
                and table.symbols[key].unit == "m"
                and table.varying_part(measure).symbols == {key}
            ):
                known[key] = monomial(key) - measure * slope
    return known


def reduced(equations: dict[str, Equation], known: dict[str, Series]) -> dict[str, Equation]:
    return {
        key: Equation(left.replaced(known), right.replaced(known)) for key, (left, right) in equations.items()
    }


def modes(system: LagrangeSystem, poll: Callable[[], None]) -> list[Mode]:
    frictions = system.frictions
    choices = (
        itertools.product((True, False), repeat=len(frictions)) if len(frictions) <= MOST_FRICTIONS else None
    )
    found = []
    for holds in choices or [(True,) * len(frictions), (False,) * len(frictions)]:
        stuck = [friction for friction, is_stuck in zip(frictions, holds, strict=True) if is_stuck]
        sliding = [friction for friction, is_stuck in zip(frictions, holds, strict=True) if not is_stuck]
        if mode := _mode(system, stuck, sliding, poll):
            found.append(mode)
    return found


def _mode(
    system: LagrangeSystem, stuck: list[FrictionTerm], sliding: list[FrictionTerm], poll: Callable[[], None]
) -> Mode | None:
    table, slips = system.table, [slip for friction in stuck for slip in friction.slips]
    known, free_rates = constant_coordinates(system, slips), [key + "'" for key in system.free]
    if any(not slip.part_with(free_rates) for slip in slips):  # a drive keeps it sliding
        return None
    if any(len(friction.slips) > 1 for friction in sliding):  # nothing simpler than the equations themselves
        return None
    if any(not any(slip.replaced(known) for slip in friction.slips) for friction in sliding):
        return None
    equations = reduced(system.motion | system.reactions, known)
    rows = [equation.residual for equation in equations.values()]
    rates = [table.d_dt.of(constraint.measure) for constraint in system.constraints] + slips
    rows += [table.d_dt.of(rate).replaced(known) for rate in rates]
    unknowns = [key + "''" for key in system.free if key + "''" not in known]
    sizes = {term.forces[0] for term in system.separations}  # which are not linear in the rest
    unknowns += [key for key in system.loads if key not in sizes]
    for friction in sliding:
        if (bound := linear_bound(friction)) is not None:
            rows.append(
                monomial(friction.forces[0])
                - friction.kinetic * monomial(friction.sign) * bound.replaced(known)
            )
        else:
            unknowns = [key for key in unknowns if key not in friction.forces]
    solutions = _Solver(system, [row for row in rows if row], unknowns, poll).solve()
    solved = {solution.unknown for solution in solutions}
    return Mode(stuck, sliding, solutions, [key for key in unknowns if key not in solved])


class _Solver:
    """Solves linear equations by Cramer's rule, in the smallest groups that must be solved together.

    A solution uses those before it where that makes it shorter, but a reaction is rather written out in full.
    """

    def __init__(
        self, system: LagrangeSystem, rows: list[Series], unknowns: list[str], poll: Callable[[], None]
    ) -> None:
        self.table, self.rows, self.unknowns, self.poll = system.table, rows, unknowns, poll
        self.wanted = {key for key in system.loads if self.table.symbols[key].element in system.released}
        self.frictional = {
            key for friction in system.frictions for key in (*friction.forces, *friction.load_symbols)
        }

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
            excess = LONGEST if key in self.wanted else 8 if key in self.frictional else 1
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
        with suppress(TooLarge), work_limit(MOST_WORK, self.poll):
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
        """Whether a determinant is zero for the model's own dimensions, as with redundant constraints."""
        signs = {key: 1.0 for key in determinant.symbols if self.table.symbols[key].role == UNKNOWN}
        values = list(determinant.term_values(self.table.values | signs))
        return not values or (any(values) and abs(sum(values)) < ROUND_OFF * sum(map(abs, values)))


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
