"""Rebuilds the shipped documents: `python -m freecad_mbd.examples.build [NAME]...`.

A document that is saved headless opens with its parts hidden, so this starts the `freecad` on the
path, which needs a display. FreeCAD 1.0 writes files that later versions open too.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from types import ModuleType

from ..document.session import App
from ..files import replacing
from . import EXAMPLES, create, path

_START = """\
import sys
sys.path.insert(0, {root!r})
from freecad_mbd.examples.build import build_and_quit
import FreeCADGui
from PySide import QtCore
QtCore.QTimer.singleShot(0, lambda: build_and_quit(FreeCADGui, {names!r}, {folder!r}))
"""
# The camera's turn as a quaternion: from the front, a little above and to the right.
_VIEW = (0.556, 0.109, 0.157, 0.809)
# Mechanisms that lie flat are seen from higher up.
_VIEWS = dict.fromkeys(("disc-on-wall", "towed-boat"), (0.335, 0.058, 0.163, 0.926))


def main(names: list[str]) -> int:
    names = names or list(EXAMPLES)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "start_examples.py"
        script.write_text(_START.format(root=str(Path(__file__).parents[2]), names=names, folder=folder))
        # Fresh preferences keep the user's name and colours out of the files.
        environment = os.environ | {"FREECAD_USER_HOME": folder}
        run = subprocess.run(
            ["freecad", script], env=environment, capture_output=True, text=True, timeout=600
        )
        if run.returncode:
            log = Path(folder) / "error.txt"
            print(log.read_text() if log.exists() else run.stderr, file=sys.stderr)
            return 1
        for name in names:
            with replacing(path(name), is_design=True) as draft:
                shutil.copyfile(Path(folder) / path(name).name, draft)
            print(path(name))
    return 0


def build_and_quit(gui: ModuleType, names: list[str], folder: str) -> None:
    """Runs inside FreeCAD's GUI."""
    status = 1
    try:
        for name in names:
            _save(gui, create(name), Path(folder) / path(name).name)
        status = 0
    except Exception:
        (Path(folder) / "error.txt").write_text(traceback.format_exc())
    finally:
        os._exit(status)


def _save(gui: ModuleType, document: App.Document, file: Path) -> None:
    for obj in document.Objects:
        if hasattr(obj, "JointType") or hasattr(obj, "ObjectToGround"):
            obj.Visibility = False
    view = gui.getDocument(document.Name).ActiveView
    view.setAnimationEnabled(False)
    view.setCameraOrientation(_VIEWS.get(file.stem, _VIEW))
    gui.updateGui()
    view.fitAll()
    gui.updateGui()
    document.License, document.LicenseURL = "LGPL-2.1-or-later", ""
    document.saveAs(str(file))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
