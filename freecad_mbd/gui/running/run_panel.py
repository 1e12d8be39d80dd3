"""The Run panel: solves a study in the worker process, and shows the outcome."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui

from ...document.study import store_repairs
from ...document.study.result_storage import write_result
from ...document.study.study_reader import Reading, read_study
from ...errors import InputError
from ...model.model import ANALYSES
from ...parallel.jobs import LINKAGE, SIMULATE
from ...parallel.worker import CANCELLED, SOLVED
from ...parallel.worker import Job as JobState
from ..panels.exporting import export_file
from ..panels.job_panel import JobPanel
from ..panels.numba_offer import NumbaOffer
from ..panels.staleness_note import StalenessNote
from ..panels.task_panel import JobTaskPanel
from ..playback.play_panel import PlayPanel
from ..services import macro_recording
from ..services.active_study import at_fault, offered_repairs
from ..services.background_jobs import Answer, SolverJob
from ..services.document_access import undo_step
from ..services.recording import Recording, poses_of
from ..services.shared_solver import shared_worker
from ..services.tool_signals import signals
from ..widgets.controls import add_to, button, combo_box, fill_combo, hbox, vbox
from .analysis_choice import AnalysisChoice
from .highlighting import clear_highlight, highlight, names_in
from .result_tabs import ResultTabs
from .surprise_list import SurpriseList

if TYPE_CHECKING:
    from ...assembly import Repair

translate = FreeCAD.Qt.translate


class RunPanel(JobTaskPanel):
    width = 64  # as the summary tables need

    def __init__(self, study: FreeCAD.DocumentObject, task: str = SIMULATE) -> None:
        """`task` is one of parallel/jobs.py. SIMULATE is whichever analysis the study is set to."""
        job = JobPanel(translate("Multibody", "Cancel Run"), translate("Multibody", "Cannot go on"))
        super().__init__(study, translate("Multibody", "Run {}").format(study.Label), "Multibody_Run", job)
        self._reading: Reading | None = None
        self._recordings: list[Recording] = []
        self._repairs: list[Repair] = []
        self._task = task
        self._to_mend: FreeCAD.DocumentObject | None = None

        self.choice = AnalysisChoice()
        self.choice.choose(task)
        self.choice.analysis.activated.connect(job.guarded(self._change_analysis))
        self.choice.joint.activated.connect(lambda: self.run())
        self.staleness, self.tabs = StalenessNote("staleness"), ResultTabs()
        job.column.insertWidget(1, self.staleness)
        self.surprises = SurpriseList()
        self.surprises.chosen.connect(self._run_after)
        self.motion = combo_box("motion")
        tip = translate(
            "Multibody", "Stores these repairs in the study and runs it; the design is not changed"
        )
        self.repair = button(
            "repair", translate("Multibody", "Apply Repairs"), job.guarded(self._apply_repairs), tip
        )
        self.mend = button("mend", translate("Multibody", "Mend"), lambda: self.accept_then(self._mend))
        self.play = button(
            "play", translate("Multibody", "Play"), job.guarded(self._play), icon="Multibody_Play"
        )
        self.plot = button(
            "plot",
            translate("Multibody", "Plot"),
            lambda: signals.plot_requested.emit(self._recording()),
            icon="Multibody_Plot",
        )
        self.export = button("export", translate("Multibody", "Export CSV…"), self._export)
        self.again = button("again", translate("Multibody", "Run Again"), self.run)
        tip = translate("Multibody", "Runs the study again, and once more with finer steps")
        self.estimate = button(
            "estimate", translate("Multibody", "Estimate Accuracy"), lambda: self.run(accuracy=True), tip
        )

        layout = vbox(self.choice, job, self.surprises, self.mend, self.repair, self.motion)
        add_to(layout, hbox(self.play, self.plot), hbox(self.export, self.again), self.estimate)
        self.form.setLayout(add_to(layout, NumbaOffer(job), self.tabs, stretch=[self.tabs]))
        job.changed.connect(self._update_buttons)
        job.advanced.connect(self._show_mobility)

    def show(self) -> None:
        super().show()
        self.run()

    def _change_analysis(self) -> None:
        name = self.choice.name
        if name in ANALYSES and name != self.study.Analysis:
            line = macro_recording.assignment(self.study, "Analysis", name)
            macro_recording.run_as_step(self.document, translate("Multibody", "Change analysis"), [line])
        self.run()

    def run(self, *, accuracy: bool = False) -> None:
        self._reading, self._recordings, self._repairs, self._to_mend = None, [], [], None
        self.staleness.stop()
        self.staleness.show_text("")
        self.job.reset()
        self.tabs.reset()
        self.surprises.reset()
        clear_highlight()
        with self.job.showing_errors():
            self._start(accuracy)

    def _start(self, accuracy: bool) -> None:
        task = SIMULATE if self.choice.name in ANALYSES else self.choice.name
        self._task = task
        if task == SIMULATE:
            self.choice.choose(getattr(self.study, "Analysis", ""))
        self._reading = read_study(self.study)
        model = self._reading.model
        self.tabs.show_warnings(model.warnings)
        options = self.choice.options(model, [obj.Label for obj in FreeCADGui.Selection.getSelection()])
        if task == LINKAGE and not options["joint"]:
            raise InputError(translate("Multibody", "A linkage report needs a joint that turns or slides."))
        job = SolverJob(model, task, **options, **({"accuracy": True} if accuracy else {}))
        self.job.start(job, lambda job: self._finish(job.state))

    def _show_mobility(self, share: float) -> None:
        if mobility := shared_worker().job.mobility:
            self.tabs.show_mobility(mobility)

    def _finish(self, job: JobState) -> None:
        assert self._reading
        model = self._reading.model
        if job.outcome == CANCELLED:
            self._say(translate("Multibody", "Cancelled"), translate("Multibody", "Nothing was stored."))
            return
        if model.faults:
            self._offer_repairs()
        elif job.answer:
            self._show_answer(job.answer)
        elif job.result_file:
            self._store(job)
        else:
            self._say(translate("Multibody", "The run failed"), job.message)
        if self._recordings and self._recordings[0].result.success:
            self.staleness.watch(self._recordings[0], is_new=True)
        highlight([*names_in(job.message, model), *job.answer.get("culprits", ())], self._reading)

    def _store(self, job: JobState) -> None:
        assert self._reading
        with undo_step(self.document, translate("Multibody", "Run study")):
            write_result(self.study, job.result_file, self._reading.model, poses_of(self._reading.members))
            self.study.purgeTouched()  # there is nothing to recompute
        self._recordings = [Recording.stored_in(self.study)]
        result = self._recordings[0].result
        self.tabs.show_result(result)
        self.surprises.show_for(self._reading, result)
        end = f"{result.time[-1]:.6g}"
        if job.outcome == SOLVED:
            accuracy, is_static = result.known_accuracy(), result.analysis == "static"
            status = (
                translate("Multibody", "Solved") if is_static else translate("Multibody", "Solved to {} s")
            )
            self._say(status.format(end), " ".join(accuracy.doubts()) if accuracy else "")
            self.estimate.setVisible(accuracy is None)
        else:
            kept = translate("Multibody", "The motion up to {} s is stored, and can be played.")
            self._say(translate("Multibody", "The run failed"), f"{job.message}\n\n{kept.format(end)}")

    def _show_answer(self, answer: Answer) -> None:
        from ...results.result import Result

        assert self._reading
        model, poses = self._reading.model, poses_of(self._reading.members)
        self._recordings = [
            Recording(self.study, Result.load(file), model, title, poses)
            for title, file in answer.get("motions", ())
        ]
        fill_combo(self.motion, dict(enumerate(recording.title for recording in self._recordings)))
        self.tabs.show_answer(answer)
        self._say(answer["headline"])

    def _offer_repairs(self) -> None:
        assert self._reading
        repairs = offered_repairs(self._reading)
        self._repairs = list(repairs)
        culprits = (at_fault(self.study, fault) for fault in self._reading.model.faults)
        self._to_mend = next((obj for obj in culprits if obj is not None), None)
        orders = [f"\N{BULLET} {text}" for text in repairs.values()]
        offer = [translate("Multibody", "Apply Repairs will:"), *orders] if orders else []
        paragraphs = filter(None, [*self._reading.model.faults, "\n".join(offer)])
        self._say(translate("Multibody", "The model must be mended first"), "\n\n".join(paragraphs))

    def _say(self, status: str, details: str = "") -> None:
        self.job.say(status, details)
        self._update_buttons()

    def _update_buttons(self) -> None:
        self.mend.setVisible(self._to_mend is not None)
        self.repair.setVisible(bool(self._repairs))
        self.motion.setVisible(len(self._recordings) > 1)
        for widget in (self.play, self.plot, self.export):
            widget.setVisible(bool(self._recordings))
        self.again.setVisible(not self.job.is_running)
        self.estimate.hide()

    def _apply_repairs(self) -> None:
        with undo_step(self.document, translate("Multibody", "Apply repairs")):
            store_repairs(self.study, self._repairs)
        self.run()

    def _mend(self) -> None:
        signals.edit_requested.emit(self._to_mend, lambda: RunPanel(self.study, self._task).show())

    def _run_after(self, remedy: Callable[[], None]) -> None:
        with self.job.showing_errors():
            remedy()
            self.run()

    def _recording(self) -> Recording:
        return self._recordings[self.motion.currentIndex() if len(self._recordings) > 1 else 0]

    def _play(self) -> None:
        player = PlayPanel(self._recording(), self._recordings)
        self.close()
        player.show()

    def _export(self) -> None:
        export_file(
            self.form, self.document, "csv", self._recording().result.to_csv, self.job.details.show_text
        )

    def clean_up(self) -> None:
        self.staleness.stop()
        super().clean_up()
