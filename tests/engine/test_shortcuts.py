"""What makes a step cheap must not change its answer."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, G, block, four_bar, parallelogram, parallelogram_angle, pin, slider
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.kernels.integrators import dop853


@pytest.fixture
def closures(monkeypatch):
    """For each explicit step of an interpreted run, how it meant to close its stages and how it did."""
    monkeypatch.setenv("FREECAD_MBD_INTERPRET", "1")
    chosen, taken, choose, note = [], [], dop853.choose_closure, dop853.note_stages
    monkeypatch.setattr(dop853, "choose_closure", lambda *given: chosen.append(choose(*given)) or chosen[-1])
    monkeypatch.setattr(dop853, "note_stages", lambda w, step: taken.append(w.stage_closure) or note(w, step))
    return chosen, taken


def test_open_stages_give_the_motion_of_closed_ones(closures, monkeypatch):
    model = four_bar(gravity=DOWN, end_time=0.3, step=0.03)
    found = mbd.simulate(model, tolerance=1e-8)
    assert np.mean(np.isinf(closures[1])) > 0.9
    monkeypatch.setattr(dop853, "choose_closure", lambda w, step: 0.0)
    expected = mbd.simulate(model, tolerance=1e-10)
    for channel in ("a.position", "c.position", "d.position"):
        assert found[channel] == approx(expected[channel], abs=1e-7)
    assert found.summary.of("b.force").rms == approx(expected.summary.of("b.force").rms, rel=1e-4)


def test_open_stages_are_given_up_before_a_singular_position(closures):
    result = mbd.simulate(parallelogram(speed=-3, gravity=DOWN), end=2, step=0.2, tolerance=1e-5)
    assert np.any(np.isinf(closures[0]) & np.isfinite(closures[1]))
    expected = parallelogram_angle(1, math.pi / 2, -3, result.time)
    assert expected[-1] < -2 * math.pi and result["foot1.position"] == approx(expected, abs=1e-3)


@pytest.mark.parametrize("depth", [1e-7, -1e-7])
def test_a_stop_that_is_only_grazed_is_not_taken_to_be_out_of_reach(depth):
    speed = 3.0
    limits = mbd.Limits(max=speed**2 / (2 * G) - depth)
    rail = slider("rail", "ground", "cart", axis=(0, 1, 0), limits=limits)
    model = mbd.Model(bodies=[block("cart", 1, velocity=(0, speed, 0))], joints=[rail], gravity=DOWN)
    times = [event.time for event in mbd.simulate(model, end=1, step=1).events]
    assert times[:1] == approx([speed / G - math.sqrt(2 * depth / G)] if depth > 0 else [], abs=1e-7)


def test_parts_that_are_welded_in_a_row_swing_as_one():
    reaches, masses = np.array([0.2, 0.5, 0.9]), np.array([1.0, 0.0, 2.0])
    names = ["a", "b", "c"]
    model = mbd.Model(
        bodies=[block(n, m, (r, 0), 0.01 * m) for n, m, r in zip(names, masses, reaches, strict=True)],
        joints=[
            pin("pin", "ground", "a"),
            mbd.Fixed("inner", bodies=("a", "b"), point=(0.3, 0, 0)),
            mbd.Fixed("outer", bodies=("b", "c"), point=(0.7, 0, 0)),
        ],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=0.3, step=0.1, tolerance=1e-9)
    angle, pull = result["pin.position"], G * masses @ reaches / (masses @ (reaches**2 + 0.01))
    assert result["pin.acceleration"] == approx(-pull * np.cos(angle))
    assert result["pin.velocity"] ** 2 == approx(-2 * pull * np.sin(angle), abs=1e-7)
    assert result["outer.force"][0] == approx(masses[2] * abs(G - pull * reaches[2]))
