"""From Equations to first order.

A motion with inertia has two states. One with only damping has one, one with only stiffness follows the
others at once, and one with none of these is left out.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...engine.held_state import slices
from ...results.linear_model import Complex
from ...spatial import Array
from ...spatial.subspaces import NOISE, preferred_rows
from .equations import Equations, resisted, split

# Passes in which the rates of what follows at once are put back into the equations.
PASSES = 3
ZERO_POLE, NO_DAMPING = 1e-12, 1e-8  # round-off, as shares of the norm of A and of a pole's size


class FirstOrder(NamedTuple):
    """Matrices have columns for the states, then the inputs, their rates, and their accelerations.

    The states are positions, further positions, rates and integral terms.
    """

    state_rates: Array
    terms: Array  # each of the terms of the Equations
    positions: Array  # rows: the mix of coordinates that each position state is; those with inertia first
    inertial_count: int
    is_solved: bool  # False if loads act on a motion that nothing resists

    @property
    def A(self) -> Array:
        return self.state_rates[:, : len(self.state_rates)]


def _own_rows(motions: Array) -> tuple[list[int], Array]:
    """The coordinates that these motions mostly move, and the same motions with a unit of one each."""
    rows = sorted(len(motions) - 1 - i for i in preferred_rows(motions[::-1], share=0.5))
    return rows, motions @ np.linalg.inv(motions[rows]) if rows else motions


def _motions(equations: Equations) -> list[Array]:
    """Columns for those with inertia, with only damping, with only stiffness, and with nothing."""
    (M, C, K), floors = equations.matrices, equations.floors
    free = np.delete(np.eye(len(M)), list(equations.driven), axis=1)
    light = resisted(M, floors.mass, free)[1]
    damped, bare = resisted(C, floors.damping, light)
    sprung, idle = resisted(K, floors.stiffness, bare)
    return [np.delete(np.eye(len(M)), _own_rows(light)[0], axis=1), _own_rows(damped)[1], sprung, idle]


def first_order(equations: Equations) -> FirstOrder:
    terms, efforts = equations.terms, equations.efforts.copy()
    heavy, damped, sprung, idle = _motions(equations)
    for row, source in equations.driven.items():
        efforts[row] = 0.0
        efforts[row, terms.accelerations.start + row] = 1.0
        efforts[row, terms.inputs.start + source] = -1 / equations.scales[row]
    h, d, inputs = heavy.shape[1], damped.shape[1], terms.inputs.stop - terms.inputs.start
    further, integrals = len(equations.coordinates) - len(efforts), len(equations.integral_rates)
    positions, further_positions, rates, integral_terms, given, _ = slices(
        h + d, further, h, integrals, 2 * inputs, inputs
    )
    count = given.start
    known = np.zeros((efforts.shape[1], count + 3 * inputs))
    known[terms.positions, positions], known[terms.rates, rates] = np.hstack([heavy, damped]), heavy
    known[terms.further_positions, further_positions] = np.eye(further)
    known[terms.integral_terms, integral_terms] = np.eye(integrals)
    known[terms.inputs.start :, given] = np.eye(2 * inputs)
    unknown = np.zeros((efforts.shape[1], h + d + sprung.shape[1]))
    unknown[terms.accelerations, :h], unknown[terms.rates, h : h + d] = heavy, damped
    unknown[terms.positions, h + d :] = sprung
    basis = np.hstack([heavy, damped, sprung, idle])
    mixes = np.linalg.inv(basis)[: h + d]
    rows = basis[:, : unknown.shape[1]].T @ efforts
    followed = np.zeros_like(known)

    def rate_of(values: Array) -> Array:
        later = np.zeros_like(values)
        later[:, count + inputs :] = values[:, count : count + 2 * inputs]
        return values[:, :count] @ state_rates + later

    for _ in range(PASSES if h < len(efforts) else 1):
        solved = -np.linalg.solve(rows @ unknown, rows @ (known + followed))
        every = known + followed + unknown @ solved
        moves = equations.position_rates @ every
        state_rates = np.vstack(
            [
                mixes @ moves[: len(efforts)],
                moves[len(efforts) :],
                solved[:h],
                equations.integral_rates @ every,
            ]
        )
        followed[terms.rates] = sprung @ rate_of(solved[h + d :])
        followed[terms.accelerations] = damped @ rate_of(solved[h : h + d]) + rate_of(followed[terms.rates])
    allowed = NOISE * (abs(efforts) @ abs(every)).max(axis=0, initial=0.0)
    allowed += 10 * equations.floors.stiffness @ abs(every[terms.positions])
    is_solved = (abs(efforts @ every) <= allowed).all()
    return FirstOrder(state_rates, every, mixes, h, bool(is_solved))


def poles(A: Array) -> Complex:
    """The eigenvalues, slowest first, in which round-off has made none unstable."""
    from scipy.linalg import matrix_balance

    count = len(A)
    A = matrix_balance(A, permute=False)[0] if count else A
    floor = ZERO_POLE * np.linalg.norm(A)
    # A double root at zero would split by the square root of the round-off, so those are taken out first.
    while len(A) and (moving := split(A, floor)[0]).shape[1] < len(A):
        A = moving.T @ A @ moving
    values = np.concatenate([np.zeros(count - len(A)), np.linalg.eigvals(A)]).astype(complex)
    values.real[abs(values.real) <= NO_DAMPING * abs(values) + floor] = 0.0
    return values[np.lexsort((-values.imag, abs(values)))]
