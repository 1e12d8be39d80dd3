"""The laws that a site's force f and acceleration a obey.

- Signorini: a unilateral site has f >= lower bound and a >= 0, and one of the two is an equality.
- Coulomb: a site that slides has f = -coefficient * load * slip direction. One at rest has a = 0 with f
  inside that bound, or else f at the bound and against a.
- A mesh's separation has f = its load: the size of the tooth force, or the sum of a belt's tensions.
"""

import math

from ..array_types import Ints
from ..codes import THRUST
from ..spatial_algebra import (
    ZERO3,
    Vec,
    add_scaled,
    dot,
    norm,
    scaled,
    set_vec,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .unilateral import is_separation, is_unilateral

# An acceleration below this fraction of the terms that make it up is none.
ACCELERATION_PRECISION = 1e-10
MIN_FORCE_SCALE = 1e-3  # as a fraction of the typical load, for sites that carry nothing
DEPENDENT_PIVOT = 1e-10  # as a fraction of its mobility: a row with a smaller pivot repeats others
LAW_TOLERANCE = 2e-11  # as a fraction of the force scale: the violation that a law allows


def add_load_term(w: Workspace, site: int, term: int, vector: Vec, load: float) -> float:
    """A site's load with one more of its terms. What counts of that is put in `load_vector`."""
    if w.term_kind[term] == THRUST and vector[0] < 0.0:  # a shoulder cannot pull
        vector = ZERO3
    if is_separation(w, site):  # a belt's pretension stands until the slack span has none left
        vector, load = (vector, 0.0) if norm(vector) >= load else (ZERO3, load)
    set_vec(w.load_vector, term, vector)
    return load + norm(vector)


def bound(w: Workspace, site: int) -> float:
    """The radius of a site's friction cone: coefficient * normal load."""
    return w.coefficient[site] * w.site_load[site]


def force_scale_of(w: Workspace, sites: Ints, count: int) -> float:
    """The largest force or load of some sites, against which tolerances are taken."""
    square, scale = 0.0, MIN_FORCE_SCALE * w.load_scale
    for i in range(count):
        f = vec_at(w.site_force, sites[i])
        square, scale = max(square, dot(f, f)), max(scale, abs(w.site_load[sites[i]]))
    return max(scale, math.sqrt(square))


def force_scale(w: Workspace) -> float:
    return force_scale_of(w, w.island_site, w.island_size)


def force_at_bound(w: Workspace, site: int) -> Vec:
    if is_unilateral(w, site):
        return w.lower_bound[site], 0.0, 0.0
    if is_separation(w, site):
        return w.site_load[site], 0.0, 0.0
    return scaled(vec_at(w.slip_direction, site), -bound(w, site))


def acceleration_size(w: Workspace, site: int) -> float:
    return w.site_accel[3 * site] if is_unilateral(w, site) else norm(vec_at(w.site_accel, site))


def breaks_free(w: Workspace, site: int) -> bool:
    """Whether a site at rest starts to slide, or a closed one to open."""
    return acceleration_size(w, site) > w.accel_tolerance[site]


def site_obeys(w: Workspace, site: int, tolerance: float) -> bool:
    """Whether a site's force and acceleration obey its law, within a tolerance in N."""
    f, a = vec_at(w.site_force, site), vec_at(w.site_accel, site)
    if not w.at_rest[site]:
        return norm(subtract(f, force_at_bound(w, site))) <= tolerance
    if is_unilateral(w, site):
        excess = f[0] - w.lower_bound[site]
        return (
            excess >= -tolerance
            and a[0] >= -w.accel_tolerance[site]
            and (excess <= tolerance or not breaks_free(w, site))
        )
    if not breaks_free(w, site):
        return norm(f) <= bound(w, site) + tolerance
    uncertainty = abs(bound(w, site)) * w.accel_tolerance[site] / norm(a)  # of the direction
    at_bound = abs(norm(f) - bound(w, site)) <= tolerance
    return at_bound and norm(add_scaled(f, unit(a), bound(w, site))) <= tolerance + uncertainty


def obeys_laws(w: Workspace) -> bool:
    tolerance, obeyed = LAW_TOLERANCE * force_scale(w), True
    for i in range(w.island_size):
        obeyed = obeyed and site_obeys(w, w.island_site[i], tolerance)
    return obeyed


def any_slips(w: Workspace, factor: float) -> bool:
    """Whether a site at rest slips or opens by more than `factor` times its tolerance."""
    slipping = False
    for i in range(w.island_size):
        site = w.island_site[i]
        slipping = slipping or (
            w.at_rest[site] != 0 and acceleration_size(w, site) > factor * w.accel_tolerance[site]
        )
    return slipping
