"""Figures as Open Inventor text, which a view takes even in builds whose pivy does not work."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import Any

import FreeCADGui
import numpy as np
from PySide import QtCore, QtGui

from .. import icon_file
from .glyphs import Figure

_PAPER, _INK = "#f6f6f4", "#2e3436"  # a badge brings its own background, so it reads on any part and theme
_LONGEST_LABEL = 30


def scene_text(figures: list[Figure]) -> str:
    """Drawn over the parts, never picked, and left out of Fit All."""
    nodes = [_lines(figure) for figure in figures if figure.lines]
    at_one_point = defaultdict(list)
    for figure in figures:
        at_one_point[tuple(np.round(figure.anchor, 5))].append(figure)
    window = FreeCADGui.getMainWindow()
    height = round(1.55 * window.fontMetrics().height() * window.devicePixelRatioF())
    defined: dict[Any, int] = {}  # a hundred joints with friction share one image
    for group in at_one_point.values():
        icons = tuple(dict.fromkeys(figure.icon for figure in group))
        label = ", ".join(dict.fromkeys(figure.label for figure in group if figure.label))
        place = f"Translation {{ translation {_points([group[0].anchor])} }}"
        if (icons, label) in defined:
            badge = f"USE MultibodyBadge{defined[icons, label]}"
        else:
            defined[icons, label] = len(defined)
            badge = f"DEF MultibodyBadge{defined[icons, label]} {_badge(icons, label, height)}"
        nodes.append(f"Separator {{ {place} {badge} }}")
    body = "\n".join(nodes)
    style = "PickStyle { style UNPICKABLE } LightModel { model BASE_COLOR } DrawStyle { lineWidth 2.5 }"
    skipped = f"SoSkipBoundingGroup {{ mode EXCLUDE_BBOX Annotation {{ {style}\n{body} }} }}"
    return f"#Inventor V2.1 ascii\nSeparator {{ {skipped} }}"


def _points(points: Any) -> str:
    return ", ".join(f"{x:.7g} {y:.7g} {z:.7g}" for x, y, z in 1000 * np.asarray(points))


def _lines(figure: Figure) -> str:
    red, green, blue, _ = QtGui.QColor(figure.colour).getRgbF()
    counts = ", ".join(str(len(line)) for line in figure.lines)
    return (
        f"Separator {{ BaseColor {{ rgb {red:.3f} {green:.3f} {blue:.3f} }} "
        f"Coordinate3 {{ point [{_points(np.vstack(figure.lines))}] }} "
        f"LineSet {{ numVertices [{counts}] }} }}"
    )


@lru_cache(maxsize=256)
def _badge(icons: tuple[str, ...], label: str, height: int) -> str:
    """An image of constant size, above and right of its point. A label is only pixels in it."""
    font = QtGui.QFont(FreeCADGui.getMainWindow().font())
    font.setPixelSize(round(0.55 * height))
    metrics, gap = QtGui.QFontMetrics(font), height // 3
    label = metrics.elidedText(label, QtCore.Qt.ElideRight, _LONGEST_LABEL * metrics.averageCharWidth())
    width = height * len(icons) + (metrics.horizontalAdvance(label) + gap if label else 0)
    image = QtGui.QImage(width + gap, height + gap, QtGui.QImage.Format_ARGB32)
    image.fill(0)
    painter = QtGui.QPainter(image)
    painter.setRenderHint(QtGui.QPainter.Antialiasing)
    painter.setPen(QtGui.QPen(QtGui.QColor(_INK), 1.2))
    painter.setBrush(QtGui.QColor(_PAPER))
    painter.drawLine(0, height + gap, gap + 2, height - 2)
    painter.drawRoundedRect(QtCore.QRectF(gap + 0.5, 0.5, width - 1, height - 1), 4, 4)
    for index, icon in enumerate(icons):
        QtGui.QIcon(icon_file(icon)).paint(painter, gap + index * height + 2, 2, height - 4, height - 4)
    painter.setFont(font)
    painter.drawText(QtCore.QRect(gap + height * len(icons), 0, width, height), QtCore.Qt.AlignVCenter, label)
    painter.end()
    argb = np.frombuffer(bytes(image.constBits()), np.uint32).reshape(image.height(), -1)[::-1]
    pixels = " ".join(map(hex, ((argb << 8) | (argb >> 24)).ravel().tolist()))
    return f"Image {{ image {image.width()} {image.height()} 4 {pixels} }}"
