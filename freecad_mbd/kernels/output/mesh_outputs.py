"""The loads of gears, belts and gearboxes in a row of results.

A mesh's joint carries the part of its load that reverses with the torque. The rest is an effort on the
freedom that parts the wheels: spread * max(|tooth force|, least load). Where that does no work and no
friction feels it, it changes only the reactions, and is added here. Elsewhere it is a SEPARATION site.
"""

from ..codes import BELT, GEARBOX, HELD, MESH_COLUMNS
from ..dynamics.inverse_dynamics import find_reactions, joint_axis, motion_effort, remove_self_stress
from ..spatial_algebra import ZERO3, add, angular, dot, join, linear, six_at, unit
from ..workspace import Workspace
from .columns import link_column
from .contact_outputs import DETERMINED
from .indeterminate_channels import mark_wrench

# Redundant meshes share their load anew as it is added. That ends at this fraction of the largest load.
SETTLED, MAX_ROUNDS = 1e-12, 100


def mesh_effort(w: Workspace, mesh: int, which: int) -> float:
    """The work of a mesh's wrench in its first geared motion, its second, or its parting."""
    link = w.mesh_link[mesh]
    return motion_effort(w, link, w.mesh_motions[3 * mesh + which], six_at(w.link_wrench, link))


def tooth_force(w: Workspace, mesh: int) -> float:
    """Along the second pitch circle, and forwards on the second wheel; for a belt, tight less slack."""
    first, second = w.mesh_weights[2 * mesh], w.mesh_weights[2 * mesh + 1]
    return first * mesh_effort(w, mesh, 0) + second * mesh_effort(w, mesh, 1)


def mesh_load(w: Workspace, mesh: int) -> float:
    """The size of the tooth force, or the sum of a belt's tensions."""
    if w.mesh_release[mesh] >= 0 and w.status[w.mesh_release[mesh]] != HELD:
        return 0.0
    return max(abs(tooth_force(w, mesh)), w.mesh_least_load[mesh])


def add_separating_forces(w: Workspace) -> None:
    """Add them to `effort` and to the reactions."""
    for mesh in range(w.mesh_count):
        w.mesh_load[mesh] = 0.0
    for _ in range(MAX_ROUNDS if w.stress_count > 0 else 1):
        largest = change = 0.0
        for mesh in range(w.mesh_count):
            if w.mesh_spread[mesh] != 0.0:
                load, k = mesh_load(w, mesh), w.motion_freedom[w.mesh_motions[3 * mesh + 2]]
                w.effort[k] += w.mesh_spread[mesh] * (load - w.mesh_load[mesh])
                largest, change = max(largest, load), max(change, abs(load - w.mesh_load[mesh]))
                w.mesh_load[mesh] = load
        if change <= SETTLED * largest:
            return
        find_reactions(w, 1.0)
        remove_self_stress(w)


def mark_meshes(w: Workspace) -> None:
    """Where a mesh's load is statically indeterminate, so is all that follows from it."""
    for mesh in range(w.mesh_count):
        link, column = w.mesh_link[mesh], w.mesh_column + MESH_COLUMNS * mesh
        if w.undetermined[link_column(w, link)] or w.undetermined[link_column(w, link) + 6]:
            w.undetermined[column] = w.undetermined[column + 1] = 1
            if w.mesh_kind[mesh] == GEARBOX:
                w.undetermined[column + 3] = 1
            elif w.mesh_spread[mesh] != 0.0:
                apart = unit(linear(six_at(w.motion_twist, w.mesh_motions[3 * mesh + 2])))
                mark_wrench(w, link, join(ZERO3, apart), DETERMINED)


def write_meshes(w: Workspace) -> None:
    """mesh_arrays.py names the columns."""
    row = w.output_row
    for mesh in range(w.mesh_count):
        link, column = w.mesh_link[mesh], w.mesh_column + MESH_COLUMNS * mesh
        one, other = w.q[w.mesh_flanks[2 * mesh]], w.q[w.mesh_flanks[2 * mesh + 1]]
        row[column + 2] = w.mesh_play[2 * mesh] * one + w.mesh_play[2 * mesh + 1] * other
        if w.mesh_kind[mesh] == GEARBOX:
            inlet = w.freedom_borrower[w.motion_freedom[w.mesh_motions[3 * mesh]]]
            first, second = angular(six_at(w.link_wrench, inlet)), angular(six_at(w.link_wrench, link))
            row[column], row[column + 1] = dot(first, joint_axis(w, inlet)), dot(second, joint_axis(w, link))
            row[column + 3] = -dot(add(first, second), joint_axis(w, inlet))
        elif w.mesh_kind[mesh] == BELT:
            total, difference = mesh_load(w, mesh), abs(tooth_force(w, mesh))
            row[column], row[column + 1] = 0.5 * (total + difference), 0.5 * max(total - difference, 0.0)
        else:
            ratio = abs(w.motion_ratio[w.mesh_motions[3 * mesh + 2]])
            row[column] = w.mesh_tangential[2 * mesh] * mesh_effort(w, mesh, 0)
            row[column] += w.mesh_tangential[2 * mesh + 1] * mesh_effort(w, mesh, 1)
            row[column + 1] = mesh_effort(w, mesh, 2) / ratio
            row[column + 3] = ratio * (one + other)
