"""One evaluation of the equations of motion, and the choice of friction modes that precedes a run of them."""

import math

from .closure import move
from .codes import DISSIPATED, FREE, HELD, INPUT, STUCK
from .dynamics import accelerate, find_body_biases, impose_motion
from .forces import apply_forces
from .friction import apply_friction, choose_modes, find_responses, keep_modes
from .inertia import factor_inertia
from .poses import largest_scaled
from .reactions import find_centres, find_reactions, find_self_stresses, holding_effort
from .workspace import Workspace

# As shares of the fastest rate so far: the speed that counts as rest, and the reversal that is a stop.
REST_SPEED = 1e-9
STOP_SPEED = 1e-12


def set_up_equations(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Do all that does not depend on the friction forces."""
    w.evaluations += 1
    if not (move(w, time, choose_pivots) and factor_inertia(w)):
        return False
    find_body_biases(w)
    if not apply_forces(w):
        return False
    for k in range(w.freedom_count):
        w.imposed[k] = w.drive_acceleration[k] if w.status[k] == HELD else 0.0
    impose_motion(w)
    if w.site_count > 0:
        find_centres(w)
        if not find_self_stresses(w):
            return False
        find_responses(w)
    return True


def evaluate(w: Workspace, time: float) -> bool:
    """Find `u_dot` and `integral_rates`, after projecting `q` and `u` onto the loops and drives."""
    w.breaks_away = 0
    if not set_up_equations(w, time, False) or (w.site_count > 0 and not keep_modes(w)):
        return False
    apply_friction(w, 1.0)
    if not accelerate(w, 1.0, True):
        return False
    for i in range(w.site_count):
        w.integral_rates[DISSIPATED] -= w.site_arm[i] * w.friction[i] * w.u[w.site_freedom[i]]
    if w.is_driven:
        find_centres(w)
        find_reactions(w, 1.0)
        for link in range(w.link_count):
            for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
                if w.status[k] == HELD or w.kinematic:
                    effort = holding_effort(w, link, k)
                    w.integral_rates[INPUT] += effort * w.u[k]
                    w.load_scale = max(w.load_scale, abs(effort) * w.freedom_scale[k] / w.length)
    return True


def site_speed(w: Workspace, site: int) -> float:
    k = w.site_freedom[site]
    return w.u[k] / w.freedom_scale[k]


def mark_stuck_freedoms(w: Workspace, any_stuck: bool) -> None:
    for i in range(w.site_count):
        k = w.site_freedom[i]
        if w.status[k] != HELD:
            w.status[k] = STUCK if any_stuck and w.site_direction[i] == 0.0 else FREE


def decide(w: Workspace) -> bool:
    """Choose each site's mode from its speed or, at rest, from the bounded problem."""
    mark_stuck_freedoms(w, False)
    w.lends_inertia = 0
    if not set_up_equations(w, w.time, True):
        return False
    if w.site_count == 0:
        return True
    w.peak_rate = max(w.peak_rate, largest_scaled(w, 0, w.freedom_count, w.u))
    for i in range(w.site_count):
        resting = abs(site_speed(w, i)) <= REST_SPEED * w.peak_rate
        w.site_direction[i] = 0.0 if resting else math.copysign(1.0, site_speed(w, i))
    for cluster in range(w.cluster_count):
        if w.idle_count[cluster] > 0 and not w.kinematic:
            w.lends_inertia = 1
    mark_stuck_freedoms(w, True)
    if w.lends_inertia and not set_up_equations(w, w.time, False):
        return False
    if not choose_modes(w):
        return False
    mark_stuck_freedoms(w, True)
    for k in range(w.freedom_count):
        if w.status[k] == STUCK:
            w.u[k] = 0.0
    if not move(w, w.time, True):
        return False
    for i in range(w.site_count):
        speed = w.site_direction[i] * site_speed(w, i)
        w.site_least_speed[i] = min(speed, 0.0)
    return True
