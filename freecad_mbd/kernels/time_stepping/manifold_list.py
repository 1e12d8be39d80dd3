"""Manifolds: groups of constraints that all depend on one twist, so that they are summed before projecting.

| Kind | Its twist | Its item |
|---|---|---|
| OF_SOLIDS | That of its first body less its second's, at its origin | The pair of solids |
| OF_ELEMENT | The same | The force element |
| OF_SITE | No spin, and a site's velocity. A contact's has its friction's too | The site |
| OF_RATE | No spin, and the rate of a freedom along x | The freedom |
| OF_STRAIN | The same for a flexible body's strain | Its elastic coordinate |

Its Jacobian is a block for each node that moves it: the twists for that node's six quasi-velocities.
"""

from ..array_types import Floats
from ..block_algebra import add_scaled_row, as_row, as_six, column_at, combination
from ..codes import NORMAL, TANGENTIAL
from ..contact.unilateral import apply_at_site, site_motion
from ..faults import fail
from ..kinematics.forward_kinematics import body_twist_at, from_origin
from ..nonsmooth.stick_slip import is_on_profile
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Six,
    Vec,
    add_scaled6,
    add_to_six,
    axis_vector,
    cross,
    dot,
    dot6,
    fill,
    join,
    linear,
    matrix_times,
    set_six,
    set_vec,
    six_at,
    twist_at,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from ..workspace.stepping_fields import NEEDS_ROOM
from .quasi_velocities import node_on_path, path_length
from .strains import apply_at_strain, strain_rate

OF_SOLIDS, OF_ELEMENT, OF_SITE, OF_RATE, OF_STRAIN = range(5)
# Kinds of constraint: rigid or compliant contact, stop or cable; a joint's friction; the separating force of
# a mesh; and the implicit part of a spring or damper.
RIGID, COMPLIANT, RUBBING, SEPARATING, ELASTIC = range(5)
# A mobility below these fractions of the whole mass's, and of its manifold's, is round-off.
LEAST_MOBILITY, LEAST_NORMAL_MOBILITY = 1e-12, 1e-10
# A contact with less than this fraction of them is near a dead centre, where the least error in its gap would
# throw the mechanism. It may overlap by so many contact tolerances before it acts.
WEAK, WEAK_SLACK = 1e-4, 2.0


def add_manifold(w: Workspace, kind: int, item: int, first: int, second: int, origin: Vec) -> bool:
    """Start a manifold, with no constraints yet."""
    m = w.manifold_count
    if m == w.manifold_capacity:
        return fail(w, NEEDS_ROOM)
    w.manifold_kind[m], w.manifold_item[m] = kind, item
    w.manifold_bodies[2 * m], w.manifold_bodies[2 * m + 1] = first, second
    set_vec(w.manifold_origin, m, origin)
    w.manifold_constraints[m + 1], w.manifold_count = w.constraint_count, m + 1
    return True


def add_constraint(
    w: Workspace, kind: int, direction: Six, arm: Vec, gap: float, law: Vec, soft: Vec
) -> bool:
    """Add an open, unloaded constraint to the last manifold."""
    c = w.constraint_count
    if c == w.constraint_capacity:
        return fail(w, NEEDS_ROOM)
    w.constraint_kind[c], w.constraint_gap[c], w.constraint_slack[c] = kind, gap, 0.0
    set_six(w.constraint_direction, c, direction)
    set_vec(w.constraint_arm, c, arm)
    set_vec(w.constraint_law, c, law)
    set_vec(w.constraint_compliance, c, soft)
    set_vec(w.constraint_swerve, c, ZERO3)
    set_vec(w.constraint_force, c, ZERO3)
    set_vec(w.constraint_blow, c, ZERO3)
    set_vec(w.constraint_surplus, c, ZERO3)
    set_vec(w.friction_impulse, c, ZERO3)
    w.constraint_bend[c] = w.constraint_load[c] = w.normal_impulse[c] = w.constraint_approach[c] = 0.0
    w.constraint_is_closed[c] = w.constraint_has_past[c] = 0
    w.constraint_slides[c] = w.constraint_is_awaited[c] = 0
    w.constraint_count = w.manifold_constraints[w.manifold_count] = c + 1
    return True


def add_slack(w: Workspace, c: int, slack: float) -> None:
    """Widen a gap until the constraints are listed again."""
    w.constraint_slack[c] += slack
    w.constraint_gap[c] += slack


def is_contact(w: Workspace, c: int) -> bool:
    """Whether a constraint has a gap."""
    return w.constraint_kind[c] <= COMPLIANT


def has_friction_site(w: Workspace, site: int) -> bool:
    return w.site_kind[site] == NORMAL and site + 1 < w.site_count and w.site_kind[site + 1] == TANGENTIAL


def has_shapes(w: Workspace, m: int) -> bool:
    """Whether it is of solids or outlines, which are never drawn exactly."""
    return m < w.solid_manifolds or (w.manifold_kind[m] == OF_SITE and is_on_profile(w, w.manifold_item[m]))


def manifold_motion(w: Workspace, m: int, rates: Floats, twists: Floats) -> Six:
    """A manifold's twist, or without its bias its acceleration, from those of the freedoms and bodies."""
    item = w.manifold_item[m]
    if w.manifold_kind[m] == OF_RATE:
        return 0.0, 0.0, 0.0, rates[item], 0.0, 0.0
    if w.manifold_kind[m] == OF_STRAIN:
        return 0.0, 0.0, 0.0, w.strain_travel[item] * strain_rate(w, item, rates), 0.0, 0.0
    if w.manifold_kind[m] == OF_SITE:
        x, y, z = site_motion(w, item, rates, twists)
        if has_friction_site(w, item):
            y, z, _ = site_motion(w, item + 1, rates, twists)
        return 0.0, 0.0, 0.0, x, y, z
    origin = vec_at(w.manifold_origin, m)
    first = body_twist_at(w, twists, w.manifold_bodies[2 * m], origin)
    return add_scaled6(first, body_twist_at(w, twists, w.manifold_bodies[2 * m + 1], origin), -1.0)


def apply_at_manifold(w: Workspace, m: int, wrench: Six) -> None:
    """Add a manifold's wrench to `effort` and `contact_wrench`."""
    item = w.manifold_item[m]
    if w.manifold_kind[m] == OF_RATE:
        w.effort[item] += wrench[3]
    elif w.manifold_kind[m] == OF_STRAIN:
        apply_at_strain(w, item, w.strain_travel[item] * wrench[3])
    elif w.manifold_kind[m] == OF_SITE:
        apply_at_site(w, item, linear(wrench) if w.site_kind[item] != NORMAL else (wrench[3], 0.0, 0.0))
        if has_friction_site(w, item):
            apply_at_site(w, item + 1, (wrench[4], wrench[5], 0.0))
    else:
        for end in range(2):
            body = w.manifold_bodies[2 * m + end]
            p_CQ = from_origin(w, w.body_cluster[body], vec_at(w.manifold_origin, m))
            add_to_six(w.contact_wrench, body, wrench_from(wrench, p_CQ), 1.0 - 2.0 * end)


def block_of(w: Workspace, m: int, node: int) -> int:
    """The last manifold's block for a node, which is added, empty, if it is new."""
    end = w.manifold_blocks[m + 1]
    for block in range(w.manifold_blocks[m], end):
        if w.block_node[block] == node:
            return block
    w.block_node[end], w.manifold_blocks[m + 1] = node, end + 1
    fill(w.block_jacobian, 36 * end, 36 * end + 36, 0.0)
    return end


def project_bodies(w: Workspace, m: int) -> None:
    """Find the Jacobian of a manifold between two bodies."""
    for end in range(2):
        body = w.manifold_bodies[2 * m + end]
        cluster = w.body_cluster[body]
        p_CQ = from_origin(w, cluster, vec_at(w.manifold_origin, m))
        for entry in range(path_length(w, cluster)):
            block, source = block_of(w, m, node_on_path(w, cluster, entry)), w.body_blocks[body] + entry
            for j in range(6):
                twist = twist_at(six_at(w.quasi_twist, 6 * source + j), p_CQ)
                add_to_six(w.block_jacobian, 6 * block + j, twist, 1.0 - 2.0 * end)


def add_to_column(w: Workspace, m: int, node: int, column: int, values: Six, factor: float) -> None:
    start = 36 * block_of(w, m, node) + column
    for j in range(6):
        w.block_jacobian[start + 6 * j] += factor * values[j]


def project_unit_force(w: Workspace, m: int, axis: int) -> None:
    """Find the Jacobian along one axis from the work of a unit force. The loads must be zero, and stay so."""
    apply_at_manifold(w, m, join(ZERO3, axis_vector(axis)))
    for cluster in range(w.cluster_count):
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            for entry in range(path_length(w, cluster) if w.effort[k] != 0.0 else 0):
                rates = six_at(w.quasi_rate, w.freedom_blocks[k] + entry)
                add_to_column(w, m, node_on_path(w, cluster, entry), 3 + axis, rates, w.effort[k])
            w.effort[k] = 0.0
    for body in range(w.body_count):
        wrench, cluster = six_at(w.contact_wrench, body), w.body_cluster[body]
        for entry in range(path_length(w, cluster) if dot6(wrench, wrench) > 0.0 else 0):
            works = matrix_times(w.quasi_twist, w.body_blocks[body] + entry, wrench)
            add_to_column(w, m, node_on_path(w, cluster, entry), 3 + axis, works, 1.0)
        set_six(w.contact_wrench, body, ZERO6)


def mobility_along(w: Workspace, m: int, wrench: Six) -> float:
    """The speed along a wrench that a unit impulse of it gives, 1/kg."""
    total = 0.0
    for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
        works = as_six(combination(w.block_works, block, wrench))
        total += dot6(works, works)
    return total


def find_mobilities(w: Workspace, m: int) -> None:
    """Find how easily a manifold moves, at the worse of its first and last points, and each normal."""
    first, end = w.manifold_constraints[m], w.manifold_constraints[m + 1]
    mobility = 0.0
    for c in (first, end - 1):
        total, arm = 0.0, vec_at(w.constraint_arm, c)
        for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            for j in range(6):
                velocity = linear(twist_at(six_at(w.block_jacobian, 6 * block + j), arm))
                total += dot(velocity, velocity) / 3.0
        mobility = max(mobility, total)
    least = LEAST_MOBILITY / w.total_mass
    w.manifold_mobility[m] = mobility if mobility > least else 1.0 / w.total_mass
    w.manifold_has_response[m] = 0
    for c in range(first, end):
        w.constraint_masses[2 * c] = 0.0
        along = mobility_along(w, m, six_at(w.constraint_direction, c))
        w.constraint_mobility[c] = along if along > max(least, LEAST_NORMAL_MOBILITY * mobility) else 0.0
        if (
            w.constraint_kind[c] == RIGID
            and along < WEAK * max(mobility, 1.0 / w.total_mass)
            and has_shapes(w, m)
        ):
            add_slack(w, c, WEAK_SLACK * w.contact_tolerance)


def find_jacobians(w: Workspace) -> bool:
    """Project all manifolds on the quasi-velocities."""
    fill(w.effort, 0, w.freedom_count, 0.0)
    fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)
    for m in range(w.manifold_count):
        w.manifold_blocks[m + 1] = w.manifold_blocks[m]
        if w.manifold_blocks[m] + w.node_count > w.block_capacity:
            return fail(w, NEEDS_ROOM)
        if w.manifold_kind[m] <= OF_ELEMENT:
            project_bodies(w, m)
        else:
            for axis in range(3 if w.manifold_kind[m] == OF_SITE else 1):
                project_unit_force(w, m, axis)
        for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            for i in range(6):
                set_six(w.block_works, 6 * block + i, column_at(w.block_jacobian, block, i))
        find_mobilities(w, m)
    return True


def twist_from(w: Workspace, m: int, z: Floats) -> Six:
    """The twist that some quasi-velocities give a manifold."""
    twist = as_row(ZERO6)
    for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
        part = combination(w.block_jacobian, block, six_at(z, w.block_node[block]))
        twist = add_scaled_row(twist, part, 1.0)
    return as_six(twist)


def normal_of(w: Workspace, c: int) -> Vec:
    return vec_at(w.constraint_direction, 2 * c + 1)


def along_normal(w: Workspace, c: int, twist: Six) -> float:
    return dot6(six_at(w.constraint_direction, c), twist)


def along_surface(w: Workspace, c: int, twist: Six) -> Vec:
    """The part of a constraint's velocity that friction resists: all of it, if it has no normal."""
    x, y, z = linear(twist_at(twist, vec_at(w.constraint_arm, c)))
    a, b, d = normal_of(w, c)
    speed = a * x + b * y + d * z
    return x - speed * a, y - speed * b, z - speed * d


def force_at(arm: Vec, force: Vec) -> Six:
    return join(cross(arm, force), force)


def manifold_with(w: Workspace, kind: int, item: int, start: int) -> int:
    """The manifold of an item, or -1. They keep their order, so it is sought from `start` on."""
    if kind == OF_SOLIDS:  # their pairs ascend
        m = start if start < w.solid_manifolds and w.manifold_item[start] <= item else 0
        while m < w.solid_manifolds and w.manifold_item[m] < item:
            m += 1
        return m if m < w.solid_manifolds and w.manifold_item[m] == item else -1
    for i in range(w.manifold_count):
        m = (start + i) % w.manifold_count
        if w.manifold_item[m] == item and w.manifold_kind[m] == kind:
            return m
    return -1
