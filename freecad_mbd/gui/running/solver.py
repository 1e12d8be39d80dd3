"""The one worker process of this FreeCAD session."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from PySide import QtCore

from ...errors import InputError
from ...worker import GRACE, Worker
from .installer import has_numba


@cache
def shared_worker() -> Worker:
    worker = Worker(_python())
    QtCore.QCoreApplication.instance().aboutToQuit.connect(worker.close)
    return worker


def prepare_solver() -> None:
    """Have the solver compiled in the background, so that the first run need not wait for all of that."""
    if has_numba():
        with suppress(InputError):  # the first run says so
            shared_worker().prepare()


def cancel_in_background() -> None:
    """Cancel the job of a panel that is closing, and so will not poll any more."""
    shared_worker().cancel()
    QtCore.QTimer.singleShot(round(1500 * GRACE), shared_worker().poll)


def _python() -> str:
    """An interpreter that can load FreeCAD's own packages. `sys.executable` is FreeCAD itself."""
    # FreeCAD's own look-up comes last, since it can remember the Python of another installation.
    for name in (f"bin/python{sys.version_info.major}.{sys.version_info.minor}", "bin/python", "python.exe"):
        if Path(sys.prefix, name).is_file():
            return str(Path(sys.prefix, name))
    from freecad.utils import get_python_exe

    return str(get_python_exe())
