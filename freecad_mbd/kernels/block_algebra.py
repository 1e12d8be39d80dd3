"""Blocks of six by six, stored by rows, in terms of operations on whole rows.

Compiled, a Row is one vector of the processor; see compilation/numba_rows.py. Its entries cannot be read.
"""

from typing import Annotated

from .array_types import Floats
from .spatial_algebra import ZERO6, Six, add_scaled6, scaled6, set_six, six_at

Row = Annotated[Six, "row"]
Block = tuple[Row, Row, Row, Row, Row, Row]


def as_row(a: Six) -> Row:
    return a


def as_six(a: Row) -> Six:
    return a


def row_at(array: Floats, index: int) -> Row:
    return six_at(array, index)


def set_row(array: Floats, index: int, a: Row) -> None:
    set_six(array, index, a)


def scaled_row(a: Row, factor: float) -> Row:
    return scaled6(a, factor)


def add_scaled_row(a: Row, b: Row, factor: float) -> Row:
    return add_scaled6(a, b, factor)


def absolute_row(a: Row) -> Row:
    return abs(a[0]), abs(a[1]), abs(a[2]), abs(a[3]), abs(a[4]), abs(a[5])


def add_to_row(array: Floats, index: int, a: Row, factor: float) -> None:
    set_row(array, index, add_scaled_row(row_at(array, index), a, factor))


def rows_of(blocks: Floats, block: int) -> Block:
    i = 6 * block
    return (
        row_at(blocks, i), row_at(blocks, i + 1), row_at(blocks, i + 2),
        row_at(blocks, i + 3), row_at(blocks, i + 4), row_at(blocks, i + 5),
    )  # fmt: skip


def set_block(blocks: Floats, block: int, rows: Block) -> None:
    for i in range(6):
        set_row(blocks, 6 * block + i, rows[i])


def zero_block() -> Block:
    zero = as_row(ZERO6)
    return zero, zero, zero, zero, zero, zero


def add_square(A: Block, a: Six, factor: float) -> Block:
    """A + factor a a'."""
    row = scaled_row(as_row(a), factor)
    return (
        add_scaled_row(A[0], row, a[0]), add_scaled_row(A[1], row, a[1]), add_scaled_row(A[2], row, a[2]),
        add_scaled_row(A[3], row, a[3]), add_scaled_row(A[4], row, a[4]), add_scaled_row(A[5], row, a[5]),
    )  # fmt: skip


def column_at(blocks: Floats, block: int, column: int) -> Six:
    i = 36 * block + column
    return blocks[i], blocks[i + 6], blocks[i + 12], blocks[i + 18], blocks[i + 24], blocks[i + 30]


def weighted(rows: Block, x: Six) -> Row:
    """The sum of the rows, each times its entry of x."""
    first = add_scaled_row(add_scaled_row(scaled_row(rows[0], x[0]), rows[1], x[1]), rows[2], x[2])
    second = add_scaled_row(add_scaled_row(scaled_row(rows[3], x[3]), rows[4], x[4]), rows[5], x[5])
    return add_scaled_row(first, second, 1.0)


def combination(blocks: Floats, block: int, x: Six) -> Row:
    """A block's transpose times x."""
    return weighted(rows_of(blocks, block), x)


def set_product(targets: Floats, target: int, A: Floats, a: int, B: Floats, b: int) -> None:
    """Set a block to one of A times one of B."""
    rows = rows_of(B, b)
    for i in range(6):
        set_row(targets, 6 * target + i, weighted(rows, six_at(A, 6 * a + i)))


def add_product(targets: Floats, target: int, A: Floats, a: int, B: Floats, b: int) -> None:
    rows = rows_of(B, b)
    for i in range(6):
        add_to_row(targets, 6 * target + i, weighted(rows, six_at(A, 6 * a + i)), 1.0)


def subtract_product(blocks: Floats, target: int, left: int, right: int) -> None:
    """Take from one block the transpose of another times a third."""
    rows = rows_of(blocks, right)
    for i in range(6):
        add_to_row(blocks, 6 * target + i, weighted(rows, column_at(blocks, left, i)), -1.0)
