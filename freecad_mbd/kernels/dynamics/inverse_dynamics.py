"""Inverse dynamics: the wrench that each joint carries, by the recursive Newton-Euler algorithm.

The loops add J' multipliers. Redundant rows leave *self-stresses* open: sets of wrenches that balance by
themselves. Of all valid sets, the one of least norm is taken, by projecting those out. In that norm each
joint's moments are divided by its own arms; see engine/layout/bearing_stiffness.py.

The self-stresses' Gram matrix is banded but for the *hubs*: links that lie in many loops, as the first of a
row of bolts does. With their wrenches U it is B + U U', which is solved as [[B, U], [U', -1]].
"""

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


def weighted_wrench(w: Workspace, link: int, wrench: Six) -> Six:
    """A link's wrench as it counts in the norm."""
    tilting, turning = 1.0 / w.link_arms[2 * link], 1.0 / w.link_arms[2 * link + 1]
    axis, moment = joint_axis(w, link), angular(wrench)
    return join(
        add_scaled(scaled(moment, tilting), axis, (turning - tilting) * dot(moment, axis)), linear(wrench)
    )


def stress_entry(w: Workspace, stress: int, link: int) -> int:
    """Where a self-stress's wrench on a link is, or -1. Its band comes first, then its hubs backwards."""
    band, start, end = w.link_band[link], w.stress_place[stress], w.stress_place[stress + 1]
    entry = end + band if band < 0 else start + band - w.stress_band[2 * stress]
    return entry if start <= entry < end and w.stress_link[entry] == link else -1


def stress_at(w: Workspace, entry: int) -> Six:
    return six_at(w.stress_wrench, entry)


def store_self_stress(w: Workspace, cluster: int, earliest: int, latest: int) -> bool:
    """Store as the next self-stress the link wrenches of the multipliers in a range of loops."""
    stress, low, high = w.stress_count, w.link_count, w.loop_band[2 * latest + 1]
    for loop in range(earliest, latest + 1):
        low = min(low, w.loop_band[2 * loop])
    start, first_hub = w.stress_place[stress], w.cluster_hubs[cluster]
    end = start + high - low + w.cluster_hubs[cluster + 1] - first_hub
    if end > w.stress_capacity:
        return fail(w, OUT_OF_CAPACITY)
    w.stress_band[2 * stress], w.stress_band[2 * stress + 1], w.stress_place[stress + 1] = low, high, end
    for entry in range(start, end):
        band = low + entry - start
        w.stress_link[entry] = w.band_link[band] if band < high else w.hub_link[first_hub + end - 1 - entry]
        set_six(w.stress_wrench, entry, ZERO6)
    for loop in range(earliest, latest + 1):
        for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
            entry = stress_entry(w, stress, w.member_link[member])
            add_to_six(w.stress_wrench, entry, loop_wrench_on(w, loop, member), 1.0)
    for entry in range(start, end):
        link = w.stress_link[entry]
        set_six(
            w.stress_strain, entry, weighted_wrench(w, link, weighted_wrench(w, link, stress_at(w, entry)))
        )
    return True


def gram_row(w: Workspace, stress: int) -> int:
    """Where column 0 would be in a row of `gram`, which starts at its first overlap."""
    return w.gram_place[stress] - w.gram_first[stress]


def open_gram_row(w: Workspace, first: int) -> bool:
    """Make room for the next row, from a column on."""
    stress = w.stress_count
    w.gram_first[stress] = first
    w.gram_place[stress + 1] = w.gram_place[stress] + stress - first + 1
    return w.gram_place[stress + 1] <= 6 * w.stress_capacity or fail(w, OUT_OF_CAPACITY)


def close_gram_row(w: Workspace) -> None:
    """Replace that row by its part of the factors L D L', with the inverse of D on the diagonal."""
    stress = w.stress_count
    first, row = w.gram_first[stress], gram_row(w, stress)
    for other in range(first + 1, stress):
        total, other_row = w.gram[row + other], gram_row(w, other)
        for i in range(max(first, w.gram_first[other]), other):
            total -= w.gram[row + i] * w.gram[other_row + i]
        w.gram[row + other] = total
    pivot = diagonal = w.gram[row + stress]
    for other in range(first, stress):
        entry = w.gram[row + other] * w.gram[w.gram_place[other + 1] - 1]
        pivot -= entry * w.gram[row + other]
        w.gram[row + other] = entry
    pivot = min(pivot, diagonal) if diagonal < 0.0 else max(pivot, GRAM_ROUND_OFF * diagonal + TINY)
    w.gram[row + stress], w.stress_count = 1.0 / pivot, stress + 1


def add_band_row(w: Workspace) -> bool:
    """Add the row of B for the self-stress just stored."""
    first = stress = w.stress_count
    low = w.stress_band[2 * stress]
    while first > 0 and w.stress_band[2 * first - 1] > low:
        first -= 1
    if not open_gram_row(w, first):
        return False
    row, own = gram_row(w, stress), w.stress_place[stress] - low
    for other in range(first, stress + 1):
        total, start = 0.0, w.stress_place[other] - w.stress_band[2 * other]
        for band in range(max(low, w.stress_band[2 * other]), w.stress_band[2 * other + 1]):
            total += dot6(six_at(w.stress_strain, own + band), stress_at(w, start + band))
        w.gram[row + other] = total
    close_gram_row(w)
    return True


def add_hub_rows(w: Workspace, cluster: int, first: int) -> bool:
    """Add the rows of U' for a cluster's self-stresses from `first` on. Each counts as one with no wrench."""
    end = w.stress_count
    for i in range(6 * (w.cluster_hubs[cluster + 1] - w.cluster_hubs[cluster]) if end > first else 0):
        stress = w.stress_count
        w.stress_band[2 * stress] = w.stress_band[2 * stress + 1] = 0
        w.stress_place[stress + 1] = w.stress_place[stress]
        if not open_gram_row(w, first):
            return False
        row = gram_row(w, stress)
        for other in range(first, end):
            entry = w.stress_place[other + 1] - 1 - i // 6
            w.gram[row + other] = weighted_wrench(w, w.stress_link[entry], stress_at(w, entry))[i % 6]
        fill(w.gram, row + end, row + stress, 0.0)
        w.gram[row + stress] = -1.0
        close_gram_row(w)
    return True


def find_self_stresses(w: Workspace) -> bool:
    """Find the sets of joint wrenches that balance by themselves: one for each redundant row."""
    fill(w.unbalanced_effort, 0, w.freedom_count, 0.0)
    w.stress_count = 0
    for cluster in range(w.cluster_count if w.cluster_loops[w.cluster_count] > 0 else 0):
        first = w.stress_count
        for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
            for row in range(6):
                if w.row_freedom[6 * loop + row] < 0:
                    earliest = find_self_stress(w, loop, row)
                    if not (store_self_stress(w, cluster, earliest, loop) and add_band_row(w)):
                        return False
        if not add_hub_rows(w, cluster, first):
            return False
    return True


def remove_self_stress(w: Workspace) -> None:
    """Project the self-stresses Z out of `link_wrench`: F -= Z (Z' Z)^-1 Z' F, in the weighted norm."""
    amount = w.stress_amount
    for stress in range(w.stress_count):
        total, row = 0.0, gram_row(w, stress)
        for entry in range(w.stress_place[stress], w.stress_place[stress + 1]):
            total += dot6(six_at(w.stress_strain, entry), six_at(w.link_wrench, w.stress_link[entry]))
        for i in range(w.gram_first[stress], stress):
            total -= w.gram[row + i] * amount[i]
        amount[stress] = total
    for stress in range(w.stress_count):
        amount[stress] *= w.gram[w.gram_place[stress + 1] - 1]
    for stress in range(w.stress_count - 1, -1, -1):
        row = gram_row(w, stress)
        for i in range(w.gram_first[stress], stress):
            amount[i] -= w.gram[row + i] * amount[stress]
        for entry in range(w.stress_place[stress], w.stress_place[stress + 1]):
            add_to_six(w.link_wrench, w.stress_link[entry], stress_at(w, entry), -amount[stress])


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
