"""What a Result offers."""

import csv
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, X, bar, block, falling_rod, pin, slider

import freecad_mbd as mbd

FIXTURES = Path(__file__).parents[1] / "fixtures"


def pendulum(body="bar", joint="pin", **more):
    joints = [pin(joint, "ground", body, alias="Joint001")]
    return mbd.Model(bodies=[bar(body, ORIGIN, X, 1)], joints=joints, gravity=DOWN, **more)


@pytest.mark.parametrize(
    ("end", "step", "times"),
    [(0.3, 0.1, [0, 0.1, 0.2, 0.3]), (0.25, 0.1, [0, 0.1, 0.2, 0.25]), (0.1, 5, [0, 0.1])],
)
def test_samples_run_from_zero_to_the_end(end, step, times):
    assert mbd.simulate(pendulum(), end=end, step=step).time == pytest.approx(times)


def test_defaults():
    result = mbd.simulate(pendulum())
    assert (len(result.time), result.time[-1], result.analysis, result.success) == (501, 1, "dynamic", True)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"end": -1}, "end must be positive"),
        ({"end": math.inf}, "end must be a finite"),
        ({"step": 0}, "step must not be zero"),
        ({"step": 1e-12}, "do not fit in memory"),
        ({"tolerance": 1e-20}, "tolerance must be at least"),
        ({"analysis": "dynamics"}, "Did you mean 'dynamic'"),
    ],
)
def test_bad_settings(setting, message):
    with pytest.raises(mbd.InputError, match=message):
        mbd.simulate(pendulum(), **setting)


def test_channels_are_found_by_label_or_internal_name():
    result = mbd.simulate(pendulum(joint="Hinge 1.2"), step=0.5)
    assert list(result["Joint001.force.x"]) == list(result["Hinge 1.2.force.x"])
    assert result.channels["Hinge 1.2.velocity"] == "rad/s" and "Hinge 1.2.effort" not in result
    with pytest.raises(KeyError, match=r"Did you mean 'bar\.vx'"):
        result["bar.vxx"]


def test_a_probe_hides_its_namesake_and_other_clashes_get_a_suffix():
    probes, forces = [mbd.Probe("bar", body="bar", point=X)], [mbd.TorsionSpring("pin", joint="pin")]
    result = mbd.simulate(pendulum(probes=probes, forces=forces), step=0.5)
    assert result["bar.x"][0] == 1 and "bar.wz" in result and "pin_2.effort" in result
    assert result.warnings == ["Force 'pin' shares its name with something else. Its channels are 'pin_2'."]
    assert result.displacements("bar")[0] == pytest.approx(np.eye(4))


def test_csv_keeps_every_digit_and_labels_stay_text(tmp_path):
    result = mbd.simulate(pendulum(body='=SUM(A1), "Stäbchen"'), step=0.25)
    result.to_csv(tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8", newline="") as file:
        headings, *rows = csv.reader(file)
    assert headings[0] == "time [s]" and '\'=SUM(A1), "Stäbchen".x [m]' in headings
    assert [float(row[headings.index("pin.position [rad]")]) for row in rows] == list(result["pin.position"])


def test_plot_takes_labels_literally(tmp_path):
    figure = mbd.simulate(pendulum(joint=r"$\bad{$"), step=0.25).plot(path=tmp_path / "out.png")
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG") and figure.axes[0].lines


def test_a_saved_result_comes_back_whole(tmp_path):
    result = mbd.simulate(falling_rod(), end=2.7, step=0.3)
    result.save(tmp_path / "out.npz")
    for loaded in (mbd.Result.load(tmp_path / "out.npz"), pickle.loads(pickle.dumps(result))):  # noqa: S301
        assert str(loaded) == str(result) and loaded.events == result.events
        assert all(list(loaded[channel]) == list(result[channel]) for channel in result)
        assert (loaded.displacements("rod") == result.displacements("rod")).all()


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_of_the_result_file_opens(version):
    result = mbd.Result.load(FIXTURES / f"result-v{version}.npz")
    assert ("Accuracy: positions" in str(result)) == (version > 1)
    assert result.events[0].time == pytest.approx(2.05737678, abs=1e-6)
    assert result["guide.position"][-1] == pytest.approx(-0.60833927, abs=1e-6)
    assert result.peak("guide.force.radial").value == pytest.approx(200.6, abs=0.1)


@pytest.mark.parametrize("keep", [0, 100, 2000])
def test_a_damaged_result_is_refused(keep, tmp_path):
    (tmp_path / "cut.npz").write_bytes((FIXTURES / "result-v1.npz").read_bytes()[:keep])
    with pytest.raises(mbd.InputError, match="damaged"):
        mbd.Result.load(tmp_path / "cut.npz")


def test_cancelling_keeps_the_samples_so_far():
    shares = []

    def progress(share, text):
        shares.append(share)
        return share > 0

    with pytest.raises(mbd.Cancelled) as caught:
        mbd.simulate(pendulum(), end=1e5, step=1, progress=progress)
    assert 0 < shares[-1] < 1 and 0 < len(caught.value.result.time) < 1e5 and not caught.value.result.success


@pytest.mark.slow
def test_a_run_whose_energy_would_drift_tightens_itself():
    result = mbd.simulate(pendulum(), end=1000, step=10, tolerance=0.1)
    exchanged = 9.81 * 0.5
    assert abs(result["energy.kinetic"] + result["energy.potential"]).max() < 0.1 * exchanged


def test_a_motion_that_runs_away_fails_with_what_it_has():
    force = mbd.Effort(joint="rail", effort="v^2")
    model = mbd.Model(
        bodies=[block("cart", 1, velocity=X)], joints=[slider("rail", "ground", "cart")], forces=[force]
    )
    with pytest.raises(mbd.SolveError, match="at 1 s") as caught:
        mbd.simulate(model, end=2, step=0.3)
    assert caught.value.result["rail.velocity"] == pytest.approx(
        1 / (1 - np.array([0, 0.3, 0.6, 0.9])), rel=1e-4
    )


def test_a_floating_assembly_is_named():
    model = mbd.Model(bodies=[block("a", 1), block("b", 1)], joints=[pin("pin", "a", "b")])
    assert "Nothing is grounded" in mbd.simulate(model, step=1).warnings[0]
