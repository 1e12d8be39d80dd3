"""Moves and reverses the model's edges, and joins them end to end."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...model.curves import MEETING, Arc, Curve, Edge, Ellipse, Line, Spline
from ...spatial import Array, Transform, Vec
from ...spatial.transforms import transform_points
from ...spatial.vec3 import across, minus
from ...spatial.vectors import as_vec

# Imported shapes have gaps between their edges, which are closed up to this share of the shape's size.
_WIDEST_GAP = 2e-4
_CIRCULAR = 1e-9  # relative; a transformed circle whose axes differ by more is an ellipse
_EQUAL_GAPS = 1e-6  # of the widest gap; between gaps this alike, closing the chain is preferred


@dataclass(frozen=True, eq=False)
class Coedge:
    """A directed edge of a loop, with a fine polyline along it, in m."""

    edge: Edge
    points: Array
    face: int = -1  # the number of the face that it was cut from, from 0
    slopes: bool = False  # that face is not at right angles to the cut

    def reversed(self) -> Coedge:
        return replace(self, edge=reversed_edge(self.edge), points=self.points[::-1])


Chain = list[Coedge]


def flattening(normal: Array | Vec, height: float) -> Transform:
    """The orthogonal projection onto the plane at a height along a unit normal."""
    frame = np.eye(4)
    frame[:3, :3] -= np.outer(normal, normal)
    frame[:3, 3] = height * np.asarray(normal)
    return frame


def moved_edge(edge: Any, frame: Transform) -> Edge:
    """`frame` is any affine transform that leaves the edge a curve."""
    if isinstance(edge, Line):
        return Line(*transform_points(frame, [edge.start, edge.end]).tolist())
    if isinstance(edge, Spline):
        return edge.replace(poles=transform_points(frame, edge.poles).tolist())
    if isinstance(edge, Ellipse):
        centre, major, minor = transform_points(frame, [edge.centre, edge.major, edge.minor]).tolist()
        return edge.replace(centre=centre, major=major, minor=minor)
    arm = _arm(edge)
    centre, start = transform_points(frame, [edge.centre, edge.start])
    first, second = frame[:3, :3] @ arm, frame[:3, :3] @ np.cross(edge.axis, arm)
    if abs(first @ first - second @ second) + abs(first @ second) > _CIRCULAR * (first @ first):
        return Ellipse(centre=start - first, major=start, minor=start - first + second, angle=edge.angle)
    axis = np.cross(first, second) / (first @ first)
    return edge.replace(centre=centre, axis=axis, start=start)


def _arm(arc: Arc) -> Array:
    return np.array(across(minus(arc.start, arc.centre), arc.axis))


def moved_curve(curve: Curve, frame: Transform) -> Curve:
    return Curve(tuple(moved_edge(edge, frame) for edge in curve.edges))


def reversed_edge(edge: Any) -> Edge:
    if isinstance(edge, Line):
        return Line(edge.end, edge.start)
    if isinstance(edge, Spline):
        knots = tuple(0.0 - knot for knot in edge.knots[::-1])
        return Spline(poles=edge.poles[::-1], knots=knots, weights=edge.weights[::-1])
    if isinstance(edge, Ellipse):
        return edge.replace(begin=edge.begin + edge.angle, angle=-edge.angle)
    arm = _arm(edge)
    turn = arm * (math.cos(edge.angle) - 1) + np.cross(edge.axis, arm) * math.sin(edge.angle)
    return Arc(centre=edge.centre, axis=edge.axis, start=edge.start + turn, angle=-edge.angle)


def reversed_chain(chain: Chain) -> Chain:
    return [coedge.reversed() for coedge in chain[::-1]]


def _size(coedges: Sequence[Coedge]) -> float:
    return float(np.ptp(np.vstack([coedge.points for coedge in coedges]), axis=0).max())


def is_closed(chain: Chain) -> bool:
    return math.dist(chain[-1].points[-1], chain[0].points[0]) <= _WIDEST_GAP * _size(chain)


def chained(coedges: Sequence[Coedge], are_directed: bool) -> list[Chain]:
    """The chains that the coedges make. Unless they are directed, they are turned round as needed."""
    if not coedges:
        return []
    reach = _WIDEST_GAP * _size(coedges)
    ends = np.array([(coedge.points[0], coedge.points[-1]) for coedge in coedges])
    unused = np.ones(len(coedges), bool)

    def next_to(point: Array, wanted: int, closing: Array) -> Coedge | None:
        """The coedge whose start (`wanted` is 0) or end is at a point, unless the chain closes there."""
        gaps = np.where(unused[:, None], np.linalg.norm(ends - point, axis=2), np.inf)
        if are_directed:
            gaps[:, 1 - wanted] = np.inf
        index, end = divmod(int(gaps.argmin()), 2)
        if gaps[index, end] > reach or math.dist(point, closing) <= gaps[index, end] + _EQUAL_GAPS * reach:
            return None
        unused[index] = False
        return coedges[index] if end == wanted else coedges[index].reversed()

    chains = []
    for first, coedge in enumerate(coedges):
        if unused[first]:
            unused[first], chain = False, [coedge]
            while after := next_to(chain[-1].points[-1], 0, chain[0].points[0]):
                chain.append(after)
            while before := next_to(chain[0].points[0], 1, chain[-1].points[-1]):
                chain.insert(0, before)
            chains.append(chain)
    return chains


def curve_of(chain: Chain, frame: Transform) -> Curve:
    """The chain as a curve of the model, with its gaps closed."""
    allowed = MEETING * _size(chain) / 2
    edges: list[list[Edge]] = [[coedge.edge] for coedge in chain]
    for index in range(0 if is_closed(chain) else 1, len(chain)):
        end, start = chain[index - 1].points[-1], chain[index].points[0]
        if math.dist(end, start) <= allowed:
            continue
        if mended := _ending_at(edges[index - 1][-1], start):
            edges[index - 1][-1] = mended
        elif mended := _ending_at(reversed_edge(edges[index][0]), end):
            edges[index][0] = reversed_edge(mended)
        else:
            edges[index - 1].append(Line(as_vec(end), as_vec(start)))
    return Curve(tuple(moved_edge(edge, frame) for group in edges for edge in group))


def _ending_at(edge: Edge, point: Array) -> Edge | None:
    if isinstance(edge, Line):
        return Line(edge.start, as_vec(point))
    if isinstance(edge, Spline) and edge.knots[-1] == edge.knots[-1 - edge.degree]:
        return edge.replace(poles=(*edge.poles[:-1], point))
    return None
