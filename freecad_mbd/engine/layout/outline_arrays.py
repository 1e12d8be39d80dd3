"""Curves as the edges of outline_edges.py: laid into their plane, turned, joined and cut into pieces."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...kernels import codes
from ...kernels.collision.outline_edges import MIN_SPEED, SHARP
from ...model.curves import Curve
from ...model.spans import Span
from ...spatial import Array, ComplexArray

SAMPLES = np.linspace(0.0, 1.0, 13)
# Edges that meet at a smaller angle than this are tangent, rad.
SMOOTH = 1e-5
# The most that a piece turns, rad, and the most pieces that a span's length alone calls for.
PIECE_TURN = 0.25
MOST_PIECES = 128
# A span is a line if it turns by less, rad, and an arc if its curvature varies by less than this fraction.
STRAIGHT_TURN, CONSTANT_CURVATURE = 1e-10, 1e-9
# A spline has no direction at an end where its speed is this fraction of its highest, so it is sampled from
# this much further in.
STALLED_SPEED, END_INSET = 1e-6, 1e-4
REVERSAL = 1e-4  # rad; a kink this near to a half turn is a spike or a crack
# Two spans are one edge if their curvatures differ by less than this fraction: splines, and lines or arcs.
SPLINE_JUMP, EXACT_JUMP = 1e-5, 1e-9
JOINT_ROUND_OFF = 1e-11  # in their angle, rad, and in their ends, as a fraction of the size
NEARLY_STRAIGHT = 1e-3  # rad; a span that turns less is not cut at its inflections
SPIKE_CURVATURE = 1e-6  # relative; where an outline turns right back, sides that bend alike are a spike's
KINK_OF_JUMP = 1e-4  # the kink, rad, that two spans of one edge may have, for each unit of their jump
WHOLE_EIGHTHS = 1e-6  # an arc this little over a whole number of eighths of a turn gets no further point


class Plane(NamedTuple):
    origin: Array
    axes: ComplexArray  # x + 1j * y

    def trace(self, span: Span, parameters: Array) -> Trace:
        point, rate, change = span.at(parameters)
        slope, bend = (rate @ self.axes) * np.sign(parameters[-1] - parameters[0]), change @ self.axes
        speed = np.maximum(abs(slope), MIN_SPEED)
        curvature = (slope.conjugate() * bend).imag / speed**3
        return Trace(
            span, parameters, (point - self.origin) @ self.axes, -1j * slope / speed, curvature, speed
        )


@dataclass
class Trace:
    """Samples along a span."""

    span: Span
    parameters: Array
    points: ComplexArray
    normals: ComplexArray
    curvatures: Array
    speeds: Array

    def reversed(self) -> Trace:
        points, normals, curvatures = self.points[::-1], -self.normals[::-1], -self.curvatures[::-1]
        return Trace(self.span, self.parameters[::-1], points, normals, curvatures, self.speeds[::-1])

    @cached_property
    def turns(self) -> Array:
        return np.angle(self.normals[1:] * self.normals[:-1].conjugate())

    @cached_property
    def lengths(self) -> Array:
        return np.abs(self.points[1:] - self.points[:-1])

    @cached_property
    def kind(self) -> int:
        """By its shape, since drawings hold lines and arcs as splines too."""
        if self.span.kind == "line" or abs(self.turns).sum() < STRAIGHT_TURN:
            return codes.FLAT_EDGE
        is_round = self.span.kind == "arc" or np.ptp(self.curvatures) < CONSTANT_CURVATURE * abs(
            self.curvatures[0]
        )
        return codes.ROUND if is_round else codes.CURVED


class Piece(NamedTuple):
    """A short part of an edge, within a circle round one of its points."""

    places: tuple[float, float]
    centre: complex
    radius: float
    normal: complex
    spread: float  # of its normals, rad
    curvature: float
    span: Span | None = None
    parameters: tuple[float, float] = (0.0, 1.0)


@dataclass
class Edge:
    """A stretch of an outline along which the curvature does not jump."""

    kind: int
    traces: list[Trace]
    is_wall: bool = False
    origin: complex = 0j  # a line's start, or a centre
    normal: complex = 1 + 0j  # in its middle
    radius: float = 0.0
    scale: float = 1.0  # ROUND: the length of a radian of its places. CURVED: of a typical piece
    limits: tuple[float, float] = (0.0, 0.0)
    overrun: list[float] = field(default_factory=lambda: [0.0, 0.0])  # how far it serves past its ends, m
    neighbours: list[float] = field(default_factory=lambda: [math.inf, math.inf])  # their curvatures
    socket: float = 0.0  # of a support point: the radius of the hollow that it lies on
    pieces: list[Piece] = field(default_factory=list)


def _traced(plane: Plane, span: Span) -> Trace:
    trace = plane.trace(span, SAMPLES)
    # Where poles coincide, a spline has no direction at its very end.
    first, last = END_INSET * (trace.speeds[[0, -1]] < STALLED_SPEED * trace.speeds.max())
    return plane.trace(span, first + SAMPLES * (1 - first - last)) if first or last else trace


def _encloses(polygon: ComplexArray, points: ComplexArray) -> bool:
    if any(part(points).min() < part(polygon).min() for part in (np.real, np.imag)):
        return False
    for point in points[:: len(points) // 24 + 1]:
        arms = polygon - point
        if abs(np.angle(np.roll(arms, -1) * arms.conjugate()).sum()) < math.pi:
            return False
    return True


def _area(polygon: ComplexArray) -> float:
    return float((polygon.conjugate() * np.roll(polygon, -1)).imag.sum() / 2)


class Loop(NamedTuple):
    """A closed way with the material on its left. Along an open curve it goes there and back."""

    traces: list[Trace]
    is_wall: bool
    is_hole: bool = False

    @property
    def fineness(self) -> float:
        """Its length for each radian that it turns, which is about the size of its features."""
        normals = np.concatenate([trace.normals for trace in self.traces])
        turn = abs(np.angle(np.roll(normals, -1) * normals.conjugate())).sum()
        return float(sum(trace.lengths.sum() for trace in self.traces) / turn)


def loops_of(curves: Sequence[Curve], plane: Plane, is_hollow: bool) -> list[Loop]:
    traced = [[_traced(plane, span) for span in curve.spans] for curve in curves]
    polygons = [np.concatenate([trace.points for trace in traces]) for traces in traced]
    areas = [
        _area(polygon) if curve.is_closed else 0.0 for polygon, curve in zip(polygons, curves, strict=True)
    ]
    loops = []
    for curve, traces, polygon, area in zip(curves, traced, polygons, areas, strict=True):
        back = [trace.reversed() for trace in reversed(traces)]
        if not curve.is_closed:
            loops.append(Loop(traces + back, True))
            continue
        larger = (
            other for other, size in zip(polygons, areas, strict=True) if abs(size) > 1.000001 * abs(area)
        )
        is_hole = (sum(_encloses(other, polygon) for other in larger) + is_hollow) % 2 == 1
        loops.append(Loop(traces if (area < 0) == is_hole else back, False, is_hole))
    return loops


def _kink(before: Trace, after: Trace) -> float:
    """The angle by which the outline turns where they meet; positive at a convex corner."""
    angle = cmath.phase(after.normals[0] * before.normals[-1].conjugate())
    if abs(angle) > math.pi - REVERSAL:  # it turns right back, round a spike or into a crack
        is_crack = before.curvatures[-1] + after.curvatures[0] > SPIKE_CURVATURE * abs(after.curvatures[0])
        return -math.pi if is_crack else math.pi
    return angle


def _goes_on(before: Trace, after: Trace, size: float) -> bool:
    old, new = before.curvatures[-1], after.curvatures[0]
    jump = SPLINE_JUMP if after.kind == codes.CURVED else EXACT_JUMP
    return bool(
        before.kind == after.kind
        and abs(_kink(before, after)) < KINK_OF_JUMP * jump + JOINT_ROUND_OFF
        and abs(after.points[0] - before.points[-1]) < JOINT_ROUND_OFF * size
        and abs(new - old) <= jump * (abs(old) + 1 / size)
    )


def _corner(point: complex, normal: complex, angle: float, reach: float) -> Edge:
    return Edge(
        codes.ROUND,
        [],
        origin=point,
        normal=normal,
        scale=reach,
        limits=(-angle / 2 * reach, angle / 2 * reach),
    )


def _shaped(traces: list[Trace], is_wall: bool) -> Edge:
    edge, first, last = Edge(traces[0].kind, traces, is_wall), traces[0], traces[-1]
    if edge.kind == codes.FLAT_EDGE:
        chord = complex(last.points[-1] - first.points[0])
        edge.origin = complex(first.points[0])
        edge.normal = -1j * chord / abs(chord)
        edge.limits = (0.0, abs(chord))
    elif edge.kind == codes.ROUND:
        turn = float(sum(trace.turns.sum() for trace in traces))
        edge.radius = 1 / float(first.curvatures[0])
        edge.origin = complex(first.points[0] - edge.radius * first.normals[0])
        edge.normal, edge.scale = complex(first.normals[0]) * cmath.exp(0.5j * turn), abs(edge.radius)
        edge.limits = -abs(turn) / 2 * edge.scale, abs(turn) / 2 * edge.scale
    return edge


def _join(before: Edge, after: Edge, reach: float, size: float) -> list[Edge]:
    """Let two edges cover their junction between them. Returns its corner, if that is convex."""
    old, new = before.traces[-1], after.traces[0]
    kink, crack = _kink(old, new), float(abs(new.points[0] - old.points[-1]))
    # In a concave corner they run on into the material, to stop what is pressed a little into the other.
    overrun = crack + (abs(kink) * size if abs(kink) < SMOOTH else 0.25 * reach * min(max(-kink, 0.0), 1.0))
    before.overrun[1] = after.overrun[0] = overrun
    curvatures = [float(old.curvatures[-1]), float(new.curvatures[0])]
    if abs(kink) < SMOOTH:
        after.neighbours[0], before.neighbours[1] = curvatures
    if kink < SMOOTH:
        return []
    corner = _corner(complex(old.points[-1]), complex(old.normals[-1]) * cmath.exp(0.5j * kink), kink, reach)
    corner.neighbours = curvatures
    return [corner]


def edges_of(loop: Loop, plane: Plane, reach: float, size: float) -> list[Edge]:
    traces = loop.traces
    starts = [i for i in range(len(traces)) if not _goes_on(traces[i - 1], traces[i], size)]
    cuts = [*starts, starts[0] + len(traces)] if starts else [0, len(traces)]
    smooth = [_shaped((traces + traces)[first:end], loop.is_wall) for first, end in pairwise(cuts)]
    edges = []
    for before, after in zip(smooth, smooth[1:] + smooth[:1], strict=True):
        edges += [before, *(_join(before, after, reach, size) if starts else [])]
    for edge in edges:
        if edge.kind == codes.CURVED:
            _cut_curved(edge, plane, reach)
        else:
            _cut_plain(edge, reach)
    if not starts:
        edges[0].limits = -math.inf, math.inf
    return edges


def support_points(edge: Edge, reach: float) -> list[Edge]:
    """Points along a hollow arc, at its ends and at most an eighth of a turn apart."""
    low, high = edge.pieces[0].places[0] / edge.scale, edge.pieces[-1].places[1] / edge.scale
    points = []
    for angle in np.linspace(low, high, math.ceil((high - low) / (math.pi / 4) - WHOLE_EIGHTHS) + 1):
        normal = edge.normal * cmath.exp(1j * angle)
        points.append(_corner(edge.origin + edge.radius * normal, normal, 0.2, reach))
        points[-1].socket = -edge.radius
        _cut_plain(points[-1], reach)
    return points


def _cut_plain(edge: Edge, reach: float) -> None:
    low, high = edge.limits
    turn = (high - low) / edge.scale if edge.kind == codes.ROUND else 0.0
    length = turn * abs(edge.radius) if turn else high - low
    count = max(
        math.ceil(turn / PIECE_TURN) if edge.radius else 1, min(math.ceil(length / reach / 4), MOST_PIECES)
    )
    for i in range(count):
        start, end = low + (high - low) * i / count, low + (high - low) * (i + 1) / count
        if edge.kind == codes.ROUND:
            normal = edge.normal * cmath.exp(0.5j * (start + end) / edge.scale)
            centre, curvature = edge.origin + edge.radius * normal, 1 / edge.radius if edge.radius else SHARP
        else:
            normal, centre, curvature = edge.normal, edge.origin + 0.5j * (start + end) * edge.normal, 0.0
        edge.pieces.append(
            Piece((start, end), centre, length / count / 2, normal, turn / count / 2, curvature)
        )


def _cut_curved(edge: Edge, plane: Plane, reach: float) -> None:
    """A piece bends one way, unless it is all but straight, so that it comes nearest to another only once."""
    place = 0.0
    for trace in edge.traces:
        turns, lengths, bends = abs(trace.turns), trace.lengths, trace.curvatures
        longest = max(4 * reach, lengths.sum() / MOST_PIECES)
        need = np.r_[0, np.cumsum(np.maximum(turns / PIECE_TURN, lengths / longest))]
        cuts = np.interp(np.linspace(0, need[-1], math.ceil(need[-1]) + 1), need, SAMPLES)
        for i in np.flatnonzero(bends[1:] * bends[:-1] < 0) if turns.sum() > NEARLY_STRAIGHT else ():
            inflection = SAMPLES[i] + SAMPLES[1] * bends[i] / (bends[i] - bends[i + 1])
            if abs(cuts - inflection).min() > 0.01:
                cuts = np.sort(np.r_[cuts, inflection])
        for first, last in pairwise(np.interp(cuts, SAMPLES, trace.parameters).tolist()):
            part = trace if len(cuts) == 2 else plane.trace(trace.span, first + SAMPLES * (last - first))
            middle, length = len(SAMPLES) // 2, float(part.lengths.sum())
            centre, normal = complex(part.points[middle]), complex(part.normals[middle])
            radius = 1.02 * float(abs(part.points - centre).max())
            spread = 1.1 * float(abs(np.angle(part.normals * normal.conjugate())).max())
            curvature = float(part.turns.sum()) / length
            places, place = (place, place + length), place + length
            edge.pieces.append(
                Piece(places, centre, radius, normal, spread, curvature, trace.span, (first, last))
            )
    edge.limits, edge.scale = (0.0, place), place / len(edge.pieces)
