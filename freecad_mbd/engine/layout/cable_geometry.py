"""A cable's route in one pose: the side on which it passes each pulley, its tangent points and its wraps."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...kernels.kinematics.cable_routes import TANGENCY, WRAP_ROUND_OFF, common_tangent
from ...model import Cable, Waypoint
from ...spatial import Array, Transform, Vec
from ...spatial.transforms import displacement, transform_points
from ...spatial.vec3 import ZERO, X, Y, Z, across, cross, dot, minus, norm, plus, scaled, unit

SENSES = {"anticlockwise": 1.0, "clockwise": -1.0, "as_drawn": 0.0}
ALIKE = 1e-4  # sines that differ by less do not tell two sides apart
ALIGNED = 1e-2  # the sine within which a leg is drawn along an axis of the world
MOST_WRAP = 1.5 * math.pi  # more than this is a cable on the wrong side, unless that side is given
ARC_STEP = math.pi / 16  # between the points of a drawn wrap


class Leg(NamedTuple):
    """A straight part, with the radial directions of its ends; these are zero at an anchor or an eye."""

    start: Vec
    end: Vec
    radials: tuple[Vec, Vec]

    @property
    def direction(self) -> Vec:
        return unit(minus(self.end, self.start))


def _leg(first: Waypoint, first_axis: Vec, second: Waypoint, second_axis: Vec) -> Leg | None:
    """None if the two have no common tangent on those sides."""
    apart = minus(second.point, first.point)
    radials = common_tangent(apart, first_axis, first.radius, second_axis, second.radius)
    start, end = (plus(w.point, scaled(n, w.radius)) for w, n in zip((first, second), radials, strict=True))
    span = minus(end, start)
    return (
        Leg(start, end, radials) if sum(abs(dot(n, span)) for n in radials) < TANGENCY * norm(span) else None
    )


def _wrap(axis: Vec, before: Leg, after: Leg) -> float:
    arrives, leaves = before.radials[1], after.radials[0]
    angle = math.atan2(dot(cross(arrives, leaves), axis), dot(arrives, leaves))
    return angle if angle > -WRAP_ROUND_OFF else angle + math.tau


def _slant(direction: Vec) -> float:
    """The sine of its angle to the nearest axis of the world."""
    return min(norm(cross(direction, line)) for line in (X, Y, Z))


def _sense_of_pulley(before: Vec, pulley: Waypoint, after: Vec) -> float:
    """The way in which the route turns there; 0 if it runs straight on or straight back."""
    axis = pulley.axis or ZERO
    come, go = across(minus(pulley.point, before), axis), across(minus(after, pulley.point), axis)
    turn = dot(cross(come, go), axis)
    if abs(turn) <= ALIKE * norm(come) * norm(go):
        return 0.0
    # A pulley that only stands in the way of a straight cable pushes it aside by the shorter way.
    is_in_the_way = dot(come, go) > 0 and abs(turn) <= (1 + ALIKE) * pulley.radius * norm(plus(come, go))
    return math.copysign(1.0, -turn if is_in_the_way else turn)


class Route:
    """`axes` are those about which the cable runs anticlockwise, and `wraps` are 0 but at pulleys."""

    def __init__(self, cable: Cable) -> None:
        self.cable, self.waypoints = cable, cable.route
        self._senses = [SENSES[waypoint.wrap] for waypoint in cable.route]
        self._choose_senses()
        self.axes = [self._axis(index) for index in range(len(cable.route))]
        self.legs = [self._required_leg(index) for index in range(len(cable.route) - 1)]
        inner = zip(self.axes[1:], pairwise(self.legs), strict=False)
        self.wraps = [0.0, *(_wrap(axis, *legs) for axis, legs in inner), 0.0]

    def length_of(self, leg: int) -> float:
        """A leg, with the wrap before it."""
        return math.dist(*self.legs[leg][:2]) + self.waypoints[leg].radius * self.wraps[leg]

    @property
    def length(self) -> float:
        return math.fsum(map(self.length_of, range(len(self.legs))))

    def with_given_wraps(self) -> Cable:
        """The cable, told the sides that it has here, so that it keeps them in another pose."""
        names = {sense: name for name, sense in SENSES.items()}
        pairs = zip(self.waypoints, self._senses, strict=True)
        return self.cable.replace(route=[waypoint.replace(wrap=names[sense]) for waypoint, sense in pairs])

    def polyline(self) -> Array:
        """Points along it, for drawing."""
        points: list[Vec | Array] = [self.legs[0].start]
        for index, leg in enumerate(self.legs, start=1):
            points.append(leg.end)
            waypoint, wrap = self.waypoints[index], self.wraps[index]
            for angle in np.linspace(0, wrap, math.ceil(wrap / ARC_STEP) + 1)[1:]:
                turn = displacement(scaled(self.axes[index], angle))[:3, :3]
                points.append(waypoint.point + waypoint.radius * turn @ leg.radials[1])
        return np.array(points)

    def title(self, index: int) -> str:
        return waypoint_title(self.waypoints, index)

    def _axis(self, index: int) -> Vec:
        waypoint = self.waypoints[index]
        return scaled(waypoint.axis, self._senses[index]) if waypoint.radius and waypoint.axis else ZERO

    def _leg(self, index: int) -> Leg | None:
        return _leg(
            self.waypoints[index], self._axis(index), self.waypoints[index + 1], self._axis(index + 1)
        )

    def _required_leg(self, index: int) -> Leg:
        if (leg := self._leg(index)) is None:
            raise self.cable.error(
                f"no straight cable leads from {self.title(index)} to {self.title(index + 1)}. "
                "Move them apart, or check their radii and wraps."
            )
        return leg

    def _choose_senses(self) -> None:
        route, senses, last = self.waypoints, self._senses, len(self.waypoints) - 1
        free = [index for index, waypoint in enumerate(route) if waypoint.radius and not senses[index]]
        pulleys = [index for index in free if 0 < index < last]
        for index in pulleys:
            senses[index] = _sense_of_pulley(route[index - 1].point, route[index], route[index + 1].point)
        self._spread_senses(free)
        for index in pulleys:
            if not senses[index]:
                self._choose_by_alignment(index, free)
        if undecided := [index for index in free if not senses[index]]:
            raise self.cable.error(
                f"the drawing does not tell on which side it passes {self.title(undecided[0])}. Give that "
                "waypoint a wrap, clockwise or anticlockwise, or draw the next one in line with its rim."
            )
        for index in pulleys:  # the centres mislead where neighbours are large
            if (wrap := self._wrap_at(index)) > MOST_WRAP:
                senses[index] *= -1
                senses[index] *= 1 if self._wrap_at(index) < wrap else -1

    def _spread_senses(self, free: list[int]) -> None:
        for index in (*free, *reversed(free)):
            if not self._senses[index]:
                self._senses[index] = self._sense_of_drum(index) or self._sense_of_neighbour(index)

    def _choose_by_alignment(self, pulley: int, free: list[int]) -> None:
        """Where the route runs straight back, as in a differential hoist: the side with the truer legs."""
        before, trials = list(self._senses), []
        for sense in (1.0, -1.0):
            self._senses[pulley] = sense
            self._spread_senses(free)
            if all(self._senses[index] for index in free):
                legs = self._leg(pulley - 1), self._leg(pulley)
                trials.append((max(_slant(leg.direction) if leg else 1.0 for leg in legs), [*self._senses]))
            self._senses[:] = before
        if len(trials) == 2 and min(trials)[0] < min(ALIGNED, max(trials)[0] - ALIKE):
            self._senses[:] = min(trials)[1]

    def _wrap_at(self, index: int) -> float:
        before, after = self._leg(index - 1), self._leg(index)
        return _wrap(self._axis(index), before, after) if before and after else math.inf

    def _sense_of_neighbour(self, index: int) -> float:
        """That which does not cross the cable."""
        for other in (index - 1, index + 1):
            if 0 <= other < len(self.waypoints):
                along = dot(self._axis(other), self.waypoints[index].axis or ZERO)
                if abs(along) > ALIGNED:
                    return math.copysign(1.0, along)
        return 0.0

    def _sense_of_drum(self, index: int) -> float:
        """The side from which the cable runs along an axis of the world, or else does not cross itself."""
        if 0 < index < len(self.waypoints) - 1:
            return 0.0
        neighbour = index - 1 if index else 1
        if self.waypoints[neighbour].radius and not self._senses[neighbour]:
            return 0.0
        legs = {}
        for sense in (1.0, -1.0):
            self._senses[index] = sense
            if leg := self._leg(min(index, neighbour)):
                legs[sense] = leg.direction
        self._senses[index] = 0.0
        if len(legs) < 2:
            return next(iter(legs), 1.0)
        one, other = _slant(legs[1.0]), _slant(legs[-1.0])
        if min(one, other) > ALIGNED and self._sense_of_neighbour(index):
            return 0.0
        return 0.0 if abs(one - other) < ALIKE else math.copysign(1.0, other - one)


def moved_cable(cable: Cable, move_of: Callable[[str], Transform]) -> Cable:
    """After each body has made its move. To keep its sides, the cable must have them given."""
    route = []
    for waypoint in cable.route:
        move = move_of(waypoint.body)
        axis = None if waypoint.axis is None else move[:3, :3] @ waypoint.axis
        route.append(waypoint.replace(point=transform_points(move, waypoint.point), axis=axis))
    return cable.replace(route=route)


def waypoint_title(route: Sequence[Waypoint], index: int) -> str:
    """A waypoint in the words of a message."""
    nouns = ("eye", "pulley") if 0 < index < len(route) - 1 else ("anchor", "drum")
    return f"waypoint {index + 1} (the {nouns[route[index].radius > 0]} on '{route[index].body}')"
