"""Drawn gears, worms, racks and belts get their true sizes from their solids, and the rest from the study."""

import cmath
import math

import pytest
from document.transmission_scenes import belt_drive, gear_pair, geared, pulley, shafted, worm_drive
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_joint, studies
from freecad_mbd.examples.building import Builder, X, Y, Z, box, cone, cylinder, fused, pick, turned
from freecad_mbd.examples.teeth import gear_outline, screwed, spur_gear, worm
from freecad_mbd.model.notices import WarningKind, kind_of

MM = 1e-3


def said(model):
    return " ".join(text for text in model.warnings if "'Mesh'" in text)


def kinds(model):
    return set(filter(None, map(kind_of, model.warnings)))


def disc(radius, low=0, high=10):
    return cylinder(radius, (0, 0, low), (0, 0, high))


def test_tooth_counts_become_pitch_radii_and_the_mesh_is_in_the_middle_of_the_common_face():
    model = mbd.load(gear_pair(shafted(disc(22, 0, 14)), shafted(disc(62, 2, 10)), 80, (1, 3), picked=-40))
    gear = model.joint("Mesh")
    assert (gear.radius, gear.radius2) == approx((20 * MM, 60 * MM))
    assert gear.mesh.point == approx((20 * MM, 0, 6 * MM))
    assert "pitch radii of 20 mm and 60 mm" in said(model)


def test_true_radii_need_no_word():
    assert not said(mbd.load(gear_pair(disc(20), disc(60), 80, (20, 60))))


@pytest.mark.parametrize("is_ring_first", [False, True])
def test_a_ring_gear(is_ring_first):
    shapes, teeth = [disc(21, 2, 10), fused(disc(100, -10, 12), holes=[disc(59, 0, 12)])], [1, -3]
    way = -1 if is_ring_first else 1
    model = mbd.load(gear_pair(*shapes[::way], 40, teeth[::way]))
    assert model.joint("Mesh").mesh.radii[::way] == approx((20 * MM, 60 * MM))
    assert model.joint("Mesh").mesh.point == approx(((60 if is_ring_first else -20) * MM, 0, 6 * MM))
    assert not kinds(model)


@pytest.mark.parametrize("radius", [20, 60])
def test_gears_that_turn_the_same_way_side_by_side_are_a_surprise(radius):
    model = mbd.load(gear_pair(disc(20), disc(radius), 20 + radius, (20, -radius)))
    assert kinds(model) == {WarningKind.TURNS_AGAINST_SOLIDS}


@pytest.mark.parametrize("picked", [0, 100], ids=["apex", "shaft ends"])
def test_bevel_gears_meet_at_their_mean_radii(picked):
    pinion = fused(cone((15, 20), (0, 0, 30), (0, 0, 40)), cylinder(4, (0, 0, 40), (0, 0, 100)))
    wheel = fused(cone((30, 40), (15, 0, 0), (20, 0, 0)), cylinder(4, (20, 0, 0), (100, 0, 0)))
    model = mbd.load(geared("Gears", pinion, wheel, ((0, 0, picked), Z), ((picked, 0, 0), X), (12, 24)))
    assert model.joint("Mesh").mesh.point == approx((17.5 * MM, 0, 35 * MM))
    assert (model.joint("Mesh").radius, model.joint("Mesh").radius2) == approx((17.5 * MM, 35 * MM))


@pytest.mark.parametrize("degrees", [20, -15])
def test_real_teeth_give_their_helix_and_pressure_angles(degrees):
    helix = math.radians(degrees)
    transverse = math.atan(math.tan(math.radians(25)) / math.cos(helix))
    first, second = (
        screwed(gear_outline(2, n, pressure_angle=transverse), 8, hand * math.tau * n / math.tan(helix))
        for n, hand in ((14, 1), (16, -1))
    )
    # A plain wheel tells nothing, so each angle is once read from the second wheel alone.
    model = mbd.load(gear_pair(first if degrees > 0 else disc(14), second, 30, (7, 8)))
    assert (model.joint("Mesh").helix_angle, model.joint("Mesh").pressure_angle) == approx(
        (helix, math.radians(25))
    )
    assert f"helix angle of {abs(degrees)} deg" in said(model)


def test_a_rack_takes_its_plane_and_its_teeth_from_the_pinion():
    def rack(side):
        builder = Builder()
        base = builder.part("Base", box((5, 5, 5), (0, 0, -80)), grounded=True)
        teeth = spur_gear(gear_outline(1, 40, pressure_angle=math.radians(14.5)), 10)
        pinion, bar = builder.part("Pinion", teeth), builder.part("Rack", box((90, 9, 6), (0, side * 24, 7)))
        builder.joint("Revolute", "Axle", base, pinion)
        builder.joint("Slider", "Guide", base, bar, (0, side * 24, 0), X)
        builder.joint(
            "RackPinion", "Mesh", bar, pinion, (0, side * 24, 0), X, at2=(0, 0, 0), axis2=Z, Distance=20
        )
        return mbd.load(builder.finish())

    model = rack(-1)
    assert model.joint("Mesh").mesh.point == approx((0, -20 * MM, 7 * MM))
    assert (model.joint("Mesh").pressure_angle, kinds(model)) == (approx(math.radians(14.5)), set())
    assert kinds(rack(1)) == {WarningKind.TURNS_AGAINST_SOLIDS}


@pytest.mark.parametrize("is_wheel_first", [False, True])
@pytest.mark.parametrize(("way", "hand"), [(1, "right"), (-1, "left")])
def test_a_gears_joint_between_skew_axes_is_a_worm(way, hand, is_wheel_first):
    """Above its wheel, a right-hand worm that turns about +X drives the top teeth towards -X: about -Y."""
    model = mbd.load(worm_drive(shafted(disc(12, -20, 20)), disc(32, -5, 5), 30 * way, is_wheel_first))
    found = model.joint("Mesh")
    assert (found.type, found.bodies, found.hand) == ("worm", ("Worm", "Wheel"), hand)
    assert (found.radius, found.reduction) == approx((10 * MM, 30))
    assert found.lead_angle == approx(math.atan(2 * math.pi / (2 * math.pi * 10)))
    assert "worm 'Worm', with a pitch radius of 10 mm and a lead angle of 5.711 deg" in said(model)
    result = mbd.simulate(
        model.with_joint("Input", drive=mbd.Drive(velocity=3)), step=1, analysis="kinematic"
    )
    assert result["Output.position"][-1] == approx(-0.1 * way)


@pytest.mark.slow
def test_a_real_thread_gives_the_lead_and_the_hand():
    thread = worm(2, 10, 4 * math.pi).translated((0, 0, -2 * math.pi))
    assert mbd.load(worm_drive(thread, disc(30.5, -5, 5), 30)).joint("Mesh").radius == approx(10 * MM)
    assert kinds(mbd.load(worm_drive(thread, disc(32, -5, 5), -30))) == {WarningKind.TURNS_AGAINST_SOLIDS}
    assert "a lead of 6.283" in said(mbd.load(worm_drive(thread, disc(32, -5, 5), 3)))


def test_a_worm_whose_solids_tell_nothing_says_what_it_assumes_until_it_is_given_a_radius():
    study = create_study(worm_drive(disc(3, 50, 60), disc(3, 50, 60), 30))
    assert kinds(mbd.load(study)) == {WarningKind.PITCH_RADIUS_ASSUMED}
    set_joint(study, "Mesh", radius=0.008)
    assert (mbd.load(study).joint("Mesh").radius, said(mbd.load(study))) == (0.008, "")


PULLEYS = {
    "flat": lambda r: shafted(disc(r)),
    "flanged": lambda r: shafted(fused(disc(r), disc(r + 3, -1, 0), disc(r + 3, 10, 11))),
    "vee": lambda r: pulley((r + 1, -1), (r + 1, 1), (r - 5, 3), (r - 5, 7), (r + 1, 9), (r + 1, 11)),
    "toothed": lambda r: spur_gear(gear_outline(2, r), 10),
    "stepped": lambda r: pulley((90 - r, -10), (90 - r, 0), (r, 0), (r, 10)),
}


@pytest.mark.parametrize("kind", PULLEYS)
def test_a_belt_takes_its_radii_and_its_plane_from_its_pulleys(kind):
    model = mbd.load(belt_drive(PULLEYS[kind](20), PULLEYS[kind](60), (1, 3)))
    belt = model.joint("Mesh")
    assert (belt.radius, belt.radius2) == approx((20 * MM, 60 * MM))
    assert (belt.point[2], belt.point2[2]) == approx((5 * MM, 5 * MM), abs=0.2 * MM)
    assert "20 mm and 60 mm (those of its pulleys)" in said(model)


@pytest.mark.parametrize("teeth", [15, 36])
def test_a_chain_lies_among_the_teeth_of_its_sprockets(teeth):
    def pitch_radius(count):
        return 12.7 / 2 / math.sin(math.pi / count)

    def sprocket(count):
        radius = pitch_radius(count)
        places = [cmath.rect(radius, math.tau * n / count) for n in range(count)]
        rollers = [disc(4.3).translated((place.real, place.imag, 0)) for place in places]
        return fused(disc(radius + 3.2, 0, 7), disc(15, 0, 25), holes=rollers)

    chain = mbd.load(belt_drive(sprocket(15), sprocket(teeth), (15, teeth))).joint("Mesh")
    assert chain.radius2 == approx(pitch_radius(teeth) * MM, rel=0.02)


def test_a_belt_keeps_radii_that_fit_and_always_its_ratio():
    def belt(first, second, typed):
        model = mbd.load(belt_drive(first, second, typed))
        return (model.joint("Mesh").radius / MM, model.joint("Mesh").radius2 / MM), said(model)

    assert belt(disc(20), disc(62), (21, 63)) == (approx((21, 63)), "")
    assert belt(disc(20), disc(60), (40, -120))[0] == approx((20, -60))
    radii, words = belt(disc(30), disc(50), (1, 3))
    assert radii == approx((20, 60)) and "not the joint's ratio" in words
    assert belt(box((9, 30, 9)), disc(60), (1, 3))[0] == approx((20, 60))
    assert "show no pulleys" in belt(box((9, 30, 9)), box((9, 30, 9)), (1, 3))[1]


def test_a_pulley_may_be_fixed_to_the_shaft_that_is_picked():
    builder = Builder()
    base, shafts = builder.part("Base", box((5, 5, 5), (0, 0, -80)), grounded=True), []
    for x, radius in ((0, 15), (200, 30)):
        shafts.append(builder.part("Shaft", disc(4, -40, 40), turned((x, 0, 0), Z, 0)))
        wheel = builder.part("Pulley", disc(radius, 20, 30), turned((x, 0, 0), Z, 0))
        builder.joint("Revolute", "Axle", base, shafts[-1], (x, 0, 0))
        builder.joint("Fixed", "Key", shafts[-1], wheel, (x, 0, 0))
    builder.joint("Belt", "Mesh", *shafts, at2=(200, 0, 0), Distance=1, Distance2=2)
    belt = mbd.load(builder.finish()).joint("Mesh")
    assert (belt.radius, belt.point2[2]) == approx((15 * MM, 25 * MM))


@pytest.mark.parametrize(("kind", "way"), [("Belt", 1), ("Gears", -1)])
def test_wheels_on_one_axis_are_a_gearbox(kind, way):
    ends = ((0, 0, 10), Z), ((0, 0.002, 40), Z)
    study = create_study(geared(kind, disc(5), disc(5, 40, 50), *ends, (1, 5)), gravity=(0, 0, 0), step=0.5)
    set_joint(study, "Input", drive=mbd.Drive(velocity=10))
    set_joint(study, "Mesh", efficiency=0.8)
    add(study, mbd.Effort("Load", joint="Output", effort=-20 * way))
    result = mbd.simulate(mbd.load(study))
    assert result["Output.position"][-1] == approx(2 * way)
    assert result["Input.effort"][-1] == approx(20 / 5 / 0.8)


def test_settings_are_saved_and_taken_back(reopen):
    study = create_study(gear_pair(disc(20), disc(60), 80, (20, 60)))
    given = {
        "pressure_angle": 0.4,
        "helix_angle": -0.3,
        "backlash": 2e-4,
        "restitution": 0.5,
        "efficiency": 0.9,
    }
    set_joint(study, "Mesh", **given)
    (study,) = studies(reopen(study.Document))
    assert {key: getattr(mbd.load(study).joint("Mesh"), key) for key in given} == approx(given)
    set_joint(study, "Mesh", pressure_angle=None, housing="ground")
    (study,) = studies(reopen(study.Document))
    gear = mbd.load(study).joint("Mesh")
    assert (gear.pressure_angle, gear.housing, gear.backlash) == (math.radians(20), "ground", 2e-4)


def test_a_given_radius_keeps_a_belts_ratio():
    study = create_study(belt_drive(disc(20), disc(60), (1, 3)))
    set_joint(study, "Mesh", radius=0.022, pretension=300)
    model = mbd.load(study)
    assert (model.joint("Mesh").radius2, model.joint("Mesh").pretension, said(model)) == (
        approx(0.066),
        300,
        "",
    )


def test_a_setting_that_the_joint_cannot_have_is_refused_or_named():
    study = create_study(gear_pair(disc(20), disc(60), 80, (20, 60)))
    for joint, settings, words in (
        ("Input", {"backlash": 1e-3}, "'Input' has no backlash"),
        ("Mesh", {"efficiency": 1.5}, "efficiency must be at most 1"),
        ("Mesh", {"housing": "Case"}, "no part 'Case'"),
    ):
        with pytest.raises(mbd.InputError, match=words):
            set_joint(study, joint, **settings)
    assert not study.Group
    set_joint(study, "Mesh", radius=0.01)
    assert "gives radius to the gear 'Mesh', where that has no effect" in said(mbd.load(study))
    set_joint(study, "Mesh", radius=None, pretension=5)
    assert "gives pretension to the gear 'Mesh', where that has no effect" in said(mbd.load(study))


def test_a_studys_own_worm_follows_its_picks():
    document = worm_drive(disc(12, -20, 20), disc(32, -5, 5), 30)
    study, (screw,), (wheel,) = create_study(document), *map(document.getObjectsByLabel, ("Worm", "Wheel"))
    axes = {"point": (0, 0, 0.04), "axis": X, "point2": (0, 0, 0), "axis2": Y}
    own = mbd.Worm("Own", bodies=("Worm", "Wheel"), radius=0.01, reduction=15, **axes)
    add(study, own, replaces="Mesh", at=(pick(screw, "Face", (12, 0, 0)), pick(wheel, "Face", (32, 0, 0))))
    set_joint(study, "Own", efficiency=0.6)
    found = mbd.load(study).joint("Own")
    assert (found.ratio, found.efficiency, *found.mesh.point) == approx((own.ratio, 0.6, 0, 0, 0.03))


DOWN = (0, 0, -1)
# The shapes, the ends and the teeth of a Belt joint, and then the type, the ratio and the radii in mm.
REVERSED = {
    "spur": (
        lambda: (disc(21), cylinder(61, (80, 0, 0), (80, 0, 10))),
        (((0, 0, 0), Z), ((80, 0, 0), DOWN), (1, 3)),
        (mbd.Gear, 1 / 3, (20, 60)),
    ),
    "ring": (
        lambda: (cylinder(20, (40, 0, 0), (40, 0, 10)), fused(disc(70), holes=[disc(60)])),
        (((40, 0, 0), Z), ((0, 0, 0), Z), (17, 51)),
        (mbd.Gear, 1 / 3, (20, 60)),
    ),
    "bevel": (
        lambda: (cone((15, 20), (0, 0, 30), (0, 0, 40)), cone((30, 40), (15, 0, 0), (20, 0, 0))),
        (((0, 0, 40), DOWN), ((20, 0, 0), X), (12, 24)),
        (mbd.Gear, 1 / 2, (17.5, 35)),
    ),
    "worm": (
        lambda: (cylinder(7, (-20, 0, 40), (20, 0, 40)), cylinder(33, (0, -5, 0), (0, 5, 0))),
        (((0, 0, 40), X), ((0, 0, 0), Y), (1, 30)),
        (mbd.Worm, 1 / 30, (7, 33)),
    ),
    "close pulleys": (
        lambda: (disc(20), cylinder(60, (83, 0, 0), (83, 0, 10))),
        (((0, 0, 0), Z), ((83, 0, 0), DOWN), (1, 3)),
        (mbd.Belt, 1 / 3, (20, 60)),
    ),
    "quarter turn": (
        lambda: (cylinder(20, (-5, 0, 300), (5, 0, 300)), cylinder(60, (0, -5, 0), (0, 5, 0))),
        (((0, 0, 300), X), ((0, 0, 0), Y), (1, 3)),
        (mbd.Belt, 1 / 3, (20, 60)),
    ),
}


@pytest.mark.parametrize("case", REVERSED)
def test_a_belt_joint_between_wheels_that_touch_is_gears(case):
    """Clearing "Reverse rotation" in a Gears joint makes it a Belt joint."""
    shapes, ends, (kind, ratio, radii) = REVERSED[case]
    model = mbd.load(geared("Belt", *shapes(), *ends))
    joint = model.joint("Mesh")
    assert type(joint) is kind and joint.ratio == approx(ratio) and not kinds(model)
    assert joint.mesh.radii == approx([radius * MM for radius in radii])


def test_gears_in_a_belt_joint_take_the_settings_of_gears():
    shapes, ends, _ = REVERSED["ring"]
    study = create_study(geared("Belt", *shapes(), *ends))
    set_joint(study, "Mesh", backlash=1e-4)
    assert mbd.load(study).joint("Mesh").backlash == approx(1e-4)


def test_a_gears_joint_between_wheels_that_stand_apart():
    belt = mbd.load(gear_pair(disc(20), disc(60), 200, (1, -3))).joint("Mesh")
    assert isinstance(belt, mbd.Belt) and (belt.ratio, *belt.mesh.radii) == approx((1 / 3, 20 * MM, 60 * MM))
    assert "do not reach each other" in said(mbd.load(gear_pair(disc(20), disc(60), 200, (1, 3))))


def test_a_pinions_diameter_in_place_of_its_radius_is_named():
    builder = Builder("Rack")
    base = builder.part("Base", box((5, 5, 5), (0, 0, -80)), grounded=True)
    rack, pinion = builder.part("Rack", box((200, 10, 10), (0, -25, 5))), builder.part("Pinion", disc(20))
    builder.joint("Slider", "Way", base, rack, (0, -25, 0), X)
    builder.joint("Revolute", "Input", base, pinion)
    builder.joint("RackPinion", "Mesh", rack, pinion, (0, -25, 0), X, at2=(0, 0, 0), axis2=Z, Distance=40)
    assert "a radius of 20 mm, but the joint's pitch radius is 40 mm" in said(mbd.load(builder.finish()))


def test_gears_are_found_on_the_shafts_that_their_joint_names():
    builder, shafts = Builder("Keyed"), []
    base = builder.part("Base", box((5, 5, 5), (0, 0, -80)), grounded=True)
    for x, radius in ((0, 20), (80, 60)):
        shafts.append(builder.part(f"Shaft{x}", cylinder(4, (x, 0, 0), (x, 0, 100))))
        wheel = builder.part(f"Wheel{x}", cylinder(radius, (x, 0, 65), (x, 0, 75)))
        builder.joint("Revolute", f"Bearing{x}", base, shafts[-1], (x, 0, 0))
        builder.joint("Fixed", f"Key{x}", shafts[-1], wheel, (x, 0, 65))
    builder.joint("Gears", "Mesh", *shafts, at2=(80, 0, 0), Distance=1, Distance2=3)
    assert mbd.load(builder.finish()).joint("Mesh").mesh.point == approx((20 * MM, 0, 70 * MM))
