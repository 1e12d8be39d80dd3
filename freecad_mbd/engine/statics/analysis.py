"""The static analysis: a Sweep made into a Result."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...errors import Cancelled, InputError
from ...model import Model
from ...model.forces import JointLoad
from ...results.result import Result
from ...results.summary import Summary
from ..kernels import codes
from ..loads import acted_freedom, element_of
from ..reporting import new_result
from ..run import Failure
from ..stepper import Array
from ..survey import LARGEST_TURN, Keeper, Survey, summary_of
from ..system import System
from .sweep import Sweep, at_rest

Report = Callable[[float], Any]
POTENTIAL, INPUT, ERROR = 1, 3, 4
WAYS = ("forward", "backward")
LARGEST_IMBALANCE = 1e-6


def _add_stored_work(system: System, table: Array) -> None:
    """Add to the potential energy that of springs with laws, which a run in time gets by integration."""
    nodes, weights = np.polynomial.legendre.leggauss(4)
    panels = 64
    shares = ((np.arange(panels)[:, None] + (nodes + 1) / 2) / panels).ravel()
    for index, load in enumerate(system.model.forces):
        element = element_of(load, system.model)
        if element.law is not None and element.account == codes.STORED:
            first = (
                acted_freedom(load, system.model)[2]
                if isinstance(load, JointLoad)
                else math.dist(*element.points)
            )
            readings = table[:, system.columns.forces + codes.FORCE_COLUMNS * index :]
            rest, side = element.constants[2:4]
            ends = np.append(readings[:, 1], first) - rest
            ends = np.where(side * ends < 0, 0.0, ends)
            spans = ends[:-1] - ends[-1]
            efforts = np.broadcast_to(
                element.law(0.0, ends[-1] + np.outer(spans, shares)), (len(spans), len(shares))
            )
            work = spans * (efforts @ np.tile(weights, panels)) / (2 * panels)
            table[:, POTENTIAL] -= np.where(readings[:, :2].any(axis=1), work, 0.0)


def _follow(sweep: Sweep, times: Array, report: Report) -> tuple[Array, Exception | None]:
    """The rows for as many of the times as can be solved, and what stopped it."""
    system, stopped = sweep.system, None
    table, count = np.empty((len(times), system.columns.count + 2 * len(sweep.two_way_drives))), 0
    try:
        sweep.start()
        first = sweep.row_at(0.0)[None].copy()
        for time in times.tolist():
            table[count] = sweep.row_at(time)
            count += 1
            report(time / times[-1])
    except (Failure, Cancelled) as error:
        stopped = error
    table = table[:count]
    if count:
        for rows in (first, table):
            _add_stored_work(system, rows)
        table[:, INPUT], table[:, ERROR] = table[:, POTENTIAL] - first[0, POTENTIAL], 0.0
    return table, stopped


def _add_channels(sweep: Sweep) -> dict[str, dict[str, str]]:
    """Name the sweep's own columns. Returns each drive's effort channels."""
    system, efforts = sweep.system, {}
    channels = system.channels.columns
    names = {column: name for name, (column, _) in channels.items()}
    for index, drive in enumerate(system.drives):
        effort = names[sweep.balance.effort_columns[drive.freedom]]
        efforts[drive.name] = {"effort": effort}
        for side, way in enumerate(WAYS if sweep.two_way_drives else ()):
            name = efforts[drive.name][way] = f"{effort.removesuffix(drive.suffix)}_{way}{drive.suffix}"
            channels[name] = system.columns.count + 2 * index + side, channels[effort][1]
    return efforts


def solve_statics(
    model: Model, system: System, times: Array, report: Report, reporter: Callable[[Any], Report]
) -> Result:
    """`system` is that of the model `at_rest`. `reporter` wraps the summary's progress callback."""
    end = float(times[-1])
    sweep = Sweep(model, system, end)
    table, stopped = _follow(sweep, times, report)
    if isinstance(stopped, Failure) and stopped.fault == codes.CONFLICT and system.w.time < 0.01 * end:
        raise InputError(str(stopped))
    result = new_result(system, "static", times[: len(table)], table, sweep.warnings)
    frictions = any(".friction_limit" in name for name in result.undetermined)
    for channels in _add_channels(sweep).values():
        if frictions or channels["effort"] in result.undetermined:
            result.undetermined += [channels[way] for way in WAYS if way in channels]
    result.events, result.message, result.energy_error = sweep.events, str(stopped or ""), sweep.imbalance
    if result.success and not sweep.imbalance <= LARGEST_IMBALANCE:
        result.message = (
            f"The loads do not balance: {sweep.imbalance:.2g} of them is left. Look for a law that jumps."
        )
    if isinstance(stopped, Cancelled):
        raise Cancelled(result.message, result)
    if len(table) > 1:
        reach = float(result.time[-1])
        steps = _joined(sweep, reach)
        result._summary = partial(_summarise, model, end, steps, reach, result.undetermined, reporter)
    return result


def _joined(sweep: Sweep, reach: float) -> Array:
    """The sweep's steps, joined up to each corner or event, or for as long as they turn little."""
    marks, steps, turned = {*sweep.marks, *(event.time for event in sweep.events)}, [], 0.0
    for time, turn in sweep.steps:
        turned += turn
        if time < reach and (time in marks or turned > 0.6 * LARGEST_TURN):
            steps.append((time, turned))
            turned = 0.0
    return np.array([*steps, (reach, turned)])


def _summarise(
    model: Model,
    end: float,
    steps: Array,
    reach: float,
    undetermined: list[str],
    reporter: Callable[[Any], Report],
    progress: Any,
    keep: Keeper | None = None,
) -> Summary:
    sweep = Sweep(model, System(at_rest(model)), end)
    survey = Survey(steps, reach, sweep.system.columns.count + 2 * len(sweep.two_way_drives), keep)
    table, stopped = _follow(sweep, survey.times, reporter(progress))
    if isinstance(stopped, Cancelled):
        raise stopped
    survey.take(0, table if keep else np.where(np.isfinite(table), table, 0.0))
    efforts = _add_channels(sweep)
    summary = summary_of(sweep.system, survey.statistics(), undetermined)
    for drive, channels in efforts.items() if summary.statistics else ():
        summary.drives[drive] = {}
        for quantity, name in channels.items():
            values = table[:, sweep.system.channels.column(name)]
            if np.isfinite(values).all():
                summary.drives[drive][quantity] = name
                continue
            jam, old = int(np.isinf(values).argmax()), summary.statistics[name]
            side = "max" if values[jam] > 0 else "min"
            ends = {side: float(values[jam]), f"{side}_time": float(survey.times[jam])}
            summary.statistics[name] = old._replace(**ends, mean=float(values[jam]), rms=math.inf)  # type: ignore[arg-type]
    return summary
