"""The joints' sites that are inside their bounds, as locks of dynamics/joint_locks.py.

Such a row is a multiple c of its cluster's independent rates, so only rows of one cluster can repeat each
other. Their forces f must supply the efforts e that the locks take: C' f = e. The least change of f that does
is C (C' C)^-1 e.
"""

from ..codes import HELD, STUCK
from ..dynamics.articulated_inertia import basis_offset
from ..dynamics.forward_dynamics import impose_motion
from ..dynamics.inertia_recursion import factor_clusters
from ..dynamics.inverse_dynamics import holding_effort
from ..float_limits import TINY
from ..matrices import sweep
from ..spatial_algebra import fill
from ..workspace import Workspace
from .site_laws import DEPENDENT_PIVOT


def row_rate(w: Workspace, cluster: int, entry: int, i: int) -> float:
    """The speed of a site's direction for a unit rate of the i-th independent freedom."""
    return w.site_arms[entry] * w.basis[basis_offset(w, cluster, i) + w.site_freedoms[entry]]


def own_mobility(w: Workspace, cluster: int, entry: int) -> float:
    """A direction's entry of W if its cluster's root were held: c' D^-1 c."""
    n, matrix, mobility = w.independent_count[cluster], w.cluster_matrix[cluster], 0.0
    for i in range(n):
        rate = row_rate(w, cluster, entry, i)
        for j in range(n if rate != 0.0 else 0):
            mobility += rate * w.inverse_mass[matrix + i * n + j] * row_rate(w, cluster, entry, j)
    return mobility


def add_lock(w: Workspace, cluster: int, entry: int) -> None:
    """Add a row to the Gram matrix, and to `lock_effort` what stops its imposed acceleration."""
    first, n, matrix = w.cluster_freedoms[cluster], w.independent_count[cluster], w.cluster_matrix[cluster]
    if w.lock_rows[cluster] == 0:
        fill(w.lock_gram, matrix, matrix + n * n, 0.0)
        fill(w.lock_effort, first, first + n, 0.0)
    w.lock_rows[cluster] += 1
    imposed = w.site_arms[entry] * w.imposed[w.site_freedoms[entry]]
    for i in range(n):
        rate = row_rate(w, cluster, entry, i)
        w.lock_effort[first + i] -= rate * imposed
        for j in range(n if rate != 0.0 else 0):
            w.lock_gram[matrix + i * n + j] += rate * row_rate(w, cluster, entry, j)


def sweep_locks(w: Workspace, cluster: int) -> int:
    """Returns how many of the cluster's locks are independent."""
    first, n, matrix = w.cluster_freedoms[cluster], w.independent_count[cluster], w.cluster_matrix[cluster]
    largest, count = TINY, 0
    for i in range(n):
        scale = w.freedom_scale[w.independent[first + i]]
        largest = max(largest, w.lock_gram[matrix + i * n + i] * scale * scale)
    for i in range(n):
        scale = w.freedom_scale[w.independent[first + i]]
        w.lock_rates[i] = DEPENDENT_PIVOT * largest / (scale * scale)
    sweep(w.lock_gram, matrix, n, w.lock_rates, w.lock_swept, first)
    for i in range(n):
        count += w.lock_swept[first + i]
    return count


def solve_locks(w: Workspace, cluster: int) -> None:
    """Replace the cluster's `lock_effort` e by (C' C)^-1 e."""
    first, n, matrix = w.cluster_freedoms[cluster], w.independent_count[cluster], w.cluster_matrix[cluster]
    for i in range(n):
        total = 0.0
        for j in range(n if w.lock_swept[first + i] else 0):
            if w.lock_swept[first + j]:
                total += w.lock_gram[matrix + i * n + j] * w.lock_effort[first + j]
        w.lock_rates[i] = total
    for i in range(n):
        w.lock_effort[first + i] = w.lock_rates[i]


def impose_locks(w: Workspace, cluster: int) -> None:
    """Add to `imposed` the independent accelerations with which the locked rows have none."""
    first = w.cluster_freedoms[cluster]
    solve_locks(w, cluster)
    for i in range(w.independent_count[cluster]):
        if w.status[w.independent[first + i]] != STUCK:  # which stays exactly still
            w.imposed[w.independent[first + i]] += w.lock_effort[first + i]


def lock_holding_rows(w: Workspace) -> bool:
    """Lock the rows that are inside their bounds and can move, and factor the inertia if that changes it."""
    for cluster in range(w.cluster_count):
        w.lock_rows[cluster] = 0
    w.spare_rows = 0
    for i in range(w.active_count):
        site = w.active[i]
        for entry in range(3 * site, 3 * site + (0 if w.at_bound[site] else w.site_size[site])):
            w.spare_rows += 1
            if w.entry_moves[entry]:
                add_lock(w, w.link_cluster[w.site_link[site]], entry)
    if w.spare_rows == 0 and not w.is_locked:
        return True
    has_changed = False
    for cluster in range(w.cluster_count):
        count = sweep_locks(w, cluster) if w.lock_rows[cluster] > 0 else 0
        before = w.lock_count[cluster] if w.is_locked else 0
        has_changed = has_changed or count != before or 0 < count < w.independent_count[cluster]
        w.lock_count[cluster], w.spare_rows = count, w.spare_rows - count
    if not has_changed:
        return True
    for cluster in range(w.cluster_count):
        if w.lock_count[cluster] > 0:
            impose_locks(w, cluster)
    return factor_again(w, True)


def factor_again(w: Workspace, locks: bool) -> bool:
    if not factor_clusters(w, True, locks):
        return False
    impose_motion(w)
    return True


def find_lock_efforts(w: Workspace, cluster: int) -> None:
    """From the reactions: what each independent freedom needs beyond its `effort`."""
    i = w.cluster_freedoms[cluster]
    for link in range(w.cluster_links[cluster], w.cluster_links[cluster + 1]):
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            if w.solved_in[k] < 0 and w.status[k] != HELD:
                w.lock_effort[i] = holding_effort(w, link, k)
                i += 1


def share_lock_efforts(w: Workspace) -> bool:
    """Let the locked rows' forces take those over. True if any is in a loop, whose reactions then change."""
    is_in_loop = False
    for cluster in range(w.cluster_count):
        if w.lock_count[cluster] > 0:
            find_lock_efforts(w, cluster)
            solve_locks(w, cluster)
            is_in_loop = is_in_loop or w.cluster_loops[cluster] < w.cluster_loops[cluster + 1]
    for i in range(w.active_count):
        site = w.active[i]
        cluster = w.link_cluster[w.site_link[site]]
        for entry in range(3 * site, 3 * site + (0 if w.at_bound[site] else w.site_size[site])):
            for j in range(w.independent_count[cluster] if w.entry_moves[entry] else 0):
                share = w.lock_effort[w.cluster_freedoms[cluster] + j]
                w.site_force[entry] += row_rate(w, cluster, entry, j) * share
    return is_in_loop
