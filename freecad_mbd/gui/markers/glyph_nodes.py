"""Glyphs as Open Inventor nodes: their lines, and badges with their icons and labels."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

import FreeCADGui
import numpy as np
from PySide import QtCore, QtGui

from ...document.internal_units import MM
from .. import icon_file
from . import inventor
from .glyphs import Glyph

_BACKGROUND, _FOREGROUND = (
    "#f6f6f4",
    "#2e3436",
)  # a badge brings its own background, so it reads on any part and theme
_LONGEST_LABEL = 30  # characters
_LINE_WIDTH = 2.5  # px


def glyph_nodes(glyphs: list[Glyph], below: bool = False) -> str:
    """Nodes that are drawn over the parts, and are left out of Fit All."""
    nodes = [
        inventor.polylines([line / MM for line in glyph.lines], inventor.colour_of(glyph.colour), _LINE_WIDTH)
        for glyph in glyphs
    ]
    at_one_point = defaultdict(list)
    for glyph in glyphs:
        if glyph.icon or glyph.label:
            at_one_point[tuple(np.round(glyph.anchor, 5))].append(glyph)
    window = FreeCADGui.getMainWindow()
    height = round(1.55 * window.fontMetrics().height() * window.devicePixelRatioF())
    defined: dict[tuple[tuple[str, ...], str], int] = {}  # a hundred joints with friction share one image
    for group in at_one_point.values():
        icons = tuple(dict.fromkeys(glyph.icon for glyph in group if glyph.icon))
        label = ", ".join(dict.fromkeys(glyph.label for glyph in group if glyph.label))
        if (icons, label) in defined:
            badge = f"USE MultibodyBadge{defined[icons, label]}"
        else:
            defined[icons, label] = len(defined)
            badge = f"DEF MultibodyBadge{defined[icons, label]} {_badge(icons, label, height, below)}"
        nodes.append(inventor.group(inventor.transform(group[0].anchor / MM), badge))
    body = inventor.on_top(" ".join([inventor.UNLIT, *nodes]))
    return f"SoSkipBoundingGroup {{ mode EXCLUDE_BBOX {body} }}" if glyphs else ""


@lru_cache(maxsize=256)
def _badge(icons: tuple[str, ...], label: str, height: int, below: bool) -> str:
    """An image of constant size, right of its point and above or below it. A label is only pixels in it."""
    font = QtGui.QFont(FreeCADGui.getMainWindow().font())
    font.setPixelSize(round(0.55 * height))
    metrics, gap = QtGui.QFontMetrics(font), height // 3
    label = metrics.elidedText(label, QtCore.Qt.ElideRight, _LONGEST_LABEL * metrics.averageCharWidth())
    width = height * len(icons) + (metrics.horizontalAdvance(label) + gap if label else 0)
    image = QtGui.QImage(width + gap, height + gap, QtGui.QImage.Format_ARGB32)
    image.fill(0)
    painter = QtGui.QPainter(image)
    painter.setRenderHint(QtGui.QPainter.Antialiasing)
    painter.setPen(QtGui.QPen(QtGui.QColor(_FOREGROUND), 1.2))
    painter.setBrush(QtGui.QColor(_BACKGROUND))
    if below:
        painter.translate(0, gap)
        painter.drawLine(0, -gap, gap + 2, 2)
    else:
        painter.drawLine(0, height + gap, gap + 2, height - 2)
    painter.drawRoundedRect(QtCore.QRectF(gap + 0.5, 0.5, width - 1, height - 1), 4, 4)
    for index, icon in enumerate(icons):
        QtGui.QIcon(icon_file(icon)).paint(painter, gap + index * height + 2, 2, height - 4, height - 4)
    painter.setFont(font)
    left = gap + (height * len(icons) or gap // 2)
    painter.drawText(QtCore.QRect(left, 0, width, height), QtCore.Qt.AlignVCenter, label)
    painter.end()
    argb = np.frombuffer(bytes(image.constBits()), np.uint32).reshape(image.height(), -1)[::-1]
    pixels = " ".join(map(hex, ((argb << 8) | (argb >> 24)).ravel().tolist()))
    alignment = "vertAlignment TOP " if below else ""
    return f"Image {{ {alignment}image {image.width()} {image.height()} 4 {pixels} }}"
