"""How the points of a sliding part share its load, which decides their friction.

From no load, the solver shares it as equal springs would. From the last loads it keeps what was once shared
otherwise, and that is right only where friction holds.
"""

from ..workspace import Workspace
from .manifold_list import RIGID


def holds_by_friction(w: Workspace, m: int) -> bool:
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        if w.is_enforced[c] and w.constraint_law[3 * c] > 0.0 and not w.constraint_slides[c]:
            return True
    return False


def share_afresh(w: Workspace) -> None:
    """Start the contacts that slide from no load, unless friction holds something that moves them."""
    for node in range(w.node_count):
        w.node_is_held[node] = 0
    for m in range(w.manifold_count):
        first = w.manifold_blocks[m]
        for block in range(first, w.manifold_blocks[m + 1] if holds_by_friction(w, m) else first):
            w.node_is_held[w.block_node[block]] = 1
    for m in range(w.manifold_count):
        held = 0
        for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            held += w.node_is_held[w.block_node[block]]
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if (
                held == 0
                and w.constraint_kind[c] == RIGID
                and w.constraint_slides[c]
                and w.constraint_law[3 * c] > 0.0
            ):
                w.normal_multiplier[c] = 0.0
