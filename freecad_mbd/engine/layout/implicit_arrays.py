"""The implicit method's arrays, which most runs never need."""

from __future__ import annotations

import numpy as np

from ...kernels import codes
from ...kernels.workspace import Workspace
from ...kernels.workspace import array_shapes as shapes
from ...kernels.workspace.tangent_fields import ONCE_ORDERED, PART_ROWS, SKYLINE, TIE_PAIRS, TIES
from .allocation import Fields, allocate, starts_of
from .radau_table import radau_table

FEW_TREES = 4  # are left in their order


def implicit_fields(w: Workspace) -> Fields:
    """Those that the kernels last asked for."""
    if not len(getattr(w, "radau_table", ())):
        fields = allocate({shapes.ONCE_IMPLICIT: 1, shapes.STATES: w.state_count}, shapes.ONCE_IMPLICIT)
        return fields | {"radau_table": radau_table()}
    if w.takes_differences:
        counts = {shapes.STATES: w.state_count, shapes.CORE: w.core_count}
        return allocate(counts, shapes.CORE) | {"core_capacity": w.core_count}
    if w.tie_count > w.tie_capacity:
        ends = starts_of(range(1, w.tie_count + 1))
        counts = {TIES: w.tie_count, TIE_PAIRS: ends[-1], shapes.FREEDOMS: w.freedom_count}
        fields = allocate(counts, TIES) | allocate(counts, TIE_PAIRS)
        return fields | {"tie_ends": ends, "tie_capacity": w.tie_count}
    if w.has_row_order:
        entries = int(w.row_ends[w.skyline_rows])
        return allocate({SKYLINE: entries}) | {"skyline_capacity": entries}
    counts = {shapes.BODIES: w.body_count, shapes.CLUSTERS: w.cluster_count, shapes.FREEDOMS: w.freedom_count}
    counts |= {ONCE_ORDERED: 1, PART_ROWS: int(np.diff(w.part_coordinates).max(initial=0))}
    clusters = np.repeat(range(w.cluster_count), np.diff(w.cluster_freedoms))
    arrays = allocate(counts, ONCE_ORDERED) | allocate(counts, PART_ROWS)
    return arrays | _order(w) | {"freedom_cluster": clusters, "has_row_order": 1}


def _order(w: Workspace) -> Fields:
    tree_of = list(range(w.cluster_count))  # by its first cluster
    for cluster, root in enumerate(w.cluster_root):
        tree_of[cluster] = tree_of[w.body_cluster[root]] if root else cluster
    trees = np.array([*tree_of, -1])
    has_two_ends = np.isin(w.force_kind, (codes.LINE, codes.BUSHING))
    ends = np.r_[np.reshape(w.force_bodies, (-1, 2))[has_two_ends], np.reshape(w.pair_bodies, (-1, 2))]
    coupled = trees[np.array(w.body_cluster)[ends.astype(int)]]
    first, second = coupled[coupled.min(axis=1) >= 0].T
    rank = np.arange(w.cluster_count)
    if len(set(tree_of)) > FEW_TREES and len(first):
        from scipy.sparse import csgraph, csr_matrix

        graph = csr_matrix((np.ones(len(first)), (first, second)), shape=(len(rank),) * 2)
        rank = np.argsort(csgraph.reverse_cuthill_mckee(graph))
    reach = rank.copy()
    np.minimum.at(reach, np.r_[first, second], rank[np.r_[second, first]])
    return {
        "ordered_cluster": np.argsort(rank[tree_of], kind="stable"),
        "cluster_reach": np.argsort(rank)[reach[tree_of]],
    }
