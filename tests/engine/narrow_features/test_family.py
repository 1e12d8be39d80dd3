"""A sample of `python -m benchmarks.robustness --narrow`."""

import pytest
from engine.narrow_features.cases import KINDS, faults, narrow_case

# A load barely wider than the tolerance, static pulses, and buffers that are met again and again.
HARD = 34, 45, 59, 81, 233, 364, 387, 707, 774, 804


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_each_kind_agrees_with_its_closed_form(seed):
    assert not list(faults(narrow_case(seed)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*HARD, *range(5000, 5220)])
def test_a_sample_agrees_with_its_closed_forms(seed):
    assert not list(faults(narrow_case(seed)))
