"""Parts whose outlines are traced, and measures of those."""

import math

import numpy as np
from document.documents import App

from freecad_mbd.document.study import (
    create_study,
    profiles_between,
    set_body,
)
from freecad_mbd.examples.building import (
    Builder,
    box,
    cylinder,
)

import Part  # isort: skip  (only once FreeCAD is loaded)

V = App.Vector
EXACT = 1e-12  # m
LOBES = [
    V(r * math.cos(a), r * math.sin(a))
    for a in np.arange(9) * math.tau / 9
    for r in [30 + 5 * math.cos(2 * a)]
]


def post(radius, low, high, x=0.0, y=0.0):
    return cylinder(radius, (x, y, low), (x, y, high))


def extruded(*edges, height=10):
    return Part.Face(Part.Wire(edges)).extrude(V(0, 0, height))


def lobed():
    spline = Part.BSplineCurve()
    spline.interpolate(LOBES, PeriodicFlag=True)
    return spline


def design(placement=None, **shapes):
    """Loose parts, of which all but the first are free. `placement` carries them all."""
    builder = Builder()
    parts = [builder.part(label, shape, placement) for label, shape in shapes.items()]
    study = create_study(builder.finish())
    set_body(study, parts[1:], support="free")
    return study, *parts


def traced(first, second, **settings):
    study, *parts = design(First=first, Second=second)
    return profiles_between(study, "Touch", *parts, **settings)


def points(curves, per_span=5):
    """In mm."""
    return 1000 * np.vstack([curve.points(per_span) for curve in curves])


def radii(curves, x=0.0, y=0.0):
    return np.hypot(*(points(curves)[:, :2] - (x, y)).T)


def strays(curves, original):
    """How far the curves get from a curve of FreeCAD's in the plane z = 0, in m."""
    flat = [V(x, y, 0) for x, y, _ in points(curves, 3)]
    return max((original.value(original.parameter(point)) - point).Length for point in flat) / 1000


def kinds(curves):
    return sorted(edge.type for curve in curves for edge in curve.edges)


BAR = box((10, 80, 6), (60, 0, 5))
