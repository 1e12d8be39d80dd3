"""Wrenches as (force, moment) and twists as (velocity, spin): the reverse of spatial/twists.py."""

from __future__ import annotations

import numpy as np

from ..spatial import Array
from ..spatial.twists import planar_projection, wrench_shift

_SWAPPED = np.ix_([3, 4, 5, 0, 1, 2], [3, 4, 5, 0, 1, 2])


def shift(arm: Array) -> Array:
    return wrench_shift(arm)[_SWAPPED]


def in_plane(normal: Array) -> Array:
    return planar_projection(normal)[_SWAPPED]
