"""A run that is shifted in time is a run too, so along it d(outputs)/dt = C dx/dt and d(rates)/dt obeys A."""

import numpy as np
import pytest
from engine.random_mechanisms.generator import random_mechanism

import freecad_mbd as mbd


def timeless(seed):
    model = random_mechanism(seed)
    joints = [joint.replace(drive=None, switch=None) for joint in model.joints]
    forces = [
        load for load in model.forces if isinstance(load, mbd.SpringDamper | mbd.TorsionSpring | mbd.Drag)
    ]
    return model.replace(joints=joints, forces=[load.replace(switch=None) for load in forces], paths=())


def misfit(model):
    """Of the accelerations and the loads, as a share of the greatest change among those with one unit."""
    time = 0.02 * model.end_time
    run = mbd.simulate(model, time, time / 400, 1e-11)
    names = [name for name in run if name.endswith((".ax", ".ay", ".alphaz", ".force.x", ".force.y"))]
    before, linear, after = (mbd.linearise(model, (), names, (run, run.time[i])) for i in (-4, -3, -2))
    assert before.states == linear.states == after.states
    rates = (after.state_values - before.state_values) / (time / 200)
    for i, name in enumerate(linear.states):
        owner, _, turn = name.rpartition(".r")
        if len(turn) == 1:  # a ball's turn has no value
            rates[i] = linear.state_values[linear.states.index(f"{owner}.w{turn}")]
    expected = np.array([run[name][-2] - run[name][-4] for name in names]) / (time / 200)
    sizes = abs(linear.C) @ abs(rates) + abs(linear.output_values) / model.end_time
    units = np.array(linear.output_units)
    greatest = np.array([sizes[units == unit].max() for unit in units]) + 1e-4 / model.end_time
    return (abs(linear.C @ rates - expected) / greatest).max()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2, 3])
def test_the_outputs_of_a_random_mechanism_change_as_its_matrices_say(seed):
    assert misfit(timeless(seed)) < 1e-4


@pytest.mark.slow
def test_a_box_that_slides_off_a_tilting_table_has_no_modes():
    with pytest.raises(mbd.SolveError, match="no equilibrium"):
        mbd.modes(random_mechanism(34))
