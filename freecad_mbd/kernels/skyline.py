"""Complex symmetric matrices in skyline storage, and their factors L D L'.

Row i holds its entries from its first that is not zero up to the diagonal, which is at `ends[i + 1] - 1`.
A complex array has the real and the imaginary part of each entry side by side.
"""

from .array_types import Floats, Ints


def complex_at(array: Floats, index: int) -> complex:
    return complex(array[2 * index], array[2 * index + 1])


def set_complex(array: Floats, index: int, value: complex) -> None:
    array[2 * index], array[2 * index + 1] = value.real, value.imag


def row_origin(ends: Ints, row: int) -> int:
    """Where a row's column 0 would be."""
    return ends[row + 1] - 1 - row


def entry_of(ends: Ints, one: int, other: int) -> int:
    """Where the entry that couples two rows is."""
    return row_origin(ends, max(one, other)) + min(one, other)


def first_column(ends: Ints, row: int) -> int:
    return ends[row] - row_origin(ends, row)


def inverse_of(a: complex) -> complex:
    square = a.real * a.real + a.imag * a.imag
    return complex(a.real / square, -a.imag / square)


def factor_skyline(A: Floats, start: int, ends: Ints, n: int) -> bool:
    """Replace the matrix at `start` by L, with the inverse of D on its diagonal. False if it is singular.

    It needs no pivoting if some complex multiple of A has a positive definite real part.
    """
    for i in range(n):
        row, first = start + row_origin(ends, i), first_column(ends, i)
        for j in range(first + 1, i):
            other, total = start + row_origin(ends, j), complex_at(A, row + j)
            for k in range(max(first, first_column(ends, j)), j):
                total -= complex_at(A, row + k) * complex_at(A, other + k)
            set_complex(A, row + j, total)
        pivot = complex_at(A, row + i)
        for j in range(first, i):
            entry = complex_at(A, row + j) * complex_at(A, start + ends[j + 1] - 1)
            pivot -= entry * complex_at(A, row + j)
            set_complex(A, row + j, entry)
        if not pivot.real * pivot.real + pivot.imag * pivot.imag > 0.0:
            return False
        set_complex(A, row + i, inverse_of(pivot))
    return True


def solve_skyline(L: Floats, start: int, ends: Ints, n: int, b: Floats) -> None:
    """Replace b by the solution of A x = b, from the factors of `factor_skyline`."""
    for i in range(n):
        row, total = start + row_origin(ends, i), complex_at(b, i)
        for j in range(first_column(ends, i), i):
            total -= complex_at(L, row + j) * complex_at(b, j)
        set_complex(b, i, total)
    for i in range(n):
        set_complex(b, i, complex_at(b, i) * complex_at(L, start + ends[i + 1] - 1))
    for i in range(n - 1, 0, -1):
        row, known = start + row_origin(ends, i), complex_at(b, i)
        for j in range(first_column(ends, i), i):
            set_complex(b, j, complex_at(b, j) - complex_at(L, row + j) * known)


def subtract_product(A: Floats, ends: Ints, n: int, x: Floats, b: Floats) -> None:
    """b -= A x, for a real A."""
    for i in range(n):
        row, own = row_origin(ends, i), complex_at(x, i)
        real, imaginary = A[row + i] * own.real, A[row + i] * own.imag
        for j in range(first_column(ends, i), i):
            real, imaginary = real + A[row + j] * x[2 * j], imaginary + A[row + j] * x[2 * j + 1]
            b[2 * j], b[2 * j + 1] = b[2 * j] - A[row + j] * own.real, b[2 * j + 1] - A[row + j] * own.imag
        b[2 * i], b[2 * i + 1] = b[2 * i] - real, b[2 * i + 1] - imaginary
