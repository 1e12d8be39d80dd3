"""The true sizes of a drawn transmission, from its axes and its solids.

Of the two distances of a Gears or Belt joint only the ratio moves anything, so people type tooth counts or
1 and 3, and they pick any circle on each axis. Loads need the pitch radii and the plane of the wheels.
Nothing here changes a ratio.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

import numpy as np

from ...model import Belt, Gear, RackPinion, Worm
from ...model.couplings import RadiusPair, Toothed, Transmission, WheelPair
from ...model.mesh_geometry import LEAST_CROSSING, NO_PITCH_POINT, Shaft, common_normal, do_cross
from ...model.notices import Notice, WarningKind
from ...spatial import Array, Vec
from ...spatial.vec3 import across, cross, dot, minus, norm, plus, unit
from ...units.formatting import format_quantity
from .bearings import PLAY, TILT
from .wheels import RIM, Band, Seat, Wheel, middles, runs

Edges = tuple[list[Array], list[Array]]  # of each of the two bodies
_Pair = TypeVar("_Pair", bound=RadiusPair)

_STANDARD_ANGLES = np.radians([14.5, 20.0, 25.0])
_NEAR_STANDARD = math.radians(1.5)  # wheels that are drawn a little too far apart work at a larger angle
_USABLE_ANGLES = math.radians(12), math.radians(35)  # flanks outside these only stand for teeth
_SAME_ANGLE = math.radians(2)  # between what the two wheels tell
_SAME_SIZE = 1e-6  # relative
_SAME_RATIO = 0.15  # relative; the rim of a small sprocket is that much larger than its pitch circle
_PITCH_LINE = 0.95, 1.08  # of a seat's root and of its tip: the belt's own thickness lies between
_INCH = 0.0254


@dataclass
class Sized:
    """A transmission with its true sizes. `found` has words for each parameter that was measured."""

    joint: Transmission
    found: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # warnings that a given radius settles
    lacks_wheel: bool = False  # the solids do not reach a pitch circle


def sized(joint: Transmission, edges: Edges) -> Sized:
    if isinstance(joint, RackPinion):
        return _rack(joint, edges)
    assert isinstance(joint, Gear | Belt)
    # FreeCAD's box "Reverse rotation" swaps these two types, so the solids tell which is meant.
    gear = joint if isinstance(joint, Gear) else Gear.like(joint)
    if isinstance(joint, Belt) and not _do_wheels_touch(gear, edges):
        return _belt(joint, edges)
    if isinstance(joint, Gear) and _is_ring(gear) and _are_wheels_apart(gear, edges):
        result = _belt(Belt.like(gear), edges)
        result.warnings.append(
            f"'{joint.name}' is read as a belt, since its wheels stand apart and turn the same way."
        )
        return result
    result = _worm(gear, edges) if _is_skew(gear, edges) else _gear(gear, edges)
    if isinstance(joint, Belt):
        result.warnings.append(f"'{joint.name}' is read as gears, since its wheels touch.")
    return result


def _length(value: float) -> str:
    return format_quantity(value, "m", 5)


def _rounded(angle: float) -> float:
    """To a twentieth of a degree, since swept and lofted teeth are no truer."""
    return math.radians(round(20 * math.degrees(angle)) / 20)


def _other_way(joint: Transmission, finding: str, remedy: str = "") -> Notice:
    remedy = remedy or "Reverse the joint, or change the sign of one of its radii."
    return Notice(WarningKind.TURNS_AGAINST_SOLIDS, f"'{joint.name}' {finding}.", remedy)


def with_radius(joint: _Pair, radius: float) -> _Pair:
    """With this first pitch radius, and the second that keeps the ratio."""
    scale = radius / abs(joint.radius)
    return joint.replace(radius=math.copysign(radius, joint.radius), radius2=scale * joint.radius2)


def _scaled(joint: Gear | Belt, radius: float, source: str) -> Sized:
    if math.isclose(radius, abs(joint.radius), rel_tol=_SAME_SIZE):
        return Sized(joint)
    joint = with_radius(joint, radius)
    words = f"pitch radii of {_length(radius)} and {_length(abs(joint.radius2))}{source}"
    return Sized(joint, {"radius": words})


def _in_plane_of(joint: WheelPair, point: Vec) -> dict[str, Vec]:
    """The centres of the two wheels whose planes pass through a point."""
    first, second = (minus(point, shaft.radial(point)) for shaft in joint.shafts)
    return {"point": first, "point2": second}


def is_flat(joint: WheelPair) -> bool:
    """Whether the axes are parallel."""
    return norm(cross(joint.axis, joint.axis2)) < LEAST_CROSSING


def _rims(wheel: Wheel, radius: float) -> list[Band]:
    outline = wheel.outline(middles(wheel.levels))
    return runs(wheel.levels, (outline > RIM[0] * radius) & (outline < RIM[1] * radius))


def _nearest(bands: list[Band], level: float = 0.0) -> Band | None:
    return min(bands, key=lambda band: (band.distance(level), band.low - band.high), default=None)


def _shared(first: list[Band], second: list[Band]) -> list[Band]:
    return [band for one, other in product(first, second) if (band := one.common(other))]


# Teeth or a belt.


def _is_ring(joint: Gear) -> bool:
    """Whether its wheels turn the same way about parallel axes."""
    return is_flat(joint) and joint.ratio * dot(joint.axis, joint.axis2) > 0


def _side_by_side(joint: Gear, edges: Edges) -> tuple[list[Wheel], float]:
    """Wheels on parallel axes, which share their levels, and the distance between them."""
    centres = _in_plane_of(joint, joint.point2).values()
    wheels = [Wheel(own, centre, joint.axis) for own, centre in zip(edges, centres, strict=True)]
    return wheels, math.dist(*centres)


def _do_wheels_touch(joint: Gear, edges: Edges) -> bool:
    """As pulleys never do, whichever way the joint turns them."""
    if _is_skew(joint, edges):
        foot, span = common_normal(*joint.shafts)
        near, feet = Band(-TILT * norm(span), TILT * norm(span)), (foot, plus(foot, span))
        wheels = [Wheel(*each) for each in zip(edges, feet, (joint.axis, joint.axis2), strict=True)]
        tips = [wheel.tip_radius(near) for wheel in wheels]
        return max(tips) < norm(span) < sum(tips) + PLAY
    for gear in (joint, joint.replace(radius2=-joint.radius2)):
        point, is_on_both = _pitch_point(gear, edges)
        if point is None or not is_on_both:
            continue
        if _is_ring(gear) or not is_flat(gear):
            return True
        wheels, distance = _side_by_side(gear, edges)
        level = dot(minus(point, gear.point2), gear.axis)
        if sum(wheel.tip_radius(Band(level - PLAY, level + PLAY)) for wheel in wheels) > distance - PLAY:
            return True
    return False


def _are_wheels_apart(joint: Gear, edges: Edges) -> bool:
    """Whether the solids show wheels of this ratio in one plane, which are too small to reach each other."""
    if not is_flat(joint) or _do_wheels_touch(joint, edges):
        return False
    wheels, distance = _side_by_side(joint, edges)
    return any(
        one.band.common(other.band)
        and math.isclose(one.radius / other.radius, abs(joint.ratio), rel_tol=_SAME_RATIO)
        and one.tip + other.tip < RIM[0] * distance
        for one, other in product(*([seat for seat in w.seats() if not seat.is_step] for w in wheels))
    )


# Gears and racks.


def _gear(joint: Gear, edges: Edges) -> Sized:
    """The wheels meet in the middle of their common face."""
    point, is_on_both = _pitch_point(joint, edges)
    warnings: list[str] = []
    if not is_on_both and _pitch_point(joint.replace(radius2=-joint.radius2), edges)[1]:
        first, second = joint.bodies
        warnings.append(
            _other_way(joint, f"turns '{second}' the other way than the teeth of '{first}' would")
        )
    elif point is not None:
        joint = joint.replace(**_in_plane_of(joint, point))
    if not is_on_both and _are_wheels_apart(joint, edges):
        warnings.append(
            f"The wheels of '{joint.name}' do not reach each other, so its loads are those of larger ones. "
            "Draw the gears between them, or join them with a crossed belt."
        )
    result = _scaled(joint, joint.mesh.radii[0], " (by its ratio and its axes)")
    result.warnings, result.lacks_wheel = warnings, not is_on_both
    if is_on_both and is_flat(joint):
        is_ring = _is_ring(joint)
        wheels = [Wheel(own, shaft.point, shaft.axis) for own, shaft in zip(edges, joint.shafts, strict=True)]
        _read_teeth(result, list(zip(wheels, joint.mesh.radii, (1, 1 if is_ring else -1), strict=True)))
    return result


def _pitch_point(joint: Gear, edges: Edges) -> tuple[Vec | None, bool]:
    """In the middle of the face, if the solids show that; and whether both wheels reach it."""
    if not any(joint.mesh.force):
        return None, False
    if not is_flat(joint):
        point = _on_pitch_cones(joint, edges)
        return point, point is not None
    radii, wheels = joint.mesh.radii, _side_by_side(joint, edges)[0]
    rims = [_rims(wheel, radius) for wheel, radius in zip(wheels, radii, strict=True)]
    pinion = int(radii[1] < radii[0])
    if _is_ring(joint):  # a ring may be of any size outside its teeth
        ring = wheels[1 - pinion]
        rims[1 - pinion] = runs(ring.levels, ring.outline(middles(ring.levels)) > max(radii))
    shared = _shared(*rims)
    face = _nearest(shared or rims[pinion] or rims[1 - pinion])
    return face and plus(joint.mesh.point, joint.axis, face.middle), bool(shared)


def _on_pitch_cones(joint: Gear, edges: Edges) -> Vec | None:
    """The middle of the stretch of the line between bevel gears' pitch cones that lies in both solids."""
    apex, line = common_normal(*joint.shafts)[0], unit(plus(joint.axis, joint.axis2, -joint.ratio))
    axes = joint.axis, joint.axis2
    cosines = [dot(line, axis) for axis in axes]
    if min(map(abs, cosines)) < 10 * NO_PITCH_POINT:  # a crown wheel has the same plane at every radius
        return None
    wheels = [Wheel(own, apex, axis) for own, axis in zip(edges, axes, strict=True)]
    ends = np.unique(np.concatenate([w.levels / cosine for w, cosine in zip(wheels, cosines, strict=True)]))
    distances = middles(ends)
    inside = np.ones(len(distances), dtype=bool)
    for wheel, axis, cosine in zip(wheels, axes, cosines, strict=True):
        outline, pitch = wheel.outline(distances * cosine), abs(distances) * norm(across(line, axis))
        inside &= outline > _PITCH_LINE[0] * pitch
        if abs(cosine) == max(map(abs, cosines)):  # the teeth of a flatter cone overhang their own toes
            inside &= outline < RIM[1] * pitch
    face = max(runs(ends, inside), key=np.ptp, default=None)
    return face and plus(apex, line, face.middle)


def _rack(joint: RackPinion, edges: Edges) -> Sized:
    radius = abs(joint.radius)
    rack, pinion = (Wheel(own, joint.point2, joint.axis2) for own in edges)
    rims = _rims(pinion, radius)
    if face := _nearest(_shared(rims, runs(rack.levels, rack.outline(middles(rack.levels)) > 0)) or rims):
        joint = joint.replace(point2=plus(joint.point2, joint.axis2, face.middle))
    result = Sized(joint, lacks_wheel=face is None)
    if face:
        _read_teeth(result, [(Wheel(edges[1], joint.point2, joint.axis2), radius, 1)])
    elif any(joint.mesh.force) and (tips := [seat.tip for seat in pinion.seats() if not seat.is_step]):
        result.warnings.append(
            f"The pinion of '{joint.name}' has a radius of {_length(max(tips))}, but the joint's pitch "
            f"radius is {_length(radius)}. The motion and the loads follow the joint's."
        )
    if face and any(joint.mesh.force) and edges[0]:
        heights = (np.concatenate(edges[0]) - joint.point2) @ joint.mesh.apart
        if heights.min() > 0:
            finding = f"moves '{joint.bodies[0]}' as a rack on the other side of its pinion would move"
            result.warnings.append(_other_way(joint, finding, "Reverse the joint, or its radius's sign."))
    return result


def _read_teeth(result: Sized, wheels: list[tuple[Wheel, float, int]]) -> None:
    """Each wheel has the pitch point at level 0. With it come its pitch radius and the sign of its hand."""
    helix_angles, flank_angles = list[float](), list[float]()
    for wheel, radius, hand in wheels:
        if (rim := _nearest(_rims(wheel, radius))) and (twist := wheel.twist(rim, radius)) is not None:
            helix_angles.append(hand * math.atan(twist * radius))
            flank_angles += filter(None, [wheel.flank_angle(rim, radius)])
    if not helix_angles or np.ptp(helix_angles) > _SAME_ANGLE:
        return
    joint = result.joint
    assert isinstance(joint, Toothed)
    if helix := _rounded(float(np.mean(helix_angles))):
        result.joint = joint.replace(helix_angle=helix)
        hand_name = "right" if helix > 0 else "left"
        body = joint.bodies[isinstance(joint, RackPinion)]
        result.found["helix_angle"] = (
            f"a helix angle of {format_quantity(abs(helix), 'rad')} ({hand_name}-handed on '{body}')"
        )
    if flank_angles and np.ptp(flank_angles) < _SAME_ANGLE:
        angle = math.atan(math.tan(np.mean(flank_angles)) * math.cos(helix))
        standard = float(_STANDARD_ANGLES[abs(_STANDARD_ANGLES - angle).argmin()])
        is_standard = abs(standard - angle) < _NEAR_STANDARD
        angle = standard if is_standard else _rounded(angle)
        if _USABLE_ANGLES[0] < angle < _USABLE_ANGLES[1] and not math.isclose(angle, joint.pressure_angle):
            result.joint = result.joint.replace(pressure_angle=angle)
            result.found["pressure_angle"] = f"a pressure angle of {format_quantity(angle, 'rad')}"


# Worms.


def _is_skew(joint: Gear, edges: Edges) -> bool:
    """Bevel gears whose axes miss each other by the play of a fit are still bevel gears."""
    if is_flat(joint):
        return False
    apex, span = common_normal(*joint.shafts)
    if not (edges[0] and edges[1]):
        return do_cross(*joint.shafts)
    size = min(Wheel(own, apex, s.axis).largest_radius for own, s in zip(edges, joint.shafts, strict=True))
    return norm(span) > min(PLAY, LEAST_CROSSING * size)


def worm_radius(shafts: tuple[Shaft, Shaft], edges: Edges) -> float | None:
    """The worm's pitch radius from the two rims, whose teeth reach equally far beyond their pitch circles."""
    foot, span = common_normal(*shafts)
    distance = norm(span)
    crest = Wheel(edges[0], foot, shafts[0].axis).tip_radius(Band(-0.15 * distance, 0.15 * distance))
    throat = Wheel(edges[1], plus(foot, span), shafts[1].axis).tip_radius(Band(-TILT * distance, 0))
    overlap = crest + throat - distance
    if crest and throat and -0.1 * distance < overlap < min(crest, throat):
        radius = crest - overlap / 2
    elif 0 < crest < distance / 2:
        radius = crest
    elif distance / 2 < throat < distance:
        radius = distance - throat
    else:
        return None
    return round(radius, 9)


def usual_worm_radius(distance: float) -> float:
    """In the middle of AGMA's range: a pitch diameter of C^0.875 / 2.2, in inches."""
    return min(_INCH * (distance / _INCH) ** 0.875 / 4.4, distance / 2)


def _worm(gear: Gear, edges: Edges) -> Sized:
    """The worm is the wheel that turns faster."""
    if abs(gear.ratio) > 1:
        ends = {"point": gear.point2, "axis": gear.axis2, "point2": gear.point, "axis2": gear.axis}
        gear = gear.replace(bodies=gear.bodies[::-1], radius=gear.radius2, radius2=gear.radius, **ends)
        edges = edges[::-1]
    foot, span = common_normal(*gear.shafts)
    gear, distance = gear.replace(point=foot, point2=plus(foot, span)), norm(span)
    radius, warnings = worm_radius(gear.shafts, edges), list[str]()
    if radius is None and math.isclose(abs(gear.radius) + abs(gear.radius2), distance, rel_tol=0.01):
        radius = abs(gear.radius)
    worm = Worm.like(gear, radius or usual_worm_radius(distance))
    if radius is None:
        finding = (
            f"The solids of the worm drive '{gear.name}' do not meet where its axes are nearest, so its worm "
            f"is taken to have the usual pitch radius, {_length(worm.radius)}."
        )
        remedy = "Give the joint its radius in the study."
        return Sized(worm, doubts=[Notice(WarningKind.PITCH_RADIUS_ASSUMED, finding, remedy)])
    thread = Wheel(edges[0], foot, gear.axis).twist(Band(-distance / 4, distance / 4), radius)
    if thread and (thread > 0) != (worm.hand == "right"):
        finding = f"turns its wheel as a {worm.hand}-hand worm would, but its thread has the other hand"
        warnings.append(_other_way(worm, finding))
    if thread and abs(dot(gear.axis, gear.axis2)) < TILT:
        # The wheel's pitch circle moves by one lead for each turn of the worm.
        by_lead = round(distance - worm.reduction / abs(thread), 6)
        if abs(by_lead - radius) < (1 - RIM[0]) * radius:
            worm = worm.replace(radius=by_lead)
        else:
            needed = math.tau * (distance - radius) / worm.reduction
            warnings.append(
                f"The thread of '{worm.bodies[0]}' has a lead of {_length(math.tau / abs(thread))}, but the "
                f"ratio of '{worm.name}' needs {_length(needed)}. Give that joint the worm's starts and the "
                "wheel's teeth as its two radii."
            )
    words = (
        f"the {worm.hand}-hand worm '{worm.bodies[0]}', with a pitch radius of {_length(worm.radius)} and a "
        f"lead angle of {format_quantity(worm.lead_angle, 'rad')}, on a wheel of pitch radius "
        f"{_length(distance - worm.radius)}"
    )
    return Sized(worm, {"radius": words}, warnings)


# Belts and chains.


def _belt(joint: Belt, edges: Edges) -> Sized:
    typed, flat = (abs(joint.radius), abs(joint.radius2)), is_flat(joint)
    # Pulleys on parallel axes share their levels, which count from the second.
    centres = _in_plane_of(joint, joint.point2)["point"] if flat else joint.point, joint.point2
    axes = joint.axis, joint.axis if flat else joint.axis2
    picks = dot(minus(joint.point, centres[0]), joint.axis), 0.0
    seats = [Wheel(*each).seats() for each in zip(edges, centres, axes, strict=True)]

    def rank(pair: tuple[Seat, Seat]) -> tuple[float, ...]:
        distance = sum(seat.band.distance(level) for seat, level in zip(pair, picks, strict=True))
        return (
            not math.isclose(pair[0].radius / pair[1].radius, typed[0] / typed[1], rel_tol=_SAME_RATIO)
            or (flat and not pair[0].band.common(pair[1].band)),
            sum(seat.is_step for seat in pair),
            not all(map(_fits, pair, typed)),
            round(distance, 6),
            -pair[0].radius,
        )

    if not all(seats):
        return _belt_on_one_pulley(joint, seats, picks)
    pair = min(product(seats[0], seats[1]), key=rank)
    shared = pair[0].band.common(pair[1].band) if flat else None
    first, second = (
        plus(c, a, (shared or s.band).middle) for c, a, s in zip(centres, axes, pair, strict=True)
    )
    joint = joint.replace(point=first, point2=second)
    agree = math.isclose(pair[0].radius / pair[1].radius, typed[0] / typed[1], rel_tol=_SAME_RATIO)
    if (all if agree else any)(map(_fits, pair, typed)):
        return Sized(joint)
    result = _scaled(joint, _pulley_radius(pair, typed[0] / typed[1]), " (those of its pulleys)")
    if not agree:
        result.doubts.append(
            f"The pulleys of '{joint.name}' have radii of {_length(pair[0].radius)} and "
            f"{_length(pair[1].radius)}, which is not the joint's ratio of {typed[0] / typed[1]:.4g}. "
            "The joint's ratio is kept."
        )
    return result


def _fits(seat: Seat, radius: float) -> bool:
    return _PITCH_LINE[0] * seat.root <= radius <= _PITCH_LINE[1] * seat.tip


def _pulley_radius(pair: tuple[Seat, Seat], ratio: float) -> float:
    """The first pitch radius. A belt lies equally high on both pulleys, so the ratio tells how high."""
    first, second = pair
    if first.root < first.tip and abs(1 - ratio) > _SAME_RATIO:
        radius2 = (second.tip - first.tip) / (1 - ratio)
        if _fits(first, ratio * radius2) and _fits(second, radius2):
            return ratio * radius2
    return (first.radius + second.radius) * ratio / (1 + ratio)


def _belt_on_one_pulley(joint: Belt, seats: list[list[Seat]], picks: tuple[float, float]) -> Sized:
    typed = abs(joint.radius), abs(joint.radius2)
    for own, level, radius in zip(seats, picks, typed, strict=True):
        if own:
            seat = min(own, key=lambda seat: (seat.is_step, seat.band.distance(level)))
            scale = 1.0 if _fits(seat, radius) else seat.radius / radius
            return _scaled(joint, scale * typed[0], " (by its one round pulley)")
    warning = (
        f"The parts of '{joint.name}' show no pulleys, so its loads are for the radii in the joint: "
        f"{_length(typed[0])} and {_length(typed[1])}."
    )
    return Sized(joint, doubts=[warning])
