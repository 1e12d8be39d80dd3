"""A robot in a random state, here and in Pinocchio."""

from pathlib import Path

import numpy as np
from peers import ask_peer

import freecad_mbd as mbd
from freecad_mbd.analysis.linkage.posed_model import carried
from freecad_mbd.engine.event_stepper import starting_state
from freecad_mbd.exchange.urdf.robot_file import read_robot
from freecad_mbd.exchange.urdf.robot_model import PlacedRobot
from freecad_mbd.spatial.transforms import displacement

SCRIPT = Path(__file__).parent / "exchange" / "pinocchio_robot.py"


def root_motion(state, root):
    """The root's rates and accelerations in Pinocchio's terms, and the matrix from our rates to its."""
    body, pose = state.body(root), state.pose(root)
    origin = state.point_position(root, state.model.body(root).closing_transform[:3, 3])
    turn, arm = (pose @ state.model.body(root).closing_transform)[:3, :3], origin - body.position
    spin, velocity = body.angular_velocity, state.point_velocity(root, origin)
    at_origin = (
        body.acceleration + np.cross(body.angular_acceleration, arm) + np.cross(spin, np.cross(spin, arm))
    )
    to_local = np.kron(np.eye(2), turn.T)
    accelerations = np.append(at_origin - np.cross(spin, velocity), body.angular_acceleration)
    jacobian = np.roll(state.jacobian(root, origin), 3, axis=0)
    return to_local @ np.append(velocity, spin), to_local @ accelerations, to_local @ jacobian


def differences(path, floating, seed=0):
    """The largest of each kind, as a share of the largest of Pinocchio's values or of 1."""
    chance, placed = np.random.default_rng(seed), PlacedRobot(read_robot(path), floating)
    model, root = mbd.load(path, floating=floating), placed.body_names[placed.robot.root]
    # Pinocchio's algorithms leave out stops, friction and damping.
    model = model.replace(joints=[joint.replace(limits=None, friction=None) for joint in model.joints])
    followers = {joint.bodies[1] for joint in model.joints if isinstance(joint, mbd.Mimic)}
    names = [joint.name for joint in model.joints if joint.dof == 1 and joint.bodies[1] not in followers]
    q, v, a, tau = chance.uniform(-1, 1, (4, len(names)))
    model = mbd.set_joints(model, dict(zip(names, q, strict=True)))
    if floating:
        model = tumbling(model, chance)
    free = driven = model
    for name, rate, acceleration in zip(names, v.tolist(), a.tolist(), strict=True):
        free = free.with_joint(name, initial_velocity=rate)
        driven = driven.with_joint(name, drive=mbd.Drive(position=f"{rate} * t + {acceleration} * t^2 / 2"))
    efforts = [mbd.Effort(joint=name, effort=effort) for name, effort in zip(names, tau, strict=True)]
    free, driven = starting_state(free.replace(forces=efforts)), starting_state(driven)

    def of_joints(state, quantity):
        links = state.system.topology.joint_links
        return [getattr(state.freedom(*links[name].freedoms.values()), quantity) for name in names]

    ours = {"inverse": of_joints(driven, "effort"), "forward": of_joints(free, "acceleration")}
    links = free.system.topology.joint_links
    rates = np.eye(free.system.freedom_count)[[k for name in names for k in links[name].freedoms.values()]]
    question = {"path": path, "names": names, "q": q, "v": v, "a": a, "tau": tau}
    if floating:
        twist, forward, jacobian = root_motion(free, root)
        driven_twist, acceleration, _ = root_motion(driven, root)
        assert np.allclose(twist, driven_twist, rtol=0, atol=1e-11) and abs(twist).min() > 1e-4, "no twist"
        question |= {"v": [*twist, *v], "a": [*acceleration, *a], "tau": [0] * 6 + [*tau]}
        question["root"] = model.body(root).closing_transform
        ours = {"inverse": [0] * 6 + ours["inverse"], "forward": [*forward, *ours["forward"]]}
        rates = np.vstack([jacobian, rates])
    theirs = ask_peer(SCRIPT, question)
    motions = free.independent_motions()[1]
    motions = motions @ np.linalg.inv(rates @ motions)
    ours["mass"] = motions.T @ free.mass_matrix() @ motions
    moving = {link: body for link, body in placed.body_names.items() if body != "ground"}
    theirs["poses"] = [theirs["frames"][link] for link in moving]
    ours["poses"] = [
        model.body(body).closing_transform @ placed.pose.frames[link] for link, body in moving.items()
    ]
    return {
        key: float(
            abs(np.subtract(ours[key], theirs[key])).max(initial=0) / np.abs(theirs[key]).max(initial=1)
        )
        for key in ("poses", "mass", "inverse", "forward")
    }


def tumbling(model, chance):
    move = displacement(chance.uniform(-1, 1, 3), shift=chance.uniform(-1, 1, 3))
    moves = {body.name: move for body in model.bodies} | {"ground": np.eye(4)}
    model = carried(model, moves, {(j.name, f): x for j in model.joints for f, x in j.starts.items()})
    heaviest = max(model.bodies, key=lambda body: body.mass)
    velocity, spin = chance.uniform(-1, 1, (2, 3))
    bodies = [
        b.replace(velocity=velocity, angular_velocity=spin) if b is heaviest else b for b in model.bodies
    ]
    return model.replace(bodies=bodies)
