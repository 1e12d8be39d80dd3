"""The deflection and its rate with which a moving mechanism starts without ringing.

It is that of a smooth path which obeys the equations of motion at a few instants. The path is a straight line
in time plus a sine at each body's rate of spin, since a shaft's sag circles in its own axes. As the spin
vanishes, that becomes a cubic.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from ...spatial import Array
from .bending import Bending

# Rad between the instants, at most: of the lowest vibration, and of a body's spin. A longer turn would change
# which of its coordinates the loops solve for.
SPACING, MOST_TURN = 1.0, 0.1
PASSES = 5
MOST_SPINS, SAME_SPIN = 3, 0.002  # that the path follows; rad between two instants, by which others differ
# A path is dropped if it changes the strain by more than this share, as it does near a resonance or a jump,
# unless it holds between the instants too, to that other share of the change.
MOST_CHANGE, MOST_MISFIT = 0.1, 0.25


def steady_start(bending: Bending, spins: Array) -> Array:
    """The amounts of its motions, and of their rates, by which that start differs. `spins` are in rad/s."""
    from scipy.linalg import expm  # here, since few runs need it

    inverse = np.linalg.pinv(bending.slopes(), 1e-15)
    slowest = abs(np.linalg.eigvals(inverse @ bending.strains)).max(initial=1e-30) ** 0.5
    spacing, count = 1 / max(1 / (SPACING * slowest), spins.max() / MOST_TURN), len(inverse)
    # The terms are the path's derivatives at the start, with the spacing as the unit of time.
    slope = _slope_of_terms(spins * spacing)
    instants = range(len(slope))

    @cache
    def inverse_at(instant: float) -> Array:
        """Each instant needs its own slopes: what a light seat has to move changes as its body turns."""
        return np.linalg.pinv(bending.slopes_after(instant * spacing), 1e-15) if instant else inverse

    def weights(instant: float) -> Array:
        """Of the terms in the amounts, their rates and their accelerations."""
        return expm(slope * instant)[:3] / spacing ** np.arange(3)[:, None]

    def misfit(instant: float, path: Array) -> Array:
        excess = bending.residual + bending.drift(instant * spacing, path[:2]) - bending.strains @ path[2]
        return inverse_at(instant) @ excess

    rows = [weights(i) for i in instants]
    jacobian = np.vstack(
        [
            np.kron(amount, np.eye(count))
            + np.kron(rate, inverse_at(i) @ bending.slopes_after(i * spacing, rate_time=spacing))
            - np.kron(gain, inverse_at(i) @ bending.strains)
            for i, (amount, rate, gain) in enumerate(rows)
        ]
    )
    correction, terms = np.linalg.inv(jacobian), np.zeros((len(slope), count))
    for _ in range(PASSES):
        misfits = np.concatenate([misfit(i, rows[i] @ terms) for i in instants])
        terms -= (change := (correction @ misfits).reshape(terms.shape))
    size = np.linalg.norm(terms[:2])
    is_good = np.linalg.norm(change[:2]) < MOST_CHANGE * size
    if is_good and not size < MOST_CHANGE * bending.size:
        between = np.array([misfit(i + 0.5, weights(i + 0.5) @ terms) for i in instants])
        doubt = (correction @ between.ravel()).reshape(terms.shape)[:2]
        is_good = np.linalg.norm(doubt) < MOST_MISFIT * size
    return terms[:2] / [[1.0], [spacing]] if is_good else np.zeros((2, count))


def _slope_of_terms(spins: Array) -> Array:
    """The companion matrix that gives the rates of the terms. Spins are in rad between instants."""
    kept: list[float] = []
    for spin in sorted(spins, reverse=True):
        if not kept or SAME_SPIN < spin < kept[-1] - SAME_SPIN:
            kept.append(spin)
    polynomial = np.array([0.0, 0.0, 1.0])
    for spin in kept[:MOST_SPINS]:
        polynomial = np.convolve(polynomial, [spin**2, 0.0, 1.0])
    slope = np.eye(len(polynomial) - 1, k=1)
    slope[-1] = -polynomial[:-1]
    return slope
