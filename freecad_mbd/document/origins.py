"""Which feature, and which curve of its sketch, made a face. An edge or a vertex goes by its faces."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

import numpy as np

from . import tree
from .geometry import Geometry, local_shape, shape_errors
from .likeness import NEAR, Elements, checksum, elements_of, geometry_of, likeness, remnant
from .session import import_freecad

_BY_PLACE = "@"  # in the origin of a face that has only its place to go by
# In the names of a pattern's faces: the second copy is a duplicate, and the later ones are numbered.
_COPY = re.compile(r";(_\d+|D)[0-9a-f]*;")


def is_primitive(feature: Any) -> bool:
    return tree.is_a(feature, "Part::Primitive", "PartDesign::FeaturePrimitive")


def version() -> str:
    """Each version of FreeCAD has its own origins."""
    return ".".join(import_freecad().Version()[:2])


def lasts(origin: str) -> bool:
    """Whether an element keeps this origin when it moves."""
    return _BY_PLACE not in origin


class Origins:
    """Where the elements of one feature's shape come from.

    A name changes when a feature starts or ceases to touch the element, but its origin does not.
    """

    def __init__(self, holder: Any) -> None:
        self._holder, self._shape = holder, holder.Shape
        self._made: dict[str, str] = {}
        self._shapes: dict[Any, Any] = {}
        self._bases: dict[tuple[Any, str], Elements] = {}
        self._holes: dict[Any, dict[str, str]] = {}

    @property
    def has_bare_numbers(self) -> bool:
        """Among the names that have been looked at."""
        return bool(self._shapes)

    def of(self, element: str) -> str:
        """FreeCAD's own name would not do for an edge: it names the rim of a pocket anew at any edit."""
        names = [element]
        if not element.startswith("Face") and self._shape.ElementMapSize:
            names = self.faces_at(element) or names
        for name in set(names) - self._made.keys():
            self._made[name] = self._first(self._holder, name)
        return " ".join(sorted({self._made[name] for name in names}))

    def faces_at(self, element: str) -> list[str]:
        import Part

        faces = self._shape.ancestorsOfType(self._shape.getElement(element), Part.Face)
        return [f"Face{self._shape.findSubShape(face)[1]}" for face in faces]

    def _first(self, holder: Any, element: str) -> str:
        """The first feature in an element's history, and the element's name there."""
        source, name, copies = tree.own(holder, "Tip") or holder, element, ""
        with suppress(*shape_errors()):
            if history := holder.Shape.ElementMapSize and holder.getElementHistory(element, True, True):
                source, name = history[-1][:2]
                copies = "".join(map(_copy_of, history))
            # An import's names only count its pieces, and so do those of a Hole in FreeCAD 1.0.
            if getattr(source, "TypeId", "") in ("Part::Feature", "PartDesign::Hole"):
                name = source.Shape.getElementIndexedName(name) or name
            if getattr(source, "TypeId", "") == "PartDesign::Hole" and ";" in name and version() == "1.0":
                name = _drilled_by(source, name) or name
        stem = name.rstrip("0123456789")
        if stem in ("Vertex", "Edge", "Face") and hasattr(source, "Shape") and not is_primitive(source):
            origin = self._by_geometry(source, name) if stem == "Face" else f"{source.Name}{_BY_PLACE}{name}"
            return origin + copies
        return f"{getattr(source, 'Name', source)}.{name}{copies}"

    def _by_geometry(self, source: Any, name: str) -> str:
        """Imported shapes only number their faces, in any order, as do fillets and holes in FreeCAD 1.0."""
        if source not in self._shapes:
            self._shapes[source] = local_shape(source)
        if (geometry := geometry_of(self._shapes[source], name)) is None:
            return f"{source.Name}{_BY_PLACE}{name}"
        if tree.is_a(source, "PartDesign::Feature") and (base := source.BaseFeature):
            if (base, geometry.kind) not in self._bases:
                self._bases[base, geometry.kind] = dict(elements_of(base.Shape, name, geometry.kind))
            if before := remnant(self._bases[base, geometry.kind], likeness(source.Shape.getElement(name))):
                return self._first(base, before)
        if tree.is_a(source, "PartDesign::Hole"):
            if source not in self._holes:
                self._holes[source] = _drilled_faces(source)
            if name in self._holes[source]:
                return f"{source.Name}.{self._holes[source][name]}"
        return f"{source.Name}{_BY_PLACE}{checksum(geometry)}"


def _copy_of(step: tuple[Any, str, list[str]]) -> str:
    """Which of a pattern's copies a step of a history makes. All copies of a Hole go back to one face."""
    feature, _, names = step
    if not (hasattr(feature, "TypeId") and tree.is_a(feature, "PartDesign::Transformed")):
        return ""
    return "".join(f"/{copy}" for copy in sorted(set(_COPY.findall(" ".join(names)))))


def _drilled_by(hole: Any, name: str) -> str:
    """The face that a face of a Hole's tool leaves. A pattern's history leads to the tool."""
    tool = hole.AddSubShape
    if not (face := next((face for known, face in tool.ElementMap.items() if known.startswith(name)), "")):
        return ""
    mark = likeness(tool.getElement(face))
    return remnant(dict(elements_of(local_shape(hole), face, mark.kind)), mark)


def _drilled_faces(hole: Any) -> dict[str, str]:
    """Names the faces of a Hole by the circle of the sketch that they are about, and by their depth."""
    sketch: Any = hole.Profile[0] if hole.Profile else None
    if not tree.is_a(sketch, "Sketcher::SketchObject"):
        return {}
    faces = dict(elements_of(hole.Shape, "Face", "cylinder", "cone", "plane"))
    start, names = tree.placement(sketch)[:3, 3], {}
    for edge, circle in elements_of(sketch.Shape, "Edge", "circle"):
        centre, axis = circle.frame[:3, 3], circle.frame[:3, 2]
        about = {name: face for name, face in faces.items() if _is_about(face, centre, axis)}
        depths = {name: abs((face.frame[:3, 3] - start) @ axis) for name, face in about.items()}
        bore = min((face.radius for face in about.values() if face.radius), default=0.0)
        for name, face in about.items():
            like = [depths[other] for other in about if about[other].kind == face.kind]
            role = f"{face.kind}{sum(depth < depths[name] - NEAR for depth in like)}/{len(like)}"
            is_bore = face.radius and face.radius < bore + NEAR
            names[name] = (
                f"{sketch.Shape.getElementMappedName(edge) or _BY_PLACE}.{'bore' if is_bore else role}"
            )
    return names


def _is_about(face: Geometry, centre: Any, axis: Any) -> bool:
    return bool(abs(np.cross([face.frame[:3, 3] - centre, face.frame[:3, 2]], axis)).max() < NEAR)
