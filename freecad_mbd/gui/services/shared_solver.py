"""The one worker process of this FreeCAD session."""

from __future__ import annotations

from contextlib import suppress
from functools import cache

from PySide import QtCore

from ...errors import InputError
from ...libraries import is_installed
from ...parallel.worker import GRACE, Worker


@cache
def shared_worker() -> Worker:
    worker = Worker()
    QtCore.QCoreApplication.instance().aboutToQuit.connect(worker.close)
    return worker


def prepare_solver() -> None:
    """Have the solver compiled in the background, so that the first run may find it ready."""
    if is_installed("numba"):
        with suppress(InputError):  # the first run says so
            shared_worker().prepare()


def cancel_in_background() -> None:
    """Cancel the job of a panel that is closing, and so will not poll any more."""
    shared_worker().cancel()
    QtCore.QTimer.singleShot(round(1500 * GRACE), shared_worker().poll)
