"""What perforated faces have in common, against FreeCAD's boolean of the whole faces."""

import numpy as np
import pytest
from document.documents import App

from freecad_mbd.document.measuring.areas import Area, common_area
from freecad_mbd.examples.building import box, cylinder, turned

ASKEW = turned((30, -50, 70), (1, 2, 3), 50)


def perforated(blank, random):
    """Its lowest face. Some holes are on a grid that both faces share, some off it, and some are square."""
    tools = []
    for x, y in 12.0 * (np.argwhere(random.random((7, 7)) < 0.7) - 3):
        x, radius = x + random.choice([0, 0, 2.3]), random.choice([1.5, 3])
        is_round = random.random() < 0.8
        tools.append(cylinder(radius, (x, y, -1), (x, y, 6)) if is_round else box((4, 3, 20), (x, y, 0)))
    face = min(blank.cut(tools).Faces, key=lambda face: (face.BoundBox.ZMax, -face.Area))
    return face.transformed(ASKEW.toMatrix())


@pytest.mark.parametrize("seed", range(6))
def test_holes_that_are_kept_out_of_the_boolean_change_nothing(seed):
    random = np.random.default_rng(seed)
    blanks = box((90, 55, 4), (3, 0, 2)), cylinder(41, (0, 1, 0), (0, 1, 4))
    first, second = (perforated(blank, random) for blank in blanks[:: (-1) ** seed])
    normal = tuple(ASKEW.Rotation.multVec(App.Vector(0, 0, 1)))
    found, whole = common_area(first, second, normal), Area(first.common(second).Faces, np.zeros((0, 4)))
    assert len(found.holes) > 3
    assert found.centre == pytest.approx(whole.centre, abs=1e-9)
    point = tuple(np.array(ASKEW.multVec(App.Vector(12, 0, 0))) / 1000)
    assert found.mean_radius(point, normal) == pytest.approx(whole.mean_radius(point, normal), rel=1e-7)
