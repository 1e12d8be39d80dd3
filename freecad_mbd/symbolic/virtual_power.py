"""The principle of virtual power.

Along a coordinate it gives Lagrange's equation, and along a rigid motion of some bodies a reaction or a
momentum theorem.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from .frames import ZERO_VECTOR, Derivative, Vector
from .mechanism import LoadTerm, Mechanism, VirtualDisplacement, Wrench
from .poisson_series import Series, total

Motion = Derivative | VirtualDisplacement


class Equation(NamedTuple):
    left: Series
    right: Series

    @property
    def residual(self) -> Series:
        return self.left - self.right


def _twist(mechanism: Mechanism, motion: Motion, body: str, point: Vector) -> tuple[Vector, Vector]:
    """A body's angular velocity, and the velocity of its particle at a point."""
    if isinstance(motion, Derivative):
        pose = mechanism.poses[body]
        spin, centre = motion.angular_velocity(pose.frame), pose.origin
        shift = motion.of_vector(centre)
    elif body in motion.bodies:
        spin, centre, shift = motion.spin, motion.centre, motion.shift
    else:
        return ZERO_VECTOR, ZERO_VECTOR
    return spin, shift + spin.cross(point - centre)


def power(mechanism: Mechanism, wrenches: Iterable[Wrench], motion: Motion) -> Series:
    parts = []
    for wrench in wrenches:
        spin, velocity = _twist(mechanism, motion, wrench.body, wrench.point)
        parts += [velocity.dot(wrench.force), spin.dot(wrench.moment)]
    return total(parts)


def unit_power(mechanism: Mechanism, term: LoadTerm, motion: Motion) -> Series:
    """The virtual power of a load term per unit of its size."""
    if isinstance(motion, Derivative) and term.measure is not None:
        return motion.of(term.measure)
    return power(mechanism, term.wrenches, motion)


class VirtualPower:
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism

    @cached_property
    def _momenta(self) -> list[tuple[Vector, Vector, Vector]]:
        """Each body's velocity, angular velocity, and angular momentum about its centre of mass."""
        d_dt, found = self.mechanism.table.d_dt, []
        for mass in self.mechanism.masses:
            spin = d_dt.angular_velocity(mass.frame)
            rates = spin.along(mass.frame)
            rows = [total(a * b for a, b in zip(row, rates, strict=True)) for row in mass.inertia]
            found.append((d_dt.of_vector(mass.centre), spin, Vector({mass.frame: rows})))
        return found

    @cached_property
    def _inertia(self) -> list[Wrench]:
        change = self.mechanism.table.d_dt.of_vector
        return [
            Wrench(mass.body, mass.centre, change(velocity) * mass.mass, change(momentum))
            for mass, (velocity, _, momentum) in zip(self.mechanism.masses, self._momenta, strict=True)
        ]

    def kinetic_energy(self) -> Series:
        doubled = total(
            (velocity.dot(velocity * mass.mass)) + spin.dot(momentum)
            for mass, (velocity, spin, momentum) in zip(self.mechanism.masses, self._momenta, strict=True)
        )
        return doubled * 0.5 + self.mechanism.rotor_energy

    def along(self, motion: Motion, all_loads_right: bool = False) -> Equation:
        """The balance of virtual power, with the inertia terms on the left."""
        left, right = [power(self.mechanism, self._inertia, motion)], []
        for term in self.mechanism.load_terms:
            if isinstance(motion, VirtualDisplacement) and not is_external(term, motion.bodies):
                continue
            work = term.size * unit_power(self.mechanism, term, motion)
            if term.is_left_side and not all_loads_right:
                left.append(-work)
            else:
                right.append(work)
        return Equation(total(left), total(right))


def is_external(term: LoadTerm, bodies: Collection[str]) -> bool:
    """Whether a load acts on some bodies from outside. One with two wrenches acts between two bodies."""
    return sum(wrench.body in bodies for wrench in term.wrenches) == 1
