"""The torque and the stiffness that a mesh lends to a bent shaft that is free to turn."""

from __future__ import annotations

import numpy as np

from ...spatial import Array
from ..system import System

ANISOTROPY = 0.01  # the share by which a mesh may make a round part stiffer one way than another
TURNING = 10.0  # a body takes its strain round with it if a radian changes that by its size, to this factor


class MeshDoubt:
    """For the strain that the flexible bodies have now."""

    def __init__(self, system: System) -> None:
        self._parts: list[tuple[list[int], Array, float]] = []
        for part in system.model.flexible:
            if part.reduction and (freedoms := system.elastic_freedoms.get(part.name)):
                strain = part.modulus**0.5 * part.reduction.strain.T
                size = float(np.linalg.norm(strain @ np.take(system.w.q, freedoms)))
                self._parts.append((freedoms, strain, size))

    def along(self, motions: Array) -> Array:
        """The work that may be false, J, for each column of the freedoms' rates, which is of unit size."""
        doubts = np.zeros(motions.shape[1])
        for freedoms, strain, size in self._parts:
            changes = np.linalg.norm(strain @ motions[freedoms], axis=0)
            turns = (size / TURNING < changes) & (changes < size * TURNING)
            doubts += ANISOTROPY * size * changes * turns
        return doubts
