"""Leading a mechanism towards a goal in short steps, so that it stays on its branch and within its stops.

Motions are in units of each freedom's scale, and whatever the goal leaves open moves as little as it can.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...engine.continuation import USUAL_STEP, Configuration, Continuation, JointLimit
from ...spatial import Array
from ...spatial.subspaces import complement
from ..linkage.branch_tracing import STILL, TRIAL_STEP
from .bounded_step import bounded_step

EXACT = 1e-12  # a smaller miss, or overrun of a stop, is round-off
ARRIVED = 1e-8  # a smaller miss counts as none
LEAST_STEP = 1e-5  # also how far short of a dead point a move ends, so that the way back is the way it came
DEAD = 1e-10  # a smaller share of the motion has no reliable sign
MOST_STEPS = 3000
MOST_CORRECTIONS = 6

# At the present pose: what is still missing, and its rates for a unit rate of each freedom.
Miss = Callable[[], tuple[Array, Array]]


@dataclass(frozen=True)
class Reach:
    """How a move ended. It is true if the goal was reached."""

    is_reached: bool
    stops: tuple[str, ...] = ()  # the joints whose stops are in the way
    is_settled: bool = True  # false if it ran out of steps, and would go on

    def __bool__(self) -> bool:
        return self.is_reached


class _Stops(NamedTuple):
    """side * position[freedom] may not pass the end."""

    freedoms: list[int]
    sides: Array
    ends: Array


class Steering:
    def __init__(self, continuation: Continuation, limits: Sequence[JointLimit]) -> None:
        self._continuation, self._limits, self._scale = continuation, limits, continuation.scale

    def _stops_from_here(self) -> _Stops:
        """As in a run, a joint that is beyond its stop can only come back."""
        freedoms = [limit.freedom for limit in self._limits]
        sides = np.array([limit.side for limit in self._limits], dtype=float)
        ends = sides * [limit.position for limit in self._limits]
        here = sides * self._continuation.position[freedoms]
        return _Stops(freedoms, sides, np.where(here - ends > ARRIVED * self._scale[freedoms], here, ends))

    def _room(self, stops: _Stops) -> Array:
        here = stops.sides * self._continuation.position[stops.freedoms]
        return (stops.ends - here) / self._scale[stops.freedoms]

    def _move(self, motion: Array) -> Array:
        """Returns the free motions of the new pose."""
        self._continuation.follow_tangent(self._scale * motion)
        return self._free()

    def _free(self, pose: Configuration | None = None) -> Array:
        if pose is not None:
            self._continuation.restore(pose)
        self._continuation.place()
        return self._continuation.free_motions()

    def _names(self, stops: Sequence[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._limits[index].joint for index in stops))

    def travel(self, targets: Mapping[int, float], longest: float = math.inf) -> Reach:
        """Move some freedoms in proportion, up to their targets, the first stop or a dead point."""
        continuation, moved, stops = self._continuation, list(targets), self._stops_from_here()

        def miss() -> Array:
            return (np.array([*targets.values()]) - continuation.position[moved]) / self._scale[moved]

        def heading(free: Array, change: Array) -> Array:
            rows = np.where(abs(free[moved]) > EXACT, free[moved], 0.0)
            return free @ np.linalg.lstsq(rows, change, rcond=EXACT)[0]

        free, radius, in_way = self._free(), min(USUAL_STEP, longest), list[int]()
        for _ in range(MOST_STEPS):
            if abs(before := miss()).max(initial=0.0) <= EXACT:
                break
            whole = heading(free, before)
            if (size := abs(whole).max(initial=0.0)) <= EXACT:
                break
            rates, room = stops.sides * whole[stops.freedoms], self._room(stops)
            closing = np.flatnonzero(rates > STILL * size)
            shares = room[closing] / rates[closing]  # negative after a step that has overrun a stop
            in_way = closing[shares * size <= ARRIVED].tolist()
            share = max(min(1.0, radius / size, shares.min(initial=1.0)), -radius / size)
            if abs(share) * size <= EXACT:
                break
            pose, position = continuation.save(), continuation.position
            after = self._move(share * whole)
            onward = heading(after, before)
            made = (continuation.position - position) / self._scale
            is_on_way = onward @ whole > 0 and (share < 0 or np.linalg.norm(miss()) < np.linalg.norm(before))
            has_skipped_stop = (self._room(stops) < -ARRIVED) & (stops.sides * onward[stops.freedoms] <= 0)
            if is_on_way and not has_skipped_stop.any():
                free = after
                if abs(made - share * whole).max() <= ARRIVED * radius:  # nothing bends the way
                    radius = min(2 * radius, longest)
            elif (radius := abs(share) * size / 4) < LEAST_STEP / 4:
                self._free(pose)
                break
            else:
                free = self._free(pose)
        is_reached = bool(abs(miss()).max(initial=0.0) <= ARRIVED)
        return Reach(is_reached, () if is_reached else self._names(in_way))

    def unstick(self, targets: Mapping[int, float]) -> None:
        """Take each freedom that stands exactly at a dead point a little towards its target."""

        def distance(k: int) -> float:
            return float(abs(self._continuation.position[k] - targets[k]) / self._scale[k])

        free = self._free()
        for k in targets:
            if np.linalg.norm(free[k]) < DEAD and distance(k) > ARRIVED:
                self._try_motions(free, partial(distance, k))
                free = self._free()

    def _try_motions(self, motions: Array, distance: Callable[[], float]) -> bool:
        """Where no motion helps to first order, make a small one that lessens the distance, if any does."""
        stops, pose, start = self._stops_from_here(), self._continuation.save(), distance()
        for motion in (*motions.T, *-motions.T):
            self._move(TRIAL_STEP * motion)
            if distance() < start - ARRIVED and self._room(stops).min(initial=0.0) >= -EXACT:
                return True
            self._free(pose)
        return False

    def approach(self, miss: Miss, most_steps: int, home: Mapping[int, float]) -> Reach:
        """Lessen a miss as far as it goes, sliding along stops. This is Levenberg and Marquardt's method.

        What the miss leaves open goes towards the positions in `home`, so that no pose drifts.
        """
        stops, free, binding = self._stops_from_here(), self._free(), list[int]()
        (missing, rates), caution, has_moved, is_settled = miss(), 0.1, False, True
        for _ in range(most_steps):
            distance, count = float(np.linalg.norm(missing)), free.shape[1]
            if distance <= 0.1 * ARRIVED or not count:
                break
            gains = (rates * self._scale) @ free
            # Gauss and Newton leave out a curvature that is in proportion to the miss.
            matrix = np.vstack([gains, math.sqrt(caution * distance) * np.eye(count)])
            rows, room = stops.sides[:, None] * free[stops.freedoms], self._room(stops).clip(0)
            homeward = matrix[-count:] @ self._homeward(free, gains, home, distance)
            mix, binding = bounded_step(matrix, np.append(missing, homeward), rows, room)
            mix *= USUAL_STEP / max(abs(free @ mix).max(), USUAL_STEP)
            promised = distance - np.linalg.norm(missing - gains @ mix)
            if promised <= ARRIVED * distance:
                ways = free @ np.linalg.svd(gains)[2].T  # the last fold an arm that is stretched straight
                if has_moved or binding or not self._try_motions(ways, lambda: math.hypot(*miss()[0])):
                    break
                free, (missing, rates), has_moved = self._free(), miss(), True
                continue
            pose = self._continuation.save()
            after = self._back_within(stops, binding, self._move(free @ mix))
            merit = -1.0 if after is None else (distance - np.linalg.norm(miss()[0])) / promised
            caution *= 4.0 if merit < 0.25 else 0.4 if merit > 0.75 else 1.0
            free = after if after is not None and merit > 0 else self._free(pose)
            (missing, rates), has_moved = miss(), True
        else:
            is_settled = False
        is_reached = bool(np.linalg.norm(missing) <= ARRIVED)
        return Reach(is_reached, () if is_reached else self._names(binding), is_reached or is_settled)

    def _homeward(self, free: Array, gains: Array, home: Mapping[int, float], longest: float) -> Array:
        """A mix of the free motions that changes no miss to first order."""
        if not home:
            return np.zeros(free.shape[1])
        own, idle = list(home), complement(gains.T)
        way = (np.array([*home.values()]) - self._continuation.position[own]) / self._scale[own]
        mix = idle @ (idle.T @ (free[own].T @ way))
        return mix * min(1.0, longest / max(float(np.linalg.norm(mix)), EXACT))

    def _back_within(self, stops: _Stops, binding: list[int], free: Array) -> Array | None:
        """A step along a tangent overruns the stops of dependent joints a little. None if that stays."""
        kept = set(binding)
        for _ in range(MOST_CORRECTIONS):
            room = self._room(stops)
            if room.min(initial=0.0) >= -EXACT:
                return free
            kept.update(np.flatnonzero(room < -EXACT).tolist())
            rows = (stops.sides[:, None] * free[stops.freedoms])[[*kept]]
            motion = free @ np.linalg.lstsq(rows, room[[*kept]].clip(None, 0), rcond=STILL)[0]
            if abs(motion).max() > USUAL_STEP:
                break
            free = self._move(motion)
        return None
