"""A drawing in SVG Tiny, which browsers and Qt show alike. It grows to hold what is drawn on it."""

from __future__ import annotations

import base64
import io
import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from ..spatial import Array
from ..spatial.vectors import unit
from .palette import COLOURS

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

_MEASURED_SIZE = 100.0  # pt
FONT = 13.0  # px
SMALL = 11.5  # px: the font of captions and values
LINE = 1.25  # the height of a line of text over its font size
MARGIN = 14.0
LONGEST_NAME = 32
NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def _font(bold: bool) -> FT2Font:
    """DejaVu Sans, which comes with matplotlib, and is as wide as any usual sans-serif font."""
    from matplotlib import ft2font, get_data_path

    font = ft2font.FT2Font(f"{get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf")
    font.set_size(_MEASURED_SIZE, 72)
    return font


@cache
def _advance(character: str, bold: bool) -> float:
    """The width of a character over the font size."""
    if not _font(bold).get_char_index(ord(character)):
        return 1.05  # another font will show it, perhaps full width
    return float(_font(bold).load_char(ord(character)).linearHoriAdvance) / 2**16 / _MEASURED_SIZE


def text_width(text: str, font: float = FONT, bold: bool = False) -> float:
    return font * sum(_advance(character, bold) for character in text)


def shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}\N{HORIZONTAL ELLIPSIS}{name[-half:]}"


def perpendicular(direction: Array) -> Array:
    """A direction in the picture, turned by a right angle."""
    return np.array([-direction[1], direction[0]])


def on_circle(angles: Array) -> Array:
    """The points of the unit circle at some angles."""
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _points(points: ArrayLike) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.asarray(points).tolist())


def _rectangle(centre: Array, half: Array, radius: float) -> str:
    (x, y), (width, height) = centre - half, 2 * half
    return f'rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{radius:g}"'


class Canvas:
    """In pixels, with y downwards. A colour is a name in palette.py, "#rrggbb", or "" for none."""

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
        fill, stroke = (self._colours.get(colour, colour) for colour in (fill, stroke))
        paint = f'fill="{fill}" stroke="{stroke}" stroke-width="{width:g}"'
        self._elements.append(f"<{tag} {paint}" + (f' stroke-dasharray="{dash}"/>' if dash else "/>"))

    def line(self, points: ArrayLike, colour: str, width: float = 1.0, dash: str = "") -> None:
        self.cover(points)
        self._add(f'polyline points="{_points(points)}"', colour, width=width, dash=dash)

    def shape(
        self,
        pieces: Iterable[ArrayLike],
        stroke: str,
        fill: str = "",
        width: float = 1.0,
        opacity: float = 1.0,
    ) -> None:
        """Many polylines as one element; with a fill, many polygons."""
        pieces = list(pieces)
        if pieces:
            self.cover(np.vstack(pieces))
            path = "".join(f"M{_points(piece)}{'Z' if fill else ''}" for piece in pieces)
            self._add(
                f'path d="{path}"' + f' fill-opacity="{opacity:g}"' * (opacity < 1), stroke, fill, width
            )

    def circle(self, centre: Array, radius: float, stroke: str, fill: str = "", width: float = 1.0) -> None:
        self.cover([centre - radius, centre + radius])
        self._add(f'circle cx="{centre[0]:.1f}" cy="{centre[1]:.1f}" r="{radius:.1f}"', stroke, fill, width)

    def image(self, pixels: NDArray[np.uint8], low: Array, high: Array) -> None:
        """An RGBA image between two corners. It is embedded in the way of HTML, not of SVG Tiny."""
        from matplotlib.image import imsave

        self.cover([low, high])
        imsave(file := io.BytesIO(), pixels, format="png", metadata={"Software": "freecad_mbd"})
        box = 'x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"'.format(*low, *(high - low))
        self._elements.append(
            f'<image {box} href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'
        )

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
        side = 0.42 * head * perpendicular(along)
        points[-1] = tip - 0.8 * head * along
        self.line(points, colour, width, dash)
        for base in (tip - (1 + 1.05 * i) * head * along for i in range(heads)):
            self.shape([[base + head * along, base + side, base - side]], "", colour)

    def text(self, place: ArrayLike, text: str, colour: str, font: float = FONT, bold: bool = False) -> None:
        """One line, centred on `place`."""
        (x, y), width = np.asarray(place).tolist(), text_width(text, font, bold)
        self.cover([(x - width / 2, y - LINE * font / 2), (x + width / 2, y + LINE * font / 2)])
        weight = ' font-weight="bold"' * bold
        self._elements.append(
            f'<text x="{x:.1f}" y="{y + 0.35 * font:.1f}" font-size="{font:g}" text-anchor="middle"'
            f'{weight} fill="{self._colours[colour]}">{escape(NOT_IN_XML.sub(" ", text))}</text>'
        )

    def caption(
        self, lines: Sequence[str], colour: str = "ink", font: float = FONT, gap: float = 12.0
    ) -> None:
        """Centred lines under all that is drawn so far, broken to about its width."""
        middle, y = (self.low[0] + self.high[0]) / 2, self.high[1] + gap + LINE * font / 2
        width = max(self.high[0] - self.low[0], 540.0)
        for line in lines:
            rows = [""]
            for word in line.split():
                if rows[-1] and text_width(f"{rows[-1]} {word}", font) > width:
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
