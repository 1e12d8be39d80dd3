"""The motion of a robot under gravity, against MuJoCo's `mj_step` at the same accuracy."""

import math
import time
from functools import cache, partial

import mujoco
import numpy as np

import freecad_mbd as mbd

from ..accuracy import loosest_meeting
from .robot_models import ROBOTS, in_mujoco, moving_joints, robot
from .rows import Row, Unmeasured, duration, figure, first_and_again, least

SAMPLES, TARGET = 10, 1e-6  # rad
# MuJoCo finds the bodies' principal axes only so closely, so each is held to its own converged answer.
AGREEMENT = 1e-3  # rad
FINEST_STEP, FINEST_TOLERANCE = 1e-4, 1e-12  # s
FALL_TIME, SWING_TIME = 0.5, 5.0  # s; a longer fall is chaotic
SWING, FREQUENCY = 0.1, 20.0  # rad and rad/s, of a joint by itself
LEAST_INERTIA = 0.01  # kg m^2: a lighter joint gets the spring of this one, or the others throw it about
ROUNDS = 3  # in which the two take turns


def place(model, peer):
    """MuJoCo's data at the model's pose, and the place of each joint in it."""
    data, joints = mujoco.MjData(peer), moving_joints(model)
    order = [peer.joint(joint.name).dofadr[0] for joint in joints]
    data.qpos[order] = [joint.initial for joint in joints]
    mujoco.mj_forward(peer, data)
    return data, order


def falling(name):
    """Limp, and without its end stops."""
    model = robot(name)
    joints = [joint.replace(limits=None) if joint.dof else joint for joint in model.joints]
    return model.replace(joints=joints, end_time=FALL_TIME), in_mujoco(name)


def on_springs(name):
    """Each joint swings about a pose that a spring holds. Our end stops are watched, but never reached."""
    model, peer = robot(name), in_mujoco(name)
    data, order = place(model, peer)
    pose, springs = data.qpos.copy(), []
    for i, (joint, k) in enumerate(zip(moving_joints(model), order, strict=True)):
        inertia = data.M[peer.M_rowadr[k] + peer.M_rownnz[k] - 1]
        stiffness = FREQUENCY**2 * max(inertia, LEAST_INERTIA)
        rest = pose[k] + data.qfrc_bias[k] / stiffness + (-1) ** i * SWING / len(order) ** 0.5
        peer.jnt_stiffness[k], peer.qpos_spring[k] = stiffness, rest
        springs.append(
            mbd.TorsionSpring(f"spring {i}", joint=joint.name, stiffness=stiffness, rest_angle=rest)
        )
    return model.replace(forces=springs, end_time=SWING_TIME), peer


def our_angles(model, tolerance):
    start = time.process_time()
    result = mbd.simulate(model, step=model.end_time / SAMPLES, tolerance=tolerance)
    angles = [result[f"{joint.name}.position"][1:] for joint in moving_joints(model)]
    return np.transpose(angles), time.process_time() - start


def mujocos_angles(model, peer, steps):
    """By Runge and Kutta's method; its others are of first order, and need thousands of times the steps."""
    peer.opt.integrator, peer.opt.timestep = mujoco.mjtIntegrator.mjINT_RK4, model.end_time / SAMPLES / steps
    (data, order), angles = place(model, peer), []
    start = time.process_time()
    for _ in range(SAMPLES):
        mujoco.mj_step(peer, data, nstep=steps)
        angles.append(data.qpos[order])
    return np.array(angles), time.process_time() - start


def fewest_steps(error_at, most):
    """That meet the target, as 1.2 and 1.5 times as many must too. The error falls as their fourth power."""

    def meets_target(steps):
        return all(error_at(round(factor * steps)) <= TARGET for factor in (1, 1.2, 1.5))

    steps = most // 3
    steps = max(round(steps * (error_at(steps) / TARGET) ** 0.25), 1)
    while steps > 1 and meets_target(steps):
        steps = int(0.95 * steps)
    while not meets_target(steps):
        steps = math.ceil(1.02 * steps)
        if steps > most / 2:
            raise Unmeasured("MuJoCo does not converge.")
    return steps


def compared(name, case, work):
    model, peer = case(name)
    theirs = partial(mujocos_angles, model, peer)

    def ours(tolerance):
        return our_angles(model.replace(), tolerance)  # a new model, so that no cache helps

    most = round(model.end_time / SAMPLES / FINEST_STEP)
    own_answer, their_answer = ours(FINEST_TOLERANCE)[0], theirs(most)[0]
    if not abs(own_answer - their_answer).max() < AGREEMENT:
        raise Unmeasured(f"MuJoCo finds another motion of {name}.")
    tolerance = loosest_meeting(TARGET, lambda tolerance: abs(ours(tolerance)[0] - own_answer).max())
    if tolerance is None:
        raise Unmeasured(f"No tolerance meets the target for {name}.")
    steps = fewest_steps(cache(lambda steps: abs(theirs(steps)[0] - their_answer).max()), most)
    times = [(least(lambda: ours(tolerance)[1]), least(lambda: theirs(steps)[1])) for _ in range(ROUNDS)]
    own, mujocos = np.min(times, axis=0)
    again = least(lambda: our_angles(model, tolerance)[1])
    measured = f"{figure(mujocos / own)}x: {first_and_again(own, again)}; MuJoCo {duration(mujocos)}"
    return Row(
        f"{name} {work} for {model.end_time:g} s, to 1e-6 rad", "2x MuJoCo", measured, mujocos >= 2 * own
    )


def forward_dynamics():
    for case, work in ((falling, "falls"), (on_springs, "swings on springs")):
        for name in ROBOTS:
            yield compared(name, case, work)
