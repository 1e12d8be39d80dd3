"""Friction sites, and the laws of the joints' friction, which docs/friction.md lists.

A friction force F acts as -F along its slip, so that F = mu N sign(slip) while it slides.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..model import Friction
from .directions import open_directions
from .frames import NOTHING, Vector
from .geometry_symbols import Axis, axes_of, nearest_axis
from .mechanism import Action, Mechanism, Pressure, Push, Site
from .poisson_series import ONE, ZERO, Series, of
from .symbol_table import UNKNOWN
from .virtual_power import leverage

if TYPE_CHECKING:
    from .joint_reactions import Connection

Way = tuple[list[Push], Series | None]  # the pushes of a unit force along a slip, and its measure


def _slipping(mechanism: Mechanism, ways: Sequence[Way]) -> list[tuple[Way, Series]]:
    in_time = mechanism.table.in_time
    found = [(way, leverage(mechanism, Action("", ONE, *way), in_time)) for way in ways]
    return [(way, slip) for way, slip in found if slip]


def add_site(
    mechanism: Mechanism,
    element: str,
    ways: Sequence[Way],
    unit: str,
    static: float,
    kinetic: float,
    noun: str = "coefficient of friction",
) -> Site | None:
    """A site whose load is yet to be set. There is none if nothing can slip."""
    table, slipping = mechanism.table, _slipping(mechanism, ways)
    if not (slipping and static):
        return None
    if static == kinetic:
        holding = sliding = table.parameter("mu", element, f"{noun} of '{element}'", "", static)
    else:
        holding = table.parameter("mu_s", element, f"static {noun} of '{element}'", "", static)
        sliding = table.parameter("mu_k", element, f"kinetic {noun} of '{element}'", "", kinetic)
    site = Site(element, [], [slip for _, slip in slipping], [], holding, sliding)
    for i, ((pushes, measure), _) in enumerate(slipping, start=1):
        letter = ("F" if unit == "N" else "C") + (f"_{i}" if len(slipping) > 1 else "")
        site.forces.append(
            table.add(UNKNOWN, letter, element, f"friction in '{element}', against the slip", unit)
        )
        mechanism.actions.append(Action(element, -of(site.forces[-1]), pushes, measure))
    if len(slipping) == 1:
        site.sign = table.add(UNKNOWN, "s", element, f"sign of the slip in '{element}'", "")
    mechanism.sites.append(site)
    return site


class JointFriction:
    """`carried` are the actions of the springs and motors on the joint."""

    def __init__(self, link: Connection, friction: Friction, carried: Sequence[Action]) -> None:
        self.link, self.friction, self.carried = link, friction, carried
        self.mechanism, joint = link.mechanism, link.joint
        self.radius = self._parameter("r", "friction radius", "m", friction.radius)
        self.length = self._parameter("b", "length", "m", friction.length)
        self.preload = self._parameter("P", "preload", "N", friction.preload)
        if joint.type in ("revolute", "universal"):
            for motion in link.turns:
                self._pin(motion.freedom)
        elif joint.type == "spherical":
            axes = [axis.vector for axis in axes_of(self.mechanism.ground.frame)]
            site = self._site([(link.pushes(moment=axis), None) for axis in axes], "N m", self.radius)
            self._press(site, self.radius, [Pressure(self.radius, [self._wrench()[0].dot(a) for a in axes])])
        elif joint.type in ("screw", "screw_coupling"):
            self._thread("turn" if joint.type == "screw" else "mesh")
        else:
            self._slide()
            if joint.type == "pin_slot":
                self._pin("turn")

    def _parameter(self, letter: str, noun: str, unit: str, value: float | None) -> Series:
        return self.link.table.parameter(
            letter, self.link.name, f"{noun} of '{self.link.name}'", unit, value or 0
        )

    def _site(self, ways: Sequence[Way], unit: str, arm: Series = ONE) -> Site | None:
        friction, name = self.friction, self.link.name
        if friction.viscous:
            drag = self._parameter(
                "c", "viscous friction", "N s/m" if unit == "N" else "N m s/rad", friction.viscous
            )
            for way, slip in _slipping(self.mechanism, ways):
                self.mechanism.actions.append(Action(name, -drag * slip, *way, is_own=True))
        return add_site(self.mechanism, name, ways, unit, friction.static, friction.kinetic) if arm else None

    def _press(self, site: Site | None, arm: Series, load: list[Pressure]) -> None:
        if site:
            site.load = [part for part in (*load, Pressure(arm * self.preload, [ONE])) if part.weight]

    def _wrench(self) -> tuple[Vector, Vector]:
        """All that the joint puts on its second body."""
        force, moment, link = NOTHING, NOTHING, self.link
        for action in (*(a for a in self.mechanism.actions if a.element == link.name), *self.carried):
            if action.pushes and action.pushes[0].point is link.centre:
                force += action.pushes[0].force * action.size
                moment += action.pushes[0].moment * action.size
        return force, moment

    def _radial(self, axis: Axis, weight: Series, length: Series) -> list[Pressure]:
        force, moment = self._wrench()
        if self.link.placer.is_normal(axis.start) and self.mechanism.ground.frame in force.parts:
            axis = nearest_axis(self.mechanism.ground.frame, axis.start)
        others = [other.vector for other in axis.others]
        if not length:
            return [Pressure(weight, [force.dot(other) for other in others])]
        couple = axis.vector.cross(moment) * (length.inverse() or ZERO)
        ends = (force * 0.5 + couple, force * 0.5 - couple)
        return [Pressure(weight, [end.dot(other) for other in others]) for end in ends]

    def _turning(self, freedom: str) -> Way:
        link = self.link
        return link.pushes(moment=link.turn_axis(freedom).vector), None

    def _pin(self, freedom: str) -> None:
        axis = self.link.turn_axis(freedom)
        forward, reverse = self.friction.thrust_radii
        thrust, is_one_way = self._parameter("r_t", "thrust radius", "m", forward), forward != reverse
        back = self._parameter("r_r", "reverse thrust radius", "m", reverse) if is_one_way else ZERO
        arm = self.radius or thrust or back
        site = self._site([self._turning(freedom)], "N m", arm)
        force = self._wrench()[0].dot(axis.vector)
        axial = Pressure(thrust, [force], is_one_way), Pressure(back, [-force], is_one_way)
        self._press(site, arm, [*self._radial(axis, self.radius, self.length), *axial])

    def _thread(self, freedom: str) -> None:
        link, radius = self.link, self.radius
        if site := self._site([self._turning(freedom)], "N m", radius):
            slope = link.pitch * (radius.inverse() or ZERO)
            normal = link.axial * (radius + link.pitch * slope) + slope * of(site.forces[0])
            meaning, arm = f"length of the thread of '{link.name}' per radian", ZERO
            if self.preload:
                arm = link.table.root(
                    "rho", link.name, meaning, "m", radius * radius + link.pitch * link.pitch
                )
            self._press(site, arm, [Pressure(ONE, [normal])])

    def _slide(self) -> None:
        link, kind = self.link, self.link.joint.type
        axis, slides = link.axis(link.first), open_directions(self.mechanism, link.joint, link.first)
        ways: list[Way] = [(link.pushes(slide.vector), None) for slide in slides]
        if kind in ("cylindrical", "planar") and self.radius:
            ways.append((link.pushes(moment=axis.vector * self.radius), None))
        site = self._site(ways, "N")
        if len(slides) == 2:
            self._press(site, ONE, [Pressure(ONE, [self._wrench()[0].dot(axis.vector)])])
        else:
            self._press(
                site,
                ONE,
                self._radial(axis, ONE, self.length if kind in ("prismatic", "cylindrical") else ZERO),
            )
