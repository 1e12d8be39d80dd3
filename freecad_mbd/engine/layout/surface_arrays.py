"""Laying out the true surfaces of shapes; see kernels/workspace/surface_fields.py."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...kernels.solids.splines import OPEN_END, POLE, SEAM
from ...model.shapes import Shape
from ...model.surfaces import SPLINE, Nurbs
from ...spatial import Array
from .allocation import Fields, starts_of

COINCIDENT = 1e-7  # of a spline's size
SEAM_KINK = 1e-3  # rad
POLE_INSET = 1e-6  # of the parameter's range: there is a normal, and the curvature still has four digits
END_SAMPLES = np.linspace(0.03, 0.97, 7)


def surface_fields(shapes: Sequence[Shape]) -> Fields:
    """The faces and triangles of the shapes are numbered in their own order, one shape after another."""
    first_faces = starts_of(len(shape.face_kind) for shape in shapes)
    kinds = _joined((shape.face_kind for shape in shapes), int)
    faces = _joined(
        (shape.triangle_face + first for shape, first in zip(shapes, first_faces, strict=False)), int
    )
    return {
        "surface_kind": kinds,
        "surface_geometry": _joined(shape.face_geometry for shape in shapes),
        "surface_sense": _joined(shape.face_sense for shape in shapes),
        "surface_spline": _places(kinds == SPLINE),
        "triangle_surface": faces,
        "triangle_chart": _places(kinds[faces] == SPLINE),
        "chart_frame": _joined(_chart_frames(shape) for shape in shapes if shape.splines),
        "chart_parameters": _joined(shape.spline_uv for shape in shapes),
    } | _spline_fields([spline for shape in shapes for spline in shape.splines])


def _joined(arrays: Iterable[ArrayLike], dtype: type = float) -> np.ndarray:
    return np.concatenate([np.zeros(0, dtype), *map(np.ravel, arrays)])


def _places(is_chosen: np.ndarray) -> np.ndarray:
    return np.where(is_chosen, np.cumsum(is_chosen) - 1, -1)


def _chart_frames(shape: Shape) -> Array:
    corners = shape.vertices[shape.triangles[shape.face_kind[shape.triangle_face] == SPLINE]]
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normal = np.cross(first, second)
    normal /= np.maximum((normal * normal).sum(1, keepdims=True), np.finfo(float).tiny)
    return np.stack([corners[:, 0], np.cross(second, normal), np.cross(normal, first)], axis=1)


def _spline_fields(splines: Sequence[Nurbs]) -> Fields:
    breaks = [_breaks(spline, way) for spline in splines for way in (0, 1)]
    first_breaks = np.array(starts_of(map(len, breaks)))
    terms = [_patch_terms(spline) for spline in splines]
    sizes = [float(np.linalg.norm(np.ptp(spline.poles, axis=(0, 1)))) for spline in splines]
    ends = _joined(
        (_ends(spline, way, size) for spline, size in zip(splines, sizes, strict=True) for way in (0, 1)), int
    )
    ranges = _joined(spline.domain.T for spline in splines).reshape(-1, 2)
    insets = POLE_INSET * (ends.reshape(-1, 2) == POLE) * (ranges[:, ::-1] - ranges)
    return {
        "spline_degree": _joined((spline.degrees for spline in splines), int),
        "spline_breaks": np.column_stack([first_breaks[:-1], first_breaks[1:] - 1]).ravel(),
        "spline_range": (ranges + insets).ravel(),
        "spline_ends": ends,
        "spline_components": [each.shape[2] for each in terms],
        "spline_terms": starts_of(each.size for each in terms)[:-1],
        "spline_size": sizes,
        "patch_breaks": _joined(breaks),
        "patch_terms": _joined(terms),
    }


def _breaks(spline: Nurbs, way: int) -> Array:
    degree = spline.degrees[way]
    return np.unique(spline[way][degree:-degree])


def _patch_terms(spline: Nurbs) -> Array:
    """(patch in u, patch in v, component, falling power of u, falling power of v)."""
    terms = spline.poles
    if np.ptp(spline.weights):
        terms = np.dstack([terms * spline.weights[..., None], spline.weights])
    for way in (0, 1):
        poles, basis = _power_basis(spline[way], spline.degrees[way], _breaks(spline, way))
        # The poles in this direction make way for two last axes: the patch and the power.
        terms = np.einsum("sp...,spk->...sk", terms[poles], basis)
    return terms.transpose(1, 3, 0, 2, 4)


def _power_basis(knots: Array, degree: int, breaks: Array) -> tuple[np.ndarray, Array]:
    """The poles of each span, and (span, pole, falling power) of their functions about its middle."""
    span = np.searchsorted(knots, breaks[:-1], "right")[:, None] - 1
    middle = (breaks[:-1] + breaks[1:])[:, None, None] / 2
    basis = np.zeros((len(span), degree + 1, degree + 1))
    basis[:, 0, -1] = 1
    for order in range(1, degree + 1):  # Cox and de Boor's recursion, on polynomials
        above = span + 1 + np.arange(order)
        low, high = knots[above - order][..., None], knots[above][..., None]
        shares = basis[:, :order] / (high - low)
        raised = np.roll(shares, -1, axis=2)
        basis[:, :order] = shares * (high - middle) - raised
        basis[:, 1 : order + 1] += shares * (middle - low) + raised
    return span + np.arange(-degree, 1), basis


def _ends(spline: Nurbs, way: int, size: float) -> list[int]:
    """What the surface does at the least and the greatest value of one parameter."""
    low, high = spline.domain
    uv = np.tile(low + END_SAMPLES[:, None] * (high - low), (2, 1, 1))
    uv[0, :, way], uv[1, :, way] = low[way], high[way]
    points, by_u, by_v = (each.reshape(2, -1, 3) for each in spline.evaluate(uv.reshape(-1, 2)))
    is_pole = np.ptp(points, axis=1).max(1) < COINCIDENT * size
    if not is_pole.any() and abs(points[0] - points[1]).max() < COINCIDENT * size:
        before, after = np.cross(by_u, by_v)
        lengths = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
        if ((before * after).sum(1) >= math.cos(SEAM_KINK) * lengths).all():
            return [SEAM, SEAM]
    return [POLE if each else OPEN_END for each in is_pole]
