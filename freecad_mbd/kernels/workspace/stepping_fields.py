"""The fields of the time stepper; see time_stepping/rattle.py."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import BODIES, CLUSTERS, FREEDOMS, INTEGRALS, LEVELS, ONE, POSES, Size

NODES = Size("nodes")  # of six quasi-velocities each
SOLID_LAWS, PAIRS_OF_SOLIDS = Size("solid_laws"), Size("pairs_of_solids")
CHANNEL_SLOPES, NUDGED = Size("channel_slopes"), Size("nudged")  # readings times forces, and their sum
# Capacities, which grow when a kernel returns NEEDS_ROOM.
CONSTRAINTS, MANIFOLDS, BLOCKS = Size("constraints"), Size("manifolds"), Size("blocks")

# Faults, after those of codes.py.
NEEDS_ROOM, CRUSHED, CROSSED = range(50, 53)


class QuasiVelocities:
    """See time_stepping/quasi_velocities.py. A block has six rows of six, one for each of a node's."""

    node_count: int
    block_capacity: int
    cluster_column: Annotated[Ints, CLUSTERS]  # its first quasi-velocity
    cluster_path: Annotated[Ints, CLUSTERS + 2]  # in `path_node`; the last is the ground's, which is empty
    path_node: Annotated[Ints, BLOCKS]  # the nodes that move a cluster
    body_blocks: Annotated[Ints, BODIES]  # in `quasi_twist`, one for each node of its cluster's path
    freedom_blocks: Annotated[Ints, FREEDOMS]  # the same in `quasi_rate`
    quasi_twist: Annotated[Floats, BLOCKS, 6, 6]
    quasi_rate: Annotated[Floats, BLOCKS, 6, 6]  # a freedom takes only one row
    column_rates: Annotated[Floats, FREEDOMS]
    free_u_dot: Annotated[Floats, FREEDOMS]  # if no constraint acted
    free_acceleration: Annotated[Floats, BODIES, 6]


class Constraints:
    """See time_stepping/manifold_list.py."""

    manifold_capacity: int
    manifold_count: int
    solid_manifolds: int  # how many are of solids. They come first
    manifold_kind: Annotated[Ints, MANIFOLDS]
    manifold_item: Annotated[Ints, MANIFOLDS]  # its site, its freedom, its element or its pair of solids
    manifold_bodies: Annotated[Ints, MANIFOLDS, 2]
    manifold_origin: Annotated[Floats, MANIFOLDS, 3]
    manifold_constraints: Annotated[Ints, MANIFOLDS + 1]
    manifold_blocks: Annotated[Ints, MANIFOLDS + 1]
    manifold_mobility: Annotated[Floats, MANIFOLDS]  # the mean over its directions, 1/kg
    manifold_twist: Annotated[Floats, MANIFOLDS, 6]  # before the kick
    manifold_free: Annotated[Floats, MANIFOLDS, 6]  # its acceleration, if no constraint acted
    manifold_bias: Annotated[Floats, MANIFOLDS, 6]  # the part of that which the rates give; only in a crowd
    manifold_change: Annotated[Floats, MANIFOLDS, 6]  # of its twist, by the constraints' impulses
    manifold_wrench: Annotated[Floats, MANIFOLDS, 6]  # the sum of those
    manifold_acceleration: Annotated[Floats, MANIFOLDS, 6]  # at the last instant that was solved
    manifold_response: Annotated[Floats, MANIFOLDS, 6, 6]  # see time_stepping/sweeps.py
    manifold_has_response: Annotated[Ints, MANIFOLDS]
    block_node: Annotated[Ints, BLOCKS]
    block_jacobian: Annotated[Floats, BLOCKS, 6, 6]
    block_works: Annotated[Floats, BLOCKS, 6, 6]  # its transpose

    constraint_capacity: int
    constraint_count: int
    constraint_kind: Annotated[Ints, CONSTRAINTS]
    constraint_direction: Annotated[Floats, CONSTRAINTS, 6]  # the wrench of a unit normal force
    constraint_arm: Annotated[Floats, CONSTRAINTS, 3]  # from its manifold's origin
    constraint_mobility: Annotated[Floats, CONSTRAINTS]  # along the normal, 1/kg; 0 if it cannot move
    constraint_masses: Annotated[Floats, CONSTRAINTS, 2]  # along its normal and its surface; 0 until needed
    constraint_coupling: Annotated[Floats, CONSTRAINTS, 3]  # its slip for a unit of normal impulse
    constraint_gap: Annotated[Floats, CONSTRAINTS]  # with its play
    constraint_slack: Annotated[Floats, CONSTRAINTS]  # the part of that which lasts for one step
    constraint_law: Annotated[Floats, CONSTRAINTS, 3]  # static and kinetic friction, and restitution
    constraint_compliance: Annotated[Floats, CONSTRAINTS, 3]  # stiffness, damping and exponent
    constraint_bend: Annotated[Floats, CONSTRAINTS]  # the bias of its normal acceleration
    constraint_swerve: Annotated[Floats, CONSTRAINTS, 3]  # and of its tangential one
    constraint_rate: Annotated[Floats, CONSTRAINTS]  # of a damper, when its force was found
    constraint_is_closed: Annotated[Ints, CONSTRAINTS]
    constraint_has_past: Annotated[Ints, CONSTRAINTS]  # 1 if it has taken over a load
    constraint_is_awaited: Annotated[Ints, CONSTRAINTS]  # 1 if the step is to end before it hits
    constraint_waits: Annotated[Ints, CONSTRAINTS]  # 1 if it touches, but takes no part in the present impact
    constraint_slides: Annotated[Ints, CONSTRAINTS]
    constraint_approach: Annotated[Floats, CONSTRAINTS]  # m/s, if it hit in the last step
    constraint_load: Annotated[Floats, CONSTRAINTS]  # the normal force, or a joint's load, N
    constraint_force: Annotated[Floats, CONSTRAINTS, 3]  # with its friction, in its manifold's axes
    constraint_surplus: Annotated[Floats, CONSTRAINTS, 3]  # both kicks' impulses, less the start's share
    constraint_blow: Annotated[Floats, CONSTRAINTS, 3]  # the same for the impacts of the last step, N s


class Kicks:
    """See time_stepping/constraint_laws.py and kick_solver.py."""

    is_enforced: Annotated[Ints, CONSTRAINTS]
    enforced: Annotated[Ints, CONSTRAINTS]
    manifold_enforced: Annotated[Ints, MANIFOLDS + 1]
    base_speed: Annotated[Floats, CONSTRAINTS]  # along the normal without impulses, less what is allowed
    base_slip: Annotated[Floats, CONSTRAINTS, 3]
    normal_speed: Annotated[Floats, CONSTRAINTS]  # the same with the impulses
    slip: Annotated[Floats, CONSTRAINTS, 3]
    rubbing: Annotated[Floats, CONSTRAINTS, 3]  # this and the next are `rubbing_impulse` at that slip
    rubbing_ratio: Annotated[Floats, CONSTRAINTS]
    rubbing_steadiness: Annotated[Floats, CONSTRAINTS]  # the product of that impulse and the one before
    speed_step: Annotated[Floats, CONSTRAINTS]  # their changes along Newton's step
    slip_step: Annotated[Floats, CONSTRAINTS, 3]
    normal_multiplier: Annotated[Floats, CONSTRAINTS]
    normal_penalty: Annotated[Floats, CONSTRAINTS]  # kg
    least_impulse: Annotated[Floats, CONSTRAINTS]
    normal_impulse: Annotated[Floats, CONSTRAINTS]  # or a joint's load
    friction_impulse: Annotated[Floats, CONSTRAINTS, 3]  # which is its own multiplier
    friction_penalty: Annotated[Floats, CONSTRAINTS]
    friction_regime: Annotated[Ints, CONSTRAINTS]
    friction_bound: Annotated[Floats, CONSTRAINTS]
    load_change: Annotated[Floats, CONSTRAINTS]  # of a joint, in the last round

    quasi_change: Annotated[Floats, NODES, 6]  # the unknowns
    quasi_residual: Annotated[Floats, NODES, 6]
    quasi_step: Annotated[Floats, NODES, 6]
    quasi_force: Annotated[Floats, NODES, 6]  # of the constraints, at the last instant that was solved
    node_mobility: Annotated[Floats, NODES]
    node_residual: Annotated[Floats, NODES]  # the speed by which its island's last kick may be wrong
    node_is_held: Annotated[Ints, NODES]  # 1 if friction holds something that it moves
    node_noise: Annotated[Floats, NODES]  # that of the last kick which decided the rates

    # See time_stepping/islands.py and block_cholesky.py.
    island_count: int
    node_island: Annotated[Ints, NODES]
    node_leader: Annotated[Ints, NODES]
    island_nodes: Annotated[Ints, NODES + 3]  # in `ordered_node`
    ordered_node: Annotated[Ints, NODES]
    node_place: Annotated[Ints, NODES]  # in its island's order of elimination
    node_degree: Annotated[Ints, NODES]
    island_manifolds: Annotated[Ints, NODES + 3]  # in `ordered_manifold`
    ordered_manifold: Annotated[Ints, MANIFOLDS]
    island_is_hit: Annotated[Ints, NODES + 1]
    cluster_is_hit: Annotated[Ints, CLUSTERS + 1]  # 1 if its island took an impact that was not located
    factor_count: int
    factor_place: Annotated[Ints, NODES, NODES]  # in `factor_blocks`, or -1
    factor_blocks: Annotated[Floats, BLOCKS, 6, 6]
    node_manifolds: Annotated[Ints, NODES + 1]  # the first that it is the first node of; see fits.py
    next_manifold: Annotated[Ints, MANIFOLDS]
    rows_below: Annotated[Ints, NODES]
    factor_rows: Annotated[Ints, NODES + 1]  # in the next, where each row's blocks beside the diagonal start
    factor_entries: Annotated[Ints, BLOCKS, 2]  # a block and its column
    manifold_hessian: Annotated[Floats, ONE, 2, 6, 6]  # and a block of the Jacobian times it


class Steps:
    """See time_stepping/rattle.py and point_memory.py."""

    contact_tolerance: float  # m
    step_start: float
    searched_step: float  # the longest for which all points are known; 0 if they must be found again
    ends_in_jump: int
    is_shaken: int  # 1 while a crowd of solids takes impacts that are not located
    was_shaken: int  # 1 from then on
    is_heap: int  # see time_stepping/crowds.py
    is_flowing: int  # 1 while it then still moves at many of its pairs
    last_event_time: float  # the start of the last step in which an impact or a stop was due
    failed_trials: int  # of the present step
    locates_rebounds: int  # 0 if it has too many of those too
    arrival_rates: Annotated[Floats, FREEDOMS]
    arrival_integrals: Annotated[Floats, INTEGRALS]
    halfway_rates: Annotated[Floats, FREEDOMS]
    start_u_dot: Annotated[Floats, FREEDOMS]
    end_u_dot: Annotated[Floats, FREEDOMS]
    start_integral_rates: Annotated[Floats, INTEGRALS]
    start_depth: float  # of the deepest site, m
    start_free_u_dot: Annotated[Floats, FREEDOMS]
    peak_free_acceleration: float  # 1/s^2
    free_power: float  # of the drives, if no constraint acted, W
    start_free_power: float
    peak_free_power: float
    last_power_slope: float  # over the last step, W/s
    last_time_step: float
    fastest_wobble: float  # the spin of the fastest body that nutates, rad/s
    wobbled_angle: float  # by which that has turned since the last jump
    fastest_swing: float  # of a rim's lowest point, rad/s
    kick_work: Annotated[Floats, ONE, 2, 3]  # of each kick: the input, that of soft and of rigid constraints
    elastic_energy: float  # of the compliant ones, at its start
    R_WB_start: Annotated[Floats, POSES, 9]
    p_WB_start: Annotated[Floats, POSES, 3]

    # See time_stepping/channel_slopes.py.
    channel_slope: Annotated[Floats, CHANNEL_SLOPES]  # by element and reading
    nudged_rates: Annotated[Floats, NUDGED]
    gradient_squares: Annotated[Floats, NUDGED]

    # The closed constraints at the start of the step, by manifold.
    memory_count: int
    memory_key: Annotated[Ints, MANIFOLDS, 2]  # its kind and item
    memory_points: Annotated[Ints, MANIFOLDS + 1]
    memory_anchors: Annotated[Floats, CONSTRAINTS, 2, 3]  # in each body
    memory_normal: Annotated[Floats, CONSTRAINTS, 3]
    memory_loads: Annotated[Floats, CONSTRAINTS, 3]  # at the start and in the first kick; its approach
    memory_forces: Annotated[Floats, CONSTRAINTS, 2, 3]
    memory_slides: Annotated[Ints, CONSTRAINTS]  # after that kick

    # By which a run judges itself.
    deepest_overlap: float  # beyond what is drawn, m
    kick_count: int
    unconverged_kicks: int
    newton_iterations: int
    rejected_steps: int
    energy_surplus: float  # the work of the rigid constraints since it was least, J
    energy_made: float  # the most of that


class SolidLaws:
    """See time_stepping/solid_constraints.py and fits.py."""

    law_coefficients: Annotated[Floats, SOLID_LAWS, 3]  # static and kinetic friction, and restitution
    law_compliance: Annotated[Floats, SOLID_LAWS, 3]  # stiffness, damping and exponent; zeros if it is rigid
    has_measured_fits: int
    solid_pair_overlap: Annotated[Floats, PAIRS_OF_SOLIDS]  # as drawn, m
    solid_pair_play: Annotated[Floats, PAIRS_OF_SOLIDS]  # that, and what it has been given for a tight fit
    level_play: Annotated[Floats, LEVELS]  # the same for outlines
    solid_pair_start_depth: Annotated[Floats, PAIRS_OF_SOLIDS]  # beyond its play, at the start of the step
    solid_acceleration: float  # the greatest of any point of a solid, without the centripetal part, m/s^2
    solid_sagging: float  # the same in each solid's radii, 1/s^2
    searched_margin: float  # the gap within which the last search has listed all points, m
