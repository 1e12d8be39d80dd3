"""Each site's event function, or margin: how far it is from its next stop, break-away, impact or lift-off."""

import math

from ..codes import END_SENSOR, GAP_SENSOR, SEGMENT
from ..collision.collision_detection import absence_margin
from ..contact.site_laws import MIN_FORCE_SCALE
from ..contact.unilateral import (
    IMPACT_DEPTH,
    is_active,
    is_holding,
    is_in_joint,
    is_unilateral,
    site_gap,
    site_velocity,
)
from ..manifolds.sensors import is_sensor
from ..spatial_algebra import dot, norm, vec_at
from ..workspace import Workspace
from .stick_slip import STOP_SPEED, rest_speed, site_applies

MARGIN_NOISE = 1e-9  # as a fraction of the typical load, size or speed
SENSOR_OVERSHOOT = 1e-10  # as a fraction of the mechanism's size
# In rest speeds: a stuck joint that moves faster has been set moving, and a stop is located this closely.
SET_MOVING, STOP_OVERSHOOT = 100.0, 0.01


def update_margin(w: Workspace, site: int) -> bool:
    """Find the margin of a site that is no constraint. True if its event has happened."""
    if is_unilateral(w, site):
        clearance = site_gap(w, site) - w.site_min_gap[site]
        if not site_applies(w, site):
            w.margin[site] = (
                w.length if w.site_kind[site] == SEGMENT else absence_margin(w, w.site_pair[site])
            )
            return is_active(w, site) or w.margin[site] < 0.0
        if is_holding(w, site):
            return False
        w.margin[site] = (-clearance if is_active(w, site) else clearance) + IMPACT_DEPTH * w.length
    elif not is_active(w, site):
        w.margin[site] = 0.0
    elif is_holding(w, site):  # a drive may set it moving too gently for its acceleration to show
        return is_in_joint(w, site) and norm(site_velocity(w, site)) > SET_MOVING * rest_speed(w, site) > 0.0
    else:
        least = w.site_min_speed[site] - STOP_SPEED * w.peak_rate * w.site_scale[site]
        w.margin[site] = dot(vec_at(w.site_heading, site), site_velocity(w, site)) - least
    return w.margin[site] < 0.0


def margin_noise(w: Workspace, site: int) -> float:
    """The variation of a margin that is round-off, in its own unit."""
    if is_sensor(w, site, GAP_SENSOR):  # first_overlap sees to its dips
        return math.inf
    if is_holding(w, site):
        return MARGIN_NOISE * w.load_scale
    return MARGIN_NOISE * (w.length if is_unilateral(w, site) else w.peak_rate * w.site_scale[site])


def overshoot(w: Workspace, site: int) -> float:
    """How far past zero a margin may be at the located event."""
    if is_sensor(w, site, END_SENSOR) or is_sensor(w, site, GAP_SENSOR):
        return SENSOR_OVERSHOOT * w.length
    if is_holding(w, site):
        return MARGIN_NOISE * (abs(w.site_force[3 * site]) + MIN_FORCE_SCALE * w.load_scale)
    return IMPACT_DEPTH * w.length if is_unilateral(w, site) else STOP_OVERSHOOT * rest_speed(w, site)
