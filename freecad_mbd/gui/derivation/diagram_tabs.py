"""The tabs of the diagram of interactions, with the planar verdict, and of the roadmap."""

from __future__ import annotations

import FreeCAD
from PySide import QtWidgets

from ...document.working import equation_choices
from ...parallel.jobs import INTERACTIONS, ROADMAP
from ..services.background_jobs import Answer
from ..session.motion_session import MotionSession
from ..widgets.controls import combo_box, fill_combo, timer
from .derivation_tab import SheetTab

translate = FreeCAD.Qt.translate

_DEBOUNCE = 250  # ms that the time bar must stand still


class InstantTab(SheetTab):
    """About one instant, which decides what touches and slides: the time bar's, or else the start."""

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self._timer = timer(_DEBOUNCE, self._catch_up, self)
        self.listen(self.transport.moved, self._outdate)
        self.listen(session.recording_changed, self._outdate)
        self.reader.theme_changed.connect(self._outdate)

    def instant(self) -> dict[str, object]:
        recording = self.session.recording
        file = self.current_result_file() if recording is not None and not recording.title else ""
        time = float(self.transport.times[self.transport.frame]) if file else 0.0
        return {"theme": self.reader.theme, "result_file": file, "time": time}

    def _outdate(self, *_: object) -> None:
        self.is_up_to_date = False
        self._timer.start()

    def _catch_up(self) -> None:
        if self.transport.is_playing:
            self._timer.start()
        elif self.is_in_front:
            self.enter()

    def clean_up(self) -> None:
        self._timer.stop()
        super().clean_up()


class InteractionsTab(InstantTab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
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
        self.column.addStretch()

    def work(self) -> None:
        self.ask_for_sheet(
            INTERACTIONS,
            lambda answer: self.job.say(answer["headline"], answer["report"]),
            fold=self.fold.isChecked(),
            dimensions=self.dimensions.currentData(),
            **self.instant(),
        )


class RoadmapTab(InstantTab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.unknown = combo_box("unknown")
        self._offer([])
        self.unknown.activated.connect(lambda: self.work())
        self.rows.add(translate("Multibody", "Find"), self.unknown)
        self.column.addStretch()

    def work(self) -> None:
        choices = equation_choices(self.study)
        self.ask_for_sheet(
            ROADMAP, self._found, unknown=self.unknown.currentData(), choices=choices, **self.instant()
        )

    def _found(self, answer: Answer) -> None:
        self._offer(answer["unknowns"])
        self.job.say(answer["headline"])

    def _offer(self, names: list[str]) -> None:
        options = {
            None: translate("Multibody", "The motion"),
        } | {name: name for name in names}
        fill_combo(self.unknown, options, self.unknown.currentData())
