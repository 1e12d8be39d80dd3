"""The Motion dock on a small screen, among task panels, and with a fast machine."""

import math

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import (
    click,
    close_panel,
    command,
    dock,
    front_tab,
    run,
    screenshot,
    spin,
    tab,
    task_area_of,
    verdict,
    wait_until,
    widget,
)
from gui_editing import plain_document, select
from PySide import QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import create_study, set_joint, set_study, studies
from freecad_mbd.examples.building import box
from freecad_mbd.gui.motion.tab_stack import TABS


@pytest.fixture
def study():
    """The slider-crank, in a window that fits a screen of 1366 x 768."""
    window = Gui.getMainWindow()
    size = window.size()
    window.resize(1280, 700)
    command("Multibody_ExampleSliderCrank")
    wait_until(lambda: dock() and dock().isVisible())
    dock().taller.click()
    dock().taller.click()
    yield studies(App.ActiveDocument)[0]
    window.resize(size)


def test_no_tab_widens_the_window_or_takes_the_task_area(study):
    run()
    for name in [name for name, kind in TABS.items() if kind.is_listed]:
        tab(name)
        assert Gui.getMainWindow().size().toTuple() == (1280, 700) and not Gui.Control.activeDialog()
        columns = [area for area in dock().findChildren(QtWidgets.QScrollArea) if area.isVisible()]
        assert not any(area.horizontalScrollBar().maximum() for area in columns), name
        assert Gui.getMainWindow().centralWidget().height() > 220


def test_it_folds_while_a_task_panel_is_open(study):
    run()
    height = dock().height()
    select(*study.Document.getObjectsByLabel("Motor"))
    command("Multibody_Drive")
    area = task_area_of(Gui.getMainWindow().findChild(QtWidgets.QWidget, "MultibodyPanel"))
    spin(0.5)
    assert dock().height() < 50 and widget("play").isVisible() and area.height() > 200
    close_panel("Cancel")
    spin(0.2)
    assert dock().height() == pytest.approx(height, abs=2) and front_tab().isVisible()


@pytest.mark.slow
def test_report_then_sweep_shows_the_sweeps_panel(study):
    run()
    for name in ("Equations", "FreeBody", "Report"):
        command(f"Multibody_{name}")
    for dialog in Gui.getMainWindow().findChildren(QtWidgets.QFileDialog):  # it asks where to save
        dialog.reject()
    command("Multibody_Sweep")
    form = Gui.getMainWindow().findChild(QtWidgets.QWidget, "MultibodyPanel")
    wait_until(lambda: not form.visibleRegion().isEmpty())
    close_panel("Cancel")
    assert Gui.Command.get("Multibody_Run").isActive()


def test_a_machine_at_3000_rpm_is_plotted_and_played_turn_by_turn(study):
    set_joint(study, "Motor", drive=mbd.Drive(velocity=100 * math.pi))
    set_study(study, end_time=0.4, step=0.002)
    run()
    assert "gives 10 samples a turn" in widget("surprise").text()
    assert widget("speed").value() == 0.02
    click("automatic_step")
    assert verdict() == "Solved to 0.4 s" and widget("surprises").isHidden()
    result = dock().session.recording.result
    assert np.degrees(np.diff(result["Motor.position"])).max() <= 5 + 1e-6
    assert widget("speed").value() == 0.02
    screenshot("3000-rpm")


def test_a_design_without_joints_is_offered_to_have_them_found():
    create_study(plain_document("Loose", Floor=box((90, 90, 10)), Block=box((9, 9, 9), (0, 0, 20))))
    run()
    click("find_joints")
    assert Gui.getMainWindow().findChild(QtWidgets.QWidget, "MultibodyPanel").windowTitle() == "Find Joints"
