"""Imposed motions, and the switches that turn elements on and off."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import InputError
from .drive_train import Gearbox, MotorRating
from .laws import Condition, Expression, Law, LawKind, as_expression
from .parameters import Flag, Nested, Number, Record, Text, declare


@dataclass(frozen=True)
class Switch(Record):
    """When an element acts. Each of `on` and `off` fires once, at a time or when a condition first holds."""

    noun = "switch"
    on: float | str | None = declare(Condition(), "When it starts to act; from the start if absent.", None)
    off: float | str | None = declare(Condition(), "When it stops acting; never if absent.", None)

    def check(self) -> None:
        if isinstance(self.on, float) and isinstance(self.off, float) and self.off <= self.on:
            raise self.error(f"off ({self.off:g} s) must come after on ({self.on:g} s).")


@dataclass(frozen=True)
class Drive(Record):
    """A motion imposed on one freedom of a joint, as travel from where the freedom starts."""

    noun = "drive"
    velocity: float | None = declare(Number("rad/s or m/s"), "A constant rate.", None)
    position: Law | None = declare(LawKind(), "The travel as a law of time.", None)
    freedom: str | None = declare(Text(), "Which freedom is driven, where the joint has several.", None)
    absolute: bool = declare(
        Flag(), "The law gives the coordinate itself, so the mechanism first moves to its start.", False
    )
    switch: Switch | None = declare(Nested(Switch), "When the drive acts; the joint is free otherwise.", None)
    gearbox: Gearbox | None = declare(Nested(Gearbox), "The gears and the rotor behind it.", None)
    motor: MotorRating | None = declare(Nested(MotorRating), "The motor to check against its duty.", None)

    def check(self) -> None:
        if (self.velocity is None) == (self.position is None):
            raise self.error("give either velocity or position.")
        if callable(self.position):
            raise self.error("position cannot be a Python function. Write it as a formula or a table.")

    def check_fits(self, unit: str) -> None:
        """Raise the end of a sentence about a joint, unless the gearbox suits a coordinate in `unit`."""
        has_lead = bool(self.gearbox and self.gearbox.lead)
        if unit == "m" and (self.gearbox or self.motor) and not has_lead:
            raise InputError("it slides, so its drive needs a gearbox with a lead: the travel per turn.")
        if unit == "rad" and has_lead:
            raise InputError("it turns, so its drive's gearbox can have no lead. Give only a ratio.")

    @property
    def is_lock(self) -> bool:
        """Whether it holds its joint still all the time: as drawn, or at an absolute position."""
        is_still = isinstance(self.position, float) if self.absolute else self.velocity == 0
        return is_still and not self.switch

    def at_rest(self) -> Drive:
        """The same drive, keeping its joint where it is."""
        return self.replace(velocity=0.0, position=None, absolute=False)

    def travel(self, unit: str) -> Expression:
        """The law as an expression of time, for a coordinate in `unit`."""
        return as_expression(f"{self.velocity!r} * t" if self.position is None else self.position, unit)
