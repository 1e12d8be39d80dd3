"""Loops that move only because their geometry is special, such as four pins that are parallel.

Rounded dimensions spoil that, and would lock the loop. The cure needs no list of special cases: the
frames are corrected by the least amount that closes the loop in several poses at once.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..spatial import Array, Transform
from ..spatial.transforms import displacement, inverse, rotate
from ..spatial.vectors import cross
from .constraint_equations import Jacobian, MateSystem
from .constraints import Mate
from .gauss_newton import LEAST_DAMPING, PROJECTING_DAMPING, damped_solver, levenberg_marquardt, solve_from

# Above this many bodies, singular values cost too much.
MOST_DENSE_BODIES = 60
# A singular value below this is zero.
NULL_SINGULAR_VALUE = 1e-8
FURTHER_POSES = 6
STRIDE = 0.2  # between those poses: in sizes of a part, or about twice this in rad
LEAST_FREE_SHARE = 1e-5  # of a trial direction; what survives projection below this is no motion

_FramesAndPoses = tuple[Transform, list[Transform]]


def is_nearly_mobile(system: MateSystem, poses: Array) -> bool:
    """Whether some motion of a closed system is blocked by no more than rounding."""
    if len(system.bodies) > MOST_DENSE_BODIES:
        return False
    values = system.singular_values(poses)
    return bool(((values > 10 * system.exact_tolerance) & (values < 2 * system.drawing_tolerance)).any())


def mobility_of(system: MateSystem, poses: Array) -> int:
    """The freedoms of a small, closed system, counted a little way along its motion.

    The given pose could be singular, or the only one that closes.
    """
    tolerance = max(10 * system.max_error(poses), NULL_SINGULAR_VALUE)
    if not (system.singular_values(poses) < 10 * tolerance).any():
        return 0
    direction = _free_direction(system, poses, np.random.default_rng(0).normal(size=system.width), tolerance)
    moved = None if direction is None else _moved_along(system, poses, direction / 2, tolerance)
    return 0 if moved is None else int((system.singular_values(moved) < 10 * tolerance).sum())


def corrected_for_mobility(system: MateSystem, poses: Array) -> tuple[list[Mate], Array]:
    """Mates whose frames are corrected so that they close exactly and keep their mobility; and the pose."""
    samples = [poses]
    random = np.random.default_rng(0)
    direction: Array | None = np.zeros(system.width)
    while direction is not None and len(samples) <= FURTHER_POSES:
        # Keep going the same way, so that the poses lie far apart.
        trial = direction + random.normal(size=system.width) * STRIDE / 4
        direction = _free_direction(system, samples[-1], trial, system.drawing_tolerance)
        moved = (
            None
            if direction is None
            else _moved_along(system, samples[-1], direction, 3 * system.drawing_tolerance)
        )
        if moved is None:
            break
        samples.append(moved)
    if max(map(system.max_error, samples)) <= system.exact_tolerance:  # it was only near a singular pose
        return system.mates, poses
    frames, fitted = _fitted_frames(system, samples)
    correction = abs((frames - system.frames) / (1, 1, 1, system.size)).max()
    closes = abs(system.errors(fitted, frames)).max() <= system.drawing_tolerance / 100
    if not closes or correction > 10 * system.drawing_tolerance:  # more than rounding blocks the motion
        frames, fitted = _fitted_frames(system, samples[:1])
    return [replace(mate, frames=pair) for mate, pair in zip(system.mates, frames, strict=True)], fitted


def _free_direction(system: MateSystem, poses: Array, trial: Array, tolerance: float) -> Array | None:
    """The part of a step that the mates allow to within `tolerance`, made one stride long."""
    damping = max((10 * tolerance) ** 2, PROJECTING_DAMPING)
    solve = damped_solver(system.jacobian(poses), damping)
    direction = trial
    for _ in range(4):
        direction = damping * solve(direction)
    longest = abs(direction).max()
    return direction * (STRIDE / longest) if longest > LEAST_FREE_SHARE * abs(trial).max() else None


def _moved_along(system: MateSystem, poses: Array, step: Array, tolerance: float) -> Array | None:
    """The pose after a step and closing again, or None if the system does not move that way."""
    # The damping keeps the pose from sliding back to where the error happens to be least.
    damping = max((30 * tolerance) ** 2, LEAST_DAMPING)
    for share in (1.0, 0.25):
        start, budget = system.stepped(poses, share * step), share * abs(step).max() / 2
        moved = solve_from(system, start, budget, damping)
        if system.max_error(moved) <= tolerance * share:
            # Near a singular pose, exact geometry closes too, but only with less damping.
            polished = solve_from(system, moved, STRIDE / 20)
            return polished if system.max_error(polished) <= system.exact_tolerance else moved
    return None


def _fitted_frames(system: MateSystem, samples: list[Array]) -> tuple[Array, Array]:
    """The frames, and the first pose, after the least change that closes every sample."""
    width, size = system.width, system.size
    shared = width * len(samples)  # the frames' unknowns come after those of the poses
    frame_columns = shared + 12 * system.mate_of_row[:, None] + np.arange(12)

    def errors(state: _FramesAndPoses) -> Array:
        return np.concatenate([system.errors(poses, state[0]) for poses in state[1]])

    def jacobian(state: _FramesAndPoses) -> Jacobian:
        frames, values, columns = state[0], [], []
        for index, poses in enumerate(state[1]):
            of_poses = system.jacobian(poses, frames)
            shifted = np.where(of_poses.columns < 0, -1, of_poses.columns + index * width)
            values.append(np.hstack([of_poses.values, _frame_jacobian(system, poses[system.ends] @ frames)]))
            columns.append(np.hstack([shifted, frame_columns]))
        return Jacobian(np.vstack(values), np.vstack(columns), shared + 12 * len(frames))

    def stepped(state: _FramesAndPoses, step: Array) -> _FramesAndPoses:
        frame_steps, steps = step[shared:].reshape(-1, 2, 6), step[:shared].reshape(-1, width)
        frames = state[0] @ displacement(frame_steps[..., 3:], shift=frame_steps[..., :3] * size)
        return frames, [system.stepped(*pair) for pair in zip(state[1], steps, strict=True)]

    budget = 100 * system.drawing_tolerance * system.extent
    frames, poses = levenberg_marquardt(
        (system.frames, samples), errors, jacobian, stepped, system.round_off, budget
    )
    return frames, poses[0]


def _frame_jacobian(system: MateSystem, placed: Array) -> Array:
    """(equations, 12): the errors' derivative by a translation and rotation of each frame in its axes."""
    force, moment, point = (array[:, None] for array in system.wrenches(placed))
    frames = placed[system.mate_of_row]
    into_frames = inverse(frames)
    moment = moment + cross(point - frames[..., :3, 3], force)
    slopes = np.concatenate([rotate(into_frames, force) * system.size, rotate(into_frames, moment)], axis=-1)
    slopes[:, 0] *= -1
    return slopes.reshape(-1, 12)
