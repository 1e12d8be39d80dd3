"""One island's impulses, by the augmented Lagrangian method.

Each round minimises |z|^2 / 2 plus the constraints' potentials over the change z of the quasi-velocities, by
Newton's method with a line search. Then the multipliers and the bounds of friction are renewed.
"""

import math

from ..spatial_algebra import ZERO3, ZERO6, add, set_six, set_vec, vec_at
from ..workspace import Workspace
from .constraint_laws import pressing_impulse, update_bound, update_multipliers
from .islands import CALM, is_pile, may_be_coarse, order_nodes
from .manifold_list import RIGID, along_surface, twist_from
from .newton_method import find_residual, find_speeds, minimise
from .sweeps import TOLERATED, solve_by_sweeps, suits_sweeps

# The penalties over the constraints' own masses, at first: of a mechanism and of a pile. They grow while
# the violation falls by less than STAGNATION.
PENALTY, PILE_PENALTY, MOST_PENALTY, PENALTY_GROWTH, STAGNATION = 1e4, 30.0, 1e8, 10.0, 0.3
# One that does not even fall to the first fraction of itself has no remedy. GIVE times it is then allowed.
CONTRADICTION, GIVE = 0.95, 1.5
UNAFFECTED = 0.5  # it must also keep this fraction as the penalty grows; that of swinging bounds does not
MOST_ROUNDS, MOST_PILE_ROUNDS = 60, 10
# The rounds end once the residual is this fraction of the speed by which the first guess was wrong.
REDUCTION, PILE_REDUCTION = 1e-10, 1e-2
# Newton's method ends at these fractions of its first residual over the penalty, and of the last round's.
INNER_REDUCTION, INNER_MARGIN = 0.02, 0.1
PILE_INNER_REDUCTION, PILE_INNER_MARGIN = 0.1, 0.5
# In a pile it is the bounds that lag, and a stiff penalty only makes Newton's method slow. So it grows only
# while the violation is so many times the lag.
PILE_GROWTH_LEAD = 3.0
# A calm pile gets a stiffer penalty and more rounds, or it would creep.
CALM_PENALTY, MOST_CALM_ROUNDS = 1e3, 30
# While impacts shake a pile, what a kick leaves undone, the next one does.
SHAKEN_PENALTY, SHAKEN_REDUCTION, MOST_SHAKEN_ROUNDS = 10.0, 0.1, 3
# Where much friction lifts what it acts on, the bounds swing for ever. If two rounds leave this fraction of
# their lag, they take half as much of each change, down to the second fraction.
SWINGING, LEAST_SHARE = 0.98, 0.125
LEAST_NORMAL_SHARE = 1e-3  # of its manifold's mobility: a normal with less gets the penalty for this


def is_rough(w: Workspace, island: int) -> bool:
    return is_pile(w, island) or may_be_coarse(w)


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
            set_vec(w.rubbing, c, vec_at(w.friction_impulse, c))
    find_speeds(w, island)


def renew_multipliers(w: Workspace, island: int, share: float) -> tuple[float, float]:
    violation = lag = 0.0
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        twist = twist_from(w, m, w.quasi_change)
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            if w.friction_bound[c] <= 0.0:
                if w.normal_impulse[c] == 0.0 and pressing_impulse(w, c, w.normal_speed[c]) == 0.0:
                    set_vec(w.friction_impulse, c, ZERO3)
                    continue
                set_vec(w.slip, c, add(vec_at(w.base_slip, c), along_surface(w, c, twist)))
            broken, lagging = update_multipliers(w, c, w.manifold_mobility[m], share)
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


def effort_for(w: Workspace, island: int, fine: float) -> tuple[float, float, int]:
    """The first penalty, the reduction that the rounds aim at, and the most rounds."""
    if is_pile(w, island) and may_be_coarse(w):
        return SHAKEN_PENALTY, SHAKEN_REDUCTION, MOST_SHAKEN_ROUNDS
    if is_rough(w, island):
        was_calm = is_pile(w, island) and not w.is_shaken
        was_calm = was_calm and w.node_noise[w.ordered_node[w.island_nodes[island]]] <= CALM * fine
        return CALM_PENALTY if was_calm else PILE_PENALTY, PILE_REDUCTION, MOST_PILE_ROUNDS
    return PENALTY, REDUCTION, MOST_ROUNDS


def goal_of_round(is_restless: bool, unbalanced: float, residual: float) -> float:
    """From the speed that is unbalanced over the penalty, and the last round's residual."""
    if is_restless:
        return PILE_INNER_MARGIN * residual if residual < math.inf else PILE_INNER_REDUCTION * unbalanced
    return min(INNER_REDUCTION * unbalanced, INNER_MARGIN * residual)


def is_too_soft(is_restless: bool, violation: float, last_violation: float, lag: float) -> bool:
    if is_restless:
        return violation > max(STAGNATION * last_violation, PILE_GROWTH_LEAD * lag)
    return violation > max(STAGNATION * last_violation, min(lag, CONTRADICTION * last_violation))


def solve_island(w: Workspace, island: int, fine: float, coarse: float) -> float:
    """Solve to a residual between two speeds, as far as the rounds allow. Returns that residual."""
    penalty, reduction, most = effort_for(w, island, fine)
    if is_rough(w, island) and suits_sweeps(w, island):
        residual = solve_by_sweeps(w, island, fine, coarse)
        if residual <= TOLERATED * coarse:
            return residual
        penalty = min(penalty, PILE_PENALTY) if residual < math.inf else penalty
    set_penalties(w, island, penalty)
    goal, residual, last_violation, softer_violation = fine, math.inf, math.inf, math.inf
    first_penalty, factored_penalty, rounds, share, earlier_lag = penalty, 0.0, 0, 1.0, math.inf
    is_restless = is_rough(w, island)
    for index in range(MOST_ROUNDS):
        left = unbalanced = find_residual(w, island, 0.0)
        inner_goal = max(goal, goal_of_round(is_restless, unbalanced / penalty, residual))
        if unbalanced > inner_goal:
            if factored_penalty == 0.0:
                order_nodes(w, island)
            left = minimise(w, island, unbalanced, inner_goal, factored_penalty == penalty)
            factored_penalty = penalty
        violation, lag = renew_multipliers(w, island, share)
        if rounds >= MOST_PILE_ROUNDS and rounds % 2 == 0:
            share = max(0.5 * share, LEAST_SHARE) if lag > max(SWINGING * earlier_lag, violation) else share
        earlier_lag = lag if rounds % 2 == 0 else earlier_lag
        residual, rounds = max(violation, lag, left), rounds + 1
        is_restless = is_restless and (residual > CALM * fine or w.is_shaken != 0)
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
        elif rounds >= (most if is_restless else max(most, MOST_CALM_ROUNDS)):
            break
        elif (
            violation > goal
            and penalty < MOST_PENALTY
            and is_too_soft(is_restless, violation, last_violation, lag)
        ):
            penalty, softer_violation = PENALTY_GROWTH * penalty, max(violation, last_violation)
            set_penalties(w, island, penalty)
        last_violation = violation
    return residual
