"""The fields of contact between solids; see solids/. A solid's frame S is that of its shape."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import ONE, Size

SOLIDS = Size("solids")
# These are numbered through all the shapes. Solids of one shape share them.
SHAPES, BOXES, TRIANGLES = Size("shapes"), Size("boxes"), Size("triangles")
FACES, VERTICES, ARCS, SPOKES = Size("faces"), Size("vertices"), Size("arcs"), Size("spokes")
SOLID_POINTS = Size("solid_points")  # a capacity, which grows when a kernel fails with NEEDS_POINTS

NEEDS_POINTS = 40  # a fault, after those of codes.py
BOX_STACK = 512  # a descent of two trees stacks two entries for each of their levels
BALL_TRIANGLES = 64  # within reach of one ball
CORRECTION_TERMS, WING_PLACE = 5, 0.75**0.5  # see solids/edges.py
# Rad. A corner or edge counts if a normal is this near to its cone of normals: a step may turn it so far.
LEEWAY = 0.3


class Solids:
    """The solids, and the pairs of them that collide."""

    solid_count: int
    solid_tolerance: float  # the contact tolerance, m
    solid_body: Annotated[Ints, SOLIDS]
    solid_shape: Annotated[Ints, SOLIDS]
    R_BS: Annotated[Floats, SOLIDS, 9]
    p_BS: Annotated[Floats, SOLIDS, 3]
    R_WS: Annotated[Floats, SOLIDS, 9]
    p_WS: Annotated[Floats, SOLIDS, 3]
    V_WS: Annotated[Floats, SOLIDS, 6]  # at S's origin

    # A pair is `first * solid_count + second`, with first < second. Its normals point to the first.
    solid_pair_law: Annotated[Ints, SOLIDS, SOLIDS]  # in the laws of `colliding_pairs`; -1 if it has none
    solid_pair_depth: Annotated[Floats, SOLIDS, SOLIDS]  # points may lie this much deeper than is usual, m
    # For a solid and another, in either order: where it bears, in its S; see time_stepping/flat_rims.py.
    solid_pair_may_tip: Annotated[Ints, SOLIDS, SOLIDS]
    solid_pair_bearing: Annotated[Floats, SOLIDS, SOLIDS, 3]


class SolidPoints:
    """The contact points of the last search, by pair; see solids/point_search.py."""

    near_count: int  # the pairs that have points
    near_pair: Annotated[Ints, SOLID_POINTS]  # ascending
    near_points: Annotated[Ints, SOLID_POINTS + 1]

    point_capacity: int
    point_count: int
    point_position: Annotated[Floats, SOLID_POINTS, 3]  # p_WQ, half way between the two surfaces
    point_normal: Annotated[Floats, SOLID_POINTS, 3]
    point_gap: Annotated[Floats, SOLID_POINTS]  # negative in overlap
    point_faces: Annotated[Ints, SOLID_POINTS, 2]  # a face of each solid that it lies on
    # These are explained in solids/point_list.py.
    point_features: Annotated[Ints, SOLID_POINTS, 4]
    point_place: Annotated[Floats, SOLID_POINTS, 3]
    point_uv: Annotated[Floats, SOLID_POINTS, 4]

    # The search under way, of the features of one solid against those of another.
    search_count: int  # of all so far
    search_solid: int
    search_other: int
    search_first_point: int  # of their pair
    search_minimum: int  # its last point that is a clear minimum between two faces, or -1
    search_radius: float  # of the smaller solid. This and the next eight are in m
    search_reach: float  # the most for any of their points
    search_shrink: float  # of the cores, in a search for a crossing
    search_other_shrink: float
    search_margin: float
    ball_margin: float  # what a ball's is wider by
    search_depth: float
    search_most_depth: float
    search_skin: float
    search_overrun: float  # of faces and edges into their own solid
    search_turn: float  # within the step, rad
    # The relative twist times the step, in the other's axes: at its origin, and at its shape's centre.
    search_motion: Annotated[Floats, ONE, 2, 6]
    search_frames: Annotated[Floats, ONE, 3, 6, 6]  # see `set_frames` in solids/broad_phase.py

    # The question and answer of solids/solid_commands.py.
    query_pair: int
    query_reach: float
    query_step: float
    query_answer: float
    point_bias: Annotated[Floats, SOLID_POINTS, 3]


class ShapeMeshes:
    """The shapes' meshes and their trees of boxes, each in its own frame."""

    shape_faces_root: Annotated[Ints, SHAPES]  # of the tree of its triangles; that box holds the whole shape
    shape_edges_root: Annotated[Ints, SHAPES]  # of its arcs. This and the next two may be -1
    shape_rounded_root: Annotated[Ints, SHAPES]  # of the triangles of faces that bulge, and curve both ways
    shape_ruled_root: Annotated[Ints, SHAPES]  # of those that bulge, but are straight one way
    shape_centre: Annotated[Floats, SHAPES, 3]  # of a sphere that holds it
    shape_radius: Annotated[Floats, SHAPES]
    shape_ball_face: Annotated[Ints, SHAPES]  # a face, if it is just that sphere; else -1
    shape_thickness: Annotated[Floats, SHAPES]  # twice its volume over its area
    shape_sag: Annotated[Floats, SHAPES]  # the greatest of its triangles and arcs

    box_centre: Annotated[Floats, BOXES, 3]
    box_half: Annotated[Floats, BOXES, 3]  # half its lengths. It holds the true surface, and the mesh
    box_radius: Annotated[Floats, BOXES]
    box_axis: Annotated[Floats, BOXES, 3]  # of a cone that holds the normals at which its items can touch
    box_cone: Annotated[Floats, BOXES, 2]  # the cosine and sine of its half angle
    # The middle and half the range of its triangles' normals, as unit wrenches about the shape's centre:
    box_lines: Annotated[Floats, BOXES, 2, 6]
    # The most of its triangles', 1/m. Faces for which these add up to less than 0 touch only at their edges:
    box_bulging: Annotated[Floats, BOXES]
    box_child: Annotated[Ints, BOXES]  # the first of two in a row; for a leaf, -1 less its item
    box_stack: Annotated[Ints, ONE, BOX_STACK]
    ball_triangles: Annotated[Ints, ONE, BALL_TRIANGLES]  # see solids/balls.py
    trim_stack: Annotated[Ints, ONE, BOX_STACK]

    face_trim: Annotated[Floats, FACES]  # its edges lie no further than this beside the sides of its mesh
    face_is_rounded: Annotated[Ints, FACES]

    triangle_vertices: Annotated[Ints, TRIANGLES, 3]
    triangle_normal: Annotated[Floats, TRIANGLES, 3]
    triangle_sag: Annotated[Floats, TRIANGLES]  # the true face is nowhere further from it, m
    triangle_axis: Annotated[Floats, TRIANGLES, 3]  # the true normal at its middle
    triangle_spread: Annotated[Floats, TRIANGLES]  # of the true normals about that, rad
    triangle_slab: Annotated[Floats, TRIANGLES, 2]  # the least and greatest height of the face along that
    triangle_curvature: Annotated[Floats, TRIANGLES]  # the greatest magnitude
    triangle_is_closed: Annotated[Ints, TRIANGLES]  # 1 if its face may touch all round, as a ring or ball
    triangle_sought: Annotated[Ints, TRIANGLES, 2]  # the search and the face for which it has all its points
    # See solids/face_cells.py.
    triangle_walls: Annotated[Floats, TRIANGLES, 3, 3]
    triangle_loose: Annotated[Floats, TRIANGLES, 3]
    triangle_hollow: Annotated[Floats, TRIANGLES, 3]  # 1 for a side on a hollow edge, or 0
    triangle_tight: Annotated[Floats, TRIANGLES, 3]

    vertex_position: Annotated[Floats, VERTICES, 3]
    vertex_outward: Annotated[Floats, VERTICES, 3]  # the mean of the normals around it
    vertex_face: Annotated[Ints, VERTICES]  # one of those that meet there
    vertex_is_node: Annotated[Ints, VERTICES]  # 1 if it is no corner, but only lies between two arcs
    vertex_spokes: Annotated[Ints, VERTICES, 2]  # its first and its end
    spoke: Annotated[Floats, SPOKES, 2, 3]  # the unit tangent and curvature vector of an edge that leaves it

    # The pieces of the edges that are convex or smooth; see solids/edges.py.
    arc_vertices: Annotated[Ints, ARCS, 2]
    arc_own_vertices: Annotated[Ints, ARCS, 2]  # those that are sought with this arc, or -1
    arc_faces: Annotated[Ints, ARCS, 2]  # on its left and its right
    arc_onward: Annotated[Ints, ARCS, 2]  # at each end, twice the arc that goes on plus its end there, or -1
    arc_circle: Annotated[Floats, ARCS, 3, 3]
    arc_shrink: Annotated[Floats, ARCS]
    arc_correction: Annotated[Floats, ARCS, CORRECTION_TERMS, 3]
    arc_wobble: Annotated[Floats, ARCS]  # the greatest correction; 0 on a line or circle
    arc_length: Annotated[Floats, ARCS]  # about half of it; 0 if it only stands for the tip of a cone
    arc_sag: Annotated[Floats, ARCS]  # from its chord
    arc_wings: Annotated[Floats, ARCS, 2, 3, 3]
    arc_spread: Annotated[Floats, ARCS]  # of its wings about those at its middle, rad
    arc_is_smooth: Annotated[Ints, ARCS]
