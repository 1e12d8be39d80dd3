"""Finds the faces on which a load bears. All is in the part's own axes, in m."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ...spatial import Array
from ...spatial.vec3 import cross, dot, minus, norm
from ...spatial.vectors import unit
from ...units.formatting import format_quantity
from ..geometry.brep import bounds, box_of, edge_points, shape_errors
from ..geometry.element_geometry import shape_geometry
from ..geometry.shape_recognition import Primitive, recognise
from ..internal_units import MM, point_of, vector_of
from ..measuring.bearings import PLAY
from ..session import Part
from .applied_loads import AppliedLoad
from .face_splitting import FaceSplitter, LoadRegion
from .mesh_faces import PitchPoint, Wrap, flank_region, wrap_region

_PARALLEL = 1 - 1e-6  # the cosine of about 0.1 degree
_SIX_WAYS = (*np.eye(3), *-np.eye(3))
# A pin bears on one half of its bore while its moment is below this share of force times radius.
_ONE_SIDED = 0.35
_ON_AXIS = 0.02  # of its radius; a round face this near to a joint's axis is its pin or its bore
_RADIAL = 0.7  # a force with a larger share across the axis presses on one side of the bore
_ENGAGED = 1e-6  # m; cylinders that overlap by less only meet end to end
_STRIP = 0.2  # of the smaller pitch radius, to each side of the pitch point
_MOST_FREEDOMS = 4  # of a joint that has a seat: a ball in a tube
_MOST_TOUCHES = 24  # of a patch, whose faces are sought
_OUTSIDE = 0.01  # of the thickness
_FUZZ = 1e-4  # mm; the tolerance of the boolean between two faces that were moved into one plane


class LoadRegionFinder:
    def __init__(
        self, splitter: FaceSplitter, mates: Callable[[str], list[Part.Solid]], checkpoint: Callable[[], None]
    ) -> None:
        """`mates` gives the solids of another body, where they are at the instant."""
        self._splitter, self._mates, self._checkpoint = splitter, mates, checkpoint
        self._primitives = _primitive_faces(splitter.faces)
        self.thickness = 4 * abs(splitter.solid.Volume) / splitter.solid.Area * MM
        self.warnings: list[str] = []
        self._fitting: dict[str, list[Primitive]] = {}
        self._reach = splitter.solid.BoundBox
        self._reach.enlarge(2 * PLAY / MM)
        # Both by the identity of a mate, since many joints may lead to one body.
        self._contacts: dict[tuple[int, int], list[Array]] = {}
        self._distances: dict[tuple[int, bytes], float] = {}

    def of(self, load: AppliedLoad) -> LoadRegion:
        """The faces that a joint's other side bears on; else a patch of those nearest to the load."""
        if isinstance(load.seat, Wrap):
            return wrap_region(self._splitter, load.seat, load.wrench(load.point)) or self._nearest(load)
        if load.seat:
            return flank_region(self._splitter, load.seat, load.force) or self._pitch_strip(load, load.seat)
        if load.touches is not None:
            return self._pressed(load.touches)
        return self.of_joint(load) or self._nearest(load)

    def of_joint(self, load: AppliedLoad) -> LoadRegion | None:
        """A joint's pin or bore, or the faces that lie against its other side; None if there are none."""
        if (joint := load.joint) is None or joint.dof > _MOST_FREEDOMS:
            return None
        mates = self._mate_faces(load.source)
        if load.neighbours:  # of three bearings in one housing, each joint has its own
            mates = [mate for mate in mates if self._is_nearest(load, mate)]
        is_round = load.axis is not None or joint.type == "spherical"
        return (self._pin(load, mates) if is_round else None) or self._touching(load, mates)

    def _mate_faces(self, body: str) -> list[Primitive]:
        """Those that fit any of the part's."""
        if body not in self._fitting:
            reach = self._reach
            solids = (solid for solid in self._mates(body) if reach.intersect(solid.BoundBox))
            near = [face for solid in solids for face in solid.Faces if reach.intersect(face.BoundBox)]
            mates, own = _primitive_faces(near).values(), self._primitives.values()
            self._fitting[body] = [mate for mate in mates if any(_fits(face, mate) for face in own)]
        return self._fitting[body]

    def _is_nearest(self, load: AppliedLoad, mate: Primitive) -> bool:
        own, *others = (self._distance(mate, point) for point in (load.point, *load.neighbours))
        return bool(own <= min(others) + self.thickness / 4)

    def _distance(self, mate: Primitive, point: Array) -> float:
        if (key := (id(mate), point.tobytes())) not in self._distances:
            self._checkpoint()
            self._distances[key] = mate.face.distToShape(Part.Vertex(vector_of(point)))[0] * MM
        return self._distances[key]

    def _pressed(self, touches: Array) -> LoadRegion:
        """The faces that another solid presses on, as far as its points reach and a little more."""
        faces, places = [], touches[:, 0]
        for place, normal in touches[:: math.ceil(len(touches) / _MOST_TOUCHES)]:
            # From just outside, a face that lies flat against the other solid is nearer than its neighbours.
            outside = Part.Vertex(vector_of(place - _OUTSIDE * self.thickness * normal))
            inward = _OUTSIDE * self.thickness * unit(places.mean(axis=0) - place)
            outside.translate(vector_of(inward - normal * (normal @ inward)))
            self._checkpoint()
            distances = np.array([face.distToShape(outside)[0] for face in self._splitter.faces])
            faces += np.flatnonzero(distances <= 1.02 * distances.min()).tolist()
        region = LoadRegion(list(dict.fromkeys(faces)), spot=_grown(bounds(places), self.thickness / 4))
        for way in _SIX_WAYS:
            margin = max(self.thickness / 4 - np.ptp(places @ way) / 2, 0.0)
            self._trim(region, way, (places @ way).min() - margin, self.thickness / 8)
        return region

    def _pitch_strip(self, load: AppliedLoad, pitch: PitchPoint) -> LoadRegion:
        """On a wheel with no teeth: a strip across its rim, as wide as a tooth or two."""
        region = self._nearest(load, is_trimmed=False)
        tangent, reach = np.cross(pitch.apart, pitch.along), _STRIP * pitch.radius
        sizes = (tangent, reach), (pitch.apart, pitch.radius / 2), (pitch.along, pitch.half_width)
        for way, size in ((sign * way, size) for way, size in sizes for sign in (1, -1)):
            self._trim(region, way, float(load.point @ way) - size, size / 4)
        return region

    def _pin(self, load: AppliedLoad, mates: list[Primitive]) -> LoadRegion | None:
        axis = np.zeros(3) if load.axis is None else load.axis

        def is_about(face: Primitive) -> bool:
            arm = np.subtract(face.centre, load.point)
            is_round = face.kind == "cylinder" and float(abs(axis @ face.axis)) > _PARALLEL
            is_round |= face.kind == "sphere" and load.axis is None
            return is_round and float(np.linalg.norm(arm - axis * (axis @ arm))) < _ON_AXIS * face.radius

        own = {index: face for index, face in self._primitives.items() if is_about(face)}
        fits = [(i, mate) for i, face in own.items() for mate in filter(is_about, mates) if _fits(face, mate)]
        if fits:
            faces = list(dict.fromkeys(index for index, _ in fits))
        elif own and (smallest := min(face.radius for face in own.values())) < self._splitter.size / 4:
            faces = [index for index, face in own.items() if face.radius < 1.001 * smallest]
        else:
            return None
        region, first = LoadRegion(faces), own[faces[0]]
        levels = np.concatenate([self._splitter.points[index] @ axis for index in faces])
        low, high = levels.min(), levels.max()
        if fits and load.axis is not None:
            ends = [axis @ mate.centre + side * mate.length / 2 for _, mate in fits for side in (-1, 1)]
            low, high = max(low, min(ends)), min(high, max(ends))
            region.bounds += [self._splitter.cut(region, axis, low), self._splitter.cut(region, -axis, -high)]
            for index, mate in fits:
                region.mates.append(mate.face)
                points = self._splitter.points[index]
                levels, half = (points - mate.centre) @ axis, mate.length / 2
                region.contacts.append((index, points + np.outer(levels.clip(-half, half) - levels, axis)))
        middle = load.point + axis * ((low + high) / 2 - axis @ load.point)
        moment, force = np.split(load.wrench(middle), 2)
        radial = force - axis * (axis @ force)
        press = np.linalg.norm(radial)
        is_radial = (
            press > _RADIAL * np.linalg.norm(force)
            and np.linalg.norm(moment) < _ONE_SIDED * press * first.radius
        )
        if is_radial and len({own[index].hollow for index in faces}) == 1:
            side = radial / press * (1 if first.hollow else -1)
            region.bounds.append(self._splitter.cut(region, side, side @ middle))
        return region

    def _touching(self, load: AppliedLoad, mates: list[Primitive]) -> LoadRegion | None:
        """The faces that lie against the other side's, as far as those reach."""
        contacts, bearing = [], []
        for index, face in self._primitives.items():
            self._checkpoint()
            for mate in mates:
                if _fits(face, mate) and (shared := self._shared(index, mate)):
                    contacts += [(index, points) for points in shared]
                    bearing.append(mate.face)
        if not contacts:
            return None
        faces, points = list(dict.fromkeys(i for i, _ in contacts)), np.vstack([each for _, each in contacts])
        region = LoadRegion(faces, contacts=contacts, mates=bearing, spot=bounds(points))
        for way in _SIX_WAYS:
            self._trim(region, way, (points @ way).min(), 0.05 * np.ptp(points @ way))
        return region

    def _shared(self, index: int, mate: Primitive) -> list[Array]:
        """Points round each piece of the contact area of a face and a mate that fits it."""
        face, key = self._primitives[index], (index, id(mate))
        if key not in self._contacts:
            pieces = [min(face, mate, key=lambda primitive: primitive.length).face]
            if face.kind == "plane":
                moved = mate.face.translated(vector_of(np.array(face.axis) * -face.gap_to(mate)))
                near = self._splitter.perforated[index].within(_grown(box_of(moved), PLAY))
                try:
                    pieces = near.common(moved, _FUZZ).Faces
                except shape_errors():
                    pieces = []
            self._contacts[key] = [edge_points(piece.Edges, 13) for piece in pieces]
        return self._contacts[key]

    def _trim(self, region: LoadRegion, way: Array, level: float, margin: float) -> None:
        """Cut off what lies below a level along a direction, if it reaches more than `margin` below."""
        if min((self._splitter.points[index] @ way).min() for index in region.faces) < level - margin:
            region.bounds.append(self._splitter.cut(region, way, level))

    def _nearest(self, load: AppliedLoad, is_trimmed: bool = True) -> LoadRegion:
        vertex, found = Part.Vertex(vector_of(load.point)), []
        for face in self._splitter.faces:
            self._checkpoint()
            distance, points, _ = face.distToShape(vertex)
            found.append((distance * MM, np.array(point_of(points[0][0]))))
        least = min(distance for distance, _ in found)
        about_as_near = 1.02 * least + 1e-3 * self.thickness  # so that a load on an edge has both faces
        faces = [i for i, (distance, _) in enumerate(found) if distance <= about_as_near]
        places = np.array([found[index][1] for index in faces])
        hole = next(
            (self._primitives[i] for i in faces if i in self._primitives and self._primitives[i].hollow), None
        )
        if hole and math.dist(hole.centre, load.point) < 0.1 * hole.radius:
            return LoadRegion(faces)
        if least > max(2 * self.thickness, 0.1 * self._splitter.size):
            self.warnings.append(
                f"'{load.name}' acts {format_quantity(least, 'm', 3)} from the part's surface. "
                "It is carried over to the nearest faces, with the moment that this takes."
            )
        reach = max(self.thickness / 2, least)
        region = LoadRegion(faces, spot=_grown(bounds(places), reach) if is_trimmed else None)
        for way in _SIX_WAYS if is_trimmed else ():
            self._trim(region, way, (places @ way).min() - reach, reach / 2)
        return region


def _primitive_faces(faces: list[Part.Face]) -> dict[int, Primitive]:
    kinds = ("plane", "cylinder", "sphere")
    found = {i: recognise(face) for i, face in enumerate(faces) if shape_geometry(face).kind in kinds}
    return {index: face for index, face in found.items() if face}


def _fits(face: Primitive, mate: Primitive) -> bool:
    """Whether two faces are opposed across no more than the play of a loose fit."""
    if face.kind != mate.kind:
        return False
    axis, arm = face.axis, minus(mate.centre, face.centre)
    if face.kind == "plane":
        return dot(axis, mate.axis) < -_PARALLEL and abs(dot(axis, arm)) < PLAY
    if face.hollow == mate.hollow or abs(face.radius - mate.radius) > PLAY:
        return False
    if face.kind == "sphere":
        return norm(arm) < PLAY
    is_coaxial = abs(dot(axis, mate.axis)) > _PARALLEL and norm(cross(axis, arm)) < PLAY
    return is_coaxial and abs(dot(axis, arm)) < (face.length + mate.length) / 2 - _ENGAGED


def _grown(box: Array, margin: float) -> Array:
    return box + np.array([[-margin], [margin]])
