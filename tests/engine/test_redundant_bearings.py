"""How redundant joints share their load, and what is marked as depending on that."""

import pytest
from pytest import approx

import freecad_mbd as mbd

X, Z, WEIGHT = (1, 0, 0), (0, 0, 1), 98.1
ROUGH = mbd.Friction(static=0.2, radius=0.01)
TURNING = mbd.Drive(velocity=1)


def shaft(friction=ROUGH, places=(0, 1), **first):
    """10 kg at x = 1.5 m."""
    joints = [
        mbd.Revolute(name, bodies=("ground", "shaft"), point=(x, 0, 0), axis=X, friction=friction)
        for name, x in zip("abc", places, strict=False)
    ]
    body = mbd.Body("shaft", mass=10, com=(1.5, 0, 0), inertia=[[1, 0, 0], [0, 2, 0], [0, 0, 2]])
    joints[0] = joints[0].replace(**first)
    return mbd.Model(bodies=[body], joints=joints, gravity=(0, 0, -9.81), end_time=0.02, step=0.01)


@pytest.mark.parametrize("friction", [None, ROUGH, ROUGH.replace(length=0.004)])
def test_two_short_bearings_follow_the_lever_rule(friction):
    result = mbd.simulate(shaft(friction, drive=TURNING))
    assert [result["a.force.z"][-1], result["b.force.z"][-1]] == approx([-WEIGHT / 2, 1.5 * WEIGHT], 1e-4)
    assert result["a.effort"][-1] == approx(0.2 * 0.01 * 2 * WEIGHT * bool(friction), 1e-4, 1e-9)
    assert ("a.effort" in result.undetermined) == ("a.power" in result.undetermined) == bool(friction)
    assert not {"a.position", "b.acceleration", "shaft.wx", "energy.kinetic"} & set(result.undetermined)


def test_long_bearings_share_as_four_equal_springs_at_their_ends():
    result = mbd.simulate(shaft(ROUGH.replace(length=0.4), drive=TURNING))
    arms = [-0.7, -0.3, 0.3, 0.7]
    ends = [WEIGHT / 4 + WEIGHT * arm / sum(a * a for a in arms) for arm in arms]
    assert result["b.force.z"][-1] == approx(ends[2] + ends[3])
    assert result["a.effort"][-1] == approx(0.2 * 0.01 * sum(map(abs, ends)))


def test_a_shaft_of_two_bolted_halves_follows_the_lever_rule():
    model = shaft(None, drive=TURNING)
    bolt = mbd.Fixed("bolt", bodies=("half", "shaft"), point=(0.5, 0, 0))
    model = model.replace(
        bodies=[*model.bodies, mbd.Body("half", mass=0)],
        joints=[model.joints[0].replace(bodies=("ground", "half")), model.joints[1], bolt],
    )
    assert mbd.simulate(model)["b.force.z"][-1] == approx(1.5 * WEIGHT, 1e-4)


def test_two_rails_take_an_overhung_load_by_the_lever_rule():
    friction = mbd.Friction(static=0.1, length=0.5)
    rails = [
        mbd.Prismatic(name, bodies=("ground", "shaft"), point=(x, 0, 0), axis=(0, 1, 0), friction=friction)
        for name, x in (("a", 0), ("b", 1))
    ]
    result = mbd.simulate(shaft().replace(joints=[rails[0].replace(drive=TURNING), rails[1]]))
    assert [result["a.force.z"][-1], result["b.force.z"][-1]] == approx([-WEIGHT / 2, 1.5 * WEIGHT], 1e-4)


def test_motion_that_an_undetermined_friction_brakes_is_marked():
    result = mbd.simulate(shaft(initial_velocity=5))
    assert result["a.acceleration"] == approx(-0.2 * 0.01 * 2 * WEIGHT, 1e-4)
    marked = set(result.undetermined)
    assert {"a.position", "b.velocity", "shaft.wx", "a.moment.axial", "energy.dissipated"} <= marked
    assert not {"shaft.z", "shaft.wy"} & marked


def test_a_drive_further_along_is_marked_and_one_apart_is_not():
    model = shaft()
    wheels = [mbd.Body(name, mass=1, com=(0, y, 0)) for name, y in (("pinion", 0.3), ("apart", 2))]
    pins = [
        mbd.Revolute(f"{b.name} pin", bodies=("ground", b.name), point=b.com, axis=X, friction=ROUGH)
        for b in wheels
    ]
    mesh = mbd.Gear(
        "mesh",
        bodies=("shaft", "pinion"),
        point=(0, 0, 0),
        point2=(0, 0.3, 0),
        axis=X,
        axis2=X,
        radius=0.2,
        radius2=0.1,
    )
    joints = [*model.joints, *(pin.replace(drive=TURNING) for pin in pins), mesh]
    marked = set(mbd.simulate(model.replace(bodies=[*model.bodies, *wheels], joints=joints)).undetermined)
    assert {"pinion pin.effort", "pinion pin.friction", "pinion pin.force.z", "mesh.force"} <= marked
    assert not [name for name in marked if name.startswith("apart")]


def test_the_reactions_that_planarity_says_are_missed_are_the_solvers():
    hinges = [
        mbd.Revolute(
            name,
            bodies=("ground", "door"),
            point=(0, 0, z),
            axis=Z,
            friction=mbd.Friction(static=0.1, radius=0.01, length=length),
        )
        for name, z, length in (("low", 0, 0.1), ("top", 1, 0.6))
    ]
    model = mbd.Model(
        bodies=[mbd.Body("door", mass=10, com=(0.4, 0, 0.5))], joints=hinges, gravity=(0, 0, -9.81)
    )
    result = mbd.simulate(model, end=0.01)
    missed = mbd.planarity(model).missed
    assert len(missed) == 2
    for own in missed:
        assert own.force == approx([result[f"{own.name}.force.{axis}"][0] for axis in "xyz"], abs=1e-6)
