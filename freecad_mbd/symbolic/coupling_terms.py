"""Gears, belts, racks and screw couplings: one equation each, whose multiplier is the force at the teeth.

The force that parts two wheels does not reverse with the multiplier, so it is an unknown of its own. It does
no work, and shows only in reactions.
"""

from __future__ import annotations

import math

import numpy as np

from ..model import Belt, RackPinion, ScrewCoupling
from ..model.carriers import Carriers
from ..model.couplings import RadiusPair, Toothed, Transmission, WheelPair
from ..model.joints import Joint
from ..model.mesh_geometry import LEAST_CROSSING
from ..model.mimics import Mimic
from ..spatial import Vec
from ..spatial.subspaces import NOISE
from ..spatial.vec3 import cross, dot, norm, unit
from .frames import ZERO_VECTOR, Vector
from .friction_terms import add_friction
from .geometry_symbols import Pose, is_parallel
from .joint_reactions import JointTerms
from .mechanism import FrictionTerm, LoadTerm, NormalLoad, Wrench, between
from .poisson_series import ONE, ZERO, Series, monomial
from .symbol_table import COINCIDENT

COUPLINGS = (Transmission, ScrewCoupling, Mimic)


def add_coupling(terms: JointTerms) -> None:
    joint = terms.joint
    if isinstance(joint, Toothed) and joint.backlash:
        raise joint.error(
            "backlash comes with impacts, which cannot be written in symbols. Set it to 0, or run the model."
        )
    if isinstance(joint, Mimic):
        _mimic(terms, joint)
    elif isinstance(joint, RadiusPair) and joint.is_gearbox:
        _gearbox(terms, joint)
    elif isinstance(joint, Transmission):
        if joint.mesh.spread and not Carriers(terms.mechanism.model).keeps_centres(joint):
            raise _refusal(joint)
        if isinstance(joint, RackPinion):
            _rack(terms, joint)
        elif isinstance(joint, WheelPair):
            (_crossed_wheels if any(joint.mesh.sliding) else _wheels)(terms, joint)
    else:
        terms.constrain_thread("mesh")
        turning = terms.wrenches(moment=terms.axis(terms.first).vector)
        _add_mesh_loss(terms, terms.axial * -terms.pitch, turning, terms.travel("mesh"))


def _refusal(joint: Joint) -> Exception:
    return joint.error(
        f"a {joint.type} joint can be written in symbols only where its wheels turn on pins of one carrier. "
        "Give them such pins, or use relative coordinates."
    )


def _coaxial_bodies(terms: JointTerms, wheel: str, point: Vec, axis: Vec) -> list[str]:
    """The bodies in which a wheel's axis is fixed."""
    found = [wheel]
    for body in found:
        for joint in terms.mechanism.model.joints:
            is_coaxial = (
                joint.type in ("revolute", "cylindrical", "screw")
                and is_parallel(joint.axis, axis)  # type: ignore[attr-defined]
                and np.linalg.norm(np.cross(np.subtract(joint.point, point), axis))
                < COINCIDENT * terms.table.size
            )
            if body in joint.bodies and (is_coaxial or not joint.dof):
                found += [other for other in joint.bodies if other not in found]
    return found


def _carrier(terms: JointTerms, joint: WheelPair) -> Pose:
    ones, others = (
        _coaxial_bodies(terms, b, *shaft) for b, shaft in zip(joint.bodies, joint.shafts, strict=True)
    )
    if not (shared := [body for body in ones if body in others]):
        raise _refusal(joint)
    return terms.mechanism.poses[shared[0]]


def _angles(terms: JointTerms, carrier: Pose) -> tuple[Series, Series]:
    """Those of the two wheels on their carrier."""
    angle, angle2 = (
        terms.geometry.angle_between(carrier.frame, wheel.frame, terms.axis(carrier, name).vector)
        for wheel, name in ((terms.first, "axis"), (terms.second, "axis2"))
    )
    if angle is None or angle2 is None:
        raise _refusal(terms.joint)
    return angle, angle2


def _direction(terms: JointTerms, carrier: Pose, direction: Vec) -> Vector:
    return terms.geometry.axis(carrier, unit(direction), terms.name).vector


def _pitch_arm(terms: JointTerms, carrier: Pose, joint: Transmission) -> Vector:
    """From the second wheel's centre to the pitch point."""
    point = terms.geometry.point(carrier, joint.mesh.point, f"the pitch point of '{terms.name}'")
    return point - terms.geometry.point(carrier, joint.centre, f"'{terms.name}'")


def _shift(terms: JointTerms, direction: Vector) -> Series:
    """How far the second wheel has slid along a direction of the carrier, against the first."""
    return terms.table.varying_part(terms.separation([]).dot(direction))


def _thrust_share(terms: JointTerms, share: float) -> Series:
    return terms.table.constant("h_t", terms.name, "thrust for a unit tooth force", "", share)


def _wheels(terms: JointTerms, joint: WheelPair) -> None:
    table, geometry, name, mesh = terms.table, terms.geometry, terms.name, joint.mesh
    carrier = _carrier(terms, joint)
    axis, axis2 = terms.axis(carrier), terms.axis(carrier, "axis2")
    angle, angle2 = _angles(terms, carrier)
    centres = [geometry.point(carrier, point, f"'{name}'") for point in (joint.point, joint.point2)]
    distance, outward = geometry.length(
        (centres[1] - centres[0]).across(axis.vector), name, f"span of '{name}'"
    )
    if not distance.inverse():
        distance = table.add_square_root("rho", name, f"span of '{name}'", "m", distance * distance)
    # The tooth forces of a unit torque on each wheel.
    tangent = axis.vector.cross(outward) * -distance.inverse()
    on_second = tangent * axis.vector.dot(axis2.vector)
    size = mesh.radii[0]
    radius = table.parameter("r", name, f"pitch radius of '{joint.bodies[0]}'", "m", size)
    radius2 = table.parameter("r", name, f"pitch radius of '{joint.bodies[1]}'", "m", -size / joint.ratio)
    measure = radius * angle + radius2 * angle2
    force, moment = tangent * radius + on_second * radius2, axis2.vector * radius2
    is_in_line = isinstance(joint, Belt) or norm(cross(joint.axis, joint.axis2)) < NOISE
    line = mesh.sideways.axes[0]
    if abs(share := dot(mesh.force, line)) > NOISE:
        thrust = _direction(terms, carrier, line) * _thrust_share(
            terms, share * -math.copysign(1, joint.ratio)
        )
        arm = ZERO_VECTOR if isinstance(joint, Belt) else _pitch_arm(terms, carrier, joint)
        force, moment = force + thrust, moment + arm.cross(thrust)
        measure += _shift(terms, thrust)
    measure = table.with_offset(measure, 0.0, name, "offset", "m")
    tooth = terms.add_constraint("", "tooth force", "N", terms.wrenches(force, moment), measure)
    mean = tooth - _add_mesh_loss(terms, tooth * radius, terms.wrenches(tangent), angle) * radius.inverse()
    if is_in_line:
        _add_separation(terms, mean, outward * math.copysign(1, dot(mesh.apart, joint.offset)), mesh.spread)
    else:
        apart = _direction(terms, carrier, mesh.apart)
        _add_separation(terms, mean, apart, mesh.spread, _pitch_arm(terms, carrier, joint))


def _crossed_wheels(terms: JointTerms, joint: WheelPair) -> None:
    """The multiplier is the force across the teeth, in the plane in which they slide."""
    assert isinstance(joint, Toothed)
    table, name, mesh, carrier = terms.table, terms.name, joint.mesh, _carrier(terms, joint)
    arm, across = _pitch_arm(terms, carrier, joint), _direction(terms, carrier, mesh.force)
    travel = mesh.radii[1] / norm(mesh.force)
    levers = [
        table.parameter("r", name, f"lever of the tooth force on '{body}'", "m", lever)
        for body, lever in zip(joint.bodies, (-joint.ratio * travel, travel), strict=True)
    ]
    (angle, angle2), axis = _angles(terms, carrier), terms.axis(carrier).vector
    measure = levers[0] * angle + levers[1] * angle2 + _shift(terms, axis) * across.dot(axis)
    measure = table.with_offset(measure, 0.0, name, "offset", "m")
    tooth = terms.add_constraint(
        "", "force across the teeth", "N", terms.wrenches(across, arm.cross(across)), measure
    )
    _add_separation(terms, tooth, _direction(terms, carrier, mesh.apart), math.tan(joint.pressure_angle), arm)
    if not (friction := joint.flank_friction):
        return
    if friction.viscous or friction.preload:
        raise joint.error(
            "drag and preload on its flanks cannot be written in symbols. Put them in a bearing."
        )
    along = _direction(terms, carrier, mesh.sliding)
    slips = [(terms.wrenches(along, arm.cross(along)), None)]
    if term := add_friction(terms.mechanism, name, slips, "N", friction.static, friction.kinetic):
        secant = table.constant(
            "n", name, "secant of the pressure angle", "", 1 / math.cos(joint.pressure_angle)
        )
        term.load = [NormalLoad(secant, [tooth])]


def _rack(terms: JointTerms, joint: RackPinion) -> None:
    mesh, rack, pinion = joint.mesh, terms.axis(terms.first), terms.axis(terms.second, "axis2").vector
    radius = terms.table.constant("r", terms.name, "pitch radius", "m", joint.radius)
    angle = terms.geometry.angle_between(terms.first.frame, terms.second.frame, pinion)
    if angle is None:
        raise _refusal(joint)
    measure = terms.table.varying_part(terms.separation([rack]).dot(rack.vector) + radius * angle)
    force, moment, loss = rack.vector, pinion * radius, terms.wrenches(moment=pinion)
    per_travel, line = joint.radius / mesh.radii[1], mesh.sideways.axes[0]
    apart = _direction(terms, terms.first, mesh.apart)
    if (
        abs(share := dot(mesh.force, line)) > NOISE
        or LEAST_CROSSING < norm(cross(joint.axis, joint.axis2)) < 1 - NOISE
    ):
        if joint.efficiency < 1:
            raise joint.error(
                "the loss of a helical rack cannot be written in symbols. Set its efficiency to 1."
            )
        thrust = _direction(terms, terms.first, line) * _thrust_share(terms, share * per_travel)
        arm = apart * terms.table.constant("r_p", terms.name, "radius to the pitch line", "m", -mesh.radii[1])
        force, measure = force + thrust, measure + _shift(terms, thrust)
        moment = arm.cross(force)
    measure = terms.table.with_offset(measure, 0.0, terms.name, "offset", "m")
    tooth = terms.add_constraint("", "tooth force", "N", terms.wrenches(force, moment), measure)
    mean = tooth - _add_mesh_loss(terms, tooth * radius, loss, angle) * radius.inverse()
    _add_separation(terms, mean, apart, mesh.spread * abs(per_travel))


def _gearbox(terms: JointTerms, joint: RadiusPair) -> None:
    mechanism, name = terms.mechanism, terms.name
    housing = Carriers(mechanism.model).housing_of(joint)
    carrier = mechanism.poses[housing]
    angle, angle2 = _angles(terms, carrier)
    ratio = terms.table.constant("i", name, "output turn for a unit input turn", "", joint.ratio)
    inlet, outlet = (
        between((housing, shaft), terms.centre, moment=terms.axis(carrier, axis).vector)
        for shaft, axis in zip(joint.bodies, ("axis", "axis2"), strict=True)
    )
    measure = terms.table.with_offset(angle2 - ratio * angle, 0.0, name, "offset", "rad")
    torque = terms.add_constraint("", "torque", "N m", outlet, measure) * -ratio
    mechanism.load_terms.append(LoadTerm(name, torque, inlet, ZERO))  # the measure has its work
    _add_mesh_loss(terms, torque, inlet, angle)


def _mimic(terms: JointTerms, joint: Mimic) -> None:
    name, poses = terms.name, terms.mechanism.poses

    def travel(body: str, end: str) -> tuple[Series, list[Wrench]]:
        """That of one body on its housing, and the unit effort between the two."""
        housing, point = getattr(joint, f"housing{end}"), getattr(joint, f"point{end}")
        axis = terms.axis(poses[housing], f"axis{end}").vector
        start, now = (terms.geometry.point(poses[own], point, f"'{name}'") for own in (housing, body))
        if getattr(joint, f"travel{end}") == "slide":
            return terms.table.varying_part((now - start).dot(axis)), between((housing, body), now, axis)
        if (angle := terms.geometry.angle_between(poses[housing].frame, poses[body].frame, axis)) is None:
            raise _refusal(joint)
        return angle, between((housing, body), now, moment=axis)

    (leading, inlet), (following, outlet) = map(travel, joint.bodies, ("", "2"))
    ratio = terms.table.constant("i", name, "multiplier", "", joint.multiplier)
    unit, load = ("rad", ("torque", "N m")) if joint.travel2 == "turn" else ("m", ("force", "N"))
    measure = terms.table.with_offset(following - ratio * leading, 0.0, name, "offset", unit)
    effort = terms.add_constraint("", *load, outlet, measure) * -ratio
    terms.mechanism.load_terms.append(LoadTerm(name, effort, inlet, ZERO))  # the measure has its work


def _add_mesh_loss(terms: JointTerms, torque: Series, wrenches: list[Wrench], angle: Series) -> Series:
    """Model an efficiency as friction on one wheel, in proportion to the mean of the two wheels' torques.

    Returns half of that friction.
    """
    efficiency = terms.joint.efficiency  # type: ignore[attr-defined]
    loss = 2 * (1 - efficiency) / (1 + efficiency)
    noun = "loss, 2 (1 - efficiency) / (1 + efficiency),"
    term = (
        add_friction(terms.mechanism, terms.name, [(wrenches, angle)], "N m", loss, loss, noun)
        if loss
        else None
    )
    if not term:
        return ZERO
    half = monomial(term.forces[0]) * 0.5
    term.load = [NormalLoad(ONE, [torque - half])]
    return half


def _add_separation(
    terms: JointTerms, tooth: Series, apart: Vector, spread: float, arm: Vector = ZERO_VECTOR
) -> None:
    """Add the size of the tooth force, or the sum of a belt's tensions, which acts along `apart`."""
    if not spread:
        return
    joint, name, load = terms.joint, terms.name, [NormalLoad(ONE, [tooth])]
    noun, meaning = "separating force for a unit tooth force", f"size of the tooth force in '{name}'"
    if isinstance(joint, Belt):
        noun = "cosine of the slope of the spans"
        meaning = (
            f"sum of the tensions in '{name}': their difference, or twice the pretension if that is more"
        )
        if least := terms.table.constant("T_0", name, "pretension", "N", joint.pretension) * 2:
            load = [
                NormalLoad(ONE, [least]),
                *(NormalLoad(ONE, [tooth * way - least], True) for way in (1, -1)),
            ]
    force = apart * terms.table.constant("k_s", name, noun, "", spread)
    key = terms.mechanism.unknown("F_t", name, meaning, "N", terms.wrenches(force, arm.cross(force)), ZERO)
    terms.mechanism.separations.append(FrictionTerm(name, [key], [ONE], load, ONE, ONE))
