"""A step of `Simulation` against MuJoCo's `mj_step`, and a law that is a Python function."""

import math
import tempfile
import time
from pathlib import Path

import mujoco
import numpy as np

import freecad_mbd as mbd

from .rows import Row, Unmeasured, cpu_time, duration, figure, least

STEPS = 3000
# A six-axis arm of 17 kg that reaches 0.85 m. For each link: its joint's point and axis, mass and moment.
LINKS = [
    ((0, 0, 0.09), (0, 0, 1), 3.7, 0.01),
    ((0, 0.136, 0.09), (0, 1, 0), 8.4, 0.2),
    ((0.425, 0.016, 0.09), (0, 1, 0), 2.3, 0.05),
    ((0.817, 0.016, 0.09), (0, 1, 0), 1.2, 0.01),
    ((0.817, 0.109, 0.09), (0, 0, -1), 1.2, 0.01),
    ((0.817, 0.109, 0), (0, 1, 0), 0.2, 0.005),
]
TOOL = (0.817, 0.19, 0)
GAINS = [(300, 30), (600, 50), (200, 15), (30, 1.5), (20, 1), (5, 0.2)]  # N m/rad and N m s/rad


def arm(**joint):
    points, bodies, joints = [link[0] for link in LINKS] + [TOOL], [], []
    for i, (point, axis, mass, moment) in enumerate(LINKS):
        com, inertia = np.mean(points[i : i + 2], axis=0), moment * np.diag([0.7, 1, 0.9])
        bodies.append(mbd.Body(f"link{i}", mass=mass, com=com, inertia=inertia))
        ends = (f"link{i - 1}" if i else "ground", f"link{i}")
        joints.append(mbd.Revolute(f"joint{i}", bodies=ends, point=point, axis=axis, **joint))
    motors = [mbd.Effort(f"motor{i}", joint=f"joint{i}", effort=0) for i in range(len(LINKS))]
    return mbd.Model(bodies=bodies, joints=joints, forces=motors, gravity=(0, 0, -9.81))


def torques(model, dt):
    """Those with which a controller swings every joint through 2 rad, at up to 3 rad/s."""
    simulation, found = mbd.Simulation(model), []
    for _ in range(STEPS):
        found.append({})
        for i, (stiffness, damping) in enumerate(GAINS):
            error = math.sin((1.5 + 0.3 * i) * simulation.time) - simulation[f"joint{i}.position"]
            found[-1][f"motor{i}"] = stiffness * error - damping * simulation[f"joint{i}.velocity"]
        simulation.step(dt, found[-1])
    if not simulation.result().success:
        raise Unmeasured(simulation.result().message)
    return found


def our_step(model, dt, inputs):
    simulation, start = mbd.Simulation(model), time.process_time()
    for values in inputs:
        simulation.step(dt, values)
    return (time.process_time() - start) / STEPS


def mujocos_step(peer, rows):
    data, start = mujoco.MjData(peer), time.process_time()
    for row in rows:
        data.qfrc_applied[:] = row
        mujoco.mj_step(peer, data)
    return (time.process_time() - start) / STEPS


def exported(model, dt):
    """With Euler's method, which is MuJoCo's default and its cheapest."""
    with tempfile.TemporaryDirectory() as folder:
        mbd.export(model.replace(forces=()), Path(folder, "arm.xml"))
        peer = mujoco.MjModel.from_xml_path(str(Path(folder, "arm.xml")))
    peer.opt.timestep, peer.opt.integrator = dt, mujoco.mjtIntegrator.mjINT_EULER
    return peer


def compared(work, model, dt):
    inputs, peer = torques(model, dt), exported(model, dt)
    rows = [np.array(list(values.values())) for values in inputs]
    ours, theirs = least(lambda: our_step(model, dt, inputs)), least(lambda: mujocos_step(peer, rows))
    measured = f"{figure(ours / theirs)} times: {figure(1e6 * ours)} µs; MuJoCo {figure(1e6 * theirs)} µs"
    return Row(work, "twice MuJoCo's", measured, ours <= 2 * theirs)


def steps():
    yield compared("A step of 1 ms of a six-axis arm, with new torques", arm(), 1e-3)
    yield compared("The same of 2 ms", arm(), 2e-3)
    yield compared("The same of 1 ms, with end stops", arm(limits=mbd.Limits(min=-6, max=6)), 1e-3)
    rough = arm(friction=mbd.Friction(effort=0.2))
    yield compared("The same with dry friction in every joint", rough, 1e-3)


def python_law():
    def run(law):
        model = arm()
        return mbd.simulate(model.replace(forces=[model.forces[1].replace(effort=law)]), end=5)

    formula, function = (cpu_time(lambda law=law: run(law).summary) for law in ("-3 * velocity", damper))
    yield Row(
        "That arm for 5 s, with a Python law", "", f"{duration(function)}; as a formula {duration(formula)}"
    )


def damper(time, position, velocity):
    return -3 * velocity


MEASUREMENTS = steps, python_law
