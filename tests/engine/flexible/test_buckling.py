"""Buckling that the mounting brings about, against the closed forms of Timoshenko and Gere."""

import math

import numpy as np
import pytest
from flexible_cases import (
    LENGTH,
    MODULUS,
    ORIGIN,
    RIGIDITY,
    TIP,
    X,
    Y,
    Z,
    bar,
    box_mesh,
    cantilever,
    flexible,
    hinged_bar,
    pinned_bar,
)
from scipy.optimize import brentq

import freecad_mbd as mbd

pytestmark = pytest.mark.slow
UNIT = RIGIDITY / LENGTH**2
ROOT = brentq(lambda x: x * math.tan(x) - 0.25, 0, 1)  # gives 2 % of the load that buckles it between pins


def on_a_lever(share):
    """Four times as long as the column."""
    model, top = cantilever(), (5 * LENGTH, 0, 0)
    return model.replace(
        bodies=[bar(), mbd.Body("lever", mass=0.1, com=top)],
        joints=[*model.joints, mbd.Fixed("weld", bodies=("bar", "lever"), point=TIP)],
        forces=[mbd.Force(body="lever", point=top, vector=(-share * ROOT**2 * UNIT, 0, 0))],
    )


def on_a_spring(share):
    thrust = mbd.Force(body="bar", point=TIP, vector=(-share * ROOT**2 * UNIT, 0, 0))
    spring = mbd.TorsionSpring(joint="hinge", stiffness=0.25 * RIGIDITY / LENGTH)
    return hinged_bar().replace(forces=[thrust, spring])


def as_a_frame(share):
    """Two columns, whose tops are pinned to a beam. Either would hold the other, if it were rigid."""
    foot, top, middle = (0, 0.2, 0), (LENGTH, 0.2, 0), (LENGTH, 0.1, 0)
    return mbd.Model(
        bodies=[bar(), bar(foot).replace(name="bar2"), mbd.Body("beam", mass=1, com=middle)],
        joints=[
            mbd.Fixed("foot", bodies=("ground", "bar"), point=ORIGIN),
            mbd.Fixed("foot2", bodies=("ground", "bar2"), point=foot),
            mbd.Revolute("top", bodies=("bar", "beam"), point=TIP, axis=Z),
            mbd.Revolute("top2", bodies=("bar2", "beam"), point=top, axis=Z),
        ],
        forces=[mbd.Force(body="beam", point=middle, vector=(-share * math.pi**2 / 2 * UNIT, 0, 0))],
        flexible=[flexible(), flexible(foot).replace(name="bar2")],
    )


def tipping_sideways(share):
    """A cantilever of 2 x 20 mm that is loaded the stiff way."""
    bending, twisting = MODULUS * 0.02 * 0.002**3 / 12, MODULUS / 2.6 * 0.312 * 0.02 * 0.002**3
    load = share * 4.013 * math.sqrt(bending * twisting) / LENGTH**2
    blade = mbd.Flexible("bar", mesh=box_mesh((LENGTH, 0.002, 0.02), (48, 1, 4)))
    return cantilever([mbd.Force(body="bar", point=TIP, vector=(0, 0, load))]).replace(flexible=[blade])


@pytest.mark.parametrize("mounted", [on_a_lever, on_a_spring, as_a_frame, tipping_sideways])
def test_a_run_fails_beyond_the_critical_load_and_not_below(mounted):
    assert not mbd.simulate(mounted(0.85), end=1e-3).surprises
    with pytest.raises(mbd.SolveError, match=r"'bar2?' is .* buckling load"):
        mbd.simulate(mounted(1.08), end=1e-3)


@pytest.mark.parametrize("share", [1.1, 1.5])
def test_a_column_that_bows_out_far_fails_the_run(share):
    thrust = mbd.Force(body="bar", point=TIP, vector=(-share * math.pi**2 * UNIT, 0, 0))
    with pytest.raises(mbd.SolveError, match="'bar'"):
        mbd.simulate(pinned_bar([thrust]), end=1e-3, analysis="static")


def test_a_shaft_above_its_critical_speed_does_not_buckle():
    hub = mbd.Revolute("hub", bodies=("ground", "bar"), point=ORIGIN, axis=X, drive=mbd.Drive(velocity=1000))
    model = cantilever([mbd.Force(body="bar", point=TIP, vector=Y)]).replace(joints=[hub])
    assert not mbd.simulate(model, end=1e-3).surprises


def thrust_pulses(shape):
    """Of twice the load that buckles a cantilever. Beyond that a bow grows at about 300 /s."""
    law = f"{math.pi**2 / 2 * UNIT} * {shape}"
    return cantilever([mbd.Force(body="bar", point=TIP, vector=(-1, 0, 0), magnitude=law)])


@pytest.mark.parametrize("step", [0.2, 0.25])
def test_an_overload_is_judged_by_how_long_it_lasts_whatever_the_samples(step):
    with pytest.raises(mbd.SolveError, match="beyond its buckling load"):
        mbd.simulate(thrust_pulses("exp(-((t - 0.5) / 0.02)^2)"), end=1, step=step)
    (surprise,) = mbd.simulate(thrust_pulses("exp(-((t - 0.5) / 0.0005)^2)"), end=1, step=step).surprises
    assert "briefly beyond it" in surprise


def test_brief_overloads_add_up_only_if_they_are_close_together():
    apart = mbd.simulate(thrust_pulses("exp(-((mod(t, 0.1) - 0.05) / 0.0005)^2)"), end=1)
    assert "briefly beyond it" in apart.surprises[0]
    with pytest.raises(mbd.SolveError, match="beyond its buckling load"):
        mbd.simulate(thrust_pulses("smoothstep(t, 0, 0.01) * (0.75 + 0.4 * sin(6000 * t))"), end=0.03)


def test_a_part_that_skids_as_it_lands_is_not_taken_to_buckle():
    """Its thrust stays below a third of what would buckle it sideways, as a cantilever."""
    centre, friction = (LENGTH + 0.01, 0, 0), mbd.Friction(static=0.3)
    floor = {"plane_point": (0, -0.04, 0), "plane_normal": Y}
    model = hinged_bar()
    model = model.replace(
        bodies=[bar(), mbd.Body("ball", mass=0.5, com=centre, inertia=2e-5 * np.eye(3))],
        joints=[*model.joints, mbd.Fixed("weld", bodies=("bar", "ball"), point=TIP)],
        contacts=[
            mbd.SpherePlane("touch", body="ball", point=centre, radius=0.01, friction=friction, **floor)
        ],
        gravity=(0, -9.81, 0),
    )
    result = mbd.simulate(model, end=0.085, step=5e-5)
    assert result.peak("hinge.force").value < math.pi**2 * UNIT / 3
    assert not any("buckling" in surprise for surprise in result.surprises)


def test_statics_finds_a_load_near_buckling_between_its_samples():
    def solved(share):
        law = f"{share * math.pi**2 * UNIT} * sin(pi * t)"
        thrust = mbd.Force(body="bar", point=TIP, vector=(-1, 0, 0), magnitude=law)
        return mbd.simulate(pinned_bar([thrust]), end=1, step=1, analysis="static")

    assert not solved(0.8).surprises
    assert "near its buckling load" in solved(0.95).surprises[0]
    with pytest.raises(mbd.SolveError, match="buckling load"):
        solved(1.02)


def test_a_hard_damper_does_not_pass_for_the_stiffness_of_the_material():
    """The column has lost half of that, and the damper's slopes are sixty times as large."""
    thrust = mbd.Force(body="bar", point=TIP, vector=(-0.5 * math.pi**2 / 4 * UNIT, 0, 0))
    ends, damping = ((LENGTH, 0, 1), TIP), 60 * 3 * RIGIDITY / LENGTH**3
    damper = mbd.SpringDamper(bodies=("ground", "bar"), points=ends, stiffness=0, damping=damping)
    assert not mbd.simulate(cantilever([thrust, damper]), end=1e-3).warnings
