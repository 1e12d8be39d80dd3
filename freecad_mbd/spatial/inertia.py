"""The mass properties of several rigid bodies taken as one."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import Array
from .vectors import WORLD_AXES


def combined_inertia(masses: ArrayLike, centres: ArrayLike, inertias: ArrayLike) -> tuple[Array, Array]:
    """The common centre of mass, and the inertia about it by the parallel-axis theorem.

    Each inertia is about its own centre, and all share their axes. Without any mass, the centre is the mean.
    """
    weights = np.asarray(masses, dtype=float)
    centre = np.average(np.asarray(centres), axis=0, weights=weights if weights.any() else None)
    arms = np.asarray(centres) - centre
    second_moments = (arms.T * weights) @ arms
    return centre, np.sum(np.asarray(inertias), axis=0) + np.trace(
        second_moments
    ) * WORLD_AXES - second_moments
