"""Finding a picked vertex, edge or face again after its part has been edited.

FreeCAD keeps a link's element up to date only in shapes that name their elements, and even there it can lose
one. Primitives and imported shapes are just renumbered. So a pick also notes what its element was like.
"""

from __future__ import annotations

import zlib
from functools import cached_property
from typing import Any

import numpy as np

from .. import object_tree
from ..geometry.brep import ELEMENT_LISTS, element_type, faces_at, local_shape, placed
from ..geometry.element_geometry import Geometry
from ..internal_units import millimetres
from ..mass_properties.part_solids import solids_of
from ..parts import BrokenReference, Pick, Structure
from .feature_history import Origins, is_primitive, lasts, version
from .geometric_signature import (
    CAN_BE_CUT,
    NEAR,
    Elements,
    Mark,
    at_one_place,
    checksum,
    counts_of,
    elements_of,
    geometry_of,
    is_among,
    is_parallel,
    is_same,
    likeness,
    may_have_shifted,
    moved,
    pieces,
    place_of,
    remnant,
    shares_surface,
    unmoved,
)

_MOST_ELEMENTS = 1000
_MOST_PEERS = 200


def marked(structure: Structure, root: Any, subname: str) -> Mark:
    pick = structure.pick(root, subname)
    label = pick.name if pick.obj == getattr(pick.member, "obj", None) else pick.obj.Label
    if not is_element(pick):
        return Mark(label=label, is_on_part=root in structure.members)
    holder, shape = pick.holder[0], _shape(pick)
    element, origins = shape.getElement(pick.element), Origins(holder)
    origin, is_named = origins.of(pick.element), bool(holder.Shape.ElementMapSize)
    mark = likeness(element).replace(
        label=label,
        element=pick.element,
        counts=counts_of(shape),
        origin=origin,
        traced_by=version() if is_named and lasts(origin) else "",
        is_named=is_named,
        is_on_part=_is_on_part(structure, pick),
    )
    if shape.countElement(element.ShapeType) > _MOST_ELEMENTS:
        return mark
    peers = {name: g for name, g in elements_of(shape, pick.element, mark.kind) if not is_same(g, mark)}
    if len(peers) > _MOST_PEERS:
        return mark
    rivals = {name: geometry for name, geometry in peers.items() if is_parallel(geometry, mark)}
    return mark.replace(
        peers=tuple(map(checksum, peers.values())),
        rivals=tuple(round(number, 9) for g in rivals.values() for number in place_of(g).tolist()),
        rival_origins=tuple(_digest(origins.of(name)) for name in rivals if is_named),
    )


def found(structure: Structure, root: Any, linked: str, mark: Mark) -> str:
    """The present sub-name of a pick. Raises BrokenReference if it is lost or cannot be told apart."""
    return _found(structure, root, linked, mark, is_place=False)[0]


def found_place(structure: Structure, root: Any, linked: str, mark: Mark) -> list[str]:
    """As `found`, for a pick that gives no size: all pieces of an element, or the new rim of a chamfer."""
    return _found(structure, root, linked, mark, is_place=True)


def _found(structure: Structure, root: Any, linked: str, mark: Mark, is_place: bool) -> list[str]:
    if root is None:
        raise BrokenReference(f"{mark.title}, which was deleted. Pick it again.")
    if not mark.element:
        return [linked]
    path = _path(linked)
    try:
        whole = structure.pick(root, path)
    except BrokenReference:  # its feature was deleted, but the Body may still have the element
        path, linked = _path(path.removesuffix(".")), ""
        whole = structure.pick(root, path)
    if object_tree.has_shape(whole.holder[0]):
        search = _Search(whole, linked, mark, is_remote=whole.holder[0].Document != root.Document)
        names = [path + name for name in (search.place() if is_place else [search.element()]) if name]
        if names := [
            n for n in names if not mark.is_on_part or _is_on_part(structure, structure.pick(root, n))
        ]:
            return names
    raise BrokenReference(f"{mark.title}, which is no longer there. Pick it again.")


def keeps_its_number(feature: Any, body: Any, element: str) -> bool:
    """Whether an element of an earlier feature, or what is left of it, has the same number in the Body."""
    before, now = geometry_of(feature.Shape, element), geometry_of(local_shape(body), element)
    if before is None or now is None or before.kind != now.kind:
        return False
    return bool(remnant({element: now}, likeness(feature.Shape.getElement(element))))


def is_element(pick: Pick) -> bool:
    is_shape = object_tree.is_a(pick.holder[0], "Part::Feature") and not object_tree.is_datum(pick.holder[0])
    return is_shape and pick.geometry.kind != "object" and element_type(pick.element) in ELEMENT_LISTS


def _path(subname: str) -> str:
    return "".join(f"{name}." for name in subname.split(".")[:-1] if not name.startswith(";"))


def _shape(pick: Pick) -> Any:
    return pick.feature.Shape if pick.feature else local_shape(pick.holder[0])


def _digest(origin: str) -> int:
    return zlib.crc32(origin.encode())


class _Search:
    """Looks for a marked element in the shape as it is now. An empty name means that none is surely it."""

    def __init__(self, whole: Pick, linked: str, mark: Mark, is_remote: bool) -> None:
        self._holder, self._shape = whole.holder[0], _shape(whole)
        self._linked, self._mark, self._is_remote = linked, mark, is_remote
        self._origins, self._has_names = Origins(self._holder), bool(self._holder.Shape.ElementMapSize)
        # Then whatever has another origin, and lies elsewhere, is another element.
        self._is_traced = mark.traced_by == version()
        self._is_resized = counts_of(self._shape) == mark.counts
        self._is_primitive = is_primitive(object_tree.own(self._holder, "Tip") or self._holder)

    def element(self) -> str:
        if name := self._of_primitive():
            return name
        name = self._by_history() or self._by_likeness()
        is_in_doubt = name and not self._is_traced and self._is_resized
        if is_in_doubt and is_same(self._candidates[name], self._mark):
            return "" if may_have_shifted(self._candidates, self._mark) else name
        return name

    def place(self) -> list[str]:
        return self._cut_pieces() or [self.element() or self._chamfered_rim()]

    @cached_property
    def _candidates(self) -> Elements:
        return dict(elements_of(self._shape, self._mark.element, self._mark.kind))

    @cached_property
    def _heirs(self) -> Elements:
        """What has the mark's origin."""
        candidates = self._candidates if self._has_names else {}
        return {name: g for name, g in candidates.items() if self._origins.of(name) == self._mark.origin}

    def _of_kind(self, name: str) -> Geometry | None:
        geometry = geometry_of(self._shape, name)
        return geometry if geometry and geometry.kind == self._mark.kind else None

    def _of_primitive(self) -> str:
        """A primitive keeps its numbers when its sizes change."""
        is_plain, name = self._is_primitive and not self._has_names, self._mark.element
        return name if is_plain and self._is_resized and self._linked and self._of_kind(name) else ""

    def _by_name(self) -> str:
        """The element that FreeCAD has kept track of, or that an unchanged shape or a primitive still has."""
        mark = self._mark
        is_tracked = mark.is_named and self._has_names
        name = self._linked.rpartition(".")[2] if is_tracked or not self._linked else mark.element
        if (geometry := self._of_kind(name)) is None:
            return ""
        is_resized = self._is_primitive and self._is_resized
        return name if is_tracked or is_resized or is_same(geometry, mark) else ""

    def _by_history(self) -> str:
        """The element that has the pick's origin, or else the one that FreeCAD's link names.

        A link that has lost its name takes whatever lies where the element did. In FreeCAD 1.0, one into
        another file or to faces without names just keeps its number.
        """
        named = self._by_name()
        if not self._has_names or (named and self._origins.of(named) == self._mark.origin):
            return named
        if self._heirs:
            return at_one_place(self._heirs) or remnant(self._heirs, self._mark)
        is_from_other_version = self._mark.traced_by and not self._is_traced
        is_unsure = self._is_remote or is_from_other_version or self._origins.has_bare_numbers
        return "" if not named or is_unsure or self._is_rival(named) else named

    def _is_rival(self, name: str) -> bool:
        """Whether it has come from a rival. A flat face may have grown into one with that."""
        mark = self._mark
        if not (self._is_traced and self._has_names) or self._origins.of(name) == mark.origin:
            return False
        has_merged = not mark.radius and not is_same(self._candidates[name], mark)
        return not has_merged and _digest(self._origins.of(name)) in mark.rival_origins

    def _by_likeness(self) -> str:
        mark, candidates = self._mark, self._candidates
        name = unmoved(candidates, mark)
        if not name and not self._is_traced and self._is_resized and mark.peers is not None and self._linked:
            name = moved(candidates, mark)
        name = name or remnant(candidates, mark)
        return "" if name and self._is_rival(name) else name

    def _cut_pieces(self) -> list[str]:
        """The pieces into which a slot or a groove has cut an element that was whole."""
        mark = self._mark
        if mark.kind not in CAN_BE_CUT or self._is_resized:
            return []
        if heirs := self._heirs:
            if len(heirs) == 1 or mark.peers is None or _digest(mark.origin) in mark.rival_origins:
                return []
            first = likeness(self._shape.getElement(next(iter(heirs))))
            are_one = all(
                is_parallel(g, first) and shares_surface(place_of(g), first) for g in heirs.values()
            )
            return list(heirs) if are_one else []
        if self._is_traced or mark.peers is None or unmoved(self._candidates, mark):
            return []
        now = np.array([place_of(geometry) for geometry in self._candidates.values()]).reshape(-1, 4)
        beside = mark.rival_places[shares_surface(mark.rival_places, mark)]
        return list(pieces(self._candidates, mark)) if all(is_among(place, now) for place in beside) else []

    def _chamfered_rim(self) -> str:
        """The circle in which a chamfer or a fillet meets the flat face that the marked rim was on."""
        mark = self._mark
        if mark.kind != "circle":
            return ""
        for bevel, _ in elements_of(self._shape, "Face", "cone", "torus"):
            edges = (
                f"Edge{self._shape.findSubShape(edge)[1]}" for edge in self._shape.getElement(bevel).Edges
            )
            rims = {name: self._candidates[name] for name in edges if name in self._candidates}
            beyond = {name: set(self._origins.faces_at(name)) - {bevel} for name in rims}
            flat = [name for name in rims if any(self._is_flat(face) for face in beyond[name])]
            if self._is_traced:
                origins = {self._origins.of(face) for faces in beyond.values() for face in faces}
                is_its = origins.issuperset(mark.origin.split())
            else:
                places = [place_of(rim) for rim in rims.values() if is_parallel(rim, mark)]
                flat = [name for name in flat if abs(rims[name].frame[:3, 3] - mark.centre).max() < NEAR]
                is_its = any(shares_surface(place, mark) for place in places)
            if is_its and (name := at_one_place({name: rims[name] for name in flat})):
                return name
        return ""

    def _is_flat(self, face: str) -> bool:
        geometry = geometry_of(self._shape, face)
        return geometry is not None and geometry.kind == "plane"


def _is_on_part(structure: Structure, pick: Pick) -> bool:
    """False for an element of an earlier step, once later ones have cut away a face that it belongs to."""
    holder, frame = pick.holder
    if pick.member is None or any(piece == holder for piece, _ in object_tree.pieces(pick.member.obj)):
        return True
    shape = placed(holder, frame)
    faces = faces_at(shape, shape.getElement(pick.element))
    solids = solids_of(pick.member.obj, structure.pick(pick.member.obj).frame)
    corners = {_rounded(vertex) for solid in solids for vertex in solid.Vertexes}
    return not solids or all(
        corners.intersection(map(_rounded, face.Vertexes))
        or any(solid.distToShape(face)[0] < millimetres(NEAR) for solid in solids)
        for face in faces
    )


def _rounded(vertex: Any) -> tuple[float, ...]:
    return tuple(round(value, 5) for value in vertex.Point)
