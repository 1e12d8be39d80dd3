"""A sample of what `python -m benchmarks.robustness` runs."""

import math
import re

import numpy as np
import pytest
from engine.random_mechanisms.comparison import compare
from engine.random_mechanisms.generator import FAMILIES, PLAIN_FAMILIES, UNMOVED, random_mechanism
from engine.random_mechanisms.shapes import touches
from engine.random_mechanisms.trial import attempt

BUDGET = 120  # CPU seconds: only there to end a hang, even without numba
HARD = {
    797: "a disc wedged between floor and wall",
    974: "friction with an unstable solution beside its own",
    1132: "slight jams, whose impulse Newton's method takes for none",
    1478: "Newton's law asks a self-locking loop to rebound",
    1872: "a jam whose impulse could have any size",
    3149: "a self-locking slider-crank under Newton's law",
    3378: "a jam of any size, with a joint that sticks in it",
    3407: "a slip that starts under one share of redundant loads, and turns back under another",
    3704: "a jam and an impact that set each other off",
    3745: "a contact that creeps round and round",
    4473: "sliding that has no solution until a contact lifts off",
    5253: "sliding on at the edge of a jam, with two solutions",
}
# Driven parallelograms, whose pins' friction locks them near a dead point. No other error is accepted.
# Some jam as they get there. In the others the loads still carry the second crank along, and it jams later.
JAMMING_AT_ONCE = (100, 256, 399)
JAMMING = (*JAMMING_AT_ONCE, 61, 178, 542, 568, 880, 1257)


def sample(quick, count):
    return [pytest.param(seed, marks=() if seed in quick else pytest.mark.slow) for seed in range(count)]


def test_the_mechanisms_are_repeatable_varied_and_valid_at_the_start():
    models = [random_mechanism(seed) for seed in range(12 * len(FAMILIES))]
    assert models[5] == random_mechanism(5)
    joints, contacts = [j for m in models for j in m.joints], [c for m in models for c in m.contacts]
    assert {j.type for j in joints if j.friction} >= {j.type for j in joints if j.rubs}
    assert {contact.type for contact in contacts} == set(contacts[0].types) - {
        "solid",
        "profile",
    }  # see tests/profiles
    assert all(touch.gap > -1e-12 for contact in contacts for touch in touches(contact, UNMOVED, UNMOVED))
    for joint in joints:
        for freedom, stop in joint.stops.items():
            assert stop.min is None or stop.min <= joint.starts[freedom]
            assert stop.max is None or stop.max >= joint.starts[freedom]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1634, 1872])
def test_the_verdict_says_that_a_peak_at_a_jam_means_nothing(seed):
    result = attempt(random_mechanism(seed), BUDGET).result
    jam = next(event for event in result.events if event.what == "jams")
    assert re.search(rf"'{jam.name}' jams at {jam.time:.6g} s.*means nothing", " ".join(result.surprises))


def locking_angle(model, loop):
    """How near to lying in line a parallelogram's coupler can turn the crank that it drives.

    Its force touches the friction circles of its two pins, and must clear that of the crank's foot.
    """
    pins = [model.joint(f"{name}{loop}") for name in ("left", "right", "foot")]
    length = math.dist(pins[0].point, pins[1].point)
    left, right, foot = (pin.friction.kinetic * pin.friction.radius if pin.friction else 0 for pin in pins)
    return math.asin((left + right) / length) + math.asin((right + foot) / length)


@pytest.mark.parametrize(
    "seed",
    [
        *(seed for seed in sample((0, 1, 2, 3, 6, 7), 10 * len(FAMILIES)) if seed.values[0] not in JAMMING),
        *(pytest.param(seed, marks=pytest.mark.slow) for seed in HARD),
    ],
)
def test_a_random_mechanism_obeys_the_laws(seed):
    outcome = attempt(random_mechanism(seed), BUDGET)
    assert not outcome.error and not outcome.violations


@pytest.mark.slow
@pytest.mark.parametrize("seed", JAMMING)
def test_a_driven_parallelogram_jams_where_its_friction_circles_say(seed):
    model = random_mechanism(seed)
    outcome = attempt(model, BUDGET)
    assert not outcome.violations
    time = float(re.match(r"The mechanism jams at (\S+) s", outcome.error)[1])
    foot, along = model.joint("foot0"), np.subtract(model.joint("foot1").point, model.joint("foot0").point)
    crank = np.subtract(model.joint("left1").point, foot.point)
    drawn = math.atan2(np.cross(along, crank) @ foot.axis, along @ crank)
    angle = math.asin(abs(math.sin(drawn + float(foot.drive.travel("rad")(time)))))
    locking = max(locking_angle(model, loop) for loop in range(1, len(model.bodies) // 2 + 1))
    assert angle == pytest.approx(locking, rel=1e-4) if seed in JAMMING_AT_ONCE else angle < locking


@pytest.mark.slow
@pytest.mark.parametrize("seed", sample((0, 3, 4), 2 * len(PLAIN_FAMILIES)))
def test_a_random_mechanism_moves_as_the_time_stepper_says(seed):
    comparison = compare(random_mechanism(seed, plain=True))
    assert comparison.agrees, comparison


@pytest.mark.slow
def test_the_comparison_notices_friction_that_is_a_tenth_too_low():
    model = random_mechanism(2, plain=True)

    def oiled(friction):
        return friction and friction.replace(static=0.9 * friction.static, kinetic=0.9 * friction.kinetic)

    wrong = model.replace(joints=[joint.replace(friction=oiled(joint.friction)) for joint in model.joints])
    comparison = compare(model, engine_model=wrong, most_steps=800)
    assert comparison.has_converged
    assert not comparison.agrees
