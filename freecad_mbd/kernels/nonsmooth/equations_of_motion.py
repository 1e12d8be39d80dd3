"""One evaluation of the equations of motion, in the present modes.

    M(q) du/dt + c(q, u) = applied + H' f + J' multipliers,    J u = 0

The loops' multipliers are eliminated by the choice of independent freedoms. The sites' forces f obey the laws
of contact/complementarity.py.
"""

import math

from ..codes import EXACT, HELD, INPUT, STAGE
from ..collision.collision_detection import find_contact_points
from ..contact.delassus import find_typical_acceleration
from ..contact.drift_projection import correct_positions, correct_velocities
from ..contact.recursive_solver import set_up_sites
from ..contact.site_islands import list_islands
from ..contact.unilateral import apply_at_sites, holds_contacts
from ..dynamics.force_elements import apply_forces
from ..dynamics.forward_dynamics import accelerate, find_bias_wrenches, impose_motion
from ..dynamics.inertia_recursion import factor_inertia
from ..dynamics.inverse_dynamics import find_joint_centres, find_reactions, find_self_stresses, holding_effort
from ..kinematics.cable_routes import place_cables
from ..kinematics.forward_kinematics import scaled_max_norm
from ..kinematics.loop_closure import solve_kinematics
from ..spatial_algebra import norm, vec_at
from ..workspace import Workspace
from .contact_forces import add_site_power, solve_in_modes
from .law_channels import read_channels

MAX_PROJECTIONS = 3  # each squares the drift
REST_ACCELERATION = 1e-12  # as a fraction of the typical one: less is round-off
MOST_ON_CABLES = 100.0  # that typical one, in gravities and true accelerations


def update_geometry(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Find the poses, twists, contact points and cables' routes. Only accepted states choose pivots."""
    if not solve_kinematics(w, time, choose_pivots):
        return False
    find_contact_points(w)
    if w.segment_count > 0:
        return place_cables(w, choose_pivots)
    return True


def apply_loads(w: Workspace) -> bool:
    """Find what gravity, the force elements, the drives and the velocities call for."""
    if w.reading_count > 0:
        read_channels(w)
    find_bias_wrenches(w)
    if not apply_forces(w):
        return False
    for k in range(w.freedom_count):
        w.imposed[k] = w.drive_acceleration[k] if w.status[k] == HELD else 0.0
    impose_motion(w)
    return True


def set_up_loads(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Find the geometry, the inertias and the applied loads, and list the active sites."""
    if not update_geometry(w, time, choose_pivots):
        return False
    if not (((w.is_placed != 0 and not w.is_locked) or factor_inertia(w)) and apply_loads(w)):
        return False
    if w.site_count > 0 or w.active_count > 0:  # statics may have left the sites out since
        list_islands(w, False)
    if w.site_terms[w.site_count] > 0:
        find_joint_centres(w)
        if not find_self_stresses(w):
            return False
    return True


def set_up_equations(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Do all that does not depend on the sites' forces."""
    if not set_up_loads(w, time, choose_pivots):
        return False
    if w.active_count > 0:
        set_up_sites(w)
    return True


def set_up_without_drift(w: Workspace, time: float) -> bool:
    """Project `q` and `u` onto the holding contacts, and set the equations up there."""
    for _ in range(MAX_PROJECTIONS):
        corrected = correct_velocities(w, math.inf)
        if not (correct_positions(w) or corrected):
            break
        if not set_up_equations(w, time, False):
            return False
    return True


def add_drive_power(w: Workspace) -> None:
    """Add the drives' power to the rate of the input energy."""
    find_joint_centres(w)
    find_reactions(w, 1.0)
    for link in range(w.link_count):
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            if w.status[k] == HELD or w.kinematic:
                effort = holding_effort(w, link, k)
                w.integral_rates[INPUT] += effort * w.u[k]
                w.load_scale = max(w.load_scale, abs(effort) * w.freedom_scale[k] / w.length)


def evaluate(w: Workspace, time: float, care: int) -> bool:
    """Find `u_dot` and `integral_rates`, after projecting `q` and `u` onto the loops and drives.

    With more `care` than STAGE it also finds whether a site lets go, and with EXACT it first takes
    the drift out of the contacts.
    """
    w.evaluations += 1
    w.breaks_away = 0
    drifts = holds_contacts(w)
    if not set_up_equations(w, time, False) or (
        drifts and care == EXACT and not set_up_without_drift(w, time)
    ):
        return False
    if w.active_count > 0 and not solve_in_modes(w, care != STAGE):
        return False
    apply_at_sites(w, w.site_force, 1.0)
    if not accelerate(w, 1.0, True):
        return False
    if w.is_recursive and w.has_known_forces:
        find_typical_acceleration(w)
    typical = w.typical_acceleration
    if w.segment_count > 0:  # without its cable, a light drum would accelerate far faster than anything does
        gravity = norm(vec_at(w.gravity, 0)) / w.length
        typical = min(typical, MOST_ON_CABLES * (gravity + scaled_max_norm(w, 0, w.freedom_count, w.u_dot)))
    for k in range(w.freedom_count if drifts else 0):  # round-off must not move what rests on contacts
        if abs(w.u_dot[k]) < REST_ACCELERATION * typical * w.freedom_scale[k]:
            w.u_dot[k] = 0.0
    add_site_power(w)
    if w.is_driven:
        add_drive_power(w)
    return True
