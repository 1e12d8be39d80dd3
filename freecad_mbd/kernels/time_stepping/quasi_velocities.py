"""Quasi-velocities: combinations z of the independent rates in which the kinetic energy is |z|^2 / 2.

The articulated-body factors give them (Jain and Rodriguez 1995). With D^-1 = C C', a unit of one moves its
own cluster by a column of C, and the clusters beyond follow freely. So the mass matrix is the identity, and
a body moves only with its own cluster's and those that carry it. Six quasi-velocities make a *node*.
An idle motion has no inertia, and gets a quasi-velocity with `virtual_mass`.
"""

import math

from ..array_types import Floats
from ..block_algebra import add_to_row, combination
from ..dynamics.articulated_inertia import (
    basis_offset,
    momentum,
    outward_pass,
    remove_idle,
    root_offset,
)
from ..dynamics.forward_dynamics import accelerate, idle_motion_is_loaded
from ..faults import fail
from ..float_limits import TINY
from ..kinematics.forward_kinematics import body_twist_at
from ..spatial_algebra import (
    ZERO6,
    Six,
    add_to_six,
    copy,
    dot6,
    fill,
    matrix_times,
    set_six,
    six_at,
    twist_at,
    vec_at,
)
from ..workspace import Workspace
from ..workspace.stepping_fields import NEEDS_ROOM


def path_length(w: Workspace, cluster: int) -> int:
    return w.cluster_path[cluster + 1] - w.cluster_path[cluster]


def node_on_path(w: Workspace, cluster: int, entry: int) -> int:
    return w.path_node[w.cluster_path[cluster] + entry]


def number_columns(w: Workspace) -> bool:
    """Give each cluster its quasi-velocities, its path and its blocks. One on the ground starts a node."""
    column = twists = rates = 0
    for cluster in range(w.cluster_count):
        root, n, end = w.cluster_root[cluster], w.independent_count[cluster], w.cluster_path[cluster]
        carried = path_length(w, w.body_cluster[root]) if root != 0 else 0
        if end + carried + n // 6 + 2 > w.block_capacity:
            return fail(w, NEEDS_ROOM)
        for entry in range(carried):
            w.path_node[end + entry] = node_on_path(w, w.body_cluster[root], entry)
        end += carried
        column += (6 - column % 6) % 6 if carried == 0 else 0
        w.cluster_column[cluster] = column
        for node in range(column // 6, (column + n + 5) // 6 if n > 0 else 0):
            if end == w.cluster_path[cluster] or w.path_node[end - 1] != node:
                w.path_node[end] = node
                end += 1
        column, w.cluster_path[cluster + 1] = column + n, end
        for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
            w.body_blocks[w.link_to[link]] = twists
            twists += path_length(w, cluster)
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            w.freedom_blocks[k] = rates
            rates += path_length(w, cluster)
        if max(twists, rates // 6 + 1, n * n // 36 + 1) > w.block_capacity:
            return fail(w, NEEDS_ROOM)
    w.cluster_path[w.cluster_count + 1] = w.cluster_path[w.cluster_count]
    w.node_count = (column + 5) // 6
    return True


def factor_inverse_mass(w: Workspace, cluster: int) -> None:
    """Put the Cholesky factor C of a cluster's D^-1 in `factor_blocks`. Idle freedoms get zeros."""
    first, n, C = w.cluster_freedoms[cluster], w.independent_count[cluster], w.factor_blocks
    for i in range(n):
        for j in range(i + 1):
            total = w.inverse_mass[w.cluster_matrix[cluster] + i * n + j]
            for k in range(j):
                total -= C[i * n + k] * C[j * n + k]
            if not w.swept[first + j]:
                C[i * n + j] = 0.0
            else:
                C[i * n + j] = math.sqrt(max(total, TINY)) if i == j else total / C[j * n + j]


def find_column_rates(w: Workspace, cluster: int, own: int, V_WRoot: Six, is_carried: bool) -> None:
    """Find a cluster's rates for a quasi-velocity: its `own`-th, or one that only moves its root."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    n, rates = w.independent_count[cluster], w.column_rates
    fill(rates, first, end, 0.0)
    if 0 <= own < n and not w.swept[first + own]:
        idle = 0
        for i in range(own):
            idle += 1 - w.swept[first + i]
        for k in range(first, end):
            rates[k] = w.idle_basis[basis_offset(w, cluster, idle) + k] / (
                math.sqrt(w.virtual_mass) * w.length
            )
        return
    for i in range(n if is_carried or 0 <= own < n else 0):
        if 0 <= own < n:
            rate = w.factor_blocks[i * n + own] if i >= own else 0.0
        else:
            rate = -dot6(six_at(w.root_gain, first + i), V_WRoot)
        start = basis_offset(w, cluster, i)
        for k in range(first, end if rate != 0.0 else first):
            rates[k] += rate * w.basis[start + k]
    remove_idle(w, cluster, w.idle_count[cluster], rates, 0)


def find_quasi_velocities(w: Workspace) -> bool:
    """Find each body's twist and each freedom's rate for a unit of each. The inertia must be factored."""
    if not number_columns(w):
        return False
    for cluster in range(w.cluster_count):
        root = w.cluster_root[cluster]
        carried, offset = path_length(w, w.body_cluster[root]), root_offset(w, cluster)
        factor_inverse_mass(w, cluster)
        for entry in range(path_length(w, cluster)):
            for j in range(6):
                V_WRoot = ZERO6
                if entry < carried:
                    V_WRoot = twist_at(six_at(w.quasi_twist, 6 * (w.body_blocks[root] + entry) + j), offset)
                own = 6 * node_on_path(w, cluster, entry) + j - w.cluster_column[cluster]
                find_column_rates(w, cluster, own, V_WRoot, entry < carried)
                outward_pass(w, cluster, V_WRoot, 0.0, w.column_rates, 0)
                for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
                    body = w.link_to[link]
                    set_six(w.quasi_twist, 6 * (w.body_blocks[body] + entry) + j, six_at(w.A_WB, body))
                for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                    w.quasi_rate[6 * (w.freedom_blocks[k] + entry) + j] = w.column_rates[k]
    return True


def add_quasi_change(w: Workspace, factor: float, rates: Floats, twists: Floats) -> None:
    """Add what `quasi_change` does to the freedoms and the bodies, times a factor."""
    for cluster in range(w.cluster_count):
        for entry in range(path_length(w, cluster)):
            z = six_at(w.quasi_change, node_on_path(w, cluster, entry))
            for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                rates[k] += factor * dot6(six_at(w.quasi_rate, w.freedom_blocks[k] + entry), z)
            for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
                body = w.link_to[link]
                add_to_row(twists, body, combination(w.quasi_twist, w.body_blocks[body] + entry, z), factor)


def find_free_motion(w: Workspace) -> None:
    """Find the accelerations under the applied loads alone."""
    copy(w.applied, w.effort, w.freedom_count)
    fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)
    accelerate(w, 1.0, False)
    copy(w.u_dot, w.free_u_dot, w.freedom_count)
    copy(w.A_WB, w.free_acceleration, 6 * w.body_count)
    fill(w.quasi_change, 0, 6 * w.node_count, 0.0)
    is_loaded = False
    for cluster in range(w.cluster_count):
        first, column = w.cluster_freedoms[cluster], w.cluster_column[cluster]
        for own in range(w.independent_count[cluster] if idle_motion_is_loaded(w, cluster) else 0):
            if not w.swept[first + own]:
                find_column_rates(w, cluster, own, ZERO6, False)
                for k in range(first, w.cluster_freedoms[cluster + 1]):
                    w.quasi_change[column + own] += w.column_rates[k] * w.residual[k]
                is_loaded = True
    if is_loaded:
        add_quasi_change(w, 1.0, w.free_u_dot, w.free_acceleration)


def spread_rates(w: Workspace, rates: Floats) -> None:
    """Put in `A_WB` the twists that these rates give the bodies."""
    for cluster in range(w.cluster_count):
        V_WRoot = body_twist_at(w, w.A_WB, w.cluster_root[cluster], vec_at(w.p_WC, cluster))
        outward_pass(w, cluster, V_WRoot, 0.0, rates, 0)


def guess_quasi_change(w: Workspace, u_dot: Floats, span: float) -> None:
    """Start `quasi_change` as what would turn the free accelerations into these, over a span of time."""
    for k in range(w.freedom_count):
        w.column_rates[k] = span * (u_dot[k] - w.free_u_dot[k])
    spread_rates(w, w.column_rates)
    fill(w.quasi_change, 0, 6 * w.node_count, 0.0)
    for cluster in range(w.cluster_count):
        for entry in range(path_length(w, cluster)):
            node = node_on_path(w, cluster, entry)
            for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
                body = w.link_to[link]
                impulse = momentum(w, body, six_at(w.A_WB, body))
                block = w.body_blocks[body] + entry
                add_to_six(w.quasi_change, node, matrix_times(w.quasi_twist, block, impulse), 1.0)
            for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                rates = six_at(w.quasi_rate, w.freedom_blocks[k] + entry)
                add_to_six(w.quasi_change, node, rates, w.rotor_inertia[k] * w.column_rates[k])
