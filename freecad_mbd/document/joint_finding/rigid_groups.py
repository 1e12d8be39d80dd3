"""Gathers parts into rigid groups: bolted, keyed and pressed parts, and pins with what holds them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from .connections import LIKELY, RIGID, Connection, coaxial_sets, connection_of
from .fits import EXACT, Fit, is_parallel, off_line, play_for
from .part_surfaces import PartSurfaces

# A turned part whose mass lies further out than this many radii of its fit is a wheel; a washer may be wider.
_WIDEST_PIN, _WIDEST_WASHER = 2.6, 4.0
_THICKEST_WASHER = 0.7  # in radii of its hole
_BALANCE = 0.1  # the share by which a turned part's moments of inertia across its axis may differ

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
        self._fits, self._jointed = fits, jointed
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
        return len(pair) == 2 and all(self.pair_of(joint) != pair for joint in self._jointed)

    def merge(self, connection: Connection) -> bool:
        if not self.is_open(connection.parts):
            return False
        self._sets.merge(*connection.parts)
        self.bonds.append(replace(connection, type=RIGID))
        return True

    def connections(self) -> list[Connection]:
        between: dict[Pair, list[Fit]] = defaultdict(list)
        for fit in self._fits:
            between[self.pair_of(fit.parts)].append(fit)
        found = []
        for fits in between.values():
            if self.is_open(fits[0].parts):
                if (key := tuple(fits)) not in self._known:
                    self._known[key] = connection_of(fits, self.parts_with(fits[0].parts[0]))
                found.append(self._known[key])
        return [connection for connection in found if connection]

    def settle(self) -> None:
        """Merge until nothing is left to merge. Each merge can complete a pattern of bolts."""
        while self._merge_bonded() or self._merge_pins():
            pass

    def _merge_bonded(self) -> bool:
        bonded = [c for c in self.connections() if c.type == RIGID and not c.is_touch]
        # A keyed hub with room to slide is left until it is known whether the mechanism needs that.
        return sum(self.merge(c) for c in bonded if not (self.is_motor_shaft(c) or c.has_long_travel)) > 0

    def is_motor_shaft(self, connection: Connection) -> bool:
        """Whether a keyed shaft is one solid with a case that is bolted on round it, as motors are drawn."""
        fit = connection.fit
        if fit.kind != "pin" or not connection.travel:
            return False
        motor, hub = fit.parts
        bolts: dict[PartSurfaces, list[Fit]] = defaultdict(list)
        for other in self._fits:
            is_bolt = (
                other.kind in ("pin", "holes") and motor in other.parts and is_parallel(other.axis, fit.axis)
            )
            if is_bolt and not other.is_on(fit.centre, fit.axis):
                bolts[self.root(other.parts[other.parts[0] is motor])].append(other)
        return self.root(hub) not in bolts and any(len(coaxial_sets(found)) > 2 for found in bolts.values())

    def _merge_pins(self) -> bool:
        """Give each pin, bolt, nut, washer and bush to one neighbour, so that none spins by itself."""
        around: dict[PartSurfaces, list[Connection]] = defaultdict(list)
        for connection in self.connections():
            for part in connection.parts:
                around[self.root(part)].append(connection)
        held = {self.root(part) for pair in self._jointed for part in pair}
        chosen = []
        for root, connections in around.items():
            if root not in held and (seats := self._seats(root, connections)):
                # A shaft that has play in its bearings carries the wheels that fit it exactly.
                has_play = seats[-1].fit.gap > EXACT
                wheels = [
                    seat
                    for seat in seats[1:]
                    if has_play and seat.fit.gap < EXACT and len(around[self._other(seat, root)]) == 1
                ]
                chosen.append((root, [seats[0], *wheels]))
        changed: set[PartSurfaces] = set()
        pins = {root for root, _ in chosen}
        for root, seats in sorted(chosen, key=lambda entry: len(around[entry[0]])):
            if root in changed:
                continue
            changed |= {root, *(pins & {self._other(seat, root) for seat in around[root]})}
            for seat in seats:
                reason = f"{seat.reason} '{root.name}' would only spin, so it goes with its neighbour."
                self.merge(replace(seat, reason=reason, confidence=LIKELY))
        return bool(chosen)

    def _other(self, connection: Connection, root: PartSurfaces) -> PartSurfaces:
        return next((other for other in map(self.root, connection.parts) if other is not root), root)

    def _seats(self, root: PartSurfaces, connections: list[Connection]) -> list[Connection]:
        """If a group is a pin or the like: the round fits that could hold it, the tightest first."""
        seats = [c for c in connections if c.fit.kind in ("pin", "holes") and c.type in ("revolute", RIGID)]
        seats = [seat for seat in seats if seat.fit.kind == "pin"] or seats
        if not seats or not all(seat.fit.is_on(seats[0].point, seats[0].axis) for seat in seats):
            return []
        fit = max((seat.fit for seat in seats), key=lambda fit: fit.radius)
        if not all(_is_pin(part, fit) for part in self.parts_with(root)):
            return []
        is_alone = len(connections) == 1
        if (
            is_alone and seats[0].has_long_travel and seats[0].travel > root.size / 2
        ):  # a plunger, or a collar
            return []
        return sorted(
            seats,
            key=lambda c: (round(c.fit.gap / EXACT), -round(c.engaged / EXACT), round(c.travel / EXACT)),
        )


def _is_pin(part: PartSurfaces, fit: Fit) -> bool:
    """Whether a part is balanced about a fit's axis, and not much wider than it."""
    body, axis = part.body, fit.axis
    if not body.mass or off_line(np.array(body.com), fit.centre, axis) > play_for(fit.radius):
        return False
    squares = np.array(body.inertia) / body.mass
    polar = float(axis @ squares @ axis)
    transverse = (np.trace(squares) - polar) / 2
    turned = transverse * np.eye(3) + (polar - transverse) * np.outer(axis, axis)
    if abs(squares - turned).max() > _BALANCE * polar:
        return False
    is_thin = 12 * (transverse - polar / 2) < (_THICKEST_WASHER * fit.radius) ** 2
    return math.sqrt(2 * polar) < (_WIDEST_WASHER if is_thin else _WIDEST_PIN) * fit.radius
