"""The controls that move through a motion: play, step, the time bar, time and speed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import numpy as np
from PySide import QtCore, QtGui, QtWidgets

from ...results.pace import showing_speed, speed_for_duration
from .. import icon_file
from ..services.user_units import display_units
from ..widgets.controls import container, hbox, timer, tool_button
from .key_instants import event_instants, peak_instants
from .time_bar import Mark, TimeBar

if TYPE_CHECKING:
    from ...results.result import Result
    from ...spatial import Array

translate = FreeCAD.Qt.translate

EVENTS, PEAKS = "events", "peaks"  # kinds of marks
_EVENT_COLOUR, _PEAK_COLOUR = "#e8830c", "#3d8be0"
_SAME_TIME = 1e-12  # of the duration; times that differ less differ by round-off
_TICK = 16  # ms; a slower display drops frames, and the motion keeps its speed
_FEW_FRAMES = 50  # in a second of showing; with fewer, the poses between them are shown too


class Transport(QtWidgets.QWidget):
    moved = QtCore.Signal(int)  # each frame that is to be shown
    glided = QtCore.Signal(float)  # a time between frames, while it plays
    previewed = QtCore.Signal(float)  # a time, in place of `moved`, while the frames are those of no run
    play_requested = QtCore.Signal()  # which may take a run first, and ends in `start`
    rest_requested = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.times: Array = np.zeros(1)
        self._time = 0.0  # of the motion, s; it runs on between frames
        self._proposed = 0.0  # the speed
        self.is_preview = False
        self._clock = QtCore.QElapsedTimer()
        self._timer = timer(_TICK, self._advance, self, repeats=True)

        self.slider = TimeBar()
        self.slider.setToolTip(translate("Multibody", "Moves through the frames; the arrow keys step by one"))
        self.slider.actionTriggered.connect(lambda: self._seek(self.slider.sliderPosition()))
        self.slider.valueChanged.connect(self._seek)
        self.slider.picked.connect(self.pause_at)
        self.slider.mark_clicked.connect(self.go_to_mark)
        tip = translate("Multibody", "Plays the motion, after a run if the study has changed")
        self.play = tool_button("play", "", self._toggle, tip)
        tip = translate("Multibody", "Puts the parts back as they are drawn")
        self.rest = tool_button("rest", "", self.rest_requested.emit, tip)
        self.rest.setIcon(QtGui.QIcon(icon_file("Multibody_Rest")))
        self.loop = QtGui.QAction(translate("Multibody", "Loop"), self, objectName="loop", checkable=True)
        self.loop.setChecked(True)
        self.time = self._number_box("time", " s", 13)
        self.time.valueChanged.connect(lambda time: self.pause_at(self.frame_at(time)))
        self.speed = self._number_box("speed", " \N{MULTIPLICATION SIGN}", 11)
        self.speed.setStepType(QtWidgets.QAbstractSpinBox.AdaptiveDecimalStepType)
        self.speed.setToolTip(translate("Multibody", "Sets the seconds of motion shown in each second"))

        back = self._step_button("Back", -1, translate("Multibody", "Steps one frame back"))
        forward = self._step_button("Forward", 1, translate("Multibody", "Steps one frame forward"))
        self._need_frames = back, forward, self.slider, self.time, self.speed
        row = hbox(
            self.play, self.rest, back, forward, self.slider, self.time, self.speed, stretch=[self.slider]
        )
        row.setSpacing(2)
        container(row, self)
        self.load(None)

    @property
    def frame(self) -> int:
        return self.slider.value()

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def load(self, result: Result | None) -> None:
        self.is_preview = False
        if result is None:
            self.set_times(np.zeros(1))
        else:
            self.set_times(result.time, showing_speed(result))
        events = [] if result is None else event_instants(result)
        peaks = [] if result is None else peak_instants(result, display_units())
        self.slider.set_marks(PEAKS, [Mark(*instant, _PEAK_COLOUR) for instant in peaks])
        self.slider.set_marks(EVENTS, [Mark(*instant, _EVENT_COLOUR) for instant in events])

    def preview(self, times: Array) -> None:
        """Offer times that no run has. The handle stays at its time."""
        if not (self.is_preview and np.array_equal(times, self.times)):
            time, self.is_preview = self._time, True
            for kind in (PEAKS, EVENTS):
                self.slider.set_marks(kind, [])
            self.set_times(times)
            self.point_at(time)

    def point_at(self, time: float) -> None:
        """Move the handle alone."""
        frame = self.frame_at(time)
        self._time = float(self.times[frame])
        with QtCore.QSignalBlocker(self.slider):
            self.slider.setValue(frame)
        self.show_time(self._time)

    def set_times(self, times: Array, speed: float | None = None) -> None:
        """The speed stays as the user set it, if the one that suits the motion is the same as before."""
        self.pause()
        duration = float(np.ptp(times))
        speed = speed or speed_for_duration(duration)
        self.times, self._time = times, float(times[0])
        self.slider.set_times(times)
        _set_range(self.time, float(times[0]), float(times[-1]), duration / len(times) / 10)
        self.time.setSingleStep(duration / max(1, len(times) - 1))
        self.show_time(self._time)
        if speed != self._proposed or not duration:
            self._proposed = speed if duration else 0.0
            slowest = min(speed / 10, 0.01)
            _set_range(self.speed, slowest, max(100.0, 10 * speed), slowest)
            self.speed.setValue(speed)
        for widget in self._need_frames:
            widget.setEnabled(len(times) > 1)

    def frame_at(self, time: float) -> int:
        return int(np.abs(self.times - time).argmin())

    def start(self) -> None:
        self._set_playing(len(self.times) > 1)
        self._clock.start()
        self._seek(0 if self.frame == self.slider.maximum() else self.frame)

    def pause(self) -> None:
        self._set_playing(False)

    def pause_at(self, frame: int) -> None:
        self.pause()
        self._seek(min(max(frame, 0), len(self.times) - 1))

    def go_to_mark(self, kind: str, time: float) -> None:
        if kind == EVENTS:  # the frame that follows an event shows what it led to
            self.pause_at(int(np.searchsorted(self.times, time - _SAME_TIME * self.times[-1])))
        else:
            self.pause_at(self.frame_at(time))

    def show_time(self, time: float) -> None:
        """Set the time box, without moving to a frame."""
        with QtCore.QSignalBlocker(self.time):
            self.time.setValue(time)

    def _toggle(self) -> None:
        self.pause_at(self.frame) if self.is_playing else self.play_requested.emit()

    def _set_playing(self, is_playing: bool) -> None:
        self.play.setIcon(QtGui.QIcon(icon_file("Multibody_Pause" if is_playing else "Multibody_Play")))
        self.play.setText(translate("Multibody", "Pause") if is_playing else translate("Multibody", "Play"))
        self._timer.start() if is_playing else self._timer.stop()

    def _advance(self) -> None:
        first, last = self.times[[0, -1]]
        self._time += self._clock.restart() / 1000 * self.speed.value()
        if self._time > last and self.loop.isChecked():
            self._time = first + (self._time - first) % (last - first)
        if self._time > last:
            self.pause()
        if (frame := self.frame_at(self._time)) != self.frame:
            self._show(frame)
        if self.is_playing and len(self.times) * self.speed.value() < _FEW_FRAMES * (last - first):
            self.glided.emit(self._time)

    def _seek(self, frame: int) -> None:
        self._time = float(self.times[frame])
        self._show(frame)

    def _show(self, frame: int) -> None:
        with QtCore.QSignalBlocker(self.slider):
            self.slider.setValue(frame)
        self.show_time(float(self.times[frame]))
        self.previewed.emit(float(self.times[frame])) if self.is_preview else self.moved.emit(frame)

    def _step_button(self, name: str, step: int, tip: str) -> QtWidgets.QToolButton:
        widget = tool_button(name.lower(), "", lambda: self.pause_at(self.frame + step), tip)
        widget.setIcon(QtGui.QIcon(icon_file(f"Multibody_Step{name}")))
        widget.setAutoRepeat(True)
        return widget

    def _number_box(self, name: str, suffix: str, characters: int) -> QtWidgets.QDoubleSpinBox:
        box = QtWidgets.QDoubleSpinBox(objectName=name, suffix=suffix, keyboardTracking=False)
        box.setFixedWidth(characters * box.fontMetrics().horizontalAdvance("0"))  # whatever its range
        return box


def _set_range(box: QtWidgets.QDoubleSpinBox, least: float, most: float, resolution: float) -> None:
    with QtCore.QSignalBlocker(box):
        box.setDecimals(next((places for places in range(2, 12) if 0.1**places <= resolution * 1.001), 2))
        box.setRange(least, most)
