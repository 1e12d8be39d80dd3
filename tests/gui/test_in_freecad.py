"""Runs the check_*.py files of this folder inside FreeCAD's GUI, several to a start of FreeCAD."""

import re
from pathlib import Path

import pytest
from gui.gui_launcher import call_in_gui

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(["check_workbench.py", "check_play.py"], id="workbench and play"),
        pytest.param(["check_run.py", "check_overlays.py", "check_plot.py"], id="run, overlays and plot"),
        pytest.param(["check_excavator.py"], id="excavator"),
        pytest.param(["check_editing.py"], id="editing"),
        pytest.param(["check_setting_up.py"], id="setting up"),
    ],
)
def test_in_the_gui(files, tmp_path):
    arguments = [f"--basetemp={tmp_path / 'files'}", *(str(HERE / name) for name in files)]
    status, printed = call_in_gui(tmp_path, "gui_driver.run_checks", *arguments)
    print(printed)
    assert status == 0
    assert re.search(r"^\d+ passed", printed, re.MULTILINE)
