"""The true surfaces of a shape's faces, and their evaluation for many points at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..spatial import Array
from ..spatial.vectors import cross, dot

Indices = NDArray[np.int64]

# A face's geometry is nine numbers: an origin, a unit axis, and a, b, c. With z measured along the axis
# and r from it, the signed distance of a point from the surface is:
PLANE = 0  # z
REVOLVED_LINE = 1  # a r + b z - c, with a^2 + b^2 = 1: a cylinder or a cone
REVOLVED_CIRCLE = 2  # hypot(r - a, z) - b: a sphere if a is 0, or else a torus
SPLINE = 3  # measured along dS/du x dS/dv; the nine numbers are not used
MOST_DEGREE = 25  # as in OpenCASCADE


class Nurbs(NamedTuple):
    """A rational B-spline surface. It is never periodic, and each knot is repeated by its multiplicity."""

    u_knots: Array
    v_knots: Array
    poles: Array  # (along u, along v, 3), m
    weights: Array  # (along u, along v)

    @property
    def degrees(self) -> tuple[int, int]:
        return len(self.u_knots) - len(self.poles) - 1, len(self.v_knots) - self.poles.shape[1] - 1

    @property
    def domain(self) -> Array:
        """The least (u, v), and the greatest."""
        p, q = self.degrees
        return np.array([(self.u_knots[p], self.v_knots[q]), (self.u_knots[-p - 1], self.v_knots[-q - 1])])

    def evaluate(self, uv: Array) -> tuple[Array, Array, Array]:
        """The points at (n, 2) parameters, and their derivatives by u and by v."""
        (rows, u_basis), (columns, v_basis) = map(_basis, self[:2], self.degrees, uv.T)
        weighted = np.dstack([self.poles * self.weights[..., None], self.weights])
        near = weighted[rows[:, :, None], columns[:, None, :]]
        along_v = (u_basis @ near.reshape(*rows.shape, -1)).reshape(len(uv), 2, -1, 4)
        sums = v_basis[:, None] @ along_v  # (n, order in u, order in v, 4)
        value, by_u, by_v = sums[:, 0, 0], sums[:, 1, 0], sums[:, 0, 1]
        weight = value[:, 3:]
        point = value[:, :3] / weight
        return (
            point,
            (by_u[:, :3] - by_u[:, 3:] * point) / weight,
            (by_v[:, :3] - by_v[:, 3:] * point) / weight,
        )

    def project(self, points: Array, uv: Array, moves: int) -> tuple[Array, Array, Array, Array]:
        """`evaluate`, and its parameters, after so many steps of Gauss and Newton's method towards points."""
        foot, by_u, by_v = self.evaluate(uv)
        limit = 0.1 * np.ptp(self.domain, axis=0)
        for _ in range(moves):
            normal, arm = cross(by_u, by_v), points - foot
            steps = np.column_stack([dot(cross(arm, by_v), normal), dot(cross(by_u, arm), normal)])
            steps /= np.maximum(dot(normal, normal), np.finfo(float).tiny ** 0.5)[:, None]
            foot, by_u, by_v = self.evaluate(uv := uv + np.clip(steps, -limit, limit))
        return foot, by_u, by_v, uv


def _basis(knots: Array, degree: int, at: Array) -> tuple[Indices, Array]:
    """The poles that count at each parameter, and (n, value or slope, degree + 1) of their functions."""
    first = np.searchsorted(knots, knots[degree], "right") - 1
    last = np.searchsorted(knots, knots[-degree - 1], "left") - 1
    span = np.clip(np.searchsorted(knots, at, "right") - 1, first, last)[:, None]
    basis = np.zeros((len(at), 2, degree + 1))
    values, slopes = basis[:, 0], basis[:, 1]
    values[:, 0] = 1
    for order in range(1, degree + 1):  # Cox and de Boor's recursion
        above = span + 1 + np.arange(order)
        low, high = knots[above - order], knots[above]
        shares = values[:, :order] / (high - low)
        values[:, :order] = shares * (high - at[:, None])
        values[:, 1 : order + 1] += shares * (at[:, None] - low)
    slopes[:, :-1] -= degree * shares
    slopes[:, 1:] += degree * shares
    return span + np.arange(-degree, 1), basis


def analytic_distances(kinds: Indices | int, geometry: Array, points: Array) -> tuple[Array, Array]:
    """The signed distances of points from surfaces that are not splines, and the unit gradients there."""
    arms, axis = points - geometry[..., :3], geometry[..., 3:6]
    a, b, c = geometry[..., 6], geometry[..., 7], geometry[..., 8]
    z = (arms * axis).sum(-1)
    radial = arms - z[..., None] * axis
    r = np.linalg.norm(radial, axis=-1)
    tube = np.maximum(np.hypot(r - a, z), np.finfo(float).tiny ** 0.5)
    cases = [kinds == REVOLVED_LINE, kinds == REVOLVED_CIRCLE]
    outward, upward = np.select(cases, [a, (r - a) / tube], 0.0), np.select(cases, [b, z / tube], 1.0)
    gradients = (outward / np.where(r > 0, r, 1))[..., None] * radial + upward[..., None] * axis
    return np.select(cases, [a * r + b * z - c, tube - b], z), gradients
