"""The study's end time, beside Run."""

from __future__ import annotations

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...model.data_sheet import constant_in
from ...units.formatting import format_number
from ..widgets.controls import container, hbox

translate = FreeCAD.Qt.translate


class EndTimeBox(QtWidgets.QWidget):
    entered = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self._line = QtWidgets.QLineEdit(objectName="end_time")
        self._line.setFixedWidth(8 * self.fontMetrics().horizontalAdvance("0"))
        self._line.editingFinished.connect(self.entered)
        container(hbox(QtWidgets.QLabel(translate("Multibody", "to")), self._line), self)

    def show_for(self, study: FreeCAD.DocumentObject | None, discards_typing: bool = False) -> None:
        if self._line.isModified() and not discards_typing:
            return
        end = getattr(study, "EndTime", None)
        self._line.setText("" if end is None else f"{format_number(end.Value)} s")
        formula = dict(getattr(study, "ExpressionEngine", ())).get("EndTime")
        self._line.setEnabled(end is not None and not formula)
        self._line.setToolTip(
            translate("Multibody", "Set in the property editor to {}").format(formula)
            if formula
            else translate("Multibody", "Sets the time at which the run ends")
        )

    def typed(self) -> float | None:
        """The seconds that the user has typed since it was last shown, if any."""
        if not self._line.isModified():
            return None
        try:
            seconds = constant_in(self._line.text(), "s")
        except InputError:
            seconds = None
        if seconds is None or not 0 < seconds < float("inf"):
            raise InputError(translate("Multibody", "The end time must be above zero, such as 2 s or 50 ms."))
        return seconds
