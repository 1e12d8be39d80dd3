"""Commands in a FreeCAD that lacks a library. pip is real, and a made-up wheel stands in for its index."""

import sys

import FreeCADGui as Gui
import numpy as np
from gui_driver import command, dock, run, verdict, wait_until, widget
from gui_scenes import falling_block
from PySide import QtWidgets
from wheels import make_wheel

from freecad_mbd import libraries
from freecad_mbd.gui.commands import run_commands
from freecad_mbd.gui.panels import numba_offer
from freecad_mbd.gui.services import installing


def request():
    shown = Gui.getMainWindow().findChildren(QtWidgets.QDialog, "MultibodyInstall")
    return next((dialog for dialog in shown if dialog.isVisible()), None)


def test_a_command_installs_what_it_lacks_and_goes_on(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(installing, "packages_folder", lambda _: tmp_path / "packages")
    monkeypatch.setitem(libraries.PACKAGES, "absent", "absent")
    monkeypatch.setattr(run_commands.Run, "libraries", ("scipy", "absent"))
    falling_block()
    command("Multibody_Run")
    text, install = (request().findChild(QtWidgets.QWidget, name) for name in ("text", "install"))
    assert "needs absent," in text.text() and "downloads" in text.text() and dock().session.recording is None
    install.click()
    wait_until(install.isEnabled)
    assert "pip could not install absent" in text.text()
    make_wheel(tmp_path, "numpy", np.__version__)
    make_wheel(tmp_path, "absent", "1.0")
    install.click()
    wait_until(lambda: request() is None and dock() and dock().isVisible())
    assert verdict().startswith("Solved")


def test_a_slow_run_tells_what_numba_would_save(monkeypatch):
    for module in (libraries, numba_offer):
        monkeypatch.setattr(module, "is_installed", lambda name: name != "numba")
    monkeypatch.setattr(libraries, "SLOW", 0.0)
    falling_block()
    run()
    assert widget("numba").isVisible() and widget("numba_text").isVisible()
    assert "would save about" in widget("numba_text").text() and "downloaded" in widget("numba_text").text()
