"""Measures against closed forms. The output steps are far too long to find them from samples."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Y, block, slider
from sweeps.subjects import CRANK, SLED, crank_torque

import freecad_mbd as mbd

# x = 0.1 sin(2 pi t)
SWING = mbd.Model(
    bodies=[block("mass", 1, velocity=(0.2 * math.pi, 0, 0))],
    joints=[slider("guide", "ground", "mass")],
    forces=[
        mbd.SpringDamper(
            "spring", bodies=("ground", "mass"), points=((-1, 0, 0), ORIGIN), stiffness=math.tau**2
        )
    ],
    end_time=1.5,
    step=0.75,
    tolerance=1e-9,
)


def check(model, expected, vary="gravity.z=0", tolerance=1e-6):
    result = mbd.sweep(model, vary, list(expected), workers=0)
    assert result.failures == []
    for text, (value, unit) in expected.items():
        assert result[text][0] == pytest.approx(value, rel=tolerance, abs=1e-9), text
        assert result.units[text] == unit, text
    return result


@pytest.mark.slow
def test_measures_of_a_sine():
    check(
        SWING,
        {
            "max(mass.x)": (0.1, "m"),
            "min(mass.x)": (-0.1, "m"),
            "peak(mass.x - 10 mm)": (-0.11, "m"),
            "peak(-mass.x)": (-0.1, "m"),
            "range(mass.vx)": (0.4 * math.pi, "m/s"),
            "min(abs(mass.x - 0.03))": (0, "m"),
            "mean(mass.x)": (0.1 / math.pi / 1.5, "m"),
            "mean(abs(mass.x))": (0.2 / math.pi, "m"),
            "rms(mass.x)": (0.1 / math.sqrt(2), "m"),
            "integral(abs(mass.vx))": (0.6, "m"),
            "max(mass.x * mass.vx)": (0.01 * math.pi, "m^2/s"),
            "time_of_max(mass.x)": (0.25, "s"),
            "time_of_min(mass.x)": (0.75, "s"),
            "initial(mass.vx)": (0.2 * math.pi, "m/s"),
            "final(mass.vx)": (-0.2 * math.pi, "m/s"),
            "at(mass.x, 100 ms)": (0.1 * math.sin(0.2 * math.pi), "m"),
            "max(mass.x, 0.4 s < t < 1 s)": (0.1 * math.sin(0.8 * math.pi), "m"),
            "mean(mass.x, mass.x > 0)": (0.2 / math.pi, "m"),
            "time_of(mass.x > 50 mm)": (1 / 12, "s"),
            "time_of(mass.x > 50 mm, -1)": (13 / 12, "s"),
            "count(mass.x > 50 mm)": (2, "1"),
            "duration(mass.x > 50 mm)": (2 / 3, "s"),
            "mean(mass.x > 50 mm)": (4 / 9, "1"),
            "max(max(mass.x), 0.2 m, 0)": (0.2, "m"),
            "max(abs(mass.x - mean(mass.x)))": (0.1 + 0.1 / math.pi / 1.5, "m"),
            "1000 * max(mass.x)": (100, ""),
            "max(spring.tension) / spring.stiffness": (0.1, "m"),
            "frequency(1)": (1, "Hz"),
        },
    )


@pytest.mark.slow
def test_the_peak_torque_of_the_slider_crank_is_that_of_the_solution():
    torque = crank_torque(2)
    assert torque.max() == pytest.approx(12.453, abs=5e-4)
    expected = {"max(abs(main.effort))": torque.max(), "rms(main.effort)": np.sqrt(np.mean(torque[1:] ** 2))}
    result = check(CRANK, {text: (value, "N m") for text, value in expected.items()})
    assert not any("does not determine" in warning for warning in result.warnings)


def test_a_load_that_statics_leaves_open_is_flagged():
    result = mbd.sweep(CRANK, "piston.mass=1", "final(main.force.z)", workers=0)
    assert any("Statics does not determine 'main.force.z'" in warning for warning in result.warnings)


def test_events_of_a_bouncing_slider():
    limits = mbd.Limits(min=-0.1, restitution=0.5)
    drop = mbd.Model(
        bodies=[block("weight", 1)],
        joints=[slider("the rail", "ground", "weight", axis=Y, limits=limits, alias="Joint")],
        gravity=DOWN,
        end_time=0.3,
        step=0.3,
    )
    fall = math.sqrt(0.2 / G)
    check(
        drop,
        {
            "time_of('the rail'.hits)": (fall, "s"),
            "time_of(Joint.hits_its_lower_stop, 2)": (2 * fall, "s"),
            "count(Joint.'hits its upper stop')": (0, "1"),
            "count(Joint.hits)": (2, "1"),
            "min(weight.vy)": (-G * fall, "m/s"),
            "at(weight.vy, time_of(Joint.hits))": (G * fall / 2, "m/s"),
            "max(weight.y, t > time_of(Joint.hits))": (-0.075, "m"),
        },
    )


def test_hold_margins_on_an_incline():
    incline = mbd.Model(
        bodies=[block("box", 1)],
        joints=[slider("ramp", "ground", "box", axis=X, friction=mbd.Friction(static=0.5, kinetic=0.4))],
        gravity=(0, -1, 0),
    )
    result = mbd.sweep(incline, {"gravity.x": [0, 0.25, 1]}, ["hold_margin", "hold_margin > 1"], workers=0)
    assert result["hold_margin"] == pytest.approx([math.inf, 2, 0.5], rel=1e-6)
    assert result["hold_margin > 1"].tolist() == [1, 1, 0]


@pytest.mark.slow
def test_a_static_analysis_has_efforts_both_ways_with_friction_or_without():
    model = SLED.with_joint("guide", drive=mbd.Drive(velocity=0.1)).replace(analysis="static")
    measures = ["max(guide.effort_forward)", "min(guide.effort_backward)"]
    result = mbd.sweep(model, "guide.friction=0,0.5", measures, workers=0)
    assert result[measures[0]] == pytest.approx([-6, G - 6])
    assert result[measures[1]] == pytest.approx([-6, -G - 6])


def test_a_measure_without_a_value_leaves_the_others():
    measures = [
        "time_of(guide.breaks_away)",
        "at(guide.position, 2)",
        "max(guide.position, t > 5)",
        "final(t)",
    ]
    (run,) = mbd.sweep(SLED, "gravity.z=0", measures, workers=0).runs
    assert np.isnan(run.measures[:3]).all()
    assert run.measures[3] == 1
    assert run.is_solved
    for words in ("that never happens", "does not include 2 s", "its comparison never holds"):
        assert words in run.failure


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max(guide.positon)", "Did you mean 'guide.position'"),
        ("guide.position", "'guide.position' varies in time"),
        ("maxi(guide.position)", "Did you mean 'max'"),
        ("max(guide.position", r"'\)' is missing"),
        ("max(position)", "not a channel"),
        ("at(guide.position)", r"write at\(x, 0.5 s\)"),
        ("mean()", r"write mean\(x\)"),
        ("time_of(guide.stiks)", "Did you mean 'sticks'"),
        ("count(guid.sticks)", "Did you mean 'guide'"),
        ("max(guide.position) + 1 N", "a force and another is a length"),
        ("__import__('os').getcwd()", "mistake"),
        (" ", "empty"),
    ],
)
def test_a_wrong_measure_is_refused_before_any_run(text, words):
    with pytest.raises(mbd.InputError, match=words):
        mbd.sweep(SLED, "gravity.z=0", text, progress=lambda *_: pytest.fail("it ran"))
