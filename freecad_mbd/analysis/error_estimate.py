"""A run's errors, estimated from a second, finer solve."""

from __future__ import annotations

import math

import numpy as np

from ..results.accuracy import Accuracy
from ..results.result import Result
from ..results.trajectory import BodyMotion
from ..spatial import Array

REFINEMENT = 100  # of the tolerance
# As a share of the run: a sample this near to a jump may be on either side of it.
INSTANT = 1e-9
# A motion is no longer trusted once the two solves part by this share of its travel, or of half a turn.
LOST = 0.01
PEAK_NOISE = 1e-4  # as a share of a peak: the search for it is no finer, whatever the tolerance
MINOR = 1e-3  # a travel counts as no less than this share of the largest
COARSEST_SECOND, FINEST_SECOND = 1e-7, 1e-14  # bounds of the second solve's tolerance
JUMP = 1e-4  # as a share of a channel's range: a greater change across a sample's instant is a jump
LEAST_TRAVEL = 1e-8  # rad: less is no motion at all
ROUND_OFF = 1e-15


def finer(tolerance: float) -> float:
    return max(min(tolerance / REFINEMENT, COARSEST_SECOND), FINEST_SECOND)


def times_around(times: Array) -> Array:
    """Just before and just after each sample. The first and the last are taken as they are."""
    shifts = INSTANT * times[-1] * np.outer((times > 0) & (times < times[-1]), [-1, 1])
    return np.maximum.accumulate((times[:, None] + shifts).ravel())


def _differences(table: Array, around: Array) -> Array:
    """For each sample that the second solve reached. `around` has its rows at `times_around`."""
    count = len(around) // 2
    table, before, after = table[:count], around[: 2 * count : 2], around[1 : 2 * count : 2]
    with np.errstate(invalid="ignore"):
        jumps = abs(after - before) > JUMP * np.ptp(table, axis=0) if count else False
        nearer = np.minimum(abs(before - table), abs(after - table))
        differences = np.where(jumps, nearer, abs(0.5 * (before + after) - table))
    return np.where((table == before) | (table == after), 0.0, np.nan_to_num(differences, nan=math.inf))


def _lost_from(result: Result, differences: Array, length: float) -> float | None:
    columns = result.channel_index.columns
    places: dict[str, list[int]] = {"m": [], "rad": [], "1": []}
    for name, (column, unit) in columns.items():
        if ".position" in name and unit in places:
            places[unit].append(column)
    for body in result.bodies.values():
        own = BodyMotion.columns(body.column)
        places["m"] += own.position.tolist()
        places["1"] += own.orientation.tolist()
    group = [column for columns in places.values() for column in columns]
    # As angles, and of half a turn at most.
    scales = np.array([length if unit == "m" else 1.0 for unit, columns in places.items() for _ in columns])
    travels = np.ptp(result.table[:, group], axis=0) / scales
    travels = np.where(np.isin(group, places["m"]), travels, np.minimum(travels, math.pi))
    least = max(MINOR * min(travels.max(initial=0), math.pi), LEAST_TRAVEL)
    is_lost = (differences[:, group] / scales > LOST * np.maximum(travels, least)).any(axis=1)
    first = int(is_lost.argmax()) if is_lost.any() else len(differences)
    return float(result.time[max(first - 1, 0)]) if first < len(result.time) else None


def _errors_of_peaks(result: Result, second: Result) -> Array:
    """A load may be far out between the samples, and only its extremes show that."""
    errors, others = np.zeros(result.table.shape[1]), second.summary.statistics
    for name, found in result.summary.statistics.items() if result.success and second.success else ():
        other = others.get(name, found)  # a pair of solids may touch in only one of the solves
        error = max(abs(found.min - other.min), abs(found.max - other.max))
        if PEAK_NOISE * abs(found.peak.value) < error < math.inf:
            errors[result.channel_index.column(name)] = error
    return errors


def _in_columns_of(result: Result, second: Result) -> Array:
    """The second solve's table. Its solids may have met in another order, or not at all."""
    if not (result.solids.names or second.solids.names):
        return second.table
    result.solids.measure_gaps(result.table)
    table = np.zeros((len(second.time), result.table.shape[1]))
    shared = min(table.shape[1], second.table.shape[1])
    table[:, :shared] = second.table[:, :shared]
    for name, (column, unit) in result.channel_index.columns.items():
        if name in second:
            table[:, column] = second[name]
        else:
            table[:, column] = np.repeat(result[name], 2)[: len(table)] * (unit == "m")
    return table


def estimate(result: Result, second: Result, tolerance: float, length: float) -> Accuracy:
    """`second` has `times_around`, or in statics the same times. `length` is the mechanism's size."""
    rows = _in_columns_of(result, second)
    around = np.repeat(rows, 2, axis=0) if result.analysis == "static" else rows
    differences, table = _differences(result.table, around), np.nan_to_num(result.table, posinf=0, neginf=0)
    errors = differences.max(axis=0, initial=0.0 if len(differences) == len(table) else math.inf)
    errors = np.maximum(errors, _errors_of_peaks(result, second))
    # Steps that something other than the tolerance limits are alike in both solves, and hide what is left.
    unseen = 0.1 * finer(tolerance) * np.ptp(table, axis=0) + ROUND_OFF * abs(table).max(axis=0)
    return Accuracy(errors + unseen, length, _lost_from(result, differences, length))
