"""The kinds of long work that a job panel can run."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import Cancelled
from ...model import Model
from ...parallel.worker import CANCELLED, GRACE, SOLVED
from ...parallel.worker import Job as JobState
from .shared_solver import shared_worker

translate = FreeCAD.Qt.translate

Answer = dict[str, Any]  # of a solver's task, as JSON
Progress = Callable[[float, str], None]  # takes the share that is done, 0 if unknown, and the activity

_EVENT_INTERVAL = 0.05  # s between turns of the event loop, during work in the main thread


class Job(ABC):
    """Work that is driven from a timer."""

    interval = 50  # ms between polls

    @abstractmethod
    def poll(self, progress: Progress) -> bool:
        """Advance, and return whether the work has ended. May raise Cancelled, InputError or SolveError."""

    @abstractmethod
    def cancel(self) -> None:
        """Ask it to stop. Polling goes on until it has."""

    def abandon(self) -> None:
        """Stop it. It is never polled again."""
        self.cancel()


class SolverJob(Job):
    """A task of parallel/jobs.py in the shared worker process, where it waits for its turn."""

    _holder: ClassVar[SolverJob | None] = None

    def __init__(self, model: Model, task: str, **options: object) -> None:
        self.state = JobState(activity=translate("Multibody", "Waiting for the solver"))
        self._start = partial(shared_worker().start, model, task, **options)
        self._take_turn()

    def has_ended(self, progress: Progress) -> bool:
        """Asked once the solver has. Its files are kept for as long as this says no."""
        return True

    def poll(self, progress: Progress) -> bool:
        self._take_turn()
        if SolverJob._holder is self:
            self.state = shared_worker().poll()
        state = self.state
        if not state.outcome:
            progress(state.fraction, state.activity)
            return False
        if state.outcome == SOLVED:
            progress(1.0, state.activity)
        if self.has_ended(progress):
            self._give_way()
        return SolverJob._holder is not self

    def cancel(self) -> None:
        if SolverJob._holder is self and not self.state.outcome:
            shared_worker().cancel()
        else:
            self._give_way()
            self.state = JobState(outcome=CANCELLED)

    def abandon(self) -> None:
        self.cancel()
        self._give_way()
        # A poll after the grace period ends a process that has not stopped by itself.
        QtCore.QTimer.singleShot(round(1500 * GRACE), shared_worker().poll)

    def _take_turn(self) -> None:
        if SolverJob._holder is None and not self.state.outcome and shared_worker().poll().outcome:
            self.state = self._start()
            SolverJob._holder = self

    def _give_way(self) -> None:
        if SolverJob._holder is self:
            SolverJob._holder = None


class MainThreadJob(Job):
    """Work that needs the document, and so runs in FreeCAD's own process.

    `work` takes a progress callback as the API's functions do, which keeps the window responsive.
    """

    def __init__(self, work: Callable[[Callable[[float, str], bool]], str]) -> None:
        self._work, self._is_cancelled, self._last_events = work, False, 0.0
        self.headline = ""  # what `work` returned

    def poll(self, progress: Progress) -> bool:
        def advance(share: float, activity: str) -> bool:
            if not self._is_cancelled and time.monotonic() - self._last_events > _EVENT_INTERVAL:
                progress(share, activity)
                QtWidgets.QApplication.processEvents()
                self._last_events = time.monotonic()
            return self._is_cancelled

        if self._is_cancelled:
            raise Cancelled("")
        self.headline = self._work(advance)
        return True

    def cancel(self) -> None:
        self._is_cancelled = True
