"""The answer to "will this motor do?" for one drive."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np

from ..errors import listed
from ..spatial import Array
from ..units.formatting import DisplayUnits, format_number, format_quantity
from .summary import Table

Range = tuple[float, float]
ENOUGH = 1 - 1e-9  # a margin of 1, but for round-off
PEAK, CONTINUOUS, SPEED = "peak torque", "continuous torque", "top speed"
NEED_A_MOTOR = ("margin", "peak_margin", "continuous_margin", "speed_margin", "best_ratio")
# The numbers that a measure may name, with their units.
MEASURES = {
    **dict.fromkeys(NEED_A_MOTOR, "1"),
    **dict.fromkeys(("peak_torque", "rms_torque"), "N m"),
    **dict.fromkeys(("peak_speed", "mean_speed"), "rad/s"),
    **dict.fromkeys(("peak_power", "braking_power"), "W"),
    **dict.fromkeys(("inertia_ratio", "least_torque_ratio"), "1"),
}
_COLUMNS = {"duty": 3, "curves": 3, "margins_by_ratio": 4}


def motor_units(units: DisplayUnits | None = None) -> DisplayUnits:
    """Data sheets give speeds in rpm, whatever else is chosen."""
    return DisplayUnits({"rad/s": "rpm", "N m": units.of("N m")[0] if units else "N m"})


@dataclass(frozen=True, eq=False, repr=False)
class MotorCheck:
    """At the motor's shaft, in SI units. A margin is what the motor has over what it needs: 1 just does.

    The margins, and what follows from them, are None for a gearbox without a motor.
    """

    name: str
    ratio: float
    peak_torque: float  # inf if the speed jumps or friction jams
    rms_torque: float
    peak_speed: float
    mean_speed: float  # of its size
    peak_power: float
    braking_power: float  # the greatest that the motor takes in
    inertia_ratio: float | None  # the load's greatest over the rotor's; None without a rotor, and in statics
    least_torque_ratio: float | None  # this and best_ratio are 0 or inf if there is no end to the gain
    jump_time: float | None
    jam_time: float | None
    duty: Array  # rows of time, speed and torque, for drawing
    determined: bool = True
    is_static: bool = False
    has_impacts: bool = False  # anywhere in the run; the torques leave them out
    starts_at_speed: bool = False
    run_time: float | None = None
    cycle_time: float | None = None  # of a law of moves: all of them, or one cycle if they are periodic
    is_periodic: bool = False
    peak_margin: float | None = None
    continuous_margin: float | None = None
    speed_margin: float | None = None
    worst_time: float | None = None  # at which the peak margin is found
    peak_ratios: Range | None = None  # those that each limit allows by itself; None if it allows none
    continuous_ratios: Range | None = None
    speed_ratios: Range | None = None
    best_ratio: float | None = None  # at which the least margin is greatest
    curves: Array = field(default_factory=lambda: np.zeros((0, 3)))  # rows of speed, peak and continuous
    margins_by_ratio: Array = field(default_factory=lambda: np.zeros((0, 4)))  # a ratio and its three

    @property
    def _margins(self) -> dict[str, float]:
        margins = {PEAK: self.peak_margin, CONTINUOUS: self.continuous_margin, SPEED: self.speed_margin}
        return {limit: margin for limit, margin in margins.items() if margin is not None}

    @property
    def _ranges(self) -> dict[str, Range | None]:
        return {PEAK: self.peak_ratios, CONTINUOUS: self.continuous_ratios, SPEED: self.speed_ratios}

    @property
    def margin(self) -> float | None:
        """The least of the three."""
        return min(self._margins.values(), default=None)

    @property
    def will_do(self) -> bool | None:
        return None if self.margin is None else self.margin >= ENOUGH

    @property
    def ratios(self) -> Range | None:
        """The least and the greatest ratio that work; None if none does."""
        ranges = [allowed for allowed in self._ranges.values() if allowed]
        if len(ranges) < len(self._ranges):
            return None
        low, high = max(low for low, _ in ranges), min(high for _, high in ranges)
        return (low, high) if low <= high else None

    @property
    def excluded_by(self) -> tuple[str, ...]:
        """If no ratio works: the limits that allow none, or else the two that contradict each other."""
        if self.margin is None or self.ratios:
            return ()
        ranges = {limit: allowed for limit, allowed in self._ranges.items() if allowed}
        return tuple(limit for limit in self._ranges if limit not in ranges) or (
            max(ranges, key=lambda limit: ranges[limit][0]),
            min(ranges, key=lambda limit: ranges[limit][1]),
        )

    @property
    def is_cut_short(self) -> bool:
        """Whether the run ends before the drive's moves do."""
        return bool(self.run_time and self.cycle_time and self.run_time < ENOUGH * self.cycle_time)

    @property
    def _scope(self) -> str:
        """Sentences on how the run differs from the machine's whole cycle."""
        text = " That leaves out starting, since the run begins at speed." * self.starts_at_speed
        if not (self.run_time and self.cycle_time):
            return text
        cycles = self.run_time / self.cycle_time
        if self.is_cut_short:
            return (
                f"{text} That covers only {self.run_time:.6g} s of moves that take {self.cycle_time:.6g} s."
            )
        if self.is_periodic and not math.isclose(cycles, round(cycles)):
            return f"{text} The RMS torque is that of {cycles:.6g} cycles, not of whole ones."
        if not self.is_periodic and ENOUGH * cycles > 1:
            rest = self.run_time - self.cycle_time
            return f"{text} The RMS torque counts {rest:.6g} s of rest after the moves."
        return text

    @property
    def finding(self) -> str:
        """Whether the motor will do, and why not."""
        if self.margin is None:
            return f"'{self.name}' has a gearbox, but no motor to check."
        title = f"The motor of '{self.name}'"
        if self.jump_time is not None:
            jump = f"its speed jumps at {self.jump_time:.6g} s"
            return f"{title} will not do: {jump}, which takes an infinite torque."
        if self.jam_time is not None:
            return f"{title} will not do: static friction jams it at {self.jam_time:.6g} s."
        short = [f"{_margin_text(m)} on {limit}" for limit, m in self._margins.items() if m < ENOUGH]
        if short:
            text = f"{title} will not do: its margin is {listed(short)}, where 1 is needed."
        else:
            limit = min(self._margins, key=self._margins.__getitem__)
            scope = " for the static loads, without speed and inertia" * self.is_static
            text = f"{title} will do{scope}: its least margin is {_margin_text(self.margin)}, on {limit}."
        text += self._scope + " That leaves out the run's impacts." * self.has_impacts
        return text + " That rests on an effort that statics does not determine." * (not self.determined)

    @property
    def advice(self) -> str:
        """Which ratios work, or what excludes them all."""
        if self.jump_time is not None:
            return "Give the change of speed some time, with a move or a smoothstep."
        if self.jam_time is not None:
            return "Lessen the friction, or start from another pose."
        if self.margin is None:
            return "Give its drive a motor to get the margins."
        if self.is_cut_short and self.will_do:
            return f"Run it for {self.cycle_time:.6g} s to check them all."
        if self.ratios:
            best = f"; {self.best_ratio:.4g} is best" if 0 < (self.best_ratio or 0) < math.inf else ""
            return f"Ratios {_range_text(self.ratios)} work{best}."
        needs = [
            f"{limit} needs one {_range_text(allowed)}"
            if (allowed := self._ranges[limit])
            else f"{limit} allows none"
            for limit in self.excluded_by
        ]
        return f"No ratio works: {listed(needs)}. Choose a larger motor, or a gentler motion."

    def table(self, units: DisplayUnits | None = None) -> Table:
        """The figures as text."""
        shown, star = motor_units(units), "" if self.determined else "*"

        def amount(value: float, unit: str) -> str:
            return format_quantity(value, unit, units=shown) if math.isfinite(value) else "infinite"

        def margin(limit: str) -> str:
            return _margin_text(self._margins[limit]) if self._margins else ""

        rows = [
            ["Peak torque", amount(self.peak_torque, "N m") + star, margin(PEAK)],
            ["RMS torque", amount(self.rms_torque, "N m") + star, margin(CONTINUOUS)],
        ]
        if not self.is_static:
            floor = (1 - ENOUGH) * self.peak_power
            rows += [
                ["Peak speed", amount(self.peak_speed, "rad/s"), margin(SPEED)],
                ["Mean speed", amount(self.mean_speed, "rad/s"), ""],
                ["Peak power", amount(self.peak_power, "W") + star, ""],
                ["Braking power", format_quantity(self.braking_power, "W", floor=floor) + star, ""],
            ]
        if self.inertia_ratio is not None:
            rows.append(["Inertia ratio", format_number(self.inertia_ratio), ""])
        if self.least_torque_ratio and math.isfinite(self.least_torque_ratio):
            rows.append(["Ratio of least torque", format_number(self.least_torque_ratio), ""])
        width = 3 if self._margins else 2
        title = f"Motor of '{self.name}', at a ratio of {self.ratio:.6g}"
        return title, ["Quantity", "Needed", "Margin"][:width], [row[:width] for row in rows]

    def __str__(self) -> str:
        return f"{self.finding} {self.advice}"

    def __repr__(self) -> str:
        return f"<MotorCheck: {self}>"

    def to_json(self) -> dict[str, Any]:
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return values | {name: values[name].tolist() for name in _COLUMNS}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> MotorCheck:
        """Raises TypeError, ValueError or KeyError for damaged data."""
        given = [item for item in fields(cls) if item.name in data]
        return cls(**{item.name: _read(item.name, str(item.type), data[item.name]) for item in given})


def _read(name: str, declared: str, value: Any) -> Any:
    kind = declared.removesuffix(" | None")
    if value is None and kind != declared:
        return None
    if kind == "Array":
        return np.array(value, dtype=float).reshape(-1, _COLUMNS[name])
    if kind == "Range":
        low, high = map(float, value)
        return low, high
    return value.encode().decode() if kind == "str" else bool(value) if kind == "bool" else float(value)


def _margin_text(margin: float) -> str:
    """One that falls short never reads 1."""
    if math.isinf(margin):
        return "infinite"
    texts: Iterable[str] = (format_number(margin, digits) for digits in range(3, 12))
    return next(text for text in texts if margin >= ENOUGH or text != "1")


def _range_text(ratios: Range) -> str:
    """Its ends are rounded inwards, so that they work as they are printed."""
    low, high = ratios
    for digits in range(4, 12):
        least = float(Context(digits, ROUND_CEILING).create_decimal(low * ENOUGH))
        most = float(Context(digits, ROUND_FLOOR).create_decimal(high / ENOUGH))
        if least <= most:
            break
    if math.isinf(high):
        return f"from {least:.12g} up" if low else "of any size"
    return f"from {least:.12g} to {most:.12g}" if low else f"up to {most:.12g}"
