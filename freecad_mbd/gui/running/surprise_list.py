"""What a run solved though it was probably not meant, under the verdict, with a button for each remedy."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ...model import Drive
from ..panels.task_panel import text_label, undo_step
from ..services import macro_recording

if TYPE_CHECKING:
    from ...analysis.surprises import Surprise
    from ...document.study.study_reader import Reading
    from ...results.result import Result

translate = FreeCAD.Qt.translate


class Surprises(QtWidgets.QFrame):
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
            self._rows.addWidget(text_label("surprise", surprise.finding))
            self._rows.addWidget(self._remedy(reading, surprise))
            self.show()

    def _remedy(self, reading: Reading, surprise: Surprise) -> Any:
        if surprise.gravity:
            way = next(f"-{axis}" for axis, part in zip("XYZ", surprise.gravity, strict=True) if part)
            name, title = "turn_gravity", translate("Multibody", "Turn Gravity to {}").format(way)
            lines = [macro_recording.call("set_study", reading.study, gravity=surprise.gravity)]
        elif surprise.locks:
            name, title = "lock_joints", translate("Multibody", "Lock These Joints")
            lines = _locking(reading, surprise.locks)
        else:
            return text_label("remedy", surprise.remedy)

        def apply() -> None:
            with undo_step(reading.study.Document, title):
                macro_recording.run(lines)

        button = QtWidgets.QPushButton(title, objectName=name, autoDefault=False)
        button.setToolTip(translate("Multibody", "Makes this change in the study, and runs it again"))
        button.clicked.connect(lambda: self.chosen.emit(apply))
        return button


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
