"""Loops that move only because their geometry is special, such as four pins that are parallel.

Rounded dimensions spoil that, and would lock the loop. The cure needs no list of special cases: the
frames are corrected by the least amount that closes the loop in several poses at once.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..spatial import Array
from ..spatial.transforms import displacement, inverse, rotate
from ..spatial.vectors import cross
from .constraint_equations import Jacobian, Network
from .constraints import Link
from .gauss_newton import LEAST_DAMPING, closed_from, damped_solver, descend

# Above this many bodies, singular values cost too much.
SMALL = 60
# A singular value below this is zero.
NULL = 1e-8
FURTHER_POSES = 6
STRIDE = 0.2  # between those poses: in sizes of a part, or about twice this in rad


def is_nearly_mobile(network: Network, poses: Array) -> bool:
    """Whether some motion of a closed network is blocked by no more than rounding."""
    if len(network.bodies) > SMALL:
        return False
    values = network.singular_values(poses)
    return bool(((values > 10 * network.exact) & (values < 2 * network.rounding)).any())


def freedoms(network: Network, poses: Array) -> int:
    """The freedoms of a small, closed network, counted a little way along its motion.

    The given pose could be singular, or the only one that closes.
    """
    slack = max(10 * network.worst(poses), NULL)
    if not (network.singular_values(poses) < 10 * slack).any():
        return 0
    direction = _free_direction(network, poses, np.random.default_rng(0).normal(size=network.width), slack)
    moved = None if direction is None else _stepped(network, poses, direction / 2, slack)
    return 0 if moved is None else int((network.singular_values(moved) < 10 * slack).sum())


def trued_up(network: Network, poses: Array) -> tuple[list[Link], Array]:
    """Links that close exactly, and move as they nearly did, and their closed pose."""
    samples = [poses]
    random = np.random.default_rng(0)
    direction: Array | None = np.zeros(network.width)
    while direction is not None and len(samples) <= FURTHER_POSES:
        # Keep going the same way, so that the poses lie far apart.
        wish = direction + random.normal(size=network.width) * STRIDE / 4
        direction = _free_direction(network, samples[-1], wish, network.rounding)
        moved = None if direction is None else _stepped(network, samples[-1], direction, 3 * network.rounding)
        if moved is None:
            break
        samples.append(moved)
    if max(map(network.worst, samples)) <= network.exact:  # it was only near a singular pose
        return network.links, poses
    frames, fitted = _fitted(network, samples)
    correction = abs((frames - network.frames) / (1, 1, 1, network.size)).max()
    closes = abs(network.errors(fitted, frames)).max() <= network.rounding / 100
    if not closes or correction > 10 * network.rounding:  # more than rounding stands in the way of motion
        frames, fitted = _fitted(network, samples[:1])
    return [replace(link, frames=pair) for link, pair in zip(network.links, frames, strict=True)], fitted


def _free_direction(network: Network, poses: Array, wish: Array, slack: float) -> Array | None:
    """The part of a step that the links allow to within `slack`, made one stride long."""
    damping = max((10 * slack) ** 2, 1e-12)
    solve = damped_solver(network.jacobian(poses), damping)
    direction = wish
    for _ in range(4):
        direction = damping * solve(direction)
    longest = abs(direction).max()
    return direction * (STRIDE / longest) if longest > 1e-5 * abs(wish).max() else None


def _stepped(network: Network, poses: Array, step: Array, slack: float) -> Array | None:
    """The pose after a step and closing again, or None if the network does not move that way."""
    # The damping keeps the pose from sliding back to where the error happens to be least.
    damping = max((30 * slack) ** 2, LEAST_DAMPING)
    for share in (1.0, 0.25):
        start, budget = network.advanced(poses, share * step), share * abs(step).max() / 2
        moved = closed_from(network, start, budget, damping)
        if network.worst(moved) <= slack * share:
            # Near a singular pose, exact geometry closes too, but only with less damping.
            polished = closed_from(network, moved, STRIDE / 20)
            return polished if network.worst(polished) <= network.exact else moved
    return None


def _fitted(network: Network, samples: list[Array]) -> tuple[Array, Array]:
    """The frames, and the first pose, after the least change that closes every sample."""
    width, size = network.width, network.size
    shared = width * len(samples)  # the frames' unknowns come after those of the poses
    frame_columns = shared + 12 * network.owners[:, None] + np.arange(12)

    def errors(state: tuple[Array, list[Array]]) -> Array:
        return np.concatenate([network.errors(poses, state[0]) for poses in state[1]])

    def jacobian(state: tuple[Array, list[Array]]) -> Jacobian:
        frames, values, columns = state[0], [], []
        for index, poses in enumerate(state[1]):
            of_poses = network.jacobian(poses, frames)
            shifted = np.where(of_poses.columns < 0, -1, of_poses.columns + index * width)
            values.append(np.hstack([of_poses.values, _frame_slopes(network, poses[network.ends] @ frames)]))
            columns.append(np.hstack([shifted, frame_columns]))
        return Jacobian(np.vstack(values), np.vstack(columns), shared + 12 * len(frames))

    def advanced(state: tuple[Array, list[Array]], step: Array) -> tuple[Array, list[Array]]:
        twists, steps = step[shared:].reshape(-1, 2, 6), step[:shared].reshape(-1, width)
        frames = state[0] @ displacement(twists[..., 3:], shift=twists[..., :3] * size)
        return frames, [network.advanced(*pair) for pair in zip(state[1], steps, strict=True)]

    budget = 100 * network.rounding * network.extent
    frames, poses = descend((network.frames, samples), errors, jacobian, advanced, network.round_off, budget)
    return frames, poses[0]


def _frame_slopes(network: Network, placed: Array) -> Array:
    """(equations, 12): the slope of the errors against a shift and a turn of each frame in its own axes."""
    force, moment, point = (array[:, None] for array in network.wrenches(placed))
    frames = placed[network.owners]
    into_frames = inverse(frames)
    moment = moment + cross(point - frames[..., :3, 3], force)
    slopes = np.concatenate([rotate(into_frames, force) * network.size, rotate(into_frames, moment)], axis=-1)
    slopes[:, 0] *= -1
    return slopes.reshape(-1, 12)
