"""The one worker process of this FreeCAD session, which runs and derivations share."""

from __future__ import annotations

from contextlib import suppress
from functools import cache

from PySide import QtCore

from ...errors import InputError
from ...libraries import is_installed
from ...parallel.worker import Worker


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
