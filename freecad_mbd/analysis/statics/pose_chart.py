"""Local coordinates on the manifold of poses, with the force, stiffness and mass matrix in them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...engine.quasi_statics import QuasiStatics
from ...spatial import Array

# The step of central differences, rad: round-off and truncation are then both near 1e-11.
DIFFERENCE = 1e-5
REFINEMENTS = np.array([1, 1e-2, 1e-4])  # of that step, for where it spans a corner
LARGEST_BEND = 0.01  # a second difference above this share of the first, or of the typical work, is a corner
# The round-off in a force, as shares of the typical work and of the stiffness for each radian travelled.
WORK_ROUND_OFF, STIFFNESS_ROUND_OFF = 1e-11, 4e-15
TYPICAL_DEFLECTION = (
    1e-3  # rad: with this, a stiffness counts among the loads that an imbalance is a share of
)


class Chart:
    """Coordinates for the poses near one pose. A unit of each is a motion of unit size."""

    def __init__(self, statics: QuasiStatics, heading: Array | None = None) -> None:
        """`heading` is the motion that friction opposes."""
        self._statics = statics
        statics.place()
        self.origin = statics.save()
        self.freedoms, self._tangents = statics.tangents()
        self.count = len(self.freedoms)
        motions = statics.free_motions()
        self.motions: Array = statics.scale[:, None] * motions  # the rates of all freedoms, in columns
        self.heading = np.zeros(statics.count) if heading is None else self.along(heading)
        self._rates = statics.creeping(self.heading)
        self.far = 1 + statics.size(np.array(self.origin.q[: statics.count]))  # what sets the round-off

    def restrict(self, mixes: Array) -> None:
        """Keep only the coordinates that are these orthonormal columns of the present ones."""
        self.motions, self.count = self.motions @ mixes, mixes.shape[1]

    def along(self, travel: Array) -> Array:
        """The possible motion in which the independent freedoms go as in `travel`."""
        return self._tangents @ travel[self.freedoms]

    def noise(self, work: float, stiffness: float) -> float:
        """The round-off in a force, from the usual work and the greatest stiffness."""
        return WORK_ROUND_OFF * work + STIFFNESS_ROUND_OFF * stiffness * self.far

    @contextmanager
    def held(self) -> Iterator[None]:
        """The methods below need this."""
        with self._statics.system.holding(self.freedoms):
            yield

    def force(self, rates: Array | None = None) -> Array:
        """The work of all loads per unit of each coordinate, at the present pose."""
        return self._forces(self._statics.efforts(self._rates if rates is None else rates))

    def stiffness(self, force: Array) -> Array:
        """How the force, given as it is at the origin, falls with each coordinate: a column for each."""
        statics, work = self._statics, self._statics.usual_work
        columns, wanted = np.empty((self.count, self.count)), np.arange(self.count)
        with statics.with_springs_as(statics.taut()):
            for step in DIFFERENCE * REFINEMENTS:
                travels = step * self.motions.T[wanted]
                sides = np.stack([-travels, travels], axis=1).reshape(-1, statics.count)
                forces = self._forces(statics.efforts_beside(sides, self._rates))
                back, ahead = forces[::2], forces[1::2]
                columns[wanted] = (back - ahead) / (2 * step)
                # The step must not span a corner of a stiff law.
                bend, rise = np.linalg.norm([back + ahead - 2 * force, back - ahead], axis=2)
                if not len(wanted := wanted[~(bend < LARGEST_BEND * (rise + work))]):
                    break
        return columns.T

    def mass_matrix(self) -> Array:
        self.force()  # which places the bodies
        return self._statics.mass_matrix(self.motions)

    def _forces(self, efforts: Array) -> Array:
        return -efforts[..., self.freedoms] @ self.motions[self.freedoms]
