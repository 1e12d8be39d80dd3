"""What a State answers with. All is in world axes and SI units; twists and wrenches are angular first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..spatial import Array


class BodyState(NamedTuple):
    """The motion is that of the centre of mass, and so is the point of the inertia."""

    position: Array
    rotation: Array  # 3x3, since time zero
    velocity: Array
    angular_velocity: Array
    acceleration: Array
    angular_acceleration: Array
    mass: float
    inertia: Array


class FreedomState(NamedTuple):
    """The outputs of one freedom, in the order of their columns, and as in its channels."""

    position: float
    velocity: float
    acceleration: float
    effort: float
    power: float
    inertia: float
    friction: float
    friction_limit: float
    friction_needed: float
    stuck: float
    stop: float


class FreedomEfforts(NamedTuple):
    """The generalised forces along one freedom of a joint, in N or N m."""

    drive: float | None  # None unless a drive acts
    friction: float  # dry
    viscous: float
    stop: float | None  # None unless it rests on a stop
    loads: dict[str, float]  # of the forces that act on the joint, by their names
    rotor: float  # the inertia term of a motor's rotor

    @property
    def known(self) -> float:
        """The part that follows from the motion alone."""
        return self.viscous + self.rotor + sum(self.loads.values())


class ContactPoint(NamedTuple):
    point: Array
    normal: Array  # the way in which it pushes the contact's `body`
    gap: float


class ContactState(NamedTuple):
    """A contact as a whole. One without a load is closed where it touches and is not parting."""

    point: Array  # the centre of pressure; without a load the middle of `closed`, or else the nearest point
    normal: Array  # at the first closed point, or else the nearest; zero if no outline is near
    gap: float
    force: Array  # on the contact's `body`
    moment: Array  # about `point`
    normal_force: float
    is_stuck: bool
    closed: list[ContactPoint]


class AppliedLoad(NamedTuple):
    """A force through a point and a couple, from a force element on one body."""

    body: str
    source: str  # the body at the element's other end, or "" if it has none
    point: Array
    force: Array
    moment: Array


def named_values(row: Array, column: int, quantities: Sequence[tuple[str, str]]) -> dict[str, float]:
    return {name: float(row[column + i]) for i, (name, _) in enumerate(quantities)}
