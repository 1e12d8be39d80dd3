"""Dimensions of a real arm, whose parts an older FreeCAD saved with no lasting names for their edges."""

import numpy as np
import pytest
from document.readers.test_real_files import FOLDER, pytestmark  # noqa: F401

from freecad_mbd.document.experiments.designs import open_design


@pytest.mark.slow
def test_a_small_change_of_size_moves_no_part_far():
    with open_design(FOLDER / "arm-3axis" / "3axis_robot.FCStd") as design:
        drawn = np.array([body.com for body in design.drawn.bodies])
        for path in ("arm0#Pad.Length", "arm0#Pad.Length", "arm2#Pad001.Length", "shaft0#Pocket.Length"):
            model = design.model({path: design.dimension(path).value + 1e-5})
            assert 1e-6 < abs(np.array([body.com for body in model.bodies]) - drawn).max() < 2e-5
        # A sketch of the base loses its face if the part is rebuilt twice.
        model = design.model({"base#Pad.Length": 1.04 * design.dimension("base#Pad.Length").value})
        assert abs(np.array([body.com for body in model.bodies]) - drawn).max() < 2e-4
