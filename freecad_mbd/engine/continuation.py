"""Moving a system from pose to pose on its branch, outside time. Statics and the linkage tools share it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..errors import quoted
from ..kernels import codes, dispatch
from ..kernels.kinematics.loop_closure import check_loop_residuals
from ..model import Model
from ..spatial import Array
from . import singular_start
from .integration import geometry_only
from .jacobians import independent_motions
from .system import System

# Sizes of moves are angles: a slide counts as its share of the mechanism's size.
USUAL_STEP = 0.19
LARGEST_CORRECTION = 0.03
# A pose whose weakest pivot is a smaller share of its usual value is singular.
SINGULAR = 1e-4
REGULAR = 0.05  # and with a greater share than this, no other branch is near
POOR_GUESS = 1e-4
BESIDE = 3e-3  # how far from a change point the poses are sound
IMMOBILE = 1e-9  # a freedom with no greater share in any of the `free_motions` cannot move
MOST_FAILURES = 60
# A change point cannot be landed on, but the branch through it is smooth. The cubic through the points at
# these multiples of BESIDE has these weights there.
STRADDLE_PLACES, STRADDLE_WEIGHTS = (-2, -1, 1, 2), np.array([-1, 4, 4, -1]) / 6
# What multiplies a step that has succeeded, one that has failed, and one that hops over a change point. They
# are not simple ratios, so that later steps do not land on the same singular pose again.
GROWTH, SHRINKAGE, HOP = 1.7, 0.43, 2.7
LEAST_SHARE = 1e-10  # of a move, in one step
# A step may depart from one smooth branch by this share of its size, and by round-off.
BRANCH_TOLERANCE, ROUND_OFF = 1e-3, 1e-11


class Configuration(NamedTuple):
    """A pose, with each cluster's least pivot there."""

    q: list[float]
    pivots: list[float]


class JointLimit(NamedTuple):
    joint: str
    freedom: int
    side: int  # +1 for a highest position
    position: float


def joint_limits(model: Model, system: System) -> list[JointLimit]:
    """Those of a model, numbered as in a system of the same joints that need not have them.

    The flanks of that system's meshes count too.
    """
    flanks = [
        JointLimit(link.name, link.freedoms[flank.freedom], -int(flank.side), flank.limit)
        for link in system.topology.links
        for flank in link.flanks
    ]
    return flanks + [
        JointLimit(joint.name, system.topology.joint_links[joint.name].freedoms[freedom], side, limit)
        for joint in model.joints
        for freedom, limits in joint.stops.items()
        for side, limit in ((-1, limits.min), (1, limits.max))
        if limit is not None
    ]


class Continuation:
    """A predictor along the tangent, and Newton's method to correct it. Nothing moves unless it is moved."""

    def __init__(self, system: System) -> None:
        self.system, self._w = system, system.w
        self.count, self.scale = system.freedom_count, system.freedom_scales
        self._w.kinematic, self._w.law_start = 1, -np.inf
        self._outcome = codes.DONE  # of the last attempt to close the loops
        self.was_singular = False

    @property
    def position(self) -> Array:
        """The coordinate of each freedom, as the user counts it."""
        return np.add(self._w.q[: self.count], self._w.freedom_start)

    def displacement(self, freedom: int) -> float:
        """How far a freedom is from the drawn pose."""
        return float(self._w.q[freedom])

    @property
    def has_conflict(self) -> bool:
        """Whether the last attempt to close the loops failed because the held freedoms contradict them."""
        return self._outcome == codes.CONFLICT

    def size(self, travel: Array) -> float:
        return float(abs(travel / self.scale).max(initial=0.0))

    def save(self) -> Configuration:
        return Configuration(list(self._w.q), list(self._w.min_pivot))

    def restore(self, pose: Configuration) -> None:
        """Go back to a pose. Call `place` too, unless the same freedoms are still independent."""
        self._w.q[:], self._w.min_pivot[:] = pose

    def place(self, rates: Array | None = None) -> Array:
        """Choose the independent freedoms afresh. Returns all rates that go with those of the held ones."""
        w = self._w
        w.u[:] = [0.0] * self.count if rates is None else rates.tolist()
        self.system.run(codes.PLACE)
        w.typical_pivot[:] = np.maximum(w.typical_pivot, w.min_pivot).tolist()
        return np.array(w.u, dtype=float)

    def tangents(self) -> tuple[list[int], Array]:
        """As last placed: the independent freedoms, and a column of all rates for a unit rate of each."""
        return independent_motions(self.system)

    def free_motions(self) -> Array:
        """As last placed: orthonormal columns that span the possible rates over `scale`."""
        tangents = self.tangents()[1] / self.scale[:, None]
        return np.linalg.qr(tangents)[0] if tangents.size else tangents

    @contextmanager
    def excursion(self) -> Iterator[None]:
        """Come back afterwards, and forget the constraint errors on the way."""
        start, error = self.save(), self._w.constraint_error
        try:
            yield
        finally:
            self.restore(start)
            self._w.constraint_error = error

    def regularity(self, pose: Configuration) -> float:
        """The least pivot of any loop over its usual value, which is 0 in a singular position."""
        pivots = zip(pose.pivots, self._w.typical_pivot, strict=True)
        return float(min(pivot / (greatest or 1.0) for pivot, greatest in pivots))

    def displace_by(self, travel: Array) -> None:
        """Add to the coordinates. The next evaluation closes the loops."""
        self._w.travel[:] = travel.tolist()
        self.system.run(dispatch.DISPLACE)

    def close(self) -> bool:
        """Close the loops with the same independent freedoms, and fill the output row."""
        with geometry_only(self.system):
            self._outcome = self.system.run(codes.RECORD)
        if self._outcome == codes.DONE and not check_loop_residuals(self._w):
            self._outcome = codes.CONFLICT
        return self._outcome == codes.DONE

    def step(self, travel: Array) -> Array | None:
        """Move along a tangent. Returns the tangent there, or None, with nothing moved, if in doubt."""
        w, start, before, error = self._w, self.save(), self.position, self._w.constraint_error
        self.displace_by(travel)
        w.u[:] = travel.tolist()
        closed = self.close()
        pivots = np.array(w.min_pivot, dtype=float)
        self.was_singular = bool(
            ((pivots < SINGULAR * np.array(w.typical_pivot)) & (pivots < 0.99 * np.array(start.pivots))).any()
        )
        if closed and not self.was_singular:
            tangent, moved = np.array(w.u, dtype=float), self.position - before
            correction = self.size(moved - travel)
            # On one smooth branch the mean of the two tangents explains most of the correction.
            unexplained = self.size(moved - (travel + tangent) / 2)
            allowed = 0.25 * correction + BRANCH_TOLERANCE * min(self.size(travel), USUAL_STEP) + ROUND_OFF
            if correction <= LARGEST_CORRECTION and unexplained <= allowed:
                return tangent
        self.restore(start)
        w.constraint_error = error
        return None

    def land_on(self, guess: Configuration, distances: Callable[[], Mapping[int, float]]) -> bool:
        """Go to a pose that is nearly right, and move held freedoms by what `distances` finds lacking there.

        False, with nothing moved, if the guess was poor or is near a singular position.
        """
        start, error, travel = self.save(), self._w.constraint_error, np.zeros(self.count)
        self.restore(guess)
        before, lacking = self.position, distances()
        travel[list(lacking)] = list(lacking.values())
        self.displace_by(travel)
        is_near = self.close() and self.size(self.position - before) <= POOR_GUESS
        if is_near and self.regularity(self.save()) > REGULAR:
            return True
        self.restore(start)
        self._w.constraint_error = error
        return False

    def follow_tangent(self, travel: Array, renew: Callable[[], Array] | None = None) -> tuple[float, Array]:
        """Move in as many steps as it takes. Returns the share that was made, and the tangent there.

        `renew` gives the tangent for the whole move after each step, and may choose new pivots.
        """
        done, failures, has_hopped = 0.0, 0, False
        share = min(1.0, USUAL_STEP / max(self.size(travel), 1e-300))
        while done < 1 and failures < MOST_FAILURES:
            share = min(share, 1 - done)
            tangent = self.step(share * travel)
            if tangent is not None:
                done, has_hopped = (1.0 if share == 1 - done else done + share), False
                travel = renew() if done < 1 and renew else tangent / share
                share *= GROWTH
            elif share < LEAST_SHARE:
                break
            elif self.was_singular and not has_hopped and share < 1 - done:
                share, has_hopped = HOP * share, True  # over a change point
            else:
                share, failures = SHRINKAGE * share, failures + 1
        return done, travel

    def move_held(self, distances: Mapping[int, float]) -> float:
        """Move held freedoms steadily, and the others as little as they can. Returns the share made."""
        rates = np.zeros(self.count)
        rates[list(distances)] = list(distances.values())
        if not rates.any():
            return 1.0

        def least_motion() -> Array:
            travel, free = self.place(rates), self.free_motions()
            return travel - self.scale * (free @ (free.T @ (travel / self.scale)))

        share = self.follow_tangent(least_motion(), least_motion)[0]
        self.place()
        return share

    def leave_singular_pose(self, wanted: Callable[[], list[float]]) -> list[str]:
        """If the drawn pose is singular, go just beside it, on the branch nearest to the wanted rates.

        Returns a warning for each loop concerned.
        """
        system, w = self.system, self._w
        singular = singular_start.singular_clusters(system)
        served = singular_start.choose_branches(system, singular, wanted()) if singular else []
        if served:
            w.q[:], w.is_regularised[:] = list(w.regular_q), [0] * w.cluster_count
        self.place()
        return [
            f"The loop of {quoted(link.name for link in system.topology.clusters[cluster].links)} is drawn "
            "in a singular position, which it can leave in more than one way. Turn it slightly to choose."
            for cluster in served
        ]

    def unit_of(self, freedom: int) -> str:
        """Empty for a freedom that is no joint's coordinate."""
        link = self.system.topology.freedom_links[freedom]
        return next((unit for name, unit in link.coordinates.items() if link.freedoms[name] == freedom), "")

    def name_of(self, freedom: int) -> str:
        """A freedom in the words of a message."""
        link = self.system.topology.freedom_links[freedom]
        own = next(name for name, k in link.freedoms.items() if k == freedom)
        if link.element is None or own not in getattr(link.element, "coordinates", ()):
            is_joint = link.name in self.system.topology.joint_links and link.element is not None
            return f"joint '{link.name}'" if is_joint else f"body '{link.second}'"
        return f"joint '{link.name}'" if len(link.freedoms) == 1 else f"joint '{link.name}.{own}'"
