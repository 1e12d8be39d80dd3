"""Laws of time, which MJCF does not have, as sums of joints: a clock, and oscillators for cosines and sines.

Each is a hidden hinge with so much armature that the mechanism cannot disturb it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....model.laws import Expression
from ....model.parameters import Element
from ....spatial import Array
from ..xml_text import Tag, add
from .document import Document

HEAVIER = 1e13  # than the mechanism
_EXACT, _CLOSE = 1e-10, 2e-5  # errors, as shares of a law's range
_WAVE_COUNTS = 8, 16, 32, 64, 128
_SAMPLES = 2001
_Wave = tuple[str, float]  # "cos" or "sin", and the frequency in rad/s


class Signal(NamedTuple):
    """A polynomial in time, lowest power first, and the amplitudes of waves."""

    powers: list[float]
    waves: dict[_Wave, float]
    error: float  # as a share of the range


class Signals:
    def __init__(self, document: Document) -> None:
        self._document, self._end = document, document.model.end_time
        self._joints: dict[_Wave, str] = {}
        self.starts: dict[Tag, tuple[float, float]] = {}  # each joint's position and velocity
        model = document.model
        self.armature = (
            HEAVIER * max(1.0, sum(body.mass for body in model.bodies)) * max(1.0, document.size) ** 2
        )

    def of_law(self, law: Expression, degree: int, owner: Element) -> Signal:
        """Exact for a polynomial up to `degree` plus sines, and else fitted until the run's end."""
        times = 3 * self._end * np.random.default_rng(0).random(_SAMPLES)
        waves = [(kind, rate) for rate in _frequencies(law) for kind in ("cos", "sin")]
        values = law(times)
        if np.isfinite(values).all() and (signal := _fitted(times, values, degree, waves)).error < _EXACT:
            self._document.paces += [rate for _, rate in signal.waves]
            return signal
        return self.of_function(law, owner)

    def of_function(self, function: Callable[[Array], Array], owner: Element) -> Signal:
        times = np.linspace(0, self._end, _SAMPLES)
        if not np.isfinite(values := function(times)).all():
            raise owner.error(
                f"its law has no value at {times[np.isfinite(values).argmin()]:g} s. Correct it."
            )
        for count in _WAVE_COUNTS:
            # The line and the quarter wave take up the slopes at the two ends, which the cosines lack.
            waves = [("cos", k * math.pi / self._end) for k in (0.5, *range(1, count))]
            if (signal := _fitted(times, values, 1, waves)).error < _CLOSE:
                break
        # Each wave costs MuJoCo a freedom, so those go that hardly count.
        waves = sorted(signal.waves, key=lambda wave: abs(signal.waves[wave]))
        shares = np.cumsum([abs(signal.waves[wave]) for wave in waves]) / (np.ptp(values) or 1.0)
        signal = _fitted(times, values, 1, sorted(waves[np.searchsorted(shares, _CLOSE) :]))
        text = f"its law is a series of cosines that holds until {self._end:g} s"
        self._document.ledger.note(owner, f"{text}, to {signal.error:.0e} of its range.")
        return signal

    def terms(self, signal: Signal, factor: float = 1.0) -> dict[str, float]:
        """The joints that give a signal's waves."""
        return {self._joint(wave): factor * amplitude for wave, amplitude in signal.waves.items()}

    def linear_terms(self, signal: Signal, factor: float = 1.0) -> dict[str, float]:
        """Those that give all but the constant of a signal of the first degree."""
        return self.terms(signal, factor) | (
            {self.clock: factor * signal.powers[1]} if signal.powers[1] else {}
        )

    @property
    def clock(self) -> str:
        return self._joint(("time", 0.0))

    @property
    def one(self) -> str:
        return self._joint(("cos", 0.0))

    def _joint(self, wave: _Wave) -> str:
        if wave not in self._joints:
            document, (kind, rate) = self._document, wave
            name = f"{kind}({rate:.6g} t)" if kind != "time" else kind
            body = document.named(document.sections["worldbody"], "body", "body", name)
            add(body, "inertial", pos=(0, 0, 0), mass=1e-12, diaginertia=(1e-12,) * 3)
            start = (1.0, 0.0) if kind == "cos" else (0.0, rate or 1.0)
            spring = {"stiffness": self.armature * rate**2 or None, "ref": start[0] or None}
            tag = document.named(
                body, "joint", "joint", name, type="hinge", armature=self.armature, group=5, **spring
            )
            self._joints[wave], self.starts[tag] = tag.attrib["name"], start
        return self._joints[wave]

    @property
    def fastest(self) -> float:
        return max((rate for _, rate in self._joints), default=0.0)


def _frequencies(law: Expression) -> list[float]:
    """Of the sines and cosines in a law whose angles grow evenly, and of their squares."""
    rates = [node.operands[0].derivative().value for node in law.nodes() if node.operation in ("sin", "cos")]
    return sorted({multiple * abs(rate) for rate in rates if rate for multiple in (1, 2)})


def _fitted(times: Array, values: Array, degree: int, waves: list[_Wave]) -> Signal:
    span = times.max()
    basis = np.column_stack(
        [(times / span) ** power for power in range(degree + 1)]
        + [getattr(np, kind)(rate * times) for kind, rate in waves]
    )
    scale = float(np.ptp(values) or abs(values).max() or 1.0)
    factors = np.linalg.lstsq(basis, values, rcond=None)[0]
    kept = abs(factors) > _EXACT * scale
    factors[~kept] = 0.0
    factors[kept] = np.linalg.lstsq(basis[:, kept], values, rcond=None)[0]
    error = float(abs(basis @ factors - values).max() / scale)
    powers = (factors[: degree + 1] / span ** np.arange(degree + 1)).tolist()
    return Signal(
        powers, {w: a for w, a in zip(waves, factors[degree + 1 :].tolist(), strict=True) if a}, error
    )
