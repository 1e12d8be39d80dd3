"""A gearbox and a motor on the drive's panel, and the answer after a run."""

import math

import pytest
from gui_driver import command, run, screenshot, tab, widget
from gui_editing import choose, double_click, ok, select, tick, type_in
from gui_scenes import falling_block

from freecad_mbd.document.objects.catalogue import children
from freecad_mbd.document.study import stored_result


def test_a_motor_is_set_on_the_drive_and_checked_by_a_run():
    study, _ = falling_block(end_time=1.0)
    select(study.Document.getObjectsByLabel("Guide")[0])
    command("Multibody_Drive")
    choose("DrivePositionForm", "Formula")
    type_in("DrivePosition", "50 mm * sin(2*pi * t)")
    tick("UseDriveGearbox")
    type_in("DriveGearboxRatio", "2:1")
    type_in("DriveGearboxEfficiency", "80 %")
    type_in("DriveGearboxRotorInertia", "1500 gcm2")
    tick("UseDriveMotor")
    choose("DriveMotorPeakForm", "Table")
    type_in("DriveMotorContinuous", "100 oz-in")
    type_in("DriveMotorTopSpeed", "2500")
    screenshot("motor-panel")
    ok()
    assert run().startswith("Solved")
    check = stored_result(study).motors["Guide"]
    assert check.curves[0, 2] == pytest.approx(0.706155)
    assert check.speed_margin == pytest.approx(2500 / 60 / (0.05 * math.tau / 0.01 * 2))
    assert "will not do" in widget("surprise").text()
    tab("results")
    assert widget("motors").isVisible()
    assert "on top speed" in widget("motor_verdict").text()
    assert "3770 rpm" in widget("motor_figures").text()
    assert len(widget("canvas").figure.axes) == 2
    screenshot("motor-run")
    widget("motors").ensureWidgetVisible(widget("canvas"))
    screenshot("motor-chart")
    steps = study.Document.UndoCount
    double_click(next(obj for obj in children(study) if hasattr(obj, "DriveMotorTopSpeed")))
    assert widget("DriveMotorTopSpeed").text() == "2500"
    ok()
    assert study.Document.UndoCount == steps
