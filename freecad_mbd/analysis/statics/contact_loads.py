"""The loads to report for an equilibrium on contacts: each drive's efforts, and which loads are undetermined.

As without contacts, friction that a drive would have to overcome is left out of the row, and shows in that
drive's efforts forward and backward.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from ...engine.contact_statics import NEAR, ContactStatics, Rest
from ...spatial import Array, Mask
from .contact_step import ContactStepper, Rejection, Setback, holding_sites
from .pose_chart import Chart
from .trust_region import TRUST_RADIUS

# The move that shows a drive's effort, rad. The second also takes up the stretch of an inextensible cable.
ONSET, ONSET_WITH_CABLES = 1e-8, 2e-5
MAGNIFIED = 1e-2  # rad: what that move is enlarged to, so that even the slip in a small pin is resolved
FOLLOWS = 1e-3  # rad: a part that goes further in that move has been let go of
SLIDES = 1e-6  # as a share of that move: a site that slips less sticks
STAYS = 1e-7  # rad: parts that move less when friction is taken away did not need it
GIVING_WAY = 1e4  # the damping under which a part that a drive lets go of has only begun to move
SHIFT, DETERMINED = 1e-3, 1e-6  # of the greatest load; and the share of that shift that is no change
NOISE = 1e-9  # as a share of the greatest load


class RestingLoads(NamedTuple):
    row: Array
    efforts: list[float]  # forward and backward for each drive; infinite if it is jammed or blocked
    undetermined: Mask  # by column
    forces: Array  # at the sites


class LoadReader:
    """Leaves the statics as it finds them: at `rest`, with its points."""

    def __init__(self, statics: ContactStatics, stepper: ContactStepper, rest: Rest) -> None:
        self._statics, self._stepper, self._rest = statics, stepper, rest
        self._onset = ONSET_WITH_CABLES if statics.system.segments else ONSET
        self._gives: Mask = np.zeros(len(rest.forces), dtype=bool)  # the sites that some drive makes slide

    def read(self, driven: Sequence[int]) -> RestingLoads:
        """`driven` are the freedoms whose efforts are wanted."""
        statics = self._statics
        efforts = [self._effort(freedom, sign) for freedom in driven for sign in (1, -1)]
        if self._gives.any():
            with self._excursion(), suppress(Rejection):
                statics.coefficients = statics.coefficients * ~self._gives
                statics.forces[self._gives] = 0.0
                self._stepper.probe(self._rest, {}, 0.0, STAYS, 1.0)
                return self._loads(efforts)
        return self._loads(efforts)

    @contextmanager
    def _excursion(self) -> Iterator[None]:
        statics, rest = self._statics, self._rest
        saved = statics.coefficients, statics.is_near
        statics.site_slips = np.zeros_like(rest.slips)
        try:
            yield
        finally:
            statics.coefficients, statics.is_near = saved
            statics.restore(rest.pose)
            statics.forces, statics.site_slips = rest.forces.copy(), rest.slips.copy()
            statics.place()

    def _effort(self, freedom: int, sign: int) -> float:
        statics = self._statics
        for damping, radius in ((0.0, FOLLOWS), (GIVING_WAY, TRUST_RADIUS)):
            with self._excursion():
                move = {freedom: sign * self._onset * statics.scale[freedom]}
                statics.is_near = statics.is_near & ~statics.stops_of(freedom)  # a drive may start on one
                try:
                    self._stepper.probe(self._rest, move, damping, radius, MAGNIFIED / self._onset)
                except Rejection as rejection:
                    if rejection.setback is Setback.UNBOUNDED:
                        break
                    continue
                slips = np.linalg.norm(statics.site_slips, axis=1) / statics.system.length
                self._gives |= (slips > SLIDES * self._onset) & (not damping)
                return float(statics.record()[statics.effort_columns[freedom]])
        return sign * math.inf

    def _loads(self, efforts: list[float]) -> RestingLoads:
        marks = self._shared_columns()
        return RestingLoads(self._statics.record(), efforts, marks, self._statics.forces.copy())

    def _shared_columns(self) -> Mask:
        """Those that change when the sites that hold share their loads in another way."""
        statics, chart = self._statics, Chart(self._statics)
        length, forces = statics.system.length, statics.forces
        statics.record()
        marks = np.zeros(statics.system.columns.count, dtype=bool)
        rows = statics.rows(statics.points, chart.motions) / length
        holds = holding_sites(statics, True) & ~statics.is_compliant & ~statics.is_sliding
        # A drive could hold what the friction of its own joint does, which is too plain to be marked.
        is_shared = holds[:, None] & (abs(rows) > NEAR).any(axis=2)
        if not is_shared.any():
            return marks
        shift = np.random.default_rng(0).uniform(-1, 1, is_shared.sum())
        shift -= rows[is_shared] @ np.linalg.lstsq(rows[is_shared], shift, rcond=NEAR)[0]
        if not abs(shift).max() > NEAR:
            return marks
        size = SHIFT * abs(forces).max()
        statics.forces = forces.copy()
        statics.forces[statics.is_unilateral & holds, 0] += size  # so that the shift opens none
        row = statics.record()
        statics.forces[is_shared] += size * shift / abs(shift).max()
        change, statics.forces = abs(statics.record() - row), forces
        for column, unit in statics.system.channels.columns.values():
            if unit in ("N", "N m") and column < len(marks):
                marks[column] = True
        return marks & (change > DETERMINED * size * min(length, 1.0) + NOISE * abs(forces).max())
