"""Many redundant joints between two parts share their load as the elastic method for bolt groups says."""

import numpy as np
import pytest
from joint_rows import PITCH, bolted, fixed_row, piano_hinge
from mechanisms import vectors

import freecad_mbd as mbd


def loads(model, count):
    """The forces and moments of the row on the leaf, and their sums about its middle, by Newton and Euler."""
    result = mbd.simulate(model, end=0.05, step=0.05)
    forces, moments = (
        np.array([vectors(result, f"j{i}.{load}.")[-1] for i in range(count)]) for load in ("force", "moment")
    )
    angle = result["pivot.position"][-1]
    middle = 0.1 * np.cos(angle), PITCH * (count - 1) / 2, -0.1 * np.sin(angle)
    force = vectors(result, "leaf.a")[-1] - model.gravity
    moment = 1e-3 * vectors(result, "leaf.alpha")[-1] + np.cross(vectors(result, "leaf.")[-1] - middle, force)
    return forces, moments, force, moment


def arms(count):
    return np.outer(np.arange(count) - (count - 1) / 2, (0, PITCH, 0))


@pytest.mark.parametrize("count", [3, 7, 30])
def test_the_knuckles_of_a_piano_hinge_carry_a_moment_in_proportion_to_their_arms(count):
    forces, _, force, moment = loads(piano_hinge(count), count)
    shares = force / count + np.cross(moment, arms(count)) / (arms(count) ** 2).sum()
    assert forces == pytest.approx(shares, abs=1e-3 * abs(shares).max())


@pytest.mark.parametrize("build", [fixed_row, bolted])
def test_a_row_of_fixed_joints_balances_the_part_and_its_loads_vary_evenly(build):
    forces, moments, force, moment = loads(build(20), 20)
    assert forces.sum(axis=0) == pytest.approx(force, abs=1e-10)
    assert (moments + np.cross(arms(20), forces)).sum(axis=0) == pytest.approx(moment, abs=1e-10)
    assert np.diff(forces, 2, axis=0) == pytest.approx(0, abs=1e-10)
    assert np.diff(moments, axis=0) == pytest.approx(0, abs=1e-10)


def test_every_joint_of_a_row_is_marked_as_sharing_its_load():
    undetermined = mbd.simulate(piano_hinge(8), end=0.01, step=0.01).undetermined
    assert {f"j{i}.force.z" for i in range(8)} <= set(undetermined)
    assert "pivot.force.z" not in undetermined
