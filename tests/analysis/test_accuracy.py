"""Errors are in proportion to the motion, and a run says how large they are."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Z, bar, block, pin, slider
from scipy.special import ellipj, ellipk

import freecad_mbd as mbd
from freecad_mbd.analysis import simulation
from freecad_mbd.cli import main

RATE = 2 * math.pi


def oscillator(amplitude):
    return mbd.Model(
        bodies=[block("b", 1)],
        joints=[slider("s", "ground", "b", initial_velocity=amplitude * RATE)],
        forces=[mbd.Effort("k", joint="s", effort=f"-{RATE**2} * x")],
    )


def pendulum(angle, end):
    """A rod of 1 m, let go at an angle from hanging."""
    rod = bar("rod", ORIGIN, (math.sin(angle), -math.cos(angle)), 1)
    return mbd.Model(
        bodies=[rod], joints=[pin("pin", "ground", "rod", initial=angle)], gravity=DOWN, end_time=end
    )


def swing(angle, times):
    modulus = math.sin(angle / 2)
    return 2 * np.arcsin(modulus * ellipj(ellipk(modulus**2) - math.sqrt(1.5 * G) * times, modulus**2)[0])


@pytest.fixture(autouse=True)
def cheap(monkeypatch):
    """So that no test depends on the machine's speed."""
    monkeypatch.setattr(simulation, "CHEAP", math.inf)


@pytest.mark.parametrize("amplitude", [1, 1e-3, 1e-5, 1e-7])
def test_a_small_vibration_is_as_accurate_as_a_large_one(amplitude):
    result = mbd.simulate(oscillator(amplitude), end=10, step=0.13)
    assert abs(result["s.position"] / amplitude - np.sin(RATE * result.time)).max() < 1e-4


@pytest.mark.slow
@pytest.mark.parametrize(("amplitude", "speed", "end"), [(1e-5, 1, 20), (1e-6, 100, 2), (0, 30, 2)])
def test_a_small_vibration_that_rides_on_a_long_travel_keeps_its_load(amplitude, speed, end):
    rate = 50 * RATE
    model = mbd.Model(
        bodies=[block("a", 1), block("b", 1, X)],
        joints=[
            slider("first", "ground", "a", initial_velocity=speed),
            slider("second", "ground", "b", X, initial_velocity=speed + amplitude * rate),
        ],
        forces=[mbd.SpringDamper("k", bodies=("a", "b"), points=(ORIGIN, X), stiffness=rate**2 / 2)],
    )
    result, load = mbd.simulate(model, end=end), amplitude * rate**2 / 2
    assert abs(result.peak("k.tension").value) == pytest.approx(load, rel=0.005, abs=1e-6)
    assert result.rms("k.tension") == pytest.approx(load / math.sqrt(2), rel=0.005, abs=1e-6)


@pytest.mark.slow
def test_what_barely_moves_raises_no_doubt():
    can = mbd.CylinderPlane(
        "floor",
        body="can",
        point=(0, 0, 0.06),
        axis=Z,
        radius=0.03,
        length=0.12,
        plane_point=ORIGIN,
        plane_normal=Z,
        friction=mbd.Friction(static=0.5),
        compliance=mbd.Compliance(stiffness=1e5, damping=50),
    )
    body = block("can", 0.3, (0, 0, 0.06), 2e-4, angular_velocity=(0, 0, 30))
    model = mbd.Model(bodies=[body], contacts=[can], gravity=(0, 0, -G))
    assert mbd.simulate(model, end=1).estimate_accuracy().trusted_until is None


@pytest.mark.parametrize("tolerance", [1e-4, 1e-6, 1e-9])
def test_the_estimate_is_the_true_error(tolerance):
    result = mbd.simulate(pendulum(2, 5), step=0.1, tolerance=tolerance)
    error = abs(result["pin.position"] - swing(2, result.time)).max()
    assert 0.7 * error < result.accuracy("pin.position") < 2 * error
    assert not result.verdict_notes()


@pytest.mark.slow
def test_a_pendulum_from_near_the_top_is_trusted_only_while_it_is_right(tmp_path):
    angle = math.pi - 1e-4
    result = mbd.simulate(pendulum(angle, 60))
    errors, until = (
        abs(result["pin.position"] - swing(angle, result.time)),
        result.estimate_accuracy().trusted_until,
    )
    assert (
        errors.max() > 1 and errors[result.time <= until].max() < 0.1 < errors[result.time < until + 5].max()
    )
    doubt = f"cannot be trusted after {until:.4g} s"
    assert doubt in str(result).splitlines()[1]
    mbd.report(pendulum(angle, 60), tmp_path / "report.html", result=result)
    assert doubt in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_estimate_is_saved(tmp_path):
    result = mbd.simulate(pendulum(2, 1), step=0.1)
    result.save(tmp_path / "run.npz")
    again = mbd.Result.load(tmp_path / "run.npz")
    assert again.accuracy("pin.force") == result.accuracy("pin.force") > 0
    assert str(again) == str(result) and "Accuracy: positions to" in str(again)


def test_a_costly_estimate_is_made_only_when_it_is_asked_for(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(simulation, "CHEAP", 0)
    result = mbd.simulate(pendulum(2, 1), step=0.1)
    result.save(tmp_path / "run.npz")
    assert "Accuracy" not in str(result)
    with pytest.raises(mbd.InputError, match="before you save"):
        mbd.Result.load(tmp_path / "run.npz").accuracy("pin.position")
    mbd.save(pendulum(2, 1), tmp_path / "model.json")
    for flags in ([], ["--accuracy"]):
        main(["run", str(tmp_path / "model.json"), "--step", "0.1", *flags])
        assert ("Accuracy: positions to" in capsys.readouterr().out) == bool(flags)
