"""The search for the fewest and simplest equations that give an unknown."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from ...analysis.kinetostatics.momentum_balance import MomentumBalance
from ...analysis.kinetostatics.pair_wrenches import KinematicPair
from ...spatial import Array, Mask
from ...spatial.subspaces import NOISE, independent
from .subsystems import Component, Subsystem, find_subsystems

ROUND_OFF = 1e-11  # of entries of order 1
TIE_BREAK = 1e-6  # makes the earlier of two equally simple equations the cheaper
MOST_TRIED = 30  # subsystems whose components are searched for one step
MOST_ROWS = 2500  # from which simultaneous equations are chosen


class EquationBlock(NamedTuple):
    """Equations that are solved together, and the indices of the unknowns that they give."""

    components: list[Component]
    finds: list[int]  # among the balance's unknowns
    eliminates: list[int]  # those that are in the equations and stay unknown


def determined_by(rows: Array) -> Mask:
    """For each of a stack of systems, which unknowns it determines."""
    _, values, directions = np.linalg.svd(rows, full_matrices=False)
    return (directions**2 * (values > NOISE)[..., None]).sum(axis=-2) > 1 - ROUND_OFF


def _block(components: list[Component], rows: Array) -> EquationBlock:
    finds = determined_by(rows)
    components = sorted(components, key=lambda component: (len(component.cut.bodies), component.cut.indices))
    return EquationBlock(
        components, np.flatnonzero(finds).tolist(), np.flatnonzero(rows.any(axis=0) & ~finds).tolist()
    )


class EquationSearch:
    """Finds the blocks that give unknowns.

    It works on columns of order 1, in which sliding friction is counted with the loads that cause it.
    """

    def __init__(
        self, balance: MomentumBalance, asked: KinematicPair | None, check: Callable[[], None]
    ) -> None:
        self.balance, self._check = balance, check
        self.known = np.zeros(len(balance.unknowns), dtype=bool)
        column = {unknown: j for j, unknown in enumerate(balance.unknowns)}
        loads, random = balance.loads.copy(), np.random.default_rng(0)
        for i, (_, law) in enumerate(balance.friction_laws):
            largest = max(map(abs, law.gains.values()), default=0.0)
            for unknown, gain in law.gains.items():
                # The direction of a pin's load is not known beforehand, so nothing may rely on it.
                gain += 0.0 if law.is_linear else largest * random.uniform(0.1, 0.2)
                loads[:, :, column[unknown]] += gain * balance.friction_loads[:, :, i]
        self._loads = loads
        # The accelerations are all wanted in the end, so it is reactions that an equation should avoid.
        self._unknown_costs = np.where(np.arange(len(balance.unknowns)) < len(balance.freedoms), 0.01, 1.0)
        self._sizes = np.linalg.norm(balance.rows @ loads, axis=1)  # by body and unknown
        self._largest = np.where(self._sizes.any(axis=0), self._sizes.max(axis=0), 1.0)
        self._cuts = find_subsystems(balance, asked)
        self._sums = [self._sum(cut) for cut in self._cuts]

    def _sum(self, cut: Subsystem) -> Array:
        total = self._loads[cut.indices].sum(axis=0) / self._largest
        return np.where(np.linalg.norm(self.balance.rows @ total, axis=0) > 100 * ROUND_OFF, total, 0.0)

    def _unsolved(self, rows: Array) -> Array:
        """The rows with zeros for round-off and for the unknowns that are found already."""
        return np.where((np.abs(rows) > 0.1 * NOISE) & ~self.known, rows, 0.0)

    def _rows(self, total: Array, components: list[Component]) -> Array:
        length = self.balance.snapshot.length
        return self._unsolved(
            np.array([c.twist() / (length if c.point else 1.0) for c in components]) @ total
        )

    def can_find(self) -> Mask:
        """Which unknowns all the equations together determine."""
        rows = (self.balance.rows @ self._loads / self._largest).reshape(self.balance.equation_count, -1)
        return determined_by(self._unsolved(rows)) | self.known

    def solve(self, wanted: list[int]) -> Iterator[EquationBlock]:
        """Steps that find all the wanted unknowns that can be found. Each is known to the next."""
        possible = self.can_find()
        while left := [j for j in wanted if possible[j] and not self.known[j]]:
            self._check()
            blocks = self._on_one_subsystem(left) or self._on_several(left)
            for block in blocks:
                self.known[block.finds] = True
                yield block
            if not any(self.known[left]):
                possible[left[0]] = False

    def _on_one_subsystem(self, wanted: list[int]) -> list[EquationBlock]:
        options = []
        for cut, total in zip(self._cuts, self._sums, strict=True):
            rows = self._unsolved(self.balance.rows @ total)
            if rows[:, wanted].any() and determined_by(rows)[wanted].any():
                options.append((int(rows.any(axis=0).sum()), len(cut.bodies), cut, total))
        options.sort(key=lambda option: option[:2])
        tried = []
        for _, _, cut, total in options[:MOST_TRIED]:
            self._check()
            bases = list(cut.bases())
            tried.append((bases, np.array([self._rows(total, basis) for basis in bases])))
        for count in range(1, len(self.balance.rows) + 1):
            subsets = list(itertools.combinations(range(len(self.balance.rows)), count))
            best: tuple[float, EquationBlock] | None = None
            for bases, rows in tried:
                self._check()
                present = np.flatnonzero(rows.any(axis=(0, 1)))
                systems = rows[:, :, present][:, subsets]
                finds, is_wanted = determined_by(systems), np.isin(present, wanted)
                others = (systems.any(axis=2) & ~(is_wanted & finds)).sum(axis=2)
                costs = np.where(finds[..., is_wanted].any(axis=2), others, np.inf)
                basis, subset = np.unravel_index(costs.argmin(), costs.shape)
                if costs.min() < (best[0] if best else np.inf):
                    chosen = list(subsets[subset])
                    best = costs.min(), _block([bases[basis][i] for i in chosen], rows[basis, chosen])
            if best:
                return [best[1]]
        return []

    def _pool(self) -> tuple[list[Component], Array]:
        """Different equations, the simplest first, and with all those of the smallest subsystems."""
        pool: dict[bytes, tuple[tuple[bool, float], Component, Array]] = {}
        sizes = [
            self._unsolved(self.balance.rows @ total).any(axis=0) @ self._unknown_costs
            for total in self._sums
        ]
        covered: set[str] = set()
        essential = []
        for cut in self._cuts:
            essential.append(covered.isdisjoint(cut.bodies))
            covered.update(cut.bodies)
        order = sorted(range(len(sizes)), key=lambda i: (not essential[i], sizes[i]))
        for i in order[: sum(essential) + 3 * MOST_TRIED]:
            self._check()
            every = [component for basis in self._cuts[i].bases() for component in basis]
            for component, row in zip(every, self._rows(self._sums[i], every), strict=True):
                if row.any():
                    row = row / row[np.abs(row).argmax()]
                    rank = not essential[i], (row != 0) @ self._unknown_costs
                    pool.setdefault((row.round(7) + 0.0).tobytes(), (rank, component, row))
        kept = sorted(pool.values(), key=lambda entry: entry[0])
        kept = [entry for i, entry in enumerate(kept) if i < MOST_ROWS or not entry[0][0]]
        return [entry[1] for entry in kept], np.array([entry[2] for entry in kept])

    def _on_several(self, wanted: list[int]) -> list[EquationBlock]:
        """Equations of several subsystems whose sum leaves one unknown.

        Reweighted L1 minimisation, a linear program, finds a sum with few terms.
        """
        components, rows = self._pool()
        present, freedoms = rows.any(axis=0), len(self.balance.freedoms)
        # An open chain has equations of motion without any reaction.
        pure = np.flatnonzero(~rows[:, freedoms:].any(axis=1))
        pure = pure[independent(rows[pure])]
        if len(wanted) > 1 and len(pure) and determined_by(rows[pure])[wanted].all():
            return _in_order([components[i] for i in pure], rows[pure])
        matrix, best = rows[:, present].T, None
        row_costs, terms = (rows != 0) @ self._unknown_costs, np.count_nonzero(rows, axis=1)
        for target, lengths in itertools.product(wanted[:2], (row_costs + 0.1, terms)):
            weights = costs = lengths**2 * (1 + TIE_BREAK * np.arange(len(rows)))
            for _ in range(3):
                self._check()
                alone = (np.flatnonzero(present) == target).astype(float)
                solved = linprog(np.tile(weights, 2), A_eq=np.hstack([matrix, -matrix]), b_eq=alone)
                if not solved.success:
                    break
                amounts = solved.x.reshape(2, -1).sum(axis=0)
                used = np.flatnonzero(amounts > 10 * ROUND_OFF * amounts.max())
                cost = rows[used].any(axis=0) @ self._unknown_costs, len(used), terms[used].sum()
                if (best is None or cost < best[0]) and determined_by(rows[used])[target]:
                    best = cost, used
                weights = costs / (amounts / amounts.max() + 0.02)
        return [] if best is None else _in_order([components[i] for i in best[1]], rows[best[1]])


def _in_order(components: list[Component], rows: Array) -> list[EquationBlock]:
    """Order a system as block triangular, by taking out the smallest block that can be solved alone."""
    blocks, left, rows = [], list(range(len(rows))), rows.copy()
    while left:
        involved = {i: frozenset(np.flatnonzero(rows[i]).tolist()) for i in left}
        subsets = (
            list(block)
            for count in range(1, 5 if len(left) < 25 else 3)
            for block in itertools.combinations(left, count)
            if len(frozenset().union(*(involved[i] for i in block))) == count
        )
        block = next((block for block in subsets if determined_by(rows[block]).sum() == len(block)), left)
        blocks.append(_block([components[i] for i in block], rows[block]))
        rows[:, blocks[-1].finds] = 0.0
        left = [i for i in left if i not in block and rows[i].any()]
    return blocks
