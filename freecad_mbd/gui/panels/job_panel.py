"""The progress, cancelling and errors of any long work, as a widget for the dock and its tabs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...errors import Cancelled, InputError, SolveError
from ..services.background_jobs import Job
from ..widgets.controls import Label, button, container, hbox, timer, vbox

translate = FreeCAD.Qt.translate

_Job = TypeVar("_Job", bound=Job)


class JobPanel(QtWidgets.QWidget):
    """Runs one Job at a time. Its owner may add buttons to `row`, and widgets to `column`."""

    changed = QtCore.Signal()  # a job has started or ended
    advanced = QtCore.Signal(float)  # the share that is done
    failed = QtCore.Signal()

    def __init__(
        self, cancel_text: str, failure_headline: str = "", is_wide: bool = False, bold: bool = True
    ) -> None:
        """Without a `failure_headline` an error leaves the headline as it is.

        `is_wide` puts the headline beside the progress bar, as suits a dock.
        """
        super().__init__()
        self._failure_headline, self._is_wide = failure_headline, is_wide
        self._job: Job | None = None
        self._done: Callable[[], None] = lambda: None
        # It has no parent, since `abandon` may be called after Qt has deleted the widget.
        self._timer = timer(0, self._poll)
        self.status, self.details = Label("status", bold=bold), Label("details")
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.cancel = button("cancel", cancel_text, self.stop)
        if is_wide:
            self.row = hbox(self.status, self.progress, self.cancel, stretch=[self.status, self.progress])
            self.column = vbox(self.row, self.details)
        else:
            self.row = hbox(self.progress, self.cancel)
            self.column = vbox(self.status, self.details, self.row)
        container(self.column, self)
        self.reset()

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def start(self, job: _Job, done: Callable[[_Job], None]) -> None:
        """Poll a job, in place of any other. `done` is called when it has ended without raising."""
        self._done = lambda: done(job)
        self.progress.setValue(0)
        self.say("")
        self._set_job(job)
        self._timer.start(0)  # not within the click, since the button goes if its panel is closed meanwhile

    def stop(self) -> None:
        """Ask the job to stop, as the cancel button does."""
        if self._job:
            self._job.cancel()

    def abandon(self) -> None:
        """End the job without calling `done`. Safe to call after Qt has deleted the widget."""
        job, self._job = self._job, None
        self._timer.stop()
        if job:
            job.abandon()

    def reset(self) -> None:
        """End the job, if any, and clear what was said."""
        self.abandon()
        self.say("")
        self._set_job(None)

    def say(self, status: str, details: str = "") -> None:
        self.status.setText(status)
        self.status.setVisible(bool(status) or self._is_wide)
        self.details.show_text(details)

    def fail(self, message: str) -> None:
        self.say(self._failure_headline or self.status.text(), message)
        self.failed.emit()
        FreeCADGui.Command.update()

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Show what is raised inside, since many users keep the Report view closed."""
        try:
            yield
        except Cancelled:
            self.say(translate("Multibody", "Cancelled"))
        except Exception as error:
            self.fail(str(error))
            if not isinstance(error, InputError | SolveError):
                raise

    def guarded(self, action: Callable[[], object]) -> Callable[[], None]:
        """The action as a slot that shows its errors."""

        def slot() -> None:
            with self.showing_errors():
                action()

        return slot

    def _set_job(self, job: Job | None) -> None:
        self._job = job
        self.progress.setVisible(job is not None)
        self.cancel.setVisible(job is not None)
        self.changed.emit()

    def _poll(self) -> None:
        job, error = self._job, None
        assert job
        try:
            has_ended = job.poll(self._show_progress)
        except Exception as raised:
            has_ended, error = True, raised
        if self._job is not job:  # abandoned while it ran the event loop, and the widget may have gone
            return
        if not has_ended:
            self._timer.start(job.interval)
            return
        self._set_job(None)
        with self.showing_errors():
            if error:
                raise error
            self._done()
        FreeCADGui.Command.update()  # or the toolbar would stay grey until the next click

    def _show_progress(self, share: float, activity: str) -> None:
        # Without a range it is a busy indicator, which shows life while the compiler works.
        self.progress.setRange(0, 100 if share else 0)
        self.progress.setValue(round(100 * share))
        self.say(activity, self.details.text())
        self.advanced.emit(share)
