"""Gears, belts, racks and screw couplings: one equation each, whose multiplier is the force at the teeth."""

from __future__ import annotations

import numpy as np

from ..model import RackPinion, ScrewCoupling
from ..model.couplings import WheelPair
from ..model.joints import Joint
from ..spatial import Array
from ..spatial.subspaces import NOISE
from .friction_terms import add_friction
from .geometry_symbols import is_parallel
from .joint_reactions import JointTerms
from .mechanism import NormalLoad, Wrench
from .poisson_series import ONE, Series, monomial
from .symbol_table import COINCIDENT

COUPLINGS = (WheelPair, RackPinion, ScrewCoupling)


def add_coupling(terms: JointTerms) -> None:
    joint = terms.joint
    if isinstance(joint, WheelPair):
        _wheels(terms, joint)
    elif isinstance(joint, RackPinion):
        rack, pinion = terms.axis(terms.first), terms.axis(terms.second, "axis2").vector
        radius = terms.table.constant("r", terms.name, "pitch radius", "m", joint.radius)
        angle = terms.geometry.angle_between(terms.first.frame, terms.second.frame, pinion)
        if angle is None:
            raise _refusal(joint)
        measure = terms.table.varying_part(terms.separation([rack]).dot(rack.vector) + radius * angle)
        measure = terms.table.with_offset(measure, 0.0, terms.name, "offset", "m")
        force = terms.add_constraint(
            "", "tooth force", "N", terms.wrenches(rack.vector, pinion * radius), measure
        )
        _add_mesh_loss(terms, force * radius, terms.wrenches(moment=pinion), angle)
    else:
        terms.constrain_thread("mesh")
        turning = terms.wrenches(moment=terms.axis(terms.first).vector)
        _add_mesh_loss(terms, terms.axial * -terms.pitch, turning, terms.travel("mesh"))


def _refusal(joint: Joint) -> Exception:
    return joint.error(
        f"a {joint.type} joint can be written in symbols only where its wheels turn on pins of one carrier. "
        "Give them such pins, or use relative coordinates."
    )


def _coaxial_bodies(terms: JointTerms, wheel: str, point: Array, axis: Array) -> list[str]:
    """The bodies in which a wheel's axis is fixed."""
    found = [wheel]
    for body in found:
        for joint in terms.mechanism.model.joints:
            is_coaxial = (
                joint.type in ("revolute", "cylindrical", "screw")
                and is_parallel(joint.axis, axis)  # type: ignore[attr-defined]
                and np.linalg.norm(np.cross(joint.point - point, axis)) < COINCIDENT * terms.table.size
            )
            if body in joint.bodies and (is_coaxial or not joint.dof):
                found += [other for other in joint.bodies if other not in found]
    return found


def _wheels(terms: JointTerms, joint: WheelPair) -> None:
    table, geometry, name = terms.table, terms.geometry, terms.name
    ends = zip(joint.bodies, (joint.point, joint.point2), (joint.axis, joint.axis2), strict=True)
    ones, others = (
        _coaxial_bodies(terms, body, np.array(point), np.array(axis)) for body, point, axis in ends
    )
    if not (shared := [body for body in ones if body in others]):
        raise _refusal(joint)
    carrier = terms.mechanism.poses[shared[0]]
    axis, axis2 = terms.axis(carrier), terms.axis(carrier, "axis2")
    angle = geometry.angle_between(carrier.frame, terms.first.frame, axis.vector)
    angle2 = geometry.angle_between(carrier.frame, terms.second.frame, axis2.vector)
    if angle is None or angle2 is None:
        raise _refusal(joint)
    centres = [geometry.point(carrier, point, f"'{name}'") for point in (joint.point, joint.point2)]
    distance, outward = geometry.length(
        (centres[1] - centres[0]).across(axis.vector), name, f"span of '{name}'"
    )
    if not distance.inverse():
        distance = table.add_square_root("rho", name, f"span of '{name}'", "m", distance * distance)
    # The tooth forces of a unit torque on each wheel.
    tangent = axis.vector.cross(outward) * -distance.inverse()
    on_second = tangent * axis.vector.dot(axis2.vector)
    # Only the ratio of the radii is given, so they are scaled to meet.
    slant = float(axis.start @ axis2.start)
    reach = 1 - slant / joint.ratio
    do_meet = joint.type == "gear" and abs(reach) > NOISE
    size = table.value(distance) / abs(reach) if do_meet else joint.mesh.radii[0]
    radius = table.parameter("r", name, f"pitch radius of '{joint.bodies[0]}'", "m", size)
    radius2 = table.parameter("r", name, f"pitch radius of '{joint.bodies[1]}'", "m", -size / joint.ratio)
    measure = table.with_offset(radius * angle + radius2 * angle2, 0.0, name, "offset", "m")
    wrenches = terms.wrenches(tangent * radius + on_second * radius2, axis2.vector * radius2)
    force = terms.add_constraint("", "tooth force", "N", wrenches, measure)
    _add_mesh_loss(terms, force * radius, terms.wrenches(tangent), angle)


def _add_mesh_loss(terms: JointTerms, torque: Series, wrenches: list[Wrench], angle: Series) -> None:
    """Model an efficiency as friction on one wheel, in proportion to the mean of the two wheels' torques."""
    efficiency = terms.joint.efficiency  # type: ignore[attr-defined]
    if efficiency < 1:
        loss = 2 * (1 - efficiency) / (1 + efficiency)
        noun = "loss, 2 (1 - efficiency) / (1 + efficiency),"
        term = add_friction(terms.mechanism, terms.name, [(wrenches, angle)], "N m", loss, loss, noun)
        if term:
            term.load = [NormalLoad(ONE, [torque - monomial(term.forces[0]) * 0.5])]
