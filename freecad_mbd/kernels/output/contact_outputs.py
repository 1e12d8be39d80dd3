"""The sites' columns in a row of results."""

import math

from ..codes import CIRCLE, JOINT_FRICTION, PROFILE, STOP, TANGENTIAL
from ..collision.broad_phase import find_closest_points, sensor_of
from ..collision.narrow_phase import world_point
from ..collision.outline_edges import complex_at
from ..collision.primitives import pair_applies, pair_normal, place_edges, sliding_speed
from ..contact.complementarity import force_scale, null_vector_entry
from ..contact.unilateral import force_on_body, is_active, is_holding, is_in_joint, site_velocity
from ..kinematics.forward_kinematics import scaled_max_norm
from ..kinematics.pressure_angle import pressure_angle
from ..manifolds.contact_tracking import is_assigned
from ..spatial_algebra import ZERO3, add, add_scaled, cross, fill, norm, one_if, scaled, subtract, vec_at
from ..workspace import Workspace
from .columns import (
    FRICTION,
    FRICTION_LIMIT,
    FRICTION_NEEDED,
    IS_STUCK,
    STOP_EFFORT,
    contact_column,
    freedom_column,
    write,
)

# A load that is a smaller share of a set of forces that moves nothing does not depend on that set.
DETERMINED = 1e-6


def coefficient_in_use(w: Workspace, site: int) -> float:
    return w.site_static[site] if w.site_mode[site] == 0.0 else w.site_kinetic[site]


def write_joint_friction(w: Workspace, site: int, no_load: float) -> None:
    """Friction in several directions is written as its size, in the first freedom's columns."""
    row, k, arm = w.output_row, w.site_freedoms[3 * site], w.site_arms[3 * site]
    column, f = freedom_column(w, k), vec_at(w.site_force, site)
    drag = w.viscosity[k] * norm(site_velocity(w, site)) / arm
    row[column + FRICTION] = (
        arm * f[0] - w.viscosity[k] * w.u[k] if w.site_size[site] == 1 else arm * norm(f) + drag
    )
    row[column + FRICTION_LIMIT] = arm * coefficient_in_use(w, site) * w.site_load[site] + drag
    row[column + FRICTION_NEEDED] = norm(f) / w.site_load[site] if w.site_load[site] > no_load else 0.0
    row[column + IS_STUCK] = one_if(w.site_mode[site] == 0.0)


def nearest_pair(w: Workspace, contact: int) -> int:
    """That with the least gap. Where no pair of a profile is seated, its lookouts measure."""
    nearest, first, end = -1, w.contact_sites[contact], w.contact_sites[contact + 1]
    for site in range(first, end):
        pair = w.site_pair[site]
        is_there = pair_applies(w, pair) and not (is_assigned(w, pair) and w.pair_edge_distance[pair] < 0.0)
        is_there = is_there or (w.pair_kind[pair] == CIRCLE and w.pair_is_compliant[pair] != 0.0)
        if w.site_kind[site] != TANGENTIAL and (is_there or is_active(w, site)):
            nearest = pair if nearest < 0 or w.pair_gap[pair] < w.pair_gap[nearest] else nearest
    for level in range(w.level_count if nearest < 0 or not is_active(w, w.pair_site[nearest]) else 0):
        pair = sensor_of(w, level)
        if first <= w.pair_site[pair] < end and find_closest_points(w, level):
            place_edges(w, pair)
            nearest = pair if nearest < 0 or w.pair_gap[pair] < w.pair_gap[nearest] else nearest
    return nearest


def profile_pressure_angle(w: Workspace, pair: int) -> float:
    """For a roller it is taken at the centre."""
    level = w.edge_side[w.pair_edges[2 * pair]] // 2
    side, point = w.level_follower[level], vec_at(w.pair_point, pair)
    edge = w.pair_edges[2 * pair if w.edge_side[w.pair_edges[2 * pair]] == side else 2 * pair + 1]
    if w.edge_radius[edge] > 0.0 and w.edge_range[2 * edge] == -math.inf:
        point = world_point(w, side, complex_at(w.edge_origin, edge))
    return pressure_angle(w, w.level_guide[level], w.side_body[side], point, pair_normal(w, pair))


def write_contact_point(w: Workspace, contact: int, nearest: int, no_load: float) -> None:
    """Where a contact acts, its moment about there, and the pressure angle where it bears most."""
    first, end, column = w.contact_sites[contact], w.contact_sites[contact + 1], contact_column(w, contact)
    normal, most, hardest, weighted = 0.0, no_load, nearest, ZERO3
    for site in range(first, end):
        f = w.site_force[3 * site]
        if w.site_kind[site] != TANGENTIAL and f > no_load:
            normal, weighted = normal + f, add_scaled(weighted, vec_at(w.pair_point, w.site_pair[site]), f)
            most, hardest = (f, w.site_pair[site]) if f > most else (most, hardest)
    point, moment = scaled(weighted, 1.0 / normal) if normal > 0.0 else vec_at(w.pair_point, nearest), ZERO3
    for site in range(first, end):
        if is_active(w, site):
            arm = subtract(vec_at(w.pair_point, w.site_pair[site]), point)
            moment = add(moment, cross(arm, force_on_body(w, site, vec_at(w.site_force, site))))
    write(w, column + 11, add(point, vec_at(w.middle, 0)))
    write(w, column + 14, moment)
    if w.pair_kind[hardest] >= PROFILE:
        w.output_row[column + 17] = profile_pressure_angle(w, hardest)
        w.output_row[column + 18] = sliding_speed(w, hardest) if is_active(w, w.pair_site[hardest]) else 0.0


def write_contact(w: Workspace, contact: int, no_load: float) -> None:
    normal = limit = slip = impulse = 0.0
    nearest, friction, force = nearest_pair(w, contact), ZERO3, ZERO3
    gap = w.pair_gap[nearest] if nearest >= 0 else w.length
    holding = sliding = False
    for site in range(w.contact_sites[contact], w.contact_sites[contact + 1]):
        f = vec_at(w.site_force, site)
        force = add(force, force_on_body(w, site, f))
        if w.site_kind[site] != TANGENTIAL:
            normal, impulse = normal + max(f[0], 0.0), impulse + w.impulse_sum[3 * site]
            if f[0] > no_load:
                slip = max(slip, sliding_speed(w, w.site_pair[site]))
        elif is_active(w, site):
            friction = add(friction, force_on_body(w, site, f))
            limit += coefficient_in_use(w, site) * max(w.site_load[site], 0.0)
            holding = holding or is_holding(w, site)
            sliding = sliding or (not is_holding(w, site) and w.site_load[site] > no_load)
    column, stuck = contact_column(w, contact), holding and not sliding
    write(w, column, (normal, norm(friction), limit))
    write(w, column + 3, (norm(friction) / normal if normal > no_load else 0.0, gap, one_if(stuck)))
    w.output_row[column + 6], w.output_row[column + 7] = slip, impulse
    write(w, column + 8, force)
    if nearest >= 0:
        write_contact_point(w, contact, nearest, no_load)


def write_sites(w: Workspace) -> None:
    no_load = 1e-12 * max(force_scale(w), w.load_scale)
    for site in range(w.site_count):
        if w.site_kind[site] == JOINT_FRICTION:
            write_joint_friction(w, site, no_load)
        elif w.site_kind[site] == STOP:
            effort = w.site_arms[3 * site] * max(w.site_force[3 * site], 0.0)
            w.output_row[freedom_column(w, w.site_freedoms[3 * site]) + STOP_EFFORT] += effort
    for contact in range(w.contact_count):
        write_contact(w, contact, no_load)


def mark_site_undetermined(w: Workspace, site: int) -> None:
    column = freedom_column(w, w.site_freedoms[3 * site])
    if w.site_kind[site] == STOP:
        w.undetermined[column + STOP_EFFORT] = 1
    else:
        w.undetermined[column + FRICTION] = w.undetermined[column + FRICTION_NEEDED] = 1


def mark_changed_contacts(w: Workspace) -> None:
    """Those whose forces change with `force_change`."""
    for contact in range(w.contact_count):
        force = ZERO3
        for site in range(w.contact_sites[contact], w.contact_sites[contact + 1]):
            force = add(force, force_on_body(w, site, vec_at(w.force_change, site)))
        if norm(force) > DETERMINED:
            for column in (0, 1, 2, 3, 8, 9, 10):
                w.undetermined[contact_column(w, contact) + column] = 1


def mark_shared_forces(w: Workspace) -> None:
    """Mark each force of a holding site that others could take over."""
    # At a standstill it is plain that a drive may hold what friction could, so that is not marked.
    moving = scaled_max_norm(w, 0, w.freedom_count, w.u) > 1e-9 * w.peak_rate
    for row in range(w.row_count):
        owner = w.row_entry[row] // 3
        is_rigid = w.delassus[row * w.row_count + row] == 0.0
        if (
            w.row_swept[row]
            or not is_holding(w, owner)
            or (is_rigid and not (moving and w.site_size[owner] == 1))
        ):
            continue
        fill(w.force_change, 0, 3 * w.site_count, 0.0)
        for j in range(w.row_count):
            share = w.force_change[w.row_entry[j]] = null_vector_entry(w, row, j)
            if abs(share) > DETERMINED and is_in_joint(w, w.row_entry[j] // 3):
                mark_site_undetermined(w, w.row_entry[j] // 3)
        mark_changed_contacts(w)
