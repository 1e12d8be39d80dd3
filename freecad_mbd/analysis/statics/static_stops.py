"""End stops in statics: a joint that meets its limit is held there for as long as it presses on it."""

from __future__ import annotations

import numpy as np

from ...engine.continuation import IMMOBILE, JointLimit, joint_limits
from ...engine.panel_polynomials import OVERSHOOT, turning_points
from ...engine.quasi_statics import QuasiStatics
from ...engine.topology import Play
from ...model import Model
from ...spatial import Array

# A joint that is this little beyond its limit, as a share of its scale, is at it.
PLAY = 1e-9
JUST_PAST = 1000 * PLAY  # far enough to count as passed, also where the path curves
LEAST_PULL = 1e-9  # as a share of the typical work: a stop that pulls less only touches


class Stops:
    def __init__(self, model: Model, statics: QuasiStatics) -> None:
        self._statics, self._all = statics, joint_limits(model, statics.system)
        self.pressed: list[JointLimit] = []
        self._flanks = {
            link.freedoms[flank.freedom]: link.play
            for link in statics.system.topology.links
            for flank in link.flanks
        }
        self._is_shared = False

    def passed(self) -> list[JointLimit]:
        if not self._all:
            return []
        position, scale = self._statics.position, self._statics.scale
        return [s for s in self._all if s.side * (position[s.freedom] - s.position) > PLAY * scale[s.freedom]]

    def first_overrun(self, positions: Array) -> float | None:
        """The share of a panel at which a joint is furthest past a limit, from the positions at its nodes."""
        shares = []
        for stop in self._all:
            beyond = (
                stop.side * (positions[:, stop.freedom] - stop.position) / self._statics.scale[stop.freedom]
            )
            # A joint that rests on its stop has a kink there, which no polynomial follows.
            if -PLAY > beyond.max() > -OVERSHOOT * np.ptp(beyond):
                shares += [share for share, value in turning_points(beyond) if value > PLAY]
        return min(shares, default=None)

    def share_to_flank(self, travel: Array) -> float:
        """The share of a step that just passes the first flank. The way back would turn other wheels."""
        position, scale, shares = self._statics.position, self._statics.scale, [1.0]
        for stop in self._all:
            if (k := stop.freedom) in self._flanks and stop not in self.pressed:
                gap = stop.side * (stop.position - position[k]) + JUST_PAST * scale[k]
                if 0 < gap < stop.side * travel[k]:
                    shares.append(gap / (stop.side * travel[k]))
        return min(shares)

    def catch(self) -> bool:
        """Take back to its limit, and hold, each joint that has passed it and is free to go back."""
        statics, caught = self._statics, False
        for _ in range(4 * len(self._all)):
            for stop in self.passed():
                if self._take_back(stop) or self._take_over(stop):
                    caught = True
                    break
            else:
                break
        statics.place()
        return caught

    def _take_back(self, stop: JointLimit) -> bool:
        statics = self._statics
        statics.place()
        if abs(statics.free_motions()[stop.freedom]).max(initial=0.0) < IMMOBILE:
            return False
        statics.system.hold(stop.freedom)
        self.pressed.append(stop)
        return statics.move_held({stop.freedom: stop.position - statics.position[stop.freedom]}) == 1

    def _take_over(self, stop: JointLimit) -> bool:
        """Of two stops on one freedom of the mechanism, the one that comes sooner counts."""
        for other in [other for other in self.pressed if other != stop]:
            self._release(other)
            if self._take_back(stop):
                return True
            self._statics.system.hold(other.freedom)
            self.pressed.append(other)
        return False

    def share_load(self) -> bool:
        """Hold also the flanks that only touch, as those of further planets do. Returns whether any did.

        One path through the gears stops the motion, but all of them bear. This acts once in a descent.
        """
        if self._is_shared or not any(stop.freedom in self._flanks for stop in self.pressed):
            return False
        statics, self._is_shared = self._statics, True
        statics.place()
        position, is_fixed = statics.position, abs(statics.free_motions()).max(axis=1, initial=0.0) < IMMOBILE
        touching = [
            stop
            for stop in self._all
            if (k := stop.freedom) in self._flanks
            and not statics.system.is_held(k)
            and abs(position[k] - stop.position) <= PLAY * statics.scale[k]
            and (self._flanks[k] is Play.BACKLASH or is_fixed[k])
        ]
        for stop in touching:
            statics.system.hold(stop.freedom)
        self.pressed += touching
        return bool(touching)

    def _release(self, stop: JointLimit) -> None:
        self.pressed.remove(stop)
        self._statics.system.free(stop.freedom)

    def release_all(self) -> None:
        self._is_shared = False
        for stop in list(self.pressed):
            self._release(stop)

    def release_one(self) -> bool:
        """Free the joint whose stop would have to pull hardest, if any would."""
        if not self.pressed:
            return False
        statics = self._statics
        statics.place()
        efforts = statics.record()[statics.effort_columns] * statics.scale
        stop = max(self.pressed, key=lambda stop: stop.side * efforts[stop.freedom])
        pulls = bool(stop.side * efforts[stop.freedom] > LEAST_PULL * statics.usual_work)
        if pulls:
            self._release(stop)
        return pulls
