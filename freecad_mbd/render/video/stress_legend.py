"""The legend of stress and the marks of its peaks, on a frame of a video."""

from __future__ import annotations

from collections.abc import Mapping

from PIL import Image, ImageDraw

from ...spatial import Array
from ...units.formatting import CAD_UNITS
from ..deformed_parts import BANDS, DeformedParts

WIDTH = 110  # px at the left of the picture
_LEFT, _TOP, _BAR, _LINE, _RING = 8, 48, 14, 13, 5  # px
_INK = "#2e3436"


def draw_legend(picture: Image.Image, parts: DeformedParts, peaks: Mapping[str, Array]) -> None:
    """`peaks` has the place in the picture of each body's peak stress."""
    pen, band = ImageDraw.Draw(picture), max(picture.height // (3 * len(BANDS)), 1)
    bottom = _TOP + band * len(BANDS)
    pen.text((_LEFT, _TOP - 20), f"von Mises, {CAD_UNITS.of('Pa')[0]}", _INK)
    for index, colour in enumerate(BANDS.tolist()):
        pen.rectangle(
            (_LEFT, bottom - band * (index + 1), _LEFT + _BAR, bottom - band * index), tuple(colour)
        )
    for share, text in parts.ticks(CAD_UNITS):
        pen.text((_LEFT + _BAR + 5, bottom - share * (bottom - _TOP) - _LINE // 2), text, _INK)
    pen.text((_LEFT, bottom + _LINE), f"Deflection x {parts.scale:g}", _INK)
    for index, (name, (x, y, _)) in enumerate(peaks.items()):
        stress, deflection = (parts.peak_text(name, kind, CAD_UNITS) for kind in ("stress", "deflection"))
        # Without FreeType, Pillow's own font has no other letters.
        text = f"{name}: peak stress {stress} at the ring, peak deflection {deflection}"
        line = picture.height - _LINE * (len(peaks) - index) - 4
        pen.text((_LEFT, line), text.encode("latin-1", "replace").decode("latin-1"), _INK)
        for radius, colour in ((_RING + 1, "white"), (_RING, "black")):
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), outline=colour, width=2)
