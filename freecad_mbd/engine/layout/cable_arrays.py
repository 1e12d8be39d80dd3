"""Each cable as the legs and segments of kernels/kinematics/cable_routes.py.

A pulley that grips the cable parts it into two segments, each with a tension of its own.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...errors import quoted
from ...model import Cable, Model, Torque, Waypoint
from ...model.couplings import Transmission
from ...model.forces import JointLoad
from ...model.joints import Joint
from ...model.motions import Motion
from ...model.parameters import GROUND
from ...spatial import Vec
from ...spatial.inertia import combined_inertia
from ...spatial.vec3 import ZERO, across, cross, dot, minus, norm
from ...units.formatting import format_quantity
from ..topology import Topology, component_leaders
from .allocation import Fields, starts_of
from .cable_geometry import Route

COAXIAL = 1e-3  # rad, and as a share of the radius
BALANCED = 0.1  # as a share of the radius: a body whose centre of mass is further from the axis is no wheel
ROUNDED_LENGTH = 1e-4  # an inextensible cable that is too short by a smaller share is as drawn


@dataclass(frozen=True, eq=False)
class Segment:
    """`share` is its part of the cable's length as drawn. It `slips` if it starts on an idler."""

    route: Route
    force: int  # the cable's place among the forces
    legs: range
    share: float
    slips: bool

    @property
    def cable(self) -> Cable:
        return self.route.cable

    @property
    def compliance(self) -> Vec:
        """Stiffness, damping and exponent, so that the segments in series are the cable."""
        cable = self.cable
        return (cable.stiffness / self.share, cable.damping / self.share, 1.0) if cable.stiffness else ZERO

    @property
    def slack(self) -> float:
        """At time zero; negative if it is stretched."""
        slack = self.share * ((self.cable.length or self.route.length) - self.route.length)
        return slack if self.cable.stiffness else max(slack, 0.0)


def cables_of(model: Model) -> list[Cable]:
    return [load for load in model.forces if isinstance(load, Cable)]


def _turns_on_axis(motion: Motion, waypoint: Waypoint) -> bool:
    axis = waypoint.axis or ZERO
    return (
        motion.kind == "turn"
        and norm(cross(motion.axes[0], axis)) < COAXIAL
        and norm(across(minus(motion.point, waypoint.point), axis)) < COAXIAL * waypoint.radius
    )


class Wheels:
    """Tells which pulleys are bodies of their own. Bodies that are fixed to each other count as one."""

    def __init__(self, model: Model) -> None:
        self._model = model
        names = (GROUND, *(body.name for body in model.bodies))
        self._leaders = component_leaders(names, (joint.bodies for joint in model.joints if not joint.dof))

    def _joints(self, waypoint: Waypoint) -> list[Joint]:
        leader = self._leaders[waypoint.body]
        return [j for j in self._model.joints if [self._leaders[b] for b in j.bodies].count(leader) == 1]

    def bearings(self, waypoint: Waypoint) -> list[Joint]:
        return [j for j in self._joints(waypoint) if any(_turns_on_axis(m, waypoint) for m in j.motions())]

    def is_idler(self, waypoint: Waypoint) -> bool:
        """Whether only the cable turns it, and by friction alone."""
        joints, leader = self._joints(waypoint), self._leaders[waypoint.body]
        names = {joint.name for joint in joints}
        is_turned = any(joint.drives or isinstance(joint, Transmission) for joint in joints) or any(
            (isinstance(load, JointLoad) and load.joint in names)
            or (isinstance(load, Torque) and self._leaders[load.body] == leader)
            for load in self._model.forces
        )
        return waypoint.grips is None and not is_turned

    def grips(self, waypoint: Waypoint, cable: Cable) -> bool:
        """By default a wheel does that can turn, unless the cable has no way to feel it."""
        if not waypoint.radius or waypoint.axis is None:
            return False
        if waypoint.grips is not None:
            return waypoint.grips
        leader, axis, bearings = self._leaders[waypoint.body], waypoint.axis, self.bearings(waypoint)
        is_loose = all(joint.type in ("planar", "spherical") for joint in self._joints(waypoint))
        if leader == GROUND or not (bearings or is_loose):
            return False
        parts = [body for body in self._model.bodies if self._leaders[body.name] == leader]
        masses = [part.mass for part in parts]
        centre, inertia = combined_inertia(masses, [p.com for p in parts], [p.inertia for p in parts])
        if (
            any(masses)
            and norm(across(minus(tuple(centre), waypoint.point), axis)) > BALANCED * waypoint.radius
        ):
            return False
        if np.dot(axis, inertia @ axis) > 0 or any(joint.drives for joint in bearings):
            return True
        # An inextensible cable can move a massless wheel; see `lent_masses`.
        return not cable.stiffness and (any(j.friction for j in bearings) or not self.is_idler(waypoint))


def find_segments(model: Model) -> list[Segment]:
    segments, wheels = [], None
    for force, cable in enumerate(model.forces):
        if isinstance(cable, Cable):
            route, wheels = Route(cable), wheels or Wheels(model)
            if cable.length and not cable.stiffness and cable.length < (1 - ROUNDED_LENGTH) * route.length:
                raise cable.error(
                    f"it is {format_quantity(cable.length, 'm', 6)} long, and its route as drawn takes "
                    f"{format_quantity(route.length, 'm', 6)}. Lengthen it, or give it a stiffness."
                )
            count = len(route.legs)
            cuts = [0, *(i for i in range(1, count) if wheels.grips(cable.route[i], cable)), count]
            for legs in (range(*ends) for ends in pairwise(cuts)):
                slips = legs.start > 0 and wheels.is_idler(cable.route[legs.start])
                segments.append(Segment(route, force, legs, _drawn_length(route, legs) / route.length, slips))
    return segments


def _drawn_length(route: Route, legs: range) -> float:
    """With half of the wrap on a pulley at either end."""
    first, last = (route.waypoints[i].radius * route.wraps[i] for i in (legs.start, legs.stop))
    return math.fsum(map(route.length_of, legs)) + (last - first) / 2


def cable_warnings(model: Model) -> Iterator[str]:
    """For pulleys whose bearings' friction cannot reach the cable."""
    for cable in cables_of(model):
        wheels = Wheels(model)
        if rough := [
            joint.name
            for waypoint in cable.route[1:-1]
            if waypoint.radius and waypoint.grips is None and not wheels.grips(waypoint, cable)
            for joint in wheels.bearings(waypoint)
            if joint.friction and waypoint.body != GROUND and not model.body(waypoint.body).mass
        ]:
            yield (
                f"Cable '{cable.name}' slides over massless pulleys, and does not feel the friction in "
                f"{quoted(rough)}. Give those pulleys an inertia, so that they turn with it."
            )


def _spin(topology: Topology, waypoint: Waypoint, axis: Vec) -> tuple[int, float]:
    """The freedom on which a wheel spins, and its turn about `axis` for a unit of that."""
    link = topology.inward.get(waypoint.body)
    while link and not link.freedoms:
        link = topology.inward.get(link.near)
    for motion in link.motions if link and waypoint.radius else ():
        if link and _turns_on_axis(motion, waypoint):
            turn = motion.ratio * dot(motion.axes[0], axis)
            return link.freedoms[motion.freedom], -turn if link.is_reversed else turn
    return 0, 0.0


def _add_leg(f: Fields, route: Route, index: int, topology: Topology, middle: Vec) -> None:
    leg = route.legs[index]
    for end in range(2):
        waypoint, axis = route.waypoints[index + end], route.axes[index + end]
        freedom, gearing = _spin(topology, waypoint, axis)
        f["leg_body"].append(topology.bodies[waypoint.body])
        f["leg_centre"] += minus(waypoint.point, middle)
        f["leg_axis"] += axis
        f["leg_radius"].append(waypoint.radius)
        f["leg_mark"] += leg.radials[end]
        f["leg_freedom"].append(freedom)
        f["leg_gearing"].append(gearing)
    f["leg_wrap"].append(route.wraps[index] if index and route.waypoints[index].radius else math.inf)


def cable_fields(
    segments: list[Segment], sites: list[Segment | None], topology: Topology, middle: Vec
) -> Fields:
    """`sites` has the segment of each site. A segment that has no site acts as a spring."""
    f: Fields = defaultdict(list)
    site_of = {segment: site for site, segment in enumerate(sites)}
    for segment in segments:
        straight = math.fsum(math.dist(*segment.route.legs[index][:2]) for index in segment.legs)
        f["segment_force"].append(segment.force)
        f["segment_site"].append(site_of.get(segment, -1))
        f["segment_share"].append(segment.share)
        f["segment_slips"].append(int(segment.slips))
        f["segment_rest"].append(straight + segment.slack)
        f["segment_stiffness"].append(segment.compliance[0])
        f["segment_damping"].append(segment.compliance[1])
        for index in segment.legs:
            _add_leg(f, segment.route, index, topology, middle)
    numbers: dict[Segment | None, int] = {segment: number for number, segment in enumerate(segments)}
    return dict(f) | {
        "segment_count": len(segments),
        "segment_legs": starts_of(len(segment.legs) for segment in segments),
        "site_segment": [numbers.get(segment, 0) for segment in sites],
    }
