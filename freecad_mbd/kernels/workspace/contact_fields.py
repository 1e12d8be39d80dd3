"""The fields with which the event-driven stepper finds the sites' forces."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import CLUSTERS, FREEDOMS, MASS_ENTRIES, ROWS, SITES, TERMS

SECANTS = 8  # the most that Anderson's acceleration keeps


class ContactProblem:
    """The sites' accelerations a = a0 + W f and load vectors n = n0 + N f, for their forces f.

    See contact/complementarity.py. Matrices have a block for each island, with a row for each direction of
    its sites. In an impact, the accelerations stand for velocities and the forces for impulses.
    """

    active_count: int
    active: Annotated[Ints, SITES]  # by islands; see contact/site_islands.py
    site_island_count: int
    island_sites: Annotated[Ints, SITES + 1]  # in `active`
    island_block: Annotated[Ints, SITES]  # where it starts in `delassus`
    most_rows: int  # of an island
    cluster_leader: Annotated[Ints, CLUSTERS + 1]
    cluster_island: Annotated[Ints, CLUSTERS + 1]
    site_island: Annotated[Ints, SITES]
    site_row: Annotated[Ints, SITES]  # its first, in its island
    term_responses: Annotated[Ints, TERMS]  # where it starts in `load_response`

    # The island that is being solved.
    island: int
    island_size: int
    island_site: Annotated[Ints, SITES]
    block: int
    row_count: int
    row_entry: Annotated[Ints, ROWS]  # 3 * site + direction

    free_accel: Annotated[Floats, SITES, 3]  # a0
    delassus: Annotated[Floats, ROWS, ROWS]  # W
    load_free: Annotated[Floats, TERMS, 3]  # n0
    load_response: Annotated[Floats, TERMS, ROWS, 3]  # N
    mobility: Annotated[Floats, SITES]  # its largest diagonal entry of W, 1/kg
    accel_noise: Annotated[Floats, SITES]  # the round-off in a0
    typical_acceleration: float  # 1/s^2

    at_rest: Annotated[Ints, SITES]  # 1 if its force is an unknown within its bound
    coefficient: Annotated[Floats, SITES]
    lower_bound: Annotated[Floats, SITES]  # of a unilateral site
    preload_factor: float  # 1 for forces, 0 for impulses
    at_bound: Annotated[Ints, SITES]  # the active set
    slip_direction: Annotated[Floats, SITES, 3]  # friction at its bound opposes this
    velocity_direction: Annotated[Floats, SITES, 3]  # the same without its lead
    # The angle by which a unit of sideways acceleration turns `slip_direction`:
    lead: Annotated[Floats, SITES]

    site_force: Annotated[Floats, SITES, 3]  # f
    saved_force: Annotated[Floats, SITES, 3]  # these two keep it while another solution is tried
    held_force: Annotated[Floats, SITES, 3]
    site_accel: Annotated[Floats, SITES, 3]  # a
    accel_tolerance: Annotated[Floats, SITES]
    load_vector: Annotated[Floats, TERMS, 3]  # n
    site_load: Annotated[Floats, SITES]  # the normal load that bounds its friction
    compression: Annotated[Floats, SITES, 3]  # the impulse of an impact's first phase
    earlier_impulse: Annotated[Floats, SITES, 3]  # that of the impacts which set this one off
    impulse: Annotated[Floats, SITES, 3]  # of the last impact or jam
    breaks_away: int  # 1 if a site cannot hold in its mode
    margin: Annotated[Floats, SITES]  # its event function, which is negative past its next event

    # The solver's scratch space.
    swept_delassus: Annotated[Floats, ROWS, ROWS]
    row_swept: Annotated[Ints, ROWS]
    row_floor: Annotated[Floats, ROWS]
    newton_matrix: Annotated[Floats, ROWS, ROWS]
    newton_order: Annotated[Ints, ROWS]
    newton_step: Annotated[Floats, ROWS]
    last_step: Annotated[Floats, ROWS]
    prox_centre: Annotated[Floats, SITES, 3]
    prox_weight: Annotated[Floats, SITES]
    accel_change: Annotated[Floats, SITES, 3]
    force_change: Annotated[Floats, SITES, 3]


class Recursion:
    """See contact/recursive_solver.py, contact/holding_joints.py and dynamics/joint_locks.py."""

    is_recursive: int  # 1 while this evaluation has no W and N
    has_known_forces: int  # 1 if, besides, all sites slide one way under a constant load
    prefers_matrices: int
    entry_moves: Annotated[Ints, SITES, 3]  # 1 if that direction has leverage
    saved_at_bound: Annotated[Ints, SITES]
    onward_slip: Annotated[Floats, SITES]  # see contact/pivoting.py
    start_force: Annotated[Floats, SITES, 3]
    bound_error: Annotated[Floats, ROWS]
    last_error: Annotated[Floats, ROWS]
    secant_errors: Annotated[Floats, ROWS, SECANTS]
    secant_bounds: Annotated[Floats, ROWS, SECANTS]

    lock_rows: Annotated[Ints, CLUSTERS]
    lock_count: Annotated[Ints, CLUSTERS]  # of those, how many are independent
    spare_rows: int  # the rows inside their bounds that repeat others, or cannot move
    lock_gram: Annotated[Floats, MASS_ENTRIES]
    lock_swept: Annotated[Ints, FREEDOMS]  # these two are for each cluster's independent freedoms
    lock_effort: Annotated[Floats, FREEDOMS]
    lock_rates: Annotated[Floats, FREEDOMS]  # scratch
