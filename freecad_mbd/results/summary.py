"""The answers of a run: peaks and RMS values, by channel, by drive and by joint."""

from __future__ import annotations

from collections import UserDict
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..spatial import Array

Table = tuple[str, list[str], list[list[str]]]  # title, headings, rows
JOINT_LOADS = {"radial": "force.radial", "axial": "force.axial", "moment": "moment.radial"}
ALIKE = 1e-6  # extremes whose sizes differ by a smaller share of the range are equally large
ROUND_OFF = 1e-9  # as a share of the largest peak of the same drive or joint


class Peak(NamedTuple):
    value: float
    time: float


class Statistics(NamedTuple):
    """Of one channel over the whole solution."""

    min: float
    min_time: float
    max: float
    max_time: float
    mean: float
    rms: float
    unit: str
    determined: bool

    @property
    def peak(self) -> Peak:
        """The extreme of greater size; the earlier one if they are alike."""
        low, high = Peak(self.min, self.min_time), Peak(self.max, self.max_time)
        if abs(self.max + self.min) <= ALIKE * (self.max - self.min):
            return min(low, high, key=lambda peak: peak.time)
        return max(low, high, key=lambda peak: abs(peak.value))


def sample_figures(times: Array, values: Array) -> list[float]:
    """The numbers of `Statistics`, from samples alone."""
    weights = np.convolve(np.diff(times), [0.5, 0.5]) if times[-1] > times[0] else None
    low, high = values.argmin(), values.argmax()
    mean, square = np.average([values, values**2], axis=1, weights=weights)
    return list(map(float, (values[low], times[low], values[high], times[high], mean, np.sqrt(square))))


Deferrable = Statistics | Callable[[], Statistics]


class DeferredStatistics(UserDict[str, Any]):
    """By channel. One that is given as a function is worked out when it is first read."""

    def __getitem__(self, channel: str) -> Statistics:
        if callable(found := self.data[channel]):
            found = self.data[channel] = found()
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


@dataclass
class Summary:
    """`drives[name][quantity]` and `joints[name][load]` name the channels that `statistics` describes."""

    statistics: MutableMapping[str, Statistics] = field(default_factory=dict)
    drives: dict[str, dict[str, str]] = field(default_factory=dict)
    joints: dict[str, dict[str, str]] = field(default_factory=dict)

    def add(self, further: Mapping[str, Deferrable]) -> None:
        """Add to the statistics, or replace some."""
        if further:
            self.statistics = DeferredStatistics({**self.statistics, **further})

    def of(self, channel: str) -> Statistics:
        if channel not in self.statistics:
            raise InputError(f"There is no summary of '{channel}', since the run stopped before it had one.")
        return self.statistics[channel]

    @property
    def cables(self) -> dict[str, dict[str, str]]:
        """As `drives`. Only a cable has both a slack and a tension."""
        names = (channel.removesuffix(".slack") for channel in self.statistics if channel.endswith(".slack"))
        return {
            name: {quantity: f"{name}.{quantity}" for quantity in ("tension", "speed", "slack")}
            for name in names
            if f"{name}.tension" in self.statistics
        }

    def groups(self) -> list[dict[str, dict[str, str]]]:
        """The channels of each of the `tables`."""
        return [group for group in (self.drives, self.joints, self.cables) if group]

    def tables(self) -> list[Table]:
        """The drives, joint loads and cables as text. A star marks a value that statics leaves open."""
        tables = []
        for title, owner, groups in (
            ("Drives", "Drive", self.drives),
            ("Joint loads", "Joint", self.joints),
            ("Cables", "Cable", self.cables),
        ):
            if groups and self.statistics:
                rows = [row for name, channels in groups.items() for row in self._rows(name, channels)]
                tables.append((title, [owner, "Quantity", "Peak", "At, s", "RMS", "Unit"], rows))
        return tables

    def _rows(self, name: str, channels: dict[str, str]) -> list[list[str]]:
        largest = max(abs(self.of(channel).peak.value) for channel in channels.values())
        rows = []
        for quantity, channel in channels.items():
            statistics = self.of(channel)
            (peak, time), star = statistics.peak, "" if statistics.determined else "*"
            values = [f"{peak + 0.0:.5g}{star}", f"{time:.5g}", f"{statistics.rms:.5g}{star}"]
            if abs(peak) <= ROUND_OFF * largest and quantity != "inertia":
                values = [f"0{star}", "", f"0{star}"]
            rows.append([name, quantity, *values, statistics.unit])
        return rows
