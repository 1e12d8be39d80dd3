"""Accelerations from efforts, with the inertias of articulated_inertia.py."""

from ..array_types import Floats
from ..codes import HELD, NO_INERTIA, STUCK
from ..kinematics.forward_kinematics import body_twist_at
from ..kinematics.loop_closure import fail
from ..kinematics.loop_solver import loop_twist, solve_loops
from ..spatial_algebra import (
    ZERO6,
    add,
    add_scaled6,
    add_to_six,
    angular,
    copy,
    cross,
    dot6,
    fill,
    join,
    linear,
    matrix_times,
    norm,
    scaled,
    scaled6,
    set_six,
    six_at,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from .articulated_inertia import (
    basis_offset,
    inward_pass,
    momentum,
    outward_pass,
    remove_idle,
    residual_along,
    root_offset,
)


def find_bias_wrenches(w: Workspace) -> None:
    """Start `bias_wrench` with the gyroscopic wrench less the weight."""
    gravity = vec_at(w.gravity, 0)
    w.load_scale = 0.0
    for body in range(1, w.body_count):
        velocity = six_at(w.V_WB, body)
        spin, held = angular(velocity), momentum(w, body, velocity)
        moment = add(cross(spin, angular(held)), cross(linear(velocity), linear(held)))
        force, weight = cross(spin, linear(held)), scaled(gravity, w.mass[body])
        lift = wrench_from(join((0.0, 0.0, 0.0), weight), vec_at(w.p_CBcm, body))
        set_six(w.bias_wrench, body, add_scaled6(join(moment, force), lift, -1.0))
        w.load_scale = max(
            w.load_scale, norm(weight) + norm(force) + norm(spin) * norm(angular(held)) / w.length
        )


def impose_motion(w: Workspace) -> None:
    """Complete `imposed` from its held entries, and find the wrench that each body needs for it."""
    for cluster in range(w.cluster_count):
        for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
            bias = ZERO6
            for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
                bias = add_scaled6(
                    bias, six_at(w.bias_acceleration, w.member_link[member]), -w.member_sign[member]
                )
            set_six(w.loop_rhs, loop, loop_twist(w, cluster, loop, bias))
        solve_loops(w, cluster, True, w.imposed, 0)
        outward_pass(w, cluster, ZERO6, 1.0, w.imposed, 0)
    for body in range(1, w.body_count):
        needed = matrix_times(w.articulated_inertia, body, six_at(w.A_WB, body))
        set_six(w.imposed_wrench, body, add_scaled6(needed, six_at(w.bias_wrench, body), 1.0))


def idle_motion_is_loaded(w: Workspace, cluster: int) -> bool:
    for i in range(w.idle_count[cluster]):
        if abs(residual_along(w, cluster, w.idle_basis, i)) > 1e-7 * w.load_scale * w.length:
            place, largest = basis_offset(w, cluster, i), 0.0
            for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                if abs(w.idle_basis[place + k]) / w.freedom_scale[k] > largest:
                    largest, w.fault_index = abs(w.idle_basis[place + k]) / w.freedom_scale[k], k
            return True
    return False


def accelerate(w: Workspace, loaded: float, final: bool) -> bool:
    """Find `u_dot` and `A_WB` under `effort`, and with `loaded` = 1 under all else too.

    In the `final` solve the efforts balance, so stuck freedoms get exactly zero, and a load on a
    motion without inertia is a fault.
    """
    for i in range(6 * w.body_count):
        w.subtree_wrench[i] = loaded * w.imposed_wrench[i] - w.contact_wrench[i]
    for cluster in range(w.cluster_count - 1, -1, -1):
        first, n = w.cluster_freedoms[cluster], w.independent_count[cluster]
        passed = inward_pass(w, cluster)
        for k in range(first, w.cluster_freedoms[cluster + 1]):
            w.residual[k] = w.effort[k] - loaded * w.added_inertia[k] * w.imposed[k] - w.residual[k]
        if final and loaded != 0.0 and not w.kinematic and idle_motion_is_loaded(w, cluster):
            return fail(w, NO_INERTIA)
        for i in range(n):
            w.reduced_force[i] = residual_along(w, cluster, w.basis, i)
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
        root = body_twist_at(w, w.A_WB, w.cluster_root[cluster], vec_at(w.p_WC, cluster))
        for k in range(first, end):
            w.u_dot[k] = loaded * w.imposed[k]
        for i in range(w.independent_count[cluster]):
            if not (final and w.status[w.independent[first + i]] == STUCK):
                rate = w.fixed_root_u_dot[first + i] - dot6(six_at(w.root_gain, first + i), root)
                place = basis_offset(w, cluster, i)
                for k in range(first, end):
                    w.u_dot[k] += rate * w.basis[place + k]
        remove_idle(w, cluster, w.idle_count[cluster], w.u_dot, 0)
        outward_pass(w, cluster, root, loaded, w.u_dot, 0)
    return True


def solve_impulsive(w: Workspace) -> None:
    """Solve at the level of velocities, with momenta in `bias_wrench` and `effort`, and rates in
    `imposed`.
    """
    fill(w.bias_acceleration, 0, 6 * w.link_count, 0.0)
    fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)
    impose_motion(w)
    accelerate(w, 1.0, False)


def twice_kinetic_energy(w: Workspace, twists: Floats, rates: Floats) -> float:
    total = 0.0
    for body in range(1, w.body_count):
        total += dot6(six_at(twists, body), momentum(w, body, six_at(twists, body)))
    for k in range(w.freedom_count):
        total += w.rotor_inertia[k] * rates[k] * rates[k]
    return total


def reflected_inertia(w: Workspace, freedom: int) -> float:
    """The inertia that a drive feels while the other drives hold still. Spoils the last evaluation."""
    fill(w.bias_wrench, 0, 6 * w.body_count, 0.0)
    fill(w.effort, 0, w.freedom_count, 0.0)
    fill(w.imposed, 0, w.freedom_count, 0.0)
    w.imposed[freedom] = 1.0
    solve_impulsive(w)
    return twice_kinetic_energy(w, w.A_WB, w.u_dot)


def match_velocities(w: Workspace) -> None:
    """Set `u` to the rates, allowed by joints and drives, nearest in kinetic energy to the wanted motion."""
    for body in range(1, w.body_count):
        wanted = six_at(w.target_twist, body)
        at_origin = join(angular(wanted), add(linear(wanted), cross(vec_at(w.p_CBcm, body), angular(wanted))))
        set_six(w.bias_wrench, body, scaled6(momentum(w, body, at_origin), -1.0))
    for k in range(w.freedom_count):
        w.imposed[k] = w.u[k] if w.status[k] == HELD else 0.0
        w.effort[k] = w.rotor_inertia[k] * w.target_rate[k]
    solve_impulsive(w)
    copy(w.u_dot, w.u, w.freedom_count)
