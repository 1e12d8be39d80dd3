"""The Sweeps tab: it runs a sweep, an optimisation or a synthesis, shows its outcome, and applies that."""

from __future__ import annotations

import os
from typing import ClassVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document import experiments
from ...document.experiments import outcome_is_current, stored_outcome
from ...document.experiments.background import BackgroundRun
from ...document.experiments.stored_outcomes import has_outcome, is_interrupted
from ...parallel.worker import CANCELLED, SOLVED, Worker
from ...sweeps.outcomes import Optimum
from ..panels.job_panel import JobPanel
from ..panels.numba_offer import NumbaOffer
from ..panels.task_panel import finish_editing
from ..services import macro_recording
from ..services.active_study import study_of
from ..services.background_jobs import Job, Progress
from ..services.design_watcher import DesignWatcher
from ..services.document_access import undo_step
from ..services.tool_signals import signals
from ..services.user_units import in_user_units
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import add_to, button, combo_box, container, fill_combo, menu_tool_button, vbox
from .executor_choice import chosen_executor
from .outcome_summary import headline
from .outcome_view import OutcomeView

translate = FreeCAD.Qt.translate


def running() -> FreeCAD.DocumentObject | None:
    """The experiment that is running, if any."""
    tab = ExperimentTab.existing
    return tab.subject if tab and tab.run else None


def can_be_shown(obj: FreeCAD.DocumentObject) -> bool:
    """Whether an experiment is running, or has an outcome while no other is running."""
    return running() == obj if running() else has_outcome(obj)


class _ExperimentJob(Job):
    def __init__(self, run: BackgroundRun) -> None:
        self.run = run

    def poll(self, progress: Progress) -> bool:
        if not self.run.poll():
            progress(self.run.share, self.run.activity)
        elif self.run.obj.Document.HasPendingTransaction or FreeCAD.getActiveTransaction():
            progress(1.0, translate("Multibody", "The outcome is stored once you finish your edit"))
        else:
            return True
        return False

    def cancel(self) -> None:
        self.run.cancel()

    def abandon(self) -> None:
        self.run.close()


class ExperimentTab(Tab):
    """A run goes on while this is hidden, and while the user works on this document or another."""

    outlasts_study = True
    existing: ClassVar[ExperimentTab | None] = None

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        ExperimentTab.existing = self
        self.subject: FreeCAD.DocumentObject = None
        self.run: BackgroundRun | None = None
        self._worker = Worker()  # its own, so that the study can be run meanwhile
        self._watcher = DesignWatcher(self._refresh)
        self._stamp: str | None = None  # the path and time of the file whose outcome is shown
        self._is_current = False
        QtCore.QCoreApplication.instance().aboutToQuit.connect(self._quit)

        job = self.job = JobPanel(translate("Multibody", "Cancel Run"), is_wide=True)
        self.view = OutcomeView()
        self.view.said.connect(job.details.show_text)
        self.view.table.chosen.connect(self._choose_run)
        self.resume = button("resume", translate("Multibody", "Resume"), self.start)
        tip = translate("Multibody", "Gives the design these values, as one undo step")
        self.apply = button("apply", "", job.guarded(self._apply), tip)
        self.again = button("again", translate("Multibody", "Run Again"), lambda: self.start(resume=False))
        self.edit = button("edit", translate("Multibody", "Set Up…"), job.guarded(self._edit))
        self.choice = combo_box("experiment")
        self.choice.activated.connect(lambda: self.load(self._listed[self.choice.currentIndex()]))
        self._listed: list[FreeCAD.DocumentObject] = []
        job.row.insertWidget(0, self.choice)
        add_to(job.row, self.resume, self.apply, self.again, self.edit, self._new_button())
        column = vbox(job, NumbaOffer(job), self.view, stretch=[self.view])
        column.addStretch()
        self.view.hide()
        container(column, self)
        column.setContentsMargins(4, 2, 4, 2)
        column.setSpacing(2)
        self.listen(session.study_changed, self._follow_study)
        self.listen(session.checked, self._follow_study)
        self.listen(session.document_closed, self.on_object_deleted)
        self._show_state()

    def _new_button(self) -> QtWidgets.QToolButton:
        menu = QtWidgets.QMenu(self)
        for name in ("Multibody_Sweep", "Multibody_Optimisation", "Multibody_Synthesis"):
            entry = menu.addAction(FreeCADGui.Command.get(name).getInfo()["menuText"])
            entry.triggered.connect(lambda _=False, name=name: FreeCADGui.runCommand(name))
        return menu_tool_button("new", translate("Multibody", "New"), menu)

    def enter(self) -> None:
        self._follow_study()
        if self.subject is not None:
            self._watcher.start(self.subject)
            self._watcher.check()

    def leave(self) -> None:
        self._watcher.stop()

    def _follow_study(self) -> None:
        """List the study's experiments, and show the last if the one that is shown is not among them."""
        if self.run or not self.is_in_front:
            return
        study = self.session.study
        listed = [] if study is None else experiments.experiments(study)
        if self.subject in listed:
            self._list(listed)
        else:
            self.load(listed[-1] if listed else None)

    def _list(self, listed: list[FreeCAD.DocumentObject]) -> None:
        self._listed = listed
        chosen = listed.index(self.subject) if self.subject in listed else 0
        fill_combo(self.choice, dict(enumerate(obj.Label for obj in listed)), chosen)

    def load(self, obj: FreeCAD.DocumentObject | None) -> None:
        self.subject, self._stamp = obj, None
        self.view.setVisible(obj is not None)
        self.job.details.show_text("")
        if obj is None:
            self._watcher.stop()
            self._list([])
            self.view.load(None, None)
            self._show_state()
        else:
            self._list(experiments.experiments(study_of(obj)))
            self._watcher.start(obj)
            self._watcher.check()

    def start(self, resume: bool = True) -> None:
        with self.job.showing_errors():
            self.run = BackgroundRun(self.subject, self._worker, resume, **chosen_executor())
            self.job.start(_ExperimentJob(self.run), lambda job: self._finish(job.run))
            self._show_state()

    def _finish(self, run: BackgroundRun) -> None:
        try:
            with undo_step(run.obj.Document, translate("Multibody", "Run {}").format(run.obj.Label)):
                is_stored = run.store()
        finally:
            self.run = None
            run.close()
            self._watcher.check()
        if run.state == CANCELLED and not is_stored:
            self.job.details.show_text(translate("Multibody", "Cancelled. Nothing was stored."))
        elif run.state not in (SOLVED, CANCELLED):
            self.job.details.show_text(translate("Multibody", "The run failed. {}").format(run.message))

    def _refresh(self) -> bool:
        """Follow the document, in which a run may also have been undone. Returns whether it is current."""
        if self.subject is None or self.run:
            return True
        with self.job.showing_errors():
            self._is_current = outcome_is_current(self.subject)
            file = getattr(self.subject, "OutcomeFile", "")
            stamp = f"{file} {os.stat(file).st_mtime_ns}" if os.path.isfile(file) else ""
            if stamp != self._stamp:
                self._stamp = stamp
                self.view.load(self.subject, None)  # in case the file cannot be read
                self.view.load(self.subject, stored_outcome(self.subject))
        self._show_state()
        return self._is_current

    def _show_state(self) -> None:
        outcome, is_idle = self.view.outcome, self.run is None and self.subject is not None
        self.choice.setVisible(self.subject is not None)
        self.choice.setEnabled(is_idle)
        self.resume.setVisible(is_idle and self._is_current and is_interrupted(self.subject))
        self.again.setVisible(is_idle)
        self.edit.setVisible(is_idle)
        self.apply.setVisible(is_idle and outcome is not None)
        self._label_apply()
        if self.subject is None:
            self.job.status.setText(translate("Multibody", "This study has no sweep yet"))
        if not is_idle:
            return
        if not has_outcome(self.subject):
            self.job.status.setText(translate("Multibody", "There is no outcome yet"))
        elif not self._is_current:
            self.job.status.setText(
                translate("Multibody", "Out of date: the design or the set-up has changed")
            )
        else:
            self.job.status.setText(headline(outcome) if outcome else translate("Multibody", "Interrupted"))

    def _label_apply(self) -> None:
        outcome, index = self.view.outcome, self.view.table.run
        is_optimum = index is None and bool(getattr(outcome, "steps", None))
        self.apply.setEnabled(is_optimum or index is not None)
        if is_optimum:
            self.apply.setText(translate("Multibody", "Apply Optimum"))
        elif index is None:
            self.apply.setText(translate("Multibody", "Apply Selected Run"))
        else:
            self.apply.setText(translate("Multibody", "Apply Run {}").format(index + 1))

    def _choose_run(self) -> None:
        outcome, index = self.view.outcome, self.view.table.run
        self.job.details.show_text("" if index is None or outcome is None else outcome.runs[index].failure)
        self._label_apply()

    def _apply(self) -> None:
        finish_editing()
        outcome, index = self.view.outcome, self.view.table.run
        assert outcome
        macro_recording.run_call(experiments, "apply_outcome", self.subject, index)
        if index is None:
            assert isinstance(outcome, Optimum)
            values = tuple(outcome.values.values())
        else:
            values = tuple(outcome.runs[index].values)
        pairs = zip(outcome.parameters, values, strict=True)
        listed = ", ".join(f"{path} = {in_user_units(value, outcome.units[path])}" for path, value in pairs)
        self._watcher.check()
        self.job.details.show_text(translate("Multibody", "Applied {}. Undo takes it back.").format(listed))

    def _edit(self) -> None:
        finish_editing()
        signals.set_up_requested.emit(self.subject)

    def on_object_deleted(self, obj: FreeCAD.DocumentObject | FreeCAD.Document) -> None:
        if self.subject is not None and obj in (self.subject, self.subject.Document):
            self.job.reset()
            self.run = None
            self.load(None)

    def _quit(self) -> None:
        self.job.abandon()
        self._worker.close()
