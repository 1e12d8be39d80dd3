"""How accurate a run is, as a second, finer solve shows."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..spatial import Array
from .summary import Summary
from .trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Accuracy:
    errors: Array  # the largest of each column
    size: float  # of the mechanism, m
    trusted_until: float | None  # the time from which the two solves part, if they do

    def doubts(self) -> list[str]:
        if self.trusted_until is None:
            return []
        return [
            f"The motion cannot be trusted after {self.trusted_until:.4g} s: a finer solve takes another "
            "course from there. A tighter tolerance puts that off, but a chaotic motion always comes to it."
        ]

    def describe(self, result: Trajectory, summary: Summary) -> str:
        """The largest errors of positions, angles and loads, as the end of a sentence."""
        columns = result.channel_index.columns

        def worst(chosen: list[int]) -> float:
            return float(self.errors[chosen].max(initial=0.0))

        places = [body.column + axis for body in result.bodies.values() for axis in range(3)]
        angles = [column for name, (column, unit) in columns.items() if unit == "rad" and ".position" in name]
        parts = [f"positions to {worst(places):.2g} m"] + [f"angles to {worst(angles):.2g} rad"] * bool(
            angles
        )
        error = load = 0.0
        for name, found in summary.statistics.items():
            arm = {"N": 1.0, "N m": self.size}.get(found.unit)
            is_local = not name.startswith("ground.")  # whose moment grows with the distance from the origin
            if arm and is_local and math.isfinite(found.peak.value):
                error, load = (
                    max(error, worst([columns[name][0]]) / arm),
                    max(load, abs(found.peak.value) / arm),
                )
        if load > 0:
            parts.append(f"loads to {error / load:.2g} of the largest")
        return f"{', '.join(parts)}, by a second, finer solve"
