"""The pitch circles and spans of a transmission, and how they move with its line of centres."""

from __future__ import annotations

import math
from typing import TypeGuard

import numpy as np

from ..spatial import Array, Transform
from ..spatial.transforms import inverse, rotate, transform_points
from ..spatial.vec3 import angle_between, minus, normals
from ..spatial.vectors import across, as_vec, cross, unit
from .couplings import Belt, RackPinion, Transmission, WheelPair
from .mesh_geometry import Shaft, belt_spans

_SIDES = 48  # of a circle


def has_mesh(joint: object) -> TypeGuard[Transmission]:
    """Whether it is a transmission whose wheels push or pull on each other somewhere."""
    return isinstance(joint, Transmission) and not joint.is_gearbox and any(joint.mesh.force)


def pitch_circles(joint: Transmission) -> list[tuple[int, Shaft, float]]:
    """For each wheel: the number of its body, its axis through its centre, and its radius."""
    mesh = joint.mesh
    assert isinstance(joint, WheelPair | RackPinion)
    shafts = joint.shafts if isinstance(joint, WheelPair) else (None, Shaft(joint.point2, joint.axis2))
    return [
        (side, shaft._replace(point=minus(mesh.point, shaft.radial(mesh.point))), mesh.radii[side])
        for side, shaft in enumerate(shafts)
        if shaft
    ]


def outlines(joint: Transmission) -> list[Array]:
    """Polylines at time zero: the pitch circles, and a belt's spans or a piece of a rack's pitch line."""
    angles = np.linspace(0, math.tau, _SIDES + 1)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    lines = [radius * ring @ normals(shaft.axis) + shaft.point for _, shaft, radius in pitch_circles(joint)]
    if isinstance(joint, RackPinion):
        lines.append(np.outer((-1, 1), joint.axis) * joint.mesh.radii[1] + joint.mesh.point)
    return lines + [np.array(span) for span in (belt_spans(joint.mesh) if isinstance(joint, Belt) else ())]


def wrap_angles(belt: Belt) -> list[float]:
    """How far the belt reaches round each pulley, rad."""
    spans = np.array(belt_spans(belt.mesh))
    pull = unit(spans[:, 1] - spans[:, 0]).sum(axis=0)
    return [
        2 * angle_between(shaft.radial(as_vec(spans[0, side])), as_vec(pull if side else -pull))
        for side, shaft, _ in pitch_circles(belt)
    ]


def mesh_moves(joint: Transmission, first: Transform, second: Transform) -> Transform:
    """The displacement of the pitch point and of a belt's spans, which turn with neither body.

    `first` and `second` are the displacements of the bodies since time zero. They may be stacks.
    """
    return _frame(joint, first, second) @ inverse(_frame(joint, np.eye(4), np.eye(4)))


def _frame(joint: Transmission, first: Transform, second: Transform) -> Transform:
    """At the second wheel's centre, with z along the first axis and x along the line of centres."""
    assert isinstance(joint, WheelPair | RackPinion)
    origin, z = transform_points(second, joint.point2), rotate(first, joint.axis)
    if isinstance(joint, RackPinion):
        x = rotate(second, joint.axis2)
    else:
        x = origin - transform_points(first, joint.point)
    x = unit(across(x, z))
    frames = np.zeros((*origin.shape[:-1], 4, 4))
    frames[..., :3, :], frames[..., 3, 3] = np.stack([x, cross(z, x), z, origin], axis=-1), 1.0
    return frames
