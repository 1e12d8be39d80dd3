"""The slider through a motion's frames, with marks at instants such as events."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide import QtCore, QtGui, QtWidgets

if TYPE_CHECKING:
    from ...spatial import Array

_MARK = 4  # px, half the width of a mark, and how near a click must be
_KEY = 6  # the same for a key


class Mark(NamedTuple):
    time: float
    text: str
    colour: str
    is_key: bool = False  # a diamond, which can be dragged to another time


class TimeBar(QtWidgets.QSlider):
    """Its value is a frame. A click goes straight to where it points."""

    mark_clicked = QtCore.Signal(str, float)  # its kind and time
    mark_moved = QtCore.Signal(str, float, float)  # its kind, its time, and the time where it was dropped
    picked = QtCore.Signal(int)  # a frame, also the one that is shown already

    def __init__(self) -> None:
        super().__init__(QtCore.Qt.Horizontal, objectName="frame")
        self.marks: dict[str, Sequence[Mark]] = {}
        self._times: Array = np.zeros(1)
        self._held: tuple[str, Mark] | None = None  # the key on which the button went down
        self._dragged_to: float | None = None  # s
        self.setMinimumSize(
            12 * self.fontMetrics().averageCharWidth(), self.fontMetrics().height() + 2 * _MARK
        )

    def set_times(self, times: Array) -> None:
        self._times = times
        with QtCore.QSignalBlocker(self):
            self.setRange(0, len(times) - 1)
            self.setValue(0)
        self.setPageStep(max(1, len(times) // 10))

    def set_marks(self, kind: str, marks: Sequence[Mark]) -> None:
        """Replace the marks of one kind."""
        self.marks[kind] = marks
        self.update()

    def place_of(self, time: float) -> float:
        """Across the widget, px."""
        left, width = self._span()
        frame = np.interp(time, self._times, np.arange(len(self._times)))
        return left + width * float(frame) / max(self.maximum(), 1)

    def _span(self) -> tuple[float, float]:
        """The start and length of the path of the handle's middle."""
        option, style = QtWidgets.QStyleOptionSlider(), QtWidgets.QStyle
        self.initStyleOption(option)
        handle = self.style().subControlRect(style.CC_Slider, option, style.SC_SliderHandle, self).width()
        return handle / 2, max(self.width() - handle, 1)

    def _mark_near(self, across: float) -> tuple[str, Mark] | None:
        gaps = {
            (kind, mark): abs(self.place_of(mark.time) - across)
            for kind, marks in self.marks.items()
            for mark in marks
        }
        near = (key for key, gap in gaps.items() if gap <= (_KEY if key[1].is_key else _MARK))
        return min(near, key=lambda key: (not key[1].is_key, gaps[key]), default=None)

    def _frame_at(self, across: float) -> int:
        left, width = self._span()
        return min(max(round((across - left) / width * self.maximum()), 0), self.maximum())

    def _pick(self, across: float) -> None:
        self.picked.emit(self._frame_at(across))

    # Qt calls these.

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == QtCore.Qt.LeftButton:
            if near := self._mark_near(event.pos().x()):
                self._held = near if near[1].is_key else None
                self.mark_clicked.emit(near[0], near[1].time)
            else:
                self._pick(event.pos().x())

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        across = event.pos().x()
        if self._held is None:
            if event.buttons() & QtCore.Qt.LeftButton:
                self._pick(across)
        elif self._dragged_to is not None or abs(across - self.place_of(self._held[1].time)) > 2 * _KEY:
            self._dragged_to = float(self._times[self._frame_at(across)])
            QtWidgets.QToolTip.showText(event.globalPos(), f"{self._dragged_to:g} s", self)
            self.update()

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        held, time, self._held, self._dragged_to = self._held, self._dragged_to, None, None
        if held is not None and time is not None:
            self.mark_moved.emit(held[0], held[1].time, time)
            self.update()

    def event(self, event: QtCore.QEvent) -> bool:
        if event.type() == QtCore.QEvent.ToolTip and (near := self._mark_near(event.pos().x())):
            QtWidgets.QToolTip.showText(event.globalPos(), f"<nobr>{escape(near[1].text)}</nobr>", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        marks = [mark for marks in self.marks.values() for mark in marks]
        if self._held is not None and self._dragged_to is not None:
            marks = [
                mark._replace(time=self._dragged_to) if mark == self._held[1] else mark for mark in marks
            ]
        left, width = self._span()
        frames = np.interp([mark.time for mark in marks], self._times, np.arange(len(self._times)))
        places = np.rint(left + width * frames / max(self.maximum(), 1)).tolist()
        painter = QtGui.QPainter(self)
        painter.setRenderHint(QtGui.QPainter.Antialiasing)
        painter.setPen(QtCore.Qt.NoPen)
        y = self.height() / 2
        for (x, is_key), mark in {(x, m.is_key): m for x, m in zip(places, marks, strict=True)}.items():
            diamond = [(x - _KEY, y), (x, y - _KEY), (x + _KEY, y), (x, y + _KEY)]
            corners = diamond if is_key else [(x - _MARK, 0), (x + _MARK, 0), (x, 2 * _MARK)]
            painter.setBrush(QtGui.QColor(mark.colour))
            painter.drawPolygon([QtCore.QPointF(*corner) for corner in corners])
        painter.end()
