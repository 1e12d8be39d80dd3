"""Setting joints, ranges of travel and dead points, against the law of cosines."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    X,
    Y,
    Z,
    bar,
    block,
    four_bar,
    moved,
    parallelogram,
    pin,
    random_placement,
    slider,
    slider_crank,
    vectors,
)

import freecad_mbd as mbd
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.parameters import parameters


def opposite(side, a, b):
    """The angle of a triangle that faces a side."""
    return math.acos((a * a + b * b - side * side) / (2 * a * b))


def assert_same_geometry(model, expected, tolerance=1e-10):
    for body, other in zip(model.bodies, expected.bodies, strict=True):
        assert body.com == pytest.approx(other.com, abs=tolerance)
        assert np.array(body.inertia) == pytest.approx(np.array(other.inertia), abs=tolerance)
    for joint, other in zip(model.joints, expected.joints, strict=True):
        assert (*joint.point, *joint.axis) == pytest.approx((*other.point, *other.axis), abs=tolerance)


@pytest.mark.parametrize("angle", [2.0, -7.5, math.pi])
def test_setting_a_crank_gives_the_linkage_drawn_there(angle):
    placement = random_placement(3)
    model = mbd.set_joints(moved(four_bar(), *placement), {"a": angle})
    assert_same_geometry(model, moved(four_bar(angle=angle), *placement))
    assert model.joint("a").initial == angle


def test_a_slider_is_set_in_its_units_on_the_drawn_branch():
    for drawn in (1.0, -1.0):
        model = mbd.set_joints(slider_crank(drawn), {"bore": "155.13 mm"})
        assert model.joint("main").initial == pytest.approx(drawn * opposite(0.2, 0.05, 0.15513), abs=1e-11)
    assert mbd.set_joints(slider_crank(), {"main": "150 deg"}).joint("bore").initial == pytest.approx(
        0.155130, abs=5e-7
    )


def test_a_joint_is_set_to_and_from_its_dead_point():
    model = mbd.set_joints(slider_crank(1.0), {"bore": 0.25})
    assert model.joint("main").initial == pytest.approx(0, abs=1e-7)
    back = mbd.set_joints(model, {"bore": 0.2})
    assert abs(back.joint("main").initial) == pytest.approx(opposite(0.2, 0.05, 0.2))


@pytest.mark.slow
@pytest.mark.parametrize(("drawn", "angle"), [(1.0, 0.0), (1.0, -1.0), (1.0, 1e-5), (0.0, 2.0), (0.5, 7.0)])
def test_a_parallelogram_stays_one_at_and_past_its_change_points(drawn, angle):
    model = mbd.set_joints(parallelogram(2, angle=drawn), {"foot0": angle})
    assert_same_geometry(model, parallelogram(2, angle=angle), 1e-8)


def test_out_of_reach_tells_the_range():
    with pytest.raises(mbd.InputError, match=r"'bore' cannot be set to 300 mm.*from 150 mm to 250 mm"):
        mbd.set_joints(slider_crank(1.0), {"bore": 0.3})
    with pytest.raises(mbd.InputError, match=r"'bore'.*while 'main'.*one joint for each freedom"):
        mbd.set_joints(slider_crank(1.0), {"main": 2.0, "bore": 0.2})
    limited = slider_crank(1.0).with_joint("bore", limits=mbd.Limits(min=0.2))
    with pytest.raises(mbd.InputError, match="limit of 'bore'"):
        mbd.set_joints(limited, {"main": 3.0})


@pytest.mark.parametrize(
    ("positions", "text"),
    [
        ({"mian": 1.0}, "Did you mean 'main'"),
        ({"main": "3 mm"}, "Joint 'main': the position to set"),
        ({"main": "2 * t"}, "fixed value"),
        ({"main": math.nan}, "finite"),
        ({"main.slide": 1.0}, "no freedom 'slide'"),
        ([1.0], "joint: value"),
    ],
)
def test_bad_positions_are_refused(positions, text):
    with pytest.raises(mbd.InputError, match=text):
        mbd.set_joints(slider_crank(), positions)


def test_springs_forces_probes_and_playback_come_along():
    drawn = four_bar(gravity=DOWN, end_time=0.2, step=0.1, tolerance=1e-9)
    drawn = drawn.replace(
        forces=[
            mbd.TorsionSpring("coil", joint="d", stiffness=0.3),
            mbd.SpringDamper(
                "tie", bodies=("ground", "coupler"), points=((0, 0.2, 0), (0.05, 0.05, 0)), stiffness=50
            ),
            mbd.Force("jet", body="coupler", point=(0.06, 0.04, 0), vector=(1, 2, 0), follows=True),
            mbd.Force("wind", body="rocker", point=(0.1, 0.04, 0), vector=(3, 0, 0)),
        ],
        probes=[mbd.Probe("tip", body="coupler", point=(0.05, 0.1, 0.02))],
    )
    drawn = moved(drawn, *random_placement(5))
    twice = mbd.set_joints(mbd.set_joints(drawn, {"a": 4.0}), {"a": 2.0})
    result = mbd.simulate(twice.with_joint("a", drive=mbd.Drive(velocity=0)))
    driven = mbd.simulate(drawn.with_joint("a", drive=mbd.Drive(position="2", absolute=True)))
    for channel in ("a.effort", "c.force", "tie.tension", "coil.effort", "d.position", "a.inertia"):
        assert result[channel] == pytest.approx(driven[channel], abs=1e-8)
    assert vectors(result, "tip.") == pytest.approx(vectors(driven, "tip."), abs=1e-9)
    for body in ("crank", "coupler", "rocker"):
        assert result.displacements(body) == pytest.approx(driven.displacements(body), abs=1e-8)
    assert mbd.Model.from_json(twice.to_json()) == twice


def test_two_joints_of_an_arm_and_a_freedom_by_name():
    sleeve = mbd.Cylindrical("post", bodies=("ground", "upper"), point=ORIGIN, axis=Z)
    model = mbd.Model(
        bodies=[bar("upper", ORIGIN, X, 1), bar("lower", X, (2, 0), 1)],
        joints=[sleeve, pin("elbow", "upper", "lower", X, axis=Y)],
    )
    posed = mbd.set_joints(model, {"post.turn": "90 deg", "elbow": "-90 deg", "post.slide": 0.3})
    assert posed.body("lower").com == pytest.approx((0, 1, 0.8))
    assert posed.joint("elbow").axis == pytest.approx((-1, 0, 0))
    assert posed.joint("post").starts == pytest.approx({"slide": 0.3, "turn": math.pi / 2})


@pytest.mark.slow
@pytest.mark.parametrize("lengths", [(0.1, 0.04, 0.12, 0.08), (5, 1, 4, 3), (0.01, 0.003, 0.009, 0.0075)])
def test_the_swing_and_dead_points_of_a_rocker(lengths):
    ground, crank, coupler, rocker = lengths
    model = moved(four_bar(lengths), *random_placement(7, ground))
    swing = opposite(coupler + crank, ground, rocker) - opposite(coupler - crank, ground, rocker)
    assert mbd.travel_range(model, "a").full_turn
    assert mbd.dead_points(model, "a") == []
    toggles = [opposite(rocker, ground, coupler + crank), math.pi + opposite(rocker, ground, coupler - crank)]
    for driver in (None, "a"):
        assert mbd.travel_range(model, "d", driver).swing == pytest.approx(swing, abs=1e-10)
        angles = sorted(pose["a"] % math.tau for pose in mbd.dead_points(model, "d", driver))
        assert angles == pytest.approx(toggles, abs=1e-9)


def test_a_crank_that_cannot_turn_fully_and_one_that_all_but_can():
    for rocker in (0.04, 0.06 - 1e-6):
        travel = mbd.travel_range(four_bar((0.1, 0.05, 0.09, rocker), angle=1.0), "a")
        limit = opposite(0.09 + rocker, 0.1, 0.05)
        assert (travel.min, travel.max) == pytest.approx((-limit, limit), abs=1e-9)
        assert not travel.full_turn


def test_ranges_from_a_dead_point_through_change_points_and_between_limits():
    assert mbd.travel_range(slider_crank(0.0), "bore")[:2] == pytest.approx((0.15, 0.25), abs=1e-12)
    assert len(mbd.dead_points(slider_crank(0.0), "bore", "main")) == 2
    assert mbd.travel_range(parallelogram(), "foot1", "foot0").full_turn
    limited = slider_crank(1.0).with_joint("bore", limits=mbd.Limits(min=0.2))
    limit = opposite(0.2, 0.05, 0.2)
    assert mbd.travel_range(limited, "main")[:2] == pytest.approx((-limit, limit), abs=1e-10)
    assert mbd.dead_points(limited, "main") == []


def test_open_joints_have_no_end_and_a_structure_has_no_travel():
    model = mbd.Model(bodies=[block("cart", 1)], joints=[slider("rail", "ground", "cart")])
    assert mbd.travel_range(model, "rail")[:2] == (-math.inf, math.inf)
    model = model.with_joint("rail", limits=mbd.Limits(max=2.0))
    assert mbd.travel_range(model, "rail")[:2] == pytest.approx((-math.inf, 2))
    truss = mbd.Model(
        bodies=[bar("a", ORIGIN, (1, 1), 1), bar("b", (1, 1), (2, 0), 1)],
        joints=[pin("p", "ground", "a"), pin("q", "a", "b", (1, 1)), pin("r", "b", "ground", (2, 0))],
    )
    assert mbd.travel_range(truss, "p").swing == 0


def test_a_screw_takes_many_turns_to_reach_the_dead_points_of_what_it_pushes():
    model = slider_crank(1.0)
    point = model.joint("bore").point
    screw = [
        pin("bearing", "ground", "spindle", point, axis=X),
        mbd.Screw("thread", bodies=("spindle", "piston"), point=point, axis=X, lead=0.004),
    ]
    model = model.replace(bodies=[*model.bodies, block("spindle", 1, point)], joints=[*model.joints, *screw])
    assert mbd.travel_range(model, "bearing").swing == pytest.approx(25 * math.tau, abs=1e-8)


def test_a_spatial_linkage_with_an_idle_spin():
    """A crank and a rod with ball ends drive a slider that is parallel to the crank's axis."""
    elbow, wrist = (0.05, 0, 0), (0.1, 0, math.sqrt(0.2**2 - 0.05**2))
    model = mbd.Model(
        bodies=[bar("crank", ORIGIN, elbow, 1), bar("rod", elbow, wrist, 1), block("ram", 1, wrist)],
        joints=[
            pin("main", "ground", "crank"),
            mbd.Spherical("elbow", bodies=("crank", "rod"), point=elbow),
            mbd.Spherical("wrist", bodies=("rod", "ram"), point=wrist),
            slider("guide", "ground", "ram", wrist, axis=Z, initial=wrist[2]),
        ],
    )
    model = moved(model, *random_placement(2))
    ends = math.sqrt(0.2**2 - 0.15**2), wrist[2]
    for driver in (None, "main"):
        assert mbd.travel_range(model, "guide", driver)[:2] == pytest.approx(ends, abs=1e-10)
    posed = mbd.set_joints(model, {"main": "90 deg"})
    assert posed.joint("guide").initial == pytest.approx(math.sqrt(0.2**2 - 0.1**2 - 0.05**2))
    assert math.dist(posed.joint("elbow").point, posed.joint("wrist").point) == pytest.approx(0.2, abs=1e-12)


@pytest.mark.slow
def test_a_second_drive_stands_still_and_without_one_all_gives_way():
    points = [(0, 0), (0, 1), (1, 2), (2, 1), (2, 0)]
    names = ["ground", "a", "b", "c", "d", "ground"]
    model = mbd.Model(
        bodies=[bar(names[i + 1], points[i], points[i + 1], 1) for i in range(4)],
        joints=[pin(f"j{i}", names[i], names[i + 1], points[i]) for i in range(5)],
    )
    assert mbd.travel_range(model, "j0").full_turn
    held = model.with_joint("j4", drive=mbd.Drive(velocity=1))
    limit = opposite(2 * math.sqrt(2), 1, math.sqrt(5)) + math.atan(0.5) - math.pi / 2
    assert mbd.travel_range(held, "j0").max == pytest.approx(limit, abs=1e-10)
    assert mbd.set_joints(held, {"j0": -1.0}).body("d") == model.body("d")


GEOMETRY = {"point": (0.3, 0.1, 0), "point2": (0.5, 0.4, 0.2), "axis": (0, 0.6, 0.8), "axis2": X, "lead": 0.2}
# The other types count some coordinates along axes that are derived from the pose.
LASTING = (
    "revolute prismatic cylindrical universal screw pin_slot point_on_line point_line_distance axis_distance"
)


@pytest.mark.parametrize("kind", LASTING.split())
def test_a_joint_of_any_type_on_a_moving_base_can_be_set_and_set_back(kind):
    record = Joint.types[kind]
    values = {name: GEOMETRY[name] for name in parameters(record) if name in GEOMETRY}
    joint = record("joint", bodies=("base", "part"), **values)
    contact = mbd.PointPlane(body="part", other="base", point=Z, plane_point=ORIGIN, plane_normal=Z)
    model = mbd.Model(
        bodies=[bar("base", ORIGIN, X, 1), bar("part", X, Y, 1)],
        joints=[pin("hub", "ground", "base", axis=(1, 2, 3)), joint],
        contacts=[contact],
    )
    names = ["hub", *(f"joint.{freedom}" for freedom in joint.coordinates)]
    posed = mbd.set_joints(model, {name: 0.4 + 0.3 * i for i, name in enumerate(names)})
    assert posed.body("part").com != pytest.approx(model.body("part").com, abs=0.01)
    assert posed.contacts[0].plane_point == pytest.approx(ORIGIN)
    back = mbd.set_joints(posed, dict.fromkeys(reversed(names), 0.0))
    assert_same_geometry(back, model)
    assert (*back.contacts[0].point, *back.contacts[0].plane_normal) == pytest.approx((*Z, *Z), abs=1e-12)
    assert back.body("part").closing_move.angle == pytest.approx(0, abs=1e-12)
