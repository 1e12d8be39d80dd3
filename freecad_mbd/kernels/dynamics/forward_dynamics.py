"""Forward dynamics: the second and third passes of the articulated-body algorithm.

With the factors of articulated_inertia.py and the unbalanced generalised forces r, a cluster's independent
accelerations are dy/dt = D^-1 (G' r - U' A_WRoot).
"""

import math

from ..array_types import Floats
from ..codes import HELD, NO_INERTIA, STUCK
from ..faults import fail
from ..kinematics.forward_kinematics import body_twist_at, from_origin, is_weld, point_in_world
from ..kinematics.loop_closure import has_loops
from ..kinematics.loop_solver import cut_point, loop_rows, solve_loops
from ..matrices import add_row
from ..spatial_algebra import (
    ZERO6,
    Six,
    add,
    add_scaled,
    add_scaled6,
    add_to_six,
    angular,
    copy,
    cross,
    dot,
    dot6,
    fill,
    join,
    linear,
    norm,
    rotate,
    rotation_at,
    scaled,
    scaled6,
    set_six,
    six_at,
    symmetric_times,
    twist_at,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from .articulated_inertia import (
    basis_offset,
    find_basis,
    inward_pass,
    momentum,
    outward_pass,
    project_residual,
    remove_idle,
    residual_along,
    root_offset,
)
from .flexible_bodies import add_elastic_inertia, twice_vibration_energy
from .inertia_recursion import factor_clusters

IDLE_LOAD = 1e-7  # as a fraction of a typical moment: a smaller load on an idle motion is round-off


def find_bias_wrenches(w: Workspace) -> None:
    """Start `bias_wrench` as V x* I V less the weight (Featherstone, 5.3)."""
    gravity, load_scale = vec_at(w.gravity, 0), 0.0
    pull = norm(gravity)
    set_six(w.bias_wrench, 0, ZERO6)  # the ground's, to which forces add too
    for body in range(1, w.body_count):
        V_WB, p_CBcm, mass = six_at(w.V_WB, body), vec_at(w.p_CBcm, body), w.mass[body]
        w_WB, spin = angular(V_WB), rotate(rotation_at(w.I_BBcm_W, body), angular(V_WB))
        h_Bcm = join(spin, scaled(linear(twist_at(V_WB, p_CBcm)), mass))
        force, h = cross(w_WB, linear(h_Bcm)), wrench_from(h_Bcm, p_CBcm)
        F_Bcm = join(cross(w_WB, spin), add_scaled(force, gravity, -mass))
        set_six(w.bias_wrench, body, wrench_from(F_Bcm, p_CBcm))
        gyroscopic = math.sqrt(dot(w_WB, w_WB) * dot(angular(h), angular(h))) / w.length
        load_scale = max(load_scale, mass * pull + norm(force) + gyroscopic)
    w.load_scale = load_scale


def find_loop_biases(w: Workspace, cluster: int) -> None:
    """Put -(dJ/dt) u in `loop_rhs`."""
    for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
        bias = ZERO6
        for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
            bias = add_scaled6(
                bias, six_at(w.bias_acceleration, w.member_link[member]), -w.member_sign[member]
            )
        set_six(w.loop_rhs, loop, loop_rows(bias, cut_point(w, cluster, loop), w.loop_length[loop]))


def impose_motion(w: Workspace) -> None:
    """Complete `imposed` from its held entries by J du/dt = -(dJ/dt) u, and find the wrenches for it."""
    for cluster in range(w.cluster_count):
        if is_weld(w, cluster):
            body = w.link_to[w.cluster_links[cluster]]
            set_six(w.A_WB, body, ZERO6)
            set_six(w.imposed_wrench, body, six_at(w.bias_wrench, body))
            continue
        if has_loops(w, cluster):
            find_loop_biases(w, cluster)
            solve_loops(w, cluster, True, w.imposed, 0)
        outward_pass(w, cluster, ZERO6, 1.0, w.imposed, 0)
        for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
            body = w.link_to[link]
            needed = symmetric_times(w.articulated_inertia, body, six_at(w.A_WB, body))
            set_six(w.imposed_wrench, body, add_scaled6(needed, six_at(w.bias_wrench, body), 1.0))
    for part in range(w.part_count):
        add_elastic_inertia(w, part, w.imposed, 0, w.imposed_wrench, w.imposed_effort)


def idle_motion_is_loaded(w: Workspace, cluster: int) -> bool:
    """If so, `fault_index` is the freedom that moves most in it."""
    for i in range(w.idle_count[cluster]):
        if abs(residual_along(w, cluster, w.idle_basis, i)) > IDLE_LOAD * w.load_scale * w.length:
            start, largest = basis_offset(w, cluster, i), 0.0
            for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                if abs(w.idle_basis[start + k]) / w.freedom_scale[k] > largest:
                    largest, w.fault_index = abs(w.idle_basis[start + k]) / w.freedom_scale[k], k
            return True
    return False


def balance_lone_joint(w: Workspace, cluster: int, loaded: float) -> None:
    """The second pass at a link with one freedom, for which G is 1."""
    k = w.cluster_freedoms[cluster]
    wrench = six_at(w.subtree_wrench, w.link_to[w.cluster_links[cluster]])
    if w.independent_count[cluster]:
        known = w.effort[k] - loaded * w.added_inertia[k] * w.imposed[k]
        residual = known - dot6(six_at(w.freedom_twist, k), wrench)
        rate = w.fixed_root_u_dot[k] = w.inverse_mass[w.cluster_matrix[cluster]] * residual
        wrench = add_scaled6(wrench, six_at(w.root_coupling, k), rate)
    add_to_six(w.subtree_wrench, w.cluster_root[cluster], wrench_from(wrench, root_offset(w, cluster)), 1.0)


def accelerate_lone_joint(w: Workspace, cluster: int, A_WRoot: Six, loaded: float, final: bool) -> None:
    """And the third."""
    link, k = w.cluster_links[cluster], w.cluster_freedoms[cluster]
    rate = loaded * w.imposed[k]
    if w.independent_count[cluster] != 0 and not (final and w.status[k] == STUCK):
        rate += w.fixed_root_u_dot[k] - dot6(six_at(w.root_gain, k), A_WRoot)
    w.u_dot[k] = rate
    carried = add_scaled6(A_WRoot, six_at(w.bias_acceleration, link), loaded)
    set_six(w.A_WB, w.link_to[link], add_scaled6(carried, six_at(w.freedom_twist, k), rate))


def accelerate(w: Workspace, loaded: float, final: bool) -> bool:
    """Find `u_dot` and `A_WB` under `effort` and `contact_wrench`, and with `loaded` = 1 under all else.

    In the `final` solve the efforts balance, so stuck freedoms get exactly zero, and a load on a motion
    without inertia is a fault.
    """
    for body in range(w.body_count):
        needed_wrench = scaled6(six_at(w.imposed_wrench, body), loaded)
        set_six(w.subtree_wrench, body, add_scaled6(needed_wrench, six_at(w.contact_wrench, body), -1.0))
    for cluster in range(w.cluster_count - 1, -1, -1):
        if w.is_lone_joint[cluster]:
            balance_lone_joint(w, cluster, loaded)
            continue
        first, n = w.cluster_freedoms[cluster], w.independent_count[cluster]
        passed = inward_pass(w, cluster)
        for k in range(first, w.cluster_freedoms[cluster + 1]):
            needed = w.added_inertia[k] * w.imposed[k] + w.imposed_effort[k]
            w.residual[k] = w.effort[k] - loaded * needed - w.residual[k]
        if final and loaded != 0.0 and not w.kinematic and idle_motion_is_loaded(w, cluster):
            return fail(w, NO_INERTIA)
        project_residual(w, cluster, n, w.reduced_force, 0)
        for i in range(n):
            rate = 0.0
            for j in range(n):
                rate += w.inverse_mass[w.cluster_matrix[cluster] + i * n + j] * w.reduced_force[j]
            w.fixed_root_u_dot[first + i] = rate
            passed = add_scaled6(passed, six_at(w.root_coupling, first + i), rate)
        add_to_six(
            w.subtree_wrench, w.cluster_root[cluster], wrench_from(passed, root_offset(w, cluster)), 1.0
        )
    for cluster in range(w.cluster_count):
        first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
        if is_weld(w, cluster):
            set_six(w.A_WB, w.link_to[w.cluster_links[cluster]], six_at(w.A_WB, w.cluster_root[cluster]))
            continue
        A_WRoot = body_twist_at(w, w.A_WB, w.cluster_root[cluster], vec_at(w.p_WC, cluster))
        if w.is_lone_joint[cluster]:
            accelerate_lone_joint(w, cluster, A_WRoot, loaded, final)
            continue
        for k in range(first, end):
            w.u_dot[k] = loaded * w.imposed[k]
        for i in range(w.independent_count[cluster]):
            if not (final and w.status[w.independent[first + i]] == STUCK):
                rate = w.fixed_root_u_dot[first + i] - dot6(six_at(w.root_gain, first + i), A_WRoot)
                if has_loops(w, cluster):
                    add_row(w.u_dot, first, w.basis, basis_offset(w, cluster, i) + first, end - first, rate)
                else:
                    w.u_dot[w.independent[first + i]] += rate
        remove_idle(w, cluster, w.idle_count[cluster], w.u_dot, 0)
        outward_pass(w, cluster, A_WRoot, loaded, w.u_dot, 0)
    return True


def solve_impulsive(w: Workspace) -> None:
    """Solve for velocities, with momenta in `bias_wrench` and `effort`, and rates in `imposed`."""
    fill(w.bias_acceleration, 0, 6 * w.link_count, 0.0)
    fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)
    impose_motion(w)
    accelerate(w, 1.0, False)


def twice_kinetic_energy(w: Workspace, twists: Floats, rates: Floats) -> float:
    """The sum of V' I V over the bodies, of J u^2 over the rotors, and of the vibrations."""
    total = 0.0
    for body in range(1, w.body_count):
        total += dot6(six_at(twists, body), momentum(w, body, six_at(twists, body)))
    for k in range(w.freedom_count):
        total += w.rotor_inertia[k] * rates[k] * rates[k]
    for part in range(w.part_count):
        total += twice_vibration_energy(w, part, angular(six_at(twists, w.part_body[part])), rates)
    return total


def reflected_inertia(w: Workspace, freedom: int) -> float:
    """The inertia that a drive feels while the other drives hold still. Spoils the last evaluation.

    Flexible bodies keep their shapes, since they would leave all but the mass at the drive's seat behind.
    """
    loose = 0
    for cluster in range(w.cluster_count if w.part_count > 0 else 0):
        find_basis(w, cluster, False)
        loose += w.independent_count[cluster]
    if loose > 0:
        factor_clusters(w, False, False)
    fill(w.bias_wrench, 0, 6 * w.body_count, 0.0)
    fill(w.effort, 0, w.freedom_count, 0.0)
    fill(w.imposed, 0, w.freedom_count, 0.0)
    w.imposed[freedom] = 1.0
    solve_impulsive(w)
    inertia = twice_kinetic_energy(w, w.A_WB, w.u_dot)
    if loose > 0:
        factor_clusters(w, True, False)
    for cluster in range(w.cluster_count if w.part_count > 0 and loose == 0 else 0):
        find_basis(w, cluster, True)
    return inertia


def match_velocities(w: Workspace) -> None:
    """Set `u` to the rates, allowed by joints and drives, nearest in kinetic energy to the targets."""
    for body in range(1, w.body_count):
        V_Bo = six_at(w.target_twist, body)
        p_CBo = from_origin(w, w.body_cluster[body], point_in_world(w, body, vec_at(w.p_BBo, body)))
        V_C = join(angular(V_Bo), add(linear(V_Bo), cross(p_CBo, angular(V_Bo))))
        set_six(w.bias_wrench, body, momentum(w, body, V_C))
        set_six(w.A_WB, body, V_C)
    for k in range(w.freedom_count):
        w.imposed[k] = w.u[k] if w.status[k] == HELD else 0.0
        w.effort[k] = w.rotor_inertia[k] * w.target_rate[k]
    for part in range(w.part_count):
        add_elastic_inertia(w, part, w.target_rate, 0, w.bias_wrench, w.effort)
    for body in range(1, w.body_count):
        set_six(w.bias_wrench, body, scaled6(six_at(w.bias_wrench, body), -1.0))
    solve_impulsive(w)
    copy(w.u_dot, w.u, w.freedom_count)
