"""What marks each object: its icon at a point, and lines that show its axis, direction or extent."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...document.internal_units import frame_of
from ...document.joint_ends import stored_placement
from ...document.objects import fields as plain
from ...document.objects import links
from ...document.objects.catalogue import BODY_SETTINGS, JOINT_SETTINGS_TYPE, marker_of, type_of
from ...document.objects.curve_fields import TracedField
from ...document.objects.fields import Context
from ...errors import InputError
from ...spatial.vec3 import normals
from ..services.appearance import icon_of, icon_of_marker, icons_of_joint_settings, outline_of_settings
from ..services.design_context import Design
from ..services.field_values import stored
from .outline_polylines import Outlines, meeting_point, saved_outlines

RED, ORANGE, GREEN, BLUE, PURPLE = "#ef2929", "#f57900", "#4e9a06", "#3a8ee6", "#b05cc0"
_COILS = 7
_SLIDES = ("prismatic", "Slider", "point_on_line")


@dataclass
class Figure:
    """In m and world axes."""

    icon: str
    anchor: Any
    colour: str
    lines: list[Any] = field(default_factory=list)  # each an array of points
    label: str = ""


def figures_of(design: Design, obj: Any, is_named: bool) -> list[Figure]:
    """Those of a saved object. What is broken has none."""
    marker = marker_of(obj)
    try:
        if marker == JOINT_SETTINGS_TYPE:
            return joint_figures(design, links.remaining(obj, "Joints"), outline_of_settings(obj), is_named)
        if isinstance(fields := type_of(obj).fields, TracedField):
            lines = saved_outlines(design, obj, fields)
            return outline_figures(design, marker, obj.Label if is_named else "", lines)
        parts = links.remaining(obj, "Parts")
        values = _geometry(design, obj, Context(design, carriers=tuple(parts[:1])))
        if marker == BODY_SETTINGS:
            return part_figures(design, icon_of(obj), parts, values)
        return element_figures(design, marker, obj.Label if is_named else "", values)
    except InputError:
        return []


def _geometry(design: Design, obj: Any, context: Context) -> dict[str, Any]:
    """The values that need no reading of the study, which can take seconds."""
    fields = type_of(obj).fields
    wanted = plain.PlaceField | plain.VectorField | plain.ReferenceField | plain.NumberField
    keys = [
        key
        for key, f in fields.fields.items()
        if isinstance(getattr(f, "items", [getattr(f, "inner", f)])[0], wanted)
    ]
    return stored(fields, obj, context, keys)


def element_figures(design: Design, marker: str, label: str, values: dict[str, Any]) -> list[Figure]:
    """`values` may still have gaps."""
    family, _, kind = marker.partition(".")
    icon, size = icon_of_marker(marker), design.marker_size
    point, axis, vector = (_array(values.get(key)) for key in ("point", "axis", "vector"))
    if "joint" in values:
        target = design.joint_objects().get(values["joint"]) if isinstance(values["joint"], str) else None
        place = _joint_place(design, target) if target else None
        return [Figure(icon, place[0], RED, _joint_lines(*place, 1.3 * size), label)] if place else []
    if "points" in values:
        ends = [end for end in map(_array, values["points"]) if end is not None]
        if len(ends) < 2:
            return [Figure(icon, end, ORANGE, _cross(end, size), label) for end in ends]
        lines = [_coil(*ends, size)] if kind == "spring_damper" else _ram(*ends, size)  # type: ignore[call-arg]
        return [
            Figure(icon, (ends[0] + ends[1]) / 2, ORANGE if kind == "spring_damper" else RED, lines, label)
        ]
    if point is None and "point" not in values and isinstance(values.get("body"), str):
        part = design.object_named(values["body"], True)
        point = None if part is None else design.box(design.member(part))[0]
    if point is None:
        return []
    if vector is not None and vector.any():
        along = vector / np.linalg.norm(vector)
        if "point" not in values:
            return [Figure(icon, point, RED, _turning_arrow(point, along, 1.3 * size), label)]
        return [
            Figure(icon, point - 3 * size * along, RED, _arrow(point - 3 * size * along, point, size), label)
        ]
    if family == "Contact":
        return [Figure(icon, point, PURPLE, _contact_lines(point, values, size), label)]
    colour = {"Joint": BLUE, "PathDrive": GREEN, "Probe": BLUE}.get(family, ORANGE)
    lines = _joint_lines(point, axis, kind, size)
    if (second := _array(values.get("point2"))) is not None:
        lines += [np.array([point, second]), *_joint_lines(second, _array(values.get("axis2")), "", size)]
    elif (second := _array(values.get("axis2"))) is not None:
        lines += _joint_lines(point, second, "", size)
    return [Figure(icon, point, colour, lines, label)]


def outline_figures(design: Design, marker: str, label: str, sides: Outlines) -> list[Figure]:
    """Each side in a colour of its own, and the icon where they are nearest."""
    if not all(sides):
        return []
    icon, anchor = icon_of_marker(marker), meeting_point(sides)
    curves, others = sides
    others = others if len(others[0]) > 1 else _cross(others[0][0], design.marker_size)
    return [Figure(icon, anchor, PURPLE, curves, label), Figure(icon, anchor, RED, others, label)]


def part_figures(design: Design, icon: str, parts: list[Any], values: dict[str, Any]) -> list[Figure]:
    figures, size = [], design.marker_size
    members = [member for part in parts for member in design.structure.members_of(part)]
    for member in members:
        centre = _array(values.get("com")) if member is members[0] else None
        lines = [] if centre is None else _cross(centre, size)
        centre = design.box(member)[0] if centre is None else centre
        velocity, spin = (_array(values.get(key)) for key in ("velocity", "angular_velocity"))
        if velocity is not None and velocity.any():
            lines += _arrow(centre, centre + 3 * size * velocity / np.linalg.norm(velocity), size)
        if spin is not None and spin.any():
            lines += _turning_arrow(centre, spin / np.linalg.norm(spin), 1.3 * size)
        figures.append(Figure(icon, centre, GREEN, lines))
    return figures


def joint_figures(design: Design, joints: list[Any], values: dict[str, Any], is_named: bool) -> list[Figure]:
    figures = []
    for obj in joints:
        if place := _joint_place(design, obj):
            icons = icons_of_joint_settings(values) or ["Multibody_Joint"]
            colour = GREEN if "Multibody_Drive" in icons else BLUE
            is_plain = icons == ["Multibody_Friction"] and not is_named  # friction has no sense to show
            lines = [] if is_plain else _joint_lines(*place, design.marker_size)
            first = Figure(
                icons[0], place[0], colour, lines, obj.Label if is_named and len(joints) < 4 else ""
            )
            figures += [first, *(replace(first, icon=icon, lines=[], label="") for icon in icons[1:])]
    return figures


def _joint_place(design: Design, obj: Any) -> tuple[Any, Any, str] | None:
    """A joint's point, axis and type."""
    with suppress(InputError):
        if marker := marker_of(obj):
            values = _geometry(design, obj, Context(design))
            point = _array(values["point"])
            return None if point is None else (point, _array(values.get("axis")), marker.partition(".")[2])
        if hasattr(obj, "JointType"):
            root, names = getattr(obj, "Reference1", None) or (None, [])
            if root is None or not names:
                return None
            frame = design.structure.pick(root, names[0]).frame @ frame_of(stored_placement(obj, "1"))
            return frame[:3, 3], frame[:3, 2], obj.JointType
        if obj in design.joints:  # another workbench's constraint, which only its reader can place
            joint = design.joint(obj)
            return np.array(joint.point), _array(getattr(joint, "axis", None)), joint.type
    return None


def _array(value: Any) -> Any:
    is_vector = isinstance(value, list | tuple) and all(isinstance(entry, int | float) for entry in value)
    return np.array(value, dtype=float) if is_vector else None


def _across(axis: Any) -> tuple[Any, Any]:
    x, y, z = axis / np.linalg.norm(axis)
    first, second = normals((x, y, z))
    return np.array(first), np.array(second)


def _arc(centre: Any, axis: Any, radius: float, sweep: float = 2 * np.pi) -> Any:
    x, y = _across(axis)
    angles = np.linspace(0, sweep, 33)[:, None]
    return centre + radius * (np.cos(angles) * x + np.sin(angles) * y)


def _cross(point: Any, size: float) -> list[Any]:
    return [np.array([point - arm, point + arm]) for arm in 0.5 * size * np.eye(3)]


def _head(tip: Any, along: Any, size: float) -> list[Any]:
    back = tip - 0.7 * size * along / np.linalg.norm(along)
    return [np.array([back + 0.25 * size * side, tip, back - 0.25 * size * side]) for side in _across(along)]


def _arrow(start: Any, tip: Any, size: float) -> list[Any]:
    return [np.array([start, tip]), *_head(tip, tip - start, size)]


def _turning_arrow(centre: Any, axis: Any, radius: float) -> list[Any]:
    arc = _arc(centre, axis, radius, 1.6 * np.pi)
    return [
        arc,
        *_head(arc[-1], arc[-1] - arc[-4], 0.7 * radius),
        np.array([centre, centre + 1.5 * radius * axis]),
    ]


def _joint_lines(point: Any, axis: Any, kind: str, size: float) -> list[Any]:
    """The arrow shows which way counts as positive."""
    if axis is None or not axis.any():
        return _cross(point, size)
    axis = axis / np.linalg.norm(axis)
    if kind in _SLIDES:
        return _arrow(point - 1.5 * size * axis, point + 2 * size * axis, 0.8 * size)
    arc = _arc(point, axis, 0.7 * size, 1.8 * np.pi)
    return [
        arc,
        *_head(arc[-1], arc[-1] - arc[-4], 0.5 * size),
        np.array([point - size * axis, point + size * axis]),
    ]


def _coil(start: Any, end: Any, size: float) -> Any:
    length = float(np.linalg.norm(end - start))
    if length < 1e-9:
        return np.array([start, end])
    x, y = _across(end - start)
    shares = np.linspace(0, 1, 16 * _COILS + 1)[:, None]
    angles, radius = 2 * np.pi * _COILS * shares, min(0.45 * size, length / 6)
    turns = (
        start + (0.12 + 0.76 * shares) * (end - start) + radius * (np.cos(angles) * x + np.sin(angles) * y)
    )
    return np.vstack([start, start + 0.1 * (end - start), turns, start + 0.9 * (end - start), end])


def _ram(start: Any, end: Any, size: float) -> list[Any]:
    if np.linalg.norm(end - start) < 1e-9:
        return []
    return [*_arrow(start, end, size), *_head(start, start - end, size)]


def _contact_lines(point: Any, values: dict[str, Any], size: float) -> list[Any]:
    lines, radius = _cross(point, size), values.get("radius")
    if isinstance(radius, float) and radius > 0:
        axis = _array(values.get("axis"))
        lines += [
            _arc(point, each, radius) for each in (np.eye(3) if axis is None or not axis.any() else [axis])
        ]
    on_plane, normal = _array(values.get("plane_point")), _array(values.get("plane_normal"))
    if on_plane is not None and normal is not None and normal.any():
        normal = normal / np.linalg.norm(normal)
        foot, (x, y) = point - normal * ((point - on_plane) @ normal), _across(normal)
        lines += [foot + size * np.array([x + y, x - y, -x - y, y - x, x + y]), np.array([foot, point])]
    axis, radius = _array(values.get("cylinder_axis")), values.get("cylinder_radius")
    centre = _array(values.get("cylinder_point"))
    if centre is not None and axis is not None and axis.any() and isinstance(radius, float):
        lines.append(_arc(centre, axis, radius))
    return lines
