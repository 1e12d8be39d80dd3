"""Noticing that a result has gone out of date."""

from __future__ import annotations

import time
from collections.abc import Callable

import FreeCAD

from ..services.document_access import DocumentObserver
from ..services.recording import Recording, is_current
from ..widgets.controls import Label, timer

translate = FreeCAD.Qt.translate

_DEBOUNCE = 400  # ms after the last change, before the study is read again
_SLOW = 0.3  # s; a study that takes longer to read is not read at every change once it is out of date


class DesignWatcher:
    """Calls `check` when the documents have changed. That returns whether its result is still current."""

    def __init__(self, check: Callable[[], bool]) -> None:
        self._check, self._checks_every_change = check, True
        self._owner: FreeCAD.DocumentObject | None = None
        self._timer = timer(_DEBOUNCE, self.check)
        slots = "slotDeletedObject", "slotUndoDocument", "slotRedoDocument", "slotRecomputedDocument"
        self._observer = DocumentObserver(
            FreeCAD, slotChangedObject=self._changed, **dict.fromkeys(slots, lambda _: self._timer.start())
        )

    def start(self, owner: FreeCAD.DocumentObject | None = None) -> None:
        """A change of `owner`, which holds the result, is always checked."""
        self._owner, self._checks_every_change = owner, True
        self._observer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._observer.stop()

    def check(self) -> None:
        started = time.monotonic()
        self._checks_every_change = self._check() or time.monotonic() - started < _SLOW
        self._timer.stop()  # the check may itself have recomputed a document

    def _changed(self, obj: FreeCAD.DocumentObject, name: str) -> None:
        if name != "Visibility" and (self._checks_every_change or obj == self._owner):
            self._timer.start()


class StalenessNote(Label):
    """Says when a recording is out of date, or is of a run that failed."""

    def __init__(self, name: str = "note") -> None:
        super().__init__(name)
        self.hide()
        self._watcher = DesignWatcher(self._check)

    def watch(self, recording: Recording, is_new: bool = False) -> None:
        self._recording = recording
        self._watcher.start()
        if not is_new:
            self._watcher.check()

    def stop(self) -> None:
        """Safe to call after Qt has deleted the label."""
        self._watcher.stop()

    def _check(self) -> bool:
        recording, stale = self._recording, ""
        if recording.is_from_other_solver:
            stale = translate("Multibody", "Out of date: another version solved this. Run it again.")
        elif not is_current(recording):
            stale = translate("Multibody", "Out of date: the design or the study has changed. Run it again.")
        result = recording.result
        failed = (
            "" if result.success else translate("Multibody", "This run failed. {}").format(result.message)
        )
        self.show_text("\n".join(filter(None, [stale, failed])))
        return not stale
