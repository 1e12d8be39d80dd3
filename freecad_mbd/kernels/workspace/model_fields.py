"""The fields that describe the mechanism. They are constant, but for what switches change."""

from typing import Annotated

from ..array_types import Floats, Ints
from ..codes import LENGTH_TERMS
from .array_shapes import (
    BALLS,
    BODIES,
    CLUSTERS,
    CONDITIONS,
    CONTACTS,
    FOLLOWERS,
    FORCES,
    FREEDOMS,
    HUBS,
    LINKS,
    LOOP_LINKS,
    LOOPS,
    MEMBERS,
    MESHES,
    MOTIONS,
    ONE,
    PAIRS,
    PROBES,
    READINGS,
    SITES,
    SPAN_TERMS,
    SPANS,
    TERMS,
    TRACK_PIECES,
    TRACKS,
    Fill,
)


class Structure:
    """The bodies, the spanning tree and the loops."""

    body_count: int
    link_count: int
    freedom_count: int
    position_count: int
    cluster_count: int
    ball_count: int
    length: float  # the size of the mechanism, m
    moment_arm: float  # the span of the joints, which makes moments comparable with forces, m
    gravity: Annotated[Floats, ONE, 3]
    middle: Annotated[Floats, ONE, 3]  # W's origin, in the model's coordinates

    mass: Annotated[Floats, BODIES]
    p_BBcm: Annotated[Floats, BODIES, 3]
    p_BBo: Annotated[Floats, BODIES, 3]
    I_BBcm_B: Annotated[Floats, BODIES, 9]  # rotational inertia about the centre of mass
    body_cluster: Annotated[Ints, BODIES]

    cluster_root: Annotated[Ints, CLUSTERS]  # the body that carries it
    cluster_links: Annotated[Ints, CLUSTERS + 1]
    cluster_tree_end: Annotated[Ints, CLUSTERS]  # its links from here on close loops
    cluster_freedoms: Annotated[Ints, CLUSTERS + 1]
    cluster_loops: Annotated[Ints, CLUSTERS + 1]
    cluster_balls: Annotated[Ints, CLUSTERS + 1]
    cluster_capacity: Annotated[Ints, CLUSTERS]  # the most independent freedoms that fit
    cluster_basis: Annotated[Ints, CLUSTERS + 1]  # in `basis` and `idle_basis`
    cluster_matrix: Annotated[Ints, CLUSTERS + 1]  # in `inverse_mass`

    link_cluster: Annotated[Ints, LINKS]
    link_from: Annotated[Ints, LINKS]  # the parent body
    link_to: Annotated[Ints, LINKS]  # the child body
    link_pose: Annotated[Ints, LINKS]  # its child's slot in `R_WB`, or a spare one if it closes a loop
    link_sign: Annotated[Floats, LINKS]  # -1 if it runs from its joint's second body to the first
    link_motions: Annotated[Ints, LINKS + 1]
    link_freedoms: Annotated[Ints, LINKS + 1]
    p_BJ: Annotated[Floats, LINKS, 3]  # the joint's centre, in its second body
    link_axis: Annotated[Floats, LINKS, 3]  # in `link_axis_body`
    link_axis_body: Annotated[Ints, LINKS]
    # Divide its moments across and about its axis in the reactions' norm, m:
    link_arms: Annotated[Floats, LINKS, 2]
    # Its index in an order that keeps each loop's links close together. Hubs count down from -1 in a cluster.
    link_band: Annotated[Ints, LINKS]
    band_link: Annotated[Ints, LOOP_LINKS]  # the inverse of that

    # A link is a sequence of elementary motions. Each travels by its ratio times one freedom's coordinate.
    motion_kind: Annotated[Ints, MOTIONS]
    motion_freedom: Annotated[Ints, MOTIONS]
    motion_ratio: Annotated[Floats, MOTIONS]
    motion_axis: Annotated[Floats, MOTIONS, 3]
    motion_point: Annotated[Floats, MOTIONS, 3]
    motion_quaternion: Annotated[Ints, MOTIONS]  # where a ball's is in `q`
    ball_motions: Annotated[Ints, BALLS, 2]  # first and end
    # A gearbox is two links that close loops. The last motion of one borrows a freedom of the other:
    link_borrows: Annotated[Ints, LINKS]
    motion_is_borrowed: Annotated[Ints, MOTIONS]
    freedom_borrower: Annotated[Ints, FREEDOMS]  # that link, or -1

    freedom_scale: Annotated[Floats, FREEDOMS]  # a typical travel: 1 rad, or a length
    freedom_start: Annotated[Floats, FREEDOMS]  # added to `q` to give the user's coordinate
    rotor_inertia: Annotated[Floats, FREEDOMS]  # reflected through the gear ratio (armature)
    rotor_momentum: Annotated[Floats, FREEDOMS, 3]  # of rotors on the ground, per unit rate, in world axes

    loop_link: Annotated[Ints, LOOPS]  # the link that closes it
    loop_members: Annotated[Ints, LOOPS + 1]
    member_link: Annotated[Ints, MEMBERS]
    member_sign: Annotated[Floats, MEMBERS]  # -1 if the loop runs against the link
    loop_length: Annotated[Floats, LOOPS]  # makes its translations dimensionless, m
    cluster_hubs: Annotated[Ints, CLUSTERS + 1]
    hub_link: Annotated[Ints, HUBS]  # see dynamics/inverse_dynamics.py
    loop_band: Annotated[Ints, LOOPS, 2]  # first and end
    loop_columns: Annotated[Ints, LOOPS + 1]  # in `loop_jacobian`

    probe_count: int
    probe_body: Annotated[Ints, PROBES]
    probe_point: Annotated[Floats, PROBES, 3]

    span_origin: Annotated[Floats, SPANS, 3]
    span_angles: Annotated[Floats, SPANS, 2]  # a conic's first angle and its sweep; zeros for any other span
    span_terms: Annotated[Ints, SPANS + 1]
    span_term: Annotated[Floats, SPAN_TERMS, 4]  # x, y, z and weight


class Followers:
    """The permanent higher pairs; see kinematics/curve_parameters.py. Each has two tracks, or curves."""

    follower_count: int
    follower_column: int
    follower_link: Annotated[Ints, FOLLOWERS]
    follower_motion: Annotated[Ints, FOLLOWERS]  # along the curve, or the slip
    motion_follower: Annotated[Ints, MOTIONS, Fill(-1)]
    follower_tilts: Annotated[Ints, FOLLOWERS]  # the first of a cam's two tilting freedoms
    follower_guide: Annotated[Ints, FOLLOWERS]  # the freedom that gives its direction of travel, or -1
    follower_trace: Annotated[Floats, FOLLOWERS, 3]  # the point at which the pressure angle is taken
    has_trace: Annotated[Ints, FOLLOWERS]

    track_pieces: Annotated[Ints, TRACKS + 1]
    track_is_closed: Annotated[Ints, TRACKS]
    track_lap: Annotated[Floats, TRACKS, 2]  # its whole length and turning angle
    track_stride: Annotated[Floats, TRACKS]  # the most of it that one step covers, m
    track_piece_span: Annotated[Ints, TRACK_PIECES]  # -1 for a corner
    piece_corner: Annotated[Floats, TRACK_PIECES, 3]
    piece_tangent: Annotated[Floats, TRACK_PIECES, 3]  # at its start
    piece_start: Annotated[Floats, TRACK_PIECES, 2]  # length and turning angle
    piece_lengths: Annotated[Floats, TRACK_PIECES, LENGTH_TERMS]  # arc length as a polynomial in u - 1/2
    piece_turn: Annotated[Floats, TRACK_PIECES]  # the turning that is not its span's
    piece_reach: Annotated[Floats, TRACK_PIECES, 2]  # lengths back and on to the middles of the next edges

    # The present point of each track, from which the next is found.
    track_piece: Annotated[Ints, TRACKS]
    track_laps: Annotated[Ints, TRACKS]
    track_u: Annotated[Floats, TRACKS]  # the piece's parameter, from 0 to 1
    track_rotation: Annotated[Floats, FOLLOWERS, 9]  # of the frame that carries the track nearer the root
    track_point: Annotated[Floats, TRACKS, 3]
    track_tangent: Annotated[Floats, TRACKS, 3]
    track_bend: Annotated[Floats, TRACKS, 3]  # d tangent / du
    track_speed: Annotated[Floats, TRACKS]  # d length / du
    track_turning: Annotated[Floats, TRACKS]  # d angle / du
    follower_fault: Annotated[Ints, FOLLOWERS]
    lost_follower: int  # the last that left its track, or -1
    lost_reason: int
    lost_time: float  # the start of that step


class Meshes:
    """Gears, worms, racks, belts and gearboxes; see output/mesh_outputs.py."""

    mesh_count: int
    mesh_column: int
    mesh_kind: Annotated[Ints, MESHES]
    mesh_link: Annotated[Ints, MESHES]
    mesh_motions: Annotated[Ints, MESHES, 3]  # the two geared ones, and the one that parts the wheels
    mesh_weights: Annotated[Floats, MESHES, 2]  # of the geared motions' works in the tooth force
    mesh_tangential: Annotated[Floats, MESHES, 2]  # the same for the channel, which has a worm's friction too
    mesh_spread: Annotated[Floats, MESHES]  # 0 if sites give its separating force
    mesh_least_load: Annotated[Floats, MESHES]  # twice a belt's pretension, N
    mesh_load: Annotated[Floats, MESHES]  # for which the separating force has been added
    mesh_flanks: Annotated[Ints, MESHES, 2]  # the freedoms of its play
    mesh_play: Annotated[Floats, MESHES, 2]  # their weights in the travel through it
    mesh_release: Annotated[Ints, MESHES]  # a freedom that is held while it is switched on, or -1


class Forces:
    """Drives, force elements (dynamics/force_elements.py) and the conditions that switch them."""

    is_driven: int
    drive_program: Annotated[Ints, FREEDOMS, Fill(-1)]  # of its position; velocity and acceleration follow
    drive_gain: Annotated[Floats, FREEDOMS, Fill(1.0)]
    drive_offset: Annotated[Floats, FREEDOMS]
    viscosity: Annotated[Floats, FREEDOMS]

    # These are the attributes of ForceElement in engine/layout/force_arrays.py.
    force_count: int
    force_kind: Annotated[Ints, FORCES]
    force_on: Annotated[Ints, FORCES]
    force_bodies: Annotated[Ints, FORCES, 2]  # for AXIS the first is the freedom
    force_points: Annotated[Floats, FORCES, 2, 3]
    force_direction: Annotated[Floats, FORCES, 3]
    force_magnitude: Annotated[Floats, FORCES]
    force_follows: Annotated[Ints, FORCES]
    force_stiffness: Annotated[Floats, FORCES]
    force_damping: Annotated[Floats, FORCES]
    force_rest: Annotated[Floats, FORCES]
    force_side: Annotated[Floats, FORCES]
    force_sign: Annotated[Floats, FORCES]
    bushing_stiffness: Annotated[Floats, FORCES, 4]  # radial, axial, tilt, twist
    bushing_damping: Annotated[Floats, FORCES, 4]
    bushing_preset: Annotated[Floats, FORCES, 3]
    force_law: Annotated[Ints, FORCES]  # a program, or -1
    force_energy_term: Annotated[Ints, FORCES]
    force_memory: Annotated[Ints, FORCES]  # its entry in `integrals`, or -1
    force_memory_law: Annotated[Ints, FORCES]
    force_gate: Annotated[Ints, FORCES]  # the program that tells whether it is slack, or -1
    force_is_opaque: Annotated[Ints, FORCES]  # 1 if its law is a Python function, which has no guards

    # The channels that their laws read; see nonsmooth/law_channels.py.
    reading_count: int
    reading_kind: Annotated[Ints, READINGS]
    reading_item: Annotated[Ints, READINGS]
    reading_part: Annotated[Ints, READINGS]  # its place among the item's columns
    reading_register: Annotated[Ints, READINGS]

    condition_count: int
    condition_program: Annotated[Ints, CONDITIONS]
    condition_armed: Annotated[Ints, CONDITIONS]
    fired: int  # the condition that ended a step, or -1


class Sites:
    """Where friction, a stop or a contact acts; see contact/unilateral.py."""

    site_count: int
    site_kind: Annotated[Ints, SITES]
    site_size: Annotated[Ints, SITES]  # its number of directions
    site_scale: Annotated[Floats, SITES]  # a typical travel, m
    site_link: Annotated[Ints, SITES]
    site_freedoms: Annotated[Ints, SITES, 3]
    site_arms: Annotated[Floats, SITES, 3]  # a force times this is the effort on the freedom
    site_pair: Annotated[Ints, SITES]
    site_static: Annotated[Floats, SITES]  # coefficients of friction
    site_kinetic: Annotated[Floats, SITES]
    site_preload: Annotated[Floats, SITES]  # N
    site_restitution: Annotated[Floats, SITES]
    site_limit: Annotated[Floats, SITES]  # a stop's value of `q`
    site_compliance: Annotated[Floats, SITES, 3]  # stiffness, damping and exponent; zeros if it is rigid

    # The normal load on a joint's site is the sum of the norms of its terms; see contact/delassus.py.
    site_terms: Annotated[Ints, SITES + 1]
    term_kind: Annotated[Ints, TERMS]
    # RADIAL: of force and moment. AXIAL: of force and its own friction. MESH: of its motions' works:
    term_weights: Annotated[Floats, TERMS, 2]
    term_axis: Annotated[Floats, TERMS, 3]
    term_axis_body: Annotated[Ints, TERMS]
    term_motions: Annotated[Ints, TERMS, 2]  # MESH: the two geared motions

    contact_count: int
    contact_sites: Annotated[Ints, CONTACTS + 1]
    pair_site: Annotated[Ints, PAIRS]  # its NORMAL site
    virtual_mass: float  # kg; given to stuck freedoms of massless parts, on which it does no work
    total_mass: float
    newton_impacts: int  # 1 for Newton's law of restitution, 0 for Poisson's
