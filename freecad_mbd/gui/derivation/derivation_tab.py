"""What the tabs share that derive something in the solver's process."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD
from PySide import QtWidgets

from ...document.study import result_is_current, stored_result_path
from ...document.study.study_reader import read_study
from ...parallel.worker import CANCELLED, SOLVED
from ..panels.job_panel import JobPanel
from ..services.background_jobs import Answer, SolverJob
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Rows, button, vbox
from .viewers import SheetView

translate = FreeCAD.Qt.translate


class DerivationTab(Tab):
    """A subclass puts its fields in `rows`, and has `work` call `start`."""

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.job = JobPanel(translate("Multibody", "Stop"), translate("Multibody", "Cannot go on"))
        self.read()
        self.again = button("again", translate("Multibody", "Try Again"), self._retry)
        self.job.row.addWidget(self.again)
        self.job.changed.connect(self.again.hide)
        self.job.failed.connect(self.again.show)
        self.rows = Rows()
        self.column = vbox(self.rows, self.job)
        self.again.hide()

    def read(self) -> None:
        self.reading = read_study(self.study)
        self.model = self.reading.model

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

        self.job.reset()
        with self.job.showing_errors():
            self.job.start(SolverJob(self.model, task, **options), finish)

    def _retry(self) -> None:
        with self.job.showing_errors():
            self.read()
            self.work()

    def clean_up(self) -> None:
        self.job.abandon()
        super().clean_up()


class SheetTab(DerivationTab):
    """A tab whose answer is a page of formulas and drawings. The old one is greyed meanwhile."""

    is_of_design = True

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.is_up_to_date = False
        self.reader = SheetView()
        self._fading = QtWidgets.QGraphicsOpacityEffect(self.reader, opacity=0.3)
        self.reader.setGraphicsEffect(self._fading)
        self.lay_out(self.column, self.reader)

    def enter(self) -> None:
        if not self.is_up_to_date:
            with self.job.showing_errors():
                self.work()

    def leave(self) -> None:
        if self.job.is_running:  # it would keep a run waiting, out of sight
            self.job.reset()
            self.is_up_to_date = False

    def ask_for_sheet(self, task: str, done: Callable[[Answer], None], **options: object) -> None:
        def show(answer: Answer) -> None:
            self._fading.setEnabled(False)
            self.reader.show_sheet(answer["sheet"])
            done(answer)

        self._fading.setEnabled(True)
        self.is_up_to_date = True
        self.start(task, show, **options)
