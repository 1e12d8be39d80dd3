"""A few of the scenes of `./dev robustness --solids`."""

import pytest
from engine.solid_scenes.invariants import breaches
from engine.solid_scenes.scenes import KINDS, random_scene

import freecad_mbd as mbd

LIFTED_BY_FRICTION = 61, 152  # a blow whose friction alone would part the solids
SHARED_BLOW = 19, 159  # one that the friction of joints could take a share of
BRIEF_LOAD = 114  # a driven one that lasts for a small part of its step


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(len(KINDS)), *LIFTED_BY_FRICTION, *SHARED_BLOW, BRIEF_LOAD])
def test_no_law_is_broken(seed):
    scene = random_scene(seed)
    assert not list(breaches(scene, mbd.simulate(scene.model)))
