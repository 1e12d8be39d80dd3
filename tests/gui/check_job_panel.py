"""The job panel by itself, in a dock's tab."""

import FreeCADGui as Gui
import pytest
from gui_driver import spin, wait_until
from PySide import QtCore, QtWidgets

from freecad_mbd.errors import Cancelled, InputError
from freecad_mbd.gui.panels.job_panel import JobPanel
from freecad_mbd.gui.services.background_jobs import MainThreadJob


@pytest.fixture
def panel():
    window, tabs = Gui.getMainWindow(), QtWidgets.QTabWidget()
    dock = QtWidgets.QDockWidget(objectName="Jobs")
    panel = JobPanel("Stop", "Failed", is_wide=True)
    tabs.addTab(panel, "Job")
    dock.setWidget(tabs)
    window.addDockWidget(QtCore.Qt.BottomDockWidgetArea, dock)
    spin()
    yield panel
    window.removeDockWidget(dock)
    dock.deleteLater()


def until_stopped(progress):
    while not progress(0.25, "Working"):
        pass
    raise Cancelled("Stopped")


def test_a_job_shows_its_controls_only_while_it_runs(panel):
    assert panel.cancel.isHidden() and panel.progress.isHidden()
    panel.start(MainThreadJob(lambda progress: "Done"), lambda job: panel.say(job.headline))
    assert panel.cancel.isVisible() and panel.progress.isVisible()
    wait_until(panel.cancel.isHidden)
    assert panel.status.text() == "Done" and panel.progress.isHidden()


def test_an_error_is_shown_and_the_job_is_not_done(panel):
    def work(progress):
        raise InputError("<b>Arm</b> has no solid.")

    done = []
    panel.start(MainThreadJob(work), done.append)
    wait_until(panel.cancel.isHidden)
    assert (panel.status.text(), panel.details.text(), done) == ("Failed", "<b>Arm</b> has no solid.", [])
    assert panel.details.textFormat() == QtCore.Qt.PlainText


@pytest.mark.parametrize(("how", "status"), [("cancel", "Cancelled"), ("reset", "")])
def test_a_job_is_stopped_in_the_midst_of_its_work(panel, how, status):
    done, shares = [], []
    panel.advanced.connect(lambda share: shares.append(share))
    panel.advanced.connect(lambda _: panel.cancel.click() if how == "cancel" else panel.reset())
    panel.start(MainThreadJob(until_stopped), done.append)
    wait_until(lambda: not panel.is_running)
    assert (panel.status.text(), shares, done) == (status, [0.25], [])
