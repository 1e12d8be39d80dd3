"""The panels of the diagram of interactions, with the planar verdict, and of the roadmap."""

from __future__ import annotations

import FreeCAD
from PySide import QtWidgets

from ...document.study import stored_result
from ...document.working import equation_choices
from ...parallel.jobs import INTERACTIONS, ROADMAP
from ..playback.transport import time_box
from ..services.background_jobs import Answer
from ..widgets.controls import combo_box, fill_combo
from .derivation_panel import SheetPanel

translate = FreeCAD.Qt.translate


class InstantPanel(SheetPanel):
    """About one instant: any of the stored run, or else the start."""

    def __init__(self, study: FreeCAD.DocumentObject, title: str, icon: str) -> None:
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
        self.rows.add(translate("Multibody", "Time"), self.time)

    def instant(self) -> dict[str, object]:
        file = self.current_result_file()
        return {"theme": self.reader.theme, "result_file": file, "time": self.time.value() if file else 0.0}


class InteractionsPanel(InstantPanel):
    def __init__(self, study: FreeCAD.DocumentObject) -> None:
        title = translate("Multibody", "Interactions of {}").format(study.Label)
        super().__init__(study, title, "Multibody_Interactions")
        self.dimensions = combo_box(
            "dimensions",
            {
                None: translate("Multibody", "As it moves"),
                2: translate("Multibody", "In the plane"),
                3: translate("Multibody", "In space"),
            },
        )
        self.dimensions.activated.connect(lambda: self.work())
        self.fold = QtWidgets.QCheckBox(translate("Multibody", "Fold massless links"), objectName="fold")
        self.fold.setToolTip(translate("Multibody", "Draws a massless link and its joints as one edge"))
        self.fold.setEnabled(any(not body.mass for body in self.model.bodies))
        self.fold.toggled.connect(lambda: self.work())
        self.rows.add(translate("Multibody", "Count"), self.dimensions)
        self.rows.add(self.fold)

    def work(self) -> None:
        self.ask_for_sheet(
            INTERACTIONS,
            lambda answer: self.job.say(answer["headline"], answer["report"]),
            fold=self.fold.isChecked(),
            dimensions=self.dimensions.currentData(),
            **self.instant(),
        )


class RoadmapPanel(InstantPanel):
    def __init__(self, study: FreeCAD.DocumentObject) -> None:
        super().__init__(
            study, translate("Multibody", "Roadmap of {}").format(study.Label), "Multibody_Roadmap"
        )
        self._choices = equation_choices(study)
        self.unknown = combo_box("unknown")
        self._offer([])
        self.unknown.activated.connect(lambda: self.work())
        self.rows.add(translate("Multibody", "Find"), self.unknown)

    def work(self) -> None:
        self.ask_for_sheet(
            ROADMAP, self._found, unknown=self.unknown.currentData(), choices=self._choices, **self.instant()
        )

    def _found(self, answer: Answer) -> None:
        self._offer(answer["unknowns"])
        self.job.say(answer["headline"])

    def _offer(self, names: list[str]) -> None:
        options = {
            None: translate("Multibody", "The motion"),
        } | {name: name for name in names}
        fill_combo(self.unknown, options, self.unknown.currentData())
