"""Run, with the analysis and the end time: solves a study in the worker process, and stores the result."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.study import store_repairs
from ...document.study.result_storage import write_result
from ...document.study.study_reader import Reading, read_study
from ...errors import InputError
from ...model.model import ANALYSES
from ...parallel.jobs import HARMONICS, LINKAGE, SIMULATE
from ...parallel.worker import CANCELLED
from ...parallel.worker import Job as JobState
from ..panels.task_panel import finish_editing, is_in_transaction
from ..services import macro_recording
from ..services.active_study import at_fault, offered_repairs
from ..services.background_jobs import Progress, SolverJob
from ..services.document_access import undo_step
from ..services.installing import with_libraries
from ..services.recording import Recording, poses_of
from ..services.tool_signals import signals
from ..session.motion_session import Findings, MotionSession
from ..widgets.controls import button, container, hbox
from .analysis_choice import AnalysisChoice
from .end_time_box import EndTimeBox
from .highlighting import clear_highlight, highlight, names_in
from .verdict import Verdict

translate = FreeCAD.Qt.translate


class _RunJob(SolverJob):
    """It ends only when no edit is under way, into whose undo step the result would fall."""

    def has_ended(self, progress: Progress) -> bool:
        if self.state.result_file and is_in_transaction():
            progress(1.0, translate("Multibody", "The result is stored once you finish your edit"))
            return False
        return True


class RunControl(QtWidgets.QWidget):
    """A run goes on while the dock is hidden or shows another study. Its owner gives `verdict` a place."""

    answered = QtCore.Signal()  # with tables, and no stored motion

    def __init__(self, session: MotionSession) -> None:
        super().__init__()
        self._session = session
        self._running: FreeCAD.DocumentObject | None = None
        self._then: Callable[[], None] | None = None
        self.verdict = Verdict(session)
        self.job = self.verdict.job
        self.choice, self.end_time = AnalysisChoice(), EndTimeBox()
        tip = translate("Multibody", "Solves the study, and stores the result in it")
        start = button("again", translate("Multibody", "Run"), self._run_chosen, tip, "Multibody_Run")
        container(hbox(start, self.choice, self.end_time), self).layout().setSpacing(4)

        self.choice.analysis.activated.connect(lambda: self._run_chosen())
        self.choice.joint.activated.connect(lambda: self._run_chosen())
        self.end_time.entered.connect(self._take_end_time)
        self.verdict.remedy_chosen.connect(self._run_after)
        self.verdict.repair.clicked.connect(lambda: self._run_after(self._apply_repairs))
        self.verdict.mend.clicked.connect(lambda: self._mend())
        session.run_requested.connect(lambda options: self.run(SIMULATE, **options))
        session.study_changed.connect(self._start_over)
        session.checked.connect(self._show_settings)
        session.object_deleted.connect(self._release)
        session.document_closed.connect(self._release)
        self._start_over()

    def run(self, task: str, **options: object) -> None:
        """`task` is an analysis, or one of parallel/jobs.py. SIMULATE is the study's own analysis."""
        study, self._then = self._session.study, None
        if study is None:
            return
        self._session.player.rest()
        try:
            if self.job.is_running and self._running is not None and self._running != study:
                text = translate("Multibody", "'{}' is still running. Cancel it, or wait.")
                raise InputError(text.format(self._running.Label))
            finish_editing()
            self._store_end_time()
        except InputError as error:
            self._show_settings()
            self.verdict.refuse(str(error))
            return
        self.job.reset()
        clear_highlight()
        try:
            self._start(study, task, options)
        except InputError as error:
            self._session.check()
            status = translate("Multibody", "Cannot go on")
            self._session.report(study, Findings(self._session.model, status, str(error), has_failed=True))

    def run_then(self, task: str, action: Callable[[], None]) -> None:
        """Call `action` when this study's run has given a motion. One that is under way will do."""
        if not (self.job.is_running and self._running == self._session.study):
            self.run(task)
        self._then = action if self._running == self._session.study else None

    def _run_chosen(self) -> None:
        name = self.choice.name
        with_libraries(["scipy"], lambda: self.run(name))

    def _start(self, study: FreeCAD.DocumentObject, task: str, options: dict[str, object]) -> None:
        if task in ANALYSES and task != study.Analysis:
            line = macro_recording.assignment(study, "Analysis", task)
            macro_recording.run_as_step(study.Document, translate("Multibody", "Change analysis"), [line])
        task = SIMULATE if task in ANALYSES else task
        self.choice.choose(getattr(study, "Analysis", "") if task == SIMULATE else task)
        self._show_settings()
        reading = read_study(study)
        selected = [obj.Label for obj in FreeCADGui.Selection.getSelection()]
        options |= self.choice.options(reading.model, selected)
        if task == LINKAGE and not options["joint"]:
            raise InputError(translate("Multibody", "A linkage report needs a joint that turns or slides."))
        self._running = study
        self.job.start(_RunJob(reading.model, task, **options), lambda job: self._finish(reading, job.state))

    def _finish(self, reading: Reading, job: JobState) -> None:
        study, model = reading.study, reading.model
        findings = Findings(model, mobility=job.mobility)
        if job.outcome == CANCELLED:
            findings.status = translate("Multibody", "Cancelled")
            findings.details = translate("Multibody", "Nothing was stored.")
        elif model.faults:
            _offer_repairs(reading, findings)
        elif job.answer:
            _take_answer(reading, job, findings)
        elif job.result_file:
            with undo_step(study.Document, translate("Multibody", "Run study")):
                write_result(study, job.result_file, model, poses_of(reading.members))
                study.purgeTouched()  # there is nothing to recompute
        else:
            findings.status, findings.details = translate("Multibody", "The run failed"), job.message
            findings.has_failed = True
        then, self._then, self._running = self._then, None, None
        self.job.say("")
        self._session.report(study, findings)
        if study != self._session.study:
            return
        if not FreeCADGui.Control.activeDialog():  # which would take the selection for a pick
            highlight([*names_in(job.message, model), *job.answer.get("culprits", ())], reading)
        if findings.answer:
            self.answered.emit()
        if then and (findings.motions or not findings.status) and self.isVisible():
            then()

    def _run_after(self, remedy: Callable[[], None]) -> None:
        try:
            finish_editing()
            remedy()
        except InputError as error:
            self.verdict.refuse(str(error))
        else:
            self.run(self.choice.name)

    def _apply_repairs(self) -> None:
        with undo_step(self._session.study.Document, translate("Multibody", "Apply repairs")):
            store_repairs(self._session.study, self._session.findings.repairs)

    def _mend(self) -> None:
        if obj := self._session.study.Document.getObject(self._session.findings.to_mend):
            signals.edit_requested.emit(obj, self._run_chosen)

    def _take_end_time(self) -> None:
        try:
            self._store_end_time()
        except InputError as error:
            self.verdict.refuse(str(error))

    def _store_end_time(self) -> None:
        study = self._session.study
        if study is not None and (seconds := self.end_time.typed()) is not None:
            finish_editing()
            line = macro_recording.call("set_study", study, end_time=seconds)
            with undo_step(study.Document, translate("Multibody", "Change end time")):
                macro_recording.run([line])
                study.purgeTouched()  # there is nothing to recompute
            self.end_time.show_for(study, discards_typing=True)
            self.verdict.refuse("")

    def _start_over(self) -> None:
        self.choice.start_over()
        self.end_time.show_for(self._session.study, discards_typing=True)
        self._show_settings()

    def _show_settings(self) -> None:
        study = self._session.study
        if self.choice.name in ANALYSES:
            self.choice.choose(getattr(study, "Analysis", ""))
        self.end_time.show_for(study)
        self.end_time.setVisible(self.choice.name in (*ANALYSES, HARMONICS))

    def _release(self, deleted: FreeCAD.DocumentObject | FreeCAD.Document) -> None:
        if (
            self.job.is_running
            and self._running is not None
            and deleted in (self._running, self._running.Document)
        ):
            self._running = None
            self.job.reset()


def _take_answer(reading: Reading, job: JobState, findings: Findings) -> None:
    from ...results.shared_files import load_all

    findings.status, findings.answer = job.answer["headline"], job.answer
    motions = job.answer.get("motions", ())
    findings.motions = [
        Recording(reading.study, result, reading.model, title, poses_of(reading.members))
        for (title, _), result in zip(motions, load_all(file for _, file in motions), strict=True)
    ]


def _offer_repairs(reading: Reading, findings: Findings) -> None:
    repairs, faults = offered_repairs(reading), reading.model.faults
    culprits = (at_fault(reading.study, fault) for fault in faults)
    findings.repairs = list(repairs)
    findings.to_mend = next((obj.Name for obj in culprits if obj is not None), "")
    orders = [f"\N{BULLET} {text}" for text in repairs.values()]
    offer = [translate("Multibody", "Apply Repairs will:"), *orders] if orders else []
    findings.status, findings.has_failed = translate("Multibody", "The model must be mended first"), True
    findings.details = "\n\n".join(filter(None, [*faults, "\n".join(offer)]))
