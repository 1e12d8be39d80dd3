"""What the panels share that have the solver's process work something out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.study import result_is_current, stored_result_path
from ...document.study.study_reader import read_study
from ...errors import InputError
from ...parallel.worker import CANCELLED, SOLVED
from ..panels.docks import SheetDock
from ..panels.task_panel import StudyPanel, text_label
from ..services.shared_solver import cancel_in_background, shared_worker
from .viewers import Reader

translate = FreeCAD.Qt.translate

_POLL = 50  # ms


class KeptOpen(QtCore.QObject):
    """Enter ends the typing in a field. FreeCAD would go on to close the panel, and its answer with it."""

    def eventFilter(self, watched: Any, event: Any) -> bool:
        if event.type() == QtCore.QEvent.KeyPress and event.key() in (
            QtCore.Qt.Key_Return,
            QtCore.Qt.Key_Enter,
        ):
            event.accept()
            return True
        return False


class JobPanel(StudyPanel):
    """A subclass puts its fields in `rows`, and has `work` call `start`."""

    shows_markers = True

    def __init__(self, study: Any, title: str, icon: str) -> None:
        super().__init__(study, title, icon)
        self.reading = read_study(study)
        self.model = self.reading.model
        self.has_failed = False
        self._done: Callable[[dict[str, Any]], None] = lambda answer: None
        self._timer = QtCore.QTimer(interval=_POLL)
        self._timer.timeout.connect(self._poll)

        self.status, self.details = text_label("status"), text_label("details")
        bold = self.status.font()
        bold.setBold(True)
        self.status.setFont(bold)
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.cancel = button("cancel", translate("Multibody", "Stop"), shared_worker().cancel)
        self.again = button("again", translate("Multibody", "Try Again"), self._retry)
        self.form.installEventFilter(KeptOpen(self.form))
        self.rows = QtWidgets.QFormLayout()
        self.column = QtWidgets.QVBoxLayout(self.form)
        self.column.addLayout(self.rows)
        self.column.addWidget(self.status)
        self.column.addWidget(self.details)
        row = QtWidgets.QHBoxLayout()
        for widget in (self.progress, self.cancel, self.again):
            row.addWidget(widget)
        self.column.addLayout(row)

    @property
    def gives_way(self) -> bool:
        return not self._timer.isActive()

    def show(self) -> None:
        super().show()
        self.work()

    def work(self) -> None:
        raise NotImplementedError

    def current_result_file(self) -> str:
        """The stored result, unless the design has changed since."""
        return str(stored_result_path(self.study)) if result_is_current(self.study, self.model) else ""

    def start(self, task: str, done: Callable[[dict[str, Any]], None], **options: Any) -> None:
        """Begin a task of parallel/jobs.py, in place of any other. `done` is given its answer."""
        self._done, self.has_failed = done, False
        try:
            shared_worker().start(self.model, task, **options)
        except InputError as error:
            self.fail(str(error))
        else:
            self._timer.start()
            self._poll()

    def fail(self, message: str) -> None:
        self._timer.stop()
        self.has_failed = True
        self.say(translate("Multibody", "Cannot go on"), message, may_retry=True)

    def say(self, status: str, details: str = "", may_retry: bool = False) -> None:
        is_running = self._timer.isActive()
        for label, text in ((self.status, status), (self.details, details)):
            label.setText(text)
            label.setVisible(bool(text))
        self.progress.setVisible(is_running)
        self.cancel.setVisible(is_running)
        self.again.setVisible(may_retry)
        if not is_running:
            FreeCADGui.Command.update()

    def _retry(self) -> None:
        try:
            self.reading = read_study(self.study)
        except InputError as error:
            self.fail(str(error))
        else:
            self.model = self.reading.model
            self.work()

    def _poll(self) -> None:
        job = shared_worker().poll()
        if not job.outcome:
            self.progress.setRange(0, 100 if job.fraction else 0)
            self.progress.setValue(round(100 * job.fraction))
            self.say(job.activity)
            return
        self._timer.stop()
        if job.outcome == SOLVED:
            self._done(job.answer)
        elif job.outcome == CANCELLED:
            self.say(translate("Multibody", "Cancelled"), may_retry=True)
        else:
            self.fail(job.message)

    def clean_up(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            cancel_in_background()

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Close


class SheetPanel(JobPanel):
    """One whose answer is a sheet. The old sheet is greyed out until there is a new one."""

    def __init__(self, study: Any, title: str, icon: str) -> None:
        super().__init__(study, title, icon)
        self.reader = Reader()
        self._fading = QtWidgets.QGraphicsOpacityEffect(self.reader, opacity=0.3)
        self.reader.setGraphicsEffect(self._fading)
        self.dock = SheetDock(title, self.reader)

    def show(self) -> None:
        super().show()
        self.dock.open_beside(self.form)

    def ask_for_sheet(self, task: str, done: Callable[[dict[str, Any]], None], **options: Any) -> None:
        def show(answer: dict[str, Any]) -> None:
            self._fading.setEnabled(False)
            self.reader.show_sheet(answer["sheet"])
            done(answer)

        self._fading.setEnabled(True)
        self.start(task, show, **options)

    def clean_up(self) -> None:
        super().clean_up()
        self.dock.remove()


def button(name: str, text: str, action: Callable[[], None]) -> Any:
    made = QtWidgets.QPushButton(text, objectName=name, autoDefault=False)
    made.clicked.connect(lambda: action())
    return made


def narrow_box(name: str) -> Any:
    """A combo box whose long entries do not widen the panel."""
    box = QtWidgets.QComboBox(objectName=name, minimumContentsLength=12, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
    return box
