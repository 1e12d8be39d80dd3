"""Decides what slides. A piston fits its bore as a pin does: only the whole mechanism tells them apart."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...spatial import Array
from ...spatial.vectors import cross, norms
from .connection import LIKELY, PLAUSIBLE, RIGID, Connection
from .existing_joints import ExistingJoint
from .fits import EXACT, is_across, is_parallel
from .flat_connections import room_along
from .loop_freedoms import can_move, loop_signs, motions_of, sliding, turning, without
from .part_names import is_named_slider
from .part_surfaces import PartSurfaces


def with_slides(
    connections: list[Connection], existing: list[ExistingJoint], body_of: Callable[[PartSurfaces], Hashable]
) -> list[Connection]:
    """Let everything slide that could, and then hold each slide that no other joint needs for moving."""
    joints: list[Connection | ExistingJoint] = [*connections, *existing]
    if not connections:
        return []
    signs = loop_signs([(body_of(joint.parts[0]), body_of(joint.parts[1])) for joint in joints])
    shares_loop = abs(signs).T @ abs(signs) > 0
    hinges = [
        [
            j.axis
            for j, shares in zip(joints, row, strict=True)
            if shares and j.type == "revolute" and j is not joint
        ]
        for joint, row in zip(joints, shares_loop, strict=True)
    ]
    looped = np.flatnonzero(shares_loop.diagonal()).tolist()
    joints[: len(connections)] = connections = [_on_a_bed(c, hinges[i]) for i, c in enumerate(connections)]
    _square_up(joints, looped)
    connections = [joint for joint in joints if isinstance(joint, Connection)]
    optional = {i: c.slide for i, c in enumerate(connections) if i in looped and c.slide is not None}

    points = np.array([joint.point for joint in joints])
    centre, size = points.mean(0), max(float(norms(np.ptp(points, axis=0))), EXACT)
    freedoms = [(i, twist) for i in looped for twist in _twists(joints[i], (points[i] - centre) / size)]
    given = len(freedoms)
    order = sorted(optional, key=lambda i: _likelihood(connections[i]))
    freedoms += [(i, sliding(optional[i])) for i in order]
    # Tight pins are held first, since a hinge that is drawn so is rarer than a slide.
    tight = [i for i, c in enumerate(connections) if i in looped and c.is_tight]
    freedoms[given:given] = [(i, turning((points[i] - centre) / size, connections[i].axis)) for i in tight]
    order = tight + order
    owners = np.array([i for i, _ in freedoms], dtype=int)
    slides = set()
    if order:
        motions = motions_of(signs, owners.tolist(), np.array([twist for _, twist in freedoms]))
        for freedom, i in enumerate(order, start=given):
            held = without(motions, freedom)
            lost = (can_move(motions) & ~can_move(held) & (owners != i))[:given]
            if lost.any() or _is_piston(connections[i], hinges[i]):
                slides.add(i)
            else:
                motions = held
    return [
        _freed(c) if i in slides else c if i in looped else _in_open_chain(c)
        for i, c in enumerate(connections)
    ]


def _twists(joint: Connection | ExistingJoint, point: Array) -> Iterator[Array]:
    if joint.type in ("revolute", "cylindrical"):
        yield turning(point, joint.axis)
    if joint.type in ("prismatic", "cylindrical", "pin_slot"):
        yield sliding(joint.axis)
    if isinstance(joint, Connection) and joint.axis2 is not None:
        yield turning(point, joint.axis2)
    if joint.type in ("spherical", "other"):
        yield from (turning(point, axis) for axis in np.eye(3))
    if joint.type == "other":
        yield from map(sliding, np.eye(3))


def _on_a_bed(connection: Connection, hinges: list[Array]) -> Connection:
    """A block on one flat face could slide across the hinges of its loop."""
    if connection.type != RIGID or connection.fit.kind != "flat" or connection.slide is not None:
        return connection
    if not hinges or not all(
        is_across(axis, connection.axis) and is_parallel(axis, hinges[0]) for axis in hinges
    ):
        return connection
    along = cross(connection.axis, hinges[0])
    along /= norms(along)
    travel = room_along([connection.fit], along)
    return replace(connection, slide=along, travel=travel) if travel > EXACT else connection


def _square_up(joints: list[Connection | ExistingJoint], looped: list[int]) -> None:
    """Make axes that are nearly parallel or square exactly so, or a loop that is drawn askew would lock."""
    known = [joint.axis for joint in joints if isinstance(joint, ExistingJoint)]

    def squared(axis: Array) -> Array:
        if (twin := next((other for other in known if is_parallel(other, axis)), None)) is not None:
            return twin * np.sign(twin @ axis)
        if (other := next((other for other in known if is_across(other, axis)), None)) is not None:
            axis = axis - other * (other @ axis)
        known.append(axis / norms(axis))
        return known[-1]

    for i in looped:
        if isinstance(joint := joints[i], Connection) and joint.type != "spherical":
            directions = {key: getattr(joint, key) for key in ("axis", "axis2", "slide")}
            changes: dict[str, Any] = {k: squared(d) for k, d in directions.items() if d is not None}
            joints[i] = replace(joint, **changes)


def _likelihood(connection: Connection) -> tuple[bool, bool, bool, float]:
    """Sorts those that are most surely meant to slide last."""
    is_guided = connection.fit.kind != "flat" or not is_parallel(connection.axis, connection.fit.axis)
    is_free = is_guided and not connection.shoulders and connection.travel > EXACT
    is_named = any(is_named_slider(part.name) for part in connection.parts)
    return is_free, is_named, connection.confidence >= LIKELY, connection.travel


def _is_piston(connection: Connection, hinges: list[Array]) -> bool:
    """Whether it lies in the plane of its loop's hinges. At a dead centre they move without it, at first."""
    slide = connection.slide
    if slide is None or connection.fit.kind != "pin" or len(hinges) < 2:
        return False
    return all(is_across(axis, slide) and is_parallel(axis, hinges[0]) for axis in hinges)


def _freed(connection: Connection) -> Connection:
    if connection.slide is None:
        reason = "A pin is drawn a little larger than its bore. It turns, or its loop could not move."
        return replace(connection, type="revolute", reason=reason, confidence=PLAUSIBLE)
    reason = f"{connection.reason} It slides, or its loop could not move."
    confidence = max(PLAUSIBLE, min(connection.confidence, LIKELY))
    return replace(connection, type="prismatic", axis=connection.slide, reason=reason, confidence=confidence)


def _in_open_chain(connection: Connection) -> Connection:
    if connection.fit.kind == "flat" and connection.slide is not None:
        if any(is_named_slider(part.name) for part in connection.parts):
            return replace(connection, type="prismatic", axis=connection.slide)
    elif connection.has_long_travel and connection.type != "prismatic":
        kind = "prismatic" if connection.type == RIGID else "cylindrical"
        reason = f"{connection.reason} No shoulder keeps it from sliding."
        return replace(connection, type=kind, reason=reason, confidence=PLAUSIBLE)
    return connection
