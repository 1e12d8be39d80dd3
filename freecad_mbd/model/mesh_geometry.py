"""Where two wheels meet, and which way the force between them points, in the pose at time zero.

The formulas are those of any text on machine elements: with the tangential force Ft, the normal pressure
angle a and the helix angle b, the thrust is Ft tan b, and the separating force |Ft| tan a / cos b.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..spatial import Vec
from ..spatial.vec3 import ZERO, across, cross, dot, minus, norm, normals, plus, scaled, unit
from .motions import Motion, slide, turn

# The sine of an angle: shafts that are nearer to lying in one plane are taken to do so.
LEAST_CROSSING = 0.05
# A ratio this near to the cosine of the shaft angle puts the pitch point nowhere in the second wheel's plane.
NO_PITCH_POINT = 1e-6
ROUND_OFF = 1e-12  # of a unit vector's component


class Shaft(NamedTuple):
    point: Vec
    axis: Vec

    def radial(self, point: Vec) -> Vec:
        """From the axis to a point."""
        return across(minus(point, self.point), self.axis)

    def velocity(self, point: Vec) -> Vec:
        """That of a point, at 1 rad/s."""
        return cross(self.axis, minus(point, self.point))


class Mesh(NamedTuple):
    """Forces act on the second body, and are for 1 N at its pitch circle, forwards about its axis."""

    first: Motion  # back from the first body to the line of centres
    second: Motion  # on to the second body
    point: Vec  # the pitch point; for a belt, the centre of the second pulley
    radii: tuple[float, float]  # m; a rack's is infinite
    force: Vec  # the part that reverses with the torque
    apart: Vec  # the way in which the second body leaves the mesh
    spread: float  # the force along `apart`, which does not reverse; negative for a belt, which pulls
    sideways: Motion  # the slide across `apart`
    tilts: tuple[Vec, Vec]
    sliding: Vec = ZERO  # where the shafts cross: the second flank's velocity on the first, at 1 rad/s

    @property
    def second_share(self) -> float:
        """The part of the mesh's loss that is charged to the second wheel."""
        if self.sliding == ZERO:
            return 0.5
        own = scaled(Shaft(self.second.point, self.second.axes[0]).velocity(self.point), self.second.ratio)
        return dot(own, self.sliding) / dot(self.sliding, self.sliding)

    def roll(self, freedom: str, travel: float) -> Motion:
        """A turn of the second wheel by `travel` along its pitch circle, for each metre of a freedom."""
        return self.second._replace(freedom=freedom, ratio=travel / self.radii[1], is_coupled=True)

    def chain(self, parting: tuple[Motion, ...], rolls: tuple[Motion, ...] = ()) -> tuple[Motion, ...]:
        """The joint's motions, with these slides along `apart` and these further rolls.

        Sliding sideways screws helical teeth round, so that the force does no work in it. Where the shafts
        cross both wheels turn with it, so that the friction does none either.
        """
        freedom, way = self.sideways.freedom, self.sideways.axes[0]
        leading: tuple[Motion, ...] = (self.first,)
        if self.sliding != ZERO:
            one, other = (Shaft(m.point, m.axes[0]).velocity(self.point) for m in (self.first, self.second))
            rate = -dot(cross(way, other), self.apart) / dot(cross(one, other), self.apart)
            if abs(rate) * self.radii[0] > ROUND_OFF:
                leading += (self.first._replace(freedom=freedom, ratio=rate, is_coupled=True),)
                way = plus(way, one, rate)
        if abs(thrust := dot(self.force, way)) > ROUND_OFF:
            rolls = (*rolls, self.roll(freedom, -thrust))
        tilts = turn("tilt_x", self.tilts[0], self.point), turn("tilt_y", self.tilts[1], self.point)
        return *leading, *parting, self.sideways, *tilts, self.second, *rolls


def _turns(one: Shaft, other: Shaft, ratio: float) -> tuple[Motion, Motion]:
    """The line of centres turns backwards against the first wheel."""
    return turn("mesh", one.axis, one.point, -1.0), turn("mesh", other.axis, other.point, ratio)


def do_cross(one: Shaft, other: Shaft) -> bool:
    """Whether the axes are skew: neither parallel nor meeting."""
    return abs(dot(other.axis, unit(one.velocity(other.point)))) > LEAST_CROSSING


def common_normal(one: Shaft, other: Shaft) -> tuple[Vec, Vec]:
    """Of axes that are not parallel: its foot on the first, and the vector from there to the second."""
    normal, offset = cross(one.axis, other.axis), minus(other.point, one.point)
    square = dot(normal, normal)
    foot = plus(one.point, one.axis, dot(cross(offset, other.axis), normal) / square)
    return foot, scaled(normal, dot(offset, normal) / square)


def _through_centre(one: Shaft, other: Shaft, ratio: float, radii: tuple[float, float]) -> Mesh:
    """A mesh with no force of its own, which passes a couple at the second wheel's centre."""
    outward = unit(one.radial(other.point))
    tangent = across(cross(one.axis, outward), other.axis)
    tilt = unit(tangent) if norm(tangent) > NO_PITCH_POINT else normals(other.axis)[0]
    tilts = tilt, cross(other.axis, tilt)
    return Mesh(
        *_turns(one, other, ratio), other.point, radii, ZERO, outward, 0.0, slide("z", one.axis), tilts
    )


def _pitch_point(one: Shaft, other: Shaft, ratio: float, radius: float) -> Vec | None:
    """Where wheels on coplanar axes roll on each other, in the plane of the second if they do so there."""
    offset, cosine = one.radial(other.point), dot(one.axis, other.axis)
    tangent = unit(cross(one.axis, offset))
    if abs(ratio - cosine) > NO_PITCH_POINT * abs(ratio):
        return plus(other.point, unit(cross(tangent, other.axis)), norm(offset) / (ratio - cosine))
    if norm(cross(one.axis, other.axis)) < LEAST_CROSSING:
        return None
    # The second is a crown wheel, whose plane is its pitch cone.
    apex, line = common_normal(one, other)[0], minus(one.axis, scaled(other.axis, ratio))
    return plus(apex, line, math.copysign(radius / norm(one.radial(plus(apex, line))), dot(line, offset)))


def coplanar_mesh(
    one: Shaft, other: Shaft, radii: tuple[float, float], pressure_angle: float, helix_angle: float
) -> Mesh:
    """Spur, helical, bevel and ring gears. Of the signed `radii` only the ratio counts."""
    ratio = -radii[0] / radii[1]
    point = _pitch_point(one, other, ratio, abs(radii[0]))
    if point is None:
        return _through_centre(one, other, ratio, (abs(radii[0]), abs(radii[1])))
    radial, radial2 = one.radial(point), other.radial(point)
    tangent = unit(one.velocity(point))
    # The pitch cones touch along the axis of the relative rotation.
    line = unit(across(minus(one.axis, scaled(other.axis, ratio)), tangent))
    line = line if dot(line, one.axis) >= 0 else scaled(line, -1.0)
    # The smaller wheel is never a ring, so it is pushed towards its own axis.
    normal = cross(tangent, line)
    outward = radial if norm(radial) <= norm(radial2) else scaled(radial2, -1.0)
    apart = scaled(normal, math.copysign(1.0, dot(normal, outward)))
    force = plus(tangent, line, -math.tan(helix_angle))
    force = scaled(force, math.copysign(1.0, dot(tangent, other.velocity(point))))
    spread = math.tan(pressure_angle) / math.cos(helix_angle)
    sizes, turns = (norm(radial), norm(radial2)), _turns(one, other, ratio)
    # A tilt about a line through the apex would add nothing to the two turns.
    tilt = unit(radial2) if abs(dot(unit(radial2), apart)) > LEAST_CROSSING else apart
    return Mesh(*turns, point, sizes, force, apart, spread, slide("z", line), (tangent, tilt))


def crossed_radius(one: Shaft, other: Shaft, ratio: float, helix_angle: float) -> float | None:
    """The first pitch radius of crossed helical gears; None if that hand cannot give this direction.

    With no helix angle both wheels have the same, and their radii are then in the ratio of their teeth.
    """
    span = common_normal(one, other)[1]
    normal = unit(span)
    across_teeth = plus(cross(one.axis, normal), one.axis, -math.tan(helix_angle))
    share = -ratio * dot(across_teeth, cross(other.axis, normal)) if helix_angle else abs(ratio)
    return norm(span) * share / (1 + share) if share > 0 else None


def crossed_mesh(one: Shaft, other: Shaft, ratio: float, radius: float, pressure_angle: float) -> Mesh:
    """A worm or crossed helical gears. They touch on the common normal, and slide along their teeth."""
    foot, span = common_normal(one, other)
    apart = unit(span)
    point = plus(foot, apart, radius)
    forward = other.velocity(point)
    sliding = minus(scaled(forward, ratio), one.velocity(point))
    across_teeth = cross(apart, sliding)
    force = scaled(across_teeth, norm(forward) / dot(across_teeth, forward))
    spread, tilts = norm(force) * math.tan(pressure_angle), (unit(forward), apart)
    radii, turns = (radius, norm(forward)), _turns(one, other, ratio)
    return Mesh(*turns, point, radii, force, apart, spread, slide("z", one.axis), tilts, sliding)


def rack_mesh(travel: Vec, pinion: Shaft, radius: float, pressure_angle: float, helix_angle: float) -> Mesh:
    """A rack that moves by `radius` along `travel` for each radian of its pinion."""
    motions = slide("mesh", travel, -radius), turn("mesh", pinion.axis, pinion.point)
    force = ZERO
    if norm(cross(travel, pinion.axis)) > LEAST_CROSSING:
        # The rim runs along `forward`, and a right-hand tooth along the axis plus a part of that.
        forward = scaled(unit(across(travel, pinion.axis)), math.copysign(1.0, radius))
        force = plus(forward, pinion.axis, -math.tan(helix_angle))
    if (size := radius * dot(force, travel)) <= 0:  # no teeth can do that, so it acts as a thread
        x, y = normals(travel)
        radii = math.inf, abs(radius)
        return Mesh(*motions, pinion.point, radii, ZERO, x, 0.0, slide("y", y), normals(pinion.axis))
    apart = cross(pinion.axis, forward)
    point, spread = plus(pinion.point, apart, -size), math.tan(pressure_angle) / math.cos(helix_angle)
    sideways = slide("y", cross(travel, apart))
    return Mesh(*motions, point, (math.inf, size), force, apart, spread, sideways, (forward, apart))


def pulley_scale(one: Shaft, other: Shaft, radii: tuple[float, float]) -> float:
    """1, or the factor that makes pulleys touch whose radii would have them overlap."""
    return min(1.0, norm(one.radial(other.point)) / (abs(radii[0]) + abs(radii[1])))


def belt_mesh(one: Shaft, other: Shaft, radii: tuple[float, float]) -> Mesh:
    """The force is the difference of the tensions, and `spread` is for each newton of their sum."""
    ratio, scale, offset = radii[0] / radii[1], pulley_scale(one, other, radii), one.radial(other.point)
    radius, radius2 = scale * abs(radii[0]), scale * abs(radii[1])
    # Inclined spans pull sideways by just what makes the moments on the two pulleys differ.
    moments = minus(scaled(one.axis, math.copysign(radius, ratio)), scaled(other.axis, radius2))
    force = scaled(cross(moments, offset), 1 / dot(offset, offset))
    cosine = math.sqrt(max(1 - dot(force, force), 0.0))
    return _through_centre(one, other, ratio, (radius, radius2))._replace(force=force, spread=-cosine)


def belt_spans(mesh: Mesh) -> list[tuple[Vec, Vec]]:
    """The points at which each span leaves the two pulleys. The first span pulls the second forwards."""
    one, other = (Shaft(motion.point, motion.axes[0]) for motion in (mesh.first, mesh.second))
    centre = minus(other.point, one.radial(other.point))
    side2 = unit(cross(other.axis, mesh.apart)) if norm(cross(other.axis, mesh.apart)) else mesh.tilts[0]
    side = scaled(cross(one.axis, mesh.apart), math.copysign(1.0, mesh.second.ratio))
    # In a crossed belt a span lies on opposite sides of its pulleys.
    crossing = dot(side, side2)
    sine = (mesh.radii[0] - crossing * mesh.radii[1]) / math.dist(centre, other.point) * abs(crossing)
    spans = []
    for way in (1.0, -1.0):
        along = way * math.sqrt(max(1 - sine * sine, 0.0))
        rim, rim2 = (
            plus(scaled(side, along), mesh.apart, sine),
            plus(scaled(side2, along), mesh.apart, sine * crossing),
        )
        spans.append((plus(centre, rim, mesh.radii[0]), plus(other.point, rim2, mesh.radii[1])))
    return spans
