"""A drawing in SVG Tiny, which browsers and Qt show alike. It grows to hold what is drawn on it."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..spatial import Array
from ..spatial.vectors import unit
from .palette import COLOURS

FONT = 13.0  # px
LINE = 1.25  # the height of a line of text over its font size
MARGIN = 14.0
LONGEST_NAME = 32
NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# Widths over the font size, as in DejaVu Sans, which is as wide as any usual sans-serif font.
WIDTHS = {"iIjl.,:;'|! ": 0.32, "frt()[]-/": 0.42, "mwMW@%": 0.99, "+=<>#^~\N{MULTIPLICATION SIGN}": 0.84}


def _width_of(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    usual = 0.76 if character.isupper() else 0.64 if character.isascii() else 0.72
    return next((width for group, width in WIDTHS.items() if character in group), usual)


def text_width(text: str, font: float = FONT, bold: bool = False) -> float:
    return font * sum(map(_width_of, text)) * (1.13 if bold else 1.0)


def shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}\N{HORIZONTAL ELLIPSIS}{name[-half:]}"


def _points(points: ArrayLike) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.asarray(points).tolist())


def _rectangle(centre: Array, half: Array, radius: float) -> str:
    (x, y), (width, height) = centre - half, 2 * half
    return f'rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{radius:g}"'


class Canvas:
    """In pixels, with y downwards. Colours are named as in palette.py."""

    def __init__(self, theme: str) -> None:
        if not isinstance(theme, str) or theme not in COLOURS:
            raise InputError(f"There is no theme {theme!r:.60}. Choose from: {', '.join(COLOURS)}.")
        self._colours = COLOURS[theme] | {"": "none"}
        self._elements: list[str] = []
        self.low, self.high = np.full(2, np.inf), np.full(2, -np.inf)

    def cover(self, points: ArrayLike) -> None:
        points = np.reshape(points, (-1, 2))
        self.low, self.high = np.minimum(self.low, points.min(0)), np.maximum(self.high, points.max(0))

    def _add(self, tag: str, stroke: str, fill: str = "", width: float = 1.0, dash: str = "") -> None:
        paint = f'fill="{self._colours[fill]}" stroke="{self._colours[stroke]}" stroke-width="{width:g}"'
        self._elements.append(f"<{tag} {paint}" + (f' stroke-dasharray="{dash}"/>' if dash else "/>"))

    def line(self, points: ArrayLike, colour: str, width: float = 1.0, dash: str = "") -> None:
        self.cover(points)
        self._add(f'polyline points="{_points(points)}"', colour, width=width, dash=dash)

    def shape(self, pieces: Iterable[ArrayLike], stroke: str, fill: str = "", width: float = 1.0) -> None:
        """Many polylines as one element; with a fill, many polygons."""
        pieces = list(pieces)
        if pieces:
            self.cover(np.vstack(pieces))
            path = "".join(f"M{_points(piece)}{'Z' if fill else ''}" for piece in pieces)
            self._add(f'path d="{path}"', stroke, fill, width)

    def circle(self, centre: Array, radius: float, stroke: str, fill: str = "", width: float = 1.0) -> None:
        self.cover([centre - radius, centre + radius])
        self._add(f'circle cx="{centre[0]:.1f}" cy="{centre[1]:.1f}" r="{radius:.1f}"', stroke, fill, width)

    def veil(self, centre: Array, half: Array) -> None:
        """Fade what is under a label."""
        self._add(f'{_rectangle(centre, half, 4)} fill-opacity="0.8"', "", "paper")

    def box(
        self, centre: Array, half: Array, stroke: str, fill: str, radius: float = 0, dash: str = ""
    ) -> None:
        self.cover([centre - half, centre + half])
        self._add(_rectangle(centre, half, radius), stroke, fill, 1.4, dash)

    def arrow(
        self, points: ArrayLike, colour: str, dash: str = "", heads: int = 1, width: float = 2.2
    ) -> None:
        """Along a polyline, with the tip at its end."""
        points = np.array(points, dtype=float)
        tip, head = points[-1].copy(), 4.5 * width
        while len(points) > 2 and math.dist(points[-2], tip) < head:
            points = np.delete(points, -2, axis=0)
        along = unit(tip - points[-2])
        side = 0.42 * head * np.array([-along[1], along[0]])
        points[-1] = tip - 0.8 * head * along
        self.line(points, colour, width, dash)
        for base in (tip - (1 + 1.05 * i) * head * along for i in range(heads)):
            self.shape([[base + head * along, base + side, base - side]], "", colour)

    def text(
        self,
        place: ArrayLike,
        text: str,
        colour: str,
        font: float = FONT,
        bold: bool = False,
        anchor: str = "middle",
    ) -> None:
        """`place` is at half the height of the line."""
        (x, y), width = np.asarray(place).tolist(), text_width(text, font, bold)
        left = x - width * {"start": 0.0, "middle": 0.5, "end": 1.0}[anchor]
        self.cover([(left, y - LINE * font / 2), (left + width, y + LINE * font / 2)])
        weight = ' font-weight="bold"' * bold
        self._elements.append(
            f'<text x="{x:.1f}" y="{y + 0.35 * font:.1f}" font-size="{font:g}" text-anchor="{anchor}"'
            f'{weight} fill="{self._colours[colour]}">{escape(NOT_IN_XML.sub(" ", text))}</text>'
        )

    def caption(
        self, lines: Sequence[str], colour: str = "ink", font: float = FONT, gap: float = 12.0
    ) -> None:
        """Centred lines under all that is drawn so far, broken to about its width."""
        middle, y = (self.low[0] + self.high[0]) / 2, self.high[1] + gap + LINE * font / 2
        room = max(self.high[0] - self.low[0], 540.0)
        for line in lines:
            rows = [""]
            for word in line.split():
                if rows[-1] and text_width(f"{rows[-1]} {word}", font) > room:
                    rows.append("")
                rows[-1] = f"{rows[-1]} {word}".strip()
            for row in rows:
                self.text((middle, y), row, colour, font)
                y += 1.1 * LINE * font

    def svg(self, title: str, background: bool) -> str:
        (x, y), (width, height) = np.floor(self.low - MARGIN), np.ceil(self.high - self.low + 2 * MARGIN)
        frame = f'width="{width:g}" height="{height:g}"'
        paper = [f'<rect x="{x:g}" y="{y:g}" {frame} fill="{self._colours["paper"]}"/>'] if background else []
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" version="1.2" baseProfile="tiny" {frame} '
                f'viewBox="{x:g} {y:g} {width:g} {height:g}">',
                f"<title>{escape(NOT_IN_XML.sub(' ', title))}</title>",
                *paper,
                '<g font-family="sans-serif" stroke-linejoin="round" stroke-linecap="round">',
                *self._elements,
                "</g></svg>",
            ]
        )
