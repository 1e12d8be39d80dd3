"""The working, for models with odd labels or with parts that have no symbols."""

import math
from pathlib import Path

import numpy as np
import pytest

import freecad_mbd as mbd

Z = (0, 0, 1)


def pendulum(name="pin", **more):
    return mbd.Model(
        bodies=[mbd.Body("bob", mass=2, com=(0.5, 0, 0))],
        joints=[mbd.Revolute(name, bodies=("ground", "bob"), point=(0, 0, 0), axis=Z, **more)],
        gravity=(0, -9.81, 0),
    )


def test_a_label_with_control_characters_can_be_plotted(tmp_path):
    name = "pin\r\x0c$x^$"
    mbd.simulate(pendulum(name), end=0.01, step=0.01).plot([f"{name}.position"], tmp_path / "plot.svg")
    assert "pin $x^$.position" in (tmp_path / "plot.svg").read_text(encoding="utf-8").replace("\\$", "$")


RING = mbd.Curve([mbd.Arc(centre=(0, 0, 0), axis=Z, start=(0.5, 0, 0))])
BOB = mbd.Curve([mbd.Arc(centre=(0.6, 0, 0), axis=Z, start=(0.5, 0, 0))])
ON_RING = {"bodies": ("ground", "bob"), "curve": RING, "point": (0.5, 0, 0)}


@pytest.mark.parametrize(
    "parts",
    [
        {"joints": [mbd.PointOnCurve("way", **ON_RING)]},
        {"joints": [mbd.Cam("way", axis=Z, **ON_RING)]},
        {"contacts": [mbd.ProfileContact("way", body="bob", profile=[BOB], profile2=[RING])]},
    ],
)
def test_equations_refuse_traced_curves_by_name(parts):
    with pytest.raises(mbd.InputError, match=r"'way'.*cannot be written in symbols"):
        mbd.equations(pendulum().replace(**parts))


def test_a_roadmap_says_that_its_friction_is_the_dry_part():
    model = pendulum(friction=mbd.Friction(static=0.1, radius=0.01, viscous=0.5), initial_velocity=2)
    assert any("'pin' is the dry part alone" in note for note in mbd.roadmap(model, symbolic=False).notes)


def script_of(model):
    script = {"__name__": "script"}
    exec(mbd.equations(model).to_script(), script)  # noqa: S102
    return script


def test_a_script_prints_the_warnings_of_its_equations(capsys, monkeypatch):
    warning = 'Part "a\\b" was guessed.'
    script = script_of(pendulum().replace(warnings=[warning]))
    monkeypatch.setattr("sys.argv", ["script"])
    script["integrate"] = lambda _: script["Run"]()
    assert script["main"](script["PROBLEM"]) == 0
    assert capsys.readouterr().out == f"Warning: {warning}\n"


def test_a_script_flies_on_after_a_rough_contact_lifts_off():
    script = script_of(mbd.load(Path(__file__).parents[2] / "benchmarks" / "problems" / "woodpecker.json"))
    script["SPANS"] = 2
    run = script["integrate"](script["PROBLEM"], end=0.069, samples=2, tolerance=1e-6)
    assert (run.events[-1][2], run.message) == ("lifts off", "")


def test_a_script_takes_a_four_bar_straight_through_its_change_point():
    # Links of 1, 2, 1 and 2 m, which lie flat when the crank is at 180 deg.
    a = math.radians(170)
    pin = np.array([math.cos(a), math.sin(a), 0])
    way = ((2, 0, 0) - pin) / (apart := math.dist(pin, (2, 0, 0)))
    along = (apart**2 + 2**2 - 1) / (2 * apart)
    knee = pin + along * way + math.sqrt(2**2 - along**2) * np.cross(Z, way)
    model = mbd.Model(
        bodies=[mbd.Body("crank", mass=0), mbd.Body("rod", mass=1, com=knee), mbd.Body("rocker", mass=0)],
        joints=[
            mbd.Revolute(
                "A", bodies=("ground", "crank"), point=(0, 0, 0), axis=Z, drive=mbd.Drive(velocity=1)
            ),
            mbd.Revolute("B", bodies=("crank", "rod"), point=pin, axis=Z),
            mbd.Revolute("C", bodies=("rod", "rocker"), point=knee, axis=Z),
            mbd.Revolute("D", bodies=("ground", "rocker"), point=(2, 0, 0), axis=Z),
        ],
    )
    script = script_of(model)
    script["SPANS"] = 2
    run = script["integrate"](script["PROBLEM"], end=math.radians(20), samples=2)
    assert run.message == ""
    # It comes out as its own mirror image, so with the rates at which it went in.
    for name in script["PROBLEM"].coordinates:
        assert run.values[f"{name}_dot"][1] == pytest.approx(run.values[f"{name}_dot"][0], abs=1e-7)


def test_a_body_that_falls_along_a_principal_axis_is_planar_however_it_is_turned():
    turn = np.array([[1, 2, 2], [2, 1, -2], [2, -2, 1]]) / 3
    body = mbd.Body("brick", mass=1, inertia=turn @ np.diag([2, 3, 4]) @ turn.T)
    found = mbd.planarity(mbd.Model(bodies=[body], joints=[], gravity=-9.81 * turn[:, 1]))
    assert found.dynamics
    assert abs(found.normal @ turn).max() == pytest.approx(1)


def test_a_roadmap_gives_up_on_symbols_once(monkeypatch):
    from freecad_mbd.symbolic.poisson_series import too_large
    from freecad_mbd.symbolic.virtual_power import VirtualPower

    tries = []

    def exhausted(*_, **__):
        tries.append(1)
        raise too_large("they grow")

    monkeypatch.setattr(VirtualPower, "along", exhausted)
    found = mbd.roadmap(pendulum(), "pin.force")
    assert len(found.steps) > len(tries) == 1
    assert any("in numbers only" in note for note in found.notes)
