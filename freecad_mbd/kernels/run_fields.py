"""The part of the Workspace that carries a run from step to step."""

from .array_types import Floats, Ints


class Integration:
    time: float
    end_time: float
    next_breakpoint: float  # the next breakpoint
    step: float
    max_step: float
    tolerance: float
    state_count: int
    tableau: Floats
    state: Floats
    trial: Floats
    next_state: Floats
    projected_state: Floats
    restarts: int  # 1 if q, u or the modes were changed from outside
    step_taken: float  # of the step whose samples are being taken, else 0
    step_end: float
    ends_in_event: int
    ends_at_corner: int  # if so, whether a law has a corner there
    end_load: float
    end_force: Floats
    end_lead_time: float
    stages: Floats
    interpolant: Floats
    error_scale: Floats  # the error of each entry of the state
    is_retry: int
    start_load: float
    start_turn: float
    start_pivot: float  # the weakest pivot over its usual value
    min_pivot_ratio: float
    min_pivot_node: float
    crossing_speed: float  # the rate of the relative pivot in a step across a singular position, 1/s
    constraint_error: float
    evaluations: int
    max_steps: int  # the most steps in one call
    step_count: int
    step_turn: float  # the most that a body turns in the accepted step, rad
    # The motion so far, against which errors are measured.
    freedom_origin: Floats
    freedom_travel: Floats
    freedom_peak_rate: Floats
    largest_travel: float  # of any freedom, as an angle
    has_springs: int  # or any other load that depends on the motion
    peak_acceleration: float  # so far, 1/s^2
    end_acceleration: float  # of the step just tried


class Search:
    """For events within a step; see integrators/event_detection.py."""

    guard_count: int
    guard_mode: int
    guard_size: Floats  # the largest `guard_scale` so far
    guard_rate: Floats  # at which the signal last passed a corner
    guard_depth: Floats  # how far the signal has been inside its band since it entered
    guard_flips: Ints  # how often in a row it has left a band that it had barely entered
    searches_between: int  # 0 leaves what happens between a step's nodes to the audit
    signals: Floats  # the sites' margins and the guards' signals, for each node of a panel
    last_normal: Floats  # of each pair, at the node before
    clear_fraction: float  # of the step: no event was seen here, just before the one that was
    retry_fraction: float  # the step must be taken again, this much of it; 0 if it stands
    margins: Floats  # at both ends of the bracket round an event
    opaque_position: Floats  # polynomials for the inputs of a Python function, and its values at their nodes
    opaque_velocity: Floats
    opaque_values: Floats


class Statistics:
    """See kernels/sampling/running_statistics.py and kernels/sampling/step_history.py."""

    has_statistics: int
    panel_columns: int  # the columns of a panel's rows
    load_arm: Floats  # of each column: 1 for a force, the mechanism's size for a moment, else 0
    acceleration_arm: Floats  # 1 for an angular acceleration, that size for a linear one, else 0
    column_is_size: Ints  # 1 if it is that of a vector
    panel_rows: Floats
    rows_ready: int  # how many rows of the accepted step's first panel are there already
    last_row_time: float  # at which the panel's last row holds for the next step too, or nan
    panel_orientation: Floats
    covered_time: float
    panel_width: float  # to try next, s
    min_panel_fraction: float  # of the widest panel, down to which one is halved
    statistics: Floats  # for each column: least, its time, greatest, its time, integrals of it and its square
    sampled_statistics: Floats  # the same, up to the step of the last sample
    sampled_time: float
    kept_count: int
    kept_columns: Ints
    kept_capacity: int
    kept_panels: int
    kept_table: Floats  # for each panel: its start and width, then the kept columns of each row
    defers: int
    is_deferred: int
    tape_capacity: int
    tape_count: int
    tape: Floats
    replays: int  # 1 while rows are found from the tape
    tape_first: int  # the records of the stretch that is being covered, and the one that is loaded
    tape_last: int
    tape_record: int


class Implicit:
    """See integrators/radau.py and integrators/stiffness_detection.py."""

    implicit: int
    work: float
    explicit_cost: float
    window_steps: int
    window_start: float
    trial_interval: int
    core_capacity: int
    core_count: int
    core: Ints
    core_values: Floats
    jacobian: Floats
    jacobian_age: int  # in steps; -1 if it must be found again
    factored_step: float
    real_system: Floats
    real_order: Ints
    complex_system: Floats
    complex_order: Ints
    increments: Floats  # three for each entry of the state
    corrections: Floats
    cubic_step: float  # of the step whose polynomial is in `interpolant`, else 0


class Output:
    column_count: int
    sample_count: int
    sample_times: Floats
    next_sample: int
    first_sample: int  # of the accepted step
    sampled_orientation: Floats  # each body's quaternion in the last sample
    blended_row: Floats
    table_capacity: int
    table_rows: int
    table: Floats
    start_energy: float
    undetermined: Ints  # 1 for each column that statics cannot determine
