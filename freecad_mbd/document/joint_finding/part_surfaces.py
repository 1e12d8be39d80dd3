"""The pins, bores, balls, sockets and flat faces of parts, in the world. Lengths are in m."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np

from ...model import Body
from ...spatial import Array, Transform
from ...spatial.transforms import transform_points
from .. import object_tree
from ..geometry.brep import bounds, box_of, local_shape, placed_shape, shape_errors
from ..geometry.element_geometry import SURFACE_KINDS
from ..geometry.shape_recognition import recognise
from ..internal_units import points_of
from ..parts import Member, Structure
from ..picks.attachments import part_shapes
from ..session import Part

# A cylinder that wraps less than this, in rad, is a fillet or a rounded end, and holds nothing.
_LEAST_WRAP = math.radians(140)
_DIGITS = 6  # of a metre, to which the faces of one cylinder agree
_POINTS_ON_A_CURVE = 17
_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T


@dataclass(frozen=True, eq=False)
class Surface:
    """A cylinder, a sphere or a plane, whose `axis` is then its outward normal."""

    kind: str
    centre: Array
    axis: Array
    radius: float
    length: float  # of a cylinder, centred on `centre`
    hollow: bool
    box: Array
    subname: str
    local_sides: Callable[[], Array]
    frame: Transform = field(default_factory=lambda: np.eye(4))

    def sides(self) -> Array:
        """The boundary as straight lines: (lines, 2 ends, 3)."""
        return transform_points(self.frame, self.local_sides())

    def span(self, point: Array, axis: Array) -> tuple[float, float]:
        """Where a cylinder starts and ends along its axis, from a point."""
        middle = float((self.centre - point) @ axis)
        return middle - self.length / 2, middle + self.length / 2


@dataclass(frozen=True, eq=False)
class SurfaceSet:
    """Surfaces of one kind, with their values stacked for comparing all with all."""

    items: list[Surface]
    centres: Array
    axes: Array
    radii: Array
    boxes: Array

    @classmethod
    def of(cls, surfaces: list[Surface], kind: str) -> SurfaceSet:
        items = [surface for surface in surfaces if surface.kind == kind]
        return cls(
            items,
            np.reshape([item.centre for item in items], (-1, 3)),
            np.reshape([item.axis for item in items], (-1, 3)),
            np.array([item.radius for item in items]),
            np.reshape([item.box for item in items], (-1, 2, 3)),
        )


@dataclass(frozen=True, eq=False)
class PartSurfaces:
    member: Member
    body: Body  # its mass, or that of the body which the study merges it into
    box: Array
    cylinders: SurfaceSet
    spheres: SurfaceSet
    planes: SurfaceSet

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def size(self) -> float:
        return math.dist(*self.box)

    @cached_property
    def is_ring(self) -> bool:
        """Whether it has a bore, and all its cylinders and flat faces are about that axis."""
        rounds = self.cylinders
        if len({surface.hollow for surface in rounds.items}) < 2:
            return False
        directions = [*rounds.axes, *self.planes.axes, *(rounds.centres - rounds.centres[0])]
        return bool(abs(np.cross(directions, rounds.axes[0])).max() < 10**-_DIGITS)


class SurfaceReader:
    """Recognises the faces of each source shape once, however many links show it."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._recognised = cache(lambda obj: _recognised(local_shape(obj)))

    def read(self, member: Member, body: Body) -> PartSurfaces | None:
        """None for a part without a solid."""
        surfaces, boxes = [], []
        for path, whole in part_shapes(self._structure, member):
            obj, frame = whole.holder
            if object_tree.is_reference_geometry(obj) or not obj.Shape.countElement("Solid"):
                continue
            if np.allclose(object_tree.rigid(frame), frame):
                found, box = self._recognised(obj)
            else:
                (found, box), frame = _recognised(placed_shape(obj, frame)), np.eye(4)
            surfaces += [_placed(surface, frame, path) for surface in found]
            boxes.append(_placed_box(box, frame))
        if not boxes:
            return None
        sets = (SurfaceSet.of(surfaces, kind) for kind in ("cylinder", "sphere", "plane"))
        return PartSurfaces(member, body, bounds(np.array(boxes)), *sets)


def _placed_box(box: Array, frame: Transform) -> Array:
    return bounds(transform_points(frame, box[_CORNERS, range(3)]))


def _placed(surface: Surface, frame: Transform, path: str) -> Surface:
    return replace(
        surface,
        centre=transform_points(frame, surface.centre),
        axis=frame[:3, :3] @ surface.axis,
        box=_placed_box(surface.box, frame),
        subname=path + surface.subname,
        frame=frame,
    )


def _recognised(shape: Part.Shape) -> tuple[list[Surface], Array]:
    """A shape's surfaces, and its box. Exporters cut a cylinder into several faces, which count as one."""
    surfaces: list[Surface] = []
    cylinders: dict[tuple[float, ...], list[tuple[Surface, float]]] = {}
    for number, face in enumerate(shape.Faces, start=1):
        with suppress(*shape_errors()):
            is_simple = SURFACE_KINDS.get(face.Surface.TypeId) in ("cylinder", "sphere", "plane")
            if not (is_simple and (found := recognise(face))):
                continue
            centre, axis = np.array(found.centre), np.array(found.axis)
            sizes = found.radius, found.length, found.hollow
            sides = cache(partial(_sides, face))
            surface = Surface(found.kind, centre, axis, *sizes, box_of(face), f"Face{number}", sides)
            if found.kind != "cylinder":
                surfaces.append(surface)
                continue
            line = *(centre - axis * (centre @ axis)), *np.outer(axis, axis).ravel(), found.radius
            start, end = face.ParameterRange[:2]
            cylinders.setdefault((*np.round(line, _DIGITS), found.hollow), []).append((surface, end - start))
    for pieces in cylinders.values():
        surfaces += _joined(pieces)
    return surfaces, box_of(shape)


def _joined(pieces: list[tuple[Surface, float]]) -> list[Surface]:
    """The stretches of one cylinder that wrap far enough. Each piece comes with the angle that it wraps."""
    point, axis = pieces[0][0].centre, pieces[0][0].axis
    stretches: list[list[tuple[Surface, float]]] = []
    reached = -math.inf
    for piece in sorted(pieces, key=lambda piece: piece[0].span(point, axis)):
        low, high = piece[0].span(point, axis)
        if low > reached + 10**-_DIGITS:
            stretches.append([])
        stretches[-1].append(piece)
        reached = max(reached, high)
    joined = []
    for stretch in stretches:
        spans = np.array([surface.span(point, axis) for surface, _ in stretch])
        low, high = spans.min(), spans.max()
        if sum(wrap for _, wrap in stretch) >= _LEAST_WRAP:
            largest = max(stretch, key=lambda piece: piece[0].length * piece[1])[0]
            box = bounds(np.array([surface.box for surface, _ in stretch]))
            joined.append(
                replace(largest, centre=point + axis * (low + high) / 2, length=high - low, box=box)
            )
    return joined


def _sides(face: Part.Face) -> Array:
    sides = [np.empty((0, 2, 3))]
    for edge in face.Edges:
        with suppress(*shape_errors()):
            is_straight = edge.Curve.TypeId == "Part::GeomLine"
            points = points_of(edge.discretize(2 if is_straight else _POINTS_ON_A_CURVE))
            sides.append(np.stack([points[:-1], points[1:]], axis=1))
    return np.concatenate(sides)
