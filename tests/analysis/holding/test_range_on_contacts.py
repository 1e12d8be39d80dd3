"""Ranges of travel and of effort where parts touch, against closed forms."""

import math

import numpy as np
import pytest
from analysis.holding import rigs
from analysis.statics.resting import ORIGIN, G, X, Y, Z, block, brick, cam_torque, eccentric_cam, rough
from analysis.statics.resting_solids import LYING, box_on_table, leaning_ladder, scene, solid, solid_cam
from pytest import approx
from scipy.optimize import brentq

import freecad_mbd as mbd

HELD = mbd.Drive(velocity=0.0)
BOTH = pytest.mark.parametrize(
    "has_solids", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["simple", "solids"]
)


@pytest.mark.slow
@pytest.mark.parametrize(("floor", "wall"), [(0.5, 0.0), (0.3, 0.4)])
@pytest.mark.parametrize("drawn", [0.4, 1.2])
def test_a_ladder_stands_from_its_least_angle_up_to_the_wall(floor, wall, drawn):
    found, least = (
        mbd.hold(rigs.ladder(drawn, floor, wall)).range,
        math.atan((1 - floor * wall) / (2 * floor)),
    )
    assert found.joint == "plane.turn"
    assert approx((drawn - math.pi / 2, drawn - least), abs=2e-6) in found.intervals


@pytest.mark.slow
def test_a_ladder_of_solids_slips_at_its_least_angle():
    """Its round foot bears 10 mm below its centre, which adds to the moment of the friction."""
    least = brentq(lambda angle: 0.5 * math.cos(angle) - 0.5 * (math.sin(angle) + 0.01), 0, 1.5)
    drawn = math.radians(60)
    assert mbd.hold(leaning_ladder(0.5)).range.current == approx(
        (least - drawn, math.pi / 2 - drawn), abs=2e-6
    )


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize(("height", "slope"), [(0.02, 0.5), (0.2, 0.2)], ids=["slides", "topples"])
def test_a_block_rides_a_tilting_table_up_to_its_steepest_slope(has_solids, height, slope):
    size = (0.04, 0.04, height)
    model = box_on_table(size=size) if has_solids else block(size=size)
    limits = mbd.Limits(min=-1, max=1)
    model = model.replace(
        bodies=[*model.bodies, brick("table", (0.2, 0.2, 0.01), ORIGIN)],
        joints=[
            mbd.Revolute("tilt", bodies=("ground", "table"), point=ORIGIN, axis=Y, drive=HELD, limits=limits)
        ],
        contacts=[contact.replace(other="table") for contact in model.contacts],
        solids=[each.replace(body=each.name) for each in model.solids],
    )
    found = mbd.hold(model, "tilt").range
    assert found.intervals == [approx((-math.atan(slope), math.atan(slope)), abs=2e-6)]
    assert found.searched == approx((-1, 1))
    assert "no joint" in mbd.hold(model).no_range


SLOPE, RUBBING = math.radians(10), math.atan(0.1)


def wedge(has_solids, **push):
    """It goes along X and lifts 1 kg."""
    joints = [
        mbd.Prismatic("push", bodies=("ground", "wedge"), point=ORIGIN, axis=X, **push),
        mbd.Prismatic("lift", bodies=("ground", "load"), point=ORIGIN, axis=Z),
    ]
    bodies = [brick(name, (0.1,) * 3, ORIGIN) for name in ("wedge", "load")]
    normal = np.array([math.sin(SLOPE), 0, math.cos(SLOPE)])
    if has_solids:
        ramp = solid("wedge", mbd.Shape.box(0.2, 0.05, 0.02), (-0.01 * normal).tolist(), axis=Y, angle=SLOPE)
        foot = solid("load", mbd.Shape.box(0.02, 0.02, 0.02), (0.01 * normal).tolist(), axis=Y, angle=SLOPE)
        return scene(bodies, [ramp, foot], 0.1, joints=joints)
    plane = {"plane_point": ORIGIN, "plane_normal": normal.tolist()}
    face = mbd.PointPlane("face", body="load", other="wedge", point=ORIGIN, friction=rough(0.1), **plane)
    return mbd.Model(bodies=bodies, joints=joints, contacts=[face], gravity=(0, 0, -G))


@BOTH
def test_a_wedge_on_a_spring_rests_where_the_force_is_within_its_band(has_solids):
    spring = mbd.Effort("spring", joint="push", effort="-100 * position")
    model = wedge(has_solids, limits=mbd.Limits(min=-0.05, max=0.05)).replace(forces=[spring])
    ends = -G * np.tan([SLOPE + RUBBING, SLOPE - RUBBING]) / 100
    assert mbd.hold(model).range.intervals == [approx(tuple(ends), abs=1e-7)]


@BOTH
def test_the_efforts_that_hold_a_wedge(has_solids):
    (effort,) = mbd.hold(wedge(has_solids, drive=HELD)).efforts
    assert (effort.least, effort.most) == approx(G * np.tan([SLOPE - RUBBING, SLOPE + RUBBING]), rel=1e-6)


def brake(has_solids, **axle):
    """A flat shoe lies on a drum of 50 mm radius, which has 1 kg at 20 mm below its axle.

    The shoe's pivot is 100 mm before the drum and 40 mm above its top. Its 0.5 kg are over the drum.
    """
    joints = [
        mbd.Revolute("axle", bodies=("ground", "drum"), point=ORIGIN, axis=Y, **axle),
        mbd.Revolute("pivot", bodies=("ground", "shoe"), point=(-0.1, 0, 0.09), axis=Y),
    ]
    bodies = [brick("drum", (0.1, 0.02, 0.1), (0, 0, -0.02)), brick("shoe", (0.1,) * 3, (0, 0, 0.06), 0.5)]
    if has_solids:
        drum = solid("drum", mbd.Shape.cylinder(0.05, 0.02), **LYING)
        shoe = solid("shoe", mbd.Shape.box(0.04, 0.03, 0.02), (0, 0, 0.06))
        return scene(bodies, [drum, shoe], 0.4, joints=joints)
    plane = {"plane_point": (0, 0, 0.05), "plane_normal": (0, 0, -1), "friction": rough(0.4)}
    lining = mbd.CirclePlane("lining", body="drum", other="shoe", point=ORIGIN, axis=Y, radius=0.05, **plane)
    return mbd.Model(bodies=bodies, joints=joints, contacts=[lining], gravity=(0, 0, -G))


# A drum that turns forward drags the shoe away from its pivot, which lifts it. Backward, it presses it on.
TRAILING, LEADING = (0.4 * 0.05 * 0.5 * G * 0.1 / (0.1 + way * 0.4 * 0.04) for way in (1, -1))


@BOTH
def test_a_brake_shoe_holds_more_where_it_leads(has_solids):
    found = mbd.hold(brake(has_solids)).range
    assert (found.joint, found.repeats) == ("axle", True)
    assert found.current == approx(np.arcsin([-TRAILING / (0.02 * G), LEADING / (0.02 * G)]), abs=2e-6)
    (effort,) = mbd.hold(brake(has_solids, drive=HELD)).efforts
    assert (effort.least, effort.most) == approx((-LEADING, TRAILING), rel=1e-6)


@pytest.mark.slow
@BOTH
def test_a_cam_holds_its_follower_near_its_dead_centres(has_solids):
    model = (solid_cam if has_solids else eccentric_cam)(0.05).with_joint("shaft", drive=None)
    top, bottom = (
        sorted(brentq(cam_torque, centre - 1, centre + 1, args=(way * 0.05,)) for way in (1, -1))
        for centre in (math.pi / 2, -math.pi / 2)
    )
    assert mbd.hold(model).range.intervals == [approx(bottom, abs=2e-6), approx(top, abs=2e-6)]


@BOTH
def test_a_part_in_the_way_ends_the_travel_and_bears_what_leans_on_it(has_solids):
    """A ball on an arm of 100 mm hangs from a rough pin, and is drawn level, 30 mm above a floor."""
    pin = mbd.Friction(static=0.3, radius=0.01)
    joints = [mbd.Revolute("pin", bodies=("ground", "arm"), point=ORIGIN, axis=Y, friction=pin)]
    bodies, tip = [brick("arm", (0.02,) * 3, (0.1, 0, 0))], (0.1, 0, 0)
    floor = solid("floor", mbd.Shape.box(0.4, 0.1, 0.02), (0, 0, -0.05), "ground")
    model = scene(bodies, [floor, solid("arm", mbd.Shape.sphere(0.01), tip)], 0.0, joints=joints)
    if not has_solids:
        plane = {"plane_point": (0, 0, -0.04), "plane_normal": Z}
        stop = mbd.SpherePlane("floor", body="arm", point=tip, radius=0.01, **plane)
        model = model.replace(solids=(), collisions=(), contacts=[stop])
    found, down, band = mbd.hold(model).range, math.asin(0.3), math.asin(0.03)
    assert found.searched == approx((-math.pi - down, down), abs=1e-6)
    expected = [(-math.pi - down,) * 2, (-math.pi / 2 - band, -math.pi / 2 + band), (down, down)]
    assert found.intervals == [approx(ends, abs=2e-6) for ends in expected]


@pytest.mark.parametrize("degrees", [20, 40])
def test_the_push_that_holds_a_block_on_a_slope(degrees):
    """The pusher cannot pull, and weighs nothing."""
    slope, model = math.radians(degrees), block(degrees)
    face = {"point": (0.02, 0, 0.005), "plane_point": (0.02, 0, 0), "plane_normal": (-1, 0, 0)}
    model = model.replace(
        bodies=[*model.bodies, mbd.Body("pusher", mass=0.0)],
        joints=[
            mbd.Prismatic("rail", bodies=("ground", "pusher"), point=ORIGIN, axis=(-1, 0, 0), drive=HELD)
        ],
        contacts=[*model.contacts, mbd.PointPlane("push", body="block", other="pusher", **face)],
    )
    holding, (weight, grip) = mbd.hold(model), (G * math.sin(slope), 0.5 * G * math.cos(slope))
    (effort,) = holding.efforts
    assert (effort.least, effort.most) == approx((max(weight - grip, 0), weight + grip), abs=1e-6)
    assert "Efforts that hold" in str(holding)


@pytest.mark.slow
@pytest.mark.parametrize("ceiling", [0.7, math.inf])
def test_a_ram_that_leaves_a_part_behind_goes_on_to_what_is_in_its_way(ceiling):
    def box(name, size, z, **body):
        return mbd.Solid(name, shape=mbd.Shape.box(*size), placement=mbd.Move(shift=(0, 0, z)), **body)

    part, ram = box("part", (0.04, 0.04, 0.02), 0.01, body="part"), box("ram", (0.02,) * 3, 0.03, body="ram")
    roof = [box("roof", (0.1, 0.1, 0.002), ceiling + 0.041)] if ceiling < math.inf else []
    model = mbd.Model(
        bodies=[part.as_body(7850), ram.as_body(7850)],
        joints=[mbd.Prismatic("guide", bodies=("ground", "ram"), point=(0, 0, 0.03), axis=Z)],
        solids=[box("bed", (0.2, 0.2, 0.02), -0.01), part, ram, *roof],
        collisions=[mbd.Collision(friction=mbd.Friction(static=0.2))],
        gravity=(0, 0, -G),
    )
    assert mbd.hold(model, "guide").range.searched == approx((0, ceiling), abs=2e-6)
