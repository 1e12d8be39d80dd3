"""The constraints of the Assembly3 add-on, read from their saved properties without it."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...spatial import Transform
from .. import object_tree
from ..geometry.element_geometry import Geometry
from ..internal_units import frame_of, metres, placement_of, point_of, radians
from ..object_tree import Assembly
from ..parts import BrokenReference, Member, Pick, Structure
from ..session import App, Part
from .addon_mates import Mate, element_pick, element_shape, fitted_geometry, unknown_type
from .description_builder import DescriptionBuilder

_LOCKED = 0
_MEASUREMENTS = (40, 41, 42, 43)
# The saved number of each type: its name, its relation, and whether it takes more than two elements.
# Where the others have a third, it is a plane to project onto.
_TYPES = {
    1: ("PointsCoincident", "ball", False),
    2: ("SameOrientation", "same_orientation", True),
    3: ("PointInPlane", "point_plane", True),
    4: ("PointOnLine", "point_line", False),
    5: ("PointDistance", "point_distance", False),
    7: ("PointsPlaneDistance", "point_plane", True),
    8: ("PointLineDistance", "point_line", False),
    26: ("PointsOnCircle", "point_line", True),
    27: ("Angle", "angle", False),
    28: ("Perpendicular", "angle", False),
    35: ("PlaneCoincident", "revolute", True),
    36: ("AxialAlignment", "cylindrical", True),
    37: ("PlaneAlignment", "planar", True),
    39: ("Colinear", "cylindrical", False),
    44: ("PointsDistance", "point_distance", True),
    45: ("Attachment", "fixed", True),
    46: ("AttachmentOffset", "fixed", True),
    291: ("MultiParallel", "parallel", True),
}


def constraints(assembly: Assembly) -> list[App.DocumentObject]:
    groups = object_tree.assembly3_groups(assembly)
    found = [obj for obj in groups[0].Group if hasattr(obj, "_ConstraintType")] if groups else []
    return [obj for obj in found if obj._ConstraintType not in _MEASUREMENTS]


def read(builder: DescriptionBuilder) -> None:
    structure = builder.structure
    builder.grounded.update(
        m for m in structure.members.values() if object_tree.own_property(m.obj, "Fixed", False)
    )
    held, first_part = bool(builder.grounded), None
    for obj in constraints(structure.assembly):
        if getattr(obj, "Disabled", False):
            builder.switched_off(obj.Label)
            continue
        _check_type(obj)
        try:
            picks = [_pick(structure, link) for link in obj.Group]
        except BrokenReference as problem:
            builder.broken(obj.Label, obj.Name, problem)
            continue
        held = held or obj._ConstraintType == _LOCKED or any(pick.member is None for pick in picks)
        first_part = first_part or (picks[0].member if picks else None)
        if obj._ConstraintType == _LOCKED:
            _lock(builder, obj, picks)
        elif len(picks) < 2:
            builder.broken(obj.Label, obj.Name, "has fewer than two elements. Add one, or delete it.")
        else:
            for mate in _mates(obj, picks):
                mate.add_to(builder)
    if not held and first_part:  # as Assembly3's solver does
        builder.grounded.add(first_part)
        builder.warn(f"No part is locked, so '{first_part.name}', the first to be constrained, is grounded.")


def _check_type(obj: App.DocumentObject) -> None:
    number = obj._ConstraintType
    if number == _LOCKED:
        return
    if number not in _TYPES:
        raise unknown_type(obj.Label, f"numbered {number} in Assembly3", "Disabled")
    name, _, takes_many = _TYPES[number]
    if getattr(obj, "Multiply", False):
        raise unknown_type(obj.Label, f"'{name}' multiplied over an array", "Disabled")
    if len(obj.Group) > 2 and not takes_many:
        raise unknown_type(obj.Label, f"'{name}' projected onto a plane", "Disabled")


def _lock(builder: DescriptionBuilder, obj: App.DocumentObject, picks: list[Pick]) -> None:
    """A locked vertex or straight edge still lets its part turn."""
    for index, pick in enumerate(picks):
        relation = {"point": "ball", "line": "revolute"}.get(pick.geometry.kind)
        if relation:
            names = _names(obj, index, len(picks))
            Mate(*names, "Locked", relation, replace(pick, member=None), pick).add_to(builder)
        elif pick.member:
            builder.grounded.add(pick.member)


def _names(obj: App.DocumentObject, index: int, count: int) -> tuple[str, str]:
    return (obj.Label, obj.Name) if count == 1 else (f"{obj.Label} ({index + 1})", f"{obj.Name}.{index + 1}")


def _mates(obj: App.DocumentObject, picks: list[Pick]) -> list[Mate]:
    kind, relation, _ = _TYPES[obj._ConstraintType]
    if relation in ("point_plane", "point_line"):  # the plane or line is second, among the points
        pairs = [(picks[1], pick) for pick in (picks[0], *picks[2:])]
    elif getattr(obj, "Cascade", False):
        pairs = [(first, second) for first, second in pairwise(picks) if first.member is not second.member]
    else:
        pairs = [(picks[0], pick) for pick in picks[1:]]
    return [
        _with_values(obj, Mate(*_names(obj, index, len(pairs)), kind, relation, *pair))
        for index, pair in enumerate(pairs)
    ]


def _with_values(obj: App.DocumentObject, mate: Mate) -> Mate:
    def length(name: str) -> float:
        return metres(getattr(obj, name, 0.0))

    locked = bool(getattr(obj, "LockAngle", False))
    lines = sum(pick.geometry.kind == "line" for pick in (mate.first, mate.second))
    if mate.kind in ("MultiParallel", "Perpendicular"):
        # A line that is parallel to a face is at right angles to the face's normal, and the other way round.
        if (mate.kind == "Perpendicular") != (lines == 1):
            return replace(mate, relation="angle", value=math.pi / 2)
        return replace(mate, relation="parallel", locked=locked and lines == 0)
    if mate.kind == "Angle":
        return replace(mate, value=radians(obj.Angle))
    if mate.kind == "PointsOnCircle":
        return replace(mate, value=mate.first.geometry.radius)
    if mate.kind == "PlaneCoincident":
        shift = np.eye(4)
        shift[:2, 3] = length("OffsetX"), length("OffsetY")
        # Which side takes the shift depends on which parts Assembly3 had fixed at the time.
        options = (
            replace(mate, second=_moved(mate.second, shift)),
            replace(mate, first=_moved(mate.first, shift)),
        )
        return replace(min(options, key=_gap), value=length("Offset"), locked=locked)
    if mate.kind == "PlaneAlignment":
        return replace(mate, value=length("Offset"), locked=locked)
    if mate.kind == "AxialAlignment":
        return replace(mate, locked=locked)
    return replace(mate, value=length("Distance")) if "Distance" in mate.kind else mate


def _gap(mate: Mate) -> float:
    return float(np.linalg.norm(mate.first.geometry.frame[:3, 3] - mate.second.geometry.frame[:3, 3]))


def _moved(pick: Pick, offset: Transform) -> Pick:
    """The pick, displaced in its element's own axes."""
    return replace(pick, geometry=replace(pick.geometry, frame=pick.geometry.frame @ offset))


def _pick(structure: Structure, link: App.DocumentObject) -> Pick:
    """Follow an element link to its element, and that to the geometry of a part."""
    element = object_tree.direct_link(link)
    reference = object_tree.own_property(element, "LinkedObject") if element else None
    if reference is None:
        raise BrokenReference(
            f"the element '{link.Label}', whose part was deleted. Delete the constraint too."
        )
    obj, subname = reference if isinstance(reference, tuple) else (reference, "")
    subname = subname if isinstance(subname, str) else subname[0]
    member, rest = structure.locate(obj, subname)
    if member is None:
        pick = structure.pick(obj, subname)
    else:
        shape = None if getattr(element, "Detach", False) else _one_element(element_shape(member, rest))
        if shape is None:
            return _moved(_cached_pick(structure, member, element), frame_of(link.Offset))
        pick = element_pick(member, _geometry(shape))
    return _moved(pick, frame_of(element.Offset) @ frame_of(link.Offset))


def _cached_pick(structure: Structure, member: Member, element: Part.Shape) -> Pick:
    """An element keeps a copy of its geometry, in the assembly's axes and with its offset applied."""
    shape = _one_element(element.Shape)
    if shape is None:
        raise BrokenReference(
            f"the element '{element.Label}' of '{member.name}', which is lost. Pick it again."
        )
    in_part = np.linalg.solve(member.frame, structure.frame)
    local = shape.transformed(placement_of(in_part).toMatrix())
    return element_pick(member, _geometry(local))


def _one_element(shape: Part.Shape) -> Part.Shape | None:
    if shape is None or shape.isNull():
        return None
    elements = shape.Faces or shape.Edges or shape.Vertexes
    return elements[0] if len(elements) == 1 else None


def _geometry(shape: Part.Shape) -> Geometry:
    """The frame that Assembly3 gives an element: a flat face's is at the middle of its bounding box."""
    geometry = fitted_geometry(shape)
    frame = geometry.frame.copy()
    if geometry.kind in ("plane", "cylinder", "cone", "torus", "sphere", "circle"):
        basis = shape.Curve if geometry.kind == "circle" else shape.Surface
        if getattr(basis, "Rotation", None) is not None:
            frame[:3, :3] = frame_of(basis.Rotation)[:3, :3]
        if geometry.kind == "cylinder" and hasattr(basis, "Center"):
            frame[:3, 3] = point_of(basis.Center)
        elif geometry.kind == "plane" and shape.Edges:
            frame[:3, 3] = point_of(shape.optimalBoundingBox(False).Center)
    return replace(geometry, frame=frame)
