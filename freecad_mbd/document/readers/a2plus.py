"""The constraints of the A2plus add-on, read from their saved properties without it."""

from __future__ import annotations

import math

from ..internal_units import metres, radians
from ..parts import BrokenReference, Pick, Structure
from ..session import App
from .addon_mates import Mate, element_pick, element_shape, fitted_geometry, unknown_type
from .description_builder import DescriptionBuilder

_RELATIONS = {
    "pointIdentity": "ball",
    "sphereCenterIdent": "ball",
    "pointOnLine": "point_line",
    "pointOnPlane": "point_plane",
    "circularEdge": "revolute",
    "CenterOfMass": "revolute",
    "axial": "cylindrical",
    "plane": "planar",
    "planesParallel": "parallel",
    "axisParallel": "parallel",
    "axisPlaneVertical": "parallel",
    "axisPlaneNormal": "parallel",
    "angledPlanes": "angle",
    "axisPlaneParallel": "angle",
    "axisPlaneAngle": "angle",
}
_PROPERTIES = frozenset({"Type", "Object1", "Object2", "SubElement1", "SubElement2"})


def constraints(document: App.Document) -> list[App.DocumentObject]:
    """Each constraint once: A2plus lists a mirror copy of it under the second part."""
    return [
        obj
        for obj in document.Objects
        if obj.TypeId == "App::FeaturePython"
        and "_mirror" not in obj.Name
        and _PROPERTIES.issubset(obj.PropertiesList)
    ]


def read(builder: DescriptionBuilder) -> None:
    structure = builder.structure
    builder.grounded.update(m for m in structure.members.values() if getattr(m.obj, "fixedPosition", False))
    for obj in constraints(structure.assembly):
        if getattr(obj, "Suppressed", False):
            builder.switched_off(obj.Label)
            continue
        if obj.Type not in _RELATIONS:
            raise unknown_type(obj.Label, f"'{obj.Type}'", "Suppressed")
        try:
            first = _pick(structure, obj.Object1, obj.SubElement1)
            second = _pick(structure, obj.Object2, obj.SubElement2)
        except BrokenReference as problem:
            builder.broken(obj.Label, obj.Name, problem)
            continue
        relation = _RELATIONS[obj.Type]
        if relation.startswith("point_"):  # A2plus names the point first
            first, second = second, first
        locked = relation in ("revolute", "cylindrical") and getattr(obj, "lockRotation", False)
        Mate(obj.Label, obj.Name, obj.Type, relation, first, second, _value(obj), locked).add_to(builder)


def _value(obj: App.DocumentObject) -> float:
    if obj.Type == "angledPlanes":
        return radians(obj.angle)
    if obj.Type == "axisPlaneParallel":
        return math.pi / 2
    if obj.Type == "axisPlaneAngle":  # saved from the plane, wanted from its normal
        return math.pi / 2 - radians(obj.angle)
    return metres(getattr(obj, "offset", 0.0)) if _RELATIONS[obj.Type] != "cylindrical" else 0.0


def _pick(structure: Structure, name: str, element: str) -> Pick:
    member = structure.members.get(structure.assembly.getObject(name))
    if member is None:
        raise BrokenReference(f"the part '{name}', which was deleted. Delete the constraint too.")
    shape = element_shape(member, element)
    if shape is None:
        raise BrokenReference(f"{element} of '{member.name}', which is no longer there. Pick it again.")
    return element_pick(member, fitted_geometry(shape))
