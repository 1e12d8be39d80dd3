"""Reading `radau_table` for the method in use, which has `implicit` stages, and applying it to lanes.

A *lane* is a vector of the state's size. An array holds one for each stage, or for each of the eigenvectors
of the method's matrix A: the real one, then the real and imaginary part of one of each complex pair.
"""

from ..array_types import Floats
from ..workspace import Workspace

FEWEST_STAGES, MOST_STAGES = 3, 7  # the interpolant has room for no more
# A method's rows. SLOPES is the inverse of A, which gives the slopes at the nodes of the polynomial through
# the stages, and ROOTS are its eigenvalues. START_SLOPE gives that polynomial's slope at the step's start.
NODES, START_SLOPE, ROOTS = range(3)
SLOPES, TO_EIGEN, FROM_EIGEN, TO_INTERPOLANT, ROWS = range(3, 4 + 4 * MOST_STAGES, MOST_STAGES)


def table_row(w: Workspace, row: int) -> int:
    """Where a row starts."""
    return MOST_STAGES * (ROWS * ((w.implicit - FEWEST_STAGES) // 2) + row)


def node_of(w: Workspace, stage: int) -> float:
    return w.radau_table[table_row(w, NODES) + stage]


def root_of(w: Workspace, system: int, step: float) -> complex:
    """An eigenvalue over the step. System 0 has the real one, and system j the lanes 2 j - 1 and 2 j."""
    i = table_row(w, ROOTS) + 2 * system
    if system == 0:
        return complex(w.radau_table[i] / step, 0.0)
    return complex(w.radau_table[i - 1] / step, w.radau_table[i] / step)


def add_lanes(
    w: Workspace, row: int, factor: float, lanes: Floats, target: Floats, lane: int, n: int
) -> None:
    """Add to a lane of `target` the sum of `lanes`, weighted by a row times a factor. Each has n entries."""
    weights, table, start = table_row(w, row), w.radau_table, lane * n
    a, b, c = factor * table[weights], factor * table[weights + 1], factor * table[weights + 2]
    for i in range(n):
        target[start + i] += a * lanes[i] + b * lanes[n + i] + c * lanes[2 * n + i]
    for stage in range(FEWEST_STAGES, w.implicit, 2):
        a, b, first = factor * table[weights + stage], factor * table[weights + stage + 1], stage * n
        for i in range(n):
            target[start + i] += a * lanes[first + i] + b * lanes[first + n + i]


def transform_lanes(w: Workspace, matrix: int, lanes: Floats, target: Floats, n: int) -> None:
    """Multiply lanes of n entries by the matrix that starts at a row."""
    for i in range(w.implicit * n):
        target[i] = 0.0
    for lane in range(w.implicit):
        add_lanes(w, matrix + lane, 1.0, lanes, target, lane, n)
