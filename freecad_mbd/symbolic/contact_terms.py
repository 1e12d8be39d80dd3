"""Contacts.

One that is closed at the start is a unilateral constraint, and one that is open has a gap function.
"""

from __future__ import annotations

import numpy as np

from ..model.contacts import Contact, Pair
from ..model.laws import less, maximum, select, variable
from .frames import Vector
from .friction_terms import add_friction
from .geometry_symbols import Axis, axes_of, is_perpendicular, nearest_axis
from .mechanism import Constraint, Gap, LoadTerm, Mechanism, NormalLoad, between
from .poisson_series import ONE, Series, monomial
from .symbol_table import COINCIDENT, NEGLIGIBLE

FLAT = 1e-4  # the sine of a tilt below which a circle lies on the points of its rim
KINDS = ("plane", "ball", "cylinder", "circle", "rim")


def add_contact(mechanism: Mechanism, contact: Contact) -> None:
    pairs = contact.pairs(mechanism.model.gravity)
    if not pairs or any(pair.kind not in KINDS for pair in pairs):
        raise contact.error(
            f"a {contact.type} contact cannot be written in symbols. Use points, circles and planes."
        )
    radii: dict[tuple[str, float], Series] = {}
    pairs = [pair for pair in pairs if _applies(pair)]
    for pair in pairs if contact.compliance else _merged(mechanism, pairs):
        _ContactPoint(mechanism, contact, pair, radii).add()


def _applies(pair: Pair) -> bool:
    is_flat = np.linalg.norm(np.cross(pair.axis, pair.surface_direction)) < FLAT
    return pair.kind not in ("circle", "rim") or bool(is_flat) == (pair.kind == "rim")


def _merged(mechanism: Mechanism, pairs: list[Pair]) -> list[Pair]:
    """In a plane of motion, contact points that project onto one point are replaced by their mean."""
    normal, reach = mechanism.geometry.normal, NEGLIGIBLE * mechanism.table.size
    if normal is None:
        return pairs
    groups: list[list[Pair]] = []
    for pair in pairs:
        for group in groups:
            first = group[0]
            is_behind = np.linalg.norm(np.cross(np.subtract(pair.centre, first.centre), normal)) < reach
            if is_behind and pair[2:] == first[2:] and is_perpendicular(pair.surface_direction, normal):
                group.append(pair)
                break
        else:
            groups.append([pair])
    return [group[0]._replace(centre=tuple(np.mean([p.centre for p in group], axis=0))) for group in groups]


class _ContactPoint:
    """The gap, point and normal of one pair of shapes, in symbols."""

    def __init__(
        self, mechanism: Mechanism, contact: Contact, pair: Pair, radii: dict[tuple[str, float], Series]
    ) -> None:
        self.mechanism, self.contact, self.pair, self._radii = mechanism, contact, pair, radii
        geometry, name = mechanism.geometry, contact.name
        own, other = mechanism.poses[contact.body], mechanism.poses[contact.other]
        centre = geometry.point(own, pair.centre, f"'{name}'")
        radius = self._radius("r", "radius", pair.radius)
        self.axis: Axis | None = None  # the plane's normal, or the cylinder's axis
        if pair.kind != "ball":
            self.axis = geometry.axis(other, pair.surface_direction, name)
        free = [] if self.axis is None else [self.axis] if pair.kind == "cylinder" else list(self.axis.others)
        offset = centre - geometry.point(other, pair.surface_point, f"the surface of '{name}'", free)
        if self.axis and pair.kind != "cylinder":
            self.normal = self.axis.vector
            height = offset.dot(self.normal)
        else:
            offset = offset.across(self.axis.vector) if self.axis else offset
            distance, outward = geometry.length(offset, name, f"distance between the centres of '{name}'")
            side = 1 if pair.surface_radius > 0 else -1
            self.normal = outward * side
            height = distance * side - self._radius("R", "radius of the surface", pair.surface_radius)
        inward, reach = self.normal, ONE
        if pair.kind == "circle":
            slope = self.normal.across(geometry.axis(own, pair.axis, name).vector)
            if slope.dot(slope).number != 1:
                reach, inward = geometry.length(slope, name, f"sine of the tilt of '{name}'", "")
        self.gap, self.point = height - radius * reach, centre - inward * radius

    def _radius(self, letter: str, noun: str, value: float) -> Series:
        if (letter, value) not in self._radii:
            name = self.contact.name
            self._radii[letter, value] = self.mechanism.table.constant(letter, name, noun, "m", value)
        return self._radii[letter, value]

    def add(self) -> None:
        mechanism, contact = self.mechanism, self.contact
        table, name = mechanism.table, contact.name
        bodies, start = (contact.other, contact.body), table.value(self.gap)
        meaning = f"normal force of '{name}', on '{contact.body}'"
        if soft := contact.compliance:
            self.point -= self.normal * self.gap  # friction acts at the surface, whatever the penetration
            depth, unit = variable("depth"), "N/m" if soft.exponent == 1 else f"N/m^{soft.exponent:g}"
            law = variable("k") * depth**soft.exponent + (
                variable("c") * variable("rate") if soft.damping else 0
            )
            normal = table.add_law(
                *("N", name, meaning, "N", select(less(0, depth), maximum(law, 0), 0)),
                k=table.constant("k", name, "stiffness", unit, soft.stiffness),
                c=table.constant("c", name, "damping", "N s/m", soft.damping),
                depth=-self.gap,
                rate=-table.d_dt.of(self.gap),
            )
            mechanism.load_terms.append(
                LoadTerm(name, normal, between(bodies, self.point, self.normal), self.gap)
            )
        elif start > COINCIDENT * table.size:
            mechanism.gaps.append(Gap(name, self.gap))
            return
        else:
            gap = table.with_offset(self.gap, 0.0, name, "overlap", "m")
            key = mechanism.unknown("N", name, meaning, "N", between(bodies, self.point, self.normal), gap)
            mechanism.constraints.append(Constraint(name, key, gap, is_unilateral=True))
            normal = monomial(key)
        mechanism.points.append((name, self.point))
        if (friction := contact.friction) and friction.static:
            directions = [(between(bodies, self.point, tangent), None) for tangent in self._tangents()]
            if term := add_friction(mechanism, name, directions, "N", friction.static, friction.kinetic):
                term.load, term.contact = [NormalLoad(ONE, [normal])], normal.symbols.pop()

    def _tangents(self) -> list[Vector]:
        geometry, ground = self.mechanism.geometry, self.mechanism.ground.frame
        start = self.normal.at_start(self.mechanism.table.values)
        if self.axis and self.pair.kind != "cylinder":
            return [axis.vector for axis in axes_of(self.axis.frame) if axis.number != self.axis.number]
        if self.axis:
            first = self.axis.vector
        elif geometry.normal is not None and is_perpendicular(start, geometry.normal):
            first = nearest_axis(ground, geometry.normal).vector
        else:
            side = min(axes_of(ground), key=lambda axis: abs(axis.start @ start)).vector.across(self.normal)
            first = geometry.length(side, self.contact.name, "length of a tangent", "")[1]
        second = first.cross(self.normal)
        direction = second.at_start(self.mechanism.table.values) @ ground.start
        return [first, second * float(np.sign(direction[np.abs(direction).argmax()]))]
