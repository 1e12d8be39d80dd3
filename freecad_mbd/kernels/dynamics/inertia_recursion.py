"""From the leaves to the ground: each cluster is reduced, and passes on the inertia that its joints leave."""

from ..kinematics.forward_kinematics import is_weld
from ..spatial_algebra import (
    Six,
    Vec,
    add_scaled6,
    add_to_six,
    dot,
    six_at,
    wrench_from,
)
from ..workspace import Workspace
from .articulated_inertia import (
    find_basis,
    find_body_inertias,
    reduce_cluster,
    reduce_lone_joint,
    root_offset,
)
from .joint_locks import lock_cluster


def passed_row(w: Workspace, cluster: int, body: int, row: int, offset: Vec) -> Six:
    """A row of I - U D^-1 U' for the I of a body, as a wrench about the origin of the root's cluster."""
    first, entries = w.cluster_freedoms[cluster], six_at(w.articulated_inertia, 6 * body + row)
    for i in range(first, first + w.independent_count[cluster]):
        entries = add_scaled6(entries, six_at(w.root_gain, i), -w.root_coupling[6 * i + row])
    return wrench_from(entries, offset)


def pass_inertia_to_root(w: Workspace, cluster: int) -> None:
    """Add sum of I - U D^-1 U' to the root's articulated inertia, shifted to its cluster's origin."""
    root, offset, inertia = w.cluster_root[cluster], root_offset(w, cluster), w.articulated_inertia
    source = w.link_to[w.cluster_links[cluster]]
    moment, mass = 0.5 * w.inertia_size[2 * source], 0.5 * w.inertia_size[2 * source + 1]
    for link in range(w.cluster_links[cluster] + 1, w.cluster_tree_end[cluster]):
        body = w.link_to[link]
        for i in range(36):  # the sum goes in the ground's slot, which is spare
            inertia[i] = inertia[36 * source + i] + inertia[36 * body + i]
        moment += 0.5 * w.inertia_size[2 * body]
        mass, source = mass + 0.5 * w.inertia_size[2 * body + 1], 0
    at = 36 * source
    mass = max(mass, (inertia[at + 21] + inertia[at + 28] + inertia[at + 35]) / 3.0)
    moment = max(moment, inertia[at] + inertia[at + 7] + inertia[at + 14])
    w.inertia_size[2 * root] += moment + mass * dot(offset, offset)
    w.inertia_size[2 * root + 1] += mass
    # The columns are shifted as the rows are: each angular row gains the offset crossed with the linear rows.
    x, y, z = offset
    X = passed_row(w, cluster, source, 3, offset)
    Y = passed_row(w, cluster, source, 4, offset)
    Z = passed_row(w, cluster, source, 5, offset)
    about_x = add_scaled6(add_scaled6(passed_row(w, cluster, source, 0, offset), Z, y), Y, -z)
    about_y = add_scaled6(add_scaled6(passed_row(w, cluster, source, 1, offset), X, z), Z, -x)
    about_z = add_scaled6(add_scaled6(passed_row(w, cluster, source, 2, offset), Y, x), X, -y)
    add_to_six(inertia, 6 * root, about_x, 1.0)
    add_to_six(inertia, 6 * root + 1, about_y, 1.0)
    add_to_six(inertia, 6 * root + 2, about_z, 1.0)
    add_to_six(inertia, 6 * root + 3, X, 1.0)
    add_to_six(inertia, 6 * root + 4, Y, 1.0)
    add_to_six(inertia, 6 * root + 5, Z, 1.0)


def weld_inertia_to_root(w: Workspace, cluster: int) -> None:
    """The same for a weld, which passes all of it on, about the same origin."""
    root, body = w.cluster_root[cluster], w.link_to[w.cluster_links[cluster]]
    w.is_lone_joint[cluster], w.independent_count[cluster], w.idle_count[cluster] = 1, 0, 0
    for row in range(6 if root != 0 else 0):
        add_to_six(w.articulated_inertia, 6 * root + row, six_at(w.articulated_inertia, 6 * body + row), 1.0)
    for i in range(2 if root != 0 else 0):
        w.inertia_size[2 * root + i] += w.inertia_size[2 * body + i]


def factor_inertia(w: Workspace) -> bool:
    """Reduce every cluster, leaves first. False if one has too many independent freedoms."""
    return factor_clusters(w, True, False)


def factor_clusters(w: Workspace, bends: bool, locks: bool) -> bool:
    find_body_inertias(w)
    w.is_locked = 0
    for cluster in range(w.cluster_count - 1, -1, -1):
        if is_weld(w, cluster) and w.part_count == 0:
            weld_inertia_to_root(w, cluster)
            continue
        w.is_lone_joint[cluster] = 1 if reduce_lone_joint(w, cluster) else 0
        if not w.is_lone_joint[cluster]:
            if not find_basis(w, cluster, bends):
                return False
            reduce_cluster(w, cluster)
        if w.site_count > 0 and locks and w.lock_count[cluster] > 0:
            lock_cluster(w, cluster)
            w.is_locked = 1
        if w.cluster_root[cluster] != 0:
            pass_inertia_to_root(w, cluster)
    return True
