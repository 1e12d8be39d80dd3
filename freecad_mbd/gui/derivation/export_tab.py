"""The Export tab, which writes the study as URDF, MJCF or glTF, and lists what the file could not hold."""

from __future__ import annotations

from functools import partial

import FreeCAD
from PySide import QtWidgets

from ...api.exports import export
from ...document.study import result_is_current, stored_result
from ...errors import InputError
from ...results.result import Progress
from ..panels.exporting import ask_for_file
from ..panels.job_panel import JobPanel
from ..services.background_jobs import MainThreadJob
from ..services.macro_recording import record_call
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import button, container, hbox, scrolling, vbox

translate = FreeCAD.Qt.translate


class ExportTab(Tab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.job = JobPanel(translate("Multibody", "Stop"), translate("Multibody", "Cannot export"))
        texts = {
            "urdf": translate("Multibody", "URDF for ROS…"),
            "xml": translate("Multibody", "MJCF for MuJoCo…"),
            "glb": translate("Multibody", "Animated glTF…"),
        }
        buttons = [
            button(own, text, self.job.guarded(partial(self._ask, own))) for own, text in texts.items()
        ]
        self._drops = QtWidgets.QCheckBox(
            translate("Multibody", "Leave out the joints that the format cannot hold"),
            objectName="drop_joints",
        )
        row = hbox(*buttons, self._drops)
        row.addStretch()
        column = vbox(row, self.job)
        column.addStretch()
        container(vbox(scrolling(column)), self)

    def _ask(self, suffix: str) -> None:
        self.job.reset()
        if suffix == "glb" and not result_is_current(self.study):
            raise InputError(
                translate("Multibody", "glTF shows a run of the study as it is now. Run it first.")
            )
        ask_for_file(self, self.document, translate("Multibody", "Export"), suffix, self._write)

    def _write(self, path: str) -> None:
        drops = {"drop_joints": True} if self._drops.isChecked() else {}

        def work(progress: Progress) -> str:
            result = stored_result(self.study) if path.lower().endswith(".glb") else None
            written = export(self.study, path, result=result, drop_joints=bool(drops), progress=progress)
            record_call("export", self.study, path, **drops)
            return str(written)

        self.job.start(
            MainThreadJob(work), lambda job: self.job.say(translate("Multibody", "Written"), job.headline)
        )

    def clean_up(self) -> None:
        self.job.abandon()
        super().clean_up()
