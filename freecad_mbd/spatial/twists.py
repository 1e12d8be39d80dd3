"""Twists and wrenches as arrays of six, ordered as in Featherstone's book and in the kernels.

A twist is (angular velocity, velocity) and a wrench is (moment, force). Both are in world axes and about
some stated point. About the same point, their dot product is a power.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import Array
from .vectors import WORLD_AXES, cross, cross_matrix

ANGULAR, LINEAR = slice(0, 3), slice(3, 6)


def wrench_of(force: ArrayLike, arm: ArrayLike, moment: ArrayLike = (0.0, 0.0, 0.0)) -> Array:
    """A force at the tip of `arm`, with a couple, as a wrench about the foot of `arm`."""
    return np.concatenate([np.asarray(moment) + cross(arm, force), np.asarray(force)], axis=-1)


def wrench_shift(arm: ArrayLike) -> Array:
    """The matrix that takes a wrench from the tip of `arm` to its foot. Its transpose takes a twist back."""
    matrix = np.eye(6)
    matrix[ANGULAR, LINEAR] = cross_matrix(arm)
    return matrix


def planar_projection(normal: Array) -> Array:
    """The matrix that keeps the angular part along a plane's normal, and the linear part in the plane."""
    matrix = np.zeros((6, 6))
    matrix[ANGULAR, ANGULAR] = np.outer(normal, normal)
    matrix[LINEAR, LINEAR] = WORLD_AXES - matrix[ANGULAR, ANGULAR]
    return matrix
