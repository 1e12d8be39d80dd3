"""The fields that describe the true surfaces of solids' faces."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import Size
from .solid_fields import FACES, TRIANGLES

# Those of all distinct shapes, one shape after another.
SPLINES, CHARTS = Size("splines"), Size("charts")
BREAKS, PATCH_TERMS = Size("breaks"), Size("patch_terms")


class Surfaces:
    """Each is in its shape's own axes; see solids/surfaces.py and solids/splines.py."""

    surface_kind: Annotated[Ints, FACES]  # these three are as in model/surfaces.py
    surface_geometry: Annotated[Floats, FACES, 9]
    surface_sense: Annotated[Floats, FACES]
    surface_spline: Annotated[Ints, FACES]  # or -1
    triangle_surface: Annotated[Ints, TRIANGLES]  # its face
    triangle_chart: Annotated[Ints, TRIANGLES]  # -1 unless that is a spline

    # A chart maps a triangle to its spline's parameters.
    # The first corner, and the gradients of the shares of the other two:
    chart_frame: Annotated[Floats, CHARTS, 3, 3]
    chart_parameters: Annotated[Floats, CHARTS, 3, 2]

    # A spline is a grid of polynomial patches. Its directions u and v are numbered 2 spline and the next.
    spline_degree: Annotated[Ints, SPLINES, 2]
    spline_breaks: Annotated[Ints, SPLINES, 2, 2]  # the places in `patch_breaks` of the first and the last
    spline_range: Annotated[Floats, SPLINES, 2, 2]  # of the parameter; it stops just short of a pole
    spline_ends: Annotated[Ints, SPLINES, 2, 2]  # OPEN_END, SEAM or POLE
    spline_components: Annotated[Ints, SPLINES]  # x, y and z, and the weight unless that is constant
    spline_terms: Annotated[Ints, SPLINES]  # its first in `patch_terms`
    spline_size: Annotated[Floats, SPLINES]  # m
    patch_breaks: Annotated[Floats, BREAKS]  # the distinct knots
    # Taylor coefficients about the middles, by patch in u and v, component, and falling power of u and v.
    patch_terms: Annotated[Floats, PATCH_TERMS]
