"""What stands behind a drive: a gearbox, and the limits of a motor as its data sheet gives them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from .data_sheet import SheetNumber, sheet_factor, sheet_figure
from .laws import Expression, Law, LawKind, Table, as_expression, less, maximum, select, variable
from .laws.written_unit import factor_to_si
from .parameters import Kind, Nested, Record, Several, declare

_ROUND_OFF = 1e-9  # relative, between values that were given in different units
_CREEP = 1e-30  # rad/s: stands for rest, where a power over the speed has no value
_UNLIMITED = 1e15  # N m


@dataclass(frozen=True)
class Gearbox(Record):
    """The gears between a motor and a driven joint, and the inertia that turns at the motor's speed."""

    noun = "gearbox"
    ratio: float = declare(
        SheetNumber(least=0, nonzero=True), "The motor's turns per turn of the output.", 1.0
    )
    efficiency: float = declare(
        SheetNumber(least=0, most=1, nonzero=True),
        "The share of the power that passes, in either direction.",
        1.0,
    )
    rotor_inertia: float = declare(
        SheetNumber("kg m^2", least=0), "The inertia at the motor's shaft: its rotor, brake and gears.", 0.0
    )
    lead: float | None = declare(
        SheetNumber("m", least=0, nonzero=True),
        "A sliding joint's travel per turn of the output: a screw's lead, or a pinion's circumference.",
        None,
    )

    @property
    def output_turn(self) -> float:
        """The output shaft's turn in rad, per rad or m of the joint."""
        return 1.0 if self.lead is None else math.tau / self.lead

    @property
    def reflected_inertia(self) -> float:
        """The rotor's inertia as the joint feels it, in kg m^2 or kg."""
        return self.rotor_inertia * (self.ratio * self.output_turn) ** 2


class _Point(Kind):
    def clean(self, value: object) -> tuple[float, float]:
        if not isinstance(value, list | tuple | np.ndarray) or len(value) != 2:
            raise InputError(f"must be points of a speed and a torque, not {value!r:.60}.")
        return SheetNumber("rad/s").clean(value[0]), SheetNumber("N m").clean(value[1])


@dataclass(frozen=True)
class TorqueCurve(LawKind):
    """A torque against the motor's speed: a constant, a formula of v, a Table, or (speed, torque) points."""

    unit: str | None = "N m"
    variables: Mapping[str, str | None] = field(default_factory=lambda: {"velocity": "rad/s"})

    def clean(self, value: object) -> Law:
        if isinstance(value, list | tuple | np.ndarray):
            value = _through(Several(_Point()).clean(value))
        if isinstance(value, Mapping) and "segments" not in value:
            value = {"of": "velocity", **value}
        if isinstance(value, Table) and value.of == "time":  # a table's default, which has no meaning here
            value = value.replace(of="velocity")
        law = super().clean(_with_weights_as_forces(value))
        if isinstance(law, Table):
            if min(law.x) < 0 or min(law.y) < 0 or not any(law.y):
                raise InputError("must have positive speeds and torques. They count for both directions.")
            # A data sheet's few points are corners, which a smooth curve would pass above.
            return law.replace(interpolation="linear") if law.interpolation == "smooth" else law
        if callable(law) or "time" in _expression(law).variables:
            raise InputError("can only depend on the speed. Give a constant, points or a formula of v.")
        if not 0 < _at_rest(law) < _UNLIMITED:
            raise InputError("must be positive and finite at rest.")
        return law


def _with_weights_as_forces(curve: object) -> object:
    """Data sheets give torques in oz in and kg cm. What a law understands as it is stays as it is."""
    if isinstance(curve, Mapping) and {"x", "y"} <= set(curve):
        curve = Nested(Table).clean(curve)
    try:
        if isinstance(curve, str):
            _expression(curve)
        elif isinstance(curve, Table):
            factor_to_si(curve.y_unit, "N m", "torques")
    except InputError:
        if isinstance(curve, str):
            return sheet_figure(curve, "N m") or curve
        if isinstance(curve, Table) and (factor := sheet_factor(curve.y_unit, "N m")):
            return curve.replace(y=[factor * y for y in curve.y], y_unit="N m")
    return curve


def _at_rest(curve: Law) -> float:
    return float(torque_at(curve, variable("velocity"))(velocity=0.0))


def _through(points: tuple[tuple[float, float], ...]) -> Table:
    if len(points) > 2 and points[-1] == (points[-2][0], 0.0):  # the upright edge at the top speed
        points = points[:-1]
    try:
        return Table(*np.reshape(points, (-1, 2)).T.tolist())
    except InputError as error:
        raise InputError(f"is wrong. {error}") from None


def _expression(curve: Law) -> Expression:
    return as_expression(curve, "N m", {"velocity": "rad/s"})


def _last_speed(curve: Law) -> float:
    """In rad/s; only a table has an end."""
    if not isinstance(curve, Table):
        return math.inf
    return curve.x[-1] * factor_to_si(curve.x_unit, "rad/s", "speeds")


def torque_at(curve: Law, speed: Expression) -> Expression:
    """What a curve allows at a speed that is not negative: nothing beyond the end of a table."""
    torque = maximum(_expression(curve), 0.0)
    if isinstance(curve, Table):
        torque = select(less(_last_speed(curve) * (1 + _ROUND_OFF), variable("velocity")), 0.0, torque)
    return torque.substitute("velocity", speed + _CREEP)


@dataclass(frozen=True)
class MotorRating(Record):
    """The limits of the motor behind a drive. They hold in all four quadrants, and never alter the motion."""

    noun = "motor rating"
    peak: Law = declare(TorqueCurve(), "The torque that it may give briefly, against its speed.")
    continuous: Law = declare(TorqueCurve(), "The torque that it may give for ever, against its speed.")
    top_speed: float | None = declare(
        SheetNumber("rad/s", least=0, nonzero=True),
        "Its highest speed; where the peak's table ends if absent.",
        None,
    )

    def check(self) -> None:
        if math.isinf(self.speed_limit):
            raise self.error("give a top_speed, or a peak curve as points that end there.")
        peak, continuous = _at_rest(self.peak), _at_rest(self.continuous)
        if continuous > peak * (1 + _ROUND_OFF):
            raise self.error(
                f"at rest, continuous ({continuous:g} N m) exceeds peak ({peak:g} N m). Check their units."
            )

    @property
    def speed_limit(self) -> float:
        """In rad/s."""
        return min(self.top_speed or math.inf, _last_speed(self.peak))
