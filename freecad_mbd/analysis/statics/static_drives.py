"""The drives of a static run: where their laws want them, and how far they may go in one step."""

from __future__ import annotations

import math

from ...engine.breakpoints import law_endings
from ...engine.continuation import BESIDE
from ...engine.failures import Failure
from ...engine.initial_conditions import drive_starts, unreachable_start
from ...engine.layout.model_layout import DrivenFreedom
from ...engine.quasi_statics import QuasiStatics
from ...results.event_log import RunLog
from .trust_region import TRUST_RADIUS

SHORTEST_STEP = 1e-5  # as a share of the run
Distances = dict[int, float]  # by freedom


class StaticDrives:
    def __init__(self, statics: QuasiStatics, end: float) -> None:
        self._statics, self._system, self._end = statics, statics.system, end
        self._endings = law_endings(statics.system, end)
        self.acting: dict[DrivenFreedom, float] = {}  # with what is added to each one's law

    def move_to_absolute_starts(self, log: RunLog) -> Distances:
        """Returns how far from the drawn pose each driven freedom starts."""
        statics, starts = self._statics, drive_starts(self._system, log, "Set the joint to start elsewhere.")

        def lacking() -> Distances:
            return {k: start - statics.displacement(k) for k, start in starts.items()}

        if any(starts.values()):
            with self._system.holding(list(starts)):
                statics.move_held(lacking())
            if self.size(lacking()) > BESIDE:
                raise unreachable_start(self._system)
        return starts

    def engage(self, active: list[DrivenFreedom], starts: Distances) -> None:
        """Hold the freedoms whose drives act, and free the others."""
        for drive in self._system.drives:
            if drive in active:
                here = starts.get(drive.freedom, self._statics.displacement(drive.freedom))
                self.acting.setdefault(drive, here - float(drive.law(self._statics.time)))
                self._system.hold(drive.freedom)
            elif self.acting.pop(drive, None) is not None:
                self._system.free(drive.freedom)

    def distances(self, time: float) -> Distances:
        """From the present pose to where the laws have them then."""
        for freedom, last, ending in self._endings:
            if time > last and any(drive.freedom == freedom for drive in self.acting):
                raise Failure(ending)
        distances = {}
        for drive, offset in self.acting.items():
            k = drive.freedom
            distances[k] = float(drive.law(time)) + offset - self._statics.displacement(k)
            if not math.isfinite(distances[k]):
                raise self._statics.bad_drive(k, time)
        return distances

    def size(self, distances: Distances) -> float:
        return max((abs(distance) / self._statics.scale[k] for k, distance in distances.items()), default=0.0)

    def reachable(self, time: float) -> float:
        """That time, or an earlier one if the drives would go beyond the trust radius."""
        now = self._statics.time
        while time - now > SHORTEST_STEP * self._end:
            if (size := self.size(self.distances(time))) <= 1.01 * TRUST_RADIUS:
                break
            time = now + (time - now) * max(TRUST_RADIUS / size, 0.1)
        return time

    def lock_up(self, early: float, distances: Distances, is_conflict: bool) -> Failure:
        """They have got only to the present pose, of the distances that they were to go since `early`."""
        statics = self._statics
        leader, late = max(distances, key=lambda k: abs(distances[k]) / statics.scale[k]), statics.time
        for _ in range(50):
            middle = (early + late) / 2
            is_beyond = self.distances(middle)[leader] * distances[leader] > 0
            early, late = (early, middle) if is_beyond else (middle, late)
        statics.time = early
        return statics.lock_up(self.acting, distances, is_conflict)
