"""Laying a System out for a run with solids."""

from __future__ import annotations

import numpy as np

from ..kernels.workspace.solid_run_fields import WATCHED
from ..model.colliding_pairs import NO_LAW, CollidingPairs, colliding_pairs
from ..model.parameters import GROUND
from .drawn_overlaps import DrawnOverlaps
from .flush_faces import lifts_over_seams
from .jacobians import body_transforms
from .layout.allocation import allocate
from .layout.parallel_layers import in_separate_layers
from .layout.solid_arrays import leave_out
from .solid_queries import SolidQueries
from .stepping_arrays import contact_tolerance, lay_out_stepping
from .system import System

MOST_LOOSE = 64  # solids without a joint. More are seldom all apart, and watching all their pairs is slow


def is_crowd(system: System) -> bool:
    """Whether the time stepper takes all the steps."""
    model = system.model
    jointed = {GROUND, *(body for joint in model.joints if joint.dof < 6 for body in joint.bodies)}
    return sum(solid.body not in jointed for solid in model.solids) > MOST_LOOSE


def lay_out_solids(system: System, tolerance: float) -> CollidingPairs:
    """Returns the pairs that collide. A system that an earlier run has laid out stays as it is."""
    model, w = system.model, system.w
    pairs = colliding_pairs(model)
    if w.solid_count:
        return pairs
    depth = contact_tolerance(model, tolerance)
    named = sum(law in model.contacts for law in pairs.laws)  # whose gaps may be read, however far apart
    never_meet = in_separate_layers(model, system.topology, depth) & (pairs.law_index >= named)
    law_index = np.where(never_meet, NO_LAW, pairs.law_index)
    _watch(system, law_index[:0] if is_crowd(system) else law_index)
    lay_out_stepping(system, tolerance, pairs._replace(law_index=law_index))
    return pairs


def _watch(system: System, law_index: np.ndarray) -> None:
    watched = np.flatnonzero(np.triu(law_index != NO_LAW))
    system.install(
        allocate({WATCHED: len(watched)}) | {"watched_count": len(watched), "watched_pair": watched}
    )


def keep_drawn_overlaps(system: System, pairs: CollidingPairs) -> list[str]:
    """Once in a run, in its starting pose: give pairs their play, or take them out. Returns the notices."""
    model, w = system.model, system.w
    if w.has_measured_fits:
        return []
    laws = np.reshape(w.solid_pair_law, (w.solid_count, w.solid_count))
    moves = body_transforms(system)[[system.topology.bodies[solid.body] for solid in model.solids]]

    def measure() -> tuple[SolidQueries, DrawnOverlaps]:
        queries = SolidQueries(model.solids, laws, w.contact_tolerance, system.is_compiled)
        queries.place(moves)
        return queries, DrawnOverlaps(model, pairs, queries, system)

    queries, drawn = measure()
    notices, lifts = drawn.notices(), lifts_over_seams(model, queries, drawn.play)
    if lifts.any():
        moves[:, :3, 3] += lifts
        w.p_BS[:] = (np.array(w.p_BS) + np.einsum("sji,sj->si", moves[:, :3, :3], lifts).ravel()).tolist()
        _, drawn = measure()
    for pair in drawn.passing:
        leave_out(w, *pair)
    if drawn.passing and w.watched_count:
        _watch(system, np.reshape(w.solid_pair_law, laws.shape))
    for entry in np.flatnonzero(drawn.play + drawn.depth).tolist():
        w.solid_pair_overlap[entry] = w.solid_pair_play[entry] = float(drawn.play.flat[entry])
        w.solid_pair_depth[entry] = float(drawn.depth.flat[entry])
    w.has_measured_fits = 1
    return notices
