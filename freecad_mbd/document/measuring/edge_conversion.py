"""FreeCAD's curves as the model's edges: exactly, but for those that no spline can express."""

from __future__ import annotations

import math

import numpy as np

from ...model.curves import Arc, Edge, Ellipse, Line, Spline
from ...spatial import Array
from ..geometry.brep import DEGENERATE
from ..internal_units import MM, point_of, points_of
from ..session import Part
from .edge_chains import Coedge

DEFLECTION = 1e-6  # m; how far a coedge's polyline strays from its edge
_FIT = 1e-10  # m; how far a fitted spline may stray from its curve
_MOST_FITTED = 1500  # points


def coedge_along(curve: Part.Curve, first: float, last: float) -> Coedge:
    """The part of a curve between two values of its parameter, of which the first is the lower."""
    points = curve.discretize(Deflection=DEFLECTION / MM, First=first, Last=last)
    return Coedge(_edge(curve, first, last), points_of(points))


def coedges_of(shape: Part.Shape) -> list[Coedge]:
    edges = (edge for edge in shape.Edges if not edge.Degenerated and edge.Length > DEGENERATE)
    return [coedge_along(edge.Curve, *edge.ParameterRange) for edge in edges]


def _edge(curve: Part.Curve, first: float, last: float) -> Edge:
    start, sweep = point_of(curve.value(first)), min(last - first, math.tau)
    match curve.TypeId.removeprefix("Part::Geom"):
        case "Line" | "LineSegment":
            return Line(start, point_of(curve.value(last)))
        case "Circle":
            return Arc(centre=point_of(curve.Location), axis=tuple(curve.Axis), start=start, angle=sweep)
        case "Ellipse":
            centre, major, minor = map(point_of, (curve.Location, curve.value(0), curve.value(math.pi / 2)))
            return Ellipse(centre=centre, major=major, minor=minor, begin=first, angle=sweep)
        case "BSplineCurve":
            return _spline(curve.copy(), first, last)
        case "BezierCurve":
            spline, count = Part.BSplineCurve(), curve.NbPoles
            spline.buildFromPolesMultsKnots(
                curve.getPoles(), [count, count], [0, 1], False, count - 1, curve.getWeights()
            )
            return _spline(spline, first, last)
        case "Parabola":
            return _conic(curve, first, last, 1.0, (last - first) / 2)
        case "Hyperbola":
            half = (last - first) / 2
            return _conic(curve, first, last, math.cosh(half), math.tanh(half))
    return _fitted(curve, first, last)


def _spline(curve: Part.Curve, first: float, last: float) -> Spline:
    if not curve.isPeriodic():
        first, last = max(first, curve.FirstParameter), min(last, curve.LastParameter)
    curve.segment(first, last)  # which also opens a periodic one
    return Spline(
        poles=tuple(map(point_of, curve.getPoles())),
        knots=curve.KnotSequence,
        weights=curve.getWeights() if curve.isRational() else (),
    )


def _conic(curve: Part.Curve, first: float, last: float, weight: float, reach: float) -> Spline:
    """The middle pole is where the ends' tangents meet: `reach` times the first derivative from the start."""
    start, rate = curve.getD1(first)
    poles = tuple(map(point_of, (start, start + rate * reach, curve.value(last))))
    return Spline(poles=poles, knots=(0, 0, 0, 1, 1, 1), weights=(1, weight, 1) if weight != 1 else ())


def _fitted(curve: Part.Curve, first: float, last: float) -> Spline:
    """A quintic through more and more points, which are added where it strays."""
    from scipy.interpolate import make_interp_spline

    def at(parameters: Array) -> Array:
        return points_of(map(curve.value, parameters))

    stations = np.linspace(first, last, 17)
    while True:
        spline = make_interp_spline(stations, at(stations), 5)
        between = stations[:-1] + np.outer([0.3, 0.5], np.diff(stations))
        errors = np.max([np.linalg.norm(spline(row) - at(row), axis=1) for row in between], axis=0)
        if errors.max() < _FIT or len(stations) > _MOST_FITTED:
            return Spline(poles=spline.c, knots=spline.t)
        stations = np.sort(np.r_[stations, between[1][errors >= _FIT]])
