"""The Play panel: the stored motion of a study, shown on its parts."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtCore, QtGui, QtWidgets

from ...document.loading import read_study
from ...document.study import result_is_current, stored_result
from ...errors import InputError
from .. import icon_file
from ..panel import StudyPanel, text_label
from ..playback import Playback

translate = FreeCAD.Qt.translate

_TICK = 16  # ms; a slower display drops frames, and the motion keeps its speed
_SHORTEST_SHOWING, _LONGEST_SHOWING = 2.0, 60.0  # s that a run takes to play at the proposed speed


class PlayPanel(StudyPanel):
    def __init__(self, study: Any) -> None:
        super().__init__(study, translate("Multibody", "Play {}").format(study.Label), "Multibody_Play")
        result = stored_result(study)
        if result is None:
            raise InputError(translate("Multibody", "'{}' has no result. Run it first.").format(study.Label))
        reading = read_study(study)
        self.playback = Playback(result, reading.members)
        self._time = 0.0  # of the motion, s; it runs on between frames
        self._clock = QtCore.QElapsedTimer()
        self._timer = QtCore.QTimer(interval=_TICK)
        self._timer.timeout.connect(self._advance)

        notes = []
        if not result_is_current(study, reading.model):
            notes.append(
                translate("Multibody", "The design or the study has changed since this run. Run it again.")
            )
        if not result.success:
            notes.append(translate("Multibody", "This run failed. {}").format(result.message))
        self._build("\n".join(notes))

    def _build(self, note: str) -> None:
        times = self.playback.times
        self.note = text_label("note", note)
        self.slider = QtWidgets.QSlider(QtCore.Qt.Horizontal, objectName="frame", maximum=len(times) - 1)
        self.slider.setToolTip(translate("Multibody", "Moves through the frames; the arrow keys step by one"))
        self.slider.setPageStep(max(1, len(times) // 10))
        self.slider.valueChanged.connect(self._show)
        self.slider.actionTriggered.connect(lambda: self._seek(self.slider.sliderPosition()))

        self.play = QtWidgets.QPushButton(objectName="play", checkable=True, enabled=len(times) > 1)
        self.play.toggled.connect(self._set_playing)
        self.slider.sliderPressed.connect(lambda: self.play.setChecked(False))
        self.loop = QtWidgets.QCheckBox(translate("Multibody", "Loop"), objectName="loop", checked=True)

        duration = float(times[-1] - times[0])
        self.time = _number_box("time", float(times[0]), float(times[-1]), duration / len(times) / 10, " s")
        self.time.setSingleStep(duration / max(1, len(times) - 1))
        self.time.valueChanged.connect(lambda time: self._seek(self.playback.frame_at(time)))
        speed = duration / min(max(duration, _SHORTEST_SHOWING), _LONGEST_SHOWING) or 1.0
        slowest = min(speed / 10, 0.01)
        self.speed = _number_box(
            "speed", slowest, max(100.0, 10 * speed), slowest, " \N{MULTIPLICATION SIGN}"
        )
        self.speed.setStepType(QtWidgets.QAbstractSpinBox.AdaptiveDecimalStepType)
        self.speed.setToolTip(translate("Multibody", "Sets the seconds of motion shown in each second"))
        self.speed.setValue(speed)

        layout = QtWidgets.QFormLayout(self.form)
        layout.addRow(self.note)
        self.note.setVisible(bool(note))
        layout.addRow(self.slider)
        layout.addRow(self.play, self.loop)
        layout.addRow(translate("Multibody", "Time"), self.time)
        layout.addRow(translate("Multibody", "Speed"), self.speed)

    def show(self) -> None:
        super().show()
        self._show(0)
        self._set_playing(False)
        self.play.setChecked(self.play.isEnabled())

    def _set_playing(self, playing: bool) -> None:
        self.play.setIcon(QtGui.QIcon(icon_file("Multibody_Pause" if playing else "Multibody_Play")))
        self.play.setText(translate("Multibody", "Pause") if playing else translate("Multibody", "Play"))
        if playing:
            self._seek(0 if self.slider.value() == self.slider.maximum() else self.slider.value())
            self._clock.start()
            self._timer.start()
        else:
            self._timer.stop()

    def _advance(self) -> None:
        first, last = self.playback.times[[0, -1]]
        self._time += self._clock.restart() / 1000 * self.speed.value()
        if self._time > last and self.loop.isChecked():
            self._time = first + (self._time - first) % (last - first)
        self.slider.setValue(self.playback.frame_at(self._time))
        if self._time > last:
            self.play.setChecked(False)

    def _seek(self, frame: int) -> None:
        self._time = float(self.playback.times[frame])
        self.slider.setValue(frame)

    def _show(self, frame: int) -> None:
        self.playback.show(frame)
        self.time.blockSignals(True)
        self.time.setValue(float(self.playback.times[frame]))
        self.time.blockSignals(False)

    def clean_up(self) -> None:
        self._timer.stop()
        self.playback.restore()

    def forget(self, obj: Any) -> None:
        self.playback.release(obj)
        super().forget(obj)

    def forget_document(self, document: Any) -> None:
        self.playback.release_document(document)
        super().forget_document(document)


def _number_box(name: str, least: float, most: float, resolution: float, suffix: str) -> Any:
    box = QtWidgets.QDoubleSpinBox(objectName=name, suffix=suffix, keyboardTracking=False)
    box.setDecimals(next((places for places in range(2, 12) if 0.1**places <= resolution * 1.001), 2))
    box.setRange(least, most)
    return box
