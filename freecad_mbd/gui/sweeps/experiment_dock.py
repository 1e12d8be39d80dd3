"""The docked window of an experiment: it runs one, shows its outcome, and applies that."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.experiments import outcome_is_current, stored_outcome
from ...document.experiments.background import BackgroundRun
from ...document.experiments.stored_outcomes import has_outcome, is_interrupted
from ...errors import InputError
from ...parallel.worker import CANCELLED, SOLVED, Worker
from ..panels.numba_offer import NumbaOffer
from ..panels.task_panel import StudyPanel, is_busy, text_label, undo_step
from ..services import macro_recording
from .amounts import shown
from .executor_choice import chosen_machines
from .outcome_summary import headline
from .outcome_view import OutcomeView

translate = FreeCAD.Qt.translate

_API = "freecad_mbd.document.experiments"
_HEIGHT = 0.42  # of the window, at first
_POLL, _SETTLING = 50, 400  # ms
_SLOW = 0.3  # s; a study that takes longer to read is not read at every change once it is out of date


def show_experiment(obj: Any) -> ExperimentDock:
    dock = _shared_dock()
    dock.show()
    dock.raise_()
    dock.load(obj)
    return dock


def running() -> Any:
    """The experiment that is running, if any."""
    run = _shared_dock().run if _shared_dock.cache_info().currsize else None
    return run and run.obj


def show_if_free(obj: Any) -> bool:
    """Show an experiment that is running, or that has an outcome while no other is running."""
    is_shown = running() == obj if running() else has_outcome(obj)
    if is_shown:
        show_experiment(obj)
    return is_shown


@cache
def _shared_dock() -> ExperimentDock:
    window, dock = FreeCADGui.getMainWindow(), ExperimentDock()
    window.addDockWidget(QtCore.Qt.BottomDockWidgetArea, dock)
    for other in window.findChildren(QtWidgets.QDockWidget, "MultibodyPlot"):
        window.tabifyDockWidget(other, dock)
    window.resizeDocks([dock], [round(_HEIGHT * window.height())], QtCore.Qt.Vertical)
    QtCore.QCoreApplication.instance().aboutToQuit.connect(dock.quit)
    return dock


class ExperimentDock(QtWidgets.QDockWidget):
    """A run goes on while this is hidden, and while the user works on the document."""

    def __init__(self) -> None:
        super().__init__(objectName="MultibodyExperiment")
        self.obj: Any = None
        self.run: BackgroundRun | None = None
        self._worker = Worker()
        self._watcher, self.is_watching = _Watcher(self), True
        self._file, self._is_current = "", False  # of the outcome that is shown
        self._polling = QtCore.QTimer(self, interval=_POLL)
        self._polling.timeout.connect(self._guarded(self._poll))
        self.settling = QtCore.QTimer(self, interval=_SETTLING, singleShot=True)
        self.settling.timeout.connect(self._guarded(self._refresh))
        self.toggleViewAction().setVisible(False)  # shown from FreeCAD's list of panels, it would be empty

        self.status, self.details = text_label("status"), text_label("details")
        bold = self.status.font()
        bold.setBold(True)
        self.status.setFont(bold)
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.view = OutcomeView()
        self.view.said.connect(self._say)
        self.view.table.chosen.connect(self._choose_run)
        top = QtWidgets.QHBoxLayout()
        top.addWidget(self.status, stretch=1)
        top.addWidget(self.progress, stretch=1)
        self.cancel = self._button(top, "cancel", translate("Multibody", "Cancel Run"), self._cancel)
        self.resume = self._button(top, "resume", translate("Multibody", "Resume"), self.start)
        self.apply = self._button(top, "apply", "", self._apply)
        self.apply.setToolTip(translate("Multibody", "Gives the design these values, as one undo step"))
        self.again = self._button(
            top, "again", translate("Multibody", "Run Again"), lambda: self.start(False)
        )
        self.edit = self._button(top, "edit", translate("Multibody", "Set Up…"), self._edit)
        self.setWidget(QtWidgets.QWidget())
        column = QtWidgets.QVBoxLayout(self.widget())
        column.setContentsMargins(4, 2, 4, 2)
        column.setSpacing(2)
        column.addLayout(top)
        column.addWidget(self.details)
        self.offer = NumbaOffer()
        column.addWidget(self.offer)
        column.addWidget(self.view, stretch=1)

    def _button(self, row: Any, name: str, text: str, action: Callable[[], None]) -> Any:
        button = QtWidgets.QPushButton(text, objectName=name)
        button.clicked.connect(self._guarded(action))
        row.addWidget(button)
        return button

    def _guarded(self, action: Callable[[], None]) -> Callable[[], None]:
        def guarded() -> None:
            try:
                action()
            except InputError as error:
                self._say(str(error))

        return guarded

    def load(self, obj: Any) -> None:
        if self.obj is None:
            FreeCAD.addDocumentObserver(self._watcher)
        self.obj, self._file = obj, "none yet"
        self._say("")
        self._guarded(self._refresh)()

    def start(self, resume: bool = True) -> None:
        self._say("")
        try:
            self.run = BackgroundRun(self.obj, self._worker, resume, **chosen_machines())
        except InputError as error:
            self._say(str(error))
            return
        self.offer.note_start()
        self._polling.start()
        self._show_state()
        self._show_progress(self.run)

    def _cancel(self) -> None:
        if self.run:
            self.run.cancel()

    def _show_progress(self, run: BackgroundRun) -> None:
        # With no range the bar swings to and fro, which shows life while the compiler works.
        self.progress.setRange(0, 100 if run.share else 0)
        self.progress.setValue(round(100 * run.share))
        self.status.setText(run.activity)

    def _poll(self) -> None:
        run = self.run
        assert run
        if not run.poll():
            self._show_progress(run)
            self.offer.note_progress(run.share)
        elif self.obj.Document.HasPendingTransaction or FreeCAD.getActiveTransaction():
            self.status.setText(translate("Multibody", "The outcome is stored once you finish your edit"))
        else:
            self._finish(run)

    def _finish(self, run: BackgroundRun) -> None:
        try:
            with undo_step(self.obj.Document, translate("Multibody", "Run {}").format(self.obj.Label)):
                is_stored = run.store()
        finally:
            self._end_run()
        self._refresh()
        if run.state == CANCELLED and not is_stored:
            self._say(translate("Multibody", "Cancelled. Nothing was stored."))
        elif run.state not in (SOLVED, CANCELLED):
            self._say(translate("Multibody", "The run failed. {}").format(run.message))
        if self.isHidden() and run.state != CANCELLED:
            self.show()

    def _end_run(self) -> None:
        self._polling.stop()
        run, self.run = self.run, None
        if run:
            run.close()

    def _refresh(self) -> None:
        """Follow the document, in which a run may also have been undone."""
        if self.obj is None or self.run:
            return
        subject = f"{self.obj.Label} ({self.obj.Document.Label})"
        self.setWindowTitle(subject)
        started = time.monotonic()
        self._is_current = outcome_is_current(self.obj)
        self.is_watching = self._is_current or time.monotonic() - started < _SLOW
        file = getattr(self.obj, "OutcomeFile", "")
        stamp = f"{file} {os.stat(file).st_mtime_ns}" if os.path.isfile(file) else ""
        try:
            if stamp != self._file:
                self._file = stamp
                self.view.load(self.obj, None)
                self.view.load(self.obj, stored_outcome(self.obj))
        finally:
            self._show_state()

    def _show_state(self) -> None:
        outcome, is_idle = self.view.outcome, self.run is None
        self.progress.setVisible(not is_idle)
        self.cancel.setVisible(not is_idle)
        self.resume.setVisible(is_idle and self._is_current and is_interrupted(self.obj))
        self.again.setVisible(is_idle)
        self.edit.setVisible(is_idle)
        self.apply.setVisible(is_idle and outcome is not None)
        self._name_apply()
        if not is_idle:
            return
        if not has_outcome(self.obj):
            self.status.setText(translate("Multibody", "There is no outcome yet"))
        elif not self._is_current:
            self.status.setText(translate("Multibody", "Out of date: the design or the set-up has changed"))
        else:
            self.status.setText(headline(outcome) if outcome else translate("Multibody", "Interrupted"))

    def _name_apply(self) -> None:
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
        index = self.view.table.run
        self._say("" if index is None else self.view.outcome.runs[index].failure)
        self._name_apply()

    def _say(self, text: str) -> None:
        self.details.setText(text)
        self.details.setVisible(bool(text))

    def _apply(self) -> None:
        _clear_the_way()
        outcome, index = self.view.outcome, self.view.table.run
        FreeCADGui.addModule(_API)
        FreeCADGui.doCommand(f"{_API}.apply_outcome({macro_recording.source(self.obj)}, {index})")
        values = outcome.values.values() if index is None else outcome.runs[index].values
        pairs = zip(outcome.parameters, values, strict=True)
        listed = ", ".join(f"{path} = {shown(value, outcome.units[path])}" for path, value in pairs)
        self._refresh()
        self._say(translate("Multibody", "Applied {}. Undo takes it back.").format(listed))

    def _edit(self) -> None:
        from .plan_panels import set_up

        _clear_the_way()
        set_up(self.obj)

    def forget(self) -> None:
        """The experiment or its document is going."""
        self._end_run()
        self.close()

    def quit(self) -> None:
        self._end_run()
        self._worker.close()

    def closeEvent(self, event: Any) -> None:
        if self.run is None and self.obj is not None:
            FreeCAD.removeDocumentObserver(self._watcher)
            self.settling.stop()
            self.obj = None
            self.view.load(None, None)
        super().closeEvent(event)


def _clear_the_way() -> None:
    panel = StudyPanel.current
    if panel and panel.gives_way:
        panel.give_way()
    if StudyPanel.current or is_busy():
        raise InputError(translate("Multibody", "Close the open task panel first."))


class _Watcher:
    def __init__(self, dock: ExperimentDock) -> None:
        self._dock = dock

    def slotChangedObject(self, obj: Any, name: str = "") -> None:
        if name != "Visibility" and (self._dock.is_watching or obj == self._dock.obj):
            self._dock.settling.start()

    def slotUndoDocument(self, document: Any) -> None:
        self._dock.settling.start()

    slotRedoDocument = slotUndoDocument

    def slotDeletedObject(self, obj: Any) -> None:
        if obj == self._dock.obj:
            self._dock.forget()
        else:
            self._dock.settling.start()

    def slotDeletedDocument(self, document: Any) -> None:
        if document == getattr(self._dock.obj, "Document", None):
            self._dock.forget()
