"""The fields of the questions about a whole pair of solids: whether they cross, and how near they come."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import ONE, Size
from .solid_fields import BOXES, SHAPES, TRIANGLES, VERTICES
from .surface_fields import FACES

SHELLS, LUNES = Size("shells"), Size("lunes")
MOST_INWARD = 4.0  # the length of a `vertex_inward`
MOST_SPLITS = 60  # of the two tiles of a pair together
TILES, TILE_STACK = 2 + 2 * MOST_SPLITS, MOST_SPLITS + 8
NEIGHBOURS = 4
NODES = 7  # of a tile: its corners, the middles of the sides that leave them, and its centre
PATH_STEPS = 64  # between the poses of a path
PATH_POSES = 2 * (PATH_STEPS + 1) + 1  # those of each side, and then the identity
CACHED_RANGES = 1 << 13
MOST_FACE_PAIRS = 256


class Cores:
    """Each mesh, drawn back so that it lies wholly in its solid; see solids/crossing.py."""

    core_vertex: Annotated[Floats, VERTICES, 3]
    vertex_inward: Annotated[Floats, VERTICES, 3]  # it takes each of the vertex's faces in by 1 or more
    core_box: Annotated[Floats, BOXES, 2, 3]  # the centre and half lengths round the core's triangles
    box_inward: Annotated[Floats, BOXES, 2, 3]  # and round their `vertex_inward`
    shape_shells: Annotated[Ints, SHAPES, 2]  # the first, and the end
    shell_vertex: Annotated[Ints, SHELLS]  # one of each connected piece of a mesh


class Tiles:
    """A tile is the part of a true face that a triangle or a piece of it stands for; see solids/tiles.py."""

    # Side 3 t + k leaves corner k of triangle t. It is an arc of a circle, or nearly so.
    side_bulge: Annotated[Floats, TRIANGLES, 3, 3]  # from the middle of its chord
    # On an edge that is no circle: the arc that runs with it, or the one that runs against it. Else -1.
    side_arcs: Annotated[Ints, TRIANGLES, 3, 2]
    side_middle: Annotated[Floats, TRIANGLES, 3, 3]  # on the true face; infinite until it is needed
    # A lune lies between a hollow edge and its chord. A thin triangle beside it may cut across.
    triangle_lunes: Annotated[Ints, TRIANGLES, 2]
    lune_side: Annotated[Ints, LUNES]
    # A triangle of each of the first other faces that meet at its corners, and then -1.
    triangle_neighbours: Annotated[Ints, TRIANGLES, NEIGHBOURS]


class TileSearch:
    """See solids/tile_search.py. What is by side is first for the first solid, and then for the second."""

    meeting_goal: int
    meeting_stamp: int  # it tells what was cached in this search
    meeting_stride: int  # a quarter of PATH_STEPS, or 0 for the first pose alone
    meeting_shrink: float  # of each solid. This and the next four are in m
    meeting_margin: float
    meeting_precision: float
    meeting_slack: float  # by which the path may leave the quartic through five of its poses
    meeting_distance: float  # the least so far
    meeting_budget: int  # of pairs of tiles
    meeting_triangles: Annotated[Ints, ONE, 2]  # where that distance is
    meeting_points: Annotated[Floats, ONE, 2, 3]  # each in its own solid's frame
    path_rotation: Annotated[Floats, ONE, PATH_POSES, 9]  # from each side's frame to the other's
    path_position: Annotated[Floats, ONE, PATH_POSES, 3]
    path_spread: Annotated[Floats, ONE, 2, 9]  # the greatest magnitudes of those rotations' entries

    tile_triangle: Annotated[Ints, ONE, TILES]
    tile_lineage: Annotated[Ints, ONE, TILES]  # 1, followed by a bit for each split that led to it
    tile_shares: Annotated[Floats, ONE, TILES, 3, 3]  # its corners' barycentric coordinates in the triangle
    tile_nodes: Annotated[Floats, ONE, TILES, NODES, 3]
    tile_error: Annotated[Floats, ONE, TILES]  # how far it is from flat, m
    tile_bent_side: Annotated[Ints, ONE, TILES]
    tile_stack: Annotated[Ints, ONE, TILE_STACK, 5]

    face_filter: int
    face_stamp: int
    face_mark: Annotated[Ints, FACES, 2]  # it is marked if this is `face_stamp`
    box_mark: Annotated[Ints, BOXES, 2]  # the same, if it holds a marked face
    face_pair_count: int
    face_pairs: Annotated[Ints, ONE, MOST_FACE_PAIRS, 2]

    swept_stamp: Annotated[Ints, BOXES, 2]
    swept_box: Annotated[Floats, BOXES, 2, 4, 3]  # centre and half lengths, in its own frame and the other
    node_values: Annotated[Floats, ONE, 5, NODES]
    range_key: Annotated[Ints, ONE, CACHED_RANGES, 4]
    range_bounds: Annotated[Floats, ONE, CACHED_RANGES, 3, 2]  # of the distance, and of the feet's u and v
