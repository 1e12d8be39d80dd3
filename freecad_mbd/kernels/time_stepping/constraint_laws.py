"""Signorini's and Coulomb's laws in augmented form (Alart and Curnier 1991), for the impulses of one kick.

    normal impulse   = max(least, multiplier - penalty * speed)
    friction impulse = the point of the disc of its bound that is nearest to multiplier - penalty * slip

While the multipliers and the bounds are frozen, these are the gradient of a convex function of the
velocities. Once the impulses equal their multipliers, the rigid laws hold exactly. A spring or damper is the
same law, with a multiplier and a penalty that stay as its constants give them.
"""

import math

from ..float_limits import TINY
from ..spatial_algebra import ZERO3, Vec, add_scaled, dot, norm, scaled, set_vec, subtract, vec_at
from ..workspace import Workspace
from .manifold_list import RIGID, RUBBING, is_contact, normal_of

# Regimes of friction. Only HOLDING has the static coefficient. What is SLIDING may stop, and then hold. What
# has BROKEN_AWAY stays so for the rest of the kick.
SLIDING, HOLDING, BROKEN_AWAY = range(3)
STICKS = 2.0  # in place of the ratio of the bound to what would stop a slip


def pressing_impulse(w: Workspace, c: int, speed: float) -> float:
    return max(w.least_impulse[c], w.normal_multiplier[c] - w.normal_penalty[c] * speed)


def rubbing_impulse(w: Workspace, c: int, slip: Vec) -> tuple[Vec, float]:
    """The friction's impulse, and the fraction to which its bound cuts it: STICKS if it is within."""
    bound = w.friction_bound[c]
    if bound <= 0.0:
        return ZERO3, 0.0
    trial = add_scaled(vec_at(w.friction_impulse, c), slip, -w.friction_penalty[c])
    square = dot(trial, trial)
    if square <= bound * bound:
        return trial, STICKS
    ratio = bound / math.sqrt(square)
    return scaled(trial, ratio), ratio


def coefficient_of(w: Workspace, c: int) -> float:
    return w.constraint_law[3 * c + (0 if w.friction_regime[c] == HOLDING else 1)]


def update_bound(w: Workspace, c: int) -> None:
    w.friction_bound[c] = coefficient_of(w, c) * w.normal_impulse[c]


def total_impulse(w: Workspace, c: int) -> Vec:
    return add_scaled(vec_at(w.friction_impulse, c), normal_of(w, c), w.normal_impulse[c])


def update_multipliers(w: Workspace, c: int, mobility: float, share: float) -> tuple[float, float]:
    """Make a constraint's impulses its multipliers, and give its bound that `share` of its change.

    Returns by what speeds it broke the rigid laws, and by what speed its bound lagged.
    """
    slip = vec_at(w.slip, c)
    friction, ratio = vec_at(w.rubbing, c), w.rubbing_ratio[c]
    violation = 0.0
    if ratio > 0.0:
        violation = norm(subtract(friction, vec_at(w.friction_impulse, c))) / w.friction_penalty[c]
        violation = violation if ratio == STICKS else min(violation, norm(slip) * ratio)
    set_vec(w.friction_impulse, c, friction)
    if w.constraint_kind[c] != RUBBING:
        w.normal_impulse[c] = pressing_impulse(w, c, w.normal_speed[c])
    if w.constraint_kind[c] == RIGID:
        violation += abs(w.normal_impulse[c] - w.normal_multiplier[c]) / max(w.normal_penalty[c], TINY)
        w.normal_multiplier[c] = w.normal_impulse[c]
    if not is_contact(w, c) or (w.normal_impulse[c] == 0.0 and ratio == 0.0):
        return violation, 0.0
    old = w.friction_bound[c]
    update_bound(w, c)
    spare = (w.friction_bound[c] - norm(friction)) * mobility
    w.friction_bound[c] -= (1.0 - share) * (w.friction_bound[c] - old)
    return violation, -spare if spare < 0.0 else min(spare, norm(slip))


def revise_regime(w: Workspace, c: int, slip_before: Vec, noise: float) -> bool:
    """Let what has turned back try to hold, and what could not hold break away. True if that matters."""
    slip, regime = vec_at(w.slip, c), w.friction_regime[c]
    if norm(slip) <= noise or w.normal_impulse[c] == 0.0:
        return False
    if regime == HOLDING:
        w.friction_regime[c] = BROKEN_AWAY
    elif regime == SLIDING and dot(slip, slip_before) < 0.0:
        w.friction_regime[c] = HOLDING
    update_bound(w, c)
    return regime != w.friction_regime[c] and w.constraint_law[3 * c] != w.constraint_law[3 * c + 1]
