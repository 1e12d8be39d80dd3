"""A restless pile's impulses by the projected Gauss-Seidel method, one point at a time (Jean 1999).

A sweep costs a small share of one of Newton's steps, and in proportion to the points. It gains the first two
digits quickly, which is all that a pile in motion needs, and stalls on more, or where heavy parts lie on
light ones. Newton's method then goes on from there. The sweeps are sped up as conjugate gradients
(Silcowitz-Hansen, Niebe and Erleben 2010).
"""

import math

from ..block_algebra import add_product, add_to_row, as_six, combination, set_block, zero_block
from ..float_limits import TINY
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Six,
    add,
    add_scaled,
    add_scaled6,
    add_to_six,
    axis_vector,
    dot,
    dot6,
    norm,
    scaled,
    set_six,
    set_vec,
    six_at,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from .constraint_laws import coefficient_of, update_bound
from .islands import CALM
from .manifold_list import RIGID, along_normal, along_surface, force_at, twist_from

LARGE_PILE = 100  # nodes, from which on one of Newton's steps costs some twenty sweeps
# The sweeps aim at a fraction of their first residual. After so many, TOLERATED coarse speeds will do.
REDUCTION, USUAL_SWEEPS, SHAKEN_REDUCTION, SHAKEN_SWEEPS, TOLERATED = 0.1, 150, 0.5, 40, 4.0
SWEEPS_OF_NODE = 3  # beyond those, at most; Newton's method would then have been as quick
# Of the sum of a point's two mobilities along its surface. Anything above a half is stable.
SLIP_MOBILITY = 0.55
STRIDE = 7  # manifolds in a row share a body, and the processor would wait for each before it starts the next


def suits_sweeps(w: Workspace, island: int) -> bool:
    """Only rigid contacts do, once impacts have shaken them: sweeps share loads in no particular way."""
    is_large = w.island_nodes[island + 1] - w.island_nodes[island] > LARGE_PILE
    if not (w.is_shaken or w.is_flowing or (w.was_shaken and is_large)):
        return False
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        if w.constraint_kind[w.manifold_constraints[w.ordered_manifold[i]]] != RIGID:
            return False
    return True


def find_response(w: Workspace, m: int) -> None:
    """The change of a manifold's twist for each part of its own wrench."""
    w.manifold_has_response[m] = 1
    set_block(w.manifold_response, m, zero_block())
    for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
        add_product(w.manifold_response, m, w.block_works, block, w.block_jacobian, block)


def prepare_point(w: Workspace, m: int, c: int) -> None:
    """Once it first bears a load, as most never do."""
    if not w.manifold_has_response[m]:
        find_response(w, m)
    total = 0.0
    for axis in range(3):
        wrench = force_at(vec_at(w.constraint_arm, c), axis_vector(axis))
        total += dot6(wrench, as_six(combination(w.manifold_response, m, wrench)))
    w.constraint_masses[2 * c] = 1.0 / w.constraint_mobility[c]
    w.constraint_masses[2 * c + 1] = 1.0 / (
        SLIP_MOBILITY * max(total - w.constraint_mobility[c], 1e-6 * total)
    )
    twist = as_six(combination(w.manifold_response, m, six_at(w.constraint_direction, c)))
    set_vec(w.constraint_coupling, c, along_surface(w, c, twist))


def deliver_wrench(w: Workspace, m: int, wrench: Six) -> None:
    for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
        add_to_row(w.quasi_change, w.block_node[block], combination(w.block_works, block, wrench), 1.0)


def wrench_of_points(w: Workspace, m: int) -> Six:
    wrench = ZERO6
    for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
        c = w.enforced[place]
        if w.normal_impulse[c] > 0.0:
            wrench = add_scaled6(wrench, six_at(w.constraint_direction, c), w.normal_impulse[c])
            friction = force_at(vec_at(w.constraint_arm, c), vec_at(w.friction_impulse, c))
            wrench = add_scaled6(wrench, friction, 1.0)
    return wrench


def start_sweeps(w: Workspace, island: int) -> None:
    """Give the nodes the velocities that the guessed impulses cause."""
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        set_six(w.quasi_change, w.ordered_node[i], ZERO6)
        set_six(w.quasi_step, w.ordered_node[i], ZERO6)
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            w.speed_step[c] = 0.0
            set_vec(w.slip_step, c, ZERO3)
            if w.normal_impulse[c] == 0.0:
                set_vec(w.friction_impulse, c, ZERO3)
        deliver_wrench(w, m, wrench_of_points(w, m))


def sweep_manifold(w: Workspace, m: int, momentum: float) -> tuple[float, float]:
    """Make each of its points in turn obey its laws. Returns as `sweep` does."""
    twist, wrench, worst, total, acts = twist_from(w, m, w.quasi_change), ZERO6, 0.0, 0.0, False
    end = w.manifold_enforced[m + 1]
    for place in range(w.manifold_enforced[m], end):
        c = w.enforced[place]
        speed, last = w.base_speed[c] + along_normal(w, c, twist), w.normal_impulse[c]
        if last + abs(w.speed_step[c]) + max(-speed, 0.0) == 0.0:
            continue
        if w.constraint_masses[2 * c] == 0.0:
            prepare_point(w, m, c)
        mass, slip_mass = w.constraint_masses[2 * c], w.constraint_masses[2 * c + 1]
        guess = last + momentum * w.speed_step[c]
        normal = max(w.least_impulse[c], guess - speed * mass)
        w.normal_impulse[c], w.speed_step[c], pressing = normal, normal - last, normal - guess

        old, slip = vec_at(w.friction_impulse, c), add(vec_at(w.base_slip, c), along_surface(w, c, twist))
        guessed = add_scaled(old, vec_at(w.slip_step, c), momentum)
        friction = add_scaled(
            guessed, add_scaled(slip, vec_at(w.constraint_coupling, c), pressing), -slip_mass
        )
        friction = scaled(friction, min(coefficient_of(w, c) * normal / (norm(friction) + TINY), 1.0))
        set_vec(w.friction_impulse, c, friction)
        set_vec(w.slip_step, c, subtract(friction, old))
        rubbing = subtract(friction, guessed)

        change = force_at(vec_at(w.constraint_arm, c), rubbing)
        change = add_scaled6(change, six_at(w.constraint_direction, c), pressing)
        if place + 1 < end:
            twist = add_scaled6(twist, as_six(combination(w.manifold_response, m, change)), 1.0)
        wrench, acts = add_scaled6(wrench, change, 1.0), True
        pressed, rubbed = pressing * pressing * w.constraint_mobility[c], dot(rubbing, rubbing) / slip_mass
        worst = max(worst, pressed * w.constraint_mobility[c] + rubbed / slip_mass)
        total += pressed + rubbed
    if acts:
        deliver_wrench(w, m, wrench)
    return worst, total


def sweep(w: Workspace, island: int, momentum: float) -> tuple[float, float]:
    """Go on by `momentum` times the last sweep's change, and then correct all the points.

    Returns the square of the greatest speed that this corrected, and the sum of those times their masses.
    """
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        node = w.ordered_node[i]
        z = six_at(w.quasi_change, node)
        add_to_six(w.quasi_change, node, add_scaled6(z, six_at(w.quasi_step, node), -1.0), momentum)
        set_six(w.quasi_step, node, z)
    worst = total = 0.0
    first, end = w.island_manifolds[island], w.island_manifolds[island + 1]
    for start in range(first, first + STRIDE):
        for i in range(start, end, STRIDE):
            own_worst, own_total = sweep_manifold(w, w.ordered_manifold[i], momentum)
            worst, total = max(worst, own_worst), total + own_total
    return worst, total


def finish_sweeps(w: Workspace, island: int) -> None:
    """Leave all as Newton's method would."""
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        twist = twist_from(w, m, w.quasi_change)
        set_six(w.manifold_wrench, m, wrench_of_points(w, m))
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            w.normal_multiplier[c] = w.normal_impulse[c]
            w.normal_speed[c] = w.base_speed[c] + along_normal(w, c, twist)
            set_vec(w.slip, c, add(vec_at(w.base_slip, c), along_surface(w, c, twist)))
            update_bound(w, c)


def solve_by_sweeps(w: Workspace, island: int, fine: float, coarse: float) -> float:
    """Aim at a residual between two speeds. Returns it, or infinity for a pile that is coming to rest."""
    start_sweeps(w, island)
    reduction, usual = (SHAKEN_REDUCTION, SHAKEN_SWEEPS) if w.is_shaken else (REDUCTION, USUAL_SWEEPS)
    nodes = w.island_nodes[island + 1] - w.island_nodes[island]
    momentum, last_total, goal, residual = 0.0, TINY, coarse, math.inf
    for index in range(SHAKEN_SWEEPS + SWEEPS_OF_NODE * nodes):
        worst, total = sweep(w, island, momentum)
        residual = math.sqrt(worst)
        if index == 0:
            if residual < CALM * fine and not w.is_shaken:
                residual = math.inf
                break
            goal = max(fine, min(coarse, reduction * residual))
        if residual <= (goal if index < usual else TOLERATED * coarse):
            break
        momentum, last_total = total / last_total if total < last_total else 0.0, total
    finish_sweeps(w, island)
    return residual
