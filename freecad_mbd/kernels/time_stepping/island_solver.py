"""One island's impulses, by the augmented Lagrangian method.

Each round minimises |z|^2 / 2 plus the constraints' potentials over the change z of the quasi-velocities, by
Newton's method with an exact line search. Then the multipliers and the bounds of friction are renewed.
"""

import math

from ..array_types import Floats
from ..float_limits import TINY
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    add_scaled,
    add_scaled6,
    add_to_six,
    dot,
    dot6,
    matrix_times,
    scaled6,
    set_six,
    set_vec,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .constraint_laws import STICKS, pressing_impulse, rubbing_impulse, update_bound, update_multipliers
from .islands import is_pile, may_be_coarse, order_nodes
from .manifold_list import RIGID, along_normal, along_surface, force_at, twist_from
from .newton_matrix import find_newton_step

# The penalties over the constraints' own masses, at first: of a mechanism and of a pile. They grow while
# the violation falls by less than STAGNATION.
PENALTY, PILE_PENALTY, MOST_PENALTY, PENALTY_GROWTH, STAGNATION = 1e4, 1e2, 1e8, 10.0, 0.3
# One that does not even fall to the first fraction of itself has no remedy. GIVE times it is then allowed.
CONTRADICTION, GIVE = 0.95, 1.5
UNAFFECTED = 0.5  # it must also keep this fraction as the penalty grows; that of swinging bounds does not
MOST_ROUNDS, MOST_PILE_ROUNDS = 60, 10
# The rounds end once the residual is this fraction of the speed by which the first guess was wrong.
REDUCTION, PILE_REDUCTION = 1e-10, 1e-2
MOST_ITERATIONS, MOST_TRIALS = 40, 30
# Newton's method ends at these fractions of its first residual over the penalty, and of the last round's.
INNER_REDUCTION, INNER_MARGIN = 0.02, 0.1
# The same while impacts shake a crowd of solids. What a kick leaves undone, the next one does.
SHAKEN_PENALTY, SHAKEN_REDUCTION, SHAKEN_INNER_REDUCTION = 10.0, 0.1, 0.3
MOST_SHAKEN_ROUNDS = 3
# Where much friction lifts what it acts on, the bounds swing for ever. If two rounds leave this fraction of
# their lag, they take half as much of each change, down to the second fraction.
SWINGING, LEAST_SHARE = 0.98, 0.125
FLAT_SLOPE = 1e-2  # the line search ends at this fraction of its first slope
ROUND_OFF = 1e-14
LEAST_NORMAL_SHARE = 1e-3  # of its manifold's mobility: a normal with less gets the penalty for this


def set_penalties(w: Workspace, island: int, factor: float) -> None:
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        mobility = w.manifold_mobility[m]
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            w.friction_penalty[c] = factor / mobility
            if w.constraint_kind[c] == RIGID:
                w.normal_penalty[c] = factor / max(w.constraint_mobility[c], LEAST_NORMAL_SHARE * mobility)
            update_bound(w, c)


def largest_speed(w: Workspace, island: int, z: Floats) -> float:
    """The most that these quasi-velocities of one node could move a manifold by, m/s."""
    largest = 0.0
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        node = w.ordered_node[i]
        largest = max(largest, dot6(six_at(z, node), six_at(z, node)) * w.node_mobility[node])
    return math.sqrt(largest)


def find_residual(w: Workspace, island: int) -> float:
    """Find the constraints' velocities, and the impulses that the momenta lack. Returns that as a speed."""
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        node = w.ordered_node[i]
        set_six(w.quasi_residual, node, scaled6(six_at(w.quasi_change, node), -1.0))
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        twist, wrench = twist_from(w, m, w.quasi_change), ZERO6
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            speed = w.normal_speed[c] = w.base_speed[c] + along_normal(w, c, twist)
            normal = pressing_impulse(w, c, speed)
            if normal != 0.0 or w.friction_bound[c] > 0.0:
                slip = add_scaled(vec_at(w.base_slip, c), along_surface(w, c, twist), 1.0)
                set_vec(w.slip, c, slip)
                friction = force_at(vec_at(w.constraint_arm, c), rubbing_impulse(w, c, slip)[0])
                wrench = add_scaled6(
                    add_scaled6(wrench, friction, 1.0), six_at(w.constraint_direction, c), normal
                )
        set_six(w.manifold_wrench, m, wrench)
        for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            add_to_six(
                w.quasi_residual, w.block_node[block], matrix_times(w.block_jacobian, block, wrench), 1.0
            )
    return largest_speed(w, island, w.quasi_residual)


def slope_at(w: Workspace, island: int, length: float) -> tuple[float, float]:
    """The first two derivatives of the constraints' potentials, at a length along Newton's step."""
    slope = curvature = 0.0
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            rate = w.speed_step[c]
            normal = pressing_impulse(w, c, w.normal_speed[c] + length * rate)
            slope -= normal * rate
            if normal > w.least_impulse[c]:
                curvature += w.normal_penalty[c] * rate * rate
            if w.friction_bound[c] > 0.0:
                step = vec_at(w.slip_step, c)
                friction, ratio = rubbing_impulse(w, c, add_scaled(vec_at(w.slip, c), step, length))
                work = dot(friction, step)
                along = 0.0 if ratio == STICKS else work / w.friction_bound[c]
                slope -= work
                curvature += w.friction_penalty[c] * min(ratio, 1.0) * (dot(step, step) - along * along)
    return slope, curvature


def search_line(w: Workspace, island: int) -> float:
    """The length of Newton's step with the least value, by Newton's method within a bracket."""
    linear = square = descent = 0.0
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        step = six_at(w.quasi_step, w.ordered_node[i])
        linear += dot6(step, six_at(w.quasi_change, w.ordered_node[i]))
        descent += dot6(step, six_at(w.quasi_residual, w.ordered_node[i]))
        square += dot6(step, step)
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        twist = twist_from(w, m, w.quasi_step)
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            w.speed_step[c] = along_normal(w, c, twist)
            if w.friction_bound[c] > 0.0:
                set_vec(w.slip_step, c, along_surface(w, c, twist))
    low, high, length = 0.0, math.inf, 1.0
    for _ in range(MOST_TRIALS):
        slope, curvature = slope_at(w, island, length)
        slope += linear + length * square
        if abs(slope) <= FLAT_SLOPE * abs(descent):
            break
        low, high = (length, high) if slope < 0.0 else (low, length)
        length -= slope / max(curvature + square, TINY)
        if not low < length < high:
            length = 0.5 * (low + high) if high < math.inf else 2.0 * low
    return length


def minimise(w: Workspace, island: int, residual: float, goal: float) -> float:
    """Take Newton's steps from a residual that has just been found. Returns what is left of it."""
    for _ in range(MOST_ITERATIONS):
        if residual <= goal:
            break
        w.newton_iterations += 1
        find_newton_step(w, island)
        length = search_line(w, island)
        for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
            add_to_six(w.quasi_change, w.ordered_node[i], six_at(w.quasi_step, w.ordered_node[i]), length)
        residual = find_residual(w, island)
        if largest_speed(w, island, w.quasi_step) <= ROUND_OFF * largest_speed(w, island, w.quasi_change):
            return 0.0
    return residual


def renew_multipliers(w: Workspace, island: int, share: float) -> tuple[float, float]:
    violation = lag = 0.0
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            broken, lagging = update_multipliers(w, w.enforced[place], w.manifold_mobility[m], share)
            violation, lag = max(violation, broken), max(lag, lagging)
    return violation, lag


def give_way(w: Workspace, island: int, goal: float) -> None:
    """No motion obeys all the contacts. Let each close by more than it now does, and start afresh.

    The depth that this leaves is judged after the step.
    """
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            set_vec(w.friction_impulse, c, ZERO3)
            if w.constraint_kind[c] == RIGID:
                w.base_speed[c] -= GIVE * w.normal_speed[c] if w.normal_speed[c] < -goal else 0.0
                w.normal_impulse[c] = w.normal_multiplier[c] = w.least_impulse[c]
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        set_six(w.quasi_change, w.ordered_node[i], ZERO6)


def effort_for(w: Workspace, island: int) -> tuple[float, float, float, int]:
    """The first penalty, the reductions that all rounds and each one aim at, and the most rounds."""
    if is_pile(w, island) and may_be_coarse(w):
        return SHAKEN_PENALTY, SHAKEN_REDUCTION, SHAKEN_INNER_REDUCTION, MOST_SHAKEN_ROUNDS
    if is_pile(w, island) or may_be_coarse(w):
        return PILE_PENALTY, PILE_REDUCTION, INNER_REDUCTION, MOST_PILE_ROUNDS
    return PENALTY, REDUCTION, INNER_REDUCTION, MOST_ROUNDS


def solve_island(w: Workspace, island: int, fine: float, coarse: float) -> float:
    """Solve to a residual between two speeds, as far as the rounds allow. Returns that residual."""
    penalty, reduction, inner, most = effort_for(w, island)
    set_penalties(w, island, penalty)
    goal, residual, last_violation, is_ordered = fine, math.inf, math.inf, False
    softer_violation = math.inf
    first_penalty, rounds, share, earlier_lag = penalty, 0, 1.0, math.inf
    for index in range(MOST_ROUNDS):
        unbalanced = find_residual(w, island)
        inner_goal = max(goal, min(inner * unbalanced / penalty, INNER_MARGIN * residual))
        if unbalanced > inner_goal and not is_ordered:
            order_nodes(w, island)
            is_ordered = True
        left = minimise(w, island, unbalanced, inner_goal)
        violation, lag = renew_multipliers(w, island, share)
        if rounds >= MOST_PILE_ROUNDS and rounds % 2 == 0:
            share = max(0.5 * share, LEAST_SHARE) if lag > max(SWINGING * earlier_lag, violation) else share
        earlier_lag = lag if rounds % 2 == 0 else earlier_lag
        residual, rounds = max(violation, lag, left), rounds + 1
        if index == 0:
            wrong = max(lag, violation * penalty, unbalanced / penalty)
            goal = max(fine, min(coarse, reduction * wrong))
        if residual <= goal:
            break
        if (
            penalty >= MOST_PENALTY
            and violation > max(CONTRADICTION * last_violation, UNAFFECTED * softer_violation, goal)
            and index + 1 < MOST_ROUNDS
        ):
            give_way(w, island, goal)
            penalty, rounds, violation = first_penalty, 0, math.inf
            set_penalties(w, island, penalty)
        elif rounds == most:
            break
        elif (
            violation > max(STAGNATION * last_violation, goal)
            and penalty < MOST_PENALTY
            and (violation > lag or violation > CONTRADICTION * last_violation)
        ):
            penalty, softer_violation = PENALTY_GROWTH * penalty, max(violation, last_violation)
            set_penalties(w, island, penalty)
        last_violation = violation
    return residual
