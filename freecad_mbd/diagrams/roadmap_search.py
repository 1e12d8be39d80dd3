"""The search for the fewest and simplest equations that give an unknown."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from ..spatial import Array
from ..spatial.subspaces import NOISE, independent
from .momentum_balance import Balance
from .subsystems import Component, Cut, find_cuts
from .unknown_wrenches import Tie

MOST_TRIED = 30  # subsystems whose components are searched for one step
MOST_ROWS = 2500  # from which simultaneous equations are chosen


class Move(NamedTuple):
    components: list[Component]
    finds: list[int]  # among the balance's unknowns
    eliminates: list[int]  # those that are in the equations and stay unknown


def given_by(rows: Array) -> np.ndarray:
    """For each of a stack of systems, which unknowns it determines."""
    _, values, directions = np.linalg.svd(rows, full_matrices=False)
    return (directions**2 * (values > NOISE)[..., None]).sum(axis=-2) > 1 - 1e-11


def _move(components: list[Component], rows: Array) -> Move:
    finds = given_by(rows)
    components = sorted(components, key=lambda component: (len(component.cut.bodies), component.cut.indices))
    return Move(
        components, np.flatnonzero(finds).tolist(), np.flatnonzero(rows.any(axis=0) & ~finds).tolist()
    )


class Search:
    """Works on columns of order 1, in which sliding friction is shared out to the loads that cause it."""

    def __init__(self, balance: Balance, asked: Tie | None, check: Callable[[], None]) -> None:
        self.balance, self._check = balance, check
        self.known = np.zeros(len(balance.unknowns), dtype=bool)
        column = {unknown: j for j, unknown in enumerate(balance.unknowns)}
        loads, random = balance.loads.copy(), np.random.default_rng(0)
        for i, (_, rub) in enumerate(balance.rubs):
            largest = max(map(abs, rub.gains.values()), default=0.0)
            for unknown, gain in rub.gains.items():
                # The direction of a pin's load is not known beforehand, so nothing may rely on it.
                gain += 0.0 if rub.is_linear else largest * random.uniform(0.1, 0.2)
                loads[:, :, column[unknown]] += gain * balance.rub_loads[:, :, i]
        self._loads = loads
        # The accelerations are all wanted in the end, so it is reactions that an equation should avoid.
        self._burdens = np.where(np.arange(len(balance.unknowns)) < len(balance.freedoms), 0.01, 1.0)
        self._sizes = np.linalg.norm(balance.rows @ loads, axis=1)  # by body and unknown
        self._largest = np.where(self._sizes.any(axis=0), self._sizes.max(axis=0), 1.0)
        self._cuts = find_cuts(balance, asked)
        self._sums = [self._sum(cut) for cut in self._cuts]

    def _sum(self, cut: Cut) -> Array:
        total = self._loads[cut.indices].sum(axis=0) / self._largest
        return np.where(np.linalg.norm(self.balance.rows @ total, axis=0) > 1e-9, total, 0.0)

    def _open(self, rows: Array) -> Array:
        return np.where((np.abs(rows) > 0.1 * NOISE) & ~self.known, rows, 0.0)

    def _rows(self, total: Array, components: list[Component]) -> Array:
        length = self.balance.instant.length
        return self._open(np.array([c.twist() / (length if c.point else 1.0) for c in components]) @ total)

    def can_find(self) -> np.ndarray:
        """Which unknowns all the equations together determine."""
        rows = (self.balance.rows @ self._loads / self._largest).reshape(self.balance.equation_count, -1)
        return given_by(self._open(rows)) | self.known

    def solve(self, wanted: list[int]) -> Iterator[Move]:
        """Steps that find all the wanted unknowns that can be found. Each is known to the next."""
        possible = self.can_find()
        while left := [j for j in wanted if possible[j] and not self.known[j]]:
            self._check()
            moves = self._on_one_subsystem(left) or self._on_several(left)
            for move in moves:
                self.known[move.finds] = True
                yield move
            if not any(self.known[left]):
                possible[left[0]] = False

    def _on_one_subsystem(self, wanted: list[int]) -> list[Move]:
        options = []
        for cut, total in zip(self._cuts, self._sums, strict=True):
            rows = self._open(self.balance.rows @ total)
            if rows[:, wanted].any() and given_by(rows)[wanted].any():
                options.append((int(rows.any(axis=0).sum()), len(cut.bodies), cut, total))
        options.sort(key=lambda option: option[:2])
        tried = []
        for _, _, cut, total in options[:MOST_TRIED]:
            self._check()
            bases = list(cut.bases())
            tried.append((bases, np.array([self._rows(total, basis) for basis in bases])))
        for count in range(1, len(self.balance.rows) + 1):
            subsets = list(itertools.combinations(range(len(self.balance.rows)), count))
            best: tuple[float, Move] | None = None
            for bases, rows in tried:
                self._check()
                present = np.flatnonzero(rows.any(axis=(0, 1)))
                systems = rows[:, :, present][:, subsets]
                finds, is_wanted = given_by(systems), np.isin(present, wanted)
                others = (systems.any(axis=2) & ~(is_wanted & finds)).sum(axis=2)
                costs = np.where(finds[..., is_wanted].any(axis=2), others, np.inf)
                basis, subset = np.unravel_index(costs.argmin(), costs.shape)
                if costs.min() < (best[0] if best else np.inf):
                    chosen = list(subsets[subset])
                    best = costs.min(), _move([bases[basis][i] for i in chosen], rows[basis, chosen])
            if best:
                return [best[1]]
        return []

    def _pool(self) -> tuple[list[Component], Array]:
        """Different equations, the simplest first, and with all those of the smallest subsystems."""
        pool: dict[bytes, tuple[tuple[bool, float], Component, Array]] = {}
        sizes = [self._open(self.balance.rows @ total).any(axis=0) @ self._burdens for total in self._sums]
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
                    rank = not essential[i], (row != 0) @ self._burdens
                    pool.setdefault((row.round(7) + 0.0).tobytes(), (rank, component, row))
        kept = sorted(pool.values(), key=lambda entry: entry[0])
        kept = [entry for i, entry in enumerate(kept) if i < MOST_ROWS or not entry[0][0]]
        return [entry[1] for entry in kept], np.array([entry[2] for entry in kept])

    def _on_several(self, wanted: list[int]) -> list[Move]:
        """A sum of equations leaves one unknown alone. A linear program finds one with few terms."""
        components, rows = self._pool()
        present, freedoms = rows.any(axis=0), len(self.balance.freedoms)
        # An open chain has equations of motion without any reaction.
        pure = np.flatnonzero(~rows[:, freedoms:].any(axis=1))
        pure = pure[independent(rows[pure])]
        if len(wanted) > 1 and len(pure) and given_by(rows[pure])[wanted].all():
            return _in_order([components[i] for i in pure], rows[pure])
        matrix, best = rows[:, present].T, None
        burdens, terms = (rows != 0) @ self._burdens, np.count_nonzero(rows, axis=1)
        for target, lengths in itertools.product(wanted[:2], (burdens + 0.1, terms)):
            weights = costs = lengths**2 * (1 + 1e-6 * np.arange(len(rows)))
            for _ in range(3):
                self._check()
                alone = (np.flatnonzero(present) == target).astype(float)
                solved = linprog(np.tile(weights, 2), A_eq=np.hstack([matrix, -matrix]), b_eq=alone)
                if not solved.success:
                    break
                amounts = solved.x.reshape(2, -1).sum(axis=0)
                used = np.flatnonzero(amounts > 1e-10 * amounts.max())
                cost = rows[used].any(axis=0) @ self._burdens, len(used), terms[used].sum()
                if (best is None or cost < best[0]) and given_by(rows[used])[target]:
                    best = cost, used
                weights = costs / (amounts / amounts.max() + 0.02)
        return [] if best is None else _in_order([components[i] for i in best[1]], rows[best[1]])


def _in_order(components: list[Component], rows: Array) -> list[Move]:
    """Take out of a system, again and again, the fewest equations that can be solved by themselves."""
    moves, left, rows = [], list(range(len(rows))), rows.copy()
    while left:
        involved = {i: frozenset(np.flatnonzero(rows[i]).tolist()) for i in left}
        blocks = (
            list(block)
            for count in range(1, 5 if len(left) < 25 else 3)
            for block in itertools.combinations(left, count)
            if len(frozenset().union(*(involved[i] for i in block))) == count
        )
        block = next((block for block in blocks if given_by(rows[block]).sum() == len(block)), left)
        moves.append(_move([components[i] for i in block], rows[block]))
        rows[:, moves[-1].finds] = 0.0
        left = [i for i in left if i not in block and rows[i].any()]
    return moves
