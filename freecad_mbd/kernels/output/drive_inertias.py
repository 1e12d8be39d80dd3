"""The inertia that each drive feels while the others hold still."""

from ..dynamics.forward_dynamics import reflected_inertia
from ..dynamics.inertia_recursion import factor_inertia
from ..spatial_algebra import dot6, matrix_times, six_at
from ..workspace import Workspace
from .carried_outputs import inertia_on_cables
from .columns import INERTIA, freedom_column


def is_on_firm_base(w: Workspace, cluster: int) -> bool:
    """Whether a cluster is one link, and neither that nor anything that carries it can give way."""
    if w.cluster_links[cluster + 1] > w.cluster_links[cluster] + 1:
        return False
    while cluster < w.cluster_count and w.independent_count[cluster] == 0:
        cluster = w.body_cluster[w.cluster_root[cluster]]
    return cluster == w.cluster_count


def write_drive_inertias(w: Workspace) -> None:
    """On a firm base it is S' I S, for the child's articulated inertia. Spoils the last evaluation."""
    if w.is_locked:  # it is that with the stuck joints free
        factor_inertia(w)
    is_plain = w.part_count == 0 and w.segment_count == 0 and not w.adds_virtual_mass
    for cluster in range(w.cluster_count):
        child = w.link_to[w.cluster_links[cluster]]
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            if w.drive_program[k] < 0:
                continue
            if is_plain and is_on_firm_base(w, cluster):
                S = six_at(w.freedom_twist, k)
                inertia = dot6(S, matrix_times(w.articulated_inertia, child, S)) + w.rotor_inertia[k]
            else:
                inertia = reflected_inertia(w, k)
                if w.segment_count > 0:
                    inertia += inertia_on_cables(w)
            w.output_row[freedom_column(w, k) + INERTIA] = inertia
