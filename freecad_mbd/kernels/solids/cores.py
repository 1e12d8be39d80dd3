"""A solid's core is a mesh that lies wholly within it, and that can be shrunk further."""

from ..float_limits import TINY
from ..spatial_algebra import Vec, add_scaled, norm, vec_at
from ..workspace import Workspace
from .solid_poses import Pose, carried
from .triangle_pairs import Triangle, area_vector, crossing_point, heights_of


def core_vertex(w: Workspace, vertex: int, shrink: float) -> Vec:
    return add_scaled(vec_at(w.core_vertex, vertex), vec_at(w.vertex_inward, vertex), shrink)


def core_triangle(w: Workspace, triangle: int, shrink: float) -> Triangle:
    return (
        core_vertex(w, w.triangle_vertices[3 * triangle], shrink),
        core_vertex(w, w.triangle_vertices[3 * triangle + 1], shrink),
        core_vertex(w, w.triangle_vertices[3 * triangle + 2], shrink),
    )


def core_box(w: Workspace, box: int, shrink: float) -> tuple[Vec, Vec]:
    return (
        add_scaled(vec_at(w.core_box, 2 * box), vec_at(w.box_inward, 2 * box), shrink),
        add_scaled(vec_at(w.core_box, 2 * box + 1), vec_at(w.box_inward, 2 * box + 1), shrink),
    )


def carried_triangle(X: Pose, triangle: Triangle) -> Triangle:
    return carried(X, triangle[0]), carried(X, triangle[1]), carried(X, triangle[2])


def gap_to_plane(corners: Triangle, triangle: Triangle) -> float:
    """Negative if the corners lie on both sides of the triangle's plane."""
    normal = area_vector(triangle)
    a, b, c = heights_of(corners, triangle[0], normal)
    return max(min(a, b, c), -max(a, b, c)) / max(norm(normal), TINY)


def meet_core_triangles(w: Workspace, triangle: int, other: int, X: Pose) -> tuple[float, bool]:
    """No more than the distance of two triangles of the search's cores, and whether they cross."""
    own = carried_triangle(X, core_triangle(w, triangle, w.search_shrink))
    others = core_triangle(w, other, w.search_other_shrink)
    gap = gap_to_plane(own, others)
    gap = gap if gap > 0.0 else gap_to_plane(others, own)
    return gap, gap <= 0.0 and crossing_point(own, others)[0]
