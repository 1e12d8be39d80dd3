"""How fast the normal of a face turns, as seen from a point that may lie off it."""

from ..spatial_algebra import Vec, add_scaled, cross, dot, scaled
from ..workspace import Workspace
from .surfaces import surface_curvature

LEAST_STRETCH = 0.05  # a point at the centre of a hollow face is taken to be this far from it, in radii

Curvature = tuple[float, float, Vec, Vec]  # the two principal ones, and their directions


def curvature_at(
    w: Workspace, face: int, point: Vec, gap: float, normal: Vec, u: float, v: float
) -> Curvature:
    """That of the parallel surface through a point, given what `surface_distance` found for it."""
    first, second, way = surface_curvature(w, face, point, u, v)
    first, second = (
        first / max(1.0 + gap * first, LEAST_STRETCH),
        second / max(1.0 + gap * second, LEAST_STRETCH),
    )
    return first, second, way, cross(normal, way)


def normal_change(curvature: Curvature, move: Vec) -> Vec:
    first, second, first_way, second_way = curvature
    return add_scaled(
        scaled(first_way, first * dot(first_way, move)), second_way, second * dot(second_way, move)
    )


def gap_curvature(curvature: Curvature, normal: Vec, tangent: Vec, bend: Vec) -> float:
    """The second derivative of the gap along an edge with this unit tangent and curvature vector."""
    return dot(bend, normal) + dot(tangent, normal_change(curvature, tangent))
