"""Bars that spin, tumble and bear thrust, drawn in FreeCAD and meshed on the defaults."""

import math

import numpy as np
import pytest
from document.flexible.flexible_scenes import cantilever, needs_gmsh, slider_crank
from flexible_cases import BEAM_RATE, LENGTH, ORIGIN, RIGIDITY, TIP, X, Y, Z

import freecad_mbd as mbd
from freecad_mbd.document.study import set_body
from freecad_mbd.engine.state_recovery import sampled_state
from freecad_mbd.examples.building import box

pytestmark = [needs_gmsh, pytest.mark.slow]
ENDS = {"bodies": ("ground", "Bar")}


@pytest.fixture
def drawn():
    return mbd.load(cantilever().study, flexible="Bar").replace(forces=(), analysis="dynamic")


def test_a_spinning_bar_flaps_as_wright_found(drawn):
    hub = mbd.Revolute("Clamp", point=ORIGIN, axis=Y, drive=mbd.Drive(velocity=6 * BEAM_RATE), **ENDS)
    poles = mbd.linearise(drawn.replace(joints=[hub])).poles
    for flapping in (109.32, 398.2):
        assert abs(abs(poles) / math.tau / flapping - 1).min() < 5e-3


def test_half_of_eulers_load_softens_a_pinned_bar(drawn):
    pins = (
        mbd.Revolute("Clamp", point=ORIGIN, axis=Z, **ENDS),
        mbd.PinSlot("Load", point=TIP, axis=X, axis2=Z, **ENDS),
    )
    for share, frequency in ((0, 146.58), (0.5, 103.65)):
        thrust = mbd.Force(body="Bar", point=TIP, vector=(-share * math.pi**2 * RIGIDITY / LENGTH**2, 0, 0))
        found = mbd.modes(drawn.replace(joints=pins, forces=[thrust]))
        assert found[0].frequency == pytest.approx(frequency, rel=5e-3)


def angular_momentum(result, sample):
    """The integral of r x (spin x r + dr/dt) over the deformed bar's mass, in world axes."""
    state, own = sampled_state(result, sample), result.flexible["Bar"]
    shape, rates = (
        np.r_[1, own.coordinates[sample]],
        np.r_[0, state.rates[state.system.elastic_freedoms["Bar"]]],
    )
    moments = result.model.body("Bar").mass * shape @ own.part.reduction.moments
    squares, swept, R = moments @ shape, moments @ rates, state.body("Bar").rotation @ own.frame[:3, :3]
    spin = state.body("Bar").angular_velocity @ R
    return R @ (np.trace(squares) * spin - squares @ spin + (swept - swept.T)[[1, 2, 0], [2, 0, 1]])


def test_a_thrown_bar_keeps_its_energy_and_its_angular_momentum(drawn):
    body, part = drawn.body("Bar").replace(angular_velocity=(100, 5, 20)), drawn.flexible[0]
    result = mbd.simulate(
        drawn.replace(bodies=[body], joints=(), flexible=[part.replace(damping=0)]), end=0.1
    )
    energy = result["energy.kinetic"] + result["energy.potential"]
    assert np.ptp(energy) < 1e-5 * energy[0]
    momenta = np.array(
        [angular_momentum(result, i) for i in range(0, len(result.time), len(result.time) // 5)]
    )
    assert abs(momenta - momenta[0]).max() < 1e-5 * np.linalg.norm(momenta[0])


def test_a_very_stiff_rod_needs_the_rigid_torque():
    study = slider_crank(box((400, 10, 20), (200, 0, 0)))
    set_body(study, "Rod", flexible=True, modulus=2.1e15)
    model = mbd.load(study)
    stiff, rigid = (mbd.simulate(own)["Main.effort"] for own in (model, model.replace(flexible=())))
    assert abs(stiff - rigid).max() < 1e-3 * abs(rigid).max()
