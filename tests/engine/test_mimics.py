"""Mimic joints, a constant effort of friction, and ratings, against closed forms."""

import itertools

import numpy as np
import pytest
from mechanisms import ORIGIN, X, Y, Z
from symbolic.agreement import misses

import freecad_mbd as mbd

KINDS = {"turn": mbd.Revolute, "slide": mbd.Prismatic}
PAIRS = list(itertools.product(KINDS, repeat=2))


def ball(name, at, inertia):
    """Its mass and its moments of inertia are the same number, so it does not matter how it travels."""
    return mbd.Body(name, mass=inertia, com=at, inertia=(inertia * np.eye(3)).tolist())


def pair(first, second, carrier="ground"):
    """The joint `b` travels by -2 times what `a` does, on which 1 N or N m acts."""
    a = KINDS[first]("a", bodies=("ground", "one"), point=ORIGIN, axis=Z)
    b = KINDS[second]("b", bodies=(carrier, "two"), point=Z, axis=Z if carrier == "one" else Y, initial=0.3)
    return mbd.Model(
        bodies=[ball("one", ORIGIN, 2), ball("two", Z, 3)],
        joints=[a, b, mbd.Mimic.between("tie", a, b, -2)],
        forces=[mbd.Effort("push", joint="a", effort=1)],
    )


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_the_follower_adds_its_inertia_times_the_multiplier_squared(first, second):
    model = pair(first, second)
    result, acceleration = mbd.simulate(model, step=0.25), 1 / (2 + 4 * 3)
    assert result["a.position"] == pytest.approx(acceleration * result.time**2 / 2, abs=1e-9)
    assert result["b.position"] == pytest.approx(0.3 - 2 * result["a.position"], abs=1e-9)
    load = "tie.moment.y" if second == "turn" else "tie.force.y"
    assert result[load] == pytest.approx(-2 * 3 * acceleration)
    assert (mbd.mobility(model).dof, mbd.mobility(model).redundant) == (1, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_a_follower_that_rides_on_its_leader_travels_against_it(kind):
    result = mbd.simulate(pair(kind, kind, "one"), step=0.5)
    assert result["a.acceleration"] == pytest.approx(1 / (2 + 3 * (1 - 2) ** 2))


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_it_holds_after_its_joints_are_set(first, second):
    posed = mbd.set_joints(pair(first, second), {"a": 2.0})
    assert posed.joint("b").initial == pytest.approx(-3.7)
    result = mbd.simulate(posed, step=0.5)
    assert result["b.position"] == pytest.approx(0.3 - 2 * result["a.position"], abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_its_equations_in_symbols_give_the_same(first, second, tmp_path):
    assert max(misses(pair(first, second), tmp_path, release=["a", "b"]).values()) < 1e-9


def rubbing(kind, push, **friction):
    joint = KINDS[kind](
        "a", bodies=("ground", "one"), point=ORIGIN, axis=X, friction=mbd.Friction(**friction)
    )
    push = mbd.Effort("push", joint="a", effort=push)
    return mbd.Model(bodies=[ball("one", ORIGIN, 2)], joints=[joint], forces=[push], gravity=(0, 0, -9.81))


@pytest.mark.parametrize("kind", KINDS)
def test_constant_friction_holds_up_to_its_effort_whatever_the_load(kind):
    result = mbd.simulate(rubbing(kind, "t", effort=0.5), step=0.125)
    assert result["a.velocity"] == pytest.approx((result.time - 0.5).clip(0) ** 2 / 4, abs=1e-8)
    assert result["a.friction"] == pytest.approx(-result.time.clip(0, 0.5), abs=1e-8)
    assert mbd.hold(rubbing(kind, 0.4, effort=0.5)).holds
    assert not mbd.hold(rubbing(kind, 0.6, effort=0.5)).holds


def test_the_coefficients_multiply_a_constant_effort_and_drag_adds_to_it():
    result = mbd.simulate(rubbing("turn", 3, effort=0.5, static=4, kinetic=2, viscous=2), step=0.25)
    assert result["a.velocity"] == pytest.approx(1 - np.exp(-result.time), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_constant_friction_in_symbols(kind, tmp_path):
    assert max(misses(rubbing(kind, "t", effort=0.5, viscous=0.2), tmp_path).values()) < 1e-9


def test_only_a_hinge_or_a_slider_has_constant_friction():
    with pytest.raises(mbd.InputError, match="only a revolute or prismatic"):
        mbd.Spherical("ball", bodies=("ground", "a"), point=ORIGIN, friction=mbd.Friction(effort=1))


def test_a_run_names_the_ratings_that_it_exceeds():
    model = pair("turn", "turn").replace(forces=[]).with_joint("a", drive=mbd.Drive(position="t^2"))

    def verdict(**ratings):
        return " ".join(mbd.simulate(model.with_joint("a", limits=mbd.Limits(**ratings))).surprises)

    assert "'a' needs 28 N m and is rated for 20" in verdict(effort=20)
    assert "'a' needs 2 rad/s and is rated for 1.5" in verdict(velocity=1.5)
    assert "rated" not in verdict(effort=28, velocity=2)
