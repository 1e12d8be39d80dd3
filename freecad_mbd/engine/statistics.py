"""Peaks, means and RMS values of a run, which the kernels accumulate over their own steps."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..kernels import codes, dispatch
from ..kernels.lobatto import NODES
from ..kernels.sampling.running_statistics import ENTRIES, NARROWEST_PANEL
from ..kernels.sampling.step_history import record_size
from ..model.divided_bodies import ElasticJoint
from ..results.summary import JOINT_LOADS, Deferrable, Statistics, Summary
from ..spatial import Array
from .state_answers import FreedomState
from .system import System

SIZES = (".force", ".moment", ".radial", ".friction", ".friction_limit")
TAPE_ENTRIES = 16_384  # between two calls of the kernels
MOST_TAPE_ENTRIES = 4_000_000  # in all: 32 MB
NEW_EXTREME = 1e-6  # a sample that exceeds the extreme by a smaller share does not take over its time


class Panels(NamedTuple):
    """Some columns at the nodes of every panel of a run."""

    starts: Array
    widths: Array
    values: Array  # by panel, node and column


class StatisticsRecorder:
    """Has the kernels accumulate a system's statistics from now on.

    `width` counts any further columns too, and `kept` are those whose panels are wanted. With `may_defer`, a
    smooth run only stores its steps on a tape, which is replayed if the summary is asked for.
    """

    def __init__(
        self, system: System, kept: Sequence[int] = (), width: int = 0, may_defer: bool = False
    ) -> None:
        self.system, w = system, system.w
        elastic = [system.columns.freedom(k) for own in system.elastic_freedoms.values() for k in own]
        self._wanted, kept = len(kept), [*kept, *elastic]
        width = width or w.column_count
        self._tape: list[Array] = []
        self._taped = 0  # entries
        self._panels: list[Array] = []
        self.further: Callable[[], Mapping[str, Deferrable]] = (
            dict  # that add to the kernels', or replace them
        )
        self._record_size = record_size(w.body_count, w.state_count)
        units, is_size = [""] * width, [0] * width
        for name, (column, unit) in system.channels.columns.items():
            units[column], is_size[column] = unit, int(name.endswith(SIZES))
        # The ground's load is a sum of those that are resolved anyway: only if it is kept does it count.
        for column in set(range(system.columns.ground, system.columns.meshes)) - set(kept):
            units[column] = ""
        load_arms, acceleration_arms = {"N": 1.0, "N m": w.length}, {"rad/s^2": 1.0, "m/s^2": w.length}
        w.panel_width, w.min_panel_fraction = math.inf, NARROWEST_PANEL
        w.has_statistics, w.panel_columns, w.last_row_time, w.sampled_time = 1, width, math.nan, w.time
        self._start = system.time
        w.kept_count, w.kept_capacity, w.kept_panels = len(kept), (256 if system.is_compiled else 4), 0
        is_smooth = not (w.site_count or w.guard_count or w.condition_count or w.follower_count)
        # The steps of a driven machine are too long to share panels, and its peaks are what it is run for.
        w.defers = int(may_defer and is_smooth and not (kept or system.drives or system.python_laws))
        w.tape_capacity, w.tape_count = max(TAPE_ENTRIES // self._record_size, 1), 0
        nothing = np.tile([-math.inf, 0.0, -math.inf, 0.0, 0.0, 0.0], width)
        system.install(
            {
                "load_arm": [load_arms.get(unit, 0.0) for unit in units],
                "acceleration_arm": [acceleration_arms.get(unit, 0.0) for unit in units],
                "column_is_size": is_size,
                "panel_rows": NODES * width,
                "panel_orientation": [1.0, 0.0, 0.0, 0.0] * w.body_count,
                "statistics": nothing,
                "sampled_statistics": nothing,
                "kept_columns": list(kept),
                "kept_table": w.kept_capacity * (2 + NODES * len(kept)),
                "tape": w.defers * w.tape_capacity * self._record_size,
            }
        )

    def drain(self) -> None:
        """Take what the kernels have put on the tape and in the table of panels."""
        w = self.system.w
        if w.tape_count:
            self._tape.append(np.array(w.tape[: w.tape_count * self._record_size]))
            self._taped += len(self._tape[-1])
            w.defers = int(self._taped < MOST_TAPE_ENTRIES)
        if w.kept_count and w.kept_panels:
            rows = np.array(w.kept_table[: w.kept_panels * (2 + NODES * w.kept_count)])
            self._panels.append(rows.reshape(w.kept_panels, -1))
        w.tape_count = w.kept_panels = 0

    def resolves(self, rows: Array) -> bool:
        """Whether the polynomials through a panel's rows, which come from elsewhere, hold its loads."""
        w = self.system.w
        w.panel_rows[:], w.start_load = rows.ravel().tolist(), max(w.start_load, w.load_scale)
        return self.system.run(dispatch.CHECK_PANEL) == codes.DONE

    def add_panel(self, rows: Array, start: float, end: float) -> None:
        """Add rows that were not found by the kernels' time loop."""
        w, now = self.system.w, self.system.w.time
        w.panel_rows[:], w.time, w.step_end = rows.ravel().tolist(), start, end
        self.system.run(dispatch.ADD_PANEL)
        w.time, w.sampled_time = now, end
        self.drain()

    def panels(self) -> Panels:
        return self._kept(slice(self._wanted))

    def elastic_panels(self, body: str) -> Panels | None:
        """Of a flexible body's coordinates, from which its stress between the samples follows."""
        own = self.system.elastic_freedoms[body]
        first = self._wanted + self.system.elastic.index(own[0])
        return self._kept(slice(first, first + len(own))) if self._panels else None

    def _kept(self, columns: slice) -> Panels:
        rows = np.concatenate(self._panels)
        return Panels(rows[:, 0], rows[:, 1], rows[:, 2:].reshape(len(rows), NODES, -1)[:, :, columns])

    def end_here(self) -> None:
        """Count all steps so far, also those after the last sample."""
        w = self.system.w
        w.sampled_statistics[:], w.sampled_time = w.statistics, w.time

    def end_at_last_sample(self) -> None:
        """Leave out the last steps of a run that has failed."""
        w = self.system.w
        w.statistics[:] = w.sampled_statistics

    def _by_column(self, times: Array, table: Array, report: Callable[[float], None] | None) -> Array | None:
        """Rows of min, its time, max, its time, mean and RMS, which the samples are within."""
        system, w = self.system, self.system.w
        end, duration = float(w.sampled_time), float(w.sampled_time) - self._start
        while self._tape:
            if report:
                report(1 - sum(map(len, self._tape)) / self._taped)
            records = self._tape.pop(0).reshape(-1, self._record_size)
            records = records[records[:, 0] < end]
            entries = records.ravel()
            w.tape[: len(entries)] = entries.tolist() if isinstance(w.tape, list) else entries
            w.tape_count = len(records)
            system.run(dispatch.REPLAY_TAPE)
        if not duration:
            return None
        depth, low_time, high, high_time, integral, square = np.reshape(w.statistics, (-1, ENTRIES)).T
        extremes = []
        for sign, record, time in ((-1, depth, low_time), (1, high, high_time)):
            if not len(table):
                extremes += [sign * record, time]
                continue
            best = table.argmax(axis=0) if sign > 0 else table.argmin(axis=0)
            sampled = sign * table[best, np.arange(len(best))]
            with np.errstate(invalid="ignore"):
                is_beyond = sampled - record > NEW_EXTREME * abs(sampled)
            extremes += [sign * np.fmax(record, sampled), np.where(is_beyond, times[best], time)]
        return np.array([*extremes, integral / duration, np.sqrt(square / duration)])

    def summary(
        self, times: Array, table: Array, undetermined: list[str], report: Callable[[float], None] | None
    ) -> Summary:
        """`table` has the samples so far, which are those of the first `times`."""
        own = table[:, : self.system.w.panel_columns]
        summary = _summary(self.system, self._by_column(times, own, report), undetermined)
        if summary.statistics:
            summary.add(self.further())
        return summary


def _summary(system: System, statistics: Array | None, undetermined: list[str]) -> Summary:
    if statistics is None:
        return Summary()
    rows, open_channels = statistics.T.tolist(), set(undetermined)
    summary = Summary()
    names = {}
    for name, (column, unit) in system.channels.columns.items():
        low, low_time, high, high_time, mean, rms = rows[column]
        determined = name not in open_channels
        summary.statistics[name] = Statistics(low, low_time, high, high_time, mean, rms, unit, determined)
        names[column] = name
    for drive in system.drives:
        first = system.columns.freedom(drive.freedom)
        fields = {"effort": "effort", "speed": "velocity", "power": "power", "inertia": "inertia"}
        summary.drives[drive.name] = {
            quantity: names[first + FreedomState._fields.index(field)] for quantity, field in fields.items()
        }
    for joint in (joint for joint in system.model.joints if not isinstance(joint, ElasticJoint)):
        owner = system.owner_of(system.columns.link(system.topology.joint_links[joint.name].index))
        # A joint that turns has its drive's or friction's torque about the axis, which is no bearing load.
        loads = JOINT_LOADS if "rad" in joint.coordinates.values() else JOINT_LOADS | {"moment": "moment"}
        summary.joints[joint.name] = {load: f"{owner}.{quantity}" for load, quantity in loads.items()}
    return summary
