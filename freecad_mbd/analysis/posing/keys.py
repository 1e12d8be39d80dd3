"""Poses at times, and the drives that pass through them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from ...errors import InputError, prefixed, quoted
from ...model import Drive, Model, Table
from ...model.laws.table_curve import BLENDED, REST_TO_REST
from ...model.laws.written_unit import factor_to_si
from ...model.overrides import split_freedom
from ...model.parameters import Flag, Number
from ..linkage.positions import amount
from .poser import Poser

Keys = dict[float, dict[str, float]]

MOST_KEYS = 1000
SAME = 1e-6  # positions that differ by less are one: rad, or times the mechanism's size
LEAST_INTERVAL = 1e-9  # s
BLEND_SAMPLES = 8  # straight moves that stand for the curve between two keys


def keys_of(drive: Drive | None) -> dict[float, float]:
    """A drive's position at each of its keys. It is empty for a drive that is not made of keys."""
    if drive is None or not drive.absolute or drive.switch:
        return {}
    law = drive.position
    if isinstance(law, Table) and law.is_keyed and law.outside == "hold":
        x_size, y_size = factor_to_si(law.x_unit, "s", "times"), factor_to_si(law.y_unit, None, "values")
        return {x * x_size: y * y_size for x, y in zip(law.x, law.y, strict=True)}
    return {}


def _drives(model: Model) -> dict[str, Drive]:
    return {
        joint.coordinate_name(freedom): drive
        for joint in model.joints
        for freedom, drive in joint.drives.items()
    }


def keyed_positions(model: Model, time: float) -> dict[str, float]:
    """Where the joints that follow keys are at a time."""
    laws = {name: drive for name, drive in _drives(model).items() if keys_of(drive)}
    return {name: float(drive.travel(_unit(model, name))(time)) for name, drive in laws.items()}


def _unit(model: Model, name: str) -> str:
    joint, freedom = _split(model, name)
    return model.joint(joint).coordinates[freedom]


def keyed_poses(model: Model) -> Keys:
    """The keys that a model's drives follow, as `key_poses` takes them."""
    keys = {name: own for name, drive in _drives(model).items() if (own := keys_of(drive))}
    return {
        time: {
            name: own[time] if time in own else keyed_positions(model, time)[name]
            for name, own in keys.items()
        }
        for time in sorted({time for own in keys.values() for time in own})
    }


def is_blended(model: Model) -> bool:
    return any(getattr(d.position, "interpolation", "") == BLENDED for d in _drives(model).values())


def key_poses(model: Model, keys: Mapping[float, Mapping[str, float | str]], *, blend: bool = False) -> Model:
    """The model with drives that take it through these poses, given as {time: {joint: position}}.

    It starts as drawn, unless there is a key at time 0, and rests at each key, unless it is to `blend`
    the moves. A joint that a key leaves out stays as in the key before, and freedoms that no key names and
    nothing drives stand still. These keys replace any earlier ones, and the run lasts at least to the last.
    """
    with prefixed("blend"):
        interpolation = BLENDED if Flag().clean(blend) else REST_TO_REST
    poser = Poser(model)
    keys, drives = _checked(poser, keys), _drives(model)
    old = [name for name, drive in drives.items() if keys_of(drive)]
    # A motor is not thrown away with its keys.
    changes = {n: drives[n].at_rest() if drives[n].gearbox or drives[n].motor else None for n in old}
    if not keys:
        return _with_drives(model, changes)
    drawn = {name: model.joint(j).starts[f] for name in poser.coordinates for j, f in [_split(model, name)]}
    drawn |= {name: poser.positions[name] for name in poser.locked}
    inputs = _inputs(poser, keys, drawn, drives)
    times, poses = [0.0], [{name: drawn[name] for name in inputs}]
    for time, given in keys.items():
        pose = poses[-1] | {name: given[name] for name in inputs if name in given}
        times, poses = ([*times, time], [*poses, pose]) if time else ([time], [pose])
    for name in inputs:
        values = tuple(pose[name] for pose in poses)
        law = Table(tuple(times), values, interpolation=interpolation)
        own = drives.get(name) or Drive(velocity=0.0)
        changes[name] = own.replace(velocity=None, position=law, absolute=True, switch=None)
    keyed = _with_drives(model, changes).replace(end_time=max(model.end_time, times[-1]))
    _require_passable(poser, keyed, {0.0: {}} | keys, BLEND_SAMPLES if blend else 1)
    return keyed


def with_locks_at(model: Model, positions: Mapping[str, float | str]) -> Model:
    """The model with those of these joints that are locked held there."""
    poser, drives, changes = Poser(model), _drives(model), {}
    for name, position in poser.checked(positions).items():
        if name in poser.locked:
            joint, freedom = _split(model, name)
            is_drawn = abs(position - model.joint(joint).starts[freedom]) <= SAME * poser.scale(name)
            still = drives[name].at_rest()
            changes[name] = (
                still if is_drawn else still.replace(velocity=None, position=position, absolute=True)
            )
    return _with_drives(model, changes)


def _split(model: Model, name: str) -> tuple[str, str]:
    joint, freedom = split_freedom(model, name)
    return joint, model.joint(joint).freedom_named(freedom, "key")


def _checked(poser: Poser, keys: Mapping[float, Mapping[str, float | str]]) -> Keys:
    if not isinstance(keys, Mapping):
        raise InputError(f"Give the keys as {{time: {{joint: position}}}}, not as {keys!r:.60}.")
    if len(keys) > MOST_KEYS:
        raise InputError(f"There are {len(keys)} keys, and the limit is {MOST_KEYS}. Use a table as the law.")
    checked = {}
    for given, positions in keys.items():
        with prefixed("The time of a key"):
            time = Number("s", least=0).clean(given)
        with prefixed(f"The key at {time:g} s:"):
            checked[time] = poser.checked(positions)
    for before, after in pairwise(sorted({0.0, *checked})):
        if after - before < LEAST_INTERVAL:
            raise InputError(f"Two keys are at {after:g} s. Remove one, or give it another time.")
    return dict(sorted(checked.items()))


def _inputs(poser: Poser, keys: Keys, drawn: dict[str, float], drives: dict[str, Drive]) -> list[str]:
    """The joints that get the keys. Other drives and motors are left alone, unless a key moves them."""
    named = dict.fromkeys(name for pose in keys.values() for name in pose)
    moved = {
        name
        for pose in keys.values()
        for name, position in pose.items()
        if abs(position - drawn[name]) > SAME * poser.scale(name)
    }
    if locked := [name for name in poser.locked if name in moved]:
        raise InputError(
            f"The keys move {quoted(locked)}, which is locked. Free it, or leave it out of them."
        )
    others = [name for name, drive in drives.items() if not keys_of(drive)]
    ranked = [*others, *(name for name in poser.inputs if name in named), *named, *poser.inputs]
    with poser.beside_dead_points():
        chosen = poser.independent(ranked)
    return [name for name in chosen if name in moved or name in poser.unpowered or keys_of(drives.get(name))]


def _with_drives(model: Model, changes: Mapping[str, Drive | None]) -> Model:
    joints = {joint.name: joint for joint in model.joints}
    for name, drive in changes.items():
        joint, freedom = _split(model, name)
        joints[joint] = joints[joint].with_drive(freedom, drive)
    return model.replace(joints=tuple(joints.values()))


def _require_passable(poser: Poser, keyed: Model, keys: Keys, samples: int) -> None:
    """Go the way that a run will, since stops and dead points of other joints can lie between two poses."""
    laws = {n: d.travel(poser.coordinates[n].unit) for n, d in _drives(keyed).items() if keys_of(d)}
    for before, (time, pose) in zip([0.0, *keys], keys.items(), strict=False):
        start = f"the key at {before:g} s" if before else "the start"
        way = f"The key at {time:g} s cannot be reached from {start}"
        for instant in np.linspace(before, time, samples + 1)[1:]:
            reach = poser.set({name: float(law(instant)) for name, law in laws.items()}, careful=True)
            if reach.stops:
                raise InputError(
                    f"{way}: the stop of {quoted(reach.stops)} is in the way. Change that key, add one "
                    "between the two, or widen the stop."
                )
            if not reach:
                raise InputError(
                    f"{way}: the linkage comes to a dead point of {quoted(laws)}. Change that key, add one "
                    "between the two, or key another joint."
                )
        here = poser.positions
        for name, wanted in pose.items():
            if name in laws or abs(here[name] - wanted) <= SAME * poser.scale(name):
                continue
            if name in poser.independent([*laws, name]):  # an idle spin, which a run leaves to itself
                continue
            unit = poser.coordinates[name].unit
            raise InputError(
                f"{way}: with {quoted(laws) or 'the locked joints'} as keyed, '{name}' comes to "
                f"{amount(here[name], unit)}, not to {amount(wanted, unit)}. Name one joint for each "
                "freedom, add a key between the two, or key another joint."
            )
