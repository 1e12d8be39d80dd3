"""Which of the contacts that close at the end of a step are left to an impact, and which share it."""

from ..spatial_algebra import norm, six_at
from ..workspace import Workspace
from .blows import slowest_hit
from .fits import TIGHT, is_fitted
from .kick_solver import noise_at
from .manifold_list import RIGID, along_normal, along_surface, is_contact
from .step_control import must_be_located

SIMULTANEOUS = 0.5  # in contact tolerances: what is this near to hitting, hits together with another


def approaches_fast(w: Workspace, m: int, c: int) -> bool:
    return -along_normal(w, c, six_at(w.manifold_twist, m)) > slowest_hit(w, must_be_located(w, c), 0.0)


def share_impact(w: Workspace, is_in_fit: bool) -> None:
    """All the walls of a fit take its impact at once, or the part would rattle round in its play."""
    for m in range(w.manifold_count):
        has_no_play = is_in_fit and is_fitted(w, m)
        near = (1.0 + TIGHT if has_no_play else SIMULTANEOUS) * w.contact_tolerance
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            is_near = (
                w.constraint_kind[c] == RIGID
                and not w.constraint_is_closed[c]
                and w.constraint_gap[c] <= near
            )
            if is_near and (has_no_play or approaches_fast(w, m, c)):
                w.constraint_is_closed[c] = w.constraint_is_awaited[c] = 1


def mark_arrivals(w: Workspace) -> None:
    """Find the contacts that have only just closed, and leave them to an impact."""
    is_hit = is_in_fit = False
    for m in range(w.manifold_count):
        twist, noise = six_at(w.manifold_twist, m), noise_at(w, m, w.node_noise)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if w.constraint_is_closed[c] and not w.constraint_has_past[c]:
                w.constraint_slides[c] = 1 if norm(along_surface(w, c, twist)) > noise else 0
                if (
                    is_contact(w, c)
                    and (w.ends_in_jump or must_be_located(w, c))
                    and approaches_fast(w, m, c)
                ):
                    w.constraint_is_awaited[c] = 1
                    is_hit, is_in_fit = True, is_in_fit or is_fitted(w, m)
    if is_hit:
        share_impact(w, is_in_fit)
