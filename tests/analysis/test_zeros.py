"""Setting a joint gives the loads that driving it there does: each law keeps its zero."""

import numpy as np
import pytest
from symbolic.agreement import misses

import freecad_mbd as mbd

ANGLE = np.pi / 6
TIP = 0.25 * np.array([np.cos(ANGLE), np.sin(ANGLE)])  # x and z
STRUT = TIP - (0.02, -0.06)
THRUST = 390 * (1 - 0.25 * (np.hypot(*STRUT) - np.hypot(0.23, 0.06)) / 0.07)
ENDS = {"bodies": ("ground", "lid"), "points": ((0.02, 0, -0.06), (0.25, 0, 0))}
PUSH = {"body": "lid", "point": (0.25, 0, 0), "vector": (0, 0, 1), "magnitude": "-100 N/m * x"}
MOUNT = {"bodies": ("ground", "lid"), "point": (0.25, 0, 0), "axis": (0, 1, 0)}


def held_at(load, *angles):
    hinge = mbd.Revolute("hinge", bodies=("ground", "lid"), point=(0, 0, 0), axis=(0, -1, 0))
    lid = mbd.Body("lid", mass=1, inertia=np.eye(3))
    model = mbd.Model(analysis="static", step=1, bodies=[lid], joints=[hinge], forces=[load])
    for angle in angles:
        model = mbd.set_joints(model, {"hinge": angle})
    return model


@pytest.mark.parametrize(
    ("load", "torque"),
    [
        (
            mbd.Actuator(**ENDS, force="390 N * (1 - 0.25 * x / 70 mm)"),
            -THRUST * (TIP[0] * STRUT[1] - TIP[1] * STRUT[0]) / np.hypot(*STRUT),
        ),
        (mbd.Force(**PUSH), 100 * TIP[1] * TIP[0]),
        (mbd.Force(**PUSH, follows=True), 100 * TIP[1] * 0.25),
        (mbd.Bushing(**MOUNT, radial_stiffness=100), 100 * 0.25 * TIP[1]),
        (mbd.Bushing(**MOUNT, twist_stiffness=7), 7 * ANGLE),
        (mbd.Bushing(**MOUNT | {"bodies": ("lid", "ground")}, twist_stiffness=7), 7 * ANGLE),
    ],
)
def test_the_torque_that_holds_a_lid_open(load, torque):
    model = held_at(load, -0.2, ANGLE)
    held = model.with_joint("hinge", drive=mbd.Drive(position="0"))
    assert mbd.simulate(held)["hinge.effort"][-1] == pytest.approx(torque)
    assert not model.warnings


@pytest.mark.slow
def test_the_equations_have_the_same_zeros(tmp_path):
    for load in (
        mbd.Bushing(**MOUNT, radial_stiffness=100, twist_stiffness=7),
        mbd.Actuator(**ENDS, force="1000 N/m * x"),
        mbd.Force(**PUSH, follows=True),
    ):
        assert max(misses(held_at(load, ANGLE).replace(analysis="dynamic"), tmp_path).values()) < 1e-9
