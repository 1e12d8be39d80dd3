"""Running a Python function inside FreeCAD's real GUI, on a virtual screen where there is one."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).absolute().parent
ROOT = HERE.parents[1]

# FreeCAD sends stdout to its Report view, and ends with status 0 whatever a script raises.
SCRIPT = """
import faulthandler, os, sys, traceback
from PySide import QtCore

def main():
    sys.stdout = open({log!r}, "w", encoding="utf-8", buffering=1)
    faulthandler.enable(sys.stdout)
    sys.path[:0] = {paths!r}
    status = 1
    try:
        import {module}
        status = int({module}.{function}(*{arguments!r}) or 0)
    except BaseException:
        traceback.print_exc(file=sys.stdout)
    sys.stdout.flush()
    os._exit(status)

QtCore.QTimer.singleShot(0, main)
"""


def freecad_program(name):
    found = shutil.which(name, path=str(Path(sys.executable).parent)) or shutil.which(name)
    if not found:
        pytest.skip(f"FreeCAD's program '{name}' is not beside this Python or on the PATH")
    return found


def call_in_gui(home, function, *arguments, addon=ROOT, modules_in=HERE, variables=None, timeout=900):
    """Call "module.function" in a new FreeCAD. Return its exit status and what it printed.

    `home` holds FreeCAD's settings. With `addon` None, only the add-ons installed there are loaded.
    """
    module, function = function.rsplit(".", 1)
    script, log = Path(home, "start_in_gui.py"), Path(home, "printed.txt")
    paths = [str(HERE), str(HERE.parent), str(Path(modules_in).absolute())]
    script.write_text(
        SCRIPT.format(log=str(log), paths=paths, module=module, function=function, arguments=arguments)
    )
    log.write_text("")
    command = [freecad_program("freecad"), *(["-M", str(addon)] if addon else []), str(script)]
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "PYTHONPATH"))}
    # Temporary files too: FreeCAD offers to recover what a test left open, and would wait for an answer.
    environment |= dict.fromkeys(("FREECAD_USER_HOME", "FREECAD_USER_TEMP", "TMPDIR"), str(home))
    if shutil.which("xvfb-run"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24", *command]
        environment |= {"QT_QPA_PLATFORM": "xcb", "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0"}
    elif sys.platform == "linux" and "DISPLAY" not in environment:
        pytest.skip("there is no display; ./dev test installs Xvfb")
    with subprocess.Popen(
        command,
        cwd=home,
        env=environment | (variables or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            console = process.communicate(timeout=timeout)[0]
        except BaseException as error:
            os.killpg(process.pid, signal.SIGTERM)  # Xvfb and the solver as well
            error.add_note(log.read_text("utf-8"))
            raise
    printed = log.read_text("utf-8")
    return process.returncode, printed + (
        console.decode(errors="replace")[-2000:] if process.returncode else ""
    )
