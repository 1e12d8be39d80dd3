"""Giving a static result with stand-ins the form that a run with solids has."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..kernels import codes
from ..results.channel_names import Channels
from ..results.result import Result
from ..results.solid_contacts import CONTACT, POINT_WIDTH, SAMPLE, SolidResults
from ..spatial import Array
from .solid_statics import Slots
from .system import System


def add_solids(result: Result, system: System, slots: Slots, points: Mapping[float, Array]) -> None:
    """The pairs of a Collision get the system's last columns if they touched, and none otherwise.

    `points` has the loaded ones of each equilibrium, by its time.
    """
    solids, columns, keys = slots.solids, system.columns, sorted(slots.counts)
    places = {contact.name: place for place, contact in enumerate(system.model.contacts)}
    firsts = {key: columns.contact(places[solids.contact(key).name]) for key in keys}
    loaded = {int(key) for rows in points.values() for key in rows[:, CONTACT]}
    found = [
        key
        for key in keys[len(solids.named) :]
        if key in loaded or (result.table[:, firsts[key] + codes.CONTACT_GAP] <= solids.tolerance).any()
    ]
    order = np.r_[
        : columns.contact(len(solids.model.contacts)),
        columns.followers : columns.count,
        [firsts[key] + part for key in found for part in range(codes.CONTACT_COLUMNS)],
        columns.count : result.table.shape[1],
    ].astype(int)
    moved, old = {int(column): place for place, column in enumerate(order)}, result.channel_index
    kept = {name: (moved[column], unit) for name, (column, unit) in old.columns.items() if column in moved}
    result.table, result.channel_index = result.table[:, order], Channels(kept, old.aliases)
    result.undetermined = [name for name in result.undetermined if name in kept]
    keys = [*solids.named, *found]
    result.solids = SolidResults(
        tuple(map(solids.contact, found)),
        tuple(system.owner_of(firsts[key]) for key in keys),
        _sampled(points, result.time, keys),
    )


def _sampled(points: Mapping[float, Array], times: Array, keys: list[int]) -> Array:
    """Where nothing changes, there is only the equilibrium of time zero."""
    blocks = [np.empty((0, POINT_WIDTH))]
    for sample, time in enumerate(times.tolist()):
        blocks.append(rows := points.get(time, points[0.0]).copy())
        rows[:, SAMPLE], rows[:, CONTACT] = sample, np.searchsorted(keys, rows[:, CONTACT])
    return np.concatenate(blocks)
