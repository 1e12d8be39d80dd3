"""The Delassus matrix W = H M^-1 H', and the joints' normal loads as affine functions of the sites' forces.

Both are found a column at a time, by forward and inverse dynamics under a unit force at one site of each
island.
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
    one_if,
    rotate,
    rotation_at,
    scaled,
    set_vec,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .site_islands import enter_island
from .site_laws import ACCELERATION_PRECISION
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
    entry, response = w.row_entry[row], max(w.delassus[w.block + row * w.row_count + row], 0.0)
    if response == 0.0 or not is_in_joint(w, entry // 3):
        return math.sqrt(response * w.total_mass)
    return joint_leverage(w, entry)


def joint_leverage(w: Workspace, entry: int) -> float:
    """The same for a direction of a joint's site that some inertia answers."""
    k, cluster = w.site_freedoms[entry], w.link_cluster[w.site_link[entry // 3]]
    largest = 0.0
    for i in range(w.independent_count[cluster]):
        scale = w.freedom_scale[w.independent[w.cluster_freedoms[cluster] + i]]
        largest = max(largest, abs(w.basis[basis_offset(w, cluster, i) + k]) * scale / w.freedom_scale[k])
    return largest


def find_site_reactions(w: Workspace, loaded: float) -> None:
    """Find the joints' wrenches for the last solve, if a site's load depends on them."""
    if w.site_terms[w.site_count] > 0:
        find_reactions(w, loaded)
        remove_self_stress(w)


def store_column(w: Workspace, column: int) -> None:
    """Store the last solve as a column of the island's W and N."""
    for i in range(w.island_size):
        site = w.island_site[i]
        acceleration, row, link = site_acceleration(w, site, False), w.site_row[site], w.site_link[site]
        for j in range(w.site_size[site]):
            w.delassus[w.block + (row + j) * w.row_count + column] = acceleration[j]
        for term in range(w.site_terms[site], w.site_terms[site + 1]):
            vector = load_term(w, term, link, six_at(w.link_wrench, link), one_if(column == row))
            set_vec(w.load_response, w.term_responses[term] + column, vector)


def find_columns(w: Workspace) -> None:
    for column in range(w.most_rows):
        clear_efforts(w, 0.0)
        for island in range(w.site_island_count):
            for i in range(w.island_sites[island], w.island_sites[island + 1]):
                direction = column - w.site_row[w.active[i]]
                if direction < w.site_size[w.active[i]]:
                    apply_at_site(w, w.active[i], axis_vector(direction))
                    break
        accelerate(w, 0.0, False)
        find_site_reactions(w, 0.0)
        for island in range(w.site_island_count):
            enter_island(w, island)
            if column < w.row_count:
                store_column(w, column)


def find_free_accelerations(w: Workspace) -> None:
    """Find a0, and the typical acceleration."""
    clear_efforts(w, 1.0)
    accelerate(w, 1.0, False)
    for i in range(w.active_count):
        set_vec(w.free_accel, w.active[i], site_acceleration(w, w.active[i], True))
    find_typical_acceleration(w)


def find_typical_acceleration(w: Workspace) -> None:
    rate, gravity = scaled_max_norm(w, 0, w.freedom_count, w.u), norm(vec_at(w.gravity, 0)) / w.length
    w.typical_acceleration = scaled_max_norm(w, 0, w.freedom_count, w.u_dot) + rate * rate + gravity


def imposed_acceleration(w: Workspace) -> float:
    """The size of what the loops and drives call for, 1/s^2."""
    rate = scaled_max_norm(w, 0, w.freedom_count, w.u)
    return scaled_max_norm(w, 0, w.freedom_count, w.imposed) + rate * rate


def set_noise(w: Workspace, site: int, ignored: float, imposed: float) -> None:
    """Set the round-off in a site's a0. `ignored` is the most leverage of its rows that count as rigid."""
    typical = w.typical_acceleration * w.site_scale[site]
    w.accel_noise[site] = FREE_PRECISION * (typical + w.mobility[site] * w.load_scale) + ignored * typical
    if w.mobility[site] == 0.0:
        w.accel_noise[site] += LOOP_NOISE * imposed * w.site_scale[site]


def find_mobilities(w: Workspace, imposed: float) -> None:
    """Find those of the island's sites, and clear the rows that cannot move."""
    n = w.row_count
    for i in range(w.island_size):
        site = w.island_site[i]
        w.mobility[site] = ignored = 0.0
        for row in range(w.site_row[site], w.site_row[site] + w.site_size[site]):
            lever = leverage(w, row)
            if lever > LEAST_LEVERAGE:
                w.mobility[site] = max(w.mobility[site], w.delassus[w.block + row * n + row])
            else:
                ignored = max(ignored, lever)
                for j in range(n):
                    w.delassus[w.block + row * n + j] = w.delassus[w.block + j * n + row] = 0.0
        set_noise(w, site, ignored, imposed)


def find_delassus(w: Workspace) -> None:
    """Find W, N, a0 and n0 of every island, and each site's mobility and round-off."""
    present, w.is_recursive = w.island, 0
    find_columns(w)
    find_free_accelerations(w)
    find_site_reactions(w, 1.0)
    for site in range(w.site_count):
        link = w.site_link[site]
        for term in range(w.site_terms[site], w.site_terms[site + 1]):
            set_vec(w.load_free, term, load_term(w, term, link, six_at(w.link_wrench, link), 0.0))
    imposed = imposed_acceleration(w)
    for island in range(w.site_island_count):
        enter_island(w, island)
        find_mobilities(w, imposed)
    enter_island(w, present)
