"""How far the motion of an exported model in MuJoCo lies from our run of it."""

from pathlib import Path

import numpy as np
from peers import ask_peer
from scipy.spatial.transform import Rotation

from freecad_mbd.model.payloads import laden
from freecad_mbd.results.pose_interpolation import Motion

STEPPER = Path(__file__).parent / "exchange" / "step_in_mujoco.py"


def in_mujoco(path, bodies, times, key=False):
    (answer,) = ask_peer(STEPPER, [{"path": path, "bodies": bodies, "times": times, "key": key}])
    return sound(answer)


def sound(answer):
    assert "error" not in answer, answer["error"]
    assert not answer["warnings"]
    return answer


def mujoco_errors(path, result, key=False):
    bodies = laden(result.model.bodies, result.model.forces)
    times = np.linspace(0, result.time[-1], 41)
    return pose_errors(in_mujoco(path, [body.name for body in bodies], times, key), result)


def pose_errors(answer, result):
    """The greatest distance between centres of mass, as a share of the greatest travel, and angle in rad."""
    bodies = laden(result.model.bodies, result.model.forces)
    times, distance, angle, travel = np.array(answer["times"]), 0.0, 0.0, 1e-3
    for body, poses in zip(bodies, np.swapaxes(answer["poses"], 0, 1), strict=True):
        moves = Motion(result, body.name).at(times)
        moves = moves @ np.linalg.inv(Motion(result, body.name).at(np.zeros(1))[0])
        centres = moves[:, :3] @ [*start_of(body, result), 1.0]
        turns = Rotation.from_quat(np.roll(poses[:, 3:], -1, axis=1))
        distance = max(distance, np.linalg.norm(centres - poses[:, :3], axis=1).max())
        travel = max(travel, np.linalg.norm(centres - centres[0], axis=1).max())
        angle = max(angle, (turns.inv() * Rotation.from_matrix(moves[:, :3, :3])).magnitude().max())
    return distance / travel, angle


def start_of(body, result):
    """Its centre of mass, after any move by absolute drives."""
    move = result.displacements(body.name)[0] @ np.linalg.inv(body.closing_transform)
    return move[:3] @ [*body.com, 1.0]
