"""The instants between a run's samples that a flexible body's history needs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..model.surfaces import Indices
from ..spatial import Array, Mask

RESOLUTION = (
    1e-3  # as a share of the peak: how far a history may leave the straight line between two instants
)


class Instants(NamedTuple):
    times: Array
    coordinates: Array  # elastic, a row for each
    is_thinned: bool = False  # to those that are `needed`


def needed(times: Array, values: Array, is_kept: Mask) -> Indices:
    """The places, in rising time, of the rows that are kept anyway or that straight lines would miss."""
    places, allowed = np.argsort(times, kind="stable"), RESOLUTION * np.linalg.norm(values, axis=1).max()
    idle, first = 0, 1
    while idle < 2:  # every other row is tried, so that its neighbours stay
        before, own, after = places[first - 1 : -2 : 2], places[first:-1:2], places[first + 1 :: 2]
        shares = (times[own] - times[before]) / np.maximum(times[after] - times[before], 1e-300)
        line = values[before] + shares[:, None] * (values[after] - values[before])
        is_spare = ~is_kept[own] & (np.linalg.norm(values[own] - line, axis=1) <= allowed)
        places = np.delete(places, first + 2 * np.flatnonzero(is_spare))
        idle, first = 0 if is_spare.any() else idle + 1, 3 - first
    return places


def crests(values: Array, is_sample: Mask) -> Mask:
    """Of rows in rising time: the samples, and where a column turns beyond the samples either side."""
    samples = np.flatnonzero(is_sample)
    following = np.searchsorted(samples, np.arange(len(values))).clip(max=len(samples) - 1)
    ends = values[samples[(following - 1).clip(min=0)]], values[samples[following]]
    beyond = np.maximum(values - np.maximum(*ends), np.minimum(*ends) - values)
    slopes = np.diff(values, axis=0, prepend=values[:1], append=values[-1:])
    turns = (slopes[:-1] * slopes[1:] <= 0) & (beyond > RESOLUTION * abs(values).max(axis=0))
    return is_sample | turns.any(axis=1)
