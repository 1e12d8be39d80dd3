"""One Shape for all the solids of a part."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..spatial import Transform
from ..spatial.transforms import inverse, transform_points
from .shape_checks import ARRAYS, Arrays
from .shapes import Shape


def merged(placed: Sequence[tuple[Shape, Transform]]) -> tuple[Shape, Transform]:
    """A Shape in the axes of the first, and their placement. Faces that solids share or hide are kept."""
    if len(placed) == 1:
        return placed[0]
    frame, pieces, splines, vertices, faces = placed[0][1], [], [], 0, 0
    for shape, placement in placed:
        move, geometry = inverse(frame) @ placement, shape.face_geometry.copy()
        geometry[:, :3], geometry[:, 3:6] = (
            transform_points(move, geometry[:, :3]),
            geometry[:, 3:6] @ move[:3, :3].T,
        )
        splines += [spline._replace(poles=transform_points(move, spline.poles)) for spline in shape.splines]
        changed = {
            "vertices": transform_points(move, shape.vertices),
            "triangles": shape.triangles + vertices,
            "triangle_face": shape.triangle_face + faces,
            "face_geometry": geometry,
            "edge_vertices": shape.edge_vertices + vertices,
            "edge_middles": transform_points(move, shape.edge_middles),
        }
        pieces.append({name: changed.get(name, getattr(shape, name)) for name in ARRAYS})
        vertices, faces = vertices + len(shape.vertices), faces + len(geometry)
    arrays: Arrays = {name: np.concatenate([piece[name] for piece in pieces]) for name in ARRAYS}
    return Shape(**arrays, splines=tuple(splines)), frame
