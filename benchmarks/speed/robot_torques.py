"""The joint torques of a given motion, against Pinocchio's `rnea` and MuJoCo's `mj_inverse`."""

import time
from functools import partial
from itertools import count
from pathlib import Path

import mujoco
import numpy as np

import freecad_mbd as mbd
from tests.peers import ask_peer

from .robot_models import ROBOTS, in_mujoco, moving_joints, robot, urdf_path
from .rows import Row, Unmeasured, duration, figure, first_and_again, least

END, SAMPLES = 2.0, 1001
AGREEMENT = 1e-9  # as a share of the largest torque
ROUNDS = 3  # in which the three take turns


def swings(model):
    """Each joint's amplitude, rad, and frequency, rad/s."""
    joints = moving_joints(model)
    amplitudes = [min(0.3 * (joint.limits.max - joint.limits.min), 0.6) for joint in joints]
    return np.array(amplitudes), np.linspace(2.0, 4.0, len(joints))


def driven(model, amplitudes, frequencies):
    laws = (f"{a} * sin({f} * t)" for a, f in zip(amplitudes, frequencies, strict=True))
    drives = {j.name: mbd.Drive(position=law) for j, law in zip(moving_joints(model), laws, strict=True)}
    return model.replace(joints=[joint.replace(drive=drives.get(joint.name)) for joint in model.joints])


def motion_of(model, amplitudes, frequencies):
    phases = np.outer(np.linspace(0, END, SAMPLES), frequencies)
    starts = [start for joint in moving_joints(model) for start in joint.starts.values()]
    travel = amplitudes * np.sin(phases)
    return starts + travel, amplitudes * frequencies * np.cos(phases), -(frequencies**2) * travel


def our_torques(model, names):
    start = time.process_time()
    result = mbd.simulate(model, end=END, step=END / (SAMPLES - 1))
    torques = [result[f"{name}.effort"] for name in names]
    return np.transpose(torques), time.process_time() - start


def mujocos_torques(peer, names, motion):
    data, order = mujoco.MjData(peer), np.argsort([peer.joint(name).dofadr[0] for name in names])
    positions, rates, accelerations = (np.ascontiguousarray(part[:, order]) for part in motion)
    states = list(zip(positions, rates, accelerations, strict=True))
    qpos, qvel, qacc, found, inverse = data.qpos, data.qvel, data.qacc, data.qfrc_inverse, mujoco.mj_inverse
    torques, start = np.empty_like(rates), time.process_time()
    for sample, (q, v, a) in enumerate(states):
        qpos[:], qvel[:], qacc[:] = q, v, a
        inverse(peer, data)
        torques[sample] = found
    seconds = time.process_time() - start
    return torques[:, np.argsort(order)], seconds


def compared(name):
    model = robot(name)
    names, (amplitudes, frequencies) = [joint.name for joint in moving_joints(model)], swings(model)
    motion, runs = motion_of(model, amplitudes, frequencies), count()
    question = {"path": urdf_path(name), "names": names, "motion": motion}

    def ours():
        """Each run gets a new model, with laws that differ in their last digits, so that no cache helps."""
        change = 1 + 1e-14 * next(runs)
        return our_torques(driven(model, change * amplitudes, change * frequencies), names)

    solvers = {"We": ours, "MuJoCo": partial(mujocos_torques, in_mujoco(name), names, motion)}
    times = {title: [] for title in (*solvers, "Pinocchio")}
    for _ in range(ROUNDS):
        expected, seconds = ask_peer(Path(__file__).with_name("pinocchio_torques.py"), question)
        times["Pinocchio"].append(seconds)
        for title, solve in solvers.items():
            if not abs(solve()[0] - expected).max() < AGREEMENT * np.abs(expected).max():
                raise Unmeasured(f"{title} and Pinocchio find different torques for {name}.")
            times[title].append(least(lambda solve=solve: solve()[1]))
    own, mujocos, pinocchios = map(min, times.values())
    same = driven(model, amplitudes, frequencies)
    again = least(lambda: our_torques(same, names)[1])
    return Row(
        f"Joint torques of {name}, {len(names)} joints, {SAMPLES:,} samples",
        "Pinocchio's speed, 2x MuJoCo",
        f"{figure(pinocchios / own)}x and {figure(mujocos / own)}x: {first_and_again(own, again)}; "
        f"Pinocchio {duration(pinocchios)}, MuJoCo {duration(mujocos)}",
        own <= min(pinocchios, mujocos / 2),
    )


def joint_torques():
    return map(compared, ROBOTS)
