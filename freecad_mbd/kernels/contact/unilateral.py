"""Sites: the places where friction, a stop or a contact acts, each in one to three directions.

| Kind | Directions | Mode (`site_mode`) |
|---|---|---|
| JOINT_FRICTION | freedoms of a joint, times an arm | 0 stuck, else sliding |
| STOP | one freedom, away from the stop | 0 closed, 1 open |
| NORMAL | the normal of a contact point | 0 closed, 1 open |
| TANGENTIAL | the tangents of the NORMAL site before it | 0 stuck, else sliding |
| SEGMENT | the slack of a segment of a cable | 0 taut, 1 slack |
| SEPARATION | the freedom that parts two wheels, times their spread | always 1 |

With the sites' Jacobian H, their velocities are H u, in m/s, and their forces f, in N, add H' f to the
generalised forces. A site's vectors are padded to three entries.
"""

import math

from ..array_types import Floats
from ..codes import FREE, HELD, JOINT_FRICTION, NORMAL, SEGMENT, SEPARATION, STOP, STUCK, TANGENTIAL
from ..collision.contact_points import from_pair_frame, in_pair_frame, relative_at_contact
from ..kinematics.cable_routes import add_tension, slackening
from ..kinematics.forward_kinematics import from_origin
from ..spatial_algebra import ZERO3, Vec, add, add_to_six, fill, join, scaled, vec_at, wrench_from
from ..workspace import Workspace

# As fractions of the mechanism's size: the gap that counts as touching, and the overlap that is an impact.
TOUCHING_GAP = 1e-9
IMPACT_DEPTH = 1e-14


def is_unilateral(w: Workspace, site: int) -> bool:
    """Whether it can only push, or as a cable only pull."""
    return w.site_kind[site] == STOP or w.site_kind[site] == NORMAL or w.site_kind[site] == SEGMENT


def is_in_joint(w: Workspace, site: int) -> bool:
    return w.site_kind[site] == JOINT_FRICTION or w.site_kind[site] == STOP or is_separation(w, site)


def is_separation(w: Workspace, site: int) -> bool:
    """Whether its force is simply its load: that of teeth that push apart, or of a belt that pulls."""
    return w.site_kind[site] == SEPARATION


def is_compliant(w: Workspace, site: int) -> bool:
    return w.site_compliance[3 * site] > 0.0


def is_active(w: Workspace, site: int) -> bool:
    """Whether it can carry a force: a joint's friction always can, stops and contacts while closed."""
    if w.site_kind[site] == JOINT_FRICTION or is_separation(w, site):
        return True
    return w.site_mode[site - 1 if w.site_kind[site] == TANGENTIAL else site] == 0.0


def is_holding(w: Workspace, site: int) -> bool:
    """Whether its mode makes it a constraint."""
    return w.site_mode[site] == 0.0 and is_active(w, site) and not is_compliant(w, site)


def holds_contacts(w: Workspace) -> bool:
    """Whether any constraint is kept by its accelerations alone, and so can drift."""
    held = False
    for site in range(w.site_count):
        held = held or (not is_in_joint(w, site) and is_holding(w, site))
    return held


def site_components(w: Workspace, site: int, a: Vec) -> Vec:
    """A site's part of a vector in its pair's frame."""
    return (a[0], 0.0, 0.0) if w.site_kind[site] == NORMAL else (a[1], a[2], 0.0)


def site_motion(w: Workspace, site: int, rates: Floats, twists: Floats) -> Vec:
    """H u, or without their bias the accelerations, from those of the freedoms and bodies."""
    if is_in_joint(w, site):
        i, freedoms, arms = 3 * site, w.site_freedoms, w.site_arms
        return (
            arms[i] * rates[freedoms[i]],
            arms[i + 1] * rates[freedoms[i + 1]],
            arms[i + 2] * rates[freedoms[i + 2]],
        )
    if w.site_kind[site] == SEGMENT:
        return slackening(w, w.site_segment[site], twists), 0.0, 0.0
    pair = w.site_pair[site]
    return site_components(w, site, in_pair_frame(w, pair, relative_at_contact(w, pair, twists)))


def site_velocity(w: Workspace, site: int) -> Vec:
    return site_motion(w, site, w.u, w.V_WB)


def site_acceleration(w: Workspace, site: int, loaded: bool) -> Vec:
    """H du/dt, and if `loaded` also the bias (dH/dt) u."""
    acceleration = site_motion(w, site, w.u_dot, w.A_WB)
    if loaded and w.site_kind[site] == SEGMENT:
        return acceleration[0] + w.segment_bias[w.site_segment[site]], 0.0, 0.0
    if loaded and not is_in_joint(w, site):
        return add(acceleration, site_components(w, site, vec_at(w.pair_bias, w.site_pair[site])))
    return acceleration


def site_gap(w: Workspace, site: int) -> float:
    """The distance of a unilateral site from closing, m."""
    if w.site_kind[site] == STOP:
        return w.site_arms[3 * site] * (w.q[w.site_freedoms[3 * site]] - w.site_limit[site])
    if w.site_kind[site] == SEGMENT:
        return w.segment_gap[w.site_segment[site]]
    return w.pair_gap[w.site_pair[site]]


def contact_force(w: Workspace, site: int, f: Vec) -> Vec:
    """The force on a pair's first body, in W's axes."""
    return from_pair_frame(w, w.site_pair[site], f if w.site_kind[site] == NORMAL else (0.0, f[0], f[1]))


def force_on_body(w: Workspace, site: int, f: Vec) -> Vec:
    """The force on the contact's `body`."""
    return scaled(contact_force(w, site, f), w.pair_sign[w.site_pair[site]])


def clear_efforts(w: Workspace, loaded: float) -> None:
    """Take the sites' forces away, and keep the applied forces times 0 or 1."""
    for k in range(w.freedom_count):
        w.effort[k] = loaded * w.applied[k]
    if w.pair_count > 0 or w.segment_count > 0:
        fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)


def apply_at_site(w: Workspace, site: int, f: Vec) -> None:
    """Add H' f."""
    if is_in_joint(w, site):
        for i in range(w.site_size[site]):
            w.effort[w.site_freedoms[3 * site + i]] += w.site_arms[3 * site + i] * f[i]
        return
    if w.site_kind[site] == SEGMENT:
        add_tension(w, w.site_segment[site], w.contact_wrench, f[0])
        return
    pair, F_Q = w.site_pair[site], join(ZERO3, contact_force(w, site, f))
    for end in range(2):
        body = w.pair_bodies[2 * pair + end]
        p_CQ = from_origin(w, w.body_cluster[body], vec_at(w.pair_point, pair))
        add_to_six(w.contact_wrench, body, wrench_from(F_Q, p_CQ), 1.0 - 2.0 * end)


def apply_at_sites(w: Workspace, forces: Floats, loaded: float) -> None:
    """Replace the forces of all active sites."""
    clear_efforts(w, loaded)
    for i in range(w.active_count):
        apply_at_site(w, w.active[i], vec_at(forces, w.active[i]))


def elastic_force(compliance: Vec, gap: float) -> float:
    """The elastic part of a compliant contact's force: stiffness * depth ** exponent."""
    return compliance[0] * math.pow(max(-gap, 0.0), compliance[2])


def damped_force(compliance: Vec, gap: float, speed: float) -> float:
    """The spring's force less damping times the speed of parting. It never pulls."""
    return max(elastic_force(compliance, gap) - compliance[1] * speed, 0.0)


def stored_energy(compliance: Vec, gap: float) -> float:
    """The integral of `elastic_force` over the depth."""
    return -elastic_force(compliance, gap) * gap / (compliance[2] + 1.0)


def spring_force(w: Workspace, site: int) -> float:
    return elastic_force(vec_at(w.site_compliance, site), site_gap(w, site))


def compliant_force(w: Workspace, site: int) -> float:
    return damped_force(vec_at(w.site_compliance, site), site_gap(w, site), site_velocity(w, site)[0])


def mark_stuck_freedoms(w: Workspace, any_stuck: bool) -> None:
    """Set `status` to STUCK where a joint's site holds; or without `any_stuck`, nowhere."""
    for k in range(w.freedom_count):
        if w.status[k] == STUCK:
            w.status[k] = FREE
    for site in range(w.site_count):
        if any_stuck and is_in_joint(w, site) and is_holding(w, site):
            for i in range(3 * site, 3 * site + w.site_size[site]):
                if w.status[w.site_freedoms[i]] != HELD:
                    w.status[w.site_freedoms[i]] = STUCK


def elastic_energy(w: Workspace, site: int) -> float:
    return stored_energy(vec_at(w.site_compliance, site), site_gap(w, site))
