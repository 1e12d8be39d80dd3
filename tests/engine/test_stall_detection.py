"""A run that cannot get on ends soon, and one that is only busy for a while does not."""

import math

import pytest
from mechanisms import DOWN, ORIGIN, G, X, Y, block, slider

import freecad_mbd as mbd


@pytest.mark.slow
def test_a_force_that_flips_every_nanometre_ends_a_run_that_would_take_days():
    model = mbd.Model(
        bodies=[block("block", 1, velocity=X)],
        joints=[slider("guide", "ground", "block")],
        forces=[mbd.Effort("flip", joint="guide", effort="-1e9 * sin(1e9 * x)")],
    )
    with pytest.raises(mbd.SolveError, match=r"too abruptly .* 'guide'"):
        mbd.simulate(model, end=1e5)


@pytest.mark.slow
def test_thousands_of_bounces_at_the_start_of_a_long_run_are_no_stall():
    height, restitution = 0.01, 0.997
    point = (0, height, 0)
    floor = mbd.PointPlane(
        "floor", body="ball", point=point, plane_point=ORIGIN, plane_normal=Y, restitution=restitution
    )
    model = mbd.Model(
        bodies=[block("ball", 1, point)],
        joints=[slider("guide", "ground", "ball", point, Y)],
        contacts=[floor],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=1e4)
    assert len(result.events) > 3000
    rest = math.sqrt(2 * height / G) * (1 + restitution) / (1 - restitution)
    assert result.events[-1].time == pytest.approx(rest, rel=1e-4)


def test_a_force_that_flips_with_the_velocity_holds_as_dry_friction_does():
    model = mbd.Model(
        bodies=[block("block", 1, velocity=X)],
        joints=[slider("guide", "ground", "block")],
        forces=[mbd.Effort("flip", joint="guide", effort="0.5 - 2 * sign(v)")],
    )
    assert mbd.simulate(model, end=10)["guide.position"][-1] == pytest.approx(1 / 3, abs=1e-4)
