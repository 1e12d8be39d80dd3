"""Quantities of a linkage that follow from a Result, with a row for each sample. SI, and radians."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...errors import InputError, quoted, suggest
from ...model import Cylindrical, Model, Prismatic, Revolute, Spherical, Universal
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...results.result import Result
from ...spatial import Array
from ...spatial.transforms import identities, inverse, transform_points

PIVOTS = (Revolute, Spherical, Universal, Cylindrical)
# A rate below this share of the usual one is none.
NEGLIGIBLE = 1e-11
IN_PLANE = 1e-6  # the sine by which a direction may leave the plane of a pin


class Motion(NamedTuple):
    """Of a probe, or of a body's centre of mass. A probe has no angular parts."""

    position: Array
    velocity: Array
    acceleration: Array
    angular_velocity: Array | None
    angular_acceleration: Array | None


class ScrewAxes(NamedTuple):
    """The line about which a body turns at `rate`, and along which it advances by `pitch` per radian.

    `point` is the one nearest to the body's centre of mass. In a translation the point and the pitch
    are infinite, and `direction` is that of the travel. At rest all but the rate are NaN.
    """

    point: Array
    direction: Array
    pitch: Array
    rate: Array


def _vectors(result: Result, prefix: str) -> Array:
    return np.column_stack([result[prefix + axis] for axis in "xyz"])


def _body_name(result: Result, name: str) -> str | None:
    names = [name, *result.channel_index.aliases.get(name, ())]
    return next((name for name in names if name in result.bodies), None)


def _of_body(result: Result, name: str) -> tuple[Array, Array, Array, Array, Array]:
    if name == GROUND:
        zero = np.zeros((len(result.time), 3))
        return zero, zero, zero, zero, zero
    body = _body_name(result, name)
    if body is None:
        raise InputError(f"The result has no body '{name}'. {suggest(name, [*result.bodies, GROUND])}")
    position, velocity, acceleration, _, angular_velocity, angular_acceleration = result.motion(body)
    return position, velocity, acceleration, angular_velocity, angular_acceleration


def _of_point(result: Result, name: str) -> Motion:
    body = _body_name(result, name)
    is_body = body is not None and result.channel_index.column(f"{name}.x") == result.bodies[body].column
    if is_body or name == GROUND:
        return Motion(*_of_body(result, name))
    if f"{name}.x" not in result:
        known = [channel.removesuffix(".vx") for channel in result if channel.endswith(".vx")]
        raise InputError(f"The result has no probe or body '{name}'. {suggest(name, known)}")
    return Motion(
        _vectors(result, f"{name}."), _vectors(result, f"{name}.v"), _vectors(result, f"{name}.a"), None, None
    )


def _displacements(result: Result, name: str) -> Array:
    if name == GROUND:
        return identities(len(result.time))
    return result.displacements(_body_name(result, name) or name)


def relative_motion(result: Result, name: str, seen_from: str = GROUND) -> Motion:
    """The motion of a probe or a body as it looks from another body, which is pictured where it is drawn."""
    own = _of_point(result, name)
    centre, velocity, acceleration, spin, spin_rate = _of_body(result, seen_from)
    moves, arm = _displacements(result, seen_from), own.position - centre

    def seen(vectors: Array) -> Array:
        return np.einsum("nji,nj->ni", moves[:, :3, :3], vectors)

    sliding = own.velocity - velocity - np.cross(spin, arm)
    carried = acceleration + np.cross(spin_rate, arm) + np.cross(spin, np.cross(spin, arm))
    linear = (
        seen(own.position - moves[:, :3, 3]),
        seen(sliding),
        seen(own.acceleration - carried - 2 * np.cross(spin, sliding)),
    )
    if own.angular_velocity is None or own.angular_acceleration is None:
        return Motion(*linear, None, None)
    turning = own.angular_velocity - spin
    return Motion(
        *linear, seen(turning), seen(own.angular_acceleration - spin_rate - np.cross(spin, turning))
    )


def coupler_curve(result: Result, probe: str, seen_from: str = GROUND) -> Array:
    """The path that a probe draws on the ground, or on another body in its drawn pose."""
    return relative_motion(result, probe, seen_from).position


def instant_centres(result: Result, body: str, other: str = GROUND) -> ScrewAxes:
    """The screw axis of a body against another, in the world. In a plane, its point is the instant centre."""
    centre, own_velocity, _, own_spin, _ = _of_body(result, body)
    other_centre, other_velocity, _, other_spin, _ = _of_body(result, other)
    if body == GROUND:
        centre = other_centre
    spin = own_spin - other_spin
    velocity = own_velocity - other_velocity - np.cross(other_spin, centre - other_centre)
    rate, speed = np.linalg.norm(spin, axis=1), np.linalg.norm(velocity, axis=1)
    every = [_of_body(result, name) for name in result.bodies]
    size = np.ptp(np.concatenate([motion[0] for motion in every]), axis=0).max() if len(rate) else 0.0
    usual = np.max(
        [np.linalg.norm(m[3], axis=1) + np.linalg.norm(m[1], axis=1) / (size or 1) for m in every], axis=0
    )
    turns = rate > NEGLIGIBLE * usual
    slides = ~turns & (speed > NEGLIGIBLE * usual * (size or 1))
    with np.errstate(all="ignore"):
        point = centre + np.cross(spin, velocity) / rate[:, None] ** 2
        pitch = (spin * velocity).sum(axis=1) / rate**2
        direction = np.where(turns[:, None], spin / rate[:, None], velocity / speed[:, None])
    point[slides], pitch[slides] = np.inf, np.inf
    rests = ~turns & ~slides
    point[rests], pitch[rests], direction[rests] = np.nan, np.nan, np.nan
    return ScrewAxes(point, direction, pitch, np.where(turns, rate, 0.0))


def _velocity(result: Result, name: str) -> Array:
    joint, _, freedom = name.rpartition(".")
    for owner, suffix in ((name, ""), (joint, f".{freedom}")):
        if f"{owner}.position{suffix}" in result:
            return result[f"{owner}.velocity{suffix}"]
    known = [channel.replace(".position", "") for channel in result if ".position" in channel]
    raise InputError(f"The result has no joint coordinate '{name}'. {suggest(name, known)}")


def mechanical_advantage(result: Result, driver: str, output: str) -> Array:
    """The effort that `output` delivers for a unit effort on `driver`, without losses: their speeds' ratio.

    It is infinite in a toggle position, and NaN where both stand still.
    """
    with np.errstate(all="ignore"):
        return _velocity(result, driver) / _velocity(result, output)


def _others(model: Model, body: str, joint: Joint) -> list[Joint]:
    return [other for other in model.joints if body in other.bodies and other is not joint]


def _guide(model: Model, body: str, joint: Joint) -> Revolute | Prismatic | None:
    """The pin or slider on which a body moves: the one to the ground, or else its only other joint."""
    others = _others(model, body, joint)
    found = [other for other in others if GROUND in other.bodies] or others
    return found[0] if len(found) == 1 and isinstance(found[0], Revolute | Prismatic) else None


def _transmission(
    model: Model, name: str, coupler_end: str | None = None
) -> tuple[Joint, Joint, Revolute | Prismatic]:
    """The joint that is pushed, the joint at the coupler's far end, and the follower's guide."""
    joint = model.joint(name)
    if isinstance(joint, Prismatic):  # a slider is pushed at its pin
        pins = [_others(model, body, joint) for body in reversed(joint.bodies) if body != GROUND]
        joint = next((found[0] for found in pins if len(found) == 1), joint)
    far = None if coupler_end is None else model.joint(coupler_end)
    options = []
    if isinstance(joint, PIVOTS) and GROUND not in joint.bodies:
        for coupler, follower in (joint.bodies, joint.bodies[::-1]):
            ends = [end for end in _others(model, coupler, joint) if far is None or end is far]
            guide = _guide(model, follower, joint)
            if guide and len(ends) == 1 and isinstance(ends[0], PIVOTS):
                options.append((joint, ends[0], guide))
    if not options:
        raise InputError(
            f"Joint '{name}' has no transmission angle, which needs a pin or ball between a coupler and a "
            f"link that turns or slides on one joint. Where the coupler has several joints besides "
            f"{quoted([joint.name])}, name the one at its far end."
        )
    return max(options, key=lambda option: (GROUND in option[2].bodies, isinstance(option[2], Prismatic)))


def transmission_angle(model: Model, result: Result, joint: str, coupler_end: str | None = None) -> Array:
    """A right angle less the angle between the coupler and the direction in which the joint is guided.

    It runs from 0, where the coupler cannot move its follower, to pi / 2. The coupler is the line from
    `joint` to `coupler_end`, which need be named only if that body has several other joints.
    """
    pushed, end, guide = _transmission(model, joint, coupler_end)

    def moves(body: str) -> Array:
        undo = np.eye(4) if body == GROUND else inverse(model.body(body).closing_transform)
        return _displacements(result, body) @ undo

    point, frame = transform_points(moves(pushed.bodies[1]), pushed.point), moves(guide.bodies[0])
    line = point - transform_points(moves(end.bodies[1]), end.point)
    heading = frame[:, :3, :3] @ guide.axis
    if isinstance(guide, Revolute):
        heading = np.cross(heading, point - transform_points(frame, guide.point))
    for pin in (pushed, end):  # in a plane, it makes no difference how far along its axis a pin is drawn
        if isinstance(pin, Revolute | Cylindrical):
            axis = moves(pin.bodies[0])[:, :3, :3] @ pin.axis
            if (abs((axis * heading).sum(axis=1)) <= IN_PLANE * np.linalg.norm(heading, axis=1)).all():
                line = line - axis * (axis * line).sum(axis=1, keepdims=True)
                break
    return np.arctan2(abs((line * heading).sum(axis=1)), np.linalg.norm(np.cross(line, heading), axis=1))
