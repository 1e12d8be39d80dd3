"""The Cholesky factor L L' of an island's sparse matrix, in blocks of six by six.

Block (i, j) of the lower triangle is at `factor_place[j * n + i]` in `factor_blocks`, or nowhere. The
diagonal of L holds its reciprocals.
"""

import math

from ..faults import fail
from ..spatial_algebra import Six, add_to_six, fill, matrix_times, set_six, six_at
from ..workspace import Workspace
from ..workspace.stepping_fields import NEEDS_ROOM
from .quasi_velocities import combination


def start_as_identity(w: Workspace, n: int) -> None:
    fill(w.factor_blocks, 0, 36 * n, 0.0)
    for j in range(n):
        w.factor_place[j * n + j] = j
        for i in range(j + 1, n):
            w.factor_place[j * n + i] = -1
        for i in range(6):
            w.factor_blocks[36 * j + 7 * i] = 1.0
    w.factor_count = n


def block_at(w: Workspace, n: int, row: int, column: int) -> int:
    """A block, which is added, empty, if it is new. If there is no room, that is recorded as a fault."""
    if w.factor_place[column * n + row] < 0:
        if w.factor_count == w.block_capacity:
            fail(w, NEEDS_ROOM)
            return 0
        w.factor_place[column * n + row] = w.factor_count
        fill(w.factor_blocks, 36 * w.factor_count, 36 * w.factor_count + 36, 0.0)
        w.factor_count += 1
    return w.factor_place[column * n + row]


def factor_diagonal(w: Workspace, block: int) -> None:
    """The matrix is the identity and more, so a pivot below 1 is round-off."""
    L, start = w.factor_blocks, 36 * block
    for i in range(6):
        for j in range(i + 1):
            total = L[start + 6 * i + j]
            for k in range(j):
                total -= L[start + 6 * i + k] * L[start + 6 * j + k]
            L[start + 6 * i + j] = 1.0 / math.sqrt(max(total, 1.0)) if i == j else total * L[start + 7 * j]


def solve_lower(w: Workspace, block: int, b: Six) -> Six:
    """L^-1 b, for a diagonal block."""
    L, i = w.factor_blocks, 36 * block
    x0 = b[0] * L[i]
    x1 = (b[1] - L[i + 6] * x0) * L[i + 7]
    x2 = (b[2] - L[i + 12] * x0 - L[i + 13] * x1) * L[i + 14]
    x3 = (b[3] - L[i + 18] * x0 - L[i + 19] * x1 - L[i + 20] * x2) * L[i + 21]
    x4 = (b[4] - L[i + 24] * x0 - L[i + 25] * x1 - L[i + 26] * x2 - L[i + 27] * x3) * L[i + 28]
    x5 = b[5] - L[i + 30] * x0 - L[i + 31] * x1 - L[i + 32] * x2 - L[i + 33] * x3 - L[i + 34] * x4
    return x0, x1, x2, x3, x4, x5 * L[i + 35]


def solve_upper(w: Workspace, block: int, b: Six) -> Six:
    """L'^-1 b, for a diagonal block."""
    L, i = w.factor_blocks, 36 * block
    x5 = b[5] * L[i + 35]
    x4 = (b[4] - L[i + 34] * x5) * L[i + 28]
    x3 = (b[3] - L[i + 33] * x5 - L[i + 27] * x4) * L[i + 21]
    x2 = (b[2] - L[i + 32] * x5 - L[i + 26] * x4 - L[i + 20] * x3) * L[i + 14]
    x1 = (b[1] - L[i + 31] * x5 - L[i + 25] * x4 - L[i + 19] * x3 - L[i + 13] * x2) * L[i + 7]
    x0 = b[0] - L[i + 30] * x5 - L[i + 24] * x4 - L[i + 18] * x3 - L[i + 12] * x2 - L[i + 6] * x1
    return x0 * L[i], x1, x2, x3, x4, x5


def factor_blocks(w: Workspace, n: int) -> None:
    """Replace the matrix by its factor, a column at a time."""
    L = w.factor_blocks
    for j in range(n):
        factor_diagonal(w, j)
        count = 0
        for i in range(j + 1, n):
            block = w.factor_place[j * n + i]
            if block < 0:
                continue
            for row in range(6 * block, 6 * block + 6):
                set_six(L, row, solve_lower(w, j, six_at(L, row)))
            w.rows_below[count] = i
            count += 1
            for above in range(count):
                other = w.factor_place[j * n + w.rows_below[above]]
                target = block_at(w, n, i, w.rows_below[above])
                for row in range(6):
                    add_to_six(L, 6 * target + row, matrix_times(L, other, six_at(L, 6 * block + row)), -1.0)


def solve_blocks(w: Workspace, first: int, n: int) -> None:
    """Find `quasi_step` from `quasi_residual`, for the n nodes of `ordered_node` from `first` on."""
    x = w.quasi_step
    for j in range(n):
        set_six(x, w.ordered_node[first + j], six_at(w.quasi_residual, w.ordered_node[first + j]))
    for j in range(n):
        known = solve_lower(w, j, six_at(x, w.ordered_node[first + j]))
        set_six(x, w.ordered_node[first + j], known)
        for i in range(j + 1, n):
            block = w.factor_place[j * n + i]
            if block >= 0:
                add_to_six(x, w.ordered_node[first + i], matrix_times(w.factor_blocks, block, known), -1.0)
    for j in range(n - 1, -1, -1):
        node = w.ordered_node[first + j]
        for i in range(j + 1, n):
            block = w.factor_place[j * n + i]
            if block >= 0:
                add_to_six(
                    x, node, combination(w.factor_blocks, block, six_at(x, w.ordered_node[first + i])), -1.0
                )
        set_six(x, node, solve_upper(w, j, six_at(x, node)))
