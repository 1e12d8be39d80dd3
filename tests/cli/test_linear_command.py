"""The command `linearise`, the files that it writes, and the choices that a study saves."""

import csv
import json
import math

import numpy as np
import pytest
from analysis.linear.plants import cart, close, level_rod, pid, push, spring
from mechanisms import G
from scipy.io import loadmat

import freecad_mbd as mbd
from freecad_mbd.cli import main

MATRICES = {"A": [[0, 1], [-25, -2]], "B": [[0], [0.5]], "C": [[-25, -2]], "D": [[0.5]]}


@pytest.fixture
def linearise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(model, *words):
        mbd.save(model, "model.json")
        return main(["linearise", "model.json", *words])

    return run


def test_the_matrices_go_to_files(linearise, tmp_path, capsys):
    model = cart(push(name="=push"), spring(50, 4))
    for suffix in ("npz", "mat", "csv", "json"):
        assert linearise(model, "--input", "=push", "--output", "cart.ax", "--out", f"plant.{suffix}") == 0
    assert capsys.readouterr().out.startswith("Stable. It is taken about the drawn pose.")
    for found in (
        np.load("plant.npz"),
        loadmat("plant.mat"),
        json.loads((tmp_path / "plant.json").read_text()),
    ):
        for name, expected in MATRICES.items():
            close(np.array(found[name]), expected)
    assert list(np.load("plant.npz")["states"]) == ["rail.position", "rail.velocity"]
    rows = list(csv.reader((tmp_path / "plant.csv").read_text().splitlines()))
    assert rows[0] == ["", "rail.position", "rail.velocity", "'=push"] and rows[3][0] == "cart.ax"
    close(np.array(rows[3][1:], dtype=float), [-25, -2, 0.5])


def test_the_state_is_chosen_and_the_poles_are_drawn(linearise, tmp_path, capsys):
    assert linearise(level_rod(), "--at", "equilibrium", "--json", "--plot", "poles.svg") == 0
    assert json.loads(capsys.readouterr().out)["poles"][0] == pytest.approx([0, math.sqrt(1.5 * G)])
    assert (
        linearise(cart(push(effort=4)), "--at", "3", "--json", "--input", "push", "--plot", "bode.svg") == 0
    )
    assert json.loads(capsys.readouterr().out)["state_values"] == pytest.approx([9, 6])
    assert (
        "Phase" in (tmp_path / "bode.svg").read_text() and "Phase" not in (tmp_path / "poles.svg").read_text()
    )


@pytest.mark.parametrize(
    "words",
    [
        ("--at", "soon"),
        ("--at=-1",),
        ("--at", "nan"),
        ("--out", "a.txt"),
        ("--out", "model.json"),
        ("--input", "x"),
    ],
)
def test_bad_options_write_nothing(linearise, tmp_path, words):
    assert linearise(cart(push()), "--plot", "a.png", *words) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_the_phase_of_a_bode_plot_is_continuous():
    bode = mbd.linearise(cart(push(), spring(50)), "push", "rail.position").bode()
    close(bode.gains, abs(1 / (50 - 2 * (math.tau * bode.frequencies) ** 2)))
    close(bode.phases, -math.pi * (math.tau * bode.frequencies > 5))
    bode = mbd.linearise(cart(pid(0, 16, 0), spring(50, 4)), "servo", "rail.position").bode()
    assert bode.phases[[0, -1]] == pytest.approx([0, -1.5 * math.pi], abs=0.1)
    assert mbd.linearise(cart(push()), "push").bode().phases == pytest.approx(-math.pi)


@pytest.mark.freecad
def test_a_study_saves_its_choices_and_follows_a_new_label(tmp_path, capsys):
    import FreeCAD

    from freecad_mbd import examples
    from freecad_mbd.document.study import add, studies
    from freecad_mbd.document.working import linear_choices, set_linear_model

    path = str(tmp_path / "rod.FCStd")
    examples.write("falling-rod", path)
    document = FreeCAD.openDocument(path)
    try:
        (study,) = studies(document)
        effort = add(study, push("Pin", name="Twist"))
        set_linear_model(study, inputs="Twist", outputs=["Twist.effort", "Pin.position"])
        effort.Label = "Hand torque"
        assert linear_choices(study)["outputs"] == ["Hand torque.effort", "Pin.position"]
        with pytest.raises(mbd.InputError, match="about"):
            set_linear_model(study, about="later")
        document.save()
    finally:
        FreeCAD.closeDocument(document.Name)
    assert main(["linearise", path, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["inputs"] == ["Hand torque"] and found["D"] == [[pytest.approx(1)], [0]]
