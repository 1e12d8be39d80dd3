"""Impacts at the end of a step, by the laws of nonsmooth/impacts.py."""

import math

from ..codes import DISSIPATED, INPUT
from ..dynamics.forward_dynamics import twice_kinetic_energy
from ..manifolds.tipping import MOST_TURNS
from ..nonsmooth.impacts import ENERGY_ROUND_OFF, LAST_APPROACH, MOST_PASSES, REBOUND_FRACTIONS
from ..nonsmooth.passing_on import UNLOADED, joins_same_bodies, may_wait
from ..spatial_algebra import add, norm, set_vec, six_at, vec_at
from ..workspace import Workspace
from .constraint_laws import total_impulse
from .flat_rims import turn_tipping_rims
from .islands import PILE
from .kick_solver import noise_at, solve_kick
from .kicks import measure_manifolds, set_up_impact
from .manifold_list import OF_SITE, RIGID, along_normal, along_surface
from .quasi_velocities import add_quasi_change
from .works import note_rigid_work, work_of_kick

SLOWEST_HIT = 100.0  # in contact tolerances, 1/s
LEAST_FALL = 5.0  # m/s^2


def slowest_hit(w: Workspace, is_elastic: bool, acceleration: float) -> float:
    """The speed of a fall by the contact tolerance. A slower impact is not located, and does not rebound.

    The points round a shaft graze its bore slowly as it spins. To stop for each would make it rattle.
    """
    fall = max(abs(acceleration) if is_elastic else -acceleration, 0.0 if is_elastic else LEAST_FALL)
    return max(math.sqrt(2.0 * fall * w.contact_tolerance), SLOWEST_HIT * w.contact_tolerance)


def normal_acceleration(w: Workspace, m: int, c: int) -> float:
    return along_normal(w, c, six_at(w.manifold_acceleration, m)) + w.constraint_bend[c]


def find_approaches(w: Workspace) -> tuple[bool, bool]:
    """Note the speed of each rigid contact that hits now. Returns whether any does, and any rebounds."""
    hits = is_fast = is_elastic = False
    for m in range(w.manifold_count):
        noise = noise_at(w, m, w.node_noise)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if w.constraint_kind[c] == RIGID and w.constraint_is_closed[c] and w.constraint_mobility[c] > 0.0:
                approach = -along_normal(w, c, six_at(w.manifold_twist, m))
                is_elastic = is_elastic or w.constraint_law[3 * c + 2] > 0.0
                if approach > noise:
                    hits, w.constraint_approach[c] = True, approach
                    is_fast = is_fast or approach > slowest_hit(w, True, normal_acceleration(w, m, c))
    return hits, is_fast and is_elastic


def deliver(w: Workspace) -> float:
    """Apply the impulses just found. Returns their work."""
    work = work_of_kick(w, 0.0)[2]
    add_quasi_change(w, 1.0, w.u, w.V_WB)
    for c in range(w.constraint_count):
        set_vec(w.constraint_blow, c, add(vec_at(w.constraint_blow, c), total_impulse(w, c)))
        w.constraint_rate[c] = w.normal_impulse[c]
    measure_manifolds(w, 0.0)
    return work


def solve_rebound(w: Workspace, lost: float, energy: float) -> bool:
    """Solve Poisson's expansion, or Newton's whole impact, with less restitution if it would gain energy."""
    for fraction in REBOUND_FRACTIONS:
        set_up_impact(w)
        for c in range(w.constraint_count):
            restitution = fraction * w.constraint_law[3 * c + 2]
            if not w.is_enforced[c] or w.constraint_kind[c] != RIGID:
                continue
            if w.newton_impacts:
                w.base_speed[c] += restitution * min(w.base_speed[c], 0.0)
            else:
                w.least_impulse[c] = restitution * w.constraint_rate[c]
                w.normal_impulse[c] = w.normal_multiplier[c] = w.least_impulse[c]
        if not solve_kick(w, 1.0, 0.0):
            return False
        if work_of_kick(w, 0.0)[2] <= lost + ENERGY_ROUND_OFF * energy:
            break
    return True


def compress(w: Workspace, left: float) -> bool:
    """Solve the impulses that leave a fraction of each approach, turning flat rims as needed."""
    for turns in range(MOST_TURNS + 1):
        set_up_impact(w)
        for c in range(w.constraint_count):
            w.base_speed[c] -= left * min(w.base_speed[c], 0.0)
        if not solve_kick(w, 1.0, 0.0):
            return False
        if not turn_tipping_rims(w, turns):
            break
        measure_manifolds(w, 0.0)
    return True


def solve_compression(w: Workspace, rebounds: bool) -> bool:
    """Its size decides the rebound, so that must be the least which stops the approach."""
    if not rebounds or w.solid_manifolds > PILE:
        return compress(w, 0.0)
    if not compress(w, LAST_APPROACH):
        return False
    for m in range(w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.base_speed[c] = along_normal(w, c, six_at(w.manifold_twist, m))
    return solve_kick(w, 1.0, 0.0)


def resolve_blow(w: Workspace, rebounds: bool) -> bool:
    """Resolve one impact, at all the closed contacts together."""
    before, work = twice_kinetic_energy(w, w.V_WB, w.u), 0.0
    for m in range(w.manifold_count):
        twist, noise = six_at(w.manifold_twist, m), noise_at(w, m, w.node_noise)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_slides[c] = 1 if norm(along_surface(w, c, twist)) > noise else 0
    if not (rebounds and w.newton_impacts):
        if not solve_compression(w, rebounds):
            return False
        work = deliver(w)
    if rebounds:
        if not solve_rebound(w, -work, before):
            return False
        work += deliver(w)
    for node in range(w.node_count):
        w.node_noise[node] = max(w.node_noise[node], w.node_residual[node])
    w.integrals[DISSIPATED] -= work
    note_rigid_work(w, work)
    if w.is_driven:  # the drives take their part of the blow
        w.integrals[INPUT] += 0.5 * (twice_kinetic_energy(w, w.V_WB, w.u) - before) - work
    return True


def is_idle(w: Workspace, m: int) -> bool:
    """Whether a manifold bears no load, and is neither approached nor made to share an impact."""
    twist, noise = six_at(w.manifold_twist, m), noise_at(w, m, w.node_noise)
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        is_hit = w.constraint_is_awaited[c] or along_normal(w, c, twist) < -noise
        if w.constraint_is_closed[c] and (is_hit or w.constraint_load[c] > UNLOADED * w.load_scale):
            return False
    return True


def waits(w: Workspace, m: int) -> bool:
    """Whether a manifold takes no part in an impact; see nonsmooth/passing_on.py."""
    site, c = w.manifold_item[m], w.manifold_constraints[m]
    if m < w.solid_manifolds:
        is_movable = w.manifold_bodies[2 * m] != 0 and w.manifold_bodies[2 * m + 1] != 0
        return (
            is_movable
            and w.constraint_kind[c] == RIGID
            and w.constraint_law[3 * c + 2] > 0.0
            and is_idle(w, m)
        )
    if w.manifold_kind[m] != OF_SITE or not may_wait(w, site):
        return False
    for other in range(w.solid_manifolds, w.manifold_count):
        is_beside = w.manifold_kind[other] == OF_SITE and joins_same_bodies(w, site, w.manifold_item[other])
        if is_beside and not is_idle(w, other):
            return False
    return True


def open_waiting_contacts(w: Workspace) -> bool:
    """Open those that wait, and mark them in `constraint_waits`. True if there are any."""
    any_waits = False
    for m in range(w.manifold_count):
        is_waiting = waits(w, m)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_waits[c] = 0
            if is_waiting and w.constraint_is_closed[c]:
                w.constraint_is_closed[c], w.constraint_waits[c], any_waits = 0, 1, True
    return any_waits


def resolve_blows(w: Workspace) -> bool:
    """Change the rates by the impacts that are due. The manifolds must be measured, and are so again."""
    for index in range(MOST_PASSES):
        hits, rebounds = find_approaches(w)
        if not hits:
            break
        w.ends_in_jump, w.searched_step = 1, 0.0
        passes_on = rebounds and index + 1 < MOST_PASSES and not w.is_shaken and open_waiting_contacts(w)
        if not resolve_blow(w, rebounds):
            return False
        if not passes_on:
            break
        for c in range(w.constraint_count):
            w.constraint_is_closed[c] = max(w.constraint_is_closed[c], w.constraint_waits[c])
            w.constraint_is_awaited[c] = 0
    return True
