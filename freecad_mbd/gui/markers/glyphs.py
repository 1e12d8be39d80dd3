"""What marks each object: its icon at a point, and lines that show its axis, direction or extent."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import MISSING, dataclass, field, replace

import FreeCAD
import numpy as np

from ...document.internal_units import frame_of
from ...document.joint_ends import stored_placement
from ...document.objects import fields as plain
from ...document.objects import links
from ...document.objects.catalogue import BODY_SETTINGS, JOINT_SETTINGS_TYPE, marker_of, records, type_of
from ...document.objects.curve_fields import TracedField
from ...document.objects.fields import Context
from ...document.study.transmission_settings import DRAWN_TYPES
from ...errors import InputError
from ...model import Cable, Waypoint
from ...model.couplings import Transmission
from ...model.mesh_outlines import has_mesh, outlines
from ...model.parameters import parameters
from ...spatial import Array
from ...spatial.vec3 import normals
from ...spatial.vectors import as_vec, unit
from ..services.appearance import icon_of, icon_of_marker, icons_of_joint_settings, settings_in_use
from ..services.design_context import DesignContext
from ..services.field_values import Values, stored_values
from .outline_polylines import Outlines, meeting_point, saved_outlines

RED, ORANGE, GREEN, BLUE, PURPLE = "#ef2929", "#f57900", "#4e9a06", "#3a8ee6", "#b05cc0"
_COILS = 7
_COINCIDENT = 1e-9  # m; points that are closer give no direction
_SLIDES = ("prismatic", "Slider", "point_on_line")


@dataclass
class Glyph:
    """An icon at a point, with lines and a label. In m and world axes."""

    icon: str
    anchor: Array
    colour: str
    lines: list[Array] = field(default_factory=list)  # each an array of points
    label: str = ""


def glyphs_of(design: DesignContext, obj: FreeCAD.DocumentObject, is_named: bool) -> list[Glyph]:
    """The glyphs of a saved object. A broken one has none."""
    marker = marker_of(obj)
    try:
        if marker == JOINT_SETTINGS_TYPE:
            return joint_glyphs(design, links.remaining(obj, "Joints"), settings_in_use(obj), is_named)
        if isinstance(fields := type_of(obj).fields, TracedField):
            lines = saved_outlines(design, obj, fields)
            return outline_glyphs(design, marker, obj.Label if is_named else "", lines)
        parts = links.remaining(obj, "Parts")
        values = _geometry(design, obj, Context(design, carriers=tuple(parts[:1])))
        if marker == BODY_SETTINGS:
            return part_glyphs(design, icon_of(obj), parts, values)
        return element_glyphs(design, marker, obj.Label if is_named else "", values)
    except InputError:
        return []


def _geometry(design: DesignContext, obj: FreeCAD.DocumentObject, context: Context) -> Values:
    """The values that need no reading of the study, which can take seconds."""
    fields = type_of(obj).fields
    wanted = plain.PlaceField | plain.VectorField | plain.ReferenceField | plain.NumberField
    keys = [
        key
        for key, f in fields.fields.items()
        if isinstance(getattr(f, "items", [getattr(f, "inner", f)])[0], wanted) or key == "route"
    ]
    return stored_values(fields, obj, context, keys)


def element_glyphs(design: DesignContext, marker: str, label: str, values: Values) -> list[Glyph]:
    """The glyphs of a joint, force, contact or probe, some of whose `values` may still be unset."""
    family, _, kind = marker.partition(".")
    icon, size = icon_of_marker(marker), design.marker_size
    point, axis, vector = (_array(values.get(key)) for key in ("point", "axis", "vector"))
    if "joint" in values:
        target = design.joint_objects().get(values["joint"]) if isinstance(values["joint"], str) else None
        location = _joint_location(design, target) if target else None
        return [Glyph(icon, location[0], RED, _joint_lines(*location, 1.3 * size), label)] if location else []
    if "route" in values:
        return _cable_glyphs(icon, label, values["route"], size)
    if "points" in values:
        ends = [end for end in map(_array, values["points"]) if end is not None]
        if len(ends) < 2:
            return [Glyph(icon, end, ORANGE, _cross(end, size), label) for end in ends]
        lines = (
            [_coil(ends[0], ends[1], size)]
            if kind == "spring_damper"
            else _double_arrow(ends[0], ends[1], size)
        )
        return [
            Glyph(icon, (ends[0] + ends[1]) / 2, ORANGE if kind == "spring_damper" else RED, lines, label)
        ]
    if point is None and "point" not in values and isinstance(values.get("body"), str):
        part = design.object_named(values["body"], True)
        point = None if part is None else design.box(design.member(part))[0]
    if point is None:
        return []
    if vector is not None and vector.any():
        along = unit(vector)
        if "point" not in values:
            return [Glyph(icon, point, RED, _turning_arrow(point, along, 1.3 * size), label)]
        return [
            Glyph(icon, point - 3 * size * along, RED, _arrow(point - 3 * size * along, point, size), label)
        ]
    if family == "Contact":
        return [Glyph(icon, point, PURPLE, _contact_lines(point, values, size), label)]
    colour = {"Joint": BLUE, "PathDrive": GREEN, "Probe": BLUE}.get(family, ORANGE)
    lines = _joint_lines(point, axis, kind, size) + _own_wheels(marker, values)
    if (second := _array(values.get("point2"))) is not None:
        lines += [np.array([point, second]), *_joint_lines(second, _array(values.get("axis2")), "", size)]
    elif (second := _array(values.get("axis2"))) is not None:
        lines += _joint_lines(point, second, "", size)
    return [Glyph(icon, point, colour, lines, label)]


def _cable_glyphs(icon: str, label: str, route: list[Values], size: float) -> list[Glyph]:
    """Its true route, or straight lines from centre to centre while it has none."""
    from ...engine.layout.cable_geometry import Route

    centres = [point for waypoint in route if (point := _array(waypoint["point"])) is not None]
    if len(centres) < 2:
        return [Glyph(icon, centre, ORANGE, _cross(centre, size), label) for centre in centres]
    try:
        line, colour = (
            Route(Cable(route=tuple(Waypoint(**waypoint) for waypoint in route))).polyline(),
            ORANGE,
        )
    except InputError:
        line, colour = np.array(centres), RED
    return [Glyph(icon, line[:2].mean(axis=0), colour, [line], label)]


def _own_wheels(marker: str, values: Values) -> list[Array]:
    """The pitch circles of a study's own transmission, once its values make one."""
    record = records()[marker]
    if issubclass(record, Transmission):
        needed = [
            key for key, each in parameters(record).items() if each.default is MISSING and key != "name"
        ]
        with suppress(InputError):
            joint = record("joint", **{key: values[key] for key in needed})
            return outlines(joint) if has_mesh(joint) and not values.get("housing") else []
    return []


def outline_glyphs(design: DesignContext, marker: str, label: str, sides: Outlines) -> list[Glyph]:
    """Each side in a colour of its own, and the icon where they are nearest."""
    if not all(sides):
        return []
    icon, anchor = icon_of_marker(marker), meeting_point(sides)
    curves, others = sides
    others = others if len(others[0]) > 1 else _cross(others[0][0], design.marker_size)
    return [Glyph(icon, anchor, PURPLE, curves, label), Glyph(icon, anchor, RED, others, label)]


def part_glyphs(
    design: DesignContext, icon: str, parts: list[FreeCAD.DocumentObject], values: Values
) -> list[Glyph]:
    glyphs, size = [], design.marker_size
    members = [member for part in parts for member in design.structure.members_of(part)]
    for member in members:
        centre = _array(values.get("com")) if member is members[0] else None
        lines = [] if centre is None else _cross(centre, size)
        centre = design.box(member)[0] if centre is None else centre
        velocity, spin = (_array(values.get(key)) for key in ("velocity", "angular_velocity"))
        if velocity is not None and velocity.any():
            lines += _arrow(centre, centre + 3 * size * unit(velocity), size)
        if spin is not None and spin.any():
            lines += _turning_arrow(centre, unit(spin), 1.3 * size)
        glyphs.append(Glyph(icon, centre, GREEN, lines))
    return glyphs


def joint_glyphs(
    design: DesignContext, joints: list[FreeCAD.DocumentObject], values: Values, is_named: bool
) -> list[Glyph]:
    glyphs = []
    for obj in joints:
        if location := _joint_location(design, obj):
            icons = icons_of_joint_settings(values) or ["Multibody_Joint"]
            colour = GREEN if "Multibody_Drive" in icons else BLUE
            is_plain = icons == ["Multibody_Friction"] and not is_named  # friction has no sense to show
            lines = [] if is_plain else _joint_lines(*location, design.marker_size)
            if (
                is_named
                and getattr(obj, "JointType", "") in DRAWN_TYPES
                and has_mesh(joint := design.joint(obj))
            ):
                lines = outlines(joint)  # only for a selected object, since this takes a reading
            first = Glyph(
                icons[0], location[0], colour, lines, obj.Label if is_named and len(joints) < 4 else ""
            )
            glyphs += [first, *(replace(first, icon=icon, lines=[], label="") for icon in icons[1:])]
    return glyphs


def _joint_location(
    design: DesignContext, obj: FreeCAD.DocumentObject
) -> tuple[Array, Array | None, str] | None:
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


def _array(value: object) -> Array | None:
    is_vector = isinstance(value, list | tuple) and all(isinstance(entry, int | float) for entry in value)
    return np.array(value, dtype=float) if is_vector else None


def _normals(axis: Array) -> tuple[Array, Array]:
    first, second = normals(as_vec(unit(axis)))
    return np.array(first), np.array(second)


def _arc(centre: Array, axis: Array, radius: float, sweep: float = 2 * np.pi) -> Array:
    x, y = _normals(axis)
    angles = np.linspace(0, sweep, 33)[:, None]
    return centre + radius * (np.cos(angles) * x + np.sin(angles) * y)


def _cross(point: Array, size: float) -> list[Array]:
    return [np.array([point - arm, point + arm]) for arm in 0.5 * size * np.eye(3)]


def _head(tip: Array, along: Array, size: float) -> list[Array]:
    back = tip - 0.7 * size * unit(along)
    return [np.array([back + 0.25 * size * side, tip, back - 0.25 * size * side]) for side in _normals(along)]


def _arrow(start: Array, tip: Array, size: float) -> list[Array]:
    return [np.array([start, tip]), *_head(tip, tip - start, size)]


def _turning_arrow(centre: Array, axis: Array, radius: float) -> list[Array]:
    arc = _arc(centre, axis, radius, 1.6 * np.pi)
    return [
        arc,
        *_head(arc[-1], arc[-1] - arc[-4], 0.7 * radius),
        np.array([centre, centre + 1.5 * radius * axis]),
    ]


def _joint_lines(point: Array, axis: Array | None, kind: str, size: float) -> list[Array]:
    """The arrow shows which way counts as positive."""
    if axis is None or not axis.any():
        return _cross(point, size)
    axis = unit(axis)
    if kind in _SLIDES:
        return _arrow(point - 1.5 * size * axis, point + 2 * size * axis, 0.8 * size)
    arc = _arc(point, axis, 0.7 * size, 1.8 * np.pi)
    return [
        arc,
        *_head(arc[-1], arc[-1] - arc[-4], 0.5 * size),
        np.array([point - size * axis, point + size * axis]),
    ]


def _coil(start: Array, end: Array, size: float) -> Array:
    length = float(np.linalg.norm(end - start))
    if length < _COINCIDENT:
        return np.array([start, end])
    x, y = _normals(end - start)
    shares = np.linspace(0, 1, 16 * _COILS + 1)[:, None]
    angles, radius = 2 * np.pi * _COILS * shares, min(0.45 * size, length / 6)
    turns = (
        start + (0.12 + 0.76 * shares) * (end - start) + radius * (np.cos(angles) * x + np.sin(angles) * y)
    )
    return np.vstack([start, start + 0.1 * (end - start), turns, start + 0.9 * (end - start), end])


def _double_arrow(start: Array, end: Array, size: float) -> list[Array]:
    if np.linalg.norm(end - start) < _COINCIDENT:
        return []
    return [*_arrow(start, end, size), *_head(start, start - end, size)]


def _contact_lines(point: Array, values: Values, size: float) -> list[Array]:
    lines, radius = _cross(point, size), values.get("radius")
    if isinstance(radius, float) and radius > 0:
        axis = _array(values.get("axis"))
        lines += [
            _arc(point, each, radius) for each in (np.eye(3) if axis is None or not axis.any() else [axis])
        ]
    on_plane, normal = _array(values.get("plane_point")), _array(values.get("plane_normal"))
    if on_plane is not None and normal is not None and normal.any():
        normal = unit(normal)
        foot, (x, y) = point - normal * ((point - on_plane) @ normal), _normals(normal)
        lines += [foot + size * np.array([x + y, x - y, -x - y, y - x, x + y]), np.array([foot, point])]
    axis, radius = _array(values.get("cylinder_axis")), values.get("cylinder_radius")
    centre = _array(values.get("cylinder_point"))
    if centre is not None and axis is not None and axis.any() and isinstance(radius, float):
        lines.append(_arc(centre, axis, radius))
    return lines
