"""The first pass of the articulated-body algorithm, over clusters instead of single joints.

See Featherstone, Rigid Body Dynamics Algorithms, chapter 7, and Chignoli et al. 2023 for clusters. A
cluster's rates are u = G y for its independent rates y. With S the twists that y gives its bodies, and I
their articulated inertias,

    U = sum of I S,    D = sum of S' I S,    and its root gains    sum of I - U D^-1 U'.

Parts may have no mass, so D may be singular. Its null vectors are the *idle* motions.
"""

import math

from ..array_types import Floats
from ..codes import HELD, OUT_OF_CAPACITY, STUCK
from ..faults import fail
from ..float_limits import TINY_PIVOT
from ..kinematics.forward_kinematics import from_origin, link_twist, point_in_world
from ..kinematics.loop_closure import has_loops
from ..kinematics.loop_solver import solve_loops
from ..matrices import invert_six, sweep
from ..spatial_algebra import (
    ZERO6,
    Six,
    Vec,
    add_scaled6,
    add_to_six,
    angular,
    dot,
    dot6,
    fill,
    join,
    linear,
    rotate,
    rotated_inertia,
    rotation_at,
    scaled,
    scaled6,
    set_rotation,
    set_six,
    set_vec,
    six_at,
    symmetric_times,
    twist_at,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from .flexible_bodies import add_elastic_inertia, deform_inertia

# An inertia below this fraction of what was summed to get it is round-off.
INERTIA_ROUND_OFF = 1e-13
BASIS_NOISE = 1e-11  # G has round-off too, so a body that it leaves still counts with this squared twist


def momentum(w: Workspace, body: int, V: Six) -> Six:
    """I V: a body's own spatial inertia times a twist, both about its cluster's origin."""
    p_CBcm = vec_at(w.p_CBcm, body)
    linear_momentum = scaled(linear(twist_at(V, p_CBcm)), w.mass[body])
    return wrench_from(join(rotate(rotation_at(w.I_BBcm_W, body), angular(V)), linear_momentum), p_CBcm)


def find_body_inertias(w: Workspace) -> None:
    """Start each articulated inertia as the body's own, [[J - m cx cx, m cx], [-m cx, m]].

    J = R_WB I_BBcm_B R_WB', and cx is the cross-product matrix of p_CBcm (Featherstone, 2.13).
    """
    for part in range(w.part_count):
        deform_inertia(w, part)
    for body in range(1, w.body_count):
        R_WB = rotation_at(w.R_WB, body)
        J = rotated_inertia(R_WB, rotation_at(w.I_BBcm_B, body))
        p_CBcm = from_origin(w, w.body_cluster[body], point_in_world(w, body, vec_at(w.p_BBcm, body)))
        set_rotation(w.I_BBcm_W, body, J)
        set_vec(w.p_CBcm, body, p_CBcm)
        m = w.mass[body]
        x, y, z = p_CBcm
        xy, xz, yz = J[1] - m * x * y, J[2] - m * x * z, J[5] - m * y * z
        row = 6 * body
        set_six(w.articulated_inertia, row, (J[0] + m * (y * y + z * z), xy, xz, 0.0, -m * z, m * y))
        set_six(w.articulated_inertia, row + 1, (xy, J[4] + m * (x * x + z * z), yz, m * z, 0.0, -m * x))
        set_six(w.articulated_inertia, row + 2, (xz, yz, J[8] + m * (x * x + y * y), -m * y, m * x, 0.0))
        set_six(w.articulated_inertia, row + 3, (0.0, m * z, -m * y, m, 0.0, 0.0))
        set_six(w.articulated_inertia, row + 4, (-m * z, 0.0, m * x, 0.0, m, 0.0))
        set_six(w.articulated_inertia, row + 5, (m * y, -m * x, 0.0, 0.0, 0.0, m))
        w.inertia_size[2 * body] = J[0] + J[4] + J[8] + 2.0 * m * dot(p_CBcm, p_CBcm)
        w.inertia_size[2 * body + 1] = m


def basis_offset(w: Workspace, cluster: int, i: int) -> int:
    """Where freedom 0 would be in the i-th vector of a cluster's `basis` or `idle_basis`."""
    first = w.cluster_freedoms[cluster]
    return w.cluster_basis[cluster] + i * (w.cluster_freedoms[cluster + 1] - first) - first


def root_offset(w: Workspace, cluster: int) -> Vec:
    """From the origin of the cluster that carries this one, to this one's."""
    return from_origin(w, w.body_cluster[w.cluster_root[cluster]], vec_at(w.p_WC, cluster))


def outward_pass(w: Workspace, cluster: int, root: Six, bias: float, rates: Floats, first: int) -> None:
    """Propagate A_WB = A_WP + `bias` * bias acceleration + S rates through a cluster's tree, from `root`.

    The rate of freedom k is `rates[first + k]`. With no bias it serves for twists too.
    """
    for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
        parent = w.link_from[link]
        twist = root if parent == w.cluster_root[cluster] else six_at(w.A_WB, parent)
        twist = add_scaled6(twist, six_at(w.bias_acceleration, link), bias)
        set_six(w.A_WB, w.link_to[link], add_scaled6(twist, link_twist(w, link, rates, first), 1.0))


def inward_pass(w: Workspace, cluster: int) -> Six:
    """Sum `subtree_wrench` from the leaves, and put each freedom's part S' F in `residual`.

    Returns the wrench that the root supplies.
    """
    total = ZERO6
    tree_end = w.cluster_tree_end[cluster]
    fill(w.residual, w.link_freedoms[tree_end], w.cluster_freedoms[cluster + 1], 0.0)
    for link in range(tree_end - 1, w.cluster_links[cluster] - 1, -1):
        wrench = six_at(w.subtree_wrench, w.link_to[link])
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            w.residual[k] = dot6(six_at(w.freedom_twist, k), wrench)
        if w.link_from[link] == w.cluster_root[cluster]:
            total = add_scaled6(total, wrench, 1.0)
        else:
            add_to_six(w.subtree_wrench, w.link_from[link], wrench, 1.0)
    return total


def residual_along(w: Workspace, cluster: int, vectors: Floats, i: int) -> float:
    """The product of `residual` with the i-th vector of `basis` or `idle_basis`."""
    start, total = basis_offset(w, cluster, i), 0.0
    for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
        total += vectors[start + k] * w.residual[k]
    return total


def project_residual(w: Workspace, cluster: int, count: int, target: Floats, start: int) -> None:
    """The same for the first `count` vectors of `basis`, each of which moves one independent freedom."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    for i in range(count):
        target[start + i] = w.residual[w.independent[first + i]]
    for k in range(first, end):
        if w.solved_in[k] >= 0:
            entry, residual = basis_offset(w, cluster, 0) + k, w.residual[k]
            for i in range(count):
                target[start + i] += w.basis[entry + i * (end - first)] * residual


def find_basis(w: Workspace, cluster: int, bends: bool) -> bool:
    """List the independent freedoms, and find G by solving the loops for a unit rate of each.

    Unless it `bends`, the elastic ones are left out.
    """
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    count = 0
    for k in range(first, end):
        if w.solved_in[k] < 0 and w.status[k] != HELD and (bends or w.pivot_weight[k] == 1.0):
            if count == w.cluster_capacity[cluster]:
                return fail(w, OUT_OF_CAPACITY)
            start = basis_offset(w, cluster, count)
            fill(w.basis, start + first, start + end, 0.0)
            w.basis[start + k] = 1.0
            if has_loops(w, cluster):
                solve_loops(w, cluster, False, w.basis, start)
            w.independent[first + count] = k
            count += 1
    w.independent_count[cluster] = count
    return True


def remove_idle(w: Workspace, cluster: int, count: int, x: Floats, start: int) -> None:
    """Take from the rates at `x[place + k]` their part along the first idle motions."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    for i in range(count):
        idle, amount = basis_offset(w, cluster, i), 0.0
        for k in range(first, end):
            amount += w.idle_basis[idle + k] * x[start + k] / w.freedom_scale[k] ** 2
        for k in range(first, end):
            x[start + k] -= amount * w.idle_basis[idle + k]


def find_idle_basis(w: Workspace, cluster: int) -> None:
    """Turn the unswept freedoms into idle motions, and leave the inverse of the rest in `inverse_mass`."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    n, matrix = w.independent_count[cluster], w.cluster_matrix[cluster]
    count = 0
    for j in range(n):
        if w.swept[first + j]:
            continue
        start = basis_offset(w, cluster, count)
        fill(w.idle_basis, start + first, start + end, 0.0)
        for i in range(n):
            fraction = w.inverse_mass[matrix + i * n + j] if w.swept[first + i] else 0.0
            w.idle_basis[start + w.independent[first + i]] = 1.0 if i == j else fraction
            w.inverse_mass[matrix + i * n + j] = w.inverse_mass[matrix + j * n + i] = 0.0
        solve_loops(w, cluster, False, w.idle_basis, start)
        remove_idle(w, cluster, count, w.idle_basis, start)
        square = 0.0
        for k in range(first, end):
            square += (w.idle_basis[start + k] / w.freedom_scale[k]) ** 2
        for k in range(first, end):
            w.idle_basis[start + k] /= math.sqrt(square)
        count += 1
    w.idle_count[cluster] = count


def summed_inertia(w: Workspace, body: int, twist: Six, scale: float) -> float:
    """The size of the terms of S' I S, for the twist that a freedom of this scale gives a body."""
    noise = BASIS_NOISE / (scale * scale)
    turning = w.inertia_size[2 * body] * (dot(angular(twist), angular(twist)) + noise)
    return turning + w.inertia_size[2 * body + 1] * (dot(linear(twist), linear(twist)) + noise * w.length**2)


def find_mass_row(w: Workspace, cluster: int, i: int, row: int) -> float:
    """Find a column of U, and a row of D up to its diagonal at `inverse_mass[row]`.

    Returns the size of the terms that were summed for that diagonal entry.
    """
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    start, scale = basis_offset(w, cluster, i), w.freedom_scale[w.independent[first + i]]
    outward_pass(w, cluster, ZERO6, 0.0, w.basis, start)
    summed = 0.0
    for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
        body = w.link_to[link]
        twist, wrench = six_at(w.A_WB, body), ZERO6
        if w.inertia_size[2 * body] != 0.0 or w.inertia_size[2 * body + 1] != 0.0 or w.part_count == 0:
            wrench = symmetric_times(w.articulated_inertia, body, twist)
            summed += summed_inertia(w, body, twist, scale)
        set_six(w.subtree_wrench, body, wrench)
    for part in range(w.part_count):
        if w.body_cluster[w.part_body[part]] == cluster:
            add_elastic_inertia(w, part, w.basis, start, w.subtree_wrench, w.elastic_momentum)
    set_six(w.root_coupling, first + i, inward_pass(w, cluster))
    for k in range(first, end):
        w.residual[k] += w.added_inertia[k] * w.basis[start + k] + w.elastic_momentum[k]
    project_residual(w, cluster, i + 1, w.inverse_mass, row)
    return summed


def find_link_mass_row(w: Workspace, cluster: int, i: int, row: int) -> float:
    """The same for a cluster of one link, such as a free body's, for which G is the identity."""
    first, body = w.cluster_freedoms[cluster], w.link_to[w.cluster_links[cluster]]
    k = w.independent[first + i]
    S = six_at(w.freedom_twist, k)
    U = symmetric_times(w.articulated_inertia, body, S)
    set_six(w.root_coupling, first + i, U)
    for j in range(i + 1):
        w.inverse_mass[row + j] = dot6(six_at(w.freedom_twist, w.independent[first + j]), U)
    w.inverse_mass[row + i] += w.added_inertia[k]
    return summed_inertia(w, body, S, w.freedom_scale[k])


def reduce_cluster(w: Workspace, cluster: int) -> None:
    """Find U, D^-1 and U D^-1 of a cluster whose articulated inertias are complete."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    n, matrix = w.independent_count[cluster], w.cluster_matrix[cluster]
    for k in range(first, end):
        virtual = w.virtual_mass * (w.length / w.freedom_scale[k]) ** 2 if w.adds_virtual_mass else 0.0
        w.added_inertia[k] = w.rotor_inertia[k] + (virtual if w.status[k] == STUCK else 0.0)
    is_one_link = w.cluster_links[cluster + 1] == w.cluster_links[cluster] + 1 and w.part_count == 0
    for i in range(n):
        row = matrix + i * n
        summed = find_link_mass_row(w, cluster, i, row) if is_one_link else find_mass_row(w, cluster, i, row)
        for j in range(i):
            w.inverse_mass[matrix + j * n + i] = w.inverse_mass[matrix + i * n + j]
        summed = max(summed, w.inverse_mass[matrix + i * n + i])
        w.sweep_floor[i] = math.inf if w.kinematic else INERTIA_ROUND_OFF * summed + TINY_PIVOT
    if n == 6 and invert_six(w.inverse_mass, matrix, w.sweep_floor):
        w.idle_count[cluster] = 0
        for i in range(n):
            w.swept[first + i] = 1
    else:
        sweep(w.inverse_mass, matrix, n, w.sweep_floor, w.swept, first)
        find_idle_basis(w, cluster)
    for i in range(n):
        gain = ZERO6
        for j in range(n):
            gain = add_scaled6(gain, six_at(w.root_coupling, first + j), w.inverse_mass[matrix + i * n + j])
        set_six(w.root_gain, first + i, gain)


def reduce_lone_joint(w: Workspace, cluster: int) -> bool:
    """The same for a link with one freedom that is held or has inertia, as most have. False for any other."""
    link, k = w.cluster_links[cluster], w.cluster_freedoms[cluster]
    if w.cluster_links[cluster + 1] != link + 1 or w.cluster_freedoms[cluster + 1] != k + 1:
        return False
    if w.status[k] == HELD and w.part_count == 0:
        w.independent_count[cluster], w.idle_count[cluster], w.added_inertia[k] = 0, 0, w.rotor_inertia[k]
        return True
    if w.kinematic or w.adds_virtual_mass or w.part_count > 0:
        return False
    body, S = w.link_to[link], six_at(w.freedom_twist, k)
    U = symmetric_times(w.articulated_inertia, body, S)
    D = dot6(S, U) + w.rotor_inertia[k]
    if not INERTIA_ROUND_OFF * summed_inertia(w, body, S, w.freedom_scale[k]) + TINY_PIVOT < D:
        return False
    w.independent_count[cluster], w.idle_count[cluster], w.independent[k], w.swept[k] = 1, 0, k, 1
    w.basis[w.cluster_basis[cluster]], w.added_inertia[k] = 1.0, w.rotor_inertia[k]
    w.inverse_mass[w.cluster_matrix[cluster]] = 1.0 / D
    set_six(w.root_coupling, k, U)
    set_six(w.root_gain, k, scaled6(U, 1.0 / D))
    return True
