"""Moving the free parts so that contacts close again, with no regard to loads."""

from __future__ import annotations

import numpy as np

from ...engine.contact_statics import ContactStatics, Rest
from ...spatial import Array, Mask
from ..statics.pose_chart import Chart

RETREAT = 0.3  # of a move that fails for no known reason
MOST_ITERATIONS, SLIP_ITERATIONS = 15, 4
NO_LEVERAGE, WEAK_LEVERAGE = 1e-7, 1e-3  # the travel of a gap, and of a slip, in a motion of unit size
# Sizes of moves, in rad or as shares of the mechanism's size.
CONVERGED, LONGEST_CORRECTION = 1e-12, 0.15


class Obstacle(Exception):
    """The move must be tried again, with this share of its length."""

    def __init__(self, share: float) -> None:
        self.share = share


def _least_squares(rows: Array, values: Array, least: float) -> tuple[Array, Array]:
    """The shortest solution, and orthonormal columns that may be added to it."""
    if not rows.size:
        return np.zeros(rows.shape[1]), np.eye(rows.shape[1])
    left, sizes, right = np.linalg.svd(rows, full_matrices=len(rows) < rows.shape[1])
    rank = int((sizes > least).sum())
    return right[:rank].T @ (left[:, :rank].T @ values / sizes[:rank]), right[rank:].T


def free_mixes(rows: Array) -> Array:
    return _least_squares(rows, np.zeros(len(rows)), NO_LEVERAGE)[1]


def _closing(rows: Array, gaps: Array, wanted: Mask, slack: float) -> tuple[Array, Array, Mask]:
    """The least motion that closes these gaps, the motions that it leaves free, and the gaps that it closes.

    If not all can be closed, the widest are left open.
    """
    closed = wanted.copy()
    while True:
        motion, free = _least_squares(rows[closed], -gaps[closed], NO_LEVERAGE)
        left = np.where(closed, gaps + rows @ motion, 0.0)
        if left.max() <= slack + 0.1 * (motion @ motion):
            return motion, free, closed
        closed &= left < 0.9 * left.max()


def close_contacts(
    statics: ContactStatics, wanted: Mask, before: Array, slack: float, size: float, start: Rest | None
) -> Mask:
    """Close the `wanted` sites where that can be done, and open what is pressed in. Returns those closed.

    `before` are the gaps before a move of this `size`, and `slack` a gap that is none, m. Friction sites slip
    as little as they can since `start`. A compliant contact keeps its depth or gives way. Raises Obstacle.
    """
    length, is_rigid = statics.system.length, ~statics.is_compliant
    sticking, wanted = np.roll(wanted, 1) & statics.rubs, wanted.copy()
    sticking &= np.isin(np.arange(len(wanted)) - 1, statics.normal_sites)
    depths, travelled, first = np.where(is_rigid, 0.0, np.minimum(before, 0.0)), 0.0, None
    for count in range(MOST_ITERATIONS):
        chart = Chart(statics)
        statics.record()
        points = statics.present_points()
        gaps, rows = statics.gaps(points) - depths, statics.rows(points, chart.motions) / length
        first = gaps if first is None else first
        wanted = (wanted | (is_rigid & (gaps < -slack))) & np.isfinite(gaps)
        motion, free, closed = _closing(rows[:, 0], gaps / length, wanted, 0.5 * slack / length)
        if start and count < SLIP_ITERATIONS and free.size:
            sites = sticking & np.roll(closed, 1)
            slip_rows = rows[sites].reshape(-1, chart.count)
            slips = statics.slips_since(start, points)[sites].ravel() / length + slip_rows @ motion
            motion += free @ _least_squares(slip_rows @ free, -slips, WEAK_LEVERAGE)[0]
        change = chart.motions @ motion
        if statics.size(change) < CONVERGED * chart.far:
            break
        travelled += statics.size(change)
        if travelled > max(LONGEST_CORRECTION, 4 * size) or statics.step(change) is None:
            raise Obstacle(_landing_share(before, first, is_rigid, slack))
    else:
        raise Obstacle(RETREAT)
    if gaps[is_rigid].min(initial=0.0) < -slack:
        raise Obstacle(_landing_share(before, first, is_rigid, slack))
    return closed


def _landing_share(before: Array, after: Array, is_rigid: Mask, slack: float) -> float:
    """Of a move, up to where the first open site closes."""
    lands = is_rigid & (before > slack) & np.isfinite(before) & (after < -slack)
    return float((before[lands] / (before[lands] - after[lands])).min()) if lands.any() else RETREAT
