"""Where a model's points, arrows, springs and friction sites are at each frame of its result. SI units."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..engine.layout.cable_geometry import Route, moved_cable
from ..errors import InputError
from ..model import Belt, Cable, Drag, Force, Model, Payload, SpringDamper, Torque
from ..model.contacts import Contact, Pair
from ..model.couplings import Transmission
from ..model.forces import LineLoad
from ..model.mesh_geometry import belt_spans
from ..model.mesh_outlines import has_mesh, mesh_moves
from ..model.parameters import GROUND, Element
from ..model.solids import SolidContact
from ..results.solid_contacts import FORCE, SAMPLE
from ..spatial import Vec
from ..spatial.transforms import transform_points
from ..spatial.vec3 import ZERO
from ..spatial.vectors import across, dot, unit

if TYPE_CHECKING:
    from ..results.result import Result
    from ..spatial import Array

APART, SLIPPING, STUCK = range(3)
_PARALLEL = 1e-6  # rad; a circle that is tilted less lies flat, and touches at its centre
_TAUT = 1e-6  # the slack that is none, as a share of a cable's length
_TOUCHING = 1e-4  # of a contact's extent; points with gaps that differ less touch together


class Arrow(NamedTuple):
    points: Array  # (frames, 3)
    vectors: Array


class Spring(NamedTuple):
    starts: Array
    ends: Array
    is_coiled: bool


class FrictionMark(NamedTuple):
    name: str
    points: Array
    states: Array  # APART, SLIPPING or STUCK


class OverlayGeometry:
    def __init__(self, model: Model, result: Result) -> None:
        self.model, self.result = model, result
        self._moves = {GROUND: np.broadcast_to(np.eye(4), (len(result.time), 4, 4))}
        # Those of solids have points of their own at each frame.
        self._contacts = [contact for contact in model.contacts if not isinstance(contact, SolidContact)]

    def move(self, body: str) -> Array:
        """The transforms from a body's pose in the model to each frame."""
        if body not in self._moves:
            closing = self.model.body(body).closing_transform
            self._moves[body] = self.result.displacements(body) @ np.linalg.inv(closing)
        return self._moves[body]

    def point(self, body: str, point: Vec) -> Array:
        return self.move(body)[:, :3] @ np.array([*point, 1.0])

    def direction(self, body: str, direction: Vec) -> Array:
        return self.move(body)[:, :3, :3] @ np.array(direction)

    def probes(self) -> list[Array]:
        return [self.point(probe.body, probe.point) for probe in self.model.probes]

    @cached_property
    def forces(self) -> list[Arrow]:
        """What acts on the second body of each joint, on the body of each contact, and is applied."""
        arrows = list(self._joint_loads("force"))
        for contact in self._contacts:
            arrows += self._arrow(self._contact_point(contact), self._vector(contact, "force."))
        for path in (path for path in self.model.paths if not path.by):
            arrows += self._arrow(self.point(path.body, path.point), self._vector(path, "force."))
        for load in self.model.forces:
            if isinstance(load, Force):
                arrows += self._arrow(self.point(load.body, load.point), self._directed(load, "force"))
            elif isinstance(load, Drag):
                arrows += self._arrow(self.point(load.body, load.point), self._drag(load))
        return arrows

    @cached_property
    def torques(self) -> list[Arrow]:
        arrows = list(self._joint_loads("moment"))
        for load in self.model.forces:
            if isinstance(load, Torque) and load.body != GROUND:
                centre = self.point(load.body, self.model.body(load.body).com)
                arrows += self._arrow(centre, self._directed(load, "torque"))
        return arrows

    @cached_property
    def velocities(self) -> list[Arrow]:
        """Of the centres of mass and the probes."""
        places: list[tuple[Element, str, Vec]] = [(body, body.name, body.com) for body in self.model.bodies]
        places += [(probe, probe.body, probe.point) for probe in self.model.probes]
        arrows = []
        for element, body, point in places:
            arrows += self._arrow(self.point(body, point), self._vector(element, "v"))
        return arrows

    @cached_property
    def springs(self) -> list[Spring]:
        springs = []
        for load in self.model.forces:
            if isinstance(load, LineLoad):
                start, end = map(self.point, load.bodies, load.points)
                springs.append(
                    Spring(start, end, isinstance(load, SpringDamper) and load.acts != "stretched")
                )
        return springs + [Spring(*span, False) for spans in self._spans.values() for span in spans]

    @cached_property
    def _spans(self) -> dict[str, list[tuple[Array, Array]]]:
        """For each belt, where its two spans leave the first pulley and the second."""
        belts = [joint for joint in self.model.joints if isinstance(joint, Belt) and has_mesh(joint)]
        return {
            belt.name: [(self._in_mesh(belt, a), self._in_mesh(belt, b)) for a, b in belt_spans(belt.mesh)]
            for belt in belts
        }

    def _in_mesh(self, joint: Transmission, point: Vec) -> Array:
        return transform_points(mesh_moves(joint, *map(self.move, joint.bodies)), point)

    def _mesh_forces(self, joint: Transmission) -> list[Arrow]:
        """The tooth force at the pitch point, or the pull of each span where it leaves the second pulley."""
        if not isinstance(joint, Belt):
            return self._arrow(self._in_mesh(joint, joint.mesh.point), self._vector(joint, "force."))
        tight, slack = self._channel(joint, "tight"), self._channel(joint, "slack")
        moment = self._vector(joint, "moment.")
        if tight is None or slack is None or moment is None:
            return []
        is_forwards = dot(moment, self.direction(joint.bodies[1], joint.axis2)) > 0
        tensions = np.where(is_forwards, [tight, slack], [slack, tight])
        return [
            arrow
            for (start, end), tension in zip(self._spans[joint.name], tensions, strict=True)
            for arrow in self._arrow(end, tension[:, None] * unit(start - end))
        ]

    @cached_property
    def _cables(self) -> list[Cable]:
        return [Route(load).with_given_wraps() for load in self.model.forces if isinstance(load, Cable)]

    def cables(self, frame: int) -> Iterator[tuple[Array, bool]]:
        """The points along each cable that acts, and whether it is taut."""
        for cable in self._cables:
            length, slack = self._channel(cable, "length"), self._channel(cable, "slack")
            if length is not None and slack is not None and length[frame] > 0:
                moved = moved_cable(cable, lambda body: self.move(body)[frame])
                try:
                    points = Route(moved).polyline()
                except InputError:  # the ends of a slack one may meet
                    points = np.array([waypoint.point for waypoint in moved.route])
                yield points, bool(slack[frame] <= _TAUT * length[frame])

    def payloads(self, frame: int) -> Iterator[Array]:
        """Where those are that are being carried."""
        for load in self.model.forces:
            masses = self._channel(load, "mass") if isinstance(load, Payload) else None
            if isinstance(load, Payload) and masses is not None and masses[frame] > 0:
                yield self.move(load.body)[frame, :3] @ np.array([*load.point, 1.0])

    @cached_property
    def friction_marks(self) -> list[FrictionMark]:
        friction_marks = []
        for joint in self.model.joints:
            names = ["stuck", *(f"stuck.{freedom}" for freedom in joint.coordinates)]
            stuck = [values for name in names if (values := self._channel(joint, name)) is not None]
            if stuck and joint.friction and joint.friction.static:
                states = np.where(np.min(stuck, axis=0) > 0.5, STUCK, SLIPPING)
                centre = self.point(joint.bodies[1], joint.centre)
                points = self._in_mesh(joint, joint.mesh.point) if has_mesh(joint) else centre
                friction_marks.append(FrictionMark(joint.name, points, states))
        for contact in self._contacts:
            normal, held = self._channel(contact, "normal"), self._channel(contact, "stuck")
            if normal is not None and held is not None:
                states = np.where(held > 0.5, STUCK, np.where(normal > 0, SLIPPING, APART))
                friction_marks.append(FrictionMark(contact.name, self._contact_point(contact), states))
        return friction_marks

    def solid_contacts(self, frame: int) -> tuple[Array, Array, list[int]]:
        """The points at which solids press on each other, their forces, and whether they stick or slip."""
        found = self.result.contact_points(frame)
        index, row = self.result.channel_index, self.result.table[frame]
        states = [STUCK if row[index.column(f"{p.contact}.stuck")] > 0.5 else SLIPPING for p in found]
        points, forces = [p.position for p in found], np.nan_to_num([p.force for p in found])
        return np.reshape(points, (-1, 3)), np.reshape(forces, (-1, 3)), states

    @cached_property
    def solids_extent(self) -> float:
        """The diagonal of a box round all solids at the start, the ground's too."""
        placed = [transform_points(s.placement.transform, s.shape.vertices) for s in self.model.solids]
        return float(np.linalg.norm(np.ptp(np.vstack(placed), axis=0))) if placed else 0.0

    def solid_force_peaks(self) -> Array:
        """The greatest force at any point of solids, for each frame in which they touch."""
        rows, peaks = self.result.solids.points, np.zeros(len(self.result.time))
        sizes = np.linalg.norm(np.nan_to_num(rows[:, FORCE], posinf=0.0, neginf=0.0), axis=1)
        np.maximum.at(peaks, rows[:, SAMPLE].astype(int), sizes)
        return peaks[peaks > 0]

    def _channel(self, element: Element, quantity: str) -> Array | None:
        # By the alias first: where two elements share a label, the channels of one have a suffix.
        owner = self.result.channel_index.aliases.get(element.alias, [element.name])[0]
        name = f"{owner}.{quantity}"
        if name not in self.result:
            return None
        return self.result[name]

    def _vector(self, element: Element, prefix: str) -> Array | None:
        parts = [values for axis in "xyz" if (values := self._channel(element, prefix + axis)) is not None]
        return np.column_stack(parts) if len(parts) == 3 else None

    def _arrow(self, points: Array, vectors: Array | None) -> list[Arrow]:
        return [] if vectors is None else [Arrow(points, np.nan_to_num(vectors, posinf=0.0, neginf=0.0))]

    def _joint_loads(self, load: str) -> Iterator[Arrow]:
        for joint in self.model.joints:
            if has_mesh(joint):  # where its force acts there is no moment to show
                yield from self._mesh_forces(joint) if load == "force" else ()
            else:
                centre = self.point(joint.bodies[1], joint.centre)
                yield from self._arrow(centre, self._vector(joint, f"{load}."))

    def _directed(self, load: Force | Torque, quantity: str) -> Array | None:
        sizes = self._channel(load, quantity)
        if sizes is None:
            return None
        return sizes[:, None] * unit(self.direction(load.body if load.follows else GROUND, load.vector))

    def _drag(self, load: Drag) -> Array | None:
        sizes, velocity = self._channel(load, "force"), self._velocity(load.body, load.point)
        if sizes is None or velocity is None:
            return None
        return abs(sizes)[:, None] * unit(np.array(load.flow) - velocity)

    def _velocity(self, name: str, point: Vec) -> Array | None:
        if name == GROUND:
            return None
        body = self.model.body(name)
        velocity, spin = self._vector(body, "v"), self._vector(body, "w")
        if velocity is None or spin is None:
            return None
        return velocity + np.cross(spin, self.point(name, point) - self.point(name, body.com))

    def _contact_point(self, contact: Contact) -> Array:
        """The centroid of the points at which the shape is nearest to the surface."""
        if not contact.pairs():  # outlines touch where the run found that they do
            found = self._vector(contact, "")
            return self.point(contact.body, ZERO) if found is None else np.nan_to_num(found)
        points, gaps = map(np.array, zip(*(self._nearest(contact, p) for p in contact.pairs()), strict=True))
        reach = np.linalg.norm(np.ptp(points, axis=0), axis=1)
        near = gaps <= gaps.min(axis=0) + _TOUCHING * reach
        return (near[..., None] * points).sum(axis=0) / near.sum(axis=0)[:, None]

    def _nearest(self, contact: Contact, pair: Pair) -> tuple[Array, Array]:
        centre = self.point(contact.body, pair.centre)
        offset = centre - self.point(contact.other, pair.surface_point)
        normal = direction = self.direction(contact.other, pair.surface_direction)
        if pair.kind in ("ball", "cylinder"):
            normal = direction = np.sign(pair.surface_radius) * unit(across(offset, normal))
        elif pair.kind == "circle":
            direction = unit(across(normal, self.direction(contact.body, pair.axis)), floor=_PARALLEL)
        gap = ((offset - pair.radius * direction) * normal).sum(axis=1) - pair.surface_radius
        return centre - pair.radius * direction, gap
