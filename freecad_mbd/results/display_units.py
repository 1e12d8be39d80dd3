"""Showing a result in other units than SI."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..spatial import Array
from ..units.formatting import DisplayUnits
from .summary import Summary
from .trajectory import Trajectory

TIME = "time"


def column_in(units: DisplayUnits, result: Trajectory, channel: str) -> tuple[Array, str]:
    """The values and the unit of a channel, or of TIME."""
    unit, factor = units.of("s" if channel == TIME else result.unit(channel))
    return factor * (result.time if channel == TIME else result[channel]), unit


def table_in(units: DisplayUnits, result: Trajectory, channels: Sequence[str]) -> tuple[list[str], Array]:
    """The headings and the rows of the time and some channels."""
    columns = {name: column_in(units, result, name) for name in (TIME, *channels)}
    headings = [f"{name} [{unit}]" for name, (_, unit) in columns.items()]
    return headings, np.column_stack([values for values, _ in columns.values()]) + 0.0


def summary_in(units: DisplayUnits, summary: Summary) -> Summary:
    """A copy with its values converted. Its times stay in seconds."""
    statistics = {}
    for name, old in summary.statistics.items():
        unit, k = units.of(old.unit)
        statistics[name] = old._replace(
            min=k * old.min, max=k * old.max, mean=k * old.mean, rms=k * old.rms, unit=unit
        )
    return Summary(statistics, summary.drives, summary.joints)
