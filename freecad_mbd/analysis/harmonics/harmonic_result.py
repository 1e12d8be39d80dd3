"""The answer of `harmonics`, and its text."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError, counted
from ...results.channel_names import Channels
from ...results.summary import Table
from ...results.text_report import table_lines, warning_lines
from ...spatial import Array, ComplexArray
from ...units.formatting import SI, DisplayUnits, format_number

LEAST_SHOWN = 1e-6  # as a share of a channel's largest harmonic


@dataclass(frozen=True, eq=False)
class Harmonics:
    """Over the run's last cycle, a channel is the sum of amplitude * cos(order * angle + phase).

    The angle is the position of `joint` at its mean speed, or else 2 pi t / period. Order 0 is the mean.
    """

    joint: str | None
    turns: int  # of the angle in one cycle; the orders go in steps of 1 / turns
    start: float  # of the cycle, s
    end: float
    orders: Array
    table: ComplexArray  # amplitude * exp(i phase), by order and channel
    rest: Array  # for each channel: the amplitude of one wave that is as strong as all higher orders
    channel_index: Channels
    noise: Array  # for each channel: a smaller amplitude is round-off
    warnings: list[str]

    @property
    def channels(self) -> dict[str, str]:
        """The unit of each channel."""
        return {name: unit for name, (_, unit) in self.channel_index.columns.items()}

    @property
    def frequencies(self) -> Array:
        """Of each order at the cycle's mean speed, Hz."""
        return self.orders * self.turns / (self.end - self.start)

    def __getitem__(self, channel: str) -> ComplexArray:
        """amplitude * exp(i phase) for each of the `orders`."""
        return self.table[:, self.channel_index.column(channel)].copy()

    def _coefficient(self, channel: str, order: float) -> complex:
        for index in np.flatnonzero(np.isclose(self.orders, order, rtol=0, atol=1e-3)):
            return complex(self[channel][index])
        raise InputError(
            f"There is no order {order}. They go up to {self.orders[-1]:g} in steps of {self.orders[1]:g}."
        )

    def amplitude(self, channel: str, order: float) -> float:
        return abs(self._coefficient(channel, order))

    def phase(self, channel: str, order: float) -> float:
        """In rad, from -pi to pi."""
        return float(np.angle(self._coefficient(channel, order)))

    def mean(self, channel: str) -> float:
        return self._coefficient(channel, 0).real

    @property
    def headline(self) -> str:
        rate = self.frequencies[self.turns]
        if self.joint is None:
            return f"Harmonics of {format_number(rate, 6)} Hz"
        return f"Orders of '{self.joint}' at {format_number(60 * rate, 6)} rpm"

    def notes(self) -> list[str]:
        cycle = counted(self.turns, "period" if self.joint is None else "turn").removeprefix("1 ")
        angle = "2 pi t / period" if self.joint is None else f"that of '{self.joint}' at its mean speed"
        notes = [
            f"Over the last {cycle}, from {self.start:.6g} to {self.end:.6g} s, each channel is the sum of "
            f"amplitude * cos(order * angle + phase), where the angle is {angle}. Order 0 is the mean."
        ]
        if any(name.startswith("ground.moment") for name in self.channels):
            notes[0] += " Moments on the ground are about the origin."
        sizes = abs(self.table)
        listed = np.max([sizes[1:].max(axis=0), LEAST_SHOWN * sizes[0], self.noise], axis=0)
        if higher := [name for name, more in zip(self.channels, self.rest > listed, strict=True) if more]:
            notes.append(
                f"The orders above {self.orders[-1]:g} outweigh any listed one in: {', '.join(higher)}."
            )
        if still := [name for name in self.channels if not self._shown(name) and name not in higher]:
            notes.append(f"Zero throughout: {', '.join(still)}.")
        return notes

    def _shown(self, channel: str) -> list[int]:
        sizes = abs(self[channel])
        least = max(LEAST_SHOWN * sizes[1:].max(), self.noise[self.channel_index.column(channel)])
        return np.flatnonzero(sizes > least).tolist()

    def tables(self, units: DisplayUnits = SI) -> list[Table]:
        """One for each channel, without the orders that are zero."""
        tables = []
        for name, si in self.channels.items():
            (unit, factor), rows, own = units.of(si), [], self[name]
            for i in self._shown(name):
                phase = round(math.degrees(np.angle(own[i])), 1) + 0.0
                size = f"{factor * (abs(own[i]) if i else own[i].real):.6g}"
                angle = f"{180.0 if phase == -180 else phase:.1f}" if i else ""
                rows.append([f"{self.orders[i]:.4g}", f"{self.frequencies[i]:.6g}", size, angle])
            if rows:
                tables.append((name, ["Order", "Hz", f"Amplitude, {unit}", "Phase, deg"], rows))
        return tables

    def to_json(self) -> dict[str, Any]:
        channels = {
            name: {
                "unit": unit,
                "mean": self.mean(name),
                "amplitudes": abs(self[name]).tolist(),
                "phases": np.angle(self[name]).tolist(),
            }
            for name, unit in self.channels.items()
        }
        cycle = {name: getattr(self, name) for name in ("joint", "turns", "start", "end")}
        spectrum = {"orders": self.orders.tolist(), "frequencies": self.frequencies.tolist()}
        return cycle | spectrum | {"channels": channels, "warnings": self.warnings}

    def __str__(self) -> str:
        return "\n".join(
            [self.headline, *self.notes(), *table_lines(self.tables()), *warning_lines(self.warnings)]
        )

    def __repr__(self) -> str:
        return f"<{self.headline}: {counted(len(self.channels), 'channel')}>"
