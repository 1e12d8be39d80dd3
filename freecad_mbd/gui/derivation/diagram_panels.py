"""The panels of the diagram of interactions, with the planar verdict, and of the roadmap."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.study import stored_result
from ...document.working import equation_choices
from ...parallel.jobs import INTERACTIONS, ROADMAP
from ..playback.transport import time_box
from .derivation_panel import SheetPanel, narrow_box

translate = FreeCAD.Qt.translate


class InstantPanel(SheetPanel):
    """About one instant: any of the stored run, or else the start."""

    def __init__(self, study: Any, title: str, icon: str) -> None:
        super().__init__(study, title, icon)
        result = stored_result(study) if self.current_result_file() else None
        self.time = time_box([0.0] if result is None else result.time)
        self.time.setEnabled(result is not None)
        self.time.setToolTip(
            translate("Multibody", "Chooses the instant, which decides what touches and what slides")
            if result is not None
            else translate("Multibody", "Run the study to choose an instant other than the start")
        )
        self.time.valueChanged.connect(lambda: self.work())
        self.reader.theme_changed.connect(self.work)
        self.rows.addRow(translate("Multibody", "Time"), self.time)

    def instant(self) -> dict[str, Any]:
        file = self.current_result_file()
        return {"theme": self.reader.theme, "result_file": file, "time": self.time.value() if file else 0.0}


class InteractionsPanel(InstantPanel):
    def __init__(self, study: Any) -> None:
        title = translate("Multibody", "Interactions of {}").format(study.Label)
        super().__init__(study, title, "Multibody_Interactions")
        self.dimensions = narrow_box("dimensions")
        self.dimensions.addItem(translate("Multibody", "As it moves"), None)
        self.dimensions.addItem(translate("Multibody", "In the plane"), 2)
        self.dimensions.addItem(translate("Multibody", "In space"), 3)
        self.dimensions.activated.connect(lambda: self.work())
        self.fold = QtWidgets.QCheckBox(translate("Multibody", "Fold massless links"), objectName="fold")
        self.fold.setToolTip(translate("Multibody", "Draws a massless link and its joints as one edge"))
        self.fold.setEnabled(any(not body.mass for body in self.model.bodies))
        self.fold.toggled.connect(lambda: self.work())
        self.rows.addRow(translate("Multibody", "Count"), self.dimensions)
        self.rows.addRow(self.fold)

    def work(self) -> None:
        self.ask_for_sheet(
            INTERACTIONS,
            lambda answer: self.say(answer["headline"], answer["report"]),
            fold=self.fold.isChecked(),
            dimensions=self.dimensions.currentData(),
            **self.instant(),
        )


class RoadmapPanel(InstantPanel):
    def __init__(self, study: Any) -> None:
        super().__init__(
            study, translate("Multibody", "Roadmap of {}").format(study.Label), "Multibody_Roadmap"
        )
        self._choices = equation_choices(study)
        self.unknown = narrow_box("unknown")
        self._offer([])
        self.unknown.activated.connect(lambda: self.work())
        self.rows.addRow(translate("Multibody", "Find"), self.unknown)

    def work(self) -> None:
        self.ask_for_sheet(
            ROADMAP, self._found, unknown=self.unknown.currentData(), choices=self._choices, **self.instant()
        )

    def _found(self, answer: dict[str, Any]) -> None:
        self._offer(answer["unknowns"])
        self.say(answer["headline"])

    def _offer(self, names: list[str]) -> None:
        chosen = self.unknown.currentData()
        self.unknown.clear()
        self.unknown.addItem(translate("Multibody", "The motion"), None)
        for name in names:
            self.unknown.addItem(name, name)
        self.unknown.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)
        self.unknown.view().setMinimumWidth(self.unknown.view().sizeHintForColumn(0) + 30)
