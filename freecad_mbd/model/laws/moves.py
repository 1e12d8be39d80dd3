"""Sequences of point-to-point moves and dwells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..parameters import Choice, Flag, Nested, Number, Record, Several, declare
from .expression import Expression, apply, less, minimum, piecewise, select, variable
from .move_profiles import PROFILES, RAMPED
from .piecewise import Pieces
from .written_unit import UnitName, factor_to_si

_DEFAULT_RAMP = 1 / 3  # gives a trapezoid its lowest peak power


@dataclass(frozen=True)
class Segment(Record):
    """One move, which starts where the one before it stopped, or a dwell."""

    noun = "segment"
    profile: str = declare(Choice(tuple(PROFILES)), "The shape of the move, or dwell.", positional=True)
    travel: float = declare(Number("rad or m"), "How far it goes; negative goes back.", 0.0)
    duration: float = declare(Number("s", least=1e-9), "How long it takes.")
    ramp: float | None = declare(
        Number(least=1e-6, most=0.5),
        "The share of the duration spent on speeding up, and again on slowing down; a third if absent.",
        None,
    )

    def check(self) -> None:
        if self.profile == "dwell" and self.travel:
            raise self.error("a dwell has no travel. Remove it, or choose another profile.")
        if self.ramp is not None and self.profile not in RAMPED:
            raise self.error(f"only {' and '.join(RAMPED)} have a ramp. Remove it.")


@dataclass(frozen=True)
class Moves(Record):
    """A law of time that starts at zero, runs through its segments, and then holds its last value."""

    noun = "moves"
    segments: tuple[Segment, ...] = declare(
        Several(Nested(Segment)), "The moves and dwells, in order.", positional=True
    )
    unit: str = declare(UnitName(), "The unit of the travels; SI and radians if empty.", "")
    cycles: float = declare(Number(least=1), "How many times the sequence runs.", 1.0)
    periodic: bool = declare(Flag(), "The sequence repeats without end.", False)

    def check(self) -> None:
        if not self.segments:
            raise self.error("give at least one segment.")
        if self.cycles % 1:
            raise self.error(f"cycles must be a whole number, not {self.cycles:g}.")
        if self.periodic and self.cycles != 1:
            raise self.error("give either cycles or periodic.")

    @property
    def duration(self) -> float:
        """In s: of all its cycles, or of one if it repeats without end."""
        return self.cycles * sum(segment.duration for segment in self.segments)

    def expression(self, unit: str | None) -> Expression:
        factor = factor_to_si(self.unit, unit, "travels")
        period = sum(segment.duration for segment in self.segments)
        advance = sum(segment.travel for segment in self.segments)
        time = variable("time")
        if not self.periodic:  # stopping the clock leaves no breakpoints after the last move
            time = minimum(time, self.cycles * period)
        if self.periodic or self.cycles > 1:
            cycle = apply("floor", time / period)
            law = advance * cycle + self._cycle(time - period * cycle)
        else:
            law = self._cycle(time)
        if not self.periodic:
            law = select(less(variable("time"), self.cycles * period), law, self.cycles * advance)
        return factor * select(less(variable("time"), 0), 0, law)

    def _cycle(self, time: Expression) -> Expression:
        """One pass. The first and last stages reach beyond it, where rounding can put a repeat's time."""
        knots, polynomials, amplitudes, phases = [], [], [], []
        start = position = 0.0
        for segment in self.segments:
            share = 0.0
            for stage in PROFILES[segment.profile](segment.ramp or _DEFAULT_RAMP):
                row = np.zeros(8)
                row[: len(stage.polynomial)] = stage.polynomial
                row *= segment.travel * segment.duration ** -np.arange(8.0)
                row[0] += position
                knots.append(start + share * segment.duration)
                polynomials.append(row)
                amplitudes.append([segment.travel * stage.amplitude])
                phases.append([stage.phase, stage.rate / segment.duration])
                share += stage.length
            start += segment.duration
            position += segment.travel
        polynomial, amplitude, phase = (
            piecewise(Pieces(knots, [rows[0], *rows], separate=True), time)
            for rows in (polynomials, amplitudes, phases)
        )
        return polynomial + amplitude * apply("sin", phase)
