"""Moving a system from pose to pose on its branch, outside time. Statics and the linkage tools share it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..errors import quoted
from ..kernels import codes
from ..kernels.kinematics.forward_kinematics import displace
from ..kernels.kinematics.loop_closure import check_loop_residuals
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
BESIDE = 3e-3  # how far from a change point the poses are sound
MOST_FAILURES = 60


class Configuration(NamedTuple):
    q: list[float]
    pivots: list[float]


class Continuation:
    """Continuation by a tangent step and Newton's method. Nothing moves unless it is moved."""

    def __init__(self, system: System) -> None:
        self.system, self.w = system, system.w
        self.count = int(self.w.freedom_count)
        self.scale: Array = np.array(self.w.freedom_scale, dtype=float)
        self.w.kinematic, self.w.law_start = 1, -np.inf
        self.outcome = codes.DONE  # of the last attempt to close the loops
        self.was_singular = False

    @property
    def position(self) -> Array:
        """The coordinate of each freedom, as the user counts it."""
        return np.add(self.w.q[: self.count], self.w.freedom_start)

    def size(self, travel: Array) -> float:
        return float(abs(travel / self.scale).max(initial=0.0))

    def save(self) -> Configuration:
        return Configuration(list(self.w.q), list(self.w.min_pivot))

    def restore(self, pose: Configuration) -> None:
        """Go back to a pose. Call `place` too, unless the same freedoms are still independent."""
        self.w.q[:], self.w.min_pivot[:] = pose

    def place(self, rates: Array | None = None) -> Array:
        """Choose the independent freedoms afresh. Returns all rates that go with those of the held ones."""
        w = self.w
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
    def holding(self, freedoms: list[int]) -> Iterator[None]:
        for k in freedoms:
            self.system.hold(k)
        try:
            yield
        finally:
            for k in freedoms:
                self.system.free(k)

    def nudge(self, travel: Array) -> None:
        """Add to the coordinates. The next evaluation closes the loops."""
        values = travel.tolist()
        for cluster in range(self.w.cluster_count):
            displace(self.w, cluster, values)

    def close(self) -> bool:
        """Close the loops with the same independent freedoms, and fill the output row."""
        with geometry_only(self.system):
            self.outcome = self.system.run(codes.RECORD)
        if self.outcome == codes.DONE and not check_loop_residuals(self.w):
            self.outcome = codes.CONFLICT
        return self.outcome == codes.DONE

    def step(self, travel: Array) -> Array | None:
        """Move along a tangent. Returns the tangent there, or None, with nothing moved, if in doubt."""
        w, start, before, error = self.w, self.save(), self.position, self.w.constraint_error
        self.nudge(travel)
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
            allowed = 0.25 * correction + 1e-3 * min(self.size(travel), USUAL_STEP) + 1e-11
            if correction <= LARGEST_CORRECTION and unexplained <= allowed:
                return tangent
        self.restore(start)
        w.constraint_error = error
        return None

    def glide(self, travel: Array, renew: Callable[[], Array] | None = None) -> tuple[float, Array]:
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
                share *= 1.7
            elif share < 1e-10:
                break
            elif self.was_singular and not has_hopped and share < 1 - done:
                share, has_hopped = 2.7 * share, True  # over a change point
            else:
                share, failures = 0.43 * share, failures + 1
        return done, travel

    def shift(self, distances: Mapping[int, float]) -> float:
        """Move held freedoms steadily, and the others as little as they can. Returns the share made."""
        rates = np.zeros(self.count)
        rates[list(distances)] = list(distances.values())
        if not rates.any():
            return 1.0

        def least_motion() -> Array:
            travel, free = self.place(rates), self.free_motions()
            return travel - self.scale * (free @ (free.T @ (travel / self.scale)))

        share = self.glide(least_motion(), least_motion)[0]
        self.place()
        return share

    def leave_singular_pose(self, wanted: Callable[[], list[float]]) -> list[str]:
        """If the drawn pose is singular, go just beside it, on the branch nearest to the wanted rates.

        Returns a warning for each loop concerned.
        """
        system, w = self.system, self.w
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

    def name_of(self, freedom: int) -> str:
        """A freedom in the words of a message."""
        link = self.system.topology.freedom_links[freedom]
        own = next(name for name, k in link.freedoms.items() if k == freedom)
        if link.element is None or own not in getattr(link.element, "coordinates", ()):
            is_joint = link.name in self.system.topology.joint_links and link.element is not None
            return f"joint '{link.name}'" if is_joint else f"body '{link.second}'"
        return f"joint '{link.name}'" if len(link.freedoms) == 1 else f"joint '{link.name}.{own}'"
