"""Labels, and the search for places where they cover nothing. Lengths are in pixels."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..spatial import Array
from .svg_canvas import FONT, LINE, SMALL, Canvas, on_circle, text_width

CLEARANCE = 3.0
ON_ARROW, ON_OUTLINE = 25.0, 7.0  # the cost of covering one mark, in pixels of distance from the anchor
AGAINST_DIRECTION = 7.0  # likewise, of lying at right angles to the preferred direction
LONGEST_GAP = 16.0  # from its anchor, beyond which a label gets a leader line


class Label(NamedTuple):
    """Lines of text near `anchor`, preferably in the unit direction `outwards`. The first is the largest."""

    anchor: Array
    outwards: Array
    lines: Sequence[str]
    colour: str
    bold: bool = False


def half_size(lines: Sequence[str], bold: bool = False) -> Array:
    """Half the width and height of a label."""
    fonts = [FONT, *[SMALL] * (len(lines) - 1)]
    return np.array([max(map(text_width, lines, fonts, [bold] * len(lines))), LINE * sum(fonts)]) / 2


def write_label(canvas: Canvas, centre: Array, lines: Sequence[str], colour: str, bold: bool = False) -> None:
    y = centre[1] - half_size(lines)[1]
    for line, font in zip(lines, itertools.chain([FONT], itertools.repeat(SMALL)), strict=False):
        canvas.text((centre[0], y + LINE * font / 2), line, colour, font, bold)
        y += LINE * font


def points_along(points: ArrayLike, step: float = 4.0) -> Array:
    """Points along a polyline, no more than a step apart."""
    points = np.asarray(points, dtype=float)
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    places = np.linspace(0, along[-1], math.ceil(along[-1] / step) + 1)
    return np.column_stack([np.interp(places, along, values) for values in points.T])


class LabelLayout:
    """The obstacles on a drawing: boxes that must stay clear, and weighted points that should."""

    def __init__(self) -> None:
        self._boxes = np.empty((0, 4))  # centre and half size
        self._marks, self._weights = np.empty((0, 2)), np.empty(0)

    def add_box(self, centre: Array, half: Array) -> None:
        self._boxes = np.vstack([self._boxes, [*centre, *half]])

    def add_marks(self, points: Array, weight: float) -> None:
        self._marks = np.vstack([self._marks, points])
        self._weights = np.append(self._weights, np.full(len(points), weight))

    def cost(self, centres: Array, half: Array) -> Array:
        """For each place of a box, the weight of the marks that it covers; infinite where it meets a box."""
        reach = half + CLEARANCE
        near = ((self._marks >= centres.min(0) - reach) & (self._marks <= centres.max(0) + reach)).all(axis=1)
        marks = self._marks[near]
        covered = np.abs(centres[:, :1] - marks[:, 0]) < reach[0]
        covered &= np.abs(centres[:, 1:] - marks[:, 1]) < reach[1]
        meets = (np.abs(centres[:, None] - self._boxes[:, :2]) < reach + self._boxes[:, 2:]).all(axis=2)
        return np.where(meets.any(axis=1), np.inf, covered @ self._weights[near])

    def place(self, anchor: Array, half: Array, outwards: Array) -> tuple[Array, float]:
        """Take the best free place round a point. Returns its centre, and its gap from the point."""
        ways = on_circle(np.linspace(0, math.tau, 24, endpoint=False))
        # Each of these puts the edge of the box on the point.
        offsets = ways / np.abs(ways / half).max(axis=1, keepdims=True)
        best = math.inf, anchor, 0.0
        for gap in (6.0 + 5.0 * ring + 1.5 * ring**2 for ring in itertools.count()):
            if gap > best[0]:
                break
            centres = anchor + offsets + gap * ways
            costs = self.cost(centres, half) + gap + AGAINST_DIRECTION * (1 - ways @ outwards)
            if costs.min() < best[0]:
                best = costs.min(), centres[costs.argmin()], gap
        self.add_box(best[1], half)
        return best[1], best[2]

    def write(self, canvas: Canvas, label: Label, always_leader: bool = False) -> None:
        """Place a label and draw it, with a leader line if it lies far from its anchor."""
        half = half_size(label.lines, label.bold)
        centre, gap = self.place(label.anchor, half, label.outwards)
        if always_leader or gap > LONGEST_GAP:
            leader = [label.anchor, np.clip(label.anchor, centre - half, centre + half)]
            canvas.line(leader, label.colour, 0.7)
            self.add_marks(points_along(leader)[1:], ON_ARROW)
        if (np.abs(self._marks - centre) < half - 1).all(axis=1).any():
            canvas.veil(centre, half)
        write_label(canvas, centre, label.lines, label.colour, label.bold)
