"""What to draw for each body: its real shape if there is one, and else a sketch through its points."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..model import Body, Model
from ..model.body_features import curves_on
from ..model.couplings import WheelPair
from ..model.higher_pairs import HigherPair
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..spatial import Array, Transform
from ..spatial.subspaces import plane_axes
from ..spatial.transforms import rotate, transform_points
from ..spatial.vectors import WORLD_AXES, cross, norm
from .svg_canvas import on_circle

ANGLES = np.linspace(0, math.tau, 49)
CIRCLE = on_circle(ANGLES)
SLENDER = 3.0  # the ratio of its two largest radii of gyration above which a body is drawn as a bar

Outline = Array | Iterable[ArrayLike]  # triangles, n by 3 by 3, or polylines, each k by 3; in m
Displacements = Callable[[str], Transform]  # of each body and of the ground, from the start of the run


@dataclass
class BodyShape:
    """A real mesh or `curves`, and `points` and `balls` round which a hull is drawn. In world axes and m."""

    name: str
    centre_of_mass: Array | None = None  # None if it has no mass
    triangles: Array | None = None
    curves: list[Array] = field(default_factory=list)
    points: list[Array] = field(default_factory=list)
    balls: list[tuple[Array, float]] = field(default_factory=list)  # centre and radius

    def extreme_points(self) -> Array:
        """Points whose bounding box holds the shape."""
        poles = [centre + side * radius * WORLD_AXES for centre, radius in self.balls for side in (-1, 1)]
        corners = np.reshape([] if self.triangles is None else self.triangles, (-1, 3))
        return np.vstack([corners, *self.curves, *self.points, *poles])


def given_shape(name: str, outline: Outline, move: Transform) -> BodyShape | None:
    """A user's outline, moved. None if it is empty."""
    try:
        is_mesh = isinstance(outline, np.ndarray) and outline.shape[1:] == (3, 3)
        pieces = [np.array(outline, dtype=float)] if is_mesh else [np.array(p, dtype=float) for p in outline]
        if not all(p.ndim == 2 + is_mesh and p.shape[-1] == 3 and np.isfinite(p).all() for p in pieces):
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(
            f"The outline of '{name}' must be an array of triangles, n by 3 by 3, or a list of "
            "polylines, each k by 3, in m."
        ) from None
    if not (pieces := [transform_points(move, piece) for piece in pieces if len(piece)]):
        return None
    return BodyShape(name, triangles=pieces[0]) if is_mesh else BodyShape(name, curves=pieces)


def _solid_shape(model: Model, name: str, move: Transform) -> BodyShape | None:
    """The solids by which a body collides, moved from where they start. None if it has none."""
    meshes = [
        transform_points(move @ solid.placement.transform, solid.shape.vertices)[solid.shape.triangles]
        for solid in model.solids_on(name)
    ]
    return BodyShape(name, triangles=np.concatenate(meshes)) if meshes else None


def sketched_shape(
    model: Model,
    name: str,
    joints: Iterable[Joint],
    moves: Displacements,
    load_points: Iterable[tuple[str, Array]],
) -> BodyShape:
    """Its solids; or a shape that reaches to its joints, contacts and loads, and as its inertia suggests.

    `load_points` are the places where loads act on it now, each with the name of its element.
    """
    shape, move, load_points = BodyShape(name), moves(name), list(load_points)
    if solids := _solid_shape(model, name, move):
        return solids
    own = {joint.name: joint for joint in joints if name in joint.bodies}
    for joint in own.values():
        _add_joint(shape, joint, moves, dict(load_points))
    joint_points = len(shape.points)
    for element in (*own.values(), *model.contacts):
        shape.curves += [transform_points(move, curve.points()) for curve in curves_on(element, name)]
    _add_contacts(shape, model, move)
    has_outline = len(shape.points) >= len(CIRCLE) or bool(shape.curves) or any(r for _, r in shape.balls)
    shape.points += [point for element, point in load_points if element not in own]
    if name == GROUND:
        shape.points = []
        return shape
    body = model.body(name)
    if body.mass:
        shape.points += list(
            transform_points(move, _inertia_points(body, not has_outline and joint_points < 2))
        )
    shape.points = shape.points or [transform_points(move, body.com)]
    return shape


def _circle(centre: Array, axis: Array, radius: float) -> Array:
    return centre + radius * CIRCLE @ plane_axes(axis)[:2]


def _add_joint(
    shape: BodyShape, joint: Joint, moves: Displacements, load_points: Mapping[str, Array]
) -> None:
    move, is_first = moves(shape.name), shape.name == joint.bodies[0]
    if isinstance(joint, WheelPair):
        hub, axis = (joint.point, joint.axis) if is_first else (joint.point2, joint.axis2)
        centre, turned = transform_points(move, hub), rotate(move, axis)
        # The model gives only the ratio of the radii. The pitch circle passes through the tooth force.
        radius = norm(cross(turned, load_points.get(joint.name, centre) - centre))
        shape.points += list(_circle(centre, turned, radius)) if radius else [centre]
    elif isinstance(joint, HigherPair):
        if not is_first:
            shape.balls.append((transform_points(move, joint.point), getattr(joint, "radius", 0.0)))
        shape.points.append(load_points.get(joint.name, transform_points(move, joint.point)))
    elif is_first and joint.point != joint.centre:
        shape.points.append(transform_points(move, joint.point))
    else:  # a guide reaches to where its slider is now
        shape.points.append(transform_points(moves(joint.bodies[1]), joint.centre))


def _add_contacts(shape: BodyShape, model: Model, move: Transform) -> None:
    for contact in model.contacts:
        for pair in contact.pairs() if shape.name in (contact.body, contact.other) else ():
            is_own = shape.name == contact.body
            if is_own:
                point, axis, radius = pair.centre, pair.axis, pair.radius
            elif pair.kind in ("ball", "cylinder"):
                point, axis, radius = pair.surface_point, pair.surface_direction, abs(pair.surface_radius)
            else:
                continue
            centre = transform_points(move, point)
            if not (any(axis) and radius):
                shape.balls.append((centre, radius))
            elif is_own and shape.name != GROUND:
                shape.points += list(_circle(centre, rotate(move, axis), radius))
            else:
                shape.curves.append(_circle(centre, rotate(move, axis), radius))


def _inertia_points(body: Body, may_be_round: bool) -> Array:
    """The centre of mass, and the ends of a uniform bar or else an ellipsoid that has the body's inertia."""
    inertia = np.array(body.inertia)
    second_moments, axes = np.linalg.eigh((np.trace(inertia) / 2 * WORLD_AXES - inertia) / body.mass)
    radii = np.sqrt(np.maximum(second_moments, 0.0))
    semi_axes, offsets = (radii * axes).T, [np.zeros(3)]
    if radii[2] > SLENDER * radii[1]:
        offsets += [side * math.sqrt(3) * semi_axes[2] for side in (-1, 1)]
    elif may_be_round:
        offsets += [2 * CIRCLE @ semi_axes[pair] for pair in ([0, 1], [0, 2], [1, 2])]
    return body.com + np.vstack(offsets)
