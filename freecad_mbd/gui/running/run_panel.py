"""The Run panel: solving a study in the worker process, and what came of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from ...document.study import store_repairs
from ...document.study.result_storage import write_result
from ...document.study.study_reader import Reading, read_study
from ...errors import InputError
from ...model.model import ANALYSES
from ...parallel.jobs import LINKAGE, SIMULATE
from ...parallel.worker import CANCELLED, SOLVED, Job
from .. import icon_file
from ..panels.exporting import ask_for_file
from ..panels.numba_offer import NumbaOffer
from ..panels.task_panel import StudyPanel, text_label, undo_step
from ..playback.play_panel import PlayPanel
from ..services.active_study import at_fault
from ..services.recording import Freshness, Recording, poses_of
from ..services.shared_solver import cancel_in_background, shared_worker
from .analysis_choice import Choice
from .highlighting import clear_highlight, highlight, names_in
from .result_tabs import Findings
from .surprise_list import Surprises

if TYPE_CHECKING:
    from ...assembly import Repair

translate = FreeCAD.Qt.translate

_POLL = 50  # ms
_WIDTH = 64  # characters that the summary tables need


class RunPanel(StudyPanel):
    def __init__(self, study: Any, task: str = SIMULATE) -> None:
        """`task` is one of parallel/jobs.py. SIMULATE is whichever analysis the study is set to."""
        super().__init__(study, translate("Multibody", "Run {}").format(study.Label), "Multibody_Run")
        self._reading: Reading | None = None
        self._recordings: list[Recording] = []
        self._repairs: list[Repair] = []
        self._task = task
        self._to_mend: Any = None
        self._freshness: Freshness | None = None
        self._timer = QtCore.QTimer(interval=_POLL)
        self._timer.timeout.connect(self._guarded(self._poll))

        self.choice = Choice()
        self.choice.choose(task)
        self.choice.analysis.activated.connect(self._guarded(self._change_analysis))
        self.choice.joint.activated.connect(self._guarded(self.run))
        self.status = text_label("status")
        bold = self.status.font()
        bold.setBold(True)
        self.status.setFont(bold)
        self.details = text_label("details")
        self.staleness = text_label("staleness")
        self.staleness.hide()
        self.surprises = Surprises()
        self.surprises.chosen.connect(lambda remedy: self._guarded(lambda: self._run_after(remedy))())
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.motion = QtWidgets.QComboBox(objectName="motion")
        self.findings = Findings()
        self.cancel = self._button("cancel", translate("Multibody", "Cancel Run"), shared_worker().cancel)
        self.repair = self._button("repair", translate("Multibody", "Apply Repairs"), self._apply_repairs)
        self.repair.setToolTip(
            translate("Multibody", "Stores these repairs in the study and runs it; the design is not changed")
        )
        self.mend = self._button("mend", translate("Multibody", "Mend"), lambda: self.go_on_to(self._mend))
        self.play = self._button("play", translate("Multibody", "Play"), self._play)
        self.play.setIcon(QtGui.QIcon(icon_file("Multibody_Play")))
        self.plot = self._button("plot", translate("Multibody", "Plot"), self._plot)
        self.plot.setIcon(QtGui.QIcon(icon_file("Multibody_Plot")))
        self.export = self._button("export", translate("Multibody", "Export CSV…"), self._export)
        self.again = self._button("again", translate("Multibody", "Run Again"), self.run)
        self.estimate = self._button(
            "estimate", translate("Multibody", "Estimate Accuracy"), lambda: self.run(accuracy=True)
        )
        self.estimate.setToolTip(
            translate("Multibody", "Runs the study again, and once more with finer steps")
        )

        layout = QtWidgets.QVBoxLayout(self.form)
        for widget in (
            self.choice,
            self.status,
            self.staleness,
            self.details,
            self.surprises,
            self.progress,
            self.cancel,
            self.mend,
            self.repair,
            self.motion,
        ):
            layout.addWidget(widget)
        for pair in ((self.play, self.plot), (self.export, self.again)):
            row = QtWidgets.QHBoxLayout()
            for button in pair:
                row.addWidget(button)
            layout.addLayout(row)
        layout.addWidget(self.estimate)
        self.offer = NumbaOffer()
        layout.addWidget(self.offer)
        layout.addWidget(self.findings, stretch=1)

    @property
    def gives_way(self) -> bool:
        return not self._timer.isActive()

    def show(self) -> None:
        super().show()
        self.widen(_WIDTH)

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

    def _change_analysis(self) -> None:
        name = self.choice.name
        if name in ANALYSES and name != self.study.Analysis:
            study = f"App.getDocument({self.document.Name!r}).getObject({self.study.Name!r})"
            with undo_step(self.document, translate("Multibody", "Change analysis")):
                FreeCADGui.doCommand(f"{study}.Analysis = {name!r}")
        self.run()

    def run(self, *, accuracy: bool = False) -> None:
        self._reading, self._recordings, self._repairs, self._to_mend = None, [], [], None
        self._stop_watching()
        self.offer.note_start()
        self.findings.reset()
        self.surprises.reset()
        clear_highlight()
        try:
            self._start(accuracy)
        except Exception as error:
            self._fail(error)
        else:
            self._timer.start()
            self._poll()

    def _start(self, accuracy: bool) -> None:
        task = SIMULATE if self.choice.name in ANALYSES else self.choice.name
        self._task = task
        if task == SIMULATE:
            self.choice.choose(getattr(self.study, "Analysis", ""))
        self._reading = read_study(self.study)
        model = self._reading.model
        self.findings.show_warnings(model.warnings)
        options = self.choice.options(model, [obj.Label for obj in FreeCADGui.Selection.getSelection()])
        if task == LINKAGE and not options["joint"]:
            raise InputError(translate("Multibody", "A linkage report needs a joint that turns or slides."))
        shared_worker().start(model, task, **options, **({"accuracy": True} if accuracy else {}))

    def _poll(self) -> None:
        job = shared_worker().poll()
        self.offer.note_progress(1.0 if job.outcome == SOLVED else job.fraction)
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
            self._freshness = Freshness(self._recordings[0], self._show_staleness, is_new=True)
        highlight([*names_in(job.message, model), *job.answer.get("culprits", ())], self._reading)

    def _show_staleness(self, text: str) -> None:
        self.staleness.setText(text)
        self.staleness.setVisible(bool(text))

    def _stop_watching(self) -> None:
        if self._freshness:
            self._freshness.stop()
        self._freshness = None
        self._show_staleness("")

    def _store(self, job: Job) -> None:
        assert self._reading
        with undo_step(self.document, translate("Multibody", "Run study")):
            write_result(self.study, job.result_file, self._reading.model, poses_of(self._reading.members))
            self.study.purgeTouched()  # there is nothing to recompute
        self._recordings = [Recording.stored_in(self.study)]
        result = self._recordings[0].result
        self.findings.show_result(result)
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

    def _show_answer(self, answer: dict[str, Any]) -> None:
        from ...results.result import Result

        assert self._reading
        model, poses = self._reading.model, poses_of(self._reading.members)
        self._recordings = [
            Recording(self.study, Result.load(file), model, title, poses)
            for title, file in answer.get("motions", ())
        ]
        self.motion.clear()
        self.motion.addItems([recording.title for recording in self._recordings])
        self.findings.show_answer(answer)
        self._say(answer["headline"])

    def _offer_repairs(self) -> None:
        assert self._reading
        applied = self._reading.repairs
        self._repairs = [r for r in read_study(self.study, repair=True).repairs if r not in applied]
        culprits = (at_fault(self.study, fault) for fault in self._reading.model.faults)
        self._to_mend = next((obj for obj in culprits if obj is not None), None)
        orders = []
        for repair in self._repairs:
            label = getattr(self.document.getObject(repair.constraint), "Label", repair.constraint)
            orders.append(f"\N{BULLET} {repair.describe(label)}")
        offer = [translate("Multibody", "Apply Repairs will:"), *orders] if orders else []
        paragraphs = filter(None, [*self._reading.model.faults, "\n".join(offer)])
        self._say(translate("Multibody", "The model must be mended first"), "\n\n".join(paragraphs))

    def _say(self, status: str, details: str = "") -> None:
        """Show a state, and the buttons that fit it."""
        running = self._timer.isActive()
        self.status.setText(status)
        self.details.setText(details)
        self.details.setVisible(bool(details))
        self.progress.setVisible(running)
        self.cancel.setVisible(running)
        self.mend.setVisible(self._to_mend is not None)
        self.repair.setVisible(bool(self._repairs))
        self.motion.setVisible(len(self._recordings) > 1)
        for button in (self.play, self.plot, self.export):
            button.setVisible(bool(self._recordings))
        self.again.setVisible(not running)
        self.estimate.hide()
        if not running:
            FreeCADGui.Command.update()  # or the toolbar would stay grey until the next click

    def _apply_repairs(self) -> None:
        with undo_step(self.document, translate("Multibody", "Apply repairs")):
            store_repairs(self.study, self._repairs)
        self.run()

    def _mend(self) -> None:
        from ..commands.editors import edit

        def run_again() -> None:
            panel = RunPanel(self.study, self._task)
            panel.show()
            panel.run()

        edit(self._to_mend, run_again)

    def _run_after(self, remedy: Callable[[], None]) -> None:
        remedy()
        self.run()

    def _recording(self) -> Recording:
        return self._recordings[self.motion.currentIndex() if len(self._recordings) > 1 else 0]

    def _play(self) -> None:
        player = PlayPanel(self._recording(), self._recordings)
        self.close()
        player.show()

    def _plot(self) -> None:
        from ..plotting.plot_dock import show_plot

        show_plot(self._recording())

    def _export(self) -> None:
        ask_for_file(self.form, self.document, translate("Multibody", "Export CSV"), "csv", self._write_csv)

    def _write_csv(self, path: str) -> None:
        try:
            self._recording().result.to_csv(path)
            note = translate("Multibody", "Exported to {}").format(path)
        except InputError as error:
            note = str(error)
        self._say(self.status.text(), note)

    def clean_up(self) -> None:
        self._stop_watching()
        if self._timer.isActive():
            self._timer.stop()
            cancel_in_background()

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Close
