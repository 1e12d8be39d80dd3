"""Finding a picked vertex, edge or face again after its part has been edited.

FreeCAD keeps a link's element up to date only in shapes that name their elements, and even there it can lose
one. Primitives and imported shapes are just renumbered. So a pick also notes what its element was like.
"""

from __future__ import annotations

import zlib
from collections.abc import Hashable
from functools import cached_property

import numpy as np

from .. import object_tree
from ..geometry.brep import ELEMENT_LISTS, element_type, faces_at, local_shape, placed_shape
from ..geometry.element_geometry import Geometry
from ..geometry.shape_memo import ShapeMemo
from ..internal_units import millimetres
from ..mass_properties.part_solids import solids_of
from ..parts import BrokenReference, Pick, Structure
from ..session import App, Part
from .feature_history import ElementOrigins, is_persistent, is_primitive, naming_version
from .geometric_signature import (
    NEAR,
    SPLITTABLE,
    Elements,
    Signature,
    checksum,
    counts_of,
    elements_of,
    find_moved,
    find_remnant,
    find_unmoved,
    first_if_concentric,
    fragments,
    geometry_of,
    is_among,
    is_parallel,
    matches,
    may_have_shifted,
    place_of,
    shares_surface,
    signature_of,
)

_MOST_ELEMENTS = 1000
_MOST_PEERS = 200


def signature_of_pick(structure: Structure, root: App.DocumentObject, subname: str) -> Signature:
    pick = structure.pick(root, subname)
    label = pick.name if pick.obj == getattr(pick.member, "obj", None) else pick.obj.Label
    if not is_element(pick):
        return Signature(label=label, is_on_part=root in structure.members)
    holder, shape = pick.holder[0], _shape(pick)
    element, origins = shape.getElement(pick.element), ElementOrigins(holder)
    origin, is_named = origins.of(pick.element), bool(holder.Shape.ElementMapSize)
    signature = signature_of(element).replace(
        label=label,
        element=pick.element,
        counts=counts_of(shape),
        origin=origin,
        traced_by=naming_version() if is_named and is_persistent(origin) else "",
        is_named=is_named,
        is_on_part=_is_on_part(structure, pick),
    )
    if shape.countElement(element.ShapeType) > _MOST_ELEMENTS:
        return signature
    peers = {
        name: g
        for name, g in _elements(pick, pick.element, signature.kind).items()
        if not matches(g, signature)
    }
    if len(peers) > _MOST_PEERS:
        return signature
    rivals = {name: geometry for name, geometry in peers.items() if is_parallel(geometry, signature)}
    return signature.replace(
        peers=tuple(map(checksum, peers.values())),
        rivals=tuple(round(number, 9) for g in rivals.values() for number in place_of(g).tolist()),
        rival_origins=tuple(_digest(origins.of(name)) for name in rivals if is_named),
    )


def find_element(structure: Structure, root: App.DocumentObject, linked: str, signature: Signature) -> str:
    """The present sub-name of a pick. Raises BrokenReference if it is lost or cannot be told apart."""
    return _find(structure, root, linked, signature, is_place=False)[0]


def find_fragments(
    structure: Structure, root: App.DocumentObject, linked: str, signature: Signature
) -> list[str]:
    """As `find_element`, for a pick that gives no size: all fragments, or the new rim of a chamfer."""
    return _find(structure, root, linked, signature, is_place=True)


def _find(
    structure: Structure, root: App.DocumentObject, linked: str, signature: Signature, is_place: bool
) -> list[str]:
    if root is None:
        raise BrokenReference(f"{signature.title}, which was deleted. Pick it again.")
    if not signature.element:
        return [linked]
    path = _path(linked)
    try:
        whole = structure.pick(root, path)
    except BrokenReference:  # its feature was deleted, but the Body may still have the element
        path, linked = _path(path.removesuffix(".")), ""
        whole = structure.pick(root, path)
    if object_tree.has_shape(whole.holder[0]):
        search = _Search(whole, linked, signature, is_remote=whole.holder[0].Document != root.Document)
        names = [path + name for name in (search.place() if is_place else [search.element()]) if name]
        if names := [
            n for n in names if not signature.is_on_part or _is_on_part(structure, structure.pick(root, n))
        ]:
            return names
    raise BrokenReference(f"{signature.title}, which is no longer there. Pick it again.")


def keeps_its_number(feature: App.DocumentObject, body: App.DocumentObject, element: str) -> bool:
    """Whether an element of an earlier feature, or what is left of it, has the same number in the Body."""
    before, now = geometry_of(feature.Shape, element), geometry_of(local_shape(body), element)
    if before is None or now is None or before.kind != now.kind:
        return False
    return bool(find_remnant({element: now}, signature_of(feature.Shape.getElement(element))))


def is_element(pick: Pick) -> bool:
    is_shape = object_tree.is_a(pick.holder[0], "Part::Feature") and not object_tree.is_datum(pick.holder[0])
    return is_shape and pick.geometry.kind != "object" and element_type(pick.element) in ELEMENT_LISTS


def _path(subname: str) -> str:
    return "".join(f"{name}." for name in subname.split(".")[:-1] if not name.startswith(";"))


def _shape(pick: Pick) -> Part.Shape:
    return pick.feature.Shape if pick.feature else local_shape(pick.holder[0])


_measured: ShapeMemo[dict[Hashable, Elements]] = ShapeMemo(lambda shape: {})


def _elements(pick: Pick, like: str, kind: str) -> Elements:
    """Those of a kind in a pick's shape. They are measured once, however many picks it has."""
    shape, known = _shape(pick), _measured(pick.feature or pick.holder[0])
    if (key := (element_type(like), kind, shape.Placement.toMatrix().A)) not in known:
        known[key] = dict(elements_of(shape, like, kind))
    return dict(known[key])


def _digest(origin: str) -> int:
    return zlib.crc32(origin.encode())


class _Search:
    """Looks for a signature's element in the present shape. An empty name means no certain match."""

    def __init__(self, whole: Pick, linked: str, signature: Signature, is_remote: bool) -> None:
        self._whole, self._holder, self._shape = whole, whole.holder[0], _shape(whole)
        self._linked, self._signature, self._is_remote = linked, signature, is_remote
        self._origins, self._has_names = ElementOrigins(self._holder), bool(self._holder.Shape.ElementMapSize)
        # Then whatever has another origin, and lies elsewhere, is another element.
        self._is_traced = signature.traced_by == naming_version()
        self._is_resized = counts_of(self._shape) == signature.counts
        self._is_primitive = is_primitive(object_tree.own_property(self._holder, "Tip") or self._holder)

    def element(self) -> str:
        if name := self._of_primitive():
            return name
        name = self._by_history() or self._by_geometry()
        is_in_doubt = name and not self._is_traced and self._is_resized
        if is_in_doubt and matches(self._candidates[name], self._signature):
            return "" if may_have_shifted(self._candidates, self._signature) else name
        return name

    def place(self) -> list[str]:
        return self._fragments() or [self.element() or self._chamfered_rim()]

    @cached_property
    def _candidates(self) -> Elements:
        return _elements(self._whole, self._signature.element, self._signature.kind)

    @cached_property
    def _same_origin(self) -> Elements:
        """The candidates that have the signature's origin."""
        candidates = self._candidates if self._has_names else {}
        return {name: g for name, g in candidates.items() if self._origins.of(name) == self._signature.origin}

    def _of_kind(self, name: str) -> Geometry | None:
        geometry = geometry_of(self._shape, name)
        return geometry if geometry and geometry.kind == self._signature.kind else None

    def _of_primitive(self) -> str:
        """The old name, if the shape is a primitive, which keeps its numbers when its sizes change."""
        is_plain, name = self._is_primitive and not self._has_names, self._signature.element
        return name if is_plain and self._is_resized and self._linked and self._of_kind(name) else ""

    def _by_name(self) -> str:
        """The element that FreeCAD has kept track of, or that an unchanged shape or a primitive still has."""
        signature = self._signature
        is_tracked = signature.is_named and self._has_names
        name = self._linked.rpartition(".")[2] if is_tracked or not self._linked else signature.element
        if (geometry := self._of_kind(name)) is None:
            return ""
        is_resized = self._is_primitive and self._is_resized
        return name if is_tracked or is_resized or matches(geometry, signature) else ""

    def _by_history(self) -> str:
        """The element that has the pick's origin, or else the one that FreeCAD's link names.

        A link that has lost its name takes whatever lies where the element did. In FreeCAD 1.0, one into
        another file or to faces without names just keeps its number.
        """
        named = self._by_name()
        if not self._has_names or (named and self._origins.of(named) == self._signature.origin):
            return named
        if self._same_origin:
            return first_if_concentric(self._same_origin) or find_remnant(self._same_origin, self._signature)
        is_from_other_version = self._signature.traced_by and not self._is_traced
        is_unsure = self._is_remote or is_from_other_version or self._origins.has_bare_numbers
        return "" if not named or is_unsure or self._is_rival(named) else named

    def _is_rival(self, name: str) -> bool:
        """Whether an element descends from a rival. A flat face that has merged with one does not count."""
        signature = self._signature
        if not (self._is_traced and self._has_names) or self._origins.of(name) == signature.origin:
            return False
        has_merged = not signature.radius and not matches(self._candidates[name], signature)
        return not has_merged and _digest(self._origins.of(name)) in signature.rival_origins

    def _by_geometry(self) -> str:
        signature, candidates = self._signature, self._candidates
        name = find_unmoved(candidates, signature)
        if (
            not name
            and not self._is_traced
            and self._is_resized
            and signature.peers is not None
            and self._linked
        ):
            name = find_moved(candidates, signature)
        name = name or find_remnant(candidates, signature)
        return "" if name and self._is_rival(name) else name

    def _fragments(self) -> list[str]:
        """The pieces into which a slot or a groove has cut an element that was whole."""
        signature = self._signature
        if signature.kind not in SPLITTABLE or self._is_resized:
            return []
        if descendants := self._same_origin:
            if (
                len(descendants) == 1
                or signature.peers is None
                or _digest(signature.origin) in signature.rival_origins
            ):
                return []
            first = signature_of(self._shape.getElement(next(iter(descendants))))
            are_one = all(
                is_parallel(g, first) and shares_surface(place_of(g), first) for g in descendants.values()
            )
            return list(descendants) if are_one else []
        if self._is_traced or signature.peers is None or find_unmoved(self._candidates, signature):
            return []
        now = np.array([place_of(geometry) for geometry in self._candidates.values()]).reshape(-1, 4)
        beside = signature.rival_places[shares_surface(signature.rival_places, signature)]
        return (
            list(fragments(self._candidates, signature))
            if all(is_among(place, now) for place in beside)
            else []
        )

    def _chamfered_rim(self) -> str:
        """The circle in which a chamfer or a fillet meets the flat face that the picked rim was on."""
        signature = self._signature
        if signature.kind != "circle":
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
                is_its = origins.issuperset(signature.origin.split())
            else:
                places = [place_of(rim) for rim in rims.values() if is_parallel(rim, signature)]
                flat = [name for name in flat if abs(rims[name].frame[:3, 3] - signature.centre).max() < NEAR]
                is_its = any(shares_surface(place, signature) for place in places)
            if is_its and (name := first_if_concentric({name: rims[name] for name in flat})):
                return name
        return ""

    def _is_flat(self, face: str) -> bool:
        geometry = geometry_of(self._shape, face)
        return geometry is not None and geometry.kind == "plane"


def _is_on_part(structure: Structure, pick: Pick) -> bool:
    """False for an element of an earlier step, once later ones have cut away a face that it belongs to."""
    holder, frame = pick.holder
    if pick.member is None or any(piece == holder for piece, _ in object_tree.leaves(pick.member.obj)):
        return True
    shape = placed_shape(holder, frame)
    faces = faces_at(shape, shape.getElement(pick.element))
    solids = solids_of(pick.member.obj, structure.pick(pick.member.obj).frame)
    corners = {_rounded(vertex) for solid in solids for vertex in solid.Vertexes}
    return not solids or all(
        corners.intersection(map(_rounded, face.Vertexes))
        or any(solid.distToShape(face)[0] < millimetres(NEAR) for solid in solids)
        for face in faces
    )


def _rounded(vertex: Part.Vertex) -> tuple[float, ...]:
    return tuple(round(value, 5) for value in vertex.Point)
