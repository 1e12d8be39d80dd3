"""Locking some motions of a cluster within the articulated-body algorithm, as stuck joints do.

The locks C y = 0 on a cluster's independent rates y may repeat each other, so they are given by their Gram
matrix C' C, swept. Each swept index i then stands for one lock: y_i = sum of gram_ij y_j over the unswept j.
"""

from ..spatial_algebra import ZERO6, add_scaled6, fill, set_six, six_at
from ..workspace import Workspace


def lock_entry(w: Workspace, cluster: int, i: int, j: int) -> float:
    """Entry j of the lock for the swept index i."""
    if w.lock_swept[w.cluster_freedoms[cluster] + j]:
        return 1.0 if i == j else 0.0
    return -w.lock_gram[w.cluster_matrix[cluster] + i * w.independent_count[cluster] + j]


def apply_lock(w: Workspace, cluster: int, lock: int) -> None:
    """D^-1 loses p p' / c' p, for the lock c and p = D^-1 c."""
    n, matrix, p = w.independent_count[cluster], w.cluster_matrix[cluster], w.lock_rates
    mobility = 0.0
    for i in range(n):
        p[i] = 0.0
    for j in range(n):
        entry = lock_entry(w, cluster, lock, j)
        for i in range(n if entry != 0.0 else 0):
            p[i] += w.inverse_mass[matrix + j * n + i] * entry
    for i in range(n):
        mobility += lock_entry(w, cluster, lock, i) * p[i]
    for i in range(n if mobility > 0.0 else 0):
        for j in range(n):
            w.inverse_mass[matrix + i * n + j] -= p[i] / mobility * p[j]


def lock_cluster(w: Workspace, cluster: int) -> None:
    """Take the locked motions out of D^-1 and U D^-1 of a cluster that has just been reduced."""
    first, n, matrix = w.cluster_freedoms[cluster], w.independent_count[cluster], w.cluster_matrix[cluster]
    if w.lock_count[cluster] == n:
        fill(w.inverse_mass, matrix, matrix + n * n, 0.0)
        fill(w.root_gain, 6 * first, 6 * (first + n), 0.0)
        return
    for i in range(n):
        if w.lock_swept[first + i]:
            apply_lock(w, cluster, i)
    for i in range(n):
        gain = ZERO6
        for j in range(n):
            gain = add_scaled6(gain, six_at(w.root_coupling, first + j), w.inverse_mass[matrix + i * n + j])
        set_six(w.root_gain, first + i, gain)
