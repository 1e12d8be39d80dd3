"""Solving the loop equations J x = y exactly, whatever their rank, by Gauss-Jordan elimination.

Each loop has a block of J: six rows (its relative twist, made dimensionless) and a column for each freedom
that it depends on. Freedoms that earlier loops fix are substituted first. Then rows are exchanged with
freedoms, with full pivoting, until what remains is round-off: those rows are redundant, and the freedoms that
no loop takes are independent.
"""

import math

from ..array_types import Floats
from ..codes import FREE, OPEN, OUT_OF_CAPACITY, STUCK, SUBSTITUTED
from ..spatial_algebra import (
    ZERO6,
    Six,
    Vec,
    add_scaled6,
    add_to_six,
    dot6,
    scaled6,
    set_six,
    six_at,
    twist_at,
    vec_at,
)
from ..workspace import Workspace
from .forward_kinematics import from_origin

# A scaled entry below this is zero: axes that miss being parallel by less count as parallel.
RANK_THRESHOLD = 1e-6
# As a threshold: keep the pivots chosen before.
SAME_PIVOTS = -1.0
# A multiplier below this is round-off, and does not carry a self-stress into an earlier loop.
NEGLIGIBLE = 1e-12
VANISHED_PIVOT = 1e-14  # a kept pivot that is smaller has no correct digit


def loop_rows(V_C: Six, p_CL: Vec, length: float) -> Six:
    """A twist as a loop's six rows: shifted to the cut point L, its velocity divided by the loop's length."""
    a, b, c, u, v, w = twist_at(V_C, p_CL)
    inverse = 1.0 / length
    return a, b, c, inverse * u, inverse * v, inverse * w


def cut_point(w: Workspace, cluster: int, loop: int) -> Vec:
    """p_CL."""
    return from_origin(w, cluster, vec_at(w.p_WL, loop))


def columns_end(w: Workspace, loop: int) -> int:
    return w.loop_columns[loop] + w.loop_width[loop]


def has_column(w: Workspace, loop: int, freedom: int) -> bool:
    """Whether `freedom_column` is the freedom's column in this loop's block."""
    column = w.freedom_column[freedom]
    return w.loop_columns[loop] <= column < columns_end(w, loop) and w.column_freedom[column] == freedom


def add_to_column(w: Workspace, loop: int, freedom: int, rows: Six, factor: float) -> None:
    """Add to a freedom's column in a loop's block, which may be a new one."""
    column, end = w.freedom_column[freedom], columns_end(w, loop)
    if has_column(w, loop, freedom):
        add_to_six(w.loop_jacobian, column, rows, factor)
    elif end == w.loop_columns[loop + 1]:
        w.fault = OUT_OF_CAPACITY
    else:
        w.loop_width[loop] += 1
        w.freedom_column[freedom], w.column_freedom[end], w.column_role[end] = end, freedom, OPEN
        set_six(w.loop_jacobian, end, scaled6(rows, factor))


def fill_loop_jacobian(w: Workspace, cluster: int, loop: int) -> None:
    """Build a loop's block, and substitute the freedoms that earlier loops fix."""
    w.loop_width[loop] = 0
    p_CL, length = cut_point(w, cluster, loop), w.loop_length[loop]
    for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
        link, sign = w.member_link[member], w.member_sign[member]
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            add_to_column(w, loop, k, loop_rows(six_at(w.freedom_twist, k), p_CL, length), sign)
        if w.link_borrows[link]:
            motion = w.link_motions[link + 1] - 1
            rows = loop_rows(six_at(w.motion_twist, motion), p_CL, length)
            add_to_column(w, loop, w.motion_freedom[motion], rows, sign)
    while loop > w.cluster_loops[cluster]:
        # Earliest first, since a substitution brings in only freedoms that later loops fix.
        source, column = loop, -1
        for j in range(w.loop_columns[loop], columns_end(w, loop)):
            if w.column_role[j] == OPEN and 0 <= w.solved_in[w.column_freedom[j]] < source:
                source, column = w.solved_in[w.column_freedom[j]], j
        if column < 0:
            return
        w.column_role[column] = SUBSTITUTED
        rows, row = six_at(w.loop_jacobian, column), w.solved_row[w.column_freedom[column]]
        for j in range(w.loop_columns[source], columns_end(w, source)):
            if w.column_role[j] == OPEN:
                add_to_column(w, loop, w.column_freedom[j], rows, w.loop_jacobian[6 * j + row])


def exchange(w: Workspace, loop: int, row: int, column: int) -> None:
    """Solve a row for a column's freedom. The column then stands for the row's right-hand side."""
    inverse = 1.0 / w.loop_jacobian[6 * column + row]
    rows = six_at(w.loop_jacobian, column)
    for j in range(w.loop_columns[loop], columns_end(w, loop)):
        if j != column:
            factor = -inverse * w.loop_jacobian[6 * j + row]
            add_to_six(w.loop_jacobian, j, rows, factor)
            w.loop_jacobian[6 * j + row] = factor
    set_six(w.loop_jacobian, column, scaled6(rows, inverse))
    w.loop_jacobian[6 * column + row] = inverse
    w.column_role[column] = row


def choose_pivot(w: Workspace, loop: int, threshold: float) -> bool:
    """Give the loop its next pivot, if an entry above the threshold is left."""
    for status in (FREE, STUCK):
        largest, best_row, freedom = threshold, -1, -1
        for j in range(w.loop_columns[loop], columns_end(w, loop)):
            k = w.column_freedom[j]
            if w.column_role[j] == OPEN and w.status[k] == status:
                for row in range(6):
                    size = abs(w.loop_jacobian[6 * j + row]) * w.freedom_scale[k] * w.pivot_weight[k]
                    if size > largest and w.row_freedom[6 * loop + row] < 0:
                        largest, best_row, freedom = size, row, k
        if freedom >= 0:
            w.pivot_row[6 * loop + w.loop_rank[loop]] = best_row
            w.row_freedom[6 * loop + best_row] = freedom
            w.solved_in[freedom], w.solved_row[freedom] = loop, best_row
            w.loop_rank[loop] += 1
            return True
    return False


def factor_loops(w: Workspace, cluster: int, threshold: float) -> bool:
    """Eliminate a cluster's loops. False if a pivot that was kept has vanished."""
    choosing = threshold != SAME_PIVOTS
    if choosing:
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            w.solved_in[k] = -1
    smallest = 1.0
    for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
        fill_loop_jacobian(w, cluster, loop)
        if w.fault == OUT_OF_CAPACITY:
            return False
        if choosing:
            w.loop_rank[loop] = 0
            for row in range(6):
                w.row_freedom[6 * loop + row] = -1
        done = 0
        while done < w.loop_rank[loop] or (choosing and choose_pivot(w, loop, threshold)):
            row = w.pivot_row[6 * loop + done]
            freedom = w.row_freedom[6 * loop + row]
            column = w.freedom_column[freedom]
            pivot = w.loop_jacobian[6 * column + row] * w.freedom_scale[freedom]
            if choosing:
                w.pivot_start[6 * loop + done] = pivot
            w.pivot_ratio = min(w.pivot_ratio, pivot / w.pivot_start[6 * loop + done])
            if not (VANISHED_PIVOT < abs(pivot) < math.inf and has_column(w, loop, freedom)):
                w.fault_index = loop
                return False
            if abs(pivot) < smallest:
                smallest, w.fault_index = abs(pivot), loop
            exchange(w, loop, row, column)
            done += 1
    w.min_pivot[cluster] = smallest
    return True


def add_to_solved(w: Workspace, loop: int, rows: Six, keep: bool, x: Floats, first: int) -> None:
    """Store each row in the entry of x that it fixes; or with `keep`, add it."""
    set_six(w.row_scratch, 0, rows)
    for done in range(w.loop_rank[loop]):
        row = w.pivot_row[6 * loop + done]
        i = first + w.row_freedom[6 * loop + row]
        x[i] = w.row_scratch[row] + (x[i] if keep else 0.0)


def solve_loops(w: Workspace, cluster: int, has_right_side: bool, x: Floats, first: int) -> None:
    """Find the dependent entries of x from the others, so that J x is `loop_rhs`, or zero.

    Freedom k is at `x[first + k]`.
    """
    first_loop, end_loop = w.cluster_loops[cluster], w.cluster_loops[cluster + 1]
    if has_right_side:
        for loop in range(first_loop, end_loop):
            rows = ZERO6
            for j in range(w.loop_columns[loop], columns_end(w, loop)):
                role = w.column_role[j]
                if role != OPEN:
                    known = x[first + w.column_freedom[j]] if role < 0 else w.loop_rhs[6 * loop + role]
                    rows = add_scaled6(rows, six_at(w.loop_jacobian, j), known)
            add_to_solved(w, loop, rows, False, x, first)
    for loop in range(end_loop - 1, first_loop - 1, -1):
        rows = ZERO6
        for j in range(w.loop_columns[loop], columns_end(w, loop)):
            if w.column_role[j] == OPEN:
                rows = add_scaled6(rows, six_at(w.loop_jacobian, j), x[first + w.column_freedom[j]])
        add_to_solved(w, loop, rows, has_right_side, x, first)


def unbalanced_rows(w: Workspace, loop: int, efforts: Floats) -> Six:
    """The efforts on the freedoms that a loop fixes, by row."""
    for row in range(6):
        k = w.row_freedom[6 * loop + row]
        w.row_scratch[row] = efforts[k] if k >= 0 else 0.0
    return six_at(w.row_scratch, 0)


def solve_transposed_rows(w: Workspace, loop: int, rows: Six) -> int:
    """Find the multipliers that supply `rows`, and pass the rest on. Returns the earliest loop affected."""
    earliest = loop
    set_six(w.multipliers, loop, ZERO6)
    for j in range(w.loop_columns[loop], columns_end(w, loop)):
        role, k = w.column_role[j], w.column_freedom[j]
        fraction = dot6(six_at(w.loop_jacobian, j), rows)
        if role >= 0:
            w.multipliers[6 * loop + role] = fraction
            w.unbalanced_effort[k] = 0.0
        elif role == SUBSTITUTED:
            w.unbalanced_effort[k] += fraction
            if abs(fraction) * w.freedom_scale[k] > NEGLIGIBLE:
                earliest = min(earliest, w.solved_in[k])
    return earliest


def pass_efforts_on(w: Workspace, cluster: int, efforts: Floats) -> None:
    """Add each dependent freedom's effort to those that move it: the transpose of `solve_loops`."""
    for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
        rows = unbalanced_rows(w, loop, efforts)
        for j in range(w.loop_columns[loop], columns_end(w, loop)):
            if w.column_role[j] == OPEN:
                efforts[w.column_freedom[j]] += dot6(six_at(w.loop_jacobian, j), rows)


def find_multipliers(w: Workspace, cluster: int) -> None:
    """Solve J' multipliers = `unbalanced_effort` on the dependent freedoms, with none in redundant rows."""
    first_loop, end_loop = w.cluster_loops[cluster], w.cluster_loops[cluster + 1]
    pass_efforts_on(w, cluster, w.unbalanced_effort)
    for loop in range(end_loop - 1, first_loop - 1, -1):
        solve_transposed_rows(w, loop, unbalanced_rows(w, loop, w.unbalanced_effort))


def find_self_stress(w: Workspace, loop: int, row: int) -> int:
    """Find multipliers with J' multipliers = 0 and 1 in a redundant row. Returns their earliest loop.

    `unbalanced_effort` must be zero, and is left so.
    """
    set_six(w.row_scratch, 0, ZERO6)
    w.row_scratch[row] = -1.0
    earliest = solve_transposed_rows(w, loop, six_at(w.row_scratch, 0))
    w.multipliers[6 * loop + row] = 1.0
    other = loop - 1
    while other >= earliest:
        earliest = min(
            earliest, solve_transposed_rows(w, other, unbalanced_rows(w, other, w.unbalanced_effort))
        )
        other -= 1
    for j in range(w.loop_columns[earliest], columns_end(w, loop)):
        w.unbalanced_effort[w.column_freedom[j]] = 0.0
    return earliest
