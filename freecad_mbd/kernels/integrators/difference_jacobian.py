"""The Jacobian J by differences, as a dense matrix, and the solves with it.

It holds what the closed form leaves out: friction's dependence on the loads, and laws that read channels or
have a memory. F depends only on the core, so only that block of J is factored.
"""

from ..codes import STAGE
from ..matrices import factor_dense, solve_factored
from ..skyline import inverse_of
from ..spatial_algebra import copy, fill
from ..workspace import Workspace
from .dop853 import evaluate_stage
from .error_control import typical_size
from .radau_coefficients import root_of

DIFFERENCE = 1e-7  # as a fraction of an entry's typical size: about the square root of the round-off
FACTORING_WORK = 2e-3  # evaluations of one body that cost as much as factoring, for each cube of the core


def find_jacobian(w: Workspace) -> bool:
    """Find J by forward differences, a column for each entry of the core."""
    n = w.state_count
    for j in range(w.core_count):
        entry = w.core[j]
        change = DIFFERENCE * typical_size(w, entry)
        copy(w.state, w.trial, n)
        w.trial[entry] += change
        if not evaluate_stage(w, 1, 0.0, 0.0, STAGE):
            return False
        for i in range(n):
            w.jacobian[i * w.core_count + j] = (w.stages[n + i] - w.stages[i]) / change
    w.jacobian_age, w.factored_step = 0, 0.0
    return True


def factor_systems(w: Workspace, step: float) -> bool:
    """Factor (root / h - J) for the real root, and for the complex one as a real matrix of twice the size."""
    m, real, other = w.core_count, root_of(w, 0, step).real, root_of(w, 1, step)
    fill(w.complex_system, 0, 4 * m * m, 0.0)
    for i in range(m):
        upper, lower = 2 * m * i, 2 * m * (m + i) + m
        for j in range(m):
            entry = -w.jacobian[w.core[i] * m + j]
            w.real_system[i * m + j] = w.complex_system[upper + j] = w.complex_system[lower + j] = entry
        w.real_system[i * m + i] += real
        w.complex_system[upper + i] += other.real
        w.complex_system[lower + i] += other.real
        w.complex_system[upper + m + i] = -other.imag
        w.complex_system[lower - m + i] = other.imag
    w.work += FACTORING_WORK * m * m * m / w.body_count
    solvable = factor_dense(w.real_system, m, w.real_order) != 0.0
    solvable = factor_dense(w.complex_system, 2 * m, w.complex_order) != 0.0 and solvable
    w.factored_step = step if solvable else 0.0
    return solvable


def jacobian_times(w: Workspace, row: int, first: int) -> float:
    """A row of J times the vector at `core_values[first]`."""
    total = 0.0
    for j in range(w.core_count):
        total += w.jacobian[row * w.core_count + j] * w.core_values[first + j]
    return total


def solve_dense_real(w: Workspace, step: float) -> None:
    """Solve (root / h - J) x = the first lane of `corrections`, in place."""
    for j in range(w.core_count):
        w.core_values[j] = w.corrections[w.core[j]]
    solve_factored(w.real_system, w.core_count, w.real_order, w.core_values)
    inverse = 1.0 / root_of(w, 0, step).real
    for i in range(w.state_count):
        w.corrections[i] = (w.corrections[i] + jacobian_times(w, i, 0)) * inverse
    for j in range(w.core_count):  # where J is large, the sum above has lost their digits
        w.corrections[w.core[j]] = w.core_values[j]


def solve_dense_complex(w: Workspace, step: float) -> None:
    """The same for the complex root, with the other two lanes as real and imaginary."""
    n, m, inverse = w.state_count, w.core_count, inverse_of(root_of(w, 1, step))
    for j in range(m):
        w.core_values[j] = w.corrections[n + w.core[j]]
        w.core_values[m + j] = w.corrections[2 * n + w.core[j]]
    solve_factored(w.complex_system, 2 * m, w.complex_order, w.core_values)
    for i in range(n):
        real = w.corrections[n + i] + jacobian_times(w, i, 0)
        value = inverse * complex(real, w.corrections[2 * n + i] + jacobian_times(w, i, m))
        w.corrections[n + i], w.corrections[2 * n + i] = value.real, value.imag
    for j in range(m):
        w.corrections[n + w.core[j]] = w.core_values[j]
        w.corrections[2 * n + w.core[j]] = w.core_values[m + j]
