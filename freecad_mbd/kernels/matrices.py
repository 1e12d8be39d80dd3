"""Small dense matrices, stored by rows."""

from .array_types import Floats, Ints
from .spatial_algebra import Six

Four = tuple[float, float, float, float]
# A smaller pivot is round-off. The callers scale their rows to about 1.
SINGULAR_PIVOT = 1e-14
SURE_PIVOT = 1e7  # times its floor: with no smaller ones, the order of the pivots does not matter


def add_row(target: Floats, start: int, source: Floats, first: int, count: int, factor: float) -> None:
    """Add a multiple of one run of entries to another. Four at a time, which the compiler makes one."""
    for block in range(count >> 2):
        i, j = start + 4 * block, first + 4 * block
        a, b = target[i] + factor * source[j], target[i + 1] + factor * source[j + 1]
        c, d = target[i + 2] + factor * source[j + 2], target[i + 3] + factor * source[j + 3]
        target[i], target[i + 1], target[i + 2], target[i + 3] = a, b, c, d
    for i in range(count - (count & 3), count):
        target[start + i] += factor * source[first + i]


def add_four_rows(target: Floats, start: int, rows: Floats, first: int, count: int, factors: Four) -> None:
    """The same for four runs that follow each other, with a quarter of the stores."""
    a, b, c, d = factors
    for i in range(count):
        j = first + i
        target[start + i] += (
            a * rows[j] + b * rows[j + count] + c * rows[j + 2 * count] + d * rows[j + 3 * count]
        )


def sweep(A: Floats, start: int, n: int, floor: Floats, swept: Ints, first: int) -> None:
    """Invert as much of a semidefinite matrix as has pivots above their `floor`, in place.

    This is the sweep operator (Goodnight 1979). The n x n matrix starts at `A[start]`. Where y = A x, each
    pivot exchanges one x with its y, and is marked in `swept[first + i]`. The column of an unswept index then
    holds the swept part of a null vector.
    """
    for i in range(n):
        swept[first + i] = 0
    while True:
        p, best = -1, 1.0
        for i in range(n):
            if not swept[first + i] and A[start + i * n + i] > best * floor[i]:
                p, best = i, A[start + i * n + i] / floor[i]
        if p < 0:
            return
        swept[first + p] = 1
        pivot_row = start + p * n
        inverse = 1.0 / A[pivot_row + p]
        A[pivot_row + p] = -1.0
        for j in range(n):
            A[pivot_row + j] *= -inverse
        for i in range(n):
            if i != p:
                row = start + i * n
                factor = A[row + p]
                add_row(A, row, A, pivot_row, n, factor)
                A[row + p] = factor * inverse


def row_of_six(A: Floats, i: int) -> Six:
    return A[i], A[i + 1], A[i + 2], A[i + 3], A[i + 4], A[i + 5]


def cleared(row: Six, pivot_row: Six) -> Six:
    """A row after a step of `invert_six`."""
    a, b, c, d, e, f = row
    B, C, D, E, F, inverse = pivot_row
    return b - a * B, c - a * C, d - a * D, e - a * E, f - a * F, -a * inverse


def invert_six(A: Floats, start: int, floor: Floats) -> bool:
    """Invert a 6 x 6 matrix that is plainly definite, such as a free body's. Any other is left for `sweep`.

    Each step of the elimination moves the first row and column to the end, so that all stays in registers.
    """
    a, b, c = row_of_six(A, start), row_of_six(A, start + 6), row_of_six(A, start + 12)
    d, e, f = row_of_six(A, start + 18), row_of_six(A, start + 24), row_of_six(A, start + 30)
    for i in range(6):
        if not a[0] > SURE_PIVOT * floor[i]:
            return False
        inverse = 1.0 / a[0]
        top = a[1] * inverse, a[2] * inverse, a[3] * inverse, a[4] * inverse, a[5] * inverse, inverse
        a, b, c, d, e = cleared(b, top), cleared(c, top), cleared(d, top), cleared(e, top), cleared(f, top)
        f = top
    for row in (a, b, c, d, e, f):
        A[start], A[start + 1], A[start + 2], A[start + 3], A[start + 4], A[start + 5] = row
        start += 6
    return True


def factor_dense(A: Floats, n: int, order: Ints) -> float:
    """Replace A by its LU factors, with the row exchanges in `order`.

    Returns the sign of the determinant, or 0 if A is singular.
    """
    sign = 1.0
    for k in range(n):
        p = k
        for i in range(k + 1, n):
            if abs(A[i * n + k]) > abs(A[p * n + k]):
                p = i
        pivot, order[k] = A[p * n + k], p
        if not abs(pivot) > SINGULAR_PIVOT:
            return 0.0
        if (p != k) != (pivot < 0.0):
            sign = -sign
        for j in range(n if p != k else 0):
            A[k * n + j], A[p * n + j] = A[p * n + j], A[k * n + j]
        for i in range(k + 1, n):
            factor = A[i * n + k] = A[i * n + k] / pivot
            for j in range(k + 1, n if factor != 0.0 else 0):
                A[i * n + j] -= factor * A[k * n + j]
    return sign


def solve_factored(A: Floats, n: int, order: Ints, b: Floats) -> None:
    """Replace b by the solution of A x = b, from the factors of `factor_dense`."""
    for k in range(n):
        b[k], b[order[k]] = b[order[k]], b[k]
    for k in range(n):
        total = b[k]
        for j in range(k):
            total -= A[k * n + j] * b[j]
        b[k] = total
    for k in range(n - 1, -1, -1):
        total = b[k]
        for j in range(k + 1, n):
            total -= A[k * n + j] * b[j]
        b[k] = total / A[k * n + k]


def solve_dense(A: Floats, n: int, order: Ints, b: Floats) -> float:
    """Solve A x = b in place. Returns what `factor_dense` does."""
    sign = factor_dense(A, n, order)
    if sign != 0.0:
        solve_factored(A, n, order, b)
    return sign
