"""No step passes over a load, a contact or a condition, and peaks are those of the run."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, block, pin, slider

import freecad_mbd as mbd
from freecad_mbd.engine import integration
from freecad_mbd.engine.layout import law_arrays

RADIUS = 0.005


def cart(*forces, **joint):
    return mbd.Model(bodies=[block("b", 1)], joints=[slider("s", "ground", "b", **joint)], forces=forces)


def push(law, **more):
    return mbd.Effort("f", joint="s", effort=law, **more)


def triangle(start, width, height):
    rows = [0, start, start + width / 2, start + width, 9]
    return mbd.Table(rows, [0, 0, height, 0, 0], of="position", interpolation="linear")


def dropped(kind, height, mass=0.1, **more):
    def disc(centre):
        return [mbd.Curve([mbd.Arc(centre=centre, axis=Z, start=np.add(centre, (RADIUS, 0, 0)))])]

    start = (0, height, 0)
    ball = {"name": "c", "body": "b", "point": start, "radius": RADIUS, **more}
    contact = {
        "sphere": lambda: mbd.SphereSphere(**ball, point2=ORIGIN, radius2=RADIUS),
        "cylinder": lambda: mbd.SphereCylinder(
            **ball, cylinder_point=ORIGIN, cylinder_axis=Z, cylinder_radius=RADIUS
        ),
        "profile": lambda: mbd.ProfileContact(
            "c", body="b", axis=Z, profile=disc(start), profile2=disc(ORIGIN), **more
        ),
    }[kind]()
    joints = [slider("s", "ground", "b", start, Y)]
    return mbd.Model(bodies=[block("b", mass, start)], joints=joints, contacts=[contact], gravity=DOWN)


@pytest.fixture(params=["with step control", "by the audit alone"])
def control(request, monkeypatch):
    if request.param == "by the audit alone":
        monkeypatch.setattr(integration.Integrator, "searches_between", False)
        monkeypatch.setattr(law_arrays, "guard_kind", lambda node: None)


@pytest.mark.parametrize("kind", ["sphere", "cylinder", pytest.param("profile", marks=pytest.mark.slow)])
@pytest.mark.parametrize("end", [0.2, 1])
def test_a_bouncing_ball_comes_to_rest_on_a_round_surface(control, kind, end):
    result = mbd.simulate(dropped(kind, 0.03, restitution=0.5), end=end)
    assert result["b.y"][-1] == pytest.approx(2 * RADIUS, abs=1e-8) and result["c.gap"].min() > -1e-8


@pytest.mark.parametrize("height", [0.3, 0.5])
def test_a_ball_does_not_tunnel_through_a_compliant_one(control, height):
    mass, stiffness = 0.004, 1e7
    result = mbd.simulate(dropped("sphere", height, mass, compliance=mbd.Compliance(stiffness=stiffness)))
    sag = mass * G / stiffness
    depth = sag + math.sqrt(sag**2 + 2 * sag * (height - 2 * RADIUS))
    assert 2 * RADIUS - result.summary.of("b.y").min == pytest.approx(depth, rel=1e-3)


@pytest.mark.parametrize("law", [triangle(0.6, 0.1, -6), "-3 N * (0.6 < x < 0.7)"])
def test_a_bump_takes_its_work(control, law):
    result = mbd.simulate(cart(push(law), initial_velocity=1))
    assert result["s.velocity"][-1] == pytest.approx(math.sqrt(1 - 2 * 0.3), rel=1e-4)


def test_a_buffer_stops_a_fall(control):
    result = mbd.simulate(cart(push(triangle(0.5, 0.02, -1000))).replace(gravity=(G, 0, 0)))
    depth = max(np.roots([1e5 / 2, -G, -G * 0.5]))  # the work of the rising flank equals that of the weight
    assert result.peak("s.position").value == pytest.approx(0.5 + depth, abs=1e-5)


@pytest.mark.parametrize("condition", ["0.6 < s.position < 0.61", "abs(s.position - 0.605) < 5 mm"])
def test_a_window_switches(control, condition):
    result = mbd.simulate(cart(push(-1, switch=mbd.Switch(on=condition)), initial_velocity=1))
    assert result.events[0].time == pytest.approx(0.6, abs=1e-9)


def test_an_overload_trips_just_below_its_crest(control):
    model = mbd.Model(
        bodies=[block("b", 1, (0, -0.1, 0))],
        joints=[pin("s", "ground", "b", drive=mbd.Drive(velocity=2))],
        forces=[push(0, switch=mbd.Switch(on=f"s.effort > {0.999 * 0.1 * G}"))],
        gravity=DOWN,
    )
    assert mbd.simulate(model, end=1.5).events[0].time == pytest.approx(math.asin(0.999) / 2, abs=1e-7)


def test_a_python_function_is_probed_between_the_steps():
    model = cart(push(lambda t, x, v: -300.0 * (0.6 < x < 0.601)), initial_velocity=1)
    assert mbd.simulate(model, step=0.5)["s.velocity"][-1] == pytest.approx(math.sqrt(0.4), rel=1e-3)


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
@pytest.mark.parametrize("width", [0.02, 0.005, 1e-5])
def test_a_drive_feels_the_whole_of_a_narrow_load(analysis, width):
    model = cart(push(triangle(0.6, width, -1000)), drive=mbd.Drive(velocity=1))
    result = mbd.simulate(model, step=0.1, analysis=analysis)
    assert result.peak("s.effort") == pytest.approx((1000, 0.6 + width / 2), rel=1e-5)
    assert result.rms("s.effort") == pytest.approx(1000 * math.sqrt(width / 3), rel=1e-5)


def test_peaks_are_those_of_the_run_though_its_function_has_changed():
    forces = [1.0]
    result = mbd.simulate(cart(push(lambda t: forces[0])), step=0.25)
    forces[0] = 5.0
    assert result.peak("s.velocity").value == pytest.approx(1)
    with pytest.raises(mbd.InputError, match="no longer gives the values"):
        result.accuracy("s.velocity")
    assert "Accuracy" not in str(result)


def test_a_shock_pulse_does_not_slow_a_long_run():
    model = cart(push("1000 * sin(pi * (t - 1) / 1e-4) * (1 < t < 1.0001)"))
    assert mbd.simulate(model, end=1000)["s.velocity"][-1] == pytest.approx(0.2 / math.pi, rel=1e-6)


@pytest.mark.parametrize(
    "torque",
    [mbd.Table([0, 100], [2, 2], of="velocity", outside="zero"), "2 * (v < 100)", "2 - 2 * floor(v / 100)"],
)
def test_a_motor_that_cuts_out_at_a_speed_holds_that_speed(torque):
    model = mbd.Model(
        bodies=[block("b", 1)],
        joints=[pin("s", "ground", "b")],
        forces=[push(torque), mbd.Effort("load", joint="s", effort=-0.5)],
    )
    result = mbd.simulate(model, step=0.25)
    assert (result["s.velocity"][-1], result["f.effort"][-1]) == pytest.approx((100, 0.5), rel=1e-4)
    assert result.rms("f.effort") == pytest.approx(math.sqrt(4 * 2 / 3 + 0.25 / 3), rel=1e-4)


@pytest.mark.parametrize("friction", ["3 * sign(v)", "3 * v / abs(v)"])
def test_friction_that_is_written_as_a_law_holds_from_rest(friction):
    result = mbd.simulate(cart(push(f"t - {friction}")), end=5, step=1)
    assert result["s.position"] == pytest.approx([0, 0, 0, 0, 1 / 6, 8 / 6], abs=1e-5)


@pytest.mark.parametrize("step", [None, 5])
@pytest.mark.parametrize("overrun", [1e-6, 1e-4])
def test_a_static_run_fails_at_the_first_crest_that_passes_a_limit(overrun, step):
    model = cart(drive=mbd.Drive(position=f"{0.1 + overrun} * sin(7 * t)"), limits=mbd.Limits(max=0.1))
    with pytest.raises(mbd.SolveError, match=r"At 0\.2[12]\d* s .* past its limit"):
        mbd.simulate(model, end=20, step=step, analysis="static")


@pytest.mark.parametrize("end", [5, 1000])
def test_a_law_that_holds_from_the_start_peaks_at_the_load_and_does_not_creep(end):
    result = mbd.simulate(cart(push("-3 * sign(v)"), mbd.Effort("load", joint="s", effort=2)), end=end)
    assert result.peak("f.effort").value == pytest.approx(-2, rel=1e-3)
    assert abs(result["s.position"][-1]) < 1e-4


def test_a_switching_controller_follows_a_ramp_from_its_very_start():
    result = mbd.simulate(cart(push("if(v < 2 * t, 5, 0)")), end=3, step=1)
    assert result["s.velocity"] == pytest.approx([0, 2, 4, 6], abs=1e-4)
    assert result.rms("f.effort") == pytest.approx(2, rel=1e-3)


def test_a_body_rests_on_the_edge_of_a_narrow_wall():
    wall = "-50 * (((x - 0.5) / 1e-4)^2 < 1) - 200 * v"
    result = mbd.simulate(cart(push(wall)).replace(gravity=(G, 0, 0)), end=20, step=2)
    assert result["s.position"][-1] == pytest.approx(0.5 - 1e-4, abs=1e-6)


@pytest.mark.slow
def test_no_peak_is_below_a_sample():
    model = mbd.Model(
        bodies=[block("a", 1, X), block("b", 2, (2, 0, 0))],
        joints=[
            pin("s", "ground", "a", friction=mbd.Friction(static=0.2, radius=0.05)),
            pin("t", "a", "b", X),
        ],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=4, step=0.001)
    for name in result:
        found = result.summary.of(name)
        assert found.min <= result[name].min() and result[name].max() <= found.max
