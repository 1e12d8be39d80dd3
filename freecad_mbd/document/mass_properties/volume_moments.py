"""The moments of a volume: the 4x4 integral of p p' with p = (x, y, z, 1) in m.

Moments add, and a transform A takes them to |det A| A J A', which also holds where A scales or mirrors.
"""

from __future__ import annotations

import numpy as np

from ...spatial import Array, Transform
from ..geometry.meshing import Triangles, facet_normals
from ..internal_units import MM
from ..session import Part

Moments = Array
_NEGATIVE_MOMENT = 1e-3  # of the largest; the integration error of a thin solid gives no more


def transformed(moments: Moments, frame: Transform) -> Moments:
    return abs(np.linalg.det(frame)) * frame @ moments @ frame.T


def shifted(moments: Moments, shift: Array) -> Moments:
    frame = np.eye(4)
    frame[:3, 3] = shift
    return frame @ moments @ frame.T


def central_moments(solid: Part.Solid) -> Moments:
    """About its centre. FreeCAD's principal moments also give the volume, which saves an integration."""
    principal = solid.PrincipalProperties
    inertias, gyrations = np.array(principal["Moments"]), np.array(principal["RadiusOfGyration"])
    if not gyrations.any():
        return np.zeros((4, 4))
    volume = abs(inertias.sum()) / (gyrations @ gyrations) * MM**3
    # A solid that is inside out measures negative throughout.
    spreads = np.sign(inertias.sum()) * (inertias.sum() / 2 - inertias) * MM**5
    if not (spreads.min() > -_NEGATIVE_MOMENT * spreads.max() and volume < np.inf):
        raise ValueError("no real solid has these moments")
    axes = np.array([[*principal[f"{which}AxisOfInertia"]] for which in ("First", "Second", "Third")])
    moments = np.diag([0, 0, 0, volume])
    moments[:3, :3] = axes.T * spreads @ axes
    return moments


def point_moments(points: Array, volumes: Array | float) -> Moments:
    places = np.c_[points, np.ones(len(points))]
    return places.T * volumes @ places


def mesh_moments(triangles: Triangles, sags: Array | float = 0.0) -> Moments:
    """The sum over the signed tetrahedra between each facet and the mean of the vertices.

    `sags` holds how far the true surface lies outside the middle of the edge from each corner to the next.
    """
    if not len(triangles):
        return np.zeros((4, 4))
    apex = triangles.mean((0, 1))
    volumes = np.linalg.det(triangles - apex) / 6
    corners = np.concatenate([triangles, np.tile(apex, (len(triangles), 1, 1))], 1)
    moments = point_moments(corners.reshape(-1, 3), volumes.repeat(4))
    moments = (moments + 16 * point_moments(corners.mean(1), volumes)) / 20
    if np.any(sags):
        # Each edge has a parabolic bulge, whose moments are those of four points.
        bulges = (sags * np.linalg.norm(facet_normals(triangles), axis=1)[:, None] / 6).ravel()
        start, end, far = (np.roll(triangles, -shift, 1).reshape(-1, 3) for shift in range(3))
        for points, share in ((start, 2), (end, 2), (far, 1), ((2 * start + 2 * end + far) / 5, 25)):
            moments += point_moments(points, bulges * share / 30)
    return np.sign(volumes.sum()) * moments


def disagreement(first: Moments, second: Moments) -> float:
    """Their largest difference, relative to the second's volume, in units of its radius of gyration."""
    volume = second[3, 3]
    centre = second[:3, 3] / volume
    gyration = np.sqrt(abs(np.trace(second[:3, :3]) / volume - centre @ centre))
    central = np.diag([1 / gyration] * 3 + [1.0])
    central[:3, 3] = -centre / gyration
    return float(abs(central @ (first - second) @ central.T).max() / volume)
