"""The ends of a step: finding the constraints at a pose, and their forces at that instant."""

from ..array_types import Floats
from ..codes import HELD
from ..collision.collision_detection import find_contact_points
from ..collision.contact_points import keep_tangents
from ..dynamics.inertia_recursion import factor_inertia
from ..dynamics.inverse_dynamics import find_joint_centres, find_self_stresses
from ..integrators.dop853 import load_state, save_state
from ..kinematics.cable_routes import place_cables
from ..kinematics.forward_kinematics import find_velocities, scaled_max_norm
from ..kinematics.loop_closure import solve_kinematics
from ..kinematics.loop_solver import solve_loops
from ..manifolds.tipping import MOST_TURNS
from ..nonsmooth.equations_of_motion import apply_loads
from ..solids.solid_poses import place_solids
from ..spatial_algebra import copy
from ..workspace import Workspace
from .channel_slopes import measure_channel_slopes, needs_channel_slopes
from .fits import close_touching, loosen_fits
from .flat_rims import fastest_swing, note_bearing, turn_tipping_rims
from .kick_solver import NOISE, apply_impulses, fine_speed
from .kicks import (
    INSTANT,
    classify_by_speed,
    measure_manifolds,
    solve_instant,
)
from .manifold_list import OF_SITE, OF_SOLIDS, RIGID, find_jacobians
from .point_memory import inherit
from .quasi_velocities import find_free_motion, find_quasi_velocities, node_on_path, path_length
from .read_gaps import measure_read_gaps
from .site_constraints import find_site_bias, list_sites, report_sites, search_outlines
from .solid_constraints import (
    find_solid_biases,
    least_gap_of,
    list_solids,
    measure_solid_accelerations,
    spare_grazing_points,
)
from .step_control import fastest_wobble
from .stiff_elements import list_stiff_elements
from .strains import note_strain_peaks
from .works import drive_power, elastic_energy_of


def place(w: Workspace, time: float, choose_pivots: bool) -> bool:
    """Find the poses, the twists, and the points and routes that the sites have now."""
    if not solve_kinematics(w, time, choose_pivots):
        return False
    find_contact_points(w)
    return place_cables(w, False)


def set_up_dynamics(w: Workspace) -> bool:
    """Find all that the reactions need, for the present poses."""
    measure_read_gaps(w)
    if not (factor_inertia(w) and apply_loads(w)):
        return False
    if w.site_terms[w.site_count] == 0:
        return True
    find_joint_centres(w)
    return find_self_stresses(w)


def return_to_start(w: Workspace) -> bool:
    load_state(w, w.state)
    w.time = w.step_start
    return place(w, w.time, True)


def complete_rates(w: Workspace) -> None:
    """Find the dependent rates and the twists, at the present poses."""
    for cluster in range(w.cluster_count):
        solve_loops(w, cluster, False, w.u, 0)
        find_velocities(w, cluster)


def remove_noise(w: Workspace, rates: Floats, span: float) -> None:
    """Set to zero the rates that the last kick cannot tell from it, so that what is held stays exactly."""
    for cluster in range(w.cluster_count):
        entries = path_length(w, cluster)
        if entries == 0 or w.node_island[node_on_path(w, cluster, entries - 1)] < 0:
            continue
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            speed = span * abs(rates[k]) * w.length / w.freedom_scale[k]
            # Elastic rates are all slight, and without them a slider would part from what it pushes.
            if w.status[k] != HELD and w.pivot_weight[k] == 1.0 and speed <= NOISE * fine_speed(w):
                rates[k] = 0.0


def move_freely(w: Workspace) -> None:
    """Find the accelerations and the drives' power that there would be without constraints."""
    find_free_motion(w)
    if w.is_driven:
        copy(w.free_u_dot, w.u_dot, w.freedom_count)
        copy(w.free_acceleration, w.A_WB, 6 * w.body_count)
        w.free_power = drive_power(w)


def find_constraints(w: Workspace, reach: float, step: float) -> bool:
    """List what may act within `reach` seconds, with the loads remembered from a step ago, or from none."""
    w.manifold_count = w.constraint_count = w.solid_manifolds = 0
    if not list_solids(w, reach):
        return False
    search_outlines(w, reach)
    if not (set_up_dynamics(w) and find_quasi_velocities(w)):
        return False
    if needs_channel_slopes(w):
        measure_channel_slopes(w)
        if not apply_loads(w):
            return False
    move_freely(w)
    if not (list_sites(w) and list_stiff_elements(w) and find_jacobians(w)):
        return False
    loosen_fits(w)
    for m in range(w.manifold_count):
        close_touching(w, m)
    inherit(w, step)
    for m in range(w.solid_manifolds):
        spare_grazing_points(w, m)
    w.searched_step = reach
    return True


def find_biases(w: Workspace) -> None:
    place_solids(w)
    for m in range(w.manifold_count):
        if w.manifold_kind[m] == OF_SOLIDS:
            find_solid_biases(w, m)
        elif w.manifold_kind[m] == OF_SITE:
            find_site_bias(w, m)


def deepest_contact(w: Workspace) -> tuple[float, int]:
    """How far the deepest rigid constraint is past its limit, and its manifold."""
    depth, deepest = 0.0, -1
    for m in range(w.manifold_count):
        if w.constraint_kind[w.manifold_constraints[m]] == RIGID and -least_gap_of(w, m) > depth:
            depth, deepest = -least_gap_of(w, m), m
    return depth, deepest


def is_at_a_corner(w: Workspace) -> bool:
    """Just past a law's corner at zero speed, a rate is less than noise. Set to zero, it would never pass."""
    return w.guard_count > 0 and w.time > 0.0 and w.time in (w.due_time, w.corner_time)


def follow_rates(w: Workspace) -> bool:
    """Renew all that depends on the rates, at the present poses."""
    if not is_at_a_corner(w):
        remove_noise(w, w.u, 1.0)
    complete_rates(w)
    find_contact_points(w)
    if not (place_cables(w, True) and apply_loads(w)):
        return False
    move_freely(w)
    measure_manifolds(w, 0.0)
    find_biases(w)
    return True


def settle(w: Workspace) -> bool:
    """Find the forces and accelerations of the present state, from which the next step will start."""
    classify_by_speed(w)
    for turns in range(MOST_TURNS + 1):
        if not solve_instant(w):
            return False
        if not turn_tipping_rims(w, turns):
            break
        measure_manifolds(w, 0.0)
        find_biases(w)
    apply_impulses(w, INSTANT, 1.0)
    w.fastest_wobble, w.fastest_swing = fastest_wobble(w), fastest_swing(w)
    measure_solid_accelerations(w)
    copy(w.u_dot, w.end_u_dot, w.freedom_count)
    remove_noise(w, w.end_u_dot, INSTANT)
    copy(w.end_u_dot, w.u_dot, w.freedom_count)
    report_sites(w)
    keep_tangents(w)
    w.elastic_energy, w.start_depth = elastic_energy_of(w), deepest_contact(w)[0]
    for m in range(w.solid_manifolds):
        w.solid_pair_start_depth[w.manifold_item[m]] = max(-least_gap_of(w, m), 0.0)
        note_bearing(w, m)
    w.spring_energy += w.elastic_energy
    note_strain_peaks(w)
    w.peak_free_acceleration = max(
        w.peak_free_acceleration, scaled_max_norm(w, 0, w.freedom_count, w.free_u_dot)
    )
    w.peak_rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    w.start_free_power, w.peak_free_power = w.free_power, max(w.peak_free_power, abs(w.free_power))
    copy(w.free_u_dot, w.start_free_u_dot, w.freedom_count)
    copy(w.integral_rates, w.start_integral_rates, w.integral_count)
    copy(w.R_WB, w.R_WB_start, 9 * w.body_count)
    copy(w.p_WB, w.p_WB_start, 3 * w.body_count)
    save_state(w, w.projected_state)
    w.step_end = w.time
    return True
