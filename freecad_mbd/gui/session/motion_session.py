"""The study that the Motion dock shows. It follows the active document, the selection, runs and undo."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

import FreeCAD
import FreeCADGui
from PySide import QtCore

from ...document.study import stored_result_path
from ...document.study.result_storage import are_equivalent
from ...errors import InputError
from ..playback.player import Player
from ..services.active_study import current_study
from ..services.background_jobs import Answer
from ..services.design_watcher import DesignWatcher
from ..services.document_access import DocumentObserver
from ..services.recording import Recording, present_model
from ..widgets.controls import timer
from .run_history import RunHistory

if TYPE_CHECKING:
    from ...assembly import Repair
    from ...model import Model

translate = FreeCAD.Qt.translate

_Stamp = tuple[int, int] | None  # the size and time of a stored result's file, which tell it from another


@dataclass
class Findings:
    """What the last run of a study found beyond its stored result. It is not saved."""

    model: Model | None = None  # None if the study could not be read
    status: str = ""  # empty if the stored result says all
    details: str = ""
    has_failed: bool = False
    mobility: Answer = field(default_factory=dict)
    answer: Answer = field(default_factory=dict)  # of a task other than a simulation
    motions: list[Recording] = field(default_factory=list)  # such as modes
    repairs: list[Repair] = field(default_factory=list)
    to_mend: str = ""  # the internal name of an object at fault


class MotionSession(QtCore.QObject):
    study_changed = QtCore.Signal()
    recording_changed = QtCore.Signal()
    findings_changed = QtCore.Signal()
    design_changed = QtCore.Signal()  # the study now gives another model
    checked = QtCore.Signal()  # after any edit, once `is_current` is known
    object_deleted = QtCore.Signal(object)
    document_closed = QtCore.Signal(object)  # any, since parts may be linked from it
    run_requested = QtCore.Signal(dict)  # with the options of the simulation

    def __init__(self) -> None:
        super().__init__()
        self.study: FreeCAD.DocumentObject = None
        self.recording: Recording | None = None  # what is played and plotted
        self.model: Model | None = None  # as last read; None if that would fail, or need a recompute
        self.is_current = True  # whether what is shown is of the design as it is now
        self.remembered: dict[str, Any] = {}  # choices that outlast a tab, but not the study
        self.player, self.history = Player(), RunHistory()
        self._findings: dict[FreeCAD.DocumentObject, tuple[_Stamp, Findings]] = {}
        self._stored: Recording | None = None
        self._stamp: _Stamp = None
        self._is_watching = False
        self._watcher = DesignWatcher(self._check)
        self._later = timer(0, self.follow, self)

        def later(*_: object) -> None:
            self._later.start()

        slots = "slotActivateDocument", "slotCreatedObject", "slotUndoDocument", "slotRedoDocument"
        DocumentObserver(
            FreeCAD,
            slotDeletedObject=self._release_object,
            slotChangedObject=lambda _, name: later() if name == "ResultFile" else None,
            **dict.fromkeys(slots, later),
        ).start()
        # The GUI reports a closing document first, while its objects still exist.
        DocumentObserver(FreeCADGui, slotDeletedDocument=self._release_document).start()
        DocumentObserver(FreeCADGui.Selection, addSelection=later, setSelection=later).start()

    @property
    def findings(self) -> Findings:
        stamp, findings = self._findings.get(self.study, (None, Findings()))
        return findings if stamp == self._stamp else Findings()

    def set_watching(self, is_watching: bool) -> None:
        """While the dock is hidden, neither results nor studies are read."""
        if is_watching == self._is_watching:
            return
        self._is_watching = is_watching
        if is_watching:
            self._watcher.start()
            self.follow()
            self.check()
        else:
            self._watcher.stop()
            self.player.rest()

    def follow(self) -> None:
        """Take up the current study, and its stored result if that is new."""
        self._later.stop()
        if FreeCAD.ActiveDocument is not None and FreeCAD.ActiveDocument.Restoring:
            self._later.start(100)
            return
        self._later.setInterval(0)
        is_new = (study := current_study()) != self.study
        if is_new:
            self._set_study(study)
        if self._is_watching and self.study is not None and (self._load() or is_new):
            self._show_findings()
            self.check()

    def check(self) -> None:
        """Compare with the design now, and not a moment after the last edit."""
        self._watcher.check()

    def report(self, study: FreeCAD.DocumentObject, findings: Findings) -> None:
        """Take what a run has found, of this study or of one that was left meanwhile."""
        self._findings[study] = _stamp_of(study), findings
        if study == self.study:
            self._load()
            self.is_current = True
            self._show_findings()
            self._watcher.check_soon()

    def choose(self, recording: Recording | None) -> None:
        if recording is not self.recording:
            self.recording = recording
            self.player.load(recording)
            self.recording_changed.emit()

    def _show_findings(self) -> None:
        motions = self.findings.motions
        if self.recording not in motions:
            self.choose(motions[0] if motions else self._stored)
        self.findings_changed.emit()

    def _set_study(self, study: FreeCAD.DocumentObject | None) -> None:
        self.study, self.model, self.is_current, self.remembered = study, None, True, {}
        self.recording = self._stored = self._stamp = None
        self.history.clear()
        self.player.load(None)
        self.study_changed.emit()
        self.findings_changed.emit()

    def _load(self) -> bool:
        """Returns whether the stored result is another than before."""
        if (stamp := _stamp_of(self.study)) == self._stamp:
            return False
        self._stamp, self._stored = stamp, None
        try:
            self._stored = Recording.stored_in(self.study) if stamp else None
        except InputError as error:
            status = translate("Multibody", "The stored result cannot be read")
            self._findings[self.study] = stamp, Findings(self.model, status, str(error), has_failed=True)
        if self._stored:
            self.history.add(self._stored.result)
        return True

    def _check(self) -> bool:
        if self.study is None:
            return True
        before, self.model = self.model, present_model(self.study)
        findings, recording = self.findings, self.recording
        if findings.status:
            self.is_current = findings.model == self.model or self._is_present(findings.model)
        else:
            self.is_current = recording is None or self.is_of_present_design(recording)
        if self.model is not None and self.model != before:
            self.design_changed.emit()
        self.checked.emit()
        return self.is_current

    def is_of_present_design(self, recording: Recording) -> bool:
        return not recording.is_from_other_solver and self._is_present(recording.model)

    def _is_present(self, model: Model | None) -> bool:
        return model is not None and self.model is not None and are_equivalent(model, self.model)

    def _release_object(self, obj: FreeCAD.DocumentObject) -> None:
        self._findings.pop(obj, None)
        self.object_deleted.emit(obj)
        if obj == self.study:
            self._set_study(None)
        self._later.start()

    def _release_document(self, view: FreeCADGui.Document) -> None:
        document = view.Document
        self._findings = {study: kept for study, kept in self._findings.items() if study.Document != document}
        self.player.release_document(document)
        self.document_closed.emit(document)
        if self.study is not None and self.study.Document == document:
            self._set_study(None)
        self._later.start()


def _stamp_of(study: FreeCAD.DocumentObject) -> _Stamp:
    try:
        path = stored_result_path(study)
        return None if path is None else (path.stat().st_size, path.stat().st_mtime_ns)
    except (InputError, OSError):  # a study from a newer version, which Run explains
        return None


@cache
def motion_session() -> MotionSession:
    return MotionSession()
