"""The controls that move through a motion: slider, play, step, loop, time and speed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import FreeCAD
import numpy as np
from PySide import QtCore, QtGui, QtWidgets

from .. import icon_file

if TYPE_CHECKING:
    from ...spatial import Array

translate = FreeCAD.Qt.translate

_TICK = 16  # ms; a slower display drops frames, and the motion keeps its speed
_SHORTEST_SHOWING, _LONGEST_SHOWING = 2.0, 60.0  # s that a run takes to play at the proposed speed


class Transport(QtWidgets.QWidget):
    """`slider.valueChanged` gives each frame that is to be shown."""

    def __init__(self, times: Array) -> None:
        super().__init__()
        self.times = times
        self._time = 0.0  # of the motion, s; it runs on between frames
        self._clock = QtCore.QElapsedTimer()
        self.timer = QtCore.QTimer(interval=_TICK)
        self.timer.timeout.connect(self._advance)

        self.slider = QtWidgets.QSlider(QtCore.Qt.Horizontal, objectName="frame", maximum=len(times) - 1)
        self.slider.setToolTip(translate("Multibody", "Moves through the frames; the arrow keys step by one"))
        self.slider.setPageStep(max(1, len(times) // 10))
        self.slider.valueChanged.connect(self._show_time)
        self.slider.actionTriggered.connect(lambda: self._seek(self.slider.sliderPosition()))
        self.play = QtWidgets.QPushButton(objectName="play", checkable=True, enabled=len(times) > 1)
        self.play.toggled.connect(self._set_playing)
        self.slider.sliderPressed.connect(self.pause)
        self.loop = QtWidgets.QCheckBox(translate("Multibody", "Loop"), objectName="loop", checked=True)

        duration = float(times[-1] - times[0])
        self.time = time_box(times)
        self.time.valueChanged.connect(lambda time: self._seek(self.frame_at(time)))
        speed = duration / min(max(duration, _SHORTEST_SHOWING), _LONGEST_SHOWING) or 1.0
        slowest, times_sign = min(speed / 10, 0.01), " \N{MULTIPLICATION SIGN}"
        self.speed = _number_box("speed", slowest, max(100.0, 10 * speed), slowest, times_sign)
        self.speed.setStepType(QtWidgets.QAbstractSpinBox.AdaptiveDecimalStepType)
        self.speed.setToolTip(translate("Multibody", "Sets the seconds of motion shown in each second"))
        self.speed.setValue(speed)

        buttons = QtWidgets.QHBoxLayout()
        buttons.addWidget(self._stepper("Back", -1, translate("Multibody", "Steps one frame back")))
        buttons.addWidget(self.play, stretch=1)
        buttons.addWidget(self._stepper("Forward", 1, translate("Multibody", "Steps one frame forward")))
        buttons.addWidget(self.loop)
        self.rows = QtWidgets.QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.addRow(self.slider)
        self.rows.addRow(buttons)
        numbers = QtWidgets.QHBoxLayout()
        numbers.addWidget(self.time, stretch=1)
        numbers.addWidget(QtWidgets.QLabel(translate("Multibody", "Speed")))
        numbers.addWidget(self.speed, stretch=1)
        self.rows.addRow(translate("Multibody", "Time"), numbers)
        self._set_playing(False)

    @property
    def frame(self) -> int:
        return self.slider.value()

    def frame_at(self, time: float) -> int:
        return int(np.abs(self.times - time).argmin())

    def pause(self) -> None:
        self.play.setChecked(False)

    def pause_at(self, frame: int) -> None:
        self.pause()
        self._seek(min(max(frame, 0), len(self.times) - 1))

    def add_moments(self, events: list[tuple[float, str]], peaks: list[tuple[float, str]]) -> None:
        """Offer to jump to these times, by their texts."""
        if not events and not peaks:
            return
        box = QtWidgets.QComboBox(objectName="jump", minimumContentsLength=8, maxVisibleItems=20)
        box.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
        box.addItem(translate("Multibody", "An event or a peak"), None)
        # The frame that follows an event shows what it led to.
        times = self.times
        for time, text in events:
            box.addItem(text, int(np.searchsorted(times, time - 1e-12 * times[-1])))
        for time, text in peaks:
            box.addItem(text, self.frame_at(time))
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
        box.activated.connect(lambda index: self.pause_at(box.itemData(index)) if index else None)
        self.rows.addRow(translate("Multibody", "Jump to"), box)

    def _stepper(self, name: str, step: int, tip: str) -> Any:
        button = QtWidgets.QToolButton(objectName=name.lower(), toolTip=tip, autoRepeat=True)
        button.setIcon(QtGui.QIcon(icon_file(f"Multibody_Step{name}")))
        button.clicked.connect(lambda: self.pause_at(self.frame + step))
        return button

    def _set_playing(self, playing: bool) -> None:
        self.play.setIcon(QtGui.QIcon(icon_file("Multibody_Pause" if playing else "Multibody_Play")))
        self.play.setText(translate("Multibody", "Pause") if playing else translate("Multibody", "Play"))
        if playing:
            self._seek(0 if self.frame == self.slider.maximum() else self.frame)
            self._clock.start()
            self.timer.start()
        else:
            self.timer.stop()

    def _advance(self) -> None:
        first, last = self.times[[0, -1]]
        self._time += self._clock.restart() / 1000 * self.speed.value()
        if self._time > last and self.loop.isChecked():
            self._time = first + (self._time - first) % (last - first)
        self.slider.setValue(self.frame_at(self._time))
        if self._time > last:
            self.pause()

    def _seek(self, frame: int) -> None:
        self._time = float(self.times[frame])
        self.slider.setValue(frame)

    def _show_time(self, frame: int) -> None:
        self.time.blockSignals(True)
        self.time.setValue(float(self.times[frame]))
        self.time.blockSignals(False)


def time_box(times: Any) -> Any:
    """A box for any of a run's instants, which steps from one to the next."""
    duration = float(times[-1] - times[0])
    box = _number_box("time", float(times[0]), float(times[-1]), duration / len(times) / 10, " s")
    box.setSingleStep(duration / max(1, len(times) - 1))
    return box


def _number_box(name: str, least: float, most: float, resolution: float, suffix: str) -> Any:
    box = QtWidgets.QDoubleSpinBox(objectName=name, suffix=suffix, keyboardTracking=False)
    box.setDecimals(next((places for places in range(2, 12) if 0.1**places <= resolution * 1.001), 2))
    box.setRange(least, most)
    box.setMinimumWidth(11 * box.fontMetrics().averageCharWidth())  # and not what its largest value needs
    return box
