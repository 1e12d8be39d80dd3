"""Surprises of weight: it acts along the hinges, or parts fall or collapse."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ...engine.layout.channel_columns import freedom_suffix
from ...engine.topology import component_leaders
from ...errors import quoted
from ...model import Actuator, Bushing, Cable, Model, SpringDamper, TorsionSpring
from ...model.parameters import GROUND
from ...model.payloads import laden
from ...results.result import Result
from ...results.solid_contacts import contacts_of
from ...spatial import Array
from ...spatial.transforms import inverse, transform_points
from ...spatial.vec3 import norm
from ..locking import MOTORS, unpowered_freedoms
from ..mobility.mobility_entries import Freedom
from .surprise import NOTICEABLE, Surprise

_ALIGNED = 0.01  # rad, between a hinge and gravity
_COLLAPSED = 0.2  # of its lever, by which a centre of mass sinks: a swing of 37 degrees from the top
_ROUND_OFF = 1e-9  # m, in a position
_LEAST_LEVER = 1e-6  # m, for a point mass on its pivot


def _mass_weighted(model: Model, values: dict[str, Array]) -> Array | None:
    """The mean of a quantity that is given by body; None if those bodies have no mass."""
    masses = [body.mass for body in laden(map(model.body, values), model.forces)]
    return np.average(list(values.values()), axis=0, weights=masses) if any(masses) else None


def _down(model: Model) -> Array:
    return np.array(model.gravity) / norm(model.gravity)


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


def gravity_along_hinges(model: Model, result: Result | None) -> Surprise | None:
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


def free_fall(model: Model, result: Result) -> Surprise | None:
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


def missed(model: Model, result: Result) -> Surprise | None:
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
        is_falling = motion.acceleration[-1] @ down > (1 - NOTICEABLE) * norm(model.gravity)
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


def collapse(model: Model, result: Result) -> Surprise | None:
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
