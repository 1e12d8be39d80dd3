"""The verdict and the margin against closed forms, on both sides of each threshold."""

import math

import pytest
from analysis.holding.rigs import (
    anywhere,
    crate,
    incline,
    jack,
    ladder,
    lever,
    push,
    pushed_slider,
    sleeve,
    toggle,
    toggle_threshold,
)
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    block,
    moved,
    parallelogram,
    pin,
    random_placement,
    with_friction,
)

import freecad_mbd as mbd

SIDES = pytest.mark.parametrize("side", [0.9999, 1.0001])


def judged(model):
    return mbd.hold(anywhere(model), travel=False)


def assert_margin(holding, margin):
    assert holding.margin == pytest.approx(margin, rel=1e-7)
    assert holding.holds is (margin > 1)


def ways(holding):
    return {slip.name: (slip.what, slip.direction) for slip in holding.slips}


@pytest.mark.parametrize("degrees", [0.1, 20, 26.56, 26.57, 30, 89])
def test_a_slider_on_an_incline(degrees):
    holding, slope = judged(incline(degrees)), math.radians(degrees)
    assert_margin(holding, 0.5 / math.tan(slope))
    assert holding.least_coefficient == pytest.approx(math.tan(slope), rel=1e-7)
    assert ways(holding) == {"guide": ("slips", -1)}
    (grip,) = holding.grips
    assert (grip.used, grip.limit) == pytest.approx((G * math.sin(slope), 0.5 * G * math.cos(slope)))


def test_a_pushed_slider_uses_only_the_friction_that_it_needs():
    holding = judged(pushed_slider(push(20)))
    assert_margin(holding, 3 * G / 20)
    assert (holding.grips[0].used, holding.grips[0].unit) == (pytest.approx(20), "N")
    assert ways(holding) == {"guide": ("slips", 1)}


@pytest.mark.parametrize("mass", [0, 1])
@pytest.mark.parametrize("lead", [0.004, 0.00848, 0.00849, 0.02, -0.02])
def test_a_screw_jack_locks_if_its_lead_angle_is_under_the_friction_angle(lead, mass):
    holding = judged(jack(lead, mass=mass))
    assert_margin(holding, 0.15 * math.pi * 0.018 / abs(lead))
    assert ways(holding) == {"thread": ("slips", -math.copysign(1, lead))}


@pytest.mark.slow
@pytest.mark.parametrize("com", [0, 0.15, -0.15])
@pytest.mark.parametrize("force", [1e-6, 1, 1e7])
@pytest.mark.parametrize("offset", [0.05, 0.09999, 0.10001, 0.3])
def test_a_sleeve_jams_beyond_an_offset_at_any_force(offset, force, com):
    assert_margin(judged(sleeve(offset, force, com)), offset / 0.1)


@SIDES
def test_a_lever_holds_while_its_weight_cuts_the_friction_circle(side):
    assert_margin(judged(lever(math.asin(0.003 / 0.05 / side))), side)


def test_a_preload_adds_to_the_load():
    model = lever(1).with_joint("pin", friction=mbd.Friction(static=0.3, radius=0.01, preload=200))
    assert_margin(judged(model), 0.003 * (G + 200) / (0.05 * G * math.sin(1)))


@SIDES
@pytest.mark.parametrize("mass", [0, 10])
def test_a_ladder_on_a_smooth_wall(side, mass):
    holding = judged(ladder(1.0, side / (2 * math.tan(1.0)), 0, mass))
    assert_margin(holding, side)
    (slip,) = holding.slips
    assert (slip.name, slip.heading) == ("floor", pytest.approx(random_placement(1)[0] @ X))


@pytest.mark.slow
@pytest.mark.parametrize("margin", [0.5, 0.9999, 1.0001, 2])
def test_a_ladder_on_a_rough_wall_slips_at_both_ends_at_once(margin):
    floor, wall = 0.4, 0.25
    angle = math.atan((1 - floor * wall) / (2 * floor))
    holding = judged(ladder(angle, margin * floor, margin * wall))
    assert_margin(holding, margin)
    assert holding.least_coefficient == pytest.approx(math.tan(math.pi / 4 - angle / 2), rel=1e-7)
    assert set(ways(holding)) == {"floor", "wall"}
    assert not holding.warnings


@SIDES
def test_a_crate_that_is_pushed_low_slides(side):
    holding = judged(crate(6 * G / side, height=0.1))
    assert_margin(holding, side)
    assert ways(holding) == {"floor": ("slips", 0)}


def test_a_crate_that_is_pushed_high_tips_before_it_slides():
    tipping = 10 * G * 0.2 / 0.8
    assert_margin(judged(crate(0.9999 * tipping)), 6 * G / (0.9999 * tipping))
    holding = judged(crate(1.0001 * tipping))
    assert (holding.holds, holding.margin, holding.least_coefficient) == (False, 0, None)
    assert ways(holding) == {"floor": ("tips", 0)}
    assert ways(judged(crate(1.0001 * tipping, mu=0.01))) == {"floor": ("tips", 0)}


def test_no_friction_holds_what_lifts_off_or_has_not_landed():
    lifted = judged(crate(0).replace(gravity=(0, 1, 0)))
    assert (lifted.margin, ways(lifted)) == (0, {"floor": ("lifts off", 0)})
    hovering = judged(crate(0, gap=1e-5))
    assert (hovering.margin, ways(hovering)) == (0, {"crate": ("moves", 0)})
    assert "small gap" in hovering.warnings[0]


def test_a_compliant_contact_that_just_touches_counts_as_rigid_and_a_pressed_one_as_it_is():
    soft = mbd.Compliance(stiffness=1e6)
    touching = judged(crate(10, height=0, compliance=soft))
    assert_margin(touching, 0.6 * G)
    assert "compliance" in touching.warnings[0]
    depth = 10 * G / 4e6  # it is pushed level with the floor, where the friction acts, so it does not rock
    assert_margin(judged(crate(10, height=depth, gap=-depth, compliance=soft)), 0.6 * G)
    assert not judged(crate(0, gap=-1e-4, compliance=soft)).holds


@SIDES
def test_two_pins_on_one_axis_share_the_weight(side):
    model = lever(math.asin(0.003 / 0.05 / side))
    one = model.joint("pin")
    pins = [one.replace(name=name, point=(0, 0, z)) for name, z in (("near", 0.1), ("far", -0.1))]
    holding = judged(model.replace(joints=pins))
    assert_margin(holding, side)
    assert ways(holding) == {"near": ("slips", -1), "far": ("slips", -1)}
    assert "undetermined" in holding.warnings[0]
    assert not any(grip.determined for grip in holding.grips)


@SIDES
def test_a_parallelogram_on_rough_feet(side):
    """The feet carry all 3 kg between them, and the weight turns them as 2 kg would at the cranks' tips."""
    model = parallelogram(1, -math.pi / 2 + 0.004, gravity=DOWN)
    for name in ("foot0", "foot1"):
        friction = mbd.Friction(static=side * 2 * math.sin(0.004) / (3 * 0.01), radius=0.01)
        model = model.with_joint(name, friction=friction)
    holding = judged(model)
    assert_margin(holding, side)
    assert not holding.warnings


def test_a_parallelogram_that_is_drawn_flat_is_judged_beside_that_pose():
    holding = mbd.hold(parallelogram(1, 0.0, gravity=DOWN), travel=False)
    assert holding.margin == 0
    assert "singular" in holding.warnings[0]


@pytest.mark.parametrize("degrees", [1.5, 2.14, 2.16, -2.14, -6, 20])
def test_a_massless_toggle_clamp(degrees):
    holding = judged(toggle(math.radians(degrees)))
    assert_margin(holding, 0.15 / toggle_threshold(math.radians(abs(degrees))))
    assert ways(holding)["main"] == ("slips", math.copysign(1, degrees))


def test_a_toggle_clamp_needs_no_friction_on_its_stop_only_if_that_is_over_centre():
    over = judged(toggle(-0.1, stop=-0.1))
    assert (over.holds, over.margin, over.least_coefficient, over.slips) == (True, None, 0, [])
    short = judged(toggle(0.1, stop=0.1))
    assert_margin(short, 0.15 / toggle_threshold(0.1))
    assert "leaves its stop" in [slip.what for slip in short.slips]


def test_the_weakest_joint_of_a_chain_slips_first():
    model = mbd.Model(
        bodies=[block("upper", 1, (0.001, -0.1)), block("lower", 1, (0.002, -0.3))],
        joints=[pin("shoulder", "ground", "upper"), pin("elbow", "upper", "lower", (0, -0.2))],
        gravity=DOWN,
    )
    model = with_friction(model, 0.3)
    assert list(ways(judged(model))) == ["elbow"]
    holding = judged(model.with_joint("elbow", friction=mbd.Friction(static=0.9, radius=0.01)))
    assert_margin(holding, 0.3 / 0.15)
    assert list(ways(holding)) == ["shoulder"]
    assert holding.least_coefficient == pytest.approx(0.2, rel=1e-7)


@pytest.mark.parametrize(
    "model",
    [
        incline(0),
        incline(0, mu=0),
        lever(0),
        crate(0),
        incline(80, drive=mbd.Drive(position="0.5 * t + t^2")),
        incline(80, limits=mbd.Limits(min=0)),
        incline(0, initial_velocity=3),
        incline(0).replace(bodies=[block("block", 1, velocity=X)]),
        incline(0, mu=0).replace(
            forces=[mbd.SpringDamper("slack", bodies=("ground", "block"), points=(X, ORIGIN), stiffness=1e9)],
            gravity=ORIGIN,
        ),
    ],
)
def test_what_nothing_drives_has_no_margin(model):
    holding = judged(model)
    assert (holding.holds, holding.margin, holding.least_coefficient) == (True, None, 0)


@pytest.mark.parametrize(
    "model",
    [
        incline(20, mu=0),
        incline(90),
        jack(0.004, mu=0),
        incline(20).with_joint("guide", friction=mbd.Friction(viscous=1e6)),
        incline(20, switch=mbd.Switch(on=1)),
        mbd.Model(bodies=[block("stone", 1)], gravity=DOWN),
    ],
)
def test_what_no_friction_can_hold_has_a_margin_of_zero(model):
    holding = mbd.hold(model)
    assert (holding.holds, holding.margin, holding.least_coefficient) == (False, 0, None)
    assert holding.slips


def test_a_light_part_falls_beside_a_great_load():
    model = pushed_slider(mbd.Force("press", body="block", point=ORIGIN, vector=(0, -1e7, 0)))
    flag = block("flag", 1e-3, (0.01, 0), moment=1e-8)
    holding = judged(
        model.replace(bodies=[*model.bodies, flag], joints=[*model.joints, pin("p", "block", "flag")])
    )
    assert (holding.margin, ways(holding)) == (0, {"p": ("moves", -1)})


def test_loads_drives_and_switches_are_those_of_time_zero():
    assert_margin(judged(pushed_slider(push(1, magnitude="20 + 1000 * t"))), 3 * G / 20)
    assert judged(pushed_slider(push(100, switch=mbd.Switch(on=0.1)))).margin is None
    assert_margin(judged(pushed_slider(push(100, switch=mbd.Switch(on="guide.position < 1")))), 0.03 * G)
    later = mbd.Drive(velocity=1, switch=mbd.Switch(on=1))
    assert_margin(judged(pushed_slider(push(100), drive=later)), 0.03 * G)


@pytest.mark.parametrize(("torque", "margin"), [(0.85, None), (1.2, None), (1.3, 0.6), (2, 0.04)])
def test_the_loss_in_a_gear_helps_to_hold_and_is_not_scaled(torque, margin):
    """Equal wheels with an efficiency of 0.8: a torque overcomes 1 N m on the other once it is above 1.25."""
    brake = mbd.Friction(static=0.3, radius=0.01, preload=8)
    wheels = {"point": ORIGIN, "point2": (0.2, 0, 0), "axis": Z, "axis2": Z, "radius": 0.1, "radius2": 0.1}
    # The brake is on a pin of its own, which the teeth do not load.
    model = mbd.Model(
        bodies=[block("one", 1), block("two", 1, (0.2, 0))],
        joints=[
            pin("a", "ground", "one"),
            pin("b", "ground", "two", (0.2, 0), friction=brake.replace(radius=0, thrust_radius=0.01)),
            mbd.Gear("mesh", bodies=("one", "two"), efficiency=0.8, **wheels),
        ],
        forces=[
            mbd.Torque("in", body="one", vector=(0, 0, torque)),
            mbd.Torque("out", body="two", vector=(0, 0, 1)),
        ],
        gravity=ORIGIN,
    )
    assert judged(model).margin == (margin and pytest.approx(margin, rel=1e-7))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_crate_slips_downhill_whichever_way_that_is(seed):
    turn, shift = random_placement(seed)
    holding = mbd.hold(moved(crate(0).replace(gravity=(0.3, -9, 0.4)), turn, shift))
    assert_margin(holding, 0.6 * 9 / 0.5)
    assert holding.slips[0].heading == pytest.approx(turn @ (0.6, 0, 0.8), abs=1e-4)
    assert holding.slips[0].heading @ (turn @ Y) == pytest.approx(0, abs=1e-9)
