"""The coefficients of the Radau IIA methods, worked out from their nodes."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.polynomial import Polynomial, legendre

from ...kernels.integrators import radau_coefficients as rows
from ...spatial import Array


def _method(stages: int) -> Array:
    nodes = (1 + legendre.legroots([0] * (stages - 1) + [-1, 1]).real) / 2
    nodes[-1] = 1
    # The interpolant's terms are t, t (1 - t), t^2 (1 - t), t^2 (1 - t)^2 and so on.
    t = Polynomial([0, 1])
    terms = [t ** (1 + i // 2) * (1 - t) ** ((i + 1) // 2) for i in range(stages)]
    to_interpolant = np.linalg.inv(np.transpose([term(nodes) for term in terms]))
    to_interpolant[0] = nodes == 1  # without round-off, since it gives the step's end
    slopes = np.transpose([term.deriv()(np.r_[0, nodes]) for term in terms]) @ to_interpolant
    values, vectors = np.linalg.eig(slopes[1:])
    real, *others = np.argsort(values.imag)[stages // 2 :]
    roots, columns = [values[real].real], [vectors[:, real].real]
    for other in others:
        roots += [values[other].real, values[other].imag]
        columns += [vectors[:, other].real, -vectors[:, other].imag]
    from_eigen = np.transpose(columns)
    blocks = {
        rows.NODES: [nodes],
        rows.START_SLOPE: slopes[:1],
        rows.ROOTS: [roots],
        rows.SLOPES: slopes[1:],
        rows.TO_EIGEN: np.linalg.inv(from_eigen),
        rows.FROM_EIGEN: from_eigen,
        rows.TO_INTERPOLANT: to_interpolant,
    }
    table = np.zeros((rows.ROWS, rows.MOST_STAGES))
    for first, block in blocks.items():
        table[first : first + len(block), :stages] = block
    return table


@cache
def radau_table() -> tuple[float, ...]:
    """As kernels/integrators/radau_coefficients.py reads it."""
    methods = [_method(stages) for stages in range(rows.FEWEST_STAGES, rows.MOST_STAGES + 1, 2)]
    return tuple(np.ravel(methods).tolist())
