"""The times of a result's events and peaks, with their descriptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD

from ...results.display_units import summary_in
from ...units.formatting import DisplayUnits

if TYPE_CHECKING:
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_MOST_EVENTS = 500
ROUND_OFF = 1e-12  # in SI units; a load or a speed below this counts as zero


def event_instants(result: Result) -> list[tuple[float, str]]:
    return [(e.time, f"{e.time:.5g} s  {e.name}: {e.what}") for e in result.events[:_MOST_EVENTS]]


def peak_instants(result: Result, units: DisplayUnits) -> list[tuple[float, str]]:
    """The peaks of each drive's effort and power, of each joint's radial load, and of flexible parts."""
    summary = summary_in(units, result.summary)
    names = [drive[key] for drive in summary.drives.values() for key in ("effort", "power") if key in drive]
    names += [loads["radial"].removesuffix(".radial") for loads in summary.joints.values()]
    names += [f"{name}.{quantity}" for name, own in result.flexible.items() for quantity in own.peaks]
    instants = []
    for name in names:
        statistics = summary.statistics.get(name)
        if statistics and abs(statistics.peak.value) > ROUND_OFF:
            text = translate("Multibody", "Peak of {}: {:.5g} {}")
            instants.append((statistics.peak.time, text.format(name, statistics.peak.value, statistics.unit)))
    return instants
