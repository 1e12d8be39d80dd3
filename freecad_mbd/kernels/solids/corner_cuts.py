"""Two edges may cross deeply beside a corner, although the solids only touch there.

An edge that passes over a corner lies under that corner's other edges, as seen from the side. A plane along
it then parts the two solids. All is in the frame of the corner's solid.
"""

from ..spatial_algebra import Vec, cross, dot, norm, scaled, subtract, vec_at
from ..workspace import Workspace

# In depths of the crossing: how far off a corner counts, and the overlap that the plane may leave.
NEAR_CORNER, OVERLAP_LEFT = 5.0, 0.5
LEAST_SINE = 0.05  # two directions that are more nearly parallel give no plane

Wedge = tuple[Vec, Vec, Vec, Vec]  # a point of an edge, and its unit tangent and wings there


def is_convex_corner(w: Workspace, vertex: int) -> bool:
    for spoke in range(w.vertex_spokes[2 * vertex], w.vertex_spokes[2 * vertex + 1]):
        if dot(vec_at(w.spoke, 2 * spoke), vec_at(w.vertex_outward, vertex)) >= 0.0:
            return False
    return not w.vertex_is_node[vertex]


def plane_parts(w: Workspace, vertex: int, wedge: Wedge, direction: Vec, depth: float) -> bool:
    """Whether a corner and a wedge overlap by far less than `depth`, across its edge and a direction."""
    point, tangent, left, right = wedge
    normal = cross(direction, tangent)
    sine = norm(normal)
    if sine < LEAST_SINE:
        return False
    normal = scaled(normal, (1.0 if dot(normal, vec_at(w.vertex_outward, vertex)) > 0.0 else -1.0) / sine)
    astray = max(0.0, -dot(left, normal), -dot(right, normal))
    for spoke in range(w.vertex_spokes[2 * vertex], w.vertex_spokes[2 * vertex + 1]):
        astray = max(astray, dot(vec_at(w.spoke, 2 * spoke), normal))
    offset = subtract(point, vec_at(w.vertex_position, vertex))
    # What leans through the plane counts from the corner to a depth beyond the crossing.
    return dot(offset, normal) - astray * (norm(offset) + depth) > -OVERLAP_LEFT * depth


def is_cut_off(w: Workspace, arc: int, point: Vec, wedge: Wedge, depth: float) -> bool:
    """Whether the depth at which a wedge passes under a point of an arc is no overlap, as the arc ends."""
    for end in range(2):
        vertex = w.arc_vertices[2 * arc + end]
        distance = norm(subtract(vec_at(w.vertex_position, vertex), point))
        if distance > NEAR_CORNER * depth or not is_convex_corner(w, vertex):
            continue
        if plane_parts(w, vertex, wedge, wedge[2], depth) or plane_parts(w, vertex, wedge, wedge[3], depth):
            return True
        for spoke in range(w.vertex_spokes[2 * vertex], w.vertex_spokes[2 * vertex + 1]):
            if plane_parts(w, vertex, wedge, vec_at(w.spoke, 2 * spoke), depth):
                return True
    return False
