"""A run from rest moves if and only if `hold` says so, also just beside the margin."""

import pytest
from engine.random_mechanisms.generator import random_mechanism

import freecad_mbd as mbd
from freecad_mbd.engine.release import standing_still


def rougher(model, factor):
    def scaled(element):
        friction = element.friction
        return element.replace(
            friction=friction
            and friction.replace(static=factor * friction.static, kinetic=factor * friction.kinetic)
        )

    return model.replace(joints=list(map(scaled, model.joints)), contacts=list(map(scaled, model.contacts)))


def moves(model):
    """Whether it has gained speed a moment later, before loads that vary have had time to."""
    end = 1e-7 * model.end_time
    result = mbd.simulate(model, end=end, step=end)
    return max(result[f"{body.name}.speed"][-1] / 9.81 / end for body in model.bodies) > 1e-10 or any(
        abs(result[f"{body.name}.w{axis}"][-1]) > 1e-10 * end for body in model.bodies for axis in "xyz"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed", [pytest.param(s, marks=pytest.mark.slow if s > 3 else ()) for s in range(80)]
)
def test_a_random_mechanism(seed):
    model = standing_still(random_mechanism(seed))
    model = model.replace(contacts=[contact.replace(compliance=None) for contact in model.contacts])
    holding = mbd.hold(model, travel=False)
    assert moves(model) is not holding.holds
    if holding.margin:
        assert moves(rougher(model, 0.999 / holding.margin))
        assert not moves(rougher(model, 1.001 / holding.margin))
    elif holding.margin is None:
        assert not moves(rougher(model, 0))
    else:
        assert moves(rougher(model, 3))
