"""The steps through a hit on a compliant contact.

A stiff contact is only a few tolerances deep, so the error in position says little about that of its force.
"""

import math

from ..spatial_algebra import six_at, vec_at
from ..workspace import Workspace
from .blows import normal_acceleration
from .manifold_list import COMPLIANT, along_normal

PHASE_OF_STEP = 0.05  # rad of the contact's vibration; the force errs by an eighth of its square
# A vibration is followed if it has this share of the depth, and this many contact tolerances.
LEAST_SHARE, LEAST_AMPLITUDE = 0.3, 0.2


def hit_frequency(w: Workspace, m: int, c: int) -> float:
    """That at the depth which the point's speed can reach, rad/s; 0 if it rests or only trembles."""
    stiffness, _, exponent = vec_at(w.constraint_compliance, c)
    depth, speed = max(-w.constraint_gap[c], 0.0), along_normal(w, c, six_at(w.manifold_twist, m))
    spring, power = stiffness * w.constraint_mobility[c], exponent + 1.0
    if spring <= 0.0:
        return 0.0
    reach = math.pow(math.pow(depth, power) + 0.5 * power * speed * speed / spring, 1.0 / power)
    if reach < LEAST_AMPLITUDE * w.contact_tolerance:
        return 0.0
    frequency = math.sqrt(exponent * spring * math.pow(reach, exponent - 1.0))
    amplitude = math.hypot(speed, normal_acceleration(w, m, c) / frequency) / frequency
    return frequency if amplitude > max(LEAST_SHARE * depth, LEAST_AMPLITUDE * w.contact_tolerance) else 0.0


def step_through_soft_hits(w: Workspace, step: float) -> float:
    for m in range(w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if w.constraint_kind[c] == COMPLIANT and w.constraint_is_closed[c]:
                frequency = hit_frequency(w, m, c)
                step = PHASE_OF_STEP / frequency if frequency * step > PHASE_OF_STEP else step
    return step
