"""What the clash and FEM tabs share: the stored run, its parts, and work on their solids."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import FreeCAD

from ...document.finished_run import Parts
from ...document.parts import BrokenReference, Member
from ...document.study.result_storage import result_belongs_to
from ...document.study.study_reader import read_study
from ...errors import InputError
from ..panels.job_panel import JobPanel
from ..panels.task_panel import finish_editing
from ..services.background_jobs import MainThreadJob
from ..services.document_access import selection
from ..services.recording import Recording
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Rows, button, vbox

translate = FreeCAD.Qt.translate


class SolidCheckTab(Tab):
    """Subclasses fill `settings`, and lay `column` out beside what they find."""

    is_of_run = is_of_design = True

    def __init__(self, session: MotionSession, action: str) -> None:
        super().__init__(session)
        if session.recording is None or session.recording.title:
            raise InputError(translate("Multibody", "This needs a dynamic, kinematic or static run."))
        self.recording: Recording = session.recording
        self.parts = Parts(read_study(self.study))
        self.model = self.parts.reading.model
        self.require_current()
        self.job = JobPanel(translate("Multibody", "Cancel"), bold=False)
        self.settings, self.start = Rows(), button("start", action, self.begin)
        self.column = vbox(self.start, self.job, self.settings)
        self.listen(session.document_closed, lambda _: self.job.stop())  # parts may be linked from there
        self.job.changed.connect(self._enable_controls)

    def require_current(self) -> None:
        if not result_belongs_to(self.study, read_study(self.study).model):
            text = translate("Multibody", "The result of '{}' is out of date. Run it again first.")
            raise InputError(text.format(self.study.Label))

    def selected_elements(self) -> list[tuple[Member, str]]:
        """The selected parts, each with the path to what was picked in it."""
        found = []
        for selected in selection(self.document):
            with suppress(BrokenReference):
                found.append(self.parts.structure.locate(*selected))
        return [(member, subname) for member, subname in found if member]

    def selected_parts(self) -> list[Member]:
        return list(dict.fromkeys(member for member, _ in self.selected_elements()))

    def work(self, progress: Callable[[float, str], bool]) -> str:
        """Do the job, and return what to say of it."""
        raise NotImplementedError

    def begin(self) -> None:
        def work(progress: Callable[[float, str], bool]) -> str:
            self.require_current()
            self.transport.pause()
            return self.work(progress)

        if self.job.is_running:
            return
        with self.job.showing_errors():
            finish_editing()
            self.job.start(MainThreadJob(work), lambda job: self.job.say(job.headline))

    def _enable_controls(self) -> None:
        self.settings.setEnabled(not self.job.is_running)
        self.start.setVisible(not self.job.is_running)

    def clean_up(self) -> None:
        self.job.abandon()
        super().clean_up()

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if obj in self.parts.structure.members:
            self.expired.emit()
