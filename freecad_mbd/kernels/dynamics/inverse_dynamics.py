"""Inverse dynamics: the wrench that each joint carries, by the recursive Newton-Euler algorithm.

The loops add J' multipliers. Redundant rows leave *self-stresses* open: sets of wrenches that balance by
themselves. Of all valid sets, the one of least norm is taken, by projecting those out. In that norm each
joint's moments are divided by its own arms; see engine/layout/bearing_stiffness.py.
"""

import math

from ..codes import OUT_OF_CAPACITY
from ..faults import fail
from ..float_limits import TINY
from ..kinematics.forward_kinematics import point_in_world
from ..kinematics.loop_closure import has_loops
from ..kinematics.loop_solver import find_multipliers, find_self_stress
from ..spatial_algebra import (
    ZERO6,
    Six,
    Vec,
    add_scaled,
    add_scaled6,
    add_to_six,
    angular,
    dot,
    dot6,
    fill,
    join,
    linear,
    rotate,
    rotation_at,
    scaled,
    set_six,
    set_vec,
    six_at,
    subtract,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from .articulated_inertia import basis_offset, inward_pass, momentum, residual_along, root_offset
from .flexible_bodies import add_elastic_inertia

GRAM_ROUND_OFF = 1e-15  # as a fraction of a diagonal entry: the floor of its Cholesky pivot


def find_joint_centres(w: Workspace) -> None:
    """Find `p_WJ`."""
    for link in range(w.link_count):
        second = w.link_to[link] if w.link_sign[link] > 0.0 else w.link_from[link]
        set_vec(w.p_WJ, link, point_in_world(w, second, vec_at(w.p_BJ, link)))


def joint_axis(w: Workspace, link: int) -> Vec:
    return rotate(rotation_at(w.R_WB, w.link_axis_body[link]), vec_at(w.link_axis, link))


def effort_along(w: Workspace, link: int, V_C: Six, F_J: Six) -> float:
    """V' F, for a twist about the cluster's origin and a wrench about the link's centre."""
    p_WC = vec_at(w.p_WC, w.link_cluster[link])
    return dot6(V_C, wrench_from(F_J, subtract(vec_at(w.p_WJ, link), p_WC)))


def motion_effort(w: Workspace, link: int, motion: int, F_J: Six) -> float:
    """The work of a link's wrench in one of its motions, for a unit travel of that motion's freedom."""
    return effort_along(w, link, six_at(w.motion_twist, motion), F_J)


def holding_effort(w: Workspace, link: int, freedom: int) -> float:
    """What a drive must add to the known efforts on a freedom."""
    carried = effort_along(w, link, six_at(w.freedom_twist, freedom), six_at(w.link_wrench, link))
    other = w.freedom_borrower[freedom]
    if other >= 0:
        carried += motion_effort(w, other, w.link_motions[other + 1] - 1, six_at(w.link_wrench, other))
    return (
        carried + w.rotor_inertia[freedom] * w.u_dot[freedom] + w.inertial_effort[freedom] - w.effort[freedom]
    )


def loop_wrench_on(w: Workspace, loop: int, member: int) -> Six:
    """What a loop's multipliers add to the wrench of one of its links."""
    rows, sign = six_at(w.multipliers, loop), w.member_sign[member]
    wrench = join(scaled(angular(rows), sign), scaled(linear(rows), sign / w.loop_length[loop]))
    return wrench_from(wrench, subtract(vec_at(w.p_WL, loop), vec_at(w.p_WJ, w.member_link[member])))


def with_moment_times(wrench: Six, factor: float) -> Six:
    return join(scaled(angular(wrench), factor), linear(wrench))


def weighted_wrench(w: Workspace, link: int, wrench: Six, undo: bool) -> Six:
    """A link's wrench as it counts in the norm; or with `undo`, the wrench that counts so."""
    tilting, turning = w.link_arms[2 * link], w.link_arms[2 * link + 1]
    if not undo:
        tilting, turning = 1.0 / tilting, 1.0 / turning
    axis, moment = joint_axis(w, link), angular(wrench)
    return join(
        add_scaled(scaled(moment, tilting), axis, (turning - tilting) * dot(moment, axis)), linear(wrench)
    )


def stress_on(w: Workspace, stress: int, band: int) -> Six:
    """A self-stress's weighted wrench on the link at `band`."""
    return six_at(w.stress_wrench, w.stress_place[stress] + band - w.stress_band[2 * stress])


def store_self_stress(w: Workspace, stress: int, earliest: int, latest: int) -> bool:
    """Store the link wrenches of the multipliers in a range of loops."""
    low, high = w.link_count, w.loop_band[2 * latest + 1]
    for loop in range(earliest, latest + 1):
        low = min(low, w.loop_band[2 * loop])
    start = w.stress_place[stress]
    if start + high - low > w.stress_capacity:
        return fail(w, OUT_OF_CAPACITY)
    w.stress_band[2 * stress], w.stress_band[2 * stress + 1] = low, high
    w.stress_place[stress + 1] = start + high - low
    fill(w.stress_wrench, 6 * start, 6 * w.stress_place[stress + 1], 0.0)
    for loop in range(earliest, latest + 1):
        for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
            wrench = weighted_wrench(w, w.member_link[member], loop_wrench_on(w, loop, member), False)
            add_to_six(w.stress_wrench, start + w.link_band[w.member_link[member]] - low, wrench, 1.0)
    return True


def gram_row(w: Workspace, stress: int) -> int:
    """Where column 0 would be in a row of `gram`, which starts at its first overlap."""
    return w.gram_place[stress] - w.gram_first[stress]


def extend_gram(w: Workspace, stress: int) -> bool:
    """Add a row to the Cholesky factor of the self-stresses' inner products."""
    first = stress
    while first > 0 and w.stress_band[2 * first - 1] > w.stress_band[2 * stress]:
        first -= 1
    w.gram_first[stress] = first
    w.gram_place[stress + 1] = w.gram_place[stress] + stress - first + 1
    if w.gram_place[stress + 1] > 6 * w.stress_capacity:
        return fail(w, OUT_OF_CAPACITY)
    row = gram_row(w, stress)
    for other in range(first, stress + 1):
        total = 0.0
        for band in range(
            max(w.stress_band[2 * stress], w.stress_band[2 * other]), w.stress_band[2 * other + 1]
        ):
            total += dot6(stress_on(w, stress, band), stress_on(w, other, band))
        floor, other_row = GRAM_ROUND_OFF * total + TINY, gram_row(w, other)
        for i in range(max(first, w.gram_first[other]), other):
            total -= w.gram[row + i] * w.gram[other_row + i]
        w.gram[row + other] = (
            math.sqrt(max(total, floor)) if other == stress else total / w.gram[other_row + other]
        )
    return True


def find_self_stresses(w: Workspace) -> bool:
    """Find the sets of joint wrenches that balance by themselves: one for each redundant row."""
    fill(w.unbalanced_effort, 0, w.freedom_count, 0.0)
    w.stress_count = 0
    for loop in range(w.cluster_loops[w.cluster_count]):
        for row in range(6):
            if w.row_freedom[6 * loop + row] < 0:
                earliest = find_self_stress(w, loop, row)
                if not (
                    store_self_stress(w, w.stress_count, earliest, loop) and extend_gram(w, w.stress_count)
                ):
                    return False
                w.stress_count += 1
    return True


def remove_self_stress(w: Workspace) -> None:
    """Project the self-stresses Z out of `link_wrench`: F -= Z (Z' Z)^-1 Z' F, in the weighted norm."""
    amount = w.stress_amount
    for stress in range(w.stress_count):
        total, row = 0.0, gram_row(w, stress)
        for band in range(w.stress_band[2 * stress], w.stress_band[2 * stress + 1]):
            link = w.band_link[band]
            wrench = weighted_wrench(w, link, six_at(w.link_wrench, link), False)
            total += dot6(stress_on(w, stress, band), wrench)
        for i in range(w.gram_first[stress], stress):
            total -= w.gram[row + i] * amount[i]
        amount[stress] = total / w.gram[row + stress]
    for stress in range(w.stress_count - 1, -1, -1):
        row = gram_row(w, stress)
        amount[stress] /= w.gram[row + stress]
        for i in range(w.gram_first[stress], stress):
            amount[i] -= w.gram[row + i] * amount[stress]
        for band in range(w.stress_band[2 * stress], w.stress_band[2 * stress + 1]):
            wrench = weighted_wrench(w, w.band_link[band], stress_on(w, stress, band), True)
            add_to_six(w.link_wrench, w.band_link[band], wrench, -amount[stress])


def add_loop_wrenches(w: Workspace, cluster: int) -> None:
    """Add the loop wrenches that balance what the tree leaves on each freedom."""
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    for k in range(first, end):
        w.residual[k] = w.effort[k] - w.added_inertia[k] * w.u_dot[k] - w.inertial_effort[k] - w.residual[k]
        w.unbalanced_effort[k] = w.residual[k]
    if w.kinematic:
        # What holds an idle spin still acts along that spin, whichever freedom stands for it.
        for i in range(w.idle_count[cluster]):
            start, amount = basis_offset(w, cluster, i), residual_along(w, cluster, w.idle_basis, i)
            for k in range(first, end):
                w.unbalanced_effort[k] -= amount * w.idle_basis[start + k] / w.freedom_scale[k] ** 2
    find_multipliers(w, cluster)
    for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
        for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
            add_to_six(w.link_wrench, w.member_link[member], loop_wrench_on(w, loop, member), 1.0)


def find_reactions(w: Workspace, loaded: float) -> None:
    """Find one valid set of `link_wrench` from F = I A_WB + `loaded` * bias - contact wrench."""
    for body in range(1, w.body_count):
        needed = add_scaled6(momentum(w, body, six_at(w.A_WB, body)), six_at(w.contact_wrench, body), -1.0)
        set_six(w.subtree_wrench, body, add_scaled6(needed, six_at(w.bias_wrench, body), loaded))
    for part in range(w.part_count):
        add_elastic_inertia(w, part, w.u_dot, 0, w.subtree_wrench, w.inertial_effort)
    for cluster in range(w.cluster_count - 1, -1, -1):
        passed = wrench_from(inward_pass(w, cluster), root_offset(w, cluster))
        add_to_six(w.subtree_wrench, w.cluster_root[cluster], passed, 1.0)
        for link in range(w.cluster_links[cluster], w.cluster_links[cluster + 1]):
            wrench = (
                six_at(w.subtree_wrench, w.link_to[link]) if link < w.cluster_tree_end[cluster] else ZERO6
            )
            offset = subtract(vec_at(w.p_WC, cluster), vec_at(w.p_WJ, link))
            set_six(w.link_wrench, link, wrench_from(wrench, offset))
        if has_loops(w, cluster):
            add_loop_wrenches(w, cluster)
