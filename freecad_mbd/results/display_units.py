"""Showing a result in other units than SI."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..model.laws.tokens import read_unit
from .summary import Summary

if TYPE_CHECKING:
    from .result import Result

TIME = "time"


class DisplayUnits:
    """Units chosen by the SI unit that each replaces, as in {"m": "mm", "rad/s": "rpm"}."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        if not isinstance(chosen, Mapping | None):
            raise InputError(f'Give units as a dictionary such as {{"m": "mm"}}, not {chosen!r:.60}.')
        self._chosen = {si: (shown, _factor(si, shown)) for si, shown in (chosen or {}).items()}

    def of(self, unit: str) -> tuple[str, float]:
        """The unit to show for an SI unit, and the factor that converts to it."""
        return self._chosen.get(unit, (unit, 1.0))

    def column(self, result: Result, channel: str) -> tuple[NDArray[np.float64], str]:
        """The values and the unit of a channel, or of TIME."""
        unit, factor = self.of("s" if channel == TIME else result._channels.unit(channel))
        return factor * (result.time if channel == TIME else result[channel]), unit

    def table(self, result: Result, channels: Sequence[str]) -> tuple[list[str], NDArray[np.float64]]:
        """The headings and the rows of the time and some channels."""
        columns = {name: self.column(result, name) for name in (TIME, *channels)}
        headings = [f"{name} [{unit}]" for name, (_, unit) in columns.items()]
        return headings, np.column_stack([values for values, _ in columns.values()]) + 0.0

    def summary(self, summary: Summary) -> Summary:
        """A copy with its values converted. Its times stay in seconds."""
        statistics = {}
        for name, old in summary.statistics.items():
            unit, k = self.of(old.unit)
            statistics[name] = old._replace(
                min=k * old.min, max=k * old.max, mean=k * old.mean, rms=k * old.rms, unit=unit
            )
        return Summary(statistics, summary.drives, summary.joints)


def _factor(si: str, shown: str) -> float:
    try:
        old, new = read_unit(str(si)), read_unit(str(shown))
    except InputError as error:
        raise InputError(f"Cannot show '{si}' as '{shown}': {error}") from None
    if old.factor != 1:
        raise InputError(f"Results are in SI units, and '{si}' is not one. Write it as in {{'m': 'mm'}}.")
    if not old.fits_exactly(new):
        raise InputError(f"Cannot show '{si}' as '{shown}': one is {old}, the other {new}.")
    return 1 / new.factor
