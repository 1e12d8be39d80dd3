"""From a model whose joints make paths to one whose joints have ordinary drives."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...model import Model, PathDrive
from ...model.laws import Expression, Law, Moves, Polynomials
from ...model.laws.discontinuities import find_discontinuities
from ...model.path_drives import AXES, TURNS
from ...model.path_motors import Freedom, motor_paths, path_motors, with_path_motors
from ...spatial import Array
from .arm import Arm, carrying_part
from .findings import (
    obstacle_message,
    require_held,
    require_setting_off,
    require_unbroken,
    rival_warnings,
    singularity_warnings,
    start_warnings,
    title_of,
)
from .following import Follower
from .task import Task

MOST_PANELS = 20_000
FOR_EVER = 1e30  # s
MOST_REMEMBERED = 8
NO_TRAVEL = 1e-9  # rad or m


class _Laws(NamedTuple):
    laws: dict[Freedom, Law]
    warnings: list[str]


_remembered: dict[object, _Laws] = {}  # a run, its report and its diagrams all ask for the same


def with_paths_solved(
    model: Model, end: float | None = None, poll: Callable[[], None] = lambda: None
) -> Model:
    """The laws hold up to `end`, or else the model's, or up to what is in the way: there a run fails.

    With an infinite `end` they hold for ever if the arms come to rest, and else up to the model's.
    Raises InputError if the joints cannot even set off.
    """
    if not (paths := motor_paths(model)):
        return model
    motors = path_motors(model)
    for (name, freedom), path in motors.items():
        _require_no_own_motion(model, path, name, freedom)
    part = carrying_part(
        model, [*(p.body for p in paths), *(b for j, _ in motors for b in model.joint(j).bodies)]
    )
    is_endless = end == math.inf and (rest := _time_of_rest(part, paths)) < math.inf
    end = 2 * (rest or 1.0) if is_endless else end if end and end < math.inf else model.end_time
    key = part, tuple(paths), tuple(motors), end, is_endless
    if (found := _remembered.get(key)) is None:
        found = _remembered[key] = _find_laws(part, paths, motors, end, is_endless, poll)
        if len(_remembered) > MOST_REMEMBERED:
            _remembered.pop(next(iter(_remembered)), None)
    return with_path_motors(model, found.laws).replace(
        warnings=(*model.warnings, *found.warnings, *rival_warnings(model))
    )


def _time_of_rest(part: Model, paths: Sequence[PathDrive]) -> float:
    """From which the paths and the arms' other drives surely stand still."""

    def of_law(law: Law | None) -> float:
        if isinstance(law, Moves) and not law.periodic:
            return law.duration
        return 0.0 if law is None or isinstance(law, float) else math.inf

    drives = [drive for joint in part.joints for drive in joint.drives.values()]
    times = [math.inf if drive.velocity else of_law(drive.position) for drive in drives]
    times += [of_law(getattr(path, name)) for path in paths for name in (*AXES, *TURNS)]
    return max(times + [path.course.duration for path in paths if path.course])


def _require_no_own_motion(model: Model, path: PathDrive, name: str, freedom: str) -> None:
    joint = model.joint(name)
    if joint.switch:
        raise path.error(f"joint '{name}' has a switch, so it cannot make a path. Remove the switch.")
    drive = joint.drives.get(freedom)
    if drive and (drive.absolute or drive.travel(joint.coordinates[freedom]).variables):
        raise path.error(
            f"joint '{name}' has a motion of its own. Take it out of `by`, or give its drive a speed of 0."
        )


def other_drives(part: Model, motors: Sequence[Freedom]) -> dict[Freedom, Expression]:
    """The laws of those that act all the time."""
    laws = {}
    for joint in part.joints:
        for freedom, drive in joint.drives.items():
            if (joint.name, freedom) not in motors and not drive.switch:
                law = laws[joint.name, freedom] = drive.travel(joint.coordinates[freedom])
                if drive.absolute and abs(law(0.0) - joint.starts[freedom]) > NO_TRAVEL:
                    raise joint.error(
                        "its drive starts away from the drawn pose, and so would take a tool off its path. "
                        "Set the joint to that position first."
                    )
    return laws


def _find_laws(
    part: Model,
    paths: list[PathDrive],
    motors: dict[Freedom, PathDrive],
    end: float,
    is_endless: bool,
    poll: Callable[[], None],
) -> _Laws:
    task = Task(Arm(part, paths), list(motors), other_drives(part, list(motors)))
    drawn = require_held(task)
    offs = [path.switch.off if path.switch else None for path in paths]
    last = min(end, max(off if isinstance(off, float) and off else end for off in offs))
    try:
        features = find_discontinuities(reduce(add, task.laws), last)
    except InputError as error:
        raise paths[0].error(f"its law {error}") from None
    breakpoints = features.breakpoints(of_any_order=True)
    require_unbroken(task, np.array(breakpoints), last)
    follower = Follower(task, drawn, last)

    def check() -> None:
        poll()
        if max(len(follower.panels), len(breakpoints)) > MOST_PANELS:
            raise paths[0].error(
                f"it has more than the limit of {MOST_PANELS:,} pieces. Simplify it, or end the run sooner."
            )

    obstacle = follower.follow(breakpoints, 2 * features.time_scale, check)
    ending = f"{title_of(paths)} was solved up to {end:.6g} s only. Give the model a later end time."
    if obstacle:
        require_setting_off(task, follower, obstacle)
        ending = obstacle_message(task, follower, obstacle)
    times = (*follower.times[:-1], follower.times[-1] if obstacle else FOR_EVER if is_endless else end)
    table = _coefficients(follower) * task.arm.scale[task.motors]
    laws: dict[Freedom, Law] = {
        freedom: Polynomials(times=times, coefficients=table[:, :, i].tolist(), ending=ending)
        for i, freedom in enumerate(motors)
    }
    return _Laws(laws, start_warnings(paths) + singularity_warnings(paths, follower.passed_singularities))


def _coefficients(follower: Follower) -> Array:
    """For each panel, power of the time and motor. Each panel starts where the one before it ends."""
    table = np.zeros((len(follower.panels), max(map(len, follower.panels)), follower.panels[0].shape[1]))
    reached = np.zeros(table.shape[2])
    for row, powers, width in zip(table, follower.panels, np.diff(follower.times), strict=True):
        # The highest powers of a sliver between two breakpoints would overflow, and hold only round-off.
        count = len(powers) if width > 1e-5 else min(len(powers), 2 if width < 1e-9 else 8)
        row[:count] = powers[:count] / width ** np.arange(count)[:, None]
        row[0], reached = reached, reached + powers[:count].sum(axis=0)
    return table
