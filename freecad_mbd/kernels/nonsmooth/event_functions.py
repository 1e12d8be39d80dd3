"""Each site's margin: how far it is from its next stop, break-away, hit or lift-off."""

import math

from ..codes import END_SENSOR, GAP_SENSOR
from ..collision.circle_on_plane import is_of_circle, rim_margin
from ..contact.unilateral import is_active, is_holding, is_in_joint, is_unilateral, site_gap, site_velocity
from ..manifolds.sensors import is_sensor
from ..spatial_algebra import dot, norm, vec_at
from ..workspace import Workspace
from .stick_slip import IMPACT_DEPTH, STOP_SPEED, rest_speed, site_applies


def update_margin(w: Workspace, site: int) -> bool:
    """Find the margin of a site that is no constraint. True if its event has happened."""
    if is_unilateral(w, site):
        clearance = site_gap(w, site) - w.site_min_gap[site]
        if not site_applies(w, site):
            pair = w.site_pair[site]
            w.margin[site] = rim_margin(w, pair) if is_of_circle(w, pair) else w.length
            return is_active(w, site) or w.margin[site] < 0.0
        if is_holding(w, site):
            return False
        w.margin[site] = (-clearance if is_active(w, site) else clearance) + IMPACT_DEPTH * w.length
    elif not is_active(w, site):
        w.margin[site] = 0.0
    elif is_holding(w, site):  # a drive may set it moving too gently for its acceleration to show
        return is_in_joint(w, site) and norm(site_velocity(w, site)) > 100.0 * rest_speed(w, site) > 0.0
    else:
        least = w.site_min_speed[site] - STOP_SPEED * w.peak_rate * w.site_scale[site]
        w.margin[site] = dot(vec_at(w.site_heading, site), site_velocity(w, site)) - least
    return w.margin[site] < 0.0


def margin_noise(w: Workspace, site: int) -> float:
    if is_sensor(w, site, GAP_SENSOR):  # first_overlap sees to its dips
        return math.inf
    if is_holding(w, site):
        return 1e-9 * w.load_scale
    return 1e-9 * (w.length if is_unilateral(w, site) else w.peak_rate * w.site_scale[site])


def overshoot(w: Workspace, site: int) -> float:
    """How far past zero a margin may be at the located event."""
    if is_sensor(w, site, END_SENSOR) or is_sensor(w, site, GAP_SENSOR):
        return 1e-10 * w.length
    if is_holding(w, site):
        return 1e-9 * (abs(w.site_force[3 * site]) + 1e-3 * w.load_scale)
    return IMPACT_DEPTH * w.length if is_unilateral(w, site) else 0.01 * rest_speed(w, site)
