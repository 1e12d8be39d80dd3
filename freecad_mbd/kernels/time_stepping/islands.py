"""Islands: the sets of nodes that enforced constraints join. Each is solved by itself.

A last island, without nodes, holds the manifolds that nothing can move.
"""

from ..spatial_algebra import dot, vec_at
from ..workspace import Workspace

# An island of more nodes than this is a pile. Its chaos makes high precision useless while it moves.
PILE = 12
CALM = 5e3  # in the kicks' fine speeds: a pile with a lower residual is coming to rest
COARSE_TRIALS = 3
COARSE_DEPTH = 3.5  # in contact tolerances: from here on, the errors of coarse kicks must not add to a depth


def is_pile(w: Workspace, island: int) -> bool:
    return w.island_nodes[island + 1] - w.island_nodes[island] > PILE


def may_be_coarse(w: Workspace) -> bool:
    """Whether the kicks of a shaken crowd need not be solved well. They do once the step keeps failing."""
    is_shallow = w.start_depth < COARSE_DEPTH * w.contact_tolerance
    return w.is_shaken != 0 and w.failed_trials < COARSE_TRIALS and is_shallow


def is_in_use(w: Workspace, m: int) -> bool:
    return w.manifold_enforced[m] < w.manifold_enforced[m + 1]


def list_enforced(w: Workspace) -> None:
    count = 0
    for m in range(w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if w.is_enforced[c]:
                w.enforced[count] = c
                count += 1
        w.manifold_enforced[m + 1] = count


def leader_of(w: Workspace, node: int) -> int:
    """The root of a node's tree in the union-find forest, whose path is halved on the way."""
    while w.node_leader[node] != node:
        w.node_leader[node] = w.node_leader[w.node_leader[node]]
        node = w.node_leader[node]
    return node


def island_of(w: Workspace, m: int) -> int:
    first = w.manifold_blocks[m]
    return w.node_island[w.block_node[first]] if first < w.manifold_blocks[m + 1] else w.island_count


def join_nodes(w: Workspace) -> None:
    """Number the islands. A node that no constraint acts on is in none, -1."""
    for node in range(w.node_count):
        w.node_leader[node], w.node_island[node], w.node_mobility[node] = node, -1, 0.0
    for m in range(w.manifold_count):
        first = w.manifold_blocks[m]
        for block in range(first, w.manifold_blocks[m + 1] if is_in_use(w, m) else first):
            node = w.block_node[block]
            w.node_mobility[node] = max(w.node_mobility[node], w.manifold_mobility[m])
            one, other = leader_of(w, node), leader_of(w, w.block_node[first])
            w.node_leader[max(one, other)] = min(one, other)
    w.island_count = 0
    for node in range(w.node_count):
        if leader_of(w, node) != node:
            w.node_island[node] = w.node_island[leader_of(w, node)]
        elif w.node_mobility[node] > 0.0:
            w.node_island[node] = w.island_count
            w.island_count += 1


def find_islands(w: Workspace) -> None:
    """Sort the nodes and the manifolds by their islands, by counting."""
    list_enforced(w)
    join_nodes(w)
    for island in range(w.island_count + 3):
        w.island_nodes[island] = w.island_manifolds[island] = 0
    for node in range(w.node_count):
        w.island_nodes[w.node_island[node] + 2] += 1 if w.node_island[node] >= 0 else 0
    for m in range(w.manifold_count):
        if is_in_use(w, m):
            w.island_manifolds[island_of(w, m) + 2] += 1
    for island in range(2, w.island_count + 3):
        w.island_nodes[island] += w.island_nodes[island - 1]
        w.island_manifolds[island] += w.island_manifolds[island - 1]
    for node in range(w.node_count):
        if w.node_island[node] >= 0:
            w.ordered_node[w.island_nodes[w.node_island[node] + 1]] = node
            w.island_nodes[w.node_island[node] + 1] += 1
    for m in range(w.manifold_count):
        if is_in_use(w, m):
            w.ordered_manifold[w.island_manifolds[island_of(w, m) + 1]] = m
            w.island_manifolds[island_of(w, m) + 1] += 1


def carries_load(w: Workspace, m: int) -> bool:
    for i in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
        c = w.enforced[i]
        friction = vec_at(w.friction_impulse, c)
        if w.normal_impulse[c] != 0.0 or dot(friction, friction) > 0.0:
            return True
    return False


def link_places(w: Workspace, n: int, one: int, other: int) -> None:
    if one != other and not w.factor_place[one * n + other]:
        w.factor_place[one * n + other] = 1
        w.node_degree[one] += 1


def order_nodes(w: Workspace, island: int) -> None:
    """Order an island's nodes by minimum degree among the loaded manifolds, which keeps the factor sparse."""
    first, n = w.island_nodes[island], w.island_nodes[island + 1] - w.island_nodes[island]
    for i in range(n):
        w.node_place[w.ordered_node[first + i]], w.node_degree[i] = i, 0
    if n <= 2:
        return
    for i in range(n * n):
        w.factor_place[i] = 0
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        start, end = w.manifold_blocks[m], w.manifold_blocks[m + 1]
        for a in range(start, end if end > start + 1 and carries_load(w, m) else start):
            for b in range(start, end):
                link_places(w, n, w.node_place[w.block_node[a]], w.node_place[w.block_node[b]])
    for place in range(n):
        best, count = -1, 0
        for i in range(n):
            if w.node_degree[i] >= 0 and (best < 0 or w.node_degree[i] < w.node_degree[best]):
                best = i
        w.node_degree[best], w.node_leader[place] = -1, w.ordered_node[first + best]
        for i in range(n):
            if w.node_degree[i] >= 0 and w.factor_place[best * n + i]:
                w.node_degree[i] -= 1
                w.rows_below[count] = i
                count += 1
        for a in range(count):
            for b in range(count):
                link_places(w, n, w.rows_below[a], w.rows_below[b])
    for place in range(n):
        w.ordered_node[first + place] = w.node_leader[place]
        w.node_place[w.node_leader[place]] = place
