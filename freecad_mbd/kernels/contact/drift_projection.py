"""Putting closed and stuck contacts back on their constraints, by the least change in kinetic energy."""

from ..dynamics.forward_dynamics import accelerate
from ..kinematics.forward_kinematics import displace, scaled_max_norm
from ..spatial_algebra import ZERO3, fill, norm, set_vec, vec_at
from ..workspace import Workspace
from .complementarity import sweep_holding_rows
from .recursive_solver import turn_to_matrices
from .site_islands import enter_island
from .unilateral import apply_at_sites, is_holding, is_in_joint, is_unilateral, site_gap, site_velocity

# As fractions of the peak rate and of a site's scale: the errors that are round-off.
VELOCITY_ROUND_OFF = GAP_ROUND_OFF = 1e-13


def find_correcting_forces(w: Workspace) -> None:
    """Put -W^-1 `accel_change` in `force_change`, for the island's holding rows."""
    sweep_holding_rows(w)
    n = w.row_count
    for row in range(n):
        for j in range(n):
            if w.row_swept[row] and w.row_swept[j]:
                w.force_change[w.row_entry[row]] -= (
                    w.swept_delassus[row * n + j] * w.accel_change[w.row_entry[j]]
                )


def find_correction(w: Workspace, of_position: bool, negligible: float) -> bool:
    """Put in `u_dot` the change -M^-1 H' W^-1 error, of position or velocity. False if none is needed.

    A joint's site with one direction is exact already, and is only kept from being disturbed.
    """
    largest = 0.0
    for i in range(w.active_count):
        site, error = w.active[i], ZERO3
        w.at_bound[site] = 0 if is_holding(w, site) else 1
        if not w.at_bound[site] and (w.site_size[site] > 1 or not is_in_joint(w, site)):
            if not of_position:
                error = site_velocity(w, site)
            elif is_unilateral(w, site):
                error = (site_gap(w, site) - w.site_min_gap[site], 0.0, 0.0)
        set_vec(w.accel_change, site, error)
        if w.mobility[site] > 0.0:
            largest = max(largest, norm(vec_at(w.accel_change, site)) / w.site_scale[site])
    if largest <= negligible:
        return False
    turn_to_matrices(w)
    fill(w.force_change, 0, 3 * w.site_count, 0.0)
    for island in range(w.site_island_count):
        enter_island(w, island)
        find_correcting_forces(w)
    apply_at_sites(w, w.force_change, 0.0)
    accelerate(w, 0.0, True)
    return True


def correct_velocities(w: Workspace, most: float) -> bool:
    """Project the rates. False if that is needless, or would change a scaled rate by more than `most`."""
    if not find_correction(w, False, 0.0) or scaled_max_norm(w, 0, w.freedom_count, w.u_dot) > most:
        return False
    changed = False
    for k in range(w.freedom_count):
        before, still = w.u[k], VELOCITY_ROUND_OFF * w.peak_rate * w.freedom_scale[k]
        w.u[k] = before + w.u_dot[k] if abs(before + w.u_dot[k]) > still else 0.0
        changed = changed or abs(w.u[k] - before) > still or (w.u[k] == 0.0) != (before == 0.0)
    return changed


def correct_positions(w: Workspace) -> bool:
    """Project the coordinates. False if that is needless."""
    if not find_correction(w, True, GAP_ROUND_OFF):
        return False
    for cluster in range(w.cluster_count):
        displace(w, cluster, w.u_dot)
    return True
