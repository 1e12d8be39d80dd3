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
