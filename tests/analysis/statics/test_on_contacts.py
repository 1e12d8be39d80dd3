"""Statics with contacts between simple shapes and outlines, against closed forms."""

import math

import numpy as np
import pytest
from analysis.statics.resting import (
    FLOOR,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    ball,
    block,
    bowl,
    brick,
    cam_height,
    cam_torque,
    eccentric_cam,
    lengths,
    rough,
    static,
    tilted_gravity,
)
from mechanisms import parallelogram

import freecad_mbd as mbd


def test_a_block_holds_below_the_angle_of_friction_and_slides_above_it():
    result, slope = static(block(26.5)), math.radians(26.5)
    assert result["floor.normal"] == pytest.approx(G * math.cos(slope), rel=1e-9)
    assert result["floor.friction"] == pytest.approx(G * math.sin(slope), rel=1e-9)
    assert abs(result["block.x"]).max() < 1e-11 and result["floor.stuck"].all()
    assert not result.undetermined and not result.warnings
    with pytest.raises(mbd.SolveError, match="'block' slides on contact 'floor', and nothing stops it"):
        static(block(26.6))


def test_a_tall_block_topples_once_its_weight_passes_its_edge():
    size = (0.04, 0.04, 0.4)
    assert static(block(5.7, size=size))["floor.x"] == pytest.approx(0.2 * math.tan(math.radians(5.7)))
    with pytest.raises(mbd.SolveError, match="'block' topples on contact 'floor'"):
        static(block(5.72, size=size))


@pytest.mark.parametrize("slope", [0, 20])
def test_a_part_drawn_above_its_table_lands_straight_below(slope):
    result = static(block(slope, lift=0.001))
    assert result["block.z"] == pytest.approx(0.01, abs=1e-10)
    assert result["block.x"] == pytest.approx(0.001 * math.tan(math.radians(slope)), abs=1e-6)
    assert not result.warnings


def test_what_falls_or_rolls_away_is_named():
    with pytest.raises(mbd.SolveError, match="'block' falls"):
        static(block().replace(gravity=(0, 0, G)))
    floor = mbd.SpherePlane(
        "floor", body="ball", point=(0, 0, 0.01), radius=0.01, friction=rough(0.5), **FLOOR
    )
    with pytest.raises(mbd.SolveError, match="'ball' rolls on contact 'floor'"):
        static(mbd.Model(bodies=[ball(0.01, (0, 0, 0.01))], contacts=[floor], gravity=tilted_gravity(5)))


def test_a_ball_rolls_to_the_bottom_of_its_bowl():
    result = static(bowl(0.5, degrees=20))
    assert [result["ball.x"][0], result["ball.z"][0]] == pytest.approx([0, -0.09], abs=1e-9)
    assert 2 * math.acos(abs(result["ball.qw"][0])) == pytest.approx(9 * math.radians(20), rel=1e-6)


def test_a_ball_leaves_the_top_of_a_dome():
    dome = mbd.SphereSphere("dome", body="ball", point=(0, 0, 0.11), radius=0.01, point2=ORIGIN, radius2=0.1)
    with pytest.raises(mbd.SolveError, match="'ball' slides off contact 'dome'"):
        static(mbd.Model(bodies=[ball(0.01, (0, 0, 0.11))], contacts=[dome], gravity=(0, 0, -G)))


def ladder(floor_friction, wall_friction):
    foot, top = (0.5, 0, 0), (0, 0, math.sqrt(0.75))
    contacts = [
        mbd.PointPlane("floor", body="ladder", point=foot, friction=rough(floor_friction), **FLOOR),
        mbd.PointPlane("landing", body="ladder", point=top, **FLOOR),
        mbd.PointPlane(
            "wall",
            body="ladder",
            point=top,
            plane_point=ORIGIN,
            plane_normal=X,
            friction=rough(wall_friction),
        ),
    ]
    plane = mbd.Planar("plane", bodies=("ground", "ladder"), point=foot, axis=Y)
    body = brick("ladder", (0.5, 0.1, 0.8), (0.25, 0, top[2] / 2))
    return mbd.Model(bodies=[body], joints=[plane], contacts=contacts, gravity=(0, 0, -G))


@pytest.mark.parametrize("wall", [0.0, 0.4])
def test_a_ladder_needs_its_friction(wall):
    least = 1 / (2 * math.tan(math.radians(60)) + wall)
    stands = static(ladder(1.001 * least, wall))
    assert stands["ladder.x"] == pytest.approx(0.25, abs=1e-9)
    assert ("wall.normal" in stands.undetermined) == bool(wall)
    slips = static(ladder(0.999 * least, wall))
    assert slips["ladder.z"] == pytest.approx(0, abs=1e-9)
    assert any("'ladder' slides" in warning for warning in slips.warnings)


def with_pusher(model, law, limits=None):
    """Its tip starts 5 mm short of the block."""
    tip, drive = (-0.025, 0, 0.005), mbd.Drive(position=law)
    rail = mbd.Prismatic("rail", bodies=("ground", "pusher"), point=tip, axis=X, drive=drive, limits=limits)
    push = mbd.PointPlane(
        "push",
        body="pusher",
        other="block",
        point=tip,
        plane_point=(-0.02, 0, 0),
        plane_normal=(-1, 0, 0),
        friction=rough(0.2),
    )
    bodies = [*model.bodies, brick("pusher", (0.01,) * 3, tip)]
    return model.replace(bodies=bodies, joints=[rail], contacts=[*model.contacts, push])


@pytest.mark.slow
def test_a_pusher_closes_its_gap_slides_a_block_and_leaves_it():
    model = with_pusher(block(friction=0.3), "0.02 * sin(pi * time)")
    result = static(model.replace(contacts=[model.contacts[0], model.contacts[1].replace(friction=None)]))
    travel = np.maximum.accumulate(np.maximum(0.02 * np.sin(math.pi * result.time) - 0.005, 0))
    assert result["block.x"] == pytest.approx(travel, abs=1e-8)
    pushes = (travel > 0) & (result.time < 0.49)
    assert result["rail.effort_forward"][pushes] == pytest.approx(0.3 * G, rel=1e-7)
    assert result["rail.effort_forward"][result.time > 0.51] == pytest.approx(0, abs=1e-9)
    assert result.summary.of("rail.effort_forward").max == pytest.approx(0.3 * G, rel=1e-6)
    assert abs(np.r_[result["rail.effort"], result["rail.effort_backward"]]).max() < 1e-7


@pytest.mark.slow
def test_a_drive_that_crushes_a_part_is_blocked():
    model = with_pusher(block(), "0.02 * time")
    wall = mbd.BoxPlane(
        "wall",
        body="block",
        point=(0, 0, 0.01),
        size=(0.04, 0.04, 0.02),
        plane_point=(0.025, 0, 0),
        plane_normal=(-1, 0, 0),
    )
    with pytest.raises(mbd.SolveError, match=r"At 0\.5\d* s no finite force.*'wall'"):
        static(model.replace(contacts=[*model.contacts, wall]))


@pytest.mark.slow
def test_a_block_rides_a_tilting_table_until_it_slides():
    hinge = mbd.Revolute(
        "tilt", bodies=("ground", "table"), point=ORIGIN, axis=Y, drive=mbd.Drive(velocity=1.0)
    )
    model = block()
    model = model.replace(
        bodies=[*model.bodies, brick("table", (0.2, 0.2, 0.01), ORIGIN)],
        joints=[hinge],
        contacts=[model.contacts[0].replace(other="table")],
    )
    with pytest.raises(mbd.SolveError, match="'block' slides") as error:
        static(model, step=0.01)
    result = error.value.result
    assert result.time[-1] == pytest.approx(0.46)  # atan(0.5) is 0.4636
    assert result["block.x"] == pytest.approx(0.01 * np.sin(result.time), abs=1e-10)
    assert result["tilt.effort"] == pytest.approx(-G * 0.01 * np.sin(result.time), abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("friction", [0.0, 0.2])
def test_a_cam_lifts_its_follower_within_the_range_that_friction_allows(friction):
    result = static(eccentric_cam(friction), step=0.125)
    assert result["follower.z"] == pytest.approx(cam_height(math.tau * result.time), abs=1e-9)
    for channel, sign in {"effort": 0, "effort_forward": 1, "effort_backward": -1}.items():
        if friction or not sign:
            expected = cam_torque(math.tau * result.time, sign * friction)
            assert result[f"shaft.{channel}"] == pytest.approx(expected, abs=1e-8)


def test_a_contact_that_never_closes_changes_no_effort():
    cam = eccentric_cam(pin_friction=0.1)
    arm = cam.replace(bodies=[brick("cam", (0.06, 0.01, 0.06), X)], joints=cam.joints[:1], contacts=[])
    far = mbd.PointPlane("far", body="cam", point=X, plane_point=(0, 0, -2), plane_normal=Z)
    result = static(arm.replace(contacts=[far]), 0.2, 0.1)
    for channel, friction in {"effort": 0, "effort_forward": 1e-3, "effort_backward": -1e-3}.items():
        assert result[f"shaft.{channel}"] == pytest.approx(
            G * (np.cos(math.tau * result.time) + friction), rel=1e-7
        )


@pytest.mark.parametrize("friction", [0.1, 0.3])
def test_a_wedge_lifts_its_load_and_locks_if_it_is_rough(friction):
    slope, rubbing = math.radians(10), math.atan(friction)
    joints = [
        mbd.Prismatic(
            "push", bodies=("ground", "wedge"), point=ORIGIN, axis=X, drive=mbd.Drive(velocity=0.0)
        ),
        mbd.Prismatic("lift", bodies=("ground", "load"), point=ORIGIN, axis=Z),
    ]
    face = mbd.PointPlane(
        "face",
        body="load",
        other="wedge",
        point=ORIGIN,
        plane_point=ORIGIN,
        plane_normal=(math.sin(slope), 0, math.cos(slope)),
        friction=rough(friction),
    )
    bodies = [brick(name, (0.1,) * 3, ORIGIN) for name in ("wedge", "load")]
    result = static(mbd.Model(bodies=bodies, joints=joints, contacts=[face], gravity=(0, 0, -G)))
    efforts = [result[f"push.effort{way}"][0] for way in ("_backward", "", "_forward")]
    assert efforts == pytest.approx(G * np.tan([slope - rubbing, slope, slope + rubbing]), rel=1e-7)


def test_a_pawl_drops_onto_its_tooth_and_holds_the_wheel():
    tip, pivot = (0, 0, 0.05), (0.04, 0, 0.05)
    joints = [
        mbd.Revolute("axle", bodies=("ground", "wheel"), point=ORIGIN, axis=Y),
        mbd.Revolute("pin", bodies=("ground", "pawl"), point=pivot, axis=Y),
    ]
    tooth = {"body": "pawl", "other": "wheel", "point": tip}
    contacts = [
        mbd.PointPlane("flank", plane_point=(-1e-4, 0, 0), plane_normal=X, **tooth),
        mbd.PointPlane("root", plane_point=(0, 0, 0.0499), plane_normal=Z, **tooth),
    ]
    bodies = [
        brick("wheel", (0.1, 0.01, 0.1), ORIGIN),
        brick("pawl", (0.04, 0.01, 0.01), (0.02, 0, 0.05), 0.01),
    ]
    model = mbd.Model(
        bodies=bodies,
        joints=joints,
        contacts=contacts,
        forces=[mbd.Effort(joint="axle", effort=2.0)],
        gravity=(0, 0, -G),
    )
    result = static(model)
    assert result["flank.normal"] == pytest.approx(2 / 0.0499, rel=1e-4)
    assert abs(np.r_[result["flank.gap"], result["root.gap"]]).max() < 1e-10


def test_a_winch_drags_a_block():
    model = block(friction=0.3)
    rail = mbd.Prismatic(
        "rail", bodies=("ground", "tug"), point=(0.1, 0, 0.01), axis=X, drive=mbd.Drive(velocity=0.01)
    )
    rope = mbd.Cable(
        "rope",
        route=[mbd.Waypoint("tug", point=(0.1, 0, 0.01)), mbd.Waypoint("block", point=(0.02, 0, 0.01))],
    )
    result = static(
        model.replace(
            bodies=[*model.bodies, brick("tug", (0.01,) * 3, (0.1, 0, 0.01))], joints=[rail], forces=[rope]
        ),
        step=0.25,
    )
    assert result["block.x"] == pytest.approx(0.01 * result.time, abs=1e-7)
    assert result["rail.effort_forward"] == pytest.approx(0.3 * G, rel=1e-5)
    assert result["rail.effort_backward"] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("exponent", [1.0, 1.5])
def test_a_compliant_contact_sinks_by_its_law(exponent):
    result = static(block(compliance=mbd.Compliance(stiffness=1e5, exponent=exponent)))
    assert result["floor.gap"] == pytest.approx(-((G / 4e5) ** (1 / exponent)), rel=1e-7)


@pytest.mark.parametrize("heading", [0.0, 0.39])
def test_a_standing_cylinder_tips_over_its_true_rim(heading):
    def pushed(share):
        centre, way = (0, 0, 0.05), (math.cos(heading), math.sin(heading), 0)
        floor = mbd.CylinderPlane(
            "floor", body="can", point=centre, axis=Z, radius=0.01, length=0.1, friction=rough(0.5), **FLOOR
        )
        push = mbd.Force(body="can", point=centre, vector=way, magnitude=share * 0.2 * G)
        return mbd.Model(
            bodies=[brick("can", (0.02, 0.02, 0.1), centre)],
            contacts=[floor],
            forces=[push],
            gravity=(0, 0, -G),
        )

    assert static(pushed(0.99))["can.z"] == pytest.approx(0.05, abs=1e-8)
    with pytest.raises(mbd.SolveError, match="'can' topples"):
        static(pushed(1.01))


def test_a_self_locking_screw_clamps_by_its_torque_and_keeps_the_force():
    lead, radius, friction = 0.002, 0.005, 0.2
    screw = mbd.Screw(
        "screw",
        bodies=("ground", "spindle"),
        point=ORIGIN,
        axis=Z,
        lead=lead,
        friction=mbd.Friction(static=friction, radius=radius),
    )
    jaw = mbd.PointPlane(
        "jaw",
        body="spindle",
        point=ORIGIN,
        plane_point=(0, 0, -0.0005),
        plane_normal=Z,
        compliance=mbd.Compliance(stiffness=1e7),
    )
    torque = mbd.Effort(joint="screw", effort="-sin(pi * time)")
    model = mbd.Model(
        bodies=[brick("spindle", (0.01, 0.01, 0.1), ORIGIN)],
        joints=[screw],
        contacts=[jaw],
        forces=[torque],
        gravity=ORIGIN,
    )
    result = static(model)
    arm = radius * math.tan(math.atan(lead / (math.tau * radius)) + math.atan(friction))
    assert result["jaw.normal"] == pytest.approx(
        np.sin(math.pi * np.minimum(result.time, 0.5)) / arm, rel=1e-6, abs=1e-9
    )


def test_an_end_stop_and_a_cable_act_beside_contacts():
    model = block(friction=0.0)
    rail = mbd.Prismatic("rail", bodies=("ground", "weight"), point=X, axis=Z, limits=mbd.Limits(min=-0.01))
    rope = mbd.Cable(
        "rope",
        route=[mbd.Waypoint("ground", point=(-0.1, 0, 0.01)), mbd.Waypoint("block", point=(-0.02, 0, 0.01))],
    )
    model = model.replace(
        bodies=[*model.bodies, brick("weight", (0.01,) * 3, X, 3.0)],
        joints=[rail],
        forces=[rope],
        gravity=tilted_gravity(30),
    )
    result = static(model)
    assert result["rail.position"] == pytest.approx(-0.01)
    assert abs(result["rail.stop"]) == pytest.approx(3 * G * math.cos(math.radians(30)))
    assert result["rope.tension"] == pytest.approx(G / 2, rel=1e-6)


@pytest.mark.parametrize(("friction", "length"), [(0.5, 1.4 * 0.09), (0.0, 0.09)])
def test_a_ball_swings_in_its_bowl(friction, length):
    assert lengths(bowl(friction)) == pytest.approx([length] * 2, rel=1e-6)


@pytest.mark.parametrize("friction", [0.5, 0.0])
def test_a_half_cylinder_rocks(friction):
    radius = 0.05
    drop = 4 * radius / (3 * math.pi)
    inertia = radius**2 / 2 - drop**2
    body = mbd.Body("rocker", mass=1, com=(0, 0, radius - drop), inertia=(inertia * np.eye(3)).tolist())
    floor = mbd.CylinderPlane(
        "floor",
        body="rocker",
        point=(0, 0, radius),
        axis=Y,
        radius=radius,
        length=0.1,
        friction=rough(friction),
        **FLOOR,
    )
    expected = (inertia + bool(friction) * (radius - drop) ** 2) / drop
    assert lengths(mbd.Model(bodies=[body], contacts=[floor], gravity=(0, 0, -G))) == pytest.approx(
        [expected], rel=1e-6
    )


def test_a_cam_swings_under_its_follower():
    # At the bottom the follower's height has the curvature e (1 - e / d), and it does not move.
    inertia = 2 * 0.06**2 / 12
    assert lengths(eccentric_cam(driven=False)) == pytest.approx(
        [inertia / (2 * 0.005 * (1 - 0.005 / 0.04))], rel=1e-6
    )


def test_a_ball_bounces_on_a_hertzian_contact():
    soft = mbd.Compliance(stiffness=1e8, exponent=1.5, damping=20)
    floor = mbd.SpherePlane("floor", body="ball", point=(0, 0, 0.01), radius=0.01, compliance=soft, **FLOOR)
    mode = mbd.modes(mbd.Model(bodies=[ball(0.01, (0, 0, 0.01))], contacts=[floor], gravity=(0, 0, -G)))[-1]
    rate = math.sqrt(1.5 * 1e8 * (G / 1e8) ** (1 / 3))
    assert (mode.frequency, mode.damping_ratio) == pytest.approx((rate / math.tau, 10 / rate), rel=1e-6)


def test_the_joints_of_a_redundant_loop_that_rests_on_a_contact_bear_their_loads():
    """The coupler and the far crank each put half their weight on that crank's tip."""
    tip = (math.cos(0.5), math.sin(0.5), 0)
    prop = mbd.PointPlane("prop", body="crank0", point=tip, plane_point=tip, plane_normal=(0, 1, 0))
    model = parallelogram(angle=0.5).replace(gravity=(0, -G, 0), contacts=[prop])
    result = mbd.simulate(model, analysis="static")
    assert (result["prop.normal"][0], result["foot1.force.y"][0]) == pytest.approx((2 * G, 1.5 * G))
