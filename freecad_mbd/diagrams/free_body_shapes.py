"""The geometry of a free-body diagram: the bodies' shapes, the symbols of their supports, and the view."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..model.joints import Joint
from ..render.body_shapes import BodyShape, Outline, given_shape, sketched_shape
from ..render.camera import Camera, Subject, choose_view
from ..render.figure import Ray
from ..spatial import Array
from ..spatial.subspaces import NOISE
from ..spatial.vectors import norms, unit
from .applied_wrenches import Action
from .snapshot import Instant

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
    instant: Instant, names: list[str], actions: list[Action], outlines: Mapping[str, Outline] | None
) -> Scene:
    """`actions` are all the loads on the named bodies, also those from each other."""
    if not isinstance(outlines, Mapping | None):
        raise InputError(f"Give outlines as a dictionary by the bodies' names, not {outlines!r:.60}.")
    shapes = [_shape(instant, name, actions, (outlines or {}).get(name, ())) for name in names]
    pins, guides, axes = [], [], []
    for link in instant.links:
        twists = list(instant.twists(link).values())
        if (link.first in names or link.second in names) and len(twists) <= 3:
            turns = [unit(twist[3:]) for twist in twists if twist[3:].any()]
            slides = [unit(twist[:3]) for twist in twists if not twist[3:].any()]
            pins += [instant.centre(link)] * bool(turns)
            guides += [(instant.centre(link), slide) for slide in slides if len(slides) == 1]
            axes += turns * (len(turns) == 1)
    surfaces = [
        (touch.point, touch.normal * (1 if contact.body in names else -1))
        for contact in instant.model.contacts
        if (contact.body in names) != (contact.other in names)
        for touch in instant.touches(contact)
    ]
    subject = _subject(instant, names, [action for action in actions if action.source not in names], axes)
    return Scene(
        shapes, pins, guides, surfaces, *choose_view(subject, -unit(np.array(instant.model.gravity)))
    )


def _shape(instant: Instant, name: str, actions: list[Action], outline: Outline) -> BodyShape:
    shape = given_shape(name, outline, instant.result.displacements(name)[instant.index])
    if shape is None:
        joints = [link.element for link in instant.links if isinstance(link.element, Joint)]
        own = (
            action for action in actions if action.body == name and action.kind not in ("weight", "inertia")
        )
        points = [
            (action.name, np.array(action.point)) for action in own if action.source or any(action.force)
        ]
        shape = sketched_shape(instant.model, name, joints, instant.displacement, points)
    shape.centre_of_mass = instant.bodies[name].point if instant.bodies[name].mass else None
    return shape


def _directions(vectors: Array, floor: float) -> Array:
    """The directions of those of a stack of vectors that are longer than `floor`."""
    return unit(vectors[norms(vectors) > floor])


def _subject(instant: Instant, names: list[str], actions: list[Action], joint_axes: list[Array]) -> Subject:
    points, forces, couples = np.reshape(
        [(a.point, a.force, a.moment) for a in actions], (-1, 3, 3)
    ).swapaxes(0, 1)
    states = [instant.bodies[name] for name in names]
    linear = np.reshape([(state.velocity, state.acceleration) for state in states], (-1, 3))
    angular = np.reshape([(state.spin, state.alpha) for state in states], (-1, 3)) * instant.length
    least_rate = NOISE * np.abs([linear, angular]).max() + AT_REST
    largest = norms(forces).max(initial=0.0)
    # Couples that are only the round-off of the forces' moments must stay small.
    usual_couple = norms(couples).max(initial=0.0) + 10 * NOISE * largest * instant.length
    surroundings = [state.point for state in instant.bodies.values() if state.mass]
    return Subject(
        points=points if actions else states[0].point[None],
        surroundings=np.array([*surroundings, *map(instant.centre, instant.system.topology.links)]),
        rotations=np.vstack([_directions(angular, least_rate), *joint_axes]),
        translations=_directions(linear, least_rate),
        forces=_directions(forces, NOISE * largest),
        couples=couples / (usual_couple or 1.0),
    )
