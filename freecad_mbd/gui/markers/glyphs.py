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
from ...document.objects.catalogue import (
    BODY_SETTINGS,
    COLLISION,
    JOINT_SETTINGS_TYPE,
    SOLID_CONTACT,
    children,
    marker_of,
    object_type,
    records,
    type_of,
)
from ...document.objects.curve_fields import TracedField
from ...document.objects.fields import Context
from ...document.study.transmission_settings import DRAWN_TYPES
from ...errors import InputError
from ...model import Cable, Limits, PathDrive, Waypoint
from ...model.couplings import Transmission
from ...model.mesh_outlines import has_mesh, outlines
from ...model.parameters import parameters
from ...spatial import Array
from ...spatial.vectors import unit
from ..services.appearance import icon_of, icon_of_marker, icons_of_joint_settings, settings_in_use
from ..services.design_context import DesignContext
from ..services.field_values import Values, resolved_values, stored_values
from .contact_lines import contact_lines
from .glyph_lines import arrow, as_array, coil, cross, double_arrow, joint_lines, turning_arrow
from .outline_polylines import Outlines, meeting_point, saved_outlines
from .stop_lines import stop_lines

RED, ORANGE, GREEN, BLUE, PURPLE = "#ef2929", "#f57900", "#4e9a06", "#3a8ee6", "#b05cc0"
GREY, YELLOW = "#888a85", "#fcd900"


@dataclass
class Glyph:
    """An icon, if any, at a point, with lines and a label. In m and world axes."""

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
        if marker in (COLLISION, SOLID_CONTACT):
            return _solid_glyphs(design, obj)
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


def study_glyphs(design: DesignContext) -> list[Glyph]:
    """The arrow of gravity beside the design, and the stops that the study gives."""
    glyphs, size = [], design.marker_size
    gravity = np.array(
        type_of(design.study).fields.read_values(design.study, Context(), ["gravity"])["gravity"]
    )
    if gravity.any() and design.parts:
        centres, diagonals = map(np.array, zip(*map(design.box, design.parts), strict=True))
        start = (centres + 0.3 * diagonals[:, None]).max(axis=0)
        glyphs.append(Glyph("", start, GREY, arrow(start, start + 3 * size * unit(gravity), size), "g"))
    flags = "UseLimits", "EnableAngleMin", "EnableAngleMax", "EnableLengthMin", "EnableLengthMax"
    holders = *children(design.study), *design.joint_objects().values()
    if any(getattr(obj, flag, False) for obj in holders for flag in flags) and design.reading:
        model = design.reading.model
        glyphs += [
            Glyph("", np.array(joint.point), RED, stop_lines(model, joint, joint.stops.values(), size))
            for joint in model.joints
            if joint.stops
        ]
    return glyphs


def solid_parts(design: DesignContext, obj: FreeCAD.DocumentObject) -> list[FreeCAD.DocumentObject]:
    """Those that a collision or a contact of solids names."""
    named = [part for name in ("Body", "Other", "Solids", "Solids2") for part in links.remaining(obj, name)]
    return named or [member.obj for member in design.parts]


def _solid_glyphs(design: DesignContext, obj: FreeCAD.DocumentObject) -> list[Glyph]:
    boxes = [design.box(m) for part in solid_parts(design, obj) for m in design.structure.members_of(part)]
    smallest = min(boxes, key=lambda box: box[1], default=None)
    return [Glyph(icon_of(obj), smallest[0], PURPLE)] if smallest else []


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
    point, axis, vector = (as_array(values.get(key)) for key in ("point", "axis", "vector"))
    if "joint" in values:
        target = design.joint_objects().get(values["joint"]) if isinstance(values["joint"], str) else None
        location = _joint_location(design, target) if target else None
        return [Glyph(icon, location[0], RED, joint_lines(*location, 1.3 * size), label)] if location else []
    if "route" in values:
        return _cable_glyphs(icon, label, values["route"], size)
    if "points" in values:
        ends = [end for end in map(as_array, values["points"]) if end is not None]
        if len(ends) < 2:
            return [Glyph(icon, end, ORANGE, cross(end, size), label) for end in ends]
        lines = (
            [coil(ends[0], ends[1], size)]
            if kind == "spring_damper"
            else double_arrow(ends[0], ends[1], size)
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
            return [Glyph(icon, point, RED, turning_arrow(point, along, 1.3 * size), label)]
        return [
            Glyph(icon, point - 3 * size * along, RED, arrow(point - 3 * size * along, point, size), label)
        ]
    if family == "Contact":
        return [Glyph(icon, point, PURPLE, contact_lines(point, values, size), label)]
    colour = {"Joint": BLUE, "PathDrive": GREEN, "Probe": BLUE}.get(family, ORANGE)
    lines = joint_lines(point, axis, kind, size) + _own_wheels(marker, values)
    lines += _path_lines(marker, values, design.study.EndTime.Value) if family == "PathDrive" else []
    if (second := as_array(values.get("point2"))) is not None:
        lines += [np.array([point, second]), *joint_lines(second, as_array(values.get("axis2")), "", size)]
    elif (second := as_array(values.get("axis2"))) is not None:
        lines += joint_lines(point, second, "", size)
    return [Glyph(icon, point, colour, lines, label)]


def _path_lines(marker: str, values: Values, end: float) -> list[Array]:
    """The way that a path drive's point goes, once its values make one."""
    try:
        path = PathDrive("path", **resolved_values(object_type(marker).fields, values))
        times = np.linspace(0, path.course.duration if path.course else end, 241)
    except InputError:
        return []
    laws = path.travels
    travels = np.transpose(
        [laws[axis](times) - laws[axis](0.0) if axis in laws else 0 * times for axis in "xyz"]
    )
    return [path.point + travels] if np.isfinite(travels).all() else []


def _cable_glyphs(icon: str, label: str, route: list[Values], size: float) -> list[Glyph]:
    """Its true route, or straight lines from centre to centre while it has none."""
    from ...engine.layout.cable_geometry import Route

    centres = [point for waypoint in route if (point := as_array(waypoint["point"])) is not None]
    if len(centres) < 2:
        return [Glyph(icon, centre, ORANGE, cross(centre, size), label) for centre in centres]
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
    others = others if len(others[0]) > 1 else cross(others[0][0], design.marker_size)
    return [Glyph(icon, anchor, PURPLE, curves, label), Glyph(icon, anchor, RED, others, label)]


def part_glyphs(
    design: DesignContext, icon: str, parts: list[FreeCAD.DocumentObject], values: Values
) -> list[Glyph]:
    glyphs, size = [], design.marker_size
    members = [member for part in parts for member in design.structure.members_of(part)]
    for member in members:
        centre = as_array(values.get("com")) if member is members[0] else None
        lines = [] if centre is None else cross(centre, size)
        centre = design.box(member)[0] if centre is None else centre
        velocity, spin = (as_array(values.get(key)) for key in ("velocity", "angular_velocity"))
        if velocity is not None and velocity.any():
            lines += arrow(centre, centre + 3 * size * unit(velocity), size)
        if spin is not None and spin.any():
            lines += turning_arrow(centre, unit(spin), 1.3 * size)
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
            lines = [] if is_plain else joint_lines(*location, design.marker_size)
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


def stop_glyphs(
    design: DesignContext, joints: list[FreeCAD.DocumentObject], stops: list[Values]
) -> list[Glyph]:
    """Of the stops that a panel is editing."""
    if not design.reading:
        return []
    model, ends = design.reading.model, []
    for values in stops:
        with suppress(InputError):
            ends.append(Limits(**values))
    found = [design.joint(obj) for obj in joints if obj in design.joints and ends]
    return [
        Glyph("", np.array(j.point), ORANGE, stop_lines(model, j, ends, design.marker_size)) for j in found
    ]


def _joint_location(
    design: DesignContext, obj: FreeCAD.DocumentObject
) -> tuple[Array, Array | None, str] | None:
    """A joint's point, axis and type."""
    with suppress(InputError):
        if marker := marker_of(obj):
            values = _geometry(design, obj, Context(design))
            point = as_array(values["point"])
            return None if point is None else (point, as_array(values.get("axis")), marker.partition(".")[2])
        if hasattr(obj, "JointType"):
            root, names = getattr(obj, "Reference1", None) or (None, [])
            if root is None or not names:
                return None
            frame = design.structure.pick(root, names[0]).frame @ frame_of(stored_placement(obj, "1"))
            return frame[:3, 3], frame[:3, 2], obj.JointType
        if obj in design.joints:  # another workbench's constraint, which only its reader can place
            joint = design.joint(obj)
            return np.array(joint.point), as_array(getattr(joint, "axis", None)), joint.type
    return None
