"""What the panels share that derive something in the solver's process."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD
from PySide import QtWidgets

from ...document.study import result_is_current, stored_result_path
from ...document.study.study_reader import read_study
from ...model import Model
from ...parallel.worker import CANCELLED, SOLVED
from ..panels.docks import SheetDock
from ..panels.job_panel import JobPanel
from ..panels.task_panel import JobTaskPanel
from ..services.background_jobs import Answer, SolverJob
from ..widgets.controls import ReturnKeyFilter, Rows, button, vbox
from .viewers import SheetView

translate = FreeCAD.Qt.translate


class DerivationPanel(JobTaskPanel):
    """A subclass puts its fields in `rows`, and has `work` call `start`."""

    shows_markers = True

    def __init__(self, study: FreeCAD.DocumentObject, title: str, icon: str) -> None:
        super().__init__(
            study,
            title,
            icon,
            JobPanel(translate("Multibody", "Stop"), translate("Multibody", "Cannot go on")),
        )
        self.reading = read_study(study)
        self.has_failed = False
        self.again = button("again", translate("Multibody", "Try Again"), self._retry)
        self.job.row.addWidget(self.again)
        self.job.changed.connect(self.again.hide)
        self.job.failed.connect(self._offer_retry)
        ReturnKeyFilter(self.form)  # Return only ends the typing in a field
        self.rows = Rows()
        self.column = vbox(self.rows, self.job)
        self.form.setLayout(self.column)

    @property
    def model(self) -> Model:
        return self.reading.model

    def show(self) -> None:
        super().show()
        with self.job.showing_errors():
            self.work()

    def work(self) -> None:
        raise NotImplementedError

    def current_result_file(self) -> str:
        """The stored result, unless the design has changed since."""
        return str(stored_result_path(self.study)) if result_is_current(self.study, self.model) else ""

    def start(self, task: str, done: Callable[[Answer], None], **options: object) -> None:
        """Begin a task of parallel/jobs.py, in place of any other. `done` is given its answer."""

        def finish(job: SolverJob) -> None:
            if job.state.outcome == SOLVED:
                done(job.state.answer)
            elif job.state.outcome == CANCELLED:
                self.job.say(translate("Multibody", "Cancelled"))
                self.again.show()
            else:
                self.job.fail(job.state.message)

        self.has_failed = False
        self.job.reset()
        with self.job.showing_errors():
            self.job.start(SolverJob(self.model, task, **options), finish)

    def _offer_retry(self) -> None:
        self.has_failed = True
        self.again.show()

    def _retry(self) -> None:
        with self.job.showing_errors():
            self.reading = read_study(self.study)
            self.work()


class SheetPanel(DerivationPanel):
    """A panel whose answer is a page of formulas and drawings. The old one is greyed meanwhile."""

    def __init__(self, study: FreeCAD.DocumentObject, title: str, icon: str) -> None:
        super().__init__(study, title, icon)
        self.reader = SheetView()
        self._fading = QtWidgets.QGraphicsOpacityEffect(self.reader, opacity=0.3)
        self.reader.setGraphicsEffect(self._fading)
        self.dock = SheetDock(title, self.reader)

    def show(self) -> None:
        super().show()
        self.dock.open_beside(self.form)

    def ask_for_sheet(self, task: str, done: Callable[[Answer], None], **options: object) -> None:
        def show(answer: Answer) -> None:
            self._fading.setEnabled(False)
            self.reader.show_sheet(answer["sheet"])
            done(answer)

        self._fading.setEnabled(True)
        self.start(task, show, **options)

    def clean_up(self) -> None:
        super().clean_up()
        self.dock.remove()
