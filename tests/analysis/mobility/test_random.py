"""Seeded random mechanisms against a dense Jacobian in absolute coordinates."""

import numpy as np
import pytest
from analysis.mobility import dense
from analysis.mobility import linkages as make

import freecad_mbd as mbd

SEEDS = range(40)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["spatial", "planar", "spherical"])
@pytest.mark.parametrize("seed", SEEDS)
def test_against_a_dense_jacobian(family, seed):
    model = dense.random_mechanism(seed, family)
    found, motions, stresses = mbd.mobility(model), dense.motions(model), dense.self_stresses(model)
    assert (found.dof, found.redundant) == (motions.shape[2], len(stresses[model.joints[0].name]))
    assert len(found.freedoms) == found.dof == found.kutzbach + found.redundant
    assert not found.singular

    moving = {body.name for body, own in zip(model.bodies, motions, strict=True) if (abs(own) > 1e-9).any()}
    assert {part for freedom in found.freedoms for part in freedom.parts} == moving

    components = [f"{load}.{axis}" for load in ("moment", "force") for axis in "xyz"]
    for name, loads in stresses.items():
        expected = {components[i] for i in np.flatnonzero((abs(loads) > 1e-9).any(axis=0))}
        assert set(found.undetermined.get(name, ())) & set(components) == expected

    after = mbd.mobility(make.remedied(model, found))
    assert (after.dof, after.redundant) == (found.dof, 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_special_poses_do_not_depend_on_size_or_place(seed):
    model = dense.random_mechanism(seed, "lattice")
    found = mbd.mobility(model)
    assert len(found.freedoms) == found.dof
    assert found.singular == (found.dof < dense.motions(model).shape[2])
    for scale in (1e-4, 100):
        other = mbd.mobility(make.moved(model, scale, seed, distance=1000))
        assert (other.dof, other.idle, other.planar) == (found.dof, found.idle, found.planar)
