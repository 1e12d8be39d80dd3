"""Merges what is bolted, keyed or pressed together, and gives pins and the like to what holds them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from .connection import LIKELY, LONG_TRAVEL, RIGID, Connection
from .connections import coaxial_sets
from .fits import EXACT, Fit, is_parallel, off_line, play_for
from .part_names import is_named_frame
from .part_surfaces import PartSurfaces
from .rigid_groups import RigidGroups

# A turned part whose mass lies further out than this many radii of its fit is a wheel; a washer may be wider,
# and so may a plain ring that lies between two neighbours.
_WIDEST_PIN, _WIDEST_WASHER = 2.6, 4.5
_WIDEST_STUB = 1.2  # the same for a part that only stands on its round face
_THICKEST_WASHER = 0.7  # in radii of its hole
_BALANCE = 0.1  # the share by which a turned part's moments of inertia across its axis may differ
_KEY_OFFSET = 0.4  # in radii of a shaft: how far the middle of its key may be from its surface

Around = dict[PartSurfaces, dict[PartSurfaces, Connection]]


def fasten(groups: RigidGroups, still: Collection[PartSurfaces]) -> None:
    """Merge until nothing is left to merge, since each merge can complete a pattern of bolts.

    The parts in `still` are ground, and are never taken for pins.
    """
    while _merge_bonded(groups) or _merge_keys(groups) or _merge_pins(groups, still):
        pass


def _merge_bonded(groups: RigidGroups) -> bool:
    bonded = [c for c in groups.connections() if c.type == RIGID and not c.is_touch]
    # What could slide or turn is left until it is known whether the mechanism needs that.
    sure = [c for c in bonded if not (c.has_long_travel or c.is_tight or is_motor_shaft(c, groups))]
    return sum(map(groups.merge, sure)) > 0


def is_motor_shaft(connection: Connection, groups: RigidGroups) -> bool:
    """Whether a keyed shaft is one solid with a case that is bolted on round it, as motors are drawn."""
    if not connection.is_keyed:
        return False
    fit = connection.fit
    motor, hub = fit.parts
    bolts: dict[PartSurfaces, list[Fit]] = defaultdict(list)
    for other in groups.fits:
        is_bolt = (
            other.kind in ("pin", "holes") and motor in other.parts and is_parallel(other.axis, fit.axis)
        )
        if is_bolt and not other.is_on(fit.centre, fit.axis):
            bolts[groups.root(other.parts[other.parts[0] is motor])].append(other)
    return groups.root(hub) not in bolts and any(len(coaxial_sets(found)) > 2 for found in bolts.values())


def _merge_keys(groups: RigidGroups) -> bool:
    """A key lies in the surface of a shaft, and touches its hub. It goes with the shaft."""
    around, is_merged = groups.neighbours(), False
    for fit in [c.fit for c in groups.connections() if c.fit.kind == "pin"]:
        shaft, hub = (around.get(groups.root(part), {}) for part in fit.parts)
        for key in [key for key in shaft if key in hub and hub[key].fit.kind in ("flat", "slot")]:
            distance = off_line(np.array(key.body.com), fit.centre, fit.axis)
            if abs(distance - fit.radius) < _KEY_OFFSET * fit.radius and key.size < fit.parts[0].size:
                is_merged |= groups.merge(replace(shaft[key], reason=f"'{key.name}' is a key in its shaft."))
    return is_merged


def _merge_pins(groups: RigidGroups, still: Collection[PartSurfaces]) -> bool:
    """Give each pin, bolt, nut, washer, bush and ball to one neighbour, so that none spins by itself."""
    around = groups.neighbours()
    held = {groups.root(part) for pair in (*groups.jointed, still) for part in pair}
    chosen = {}
    for root in around:
        if root not in held and (seats := _seats(groups.parts_with(root), around[root])):
            chosen[root] = _carried(seats, around)
    changed: set[PartSurfaces] = set()
    is_merged = False
    for root in sorted(chosen, key=lambda root: len(around[root])):
        if root not in changed:  # else a pin that has joined it may have made it something else
            changed |= chosen.keys() & around[root].keys()
            for seat in chosen[root]:
                reason = f"{seat.reason} '{root.name}' would only spin, so it goes with its neighbour."
                is_merged |= groups.merge(replace(seat, reason=reason, confidence=LIKELY))
    return is_merged


def _carried(seats: dict[PartSurfaces, Connection], around: Around) -> list[Connection]:
    """The best seat. A shaft that has play in its bearings carries all the wheels that fit it exactly."""
    exact = [other for other, seat in seats.items() if seat.fit.gap < EXACT]
    if not exact or len(exact) == len(seats):
        return [next(iter(seats.values()))]
    links = [other for other in exact if len(around[other]) > 1]
    return [seats[other] for other in exact if other not in links[1:]]


def _seats(
    parts: list[PartSurfaces], around: dict[PartSurfaces, Connection]
) -> dict[PartSurfaces, Connection]:
    """If a group is a pin or the like: the neighbours that could hold it, the likeliest first."""
    by_kind: dict[str, dict[PartSurfaces, Connection]] = defaultdict(dict)
    for other, connection in around.items():
        if connection.fit.kind == "butt" or not connection.is_touch:
            by_kind[connection.fit.kind][other] = connection
    if by_kind["ball"] and all(map(_is_ball, parts)):
        return dict([next(iter(by_kind["ball"].items()))])
    if not (seats := by_kind["pin"] or by_kind["holes"] or by_kind["butt"]):
        return {}
    fit = max((seat.fit for seat in seats.values()), key=lambda fit: fit.radius)
    rounds = [c for kind in ("pin", "holes") for c in by_kind[kind].values()]
    if not all(c.type in ("revolute", RIGID) and c.fit.is_on(fit.centre, fit.axis) for c in rounds):
        return {}
    is_between = len(rounds) > 1
    if not all(_is_pin(part, fit, is_between) for part in parts) or _has_a_job(
        parts, list(seats.values()), around
    ):
        return {}

    def order(other: PartSurfaces) -> tuple[float, ...]:
        """The tightest; at a rod's end before along it; a bush's housing before its shaft; the longest."""
        seat = seats[other]
        spare = seat.spare if seat.has_long_travel else 0.0
        sizes = seat.fit.gap, spare, float(seat.parts[0] not in parts), -seat.engaged, seat.travel
        return tuple(round(size / EXACT) for size in sizes)

    return {other: seats[other] for other in sorted(seats, key=order)}


def _has_a_job(
    parts: list[PartSurfaces], seats: list[Connection], around: dict[PartSurfaces, Connection]
) -> bool:
    """Whether a turned part is a plunger, a collar, a push rod or a pedestal, and so is a body of its own."""
    seat, is_frame = seats[0], any(is_named_frame(part.name) for part in parts)
    if seat.fit.kind == "butt":
        widths = (math.sqrt(2 * _gyration(part, seat.fit)[0]) for part in parts)
        return is_frame or max(widths) > _WIDEST_STUB * seat.fit.radius
    if len(around) == 1:
        is_pivot = is_frame and seat.engaged > 2 * max(
            min(s.length for s in seat.fit.surfaces), seat.fit.radius
        )
        return is_pivot or (seat.has_long_travel and seat.travel > max(part.size for part in parts) / 2)
    is_pushed = any(connection.fit.kind == "ball" for connection in around.values())
    return is_pushed and all(not s.shoulders and s.travel > LONG_TRAVEL * s.fit.radius for s in seats)


def _is_ball(part: PartSurfaces) -> bool:
    return bool(part.spheres.items and not part.cylinders.items and not part.planes.items)


def is_balanced(part: PartSurfaces, fit: Fit) -> bool:
    """Whether a part's mass lies evenly round a fit's axis."""
    if not part.body.mass or off_line(np.array(part.body.com), fit.centre, fit.axis) > play_for(fit.radius):
        return False
    polar, transverse = _gyration(part, fit)
    turned = transverse * np.eye(3) + (polar - transverse) * np.outer(fit.axis, fit.axis)
    return bool(abs(np.array(part.body.inertia) / part.body.mass - turned).max() <= _BALANCE * polar)


def _gyration(part: PartSurfaces, fit: Fit) -> tuple[float, float]:
    """The squares of the radii of gyration about a fit's axis, and on average across it."""
    squares = np.array(part.body.inertia) / part.body.mass
    polar = float(fit.axis @ squares @ fit.axis)
    return polar, float(np.trace(squares) - polar) / 2


def _is_pin(part: PartSurfaces, fit: Fit, is_between: bool) -> bool:
    """Whether a part is balanced about a fit's axis, and not much wider than it."""
    if not is_balanced(part, fit):
        return False
    polar, transverse = _gyration(part, fit)
    is_thin = 12 * (transverse - polar / 2) < (_THICKEST_WASHER * fit.radius) ** 2
    width = math.sqrt(2 * polar)
    # The rim of a gear is no cylinder.
    is_spacer = is_between and part.is_ring and part.cylinders.radii.max() > width / math.sqrt(2)
    return width < (_WIDEST_WASHER if is_thin or is_spacer else _WIDEST_PIN) * fit.radius
