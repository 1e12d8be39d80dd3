"""Friction that would jam straight sliding lets a joint slide on askew, at the very edge of the jam."""

import math

import numpy as np
import pytest
from mechanisms import ORIGIN, G, Z

import freecad_mbd as mbd

pytestmark = pytest.mark.slow

MU, RADIUS, LENGTH, ARM = 0.2, 0.01, 0.01, 0.06


def arm_on_a_post(spin=0, **changes):
    """A short sleeve with a mass of 1 kg on an arm. At rest it would hold, however great the weight."""
    friction = mbd.Friction(static=MU, radius=RADIUS, length=LENGTH)
    post = mbd.Cylindrical(
        "post", bodies=("ground", "arm"), point=ORIGIN, axis=Z, friction=friction, **changes
    )
    motion = {"angular_velocity": (0, 0, spin), "velocity": (0, spin * ARM, 0)}
    arm = mbd.Body("arm", mass=1, com=(ARM, 0, 0), inertia=0.1 * np.eye(3), **motion)
    return mbd.Model(bodies=[arm], joints=[post], gravity=(0, 0, -G))


# The friction along the post, f, tilts the sleeve, whose ends then carry 2 f ARM / LENGTH. Their friction
# gives back just f if the slip makes an angle with the post whose cosine is this.
COSINE = LENGTH / (2 * ARM * MU)
SINE = math.sqrt(1 - COSINE**2)


@pytest.mark.parametrize("spin", [0.2, 1, 5, 30])
def test_a_turned_sleeve_screws_itself_down_its_post(spin):
    result = mbd.simulate(arm_on_a_post(drive=mbd.Drive(velocity=spin, freedom="turn")), end=2)
    assert result["arm.vz"][50:] == pytest.approx(-spin * RADIUS * COSINE / SINE, rel=1e-4)
    assert result["post.effort.turn"][50:] == pytest.approx(G * RADIUS * SINE / COSINE, rel=1e-3)
    assert result.summary.of("post.moment").max == pytest.approx(G * ARM, rel=5e-3)
    assert len(result.events) < 10


def test_a_spun_sleeve_sinks_until_its_spin_is_used_up():
    spin, inertia, pitch = 5, 0.1 + ARM**2, RADIUS * COSINE / SINE
    result = mbd.simulate(arm_on_a_post(spin), end=3)
    # The friction's impulses along and round the post keep one ratio. That along it is weight times time.
    lever = RADIUS * SINE / COSINE
    duration = inertia * spin / (G * lever)
    assert result.events[-1].what == "sticks"
    assert result.events[-1].time == pytest.approx(duration, rel=1e-3)
    assert result["arm.z"][-1] == pytest.approx(-pitch * spin * duration / 2, rel=3e-3)
