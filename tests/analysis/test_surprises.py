"""What was probably not meant is said in the verdict, and plain textbook cases raise no alarm."""

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd.analysis.locking import with_locks
from freecad_mbd.analysis.surprises import find_surprises
from freecad_mbd.cli import main
from freecad_mbd.model.overrides import with_friction

ORIGIN, X, Y, Z = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)
DOWN, SLOWLY = (0, 0, -9.81), mbd.Drive(velocity=0.1)


def body(name, com, **more):
    return mbd.Body(name, mass=1, com=com, inertia=0.01 * np.eye(3), **more)


def pendulum(axis, com=(0.5, 0, 0), **joint):
    hinge = mbd.Revolute("hinge", bodies=("ground", "bar"), point=ORIGIN, axis=axis, **joint)
    return mbd.Model(bodies=[body("bar", com)], joints=[hinge], gravity=DOWN)


def arm(*forces, com=(1.5, 0, 0), drive=SLOWLY, **elbow):
    one = pendulum(Y, drive=drive)
    joint = mbd.Revolute("elbow", bodies=("bar", "fore"), point=X, axis=Y, **elbow)
    return one.replace(bodies=[*one.bodies, body("fore", com)], joints=[*one.joints, joint], forces=forces)


def with_loose_pair(**first):
    one, pair = pendulum(Y), [body("motor", (0, 1, 0), **first), body("shaft", (0.2, 1, 0))]
    joint = mbd.Revolute("bearing", bodies=("motor", "shaft"), point=(0, 1, 0), axis=X)
    return one.replace(bodies=[*one.bodies, *pair], joints=[*one.joints, joint])


def ball(*contacts, **motion):
    return mbd.Model(bodies=[body("ball", (0, 0, 0.3), **motion)], contacts=contacts, gravity=DOWN)


def floor(**law):
    return mbd.SpherePlane(
        "floor", body="ball", point=(0, 0, 0.3), radius=0.1, plane_point=ORIGIN, plane_normal=Z, **law
    )


def surprises(model):
    result = mbd.simulate(model, end=0.4, step=0.02, tolerance=1e-5)
    found = find_surprises(model, result)
    assert result.surprises == [surprise.text for surprise in found]
    return found


UNSURPRISING = {
    "pendulum": pendulum(Y),
    "driven pendulum": pendulum(Y, drive=SLOWLY),
    "turntable": pendulum(Z, com=(0, 0, 0.1), drive=SLOWLY),
    "no gravity": pendulum(Z).replace(gravity=ORIGIN),
    "double pendulum": arm(drive=None),
    "hanging load": arm(com=(1, 0, -0.5)),
    "sprung elbow": arm(mbd.TorsionSpring(joint="elbow", stiffness=1)),
    "elbow that friction holds": arm(friction=mbd.Friction(static=2, radius=0.5)),
    "elbow that is let go": arm(drive=SLOWLY, initial_velocity=1),
    "law that starts where the joint does": pendulum(Y, drive=mbd.Drive(position="0.5 + t"), initial=0.5),
    "absolute law": pendulum(Y, drive=mbd.Drive(position="0.5 + t", absolute=True)),
    "speed as a law": pendulum(Y, drive=mbd.Drive(position="6 rpm")),
    "dropped ball": ball(),
    "thrown ball": ball(velocity=(3, 0, 3)),
    "thrown pair": with_loose_pair(velocity=(1, 0, 0)),
    "soft landing": ball(floor(compliance=mbd.Compliance(stiffness=1e3))),
}


@pytest.mark.parametrize("case", UNSURPRISING)
def test_no_false_alarm(case):
    assert surprises(UNSURPRISING[case]) == []


def test_gravity_along_every_hinge():
    (found,) = surprises(pendulum(Z))
    assert "Gravity points along every hinge" in found.text and "--gravity -Y" in found.text
    assert found.gravity == (0, -9.81, 0)
    assert surprises(pendulum(Z).replace(gravity=found.gravity)) == []


@pytest.mark.parametrize(
    "model",
    [
        arm(),
        arm(com=(1.05, 0, 0.3)),
        arm(mbd.Servo(joint="hinge", target=0, proportional=300, derivative=30), drive=None),
    ],
    ids=["level", "nearly upright", "servo"],
)
def test_a_joint_that_collapses_while_another_is_driven(model):
    (found,) = surprises(model)
    assert "Nothing drives or holds 'elbow'" in found.text and '--lock "elbow"' in found.text
    assert found.locks == (("elbow", "turn"),)
    assert surprises(with_locks(model, "others")) == []


def test_a_sub_assembly_in_free_fall():
    (found,) = surprises(with_loose_pair())
    assert "'motor' and 'shaft' are in free fall" in found.text and "Ground one" in found.text


@pytest.mark.parametrize(
    ("model", "place", "remedy"),
    [
        (ball(floor()), "in 'floor'", "compliance"),
        (pendulum(Y, limits=mbd.Limits(max=0.5)), "in 'hinge'", "spring"),
        (pendulum(Y, drive=mbd.Drive(position="min(t, 0.2)")), "changes speed at once", "smooth"),
    ],
)
def test_peaks_that_leave_out_impacts(model, place, remedy):
    (found,) = surprises(model)
    assert "peaks leave out" in found.text and place in found.text and remedy in found.remedy


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
def test_it_stands_in_every_verdict(analysis, tmp_path, capsys):
    model = pendulum(Z, drive=SLOWLY).replace(analysis=analysis, step=0.5)
    result = mbd.simulate(model)
    result.save(tmp_path / "result.npz")
    mbd.save(model, tmp_path / "model.json")
    assert main(["run", str(tmp_path / "model.json")]) == 0
    for text in (str(result), str(mbd.Result.load(tmp_path / "result.npz")), capsys.readouterr().out):
        assert text.splitlines()[1].startswith("Gravity points along every hinge")


@pytest.mark.slow
def test_it_stands_at_the_top_of_the_report(tmp_path):
    mbd.report(pendulum(Z).replace(step=0.5), tmp_path / "report.html")
    verdict = (tmp_path / "report.html").read_text(encoding="utf-8").split('<p class="doubtful">')[1]
    assert "Gravity points along every hinge" in verdict.split("</p>")[0]


def test_a_joint_that_collapses_in_statics():
    assert "Nothing drives or holds 'elbow'" in mbd.simulate(arm(), analysis="static", step=0.5).surprises[0]


def test_hold_says_why_it_needs_no_friction():
    assert str(mbd.hold(pendulum(Z), travel=False)).splitlines()[1].startswith("Gravity points along every")
    assert mbd.hold(pendulum(Y), travel=False).surprises == []


@pytest.mark.parametrize("law", ["30 deg", "cos(t)"])
def test_a_drive_that_does_not_start_at_zero(law):
    (found,) = surprises(pendulum(Y, drive=mbd.Drive(position=law)))
    assert "'hinge' is not 0 at time 0" in found.finding and "--set" in found.remedy


def test_a_radius_that_nothing_tells():
    model = with_friction(pendulum(Y), 0.1)
    (found,) = surprises(model)
    assert "'hinge', so 5 mm is assumed" in found.finding and found.remedy == "Give friction a radius."
    assert mbd.hold(model, travel=False).surprises == [found.text]
    assert surprises(model.with_joint("hinge", friction=mbd.Friction(static=0.1, radius=0.01))) == []


def test_friction_in_a_joint_that_cannot_rub():
    level = mbd.Parallel(
        "level", bodies=("ground", "ball"), point=ORIGIN, axis=Z, friction=mbd.Friction(static=1)
    )
    (found,) = surprises(ball().replace(joints=[level], gravity=ORIGIN))
    assert "Friction is ignored in 'level'" in found.finding


@pytest.mark.parametrize(
    ("law", "is_left_out"),
    [("0.1 * t^2", True), ("0.1 * max(t - 0.1, 0)^2", True), ("10 * t^3", False), ("t", False)],
)
def test_a_peak_that_leaves_out_the_break_away(law, is_left_out):
    """Starting takes 4.9 N, and sliding 2 N. The third law ends at 26 N, and the last is never at rest."""
    friction, drive = mbd.Friction(static=0.5, kinetic=0.2), mbd.Drive(position=law)
    way = mbd.Prismatic(
        "way", bodies=("ground", "ball"), point=ORIGIN, axis=X, friction=friction, drive=drive
    )
    found = surprises(ball().replace(joints=[way]))
    assert ["'way' leaves out the break-away" in surprise.finding for surprise in found] == [
        True
    ] * is_left_out


def test_they_lead_the_warnings_of_a_sweep():
    model = pendulum(Z, drive=SLOWLY).replace(step=0.5)
    found = mbd.sweep(model, {"bar.mass": [1, 2]}, "max(hinge.effort)", workers=1)
    assert found.warnings[0].startswith("Gravity points along every hinge")


@pytest.mark.parametrize("given", [{"angular_velocity": (0, 10, 0)}, {"velocity": (0, 0, -5)}])
def test_a_hinged_bar_starts_with_the_one_velocity_that_it_is_given(given):
    result = mbd.simulate(pendulum(Y).replace(bodies=[body("bar", (0.5, 0, 0), **given)]), end=0.01)
    assert result["hinge.velocity"][0] == pytest.approx(10, rel=1e-12) and not result.surprises


def test_a_bodys_velocity_holds_beside_a_joints():
    model = arm(drive=None).with_joint("hinge", initial_velocity=2)
    model = model.replace(bodies=[model.bodies[0], body("fore", (1.5, 0, 0), angular_velocity=(0, 7, 0))])
    result = mbd.simulate(model, end=0.01)
    assert [result[f"{name}.velocity"][0] for name in ("hinge", "elbow")] == pytest.approx([2, 5])


def test_a_starting_velocity_that_the_joints_do_not_allow():
    model = pendulum(Y).replace(bodies=[body("bar", (0.5, 0, 0), velocity=(5, 0, -5))])
    result = mbd.simulate(model, end=0.01)
    assert result["hinge.velocity"][0] == pytest.approx(0.5 * 5 / 0.26)  # it keeps its angular momentum
    assert len(result.surprises) == 1 and "velocity of 'bar' does not fit" in result.surprises[0]
