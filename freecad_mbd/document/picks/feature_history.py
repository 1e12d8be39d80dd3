"""Which feature, and which curve of its sketch, made a face. An edge or a vertex goes by its faces."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

import numpy as np

from .. import object_tree
from ..geometry.brep import ELEMENT_LISTS, element_type, local_shape, shape_errors
from ..geometry.element_geometry import Geometry
from ..session import App, Part
from .geometric_signature import (
    NEAR,
    Elements,
    checksum,
    elements_of,
    find_remnant,
    find_unmoved,
    fragments,
    geometry_of,
    signature_of,
)

_BY_PLACE = "@"  # in the origin of a face that has only its place to go by
# In the names of a pattern's faces: the second copy is a duplicate, and the later ones are numbered.
_COPY = re.compile(r";(_\d+|D)[0-9a-f]*;")


def is_primitive(feature: App.DocumentObject) -> bool:
    return object_tree.is_a(feature, "Part::Primitive", "PartDesign::FeaturePrimitive")


def naming_version() -> str:
    """The version of FreeCAD, since origins from different versions cannot be compared."""
    return ".".join(App.Version()[:2])


def is_persistent(origin: str) -> bool:
    """Whether an element keeps this origin when it moves."""
    return _BY_PLACE not in origin


class ElementOrigins:
    """Where the elements of one feature's shape come from.

    A name changes when a feature starts or ceases to touch the element, but its origin does not.
    """

    def __init__(self, holder: App.DocumentObject) -> None:
        self._holder, self._shape = holder, holder.Shape
        self._made: dict[str, str] = {}
        self._shapes: dict[App.DocumentObject, Part.Shape] = {}
        self._bases: dict[tuple[App.DocumentObject, str], Elements] = {}
        self._holes: dict[App.DocumentObject, _Hole] = {}

    @property
    def has_bare_numbers(self) -> bool:
        """Whether any element that was looked up had only an index, and no topological name."""
        return bool(self._shapes)

    def of(self, element: str) -> str:
        """An element's origin. An edge takes its faces', since FreeCAD renames a pocket's rim at any edit."""
        names = [element]
        if not element.startswith("Face") and self._shape.ElementMapSize:
            names = self.faces_at(element) or names
        for name in set(names) - self._made.keys():
            self._made[name] = self._first(self._holder, name)
        return " ".join(sorted({self._made[name] for name in names}))

    def faces_at(self, element: str) -> list[str]:
        faces = self._shape.ancestorsOfType(self._shape.getElement(element), Part.Face)
        return [f"Face{self._shape.findSubShape(face)[1]}" for face in faces]

    def _first(self, holder: App.DocumentObject, element: str) -> str:
        """The first feature in an element's history, and the element's name there."""
        source, name, copies = object_tree.own_property(holder, "Tip") or holder, element, ""
        with suppress(*shape_errors()):
            if history := holder.Shape.ElementMapSize and holder.getElementHistory(element, True, True):
                source, name = history[-1][:2]
                copies = "".join(map(_copy_of, history))
            if getattr(source, "TypeId", "") == "Part::Feature":  # its names only count its pieces
                name = source.Shape.getElementIndexedName(name) or name
            if ";" in name and (drilled := self._drilled(source, name)):
                return drilled + copies
        stem = element_type(name)
        if stem in ELEMENT_LISTS and hasattr(source, "Shape") and not is_primitive(source):
            origin = self._by_geometry(source, name) if stem == "Face" else f"{source.Name}{_BY_PLACE}{name}"
            return origin + copies
        return f"{getattr(source, 'Name', source)}.{name}{copies}"

    def _by_geometry(self, source: App.DocumentObject, name: str) -> str:
        """The origin of a face with only an index: an imported one, or a fillet or hole in FreeCAD 1.0."""
        if source not in self._shapes:
            self._shapes[source] = local_shape(source)
        if (geometry := geometry_of(self._shapes[source], name)) is None:
            return f"{source.Name}{_BY_PLACE}{name}"
        if object_tree.is_a(source, "PartDesign::Feature") and (base := source.BaseFeature):
            if (base, geometry.kind) not in self._bases:
                self._bases[base, geometry.kind] = dict(elements_of(base.Shape, name, geometry.kind))
            if before := find_remnant(
                self._bases[base, geometry.kind], signature_of(source.Shape.getElement(name))
            ):
                return self._first(base, before)
        return self._drilled(source, name) or f"{source.Name}{_BY_PLACE}{checksum(geometry)}"

    def _drilled(self, source: App.DocumentObject, name: str) -> str:
        if getattr(source, "TypeId", "") != "PartDesign::Hole":
            return ""
        if source not in self._holes:
            self._holes[source] = _Hole(source)
        name = self._holes[source].name_of(name)
        return name and f"{source.Name}.{name}"


def _copy_of(step: tuple[App.DocumentObject, str, list[str]]) -> str:
    """Which of a pattern's copies a step of a history makes. All copies of a Hole go back to one face."""
    feature, _, names = step
    if not (hasattr(feature, "TypeId") and object_tree.is_a(feature, "PartDesign::Transformed")):
        return ""
    return "".join(f"/{copy}" for copy in sorted(set(_COPY.findall(" ".join(names)))))


class _Hole:
    """Names the faces of a Hole by the circle of the sketch that they are about, and by their depth.

    FreeCAD 1.0 only counts them, and a file that it saved is to keep its picks in later versions.
    """

    def __init__(self, hole: App.DocumentObject) -> None:
        self._shape, self._tool = local_shape(hole), hole.AddSubShape
        self._faces = dict(elements_of(self._shape, "Face", "cylinder", "cone", "plane"))
        self._names: dict[str, str] = {}
        sketch: Any = hole.Profile[0] if hole.Profile else None
        if object_tree.is_a(sketch, "Sketcher::SketchObject"):
            for edge, circle in elements_of(sketch.Shape, "Edge", "circle"):
                self._name_about(circle, sketch.Shape.getElementMappedName(edge) or _BY_PLACE)

    def name_of(self, known_as: str) -> str:
        """Empty for a face that it has not drilled. A history may end at the Hole or at its tool."""
        face = self._shape.getElementIndexedName(known_as) if ";" in known_as else known_as
        return self._names.get(face or self._left_by_tool(known_as), "")

    def _left_by_tool(self, known_as: str) -> str:
        face = next((face for name, face in self._tool.ElementMap.items() if name.startswith(known_as)), "")
        if not face:
            return ""
        signature = signature_of(self._tool.getElement(face))
        like = {name: self._faces[name] for name in self._names if self._faces[name].kind == signature.kind}
        return find_unmoved(like, signature) or next(iter(fragments(like, signature)), "")

    def _name_about(self, circle: Geometry, name: str) -> None:
        centre, axis = circle.frame[:3, 3], circle.frame[:3, 2]
        frames = np.array([face.frame for face in self._faces.values()]).reshape(-1, 4, 4)
        off = abs(np.cross([frames[:, :3, 3] - centre, frames[:, :3, 2]], axis)).max(axis=(0, 2))
        about = {key: face for (key, face), far in zip(self._faces.items(), off, strict=True) if far < NEAR}
        depths = {key: abs((face.frame[:3, 3] - centre) @ axis) for key, face in about.items()}
        bore = min((face.radius for face in about.values() if face.radius), default=0.0)
        for key, face in about.items():
            like = [depths[other] for other in about if about[other].kind == face.kind]
            role = f"{face.kind}{sum(depth < depths[key] - NEAR for depth in like)}/{len(like)}"
            self._names[key] = f"{name}.{'bore' if 0 < face.radius < bore + NEAR else role}"
