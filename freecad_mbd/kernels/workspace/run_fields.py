"""The fields that carry a run from step to step."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import (
    BODIES,
    COLUMNS,
    CORE,
    FREEDOMS,
    GUARDS,
    KEPT_COLUMNS,
    KEPT_ENTRIES,
    ONCE_IMPLICIT,
    PAIRS,
    PANEL_COLUMNS,
    PANEL_NODES,
    SAMPLES,
    SIGNALS,
    SITES,
    STAGES,
    STATES,
    TABLE_ROWS,
    TAPE_ENTRIES,
)


class Integration:
    """See time_loop.py and integrators/dop853.py. The state vector is (q, u, integrals)."""

    time: float
    end_time: float
    next_breakpoint: float
    step: float  # to try next
    max_step: float
    tolerance: float
    restarts: int  # 1 if q, u or the modes were changed from outside
    max_steps: int  # in one call
    step_count: int
    pauses_at_steps: int  # 1 if each accepted step is handed out, to be searched for solids that meet
    evaluations: int  # of the equations of motion, for the benchmarks
    constraint_error: float  # the largest residual of a loop so far, m or rad

    state_count: int
    tableau: Annotated[Floats, STAGES + 16, STAGES]
    state: Annotated[Floats, STATES]  # at the start of the step
    trial: Annotated[Floats, STATES]
    next_state: Annotated[Floats, STATES]
    projected_state: Annotated[Floats, STATES]  # the same on the constraints
    stages: Annotated[Floats, STAGES + 1, STATES]  # the rates; the last row is for the defect
    interpolant: Annotated[Floats, 7, STATES]
    error_scale: Annotated[Floats, STATES]  # the error that each entry is allowed
    is_retry: int
    start_load: float  # `load_scale` at the start of the step
    start_turn: float  # and the fastest spin of a body, rad/s
    start_pivot: float  # and the smallest pivot over its typical value
    min_pivot_ratio: float  # `pivot_ratio` at the stage nearest to a singular position
    min_pivot_node: float  # that stage's fraction of the step
    crossing_speed: float  # the rate of the relative pivot in a step across a singular position, 1/s
    stage_closure: float  # the `closure_tolerance` of its inner stages
    stage_opening: float  # the `opening` of the stages last taken
    pivot_fall: float  # and the rate at which their relative pivot fell, 1/s
    last_reach: float  # the longest explicit step that the last one's error allowed; 0 before the first
    order_gap: float  # the last explicit step's error estimate of order 5 over that of order 3

    # The accepted step.
    step_taken: float  # its size while its samples are being taken, else 0
    step_end: float
    step_turn: float  # the most that a body turns in it, rad
    is_searched: int  # for events
    ends_in_event: int
    ends_at_corner: int  # if so, whether a law has a corner there
    end_load: float
    end_force: Annotated[Floats, SITES, 3]
    end_lead_time: float
    end_acceleration: float

    # The motion so far, against which errors are measured.
    freedom_origin: Annotated[Floats, FREEDOMS]
    freedom_travel: Annotated[Floats, FREEDOMS]
    freedom_peak_rate: Annotated[Floats, FREEDOMS]
    largest_travel: float  # of any freedom, as an angle
    has_springs: int  # or any other load that depends on the motion
    peak_acceleration: float  # 1/s^2


class EventSearch:
    """See integrators/event_detection.py and integrators/law_guards.py."""

    guard_count: int
    guard_mode: int
    guard_size: Annotated[Floats, GUARDS]  # the largest `guard_scale` so far
    guard_rate: Annotated[Floats, GUARDS]  # at which the signal last passed a corner
    guard_depth: Annotated[Floats, GUARDS]  # how far the signal has been inside its band since it entered
    guard_flips: Annotated[Ints, GUARDS]  # how often in a row it has left a band that it had barely entered
    searches_between: int  # 0 leaves what happens between a step's nodes to step_verification.py
    signals: Annotated[Floats, PANEL_NODES, SIGNALS]
    last_normal: Annotated[Floats, PAIRS, 3]  # at the node before
    clear_fraction: float  # of the step: no event was seen here, just before the one that was
    retry_fraction: float  # the step must be taken again, this much of it; 0 if it stands
    margins: Annotated[Floats, SIGNALS, 2]  # at both ends of the bracket round an event
    opaque_position: Annotated[Floats, PANEL_NODES]  # polynomials for the inputs of a Python function
    opaque_velocity: Annotated[Floats, PANEL_NODES]
    opaque_values: Annotated[Floats, PANEL_NODES]  # and its values at the nodes


class Implicit:
    """See integrators/radau.py and integrators/stiffness_detection.py."""

    implicit: int  # the stages of Radau IIA while it takes the steps, else 0
    work: float  # evaluations since `window_start`
    explicit_cost: float  # the explicit method's, for each second
    implicit_cost: float  # the implicit method's, in its last window
    window_steps: int  # left until the methods are compared again
    window_start: float
    trial_interval: int  # explicit steps before the next trial
    takes_differences: int  # 1 for a Jacobian by differences, 0 for the closed form
    takes_inverse: int  # 1 if inverse dynamics gives the residuals
    is_relaxed: int  # see integrators/relaxation.py
    radau_table: Annotated[Floats, ONCE_IMPLICIT, 3, 31, 7]  # see integrators/radau_coefficients.py
    core_capacity: int
    core_count: int
    core: Annotated[Ints, STATES]  # the entries of the state on which its rate depends
    core_values: Annotated[Floats, 2, CORE]
    jacobian: Annotated[Floats, STATES, CORE]
    jacobian_age: int  # in steps; -1 if it must be found again
    factored_step: float
    real_system: Annotated[Floats, CORE, CORE]
    real_order: Annotated[Ints, CORE]
    complex_system: Annotated[Floats, 2, CORE, 2, CORE]
    complex_order: Annotated[Ints, 2, CORE]
    increments: Annotated[Floats, ONCE_IMPLICIT, 7, STATES]
    residuals: Annotated[Floats, ONCE_IMPLICIT, 7, STATES]
    corrections: Annotated[Floats, 7, STATES]
    polynomial_step: float  # of the step whose polynomial is in `interpolant`, else 0
    iterations: int  # Newton's, in the last step
    fresh_iterations: int  # those while the Jacobian was new
    stale_work: float  # of the further ones since
    tangent_turn: float  # how far a body may have turned since, rad

    # See integrators/order_control.py.
    allowed_growth: float  # of the last step
    forgone_work: float  # what longer steps would have saved since the factors were found
    step_work: int  # its stages' evaluations, with those of its failed tries
    limited_steps: int  # at this order, whose error limited them
    stage_wait: int  # how many of those come before more stages are tried
    lower_evidence: float  # the logarithms of what fewer stages would have gained, summed as they fade


class Polynomials:
    """See lobatto.py."""

    node_fraction: Annotated[Floats, PANEL_NODES]  # of the panel
    node_weight: Annotated[Floats, PANEL_NODES]  # in a mean over the panel
    to_powers: Annotated[Floats, PANEL_NODES, PANEL_NODES]
    to_tail: Annotated[Floats, 2, PANEL_NODES]  # the last two rows of TO_LEGENDRE
    powers: Annotated[Floats, PANEL_NODES]  # the coefficients of the polynomial last fitted
    stationary_points: Annotated[Floats, 4, PANEL_NODES]


class Statistics:
    """See sampling/running_statistics.py and sampling/step_history.py."""

    has_statistics: int
    panel_columns: int
    load_arm: Annotated[Floats, PANEL_COLUMNS]  # 1 for a force, the mechanism's size for a moment, else 0
    acceleration_arm: Annotated[Floats, PANEL_COLUMNS]  # 1 if angular, that size if linear, else 0
    column_is_size: Annotated[Ints, PANEL_COLUMNS]  # 1 if it is the norm of a vector
    panel_rows: Annotated[Floats, PANEL_NODES, PANEL_COLUMNS]
    rows_ready: int  # how many rows of the accepted step's first panel are there already
    last_row_time: float  # at which the panel's last row holds for the next step too, or nan
    panel_orientation: Annotated[Floats, BODIES, 4]  # each body's quaternion in the last row
    covered_time: float  # up to which the statistics go
    panel_width: float  # to try next, s
    min_panel_fraction: float  # of the widest panel, down to which one is halved
    # -min, its time, max, its time, integrals of it and its square:
    statistics: Annotated[Floats, PANEL_COLUMNS, 6]
    sampled_statistics: Annotated[Floats, PANEL_COLUMNS, 6]  # the same, up to the step of the last sample
    sampled_time: float

    kept_count: int
    kept_columns: Annotated[Ints, KEPT_COLUMNS]
    kept_capacity: int
    kept_panels: int
    # For each panel: its start and width, then those columns' rows:
    kept_table: Annotated[Floats, KEPT_ENTRIES]

    defers: int  # 1 if steps may go on the tape
    is_deferred: int
    tape_capacity: int
    tape_count: int
    tape: Annotated[Floats, TAPE_ENTRIES]
    replays: int  # 1 while rows are found from the tape
    tape_first: int  # the records that are being covered with panels, and the one that is loaded
    tape_last: int
    tape_record: int


class Output:
    """See sampling/dense_output.py."""

    column_count: int
    sample_count: int
    sample_times: Annotated[Floats, SAMPLES]
    next_sample: int
    first_sample: int  # of the accepted step
    sampled_orientation: Annotated[Floats, BODIES, 4]  # each body's quaternion in the last sample
    blended_row: Annotated[Floats, COLUMNS]
    table_capacity: int
    table_rows: int
    table: Annotated[Floats, TABLE_ROWS, COLUMNS]
    start_energy: float
    undetermined: Annotated[Ints, COLUMNS]  # 1 for each column that is statically indeterminate
