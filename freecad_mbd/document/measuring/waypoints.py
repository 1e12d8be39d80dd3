"""The waypoints of a cable from picked faces, edges and vertices."""

from __future__ import annotations

from collections.abc import Sequence

from ...model import Waypoint
from ...spatial.vec3 import across, dot, minus, norm, plus, scaled
from ...spatial.vectors import as_vec
from ..geometry.brep import local_shape, middle_parameters, sub_shape
from ..internal_units import metres
from ..parts import Pick
from ..picks.attachments import ROUND, centre_of, direction_of
from ..session import Part


def _face(pick: Pick) -> Part.Face:
    return sub_shape(local_shape(pick.holder[0]), pick.element)


def pitch_radius(pick: Pick) -> float:
    """That of a rim or a circle, or of the middle of a round groove; 0 for a hole and for all else."""
    kind = pick.geometry.kind
    if kind not in ("cylinder", "torus"):
        return pick.geometry.radius if kind == "circle" else 0.0
    face = _face(pick)
    if kind == "torus":
        ring = face.Surface.MajorRadius
        return metres(ring) if _is_hollow(face, ring) else 0.0
    return 0.0 if _is_hollow(face, 0.0) else pick.geometry.radius


def _is_hollow(face: Part.Face, ring: float) -> bool:
    """Whether a face looks towards its axis, or towards the circle of radius `ring` about it, in mm."""
    middle, axis = middle_parameters(face), face.Surface.Axis
    arm = face.valueAt(*middle) - face.Surface.Center
    radial = arm - axis * arm.dot(axis)
    outward = arm - radial * (ring / radial.Length) if ring else radial
    return bool(face.normalAt(*middle).dot(outward) < 0)


def waypoint_at(pick: Pick) -> Waypoint:
    """What is round is a pulley or a drum. A hole, and all else, is an eye or an anchor at its centre."""
    axis = direction_of(pick) if pick.geometry.kind in ROUND else None
    return Waypoint(
        pick.name,
        as_vec(centre_of(pick)),
        radius=pitch_radius(pick),
        axis=None if axis is None else as_vec(axis),
    )


def _as_end(waypoint: Waypoint, pick: Pick, neighbour: Waypoint) -> Waypoint:
    """A cable leaves a drum in line with the next waypoint, as far as the drum reaches.

    It cannot wrap what has its axis towards that waypoint, as a round weight has.
    """
    if not (waypoint.radius and waypoint.axis):
        return waypoint
    apart = minus(neighbour.point, waypoint.point)
    along = dot(apart, waypoint.axis)
    if abs(norm(across(apart, waypoint.axis)) - neighbour.radius) < waypoint.radius < abs(along):
        return waypoint.replace(radius=0.0)
    if pick.geometry.kind != "cylinder":
        return waypoint
    low, high = _face(pick).ParameterRange[2:]
    reach = metres(high - low) / 2
    return waypoint.replace(point=plus(waypoint.point, scaled(waypoint.axis, min(max(along, -reach), reach))))


def route_through(picks: Sequence[Pick]) -> list[Waypoint]:
    route = list(map(waypoint_at, picks))
    for end, neighbour in ((0, 1), (-1, -2)) if len(route) > 1 else ():
        route[end] = _as_end(route[end], picks[end], route[neighbour])
    return route
