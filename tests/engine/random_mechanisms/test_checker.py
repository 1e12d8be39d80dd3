"""The checker passes a sound run, and notices each kind of fault when it is planted in one."""

import numpy as np
import pytest
from engine.random_mechanisms.checker import violations
from engine.random_mechanisms.trial import HANG, Outcome, attempt
from mechanisms import DOWN, ORIGIN, Y, block, slider

import freecad_mbd as mbd

ROUGH = mbd.Friction(static=0.3, kinetic=0.2)
FLOOR = {"plane_point": (0, -0.1, 0), "plane_normal": Y}
# A block that slides to its stop, rebounds and sticks, and a ball that skids and then rolls.
MODEL = mbd.Model(
    bodies=[block("block", 1, velocity=(1, 0, 0)), block("ball", 1, moment=0.004, velocity=(2, 0, 0))],
    joints=[slider("guide", "ground", "block", friction=ROUGH, limits=mbd.Limits(max=0.1, restitution=0.5))],
    contacts=[mbd.SpherePlane("floor", body="ball", point=ORIGIN, radius=0.1, friction=ROUGH, **FLOOR)],
    gravity=DOWN,
    step=0.01,
)


class Tampered:
    """A result with one channel changed."""

    def __init__(self, result, channel, change):
        self.result, self.channel, self.change = result, channel, change

    def __getattr__(self, name):
        return getattr(self.result, name)

    def __contains__(self, channel):
        return channel in self.result

    def __getitem__(self, channel):
        values = self.result[channel]
        return self.change(values, self.result.time) if channel == self.channel else values


@pytest.fixture(scope="module")
def result():
    return mbd.simulate(MODEL)


def broken_laws(model, result):
    return {violation.law for violation in violations(model, result)}


def test_a_sound_run_passes(result):
    assert not violations(MODEL, result)


@pytest.mark.parametrize(
    ("channel", "change", "law"),
    [
        ("guide.friction", lambda f, t: -f, "friction aids the slip"),
        ("guide.friction", lambda f, t: 1.6 * f, "friction exceeds its bound"),
        ("guide.friction", lambda f, t: 0.99 * f, "sliding friction is not the kinetic one"),
        ("guide.velocity", lambda v, t: v + 1e-4, "something stuck moves"),
        ("guide.position", lambda x, t: x - 1e-5 * t, "something stuck creeps"),
        ("guide.position", lambda x, t: x + 0.01, "a stop is passed"),
        ("guide.stop", lambda f, t: f - 0.01, "a stop pulls, or acts from afar"),
        ("floor.normal", lambda f, t: -f, "a contact pulls"),
        ("floor.force.x", lambda f, t: -f, "friction does not oppose the slip"),
        ("floor.stuck", lambda s, t: np.ones_like(s), "something stuck moves"),
        ("energy.dissipated", lambda e, t: e - 0.01 * t, "dissipated energy falls"),
        ("energy.potential", lambda e, t: e + 0.01 * t, "energy rises without input"),
        ("energy.kinetic", lambda e, t: e * np.nan, "kinetic energy is misreported"),
    ],
)
def test_a_wrong_channel_is_noticed(result, channel, change, law):
    assert law in broken_laws(MODEL, Tampered(result, channel, change))


@pytest.mark.parametrize(("radius", "law"), [(0.1001, "is penetrated"), (0.0999, "acts from afar")])
def test_gaps_are_found_from_the_geometry(result, radius, law):
    other = MODEL.replace(contacts=[MODEL.contacts[0].replace(radius=radius)])
    assert f"a contact {law}" in broken_laws(other, result)


def test_a_run_that_outlasts_its_budget_is_a_hang():
    assert attempt(MODEL, seconds=-1).error == HANG


def test_like_errors_have_one_cause():
    texts = ("It jams at 0.25 s: 'a', 'b2' and 'c' hold. Oil them.", "It jams at 1e-05 s: 'd' hold.")
    assert {Outcome(None, text, [], 0).cause for text in texts} == {"It jams at # s: '...' hold"}
