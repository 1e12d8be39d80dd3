"""The rank and branch that a run finds when redundant loops are drawn in a singular pose."""

import numpy as np
import pytest
from analysis.mobility import linkages as make

import freecad_mbd as mbd
from freecad_mbd.engine.singular_start import true_ranks
from freecad_mbd.engine.system import System


@pytest.mark.slow
@pytest.mark.parametrize("cranks", [2, 3, 4, 5, 7])
def test_flat_parallel_cranks_start_in_step(cranks):
    model = make.build(*make.parallel_cranks(cranks, 0), gravity=(0, -9.81, 0))
    assert true_ranks(System(model, compiled=False)) == ([2 * cranks - 2], [2 * cranks - 1])
    result = mbd.simulate(make.driven(model, "foot0"), end=0.2, step=0.1)
    assert result[f"foot{cranks - 1}.velocity"] == pytest.approx(1, rel=1e-3)
    weight_moment = 9.81 * (0.2 * cranks + 0.4) * np.cos(result.time)
    assert result["foot0.effort"] == pytest.approx(weight_moment, rel=1e-3)
