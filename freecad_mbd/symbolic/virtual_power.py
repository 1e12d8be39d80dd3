"""Virtual power. Along a coordinate it gives Lagrange's equation, and along a rigid motion of some bodies
a reaction or a momentum theorem."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from .frames import NOTHING, Change, Vector
from .mechanism import Action, Displacement, Mechanism, Push
from .poisson_series import Series, total

Motion = Change | Displacement


class Equation(NamedTuple):
    left: Series
    right: Series

    @property
    def residual(self) -> Series:
        return self.left - self.right


def _twist(mechanism: Mechanism, motion: Motion, body: str, point: Vector) -> tuple[Vector, Vector]:
    """A body's angular velocity, and the velocity of its particle at a point."""
    if isinstance(motion, Change):
        place = mechanism.places[body]
        spin, centre, shift = motion.spin(place.frame), place.origin, motion.of_vector(place.origin)
    elif body in motion.bodies:
        spin, centre, shift = motion.spin, motion.centre, motion.shift
    else:
        return NOTHING, NOTHING
    return spin, shift + spin.cross(point - centre)


def power(mechanism: Mechanism, pushes: Iterable[Push], motion: Motion) -> Series:
    parts = []
    for push in pushes:
        spin, velocity = _twist(mechanism, motion, push.body, push.point)
        parts += [velocity.dot(push.force), spin.dot(push.moment)]
    return total(parts)


def leverage(mechanism: Mechanism, action: Action, motion: Motion) -> Series:
    """The power of an action per unit of its size."""
    if isinstance(motion, Change) and action.measure is not None:
        return motion.of(action.measure)
    return power(mechanism, action.pushes, motion)


class Balance:
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism

    @cached_property
    def _momenta(self) -> list[tuple[Vector, Vector, Vector]]:
        """Each body's velocity, angular velocity, and angular momentum about its centre of mass."""
        in_time, found = self.mechanism.table.in_time, []
        for mass in self.mechanism.masses:
            spin = in_time.spin(mass.frame)
            rates = spin.along(mass.frame)
            rows = [total(a * b for a, b in zip(row, rates, strict=True)) for row in mass.inertia]
            found.append((in_time.of_vector(mass.centre), spin, Vector({mass.frame: rows})))
        return found

    @cached_property
    def _inertia(self) -> list[Push]:
        change = self.mechanism.table.in_time.of_vector
        return [
            Push(mass.body, mass.centre, change(velocity) * mass.mass, change(momentum))
            for mass, (velocity, _, momentum) in zip(self.mechanism.masses, self._momenta, strict=True)
        ]

    def kinetic_energy(self) -> Series:
        doubled = total(
            (velocity.dot(velocity * mass.mass)) + spin.dot(momentum)
            for mass, (velocity, spin, momentum) in zip(self.mechanism.masses, self._momenta, strict=True)
        )
        return doubled * 0.5 + self.mechanism.rotor_energy

    def along(self, motion: Motion, all_loads_right: bool = False) -> Equation:
        left, right = [power(self.mechanism, self._inertia, motion)], []
        for action in self.mechanism.actions:
            if isinstance(motion, Displacement) and not _is_exposed(action, motion.bodies):
                continue
            work = action.size * leverage(self.mechanism, action, motion)
            if action.is_own and not all_loads_right:
                left.append(-work)
            else:
                right.append(work)
        return Equation(total(left), total(right))


def _is_exposed(action: Action, bodies: frozenset[str]) -> bool:
    """Whether it acts on the bodies from outside. An action with two pushes is one between two bodies."""
    return sum(push.body in bodies for push in action.pushes) == 1
