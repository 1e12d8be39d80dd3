"""The controls that move through a motion: slider, play, step, loop, time and speed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import numpy as np
from PySide import QtCore, QtGui, QtWidgets

from .. import icon_file
from ..services.user_units import display_units
from ..widgets.controls import Rows, combo_box, hbox, timer, tool_button, widen_popup
from .key_instants import event_instants, peak_instants

if TYPE_CHECKING:
    from ...results.result import Result
    from ...spatial import Array

translate = FreeCAD.Qt.translate

_SAME_TIME = 1e-12  # of the duration; times that differ less differ by round-off
_TICK = 16  # ms; a slower display drops frames, and the motion keeps its speed
_SHORTEST_SHOWING, _LONGEST_SHOWING = 2.0, 60.0  # s that a run takes to play at the proposed speed


class Transport(Rows):
    """`slider.valueChanged` gives each frame that is to be shown."""

    def __init__(self, times: Array) -> None:
        super().__init__()
        self.times = times
        self._time = 0.0  # of the motion, s; it runs on between frames
        self._clock = QtCore.QElapsedTimer()
        self.timer = timer(_TICK, self._advance, repeats=True)

        self.slider = QtWidgets.QSlider(QtCore.Qt.Horizontal, objectName="frame", maximum=len(times) - 1)
        self.slider.setToolTip(translate("Multibody", "Moves through the frames; the arrow keys step by one"))
        self.slider.setPageStep(max(1, len(times) // 10))
        self.slider.valueChanged.connect(lambda frame: self.show_time(float(times[frame])))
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

        back = self._step_button("Back", -1, translate("Multibody", "Steps one frame back"))
        forward = self._step_button("Forward", 1, translate("Multibody", "Steps one frame forward"))
        self.add(self.slider)
        self.add(hbox(back, self.play, forward, self.loop, stretch=[self.play]))
        self.add(
            translate("Multibody", "Time"),
            hbox(
                self.time,
                QtWidgets.QLabel(translate("Multibody", "Speed")),
                self.speed,
                stretch=[self.time, self.speed],
            ),
        )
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

    def add_key_instants(self, result: Result) -> None:
        """Offer to jump to the events and the peaks of a result."""
        events, peaks = event_instants(result), peak_instants(result, display_units())
        if not events and not peaks:
            return
        box = combo_box("jump", {None: translate("Multibody", "An event or a peak")})
        # The frame that follows an event shows what it led to.
        times = self.times
        for time, text in events:
            box.addItem(text, int(np.searchsorted(times, time - _SAME_TIME * times[-1])))
        for time, text in peaks:
            box.addItem(text, self.frame_at(time))
        widen_popup(box)
        box.activated.connect(lambda index: self.pause_at(box.itemData(index)) if index else None)
        self.add(translate("Multibody", "Jump to"), box)

    def _step_button(self, name: str, step: int, tip: str) -> QtWidgets.QToolButton:
        widget = tool_button(name.lower(), "", lambda: self.pause_at(self.frame + step), tip)
        widget.setIcon(QtGui.QIcon(icon_file(f"Multibody_Step{name}")))
        widget.setAutoRepeat(True)
        return widget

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

    def show_time(self, time: float) -> None:
        """Set the time box, without moving to a frame."""
        with QtCore.QSignalBlocker(self.time):
            self.time.setValue(time)


def time_box(times: Array | list[float]) -> QtWidgets.QDoubleSpinBox:
    """A box for any of a run's instants, which steps from one to the next."""
    duration = float(times[-1] - times[0])
    box = _number_box("time", float(times[0]), float(times[-1]), duration / len(times) / 10, " s")
    box.setSingleStep(duration / max(1, len(times) - 1))
    return box


def _number_box(
    name: str, least: float, most: float, resolution: float, suffix: str
) -> QtWidgets.QDoubleSpinBox:
    box = QtWidgets.QDoubleSpinBox(objectName=name, suffix=suffix, keyboardTracking=False)
    box.setDecimals(next((places for places in range(2, 12) if 0.1**places <= resolution * 1.001), 2))
    box.setRange(least, most)
    box.setMinimumWidth(11 * box.fontMetrics().averageCharWidth())  # and not what its largest value needs
    return box
