"""The Run panel: solving a study in the worker process, and what came of it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from ...document.loading import read_study
from ...document.study import store_repairs, store_result, stored_result
from ...errors import InputError
from ...worker import CANCELLED, SOLVED, Job
from .. import icon_file
from ..panel import StudyPanel, text_label, undo_step
from ..watching.panel import PlayPanel
from .findings import Findings
from .solver import cancel_in_background, shared_worker

if TYPE_CHECKING:
    from ...drawing import Repair
    from ...model import Model
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_POLL = 50  # ms
_WIDTH = 64  # characters that the summary tables need


class RunPanel(StudyPanel):
    def __init__(self, study: Any) -> None:
        super().__init__(study, translate("Multibody", "Run {}").format(study.Label), "Multibody_Run")
        self._model: Model | None = None
        self._result: Result | None = None
        self._repairs: list[Repair] = []
        self._timer = QtCore.QTimer(interval=_POLL)
        self._timer.timeout.connect(self._guarded(self._poll))

        self.status = text_label("status")
        bold = self.status.font()
        bold.setBold(True)
        self.status.setFont(bold)
        self.details = text_label("details")
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.findings = Findings()
        self.cancel = self._button("cancel", translate("Multibody", "Cancel Run"), shared_worker().cancel)
        self.repair = self._button("repair", translate("Multibody", "Apply Repairs"), self._apply_repairs)
        self.repair.setToolTip(
            translate("Multibody", "Stores these repairs in the study and runs it; the design is not changed")
        )
        self.play = self._button("play", translate("Multibody", "Play"), self._play)
        self.play.setIcon(QtGui.QIcon(icon_file("Multibody_Play")))
        self.export = self._button("export", translate("Multibody", "Export CSV…"), self._export)
        self.again = self._button("again", translate("Multibody", "Run Again"), self.run)

        buttons = QtWidgets.QHBoxLayout()
        buttons.addWidget(self.export)
        buttons.addWidget(self.again)
        layout = QtWidgets.QVBoxLayout(self.form)
        for widget in (self.status, self.details, self.progress, self.cancel, self.repair, self.play):
            layout.addWidget(widget)
        layout.addLayout(buttons)
        layout.addWidget(self.findings, stretch=1)

    def show(self) -> None:
        super().show()
        window, width = FreeCADGui.getMainWindow(), _WIDTH * self.form.fontMetrics().averageCharWidth()
        for dock in window.findChildren(QtWidgets.QDockWidget):
            if dock.isAncestorOf(self.form) and dock.parent() == window and dock.width() < width:
                window.resizeDocks([dock], [width], QtCore.Qt.Horizontal)

    def _button(self, name: str, text: str, action: Callable[[], None]) -> Any:
        button = QtWidgets.QPushButton(text, objectName=name, autoDefault=False)
        button.clicked.connect(self._guarded(action))
        return button

    def _guarded(self, action: Callable[[], None]) -> Callable[[], None]:
        """The action, showing what goes wrong in the panel, since many users keep the Report view closed."""

        def guarded() -> None:
            try:
                action()
            except Exception as error:
                self._fail(error)

        return guarded

    def _fail(self, error: Exception) -> None:
        self._timer.stop()
        self._say(translate("Multibody", "Cannot go on"), str(error))
        if not isinstance(error, InputError):
            raise error

    def run(self) -> None:
        self._model, self._result, self._repairs = None, None, []
        self.findings.reset()
        try:
            self._model = read_study(self.study).model
            self.findings.show_warnings(self._model.warnings)
            shared_worker().start(self._model)
        except Exception as error:
            self._fail(error)
        else:
            self._timer.start()
            self._poll()

    def _poll(self) -> None:
        job = shared_worker().poll()
        if job.mobility:
            self.findings.show_mobility(job.mobility)
        if job.outcome:
            self._timer.stop()
            self._finish(job)
        else:
            # With no range the bar swings to and fro, which shows life while the compiler works.
            self.progress.setRange(0, 100 if job.fraction else 0)
            self.progress.setValue(round(100 * job.fraction))
            self._say(job.activity)

    def _finish(self, job: Job) -> None:
        assert self._model
        if job.outcome == CANCELLED:
            self._say(translate("Multibody", "Cancelled"), translate("Multibody", "Nothing was stored."))
        elif self._model.faults:
            self._offer_repairs(self._model)
        elif not job.result_file:
            self._say(translate("Multibody", "The run failed"), job.message)
        else:
            with undo_step(self.document, translate("Multibody", "Run study")):
                store_result(self.study, job.result_file, self._model)
                self.study.purgeTouched()  # there is nothing to recompute
            self._result = stored_result(self.study)
            assert self._result is not None
            self.findings.show_result(self._result)
            end = f"{self._result.time[-1]:.6g}"
            if job.outcome == SOLVED and self._result.analysis == "static":
                self._say(translate("Multibody", "Solved"))
            elif job.outcome == SOLVED:
                self._say(translate("Multibody", "Solved to {} s").format(end))
            else:
                kept = translate("Multibody", "The motion up to {} s is stored, and can be played.")
                self._say(translate("Multibody", "The run failed"), f"{job.message}\n\n{kept.format(end)}")

    def _offer_repairs(self, model: Model) -> None:
        applied = read_study(self.study).repairs
        self._repairs = [r for r in read_study(self.study, repair=True).repairs if r not in applied]
        orders = []
        for repair in self._repairs:
            label = getattr(self.document.getObject(repair.constraint), "Label", repair.constraint)
            orders.append(f"\N{BULLET} {repair.describe(label)}")
        offer = [translate("Multibody", "Apply Repairs will:"), *orders] if orders else []
        paragraphs = filter(None, [*model.faults, "\n".join(offer)])
        self._say(translate("Multibody", "The model must be mended first"), "\n\n".join(paragraphs))

    def _say(self, status: str, details: str = "") -> None:
        """Show a state, and the buttons that fit it."""
        running = self._timer.isActive()
        self.status.setText(status)
        self.details.setText(details)
        self.details.setVisible(bool(details))
        self.progress.setVisible(running)
        self.cancel.setVisible(running)
        self.repair.setVisible(bool(self._repairs))
        self.play.setVisible(self._result is not None)
        self.export.setVisible(self._result is not None)
        self.again.setVisible(not running)

    def _apply_repairs(self) -> None:
        with undo_step(self.document, translate("Multibody", "Apply repairs")):
            store_repairs(self.study, self._repairs)
        self.run()

    def _play(self) -> None:
        player = PlayPanel(self.study)
        self.close()
        player.show()

    def _export(self) -> None:
        folder = Path(self.document.FileName).parent if self.document.FileName else Path.home()
        dialog = QtWidgets.QFileDialog(self.form, translate("Multibody", "Export CSV"), str(folder))
        dialog.setAttribute(QtCore.Qt.WA_DeleteOnClose)
        dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptSave)
        dialog.setNameFilter(translate("Multibody", "Comma-separated values (*.csv)"))
        dialog.setDefaultSuffix("csv")
        dialog.selectFile(f"{self.document.Name}.csv")
        dialog.fileSelected.connect(self._write_csv)
        dialog.open()

    def _write_csv(self, path: str) -> None:
        assert self._result is not None
        try:
            self._result.to_csv(path)
            note = translate("Multibody", "Exported to {}").format(path)
        except InputError as error:
            note = str(error)
        self._say(self.status.text(), note)

    def clean_up(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            cancel_in_background()

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Close
