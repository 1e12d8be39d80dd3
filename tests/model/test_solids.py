"""Which solids collide, and that files and changed models keep them."""

import json

import numpy as np
import pytest
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.model.colliding_pairs import NO_LAW, colliding_pairs
from freecad_mbd.sweeps.link_length import with_length

CUBE = mbd.Shape.box(1, 1, 1)


def solid(name, body="ground", at=(0, 0, 0), **more):
    return mbd.Solid(name, body=body, shape=CUBE, placement=mbd.Move(shift=at), **more)


def arm(**changes):
    """An arm on a bracket, with a hand fixed to it, a wall and a loose ball."""
    solids = [solid("bracket"), solid("wall", at=(5, 0, 0))]
    solids += [solid(name, name, (x, 0, 0)) for x, name in enumerate(("arm", "hand", "ball"), 1)]
    joints = [
        mbd.Revolute("hinge", bodies=("ground", "arm"), point=(0.5, 0, 0), axis=(0, 0, 1)),
        mbd.Fixed("wrist", bodies=("arm", "hand"), point=(1.5, 0, 0)),
    ]
    bodies = [each.as_body(1) for each in solids[2:]]
    return mbd.Model(bodies=bodies, joints=joints, solids=solids, collisions=[mbd.Collision("all")]).replace(
        **changes
    )


def laws(model):
    found, index = colliding_pairs(model)
    assert (index == index.T).all()
    names = [each.name for each in model.solids]
    return {
        f"{names[i]} {names[j]}": found[index[i, j]].name for i, j in np.argwhere(index != NO_LAW) if i < j
    }


LOOSE = {"bracket ball", "wall arm", "wall hand", "wall ball", "arm ball", "hand ball"}


def test_solids_that_share_a_joint_collide_only_if_asked():
    assert set(laws(arm())) == LOOSE
    assert set(laws(arm(collisions=[mbd.Collision(jointed=True)]))) == LOOSE | {"bracket arm", "bracket hand"}
    named = [each.replace(joints=()) if each.name == "hand" else each for each in arm().solids]
    assert set(laws(arm(solids=named))) == LOOSE | {"bracket hand"}


def test_a_contact_overrides_a_collision_and_a_later_collision_an_earlier():
    model = arm(
        collisions=[
            mbd.Collision("all", excluded=[("ball", "wall")]),
            mbd.Collision("few", solids=["ball", "hand", "bracket"]),
        ],
        contacts=[
            mbd.SolidContact("stop", body="arm", solids2=["bracket"]),
            mbd.SolidContact("bat", body="ball", other="hand"),
        ],
    )
    general = dict.fromkeys(["wall arm", "wall hand", "arm ball"], "all")
    assert laws(model) == general | {"bracket ball": "few", "hand ball": "bat", "bracket arm": "stop"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"solids": []}, "Collision 'all': the model has no solids"),
        ({"solids": [solid("a", "leg")]}, "Solid 'a': there is no body 'leg'"),
        ({"solids": [solid("a"), solid("a")]}, "2 solids are named 'a'"),
        ({"solids": [{"name": "a", "shape": "b"}]}, "Solid 'a': shape must be a Shape"),
        ({"collisions": [mbd.Collision(excluded=[("ball", "wal")])]}, "no solid 'wal'. Did you mean 'wall'"),
        ({"contacts": [mbd.SolidContact(body="arm", solids=["hand"])]}, "no solid 'hand' on 'arm'"),
        ({"solids": [solid("a")], "contacts": [mbd.SolidContact(body="arm")]}, "'arm' has no solid"),
    ],
)
def test_wrong_names_are_refused(changes, message):
    with pytest.raises(mbd.InputError, match=message):
        arm(**changes)


def test_a_file_holds_equal_shapes_once_and_rounds_nothing(tmp_path):
    balls = [mbd.Solid(f"ball {n}", shape=mbd.Shape.sphere(1 / 3)) for n in range(3)]
    model = arm(solids=[*arm().solids, *balls])
    mbd.save(model, path := tmp_path / "model.json")
    stored = [each["shape"] for each in json.loads(path.read_text())["solids"]]
    assert [shape for shape in stored if isinstance(shape, str)] == ["bracket"] * 4 + ["ball 0"] * 2
    again = mbd.load(path)
    assert (again, hash(again)) == (model, hash(model))
    assert len({id(each.shape) for each in again.solids}) == 2


def test_a_model_that_could_not_be_read_back_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("freecad_mbd.model.model_file.MOST_BYTES", 1000)
    with pytest.raises(mbd.InputError, match="simplify its solids"):
        mbd.save(arm(), tmp_path / "model.json")


def test_friction_reaches_collisions_and_leaves_a_contact_its_own(tmp_path):
    own = mbd.SolidContact(body="ball", friction=mbd.Friction(static=0.9))
    mbd.save(arm(contacts=[own]), path := tmp_path / "model.json")
    assert [law.friction.kinetic for law in colliding_pairs(mbd.load(path, friction=0.4)).laws] == [0.9, 0.4]


def test_solids_go_with_their_bodies():
    posed = mbd.set_joints(arm(), {"hinge": np.pi / 2})
    corner = posed.solid("hand").placement.transform @ (0.5, 0.5, 0.5, 1)
    assert corner[:3] == approx((0, 2, 0.5))
    assert posed.solids_on("ground") == arm().solids_on("ground")


def test_a_joint_that_moves_into_another_solid_changes_no_pair():
    slide = mbd.Prismatic("hinge", bodies=("ground", "arm"), point=(0.5, 0, 0), axis=(1, 0, 0))
    assert set(laws(mbd.set_joints(arm(joints=[slide, arm().joints[1]]), {"hinge": 4.5}))) == LOOSE
    pin = mbd.Revolute("pin", bodies=("ground", "ball"), point=(5, 0, 0), axis=(0, 0, 1))
    model = arm(joints=[*arm().joints, pin])
    assert laws(with_length(model, {"ground": 8})) == laws(model)
