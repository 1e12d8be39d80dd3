"""The geometry that an outline is traced from: solids with some of their faces, or bare curves."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from ...errors import InputError, quoted
from ...model.curves import Arc
from ...spatial import Array, Transform, Vec
from ...spatial.transforms import transform_points
from ...spatial.vec3 import ZERO, Z
from .. import object_tree
from ..geometry.brep import ELEMENT_LISTS, local_shape, placed_shape, shape_errors
from ..geometry.element_geometry import frame_at
from ..internal_units import point_of
from ..mass_properties.part_solids import pieces_of
from ..mass_properties.regions import solids_in
from ..parts import Member, Pick
from ..session import App, Part
from .edge_chains import Chain, Coedge, chained
from .edge_conversion import coedges_of
from .section_polygons import CLOSE, Loop
from .sections import PARALLEL, SAME_HEIGHT, FaceExtent, SectionedSolid, Slicer

_AT_VERTEX, _TANGENT = 1e-3, 1e-3  # mm and rad; imported edges meet no more exactly than this


class _Feature:
    """A feature's present shape, scaled by any link, with its measurements cached."""

    def __init__(self, obj: App.DocumentObject, stretch: Transform) -> None:
        self.shape = local_shape(obj)
        self._obj, self._stretch = obj, stretch
        self._key = obj.FullName, (stretch.round(12) + 0.0).tobytes()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Feature) and self._key == other._key and self.shape.isPartner(other.shape)

    @cached_property
    def stretched(self) -> Part.Shape:
        return (
            self.shape if np.array_equal(self._stretch, np.eye(4)) else placed_shape(self._obj, self._stretch)
        )

    @cached_property
    def solids(self) -> list[SectionedSolid]:
        """Closed shells are solids too."""
        return [SectionedSolid(solid) for solid in solids_in(self.stretched)]


@lru_cache(maxsize=32)
def _cached(feature: _Feature) -> _Feature:
    """The first equal feature. The cache keeps its shape alive, so no new shape can be mistaken for it."""
    feature.solids  # noqa: B018  (while the object still has this shape)
    return feature


def _feature(obj: App.DocumentObject, frame: Transform) -> tuple[_Feature, Transform]:
    """A feature whose own axes are at a frame that may scale or mirror, and the rigid rest of that frame."""
    rigid = object_tree.rigid(frame)
    stretch = np.eye(4) if rigid is frame else np.linalg.solve(rigid, frame)
    stretch[:3, 3] = 0
    return _cached(_Feature(obj, stretch)), rigid


@dataclass(frozen=True, eq=False)
class PlacedSolid:
    """A solid in the world, and the faces of it that were picked, if any."""

    solid: SectionedSolid
    frame: Transform
    picked: frozenset[int] = frozenset()

    def local(self, direction: Array | Vec) -> Array:
        return self.frame[:3, :3].T @ direction

    def _height_offset(self, normal: Vec) -> tuple[float, Slicer]:
        """The world height of the slicer's zero, taken at the solid, which may be tilted; and the slicer."""
        slicer = self.solid.slicer(self.local(normal))
        middle = np.array(point_of(self.solid.shape.BoundBox.Center))
        return float(transform_points(self.frame, middle) @ normal - middle @ slicer.direction), slicer

    def extents(self, normal: Vec, only_picked: bool = False) -> list[FaceExtent]:
        """The extents of its faces, as heights in the world."""
        offset, slicer = self._height_offset(normal)
        chosen = slicer.walls_from(self.picked) if only_picked and self.picked else range(len(slicer.extents))
        return [slicer.extents[index].shifted(offset) for index in chosen]

    def loops(self, normal: Vec, height: float, number: int) -> list[Loop]:
        offset, slicer = self._height_offset(normal)
        walls = slicer.walls_from(self.picked)
        return [
            Loop(chain, self.frame, normal, number)
            for chain in slicer.section(height - offset)
            if not self.picked or any(coedge.face in walls for coedge in chain)
        ]


@dataclass(frozen=True, eq=False)
class OutlineSource:
    """One side of a contact or a pair. It has `blocks`, or `wires`, or is a mere `tip`."""

    body: str
    title: str  # for messages
    blocks: list[PlacedSolid] = field(default_factory=list)
    wires: list[tuple[Chain, Transform]] = field(default_factory=list)
    owner: list[PlacedSolid] = field(default_factory=list)  # the solids of the part that the wires are in
    tip: Vec | None = None

    @cached_property
    def _identity(self) -> tuple[Hashable, ...]:
        solids = tuple(
            (block.solid, block.picked, block.frame.tobytes()) for block in (*self.blocks, *self.owner)
        )
        edges = tuple((coedge.edge, frame.tobytes()) for chain, frame in self.wires for coedge in chain)
        return self.title, solids, edges, self.tip

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OutlineSource) and self._identity == other._identity

    @cached_property
    def points(self) -> Array:
        """The points of the polylines along its wires, in the world."""
        if self.tip:
            return np.array([self.tip] * 2)
        return np.vstack([transform_points(frame, s.points) for chain, frame in self.wires for s in chain])

    @cached_property
    def axes(self) -> list[Array]:
        """The normals that its outline may have, the likeliest first. A straight wire has none of its own."""
        if self.blocks:
            return [block.frame[:3, :3] @ axis for block in self.blocks for axis in block.solid.axes[:6]]
        _, spreads, ways = np.linalg.svd(np.vstack([self.points - self.points[0]] * 2), full_matrices=False)
        if spreads[2] > PARALLEL * spreads[0]:
            raise InputError(
                f"{self.title} does not lie in one plane. Pick a flat curve, or have a point follow this one "
                "with the joint Point on Curve."
            )
        return [ways[2]] if spreads[1] > PARALLEL * spreads[0] else []

    def prismatic_fraction(self, normal: Array | Vec) -> float:
        """The fraction of its surface that is prismatic along a direction."""
        if self.blocks:
            return float(np.mean([b.solid.prismatic_share(b.local(normal)) for b in self.blocks]))
        size = np.ptp(self.points, axis=0).max()
        return float(np.ptp(self.points @ normal) < SAME_HEIGHT + PARALLEL * size)

    def extents(self, normal: Vec, only_picked: bool = False) -> list[FaceExtent]:
        return [extent for block in self.blocks for extent in block.extents(normal, only_picked)]

    def loops(self, normal: Vec, height: float) -> list[Loop]:
        if self.tip:
            return [Loop([_point_as_circle()], frame_at(self.tip, normal), normal)]
        if self.wires:
            return [Loop(chain, frame, normal) for chain, frame in self.wires]
        return [loop for n, block in enumerate(self.blocks) for loop in block.loops(normal, height, n)]


def _point_as_circle() -> Coedge:
    """A circle of negligible radius, which represents a point."""
    angles = np.linspace(0, 2 * np.pi, 9)
    points = CLOSE * np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    return Coedge(Arc(centre=ZERO, axis=Z, start=points[0]), points)


def outline_source(picks: list[Pick], move: Transform) -> OutlineSource:
    """`picks` are on one part, and `move` takes that from where it is drawn to where it is wanted."""
    first = picks[0]
    elements = ", ".join(pick.element for pick in picks if pick.element)
    title = f"{elements} of '{first.name}'" if elements else f"'{first.obj.Label}'"
    blocks, coedges = [], []
    try:
        for pick in picks:
            _require_exact(pick)
            for feature, frame, element in _features(pick, move):
                if found := _blocks(feature, frame, element):
                    blocks += found
                else:
                    coedges.append((coedges_of(_wire_at(feature.stretched, element, len(picks))), frame))
    except shape_errors() as error:
        raise InputError(
            f"The geometry of {title} cannot be read ({error}). Check and mend its shape."
        ) from None
    if blocks:
        return OutlineSource(first.name, title, _merged(blocks))
    if wires := _wires(coedges):
        return OutlineSource(first.name, title, wires=wires, owner=_owner(first.member, move))
    raise InputError(f"{title} has no outline. Pick a solid part, a face or an edge of one, or a sketch.")


def _require_exact(pick: Pick) -> None:
    pieces = pieces_of(pick.obj, pick.frame) if pick.geometry.kind == "object" else []
    if meshes := [piece.Label for piece, _ in pieces if object_tree.is_a(piece, "Mesh::Feature")]:
        raise InputError(
            f"The mesh {quoted(meshes)} in '{pick.name}' has no outline. Make it a solid, or pick the "
            "faces or the sketch that should touch."
        )


def _wire_at(whole: Part.Shape, element: Part.Shape | None, count: int) -> Part.Shape:
    """The wire of a sketch's picked edge, since a click gives only one; the edge if several were picked."""
    if element is None:
        return whole
    if element.ShapeType != "Edge" or count > 1:
        return element
    return next((wire for wire in whole.Wires if any(map(element.isSame, wire.Edges))), element)


def wires_of(picks: list[Pick], move: Transform) -> list[tuple[Chain, Transform]]:
    """The picked edges as they run in space. One edge of a solid goes on through those tangent to it."""
    coedges = []
    for pick in picks:
        for feature, frame, element in _features(pick, move):
            if element is None and feature.solids:
                return []
            shape = feature.stretched if element is None else element
            if shape.ShapeType == "Edge" and len(picks) == 1:
                shape = _tangent_chain(feature.stretched, shape)
            coedges.append((coedges_of(shape), frame))
    return _wires(coedges)


def _tangent_chain(whole: Part.Shape, edge: Part.Edge) -> Part.Shape:
    def leaving(one: Part.Edge, vertex: Part.Vertex) -> App.Vector:
        is_first = (one.valueAt(one.FirstParameter) - vertex.Point).Length < _AT_VERTEX
        return one.tangentAt(one.FirstParameter) if is_first else -one.tangentAt(one.LastParameter)

    run = [edge]
    for last in run:
        for vertex in last.Vertexes:
            onward = [
                other
                for other in whole.ancestorsOfType(vertex, Part.Edge)
                if not (other.Degenerated or other.isSame(last))
                and (leaving(other, vertex) + leaving(last, vertex)).Length < _TANGENT
            ]
            if len(onward) == 1 and not any(map(onward[0].isSame, run)):
                run.append(onward[0])
    return Part.makeCompound(run)


def _features(pick: Pick, move: Transform) -> list[tuple[_Feature, Transform, Part.Shape]]:
    """The features of a pick, their places, and the picked element, if there is one."""
    if pick.geometry.kind != "object":
        obj, place = pick.holder
        if object_tree.is_datum(obj):
            return []
        feature, frame = _feature(obj, move @ place)
        return [(feature, frame, feature.stretched.getElement(pick.element))]
    return [(*found, None) for found in _pieces(pick.obj, move @ pick.frame)]


def _pieces(obj: App.DocumentObject, frame: Transform) -> list[tuple[_Feature, Transform]]:
    return [
        _feature(piece, inner)
        for piece, inner in pieces_of(obj, frame)
        if object_tree.has_shape(piece) and not object_tree.is_datum(piece)
    ]


def shapes_of(pick: Pick) -> tuple[Hashable, ...]:
    """A key that changes with the picked shapes and their places in their part, but not with its pose."""
    inner = np.linalg.solve(pick.member.frame, pick.frame) if pick.member else pick.frame
    return tuple((feature, (frame.round(9) + 0.0).tobytes()) for feature, frame in _pieces(pick.obj, inner))


def _owner(member: Member | None, move: Transform) -> list[PlacedSolid]:
    pieces = _pieces(member.obj, move @ member.frame) if member else []
    return [PlacedSolid(solid, frame) for feature, frame in pieces for solid in feature.solids]


def _blocks(feature: _Feature, frame: Transform, element: Part.Shape | None) -> list[PlacedSolid]:
    if element is None:
        return [PlacedSolid(solid, frame) for solid in feature.solids]
    holders = (
        solid
        for solid in feature.solids
        if any(map(element.isSame, getattr(solid.shape, ELEMENT_LISTS[element.ShapeType])))
    )
    return [PlacedSolid(solid, frame, frozenset(solid.faces_at(element))) for solid in holders]


def _merged(blocks: list[PlacedSolid]) -> list[PlacedSolid]:
    """One block for each solid, with all the faces that were picked of it."""
    found: dict[Hashable, PlacedSolid] = {}
    for block in blocks:
        key = block.solid, block.frame.tobytes()
        old = found.get(key, block)
        found[key] = PlacedSolid(
            block.solid, block.frame, old.picked and block.picked and old.picked | block.picked
        )
    return list(found.values())


def _wires(coedges: list[tuple[list[Coedge], Transform]]) -> list[tuple[Chain, Transform]]:
    """The chains of the coedges that share a frame."""
    frames = {frame.tobytes(): frame for _, frame in coedges}
    return [
        (chain, frame)
        for key, frame in frames.items()
        for chain in chained([s for some, at in coedges if at.tobytes() == key for s in some], False)
    ]
