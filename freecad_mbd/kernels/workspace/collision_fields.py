"""The fields of collision detection: the contact points that it yields, and its two sources of them."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import EDGES, LEVELS, ONE, PAIRS, PIECES, SIDES, TREE_NODES, Fill

FLAT = 1e-4  # a sine: the most that `rim_flat` can be
STACK_SIZE = 256  # a descent of two balanced trees stacks two entries for each of their levels


class ContactPoints:
    """All that the contact solver sees of the shapes; see collision/contact_points.py."""

    pair_count: int
    pair_bodies: Annotated[Ints, PAIRS, 2]  # the normal points from the second to the first
    pair_sign: Annotated[Floats, PAIRS]  # -1 while the first is the contact's `other`
    pair_is_compliant: Annotated[Floats, PAIRS]  # 1 or 0
    pair_point: Annotated[Floats, PAIRS, 3]  # p_WQ
    pair_frame: Annotated[Floats, PAIRS, 3, 3]  # the normal and two tangents
    pair_tangent: Annotated[Floats, PAIRS, 3]  # the first tangent at the start of the step
    pair_gap: Annotated[Floats, PAIRS]  # signed distance, negative in overlap
    pair_bias: Annotated[Floats, PAIRS, 3]  # in its frame


class Primitives:
    """A sphere or circle on a plane, sphere or cylinder; see collision/primitives.py."""

    pair_kind: Annotated[Ints, PAIRS]  # which also tells the source
    # The centres of the shape and of the surface, each in its body:
    pair_points: Annotated[Floats, PAIRS, 2, 3]
    pair_directions: Annotated[Floats, PAIRS, 2, 3]  # the shape's axis, and the surface's normal or axis
    pair_radii: Annotated[Floats, PAIRS, 2]  # the surface's is negative if it is hollow
    # A sine: of a circle to its plane, or of a shape's axis to its cylinder's:
    pair_tilt: Annotated[Floats, PAIRS]

    # These are kept at each circle's pair; see collision/circle_on_plane.py.
    rim_mode: Annotated[Ints, PAIRS]
    rim_flat: Annotated[Floats, PAIRS, Fill(FLAT)]  # the tilt below which a rigid one goes on to its points
    rim_lead: Annotated[Ints, PAIRS]  # which of its points is the lead, from 0
    rim_angle: Annotated[Floats, PAIRS]  # of its points about its axis, from where they are drawn
    rim_rate: Annotated[Floats, PAIRS]
    rim_search: Annotated[Floats, PAIRS, 3]


class Outlines:
    """Profile contacts; see collision/broad_phase.py. A level is a plane with two sides, an outline each."""

    level_count: int
    level_frame: Annotated[Floats, LEVELS, 4, 3]  # its origin, its x and y, and its axis
    level_pairs: Annotated[Ints, LEVELS, 2]  # its first pair, and its GAP_SENSOR
    level_size: Annotated[Floats, LEVELS]  # of the smaller outline. This and the next four are in m
    level_margin: Annotated[Floats, LEVELS]  # how far ahead the broad phase looks
    level_penetration: Annotated[Floats, LEVELS]  # allowed to one of two opposed pairs
    level_fit_tolerance: Annotated[Floats, LEVELS]  # the gap that counts as drawn touching
    level_slop: Annotated[Floats, LEVELS]  # how far an edge extends past its ends
    level_restitution: Annotated[Floats, LEVELS]
    level_follower: Annotated[Ints, LEVELS]  # the side that has the pressure angle
    level_guide: Annotated[Ints, LEVELS]
    side_body: Annotated[Ints, SIDES]
    side_root: Annotated[Ints, SIDES + 1]  # its first node

    # These are the attributes of Edge and Piece in engine/layout/outline_arrays.py.
    edge_kind: Annotated[Ints, EDGES]
    edge_side: Annotated[Ints, EDGES]
    edge_is_wall: Annotated[Ints, EDGES]
    edge_origin: Annotated[Floats, EDGES, 2]
    edge_normal: Annotated[Floats, EDGES, 2]
    edge_radius: Annotated[Floats, EDGES]
    edge_scale: Annotated[Floats, EDGES]
    edge_neighbours: Annotated[Floats, EDGES, 2]
    edge_socket: Annotated[Floats, EDGES]
    edge_range: Annotated[Floats, EDGES, 2]  # of its parameter; endless for a whole loop
    edge_pieces: Annotated[Ints, EDGES + 1]
    piece_edge: Annotated[Ints, PIECES]
    piece_range: Annotated[Floats, PIECES, 2]
    piece_span: Annotated[Ints, PIECES]
    piece_parameters: Annotated[Floats, PIECES, 2]  # of its span, at its two ends
    piece_normal: Annotated[Floats, PIECES, 2]
    piece_spread: Annotated[Floats, PIECES]  # the half angle of its cone of normals
    piece_rank: Annotated[Floats, PIECES]  # of two pieces, the higher is the incident one

    # A binary tree of bounding circles for each side. A node's first child follows it.
    node_centre: Annotated[Floats, TREE_NODES, 2]
    node_radius: Annotated[Floats, TREE_NODES]
    node_piece: Annotated[Ints, TREE_NODES]  # -1 if it has children
    node_second: Annotated[Ints, TREE_NODES]
    node_stack: Annotated[Ints, ONE, STACK_SIZE]
    point_stack: Annotated[Ints, ONE, STACK_SIZE]

    # Each side's pose and twist in the other's plane, as complex numbers.
    side_rotation: Annotated[Floats, SIDES, 2]
    side_translation: Annotated[Floats, SIDES, 2]
    side_spin: Annotated[Floats, SIDES]
    side_velocity: Annotated[Floats, SIDES, 2]
    level_misalignment: Annotated[Floats, LEVELS]  # from 1 on, its two planes no longer coincide
    level_travel: Annotated[Floats, LEVELS]  # how far it may move before the next search, m
    level_overlap: Annotated[Floats, LEVELS]  # as drawn, m
    level_min_gap: Annotated[Floats, LEVELS]  # outlines drawn into each other hit at that depth everywhere
    level_overflow: Annotated[Ints, LEVELS]  # 1 if it had more contact points than pairs
    has_measured: int  # 1 once `level_overlap` is known
    time_of_impact: float  # within this time no contact can be missed, s
    skips_search: int  # 1 while an event is located that is no GAP_SENSOR's

    pair_edges: Annotated[Ints, PAIRS, 2, Fill(-1)]  # incident, or -1 if it is unassigned, and reference
    pair_old_edges: Annotated[Ints, PAIRS, 2]
    pair_parameters: Annotated[Floats, PAIRS, 2]  # on those edges, at the start of the step
    pair_plane_point: Annotated[Floats, PAIRS, 2]  # these two are in the plane of the second side
    pair_plane_normal: Annotated[Floats, PAIRS, 2]
    pair_edge_distance: Annotated[Floats, PAIRS]  # to the nearest end of its edges; negative beyond it
    pair_lifetime: Annotated[Floats, PAIRS]  # the time until it gets there

    # See manifolds/opposed_pairs.py.
    pair_opponent: Annotated[Ints, PAIRS]
    pair_priority: Annotated[Floats, PAIRS]
    pair_has_tried: Annotated[Floats, PAIRS]
    pair_best_leverage: Annotated[Floats, PAIRS]  # since it was assigned
