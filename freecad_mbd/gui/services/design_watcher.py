"""Noticing that a result has gone out of date."""

from __future__ import annotations

import time
from collections.abc import Callable

import FreeCAD

from ..widgets.controls import timer
from .document_access import DocumentObserver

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

    def check_soon(self) -> None:
        self._checks_every_change = True
        self._timer.start()

    def check(self) -> None:
        started = time.monotonic()
        self._checks_every_change = self._check() or time.monotonic() - started < _SLOW
        self._timer.stop()  # the check may itself have recomputed a document

    def _changed(self, obj: FreeCAD.DocumentObject, name: str) -> None:
        if name != "Visibility" and (self._checks_every_change or obj == self._owner):
            self._timer.start()
