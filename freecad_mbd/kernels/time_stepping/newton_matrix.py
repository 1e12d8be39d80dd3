"""An island's matrix for Newton's method, 1 + J' H J, where H is how each wrench falls with its twist."""

from ..block_algebra import add_product, add_square, add_to_row, as_row, set_block, set_product, zero_block
from ..float_limits import TINY
from ..spatial_algebra import ZERO3, Vec, add_scaled, six_at, vec_at
from ..workspace import Workspace
from .block_cholesky import block_at, factor_blocks, start_as_identity
from .constraint_laws import STICKS, pressing_impulse
from .manifold_list import force_at


def add_point_masses(w: Workspace, mass: float, moment: Vec, squares: Vec, products: Vec) -> None:
    """Add to H their spatial inertia, from their sums of 1, of x, y and z, of x x, ... and of y z, ..."""
    H, (x, y, z), (xx, yy, zz), (yz, zx, xy) = w.manifold_hessian, moment, squares, products
    add_to_row(H, 0, as_row((yy + zz, -xy, -zx, 0.0, -z, y)), 1.0)
    add_to_row(H, 1, as_row((-xy, zz + xx, -yz, z, 0.0, -x)), 1.0)
    add_to_row(H, 2, as_row((-zx, -yz, xx + yy, -y, x, 0.0)), 1.0)
    add_to_row(H, 3, as_row((0.0, z, -y, mass, 0.0, 0.0)), 1.0)
    add_to_row(H, 4, as_row((-z, 0.0, x, 0.0, mass, 0.0)), 1.0)
    add_to_row(H, 5, as_row((y, -x, 0.0, 0.0, 0.0, mass)), 1.0)


def sum_hessian(w: Workspace, m: int) -> bool:
    """Find a manifold's H. False if it is zero.

    Friction resists as a point mass would, but neither along the normal nor along a slip that goes on.
    Where it has just turned, it does resist along the slip, or each step would overshoot the point at which
    it sticks. This is after the primal-dual method of Chan, Golub and Mulet (1999).
    """
    acts, H, mass = False, zero_block(), 0.0
    moment = squares = products = ZERO3
    for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
        c = w.enforced[place]
        presses, ratio = pressing_impulse(w, c, w.normal_speed[c]) > w.least_impulse[c], w.rubbing_ratio[c]
        if not (presses or ratio > 0.0):
            continue
        acts, across, arm = True, w.friction_penalty[c] * min(ratio, 1.0), vec_at(w.constraint_arm, c)
        H = add_square(
            H, six_at(w.constraint_direction, c), (w.normal_penalty[c] if presses else 0.0) - across
        )
        if 0.0 < ratio < STICKS:
            inverse = 1.0 / max(w.friction_bound[c] * w.friction_bound[c], TINY)
            steadiness = min(max(w.rubbing_steadiness[c] * inverse, -1.0), 1.0)
            H = add_square(H, force_at(arm, vec_at(w.rubbing, c)), -across * steadiness * inverse)
        x, y, z = arm
        mass, moment = mass + across, add_scaled(moment, arm, across)
        squares = add_scaled(squares, (x * x, y * y, z * z), across)
        products = add_scaled(products, (y * z, z * x, x * y), across)
    if acts:
        set_block(w.manifold_hessian, 0, H)
        add_point_masses(w, mass, moment, squares, products)
    return acts


def factor_newton_matrix(w: Workspace, island: int) -> None:
    n = w.island_nodes[island + 1] - w.island_nodes[island]
    start_as_identity(w, n)
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        if not sum_hessian(w, m):
            continue
        for one in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            row = w.node_place[w.block_node[one]]
            set_product(w.manifold_hessian, 1, w.block_jacobian, one, w.manifold_hessian, 0)
            for other in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
                column = w.node_place[w.block_node[other]]
                if row <= column:
                    target = block_at(w, n, row, column)
                    add_product(w.factor_blocks, target, w.manifold_hessian, 1, w.block_works, other)
    factor_blocks(w, n)
