"""Exact curves, for profiles and tracks: chains of lines, arcs, ellipses and splines."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from ..errors import InputError
from ..spatial import Array, Vec
from ..spatial.vec3 import across, cross, minus, norm, plus
from ..spatial.vectors import as_vec, norms
from ..units.formatting import format_quantity
from .parameters import Direction, Nested, Number, Point, Record, Several, declare
from .spans import Span, conic_spans

# Ends that are nearer than this share of a curve's size meet.
MEETING = 1e-5
HIGHEST_DEGREE = 25
MOST_PIECES = 20_000  # edges of a curve, or poles of a spline
_ROUND_OFF = 1e-12  # relative
_REPEATED_POINT = 1e-6  # a last point that is this share of a step from the first is the first again
SWEEP = Number("rad", least=-math.tau * (1 + _ROUND_OFF), most=math.tau * (1 + _ROUND_OFF), nonzero=True)


@dataclass(frozen=True)
class Edge(Record):
    """One smooth piece of a Curve, in world axes at time zero."""

    noun = "edge"
    types: ClassVar[dict[str, Any]] = {}

    def spans(self) -> list[Span]:
        raise NotImplementedError


@dataclass(frozen=True)
class Line(Edge):
    """A straight edge."""

    type = "line"
    start: Vec = declare(Point(), "Where it starts.", positional=True)
    end: Vec = declare(Point(), "Where it ends.", positional=True)

    def check(self) -> None:
        if self.start == self.end:
            raise self.error("a line starts where it ends. Remove it.")

    def spans(self) -> list[Span]:
        travel = minus(self.end, self.start)
        return [Span("line", plus(self.start, travel, 0.5), np.array([(0, 0, 0, 1.0), (*travel, 0.0)]))]


@dataclass(frozen=True)
class Arc(Edge):
    """A circle, or a part of one."""

    type = "arc"
    centre: Vec = declare(Point(), "A point of its axis.")
    axis: Vec = declare(Direction(), "Its axis.")
    start: Vec = declare(Point(), "Where it starts.")
    angle: float = declare(SWEEP, "How far it turns about the axis, right-handed.", math.tau)

    def check(self) -> None:
        if not norm(across(minus(self.start, self.centre), self.axis)):
            raise self.error("an arc starts on its own axis. Give a point of its rim.")

    def spans(self) -> list[Span]:
        arm = across(minus(self.start, self.centre), self.axis)
        return conic_spans("arc", minus(self.start, arm), (arm, cross(self.axis, arm)), 0.0, self.angle)


@dataclass(frozen=True)
class Ellipse(Edge):
    """The points centre + (major - centre) cos(a) + (minor - centre) sin(a)."""

    type = "ellipse"
    centre: Vec = declare(Point(), "Its centre.")
    major: Vec = declare(Point(), "Its point at a = 0.")
    minor: Vec = declare(Point(), "Its point at a = 90 deg.")
    begin: float = declare(Number("rad"), "The first value of a.", 0.0)
    angle: float = declare(SWEEP, "How much a grows.", math.tau)

    def check(self) -> None:
        if not norm(cross(minus(self.major, self.centre), minus(self.minor, self.centre))):
            raise self.error(
                "an ellipse's centre, major and minor are in line. Give the ends of two half axes."
            )

    def spans(self) -> list[Span]:
        arms = minus(self.major, self.centre), minus(self.minor, self.centre)
        return conic_spans("ellipse", self.centre, arms, self.begin, self.angle)


@dataclass(frozen=True)
class Spline(Edge):
    """A B-spline, which is rational if it has weights. It runs from knots[degree] to knots[-1 - degree]."""

    type = "spline"
    poles: tuple[Vec, ...] = declare(Several(Point(), most=MOST_PIECES), "Its control points.")
    knots: tuple[float, ...] = declare(
        Several(Number()), "Every knot, with its repeats: as many as poles, plus the degree, plus one."
    )
    weights: tuple[float, ...] = declare(
        Several(Number(least=0, nonzero=True)), "One for each pole; all 1 if absent.", ()
    )

    @classmethod
    def through(cls, points: Sequence[Vec], closed: bool = False, degree: int = 5) -> Spline:
        """The spline through points at even steps of its parameter. A closed one returns to the first."""
        from scipy.interpolate import make_interp_spline

        given = list(Several(Point()).clean(points))
        if (
            closed
            and len(given) > 1
            and math.dist(given[0], given[-1]) < _REPEATED_POINT * math.dist(*given[:2])
        ):
            given.pop()
        if len(given) < 2 + closed:
            raise InputError(f"A spline needs at least {2 + closed} points, but has {len(given)}.")
        given += given[:1] if closed else []
        spline = make_interp_spline(
            np.arange(len(given)), given, min(degree, len(given) - 1), bc_type="periodic" if closed else None
        )
        return cls(poles=spline.c, knots=spline.t)

    @property
    def degree(self) -> int:
        return len(self.knots) - len(self.poles) - 1

    def check(self) -> None:
        if not 1 <= self.degree <= min(HIGHEST_DEGREE, len(self.poles) - 1):
            raise self.error(
                f"{len(self.poles)} poles and {len(self.knots)} knots make no spline. Give as many knots as "
                f"poles, plus one, plus a degree from 1 to {HIGHEST_DEGREE} and below the number of poles."
            )
        if (
            any(b < a for a, b in pairwise(self.knots))
            or self.knots[self.degree] == self.knots[-1 - self.degree]
        ):
            raise self.error("a spline's knots must rise. Sort them.")
        if self.weights and len(self.weights) != len(self.poles):
            raise self.error("a spline needs one weight for each pole, or none.")
        steps = np.diff(np.unique(self.knots))
        for name, values in (("weights", self.weights), ("steps between knots", steps)):
            if len(values) and min(values) < _ROUND_OFF * max(max(values), 1):
                raise self.error(f"a spline's {name} are too small, or too unequal. Even them out.")
        if len(set(self.poles)) == 1:
            raise self.error("all poles of a spline coincide. Remove it.")

    def spans(self) -> list[Span]:
        from scipy.interpolate import BSpline

        poles, weights = np.array(self.poles), np.array(self.weights or [1.0] * len(self.poles))[:, None]
        origin = as_vec(poles.mean(axis=0))
        spline = BSpline(self.knots, np.c_[(poles - origin) * weights, weights], self.degree)
        breaks = np.unique(self.knots[self.degree : -self.degree])
        middles, widths = (breaks[1:] + breaks[:-1]) / 2, np.diff(breaks)[:, None]
        taylor = [spline(middles, k) * widths**k / math.factorial(k) for k in range(self.degree + 1)]
        if not self.weights:
            for power, terms in enumerate(taylor):
                terms[:, 3] = power == 0
        return [
            Span("line" if self.degree == 1 and not self.weights else "spline", origin, terms)
            for terms in np.stack(taylor, axis=1)
            if terms[1:, :3].any()
        ]


@dataclass(frozen=True)
class Curve(Record):
    """Edges, each of which starts where the one before it ends."""

    noun = "curve"
    edges: tuple[Edge, ...] = declare(
        Several(Nested(Edge), most=MOST_PIECES), "Its edges, in order.", positional=True
    )

    def check(self) -> None:
        if not self.edges:
            raise self.error("it has no edges. Give at least one.")
        for number, (before, after) in enumerate(pairwise(self.spans_of_edges), start=1):
            if (gap := _gap(before[-1], after[0])) > MEETING * self.size:
                raise self.error(
                    f"edge {number + 1} starts {format_quantity(gap, 'm')} from the end of edge {number}. "
                    "Put the edges in order, and run them all the same way."
                )

    @cached_property
    def spans_of_edges(self) -> list[list[Span]]:
        return [edge.spans() for edge in self.edges]

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        return tuple(span for spans in self.spans_of_edges for span in spans)

    @cached_property
    def size(self) -> float:
        """About the diameter of the ball that holds it, m."""
        points = self.points(2)
        return 2 * float(norms(points - points.mean(axis=0)).max())

    @cached_property
    def is_closed(self) -> bool:
        return _gap(self.spans[-1], self.spans[0]) <= MEETING * self.size

    def points(self, per_span: int = 8) -> Array:
        """A polyline along it, from its start to its end."""
        inner = [span.at(np.arange(per_span) / per_span)[0] for span in self.spans]
        return np.vstack([*inner, self.spans[-1].at(1.0)[0]])


def _gap(before: Span, after: Span) -> float:
    return math.dist(before.at(1.0)[0], after.at(0.0)[0])
