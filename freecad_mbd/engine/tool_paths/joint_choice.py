"""Which joints would have the motors that make a path."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ...errors import InputError
from ...model import Model, PathDrive
from ...model.forces import JointLoad
from ...model.path_motors import Freedom, path_motors
from ...spatial.subspaces import independent
from .arm import Arm, carrying_part
from .following import OFF_PATH
from .task import NO_EFFECT, Task

TRIAL_STEP = 0.1  # from the drawn pose, in which a joint may have no effect by chance


def path_joints(model: Model, path: PathDrive) -> tuple[str, ...]:
    """The joints for the path's `by`; none if no joints can hold its point.

    Of those that a loop ties together, the ones with motors are taken, or else those nearest to the ground.
    Joints that have a motion of their own keep it, and so do locked ones unless all are locked.
    """
    others = model.replace(paths=[other for other in model.paths if other.name != path.name])
    part = carrying_part(model, [model.body(path.body).name])
    arm = Arm(part, [path.replace(body=model.body(path.body).name)], may_compile=False)
    drives = {(joint.name, f): drive for joint in part.joints for f, drive in joint.drives.items()}
    resting = {key for key, drive in drives.items() if drive.velocity == 0}
    powered = {key for key in resting if drives[key].gearbox or drives[key].motor} | {*path_motors(others)}
    for load in model.forces:
        if isinstance(load, JointLoad) and load.type != "torsion_spring":
            with suppress(InputError):
                powered.add((load.joint, model.joint(load.joint).freedom_named(load.freedom, "motor")))
    depth = arm.system.topology.depth
    freedoms = [(joint.name, freedom) for joint in part.joints for freedom in joint.coordinates]
    freedoms.sort(
        key=lambda key: (
            key not in powered | resting,
            part.joint(key[0]).dof,
            part.joint(key[0]).coordinates[key[1]] != "m",  # a cylinder in a loop is what moves it
            min(depth[body] for body in part.joint(key[0]).bodies),
        )
    )
    for kept in (drives.keys() - (resting & powered), drives.keys() - resting):
        if chosen := _holding(arm, [key for key in freedoms if key not in kept], list(kept)):
            order = [joint.name for joint in model.joints]
            chosen.sort(key=lambda key: order.index(key[0]))
            return tuple(model.joint(name).coordinate_name(freedom) for name, freedom in chosen)
    return ()


def _holding(arm: Arm, candidates: list[Freedom], held: list[Freedom]) -> list[Freedom]:
    """The first independent candidates that act on the tool, if they leave it no slack."""
    if not candidates:
        return []
    continuation = arm.continuation
    continuation.restore(arm.drawn)
    continuation.place()
    free = continuation.free_motions()
    mix = np.sqrt(np.arange(2.0, 2 + free.shape[1]))  # no two in a simple ratio
    continuation.follow_tangent(TRIAL_STEP * arm.scale * (free @ mix) / mix.max(initial=1.0))
    poses = arm.poses([continuation.save()], np.zeros((1, len(arm.scale))))
    if poses is None or not poses.motions.size:
        return []
    keys = [*held, *candidates]
    keys = [keys[i] for i in independent((poses.motions[0, arm.index(key)] for key in keys), NO_EFFECT)]
    task = Task(arm, keys, {})
    rows = task.resolve(poses, task.targets(np.zeros(1)))
    if not keys or abs(rows.slack).max() > OFF_PATH:
        return []
    effects = abs(rows.effects @ rows.held_inverse)[0].max(axis=0)
    # A joint that only spins the tool is taken too, or it would swing freely; one that spins a strut is not.
    turns = abs(poses.tools[0].angular @ poses.motions @ rows.held_inverse)[0].max(axis=0)
    acting = np.maximum(effects, turns) > NO_EFFECT
    return [key for key, acts in zip(keys, acting, strict=True) if acts and key not in held]
