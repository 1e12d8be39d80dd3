"""Mechanisms whose pins and bolts are drawn into their neighbours."""

import numpy as np
import pytest
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.model.colliding_pairs import NO_LAW, colliding_pairs

G, MASS, REACH = 9.81, 2.0, 0.1
ROUND, SQUARE = mbd.Shape.cylinder(0.005, 0.04), mbd.Shape.box(0.01, 0.01, 0.04)


def lever(pin, at=(0, 0, 0), **changes):
    """A held lever with no hole, on a hinge along Z. The frame's pin carries no joint, as in a document."""
    solids = [
        mbd.Solid("pin", shape=pin, placement=mbd.Move(shift=at), joints=()),
        mbd.Solid(
            "lever",
            body="lever",
            shape=mbd.Shape.box(0.24, 0.03, 0.01),
            placement=mbd.Move(shift=(REACH, 0, 0)),
        ),
    ]
    hinge = mbd.Revolute(
        "hinge", bodies=("ground", "lever"), point=(0, 0, 0), axis=(0, 0, 1), drive=mbd.Drive(velocity=0)
    )
    return mbd.Model(
        bodies=[mbd.Body("lever", mass=MASS, com=(REACH, 0, 0), inertia=(0.01 * np.eye(3)).tolist())],
        joints=[hinge],
        solids=solids,
        collisions=[mbd.Collision(friction=mbd.Friction(static=0.3))],
        gravity=(0, -G, 0),
        end_time=0.02,
    ).replace(**changes)


def collides(model):
    return colliding_pairs(model).law_index[0, 1] != NO_LAW


def test_only_what_is_round_on_the_hinge_is_its_pin():
    assert not collides(lever(ROUND))
    assert not collides(lever(mbd.Shape.sphere(0.01), at=(0, 0, 0.01)))
    assert collides(lever(ROUND, at=(0.001, 0, 0)))
    assert collides(lever(SQUARE))
    assert collides(lever(ROUND, collisions=[mbd.Collision(jointed=True)]))
    released = lever(ROUND).with_joint("hinge", drive=None, switch=mbd.Switch(off=0.01))
    assert collides(released)
    assert collides(
        lever(
            ROUND, joints=[mbd.Cylindrical("c", bodies=("ground", "lever"), point=(0, 0, 0), axis=(0, 0, 1))]
        )
    )


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
@pytest.mark.parametrize("pin", [ROUND, SQUARE], ids=["round", "square"])
def test_a_pin_without_a_hole_leaves_the_loads_of_the_hinge_alone(pin, analysis):
    result = mbd.simulate(lever(pin), analysis=analysis)
    assert result["hinge.force"] == approx(np.full(len(result.time), MASS * G))
    assert result["hinge.effort"][-1] == approx(MASS * G * REACH)
    said = [text for text in result.surprises if "pass through each other: 'pin' and 'lever'" in text]
    assert len(said) == (pin is SQUARE)


@pytest.mark.parametrize("analysis", ["dynamic", "static"])
@pytest.mark.parametrize(
    "changes",
    [
        {"joints": []},
        {"collisions": [mbd.Collision(solids=["pin", "lever"])]},
        {"contacts": [mbd.SolidContact(body="lever")]},
    ],
    ids=["loose", "listed", "own contact"],
)
def test_a_pair_that_is_meant_to_touch_is_refused(changes, analysis):
    with pytest.raises(mbd.InputError, match="deep in"):
        mbd.simulate(lever(SQUARE, **changes), analysis=analysis)


def hanging(beside, slant=0.0):
    """The lever without its drive. A wall lies against its side, or `beside` m into it, leaning about X."""
    lean = mbd.Move(shift=(REACH, 0, 0.01 - beside), axis=(1, 0, 0), angle=slant)
    model = lever(ROUND, gravity=(0, -G, G), end_time=0.1).with_joint("hinge", drive=None)
    wall = mbd.Solid("wall", shape=mbd.Shape.box(0.4, 0.4, 0.01), placement=lean, joints=())
    return model.replace(solids=[model.solids[1], wall])


@pytest.mark.parametrize("slant", [0.0, 2e-4], ids=["square", "leaning"])
def test_an_overlap_that_the_joints_hold_neither_rubs_nor_jams(slant):
    model = hanging(1e-4, slant)
    free, result = mbd.simulate(model.replace(solids=(), collisions=())), mbd.simulate(model)
    assert result["hinge.position"] == approx(free["hinge.position"], abs=1e-5)
    assert result["hinge.force"] == approx(free["hinge.force"], rel=1e-4)
    assert "'lever' is drawn 0.1 mm deep in 'wall', where the joints hold it" in " ".join(result.warnings)
    assert not mbd.hold(model, travel=False).holds
    assert mbd.simulate(model, analysis="static")["hinge.position"] == approx(-np.pi / 2)


@pytest.mark.parametrize("analysis", ["dynamic", "static"])
@pytest.mark.parametrize("depth", [0.0, 3e-5, 2e-4])
def test_a_lever_drawn_into_its_stop_rests_as_on_one_that_it_just_touches(depth, analysis):
    place = mbd.Move(shift=(2 * REACH, depth - 0.025, 0))
    stop = mbd.Solid("stop", shape=mbd.Shape.sphere(0.01), placement=place, joints=())
    model = lever(ROUND, collisions=[mbd.Collision()]).with_joint("hinge", drive=None)
    result = mbd.simulate(model.replace(solids=[model.solids[1], stop]), analysis=analysis)
    assert abs(result["hinge.position"]).max() < 1e-7
    assert result["lever_stop.normal"] == approx(MASS * G / 2, rel=1e-6)
    said = [text for text in result.warnings if "deep in 'stop', and is taken to touch there" in text]
    assert len(said) == (depth > 0)


def block_on_plates(is_guided, step_up):
    """It is drawn 0.1 mm deep in the first, and 30 mm short of the second."""

    def box(name, size, at, **body):
        return mbd.Solid(name, shape=mbd.Shape.box(*size), placement=mbd.Move(shift=at), **body)

    block = box("block", (0.04, 0.04, 0.01), (-0.05, 0, 0.005 - 1e-4), body="block")
    plates = [
        box("first", (0.2, 0.2, 0.02), (-0.1, 0, -0.01)),
        box("second", (0.8, 0.2, 0.02), (0.4, 0, step_up - 0.01)),
    ]
    guide = mbd.Prismatic("guide", bodies=("ground", "block"), point=(-0.05, 0, 0.1), axis=(1, 0, 0))
    return mbd.Model(
        bodies=[block.as_body(7850).replace(velocity=(1, 0, 0))],
        joints=[guide] * is_guided,
        solids=[*plates, block],
        collisions=[mbd.Collision(friction=mbd.Friction(static=0.3))],
        gravity=(0, 0, -G),
        end_time=0.5,
    )


@pytest.mark.slow
@pytest.mark.parametrize("is_guided", [False, True], ids=["loose", "guided"])
@pytest.mark.parametrize("step_up", [0.0, 1e-3])
def test_a_block_drawn_into_a_plate_slides_on_to_one_that_is_flush(is_guided, step_up):
    result = mbd.simulate(block_on_plates(is_guided, step_up))
    travel = 0.03 if step_up else 0.5 if is_guided else 1 / (2 * 0.3 * G)
    assert result["block.x"][-1] == approx(travel - 0.05, abs=1e-3 if step_up else 1e-6)
    assert result["block.z"][-1] == approx(0.005 - 1e-4, abs=2e-6)


@pytest.mark.slow
def test_in_statics_it_is_drawn_on_to_the_flush_plate_against_its_friction():
    model = block_on_plates(False, 0.0)
    block, at = model.bodies[0].replace(velocity=(0, 0, 0)), model.bodies[0].com
    slide = mbd.Prismatic("slide", bodies=("ground", "carriage"), point=at, axis=(1, 0, 0))
    lift = mbd.Prismatic("lift", bodies=("carriage", "block"), point=at, axis=(0, 0, 1))
    joints = [slide.replace(drive=mbd.Drive(velocity=0.2)), lift]
    model = model.replace(bodies=[block, mbd.Body("carriage", mass=1, com=at)], joints=joints)
    result = mbd.simulate(model, end=0.2, step=0.05, analysis="static")
    assert result["slide.effort_forward"] == approx(0.3 * block.mass * G, rel=1e-4)
    assert result["lift.position"] == approx(0, abs=2e-6)


@pytest.mark.slow
@pytest.mark.parametrize("step_up", [0.0, 1e-3])
def test_its_holding_range_ends_only_at_a_step(step_up):
    model = block_on_plates(True, step_up)
    spring = mbd.Effort(joint="guide", effort="-1 * x")
    guide = model.joints[0].replace(friction=mbd.Friction(static=0.1, preload=1.0))
    stays = mbd.hold(model.replace(joints=[guide], forces=[spring]), "guide").range
    held = 0.1 * (1.0 + model.bodies[0].mass * G)  # N, which the spring gives at so many m
    assert stays.intervals[0] == approx((-held, 0.03 if step_up else held), abs=1e-4)
