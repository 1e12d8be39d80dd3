"""Newton's step for an island. Its matrix is 1 + J' H J, where H is how each wrench falls with its twist."""

from ..spatial_algebra import (
    ZERO3,
    Vec,
    add,
    add_scaled,
    add_to_six,
    angular,
    cross,
    join,
    linear,
    matrix_times,
    scaled,
    set_six,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .block_cholesky import block_at, factor_blocks, solve_blocks, start_as_identity
from .constraint_laws import STICKS, pressing_impulse, rubbing_impulse
from .manifold_list import ELASTIC

Rows = tuple[Vec, Vec, Vec]


def plus(A: Rows, B: Rows) -> Rows:
    return add(A[0], B[0]), add(A[1], B[1]), add(A[2], B[2])


def plus_square(A: Rows, a: Vec, factor: float) -> Rows:
    """A + factor a a'."""
    return (
        add_scaled(A[0], a, factor * a[0]),
        add_scaled(A[1], a, factor * a[1]),
        add_scaled(A[2], a, factor * a[2]),
    )


def flipped(A: Rows) -> Rows:
    return (A[0][0], A[1][0], A[2][0]), (A[0][1], A[1][1], A[2][1]), (A[0][2], A[1][2], A[2][2])


def crossed(arm: Vec, A: Rows) -> Rows:
    return cross(arm, A[0]), cross(arm, A[1]), cross(arm, A[2])


def point_hessian(w: Workspace, c: int, normal: Vec, pressing: float) -> Rows:
    """How the force at a point falls with its velocity."""
    friction, ratio = rubbing_impulse(w, c, vec_at(w.slip, c))
    across = w.friction_penalty[c] * min(ratio, 1.0)
    G = plus_square(((across, 0.0, 0.0), (0.0, across, 0.0), (0.0, 0.0, across)), normal, pressing - across)
    if 0.0 < ratio < STICKS:
        G = plus_square(G, scaled(friction, 1.0 / w.friction_bound[c]), -across)
    return G


def sum_hessian(w: Workspace, m: int) -> bool:
    """Find a manifold's H, in blocks of three by three. False if it is zero."""
    acts = False
    turning = coupling = shifting = ZERO3, ZERO3, ZERO3
    for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
        c = w.enforced[place]
        presses = pressing_impulse(w, c, w.normal_speed[c]) > w.least_impulse[c]
        if not (presses or w.friction_bound[c] > 0.0):
            continue
        acts, direction, arm = True, six_at(w.constraint_direction, c), vec_at(w.constraint_arm, c)
        if w.constraint_kind[c] == ELASTIC:  # it may be a couple
            turning = plus_square(turning, angular(direction), w.normal_penalty[c])
        G = point_hessian(w, c, linear(direction), w.normal_penalty[c] if presses else 0.0)
        moments = crossed(arm, G)
        shifting, coupling = plus(shifting, G), plus(coupling, moments)
        turning = plus(turning, crossed(arm, flipped(moments)))
    for i in range(3 if acts else 0):
        set_six(w.manifold_hessian, i, join(turning[i], flipped(coupling)[i]))
        set_six(w.manifold_hessian, 3 + i, join(coupling[i], shifting[i]))
    return acts


def find_newton_step(w: Workspace, island: int) -> None:
    first, n = w.island_nodes[island], w.island_nodes[island + 1] - w.island_nodes[island]
    start_as_identity(w, n)
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        if not sum_hessian(w, m):
            continue
        for one in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            row = w.node_place[w.block_node[one]]
            for j in range(6):
                wrench = matrix_times(w.manifold_hessian, 0, six_at(w.block_jacobian, 6 * one + j))
                for other in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
                    column = w.node_place[w.block_node[other]]
                    if column <= row:
                        entries = matrix_times(w.block_jacobian, other, wrench)
                        add_to_six(w.factor_blocks, 6 * block_at(w, n, row, column) + j, entries, 1.0)
    factor_blocks(w, n)
    solve_blocks(w, first, n)
