"""Everything that the kernels read and write, by the stage that fills it.

Bodies hang on a spanning tree of links, one link to a joint; each further link closes a loop.
Links that share loops form a cluster, and a link in no loop is a cluster by itself. A cluster's
bodies, links, freedoms and loops are numbered consecutively, after those of the cluster that
carries it. Body 0 is the ground. Points are measured from the middle of the mechanism.

A name such as `cluster_links` holds first indices, with one more entry for the end.
"""

from .array_types import Floats, Ints
from .lobatto import Polynomials
from .register_machine import Programs
from .run_fields import Implicit, Integration, Output, Search, Statistics


class Structure:
    """The mechanism. Constant."""

    body_count: int
    link_count: int
    freedom_count: int
    position_count: int  # one for each freedom, then a quaternion for each ball
    cluster_count: int
    ball_count: int
    length: float  # the size of the mechanism, m
    moment_arm: float  # the span of the joints, which makes moments comparable with forces, m
    gravity: Floats
    middle: Floats  # the origin of all points, in the world

    mass: Floats
    p_BBcm: Floats  # at time zero, as are all points, axes and tensors here
    I_BBcm_B: Floats
    body_cluster: Ints

    cluster_root: Ints  # the body that carries it
    cluster_links: Ints
    cluster_tree_end: Ints  # its links from here on close loops
    cluster_freedoms: Ints
    cluster_loops: Ints
    cluster_balls: Ints
    cluster_capacity: Ints  # the most independent freedoms that fit
    cluster_basis: Ints  # its place in `basis` and `idle_basis`
    cluster_matrix: Ints  # its place in `inverse_mass`

    link_cluster: Ints
    link_from: Ints
    link_to: Ints
    link_pose: Ints  # where its far end's pose goes: its body, or a spare slot if it closes a loop
    link_sign: Floats  # -1 if it runs from its joint's second body to the first
    link_motions: Ints
    link_freedoms: Ints
    p_BJ: Floats  # the joint's centre, carried by the second body
    link_axis: Floats
    link_axis_body: Ints
    link_arms: Floats  # what divides its moments across and about its axis in the norm of the reactions, m
    link_band: Ints  # its place in an order that keeps each loop's links close together
    band_link: Ints

    motion_kind: Ints
    motion_freedom: Ints
    motion_ratio: Floats
    motion_axis: Floats
    motion_point: Floats
    motion_quaternion: Ints  # where a ball's is in `q`
    ball_motions: Ints  # first and end, for each ball

    freedom_scale: Floats  # a typical travel: 1 rad, or a length
    freedom_start: Floats  # what is added to `q` to give the user's coordinate
    rotor_inertia: Floats

    loop_link: Ints  # the link that closes it
    loop_members: Ints
    member_link: Ints
    member_sign: Floats
    loop_length: Floats
    loop_band: Ints  # first and end, for each loop
    loop_columns: Ints

    probe_count: int
    probe_body: Ints
    probe_point: Floats

    span_origin: Floats
    span_angles: Floats  # a conic's first angle and its sweep; zeros for any other span
    span_terms: Ints
    span_term: Floats  # x, y, z and weight


class Followers:
    """The permanent higher pairs; see kinematics/curve_parameters.py and kinematics/followers.py."""

    follower_count: int
    follower_column: int
    follower_link: Ints
    follower_motion: Ints  # along the curve, or the slip
    motion_follower: Ints
    follower_tilts: Ints  # the first of a cam's two freedoms
    follower_guide: Ints  # with `follower_trace`, if it has one, this gives the pressure angle
    follower_trace: Floats
    has_trace: Ints

    track_pieces: Ints
    track_is_closed: Ints
    track_lap: Floats  # its whole length and turning
    track_stride: Floats
    track_piece_span: Ints  # -1 for a corner
    piece_corner: Floats
    piece_tangent: Floats  # at its start
    piece_start: Floats  # length and turning
    piece_lengths: Floats
    piece_turn: Floats  # the turning that is not its span's
    piece_reach: Floats  # backwards and forwards

    track_piece: Ints
    track_laps: Ints
    track_u: Floats
    track_rotation: Floats  # for each follower, of the frame that carries its near track
    track_point: Floats
    track_tangent: Floats
    track_bend: Floats  # this and the next two are the rates by u of the tangent, length and turning
    track_speed: Floats
    track_turning: Floats
    follower_fault: Ints
    lost_follower: int  # the last follower that could not be placed, why, and in the step from when
    lost_reason: int
    lost_time: float


class Elements:
    """Drives, forces, sites, contacts and conditions. Switches change the drives and the flags."""

    is_driven: int
    drive_program: Ints  # for each freedom: -1, or its position; velocity and acceleration follow that
    drive_gain: Floats
    drive_offset: Floats

    force_count: int
    force_kind: Ints
    force_on: Ints
    force_bodies: Ints  # two each; for AXIS the first is the freedom
    force_points: Floats  # two each
    force_direction: Floats
    force_turn: Floats  # a bushing's rotation vector at time zero
    force_constants: Floats  # eight each; see dynamics/force_elements.py
    force_law: Ints  # a program, or -1
    force_energy_term: Ints  # where the law's work is booked
    force_memory: Ints  # its entry in `integrals`, or -1
    force_memory_law: Ints
    force_gate: Ints  # the program that tells whether a one-sided spring is slack, or -1
    force_is_opaque: Ints  # 1 if its law is a Python function, which has no guards

    viscosity: Floats  # of each freedom

    site_count: int
    site_kind: Ints
    site_size: Ints  # its number of directions
    site_scale: Floats  # a typical travel, m
    site_link: Ints
    site_freedoms: Ints  # three each
    site_arms: Floats  # a force times this is the effort on the freedom
    site_pair: Ints
    site_static: Floats
    site_kinetic: Floats
    site_preload: Floats
    site_restitution: Floats
    site_limit: Floats  # a stop's value of `q`
    site_compliance: Floats  # a soft contact's stiffness, damping and exponent
    site_terms: Ints  # the load on a joint's site is the sum of the sizes of its terms
    term_kind: Ints
    term_weights: Floats  # RADIAL: of the force and the moment. AXIAL: of the force and its own friction
    term_axis: Floats
    term_axis_body: Ints
    term_motions: Ints  # MESH: the two geared motions
    virtual_mass: float  # kg; lent to stuck freedoms of massless parts, on which it does no work
    total_mass: float
    newton_impacts: int

    contact_count: int
    contact_sites: Ints
    pair_count: int
    pair_kind: Ints
    pair_bodies: Ints  # two each: for the shape, then for the surface
    pair_points: Floats
    pair_directions: Floats
    pair_radii: Floats
    pair_is_compliant: Floats
    pair_site: Ints  # its NORMAL site
    pair_sign: Floats  # -1 while its shape is on the contact's `other`

    condition_count: int
    condition_program: Ints
    condition_armed: Ints
    fired: int  # the condition that ended a step, or -1


class Profiles:
    """Profile contacts; see collision/broad_phase.py. A level has two sides, with an outline each."""

    level_count: int
    level_frame: Floats  # its origin, its x and y, and its axis
    level_pairs: Ints  # its first pair, and its lookout
    level_size: Floats
    level_margin: Floats  # this and the next three are lengths; see profile_arrays.py
    level_penetration: Floats
    level_fit_tolerance: Floats
    level_slop: Floats
    level_restitution: Floats
    level_follower: Ints  # the side that has the pressure angle
    level_guide: Ints
    side_body: Ints
    side_root: Ints  # its first node

    edge_kind: Ints
    edge_side: Ints
    edge_is_wall: Ints
    edge_origin: Floats  # these are as in outline_arrays.py
    edge_normal: Floats
    edge_radius: Floats
    edge_scale: Floats
    edge_neighbours: Floats
    edge_socket: Floats
    edge_range: Floats  # the places in which it serves; endless for a whole loop
    edge_pieces: Ints
    piece_edge: Ints
    piece_range: Floats
    piece_span: Ints
    piece_parameters: Floats  # of its span, at its two ends
    piece_normal: Floats
    piece_spread: Floats
    piece_rank: Floats  # of two pieces, the higher is the guest
    node_centre: Floats
    node_radius: Floats
    node_piece: Ints  # -1 if it has children
    node_second: Ints
    node_stack: Ints
    point_stack: Ints

    side_rotation: Floats  # its pose and motion in the other side's plane
    side_translation: Floats
    side_spin: Floats
    side_velocity: Floats
    level_misalignment: Floats  # from 1 on, its planes are not parallel
    level_travel: Floats  # how far it may move before the next look
    level_overlap: Floats  # as drawn
    level_min_gap: Floats  # rigid outlines that are drawn into each other hit at that depth everywhere
    level_overflow: Ints
    has_measured: int
    time_of_impact: float
    skips_search: int  # 1 while an event is located that is no lookout's

    pair_edges: Ints  # the guest, or -1 if it is not seated, and the host
    pair_old_edges: Ints
    pair_parameters: Floats  # at the start of the step
    pair_plane_point: Floats
    pair_plane_normal: Floats
    pair_edge_distance: Floats
    pair_lifetime: Floats
    pair_opponent: Ints  # see kernels/manifolds/opposed_pairs.py
    pair_priority: Floats
    pair_has_tried: Floats
    pair_best_leverage: Floats  # since it was seated


class State:
    """The state under evaluation, and the modes that hold between events."""

    q: Floats
    u: Floats
    integral_count: int
    integrals: Floats  # the work accounts, servos' memories, then one friction monitor for each site
    status: Ints
    site_mode: Floats  # 0 stuck or closed, else +1 or -1
    site_heading: Floats  # the direction in which it was last sliding
    speed_floor: Floats  # see contact/slip_direction.py
    lead_time: float  # s; 0 unless sliding is on the verge of a jam, see contact/incipient_jam.py
    lead_until: float  # the time up to which it has a lead in any case
    site_min_gap: Floats  # nearer than this is a hit
    pair_tangent: Floats
    rim_mode: Ints  # these are kept at each circle's pair; see collision/circle_on_plane.py
    rim_lead: Ints  # which of its points is aimed, from 0
    rim_angle: Floats  # of its points about its axis, from where they are drawn
    rim_rate: Floats  # the rate of that
    impulse_sum: Floats
    peak_approach: float
    last_approach: float  # in the last decision, m/s
    site_slack: Floats  # during a decision, a further speed that counts as rest
    site_min_speed: Floats  # sliding slower than this is a stop
    force_guess: Floats
    target_twist: Floats  # for MATCH_VELOCITY: of each body, about its centre of mass
    target_rate: Floats  # and of each rotor
    adds_virtual_mass: int
    kinematic: int  # 1 if what the drives leave free is held still
    peak_rate: float
    # A cluster too near a singular position to be solved is evaluated at `regular_q` instead.
    is_regularised: Ints
    regular_q: Floats
    law_start: float  # laws are read inside this span, so a step's end sees its own side of a jump
    law_stop: float
    fault: int
    fault_index: int  # the loop, freedom or element that the fault concerns


class Kinematics:
    """Twists and wrenches are taken about the origin of their cluster."""

    R_WB: Floats  # with `p_WB`, the displacement of each body from its pose at time zero
    p_WB: Floats
    p_WC: Floats
    motion_twist: Floats
    freedom_twist: Floats
    V_WB: Floats
    bias_acceleration: Floats  # a link's relative acceleration when its rates are constant
    drive_acceleration: Floats
    pair_gap: Floats
    pair_tilt: Floats
    pair_point: Floats
    pair_frame: Floats  # normal and two tangents
    pair_bias: Floats

    p_WL: Floats
    loop_residual: Floats
    loop_rhs: Floats
    loop_width: Ints
    loop_rank: Ints
    loop_jacobian: Floats  # six rows to a column
    column_freedom: Ints
    column_role: Ints
    freedom_column: Ints
    solved_in: Ints  # the loop that fixes a freedom, or -1
    solved_row: Ints
    row_freedom: Ints  # the freedom that a row fixes, or -1 if the row is redundant
    pivot_row: Ints
    pivot_start: Floats  # each pivot when it was chosen
    min_pivot: Floats  # each cluster's smallest pivot
    start_min_pivot: Floats  # the same at the start of the step
    typical_pivot: Floats
    pivot_ratio: float  # smallest pivot over its start; negative past a singular position
    correction: Floats
    perturbation: Floats
    cluster_rank: Ints
    cluster_residual: Floats
    perturbation_size: float  # how far PERTURB goes
    row_scratch: Floats


class Dynamics:
    p_CBcm: Floats  # from the origin to each centre of mass
    I_BBcm_W: Floats
    bias_wrench: Floats  # the wrench that holds a body at zero acceleration
    applied: Floats  # effort on each freedom from force elements
    effort: Floats  # the same with the sites' forces
    contact_wrench: Floats
    load_scale: float  # a typical force, N
    integral_rates: Floats
    force_readings: Floats
    spring_energy: float

    articulated_inertia: Floats
    inertia_size: Floats  # moment and mass that set the round-off in `articulated_inertia`
    independent_count: Ints
    independent: Ints
    basis: Floats  # the rates of all freedoms for a unit rate of each independent one
    idle_count: Ints
    idle_basis: Floats  # the motions that meet no inertia, orthonormal when scaled
    inverse_mass: Floats
    swept: Ints
    sweep_floor: Floats
    root_coupling: Floats
    root_gain: Floats
    added_inertia: Floats
    imposed: Floats  # accelerations that the drives and loops call for by themselves
    imposed_wrench: Floats
    subtree_wrench: Floats
    residual: Floats
    fixed_root_u_dot: Floats
    reduced_force: Floats
    u_dot: Floats
    A_WB: Floats

    p_WJ: Floats
    link_wrench: Floats  # on its far end, about the joint's centre
    multipliers: Floats
    unbalanced_effort: Floats
    stress_capacity: int
    stress_count: int
    stress_band: Ints  # first and end, for each self-stress
    stress_place: Ints
    stress_wrench: Floats  # moments divided by `link_arms`
    gram_first: Ints
    gram_place: Ints
    gram: Floats
    stress_amount: Floats


class Bounded:
    """The sites' accelerations w0 + W f and load vectors u0 + U f, for their forces f.

    Vectors have three entries for each site. Matrices have a row for each direction of an active site.
    """

    active_count: int
    active: Ints
    row_count: int
    row_entry: Ints
    site_row: Ints
    free_accel: Floats
    delassus: Floats
    load_free: Floats
    load_response: Floats
    mobility: Floats  # a site's largest diagonal entry of W
    accel_noise: Floats
    typical_acceleration: float

    at_rest: Ints  # 1 if its force is still to be found within its bound
    coefficient: Floats
    lower_bound: Floats  # a one-sided site's bound
    preload_factor: float
    at_bound: Ints
    slip_direction: Floats  # the direction of slip at the bound
    velocity_direction: Floats  # a sliding site's aim without its lead
    lead: Floats  # by how much a unit of acceleration across that turns the aim
    site_force: Floats  # f
    saved_force: Floats
    held_force: Floats  # kept while another solution is tried
    rim_search: Floats
    site_accel: Floats  # w
    accel_tolerance: Floats
    load_vector: Floats
    site_load: Floats
    swept_delassus: Floats
    row_swept: Ints
    row_floor: Floats
    newton_matrix: Floats
    newton_order: Ints
    newton_step: Floats
    last_step: Floats
    prox_centre: Floats
    prox_weight: Floats
    accel_change: Floats
    force_change: Floats
    compression: Floats
    impulse: Floats  # of the last impact or jam
    breaks_away: int
    margin: Floats  # how far each site is from its next event


class Workspace(
    Structure,
    Followers,
    Elements,
    Profiles,
    State,
    Kinematics,
    Dynamics,
    Bounded,
    Integration,
    Search,
    Statistics,
    Implicit,
    Output,
    Polynomials,
    Programs,
):
    """All of the above. System builds one."""
