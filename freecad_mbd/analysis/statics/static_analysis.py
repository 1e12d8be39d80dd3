"""The static analysis: an EquilibriumPath made into a Result."""

from __future__ import annotations

import math
from collections.abc import Callable

from ...engine.failures import EARLY, Failure
from ...engine.flexible.among_solids import touch_message
from ...engine.result_builder import new_result
from ...engine.solid_statics import Slots
from ...engine.static_solid_results import add_solids
from ...engine.statistics import StatisticsRecorder
from ...engine.system import System
from ...errors import Cancelled, InputError
from ...model import Model
from ...results.channel_names import Channels, Quantities
from ...results.result import Result
from ...results.summary import Summary
from ...spatial import Array
from .equilibrium_path import WAYS, EquilibriumPath
from .load_stepping import LoadStepping

LARGEST_IMBALANCE = 1e-6


def effort_channel(effort: str, suffix: str, way: str) -> str:
    """The channel for one of WAYS, from that of a drive's effort, which ends in the freedom's `suffix`."""
    return f"{effort.removesuffix(suffix)}_{way}{suffix}"


def _add_channels(path: EquilibriumPath) -> dict[str, dict[str, str]]:
    """Name the path's own columns. Returns each drive's effort channels."""
    system, efforts = path.system, {}
    names = {column: name for name, (column, _) in system.channels.columns.items()}
    for index, drive in enumerate(system.drives):
        effort = names[path.statics.effort_columns[drive.freedom]]
        efforts[drive.name] = {"effort": effort}
        if path.two_way_drives:
            owner, unit = effort.removesuffix(f".effort{drive.suffix}"), system.channels.unit(effort)
            quantities = Quantities((effort_channel("effort", "", way) + drive.suffix, unit) for way in WAYS)
            system.channels.add(owner, [(system.columns.count + 2 * index, quantities)])
            efforts[drive.name] |= {way: effort_channel(effort, drive.suffix, way) for way in WAYS}
    return efforts


def solve_statics(
    model: Model,
    system: System,
    times: Array,
    report: Callable[[float], None],
    keep: Callable[[Channels], list[int]] | None,
    least_panels: int,
    slots: Slots | None,
) -> tuple[Result, StatisticsRecorder, Array]:
    """`system` is that of the model `at_rest`. `keep` chooses the columns whose panels are kept.

    Also returns the samples in the system's own columns, which with solids are not the result's.
    """
    end = float(times[-1]) or model.end_time
    path = EquilibriumPath(model, system, end, slots)
    efforts = _add_channels(path)
    recorder = StatisticsRecorder(system, keep(system.channels) if keep else (), path.column_count)
    stepping = LoadStepping(path, recorder, times, end / least_panels, report)
    stopped: Exception | None = None
    try:
        stepping.run()
    except (Failure, Cancelled) as error:
        stopped = error
    if isinstance(stopped, Failure) and stopped.is_conflict and system.time < EARLY * end:
        raise InputError(str(stopped))
    result = new_result(system, "static", times[: stepping.count], stepping.table[: stepping.count], path.log)
    frictions = any(".friction_limit" in name for name in result.undetermined)
    for channels in efforts.values():
        if frictions or channels["effort"] in result.undetermined:
            result.undetermined += [channels[way] for way in WAYS if way in channels]
    if slots:
        add_solids(result, system, slots, path.solid_points)
    result.message, result.energy_error = str(stopped or ""), path.imbalance
    if result.success and (text := touch_message(model, result.solids.found)):
        result.message = f"In some poses {text}"
    if result.success and not path.imbalance <= LARGEST_IMBALANCE:
        result.message = (
            f"The loads do not balance: {path.imbalance:.2g} of them is left. Look for a law that jumps."
        )
    if isinstance(stopped, Cancelled):
        raise Cancelled(result.message, result)
    return result, recorder, stepping.table[: stepping.count]


def static_summary(summary: Summary, own_channels: set[str]) -> Summary:
    """A drive has no speed here, but may have an effort for each way. One that jams is left out."""
    summary.statistics = {name: own for name, own in summary.statistics.items() if name in own_channels}
    for drive, channels in summary.drives.items():
        before, _, after = channels["effort"].rpartition(".effort")
        names = {"effort": channels["effort"]} | {way: f"{before}.effort_{way}{after}" for way in WAYS}
        summary.drives[drive] = {
            quantity: name
            for quantity, name in names.items()
            if name in summary.statistics and math.isfinite(summary.of(name).rms)
        }
    return summary
