"""One evaluation of the equations of motion."""

import math

from ..codes import EXACT, HELD, INPUT, STAGE
from ..collision.narrow_phase import place_level
from ..collision.primitives import place_pair
from ..contact.contact_forces import book_site_work, keep_modes
from ..contact.delassus import find_responses
from ..contact.drift_projection import correct_positions, correct_velocities
from ..contact.unilateral import apply_at_sites, holds_contacts, list_rows
from ..kinematics.loop_closure import move
from ..workspace import Workspace
from .articulated_inertia import factor_inertia
from .force_elements import apply_forces
from .forward_dynamics import accelerate, find_body_biases, impose_motion
from .inverse_dynamics import find_centres, find_reactions, find_self_stresses, holding_effort


def move_all(w: Workspace, time: float, choose_pivots: bool) -> bool:
    if not move(w, time, choose_pivots):
        return False
    for level in range(w.level_count):
        place_level(w, level)
    for pair in range(w.pair_count):
        place_pair(w, pair)
    return True


def set_up_equations(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Do all that does not depend on the sites' forces."""
    w.evaluations += 1
    if not (move_all(w, time, choose_pivots) and factor_inertia(w)):
        return False
    find_body_biases(w)
    if not apply_forces(w):
        return False
    for k in range(w.freedom_count):
        w.imposed[k] = w.drive_acceleration[k] if w.status[k] == HELD else 0.0
    impose_motion(w)
    list_rows(w)
    if w.site_terms[w.site_count] > 0:
        find_centres(w)
        if not find_self_stresses(w):
            return False
    if w.row_count > 0:
        find_responses(w)
    return True


def set_up_without_drift(w: Workspace, time: float) -> bool:
    for _ in range(3):
        corrected = correct_velocities(w, math.inf)
        if not (correct_positions(w) or corrected):
            break
        if not set_up_equations(w, time, False):
            return False
    return True


def book_drive_work(w: Workspace) -> None:
    find_centres(w)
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
    w.breaks_away = 0
    drifts = holds_contacts(w)
    if not set_up_equations(w, time, False) or (
        drifts and care == EXACT and not set_up_without_drift(w, time)
    ):
        return False
    if w.row_count > 0 and not keep_modes(w, care != STAGE):
        return False
    apply_at_sites(w, w.friction, 1.0)
    if not accelerate(w, 1.0, True):
        return False
    for k in range(w.freedom_count if drifts else 0):  # round-off must not move what rests on contacts
        if abs(w.u_dot[k]) < 1e-12 * w.usual_acceleration * w.freedom_scale[k]:
            w.u_dot[k] = 0.0
    book_site_work(w)
    if w.is_driven:
        book_drive_work(w)
    return True
