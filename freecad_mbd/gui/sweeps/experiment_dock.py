"""The docked window of an experiment: it runs one, shows its outcome, and applies that."""

from __future__ import annotations

import os

import FreeCAD
from PySide import QtCore, QtGui

from ...document import experiments
from ...document.experiments import outcome_is_current, stored_outcome
from ...document.experiments.background import BackgroundRun
from ...document.experiments.stored_outcomes import has_outcome, is_interrupted
from ...errors import InputError
from ...parallel.worker import CANCELLED, SOLVED, Worker
from ...sweeps.outcomes import Optimum
from ..panels.docks import ResultDock
from ..panels.job_panel import JobPanel
from ..panels.numba_offer import NumbaOffer
from ..panels.staleness_note import DesignWatcher
from ..panels.task_panel import close_open_panel, is_busy
from ..services import macro_recording
from ..services.background_jobs import Job, Progress
from ..services.document_access import undo_step
from ..services.tool_signals import signals
from ..services.user_units import in_user_units
from ..widgets.controls import add_to, button, container, vbox
from .executor_choice import chosen_executor
from .outcome_summary import headline
from .outcome_view import OutcomeView

translate = FreeCAD.Qt.translate


def running() -> FreeCAD.DocumentObject | None:
    """The experiment that is running, if any."""
    dock = ExperimentDock.existing()
    return dock.subject if dock and dock.run else None


def show_if_free(obj: FreeCAD.DocumentObject) -> bool:
    """Show an experiment that is running, or that has an outcome while no other is running."""
    is_shown = running() == obj if running() else has_outcome(obj)
    if is_shown:
        ExperimentDock.opened().load(obj)
    return is_shown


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


class ExperimentDock(ResultDock):
    """A run goes on while this is hidden, and while the user works on the document."""

    height_share, joins_tabs = 0.42, True

    def __init__(self) -> None:
        super().__init__("MultibodyExperiment")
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
        add_to(job.row, self.resume, self.apply, self.again, self.edit)
        column = vbox(job, NumbaOffer(job), self.view, stretch=[self.view])
        self.setWidget(container(column))
        column.setContentsMargins(4, 2, 4, 2)
        column.setSpacing(2)

    def load(self, obj: FreeCAD.DocumentObject) -> None:
        self.set_subject(obj)
        self._stamp = None
        self.job.details.show_text("")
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
        if self.isHidden() and run.state != CANCELLED:
            self.show()

    def _refresh(self) -> bool:
        """Follow the document, in which a run may also have been undone. Returns whether it is current."""
        if self.subject is None or self.run:
            return True
        self.setWindowTitle(f"{self.subject.Label} ({self.subject.Document.Label})")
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
        outcome, is_idle = self.view.outcome, self.run is None
        self.resume.setVisible(is_idle and self._is_current and is_interrupted(self.subject))
        self.again.setVisible(is_idle)
        self.edit.setVisible(is_idle)
        self.apply.setVisible(is_idle and outcome is not None)
        self._label_apply()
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
        _require_free_task_area()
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
        _require_free_task_area()
        signals.set_up_requested.emit(self.subject)

    def on_subject_deleted(self) -> None:
        self.job.reset()
        self.run = None
        self.close()

    def _quit(self) -> None:
        self.job.abandon()
        self._worker.close()

    def closeEvent(self, event: QtGui.QCloseEvent) -> None:
        if self.run is None and self.subject is not None:
            self._watcher.stop()
            self.set_subject(None)
            self.view.load(None, None)
        super().closeEvent(event)


def _require_free_task_area() -> None:
    if not close_open_panel() or is_busy():
        raise InputError(translate("Multibody", "Close the open task panel first."))
