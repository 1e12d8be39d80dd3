"""Joins the points of a table with polynomials."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...spatial import Array, Mask

_ROUNDING = 1e-12  # of the table's range
_COLLINEAR = 1e-9  # two chords whose slopes differ by less than this share are in line
# A wave needs 18 rows for a spline to keep its curvature to 1 %. Its crest then lies up to 0.8 % of its
# range above the rows, and half of it takes 10 rows.
_MOST_CREST = 0.01
_FEWEST_FINE_ROWS = 10

REST_TO_REST, BLENDED = "rest_to_rest", "blended"

Values = TypeVar("Values", Array, Mask)


def fit(x: Array, y: Array, interpolation: str, repeats: bool) -> Array:
    """One row of rising powers for each interval."""
    if interpolation == "linear":
        return np.column_stack([y[:-1], np.diff(y) / np.diff(x)])
    if interpolation == "spline":
        from scipy.interpolate import CubicSpline

        return CubicSpline(x, y, bc_type="periodic" if repeats else "not-a-knot").c[::-1].T
    curve = _HermiteFit(x, y, repeats)
    if interpolation in (REST_TO_REST, BLENDED):
        return curve.quintics(curve.passing_slopes() if interpolation == BLENDED else np.zeros(len(x)))
    return curve.cubics(curve.monotone_slopes() if interpolation == "monotone" else curve.smooth_slopes())


class _HermiteFit:
    """Chooses the slope at each point. Where the table repeats, its last point is its first."""

    def __init__(self, x: Array, y: Array, repeats: bool) -> None:
        self.x, self.y, self.repeats = x, y, repeats
        self.widths = np.diff(x)
        self.chords = np.diff(y) / self.widths

    def cubics(self, slopes: Array) -> Array:
        start, stop = slopes[:-1] - self.chords, slopes[1:] - self.chords
        return np.column_stack(
            [self.y[:-1], slopes[:-1], -(2 * start + stop) / self.widths, (start + stop) / self.widths**2]
        )

    def quintics(self, slopes: Array) -> Array:
        """With no curvature at the points. Between two slopes of zero, that is the 3-4-5 polynomial."""
        start, stop = slopes[:-1] - self.chords, slopes[1:] - self.chords
        higher = [-6 * start - 4 * stop, 8 * start + 7 * stop, -3 * start - 3 * stop]
        higher = [term / self.widths**power for power, term in enumerate(higher, 2)]
        return np.column_stack([self.y[:-1], slopes[:-1], np.zeros_like(start), *higher])

    def passing_slopes(self) -> Array:
        """The harmonic mean of two chords is under twice the lesser, so that no quintic overshoots."""
        before, after = self._sides(self.chords)
        goes_on = before * after > 0
        if not self.repeats:
            goes_on[[0, -1]] = False
        return np.divide(2 * before * after, before + after, out=np.zeros(len(before)), where=goes_on)

    def monotone_slopes(self) -> Array:
        from scipy.interpolate import PchipInterpolator

        x, y = self.x, self.y
        if not self.repeats:
            return PchipInterpolator(x, y)(x, 1)
        period = x[-1] - x[0]  # a point of each neighbouring cycle makes the slopes meet
        return PchipInterpolator([x[-2] - period, *x, x[1] + period], [y[-2], *y, y[1]])(x, 1)

    def smooth_slopes(self) -> Array:
        """Those of a spline, but for the points at which it would leave the range of two rows.

        These are given slopes that cannot overshoot, and the spline is fitted again between them, so that
        a step in the rows does not ring through its neighbours.
        """
        before, after = self._sides(self.chords)
        steepest = np.where(before * after > 0, 3 * np.minimum(abs(before), abs(after)), 0) * np.sign(after)
        fine = self._finely_sampled()
        is_fine = np.logical_and(*self._sides(fine))
        allowed = np.ptp(self.y) * np.where(fine & self._crests(), _MOST_CREST, _ROUNDING)
        monotone = self.monotone_slopes()
        is_set, slopes = self._straight_runs()
        while True:
            slopes = self._spline_slopes(is_set, slopes)
            newly = np.logical_or(*self._sides(self._overshoots(slopes) > allowed)) & ~is_set
            if not newly.any():
                return slopes
            nearest = np.clip(slopes, np.minimum(steepest, 0), np.maximum(steepest, 0))
            slopes = np.where(newly, np.where(is_fine, nearest, monotone), slopes)
            is_set |= newly

    def _padded(self, values: Values, count: int = 1) -> Values:
        return np.pad(values, count, mode="wrap" if self.repeats else "edge")

    def _sides(self, of_intervals: Values) -> tuple[Values, Values]:
        """For each point, the entries of the intervals before and after it."""
        padded = self._padded(of_intervals)
        return padded[:-1], padded[1:]

    def _second_differences(self) -> Array:
        """The second differences at the inner points, or at the start of each interval of a cycle."""
        before, after = self._sides(self.chords)
        return ((after - before) / np.add(*self._sides(self.widths)))[0 if self.repeats else 1 : -1]

    def _finely_sampled(self) -> Mask:
        """For each interval, whether the curvature around it changes little from row to row."""
        fine = np.zeros(len(self.widths), bool)
        if len(self.x) < _FEWEST_FINE_ROWS:
            return fine
        for reach in (2, 4):  # the wider view is for a crest so flat that it has no curvature of its own
            bends = self._padded(self._second_differences(), reach)[int(self.repeats) :]
            around = sliding_window_view(bends, 2 * reach)[: len(fine)]
            fine |= abs(np.diff(around)).max(axis=1) <= 0.5 * abs(around).max(axis=1)
        return fine

    def _crests(self) -> Mask:
        """For each interval, whether the rows turn back across it."""
        chords = self._padded(self.chords)
        crests = chords[:-2] * chords[2:] < 0
        if not self.repeats and len(bends := self._second_differences()) > 1:
            # With no row beyond an end, a steady curvature tells a crest from a start out of a dwell.
            crests[[0, -1]] |= bends[[0, -1]] * bends[[1, -2]] > 0.75 * bends[[1, -2]] ** 2
        return crests

    def _straight_runs(self) -> tuple[Mask, Array]:
        """The points of dwells, and those within four or more in line, with their slopes."""
        before, after = self._sides(self.chords)
        in_line = abs(after - before) <= _COLLINEAR * abs(after)
        if not self.repeats:
            in_line[[0, -1]] = False
        within = in_line[:-1] & in_line[1:]
        dwells = np.logical_or(*self._sides((in_line[:-1] | in_line[1:]) & (self.chords == 0)))
        is_straight = np.logical_or(*self._sides(within))
        return dwells | is_straight, np.where(dwells, 0.0, after)

    def _overshoots(self, slopes: Array) -> Array:
        """How far each cubic leaves the range of its two rows."""
        _, a, b, c = (self.cubics(slopes) * self.widths[:, None] ** np.arange(4)).T
        root = -(b + np.copysign(np.sqrt(np.maximum(b * b - 3 * a * c, 0)), b))
        with np.errstate(all="ignore"):
            turns = np.clip(np.nan_to_num([root / (3 * c), a / root]), 0, 1)
        rise, heights = np.diff(self.y), turns * (a + turns * (b + turns * c))
        return np.maximum(heights - np.maximum(rise, 0), np.minimum(rise, 0) - heights).max(axis=0)

    def _spline_slopes(self, is_set: Mask, slopes: Array) -> Array:
        """The slopes that make the curvature continuous at every point whose slope is not set."""
        from scipy.interpolate import CubicSpline

        x, y, last = self.x, self.y, len(self.widths)
        if not is_set.any():
            return CubicSpline(x, y, bc_type="periodic" if self.repeats else "not-a-knot")(x, 1)
        slopes, places = slopes.copy(), np.arange(last + 1)
        if self.repeats:  # one cycle, from a point that is set
            cycles, places = np.divmod(places + np.argmax(is_set), last)
            x, y = x[places] + cycles * (x[-1] - x[0]), y[places]
        ends = np.union1d(np.flatnonzero(is_set[places]), [0, last])
        for first, stop in zip(ends[:-1], ends[1:] + 1, strict=True):
            span = places[first:stop]
            if not is_set[span].all():
                held = [(1, slopes[place]) if is_set[place] else "not-a-knot" for place in span[[0, -1]]]
                found = CubicSpline(x[first:stop], y[first:stop], bc_type=held)(x[first:stop], 1)
                slopes[span] = np.where(is_set[span], slopes[span], found)
        if self.repeats:
            slopes[-1] = slopes[0]
        return slopes
