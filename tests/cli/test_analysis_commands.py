"""The linkage tools and statics on the command line, and on models read from documents."""

import csv
import json
import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, bar, four_bar, pin, slider_crank

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main


@pytest.fixture
def saved(tmp_path):
    def save(model):
        mbd.save(model, tmp_path / "model.json")
        return tmp_path / "model.json"

    return save


def columns(path):
    with open(path) as file:
        headings, *rows = csv.reader(file)
    return dict(zip(headings, np.array(rows, dtype=float).T, strict=True))


def test_a_run_starts_from_the_joints_that_are_set(saved, tmp_path):
    model = slider_crank(forces=[mbd.Force(body="piston", point=(0.25, 0, 0), vector=(-1000, 0, 0))])
    out = tmp_path / "out.csv"
    words = ["--set", "main=90 deg", "--drive", "main=0", "--analysis", "static", "--step", 0.5, "--out", out]
    assert main(["run", saved(model), *words]) == 0
    assert columns(out)["main.effort [N m]"] == pytest.approx(-50)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["dof", "--set", "bore=1 m"], "from 150 mm to 250 mm"),
        (["run", "--set", "main"], "JOINT=VALUE"),
        (["run", "--analysis", "kinematic"], "Drive 'main'"),
        (["linkage", "--joint", "mian"], "Did you mean 'main'"),
    ],
)
def test_bad_input_exits_with_2(saved, capsys, words, text):
    assert main([words[0], saved(slider_crank(1.0)), *words[1:]]) == 2
    assert text in capsys.readouterr().err


@pytest.mark.slow
def test_the_linkage_report_and_its_curves(saved, tmp_path, capsys):
    model = four_bar(angle=0.0)
    path = saved(model.replace(probes=[mbd.Probe("pen", body="coupler", point=model.joint("b").point)]))
    assert main(["linkage", path, "--joint", "a", "--out", tmp_path / "out.csv"]) == 0
    text = capsys.readouterr().out
    assert all(part in text for part in ("'a' turns fully", "a travel of 73.78", "26.38", "86.42"))
    curves = columns(tmp_path / "out.csv")
    assert curves["pen.y [m]"] == pytest.approx(0.04 * np.sin(curves["a.position [rad]"]), abs=1e-12)
    assert curves["d.advantage [1]"][0] == pytest.approx(-0.06 / 0.04)
    assert curves["coupler.centre.x [m]"][0] == pytest.approx(0.1)
    assert curves["c.transmission_angle [rad]"][0] == pytest.approx(math.acos(17200 / 19200))


@pytest.mark.slow
def test_the_linkage_report_as_json(saved, capsys):
    assert main(["linkage", saved(slider_crank(1.0)), "--joint", "bore", "--json"]) == 0
    driver = json.loads(capsys.readouterr().out)["driver"]
    assert (driver["min"], driver["max"], driver["full_turn"]) == (
        pytest.approx(0.15),
        pytest.approx(0.25),
        False,
    )
    assert [pose["main"] for pose in driver["dead_points"]] == pytest.approx([math.pi, 0], abs=1e-9)


def test_the_modes_command(saved, capsys):
    model = mbd.Model(
        bodies=[bar("rod", ORIGIN, (1, 0), 1)], joints=[pin("pin", "ground", "rod")], gravity=DOWN
    )
    frequency = math.sqrt(1.5 * G) / math.tau
    assert main(["modes", saved(model), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["modes"][0]["frequency"] == pytest.approx(frequency)
    assert main(["modes", saved(model)]) == 0
    assert f"{frequency:.6g}" in capsys.readouterr().out
    assert main(["modes", saved(model), "--set", "pin=90 deg"]) == 0
    assert "unstable" in capsys.readouterr().out
    assert main(["modes", saved(model.replace(joints=[]))]) == 1


def example(name):
    return mbd.load(examples.path(name))


def test_the_tools_work_on_a_document_by_label_or_internal_name():
    model = example("four-bar")
    swing = math.acos(-9200 / 16000) - math.acos(10000 / 16000)
    assert mbd.travel_range(model, "RockerPivot", "Motor").swing == pytest.approx(swing, abs=1e-9)
    posed = mbd.set_joints(model, {model.joint("Motor").alias: "0 deg"})
    result, whole = mbd.simulate(posed, step=model.end_time), mbd.cycle(model, "Motor", 5)
    assert result.displacements("Coupler")[0] == pytest.approx(whole.displacements("Coupler")[3], abs=1e-9)
    assert mbd.coupler_curve(result, "Tracer")[0] == pytest.approx(mbd.coupler_curve(whole, "Tracer")[3])
    assert mbd.transmission_angle(model, result, "RockerPin")[0] == pytest.approx(math.acos(17200 / 19200))


@pytest.mark.slow
def test_gears_of_a_document_are_set_through_many_turns():
    model = example("planetary-gear")
    posed = mbd.set_joints(model, {"Output": "500 deg"})
    assert posed.joint("Input").initial == pytest.approx(4 * math.radians(500))
    assert mbd.mechanical_advantage(mbd.cycle(posed, "Input", 3), "Input", "Output") == pytest.approx(4)


def test_the_scissor_lift_example_holds_its_load_in_both_analyses():
    model = example("scissor-lift")
    static, moving = (
        mbd.simulate(model, step=model.end_time / 4, analysis=a) for a in ("static", "kinematic")
    )
    assert abs(static["Ram.effort"]) == pytest.approx(1000 / np.tan(static["BasePivot.position"]))
    assert static["Ram.effort"] == pytest.approx(moving["Ram.effort"])


def test_the_linkage_report_tells_of_limits_and_contacts(saved, capsys):
    floor = mbd.PointPlane("floor", body="rod", point=ORIGIN, plane_point=(0, -1, 0), plane_normal=(0, 1, 0))
    model = slider_crank(1.0, contacts=[floor]).with_joint("bore", limits=mbd.Limits(min=0.2))
    assert main(["linkage", saved(model), "--joint", "main"]) == 0
    text = capsys.readouterr().out
    assert "ends at a limit of 'bore'" in text and "may open 'floor'" in text
    for words in (["modes"], ["run", "--analysis", "static", "--end", "0.1"]):
        assert main([*words, saved(model)]) == 0
