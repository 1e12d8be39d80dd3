"""The problems of contact between solids are solved to their tolerances."""

import pytest
from solid_cases import CASES

import freecad_mbd as mbd

QUICK_WITHOUT_NUMBA = "1-holds", "1-slides", "9-sheet"


@pytest.mark.parametrize(
    "key", [pytest.param(key, marks=[pytest.mark.slow] * (key not in QUICK_WITHOUT_NUMBA)) for key in CASES]
)
def test_case(key):
    case = CASES[key]()
    assert [error for error in case.errors(mbd.simulate(case.model)) if not error.is_met] == []
