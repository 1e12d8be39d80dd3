"""Published robots against Pinocchio. `python -m benchmarks.robots` tries all those of their package."""

import pytest
from against_pinocchio import differences
from peers import robots_folder

ROBOTS = {
    "UR5": "ur_description/urdf/ur5_robot.urdf",
    "Panda": "panda_description/urdf/panda.urdf",
    "Go2": "go2_description/urdf/go2.urdf",
    "G1": "g1_description/urdf/g1_29dof_rev_1_0.urdf",
}


@pytest.mark.parametrize("floating", [False, True])
@pytest.mark.parametrize(
    "robot", ["UR5", "Panda", *(pytest.param(r, marks=pytest.mark.slow) for r in ("Go2", "G1"))]
)
def test_poses_mass_matrix_and_dynamics_agree(robot, floating):
    found = differences(robots_folder() / ROBOTS[robot], floating)
    assert max(found.values()) < 1e-9, found
