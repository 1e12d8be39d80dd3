"""The curves of a run, with a cursor that moves without drawing the figure again."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from PySide import QtCore, QtGui

from ...results.display_units import TIME, column_in
from ...results.plots import Plot
from ...spatial import Array
from ..widgets.figure_widget import FigureWidget

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ZOOM = 0.8  # for a notch of the wheel
_PANEL_LINES = 3.5  # of text: the least height of a panel


class PlotCanvas(FigureWidget):
    picked = QtCore.Signal(int)  # a frame

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(QtCore.Qt.CrossCursor)
        self.frame: int | None = None
        self._plot: Plot | None = None
        self._span: tuple[float, float] | None = None  # of x, when zoomed
        self._x = np.zeros(0)
        self._curves: list[tuple[Axes, Array]] = []  # axes and values

    def show_plot(self, plot: Plot | None, otherwise: str = "") -> None:
        old, self._plot = self._plot, plot
        if not (old and plot and (old.result, old.x, old.units) == (plot.result, plot.x, plot.units)):
            self._span = None
        self._curves = []
        self.show_drawing(self._draw_plot if plot else None, otherwise)

    def show_frame(self, frame: int | None) -> None:
        self.frame = frame
        self.update()

    def place_of(self, frame: int, curve: int = 0) -> QtCore.QPointF:
        """Where a frame lies on a curve, in the widget."""
        return QtCore.QPointF(*self._places(curve, slice(frame, frame + 1))[0])

    def _places(self, curve: int, frames: slice) -> Array:
        axes, values = self._curves[curve]
        pixels = axes.transData.transform(np.column_stack([self._x[frames], values[frames]]))
        return pixels * (1, -1) / self.devicePixelRatioF() + (0, self.height())

    def _draw_plot(self, figure: Figure, text_colour: str) -> None:
        plot = self._plot
        assert plot
        panels = plot.draw(figure, text_colour)
        self.setMinimumHeight(round((2 + _PANEL_LINES * len(figure.axes)) * self.fontMetrics().height()))
        self._x = column_in(plot.units, plot.result, plot.x)[0]
        self._curves = [(axes, column_in(plot.units, plot.result, name)[0]) for name, axes in panels.items()]
        if self._span:
            figure.axes[0].set_xlim(self._span)

    def _pick(self, event: QtGui.QMouseEvent) -> None:
        if not self._curves or self._plot is None or not event.buttons() & QtCore.Qt.LeftButton:
            return
        pointer = event.position() if hasattr(event, "position") else event.localPos()
        offsets = [
            self._places(i, slice(None)) - (pointer.x(), pointer.y()) for i in range(len(self._curves))
        ]
        if self._plot.x == TIME:
            distances = abs(offsets[0][:, 0])
            if not np.isfinite(distances).all():  # a curve with a pole
                distances = abs(self._x - self._x_at(pointer.x()))
        else:
            distances = np.nan_to_num(np.linalg.norm(offsets, axis=2), nan=np.inf).min(axis=0)
        self.picked.emit(int(distances.argmin()))

    def _x_at(self, across: float) -> float:
        to_data = self.figure.axes[0].transData.inverted()
        return float(to_data.transform((across * self.devicePixelRatioF(), 0))[0])

    # Qt calls these.

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if self._image is None or self._plot is None:
            return
        painter = QtGui.QPainter(self)
        painter.setRenderHint(QtGui.QPainter.Antialiasing)
        text_colour, ratio = self.palette().color(QtGui.QPalette.WindowText), self.devicePixelRatioF()
        painter.setPen(QtGui.QPen(text_colour, 1.2))
        painter.setBrush(text_colour)
        if self.frame is not None and self.frame < len(self._x):
            for index, (axes, _) in enumerate(self._curves):
                left, bottom, right, top = axes.bbox.extents / ratio
                place = self.place_of(self.frame, index)
                if left <= place.x() <= right:
                    painter.drawEllipse(place, 2.5, 2.5)
                    if self._plot.x == TIME:
                        ends = (place.x(), self.height() - top, place.x(), self.height() - bottom)
                        painter.drawLine(QtCore.QLineF(*ends))
        painter.end()

    mousePressEvent = mouseMoveEvent = _pick

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self._span = None
        self._render()

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        if not self._curves or not event.modifiers() & QtCore.Qt.ControlModifier:
            event.ignore()  # it scrolls
            return
        centre, factor = self._x_at(event.position().x()), _ZOOM ** (event.angleDelta().y() / 120)
        low, high = (centre + factor * (end - centre) for end in self._span or self.figure.axes[0].get_xlim())
        finite = self._x[np.isfinite(self._x)]
        if len(finite) and high - low > 1e-9 * np.ptp(finite):
            self._span = (low, high) if high - low < np.ptp(finite) else None
            self._timer.start()
