"""What the user is told about a path: why its joints cannot make it, and what they meet on the way."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...errors import InputError, quoted
from ...model import Model, Motor, PathDrive, Servo
from ...model.path_drives import AXES
from ...model.path_motors import path_motors
from ...spatial import Array
from ...units.formatting import format_point, format_quantity
from ..breakpoints import INSET
from .following import OFF_PATH, Follower, Obstacle
from .task import Resolution, Task

JUMP = 1e-9  # as a share of the arm's size
SET_OFF = 1e-3  # as a share of the arm's size, or in rad
ANOTHER_WAY = "change the path, leave an axis or the orientation free, or add a joint to `by`."


def title_of(paths: Sequence[PathDrive]) -> str:
    return f"Path drive {quoted(path.name for path in paths)}"


def _joints(task: Task, freedoms: Sequence[int]) -> str:
    return quoted(dict.fromkeys(task.arm.system.topology.freedom_links[k].name for k in freedoms))


def require_held(task: Task) -> Resolution:
    """The rows as drawn, if the tools stand still whenever the motors and the other drives do."""
    title, drawn = title_of(task.arm.paths), task.as_drawn()
    if drawn is None:
        raise InputError(f"{title}: the loops of its joints cannot be closed as they are drawn.")
    if abs(drawn.slack).max(initial=0.0) <= OFF_PATH:
        return drawn
    links = task.arm.system.topology.freedom_links
    shares = np.linalg.norm(drawn.poses.motions[0] @ drawn.slack[0].T, axis=1)
    loose = [k for k in np.argsort(-shares).tolist() if shares[k] > OFF_PATH]
    if floating := [links[k].second for k in loose if links[k].element is None]:
        raise InputError(
            f"{title}: no joints lead from {quoted(floating[:1])} to the ground. Ground a part, or leave "
            "`by` empty for a hand from outside."
        )
    named = sorted(k for k in loose if links[k].coordinates) or loose
    raise InputError(
        f"{title}: with {_joints(task, task.motors)} at rest, {_joints(task, named)} can still move the "
        "tool. Add to `by` those that have motors, or lock them. If the pose is singular, start in another."
    )


def start_warnings(paths: Sequence[PathDrive]) -> list[str]:
    warnings = []
    for path in paths:
        if path.course and path.course.approach:
            warnings.append(
                f"{title_of([path])}: its curve starts {format_quantity(path.course.approach, 'm')} from the "
                f"point, which first goes there in a straight line, until {path.course.approach_time:.4g} s."
            )
        for name, law in (path.travels | path.turns).items() if path.by else ():
            own = path.point[AXES.index(name)] if name in AXES else 0.0
            if min(abs(first := law(0.0)), abs(first - own)) > JUMP:
                warnings.append(
                    f"{title_of([path])}: its {name} is {first:.6g} at time 0. A drive is travel from the "
                    "drawn pose, so that value is subtracted."
                )
    return warnings


def require_unbroken(task: Task, breakpoints: Array, end: float) -> None:
    before, after = (task.targets(breakpoints + side * 2 * INSET * end).values for side in (-1, 1))
    for time in breakpoints[(abs(after - before) > JUMP).any(axis=1)][:1]:
        raise InputError(
            f"{title_of(task.arm.paths)}: it jumps at {time:.6g} s, which no part can do. "
            "Use a move or a smoothstep."
        )


def rival_warnings(model: Model) -> list[str]:
    joints = {name: path.name for (name, _), path in path_motors(model).items()}
    return [
        f"Path drive '{joints[load.joint]}': '{load.name}' acts on joint '{load.joint}' too, so that joint's "
        f"effort is only what the path adds. For the whole effort, leave '{load.name}' out."
        for load in model.forces
        if isinstance(load, Motor | Servo) and load.joint in joints
    ]


def singularity_warnings(paths: Sequence[PathDrive], times: Sequence[float]) -> list[str]:
    return [
        f"{title_of(paths)}: its joints pass through a singular pose at {time:.3g} s. They can do so only "
        "exactly on this path: beside it they would have to move very fast."
        for time in times[:1]
    ]


def require_setting_off(task: Task, follower: Follower, obstacle: Obstacle) -> None:
    """An obstacle that is met before the tools have moved is a fault of the model, and not of its motion."""
    title, time = title_of(task.arm.paths), follower.times[-1]
    if obstacle is Obstacle.ROUGH:
        raise InputError(f"{title}: its law has no finite value or rate at {time:.5g} s. Mend the law.")
    if abs(task.targets(np.array(follower.times)).values).max() > SET_OFF:
        return
    start = next(
        (t for t, powers in zip(follower.times, follower.panels, strict=False) if powers.any()), time
    )
    raise InputError(
        f"{title}: it is out of reach at {start:.5g} s: {_joints(task, task.motors)} cannot move the tool "
        "that way. If they are drawn in a singular pose, such as stretched straight or folded flat, bend "
        f"them first. Otherwise {ANOTHER_WAY}"
    )


def obstacle_message(task: Task, follower: Follower, obstacle: Obstacle) -> str:
    arm, last, time = task.arm, follower.last, follower.times[-1]
    title, motors = title_of(arm.paths), _joints(task, task.motors)
    point = arm.paths[0].point + arm.length * last.poses.tools[0].travel[-1]
    when = f"at {time:.5g} s, with the tool at {format_point(point)}"
    if obstacle is Obstacle.LOOSE:
        return (
            f"{title}: the pose is singular {when}: {motors} no longer hold the tool, and their efforts have "
            "no bound. Keep the path away from there."
        )
    if obstacle is Obstacle.OUT_OF_REACH:
        remedy = ANOTHER_WAY.capitalize()
        return f"{title}: it is out of reach {when}: {motors} cannot move the tool that way. {remedy}"
    fastest = task.motors[int(abs(last.rates[-2, task.motors]).argmax())]
    return (
        f"{title}: the pose is singular {when}: joint {_joints(task, [fastest])} would have to move "
        "infinitely fast. The path goes out of reach there, or two axes fall in line. Move the path, or "
        "start in another pose."
    )
