"""What the other analyses make of a flexible model, and of its result."""

from pathlib import Path

import numpy as np
import pytest
from flexible_cases import (
    LENGTH,
    MODULUS,
    RIGIDITY,
    SECOND_MOMENT,
    THICKNESS,
    TIP,
    bar,
    cantilever,
    flexible,
    hinged_bar,
    slider_crank,
)

import freecad_mbd as mbd

LOAD = mbd.Force("load", body="bar", point=TIP, vector=(0, 100, 0))
RIGID = "'bar' counts as rigid here"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def whipping():
    return mbd.simulate(slider_crank(starts="undeformed"), end=0.012)


@pytest.mark.parametrize("bodies", ["bar", "slider", ["crank", "bar"]])
def test_a_free_body_balances_with_the_runs_own_loads(whipping, bodies):
    diagram = mbd.free_body(slider_crank(), whipping, bodies, whipping.time[300])
    assert diagram.balanced
    (wrist,) = (load for load in diagram.loads if load.name == "wrist")
    assert np.linalg.norm(wrist.force) == pytest.approx(whipping["wrist.force"][300])
    assert {wrist.body, wrist.source} == {"bar", "slider"}
    assert "<svg" in diagram.svg()


def test_the_inertia_term_of_a_tumbling_bar_includes_its_vibration():
    thrown = bar(angular_velocity=(100, 50, 200))
    model = mbd.Model(bodies=[thrown], forces=[LOAD], flexible=[flexible(starts="undeformed")])
    assert mbd.free_body(model, None, "bar", 2e-3).error < 1e-9


def test_analyses_of_rigid_bodies_say_so(whipping):
    model, pendulum = slider_crank(), hinged_bar().replace(gravity=(0, -9.81, 0))
    for finding in (
        mbd.interactions(model, whipping, time=0.01),
        mbd.roadmap(model, result=whipping, time=0.01),
        mbd.planarity(model, whipping, 0.01),
        mbd.mobility(model),
        mbd.hold(pendulum, travel=False),
        mbd.equations(pendulum),
    ):
        assert RIGID in str(finding)


def test_a_sweep_varies_the_modulus_and_measures_the_stress():
    moduli = np.array([MODULUS, 2 * MODULUS])
    measures = ["max(bar.stress)", "mean(bar.deflection)"]
    found = mbd.sweep(cantilever([LOAD]).replace(end_time=0.01), {"bar.modulus": moduli}, measures, workers=1)
    assert found[measures[0]] == pytest.approx(100 * LENGTH * THICKNESS / 2 / SECOND_MOMENT, rel=2e-2)
    assert found[measures[1]] == pytest.approx(100 * LENGTH**3 / (3 * RIGIDITY) * MODULUS / moduli, rel=5e-3)


def test_a_sweep_cannot_stretch_a_mesh():
    from freecad_mbd.sweeps.link_length import with_length

    with pytest.raises(mbd.InputError, match="'bar' is flexible"):
        with_length(slider_crank(), {"bar": 0.5})


def test_the_greatest_stress_has_no_harmonics():
    with pytest.raises(mbd.InputError, match="greatest in the whole part"):
        mbd.harmonics(slider_crank(), "bar.stress")


def test_a_posed_model_needs_no_new_reduction_and_starts_as_one_driven_there(whipping):
    model = slider_crank().replace(flexible=[whipping.model.flexible[0].replace(starts="deflected")])
    posed = mbd.simulate(mbd.set_joints(model, {"main": 1.0}), end=1e-3)
    driven = model.with_joint("main", drive=mbd.Drive(position="1 + 200 * time", absolute=True))
    assert posed["bar.stress"] == pytest.approx(mbd.simulate(driven, end=1e-3)["bar.stress"], rel=1e-4)
    assert posed.model.flexible[0].reduction is model.flexible[0].reduction


def test_workers_sweep_a_flexible_part():
    model, moduli = cantilever([LOAD]).replace(analysis="static"), MODULUS * np.array([1.0, 2.0, 4.0])
    found = mbd.sweep(model, {"bar.modulus": moduli}, ["max(bar.deflection)", "max(clamp.force)"], workers=2)
    assert found["max(bar.deflection)"] == pytest.approx(6.095e-3 * MODULUS / moduli, rel=5e-3)
    assert found["max(clamp.force)"] == pytest.approx(100)


@pytest.mark.parametrize("asked", ["all", "first"])
def test_a_robots_link_cannot_be_made_flexible(asked):
    path = Path(__file__).parents[2] / "fixtures" / "gripper-arm.urdf"
    name = mbd.load(path).bodies[0].name
    with pytest.raises(mbd.InputError, match=f"'{name}' cannot be made flexible.*no solid"):
        mbd.load(path, flexible="all" if asked == "all" else [name])
