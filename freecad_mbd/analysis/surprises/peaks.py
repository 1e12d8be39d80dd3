"""Surprises of drives and peaks: what a run leaves out, and ratings that it passes."""

from __future__ import annotations

import numpy as np

from ...engine.layout.channel_columns import freedom_suffix
from ...errors import quoted
from ...model import Effort, Model, Motor, Servo
from ...model.notices import WarningKind, kind_of
from ...results.event_log import STOP_HITS, EventKind
from ...results.result import Result
from ...spatial import Array, Mask
from .surprise import AT_REST, NOTICEABLE, Surprise

_BRIEF = 1e-3  # s; an impulse counts if spreading it over this time would exceed the peak
_AT_RATING = 1e-6  # a motor that is held at its rating does not exceed it
# Of a drive at time zero: in rad or m, and as a share of its travel.
_LEAST_OFFSET, _SMALL_OFFSET = 1e-6, 1e-3


def unfinished_paths(model: Model, result: Result) -> Surprise | None:
    end = float(result.time[-1])
    late = {p.name: p.duration_of_moves for p in model.paths if p.duration_of_moves > end * (1 + AT_REST)}
    if not (late and result.success):
        return None
    return Surprise(
        f"The run ends at {end:.6g} s, before the path {quoted(late)} does, so the peaks leave out the rest.",
        f"Run to {max(late.values()):.6g} s.",
    )


def offset_drives(model: Model, times: Array) -> Surprise | None:
    """A law that starts at the joint's own position means the same as travel or as position."""
    names = []
    for joint in model.joints:
        for freedom, drive in joint.drives.items():
            if drive.position is not None and not drive.absolute and not drive.switch:
                law = drive.travel(joint.coordinates[freedom])
                offset = min(abs(law(0.0)), abs(law(0.0) - joint.starts[freedom]))
                if offset > _LEAST_OFFSET and not offset < _SMALL_OFFSET * np.ptp(law(times)):
                    names.append(joint.name + freedom_suffix(joint, freedom))
    if not names:
        return None
    return Surprise(
        f"The drive of {quoted(names)} is not 0 at time 0. The joint does not go to that value: it starts as "
        "drawn, and follows only the changes of the law.",
        "To start it there, use --set, or make the drive absolute.",
    )


def needs_peaks(model: Model) -> bool:
    """Whether the surprises of a smooth run do, which otherwise come from its samples."""
    return any(limits.effort or limits.velocity for joint in model.joints for limits in joint.stops.values())


def beyond_ratings(model: Model, result: Result) -> Surprise | None:
    """Of the freedoms that a drive or a motor moves, those that need more than their limits give."""
    excesses = []
    for joint in model.joints:
        for freedom, limits in joint.stops.items():
            if not (limits.effort or limits.velocity):
                continue
            suffix, unit = freedom_suffix(joint, freedom), joint.coordinates[freedom]
            motors = (
                f for f in model.forces if isinstance(f, Effort | Motor | Servo) and f.joint == joint.name
            )
            efforts = [f"{f.name}.effort" for f in motors if f.freedom in (None, freedom)]
            efforts = [name for name in (f"{joint.name}.effort{suffix}", *efforts) if name in result]
            rated = [(name, limits.effort, "N m" if unit == "rad" else "N") for name in efforts]
            rated += [(f"{joint.name}.velocity{suffix}", limits.velocity, f"{unit}/s")] if efforts else []
            for channel, rating, si in rated:
                if rating and (peak := abs(result.peak(channel).value)) > (1 + _AT_RATING) * rating:
                    excesses.append(f"'{joint.name}' needs {peak:.4g} {si} and is rated for {rating:.4g}")
    if not excesses:
        return None
    return Surprise(
        f"Joint {'; '.join(excesses)}.", "Slow the motion, lighten the load, or raise the limits."
    )


def break_away(model: Model, result: Result) -> Surprise | None:
    """A drive overcomes static friction in no time at all, so no sample and no peak shows it."""
    rough = [
        (joint.name, joint.friction)
        for joint in model.joints
        if joint.dof == 1
        and joint.rubs
        and joint.friction
        and 0 < joint.friction.kinetic < joint.friction.static
    ]
    driven = [(joint, freedom) for joint in model.joints for freedom in joint.drives] if rough else []
    names = []
    for joint, freedom in driven:
        suffix = freedom_suffix(joint, freedom)
        effort, speed = (f"{joint.name}.{quantity}{suffix}" for quantity in ("effort", "velocity"))
        if joint.name + suffix in result.motors:  # its check counts the break-away
            continue
        if effort not in result.summary.statistics or not (starts := _starts(result[speed])).any():
            continue
        way, excess = result[speed][starts], np.zeros(starts.sum())
        for name, friction in rough:  # by virtual work
            rate = (result[f"{name}.velocity"] * _starts(result[f"{name}.velocity"]))[starts]
            dry = abs(result[f"{name}.friction"][starts] * rate) - friction.viscous * rate**2
            excess += dry * (friction.static / friction.kinetic - 1)
        if abs(result[effort][starts] + excess / way).max() > (1 + NOTICEABLE) * abs(
            result.peak(effort).value
        ):
            names.append(joint.name + suffix)
    if not names:
        return None
    return Surprise(
        f"The peak effort of {quoted(names)} leaves out the break-away: starting from rest takes more, "
        "against static friction.",
        "The static analysis gives that effort. To size a motor, set the kinetic coefficients to the static.",
    )


def _starts(speeds: Array) -> Mask:
    """Whether each sample is the first after a rest, or after a reversal."""
    ways = np.sign(speeds) * (abs(speeds) > AT_REST * abs(speeds).max())
    return (ways != 0) & (ways != np.r_[ways[0], ways[:-1]])


def impacts(result: Result) -> Surprise | None:
    struck = []
    largest: dict[tuple[str, str], float] = {}
    for event in result.events:
        if event.impulse or event.what == EventKind.JAMS:
            key = event.name, event.what
            largest[key] = max(largest.get(key, 0.0), event.impulse or np.inf)
    for (name, what), impulse in largest.items():
        quantities: dict[str, str] = {EventKind.HITS: "normal", EventKind.SNAPS_TAUT: "tension"}
        channel = f"{name}.{quantities.get(what, 'stop')}"
        if channel not in result or impulse > _BRIEF * abs(result[channel]).max():
            struck.append((name, what))
    remedies = []
    if any(what == EventKind.HITS for _, what in struck):
        remedies.append("give the contact a compliance")
    if any(what == EventKind.SNAPS_TAUT for _, what in struck):
        remedies.append("give the cable a stiffness")
    if any(what in STOP_HITS for _, what in struck):
        remedies.append("put a spring that acts on one side in place of the stop")
    if any(what == EventKind.JAMS for _, what in struck):
        remedies.append("take up the jam with a spring or a bushing")
    places = [f"in {quoted(dict.fromkeys(name for name, _ in struck))}"] if struck else []
    if any(kind_of(warning) is WarningKind.SPEED_JUMP for warning in result.warnings):
        places.append("where a drive changes speed at once")
        remedies.append("smooth the drive's motion")
    if not places:
        return None
    finding = (
        f"The peaks leave out the impacts {' and '.join(places)}. A rigid model cannot give their forces, "
        "which may be far greater."
    )
    if jam := next((event for event in result.events if event.what == EventKind.JAMS), None):
        finding += (
            f" '{jam.name}' jams at {jam.time:.6g} s. Loads can grow without bound just before a jam, so a "
            "peak there means nothing."
        )
    return Surprise(
        finding,
        f"To find them, {', and '.join(remedies)}.",
    )
