"""What makes a Shape safe for the kernels, which check no index."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..errors import InputError
from .surfaces import MOST_DEGREE, REVOLVED_CIRCLE, REVOLVED_LINE, SPLINE, Nurbs

Arrays = dict[str, Any]  # of a Shape, by name
MOST_TRIANGLES = 500_000  # of one shape, which then still fits in a model file
LARGEST_NUMBER = 1e12  # of a length, a parameter or a weight; products of several stay finite
_UNIT_TOLERANCE = 1e-9

# The type of each array of a Shape, and the shape of one of its rows.
ARRAYS: dict[str, tuple[type, tuple[int, ...]]] = {
    "vertices": (float, (3,)),
    "triangles": (int, (3,)),
    "triangle_face": (int, ()),
    "face_kind": (int, ()),
    "face_geometry": (float, (9,)),
    "face_sense": (int, ()),
    "spline_uv": (float, (3, 2)),
    "edge_vertices": (int, (2,)),
    "edge_middles": (float, (3,)),
}


def require(holds: object, problem: str) -> None:
    if not holds:
        raise InputError(f"Shape: {problem}")


def checked_array(name: str, value: Any, dtype: type, row: tuple[int, ...]) -> np.ndarray:
    """A frozen copy, in 64 bits. A length of -1 in `row` stands for any."""
    numbers = "whole numbers" if dtype is int else "numbers"
    sizes = ", ".join("n" if size < 0 else str(size) for size in (-1, *row))
    wanted = f"{name} must be an array of {numbers} with the shape ({sizes})."
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"Shape: {wanted}") from None
    if array.shape == (0,):
        array = np.zeros((0, *np.abs(row).astype(int)), dtype)
    require(array.dtype.kind in ("iu" if dtype is int else "iuf") and array.ndim == 1 + len(row), wanted)
    require(all(size in (-1, found) for size, found in zip(row, array.shape[1:], strict=True)), wanted)
    require(
        ((array > -LARGEST_NUMBER) & (array < LARGEST_NUMBER)).all(),
        f"{name} must hold finite numbers below {LARGEST_NUMBER:g}.",
    )
    array = np.array(array, np.int64 if dtype is int else np.float64, order="C")
    array += 0  # -0.0 becomes 0.0, so that equal shapes have equal bytes
    array.flags.writeable = False
    return array


def checked_spline(spline: Nurbs) -> Nurbs:
    require(isinstance(spline, Nurbs), "splines must hold Nurbs(...).")
    rows = ((), (), (-1, 3), (-1,))
    spline = Nurbs(*map(checked_array, Nurbs._fields, spline, (float,) * 4, rows))
    require(spline.weights.shape == spline.poles.shape[:2], "a spline needs one weight for each pole.")
    require((spline.weights > 1 / LARGEST_NUMBER).all(), "a spline's weights must be positive.")
    for knots, degree, count in zip(spline[:2], spline.degrees, spline.weights.shape, strict=True):
        require(
            1 <= degree <= MOST_DEGREE and count > degree,
            f"a spline with {count} poles and {len(knots)} knots has no degree from 1 to {MOST_DEGREE}.",
        )
        require(
            (np.diff(knots) >= 0).all()
            and (knots[degree + 1 :] > knots[: -degree - 1]).all()
            and knots[degree] < knots[count],
            "a spline's knots must rise, and none may stand more often than its degree and once more.",
        )
    return spline


def check_size(triangles: int) -> None:
    require(
        triangles <= MOST_TRIANGLES,
        f"it has {triangles:,} triangles, and the limit is {MOST_TRIANGLES:,}. Simplify the part.",
    )


def check_indices(name: str, indices: np.ndarray, count: int) -> None:
    require(((indices >= 0) & (indices < count)).all(), f"{name} must hold numbers from 0 to {count - 1}.")


def check_shape(shape: Any) -> None:
    triangles, kinds, count = shape.triangles, shape.face_kind, len(shape.vertices)
    require(len(triangles), "it has no triangles.")
    check_size(len(triangles))
    require(max(count, 3 * len(kinds)) <= 3 * len(triangles), "it has vertices or faces that nothing uses.")
    check_indices("triangles", triangles, count)
    check_indices("triangle_face", shape.triangle_face, len(kinds))
    check_indices("face_kind", kinds, SPLINE + 1)
    check_indices("edge_vertices", shape.edge_vertices, count)
    require(len(shape.triangle_face) == len(triangles), "triangle_face needs one entry for each triangle.")
    on_splines = np.count_nonzero(kinds[shape.triangle_face] == SPLINE)
    for name, wanted, each in (
        ("face_geometry", len(kinds), "face"),
        ("face_sense", len(kinds), "face"),
        ("splines", np.count_nonzero(kinds == SPLINE), "spline face"),
        ("spline_uv", on_splines, "triangle of a spline face"),
        ("edge_middles", len(shape.edge_vertices), "row of edge_vertices"),
    ):
        require(len(getattr(shape, name)) == wanted, f"{name} needs one entry for each {each}.")
    following = np.roll(triangles, -1, axis=1)
    require((triangles != following).all(), "a triangle has one vertex twice.")
    require(np.ptp(shape.vertices[triangles], axis=1).max() > 1 / LARGEST_NUMBER, "it has no size.")
    sides = np.minimum(triangles, following) * count + np.maximum(triangles, following)
    require(
        np.isin(shape.edge_vertices @ (count, 1), sides).all(),
        "edge_vertices must hold sides of triangles, the lower vertex first.",
    )
    require((abs(shape.face_sense) == 1).all(), "face_sense must hold 1 or -1.")
    _check_surfaces(kinds, shape.face_geometry)
    if shape.splines:
        domains = np.array([spline.domain for spline in shape.splines])
        own = shape.face_spline[shape.triangle_face]
        low, high = domains[own[own >= 0], :, None].swapaxes(0, 1)
        require(
            ((low <= shape.spline_uv) & (shape.spline_uv <= high)).all(),
            "spline_uv must lie within the knots.",
        )


def _check_surfaces(kinds: np.ndarray, geometry: np.ndarray) -> None:
    for vectors in (geometry[kinds != SPLINE, 3:6], geometry[kinds == REVOLVED_LINE, 6:8]):
        lengths = np.linalg.norm(vectors, axis=1)
        require((abs(lengths - 1) < _UNIT_TOLERANCE).all(), "face_geometry must hold unit directions.")
    require((geometry[kinds == REVOLVED_CIRCLE, 7] > 0).all(), "a sphere or torus needs a positive radius.")
