"""The columns of the sites and the followers in a row of results."""

import math

from ..codes import FOLLOWER_COLUMNS, JOINT_FRICTION, STOP, TANGENTIAL
from ..collision.contact_points import pair_normal, sliding_speed
from ..collision.narrow_phase import world_point
from ..collision.outline_contacts import is_of_outlines, level_of
from ..collision.outline_edges import complex_at
from ..contact.complementarity import null_vector_entry
from ..contact.site_islands import clear_island
from ..contact.site_laws import force_scale_of
from ..contact.unilateral import force_on_body, is_active, is_holding, is_in_joint, site_velocity
from ..kinematics.followers import is_cam, joint_rate
from ..kinematics.pressure_angle import (
    curve_direction,
    follower_point,
    follower_pressure_angle,
    pressure_angle,
)
from ..manifolds.least_gap import gap_at, nearest_pair
from ..spatial_algebra import (
    ZERO3,
    add,
    add_scaled,
    cross,
    dot,
    linear,
    norm,
    one_if,
    scaled,
    six_at,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from .columns import (
    CONTACT_FORCE,
    CONTACT_IMPULSE,
    CONTACT_MOMENT,
    CONTACT_NEEDED,
    CONTACT_POINT,
    CONTACT_SLIP,
    FRICTION,
    FRICTION_LIMIT,
    FRICTION_NEEDED,
    IS_STUCK,
    PRESSURE_ANGLE,
    SLIDING_SPEED,
    STOP_EFFORT,
    contact_column,
    force_column,
    freedom_column,
    write,
)

# A load that is a smaller fraction of a set of forces that moves nothing does not depend on that set.
DETERMINED = 1e-6
ZERO_LOAD = 1e-12  # as a fraction of the largest force: a smaller one is round-off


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


def profile_pressure_angle(w: Workspace, pair: int) -> float:
    """The pressure angle at a pair of outlines. For a roller it is taken at the centre."""
    level = level_of(w, pair)
    side, point = w.level_follower[level], vec_at(w.pair_point, pair)
    edge = w.pair_edges[2 * pair if w.edge_side[w.pair_edges[2 * pair]] == side else 2 * pair + 1]
    if w.edge_radius[edge] > 0.0 and w.edge_range[2 * edge] == -math.inf:
        point = world_point(w, side, complex_at(w.edge_origin, edge))
    return pressure_angle(w, w.level_guide[level], w.side_body[side], point, pair_normal(w, pair))


def write_contact_point(w: Workspace, contact: int, nearest: int, no_load: float) -> None:
    """Write a contact's centre of pressure, its moment about there, and its pressure angle."""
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
    write(w, column + CONTACT_POINT, add(point, vec_at(w.middle, 0)))
    write(w, column + CONTACT_MOMENT, moment)
    if is_of_outlines(w, hardest):
        w.output_row[column + PRESSURE_ANGLE] = profile_pressure_angle(w, hardest)
        w.output_row[column + SLIDING_SPEED] = (
            sliding_speed(w, hardest) if is_active(w, w.pair_site[hardest]) else 0.0
        )


def write_contact(w: Workspace, contact: int, no_load: float) -> None:
    """Write the sums over a contact's points."""
    normal = limit = slip = impulse = 0.0
    nearest, friction, force = nearest_pair(w, contact), ZERO3, ZERO3
    gap = gap_at(w, nearest)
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
    write(
        w, column + CONTACT_NEEDED, (norm(friction) / normal if normal > no_load else 0.0, gap, one_if(stuck))
    )
    w.output_row[column + CONTACT_SLIP], w.output_row[column + CONTACT_IMPULSE] = slip, impulse
    write(w, column + CONTACT_FORCE, force)
    if nearest >= 0:
        write_contact_point(w, contact, nearest, no_load)


def write_sites(w: Workspace) -> None:
    no_load = ZERO_LOAD * max(force_scale_of(w, w.active, w.active_count), w.load_scale)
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


def mark_changed_contacts(w: Workspace, first: int, last: int) -> None:
    """Mark the contacts whose resultant changes with `force_change`, and the cables whose tension does.

    It is zero but from the `first` site to the `last`.
    """
    for segment in range(w.segment_count):
        site = w.segment_site[segment]
        if site >= 0 and abs(w.force_change[3 * site]) > DETERMINED:
            w.undetermined[force_column(w, w.segment_force[segment])] = 1
            for leg in range(w.segment_legs[segment], w.segment_legs[segment + 1]):
                w.undetermined[w.leg_column + leg] = 1
    for contact in range(w.contact_count):
        if w.contact_sites[contact + 1] <= first or w.contact_sites[contact] > last:
            continue
        force = ZERO3
        for site in range(w.contact_sites[contact], w.contact_sites[contact + 1]):
            force = add(force, force_on_body(w, site, vec_at(w.force_change, site)))
        if norm(force) > DETERMINED:
            for column in (0, 1, 2, CONTACT_NEEDED, CONTACT_FORCE, CONTACT_FORCE + 1, CONTACT_FORCE + 2):
                w.undetermined[contact_column(w, contact) + column] = 1


def mark_shared_forces(w: Workspace, moving: bool) -> None:
    """Mark each force of the island's holding sites that others could take over. `force_change` stays zero.

    Unless the mechanism is `moving`, it is plain that a drive may hold what friction could.
    """
    for row in range(w.row_count):
        owner = w.row_entry[row] // 3
        is_rigid = w.delassus[w.block + row * w.row_count + row] == 0.0
        if (
            w.row_swept[row]
            or not is_holding(w, owner)
            or (is_rigid and not (moving and w.site_size[owner] == 1))
        ):
            continue
        for j in range(w.row_count):
            fraction = w.force_change[w.row_entry[j]] = null_vector_entry(w, row, j)
            if abs(fraction) > DETERMINED and is_in_joint(w, w.row_entry[j] // 3):
                mark_site_undetermined(w, w.row_entry[j] // 3)
        mark_changed_contacts(w, w.island_site[0], w.island_site[w.island_size - 1])
        clear_island(w, w.force_change)


def write_followers(w: Workspace) -> None:
    """The force across the curve, the pressure angle, the sliding speed and the point of contact."""
    row = w.output_row
    for follower in range(w.follower_count):
        column, link = w.follower_column + FOLLOWER_COLUMNS * follower, w.follower_link[follower]
        force = scaled(linear(six_at(w.link_wrench, link)), w.link_sign[link])
        direction = curve_direction(w, follower)
        row[column] = dot(force, direction) if is_cam(w, follower) else norm(cross(force, direction))
        row[column + 1] = follower_pressure_angle(w, follower)
        row[column + 2] = abs(joint_rate(w, w.follower_motion[follower]))
        write(w, column + 3, add(follower_point(w, follower), vec_at(w.middle, 0)))
