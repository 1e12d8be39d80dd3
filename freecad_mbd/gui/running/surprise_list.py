"""The signs that a solved model is not the intended one, each with its remedy."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import FreeCAD
from PySide import QtCore, QtWidgets

from ...model import Model
from ...results.pace import pace_of
from ..services import macro_recording
from ..widgets.card import WARNING, Card
from ..widgets.controls import Label, button

if TYPE_CHECKING:
    from ...analysis.surprises import Surprise
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_FEWEST_IN_TURN = 16  # samples


class SurpriseList(QtWidgets.QWidget):
    """Hidden while there are none. `chosen` carries the remedy to apply, as a function."""

    chosen = QtCore.Signal(object)

    def __init__(self) -> None:
        super().__init__(objectName="surprises")
        self._rows = QtWidgets.QVBoxLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(3)
        self.hide()

    def reset(self) -> None:
        self.hide()
        while item := self._rows.takeAt(0):
            item.widget().hide()
            item.widget().deleteLater()

    def show_for(self, study: FreeCAD.DocumentObject, model: Model, result: Result) -> None:
        from ...analysis.surprises import find_surprises

        self.reset()
        for surprise in find_surprises(model, result):
            finding, remedy = Label("surprise", surprise.finding), self._remedy(study, surprise)
            self._rows.addWidget(Card(finding, remedy, tone=WARNING))
            self.show()
        if model.step and (cycles := pace_of(result).turning) * model.step * _FEWEST_IN_TURN > 1:
            text = translate("Multibody", "The output step gives {:.2g} samples a turn, too few to plot.")
            finding = Label("surprise", text.format(1 / (cycles * model.step)))
            lines = [macro_recording.call("set_study", study, step=None)]
            remedy = self._offer(study, "automatic_step", translate("Multibody", "Use Automatic Step"), lines)
            self._rows.addWidget(Card(finding, remedy, tone=WARNING))
            self.show()

    def _remedy(self, study: FreeCAD.DocumentObject, surprise: Surprise) -> QtWidgets.QWidget:
        if surprise.gravity:
            direction = next(f"-{axis}" for axis, part in zip("XYZ", surprise.gravity, strict=True) if part)
            name, title = "turn_gravity", translate("Multibody", "Turn Gravity to {}").format(direction)
            lines = [macro_recording.call("set_study", study, gravity=surprise.gravity)]
        elif surprise.locks:
            name, title = "lock_joints", translate("Multibody", "Lock These Joints")
            names = [f"{joint}.{freedom}" for joint, freedom in surprise.locks]
            lines = [macro_recording.call("lock_joints", study, names)]
        else:
            return Label("remedy", surprise.remedy)
        return self._offer(study, name, title, lines)

    def _offer(
        self, study: FreeCAD.DocumentObject, name: str, title: str, lines: list[macro_recording.Code]
    ) -> QtWidgets.QPushButton:
        apply = partial(macro_recording.run_as_step, study.Document, title, lines)
        tip = translate("Multibody", "Makes this change in the study, and runs it again")
        return button(name, title, lambda: self.chosen.emit(apply), tip)
