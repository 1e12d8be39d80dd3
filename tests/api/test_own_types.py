"""Joints and forces of a user's own, written as docs/development/extending.md says."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, X, Y, Z
from symbolic.agreement import misses

import freecad_mbd as mbd
from freecad_mbd.engine.layout.force_arrays import ForceElement, element_of, line_element
from freecad_mbd.kernels import codes
from freecad_mbd.model.forces import JointLoad, LineLoad
from freecad_mbd.model.joints import TwoAxisJoint
from freecad_mbd.model.laws import variable
from freecad_mbd.model.motions import slide, turn
from freecad_mbd.model.parameters import Number, declare

PART = mbd.Body("part", mass=2, com=(0.1, 0.2, 0.3), inertia=np.diag([0.01, 0.02, 0.025]))
WHERE = {"bodies": ("ground", "part"), "point": ORIGIN, "axis": X}
WHEEL = (slide("turn", X, ratio=0.1), turn("turn", Y, ORIGIN))


def own_joint(*chain, **more):
    @dataclass(frozen=True)
    class Own(TwoAxisJoint):
        types: ClassVar[dict] = {}  # keeps it out of the product's list
        type = "own"
        rubs = "plain"

        def motions(self):
            return chain

    return mbd.Model(bodies=[PART], joints=[Own("way", axis2=Y, **WHERE, **more)], gravity=(3, 1, -9))


@dataclass(frozen=True)
class GasSpring(LineLoad):
    types: ClassVar[dict] = {}
    type = "gas_spring"
    rest_length: float | None = declare(Number("m"), "Its length with 0.2 m of gas at 10 N.", None)


@element_of.register
def _gas_spring(load: GasSpring, model):
    thrust = 10 * (0.2 / (0.2 + variable("position"))) ** 1.4
    return line_element(load, rest=load.rest_length, tension=-thrust)


@dataclass(frozen=True)
class Detent(JointLoad):
    types: ClassVar[dict] = {}
    type = "detent"
    stiffness: float = declare(Number("N/m"), "Beside a cubic spring.")


@element_of.register
def _detent(load: Detent, model):
    element = ForceElement(kind=codes.AXIS, stiffness=load.stiffness, rest=0.3)
    return element.resisted_by(50 * variable("position") ** 3)


def slider(force):
    rail = mbd.Prismatic("rail", initial=0.1, **WHERE)
    return mbd.Model(bodies=[PART], joints=[rail], forces=[force], gravity=DOWN)


GAS = GasSpring("gas", bodies=("ground", "part"), points=((-1, 0, 0), ORIGIN))


@pytest.mark.parametrize(
    ("chain", "why"),
    [
        (WHEEL, "geared"),
        ((turn("turn", Y, ORIGIN), slide("slide", X)), "a slide that turns"),
        ((slide("x", X), slide("y", (0.6, 0.8, 0))), "right angles"),
        ((turn("turn", X, Z),), "another point"),
        ((turn("turn", Y, ORIGIN), turn("turn2", X, ORIGIN)), "other turns"),
    ],
)
def test_equations_refuse_a_joint_that_they_would_get_wrong(chain, why):
    with pytest.raises(mbd.InputError, match=f"'way'.*{why}.*cannot be written in symbols"):
        mbd.equations(own_joint(*chain))


@pytest.mark.parametrize(
    "model",
    [
        own_joint(slide("slide", Z), turn("turn", X, ORIGIN), turn("turn2", Y, ORIGIN)),
        own_joint(turn("turn", X, ORIGIN), slide("slide", X)),
        slider(GAS),
        slider(Detent(joint="rail", stiffness=0)),
        slider(Detent(joint="rail", stiffness=40)),
    ],
)
def test_equations_agree_with_the_engine(model, tmp_path):
    assert max(misses(model, tmp_path).values()) < 1e-6


def test_friction_without_a_law_names_the_remedy():
    with pytest.raises(mbd.InputError, match=r"'way'.*no law of friction.*extending\.md"):
        mbd.simulate(own_joint(*WHEEL, friction=mbd.Friction(static=0.1)))


def test_a_gas_spring_keeps_its_gas_in_another_pose():
    result = mbd.simulate(mbd.set_joints(slider(GAS), {"rail": 0.3}), end=0.01)
    assert result["gas.tension"][0] == pytest.approx(-10 * 0.5**1.4)


def test_a_wheel_that_rolls_does_not_repeat_with_each_turn():
    """Each turn stretches its spring further."""
    spring = mbd.SpringDamper(bodies=("ground", "part"), points=((-9, 0, 0), ORIGIN), stiffness=10)
    found = mbd.hold(own_joint(*WHEEL).replace(forces=[spring], gravity=ORIGIN), "way").range
    assert not found.repeats
