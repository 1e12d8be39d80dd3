"""A run that cannot get on ends soon, and one that is only busy for a while does not."""

import pytest
from mechanisms import X, block, slider

import freecad_mbd as mbd


@pytest.mark.slow
def test_a_force_that_flips_with_the_velocity_ends_a_run_that_would_take_days():
    model = mbd.Model(
        bodies=[block("block", 1, velocity=X)],
        joints=[slider("guide", "ground", "block")],
        forces=[mbd.Effort("flip", joint="guide", effort="0.5 - 2 * sign(v)")],
    )
    with pytest.raises(mbd.SolveError, match=r"too abruptly .* 'guide'"):
        mbd.simulate(model, end=1e5)
