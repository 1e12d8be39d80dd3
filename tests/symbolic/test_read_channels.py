"""Laws that read channels, in symbols."""

import pytest
from mechanisms import DOWN, ORIGIN, X, Y, bar, block, pin, slider_crank
from symbolic.agreement import misses

import freecad_mbd as mbd


def test_in_a_loop(tmp_path):
    gas = mbd.Table([0, 1, 2], [0, 90, 0], of="main.position", outside="repeat")
    forces = [
        mbd.Effort(joint="bore", effort=gas),
        mbd.Torque(
            body="rod", vector=(0, 0, 1), magnitude="bore.position - rod.y + piston.vx * wrist.position"
        ),
        mbd.Servo(
            joint="main", target="elbow.position - piston.x", proportional=2, derivative=0.1, integral=1
        ),
    ]
    model = slider_crank(0.6, (1, 1, 2), forces=forces).with_joint("main", initial_velocity=4.0)
    assert max(misses(model, tmp_path).values()) < 1e-6


@pytest.mark.slow
def test_in_space(tmp_path):
    read = "spot.z spot.speed tip.wx tip.vy spring.length spring.velocity thrust.travel thrust.velocity"
    law = " + ".join(
        f"{i} * {name}" for i, name in enumerate([*read.split(), "air.speed", "twist.velocity"], start=1)
    )
    model = mbd.Model(
        bodies=[bar("arm", ORIGIN, (0.5, 0), 1), block("tip", 1, (1, 0))],
        joints=[
            pin("post", "ground", "arm", axis=Y, initial_velocity=2.0),
            pin("hinge", "arm", "tip", (0.5, 0), initial_velocity=1.0),
        ],
        forces=[
            mbd.Effort(joint="hinge", effort=f"0.1 * ({law})"),
            mbd.SpringDamper("spring", bodies=("ground", "tip"), points=((0, 1, 0), (1, 0, 0)), stiffness=5),
            mbd.Force("thrust", body="tip", point=(1, 0, 0), vector=Y, follows=True),
            mbd.Torque("twist", body="tip", vector=Y),
            mbd.Drag("air", body="tip", point=(1, 0, 0), damping=0.1, flow=X),
        ],
        probes=[mbd.Probe("spot", body="tip", point=(1, 0.1, 0.2))],
        gravity=DOWN,
    )
    assert max(misses(model, tmp_path).values()) < 1e-6


def test_a_quaternion_is_refused():
    model = slider_crank(0.6, forces=[mbd.Effort("gas", joint="bore", effort="crank.qz")])
    with pytest.raises(
        mbd.InputError, match=r"Force 'gas': its law reads 'crank\.qz', which cannot be written"
    ):
        mbd.equations(model)
