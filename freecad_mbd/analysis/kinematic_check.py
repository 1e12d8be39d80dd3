"""The check of a kinematic analysis: at all times the drives must determine the motion."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine.layout.cable_arrays import cables_of
from ..engine.layout.channel_columns import freedom_suffix
from ..errors import InputError, quoted
from ..model import Model, PathDrive, Switch
from ..model.joints import Joint
from ..results.event_log import DRIVE_SWITCH, FORCE_SWITCH, JOINT_SWITCH, Event, EventKind, SwitchEvents
from .mobility import undriven_freedoms


def _after(model: Model, events: Sequence[Event]) -> Model:
    """The joints, drives and inextensible cables that act after these events, without their switches."""
    happened = {(event.name, event.what) for event in events}

    def acts(name: str, kinds: SwitchEvents, switch: Switch | None) -> bool:
        has_started = not (switch and switch.on) or (name, kinds.on) in happened
        return has_started and (name, kinds.off) not in happened

    joints: list[Joint] = []
    for joint in model.joints:
        if acts(joint.name, JOINT_SWITCH, joint.switch):
            named = {joint.name + freedom_suffix(joint, f): drive for f, drive in joint.drives.items()}
            drives = [
                d.replace(switch=None) for name, d in named.items() if acts(name, DRIVE_SWITCH, d.switch)
            ]
            joints.append(joint.replace(switch=None, drive=tuple(drives) or None))
    paths: list[PathDrive] = [
        path.replace(switch=None)
        for path in model.paths
        if any(acts(f"{path.name}.{axis}", DRIVE_SWITCH, path.switch) for axis in path.axes)
    ]
    cables = [
        cable.replace(switch=None)
        for cable in cables_of(model)
        if not cable.stiffness and acts(cable.name, FORCE_SWITCH, cable.switch)
    ]
    return Model(bodies=model.bodies, joints=tuple(joints), paths=tuple(paths), forces=tuple(cables))


def _shortfall(model: Model) -> str:
    """What the drives leave free and what to do about it; empty if they leave nothing."""
    freedoms = undriven_freedoms(model)
    if not freedoms:
        return ""
    joints = [
        f"{f.joint}.{f.coordinate}" if len(model.joint(f.joint).coordinates) > 1 else f.joint
        for f in freedoms
        if f.joint and f.coordinate
    ]
    loose = [part for f in freedoms if not f.coordinate for part in f.parts]
    remedies = [f"drive {quoted(joints)}"] if joints else []
    remedies += [f"hold {quoted(loose)} with a further joint or a path drive"] if loose else []
    count = "1 freedom is" if len(freedoms) == 1 else f"{len(freedoms)} freedoms are"
    remedy = " and ".join(remedies)
    return (
        f"{count} not driven, so the motion of {quoted(part for f in freedoms for part in f.parts)} is not "
        f"determined. {remedy[0].upper()}{remedy[1:]}, or run a dynamic analysis."
    )


def require_driven(model: Model, events: Sequence[Event]) -> None:
    """Refuse too few drives at the start. `events` are those of time zero."""
    cut = [event._replace(what=FORCE_SWITCH.off) for event in events if event.what == EventKind.GOES_SLACK]
    if shortfall := _shortfall(_after(model, [*events, *cut])):
        raise InputError(f"There are too few drives for a kinematic analysis: {shortfall}")


def first_lapse(model: Model, events: Sequence[Event]) -> tuple[float, str] | None:
    """The first time at which a switch or a slack cable leaves too few drives, and the message for it."""
    rigid = {cable.name for cable in cables_of(model) if not cable.stiffness}
    for time in sorted({event.time for event in events if event.time > 0}):
        slack = [e for e in events if e.time == time and e.what == EventKind.GOES_SLACK and e.name in rigid]
        cut = [event._replace(what=FORCE_SWITCH.off) for event in slack]
        if slack and (shortfall := _shortfall(_after(model, [*cut, *(e for e in events if e.time <= time)]))):
            return time, f"Cable {quoted(e.name for e in slack)} goes slack at {time:.6g} s: {shortfall}"
        names = [e.name for e in events if e.time == time and e.what in (DRIVE_SWITCH.off, JOINT_SWITCH.off)]
        if names and (shortfall := _shortfall(_after(model, [e for e in events if e.time <= time]))):
            return time, f"Switching off {quoted(names)} at {time:.6g} s leaves too few drives: {shortfall}"
    return None
