"""What a run solved as it was asked, though that was probably not what was meant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.layout.channel_columns import freedom_suffix
from ..engine.topology import component_leaders
from ..errors import quoted
from ..model import Actuator, Bushing, Cable, Effort, Model, Motor, Servo, SpringDamper, TorsionSpring
from ..model.notices import Notice, WarningKind, kind_of
from ..model.overrides import DEFAULT_RADIUS
from ..model.parameters import GROUND
from ..model.path_motors import with_path_motors
from ..model.payloads import laden
from ..results.event_log import STOP_HITS, EventKind
from ..results.result import Result
from ..results.solid_contacts import contacts_of
from ..spatial import Array, Mask, Vec
from ..spatial.transforms import inverse, transform_points
from ..spatial.vec3 import norm
from .locking import MOTORS, unpowered_freedoms
from .mobility.mobility_entries import Freedom

_ALIGNED = 0.01  # rad, between a hinge and gravity
_COLLAPSED = 0.2  # of its lever, by which a centre of mass sinks: a swing of 37 degrees from the top
_BRIEF = 1e-3  # s; an impulse counts if spreading it over this time would exceed the peak
_AT_REST = 1e-9  # of a joint's greatest speed
_AT_RATING = 1e-6  # a motor that is held at its rating does not exceed it
_NOTICEABLE = 0.01  # of a peak
_IN_VERDICT = {
    WarningKind.RADIUS_ASSUMED,
    WarningKind.ON_STILL_PARTS,
    WarningKind.NO_FRICTION_SURFACE,
    WarningKind.FRICTION_OFF_CENTRE,
    WarningKind.VELOCITY_DOES_NOT_FIT,
    WarningKind.CAM_PULLS,
    WarningKind.MESH_OPENS,
    WarningKind.SINGULAR_EQUILIBRIUM,
    WarningKind.PITCH_RADIUS_ASSUMED,
    WarningKind.TURNS_AGAINST_SOLIDS,
    WarningKind.NO_SOLID,
    WarningKind.PASS_THROUGH,
    WarningKind.CONTACTS_IN_DOUBT,
    WarningKind.LARGE_DEFLECTION,
    WarningKind.YIELDS,
    WarningKind.BUCKLES,
}
_ROUND_OFF = 1e-9  # m, in a position
_LEAST_LEVER = 1e-6  # m, for a point mass on its pivot
_LEAST_OFFSET, _SMALL_OFFSET = (
    1e-6,
    1e-3,
)  # of a drive at time zero: in rad or m, and as a share of its travel


class Surprise(NamedTuple):
    """Where the remedy is one change to the settings, `gravity` or `locks` holds it."""

    finding: str
    remedy: str
    gravity: Vec | None = None
    locks: tuple[tuple[str, str], ...] = ()  # each a joint and its freedom

    @property
    def text(self) -> str:
        return f"{self.finding} {self.remedy}"


def find_surprises(model: Model, result: Result) -> list[Surprise]:
    if not len(result.time):
        return []
    unfinished, model = _unfinished_paths(model, result), with_path_motors(model)
    found: list[Surprise | None] = [
        Surprise(check.finding, check.advice)
        for check in result.motors.values()
        if check.will_do is False or (check.will_do and check.is_cut_short)
    ]
    if any(model.gravity):
        found.append(_gravity_along_hinges(model, result))
        if result.analysis == "dynamic":
            found.append(_free_fall(model, result) or _missed(model, result))
        if result.analysis != "kinematic":
            found.append(_collapse(model, result))
    found += [
        unfinished,
        _offset_drives(model, result.time),
        _impacts(result),
        _beyond_ratings(model, result),
    ]
    if result.analysis != "static":
        found.append(_break_away(model, result))
    return [surprise for surprise in found if surprise] + _from_warnings(model, result.warnings)


def _unfinished_paths(model: Model, result: Result) -> Surprise | None:
    end = float(result.time[-1])
    late = {p.name: p.duration_of_moves for p in model.paths if p.duration_of_moves > end * (1 + _AT_REST)}
    if not (late and result.success):
        return None
    return Surprise(
        f"The run ends at {end:.6g} s, before the path {quoted(late)} does, so the peaks leave out the rest.",
        f"Run to {max(late.values()):.6g} s.",
    )


def _from_warnings(model: Model, warnings: Iterable[str]) -> list[Surprise]:
    """The warnings that bear on the answer itself, and so stand in the verdict too."""
    frictions = (joint.friction for joint in model.joints if joint.friction)
    # The model keeps the warnings of its reading, also once its friction has been replaced.
    is_assumed = any(friction.static and friction.radius == DEFAULT_RADIUS for friction in frictions)
    kinds = _IN_VERDICT if is_assumed else _IN_VERDICT - {WarningKind.RADIUS_ASSUMED}
    notices = (warning for warning in warnings if isinstance(warning, Notice))
    return [Surprise(notice.finding, notice.remedy) for notice in notices if notice.kind in kinds]


def _mass_weighted(model: Model, values: dict[str, Array]) -> Array | None:
    """The mean of a quantity that is given by body; None if those bodies have no mass."""
    masses = [body.mass for body in laden(map(model.body, values), model.forces)]
    return np.average(list(values.values()), axis=0, weights=masses) if any(masses) else None


def _down(model: Model) -> Array:
    return np.array(model.gravity) / norm(model.gravity)


def surprises_at_rest(model: Model, warnings: Iterable[str]) -> list[Surprise]:
    """Those of a model that is not run, but asked whether it holds."""
    found = _gravity_along_hinges(model, None) if any(model.gravity) else None
    return ([found] if found else []) + _from_warnings(model, warnings)


def _keeps_level(model: Model, result: Result | None, parts: set[str]) -> bool:
    """Whether no part rises or sinks in a run, or without one, whether no slide or ball would let it."""
    down = _down(model)
    driven = (motion for joint in model.joints if joint.drives for motion in joint.motions())
    if any(motion.kind == "slide" and abs(down @ motion.axes[0]) > 1 - _ALIGNED for motion in driven):
        return False  # a lift carries its load at rest too
    if result is None:
        motions = (motion for joint in model.joints for motion in joint.motions() if motion.kind != "turn")
        return all(motion.kind == "slide" and abs(down @ motion.axes[0]) <= _ALIGNED for motion in motions)
    ways = (centres - centres[0] for centres in (result.motion(name).position for name in parts))
    return all(abs(way @ down).max() <= _ALIGNED * abs(way).max() + _ROUND_OFF for way in ways)


def _gravity_along_hinges(model: Model, result: Result | None) -> Surprise | None:
    down, is_unbalanced = _down(model), False
    for joint in model.joints:
        for motion in joint.motions():
            if motion.kind == "turn":
                if np.linalg.norm(np.cross(motion.axes[0], down)) > _ALIGNED:
                    return None
                # A wheel on its own axis turns alike whichever way gravity points.
                for body in laden((model.body(n) for n in joint.bodies if n != GROUND), model.forces):
                    lever = np.linalg.norm(np.cross(np.subtract(body.com, motion.point), down))
                    is_unbalanced |= bool(body.mass * lever**2 > 0.01 * np.trace(body.inertia))
    held = _grounded(model) - {GROUND}
    # Parts that rest on something do feel their weight.
    if not (is_unbalanced and held) or contacts_of(model, result) or not _keeps_level(model, result, held):
        return None
    axis = "Y" if abs(down[2]) > 0.5 else "Z"
    size = norm(model.gravity)
    return Surprise(
        "Gravity points along every hinge, so the weights move nothing and no drive feels them.",
        f"If the mechanism stands upright, turn gravity: --gravity -{axis}, or Gravity in the study.",
        gravity=(0.0, -size, 0.0) if axis == "Y" else (0.0, 0.0, -size),
    )


def _cable_ends(model: Model) -> list[tuple[str, str]]:
    return [pair for load in model.forces if isinstance(load, Cable) for pair in pairwise(load.bodies)]


def _groups(model: Model) -> list[set[str]]:
    """The bodies that joints, cables and path drives connect. The first group holds the ground."""
    ends = [*(joint.bodies for joint in model.joints), *((GROUND, path.body) for path in model.paths)]
    ends += _cable_ends(model)
    groups = defaultdict(set)
    for name, leader in component_leaders((GROUND, *(body.name for body in model.bodies)), ends).items():
        groups[leader].add(name)
    return list(groups.values())


def _grounded(model: Model) -> set[str]:
    return _groups(model)[0]


def _is_thrown(model: Model, parts: Iterable[str]) -> bool:
    return any(any(body.velocity) or any(body.angular_velocity) for body in map(model.body, parts))


def _free_fall(model: Model, result: Result) -> Surprise | None:
    """A lone body is dropped on purpose, and so is a group that is thrown, or has something to land on."""
    caught = {name for contact in contacts_of(model, result) for name in (contact.body, contact.other)}
    falling = set()
    for group in _groups(model)[1:]:
        if len(group) > 1 and caught.isdisjoint(group) and not _is_thrown(model, group):
            velocity = _mass_weighted(model, {name: result.motion(name).velocity for name in group})
            gain = np.multiply(model.gravity, result.time[-1])
            if velocity is not None and np.linalg.norm(velocity[-1] - velocity[0] - gain) < 0.01 * norm(gain):
                falling |= group
    if not falling:
        return None
    names = [body.name for body in model.bodies if body.name in falling]
    who = "The whole assembly is" if len(names) == len(model.bodies) else f"{quoted(names)} are"
    return Surprise(
        f"{who} in free fall, and so weightless: no joint leads from there to the ground.",
        "Ground one of those parts, or join one to a part that is held.",
    )


def _missed(model: Model, result: Result) -> Surprise | None:
    """Loose parts that end below all that is held, and so fall for ever."""
    held = _grounded(model)
    if not (model.collisions or result.solids.names) or len(held) > len(model.bodies):
        return None
    down, floor = _down(model), -np.inf
    for solid in model.solids:
        if solid.body in held:
            pose = solid.placement.transform
            if solid.body != GROUND:
                pose = (
                    result.displacements(solid.body)[-1]
                    @ inverse(model.body(solid.body).closing_transform)
                    @ pose
                )
            floor = max(floor, (transform_points(pose, solid.shape.vertices) @ down).max())
    names = []
    for name in dict.fromkeys(solid.body for solid in model.solids if solid.body not in held):
        motion = result.motion(name)
        is_falling = motion.acceleration[-1] @ down > (1 - _NOTICEABLE) * norm(model.gravity)
        if is_falling and motion.velocity[-1] @ down > 0 and motion.position[-1] @ down > floor > -np.inf:
            names.append(name)
    if not names:
        return None
    return Surprise(
        f"Nothing catches {quoted(names)}, left in free fall below all the parts that are held.",
        "If that is not meant, let a floor or a bin collide too, or check the direction of gravity.",
    )


def _is_powered(model: Model) -> bool:
    drives = (drive for joint in model.joints for drive in joint.drives.values())
    return bool(model.paths or any(drives)) or any(isinstance(f, (*MOTORS, Actuator)) for f in model.forces)


def _collapse(model: Model, result: Result) -> Surprise | None:
    if not _is_powered(model) or sum(joint.dof - len(joint.drives) for joint in model.joints) == 0:
        return None
    free = [freedom for freedom in unpowered_freedoms(model) if not _is_meant_to_move(model, result, freedom)]
    if not any(_sinks(model, result, freedom) for freedom in free):
        return None
    locks = tuple((str(freedom.joint), freedom.coordinate or "") for freedom in free)
    names = list(
        dict.fromkeys(name + (which and freedom_suffix(model.joint(name), which)) for name, which in locks)
    )
    option = "--lock others" if len(names) > 3 else " ".join(f'--lock "{name}"' for name in names)
    return Surprise(
        f"Nothing drives or holds {quoted(names)}, so parts collapse under their weight while others are "
        "driven, and the efforts are those of that fall.",
        f"To hold them, use {option}, or drive them at a speed of 0.",
        locks=tuple(lock for lock in locks if lock[1]),
    )


def _is_meant_to_move(model: Model, result: Result, freedom: Freedom) -> bool:
    """Whether the model says how it moves: by a spring, a cable, a contact or a starting speed."""
    parts = set(freedom.parts)
    ends = [(contact.body, contact.other) for contact in contacts_of(model, result)] + _cable_ends(model)
    ends += [load.bodies for load in model.forces if isinstance(load, SpringDamper | Bushing)]
    ends += [model.joint(load.joint).bodies for load in model.forces if isinstance(load, TorsionSpring)]
    return (
        any(len(parts.intersection(pair)) == 1 for pair in ends)
        or model.joint(str(freedom.joint)).initial_velocity is not None
        or _is_thrown(model, parts)
    )


def _laden_centre(model: Model, result: Result, name: str) -> Array:
    """Where a body's centre of mass is, with all its payloads."""
    body, motion = model.body(name), result.motion(name)
    return motion.position + motion.rotation @ np.subtract(laden([body], model.forces)[0].com, body.com)


def _sinks(model: Model, result: Result, freedom: Freedom) -> bool:
    """Whether the parts that a freedom moves come down against the joint that carries them."""
    joint = model.joint(str(freedom.joint))
    centre = _mass_weighted(model, {name: _laden_centre(model, result, name) for name in freedom.parts})
    if centre is None:
        return False
    carrier = min(joint.bodies, key=lambda name: name in freedom.parts)
    pivot = np.array(joint.point)
    if carrier != GROUND:
        motion = result.motion(carrier)
        pivot = motion.position + motion.rotation @ (pivot - model.body(carrier).com)
    depth = (centre - pivot) @ _down(model)
    bodies = laden(map(model.body, freedom.parts), model.forces)
    mass = sum(body.mass for body in bodies)
    drawn = sum(body.mass / mass * np.array(body.com) for body in bodies) - np.array(joint.point)
    gyration = np.sqrt(sum(np.trace(body.inertia) for body in bodies) / (2 * mass))
    lever = max(float(np.linalg.norm(drawn)), gyration, _LEAST_LEVER)
    return bool(depth.max() - drawn @ _down(model) > _COLLAPSED * lever)


def _offset_drives(model: Model, times: Array) -> Surprise | None:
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


def _beyond_ratings(model: Model, result: Result) -> Surprise | None:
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


def _break_away(model: Model, result: Result) -> Surprise | None:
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
        if abs(result[effort][starts] + excess / way).max() > (1 + _NOTICEABLE) * abs(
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
    ways = np.sign(speeds) * (abs(speeds) > _AT_REST * abs(speeds).max())
    return (ways != 0) & (ways != np.r_[ways[0], ways[:-1]])


def _impacts(result: Result) -> Surprise | None:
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
