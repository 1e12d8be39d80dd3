"""The frequency response from one input to one output."""

from __future__ import annotations

from typing import NamedTuple

from ..spatial import Array


class Bode(NamedTuple):
    input: str
    output: str
    unit: str  # of the gain
    frequencies: Array  # Hz
    gains: Array
    phases: Array  # rad, without jumps of a whole turn
