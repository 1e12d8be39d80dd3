"""Friction in the mechanism: sets up coulomb.py's problem, and decides what sticks, slips or jams."""

import math

from .algebra import (
    Six,
    Vec,
    across,
    add_scaled,
    angular,
    copy,
    cross,
    fill,
    linear,
    norm,
    scaled,
    set_vec,
    six_at,
    vec_at,
)
from .closure import fail
from .codes import DISSIPATED, MESH, NO_FRICTION_SOLUTION
from .coulomb import SLIP_PRECISION, bound, hold_all, obeys_coulomb, settle, slips, solve_within_bounds
from .dynamics import accelerate
from .inertia import basis_place
from .poses import largest_scaled
from .reactions import effort_along, find_reactions, joint_axis, remove_self_stress
from .workspace import Workspace

# Between events a site holds up to this much beyond its bound, so that the decision that follows
# a break-away is never on the edge.
BREAK_AWAY_FACTOR = 1.0 + 1e-8
# A freedom that moves less than this with the independent ones cannot be gripped.
LEAST_LEVERAGE = 1e-6


def load_term(w: Workspace, term: int, link: int, wrench: Six) -> Vec:
    if w.term_kind[term] == MESH:
        # The mean of the tooth forces on the two wheels, which differ by the friction.
        first = effort_along(w, link, six_at(w.motion_twist, w.term_motions[2 * term]), wrench)
        second = effort_along(w, link, six_at(w.motion_twist, w.term_motions[2 * term + 1]), wrench)
        return 0.5 * (first - second) * w.term_weights[2 * term], 0.0, 0.0
    axis = joint_axis(w, link)
    force = scaled(across(linear(wrench), axis), w.term_weights[2 * term])
    return add_scaled(force, cross(axis, angular(wrench)), w.term_weights[2 * term + 1])


def can_be_gripped(w: Workspace, site: int) -> bool:
    k, cluster = w.site_freedom[site], w.link_cluster[w.site_link[site]]
    for i in range(w.independent_count[cluster]):
        scale = w.freedom_scale[w.independent[w.cluster_freedoms[cluster] + i]]
        if abs(w.basis[basis_place(w, cluster, i) + k]) * scale > LEAST_LEVERAGE * w.freedom_scale[k]:
            return True
    return False


def find_responses(w: Workspace) -> None:
    """Find W and U, a column for a unit force at each site, and then w0 and u0."""
    n = w.site_count
    for j in range(n + 1):
        loaded = 1.0 if j == n else 0.0
        for k in range(w.freedom_count):
            w.effort[k] = loaded * w.applied[k]
        if j < n:
            w.effort[w.site_freedom[j]] = w.site_arm[j]
        accelerate(w, loaded, False)
        find_reactions(w, loaded)
        remove_self_stress(w)
        for i in range(n):
            link, slip = w.site_link[i], w.site_arm[i] * w.u_dot[w.site_freedom[i]]
            if j < n:
                w.slip_response[i * n + j] = slip
            else:
                w.slip_free[i] = slip
            for term in range(w.site_terms[i], w.site_terms[i + 1]):
                vector = load_term(w, term, link, six_at(w.link_wrench, link))
                set_vec(w.load_response if j < n else w.load_free, term * n + j if j < n else term, vector)
    rate = largest_scaled(w, 0, w.freedom_count, w.u)
    usual = (
        largest_scaled(w, 0, w.freedom_count, w.u_dot) + rate * rate + norm(vec_at(w.gravity, 0)) / w.length
    )
    for i in range(n):
        noise = usual * w.site_arm[i] * w.freedom_scale[w.site_freedom[i]]
        if can_be_gripped(w, i) and w.slip_response[i * n + i] > 0.0:
            w.slip_noise[i] = 0.01 * SLIP_PRECISION * (noise + w.slip_response[i * n + i] * w.load_scale)
        else:
            w.slip_noise[i] = 0.1 * LEAST_LEVERAGE * noise
            for j in range(n):
                w.slip_response[i * n + j] = w.slip_response[j * n + i] = 0.0


def take_modes(w: Workspace, static_factor: float) -> None:
    for i in range(w.site_count):
        w.at_rest[i] = 1 if w.site_direction[i] == 0.0 else 0
        w.coefficient[i] = static_factor * w.site_static[i] if w.at_rest[i] else w.site_kinetic[i]


def keep_modes(w: Workspace) -> bool:
    """Find the friction forces in the present modes, and whether a stuck site should break away."""
    take_modes(w, BREAK_AWAY_FACTOR)
    held = hold_all(w)
    any_stuck = False
    for i in range(w.site_count):
        if w.at_rest[i]:
            any_stuck = True
            w.margin[i] = bound(w, i) - abs(w.friction[i])
            # Nothing else tells the integrator how fast the loads on a stuck mechanism change.
            w.integral_rates[w.integral_count - w.site_count + i] = w.friction[i] + bound(w, i)
    if held and obeys_coulomb(w):
        return True
    if not any_stuck:
        return fail(w, NO_FRICTION_SOLUTION)
    if solve_within_bounds(w):
        for i in range(w.site_count):
            if w.at_rest[i] and slips(w, i):
                w.breaks_away = 1
        if not w.breaks_away:
            return True
        # Past the event, the stuck motion goes on smoothly so that the event can be located.
        for i in range(w.site_count):
            w.side[i] = w.site_direction[i]
        if settle(w):
            return True
    w.breaks_away = 1
    return hold_all(w) or fail(w, NO_FRICTION_SOLUTION)


def choose_modes(w: Workspace) -> bool:
    """Decide which of the sites at rest slip, and which way."""
    take_modes(w, 1.0)
    solved = (hold_all(w) and obeys_coulomb(w)) or solve_within_bounds(w)
    while solved:
        weakened = False
        for i in range(w.site_count):
            if slips(w, i) and w.coefficient[i] != w.site_kinetic[i]:
                w.coefficient[i], weakened = w.site_kinetic[i], True
        if not weakened:
            for i in range(w.site_count):
                if w.at_rest[i] and slips(w, i):
                    w.site_direction[i] = w.side[i]
            copy(w.friction, w.friction_guess, w.site_count)
            return True
        solved = solve_within_bounds(w)
    return fail(w, NO_FRICTION_SOLUTION)


def apply_friction(w: Workspace, applied_share: float) -> None:
    for k in range(w.freedom_count):
        w.effort[k] = applied_share * w.applied[k]
    for i in range(w.site_count):
        w.effort[w.site_freedom[i]] += w.site_arm[i] * w.friction[i]


def jam(w: Workspace) -> bool:
    """Stop a site that can no longer slide, by an impulse that its own loads can hold. Changes `u`.

    It is the bounded problem again, with velocities for accelerations and no load but the impulse's.
    Zero always solves that, so each sliding site is tried as the one that stops.
    """
    n = w.site_count
    fill(w.load_free, 0, 3 * w.site_terms[n], 0.0)
    w.load_scale = 0.0
    for i in range(n):
        w.slip_free[i] = w.site_arm[i] * w.u[w.site_freedom[i]]
        w.slip_noise[i] = 1e-9 * w.peak_rate * w.site_arm[i] * w.freedom_scale[w.site_freedom[i]]
        w.at_rest[i] = 1
        w.coefficient[i] = (1.0 + 1e-4) * w.site_kinetic[i]  # a jam begins exactly on the bound
    for stopped in range(n):
        if (
            abs(w.slip_free[stopped]) <= w.slip_noise[stopped]
            or w.slip_response[stopped * n + stopped] == 0.0
        ):
            continue
        for i in range(n):
            moving = i != stopped and abs(w.slip_free[i]) > w.slip_noise[i]
            w.side[i] = math.copysign(1.0, w.slip_free[i]) if moving else 0.0
        fill(w.friction, 0, n, 0.0)
        if ((settle(w) and obeys_coulomb(w)) or solve_within_bounds(w)) and not slips(w, stopped):
            apply_friction(w, 0.0)
            accelerate(w, 0.0, False)
            for k in range(w.freedom_count):
                w.u[k] += w.u_dot[k]
            for i in range(n):  # an impulse works at the mean of the speeds before and after it
                w.integrals[DISSIPATED] -= 0.5 * w.friction[i] * (w.slip_free[i] + w.slip[i])
            w.culprit = stopped
            return True
    return fail(w, NO_FRICTION_SOLUTION)
