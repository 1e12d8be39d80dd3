"""The Report tab, which shows the progress of writing a report."""

from __future__ import annotations

import tempfile
from pathlib import Path

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui

from ...document.working import design_for_report
from ...parallel.jobs import REPORT
from ..services.background_jobs import Answer
from ..services.user_units import user_units
from ..session.motion_session import MotionSession
from ..widgets.controls import button, container, hbox, scrolling, vbox
from .derivation_tab import DerivationTab

translate = FreeCAD.Qt.translate


class ReportTab(DerivationTab):
    outlasts_study = True

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self._path = ""
        self._folder = tempfile.TemporaryDirectory(prefix="freecad_mbd-", ignore_cleanup_errors=True)
        self.browse = button(
            "open",
            translate("Multibody", "Open in Browser"),
            lambda: QtGui.QDesktopServices.openUrl(QtCore.QUrl.fromLocalFile(self._path)),
        )
        another = button(
            "report", translate("Multibody", "Report…"), lambda: FreeCADGui.runCommand("Multibody_Report")
        )
        buttons = hbox(self.browse, another)
        buttons.addStretch()
        self.column.addLayout(buttons)
        self.column.addStretch()
        container(vbox(scrolling(self.column)), self)
        self.browse.hide()

    def write(self, path: str) -> None:
        """Begin the report of the study that the dock shows."""
        self._path = path
        self._retry()

    def read(self) -> None:
        self.study = self.session.study
        super().read()

    def work(self) -> None:
        self.browse.hide()
        design_file = str(Path(self._folder.name, "design.npz"))
        design_for_report(self.reading).save(design_file)
        files = {"path": self._path, "design_file": design_file, "result_file": self.current_result_file()}
        self.start(REPORT, self._written, units=user_units(), **files)

    def _written(self, answer: Answer) -> None:
        self.browse.show()
        if answer["failure"]:
            status = translate("Multibody", "Written, but the run failed")
            self.job.say(status, f"{answer['failure']}\n\n{self._path}")
        else:
            self.job.say(translate("Multibody", "Written"), self._path)

    def clean_up(self) -> None:
        super().clean_up()
        self._folder.cleanup()
