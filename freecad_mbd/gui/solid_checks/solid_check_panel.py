"""What the clash and FEM panels share: the stored run, its parts, and work on their solids."""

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
from ..panels.task_panel import JobTaskPanel
from ..playback.animator import Playback
from ..playback.transport import Transport
from ..services.background_jobs import MainThreadJob
from ..services.document_access import selection
from ..services.recording import Recording
from ..widgets.controls import Rows, button, vbox

translate = FreeCAD.Qt.translate


class SolidCheckPanel(JobTaskPanel):
    """Subclasses fill `settings`, and add to `layout` what they find."""

    width = 62

    def __init__(self, study: FreeCAD.DocumentObject, title: str, icon: str, action: str) -> None:
        self.recording, self.parts = Recording.stored_in(study), Parts(read_study(study))
        self.study = study
        self.require_current()
        super().__init__(study, title, icon, JobPanel(translate("Multibody", "Cancel"), bold=False))
        self.playback = Playback(self.recording.result, self.parts.reading.members, self.poses, study)
        self.transport = Transport(self.recording.result.time)
        self.transport.slider.valueChanged.connect(self.playback.show)
        self.settings, self.start = Rows(), button("start", action, self.begin)
        self.layout = vbox(self.settings, self.start, self.job)
        self.form.setLayout(self.layout)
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

        if not self.job.is_running:
            self.job.start(MainThreadJob(work), lambda job: self.job.say(job.headline))

    def _enable_controls(self) -> None:
        self.settings.setEnabled(not self.job.is_running)
        self.start.setVisible(not self.job.is_running)

    def clean_up(self) -> None:
        super().clean_up()
        self.transport.timer.stop()
        self.playback.restore()

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if obj in self.parts.structure.members:
            self.close()
        super().on_object_deleted(obj)

    def on_document_closed(self, document: FreeCAD.Document) -> None:
        self.job.stop()  # it may hold parts that are linked from there
        super().on_document_closed(document)
