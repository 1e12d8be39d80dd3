"""`harmonics`: a Model or a Result in, the Fourier series of channels over a cycle out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...engine.flexible.flexible_results import extreme_of
from ...engine.mesh_play import topology_for
from ...engine.panel_polynomials import NODE_SHARES
from ...engine.statistics import Panels
from ...engine.system import System
from ...engine.tool_paths import with_paths_solved
from ...errors import InputError, counted, prefixed, quoted
from ...model import Model
from ...model.laws.periods import MOST_TURNS, PROBE_SHARES
from ...model.parameters import Number
from ...results.channel_names import Channels
from ...results.event_log import IMPACTS
from ...results.result import Result
from ...spatial import Array
from ..simulation import Progress, job_for, simulate_with_panels
from .cycles import SHORTFALL, NoCycle, Shaft, period_of_laws, shafts, turns_of_laws
from .harmonic_result import Harmonics
from .phases import PhasedRun

ON_GROUND = tuple(f"ground.{load}.{axis}" for load in ("force", "moment") for axis in "xyz")
USUAL_ORDERS, MOST_ORDERS = 8, 200
NOTABLE = 0.01  # as a share of a channel's largest harmonic: a smaller one brings no more orders
STEADY = 1e-3  # as a share of the channels' range: cycles that differ by less repeat
ROUND_OFF = 1e-9  # as a share of the largest load, or of the largest channel of the same unit


def harmonics(
    source: Model | Result,
    channels: Sequence[str] | str | None = None,
    *,
    joint: str | None = None,
    period: float | None = None,
    orders: int | None = None,
    end: float | None = None,
    tolerance: float | None = None,
    analysis: str | None = None,
    progress: Progress | None = None,
) -> Harmonics:
    """The harmonics of channels up to the order `orders`; by default, those of the loads on the ground.

    Without `orders` they go up to 8, and further if they rise again there, as with a faster shaft.
    They are taken over the run's last cycle, as orders of the turning `joint`, or of a `period` in seconds.
    With neither, the drives and laws tell the cycle. The other settings are those of `simulate`. A Result
    is solved again, since its samples may be too far apart. Raises InputError if there is no cycle.
    """
    sampled, model = (source, source.model) if isinstance(source, Result) else (None, source)
    if model is None or (sampled and not len(sampled.time)):
        raise InputError("The result holds no model to solve again, or no samples. Give the model instead.")
    if sampled:
        end, analysis = end or float(sampled.time[-1]) or None, analysis or sampled.analysis
    job = job_for(model, end, None, tolerance, analysis, progress)
    model = with_paths_solved(model, job.end)
    _check(joint, period, orders)
    system = System(model, compiled=False, topology=topology_for(model, job.analysis))
    names = [channels] if isinstance(channels, str) else channels or ON_GROUND
    _refuse_extremes(model, names)
    names = list(dict.fromkeys(map(system.channels.resolve, names)))
    turning = shafts(system, joint) if period is None else []
    is_period_given = period is not None
    if joint is None and period is None:
        period = period_of_laws(system, job.end, job.model.paths)
    if period and period * (1 - SHORTFALL) > job.end:
        lack, period = (
            f"The period is {period:.6g} s, but the run ends at {job.end:.6g} s. Run it for longer.",
            None,
        )
    else:
        lack = ""
    if sampled and sampled.time[-1] == job.end:  # its samples may show that there is nothing to solve for
        travel = max((np.ptp(sampled[shaft.channel]) for shaft in turning), default=0.0)
        turning = turning if travel > math.tau * (1 - SHORTFALL) else []
    if not (turning or period):
        raise _no_cycle(joint, lack)

    # A law may read another shaft than the one that is named.
    watched = list(dict.fromkeys([*turning, *shafts(system, None)])) if joint else turning
    kept = [*names, *(shaft.channel for shaft in watched)]
    job = replace(job, times=np.array([0.0, job.end]))
    result, panels = simulate_with_panels(job, lambda found: [found.column(name) for name in kept])
    run, shaft = _choose_phase(panels, len(names), turning, period)
    if run is None:
        raise _no_cycle(joint, lack)
    angles = {own: panels.values[:, :, i].ravel() for i, own in enumerate(watched, start=len(names))}
    least = turns_of_laws(system, shaft, angles) if shaft else 1
    if shaft and run.turns < least * (1 - SHORTFALL):
        raise NoCycle(
            f"The loads repeat every {least} turns of '{shaft.name}', but it makes only {run.turns:.4g} in a "
            "row. Run it for longer."
        )
    index = Channels(
        {name: (i, result.unit(name)) for i, name in enumerate(names)}, result.channel_index.aliases
    )
    ranges, noise = _scales(result, panels, index, system.length)
    # Dwells look alike, so several periods count as a cycle only if the run has a further one to compare.
    most = MOST_TURNS if shaft else 1 if is_period_given else min(MOST_TURNS, int(run.turns + SHORTFALL) - 1)
    scales = np.maximum(ranges, noise / STEADY)
    turns, change = _cycle_turns(run, least, most, scales)
    orders = orders or _orders_needed(run, turns, STEADY * scales)
    start, multiples = run.time_at(math.tau * turns), np.arange(orders * turns + 1) / turns
    warnings = _warnings(result, names, start, change)
    table, rest = run.coefficients(turns, multiples)
    return Harmonics(
        shaft and shaft.name, turns, start, job.end, multiples, table, rest, index, noise, warnings
    )


def _refuse_extremes(model: Model, channels: Sequence[str]) -> None:
    for name in channels:
        if extreme_of(model, name):
            raise InputError(
                f"'{name}' is the greatest in the whole part, whose place moves, so it has no harmonics. "
                "Take those of a probe on the part, or of the loads of its joints."
            )


def _orders_needed(run: PhasedRun, turns: int, least: Array) -> int:
    """The usual ones, or up to the last that outgrows their upper half and each channel's `least`."""
    multiples, usual = np.arange(MOST_ORDERS * turns + 1) / turns, USUAL_ORDERS * turns
    table, rest = run.coefficients(turns, multiples[: usual + 1])
    sizes = abs(table)
    tail, notable = sizes[usual // 2 + 1 :].max(axis=0), NOTABLE * sizes[1:].max(axis=0)
    bar = np.max([(1 + NOTABLE) * tail, notable, least, SHORTFALL * sizes[0]], axis=0)
    if (rest <= bar).all():
        return USUAL_ORDERS
    stands_out = (abs(run.coefficients(turns, multiples)[0]) > bar).any(axis=1)
    return math.ceil(multiples[stands_out].max(initial=USUAL_ORDERS))


def _check(joint: object, period: object, orders: object) -> None:
    if joint is not None and not isinstance(joint, str):
        raise InputError(f"Give the joint by its name, not as {joint!r:.60}.")
    if period is not None:
        if joint is not None:
            raise InputError("Both a joint and a period would set the cycle. Give only one of them.")
        with prefixed("The period"):
            Number("s", least=0, nonzero=True).clean(period)
    if orders is not None and not (isinstance(orders, int | np.integer) and 1 <= orders <= MOST_ORDERS):
        raise InputError(f"orders must be a whole number from 1 to {MOST_ORDERS}, not {orders!r:.60}.")


def _no_cycle(joint: str | None, lack: str) -> NoCycle:
    if joint is not None:
        return NoCycle(
            f"Joint '{joint}' does not end the run with a whole turn, so there is no cycle. "
            "Run it for longer, or give a period."
        )
    return NoCycle(
        lack
        or "There is no cycle: no joint ends the run with a whole turn, and no drive or force repeats in "
        "time. Run it for longer, or give a period."
    )


def _choose_phase(
    panels: Panels, count: int, turning: list[Shaft], period: float | None
) -> tuple[PhasedRun | None, Shaft | None]:
    """An input that turns, or else the period, or else any shaft that turns. `count` channels come first."""
    for column, shaft in enumerate(turning, start=count):
        if shaft.is_input or not period:
            run = PhasedRun(panels, panels.values[:, :, column], count)
            if run.turns >= 1 - SHORTFALL:
                return run, shaft
    if not period:
        return None, None
    times = panels.starts[:, None] + panels.widths[:, None] * NODE_SHARES
    return PhasedRun(panels, math.tau / period * times, count), None


def _scales(result: Result, panels: Panels, index: Channels, length: float) -> tuple[Array, Array]:
    """For each channel: the largest range among those of its unit, and its round-off."""
    units = [unit for _, unit in index.columns.values()]
    values, alike = panels.values[:, :, : len(units)], np.equal.outer(np.array(units, object), units)
    ranges, peaks = (
        (alike * own).max(axis=1) for own in (np.ptp(values, axis=(0, 1)), abs(values).max(axis=(0, 1)))
    )
    arms = {"N": 1.0, "N m": length}
    loads = (abs(s.peak.value) / arms[s.unit] for s in result.summary.statistics.values() if s.unit in arms)
    load = max(filter(math.isfinite, loads), default=0.0)
    return ranges, ROUND_OFF * np.maximum(peaks, [load * arms.get(unit, 0.0) for unit in units]) + 1e-300


def _cycle_turns(run: PhasedRun, least: int, most: int, scales: Array) -> tuple[int, float]:
    """The fewest turns after which the channels repeat, or else `least`; and by what share they differ."""
    changes = {}
    for turns in range(least, max(most, least) + 1, least):
        if run.turns < turns * (1 - SHORTFALL):
            break
        overlap = math.tau * min(turns, max(run.turns - turns, 0.0))
        places = np.append(run.panel_places, run.panel_places - math.tau * turns)
        back = np.append(overlap * PROBE_SHARES[:400], places[(places > 0) & (places < overlap)])
        changes[turns] = float(
            (abs(run.values_at(back) - run.values_at(back + math.tau * turns)) / scales).max()
        )
        if changes[turns] <= STEADY:
            return turns, changes[turns]
    return least, changes[least]


def _warnings(result: Result, names: list[str], start: float, change: float) -> list[str]:
    warnings = []
    if change > STEADY:
        warnings.append(
            f"The motion does not repeat: the last cycle differs from what came before by "
            f"{100 * change:.2g} % of the range. If it is still settling, run it for longer."
        )
    if hits := [event for event in result.events if event.time >= start and event.what in IMPACTS]:
        warnings.append(
            f"The cycle has {counted(len(hits), 'impact')}, whose impulses are in no channel of force. "
            "Give the contacts a compliance to include them."
        )
    if undetermined := [name for name in names if name in result.undetermined]:
        warnings.append(
            f"Statics does not determine {quoted(undetermined)}; equally stiff bearings are assumed."
        )
    return warnings
