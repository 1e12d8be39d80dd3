"""Bringing along what hangs on taut cables, after some joints have been moved to a starting pose."""

from __future__ import annotations

import numpy as np

from ..kernels.kinematics.forward_kinematics import point_in_world
from ..kernels.spatial_algebra import vec_at
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.subspaces import NOISE, complement
from ..spatial.twists import ANGULAR, LINEAR
from .cable_constraints import slackening_rates, taut_segments
from .continuation import Continuation, JointLimit
from .jacobians import body_twists
from .topology import component_leaders

NO_STRETCH = 1e-12  # as a share of the mechanism's size
MOST_CORRECTIONS = 40
TILT_COST = 1e4  # of a radian of a hanging part, against one of a joint: it tilts only if it must


class CableFollower:
    """Made before the move. Parts that hang freely keep the directions of their cables as far as they can."""

    def __init__(self, continuation: Continuation, limits: list[JointLimit]) -> None:
        system = self._system = continuation.system
        self._continuation, self._limits, w = continuation, limits, system.w
        continuation.place()
        self._taut = taut_segments(system)
        self._gaps, self._leads = np.array(w.segment_gap)[self._taut], list(w.leg_lead)
        bodies = system.topology.bodies
        leaders = component_leaders(bodies, (joint.bodies for joint in system.model.joints))
        hanging = [bodies[name] for name in bodies if leaders[name] != leaders[GROUND]]
        self._carried = [body for body in bodies.values() if body not in hanging]
        inward = system.topology.inward
        self._loose = [bodies[name] for name, link in inward.items() if link.element is None]
        legs = [leg for index in self._taut for leg in range(*w.segment_legs[index : index + 2])]
        legs = [leg for leg in legs if set(w.leg_body[2 * leg : 2 * leg + 2]).intersection(hanging)]
        self._ends = np.array([(2 * leg, 2 * leg + 1) for leg in legs], dtype=int).reshape(-1, 2)
        directions = np.reshape(w.leg_direction, (-1, 3))[legs]
        self._across = np.eye(3) - directions[:, :, None] * directions[:, None, :]
        self._drawn_spans = self._spans(self._centres())

    def _centres(self) -> Array:
        w = self._system.w
        return np.array([point_in_world(w, b, vec_at(w.leg_centre, end)) for end, b in enumerate(w.leg_body)])

    def _spans(self, at_ends: Array) -> Array:
        """For each leg of a hanging part, a quantity at its end less that at its start."""
        return at_ends[self._ends[:, 1]] - at_ends[self._ends[:, 0]]

    def _span_rates(self, motions: Array) -> Array:
        """Of the centres of the waypoints, by leg, axis and motion."""
        w = self._system.w
        bodies = np.array(w.leg_body, dtype=int)
        masses = np.reshape(w.p_WC, (-1, 3))[np.array(w.body_cluster)] + np.reshape(w.p_CBcm, (-1, 3))
        twists, arms = body_twists(self._system, motions)[bodies], self._centres() - masses[bodies]
        return self._spans(twists[:, LINEAR] + np.cross(twists[:, ANGULAR], arms[:, :, None], axis=1))

    def _free_motions(self) -> Array:
        """Columns of rates that cost the same."""
        continuation = self._continuation
        continuation.place()
        free = continuation.scale[:, None] * continuation.free_motions()
        tilts = body_twists(self._system, free)[self._loose, ANGULAR].reshape(
            3 * len(self._loose), free.shape[1]
        )
        squares, ways = np.linalg.eigh(tilts.T @ tilts)
        return free @ (ways / np.sqrt(1 + TILT_COST**2 * squares.clip(0)))

    def _carry_hanging_parts(self) -> None:
        """Move them with what they hang from, which may have passed them."""
        free = self._free_motions()
        if self._ends.size and free.size:
            others = body_twists(self._system, free)[self._carried]
            free = free @ complement(others.reshape(-1, free.shape[1]).T)
            rates = self._span_rates(free).reshape(3 * len(self._ends), -1)
            errors = (self._spans(self._centres()) - self._drawn_spans).ravel()
            self._continuation.follow_tangent(-free @ np.linalg.lstsq(rates, errors, rcond=NOISE)[0])
        self._system.w.leg_lead[:] = self._leads

    def follow(self) -> bool:
        """Move what is not held until the cables have their lengths; or else nothing, and say False."""
        continuation, w = self._continuation, self._system.w
        if not self._taut:
            return True
        start, before = continuation.save(), continuation.position
        self._carry_hanging_parts()
        for _ in range(MOST_CORRECTIONS):
            free = self._free_motions()
            errors = np.array(w.segment_gap)[self._taut] - self._gaps
            is_met = not w.fault and abs(errors).max() <= NO_STRETCH * w.length
            if w.fault or not free.size:
                break
            rates = slackening_rates(self._system, free)[self._taut]
            rates[abs(rates) < NOISE * w.length] = 0.0
            mix = -np.linalg.lstsq(rates, errors, rcond=NOISE)[0]
            if self._ends.size:
                swings = (self._across @ self._span_rates(free)).reshape(-1, free.shape[1])
                swung = self._across @ (self._spans(self._centres()) - self._drawn_spans)[:, :, None]
                rest = complement(rates.T / w.length)
                ways = swings @ rest
                ways[abs(ways) < NOISE * w.length] = 0.0
                mix -= rest @ np.linalg.lstsq(ways, swung.ravel() + swings @ mix, rcond=1 / TILT_COST**0.5)[0]
            if continuation.size(free @ mix) <= NO_STRETCH or continuation.follow_tangent(free @ mix)[0] < 1:
                break
        after = continuation.position
        if is_met and not any(
            min(side * (after[k] - limit), side * (after[k] - before[k])) > NOISE * continuation.scale[k]
            for _, k, side, limit in self._limits
        ):
            return True
        continuation.restore(start)
        w.leg_lead[:] = self._leads
        return False
