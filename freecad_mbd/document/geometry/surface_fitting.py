"""Recognises the planes, cylinders, cones, spheres and tori that hide in spline surfaces."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...model.surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE, analytic_distances
from ...spatial import Array
from ...spatial.vectors import cross

FIT_TOLERANCE = 2e-8  # m; a fiftieth of the usual contact tolerance
_NORMAL_TOLERANCE = 1e-4  # rad
_LARGEST_RADIUS = 1e4  # in sizes of the face; a larger one would cost the distances their digits


def hidden_surface(points: Array, normals: Array) -> tuple[int, Array] | None:
    """The kind and geometry of the simplest surface that has these points and unit normals, if any."""
    centre = points.mean(axis=0)
    arms = points - centre
    size = abs(arms).max()
    for kind, origin, axis, numbers in _candidates(arms, normals, size):
        geometry = np.array([*origin, *axis, *numbers])
        if (
            abs(geometry[[0, 1, 2, 6, 7, 8]]).max()
            > (1 if kind == REVOLVED_LINE else 0) + _LARGEST_RADIUS * size
        ):
            continue
        distances, gradients = analytic_distances(kind, geometry, arms)
        if abs(distances).max() < FIT_TOLERANCE and abs(cross(gradients, normals)).max() < _NORMAL_TOLERANCE:
            geometry[:3] += centre
            return kind, geometry
    return None


def _candidates(
    points: Array, normals: Array, size: float
) -> Iterator[tuple[int, Array, Array, tuple[float, float, float]]]:
    spreads, directions = np.linalg.eigh(normals.T @ normals / len(normals))
    if spreads[1] < _NORMAL_TOLERANCE**2:
        yield PLANE, np.zeros(3), _least_direction(points), (0, 0, 0)
        return
    if spreads[0] < _NORMAL_TOLERANCE**2:
        axis = directions[:, 0]
        centre, radius = _centre_of_curvature(points - np.outer(points @ axis, axis), normals)
        yield REVOLVED_LINE, centre, axis, (1, 0, radius)
        return
    # Each normal of a surface of revolution meets the axis, which is linear in the axis's Pluecker
    # coordinates (Pottmann and Randrup, 1998).
    moments = cross(points, normals)
    to_moment = -np.linalg.solve(normals.T @ normals, normals.T @ moments)
    misses = moments + normals @ to_moment
    axis = _least_direction(misses)
    if abs(misses @ axis).max() > _NORMAL_TOLERANCE * size:
        return
    centre, radius = _centre_of_curvature(points, normals)
    yield REVOLVED_CIRCLE, centre, np.array([0.0, 0.0, 1.0]), (0, radius, 0)
    origin = cross(axis, to_moment @ axis)
    z = (points - origin) @ axis
    radial = points - origin - np.outer(z, axis)
    r = np.maximum(np.linalg.norm(radial, axis=1), np.finfo(float).tiny)
    profile = np.column_stack([r, z])
    a, b = _least_direction(profile - profile.mean(axis=0))
    yield REVOLVED_LINE, origin, axis, (a, b, profile.mean(axis=0) @ (a, b))
    (ring, level), radius = _centre_of_curvature(
        profile, np.column_stack([(radial * normals).sum(axis=1) / r, normals @ axis])
    )
    yield REVOLVED_CIRCLE, origin + level * axis, axis, (ring, radius, 0)


def _least_direction(vectors: Array) -> Array:
    return np.asarray(np.linalg.svd(vectors, full_matrices=False)[2][-1])


def _centre_of_curvature(points: Array, normals: Array) -> tuple[Array, float]:
    """By least squares of point = centre + radius * normal."""
    turns = normals - normals.mean(axis=0)
    radius = (points * turns).sum() / max((turns * turns).sum(), np.finfo(float).eps ** 2)
    return points.mean(axis=0) - radius * normals.mean(axis=0), abs(radius)
