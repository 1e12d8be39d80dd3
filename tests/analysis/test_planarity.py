"""Planar kinematics and planar dynamics, and the reactions that a 2D analysis misses."""

import math

import numpy as np
import pytest
from diagrams.problems import disc_in_drum, skidding_ring, towed_boat, whirling_bar
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, bar, block, four_bar, moved, pin, random_placement, slider

import freecad_mbd as mbd

SPIN = mbd.Drive(velocity=50)


def rotor(product, joints):
    body = mbd.Body("rotor", mass=5, inertia=[[0.04, 0, -product], [0, 0.04, 0], [-product, 0, 0.05]])
    return mbd.Model(bodies=[body], joints=joints)


def test_a_linkage_is_planar_wherever_it_lies():
    R, shift = random_placement(3)
    found = mbd.planarity(moved(four_bar(gravity=DOWN), R, shift))
    assert found.kinematics and found.dynamics and not found.reasons and not found.missed
    assert abs(np.dot(found.normal, R @ Z)) == pytest.approx(1)
    assert mbd.planarity(disc_in_drum()).dynamics


def test_the_whirling_bar_moves_in_a_plane_only_while_its_tip_is_down():
    m, L, b, W = 1.5, 0.6, 0.7, 3.0
    found = mbd.planarity(whirling_bar(m, L, b, W))
    assert (found.kinematics, found.dynamics, found.normal) == (True, False, (0, 0, 1))
    assert "principal axis" in dict(found.reasons)["bar"] and "'bar'" in found.verdict
    assert {own.name for own in found.missed} == {"spin", "hinge", "tip"}
    assert found.missed[2].force == pytest.approx((0, 0, m * G / 2 - m * L * W * W * math.cos(b) / 3))
    assert not mbd.planarity(whirling_bar(m, L, b, 1.01 * math.sqrt(1.5 * G / L / math.cos(b)))).kinematics


def test_a_run_that_leaves_the_plane_is_noted():
    model = whirling_bar().with_joint("spin", drive=mbd.Drive(position="5.5 * t + t^2"))
    result = mbd.simulate(model, end=0.15, step=0.01)
    lift_off = (math.sqrt(1.5 * G / 0.6 / math.cos(0.7)) - 5.5) / 2
    assert f"left the plane by {math.ceil(100 * lift_off) / 100:g} s" in str(mbd.planarity(model, result))
    assert not mbd.planarity(model, result, 0.15).kinematics


def test_an_unbalanced_rotor_tilts_its_bearing():
    found = mbd.planarity(rotor(0.01, [pin("bearing", "ground", "rotor", drive=SPIN)]))
    assert found.kinematics and not found.dynamics and [name for name, _ in found.reasons] == ["rotor"]
    ((name, words, force, moment),) = found.missed
    assert (name, words) == ("bearing", "tilting moment")
    assert moment == pytest.approx((0, -0.01 * 50**2, 0), abs=1e-9) and force == pytest.approx(
        ORIGIN, abs=1e-9
    )
    assert mbd.planarity(rotor(0, [pin("bearing", "ground", "rotor", drive=SPIN)])).dynamics


def test_two_bearings_take_it_as_opposite_forces_and_are_named_even_at_rest():
    ends = [
        mbd.Spherical("front", bodies=("ground", "rotor"), point=(0, 0, 0.1)),
        mbd.PointOnLine("back", bodies=("ground", "rotor"), point=(0, 0, -0.1), axis=Z),
    ]
    model = rotor(0.01, ends)
    assert [own[:2] for own in mbd.planarity(model).missed] == [(j.name, "force in the plane") for j in ends]
    spinning = model.replace(bodies=[model.bodies[0].replace(angular_velocity=(0, 0, 50))])
    forces = [own.force[0] for own in mbd.planarity(spinning).missed]
    assert forces == pytest.approx([-0.01 * 50**2 / 0.2, 0.01 * 50**2 / 0.2])


def test_parts_that_are_fixed_together_are_one_rotor():
    weights = [block("near", 1, (0.1, 0, 0.2)), block("far", 1, (-0.1, 0, -0.2))]
    joints = [
        pin("bearing", "ground", "near", drive=SPIN),
        mbd.Fixed("shaft", bodies=("near", "far"), point=ORIGIN),
    ]
    found = mbd.planarity(mbd.Model(bodies=weights, joints=joints))
    assert not found.dynamics and found.missed[0].moment[1] == pytest.approx(-2 * 0.1 * 0.2 * 50**2)


def test_products_of_inertia_do_not_matter_to_a_body_that_never_turns():
    assert mbd.planarity(rotor(0.01, [slider("guide", "ground", "rotor")]).replace(gravity=DOWN)).dynamics


@pytest.mark.slow
def test_loads_across_the_plane_are_named_even_while_they_are_zero():
    found = mbd.planarity(towed_boat().replace(gravity=(0, 0, -G)))
    assert found.kinematics and [name for name, _ in found.reasons] == ["gravity"]
    assert {own.name: own.force[2] for own in found.missed} == pytest.approx(
        {"course": 22 * G, "sway": 2 * G, "yaw": 2 * G}
    )
    for load in (
        mbd.Force("gust", body="boat", point=ORIGIN, vector=Z, magnitude="sin(t)"),
        mbd.Force("gust", body="boat", point=Z, vector=X),
        mbd.Torque("gust", body="boat", vector=X),
    ):
        assert [name for name, _ in mbd.planarity(towed_boat().replace(forces=[load])).reasons] == ["gust"]


def test_a_free_body_is_planar_only_by_symmetry():
    ring = skidding_ring()
    found = mbd.planarity(ring)
    assert found.dynamics and found.normal == (0, 0, 1) and "No constraint keeps 'ring'" in str(found)
    wobbling = ring.replace(bodies=[ring.bodies[0].replace(angular_velocity=(1, 0, -1))])
    assert not mbd.planarity(wobbling).kinematics
    gust = mbd.Force("gust", body="ring", point=ORIGIN, vector=Z, magnitude="t^3")
    assert not mbd.planarity(ring.replace(forces=[gust])).kinematics


def test_a_drive_that_will_leave_the_plane_counts_and_one_that_holds_does_not():
    joints = [pin("slew", "ground", "base", axis=Y), pin("lift", "base", "arm", drive=mbd.Drive(velocity=1))]
    arm = mbd.Model(bodies=[block("base", 1), bar("arm", ORIGIN, X, 1)], joints=joints)
    assert not mbd.planarity(arm.with_joint("slew", drive=mbd.Drive(position="t^3"))).kinematics
    assert mbd.planarity(arm.with_joint("slew", drive=mbd.Drive(velocity=0))).dynamics
