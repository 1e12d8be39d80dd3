"""Chooses the contact that two picks stand for, and takes its sizes from their geometry."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError
from ...model import SolidContact
from ...spatial.vec3 import ZERO, across, cross, dot, minus, norm, plus
from .. import object_tree
from ..geometry.brep import TOUCH, placed_shape
from ..geometry.element_geometry import are_parallel
from ..geometry.shape_recognition import (
    Primitive,
    area,
    from_frame,
    outline_primitive,
    recognise,
    recognise_solid,
)
from ..mass_properties.part_solids import pieces_of, solids_of
from ..mass_properties.regions import regions_of
from ..parts import Pick, Structure, referred_to_by
from ..picks.selection import as_pair, not_a_pick
from ..session import Part
from .slots import slot_round

# The later of two kinds is the surface, unless one of them is hollow.
_ORDER = ("point", "box", "circle", "sphere", "cylinder", "plane")
_WHAT_TO_PICK = (
    "Pick a vertex, a circular edge, a flat, cylindrical or spherical face, "
    "or a whole part that is a box, a cylinder or a sphere. "
    "For other shapes, let the parts touch by their solids, or use a profile contact."
)
_WHAT_MEETS = (
    "A plane meets any shape that is not hollow; a sphere meets a point or a sphere; and a cylinder meets "
    "a point, a sphere, or a circle or cylinder that is parallel to it."
)


@dataclass(frozen=True)
class Side:
    """One of the two picks."""

    body: str
    title: str  # for messages
    primitive: Primitive
    whole: Part.Shape = None  # the shape that a picked face is part of


def picked_contact(structure: Structure, first: Any, second: Any, simple: bool | None) -> dict[str, Any]:
    """The values of a simple contact, or of that of the two parts' solids. With None, the picks decide."""
    if simple:
        return contact_values(structure, first, second)
    picks = _resolved(structure, first), _resolved(structure, second)
    sizes = [_solid_size(pick) for pick in picks]
    if picks[0].name == picks[1].name or (simple is None and not all(sizes)):
        return contact_values(structure, first, second)
    for pick, size in zip(picks, sizes, strict=True):
        if not size:
            raise InputError(f"'{pick.obj.Label}' has no solid. Pick a part that has, or use simple shapes.")
    body, other = (name for _, name in sorted(zip(sizes, (pick.name for pick in picks), strict=True)))
    with suppress(InputError):  # its force is then on the same part as that of the simple contact
        values = contact_values(structure, first, second)
        if simple is None and any(pick.element.startswith(("Vertex", "Edge")) for pick in picks):
            return values
        body, other = values["body"], values["other"]
    return {"type": SolidContact.type, "body": body, "other": other}


def _solid_size(pick: Pick) -> float:
    """The volume of the picked part; 0 for a datum or a sketch, and for a part with no solid."""
    source = pick.holder[0]
    if not pick.member or object_tree.is_datum(source) or object_tree.is_a(source, "Part::Part2DObject"):
        return 0.0
    pieces = pieces_of(pick.member.obj, pick.member.frame)
    return float(f"{sum(r.moments[3, 3] for piece, _ in pieces for r in regions_of(piece).regions):.9g}")


def contact_values(structure: Structure, first: Any, second: Any) -> dict[str, Any]:
    """The type, bodies and geometry of a simple contact, as in a model file, for two (object, sub-name)."""
    sides = _side(structure, first), _side(structure, second)
    if sides[0].body == sides[1].body:
        raise InputError(f"Both picks are on '{sides[0].body}'. Pick one on each of two parts.")
    shape, surface = sorted(sides, key=_rank)
    may_be_slot = _is_pin(shape.primitive) and surface.primitive.face is not None
    if may_be_slot and (slot := slot_round(shape.primitive, surface.primitive, surface.whole)):
        return {"type": "pin_in_slot", "body": shape.body, "other": surface.body, **slot}
    if surface.primitive.kind == "plane":
        shape, surface = _on_plane(shape, surface)
        values = _against_plane(shape, surface)
    else:
        shape, surface = _in_round(shape, surface)
        values = _against_round(shape, surface)
    return {"body": shape.body, "other": surface.body, **values}


def _resolved(structure: Structure, given: Any) -> Pick:
    obj, subname = as_pair(given)
    if not (hasattr(obj, "Document") and isinstance(subname, str)):
        raise not_a_pick(given)
    with referred_to_by("The pick"):
        return structure.pick(obj, subname)


def _side(structure: Structure, given: Any) -> Side:
    pick = _resolved(structure, given)
    source, frame = pick.holder
    title = f"{pick.element} of '{pick.name}'" if pick.element else f"'{pick.obj.Label}'"
    primitive, whole = None, None
    if object_tree.is_datum(source):
        if pick.geometry.kind in ("point", "plane"):
            primitive = from_frame(pick.geometry.kind, pick.geometry.frame)
    elif pick.geometry.kind != "object":
        whole = placed_shape(source, frame)
        primitive = recognise(whole.getElement(pick.element))
    elif solids := solids_of(pick.obj, pick.frame):
        primitive = recognise_solid(Part.makeCompound(solids))
    if primitive is None:
        raise InputError(f"{title} is not a shape that a contact can use. {_WHAT_TO_PICK}")
    return Side(pick.name, title, primitive, whole)


def _rank(side: Side) -> tuple[Any, ...]:
    """A sort key that puts the shape before the surface, whichever was picked first."""
    primitive = side.primitive
    if primitive.kind == "plane":
        return 2, 0, round(area(primitive), 12) if primitive.face is not None else float("inf"), side.body
    return primitive.hollow, _ORDER.index(primitive.kind), round(primitive.radius, 9), side.body


def _is_pin(primitive: Primitive) -> bool:
    return primitive.kind in ("circle", "cylinder") and not primitive.hollow


def _unsupported(shape: Side, surface: Side) -> InputError:
    return InputError(
        f"There is no contact between a {shape.primitive.noun} ({shape.title}) and a "
        f"{surface.primitive.noun} ({surface.title}). {_WHAT_MEETS}"
    )


def _on_plane(shape: Side, surface: Side) -> tuple[Side, Side]:
    """Replaces a flat shape by its outline, and turns a datum plane to face the shape."""
    if shape.primitive.kind == "plane":
        edge = outline_primitive(shape.primitive)
        if edge is None:
            raise InputError(
                f"{shape.title} is neither a rectangle nor a disc, so it cannot rest on {surface.title}. "
                "Make a contact for each of its corners."
            )
        shape = replace(shape, primitive=edge)
    plane = surface.primitive
    if dot(minus(shape.primitive.centre, plane.centre), plane.axis) < -TOUCH:
        if plane.face is not None:
            raise InputError(
                f"{shape.title} lies behind {surface.title}, which counts as an endless plane. "
                "Pick the face that looks towards it, or move the part."
            )
        surface = replace(
            surface, primitive=replace(plane, axis=minus(ZERO, plane.axis))
        )  # a datum has no back
    return shape, surface


def _against_plane(shape: Side, surface: Side) -> dict[str, Any]:
    primitive = shape.primitive
    if primitive.hollow:
        raise _unsupported(shape, surface)
    sizes: dict[str, dict[str, Any]] = {
        "point": {},
        "sphere": {"radius": primitive.radius},
        "circle": {"radius": primitive.radius, "axis": primitive.axis},
        "cylinder": {"radius": primitive.radius, "axis": primitive.axis, "length": primitive.length},
        "box": {
            "size": primitive.size,
            "x_axis": primitive.x_axis,
            "y_axis": cross(primitive.axis, primitive.x_axis),
        },
    }
    return {
        "type": f"{primitive.kind}_plane",
        "point": primitive.centre,
        "plane_point": surface.primitive.centre,
        "plane_normal": surface.primitive.axis,
        **sizes[primitive.kind],
    }


def _in_round(shape: Side, surface: Side) -> tuple[Side, Side]:
    """A circular edge is the rim of a hole if the other shape is inside it, and else that of a disc."""
    for inner, outer in ((shape, surface), (surface, shape)):
        small, large = inner.primitive, outer.primitive
        offset = norm(across(minus(small.centre, large.centre), large.axis))
        if large.kind == "circle" and _is_pin(small) and max(offset, small.radius) < large.radius - TOUCH:
            return inner, replace(outer, primitive=replace(large, kind="cylinder", hollow=True))
    if shape.primitive.kind == surface.primitive.kind == "circle":
        return shape, replace(surface, primitive=replace(surface.primitive, kind="cylinder"))
    return shape, surface


def _against_round(shape: Side, surface: Side) -> dict[str, Any]:
    small, large = shape.primitive, surface.primitive
    meets = {"sphere": ("point", "sphere"), "cylinder": ("point", "sphere", "circle", "cylinder")}
    if small.hollow or small.kind not in meets.get(large.kind, ()):
        raise _unsupported(shape, surface)
    if large.hollow and large.radius < small.radius + TOUCH:
        raise InputError(f"{shape.title} has no play in {surface.title}. Join the parts by a joint instead.")
    values: dict[str, Any] = {"point": small.centre, "inside": large.hollow}
    if large.kind == "sphere":
        other = {"point2": large.centre, "radius2": large.radius}
        return values | other | {"type": "sphere_sphere", "radius": small.radius}
    values |= {"cylinder_point": large.centre, "cylinder_axis": large.axis, "cylinder_radius": large.radius}
    if small.kind == "point":
        return values | {"type": "point_cylinder"}
    if small.kind == "sphere":
        return values | {"type": "sphere_cylinder", "radius": small.radius}
    if not are_parallel(small.axis, large.axis):
        raise InputError(
            f"The axes of {shape.title} and {surface.title} are not parallel. Make them so, with joints "
            "that keep them so, or pick a vertex or a spherical face."
        )
    # Two cylinders touch along a line, for which the middle of their overlap stands.
    shift = dot(minus(large.centre, small.centre), small.axis)
    ends = (
        min(max(shift + side * large.length / 2, -small.length / 2), small.length / 2) for side in (-1, 1)
    )
    point = plus(small.centre, small.axis, sum(ends) / 2)
    return values | {"type": "circle_cylinder", "point": point, "axis": small.axis, "radius": small.radius}
