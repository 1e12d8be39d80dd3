"""Runs the check_*.py files of this folder inside FreeCAD's GUI, several to a start of FreeCAD."""

import re
from pathlib import Path

import pytest
from gui.gui_launcher import call_in_gui

HERE = Path(__file__).parent
TOGETHER = [
    ["check_workbench.py", "check_play.py", "check_transmissions.py", "check_collide.py", "check_dock.py"],
    [
        "check_run.py",
        "check_overlays.py",
        "check_plot.py",
        "check_motor.py",
        "check_cables.py",
        "check_robots.py",
        "check_paths.py",
    ],
    ["check_setting_up.py", "check_cams.py", "check_picks.py", "check_hosts.py", "check_excavator.py"],
]
ALONE = [[path.name] for path in sorted(HERE.glob("check_*.py")) if not any(path.name in t for t in TOGETHER)]
SLOW = ("check_stress.py", "check_stepping.py", "check_sweeps.py", "check_solids.py", "check_derivation.py")


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(files, id=Path(files[0]).stem, marks=[pytest.mark.slow] * (files[0] in SLOW))
        for files in TOGETHER + ALONE
    ],
)
def test_in_the_gui(files, tmp_path):
    arguments = [f"--basetemp={tmp_path / 'files'}", *(str(HERE / name) for name in files)]
    status, printed = call_in_gui(tmp_path, "gui_driver.run_checks", *arguments)
    print(printed)
    assert status == 0
    assert re.search(r"^\d+ passed", printed, re.MULTILINE)
