"""The Report panel, which shows the progress of writing a report."""

from __future__ import annotations

import tempfile
from pathlib import Path

import FreeCAD
from PySide import QtCore, QtGui

from ...document.working import design_for_report
from ...parallel.jobs import REPORT
from ..services.background_jobs import Answer
from ..services.user_units import user_units
from ..widgets.controls import button
from .derivation_panel import DerivationPanel

translate = FreeCAD.Qt.translate


class ReportPanel(DerivationPanel):
    def __init__(self, study: FreeCAD.DocumentObject, path: str) -> None:
        super().__init__(
            study, translate("Multibody", "Report of {}").format(study.Label), "Multibody_Report"
        )
        self._path = path
        self._folder = tempfile.TemporaryDirectory(prefix="freecad_mbd-", ignore_cleanup_errors=True)
        address = QtCore.QUrl.fromLocalFile(path)
        self.browse = button(
            "open", translate("Multibody", "Open in Browser"), lambda: QtGui.QDesktopServices.openUrl(address)
        )
        self.column.addWidget(self.browse)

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
