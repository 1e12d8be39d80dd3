"""A coin or a can that is dropped with a spin lies down or rolls on, and never gains energy."""

import math

import numpy as np
import pytest
from engine.random_mechanisms.checker import violations
from mechanisms import ORIGIN, G, Z, vectors

import freecad_mbd as mbd

pytestmark = pytest.mark.slow

SIZES = [(0.012, 0.002), (0.03, 0.12), (0.05, 0.05)]  # radius and length
HARD = {
    "a false hit in an implicit step's cubic": (*SIZES[0], 0.5, 0.02, (0, 0, 30), 0),
    "a nearly flat rim that whips down": (*SIZES[0], 0.26, 0.02, (0, -1, 21), 0.3),
}


def at_random(seed):
    draw = np.random.default_rng(seed)
    tilt, height, spin = draw.uniform(0.05, 1.2), draw.uniform(0, 0.05), draw.normal(size=3) * (2, 2, 20)
    return *SIZES[seed % 3], tilt, height, tuple(spin), (0, 0, 0.3, 0.6)[seed % 4]


def dropped(radius, length, tilt, height, spin, restitution, mu=0.5):
    axis = np.array([math.sin(tilt), 0, math.cos(tilt)])
    centre = (0, 0, length / 2 * math.cos(tilt) + radius * math.sin(tilt) + height)
    across = radius**2 / 4 + length**2 / 12
    inertia = across * np.eye(3) + (radius**2 / 2 - across) * np.outer(axis, axis)
    table = mbd.CylinderPlane(
        "table",
        body="coin",
        point=centre,
        axis=axis,
        radius=radius,
        length=length,
        plane_point=ORIGIN,
        plane_normal=Z,
        friction=mbd.Friction(static=mu),
        restitution=restitution,
    )
    coin = mbd.Body("coin", mass=1, com=centre, inertia=inertia, angular_velocity=spin)
    return mbd.Model(bodies=[coin], contacts=[table], gravity=(0, 0, -G))


@pytest.mark.parametrize(
    "throw", [*HARD.values(), *map(at_random, range(40))], ids=[*HARD, *map(str, range(40))]
)
def test_it_lies_down_or_rolls_on(throw):
    model, (radius, length, tilt, *_) = dropped(*throw), throw
    result = mbd.simulate(model, end=2)
    assert not violations(model, result)
    energy = result["energy.kinetic"] + result["energy.potential"]
    assert np.diff(energy).max() < 1e-5 * energy[0]
    # From its pose alone: the height of its centre when its lower rim touches.
    rise = abs(result.displacements("coin")[-1, 2, :3] @ (math.sin(tilt), 0, math.cos(tilt)))
    touching = length / 2 * rise + radius * math.sqrt(max(1 - rise**2, 0))
    assert result["coin.z"][-1] == pytest.approx(touching, abs=1e-4 * radius)
    if not vectors(result, "coin.w")[-1].any():
        assert min(rise, 1 - rise) < 1e-4
