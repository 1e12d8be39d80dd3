"""The sizes of friction that are taken from the solids, and limits that replace the assembly's."""

import math

import numpy as np
import Part
import pytest
from document.documents import App, close, mentions

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_body, set_joint, set_study
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.examples.building import ORIGIN, Builder, X, Y, Z, box, cylinder, fused, sphere, turned

ASKEW = turned((30, -50, 70), (1, 2, 3), 50)
ROUGH = mbd.Friction(static=0.2)


def point(*millimetres):
    return np.array(ASKEW.multVec(App.Vector(*millimetres))) / 1000


def direction(vector):
    return tuple(ASKEW.Rotation.multVec(App.Vector(*vector)))


def upright(radius, low, high):
    return cylinder(radius, (0, 0, low), (0, 0, high))


def joined(kind, still, moving, at=ORIGIN, bodies=("Still", "Moving"), axis=Z, **more):
    """A study whose joint J, along z of parts that stand askew, has friction."""
    builder = Builder()
    builder.part("Still", still, ASKEW, grounded=True)
    builder.part("Moving", moving, ASKEW)
    study = create_study(builder.finish())
    add(study, kind("J", bodies=bodies, point=point(*at), axis=direction(axis), friction=ROUGH, **more))
    return study


def rubbing(study, **flags):
    if flags:
        set_joint(study, "J", **flags)
    model = load_document(study)
    return model.joint("J").friction, model


SHAFT = fused(upright(20, -10, 0), upright(6, 0, 90))
HUB = upright(15, 0, 30).cut(upright(6.1, 0, 30))


def test_a_bearings_length_and_shoulder_are_measured_unless_that_is_declined():
    study = joined(mbd.Revolute, SHAFT, HUB)
    friction, model = rubbing(study)
    thrust = 2 / 3 * (15**3 - 6.1**3) / (15**2 - 6.1**2)
    close([friction.length, friction.thrust_radius], [0.03, thrust / 1000])
    close(model.joint("J").point, point(0, 0, 15))
    for what, value in (("radii", "6"), ("lengths", "30"), ("thrust radii", f"{thrust:.6g}")):
        assert mentions(model.warnings, what, f"'J' {value} mm")
    friction, model = rubbing(study, measure_length=False, measure_thrust_radius=False)
    assert (friction.radius, friction.length, friction.thrust_radius) == (pytest.approx(0.006), None, 0)
    assert rubbing(study, measure_length=None, measure_thrust_radius=True)[0].length == pytest.approx(0.03)
    given = ROUGH.replace(radius=0.001, length=0.002, thrust_radius=0.003)
    assert rubbing(study, friction=given)[0] == given


def test_a_sweep_of_a_friction_that_is_not_yet_there_has_the_drawn_sizes():
    builder = Builder()
    builder.part("Still", SHAFT, grounded=True)
    builder.part("Moving", HUB)
    study = create_study(builder.finish(), gravity=(0, 0, -10), step=1)
    set_body(study, "Moving", mass=2)
    add(
        study,
        mbd.Revolute("J", bodies=("Still", "Moving"), point=ORIGIN, axis=Z, drive=mbd.Drive(velocity=1)),
    )
    found = mbd.sweep(study, {"J.friction": [0, 0.2]}, "max(J.effort)", workers=0)
    thrust = 2 / 3 * (15**3 - 6.1**3) / (15**2 - 6.1**2) / 1000
    assert found["max(J.effort)"] == pytest.approx([0, 0.2 * 20 * thrust], abs=1e-9)


def test_a_pin_that_is_drawn_too_thick_for_its_bore_still_guides_it():
    stepped = fused(upright(7, -5, 28), upright(6, 28, 90))
    close(rubbing(joined(mbd.Revolute, stepped, HUB))[0].length, 0.03)


def test_two_lugs_are_one_long_bearing():
    fork = fused(
        upright(15, 5, 15), upright(15, 55, 65), box((5, 5, 90), (14, 0, 50)), holes=[upright(6, 0, 90)]
    )
    friction, model = rubbing(joined(mbd.Revolute, SHAFT, fork))
    close([friction.length, *model.joint("J").point], [0.06, *point(0, 0, 35)])
    assert friction.thrust_radius == friction.radius and mentions(model.warnings, "'J'", "no shoulders touch")


@pytest.mark.parametrize("kind", [mbd.Prismatic, mbd.Cylindrical])
@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
def test_a_guide_travels_with_the_shorter_part(kind, bodies):
    rail = box((10, 10, 300)) if kind is mbd.Prismatic else upright(5, -150, 150)
    sleeve = fused(box((30, 30, 40), (0, 0, 50)), box((10, 10, 200), (19, 0, 50)), holes=[rail])
    friction, model = rubbing(joined(kind, rail, sleeve, bodies=bodies))
    joint = model.joint("J")
    close([friction.length, *joint.point], [0.04, *point(0, 0, 50)])
    assert joint.bodies == ("ground", "Moving")
    is_swapped = bodies[0] == "Moving"
    close(joint.axis, direction((0, 0, -1) if is_swapped else Z))
    assert mentions(model.warnings, "'J'", "travels with 'Moving'") == is_swapped


@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
@pytest.mark.parametrize("offset", [99.9, 100.1])
def test_a_sleeve_of_measured_length_jams_beyond_its_length_over_twice_the_coefficient(bodies, offset):
    rod = upright(2, -150, 150)
    study = joined(mbd.Prismatic, rod, upright(9, 30, 70).cut(rod), bodies=bodies)
    set_study(study, gravity=ORIGIN)
    set_body(study, "Moving", mass=1)
    add(study, mbd.Force("Push", body="Moving", point=point(offset, 0, 50), vector=direction((0, 0, 100))))
    result = mbd.simulate(rubbing(study)[1], end=0.1, step=0.05)
    close(abs(result["J.acceleration"]), max(100 - offset, 0), 1e-6)


BAR = box((20, 20, 600), (0, 0, 200))


def fenced(*sides):
    """A square guide of 40 mm, and fences that go on to 400 mm along the bar."""
    fences = (box((20, 20, 400), (20 * x, 20 * y, 180)) for x, y in sides)
    return fused(box((50, 50, 40)), *fences, holes=[BAR])


@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
@pytest.mark.parametrize(
    ("sides", "weights"),
    [([(0, 1)], 10), ([(0, 1), (0, -1)], 10), ([(1, 0)], 10), ([(-1, 0)], 1)],
    ids=["fence", "two fences", "roof", "floor"],
)
def test_an_overhung_bar_is_guided_by_the_faces_that_carry_its_tilt(bodies, sides, weights):
    """By the lever rule the ends of the guide bear 4.5 and 5.5 times the weight. A floor bears it once."""
    study = joined(mbd.Prismatic, fenced(*sides), BAR, bodies=bodies, drive=mbd.Drive(velocity=1e-6))
    set_study(study, gravity=direction((-10, 0, 0)))
    set_body(study, "Moving", mass=1)
    close(mbd.simulate(load_document(study), end=0.01, step=0.01)["J.effort"][-1], 0.2 * 10 * weights, 1e-5)


@pytest.mark.parametrize(("sides", "length"), [([(0, 1)], 0.04), ([(0, 1), (0, -1)], 0.4)])
def test_a_face_of_an_upright_guide_counts_as_far_as_another_opposes_it(sides, length):
    study = joined(mbd.Prismatic, fenced(*sides), BAR)
    set_study(study, gravity=direction((0, 0, -10)))
    close(rubbing(study)[0].length, length)


@pytest.mark.parametrize("kind", [mbd.Prismatic, mbd.Revolute])
@pytest.mark.parametrize(
    ("radius", "bush", "gap", "tube", "length"),
    [(10, 40, 0, 340, 40), (1.5, 4, 0, 40, 4), (10, 40, 0.02, 340, 40), (10, 40, 0.03, 340, 340)],
)
def test_a_loose_tube_guides_only_a_rod_that_can_tilt_onto_it(kind, radius, bush, gap, tube, length):
    """The rod's far end moves by 320 / 20 times the gap in the bush, and has 0.4 mm to go."""
    bores = [upright(radius + gap, 0, bush), upright(radius + 0.4, bush, tube)]
    study = joined(kind, upright(20, 0, tube).cut(bores), upright(radius, -50, 500))
    close(rubbing(study)[0].length, length / 1000)


def test_a_loose_square_tube_is_no_part_of_a_close_guide():
    tube = box((40, 40, 340), (0, 0, 150)).cut([BAR, box((20.8, 20.8, 300), (0, 0, 170))])
    close(rubbing(joined(mbd.Prismatic, tube, BAR))[0].length, 0.04)


def test_parts_that_do_not_fit_give_their_whole_overlap_or_none():
    study = joined(mbd.Prismatic, box((10, 10, 100)), box((30, 30, 40), (0, 0, 45)))
    close(rubbing(study)[0].length, 0.025)
    for height in (99, 34):
        friction, model = rubbing(joined(mbd.Prismatic, HUB, box((9, 9, 9), (0, 0, height))))
        assert friction.length is None and mentions(model.warnings, "'J'", "do not overlap")


def ring_radius(inner, outer):
    return 2 / 3 * (outer**3 - inner**3) / (outer**2 - inner**2) / 1000


@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
@pytest.mark.parametrize(("collar", "radius"), [(14, ring_radius(10, 14)), (10, 0.01)])
def test_a_turntable_that_is_lifted_rubs_on_its_collar_or_else_its_pin(bodies, collar, radius):
    post = fused(upright(30, -20, 0), upright(10, 0, 50), upright(collar, 50, 55))
    disc = upright(200, 0, 50).cut(upright(10, 0, 50))
    study = joined(mbd.Revolute, post, disc, bodies=bodies, drive=mbd.Drive(velocity=1))
    set_study(study, gravity=direction((0, 0, -10)))
    set_body(study, "Moving", mass=10)
    add(
        study,
        mbd.Force("Lift", body="Moving", point=point(0, 0, 9), vector=direction(Z), magnitude="1100 * t"),
    )
    result = mbd.simulate(mbd.load(study, friction=0.1), end=1, step=0.5)
    close(
        result["J.effort"], [0.1 * 100 * ring_radius(10, 30), 0.1 * 450 * radius, 0.1 * 1000 * radius], 1e-6
    )


@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
@pytest.mark.parametrize(("down", "shoulder"), [(-1, 30), (1, 14)])
def test_a_turntable_rubs_on_the_shoulder_that_bears_its_weight(bodies, down, shoulder):
    post = fused(upright(30, -20, 0), upright(10, 0, 50), upright(14, 50, 55))
    disc = upright(200, 0, 50).cut(upright(10, 0, 50))
    study = joined(mbd.Revolute, post, disc, bodies=bodies, drive=mbd.Drive(velocity=1))
    set_study(study, gravity=direction((0, 0, 9.81 * down)))
    weight = 9.81 * 7850 * math.pi * (0.2**2 - 0.01**2) * 0.05
    result = mbd.simulate(mbd.load(study, friction=0.1), end=0.01, step=0.01)
    close(result["J.effort"][-1], 0.1 * weight * ring_radius(10, shoulder), 1e-6)


@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
@pytest.mark.parametrize(("down", "radius"), [(-1, ring_radius(10, 25) / 0.6), (1, 0.01)])
def test_a_conical_seat_wedges(bodies, down, radius):
    shaft = fused(Part.makeCone(10, 40, 40), upright(10, -5, 0))
    study = joined(
        mbd.Revolute, upright(50, -5, 20).cut(shaft), shaft, bodies=bodies, drive=mbd.Drive(velocity=1)
    )
    set_study(study, gravity=direction((0, 0, 10 * down)))
    set_body(study, "Moving", mass=1)
    close(mbd.simulate(load_document(study), end=0.01, step=0.01)["J.effort"][-1], 0.2 * 10 * radius, 1e-6)


@pytest.mark.parametrize("kind", [mbd.Revolute, mbd.Cylindrical])
@pytest.mark.parametrize(
    "shaft",
    [upright(20, -50, 50).cut(upright(3, -50, 50)), fused(upright(20, -50, 50), upright(5, -80, 80))],
    ids=["oil hole", "stubs"],
)
def test_a_pin_rubs_at_its_journal(kind, shaft):
    study = joined(kind, upright(40, -20, 20).cut(upright(20.05, -20, 20)), shaft)
    close([rubbing(study)[0].radius, rubbing(study, measure_length=False)[0].radius], 0.02)


def test_each_journal_of_a_stepped_shaft_has_its_own_radius():
    shaft = fused(upright(5, -10, 190), upright(20, 190, 210))
    study = joined(
        mbd.Revolute, Part.makeCompound([upright(30, z, z + 10).cut(shaft) for z in (-5, 195)]), shaft
    )
    close(rubbing(study)[0].radius, 0.0125)
    add(
        study,
        mbd.Revolute(
            "K", bodies=("Still", "Moving"), point=point(0, 0, 200), axis=direction(Z), friction=ROUGH
        ),
    )
    close([joint.friction.radius for joint in load_document(study).joints], [0.005, 0.02])


def test_an_overhung_sleeve_holds_on_its_post():
    builder = Builder()
    post = builder.part("post", upright(10, -300, 300), grounded=True)
    shape = fused(upright(15, -20, 20), box((300, 10, 20), (162, 0, 0)), holes=[upright(10, -20, 20)])
    builder.joint("Slider", "sleeve", post, builder.part("arm", shape))
    model = mbd.load(builder.finish(), friction=0.3)
    close(mbd.hold(model, travel=False).margin, 2 * 0.3 * model.body("arm").com[0] / 0.04, 1e-4)


def test_two_joints_of_a_shaft_each_have_their_own_bearing():
    blocks = [upright(15, low, low + 10).cut(upright(6, -9, 999)) for low in (0, 500)]
    frame = fused(*blocks, box((5, 5, 510), (14, 0, 255)))
    study = joined(mbd.Revolute, frame, upright(6, -20, 1530), drive=mbd.Drive(velocity=1))
    far = {"point": point(0, 0, 510), "axis": direction(Z), "friction": ROUGH}
    add(study, mbd.Cylindrical("K", bodies=("Moving", "Still"), **far))
    set_study(study, gravity=direction((9.81, 0, 0)))
    model = load_document(study)
    for name, middle in (("J", 5), ("K", 505)):
        close([model.joint(name).friction.length, *model.joint(name).point], [0.01, *point(0, 0, middle)])
    weight = 9.81 * model.body("Moving").mass
    result = mbd.simulate(model, end=0.01, step=0.01)
    assert result["J.effort"][-1] == pytest.approx(0.2 * 0.006 * 2 * weight, 1e-3)


def test_two_sliders_each_have_the_bush_on_their_own_rod():
    rods = [cylinder(5, (x, 0, -200), (x, 0, 200)) for x in (0, 100)]
    carriage = fused(box((120, 20, 20), (50, 0, 0)), cylinder(9, (100, 0, -30), (100, 0, 30)), holes=rods)
    study = joined(mbd.Prismatic, fused(*rods, box((120, 20, 20), (50, 0, -205))), carriage)
    other = {"point": point(100, 0, 0), "axis": direction(Z), "friction": ROUGH}
    add(study, mbd.Prismatic("K", bodies=("Still", "Moving"), **other))
    close([joint.friction.length for joint in load_document(study).joints], [0.02, 0.06])


@pytest.mark.parametrize(
    ("face", "radius"),
    [
        (upright(30, 0, 10), 20),
        (upright(30, 2, 10), 20),
        (box((40, 40, 10), (0, 0, 5)), 40 * (math.sqrt(2) + math.asinh(1)) / 6),
    ],
)
def test_the_spin_radius_is_the_mean_over_the_touching_face(face, radius):
    floor = box((400, 400, 10), (50, 0, -5))
    friction, model = rubbing(joined(mbd.Planar, floor, face))
    close(friction.radius, radius / 1000)
    assert not mentions(model.warnings, "second reference")
    friction, model = rubbing(joined(mbd.Planar, floor, face, bodies=("Moving", "Still")))
    close(friction.radius, radius / 1000)
    assert model.joint("J").bodies == ("ground", "Moving")


@pytest.mark.parametrize("bodies", [("Still", "Moving"), ("Moving", "Still")])
def test_a_puck_spins_down_about_its_own_centre_wherever_its_joint_is_drawn(bodies):
    study = joined(mbd.Planar, box((400, 400, 10), (50, 0, -5)), upright(30, 0, 10), (90, 40, 0), bodies)
    set_study(study, gravity=tuple(-10 * np.array(direction(Z))))
    set_body(study, "Moving", angular_velocity=tuple(30 * np.array(direction(Z))))
    result = mbd.simulate(load_document(study), end=0.1, step=0.1)
    slowing = 0.2 * 10 * 0.02 / (0.03**2 / 2)
    assert abs(result["J.velocity.turn"][-1]) == pytest.approx(30 - 0.1 * slowing, rel=1e-6)
    assert result["Moving.speed"] == pytest.approx(0, abs=1e-8) and not result.surprises
    set_joint(study, "J", drive=mbd.Drive(velocity=0, freedom="x"))  # which is that of the point as drawn
    assert mentions(mbd.simulate(load_document(study), end=0.01).surprises, "'J'", "second reference")


@pytest.mark.parametrize(
    ("kind", "still", "moving", "more", "radius"),
    [
        (mbd.Spherical, box((40, 40, 40)).cut(sphere(12.2)), fused(sphere(12), upright(3, 0, 50)), {}, 12),
        (
            mbd.Screw,
            upright(20, 0, 30).cut(upright(8, 0, 30)),
            fused(upright(10, -50, 50), upright(4, 50, 60)),
            {"lead": 0.004},
            9,
        ),
        (mbd.Screw, box((5, 5, 5), (40, 0, 0)), upright(10, -50, 50), {"lead": 0.004}, 10),
        (mbd.PinSlot, box((5, 5, 5), (40, 0, 0)), upright(4, 0, 9), {"axis": X, "axis2": direction(Z)}, 4),
        (
            mbd.Universal,
            cylinder(3, (0, 9, 0), (0, 20, 0)),
            upright(4, 9, 20),
            {"axis": Y, "axis2": direction(Z)},
            3,
        ),
    ],
)
def test_radii(kind, still, moving, more, radius):
    friction, model = rubbing(joined(kind, still, moving, **more))
    close(friction.radius, radius / 1000)
    assert mentions(model.warnings, f"'J' {radius} mm")


def test_limits_replace_or_remove_the_assemblys_or_give_them_restitution():
    builder = Builder()
    rail, block = builder.part("Rail", box((9, 9, 99)), grounded=True), builder.part("Block", HUB)
    ends = {"EnableLengthMin": True, "LengthMin": 5, "EnableLengthMax": True, "LengthMax": 20}
    builder.joint("Slider", "J", rail, block, **ends)
    study = create_study(builder.finish())
    drawn = mbd.Limits(min=0.005, max=0.02)
    for given, expected in (
        (None, drawn),
        (mbd.Limits(restitution=0.5), drawn.replace(restitution=0.5)),
        (mbd.Limits(max=0.1, restitution=0.25), mbd.Limits(max=0.1, restitution=0.25)),
        (mbd.Limits(), None),
    ):
        set_joint(study, "J", limits=given)
        model = load_document(study)
        assert model.joint("J").limits == expected
        assert mentions(model.warnings, "beyond its limit") == bool(expected and expected.min)
