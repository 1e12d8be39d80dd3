"""Asks for a video's form, size, frame rate and timing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...render.video import video_plan
from ...render.video.video_plan import Video, checked_format, default_stop, plan_video
from ..widgets.controls import Label, Rows, combo_box, hbox, vbox
from .transport import Transport

if TYPE_CHECKING:
    from ...results.result import Result

translate = FreeCAD.Qt.translate


class VideoDialog(QtWidgets.QDialog):
    """`chosen` gets the video, whose path gives only the suffix."""

    def __init__(self, result: Result, transport: Transport, chosen: Callable[[Video], None]) -> None:
        super().__init__(FreeCADGui.getMainWindow(), objectName="MultibodyVideo")
        self.setAttribute(QtCore.Qt.WA_DeleteOnClose)
        self.setWindowTitle(translate("Multibody", "Export Video"))
        self._result = result
        self._video: Video | None = None
        self._kind = combo_box("format", {".mp4": "MP4", ".gif": "GIF"})
        sides = {"minimum": video_plan.LEAST_SIDE, "maximum": video_plan.MOST_SIDE, "singleStep": 2}
        self._sides = [QtWidgets.QSpinBox(objectName=name, **sides) for name in ("width", "height")]
        most = max(video_plan.MOST_FPS.values())
        self._fps = QtWidgets.QSpinBox(objectName="fps", minimum=1, maximum=most, value=round(video_plan.FPS))
        self._speed = _like(transport.speed, "speed")
        self._start, self._stop = _like(transport.time, "start"), _like(transport.time, "stop")
        first, last = map(float, result.time[[0, -1]])
        self._start.setValue(first)
        self._stop.setValue(default_stop(first, last, self._speed.value()))
        self._note = Label("note")
        self._buttons = QtWidgets.QDialogButtonBox(
            QtWidgets.QDialogButtonBox.Ok | QtWidgets.QDialogButtonBox.Cancel
        )

        rows = Rows()
        rows.add(translate("Multibody", "Format"), self._kind)
        rows.add(translate("Multibody", "Size, pixels"), hbox(*self._sides))
        rows.add(translate("Multibody", "Frames a second"), self._fps)
        rows.add(translate("Multibody", "Speed"), self._speed)
        rows.add(translate("Multibody", "From and to"), hbox(self._start, self._stop))
        self.setLayout(vbox(rows, self._note, self._buttons, stretch=[self._note]))
        self.layout().setContentsMargins(8, 8, 8, 8)
        self._note.setMinimumHeight(3 * self.fontMetrics().lineSpacing())

        self._kind.currentIndexChanged.connect(lambda: self._take_format())
        for box in (*self._sides, self._fps, self._speed, self._start, self._stop):
            box.valueChanged.connect(lambda: self._plan())
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self._video and chosen(self._video))
        self._take_format()

    def _take_format(self) -> None:
        for box, side in zip(self._sides, video_plan.SIZES[self._kind.currentData()], strict=True):
            box.setValue(side)
        self._plan()

    def _plan(self) -> None:
        name = Path(f"video{self._kind.currentData()}")
        size = [box.value() for box in self._sides]
        # The boxes round the ends of the run.
        start, stop = (
            min(max(box.value(), self._result.time[0]), self._result.time[-1])
            for box in (self._start, self._stop)
        )
        try:
            form = checked_format(Path(FreeCAD.getTempPath(), name), size, self._fps.value())
            self._video = replace(plan_video(self._result, form, self._speed.value(), start, stop), path=name)
        except InputError as error:
            self._video = None
            self._note.show_warning(str(error))
        else:
            text = translate("Multibody", "It lasts {:.3g} s, and shows the parts as the view does now.")
            self._note.show_text(text.format(len(self._video.times) / self._video.fps))
        self._buttons.button(QtWidgets.QDialogButtonBox.Ok).setEnabled(self._video is not None)


def _like(box: QtWidgets.QDoubleSpinBox, name: str) -> QtWidgets.QDoubleSpinBox:
    copy = QtWidgets.QDoubleSpinBox(objectName=name, suffix=box.suffix(), decimals=box.decimals())
    copy.setRange(box.minimum(), box.maximum())
    copy.setStepType(box.stepType())
    copy.setSingleStep(box.singleStep())
    copy.setValue(box.value())
    return copy
