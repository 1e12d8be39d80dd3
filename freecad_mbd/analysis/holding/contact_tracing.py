"""Following a mechanism with contacts along one coordinate, as a hand would set it to another position.

Parts that touch stay touching where they can, and slip on each other as little as they can. A part that is
in the way is pushed along. One that cannot give way ends the travel.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.contact_statics import ContactStatics, Rest
from ...engine.failures import Failure
from ...engine.release import Release
from ...engine.solid_statics import Slots, SolidStatics
from ...errors import SolveError
from ...spatial import Array, Mask
from ..linkage.branch_tracing import ENDLESS, MOST_SEGMENTS, BranchPoint, BranchTracer, Coordinate, Segment
from ..statics.pose_chart import Chart
from ..statics.resting_model import at_rest
from .contact_closing import RETREAT, Obstacle, close_contacts, free_mixes

# Sizes of moves, in rad or as shares of the mechanism's size.
USUAL_MOVE, SHORTEST_MOVE = 0.035, 1e-9
CLOSED = 1e-10  # as a share of the mechanism's size: the gap of a simple contact that touches
BEARING = 0.01  # the same for solids, in contact tolerances
MOST_SEARCHES = 5  # for the points, in one move
STRAIGHT = 1e-9  # the change in a heading along a plain slide


@dataclass
class ContactSegment(Segment):
    tracer: ContactTracer
    rest: Rest  # at its start
    freedom: int

    def at(self, share: float) -> BranchPoint:
        try:
            self.tracer.resume(self.rest)
            self.tracer.move(self.freedom, share * self.start.rate[self.freedom])
        except Obstacle:
            raise SolveError("The contacts cannot be followed along that joint.") from None
        return self.tracer.here(self.start.rate, share)


class ContactTracer(BranchTracer):
    """Its poses are for the trials of `release`, whose model has the stand-ins of the `slots`."""

    def __init__(self, release: Release, slots: Slots | None, touching: float) -> None:
        """`touching` is the greatest gap of solids that counts as none as drawn, in contact tolerances."""
        system = release.twin(at_rest(release.model))
        super().__init__(release.model, system)
        self.continuation = self._statics = SolidStatics(system, slots) if slots else ContactStatics(system)
        self._closed = BEARING * slots.solids.tolerance if slots else CLOSED * system.length
        self._reach = 4 * USUAL_MOVE * system.length
        self._statics.place()
        self._statics.record()
        self._drawn = self._rest = self._statics.begin(self._reach)
        self._poses = np.empty(0)  # of the solids, before the last move
        self._heirs = np.zeros(0, bool)  # the nearest points of contacts whose own have been lost
        self._touching = max(10 * self._closed, touching * slots.solids.tolerance if slots else 0.0)

    def _gaps(self) -> Array:
        return self._statics.gaps(self._statics.points)

    def possible_motions(self) -> Array:
        """As drawn: orthonormal columns of the rates over their scales that open no contact."""
        statics, chart = self._statics, Chart(self._statics)
        statics.record()
        rows = statics.rows(statics.points, chart.motions)[self._gaps() <= self._touching, 0]
        return chart.motions @ free_mixes(rows / self.system.length) / statics.scale[:, None]

    def begin(self, moved: list[Coordinate]) -> list[str]:  # type: ignore[override]
        for coordinate in moved:
            self.system.hold(coordinate.freedom)
        return []

    def go_back(self) -> None:
        self.resume(self._drawn)

    def resume(self, rest: Rest) -> None:
        if rest is not self._rest:
            self._rest = self._statics.resume(rest, self._reach)

    def here(self, rate: Array, share: float) -> BranchPoint:
        statics = self._statics
        pose = statics.pose_with_points(self._closed) if isinstance(statics, SolidStatics) else statics.save()
        return BranchPoint(pose, statics.position, rate, share)

    def move(self, freedom: int, distance: float) -> None:
        """From the present rest to another. Raises Obstacle."""
        statics, start, before = self._statics, self._rest, self._gaps()
        self._rest = start._replace()  # so that no rest counts as the present one if this fails
        size = abs(distance) / statics.scale[freedom]
        try:
            if statics.move_held({freedom: distance}) < 1:
                raise Obstacle(RETREAT)
            closed = close_contacts(statics, before <= self._touching, before, self._closed, size, start)
            for _ in range(MOST_SEARCHES):
                if not self._finds_new_points(closed):
                    break
                gaps = self._gaps()
                wanted = (gaps <= self._touching) | self._heirs
                closed = close_contacts(statics, wanted, gaps, self._closed, size, None)
            else:
                if self._finds_new_points(closed) and self._deepest() > self._touching:
                    raise Obstacle(RETREAT)
        except Failure:  # as where a circle tilts too far, or a law has no value
            raise Obstacle(RETREAT) from None
        self._rest = statics.rest()

    def _deepest(self) -> float:
        return -float(self._gaps()[~self._statics.is_compliant].min(initial=0.0))

    def _finds_new_points(self, closed: Mask) -> bool:
        """Search afresh. True if a point is pressed in, or a contact that was closed is only near."""
        statics = self._statics
        if not statics.renew(statics.present_points(), self._reach):
            raise Obstacle(RETREAT)
        gaps, sites = self._gaps(), statics.normal_sites
        self._heirs = np.zeros(len(gaps), bool)
        for contact in np.unique(statics.pair_contact[closed[sites]]):
            own = sites[statics.pair_contact == contact]
            # A point that has run over the end of its face leaves a gap of the second order.
            if self._closed < (least := gaps[own].min()) < USUAL_MOVE**2 * 10 * self.system.length:
                self._heirs[own] = gaps[own] <= least + self._closed
        return bool(self._heirs.any()) or self._deepest() > self._closed

    def _longest_move(self, is_straight: bool, last: float) -> float:
        """A plain slide takes ever longer moves, unless they could pass a point unseen."""
        statics, length = self._statics, self.system.length
        longest = max(2 * last, USUAL_MOVE) if is_straight else USUAL_MOVE
        if isinstance(statics, SolidStatics):  # parts that are left behind at rest do not count
            gap = statics.clearance(self._poses, max(2 * longest * length, self._reach)) if is_straight else 0
            longest = USUAL_MOVE if gap < self._reach else min(longest, 0.5 * gap / length)
        elif statics.has_changeable_points and (self._gaps() < self._reach).any():
            longest = USUAL_MOVE
        return min(longest, statics.longest_travel() / length)

    def segments(self, index: int, sign: float) -> Iterator[Segment]:
        statics, first = self._statics, self._statics.position[index]
        size, heading = self._longest_move(False, 0.0), np.zeros(statics.count)
        self.is_endless = False
        for _ in range(MOST_SEGMENTS):
            rest, start = self._rest, self.here(np.zeros(0), 0.0)
            if isinstance(statics, SolidStatics):
                self._poses = statics.solid_poses()
            try:
                self.move(index, sign * size * statics.scale[index])
            except Obstacle as obstacle:
                self.resume(rest)
                if (size := size * obstacle.share) < SHORTEST_MOVE:
                    return
                continue
            rate, reached = statics.position - start.position, self._rest
            is_straight = self._slides(index) and statics.size(rate / size - heading) < STRAIGHT
            heading, moved = rate / size, statics.size(rate)
            ahead = min(size * self._longest_move(is_straight, moved) / moved, max(4 * size, 1e-4))
            yield ContactSegment(statics, start._replace(rate=rate), self.here(rate, 1.0), self, rest, index)
            self.resume(reached)
            size = ahead
            if abs(statics.position[index] - first) > ENDLESS * statics.scale[index]:
                self.is_endless = True
                return

    def _slides(self, index: int) -> bool:
        return self._statics.unit_of(index) == "m"
