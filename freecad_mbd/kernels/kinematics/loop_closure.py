"""Keeping the loops closed by coordinate partitioning (Wehage and Haug 1982).

The dependent positions solve the loop equations g(q) = 0 by Newton's method, and the dependent rates J u = 0.
"""

from ..codes import BAD_DRIVE, CONFLICT, OPEN_LOOP, STUCK, TIME
from ..faults import fail
from ..float_limits import EPSILON, HUGE
from ..register_machine import run_program
from ..spatial_algebra import (
    angular,
    fill,
    join,
    largest6,
    linear,
    norm,
    product,
    rotation_at,
    scaled,
    set_six,
    set_vec,
    six_at,
    subtract,
    transposed,
    vec_at,
)
from ..workspace import Workspace
from .followers import followers_on_track
from .forward_kinematics import (
    displace,
    find_velocities,
    normalise_ball,
    place_cluster,
    place_clusters,
    point_in_world,
    scaled_max_norm,
)
from .loop_solver import RANK_THRESHOLD, SAME_PIVOTS, factor_loops, solve_loops

# A redundant row that opens by more than this fraction of its loop's size was not redundant.
MAX_RESIDUAL = 1e-5
POSITION_ROUND_OFF = 1e-15  # in a scaled coordinate
# A smaller scaled correction is the round-off of the whole elimination.
CORRECTION_ROUND_OFF = 1e-12
# Newton's steps must shrink by this factor, or the start was too far out to be sure of the branch.
CONTRACTION = 0.4
MAX_ITERATIONS = 12
# Near a singular position the rank must not drop, so the threshold follows the last pivot down.
PIVOT_FALL = 0.01


def has_loops(w: Workspace, cluster: int) -> bool:
    return w.cluster_loops[cluster] < w.cluster_loops[cluster + 1]


def find_loop_residuals(w: Workspace, cluster: int) -> float:
    """Put in `loop_rhs` the small rotation and scaled shift that would close each loop.

    Returns the largest entry.
    """
    largest = 0.0
    for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
        link = w.loop_link[loop]
        body, far_end, p_BL = w.link_to[link], w.link_pose[link], vec_at(w.p_BJ, link)
        p_WL = point_in_world(w, body, p_BL)
        R_error = product(rotation_at(w.R_WB, body), transposed(rotation_at(w.R_WB, far_end)))
        turn = (
            0.5 * (R_error[7] - R_error[5]),
            0.5 * (R_error[2] - R_error[6]),
            0.5 * (R_error[3] - R_error[1]),
        )
        residual = join(
            turn, scaled(subtract(p_WL, point_in_world(w, far_end, p_BL)), 1.0 / w.loop_length[loop])
        )
        set_vec(w.p_WL, loop, p_WL)
        set_six(w.loop_residual, loop, residual)
        set_six(w.loop_rhs, loop, residual)
        largest = max(largest, largest6(residual))
    return largest


def newton_correction(w: Workspace, cluster: int) -> float:
    """Solve J `correction` = `loop_rhs` for the dependent freedoms. Returns its scaled size."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    fill(w.correction, first, end, 0.0)
    solve_loops(w, cluster, True, w.correction, 0)
    for k in range(first, end):
        least = CORRECTION_ROUND_OFF * w.freedom_scale[k] if w.status[k] == STUCK else EPSILON * abs(w.q[k])
        if abs(w.correction[k]) < least:  # round-off must not move what is stuck, and cannot be taken out
            w.correction[k] = 0.0
    return scaled_max_norm(w, first, end, w.correction)


def close_loops(w: Workspace, cluster: int, threshold: float) -> bool:
    """Place a cluster with its loops closed to round-off and eliminated at that pose.

    Pivots are chosen afresh with a threshold, or kept with SAME_PIVOTS. Only a step's inner stages have a
    `closure_tolerance`, within which the pose stays as it is.
    """
    last = 1.0
    ratio = w.pivot_ratio
    for iteration in range(MAX_ITERATIONS):
        place_cluster(w, cluster, w.regular_q if w.is_regularised[cluster] else w.q)
        residual = find_loop_residuals(w, cluster)
        w.pivot_ratio = ratio
        if not factor_loops(w, cluster, threshold if iteration == 0 else SAME_PIVOTS):
            break
        pivot = w.min_pivot[cluster]
        if iteration == 0:
            w.opening = max(w.opening, residual / (pivot * pivot))
        if residual < w.closure_tolerance * pivot * pivot * pivot:
            return True
        # Convergence is quadratic, so the residual that a correction leaves is about its square.
        if w.is_regularised[cluster] or last * last <= POSITION_ROUND_OFF * pivot:
            return True
        size = newton_correction(w, cluster)
        if size <= POSITION_ROUND_OFF:
            return True
        if size > CONTRACTION * last:
            break
        displace(w, cluster, w.correction)
        last = size
    return fail(w, OPEN_LOOP)


def impose_drives(w: Workspace, time: float) -> bool:
    """Set the position, rate and acceleration of each driven freedom from its law."""
    w.program_inputs[TIME] = min(max(time, w.law_start), w.law_stop)
    for k in range(w.freedom_count):
        program, gain = w.drive_program[k], w.drive_gain[k]
        if program >= 0:
            w.q[k] = gain * run_program(w, program) + w.drive_offset[k]
            w.u[k] = gain * run_program(w, program + 1)
            w.drive_acceleration[k] = gain * run_program(w, program + 2)
            if not abs(w.q[k]) + abs(w.u[k]) + abs(w.drive_acceleration[k]) < HUGE:
                w.fault_index = k
                return fail(w, BAD_DRIVE)
    return True


def solve_kinematics(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Complete `q` and `u` from their independent entries and the drives, and find all twists."""
    w.pivot_ratio = 1.0
    if not impose_drives(w, time):
        return False
    for ball in range(w.ball_count):
        normalise_ball(w, ball)
    placed = w.cluster_count if w.is_placed else 0
    for cluster in range(w.cluster_count):
        if has_loops(w, cluster):
            threshold = min(RANK_THRESHOLD, PIVOT_FALL * w.min_pivot[cluster])
            if not (w.is_placed != 0 or close_loops(w, cluster, threshold if choose_pivots else SAME_PIVOTS)):
                followers_on_track(w)  # which may be the reason
                return False
            solve_loops(w, cluster, False, w.u, 0)
        elif cluster >= placed:  # all up to the next with loops are placed together
            placed = cluster + 1
            while placed < w.cluster_count and not has_loops(w, placed):
                placed += 1
            place_clusters(w, cluster, placed, w.q)
        find_velocities(w, cluster)
    return followers_on_track(w) or fail(w, OPEN_LOOP)


def check_loop_residuals(w: Workspace) -> bool:
    """Update `constraint_error` (m or rad). False if a redundant row has opened."""
    for cluster in range(w.cluster_count):
        for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
            residual = six_at(w.loop_residual, loop)
            if largest6(residual) > MAX_RESIDUAL:
                w.fault_index = loop
                return fail(w, CONFLICT)
            w.constraint_error = max(
                w.constraint_error, norm(angular(residual)), w.loop_length[loop] * norm(linear(residual))
            )
    return True
