"""Gears, belts, racks and screw couplings: one equation each, whose multiplier is the force at the teeth."""

from __future__ import annotations

import numpy as np

from ..model import RackPinion, ScrewCoupling
from ..model.couplings import WheelPair
from ..model.joints import Joint
from .friction_terms import add_site
from .geometry_symbols import is_parallel
from .joint_reactions import Connection
from .mechanism import Pressure, Push
from .poisson_series import ONE, ZERO, Series, of
from .symbol_table import NEGLIGIBLE

COUPLINGS = (WheelPair, RackPinion, ScrewCoupling)


def couple(link: Connection) -> None:
    joint = link.joint
    if isinstance(joint, WheelPair):
        _wheels(link, joint)
    elif isinstance(joint, RackPinion):
        rack, pinion = link.axis(link.first), link.axis(link.second, "axis2").vector
        radius = link.table.parameter("r", link.name, f"pitch radius of '{link.name}'", "m", joint.radius)
        angle = link.placer.angle_between(link.first.frame, link.second.frame, pinion)
        if angle is None:
            raise _refusal(joint)
        measure = link.table.varying_part(link.separation([rack]).dot(rack.vector) + radius * angle)
        measure = link.table.shifted(measure, 0.0, link.name, "offset", "m")
        force = link.close("", "tooth force", "N", link.pushes(rack.vector, pinion * radius), measure)
        _lose(link, force * radius, link.pushes(moment=pinion), angle)
    else:
        link.hold_thread("mesh")
        _lose(
            link,
            link.axial * -link.pitch,
            link.pushes(moment=link.axis(link.first).vector),
            link.travel("mesh"),
        )


def _refusal(joint: Joint) -> Exception:
    return joint.error(
        f"a {joint.type} joint can be written in symbols only where its wheels turn on pins of one carrier. "
        "Give them such pins, or use relative coordinates."
    )


def _bearers(link: Connection, wheel: str, point: np.ndarray, axis: np.ndarray) -> list[str]:
    """The bodies in which a wheel's axis is fixed."""
    found = [wheel]
    for body in found:
        for joint in link.mechanism.model.joints:
            is_coaxial = (
                joint.type in ("revolute", "cylindrical", "screw")
                and is_parallel(joint.axis, axis)  # type: ignore[attr-defined]
                and np.linalg.norm(np.cross(joint.point - point, axis)) < 100 * NEGLIGIBLE * link.table.size
            )
            if body in joint.bodies and (is_coaxial or not joint.dof):
                found += [other for other in joint.bodies if other not in found]
    return found


def _wheels(link: Connection, joint: WheelPair) -> None:
    table, placer, name = link.table, link.placer, link.name
    ends = zip(joint.bodies, (joint.point, joint.point2), (joint.axis, joint.axis2), strict=True)
    ones, others = (_bearers(link, body, np.array(point), np.array(axis)) for body, point, axis in ends)
    if not (shared := [body for body in ones if body in others]):
        raise _refusal(joint)
    carrier = link.mechanism.places[shared[0]]
    axis, axis2 = link.axis(carrier), link.axis(carrier, "axis2")
    angle = placer.angle_between(carrier.frame, link.first.frame, axis.vector)
    angle2 = placer.angle_between(carrier.frame, link.second.frame, axis2.vector)
    if angle is None or angle2 is None:
        raise _refusal(joint)
    centres = [placer.point(carrier, point, f"'{name}'") for point in (joint.point, joint.point2)]
    distance, outward = placer.length(
        (centres[1] - centres[0]).across(axis.vector), name, f"span of '{name}'"
    )
    if distance.inverse() is None:
        distance = table.root("rho", name, f"span of '{name}'", "m", distance * distance)
    # The tooth forces of a unit torque on each wheel.
    tangent = axis.vector.cross(outward) * -(distance.inverse() or ZERO)
    on_second = tangent * axis.vector.dot(axis2.vector)
    # Only the ratio of the radii is given, so they are scaled to meet.
    slant = float(axis.start @ axis2.start)
    reach = 1 - slant / joint.ratio
    size = (
        table.value(distance) / abs(reach)
        if joint.type == "gear" and abs(reach) > 1e-6
        else abs(joint.radius)
    )
    radius = table.parameter("r", name, f"pitch radius of '{joint.bodies[0]}'", "m", size)
    radius2 = table.parameter("r", name, f"pitch radius of '{joint.bodies[1]}'", "m", -size / joint.ratio)
    measure = table.shifted(radius * angle + radius2 * angle2, 0.0, name, "offset", "m")
    pushes = link.pushes(tangent * radius + on_second * radius2, axis2.vector * radius2)
    _lose(link, link.close("", "tooth force", "N", pushes, measure) * radius, link.pushes(tangent), angle)


def _lose(link: Connection, torque: Series, pushes: list[Push], angle: Series) -> None:
    """An efficiency is friction on one wheel, in proportion to the mean of the torques of the two."""
    efficiency = link.joint.efficiency  # type: ignore[attr-defined]
    if efficiency < 1:
        loss = 2 * (1 - efficiency) / (1 + efficiency)
        noun = "loss, 2 (1 - efficiency) / (1 + efficiency),"
        site = add_site(link.mechanism, link.name, [(pushes, angle)], "N m", loss, loss, noun)
        if site:
            site.load = [Pressure(ONE, [torque - of(site.forces[0]) * 0.5])]
