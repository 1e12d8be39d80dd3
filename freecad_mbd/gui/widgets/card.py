"""A tinted box for a verdict. The tint is translucent and the text is the theme's, so both suit any theme."""

from __future__ import annotations

from PySide import QtCore, QtGui, QtWidgets

from .controls import vbox

GOOD, WARNING, BAD, PLAIN = "#2ea043", "#f0a000", "#e5484d", "#808a96"
_TINT = 0.24  # opacity
_STRIPE = 4  # px


class Card(QtWidgets.QWidget):
    def __init__(self, *widgets: QtWidgets.QWidget, tone: str = PLAIN) -> None:
        super().__init__()
        self.tone = tone
        column = vbox(*widgets)
        column.setContentsMargins(2 * _STRIPE, 3, 4, 3)
        column.setSpacing(3)
        self.setLayout(column)
        self.setStyleSheet("QLabel { background: transparent }")

    def set_tone(self, tone: str) -> None:
        self.tone = tone
        self.update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter, colour = QtGui.QPainter(self), QtGui.QColor(self.tone)
        painter.fillRect(QtCore.QRect(0, 0, _STRIPE, self.height()), colour)
        colour.setAlphaF(_TINT)
        painter.fillRect(self.rect(), colour)
        painter.end()
