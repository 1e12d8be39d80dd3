"""The sites' columns in a row of results."""

import math

from .algebra import ZERO3, add, fill, norm, one_if, vec_at
from .codes import GRIP, RUB, STOP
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
from .contacts import pair_applies, sliding_speed
from .coulomb import force_scale, null_vector_entry
from .poses import largest_scaled
from .sites import contact_force, is_active, is_holding, is_in_joint, site_gap, site_velocity
from .workspace import Workspace

# A load that is a smaller share of a set of forces that moves nothing does not depend on that set.
DETERMINED = 1e-6


def coefficient_in_use(w: Workspace, site: int) -> float:
    return w.site_static[site] if w.site_direction[site] == 0.0 else w.site_kinetic[site]


def write_grip(w: Workspace, site: int, no_load: float) -> None:
    """Friction in several directions is written as its size, in the first freedom's columns."""
    row, k, arm = w.output_row, w.site_freedoms[3 * site], w.site_arms[3 * site]
    column, f = freedom_column(w, k), vec_at(w.friction, site)
    drag = w.viscosity[k] * norm(site_velocity(w, site)) / arm
    row[column + FRICTION] = (
        arm * f[0] - w.viscosity[k] * w.u[k] if w.site_size[site] == 1 else arm * norm(f) + drag
    )
    row[column + FRICTION_LIMIT] = arm * coefficient_in_use(w, site) * w.load[site] + drag
    row[column + FRICTION_NEEDED] = norm(f) / w.load[site] if w.load[site] > no_load else 0.0
    row[column + IS_STUCK] = one_if(w.site_direction[site] == 0.0)


def write_contact(w: Workspace, contact: int, no_load: float) -> None:
    normal = limit = slip = impulse = 0.0
    gap, friction, force = math.inf, ZERO3, ZERO3
    holding = sliding = False
    for site in range(w.contact_sites[contact], w.contact_sites[contact + 1]):
        f = vec_at(w.friction, site)
        force = add(force, contact_force(w, site, f))
        if w.site_kind[site] != RUB:
            normal, impulse = normal + max(f[0], 0.0), impulse + w.impulse_sum[3 * site]
            if pair_applies(w, w.site_pair[site]) or is_active(w, site):
                gap = min(gap, site_gap(w, site))
            if f[0] > no_load:
                slip = max(slip, sliding_speed(w, w.site_pair[site]))
        elif is_active(w, site):
            friction = add(friction, contact_force(w, site, f))
            limit += coefficient_in_use(w, site) * max(w.load[site], 0.0)
            holding = holding or is_holding(w, site)
            sliding = sliding or (not is_holding(w, site) and w.load[site] > no_load)
    column, stuck = contact_column(w, contact), holding and not sliding
    write(w, column, (normal, norm(friction), limit))
    write(w, column + 3, (norm(friction) / normal if normal > no_load else 0.0, gap, one_if(stuck)))
    w.output_row[column + 6], w.output_row[column + 7] = slip, impulse
    write(w, column + 8, force)


def write_sites(w: Workspace) -> None:
    no_load = 1e-12 * max(force_scale(w), w.load_scale)
    for site in range(w.site_count):
        if w.site_kind[site] == GRIP:
            write_grip(w, site, no_load)
        elif w.site_kind[site] == STOP:
            effort = w.site_arms[3 * site] * max(w.friction[3 * site], 0.0)
            w.output_row[freedom_column(w, w.site_freedoms[3 * site]) + STOP_EFFORT] += effort
    for contact in range(w.contact_count):
        write_contact(w, contact, no_load)


def mark_site_undetermined(w: Workspace, site: int) -> None:
    column = freedom_column(w, w.site_freedoms[3 * site])
    if w.site_kind[site] == STOP:
        w.undetermined[column + STOP_EFFORT] = 1
    else:
        w.undetermined[column + FRICTION] = w.undetermined[column + FRICTION_NEEDED] = 1


def mark_shared_forces(w: Workspace) -> None:
    """Mark each force of a holding site that others could take over."""
    # At a standstill it is plain that a drive may hold what friction could, so that is not marked.
    moving = largest_scaled(w, 0, w.freedom_count, w.u) > 1e-9 * w.peak_rate
    for row in range(w.row_count):
        owner = w.row_entry[row] // 3
        is_rigid = w.slip_response[row * w.row_count + row] == 0.0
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
        for contact in range(w.contact_count):
            force = ZERO3
            for site in range(w.contact_sites[contact], w.contact_sites[contact + 1]):
                force = add(force, contact_force(w, site, vec_at(w.force_change, site)))
            if norm(force) > DETERMINED:
                for column in (0, 1, 2, 3, 8, 9, 10):
                    w.undetermined[contact_column(w, contact) + column] = 1
