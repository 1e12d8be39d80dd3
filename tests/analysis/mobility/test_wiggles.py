"""The small motions that show each freedom."""

import numpy as np
import pytest
from analysis.mobility import linkages as make

import freecad_mbd as mbd
from freecad_mbd.analysis.mobility.freedom_motions import wiggle

MODELS = {
    "four-bar": make.four_bar,
    "double pendulum": make.double_pendulum,
    "flat parallel cranks": lambda: make.build(*make.parallel_cranks(angle=0.0)),
    "hanging ladder": lambda: make.hanging_ladder(2),
    "spatial four-bar with an idle rod": make.rssr,
}


@pytest.mark.parametrize("name", MODELS)
def test_only_the_freedoms_parts_move_and_every_joint_holds(name):
    model = MODELS[name]()
    for index, freedom in enumerate(mbd.mobility(model).freedoms):
        poses = wiggle(model, index)
        moved = {body for body, frames in poses.items() if np.ptp(frames, axis=0).max() > 1e-3}
        assert moved == set(freedom.parts)
        for joint in model.joints:
            first, second = (poses.get(body, np.eye(4)) @ (*joint.point, 1) for body in joint.bodies)
            assert np.abs(first - second).max() < 1e-7
