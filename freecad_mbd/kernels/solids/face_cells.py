"""Whether a point of a face's surface lies on the face itself.

Each triangle has a *cell* within three walls, and the cells of a face tile it. Along a curved edge the mesh
misses the face's true outline, so there the *loose* wall takes in the whole bulge and the edge decides. The
*tight* wall stands on the triangle's side. Past a hollow edge the face runs on a little into the solid, or a
corner that is pressed into two faces at once would be on neither.
"""

from ..spatial_algebra import Vec, add_scaled, dot, subtract, vec_at
from ..workspace import Workspace
from .broad_phase import gap_along_axes
from .edges import ARC_END, nearest_on_arc, wing_at

ON_EDGE = 1e-4  # in contact tolerances: so far beyond a sharp edge is still on the face
SPILL = 4.0  # in overruns: how far from an edge a widened cell is trimmed by it


def wall_heights(w: Workspace, triangle: int, point: Vec) -> Vec:
    i = 3 * triangle
    return (
        dot(vec_at(w.triangle_walls, i), point),
        dot(vec_at(w.triangle_walls, i + 1), point),
        dot(vec_at(w.triangle_walls, i + 2), point),
    )


def beyond_cell(w: Workspace, triangle: int, point: Vec) -> float:
    """How far a point is outside the loose walls; negative within."""
    a, b, c = subtract(wall_heights(w, triangle, point), vec_at(w.triangle_loose, triangle))
    return max(a, b, c)


def lies_on_face(w: Workspace, solid: int, triangle: int, foot: Vec) -> bool:
    """Whether a point of the surface is in a triangle's cell, and within the true edges of its face."""
    heights = add_scaled(
        wall_heights(w, triangle, foot), vec_at(w.triangle_hollow, triangle), -w.search_overrun
    )
    a, b, c = subtract(heights, vec_at(w.triangle_loose, triangle))
    if max(a, b, c) > 0.0:
        return False
    face = w.triangle_surface[triangle]
    a, b, c = subtract(heights, vec_at(w.triangle_tight, triangle))
    is_inside, reach = max(a, b, c) <= 0.0, w.face_trim[face]
    # Past a hollow edge a cell widens, also beyond the other edges of its face. So those run on with it.
    run_on = SPILL * w.search_overrun if beyond_cell(w, triangle, foot) > 0.0 else 0.0
    reach = max(reach, run_on)
    w.trim_stack[0], top, least = (
        w.shape_edges_root[w.solid_shape[solid]],
        1 if reach > 0.0 else 0,
        reach * reach,
    )
    while top > 0:
        top -= 1
        box = w.trim_stack[top]
        if gap_along_axes(subtract(foot, vec_at(w.box_centre, box)), vec_at(w.box_half, box)) > reach:
            continue
        child = w.box_child[box]
        if child >= 0:
            w.trim_stack[top], w.trim_stack[top + 1] = child, child + 1
            top += 2
            continue
        arc = -1 - child
        side = 0 if w.arc_faces[2 * arc] == face else 1
        if w.arc_faces[2 * arc + side] == face and w.arc_length[arc] > 0.0:
            t, offset = nearest_on_arc(w, arc, foot)
            end = (ARC_END if w.arc_shrink[arc] > 0.0 else 1.0) + run_on / w.arc_length[arc]
            if abs(t) <= end and dot(offset, offset) < least:
                least, overlap = dot(offset, offset), 1.0 if w.arc_is_smooth[arc] else ON_EDGE
                is_inside = dot(offset, wing_at(w, arc, side, t)) >= -overlap * w.solid_tolerance
    return is_inside
