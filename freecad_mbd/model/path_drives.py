"""A point of a body that is led along a path: by the joints' motors, or by a hand from outside."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ..errors import InputError
from ..spatial import Vec
from .curves import MOST_PIECES, Curve
from .drives import Switch
from .laws import Expression, Law, LawKind, as_expression
from .laws.move_profiles import PROFILES, RAMPED
from .parameters import (
    GROUND,
    BodyName,
    Choice,
    Direction,
    Element,
    Flag,
    Nested,
    Number,
    Point,
    Several,
    Text,
    declare,
)
from .path_course import Course, Timing, course_along, course_through

AXES, TURNS = ("x", "y", "z"), ("roll", "pitch", "yaw")


@dataclass(frozen=True)
class FreedomName(Text):
    """The name of a joint of the model, or `joint.freedom`."""


@dataclass(frozen=True)
class PathDrive(Element):
    """A point of a body led by laws, through waypoints or along a curve. An axis with no law is left free."""

    noun = "path drive"
    on_other: ClassVar[tuple[str, ...]] = ("waypoints", "curve")
    body: str = declare(BodyName(), "The body that carries the point.")
    point: Vec = declare(Point(), "Where the point starts.")
    by: tuple[str, ...] = declare(
        Several(FreedomName()),
        "The joints whose motors make the motion. With none, a hand from outside leads the point.",
        (),
    )
    x: Law | None = declare(LawKind("m"), "The travel along the world's X as a law of time.", None)
    y: Law | None = declare(LawKind("m"), "The travel along the world's Y as a law of time.", None)
    z: Law | None = declare(LawKind("m"), "The travel along the world's Z as a law of time.", None)
    waypoints: tuple[Vec, ...] = declare(
        Several(Point(), most=MOST_PIECES), "Points of the world that it goes to in turn.", ()
    )
    smooth: bool = declare(Flag(), "It passes the waypoints on a spline, and does not stop at each.", False)
    curve: Curve | None = declare(Nested(Curve), "A curve in the world that it follows.", None)
    reverse: bool = declare(Flag(), "It starts at the curve's far end, or goes round the other way.", False)
    duration: float | None = declare(
        Number("s", least=1e-6), "How long the waypoints or the curve take, pauses aside.", None
    )
    speed: float | None = declare(
        Number("m/s", least=0, nonzero=True), "The top speed, in place of a duration.", None
    )
    profile: str = declare(
        Choice(tuple(name for name in PROFILES if name != "dwell")),
        "The shape of each move from one corner to the next.",
        "cycloidal",
    )
    ramp: float | None = declare(
        Number(least=1e-6, most=0.5), "The share of each move spent on speeding up; a third if absent.", None
    )
    pause: float = declare(Number("s", least=0), "How long it waits at each corner.", 0.0)
    keeps_orientation: bool = declare(Flag(), "The body does not turn, but by roll, pitch and yaw.", False)
    roll: Law | None = declare(LawKind("rad"), "The body's turn about the world's X, which is first.", None)
    pitch: Law | None = declare(LawKind("rad"), "Its turn about the world's Y, which is second.", None)
    yaw: Law | None = declare(LawKind("rad"), "Its turn about the world's Z, which is last.", None)
    tool_axis: Vec | None = declare(
        Direction(), "Only this axis of the body keeps its direction; the body may spin about it.", None
    )
    switch: Switch | None = declare(Nested(Switch), "When the drive acts.", None)

    def check(self) -> None:
        if self.body == GROUND:
            raise self.error("the ground cannot move. Name a body.")
        forms = [any(getattr(self, axis) is not None for axis in AXES), self.waypoints, self.curve]
        if not any(forms):
            raise self.error("give a law for at least one of x, y and z, or waypoints, or a curve.")
        if sum(map(bool, forms)) > 1:
            raise self.error("give only one of these: laws for x, y and z, waypoints, or a curve.")
        if any(callable(getattr(self, name)) for name in (*AXES, *TURNS)):
            raise self.error("a path cannot be a Python function. Write it as a formula or a table.")
        if self.leads_orientation and not self.by:
            raise self.error("only joints can set its orientation. Name them in `by`.")
        if self.by and self.switch and self.switch.on:
            raise self.error(
                "its joints would be free until it is switched on. Let its laws start with a dwell instead."
            )
        self._check_timing(has_laws=bool(forms[0]))

    def _check_timing(self, has_laws: bool) -> None:
        if has_laws and (self.duration or self.speed or self.pause):
            raise self.error("its laws set the timing. Leave out duration, speed and pause.")
        if not has_laws and (self.duration is None) == (self.speed is None):
            raise self.error("give either a duration or a speed.")
        if self.ramp is not None and self.profile not in RAMPED:
            raise self.error(f"only {' and '.join(RAMPED)} have a ramp. Remove it.")
        if self.waypoints and set(self.waypoints) == {self.point}:
            raise self.error("its waypoints are all where it starts. Give another.")

    @property
    def leads_orientation(self) -> bool:
        has_turns = any(getattr(self, name) is not None for name in TURNS)
        return self.keeps_orientation or has_turns or self.tool_axis is not None

    @property
    def axes(self) -> tuple[str, ...]:
        """Those of the world along which the point is led."""
        return tuple(axis for axis in AXES if getattr(self, axis) is not None) or AXES

    @cached_property
    def course(self) -> Course | None:
        """The way through the waypoints or along the curve, in time."""
        timing = Timing(self.profile, self.ramp, self.duration, self.speed, self.pause)
        try:
            if self.curve:
                return course_along(self.point, self.curve, self.reverse, timing)
            return course_through(self.point, self.waypoints, self.smooth, timing) if self.waypoints else None
        except InputError as error:
            raise self.error(str(error)) from None

    @property
    def duration_of_moves(self) -> float:
        """The time in which it has gone through its waypoints or along its curve; 0 for laws."""
        return self.course.duration if self.course else 0.0

    @property
    def travels(self) -> dict[str, Expression]:
        """The law along each of `axes`."""
        if self.course:
            return dict(zip(AXES, self.course.travels, strict=True))
        return {axis: as_expression(getattr(self, axis), "m") for axis in self.axes}

    @property
    def turns(self) -> dict[str, Expression]:
        """The laws of roll, pitch and yaw; none if the orientation is left free."""
        names = TURNS if self.leads_orientation else ()
        return {name: as_expression(getattr(self, name) or 0.0, "rad") for name in names}

    def at_rest(self) -> PathDrive:
        """The same drive, keeping its point where it is."""
        still = dict.fromkeys([*self.axes, *self.turns], 0.0)
        return self.replace(**still, waypoints=(), curve=None, duration=None, speed=None, pause=0.0)
