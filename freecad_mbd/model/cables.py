"""Cables, and the waypoints that they run over."""

from __future__ import annotations

from dataclasses import dataclass

from ..spatial import Vec
from .forces import Load
from .parameters import BodyName, Choice, Direction, Flag, Nested, Number, Point, Record, Several, declare

MOST_WAYPOINTS = 200


@dataclass(frozen=True)
class Waypoint(Record):
    """A place on a cable's route. With a radius it is a drum at either end, and a pulley in between.

    Without one it is an anchor or an eye.
    """

    noun = "waypoint"
    body: str = declare(BodyName(), "The body that carries it.", positional=True)
    point: Vec = declare(
        Point(), "The anchor or the eye, or the centre of the pulley or drum.", positional=True
    )
    radius: float = declare(Number("m", least=0), "To the middle of the cable; 0 for an anchor or eye.", 0.0)
    axis: Vec | None = declare(Direction(), "The axis of the pulley or drum.", None)
    wrap: str = declare(
        Choice(("as_drawn", "anticlockwise", "clockwise")),
        "Which way the route goes round, seen from the tip of the axis.",
        "as_drawn",
    )
    grips: bool | None = declare(
        Flag(), "The cable does not slip on this pulley; if absent, true of one that can turn.", None
    )

    def check(self) -> None:
        if self.radius and self.axis is None:
            raise self.error("a pulley or drum needs its axis. Give axis a direction.")


@dataclass(frozen=True)
class Cable(Load):
    """A massless rope from its first waypoint to its last, which only pulls."""

    type = "cable"
    route: tuple[Waypoint, ...] = declare(
        Several(Nested(Waypoint), most=MOST_WAYPOINTS), "Its two ends and all that it runs over, in order."
    )
    length: float | None = declare(
        Number("m", least=0, nonzero=True), "Unstretched, without what is on drums; as drawn if absent.", None
    )
    stiffness: float | None = declare(
        Number("N/m", least=0, nonzero=True), "Of the whole cable; inextensible if absent.", None
    )
    damping: float = declare(Number("N s/m", least=0), "The tension per unit rate of stretch.", 0.0)
    restitution: float = declare(
        Number(least=0, most=1), "The rebound of an inextensible cable that snaps taut.", 0.0
    )

    @property
    def bodies(self) -> tuple[str, ...]:
        """That of each waypoint."""
        return tuple(waypoint.body for waypoint in self.route)

    def check(self) -> None:
        if len(self.route) < 2:
            raise self.error("its route needs two ends. Give it at least two waypoints.")
        if self.damping and self.stiffness is None:
            raise self.error("an inextensible cable has no damping. Give it a stiffness too.")
        if self.restitution and self.stiffness is not None:
            raise self.error("an elastic cable has no restitution. Give it a damping instead.")
