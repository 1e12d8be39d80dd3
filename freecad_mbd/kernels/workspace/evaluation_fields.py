"""The fields of one evaluation of the equations of motion: its input, and what each stage computes."""

from typing import Annotated

from ..array_types import Floats, Ints
from ..codes import FORCE_COLUMNS
from .array_shapes import (
    BASIS_ENTRIES,
    BODIES,
    CLUSTERS,
    COLUMNS,
    FORCES,
    FREEDOMS,
    GUARDS,
    INSTRUCTIONS,
    INTEGRALS,
    JACOBIAN_COLUMNS,
    LINKS,
    LOOPS,
    MASS_ENTRIES,
    MOTIONS,
    ONE,
    POSES,
    POSITIONS,
    PROGRAMS,
    REGISTERS,
    SITES,
    STRESS_WRENCHES,
    TABLE_DATA,
    Fill,
)


class State:
    """The state under evaluation, and the modes that hold between events."""

    q: Annotated[Floats, POSITIONS]  # joint coordinates from the drawn pose
    u: Annotated[Floats, FREEDOMS]  # their rates
    integral_count: int
    # The energy terms, servos' memories, then a monitor for each site:
    integrals: Annotated[Floats, INTEGRALS]
    status: Annotated[Ints, FREEDOMS]  # FREE, STUCK or HELD

    site_mode: Annotated[Floats, SITES]  # 0 stuck or closed, else +1 or -1
    site_heading: Annotated[Floats, SITES, 3]  # the direction in which it was last sliding
    speed_floor: Annotated[Floats, SITES]  # see contact/slip_direction.py
    site_min_gap: Annotated[Floats, SITES]  # a smaller gap is an impact
    site_min_speed: Annotated[Floats, SITES]  # slower sliding is a stop
    site_slack: Annotated[Floats, SITES]  # while modes are selected, a further speed that counts as rest
    force_guess: Annotated[Floats, SITES, 3]  # the warm start, which also selects the branch
    impulse_sum: Annotated[Floats, SITES, 3]
    lead_time: float  # s; 0 unless sliding is on the verge of a jam, see contact/incipient_jam.py
    lead_until: float  # the time up to which it has a lead in any case
    peak_rate: float  # the largest scaled rate so far, 1/s
    peak_approach: float  # the fastest impact so far, m/s
    last_approach: float  # the fastest at the last event, m/s

    target_twist: Annotated[Floats, BODIES, 6]  # for MATCH_VELOCITY, about each Bo
    target_rate: Annotated[Floats, FREEDOMS]  # and of each rotor and elastic coordinate
    adds_virtual_mass: int
    kinematic: int  # 1 if what the drives leave free is held still
    # 1 if it is evaluated at `regular_q`; see singular_positions.py:
    is_regularised: Annotated[Ints, CLUSTERS]
    regular_q: Annotated[Floats, POSITIONS]
    law_start: float  # laws are read inside this span, so a step's end sees its own side of a jump
    law_stop: float
    fault: int
    fault_index: int  # the loop, freedom, site or element that the fault concerns


class Programs:
    """The laws, compiled for register_machine.py, and their guards."""

    program_starts: Annotated[Ints, PROGRAMS + 1]
    program_code: Annotated[Ints, INSTRUCTIONS, 6]
    program_results: Annotated[Ints, PROGRAMS]  # the register that holds its value
    program_registers: Annotated[Floats, REGISTERS]  # constants are loaded once, and never written
    # For each table: its counts of knots and powers, knots, rows:
    program_pieces: Annotated[Floats, TABLE_DATA]
    program_inputs: Annotated[Floats, ONE, 4]  # time, position, velocity, state
    program_arguments: Annotated[Floats, ONE, 3]  # time, position and velocity for a Python function
    python_callback: int  # the address of the C function through which compiled kernels call those
    output_row: Annotated[Floats, COLUMNS]  # the channels, which conditions read

    guard_kind: Annotated[Ints, GUARDS]
    # The monitored operand; nan while its program or branch is not run:
    guard_signal: Annotated[Floats, GUARDS]
    # The size of a corner's operands, or a smooth guard's other operand:
    guard_scale: Annotated[Floats, GUARDS]
    # The operand's size at the corner; for a comparison, its constant's:
    guard_level: Annotated[Floats, GUARDS]
    # The truth, the whole number or the piece; nan if there is none yet:
    guard_branch: Annotated[Floats, GUARDS]
    guard_low: Annotated[Floats, GUARDS]  # the band in which the signal may move during a step
    guard_high: Annotated[Floats, GUARDS]
    # Of a guard that chatters: half the width of the ramp at each corner:
    guard_ramp: Annotated[Floats, GUARDS]


class Kinematics:
    """Poses, twists and the factored loop equations."""

    is_placed: int  # 1 while the poses and the articulated inertias are known to be those of `q`
    R_WB: Annotated[Floats, POSES, 9, Fill(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)]
    p_WB: Annotated[Floats, POSES, 3]
    p_WC: Annotated[Floats, CLUSTERS + 1, 3]  # the last is the ground's
    motion_turn: Annotated[Floats, MOTIONS, 2]  # a turn's `half_turn`
    motion_twist: Annotated[Floats, MOTIONS, 6]
    freedom_twist: Annotated[Floats, FREEDOMS, 6]  # its column of the motion subspace S
    V_WB: Annotated[Floats, BODIES, 6]
    bias_acceleration: Annotated[Floats, LINKS, 6]  # the velocity-product term, (dS/dt) u
    drive_acceleration: Annotated[Floats, FREEDOMS]

    # See kinematics/loop_solver.py.
    p_WL: Annotated[Floats, LOOPS, 3]
    loop_residual: Annotated[Floats, LOOPS, 6]
    loop_rhs: Annotated[Floats, LOOPS, 6]
    loop_width: Annotated[Ints, LOOPS]  # its columns in use
    loop_rank: Annotated[Ints, LOOPS]
    loop_jacobian: Annotated[Floats, JACOBIAN_COLUMNS, 6]
    column_freedom: Annotated[Ints, JACOBIAN_COLUMNS]
    column_role: Annotated[Ints, JACOBIAN_COLUMNS]  # the row that it was exchanged with, OPEN or SUBSTITUTED
    freedom_column: Annotated[Ints, FREEDOMS]
    solved_in: Annotated[Ints, FREEDOMS, Fill(-1)]  # the loop that fixes it, or -1
    solved_row: Annotated[Ints, FREEDOMS]
    row_freedom: Annotated[Ints, LOOPS, 6]  # the freedom that a row fixes, or -1 if the row is redundant
    pivot_row: Annotated[Ints, LOOPS, 6]
    pivot_start: Annotated[Floats, LOOPS, 6]  # each pivot when it was chosen
    min_pivot: Annotated[Floats, CLUSTERS, Fill(1.0)]
    start_min_pivot: Annotated[Floats, CLUSTERS]  # the same at the start of the step
    typical_pivot: Annotated[Floats, CLUSTERS]
    pivot_ratio: float  # the smallest pivot over its starting value; negative past a singular position
    closure_tolerance: float  # for a residual over its pivot cubed; see kinematics/open_stages.py
    opening: float  # the largest residual that Newton's method has started from, over its pivot squared
    correction: Annotated[Floats, FREEDOMS]  # Newton's step
    row_scratch: Annotated[Floats, ONE, 6]

    # For PERTURB.
    perturbation: Annotated[Floats, FREEDOMS]
    perturbation_size: float  # rad
    cluster_rank: Annotated[Ints, CLUSTERS]
    cluster_residual: Annotated[Floats, CLUSTERS]


class Dynamics:
    """Inertias, applied forces, accelerations and reactions."""

    p_CBcm: Annotated[Floats, BODIES, 3]
    I_BBcm_W: Annotated[Floats, BODIES, 9]
    articulated_inertia: Annotated[Floats, BODIES, 6, 6]  # its own, and that of the clusters that it carries
    inertia_size: Annotated[Floats, BODIES, 2]  # the moment and mass that set the round-off in that
    independent_count: Annotated[Ints, CLUSTERS]
    is_lone_joint: Annotated[Ints, CLUSTERS]  # 1 if it is a weld, or one freedom that is held or has inertia
    independent: Annotated[Ints, FREEDOMS]
    # G: the rates of all freedoms for a unit rate of each independent one:
    basis: Annotated[Floats, BASIS_ENTRIES]
    idle_count: Annotated[Ints, CLUSTERS]
    idle_basis: Annotated[Floats, BASIS_ENTRIES]  # the motions that meet no inertia, orthonormal when scaled
    is_locked: int  # 1 while these have the locks of dynamics/joint_locks.py in them
    inverse_mass: Annotated[Floats, MASS_ENTRIES]  # D^-1
    swept: Annotated[Ints, FREEDOMS]
    sweep_floor: Annotated[Floats, FREEDOMS]
    root_coupling: Annotated[Floats, FREEDOMS, 6]  # U
    root_gain: Annotated[Floats, FREEDOMS, 6]  # U D^-1
    added_inertia: Annotated[Floats, FREEDOMS]  # of rotors, and virtual

    bias_wrench: Annotated[Floats, BODIES, 6]  # what holds a body at zero acceleration
    applied: Annotated[Floats, FREEDOMS]  # generalised forces of the force elements
    effort: Annotated[Floats, FREEDOMS]  # the same with the joints' sites
    contact_wrench: Annotated[Floats, BODIES, 6]
    load_scale: float  # a typical force, N
    integral_rates: Annotated[Floats, INTEGRALS]
    force_readings: Annotated[Floats, FORCES, FORCE_COLUMNS]
    spring_energy: float

    imposed: Annotated[Floats, FREEDOMS]  # the accelerations that drives and loops call for by themselves
    imposed_wrench: Annotated[Floats, BODIES, 6]
    subtree_wrench: Annotated[Floats, BODIES, 6]
    residual: Annotated[Floats, FREEDOMS]  # generalised forces that are not yet balanced
    reduced_force: Annotated[Floats, FREEDOMS]
    # Of the independent freedoms, if the root did not accelerate:
    fixed_root_u_dot: Annotated[Floats, FREEDOMS]
    u_dot: Annotated[Floats, FREEDOMS]
    A_WB: Annotated[Floats, BODIES, 6]

    p_WJ: Annotated[Floats, LINKS, 3]
    link_wrench: Annotated[Floats, LINKS, 6]  # on its child, about J
    multipliers: Annotated[Floats, LOOPS, 6]
    unbalanced_effort: Annotated[Floats, FREEDOMS]

    # The self-stresses, one for each redundant row, and the factors of their Gram matrix. Its hubs add at
    # most two rows for each loop.
    stress_capacity: int
    stress_count: int
    stress_band: Annotated[Ints, LOOPS, 8, 2]  # first and end
    stress_place: Annotated[Ints, LOOPS + 1, 8]  # its first entry in `stress_wrench`
    stress_wrench: Annotated[Floats, STRESS_WRENCHES, 6]
    stress_strain: Annotated[Floats, STRESS_WRENCHES, 6]  # with moments divided by `link_arms` squared
    stress_link: Annotated[Ints, STRESS_WRENCHES]
    stress_amount: Annotated[Floats, LOOPS, 8]
    gram_first: Annotated[Ints, LOOPS, 8]
    gram_place: Annotated[Ints, LOOPS + 1, 8]
    gram: Annotated[Floats, STRESS_WRENCHES, 6]
