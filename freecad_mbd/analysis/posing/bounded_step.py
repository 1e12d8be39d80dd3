"""Least squares with linear inequalities, for the few freedoms of a mechanism."""

from __future__ import annotations

import numpy as np

from ...spatial import Array
from ...spatial.subspaces import complement

_NEGLIGIBLE = 1e-10  # as a share of the step, or of the gradient


def bounded_step(matrix: Array, wanted: Array, rows: Array, room: Array) -> tuple[Array, list[int]]:
    """The z that brings `matrix @ z` nearest to `wanted`, with `rows @ z <= room`; and the rows that bind.

    This is the primal active-set method. It starts from z = 0, so no room may be negative.
    """
    z, binding = np.zeros(matrix.shape[1]), list[int]()
    for _ in range(4 * len(rows) + 1):
        basis = complement(rows[binding].T) if binding else np.eye(len(z))
        step = basis @ np.linalg.lstsq(matrix @ basis, wanted - matrix @ z, rcond=None)[0]
        rates = rows @ step
        rates[binding] = 0.0
        closing = np.flatnonzero(rates > _NEGLIGIBLE * np.linalg.norm(step))
        shares = (room - rows @ z)[closing] / rates[closing]
        if shares.min(initial=1.0) < 1:
            z += max(shares.min(), 0.0) * step
            binding.append(int(closing[shares.argmin()]))
            continue
        z += step
        if not binding:
            break
        gradient = matrix.T @ (wanted - matrix @ z)
        pressures = np.linalg.lstsq(rows[binding].T, gradient, rcond=None)[0]
        if pressures.min() >= -_NEGLIGIBLE * np.linalg.norm(gradient):
            break
        del binding[pressures.argmin()]
    return z, binding
