"""The fields of contact between solids; see solids/. A solid's frame S is that of its shape."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import ONE, Size

SOLIDS = Size("solids")
# These are numbered through all the shapes. Solids of one shape share them.
SHAPES, BOXES, TRIANGLES = Size("shapes"), Size("boxes"), Size("triangles")
VERTICES, ARCS, CORNERS, SPOKES = Size("vertices"), Size("arcs"), Size("corners"), Size("spokes")
SOLID_POINTS = Size("solid_points")  # a capacity, which grows when a kernel fails with NEEDS_POINTS

NEEDS_POINTS = 40  # a fault, after those of codes.py
BOX_STACK = 512  # a descent of two trees stacks two entries for each of their levels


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

    # A pair is `first * solid_count + second`, with first < second. Normals point from the second to the first.
    solid_pair_law: Annotated[Ints, SOLIDS, SOLIDS]  # in the laws of `colliding_pairs`; -1 if it has none
    solid_pair_depth: Annotated[Floats, SOLIDS, SOLIDS]  # points may lie this much deeper than is usual, m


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
    point_kind: Annotated[Ints, SOLID_POINTS]  # see solids/point_list.py
    point_faces: Annotated[Ints, SOLID_POINTS, 2]  # a face of each solid that it lies on

    # The question and answer of solids/solid_commands.py.
    query_pair: int
    query_reach: float
    query_step: float
    query_answer: float
    followed_points: Annotated[Floats, SOLID_POINTS, 10]  # gap, position, normal and bias


class ShapeMeshes:
    """The shapes' meshes and their trees of boxes, each in its own frame."""

    shape_faces_root: Annotated[Ints, SHAPES]  # of the tree of its triangles; that box holds the whole shape
    shape_centre: Annotated[Floats, SHAPES, 3]  # of a sphere that holds it
    shape_radius: Annotated[Floats, SHAPES]

    box_centre: Annotated[Floats, BOXES, 3]
    box_half: Annotated[Floats, BOXES, 3]  # half its lengths. It holds the true surface, and the mesh
    box_child: Annotated[Ints, BOXES]  # the first of two in a row; for a leaf, -1 less its item
    box_stack: Annotated[Ints, ONE, BOX_STACK]

    vertex_position: Annotated[Floats, VERTICES, 3]
    triangle_vertices: Annotated[Ints, TRIANGLES, 3]
    triangle_normal: Annotated[Floats, TRIANGLES, 3]
    triangle_sag: Annotated[Floats, TRIANGLES]  # the true face is nowhere further from it, m
