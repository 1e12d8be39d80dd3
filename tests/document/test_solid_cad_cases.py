"""The problems of contact between FreeCAD's solids are solved to their tolerances."""

import pytest
from document.documents import App  # noqa: F401  (skips where there is no FreeCAD)
from solid_cad_cases import CAD_CASES, MM, bin_of_parts, overlap

import freecad_mbd as mbd


@pytest.mark.slow
@pytest.mark.parametrize("key", CAD_CASES)
def test_case(key):
    case = CAD_CASES[key]()
    result = mbd.simulate(case.model)
    assert [error for error in case.errors(result) if not error.is_met] == []
    if key == "10":
        assert overlap(case.model, result, -1)[0] < 0.05 * MM


@pytest.mark.slow
@pytest.mark.parametrize("seed", [3, 4, 9, 13])
def test_parts_in_a_bin_never_overlap_deeply(seed):
    assert mbd.simulate(bin_of_parts(seed).model).solids.checks.depth < 0.05 * MM
