"""The `ground` channels hold all that the mechanism puts on the ground, and nothing else."""

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    bar,
    block,
    four_bar,
    moved,
    pin,
    random_placement,
    slider,
    vectors,
    with_friction,
)

import freecad_mbd as mbd


def on_ground(result):
    return np.hstack([vectors(result, "ground.force."), vectors(result, "ground.moment.")])


@pytest.mark.parametrize("analysis", ["dynamic", "static"])
def test_it_is_the_sum_over_redundant_joints_with_friction_and_a_drive(analysis):
    model = with_friction(four_bar(gravity=DOWN), 0.1)
    model = moved(model.with_joint(model.joints[0].name, drive=mbd.Drive(velocity=9.0)), *random_placement(2))
    result = mbd.simulate(model, end=0.1, step=0.02, analysis=analysis)
    total = 0
    for joint in (joint for joint in model.joints if "ground" in joint.bodies):
        force, moment = (vectors(result, f"{joint.name}.{load}.") for load in ("force", "moment"))
        total += np.hstack([force, moment + np.cross(joint.point, force)]) * (
            -1 if joint.bodies[0] == "ground" else 1
        )
    assert on_ground(result) == pytest.approx(total, abs=1e-9)
    assert result["ground.moment"] == pytest.approx(np.linalg.norm(total[:, 3:], axis=1))
    assert result.undetermined
    assert not any(name.startswith("ground.") for name in result.undetermined)


def test_loads_from_outside_count_only_as_far_as_they_are_passed_on():
    forces = [
        mbd.Force(body="cart", point=(0, 1, 0), vector=(7, -5, 0)),
        mbd.Drag(body="cart", point=(0, 1, 0), damping=2, flow=(1, 0, 1)),
        mbd.Torque(body="cart", vector=(0, 3, 0)),
    ]
    model = mbd.Model(
        bodies=[block("cart", 2, (0, 1)), block("stone", 5, (3, 3))],
        joints=[slider("rail", "ground", "cart", (0, 1))],
        forces=forces,
        gravity=DOWN,
    )
    result = mbd.simulate(model, step=0.25)
    force = [0, -5 - 2 * G, 2]
    assert vectors(result, "ground.force.") == pytest.approx(np.tile(force, (5, 1)), abs=1e-9)
    assert vectors(result, "ground.moment.") == pytest.approx(
        np.cross(vectors(result, "cart."), force) + 3 * np.array(Y), abs=1e-9
    )


def test_springs_bushings_efforts_paths_and_contacts_react_on_it():
    bodies = [block(name, 2, (x, 1)) for x, name in enumerate(("sprung", "mounted", "pushed", "led", "ball"))]
    model = mbd.Model(
        bodies=bodies,
        joints=[slider("rail", "ground", "pushed", (2, 1))],
        forces=[
            mbd.SpringDamper(
                "spring", bodies=("ground", "sprung"), points=((0, 2, 0), (0, 1, 0)), stiffness=50
            ),
            mbd.Bushing("mount", bodies=("mounted", "ground"), point=(1, 1, 0), axis=Y, axial_stiffness=50),
            mbd.Effort(joint="rail", effort=6),
        ],
        paths=[mbd.PathDrive("lead", body="led", point=(3, 1, 0), y="t^2")],
        contacts=[
            mbd.SpherePlane(body="ball", point=(4, 1, 0), radius=1, plane_point=ORIGIN, plane_normal=Y)
        ],
        gravity=DOWN,
    )
    result = mbd.simulate(model, step=0.25, tolerance=1e-9)
    t = result.time
    hung = -2 * G * (1 - np.cos(5 * t))
    assert result["ground.force.x"] == pytest.approx(-6)
    assert result["ground.force.y"] == pytest.approx(2 * hung - 6 * G - 4, abs=1e-6)
    assert result["ground.moment.z"] == pytest.approx(
        hung + 6 - 2 * G * (2 + 1.5 * t**2) - 6 * (G + 2) - 8 * G, abs=1e-6
    )


def test_its_peak_lies_between_the_samples():
    model = mbd.Model(bodies=[bar("rod", ORIGIN, X, 2)], joints=[pin("pin", "ground", "rod")], gravity=DOWN)
    assert mbd.simulate(model, step=1, tolerance=1e-9).peak("ground.force.y").value == pytest.approx(
        -5 * G, rel=1e-5
    )


@pytest.mark.parametrize("bodies", [("ground", "wheel"), ("wheel", "ground")])
@pytest.mark.parametrize("ratio", [1, 5])
def test_the_frame_feels_the_rotor_of_a_drive_or_a_motor(bodies, ratio):
    axis, own, rotor = np.array([0.6, 0, 0.8]), 0.01, 0.1
    wheel = mbd.Body("wheel", mass=2, inertia=own * np.eye(3))
    model = mbd.Model(bodies=[wheel], joints=[mbd.Revolute("pin", bodies=bodies, point=ORIGIN, axis=axis)])
    drive = mbd.Drive(position="5 * t^2", gearbox=mbd.Gearbox(ratio=ratio, rotor_inertia=rotor))
    motor = mbd.Motor(joint="pin", curve=10 * (own / ratio + rotor * ratio), ratio=ratio, rotor_inertia=rotor)
    # Both give 10 rad/s^2. With a ratio of 1, this is minus the effort.
    moment = -10 * (own + rotor * ratio) * axis * (1 if bodies[0] == "ground" else -1)
    for case in (model.with_joint("pin", drive=drive), model.replace(forces=[motor])):
        assert on_ground(mbd.simulate(case, step=1)) == pytest.approx(np.tile([0, 0, 0, *moment], (2, 1)))
    held = mbd.simulate(model.with_joint("pin", drive=drive), step=0.5, analysis="static")
    assert held["ground.moment"] == pytest.approx(0)
