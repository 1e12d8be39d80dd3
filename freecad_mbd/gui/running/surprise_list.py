"""The signs that a solved model is not the intended one, each with its remedy."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

import FreeCAD
from PySide import QtCore, QtWidgets

from ...model import Drive
from ..services import macro_recording
from ..widgets.controls import Label, button

if TYPE_CHECKING:
    from ...analysis.surprises import Surprise
    from ...document.study.study_reader import Reading
    from ...results.result import Result

translate = FreeCAD.Qt.translate


class SurpriseList(QtWidgets.QFrame):
    """Hidden while there are none. `chosen` carries the remedy to apply, as a function."""

    chosen = QtCore.Signal(object)

    def __init__(self) -> None:
        super().__init__(objectName="surprises")
        self.setFrameShape(QtWidgets.QFrame.StyledPanel)
        self._rows = QtWidgets.QVBoxLayout(self)
        self.hide()

    def reset(self) -> None:
        self.hide()
        while item := self._rows.takeAt(0):
            item.widget().hide()
            item.widget().setObjectName("")
            item.widget().deleteLater()

    def show_for(self, reading: Reading, result: Result) -> None:
        from ...analysis.surprises import find_surprises

        self.reset()
        for surprise in find_surprises(reading.model, result):
            self._rows.addWidget(Label("surprise", surprise.finding))
            self._rows.addWidget(self._remedy(reading, surprise))
            self.show()

    def _remedy(self, reading: Reading, surprise: Surprise) -> QtWidgets.QWidget:
        if surprise.gravity:
            direction = next(f"-{axis}" for axis, part in zip("XYZ", surprise.gravity, strict=True) if part)
            name, title = "turn_gravity", translate("Multibody", "Turn Gravity to {}").format(direction)
            lines = [macro_recording.call("set_study", reading.study, gravity=surprise.gravity)]
        elif surprise.locks:
            name, title = "lock_joints", translate("Multibody", "Lock These Joints")
            lines = _locking(reading, surprise.locks)
        else:
            return Label("remedy", surprise.remedy)

        apply = partial(macro_recording.run_as_step, reading.study.Document, title, lines)
        tip = translate("Multibody", "Makes this change in the study, and runs it again")
        return button(name, title, lambda: self.chosen.emit(apply), tip)


def _locking(reading: Reading, locks: tuple[tuple[str, str], ...]) -> list[macro_recording.Code]:
    drives = defaultdict(list)
    for name, freedom in locks:
        is_one_of_several = len(reading.model.joint(name).coordinates) > 1
        drives[name].append(Drive(velocity=0.0, freedom=freedom if is_one_of_several else None))
    lines = []
    for name, added in drives.items():
        joint = (*reading.model.joint(name).drives.values(), *added)
        lines.append(
            macro_recording.call(
                "set_joint", reading.study, name, drive=joint if len(joint) > 1 else joint[0]
            )
        )
    return lines
