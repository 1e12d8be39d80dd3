"""The Delassus matrix W = H M^-1 H', and the joints' normal loads as affine functions of the sites' forces.

Both are found a column at a time, by forward and inverse dynamics under a unit force at one site.
"""

import math

from ..codes import AXIAL, BOXED_MESH, CURVE_NORMAL, MESH, RESULTANT, THRUST
from ..dynamics.articulated_inertia import basis_offset
from ..dynamics.forward_dynamics import accelerate
from ..dynamics.inverse_dynamics import find_reactions, motion_effort, remove_self_stress
from ..kinematics.forward_kinematics import scaled_max_norm
from ..spatial_algebra import (
    Six,
    Vec,
    across,
    add_scaled,
    angular,
    axis_vector,
    cross,
    dot,
    linear,
    norm,
    rotate,
    rotation_at,
    scaled,
    set_vec,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .complementarity import ACCELERATION_PRECISION
from .unilateral import apply_at_site, clear_efforts, is_in_joint, site_acceleration

# A direction that moves less than this with the independent freedoms cannot be held by its site.
LEAST_LEVERAGE = 1e-6
# As a fraction of the imposed acceleration: the round-off at a site that the loops and drives alone move.
LOOP_NOISE = 1e-7
FREE_PRECISION = 0.01 * ACCELERATION_PRECISION  # that of a0, which has not been through the solver


def load_term(w: Workspace, term: int, link: int, wrench: Six, own_friction: float) -> Vec:
    """One of the vectors whose norms add up to the normal load on a joint's site, from the link's wrench.

    | Kind | Vector |
    |---|---|
    | RESULTANT | The force |
    | CURVE_NORMAL | The force across the curve |
    | MESH, BOXED_MESH | The tooth force, without the friction. A gearbox's link has only its output |
    | AXIAL, THRUST | The force along the axis, and a thread's own friction. THRUST counts only if positive |
    | RADIAL | The force across the axis at one end of a bearing, with its part of the moment |
    """
    kind, first, second = w.term_kind[term], w.term_weights[2 * term], w.term_weights[2 * term + 1]
    if kind == RESULTANT:
        return linear(wrench)
    if kind == CURVE_NORMAL:
        return across(linear(wrench), linear(six_at(w.motion_twist, w.term_motions[2 * term])))
    if kind in (MESH, BOXED_MESH):
        other = motion_effort(w, link, w.term_motions[2 * term + 1], wrench)
        one = (
            motion_effort(w, link, w.term_motions[2 * term], wrench) if kind == MESH else own_friction - other
        )
        return first * one + second * other, 0.0, 0.0
    axis = rotate(rotation_at(w.R_WB, w.term_axis_body[term]), vec_at(w.term_axis, term))
    if kind in (AXIAL, THRUST):
        return first * w.link_sign[link] * dot(linear(wrench), axis) + second * own_friction, 0.0, 0.0
    return add_scaled(scaled(across(linear(wrench), axis), first), cross(axis, angular(wrench)), second)


def leverage(w: Workspace, row: int) -> float:
    """How far a row moves with the independent freedoms, as a fraction of its own scale."""
    entry, response = w.row_entry[row], max(w.delassus[row * w.row_count + row], 0.0)
    if response == 0.0 or not is_in_joint(w, entry // 3):
        return math.sqrt(response * w.total_mass)
    k, cluster = w.site_freedoms[entry], w.link_cluster[w.site_link[entry // 3]]
    largest = 0.0
    for i in range(w.independent_count[cluster]):
        scale = w.freedom_scale[w.independent[w.cluster_freedoms[cluster] + i]]
        largest = max(largest, abs(w.basis[basis_offset(w, cluster, i) + k]) * scale / w.freedom_scale[k])
    return largest


def store_response(w: Workspace, column: int) -> None:
    """Store the last solve as a column of W and N, or as a0 and n0 if it is the one past the last."""
    n, loaded = w.row_count, column == w.row_count
    if w.site_terms[w.site_count] > 0:
        find_reactions(w, 1.0 if loaded else 0.0)
        remove_self_stress(w)
    for i in range(w.active_count):
        site = w.active[i]
        acceleration, row, link = site_acceleration(w, site, loaded), w.site_row[site], w.site_link[site]
        if loaded:
            set_vec(w.free_accel, site, acceleration)
        else:
            for j in range(w.site_size[site]):
                w.delassus[(row + j) * n + column] = acceleration[j]
        for term in range(w.site_terms[site], w.site_terms[site + 1]):
            vector = load_term(w, term, link, six_at(w.link_wrench, link), 1.0 if column == row else 0.0)
            set_vec(w.load_free if loaded else w.load_response, term if loaded else term * n + column, vector)


def find_delassus(w: Workspace) -> None:
    """Find W, N, a0 and n0, and each site's mobility and round-off."""
    n = w.row_count
    for column in range(n + 1):
        loaded = 1.0 if column == n else 0.0
        clear_efforts(w, loaded)
        if column < n:
            apply_at_site(w, w.row_entry[column] // 3, axis_vector(w.row_entry[column] % 3))
        accelerate(w, loaded, False)
        store_response(w, column)
    rate = scaled_max_norm(w, 0, w.freedom_count, w.u)
    imposed = scaled_max_norm(w, 0, w.freedom_count, w.imposed) + rate * rate
    gravity = norm(vec_at(w.gravity, 0)) / w.length
    w.typical_acceleration = scaled_max_norm(w, 0, w.freedom_count, w.u_dot) + rate * rate + gravity
    for i in range(w.active_count):
        site = w.active[i]
        typical = w.typical_acceleration * w.site_scale[site]
        w.mobility[site] = ignored = 0.0
        for row in range(w.site_row[site], w.site_row[site] + w.site_size[site]):
            lever = leverage(w, row)
            if lever > LEAST_LEVERAGE:
                w.mobility[site] = max(w.mobility[site], w.delassus[row * n + row])
            else:
                ignored = max(ignored, lever)
                for j in range(n):
                    w.delassus[row * n + j] = w.delassus[j * n + row] = 0.0
        w.accel_noise[site] = FREE_PRECISION * (typical + w.mobility[site] * w.load_scale) + ignored * typical
        if w.mobility[site] == 0.0:
            w.accel_noise[site] += LOOP_NOISE * imposed * w.site_scale[site]
