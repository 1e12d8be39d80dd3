"""End stops in statics: a joint that meets its limit is held there for as long as it presses on it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from ...kernels.lobatto import OVERSHOOT, TO_POWERS
from ...model import Model
from ...spatial import Array
from .static_loads import Balance

# A joint that is this little beyond its limit, as a share of its scale, is at it.
PLAY = 1e-9


class Stop(NamedTuple):
    freedom: int
    side: int  # +1 for a highest position
    limit: float


class Stops:
    def __init__(self, model: Model, balance: Balance) -> None:
        self._balance, links = balance, balance.system.topology.joint_links
        self._all = [
            Stop(links[joint.name].freedoms[freedom], side, limit)
            for joint in model.joints
            for freedom, limits in joint.stops.items()
            for side, limit in ((-1, limits.min), (1, limits.max))
            if limit is not None
        ]
        self.pressed: list[Stop] = []

    def passed(self) -> list[Stop]:
        position, scale = self._balance.position, self._balance.scale
        return [s for s in self._all if s.side * (position[s.freedom] - s.limit) > PLAY * scale[s.freedom]]

    def first_overrun(self, positions: Array) -> float | None:
        """The share of a panel at which a joint is furthest past a limit, from the positions at its nodes."""
        shares = []
        for stop in self._all:
            beyond = stop.side * (positions[:, stop.freedom] - stop.limit) / self._balance.scale[stop.freedom]
            # A joint that rests on its stop has a kink there, which no polynomial follows.
            if -PLAY > beyond.max() > -OVERSHOOT * np.ptp(beyond):
                curve = Polynomial(TO_POWERS @ beyond)
                crests = [x.real for x in map(complex, curve.deriv().roots()) if not x.imag and abs(x) < 1]
                shares += [(x + 1) / 2 for x in crests if curve(x) > PLAY]
        return min(shares, default=None)

    def catch(self) -> bool:
        """Take back to its limit, and hold, each joint that has passed it and is free to go back."""
        balance, caught = self._balance, False
        for _ in range(4 * len(self._all)):
            for stop in self.passed():
                if self._take_back(stop) or self._take_over(stop):
                    caught = True
                    break
            else:
                break
        balance.place()
        return caught

    def _take_back(self, stop: Stop) -> bool:
        balance = self._balance
        balance.place()
        if abs(balance.free_motions()[stop.freedom]).max(initial=0.0) < 1e-9:
            return False
        balance.system.hold(stop.freedom)
        self.pressed.append(stop)
        return balance.shift({stop.freedom: stop.limit - balance.position[stop.freedom]}) == 1

    def _take_over(self, stop: Stop) -> bool:
        """Of two stops on one freedom of the mechanism, the one that comes sooner counts."""
        for other in [other for other in self.pressed if other != stop]:
            self._let_go(other)
            if self._take_back(stop):
                return True
            self._balance.system.hold(other.freedom)
            self.pressed.append(other)
        return False

    def _let_go(self, stop: Stop) -> None:
        self.pressed.remove(stop)
        self._balance.system.free(stop.freedom)

    def let_go_of_all(self) -> None:
        for stop in list(self.pressed):
            self._let_go(stop)

    def let_go_of_one(self) -> bool:
        """Free the joint whose stop would have to pull hardest, if any would."""
        if not self.pressed:
            return False
        balance = self._balance
        balance.place()
        efforts = balance.record()[balance.effort_columns] * balance.scale
        stop = max(self.pressed, key=lambda stop: stop.side * efforts[stop.freedom])
        pulls = bool(stop.side * efforts[stop.freedom] > 1e-9 * balance.usual_work)
        if pulls:
            self._let_go(stop)
        return pulls
