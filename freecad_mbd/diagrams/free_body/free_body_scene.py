"""The geometry of a free-body diagram: the bodies' shapes, the symbols of their supports, and the view."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...analysis.kinetostatics.body_loads import BodyLoad
from ...analysis.kinetostatics.snapshot import Snapshot
from ...engine.state_contacts import contact_state
from ...errors import InputError
from ...model.joints import Joint
from ...render.body_shapes import BodyShape, Outline, given_shape, sketched_shape
from ...render.camera import Camera, Subject, choose_view
from ...render.figure import Ray
from ...spatial import Array
from ...spatial.subspaces import NOISE
from ...spatial.twists import ANGULAR, LINEAR
from ...spatial.vectors import norms, unit

AT_REST = 1e-12  # m/s or m/s^2: a smaller rate has no direction


@dataclass
class Scene:
    shapes: list[BodyShape]
    pins: list[Array]
    guides: list[Ray]  # along the sliding
    surfaces: list[Ray]  # along the normal towards the free body
    camera: Camera
    is_face_on: bool  # to the plane of the motion or of the loads


def scene_of(
    snapshot: Snapshot, names: list[str], loads: list[BodyLoad], outlines: Mapping[str, Outline] | None
) -> Scene:
    """`loads` are all the loads on the named bodies, also those from each other."""
    if not isinstance(outlines, Mapping | None):
        raise InputError(f"Give outlines as a dictionary by the bodies' names, not {outlines!r:.60}.")
    shapes = [_shape(snapshot, name, loads, (outlines or {}).get(name, ())) for name in names]
    pins, guides, axes = [], [], []
    members = {body.name for body in snapshot.model.bodies if snapshot.owner(body.name) in names}
    for link in snapshot.links:
        twists = list(snapshot.state.motion_subspace(link).values())
        if (link.first in members or link.second in members) and len(twists) <= 3:
            turns = [unit(twist[ANGULAR]) for twist in twists if twist[ANGULAR].any()]
            slides = [unit(twist[LINEAR]) for twist in twists if not twist[ANGULAR].any()]
            pins += [snapshot.state.joint_point(link)] * bool(turns)
            guides += [(snapshot.state.joint_point(link), slide) for slide in slides if len(slides) == 1]
            axes += turns * (len(turns) == 1)
    surfaces = [
        (touch.point, touch.normal * (1 if contact.body in members else -1))
        for contact in snapshot.model.contacts
        if (contact.body in members) != (contact.other in members)
        for touch in contact_state(snapshot.state, contact).closed
    ]
    subject = _subject(snapshot, names, [load for load in loads if load.source not in names], axes)
    return Scene(
        shapes, pins, guides, surfaces, *choose_view(subject, -unit(np.array(snapshot.model.gravity)))
    )


def _shape(snapshot: Snapshot, name: str, loads: list[BodyLoad], outline: Outline) -> BodyShape:
    shape = given_shape(
        name, outline, snapshot.state.pose(name) @ snapshot.model.body(name).closing_transform
    )
    if shape is None:
        joints = [link.element for link in snapshot.links if isinstance(link.element, Joint)]
        if snapshot.system.elastic:
            joints = [joint.replace(bodies=tuple(map(snapshot.owner, joint.bodies))) for joint in joints]
        own = (load for load in loads if load.body == name and not load.is_body_force)
        points = [(load.name, np.array(load.point)) for load in own if load.source or any(load.force)]
        shape = sketched_shape(snapshot.model, name, joints, snapshot.state.pose, points)
    shape.centre_of_mass = snapshot.bodies[name].position if snapshot.bodies[name].mass else None
    return shape


def _directions(vectors: Array, floor: float) -> Array:
    """The directions of those of a stack of vectors that are longer than `floor`."""
    return unit(vectors[norms(vectors) > floor])


def _subject(snapshot: Snapshot, names: list[str], loads: list[BodyLoad], joint_axes: list[Array]) -> Subject:
    points, forces, couples = np.reshape([(a.point, a.force, a.moment) for a in loads], (-1, 3, 3)).swapaxes(
        0, 1
    )
    states = [snapshot.bodies[name] for name in names]
    linear = np.reshape([(state.velocity, state.acceleration) for state in states], (-1, 3))
    angular = (
        np.reshape([(state.angular_velocity, state.angular_acceleration) for state in states], (-1, 3))
        * snapshot.length
    )
    least_rate = NOISE * np.abs([linear, angular]).max() + AT_REST
    largest = norms(forces).max(initial=0.0)
    # Couples that are only the round-off of the forces' moments must stay small.
    usual_couple = norms(couples).max(initial=0.0) + 10 * NOISE * largest * snapshot.length
    surroundings = [state.position for state in snapshot.bodies.values() if state.mass]
    return Subject(
        points=points if loads else states[0].position[None],
        surroundings=np.array(
            [*surroundings, *map(snapshot.state.joint_point, snapshot.system.topology.links)]
        ),
        rotations=np.vstack([_directions(angular, least_rate), *joint_axes]),
        translations=_directions(linear, least_rate),
        forces=_directions(forces, NOISE * largest),
        couples=couples / (usual_couple or 1.0),
    )
