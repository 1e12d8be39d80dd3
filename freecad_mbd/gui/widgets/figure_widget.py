"""A matplotlib figure in a widget, in the colours of the theme.

It renders with Agg and paints by itself, so that matplotlib never chooses a Qt binding or a backend.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide import QtCore, QtGui, QtWidgets

from .controls import is_restyling, timer

_DPI = 90

Draw = Callable[[Figure, str], object]  # takes a figure and the colour of text


class FigureWidget(QtWidgets.QLabel):
    """A label, since that is what every style sheet gives a text colour to."""

    def __init__(self) -> None:
        super().__init__(objectName="canvas", alignment=QtCore.Qt.AlignCenter, wordWrap=True)
        self.setSizePolicy(QtWidgets.QSizePolicy.Ignored, QtWidgets.QSizePolicy.Ignored)
        self.setTextFormat(QtCore.Qt.PlainText)
        self.figure = Figure()
        self._draw: Draw | None = None
        self._image: QtGui.QImage | None = None
        self._timer = timer(30, self._render, self)

    def show_drawing(self, draw: Draw | None, otherwise: str = "") -> None:
        self._draw = draw
        self.setText("" if draw else otherwise)
        self._render()

    def _render(self) -> None:
        self._image = None
        if self._draw is not None:
            ratio = self.devicePixelRatioF()
            inches = max(self.width(), 1) / _DPI, max(self.height(), 1) / _DPI
            self.figure = Figure(inches, _DPI * ratio, facecolor="none", layout="constrained")
            self.ensurePolished()
            self._draw(self.figure, self.palette().color(QtGui.QPalette.WindowText).name())
            canvas = FigureCanvasAgg(self.figure)
            with warnings.catch_warnings():  # of a cramped layout or a missing letter, at every redraw
                warnings.simplefilter("ignore")
                canvas.draw()
            pixels = np.asarray(canvas.buffer_rgba())
            height, width, _ = pixels.shape
            self._image = QtGui.QImage(pixels.tobytes(), width, height, QtGui.QImage.Format_RGBA8888).copy()
            self._image.setDevicePixelRatio(ratio)
        self.update()

    # Qt calls these.

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if self._image is not None:
            painter = QtGui.QPainter(self)
            painter.drawImage(0, 0, self._image)
            painter.end()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._timer.start()

    def changeEvent(self, event: QtCore.QEvent) -> None:
        super().changeEvent(event)
        if is_restyling(event) and hasattr(self, "_timer"):
            self._timer.start()
