"""A sample of what `./dev robustness --singular` runs."""

import math

import numpy as np
import pytest
from engine.random_mechanisms.singular import FourBar, finding, singular_case

import freecad_mbd as mbd

TURNS_ROUND_WHEN_FLAT, FAR_OFF_AT_A_TIGHT_TOLERANCE = (4, 89), (167, 331)
SLOW_SEEDS = *range(20, 40), *TURNS_ROUND_WHEN_FLAT, *FAR_OFF_AT_A_TIGHT_TOLERANCE


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW_SEEDS)])
def test_each_kind_of_linkage_keeps_its_branch(seed):
    assert finding(singular_case(seed), seconds=math.inf) is None


def test_the_check_sees_a_wrong_branch():
    parallel = FourBar(1.0, 2.0, np.ones(3), crossed=False)
    result = mbd.simulate(parallel.model(0.5, -4), end=0.3, step=0.1)
    assert max(parallel.errors(result, 0.5, -4)) < 1e-4
    assert parallel._replace(crossed=True).errors(result, 0.5, -4)[0] > 0.1
