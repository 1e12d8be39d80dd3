"""Triangles for every body: those of the design, else of its solids, else a stand-in through its points."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy.spatial import ConvexHull

from ...model import Model
from ...model.contacts import PlaneContact
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.subspaces import plane_axes
from ...spatial.transforms import transform_points
from ...spatial.vectors import dot, norm, unit
from ..body_shapes import BodyShape
from ..mechanism_view import sketched_shapes

_THICKNESS = 0.02  # of the mechanism's size: the radius of a sketched bar
_LEAST_SIZE = 0.1  # m, of a mechanism that is a single point
_MOST_PIECES = 48  # of a sketched curve


def _ball(count: int) -> Array:
    """Points spread evenly over the unit sphere."""
    heights, angles = 1 - (2 * np.arange(count) + 1) / count, np.pi * (3 - 5**0.5) * np.arange(count)
    radii = np.sqrt(1 - heights**2)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), heights])


_KNOB, _BALL = _ball(120), _ball(400)


def body_meshes(model: Model, drawn: Mapping[str, Array], path: Array) -> dict[str, Array]:
    """In the pose at time zero, m. `drawn` are the design's, and `path` holds points that bodies pass."""
    closing = {body.name: body.closing_transform for body in model.bodies} | {GROUND: np.eye(4)}
    if drawn:
        return {name: transform_points(closing[name], drawn[name]) for name in closing if name in drawn}
    pieces: dict[str, list[Array]] = {name: [] for name in closing}
    for solid in model.solids:
        triangles = solid.shape.vertices[solid.shape.triangles]
        pieces[solid.body].append(transform_points(solid.placement.transform, triangles))
    for part in model.flexible:
        triangles = part.mesh.nodes[part.mesh.triangles[:, :3]]
        pieces[part.name] = [transform_points(part.frame(model.body(part.name)), triangles)]
    shapes = sketched_shapes(model)
    every = np.vstack([path, *(shape.extreme_points() for shape in shapes)])
    radius = _THICKNESS * (norm(np.ptp(every, axis=0)) or _LEAST_SIZE)
    for shape in shapes:
        pieces[shape.name] = pieces[shape.name] or _stand_in(shape, radius)
    for joint in model.joints:
        if GROUND in joint.bodies and not model.solids:
            pieces[GROUND].append(_hull(np.array(joint.point) + 1.5 * radius * _KNOB))
    for contact in model.contacts:
        if isinstance(contact, PlaneContact) and contact.other == GROUND:
            pieces[GROUND].append(_plate(contact, every, radius))
    return {name: np.concatenate(found) for name, found in pieces.items() if found}


def _hull(points: Array) -> Array:
    """Its triangles are anticlockwise from outside."""
    hull = ConvexHull(points)
    triangles = points[hull.simplices]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.where(dot(normals, hull.equations[:, :3])[:, None, None] > 0, triangles, triangles[:, ::-1])


def _rounded(points: Array, radius: float) -> Array:
    return _hull((points[:, None] + radius * _KNOB).reshape(-1, 3))


def _stand_in(shape: BodyShape, radius: float) -> list[Array]:
    pieces = [_hull(centre + max(size, radius) * _BALL) for centre, size in shape.balls]
    if shape.points:
        pieces.append(_rounded(np.array(shape.points), radius))
    for curve in shape.curves:
        kept = curve[np.unique(np.linspace(0, len(curve) - 1, _MOST_PIECES + 1).astype(int))]
        pieces += [_rounded(kept[index : index + 2], radius / 4) for index in range(len(kept) - 1)]
    return pieces


def _plate(contact: PlaneContact, every: Array, radius: float) -> Array:
    """As much of an endless plane as lies under the motion."""
    normal, origin = unit(np.array(contact.plane_normal)), np.array(contact.plane_point)
    axes = plane_axes(normal)[:2]
    along = (every - origin) @ axes.T
    low, high = along.min(axis=0) - 5 * radius, along.max(axis=0) + 5 * radius
    corners = origin + np.array([low, (low[0], high[1]), high, (high[0], low[1])]) @ axes
    return _hull(np.vstack([corners, corners - radius * normal]))
