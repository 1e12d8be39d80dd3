"""What a new user types, on files as they are really drawn."""

import math
import os

import numpy as np
import pytest
from mechanisms import four_bar, slider_crank
from sweeps.subjects import SLED, TRAVEL

import freecad_mbd as mbd
from freecad_mbd import files
from freecad_mbd.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mbd.save(SLED, "sled.json")


def sweep(*words):
    return main(["sweep", "sled.json", "--workers", "0", *words])


def test_a_measure_may_start_with_a_minus_and_a_path_may_be_quoted_whole():
    assert sweep("--measure", f"-{TRAVEL}", "--vary", '"my sled.mass"=1:3:2', "--out", "out.csv") == 0
    rows = np.loadtxt("out.csv", delimiter=",", skiprows=1)
    assert rows == pytest.approx(np.array([[1, -3], [3, -1]]))


def test_another_name_of_the_model_file_is_not_written_over(capsys):
    os.link("sled.json", "alias.json")  # as SLED.json is on Windows and macOS
    assert sweep("--measure", TRAVEL, "--vary", "push.magnitude=1:3:2", "--out", "alias.json") == 2
    assert "take the place of a design" in capsys.readouterr().err


@pytest.mark.parametrize("refusals", [1, 99])
def test_a_file_that_windows_holds_open_is_waited_for_and_then_named(monkeypatch, tmp_path, refusals):
    replace, attempts = os.replace, []

    def held_open(*paths):
        attempts.append(paths)
        if len(attempts) <= refusals:
            raise PermissionError(13, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held_open)
    monkeypatch.setattr(files, "_PAUSES", (0.0, 0.0))
    changed = SLED.replace(end_time=7)
    if refusals == 1:
        mbd.save(changed, "sled.json")
    else:
        with pytest.raises(mbd.InputError, match="open in another program"):
            mbd.save(changed, "sled.json")
    assert mbd.load("sled.json").end_time == (7 if refusals == 1 else SLED.end_time)
    assert [path.name for path in tmp_path.iterdir()] == ["sled.json"]


@pytest.mark.parametrize(("values", "count"), [("30,50", 1), ("30 mm,50 mm", 0)])
def test_millimetres_without_their_unit_are_pointed_out(values, count):
    model = SLED.replace(probes=[mbd.Probe("tip", body="my sled", point=(0.04, 0, 0))])
    table = mbd.sweep(model, f"tip.point.x={values}", "initial(tip.x)", workers=0)
    assert sum("write 50 mm" in warning for warning in table.warnings) == count


def staggered(model):
    """The pins lie at other depths along their axes, as those of real links do."""
    joints = [j.replace(point=(*j.point[:2], 0.03 * depth)) for depth, j in enumerate(model.joints)]
    return model.replace(joints=joints)


def test_the_transmission_angle_of_a_four_bar_does_not_depend_on_the_depth_of_its_pins():
    model = staggered(four_bar())
    result = mbd.cycle(model, "a")
    diagonal = 0.1**2 + 0.04**2 - 2 * 0.1 * 0.04 * np.cos(result["a.position"])
    expected = np.arccos(abs(0.12**2 + 0.08**2 - diagonal) / (2 * 0.12 * 0.08))
    assert mbd.transmission_angle(model, result, "c") == pytest.approx(expected, abs=1e-6)


def test_nor_does_that_of_a_slider_crank():
    model = staggered(slider_crank())
    result = mbd.cycle(model, "main")
    expected = math.pi / 2 - np.arcsin(abs(0.25 * np.sin(result["main.position"])))
    assert mbd.transmission_angle(model, result, model.joints[2].name) == pytest.approx(expected, abs=1e-6)


def test_the_cycle_of_a_joint_that_turns_on_without_repeating_is_one_turn():
    screw = mbd.Screw("screw", bodies=("ground", "my sled"), point=(0, 0, 0), axis=(1, 0, 0), lead=0.004)
    result = mbd.cycle(SLED.replace(joints=[screw]), "screw", 3)
    assert result["screw.position"] == pytest.approx([0, math.pi, math.tau])
    assert result["my sled.x"] - result["my sled.x"][0] == pytest.approx([0, 0.002, 0.004])
