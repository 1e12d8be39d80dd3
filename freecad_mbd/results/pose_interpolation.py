"""A body's pose between the samples of its run, with an estimate of its error."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.transforms import identities
from ..spatial.vectors import cross_matrix, unit
from .event_log import IMPACTS
from .result import Result
from .trajectory import BodyMotion

_IDENTITY = np.eye(3)
_CROSS = np.array([cross_matrix(axis).ravel() for axis in _IDENTITY])


class Motion:
    """Cubic Hermite interpolation of the samples' poses and velocities, with a corner at each impact."""

    def __init__(self, result: Result, body: str) -> None:
        self._is_still = body == GROUND
        self._errors = np.zeros((len(result.time) - 1, 6))  # in each step: of the centre, and of the turn
        self._com = np.zeros(3)
        if self._is_still:
            return
        placed, times = result.bodies[body], result.time
        moves = result.displacements(body)
        self._com, self._start = np.array(placed.com), moves[0]
        centres, turns = moves[:, :3] @ [*placed.com, 1.0], Rotation.from_matrix(moves[:, :3, :3])
        self._times = times
        if len(times) < 2:
            return
        rates, accelerations = _rates(result, body, centres, turns)
        steps = np.diff(times)[:, None]
        # The middle of the quintic that also fits the accelerations lies this far from the cubic's.
        bend = steps * (accelerations[:-1] + accelerations[1:]) / 2 - np.diff(rates, axis=0)
        self._errors = abs(steps * bend / 32)
        knots = [times, centres, turns.as_quat(), rates, rates]
        if corners := self._corners(result, centres, turns, rates, accelerations):
            knots = [
                np.concatenate([old, new]) for old, new in zip(knots, zip(*corners, strict=True), strict=True)
            ]
        order = np.argsort(knots[0])
        self._times, self._centres, quaternions, arriving, leaving = (values[order] for values in knots)
        turns = Rotation.from_quat(quaternions)
        self._rotations = turns.as_matrix()
        steps = np.diff(self._times)[:, None]
        first, last = steps * leaving[:-1], steps * arriving[1:]
        turned = _turn_between(turns[:-1], turns[1:], (first + last)[:, 3:] / 2)
        # The rate of a rotation vector differs from the angular velocity, where the axis wanders.
        twist = np.cross(turned, last[:, 3:])
        last[:, 3:] += np.cross(turned, twist) / 12 - twist / 2
        change = np.hstack([np.diff(self._centres, axis=0), turned])
        self._cubics = np.stack([first, 3 * change - 2 * first - last, first + last - 2 * change])

    def _corners(
        self, result: Result, centres: Array, turns: Rotation, rates: Array, accelerations: Array
    ) -> list[tuple[float, Array, Array, Array, Array]]:
        """Knots at the first and the last impact in a step, each reached from the sample on its side."""
        times, corners = result.time, []
        impacts = np.unique([e.time for e in result.events if e.impulse or e.what in IMPACTS])
        impacts = impacts[(impacts > times[0]) & (impacts <= times[-1])]
        steps = np.searchsorted(times, impacts) - 1

        def reach(sample: int, time: float) -> tuple[Array, Rotation, Array]:
            lapse = time - times[sample]
            change = lapse * (rates[sample] + lapse * accelerations[sample] / 2)
            turn = Rotation.from_rotvec(change[3:]) * turns[sample]
            return centres[sample] + change[:3], turn, rates[sample] + lapse * accelerations[sample]

        for step in np.unique(steps).tolist():
            margin = 1e-6 * (times[step + 1] - times[step])
            first, last = np.clip(
                impacts[steps == step][[0, -1]], times[step] + margin, times[step + 1] - margin
            )
            (start, turn, before), (end, end_turn, after) = reach(step, first), reach(step + 1, last)
            change = np.concatenate([end - start, (end_turn * turn.inv()).as_rotvec()])
            if last - first < margin:
                self._errors[step] = abs(change)
                corners.append((first, start, turn.as_quat(), before, after))
                continue
            mean = change / (last - first)
            self._errors[step] = (last - first) * np.maximum(abs(before - mean), abs(after - mean)) / 4
            corners += [
                (first, start, turn.as_quat(), before, mean),
                (last, end, end_turn.as_quat(), mean, after),
            ]
        return corners

    def at(self, times: Array) -> Array:
        """The 4x4 displacements from the drawn pose."""
        moves = identities(len(times))
        if self._is_still or not len(times):
            return moves
        if len(self._times) < 2:
            return moves @ self._start
        knot = np.clip(np.searchsorted(self._times, times, side="right") - 1, 0, len(self._times) - 2)
        share = ((times - self._times[knot]) / (self._times[knot + 1] - self._times[knot]))[:, None]
        linear, square, cube = self._cubics[:, knot]
        change = share * (linear + share * (square + share * cube))
        moves[:, :3, :3] = _rotations(change[:, 3:]) @ self._rotations[knot]
        moves[:, :3, 3] = self._centres[knot] + change[:, :3] - moves[:, :3, :3] @ self._com
        return moves

    def pose_error(self, centre: Array, radius: float) -> Array:
        """For each step, by how much the points of a ball in the drawn body may be misplaced, m."""
        shift, turn = (np.linalg.norm(errors, axis=1) for errors in np.hsplit(self._errors, 2))
        return shift + turn * (np.linalg.norm(centre - self._com) + radius)


def _rotations(turns: Array) -> Array:
    """By Rodrigues's formula, since scipy's takes five times as long for the few that a search asks for."""
    crosses = (turns @ _CROSS).reshape(-1, 3, 3)
    angles = np.sqrt((turns * turns).sum(axis=1))[:, None, None] + 1e-30
    half = np.sin(angles / 2) / angles
    return _IDENTITY + np.sin(angles) / angles * crosses + 2 * half * half * (crosses @ crosses)


def _rates(result: Result, body: str, centres: Array, turns: Rotation) -> tuple[Array, Array]:
    """Velocities and accelerations, linear and then angular. A static run has none, so they are fitted."""
    if result.analysis == "static":
        turned = np.cumsum([np.zeros(3), *(turns[1:] * turns[:-1].inv()).as_rotvec()], axis=0)
        rates = np.gradient(np.hstack([centres, turned]), result.time, axis=0)
        return rates, np.gradient(rates, result.time, axis=0)
    motion = BodyMotion(*(np.nan_to_num(part, posinf=0.0, neginf=0.0) for part in result.motion(body)))
    rates = np.hstack([motion.velocity, motion.angular_velocity])
    return rates, np.hstack([motion.acceleration, motion.angular_acceleration])


def _turn_between(starts: Rotation, ends: Rotation, expected: Array) -> Array:
    """The rotation vectors, with as many whole turns as the angular velocities suggest."""
    turned = (ends * starts.inv()).as_rotvec()
    axes = unit(np.where(np.linalg.norm(turned, axis=1, keepdims=True) > 1e-6, turned, expected))
    laps = np.round(((expected - turned) * axes).sum(axis=1, keepdims=True) / (2 * np.pi))
    return turned + 2 * np.pi * laps * axes
