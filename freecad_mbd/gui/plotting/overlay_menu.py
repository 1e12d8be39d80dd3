"""The menu of other runs that can be drawn over the plotted one."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import FreeCAD
from PySide import QtCore, QtWidgets

from ...document.study import stored_result, studies
from ...errors import InputError
from ..services.recording import has_result
from ..session.run_history import RunHistory

if TYPE_CHECKING:
    from ...results.result import Result

translate = FreeCAD.Qt.translate


class RunsMenu(QtWidgets.QMenu):
    """The plotted study's earlier runs, and the stored results of the other studies that are open."""

    changed = QtCore.Signal()
    failed = QtCore.Signal(str)

    def __init__(self, history: RunHistory, parent: QtWidgets.QWidget) -> None:
        super().__init__(parent, objectName="runs")
        self._history = history
        self.chosen: dict[str, Result] = {}
        self._study: FreeCAD.DocumentObject | None = None
        self.aboutToShow.connect(self._fill)

    def start_over(self, study: FreeCAD.DocumentObject) -> None:
        self.chosen, self._study = {}, study

    def _fill(self) -> None:
        self.clear()
        sources: dict[str, Result | FreeCAD.DocumentObject] = {**self.chosen, **self._history.earlier}
        for document in FreeCAD.listDocuments().values():
            for study in studies(document):
                if study != self._study and has_result(study):
                    is_near = document == getattr(self._study, "Document", None)
                    title = study.Label if is_near else f"{study.Label} ({document.Label})"
                    sources.setdefault(title, study)
        for title, source in sources.items():
            action = self.addAction(title.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(title in self.chosen)
            action.toggled.connect(partial(self._toggle, title, source))
        if not sources:
            self.addAction(translate("Multibody", "Run again, or run another study")).setEnabled(False)

    def _toggle(self, title: str, source: Result | FreeCAD.DocumentObject, is_on: bool) -> None:
        self.chosen.pop(title, None)
        try:
            result = stored_result(source) if is_on and hasattr(source, "TypeId") else source
        except InputError as error:
            self.failed.emit(str(error))
            return
        if is_on and result is not None:
            self.chosen[title] = result
        self.changed.emit()
