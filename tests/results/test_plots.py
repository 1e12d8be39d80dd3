"""Plots and tables in chosen units, with no display."""

import csv
import math

import numpy as np
import pytest
from mechanisms import block, pin, slider

import freecad_mbd as mbd

TIMES = np.linspace(0, 1, 11)


def pulled(mu, name="guide"):
    """1 kg under 10 m/s^2, pulled with 10 N/s * t. It breaks away at t = mu."""
    model = mbd.Model(
        bodies=[block("block", 1)],
        joints=[slider(name, "ground", "block", friction=mbd.Friction(static=mu))],
        forces=[mbd.Force("pull", body="block", point=(0, 0, 0), vector=(1, 0, 0), magnitude="10*t")],
        gravity=(0, 0, -10),
    )
    return mbd.simulate(model, end=1, step=0.1)


def travel(mu):
    return 10 * np.maximum(TIMES - mu, 0) ** 3 / 6


@pytest.fixture(scope="module")
def result():
    return pulled(0.45)


def test_friction_lies_in_the_band_of_its_limit_and_events_are_marked(result):
    (axes,) = result.plot("guide.friction", units={"N": "kN", "s": "ms"}).axes
    curve, event = axes.lines
    assert pytest.approx(np.array([1000 * TIMES, -np.minimum(TIMES, 0.45) / 100])) == curve.get_xydata().T
    assert event.get_xdata()[0] == pytest.approx(450)
    assert abs(axes.collections[0].get_paths()[0].vertices[:, 1]) == pytest.approx(0.0045)
    assert len(result.plot("guide.friction", events=False).axes[0].lines) == 1


def test_runs_are_overlaid_against_a_channel_if_they_have_both(result):
    overlays = {"oiled": pulled(0.15), "other": pulled(0.15, "rail")}
    (axes,) = result.plot("guide.position", x="pull.force", units={"m": "mm"}, overlays=overlays).axes
    own, oiled, event = axes.lines
    assert pytest.approx(np.array([10 * TIMES, 1000 * travel(0.45)]), abs=1e-6) == own.get_xydata().T
    assert oiled.get_ydata() == pytest.approx(1000 * travel(0.15), abs=1e-6)
    assert event.get_xdata() == pytest.approx([4.5])
    assert [text.get_text() for text in axes.get_legend().texts] == [
        "guide.position",
        "guide.position, oiled",
    ]
    assert axes.get_ylabel() == "mm"


def test_a_table_is_written_in_chosen_units(tmp_path):
    joint = pin("axle", "ground", "wheel", drive=mbd.Drive(velocity=math.tau))
    result = mbd.simulate(mbd.Model(bodies=[block("wheel", 1)], joints=[joint]), end=1, step=0.5)
    path = tmp_path / "out.csv"
    result.to_csv(path, ["axle.position", "axle.velocity"], units={"rad": "deg", "rad/s": "rpm"})
    headings, *rows = csv.reader(path.read_text().splitlines())
    assert headings == ["time [s]", "axle.position [deg]", "axle.velocity [rpm]"]
    assert np.array(rows, dtype=float) == pytest.approx(np.array([[0, 0, 60], [0.5, 180, 60], [1, 360, 60]]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"units": {"m": "N"}}, "one is a length, the other a force"),
        ({"units": {"m": "furlong"}}, "furlong"),
        ({"units": {"mm": "m"}}, "SI units"),
        ({"units": "mm"}, "dictionary"),
        ({"overlays": ["run"]}, "dictionary of results"),
        ({"x": "guide.positon"}, "Did you mean 'guide.position'"),
    ],
)
def test_bad_options_are_explained(result, options, words):
    with pytest.raises(mbd.InputError, match=words):
        result.plot(**options)
