"""Finding a picked vertex, edge or face again after its part has been edited.

FreeCAD keeps a link's element up to date only in shapes that name their elements, and even there it can lose
one. Primitives and imported shapes are just renumbered. So a pick also notes what its element was like.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model.parameters import ZERO, Flag, Number, Point, Record, Several, Text, Vec, Vector, declare
from . import tree
from .geometry import Geometry, local_shape, shape_errors, shape_geometry
from .measuring.shapes import placed, solids_of
from .structure import BrokenReference, Pick, Structure
from .units import metres, millimetres

NEAR = 1e-7  # m
ALIGNED = 1e-6  # rad
_MOST_PEERS = 200
_LISTS = {"Vertex": "Vertexes", "Edge": "Edges", "Face": "Faces"}


@dataclass(frozen=True)
class Mark(Record):
    """An element as it was when it was picked, in the own axes of its part or Body."""

    noun = "pick"
    label: str = declare(Text(may_be_empty=True), "The label of the object that was picked.")
    element: str = declare(Text(may_be_empty=True), "Such as Face3; empty for a whole object.", "")
    kind: str = declare(Text(), "The kind of its geometry.", "object")
    centre: Vec = declare(Point(), "Its centre.", ZERO)
    axis: Vec = declare(Vector(), "Its axis, way or outward normal.", (0.0, 0.0, 1.0))
    radius: float = declare(Number("m"), "Its radius.", 0.0)
    reach: float = declare(Number("m"), "Half of its diagonal.", 0.0)
    counts: tuple[float, ...] = declare(Several(Number()), "The shape's vertices, edges and faces.", ())
    peers: tuple[float, ...] | None = declare(
        Several(Number()), "A checksum of the place of each other element of its kind, unless too many.", None
    )
    origin: str = declare(Text(may_be_empty=True), "What made it or its faces, and their names there.", "")
    is_named: bool = declare(Flag(), "FreeCAD has a lasting name for it.", False)
    is_on_part: bool = declare(Flag(), "It was a finished part, or one had something of its faces.", True)

    @property
    def title(self) -> str:
        return f"{self.element} of '{self.label}'" if self.element else f"'{self.label}'"


def marked(structure: Structure, root: Any, subname: str) -> Mark:
    pick = structure.pick(root, subname)
    label = pick.name if pick.obj == getattr(pick.member, "obj", None) else pick.obj.Label
    if not _is_element(pick):
        return Mark(label=label, is_on_part=root in structure.members)
    holder, shape = pick.holder[0], _shape(pick)
    element = shape.getElement(pick.element)
    geometry, peers = shape_geometry(element), None
    if shape.countElement(element.ShapeType) <= _MOST_PEERS:
        peers = tuple(
            _checksum(g) for name, g in _elements(shape, pick.element, geometry.kind) if name != pick.element
        )
    return _likeness(element, geometry).replace(
        label=label,
        element=pick.element,
        counts=counts_of(shape),
        peers=peers,
        origin=_Origins(holder).of(pick.element),
        is_named=bool(holder.Shape.ElementMapSize),
        is_on_part=_is_on_part(structure, pick),
    )


def found(structure: Structure, root: Any, linked: str, mark: Mark) -> str:
    """The present sub-name of a pick. Raises BrokenReference if it is lost or cannot be told apart."""
    if root is None:
        raise BrokenReference(f"{mark.title}, which was deleted. Pick it again.")
    if not mark.element:
        return linked
    path = _path(linked)
    try:
        whole = structure.pick(root, path)
    except BrokenReference:  # its feature was deleted, but the Body may still have the element
        path, linked = _path(path.removesuffix(".")), ""
        whole = structure.pick(root, path)
    if tree.is_a(whole.holder[0], "Part::Feature") and not whole.holder[0].Shape.isNull():
        element = _by_history(whole, linked, mark, is_remote=whole.holder[0].Document != root.Document)
        element = element or _by_likeness(whole, mark, is_same_history=bool(linked))
        if element and (not mark.is_on_part or _is_on_part(structure, structure.pick(root, path + element))):
            return path + element
    raise BrokenReference(f"{mark.title}, which is no longer there. Pick it again.")


def keeps_its_number(feature: Any, body: Any, element: str) -> bool:
    """Whether an element of an earlier feature, or what is left of it, has the same number in the Body."""
    before, now = _geometry(feature.Shape, element), _geometry(local_shape(body), element)
    if before is None or now is None or before.kind != now.kind:
        return False
    return bool(_remnant({element: now}, _likeness(feature.Shape.getElement(element), before)))


def _likeness(element: Any, geometry: Geometry) -> Mark:
    return Mark(
        label="",
        kind=geometry.kind,
        centre=tuple(geometry.frame[:3, 3]),
        axis=tuple(geometry.frame[:3, 2]),
        radius=geometry.radius,
        reach=metres(element.BoundBox.DiagonalLength) / 2,
    )


def counts_of(shape: Any) -> tuple[int, ...]:
    return tuple(0 if shape.isNull() else shape.countElement(kind) for kind in _LISTS)


def _is_element(pick: Pick) -> bool:
    is_shape = tree.is_a(pick.holder[0], "Part::Feature") and not tree.is_datum(pick.holder[0])
    return is_shape and pick.geometry.kind != "object" and pick.element.rstrip("0123456789") in _LISTS


def _path(subname: str) -> str:
    return "".join(f"{name}." for name in subname.split(".")[:-1] if not name.startswith(";"))


def _shape(pick: Pick) -> Any:
    return pick.feature.Shape if pick.feature else local_shape(pick.holder[0])


def _geometry(shape: Any, element: str) -> Geometry | None:
    with suppress(*shape_errors()):
        if element and "?" not in element and (part := shape.getElement(element)) is not None:
            return shape_geometry(part)
    return None


def _elements(shape: Any, like: str, kind: str) -> Iterator[tuple[str, Geometry]]:
    stem = like.rstrip("0123456789")
    for number, element in enumerate(getattr(shape, _LISTS.get(stem, "Faces")), start=1):
        if (geometry := shape_geometry(element)).kind == kind:
            yield f"{stem}{number}", geometry


def _checksum(geometry: Geometry) -> int:
    numbers = np.round([*geometry.frame[:3, 3], geometry.radius], 6) + 0.0
    return zlib.crc32(numbers.astype("<f8").tobytes())


def _by_name(whole: Pick, subname: str, mark: Mark) -> str:
    """The element that FreeCAD has kept track of, or that an unchanged shape or a primitive still has."""
    holder, shape = whole.holder[0], _shape(whole)
    is_tracked = mark.is_named and holder.Shape.ElementMapSize
    element = subname.rpartition(".")[2] if is_tracked or not subname else mark.element
    geometry = _geometry(shape, element)
    if geometry is None or geometry.kind != mark.kind:
        return ""
    is_resized = _is_primitive(tree.own(holder, "Tip") or holder) and counts_of(shape) == mark.counts
    return element if is_tracked or is_resized or _is_same(geometry, mark) else ""


class _Origins:
    """Where the elements of one feature's shape come from.

    A name changes when a feature starts or ceases to touch the element, but its origin does not.
    """

    def __init__(self, holder: Any) -> None:
        self._holder, self._shape = holder, holder.Shape
        self.has_bare_numbers = False  # among the names that have been looked at
        self._made: dict[str, str] = {}
        self._shapes: dict[Any, Any] = {}
        self._bases: dict[tuple[Any, str], dict[str, Geometry]] = {}

    def of(self, element: str) -> str:
        """An edge or a vertex goes by its faces: FreeCAD names the rim of a pocket anew at any edit."""
        import Part

        shape, names = self._shape, [element]
        if not element.startswith("Face") and shape.ElementMapSize:
            faces = shape.ancestorsOfType(shape.getElement(element), Part.Face)
            names = [f"Face{shape.findSubShape(face)[1]}" for face in faces] or names
        for name in set(names) - self._made.keys():
            self._made[name] = self._first(self._holder, name)
        return " ".join(sorted({self._made[name] for name in names}))

    def _first(self, holder: Any, element: str) -> str:
        """The first feature in an element's history, and the element's name there."""
        source, name = tree.own(holder, "Tip") or holder, element
        with suppress(*shape_errors()):
            if history := holder.Shape.ElementMapSize and holder.getElementHistory(element, True, True):
                source, name = history[-1][:2]
            if getattr(source, "TypeId", "") == "Part::Feature":  # its names only count its pieces
                name = source.Shape.getElementIndexedName(name) or name
        if name.rstrip("0123456789") == "Face" and hasattr(source, "Shape") and not _is_primitive(source):
            return self._by_geometry(source, name)
        return f"{getattr(source, 'Name', source)}.{name}"

    def _by_geometry(self, source: Any, name: str) -> str:
        """Imported shapes only number their faces, in any order, as do fillets and holes in FreeCAD 1.0."""
        self.has_bare_numbers = True
        if source not in self._shapes:
            self._shapes[source] = local_shape(source)
        if (geometry := _geometry(self._shapes[source], name)) is None:
            return f"{source.Name}.{name}"
        if tree.is_a(source, "PartDesign::Feature") and (base := source.BaseFeature):
            if (base, geometry.kind) not in self._bases:
                self._bases[base, geometry.kind] = dict(_elements(base.Shape, name, geometry.kind))
            face = source.Shape.getElement(name)
            if before := _remnant(self._bases[base, geometry.kind], _likeness(face, shape_geometry(face))):
                return self._first(base, before)
        return f"{source.Name}.{_checksum(geometry)}"


def _is_primitive(feature: Any) -> bool:
    return tree.is_a(feature, "Part::Primitive", "PartDesign::FeaturePrimitive")


def _by_history(whole: Pick, subname: str, mark: Mark, is_remote: bool) -> str:
    """The element that has the pick's origin, or else the one that FreeCAD's link names.

    A link that has lost its name takes whatever lies where the element did. In FreeCAD 1.0, one into another
    file or to faces without names just keeps its number.
    """
    holder, shape, named = whole.holder[0], _shape(whole), _by_name(whole, subname, mark)
    if not holder.Shape.ElementMapSize:
        return named
    origins = _Origins(holder)
    if named and origins.of(named) == mark.origin:
        return named
    elements = dict(_elements(shape, mark.element, mark.kind))
    if heirs := {name: geometry for name, geometry in elements.items() if origins.of(name) == mark.origin}:
        places = [geometry.frame[:3, 3] for geometry in heirs.values()]
        return next(iter(heirs)) if np.ptp(places, axis=0).max() < NEAR else _remnant(heirs, mark)
    return "" if is_remote or origins.has_bare_numbers else named


def _by_likeness(whole: Pick, mark: Mark, is_same_history: bool) -> str:
    shape = _shape(whole)
    candidates = dict(_elements(shape, mark.element, mark.kind))
    if same := next((name for name, geometry in candidates.items() if _is_same(geometry, mark)), ""):
        return same
    if counts_of(shape) != mark.counts or mark.peers is None or not is_same_history:
        return _remnant(candidates, mark)
    # The shape has only changed its sizes. What lies where another element did is taken to be that one.
    moved = [name for name, geometry in candidates.items() if _checksum(geometry) not in mark.peers]
    if len(moved) == 1:
        return moved[0]
    if mark.element in moved and _is_parallel(candidates[mark.element], mark):
        return mark.element
    return _remnant(candidates, mark)


def _remnant(candidates: dict[str, Geometry], mark: Mark) -> str:
    """The element itself, or else the one that is left of it after its ends or borders have changed."""
    if same := next((name for name, geometry in candidates.items() if _is_same(geometry, mark)), ""):
        return same
    left = {name: g.frame[:3, 3] for name, g in candidates.items() if _lies_on(g, mark)}
    is_one_place = bool(left) and np.ptp(list(left.values()), axis=0).max() < NEAR
    return next(iter(left)) if is_one_place else ""


def _is_parallel(geometry: Geometry, mark: Mark) -> bool:
    if mark.kind in ("point", "sphere"):
        return True
    axis = geometry.frame[:3, 2]
    is_opposed = mark.kind == "plane" and axis @ mark.axis < 0
    return bool(np.linalg.norm(np.cross(axis, mark.axis)) < ALIGNED and not is_opposed)


def _is_same(geometry: Geometry, mark: Mark) -> bool:
    is_there = np.linalg.norm(geometry.frame[:3, 3] - mark.centre) < NEAR
    return bool(is_there and abs(geometry.radius - mark.radius) < NEAR and _is_parallel(geometry, mark))


def _lies_on(geometry: Geometry, mark: Mark) -> bool:
    """Whether an element is part of the same plane, cylinder or line, and near to where the mark was."""
    if mark.kind not in ("plane", "cylinder", "line") or not _is_parallel(geometry, mark):
        return False
    arm = geometry.frame[:3, 3] - mark.centre
    off = abs(arm @ mark.axis) if mark.kind == "plane" else np.linalg.norm(np.cross(arm, mark.axis))
    return bool(off < NEAR and abs(geometry.radius - mark.radius) < NEAR and np.linalg.norm(arm) < mark.reach)


def _is_on_part(structure: Structure, pick: Pick) -> bool:
    """False for an element of an earlier step, once later ones have cut away a face that it belongs to."""
    holder, frame = pick.holder
    if pick.member is None or any(piece == holder for piece, _ in tree.pieces(pick.member.obj)):
        return True
    import Part

    shape = placed(holder, frame)
    element = shape.getElement(pick.element)
    faces = [element] if element.ShapeType == "Face" else shape.ancestorsOfType(element, Part.Face)
    solids = solids_of(pick.member.obj, structure.pick(pick.member.obj).frame)
    corners = {_rounded(vertex) for solid in solids for vertex in solid.Vertexes}
    return not solids or all(
        corners.intersection(map(_rounded, face.Vertexes))
        or any(solid.distToShape(face)[0] < millimetres(NEAR) for solid in solids)
        for face in faces
    )


def _rounded(vertex: Any) -> tuple[float, ...]:
    return tuple(round(value, 5) for value in vertex.Point)
