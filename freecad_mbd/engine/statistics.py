"""Peaks, means and RMS values of a run, which the kernels accumulate over their own steps."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..kernels import codes, dispatch
from ..kernels.compilation.workspace_table import Arena
from ..kernels.lobatto import NODES
from ..kernels.sampling.running_statistics import DEPTH, ENTRIES, HEIGHT, NARROWEST_PANEL
from ..kernels.sampling.step_history import record_size
from ..model.divided_bodies import ElasticJoint
from ..results.channel_names import Quantities
from ..results.summary import JOINT_LOADS, Deferrable, Statistics, Summary
from ..spatial import Array
from .state_answers import FreedomState
from .system import System

SIZES = (".force", ".moment", ".radial", ".friction", ".friction_limit")
UNITS = ("", "N", "N m", "rad/s^2", "m/s^2")  # of the columns that panels must resolve, after all others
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
    run only stores its smooth steps on a tape, which is replayed if the summary is asked for.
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
        w.panel_width, w.min_panel_fraction = math.inf, NARROWEST_PANEL
        w.has_statistics, w.panel_columns, w.last_row_time, w.sampled_time = 1, width, math.nan, w.time
        self._start = system.time
        w.kept_count, w.kept_capacity, w.kept_panels = len(kept), (256 if system.is_compiled else 4), 0
        is_smooth = not (w.guard_count or w.condition_count or w.follower_count or system.python_laws)
        has_only_stops = all(site.kind == codes.STOP for site in system.sites)
        w.defers = int(may_defer and is_smooth and has_only_stops and not self._wanted)
        w.tape_capacity, w.tape_count = max(TAPE_ENTRIES // self._record_size, 1), 0
        system.install(
            _arena(
                _column_kinds(system, width, kept),
                w.length,
                w.body_count,
                tuple(kept),
                w.kept_capacity,
                w.defers * w.tape_capacity * self._record_size,
            )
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
        if self._tape:  # it holds only steps in which all stops were open
            system.free_stuck()
            w.site_mode[:] = [1.0] * w.site_count
        while self._tape:
            if report:
                report(1 - sum(map(len, self._tape)) / self._taped)
            records = self._tape.pop(0).reshape(-1, self._record_size)
            records = records[records[:, 0] < end]
            entries = records.ravel()
            w.tape[: len(entries)] = entries.tolist() if isinstance(w.tape, list) else entries
            w.tape_count, w.last_row_time = len(records), math.nan  # an event may have come between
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


@lru_cache(maxsize=256)
def _kinds_of(quantities: Quantities) -> bytes:
    """For each column: twice its unit's place in UNITS, plus 1 if it is the size of a vector."""
    kinds = bytearray(quantities.width)
    for name, (offset, unit) in quantities.places.items():
        kinds[offset] = 2 * (UNITS.index(unit) if unit in UNITS else 0) + f".{name}".endswith(SIZES)
    return bytes(kinds)


def _column_kinds(system: System, width: int, kept: Sequence[int]) -> bytes:
    kinds = bytearray(width)
    for _, runs in system.channels.added:
        for first, quantities in runs:
            own = _kinds_of(quantities)
            kinds[first : first + len(own)] = own
    # The ground's load is a sum of those that are resolved anyway: only if it is kept does it count.
    for column in set(range(system.columns.ground, system.columns.meshes)).difference(kept):
        kinds[column] %= 2
    return bytes(kinds)


@lru_cache(maxsize=4)  # for the runs of a sweep
def _arena(kinds: bytes, length: float, bodies: int, kept: tuple[int, ...], panels: int, tape: int) -> Arena:
    unit, is_size = np.divmod(np.frombuffer(kinds, np.uint8), 2)
    nothing = np.zeros((len(kinds), ENTRIES))
    nothing[:, DEPTH] = nothing[:, HEIGHT] = -math.inf
    return Arena(
        {
            "load_arm": np.array([0, 1, length, 0, 0])[unit],
            "acceleration_arm": np.array([0, 0, 0, 1, length])[unit],
            "column_is_size": is_size,
            "panel_rows": NODES * len(kinds),
            "panel_orientation": [1.0, 0.0, 0.0, 0.0] * bodies,
            "statistics": nothing.ravel(),
            "sampled_statistics": nothing.ravel(),
            "kept_columns": kept,
            "kept_table": panels * (2 + NODES * len(kept)),
            "tape": tape,
        },
        ends_with_buffer=True,
    )


def _summary(system: System, statistics: Array | None, undetermined: list[str]) -> Summary:
    if statistics is None:
        return Summary()
    rows, open_channels = statistics.T.tolist(), set(undetermined)
    summary, columns, make = Summary(), system.channels.columns, Statistics._make
    summary.statistics = {
        name: make((*rows[column], unit, name not in open_channels))
        for name, (column, unit) in columns.items()
    }
    for drive in system.drives:
        first = system.columns.freedom(drive.freedom)
        fields = {"effort": "effort", "speed": "velocity", "power": "power", "inertia": "inertia"}
        summary.drives[drive.name] = {
            quantity: system.channel_of(first + FreedomState._fields.index(field))
            for quantity, field in fields.items()
        }
    for joint in (joint for joint in system.model.joints if not isinstance(joint, ElasticJoint)):
        owner = system.owner_of(system.columns.link(system.topology.joint_links[joint.name].index))
        # A joint that turns has its drive's or friction's torque about the axis, which is no bearing load.
        loads = JOINT_LOADS if "rad" in joint.coordinates.values() else JOINT_LOADS | {"moment": "moment"}
        summary.joints[joint.name] = {load: f"{owner}.{quantity}" for load, quantity in loads.items()}
    return summary
