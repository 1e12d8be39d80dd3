"""The Cholesky factor U' U of an island's sparse matrix, in blocks of six by six.

Block (i, j) of the upper triangle is at `factor_place[i * n + j]` in `factor_blocks`, or nowhere. A diagonal
block holds L = U', whose own diagonal holds its reciprocals.
"""

import math

from ..block_algebra import (
    add_scaled_row,
    add_to_row,
    combination,
    rows_of,
    scaled_row,
    set_block,
    subtract_product,
)
from ..faults import fail
from ..spatial_algebra import Six, add_scaled6, fill, matrix_times, set_six, six_at
from ..workspace import Workspace
from ..workspace.stepping_fields import NEEDS_ROOM


def start_as_identity(w: Workspace, n: int) -> None:
    fill(w.factor_blocks, 0, 36 * n, 0.0)
    for j in range(n):
        w.factor_place[j * n + j] = j
        for i in range(j + 1, n):
            w.factor_place[j * n + i] = -1
        for i in range(6):
            w.factor_blocks[36 * j + 7 * i] = 1.0
    w.factor_count = n


def add_block(w: Workspace, place: int) -> int:
    """If there is no room, that is recorded as a fault."""
    block = w.factor_count
    if block == w.block_capacity:
        fail(w, NEEDS_ROOM)
        return 0
    w.factor_place[place], w.factor_count = block, block + 1
    fill(w.factor_blocks, 36 * block, 36 * block + 36, 0.0)
    return block


def block_at(w: Workspace, n: int, row: int, column: int) -> int:
    """A block, which is added, empty, if it is new."""
    block = w.factor_place[row * n + column]
    return block if block >= 0 else add_block(w, row * n + column)


def eliminate(w: Workspace, start: int, j: int) -> None:
    """The matrix is the identity and more, so a pivot below 1 is round-off. No column waits for a root."""
    L = w.factor_blocks
    inverse = 1.0 / max(L[start + 7 * j], 1.0)
    root = L[start + 7 * j] = math.sqrt(inverse)
    for i in range(5, j, -1):
        for k in range(j + 1, i + 1):
            L[start + 6 * i + k] -= L[start + 6 * i + j] * inverse * L[start + 6 * k + j]
        L[start + 6 * i + j] *= root


def factor_diagonal(w: Workspace, block: int) -> None:
    for j in range(6):
        eliminate(w, 36 * block, j)


def divide_block(w: Workspace, diagonal: int, block: int) -> None:
    """Multiply a block by L^-1."""
    L, i = w.factor_blocks, 36 * diagonal
    a, b, c, d, e, f = rows_of(L, block)
    a = scaled_row(a, L[i])
    b = scaled_row(add_scaled_row(b, a, -L[i + 6]), L[i + 7])
    c = scaled_row(add_scaled_row(add_scaled_row(c, a, -L[i + 12]), b, -L[i + 13]), L[i + 14])
    d = add_scaled_row(add_scaled_row(add_scaled_row(d, a, -L[i + 18]), b, -L[i + 19]), c, -L[i + 20])
    e = add_scaled_row(add_scaled_row(add_scaled_row(e, a, -L[i + 24]), b, -L[i + 25]), c, -L[i + 26])
    f = add_scaled_row(add_scaled_row(add_scaled_row(f, a, -L[i + 30]), b, -L[i + 31]), c, -L[i + 32])
    d = scaled_row(d, L[i + 21])
    e = scaled_row(add_scaled_row(e, d, -L[i + 27]), L[i + 28])
    f = scaled_row(add_scaled_row(add_scaled_row(f, d, -L[i + 33]), e, -L[i + 34]), L[i + 35])
    set_block(L, block, (a, b, c, d, e, f))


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
    """Replace the matrix by its factor, a row at a time, and list the blocks beside the diagonal."""
    entries, end = w.factor_entries, 0
    for i in range(n):
        factor_diagonal(w, i)
        first = end
        for j in range(i + 1, n):  # without a branch, which could not be foreseen
            entries[2 * end], entries[2 * end + 1] = w.factor_place[i * n + j], j
            end += 1 if w.factor_place[i * n + j] >= 0 else 0
        w.factor_rows[i + 1] = end
        for one in range(first, end):
            divide_block(w, i, entries[2 * one])
        for one in range(first, end):
            for other in range(one, end):
                target = block_at(w, n, entries[2 * one + 1], entries[2 * other + 1])
                subtract_product(w.factor_blocks, target, entries[2 * one], entries[2 * other])


def solve_blocks(w: Workspace, first: int, n: int) -> None:
    """Find `quasi_step` from `quasi_residual`, for the n nodes of `ordered_node` from `first` on."""
    x, entries = w.quasi_step, w.factor_entries
    for i in range(n):
        set_six(x, w.ordered_node[first + i], six_at(w.quasi_residual, w.ordered_node[first + i]))
    for i in range(n):
        known = solve_lower(w, i, six_at(x, w.ordered_node[first + i]))
        set_six(x, w.ordered_node[first + i], known)
        for entry in range(w.factor_rows[i], w.factor_rows[i + 1]):
            node = w.ordered_node[first + entries[2 * entry + 1]]
            add_to_row(x, node, combination(w.factor_blocks, entries[2 * entry], known), -1.0)
    for i in range(n - 1, -1, -1):
        left = six_at(x, w.ordered_node[first + i])
        for entry in range(w.factor_rows[i], w.factor_rows[i + 1]):
            known = six_at(x, w.ordered_node[first + entries[2 * entry + 1]])
            left = add_scaled6(left, matrix_times(w.factor_blocks, entries[2 * entry], known), -1.0)
        set_six(x, w.ordered_node[first + i], solve_upper(w, i, left))
