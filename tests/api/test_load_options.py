"""Gravity, density, masses and locks, in `load` and on the command line."""

import csv
import json

import numpy as np
import pytest
from mechanisms import slider_crank

import freecad_mbd as mbd
from freecad_mbd.cli import main

Y, G = (0, 1, 0), 9.81


def arm(*forces, wrist=None, **shoulder):
    """Two level links of 1 m, with 2 kg and 1 kg at their middles."""
    inertia = 0.1 * np.eye(3)
    return mbd.Model(
        bodies=[
            mbd.Body("upper", mass=2, com=(0.5, 0, 0), inertia=inertia),
            mbd.Body("fore", mass=1, com=(1.5, 0, 0), inertia=inertia),
        ],
        joints=[
            mbd.Revolute("shoulder", bodies=("ground", "upper"), point=(0, 0, 0), axis=Y, **shoulder),
            wrist or mbd.Revolute("elbow", bodies=("upper", "fore"), point=(1, 0, 0), axis=Y),
        ],
        forces=forces,
        gravity=(0, 0, -G),
        end_time=0.01,
        step=0.01,
    )


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(model):
        mbd.save(model, "model.json")
        return "model.json"

    return save


def first_row(*words):
    assert main(["run", *words, "--out", "out.csv"]) == 0
    with open("out.csv", encoding="utf-8") as file:
        return {name.split(" [")[0]: float(value) for name, value in next(csv.DictReader(file)).items()}


def driven(model):
    return [joint.name for joint in model.joints if joint.drives]


@pytest.mark.parametrize(
    ("words", "down"),
    [(["-Z"], G), (["+z"], -G), (["0,0,-1.62"], 1.62), (["0", "0", "-1.62"], 1.62), (["0"], 0), (["-Y"], 0)],
)
def test_locks_report_the_torques_that_hold_the_weights(saved, words, down):
    row = first_row(saved(arm()), "--gravity", *words, "--lock", "others", "--mass", "fore=3000 g")
    assert [row["shoulder.effort"], row["elbow.effort"]] == pytest.approx(
        [-5.5 * down, -1.5 * down], abs=1e-9
    )


def test_others_are_those_left_after_the_commands_drives(saved):
    row = first_row(saved(arm()), "--lock", "others", "--drive", "shoulder=2 rad/s")
    assert [row["shoulder.velocity"], row["elbow.velocity"]] == pytest.approx([2, 0])


def test_a_mass_scales_the_inertia(saved):
    body = mbd.load(saved(arm()), mass={"upper": 5}).body("upper")
    assert (body.mass, body.com, body.inertia[1][1]) == (5, (0.5, 0, 0), pytest.approx(0.25))


def test_a_loop_takes_one_lock_or_none(saved):
    free = slider_crank(1.0).with_joint("main", drive=None)
    assert driven(mbd.load(saved(free), lock="others")) == ["main"]
    running = free.with_joint("main", drive=mbd.Drive(velocity=1))
    assert mbd.load(saved(running), lock="others") == running


@pytest.mark.parametrize(
    "force",
    [
        mbd.Motor(joint="shoulder", stall_torque=1, no_load_speed=1),
        mbd.Servo(joint="shoulder", target=0, proportional=1),
        mbd.Actuator(bodies=("ground", "upper"), points=((0, 0, -1), (0.5, 0, 0)), force=5),
    ],
)
def test_what_a_motor_moves_is_not_locked(saved, force):
    assert driven(mbd.load(saved(arm(force)), lock="others")) == ["elbow"]


def test_a_drive_that_starts_later_is_kept(saved):
    later = mbd.Drive(velocity=1, switch=mbd.Switch(on=1))
    assert mbd.load(saved(arm(drive=later)), lock="others").joint("shoulder").drive == later
    assert mbd.load("model.json", lock=["shoulder"]).joint("shoulder").drive == mbd.Drive(velocity=0)


def test_a_joint_is_not_both_locked_and_driven(saved, capsys):
    assert main(["run", saved(arm()), "--lock", "elbow", "--drive", "elbow=t"]) == 2
    assert "contradict each other" in capsys.readouterr().err


def test_a_locked_ball_reports_its_moment(saved):
    ball = mbd.Spherical("wrist", bodies=("upper", "fore"), point=(1, 0, 0))
    result = mbd.simulate(mbd.load(saved(arm(wrist=ball)), lock="others"))
    assert result["wrist.moment"] == pytest.approx(0.5 * G)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--gravity Y", "with its sign"),
        ("--gravity 9.81", "three numbers"),
        ("--gravity 0,nan,0", "Gravity"),
        ("--mass for=1", "Did you mean 'fore'"),
        ("--mass fore", "PART=KG"),
        ("--mass fore=-1", "at least 0"),
        ("--mass fore=2N", "must be a mass"),
        ("--density 2700", "no solids"),
        ("--lock elbo", "Did you mean 'elbow'"),
    ],
)
def test_refusal(saved, capsys, words, message):
    assert main(["dof", saved(arm()), *words.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_document_takes_them_too(tmp_path, monkeypatch, capsys):
    app = pytest.importorskip("FreeCAD")
    from freecad_mbd.examples.building import Builder, box

    monkeypatch.chdir(tmp_path)
    builder = Builder()
    base = builder.part("base", box((20, 20, 20)), grounded=True)
    builder.joint("Revolute", "pin", base, builder.part("bar", box((100, 10, 10), (50, 0, 0))))
    builder.finish()
    bar = builder.document.getObjectsByLabel("bar")[0]
    bar.ShapeMaterial = base.Document.addObject("Part::Box").ShapeMaterial  # one with no density
    builder.document.saveAs(str(tmp_path / "bar.FCStd"))
    app.closeDocument(builder.document.Name)

    model = mbd.load("bar.FCStd", density=2700, gravity="-Y", lock="others")
    assert mbd.simulate(model, end=0.01)["pin.effort"] == pytest.approx(0.027 * G * 0.05)
    weighed = mbd.load("bar.FCStd", mass={"bar": 3})
    assert weighed.body("bar").inertia[2][2] == pytest.approx(3 * (0.1**2 + 0.01**2) / 12)
    assert not any("no density" in text and "'bar'" in text for text in weighed.warnings)
    assert main(["dof", "bar.FCStd", "--density", "2.7 g/cm^3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bodies"][0]["mass"] == pytest.approx(0.027)
    with pytest.raises(mbd.InputError, match="Did you mean 'bar'"):
        mbd.load("bar.FCStd", mass={"barr": 3})
