"""Marking the channels that are statically indeterminate.

They change with a self-stress, or with forces that redundant sites could share otherwise. The row's joint
columns serve as scratch.
"""

from ..codes import (
    AXIS,
    FOLLOWER_COLUMNS,
    FORCE_COLUMNS,
    HELD,
    JOINT_FRICTION,
)
from ..contact.complementarity import (
    NO_LOAD,
    null_vector_entry,
    sweep_holding_rows,
    write_bound_rows,
    write_holding_row,
)
from ..contact.delassus import load_term
from ..contact.recursive_solver import find_matrices
from ..contact.site_islands import enter_island
from ..contact.site_laws import force_scale
from ..contact.unilateral import apply_at_sites, is_in_joint, is_separation
from ..dynamics.forward_dynamics import accelerate
from ..dynamics.inverse_dynamics import (
    effort_along,
    find_reactions,
    holding_effort,
    remove_self_stress,
    stress_at,
    stress_entry,
    with_moment_times,
)
from ..kinematics.forward_kinematics import body_twist_at, point_in_world, scaled_max_norm
from ..matrices import solve_dense
from ..nonsmooth.stick_slip import REST_SPEED
from ..spatial_algebra import Six, Vec, angular, copy, fill, largest6, linear, norm, scaled, six_at, vec_at
from ..workspace import Workspace
from .columns import (
    EFFORT,
    FRICTION,
    FRICTION_LIMIT,
    FRICTION_NEEDED,
    KINETIC,
    LOST,
    ORIENTATION,
    POINT_ACCELERATION,
    POINT_VELOCITY,
    POTENTIAL,
    POWER,
    SPEED,
    SPIN,
    SPIN_RATE,
    SUPPLIED,
    body_column,
    force_column,
    freedom_column,
    link_column,
    probe_column,
    write_wrench,
)
from .contact_outputs import DETERMINED, mark_changed_contacts, mark_shared_forces, mark_site_undetermined
from .ground_load import mark_ground

INVERSE_PLASTIC_NUMBER = 0.7548776662466927  # its multiples are spread evenly modulo 1


def mark_wrench(w: Workspace, link: int, wrench: Six, threshold: float) -> None:
    """Mark the loads that change by more than `threshold`, N, when a wrench is added to the link's."""
    write_wrench(w, link, with_moment_times(wrench, 1.0 / w.moment_arm))
    for column in range(link_column(w, link), link_column(w, link + 1)):
        if abs(w.output_row[column]) > threshold:
            w.undetermined[column] = 1
    for follower in range(w.follower_count):
        if w.follower_link[follower] == link and norm(linear(wrench)) > threshold:
            w.undetermined[w.follower_column + FOLLOWER_COLUMNS * follower] = 1


def mark_effort(w: Workspace, freedom: int, change: float, threshold: float) -> None:
    """Mark a drive's effort and power, if a change of its effort counts."""
    if w.status[freedom] == HELD and abs(change) * w.freedom_scale[freedom] > threshold * w.moment_arm:
        w.undetermined[freedom_column(w, freedom) + EFFORT] = 1
        w.undetermined[freedom_column(w, freedom) + POWER] = 1


def site_column(w: Workspace, site: int) -> int:
    return freedom_column(w, w.site_freedoms[3 * site])


def mark_site_load(w: Workspace, site: int, wrench: Six, threshold: float) -> None:
    """Mark a joint's friction, if a wrench changes its normal load."""
    for term in range(w.site_terms[site], w.site_terms[site + 1]):
        if norm(load_term(w, term, w.site_link[site], wrench, 0.0)) > threshold:
            w.undetermined[site_column(w, site) + FRICTION_LIMIT] = 1
            if w.site_mode[site] != 0.0:
                mark_site_undetermined(w, site)
            else:
                w.undetermined[site_column(w, site) + FRICTION_NEEDED] = 1


def mark_self_stress(w: Workspace, stress: int) -> None:
    """Mark the reactions, drives and friction that one self-stress changes."""
    first, end = w.stress_place[stress], w.stress_place[stress + 1]
    threshold = 0.0
    for entry in range(first, end):
        wrench = with_moment_times(stress_at(w, entry), 1.0 / w.moment_arm)
        threshold = max(threshold, DETERMINED * largest6(wrench))
    for entry in range(first, end):
        link, wrench = w.stress_link[entry], stress_at(w, entry)
        mark_wrench(w, link, wrench, threshold)
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            mark_effort(w, k, effort_along(w, link, six_at(w.freedom_twist, k), wrench), threshold)
    for site in range(w.site_count):
        entry = stress_entry(w, stress, w.site_link[site]) if is_in_joint(w, site) else -1
        if entry >= 0:
            mark_site_load(w, site, stress_at(w, entry), threshold)


def has_indeterminate_friction(w: Workspace, site: int) -> bool:
    return w.site_kind[site] == JOINT_FRICTION and w.undetermined[site_column(w, site) + FRICTION] != 0


def is_indeterminate(w: Workspace, row: int) -> bool:
    """Whether a row's force is marked, and is free to differ: it slides, or others could hold for it."""
    site = w.row_entry[row] // 3
    if is_separation(w, site):
        return w.undetermined[site_column(w, site) + FRICTION] != 0
    if w.at_bound[site]:
        return has_indeterminate_friction(w, site)
    is_shared = False
    for j in range(0 if w.row_swept[row] else w.row_count):
        other = w.row_entry[j] // 3
        if is_in_joint(w, other) and abs(null_vector_entry(w, row, j)) > DETERMINED:
            is_shared = is_shared or j != row or has_indeterminate_friction(w, other)
    return is_shared


def vary_indeterminate_forces(w: Workspace) -> bool:
    """Find the island's `force_change` when each indeterminate force changes by 1 N or so, if any is."""
    found = False
    for row in range(w.row_count):
        found = found or is_indeterminate(w, row)
    if not found:
        return False
    for i in range(w.island_size):
        site = w.island_site[i]
        if w.at_bound[site]:
            write_bound_rows(w, site, NO_LOAD * force_scale(w))
        for row in range(w.site_row[site], w.site_row[site] + w.site_size[site]):
            if is_separation(w, site):
                amount = quasi_random(site)
            elif w.at_bound[site]:
                amount = w.slip_direction[w.row_entry[row]] * quasi_random(site)
            else:
                write_holding_row(w, row)
                amount = quasi_random(w.row_entry[row])
            w.newton_step[row] = amount if is_indeterminate(w, row) else 0.0
    if solve_dense(w.newton_matrix, w.row_count, w.newton_order, w.newton_step) == 0.0:
        return False
    for row in range(w.row_count):
        w.force_change[w.row_entry[row]] = w.newton_step[row]
    return True


def quasi_random(index: int) -> float:
    """Amounts between 1 and 2 that do not cancel each other."""
    return 1.0 + (INVERSE_PLASTIC_NUMBER * (index + 1) ** 2) % 1.0


def mark_point(w: Workspace, column: int, body: int, p_BQ: Vec, threshold: float) -> bool:
    """Mark a point that `A_WB` moves.

    A change of acceleration is in time one of velocity and position too.
    """
    change = linear(body_twist_at(w, w.A_WB, body, point_in_world(w, body, p_BQ)))
    for i in range(3):
        if abs(change[i]) > threshold:
            for offset in (i, POINT_VELOCITY + i, POINT_ACCELERATION + i, SPEED):
                w.undetermined[column + offset] = 1
    return norm(change) > threshold


def mark_body(w: Workspace, body: int, threshold: float) -> bool:
    column = body_column(body)
    turn = scaled(angular(six_at(w.A_WB, body)), w.length)
    for i in range(3):
        if abs(turn[i]) > threshold:
            for offset in (ORIENTATION, ORIENTATION + 1 + i, SPIN + i, SPIN_RATE + i):
                w.undetermined[column + offset] = 1
    return mark_point(w, column, body, vec_at(w.p_BBo, body), threshold) or norm(turn) > threshold


def mark_motion(w: Workspace) -> None:
    """Mark what moves under `force_change`, and the forces that act there."""
    threshold = DETERMINED / w.total_mass
    for body in range(1, w.body_count):
        if mark_body(w, body, threshold):
            w.undetermined[KINETIC] = w.undetermined[POTENTIAL] = 1
            for element in range(w.force_count):
                ends = w.force_bodies[2 * element], w.force_bodies[2 * element + 1]
                if w.force_kind[element] != AXIS and (ends[0] == body or ends[1] == body):
                    mark_element(w, element)
    for probe in range(w.probe_count):
        mark_point(w, probe_column(w, probe), w.probe_body[probe], vec_at(w.probe_point, probe), threshold)
    for k in range(w.freedom_count):
        if abs(w.u_dot[k]) * w.length > threshold * w.freedom_scale[k]:
            for column in range(freedom_column(w, k), freedom_column(w, k) + EFFORT):
                w.undetermined[column] = 1
            for element in range(w.force_count):
                if w.force_kind[element] == AXIS and w.force_bodies[2 * element] == k:
                    mark_element(w, element)


def mark_element(w: Workspace, element: int) -> None:
    for column in range(force_column(w, element), force_column(w, element) + FORCE_COLUMNS):
        w.undetermined[column] = 1


def mark_changed_sites(w: Workspace) -> None:
    for i in range(w.active_count):
        site = w.active[i]
        if is_in_joint(w, site):
            mark_site_load(w, site, six_at(w.link_wrench, w.site_link[site]), DETERMINED)
            if norm(vec_at(w.force_change, site)) > DETERMINED:
                mark_site_undetermined(w, site)
            if has_indeterminate_friction(w, site) and w.site_mode[site] != 0.0:
                w.undetermined[LOST], w.undetermined[SUPPLIED] = 1, w.is_driven
    mark_changed_contacts(w, 0, w.site_count)


def mark_consequences(w: Workspace) -> None:
    """Mark all that `force_change` changes."""
    apply_at_sites(w, w.force_change, 0.0)
    accelerate(w, 0.0, True)
    find_reactions(w, 0.0)
    remove_self_stress(w)
    for link in range(w.link_count):
        mark_wrench(w, link, six_at(w.link_wrench, link), DETERMINED)
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            mark_effort(w, k, holding_effort(w, link, k), DETERMINED)
    mark_changed_sites(w)
    mark_motion(w)
    mark_ground(w, DETERMINED)


def has_indeterminate_sites(w: Workspace) -> bool:
    """Whether a recursive solution has rows to spare, or a force that a self-stress changes."""
    found = w.spare_rows > 0
    for i in range(w.active_count):
        found = found or w.undetermined[site_column(w, w.active[i]) + FRICTION] != 0
    return found


def restore_evaluation(w: Workspace) -> None:
    """With the `u_dot` that has been kept in `correction`."""
    apply_at_sites(w, w.site_force, 1.0)
    accelerate(w, 1.0, True)
    copy(w.correction, w.u_dot, w.freedom_count)
    find_reactions(w, 1.0)
    remove_self_stress(w)


def mark_undetermined(w: Workspace) -> None:
    """Mark what a self-stress changes, what other sites could take over, and all that follows."""
    for stress in range(w.stress_count):
        mark_self_stress(w, stress)
    was_recursive = w.is_recursive != 0
    if w.active_count == 0 or (was_recursive and not has_indeterminate_sites(w)):
        return
    copy(w.u_dot, w.correction, w.freedom_count)  # as scratch
    find_matrices(w)
    fill(w.force_change, 0, 3 * w.site_count, 0.0)
    moving, varies = scaled_max_norm(w, 0, w.freedom_count, w.u) > REST_SPEED * w.peak_rate, False
    for island in range(w.site_island_count):
        enter_island(w, island)
        sweep_holding_rows(w)
        mark_shared_forces(w, moving)
        varies = vary_indeterminate_forces(w) or varies
    if varies:
        mark_consequences(w)
    if varies or was_recursive:
        restore_evaluation(w)
