"""The problems of contact between FreeCAD's solids are solved to their tolerances."""

import pytest
from document.documents import App  # (skips where there is no FreeCAD)
from solid_cad_cases import CAD_CASES, MM, bin_of_parts, drawn, overlap

import freecad_mbd as mbd
from freecad_mbd.engine.layout.solids.shape_arrays import shape_arrays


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


def test_a_sphere_of_freecad_is_known_for_a_ball_and_a_part_of_one_is_not():
    import Part

    centre = App.Vector(3, 4, 5)
    whole, half = Part.makeSphere(10, centre), Part.makeSphere(10, centre, App.Vector(0, 0, 1), 0, 90)
    faces = [shape_arrays(drawn(solid).shape)["shape_ball_face"][0] for solid in (whole, half)]
    assert faces == [0, -1]
