"""Cables in statics, where each segment is a spring that only pulls.

An inextensible one is a very stiff spring, whose stretch is then taken out by a multiplier (the augmented
Lagrangian method). With friction that is left out, since taking up the stretch would turn the friction round.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from ..spatial import Array
from ..spatial.subspaces import NOISE, complement
from .cable_constraints import slackening_rates, taut_segments
from .cable_following import NO_STRETCH
from .failures import Failure
from .quasi_statics import QuasiStatics

STRAIN = 2e-7  # of an inextensible cable as long as the mechanism, under a typical load
MOST_PASSES, MOST_CORRECTIONS, MOST_ITERATIONS = 6, 5, 60
# In strains: how far short of their new places parts are left, so that friction opposes the rest.
SHORT_OF = 30.0
BALANCED = 1e-10  # as a share of the tensions
Found = TypeVar("Found")


class StaticCables:
    def __init__(self, statics: QuasiStatics) -> None:
        self._statics, self._system, self._w = statics, statics.system, statics.system.w
        self._rigid = [i for i, segment in enumerate(self._system.segments) if not segment.cable.stiffness]
        self._load = 0.0  # N, for which the stiffnesses are chosen

    def _stiffen(self, load: float) -> None:
        self._load = load
        for index in self._rigid:  # redundant cables share their load as if they were cut from one rope
            segment = self._system.segments[index]
            self._w.segment_stiffness[index] = load / (STRAIN * segment.share * segment.route.length)

    def taut(self) -> list[int]:
        """The inextensible segments that bore a load in the last evaluation."""
        return [index for index in self._rigid if self._w.segment_tension[index] > 0]

    def settle(self, descend: Callable[[], Found]) -> Found:
        """Find an equilibrium in which the inextensible cables have their lengths."""
        statics, w = self._statics, self._w
        if self._rigid and not self._load:
            statics.place()
            statics.record()
            self._stiffen(float(w.load_scale) or 1.0)
        for _ in range(MOST_PASSES):
            found = descend()
            if not self._system.segments:
                return found
            statics.place()
            statics.record()
            statics.check_routes()
            stretch = {index: abs(w.segment_gap[index]) for index in self.taut()}
            tension = max((float(w.segment_tension[index]) for index in stretch), default=0.0)
            if tension > 2 * self._load:
                self._stiffen(tension)
            elif statics.has_friction or max(stretch.values(), default=0.0) <= NO_STRETCH * w.length:
                return found
            for index in () if statics.has_friction else self._rigid:
                w.segment_preload[index] = w.segment_tension[index]
        name = self._system.segments[max(stretch, key=stretch.__getitem__)].cable.name
        raise Failure(
            f"Cable '{name}' is inextensible, and would be stretched at {statics.time:.6g} s. "
            "Let its load move, or give it a stiffness."
        )

    def shared_columns(self) -> list[int]:
        """As last placed: those of the tensions that other cables, drives or stops could take over."""
        if not (taut := self.taut()):
            return []
        statics, system, w = self._statics, self._system, self._w
        rates = slackening_rates(system, statics.scale[:, None] * statics.free_motions())[taut]
        self_stresses = complement(rates / w.length)
        columns = []
        for index in np.compress(np.linalg.norm(self_stresses, axis=1) > NOISE, taut):
            columns += [w.leg_column + leg for leg in range(*w.segment_legs[index : index + 2])]
            columns.append(system.force_column(system.segments[index].force))
        return columns

    def gaps(self) -> dict[int, float]:
        """The slack of each taut segment, for `follow`."""
        if not self._system.segments:
            return {}
        self._statics.place()
        return {index: float(self._w.segment_gap[index]) for index in taut_segments(self._system)}

    def follow(self, gaps: dict[int, float]) -> None:
        """After the drives have moved, bring along what hangs on these segments, by the least motion."""
        statics, rows, wanted = self._statics, list(gaps), np.array(list(gaps.values()))
        for attempt in range(MOST_CORRECTIONS if gaps else 0):
            statics.place()
            error = np.array(self._w.segment_gap)[rows] - wanted
            size, free = float(abs(error).max()), statics.scale[:, None] * statics.free_motions()
            if size <= NO_STRETCH * self._w.length or not free.size:
                break
            if statics.has_friction and not attempt:
                short = error * min(SHORT_OF * STRAIN * self._w.length / size, 1.0)
                wanted, error = wanted + short, error - short
            rates = slackening_rates(self._system, free)[rows]
            rates[abs(rates) < NOISE * self._w.length] = 0.0
            if statics.follow_tangent(-free @ np.linalg.lstsq(rates, error, rcond=NOISE)[0])[0] < 1:
                break
        statics.place()

    @contextmanager
    def _with_fixed_tensions(self, taut: list[int]) -> Iterator[None]:
        w = self._w
        saved = list(w.segment_stiffness), list(w.segment_preload)
        for index in taut:
            w.segment_stiffness[index], w.segment_preload[index] = 0.0, w.segment_tension[index]
        try:
            yield
        finally:
            w.segment_stiffness[:], w.segment_preload[:] = saved

    def creep(self, heading: Array, followers: list[int]) -> Array:
        """The output row while a drive creeps, and with it those of the held `followers` that cables move."""
        statics, w = self._statics, self._w
        if self._rigid and followers:
            statics.record()
        if not (followers and (taut := self.taut())):
            return statics.record(statics.creeping(heading))
        scale, units = statics.scale[followers], np.eye(statics.count)[followers]
        motions = np.column_stack([statics.place(rates) for rates in (heading, *(scale[:, None] * units))])
        rates = slackening_rates(self._system, motions)[taut]
        rates[:, 1:][abs(rates[:, 1:]) < NOISE * w.length] = 0.0
        inverse = np.linalg.pinv(rates[:, 1:], NOISE)
        creeping = statics.creeping(heading - (scale * (inverse @ rates[:, 0])) @ units)
        with self._with_fixed_tensions(taut):
            for _ in range(MOST_ITERATIONS):  # the tensions that balance the followers, friction and all
                row = statics.record(creeping)
                changes = inverse.T @ (scale * row[statics.effort_columns[followers]])
                if abs(changes).max() <= BALANCED * self._load:
                    break
                for index, change in zip(taut, changes.tolist(), strict=True):
                    w.segment_preload[index] += change
        return row
