"""The slider that moves the chosen joint through its travel."""

from __future__ import annotations

import math

from PySide import QtCore, QtGui, QtWidgets

from ...analysis.linkage.positions import Travel
from ..widgets.controls import timer

_STEPS = 1000


class JogSlider(QtWidgets.QSlider):
    """A press goes straight to where it points."""

    jogged = QtCore.Signal(float)  # rad or m

    def __init__(self) -> None:
        super().__init__(QtCore.Qt.Horizontal, objectName="jog", maximum=_STEPS, singleStep=5, pageStep=50)
        self.ends = 0.0, 0.0
        self.setEnabled(False)
        # Moves that come faster than frames are drawn count as one.
        self._frame = timer(0, self._jog, self)
        self.valueChanged.connect(lambda: self._frame.start())

    def set_travel(self, travel: Travel | None, position: float = 0.0, size: float = 0.0) -> None:
        """Where the travel has no end, the slider reaches `size` from the position."""
        if travel is not None:
            low, high = (
                position + math.copysign(size, end) if math.isinf(end) else end for end in travel[:2]
            )
            self.ends = low, high
        self.setEnabled(travel is not None and self.ends[1] - self.ends[0] > 1e-9)

    def show_position(self, position: float) -> None:
        low, high = self.ends
        if self.isEnabled() and not self.isSliderDown() and not math.isnan(position):
            with QtCore.QSignalBlocker(self):
                self.setValue(round(_STEPS * min(max((position - low) / (high - low), 0), 1)))

    def _jog(self) -> None:
        low, high = self.ends
        self.jogged.emit(low + (high - low) * self.value() / _STEPS)

    def _go_to(self, across: int) -> None:
        option, style = QtWidgets.QStyleOptionSlider(), QtWidgets.QStyle
        self.initStyleOption(option)
        handle = self.style().subControlRect(style.CC_Slider, option, style.SC_SliderHandle, self).width()
        self.setValue(style.sliderValueFromPosition(0, _STEPS, across - handle // 2, self.width() - handle))

    # Qt calls these.

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == QtCore.Qt.LeftButton:
            self.setSliderDown(True)
            self._go_to(event.pos().x())

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.isSliderDown():
            self._go_to(event.pos().x())

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        self.setSliderDown(False)
