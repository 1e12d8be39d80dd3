"""Optimisation and synthesis, against closed forms."""

import math

import numpy as np
import pytest
from mechanisms import G, moved, random_placement
from sweeps.subjects import BALANCING, FOUR_BAR, LID, SLED, TRAVEL, coupler_point, tracer

import freecad_mbd as mbd
from freecad_mbd.sweeps import batch_runner
from freecad_mbd.sweeps.outcome_file import outcome_from_json
from freecad_mbd.sweeps.path_file import read_path

EFFORT = "max(abs(hinge.effort))"
PLANE = {"gravity.x": (-2, 2), "gravity.z": (-2, 2)}  # as two numbers, for measures that need no run
LINKS = [f"{link}.length" for link in ("ground", "crank", "coupler", "rocker")]
PERTURBED = tracer((0.108, 0.036, 0.13, 0.075), along=0.055, across=0.045)
TURN = [coupler_point(FOUR_BAR, angle) for angle in np.linspace(2, 2 - math.tau, 19)]


def optimise(*arguments, **options):
    return mbd.optimise(*arguments, workers=0, **options)


@pytest.mark.slow
def test_the_spring_that_balances_a_lid():
    optimum = optimise(LID, {"spring.stiffness": (100, "3 N/mm")}, EFFORT)
    assert (optimum.start, optimum.converged) == ({"spring.stiffness": 300}, True)
    assert optimum.values["spring.stiffness"] == pytest.approx(BALANCING, rel=1e-6)
    assert abs(mbd.simulate(optimum.model)["hinge.effort"]).max() < 1e-5 * 5 * G * 0.3
    loaded = outcome_from_json(optimum.to_json())
    assert (str(loaded), loaded.values) == (str(optimum), optimum.values)
    assert loaded.plot().axes[0].lines[1].get_ydata()[-1] == optimum.value


@pytest.mark.slow
def test_a_constraint_on_a_run_is_met_and_not_just_nearly():
    optimum = optimise(LID, "spring.stiffness=100:3000", EFFORT, constraints="max(spring.tension) <= 0.1 kN")
    assert optimum.values["spring.stiffness"] == pytest.approx(100 / math.hypot(0.1, 0.2), rel=1e-6)
    assert optimum.measured["max(spring.tension)"] <= 100


def test_curved_constraints_and_equations():
    circle = "gravity.x^2 + gravity.z^2"
    for sign in ("<=", "=="):
        optimum = optimise(
            SLED, PLANE, maximise="3 * gravity.x + 4 * gravity.z", constraints=f"{circle} {sign} 1"
        )
        assert list(optimum.values.values()) == pytest.approx([0.6, 0.8], abs=1e-3)
        assert optimum.value == pytest.approx(5, rel=2e-6)


@pytest.mark.slow
def test_a_ridge_is_followed_to_its_corner():
    optimum = optimise(SLED, PLANE, "max(10 * abs(gravity.x - 2 * gravity.z), abs(gravity.z - 0.7))")
    assert list(optimum.values.values()) == pytest.approx([1.4, 0.7], abs=1e-5)


@pytest.mark.slow
def test_a_global_search_leaves_the_nearest_valley():
    valleys = SLED, "gravity.x=-1:4", "min((gravity.x - 0.2)^2 + 1, 9 * (gravity.x - 3)^2)"
    assert optimise(*valleys).values["gravity.x"] == pytest.approx(0.2, abs=1e-5)
    assert optimise(*valleys, search="global").values["gravity.x"] == pytest.approx(3, abs=1e-5)


def test_runs_that_fail_are_stepped_round():
    optimum = optimise(SLED, "gravity.x=-2:2", "sqrt(gravity.x - 1) + 1")
    assert optimum.runs[0].failure
    assert optimum.values["gravity.x"] == pytest.approx(1, abs=1e-5)


def test_what_was_not_found_is_no_success():
    with pytest.raises(mbd.SolveError, match=r"No design was found that meets 'gravity.x > 5'") as raised:
        optimise(SLED, "gravity.x=-2:2", "gravity.x", constraints="gravity.x > 5")
    assert (raised.value.result.success, raised.value.result.values) == (False, {"gravity.x": 2})
    with pytest.raises(mbd.SolveError, match=r"None of \d+ runs has a value.*mass must be at least 0"):
        optimise(SLED, "Box001.mass=-2:-1", TRAVEL)
    stopped = optimise(SLED, PLANE, "gravity.x + gravity.z", most_runs=3)
    assert (len(stopped.runs), stopped.converged) == (3, False)
    assert "a better design may exist" in str(stopped)
    assert "'gravity.x' at a bound" in str(optimise(SLED, "gravity.x=-2:2", "gravity.x"))
    assert "the same in every run" in str(optimise(SLED, "gravity.x=-2:2", "Box001.mass"))


def test_a_cancelled_search_keeps_its_best(monkeypatch):
    monkeypatch.setattr(batch_runner, "PAUSE", 0)
    calls = iter(range(99))
    with pytest.raises(mbd.Cancelled) as raised:
        optimise(SLED, PLANE, "gravity.x + gravity.z", progress=lambda *_: next(calls) == 8)
    assert raised.value.result.value < 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": "gravity.x=1:2:3"}, "needs bounds"),
        ({"vary": "gravity.x=1:1"}, "bounds are the same"),
        ({"minimise": "3"}, "fixed number"),
        ({"maximise": TRAVEL}, "either to minimise or to maximise"),
        ({"constraints": TRAVEL}, "must be one comparison"),
        (
            {"constraints": f"{TRAVEL} < 2 N"},
            "a force and another is a length",
        ),
    ],
)
def test_a_wrong_optimisation_is_explained(options, words):
    with pytest.raises(mbd.InputError, match=words):
        optimise(SLED, **{"vary": PLANE, "minimise": TRAVEL} | options)


@pytest.mark.slow
def test_synthesis_recovers_the_four_bar_from_its_curve():
    optimum = mbd.synthesise(PERTURBED, "tip", [point[:2] for point in TURN], driver="a", workers=0)
    assert [optimum.measured[link] for link in LINKS] == pytest.approx(FOUR_BAR, abs=1e-6)
    assert optimum.measured["greatest distance"] < 1e-8
    assert optimum.plots()[0] == "path"
    assert len(optimum.plot().axes[0].lines) == 3


@pytest.mark.slow
def test_timed_points_in_any_plane_give_the_lengths():
    turn, shift = random_placement(1, distance=0.2)
    model = moved(tracer((0.1, 0.036, 0.12, 0.085)), turn, shift).with_joint("a", drive=mbd.Drive(velocity=1))
    bounds = {"crank.length": ("80%", "120%"), "rocker.length": ("70 mm", "90 mm")}
    optimum = mbd.synthesise(
        model, "tip", [turn @ point + shift for point in TURN], bounds, timed=True, workers=0
    )
    assert list(optimum.values.values()) == pytest.approx([0.04, 0.08], abs=1e-7)


@pytest.mark.slow
def test_a_driver_that_only_rocks_draws_part_of_the_curve():
    path = [coupler_point(FOUR_BAR, angle) for angle in (1, 1.5, 2, 2.5, 3)]
    start = tracer(FOUR_BAR, 1.2, along=0.063)
    bounds = {"tip.point.x": (0, 0.2), "tip.point.y": (0, 0.2)}
    optimum = mbd.synthesise(start, "tip", path, bounds, driver="d", workers=0)
    assert list(optimum.values.values()) == pytest.approx(coupler_point(FOUR_BAR, 1.2)[:2], abs=1e-7)


def test_a_wrong_synthesis_is_explained():
    for probe, path, words in (
        ("top", TURN, "Did you mean 'tip'"),
        ("tip", 1000 * np.array(TURN), "in metres"),
        ("tip", TURN, "Name the driver"),
        ("tip", TURN[:1], "two different points"),
    ):
        with pytest.raises(mbd.InputError, match=words):
            mbd.synthesise(PERTURBED, probe, path)


@pytest.mark.parametrize(
    "text",
    [
        "0.0015,0.002\n0.003,0.004\n",
        "Cam path\nX [mm];Y [mm]\n1,5;2\n3;4\n",
        "n\ty (mm)\tx\n1\t2\t1.5\n2\t4\t3\n",
        "time [s],rod.x [m],rod.y [m],tip.x [m],tip.y [m]\n0,9,9,0.0015,0.002\n1,9,9,0.003,0.004\n",
    ],
)
def test_a_path_is_read_from_a_users_table(tmp_path, text):
    (tmp_path / "path.csv").write_text(text)
    assert np.allclose(read_path(tmp_path / "path.csv", "tip"), [(0.0015, 0.002), (0.003, 0.004)])


@pytest.mark.parametrize(
    "text", ["x,z\n1,2\n3,4\n", "x [kg],y [kg]\n1,2\n3,4\n", "x,y\n1,2\n3,\n5,6\n", "t,a,b\n1,2,3\n4,5,6\n"]
)
def test_a_doubtful_path_is_refused(tmp_path, text):
    (tmp_path / "path.csv").write_text(text)
    with pytest.raises(mbd.InputError, match=r"The path '.*path\.csv'"):
        read_path(tmp_path / "path.csv")
