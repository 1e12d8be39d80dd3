"""Sites that come to rest together are decided together."""

import cmath
import itertools
import math

import numpy as np
import pytest
from engine.random_mechanisms.checker import violations
from mechanisms import DOWN, ORIGIN, G, Y, Z, pin

import freecad_mbd as mbd
from freecad_mbd.engine import stall_detection
from freecad_mbd.kernels.nonsmooth import stick_slip

pytestmark = pytest.mark.slow


def skid_steered_cart(compliance):
    frame = mbd.Body("frame", mass=10, com=(0, 0, 0.1), inertia=np.diag([0.2, 0.4, 0.5]))
    bodies, joints, forces, contacts = [frame], [], [], []
    floor = {"plane_point": ORIGIN, "plane_normal": Z, "friction": mbd.Friction(static=0.4)}
    for i, (x, y) in enumerate(itertools.product((0.2, -0.2), repeat=2)):
        wheel, hub = f"wheel{i}", {"point": (x, y, 0.1), "axis": Y}
        bodies.append(mbd.Body(wheel, mass=1, com=hub["point"], inertia=np.diag([0.003, 0.005, 0.003])))
        joints.append(mbd.Revolute(f"axle{i}", bodies=("frame", wheel), **hub))
        forces.append(mbd.Effort(joint=f"axle{i}", effort=1.1 if y > 0 else -0.6))
        contacts.append(
            mbd.CirclePlane(f"tyre{i}", body=wheel, radius=0.1, compliance=compliance, **hub, **floor)
        )
    return mbd.Model(bodies=bodies, joints=joints, forces=forces, contacts=contacts, gravity=(0, 0, -G))


def test_a_cart_on_compliant_wheels_settles_to_rolling():
    model = skid_steered_cart(mbd.Compliance(stiffness=2e5, damping=500))
    result = mbd.simulate(model, end=2)
    radius = 0.1 - 14 * G / 4 / 2e5
    acceleration = 2 * (1.1 - 0.6) / radius / (14 + 4 * 0.005 / radius**2)
    assert result["frame.speed"][-1] == pytest.approx(2 * acceleration, rel=1e-3)
    assert all(result[f"tyre{i}.stuck"][result.time > 0.2].all() for i in range(4))
    assert len(result.events) < 50
    assert not violations(model, result)


def test_sites_that_do_chatter_end_the_run_and_are_named(monkeypatch):
    monkeypatch.setenv("FREECAD_MBD_INTERPRET", "1")
    monkeypatch.setattr(stick_slip, "stop_disturbed_sites", lambda w: False)
    monkeypatch.setattr(stall_detection, "MOST_CHATTER", 20)
    with pytest.raises(mbd.SolveError, match=r"'tyre\d' cannot settle on sticking") as failure:
        mbd.simulate(skid_steered_cart(mbd.Compliance(stiffness=2e5, damping=500)), end=2)
    assert "mass" not in str(failure.value)


def meeting(first, reach, second, other_reach):
    """Where two links meet, on the left of the line from one's end to the other's."""
    span = abs(second - first)
    turn = math.acos((reach**2 + span**2 - other_reach**2) / (2 * reach * span))
    return first + (second - first) / span * cmath.rect(reach, turn)


def jansen_leg(angle):
    """Each link's pins, as complex numbers in mm from the crank's axle."""
    hip, tip = -38 - 7.8j, cmath.rect(15, angle)
    top, low = meeting(hip, 41.5, tip, 50), meeting(tip, 61.9, hip, 39.3)
    back = meeting(hip, 40.1, top, 55.8)
    knee = meeting(low, 36.7, back, 39.4)
    return {
        "frame": (0, hip),
        "crank": (0, tip),
        "upper": (tip, top),
        "lower": (tip, low),
        "thigh": (hip, top, back),
        "shin": (back, knee),
        "stay": (hip, low),
        "shoe": (low, knee),
    }


def walker(angle):
    """It trots on four of Jansen's legs, cut off at their lowest pins. The cranks turn once a second."""
    bodies = [mbd.Body("frame", mass=0.5, com=(-0.14, -0.006, 0), inertia=np.diag([0.004, 0.01, 0.008]))]
    joints, toes = [], {}
    for i, (x, z) in enumerate(itertools.product((0, -0.2), (0.06, -0.06))):
        first_at = {}
        for link, pins in jansen_leg(angle + math.pi * (i in (1, 2))).items():
            name = link if link == "frame" else f"{link}{i}"
            points = [(x + point.real / 1000, point.imag / 1000, z) for point in pins]
            if link != "frame":
                bodies.append(mbd.Body(name, mass=0.008, com=np.mean(points, 0), inertia=2e-6 * np.eye(3)))
            for point in points:
                if (other := first_at.setdefault(point, name)) != name:
                    drive = mbd.Drive(velocity=-math.tau) if link == "crank" else None
                    joints.append(pin(f"pin{len(joints)}", other, name, point, drive=drive))
        toes[name] = points[0]
    floor = {"plane_point": (0, min(toe[1] for toe in toes.values()) - 0.006, 0), "plane_normal": Y}
    contacts = [
        mbd.SpherePlane(
            f"toe{i}", body=shoe, point=toe, radius=0.006, friction=mbd.Friction(static=0.8), **floor
        )
        for i, (shoe, toe) in enumerate(toes.items())
    ]
    return mbd.Model(bodies=bodies, joints=joints, contacts=contacts, gravity=DOWN)


@pytest.mark.parametrize("angle", [0, 1.5])
def test_a_walker_whose_feet_stop_together_walks_on_as_its_mirror_image_does(angle):
    model = walker(angle)
    result, mirrored = (mbd.simulate(each, end=1) for each in (model, walker(angle + math.pi)))
    assert not violations(model, result)
    assert len(result.events) < 600
    assert result["frame.x"][-1] > result["frame.x"][0] + 0.03
    assert result["frame.x"] == pytest.approx(mirrored["frame.x"], abs=1e-5)
    assert result["frame.z"] == pytest.approx(-mirrored["frame.z"], abs=1e-5)
