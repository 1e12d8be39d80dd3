"""A sample of what `python -m benchmarks.robustness` runs."""

import pytest
from random_mechanisms.comparison import compare
from random_mechanisms.generator import FAMILIES, PLAIN_FAMILIES, UNMOVED, random_mechanism
from random_mechanisms.shapes import touches
from random_mechanisms.trial import attempt

BUDGET = 120  # CPU seconds: only there to end a hang, even without numba


def sample(quick, count):
    return [pytest.param(seed, marks=() if seed in quick else pytest.mark.slow) for seed in range(count)]


def test_the_mechanisms_are_repeatable_varied_and_valid_at_the_start():
    models = [random_mechanism(seed) for seed in range(12 * len(FAMILIES))]
    assert models[5] == random_mechanism(5)
    joints, contacts = [j for m in models for j in m.joints], [c for m in models for c in m.contacts]
    assert {j.type for j in joints if j.friction} >= {j.type for j in joints if j.rubs}
    assert {contact.type for contact in contacts} == set(contacts[0].types) - {
        "profile"
    }  # see tests/profiles
    assert all(touch.gap > -1e-12 for contact in contacts for touch in touches(contact, UNMOVED, UNMOVED))
    for joint in joints:
        for freedom, stop in joint.stops.items():
            assert stop.min is None or stop.min <= joint.starts[freedom]
            assert stop.max is None or stop.max >= joint.starts[freedom]


@pytest.mark.parametrize("seed", sample((0, 1, 2, 3, 6, 7), 10 * len(FAMILIES)))
def test_a_random_mechanism_obeys_the_laws(seed):
    model = random_mechanism(seed)
    outcome = attempt(model, BUDGET)
    assert not outcome.violations
    # Only a drive can demand the impossible, and only a compliant circle has a pose that is refused.
    if outcome.error and "falls flat" not in outcome.error:
        assert any(joint.drive for joint in model.joints), outcome.error
        assert "jams" in outcome.error or "drive" in outcome.error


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
