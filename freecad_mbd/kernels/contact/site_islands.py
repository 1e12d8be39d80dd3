"""Islands: the groups of active sites whose forces move each other, and which are solved apart.

A force moves only the tree of clusters on which it acts, so the Delassus matrix has a block for each set of
trees that closed contacts join. The solver sees one island at a time: that of the last `enter_island`.
"""

from ..array_types import Floats
from ..codes import NORMAL
from ..spatial_algebra import ZERO3, set_vec, vec_at
from ..workspace import Workspace
from .unilateral import is_active, is_in_joint


def leader_of(w: Workspace, cluster: int) -> int:
    """The cluster that stands for all that are joined to this one (union-find)."""
    while w.cluster_leader[cluster] != cluster:
        w.cluster_leader[cluster] = w.cluster_leader[w.cluster_leader[cluster]]
        cluster = w.cluster_leader[cluster]
    return cluster


def join_trees(w: Workspace) -> None:
    for cluster in range(w.cluster_count):
        root = w.cluster_root[cluster]
        w.cluster_leader[cluster] = cluster if root == 0 else w.cluster_leader[w.body_cluster[root]]
        w.cluster_island[cluster] = -1
    for pair in range(w.pair_count):
        A, B, site = w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1], w.pair_site[pair]
        if A != 0 and B != 0 and w.site_kind[site] == NORMAL and is_active(w, site):
            w.cluster_leader[leader_of(w, w.body_cluster[A])] = leader_of(w, w.body_cluster[B])


def cluster_of(w: Workspace, site: int) -> int:
    """One that the site of a joint or a contact moves."""
    if is_in_joint(w, site):
        return w.link_cluster[w.site_link[site]]
    pair = w.site_pair[site]
    return w.body_cluster[max(w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1])]


def count_islands(w: Workspace, as_one: bool) -> None:
    """Find each site's island, or -1, and where each island's run of `active` ends."""
    join_trees(w)
    w.site_island_count = w.active_count = 0
    for site in range(w.site_count):
        if not is_active(w, site):
            w.site_island[site] = -1
            set_vec(w.site_force, site, ZERO3)
            continue
        leader = 0 if as_one else leader_of(w, cluster_of(w, site))
        if w.cluster_island[leader] < 0:
            w.cluster_island[leader], w.island_sites[w.site_island_count] = w.site_island_count, 0
            w.site_island_count += 1
        w.site_island[site] = w.cluster_island[leader]
        w.island_sites[w.site_island[site]] += 1
    for island in range(w.site_island_count):
        w.active_count += w.island_sites[island]
        w.island_sites[island] = w.active_count
    w.island_sites[w.site_island_count] = w.active_count


def list_islands(w: Workspace, as_one: bool) -> None:
    """List the active sites by islands, or all `as_one`, and give each direction a row of its island."""
    count_islands(w, as_one or w.segment_count > 0 or w.part_count > 0)
    for site in range(w.site_count - 1, -1, -1):
        if w.site_island[site] >= 0:
            w.island_sites[w.site_island[site]] -= 1
            w.active[w.island_sites[w.site_island[site]]] = site
    block = responses = w.most_rows = 0
    for island in range(w.site_island_count):
        rows = 0
        for i in range(w.island_sites[island], w.island_sites[island + 1]):
            w.site_row[w.active[i]] = rows
            rows += w.site_size[w.active[i]]
        for i in range(w.island_sites[island], w.island_sites[island + 1]):
            for term in range(w.site_terms[w.active[i]], w.site_terms[w.active[i] + 1]):
                w.term_responses[term] = responses
                responses += rows
        w.island_block[island], w.most_rows = block, max(w.most_rows, rows)
        block += rows * rows
    w.island, w.island_size, w.row_count, w.is_recursive = -1, 0, 0, 0
    if w.site_island_count > 0:
        enter_island(w, 0)


def enter_island(w: Workspace, island: int) -> None:
    """Make its sites and rows those of the problem that the solver sees."""
    if island == w.island:
        return
    first, rows = w.island_sites[island], 0
    w.island, w.block, w.island_size = island, w.island_block[island], w.island_sites[island + 1] - first
    for i in range(w.island_size):
        site = w.island_site[i] = w.active[first + i]
        for direction in range(w.site_size[site]):
            w.row_entry[rows] = 3 * site + direction
            rows += 1
    w.row_count = rows


def copy_island(w: Workspace, source: Floats, target: Floats) -> None:
    """Copy the vectors of the island's sites."""
    for i in range(w.island_size):
        set_vec(target, w.island_site[i], vec_at(source, w.island_site[i]))


def clear_island(w: Workspace, vectors: Floats) -> None:
    for i in range(w.island_size):
        set_vec(vectors, w.island_site[i], ZERO3)
