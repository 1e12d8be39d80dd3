"""Exported URDF has the model's dynamics, for our own reader and for Pinocchio."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from export_cases import COUPLINGS, JOINTS, PAIR, RADII, SKEW, arm, loop, lump, model_of, on_arm
from mechanisms import Y, pin
from peers import ask_peer, robots_folder

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import starting_state

PINOCCHIO = Path(__file__).parent / "pinocchio_robot.py"
CASES = {
    **{
        f"{kind.type}{' reversed' * way}": on_arm(kind, way, **more).with_joint(
            "elbow", initial_velocity=None
        )
        for kind, more in JOINTS.items()
        for way in (0, 1)
    },
    **{name: model.replace(forces=()) for name, model in COUPLINGS.items()},
    "damped": arm(
        mbd.TorsionSpring(joint="shoulder", damping=0.2), friction=mbd.Friction(viscous=0.1, effort=0.05)
    ),
    "stopped": arm().with_joint("shoulder", limits=mbd.Limits(max=0.5)),
    "seized": arm().with_joint(
        "shoulder", limits=mbd.Limits(min=0.5, max=0.5), initial=0.5, initial_velocity=None
    ),
    "payload": arm(mbd.Payload(body="fore", point=(0.7, 0.1, 0), mass=2)),
    "floating": arm().replace(joints=arm().joints[1:]),
}


def joint_tag(path, name):
    return next(tag for tag in ElementTree.parse(path).getroot().findall("joint") if tag.get("name") == name)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_read_back_it_moves_the_same(tmp_path, name):
    model = CASES[name].replace(gravity=(1, -5, -8))
    again = mbd.load(mbd.export(model, tmp_path / "robot.urdf").path).replace(gravity=model.gravity)
    ours, theirs = (mbd.simulate(own, 0.2, 0.05, 1e-10) for own in (model, again))
    for body in model.bodies:
        assert theirs.displacements(body.name) == pytest.approx(ours.displacements(body.name), abs=1e-7)


@pytest.mark.parametrize(
    "name", ["revolute reversed", "screw reversed", "cylindrical", "gear on a carrier", "rack"]
)
def test_pinocchio_finds_the_same_accelerations(tmp_path, name):
    """Away from the pose at time zero and in motion, so that zeros and signs count."""
    model, chance = CASES[name], np.random.default_rng(2)
    path = mbd.export(model, tmp_path / "robot.urdf").path
    moving = [tag for tag in ElementTree.parse(path).getroot().findall("joint") if tag.get("type") != "fixed"]
    names = [tag.get("name") for tag in moving if tag.find("mimic") is None]
    efforts = [
        mbd.Effort(joint=own.partition(".")[0], freedom=own.partition(".")[2] or None, effort=effort)
        for own, effort in zip(names, chance.uniform(-0.3, 0.3, len(names)), strict=True)
    ]
    run = mbd.simulate(model.replace(forces=efforts), 0.2, 0.1, 1e-11)

    def channel(name, quantity):
        joint, dot, freedom = name.partition(".")
        return run[f"{joint}.{quantity}{dot}{freedom}"]

    q, v, a = ([channel(own, what)[-1] for own in names] for what in ("position", "velocity", "acceleration"))
    q = np.subtract(q, [channel(own, "position")[0] for own in names])
    tau = [effort.effort for effort in efforts]
    answer = ask_peer(PINOCCHIO, {"path": path, "names": names, "q": q, "v": v, "a": a, "tau": tau})
    assert answer["forward"] == pytest.approx(a, rel=1e-8, abs=1e-8)
    assert answer["inverse"] == pytest.approx(tau, abs=1e-9)


def test_limits_count_from_the_starting_pose_and_carry_the_ratings(tmp_path):
    motor = mbd.Motor(joint="elbow", stall_torque=0.5, no_load_speed=300, ratio=-100)
    written = mbd.export(arm(motor, limits=mbd.Limits(min=-1.0, max=0.5)), tmp_path / "arm.urdf")
    limit = {key: float(value) for key, value in joint_tag(written.path, "elbow").find("limit").items()}
    assert limit == pytest.approx({"lower": -0.3, "upper": 1.2, "effort": 50, "velocity": 3})
    assert joint_tag(written.path, "shoulder").get("type") == "continuous"
    assert any("'elbow' counts from the starting pose" in note for note in written.notes)


def test_a_loop_is_refused_or_else_named(tmp_path):
    with pytest.raises(mbd.InputError, match=r"Cannot export 'c': URDF cannot close a loop.*\.xml"):
        mbd.export(loop(), tmp_path / "bars.urdf")
    assert not list(tmp_path.iterdir())
    written = mbd.export(loop(), tmp_path / "bars.urdf", drop_joints=True)
    note = "Joint 'c': left out, since URDF cannot close a loop."
    assert note in written.notes and note in written.path.read_text("utf-8")


@pytest.mark.parametrize(("point", "is_idle"), [((0, 0.3, 0), True), ((0.01, 0.3, 0), False)])
def test_a_second_hinge_on_the_same_axis_is_no_loop(tmp_path, point, is_idle):
    model = arm().replace(joints=[*arm().joints, pin("second", "upper", "ground", point, Y)])
    notes = mbd.export(model, tmp_path / "door.urdf", drop_joints=not is_idle).notes
    assert (
        "Joint 'second': left out, since the other joints already hold all that it does." in notes
    ) == is_idle


def test_a_differential_is_refused(tmp_path):
    joints = [
        pin("sun", "ground", "a"),
        pin("turn", "ground", "carrier"),
        pin("planet", "carrier", "b", (0.3, 0, 0)),
    ]
    model = model_of(
        [lump(name, SKEW) for name in ("a", "b", "carrier")], [*joints, mbd.Gear("mesh", **PAIR, **RADII)]
    )
    with pytest.raises(mbd.InputError, match="'mesh': URDF can only make a joint mimic one other"):
        mbd.export(model, tmp_path / "train.urdf")
    ring = mbd.Gear("ring", **PAIR | {"bodies": ("ground", "b")}, radius=-0.5, radius2=0.2)
    path = mbd.export(model.replace(joints=[*model.joints, ring]), tmp_path / "train.urdf").path
    mimic = joint_tag(path, "turn").find("mimic")
    assert (mimic.get("joint"), float(mimic.get("multiplier"))) == ("sun", pytest.approx(0.1 / (0.1 + 0.5)))


def test_a_robot_keeps_its_meshes_and_its_dynamics(tmp_path):
    source = robots_folder() / "ur_description/urdf/ur5_robot.urdf"
    written = mbd.export(source, tmp_path / "ur5.urdf")
    old, new = (starting_state(mbd.load(path)) for path in (source, written.path))
    for body in old.model.bodies:
        assert new.body(body.name).acceleration == pytest.approx(old.body(body.name).acceleration, abs=1e-10)
    assert new.model.joint("elbow_joint").limits == old.model.joint("elbow_joint").limits
    assert sum(mesh.stat().st_size for mesh in written.meshes) > 1e6
    assert {probe.name for probe in new.model.probes} == {probe.name for probe in old.model.probes}
