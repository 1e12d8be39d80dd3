"""Coulomb friction terms, and the normal loads of each type of joint.

A friction force F acts as -F along its slip, so that F = mu N sign(slip) while it slides.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..model import Friction
from .directions import free_directions
from .frames import ZERO_VECTOR, Vector
from .geometry_symbols import Axis, axes_of, nearest_axis
from .mechanism import FrictionTerm, LoadTerm, Mechanism, NormalLoad, Wrench
from .poisson_series import ONE, ZERO, Series, monomial
from .symbol_table import UNKNOWN
from .virtual_power import unit_power

if TYPE_CHECKING:
    from .joint_reactions import JointTerms

SlipDirection = tuple[list[Wrench], Series | None]  # the pushes of a unit force along a slip, and its measure


def _slipping(
    mechanism: Mechanism, directions: Sequence[SlipDirection]
) -> list[tuple[SlipDirection, Series]]:
    d_dt = mechanism.table.d_dt
    found = [
        (direction, unit_power(mechanism, LoadTerm("", ONE, *direction), d_dt)) for direction in directions
    ]
    return [(direction, slip) for direction, slip in found if slip]


def add_friction(
    mechanism: Mechanism,
    element: str,
    directions: Sequence[SlipDirection],
    unit: str,
    static: float,
    kinetic: float,
    noun: str = "coefficient of friction",
) -> FrictionTerm | None:
    """Add a friction term, whose normal load the caller then sets. Returns None if nothing can slip."""
    table, slipping = mechanism.table, _slipping(mechanism, directions)
    if not (slipping and static):
        return None
    if static == kinetic:
        holding = sliding = table.constant("mu", element, noun, "", static)
    else:
        holding = table.constant("mu_s", element, f"static {noun}", "", static)
        sliding = table.constant("mu_k", element, f"kinetic {noun}", "", kinetic)
    term = FrictionTerm(element, [], [slip for _, slip in slipping], [], holding, sliding)
    for i, ((wrenches, measure), _) in enumerate(slipping, start=1):
        letter = ("F" if unit == "N" else "C") + (f"_{i}" if len(slipping) > 1 else "")
        term.forces.append(
            table.add(UNKNOWN, letter, element, f"friction in '{element}', against the slip", unit)
        )
        mechanism.load_terms.append(LoadTerm(element, -monomial(term.forces[-1]), wrenches, measure))
    if len(slipping) == 1:
        term.sign = table.add(UNKNOWN, "s", element, f"sign of the slip in '{element}'", "")
    mechanism.frictions.append(term)
    return term


class JointFriction:
    """Adds a joint's friction. `carried` are the load terms of the springs and motors on the joint."""

    def __init__(self, terms: JointTerms, friction: Friction, carried: Sequence[LoadTerm]) -> None:
        self.terms, self.friction, self.carried = terms, friction, carried
        self.mechanism, joint = terms.mechanism, terms.joint
        self.radius = self._parameter("r", "friction radius", "m", friction.radius)
        self.length = self._parameter("b", "length", "m", friction.length)
        self.preload = self._parameter("P", "preload", "N", friction.preload)
        if friction.effort:
            self._constant()
        elif joint.type in ("revolute", "universal"):
            for motion in terms.turns:
                self._pin(motion.freedom)
        elif joint.type == "spherical":
            axes = [axis.vector for axis in axes_of(self.mechanism.ground.frame)]
            term = self._add_term([(terms.wrenches(moment=axis), None) for axis in axes], "N m", self.radius)
            self._set_normal_load(
                term, self.radius, [NormalLoad(self.radius, [self._wrench()[0].dot(a) for a in axes])]
            )
        elif joint.type in ("screw", "screw_coupling"):
            self._thread("turn" if joint.type == "screw" else "mesh")
        else:
            self._slide()
            if joint.type == "pin_slot":
                self._pin("turn")

    def _parameter(self, letter: str, noun: str, unit: str, value: float | None) -> Series:
        return self.terms.table.constant(letter, self.terms.name, noun, unit, value)

    def _add_term(
        self, directions: Sequence[SlipDirection], unit: str, arm: Series = ONE
    ) -> FrictionTerm | None:
        friction, name = self.friction, self.terms.name
        if friction.viscous:
            drag = self._parameter(
                "c", "viscous friction", "N s/m" if unit == "N" else "N m s/rad", friction.viscous
            )
            for direction, slip in _slipping(self.mechanism, directions):
                self.mechanism.load_terms.append(LoadTerm(name, -drag * slip, *direction, is_left_side=True))
        if not arm:
            return None
        return add_friction(self.mechanism, name, directions, unit, friction.static, friction.kinetic)

    def _set_normal_load(self, term: FrictionTerm | None, arm: Series, load: list[NormalLoad]) -> None:
        if term:
            term.load = [part for part in (*load, NormalLoad(arm * self.preload, [ONE])) if part.weight]

    def _wrench(self) -> tuple[Vector, Vector]:
        """The total force and moment of the joint on its second body, at its centre."""
        force, moment, terms = ZERO_VECTOR, ZERO_VECTOR, self.terms
        for load_term in (*(a for a in self.mechanism.load_terms if a.element == terms.name), *self.carried):
            if load_term.wrenches and load_term.wrenches[0].point is terms.centre:
                force += load_term.wrenches[0].force * load_term.size
                moment += load_term.wrenches[0].moment * load_term.size
        return force, moment

    def _radial(self, axis: Axis, weight: Series, length: Series) -> list[NormalLoad]:
        force, moment = self._wrench()
        if self.terms.geometry.is_normal(axis.start) and self.mechanism.ground.frame in force.parts:
            axis = nearest_axis(self.mechanism.ground.frame, axis.start)
        others = [other.vector for other in axis.others]
        if not length:
            return [NormalLoad(weight, [force.dot(other) for other in others])]
        couple = axis.vector.cross(moment) * length.inverse()
        ends = (force * 0.5 + couple, force * 0.5 - couple)
        return [NormalLoad(weight, [end.dot(other) for other in others]) for end in ends]

    def _turning(self, freedom: str) -> SlipDirection:
        terms = self.terms
        return terms.wrenches(moment=terms.turn_axis(freedom).vector), None

    def _constant(self) -> None:
        terms = self.terms
        if terms.turns:
            direction, unit = self._turning("turn"), "N m"
        else:
            direction, unit = (terms.wrenches(terms.axis(terms.first).vector), None), "N"
        if term := self._add_term([direction], unit):
            effort = self._parameter("P", "effort of friction", unit, self.friction.effort)
            term.load = [NormalLoad(effort, [ONE])]

    def _pin(self, freedom: str) -> None:
        axis = self.terms.turn_axis(freedom)
        forward, reverse = self.friction.thrust_radii
        thrust, is_one_way = self._parameter("r_t", "thrust radius", "m", forward), forward != reverse
        back = self._parameter("r_r", "reverse thrust radius", "m", reverse) if is_one_way else ZERO
        arm = self.radius or thrust or back
        term = self._add_term([self._turning(freedom)], "N m", arm)
        force = self._wrench()[0].dot(axis.vector)
        axial = NormalLoad(thrust, [force], is_one_way), NormalLoad(back, [-force], is_one_way)
        self._set_normal_load(term, arm, [*self._radial(axis, self.radius, self.length), *axial])

    def _thread(self, freedom: str) -> None:
        terms, radius = self.terms, self.radius
        if term := self._add_term([self._turning(freedom)], "N m", radius):
            slope = terms.pitch * radius.inverse()
            normal = terms.axial * (radius + terms.pitch * slope) + slope * monomial(term.forces[0])
            meaning, arm = f"length of the thread of '{terms.name}' per radian", ZERO
            if self.preload:
                arm = terms.table.add_square_root(
                    "rho", terms.name, meaning, "m", radius * radius + terms.pitch * terms.pitch
                )
            self._set_normal_load(term, arm, [NormalLoad(ONE, [normal])])

    def _slide(self) -> None:
        terms, kind = self.terms, self.terms.joint.type
        axis, slides = terms.axis(terms.first), free_directions(self.mechanism, terms.joint, terms.first)
        directions: list[SlipDirection] = [(terms.wrenches(slide.vector), None) for slide in slides]
        if kind in ("cylindrical", "planar") and self.radius:
            directions.append((terms.wrenches(moment=axis.vector * self.radius), None))
        term = self._add_term(directions, "N")
        if len(slides) == 2:
            self._set_normal_load(term, ONE, [NormalLoad(ONE, [self._wrench()[0].dot(axis.vector)])])
        else:
            self._set_normal_load(
                term,
                ONE,
                self._radial(axis, ONE, self.length if kind in ("prismatic", "cylindrical") else ZERO),
            )
