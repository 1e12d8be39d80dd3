"""The relation that a distance or an angle imposes, by its value and by the kinds of geometry."""

from __future__ import annotations

import math

# FreeCAD measures from the geometry that comes first here, whichever was picked first.
_ORDER = ("plane", "cylinder", "cone", "torus", "sphere", "surface", "line", "circle", "curve", "point")
# Every pairing that is not here is planar. Those that are add the radii of both sides, unless noted.
_RELATIONS = {
    ("point", "point"): "point_distance",
    ("sphere", "point"): "point_distance",
    ("sphere", "sphere"): "point_distance",
    ("line", "point"): "point_line",
    ("cylinder", "point"): "point_line",
    ("cylinder", "sphere"): "point_line",
    ("torus", "sphere"): "point_line",
    ("plane", "point"): "point_plane",
    ("plane", "sphere"): "point_plane",
    ("circle", "point"): "point_plane",  # the circle stands for its plane, and its radius is not added
    ("curve", "point"): "point_plane",
    ("plane", "line"): "line_plane",
    ("plane", "cylinder"): "line_plane",
    ("line", "line"): "axis_distance",
    ("line", "circle"): "axis_distance",
    ("circle", "circle"): "axis_distance",
    ("cylinder", "cylinder"): "axis_distance",
    ("cylinder", "torus"): "axis_distance",
}
_NO_DISTANCE = 1e-10  # m: FreeCAD's own tolerance for lengths
_NO_ANGLE = 1e-7  # rad


def is_reversed(first: str, second: str) -> bool:
    return first in _ORDER and second in _ORDER and _ORDER.index(first) > _ORDER.index(second)


def distance_relation(first: str, second: str, distance: float, radii: float) -> tuple[str, float]:
    """The relation and its value, for geometry in FreeCAD's order whose radii add up to `radii`."""
    relation = _RELATIONS.get((first, second), "planar")
    if relation == "planar" or (first, second) == ("circle", "point"):
        return relation, distance
    total = distance + radii
    if relation in ("point_plane", "line_plane"):
        return relation, total
    if (first, second) == ("point", "point"):
        total = max(total, 0.0)
    return apart(relation, total)


def apart(relation: str, distance: float) -> tuple[str, float]:
    """The relation and unsigned value of a distance. At zero it becomes a stricter relation."""
    if abs(distance) >= _NO_DISTANCE:
        return relation, abs(distance)
    return {"point_distance": "ball", "axis_distance": "cylindrical"}.get(relation, relation), 0.0


def angle_relation(angle: float) -> tuple[str, float]:
    """The relation and unsigned value of an angle. At 0 or half a turn the axes are parallel."""
    angle = abs(math.remainder(angle, math.tau))
    return ("angle", angle) if _NO_ANGLE < angle < math.pi - _NO_ANGLE else ("parallel", 0.0)
