"""The parts that are known to move as one, and the connections between those groups."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from scipy.cluster.hierarchy import DisjointSet

from .connection import RIGID, Connection
from .connections import connection_of
from .fits import Fit
from .part_surfaces import PartSurfaces

Pair = frozenset[PartSurfaces]  # of the parts that stand for two groups


class RigidGroups:
    """The groups so far, and the connections between them."""

    def __init__(
        self,
        parts: list[PartSurfaces],
        fits: list[Fit],
        fixed: Iterable[tuple[PartSurfaces, PartSurfaces]],
        jointed: list[tuple[PartSurfaces, PartSurfaces]],
    ) -> None:
        """`fixed` and `jointed` are the pairs that the design already holds as one, and lets move."""
        self._sets = DisjointSet(parts)
        for pair in fixed:
            self._sets.merge(*pair)
        self._order = {part: number for number, part in enumerate(parts)}
        self.fits, self.jointed = fits, jointed
        self._known: dict[tuple[Fit, ...], Connection | None] = {}
        self.bonds: list[Connection] = []  # those that have merged two groups

    def root(self, part: PartSurfaces) -> PartSurfaces:
        return self._sets[part]

    def parts_with(self, part: PartSurfaces) -> list[PartSurfaces]:
        return sorted(self._sets.subset(part), key=self._order.__getitem__)

    def pair_of(self, parts: Iterable[PartSurfaces]) -> Pair:
        return frozenset(map(self.root, parts))

    def is_open(self, parts: Iterable[PartSurfaces]) -> bool:
        """Whether two parts are in different groups, which have no joint yet."""
        pair = self.pair_of(parts)
        return len(pair) == 2 and all(self.pair_of(joint) != pair for joint in self.jointed)

    def merge(self, connection: Connection) -> bool:
        if not self.is_open(connection.parts):
            return False
        self._sets.merge(*connection.parts)
        self.bonds.append(replace(connection, type=RIGID))
        return True

    def connections(self) -> list[Connection]:
        between: dict[Pair, list[Fit]] = defaultdict(list)
        for fit in self.fits:
            between[self.pair_of(fit.parts)].append(fit)
        found = []
        for fits in between.values():
            if self.is_open(fits[0].parts):
                if (key := tuple(fits)) not in self._known:
                    self._known[key] = connection_of(fits, self.parts_with(fits[0].parts[0]))
                found.append(self._known[key])
        return [connection for connection in found if connection]

    def neighbours(self) -> dict[PartSurfaces, dict[PartSurfaces, Connection]]:
        """For each group, its connection to each other."""
        around: dict[PartSurfaces, dict[PartSurfaces, Connection]] = defaultdict(dict)
        for connection in self.connections():
            first, second = map(self.root, connection.parts)
            around[first][second] = around[second][first] = connection
        return around
