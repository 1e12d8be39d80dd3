"""Telling when flexible bodies are loaded close to buckling, or beyond.

A straight part under a load along it stays straight in a run, however large the load. And one that does bow
out goes only roughly as far as it should, since that depends on terms which the method leaves out.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..model import Model
from ..model.notices import Notice, WarningKind
from ..results.flexible_parts import FlexibleResult
from ..results.result import Result
from ..spatial import Array
from .elastic_stability import Stability, stability_at
from .failures import Failure

LEAST_STIFFNESS = 0.1  # as a share of that without a load
BOWED = 0.01  # as a share of its size: a deflection that is more than the shortening of a straight part
# The stiffness that the method adds to a pinned column, as a share, over the square of its bow by its length.
FALSE_STIFFENING = 5.0
MOST_ERROR = 0.025  # the share of the deflection that thrust may make of that
BRIEF = 1.0  # an overload is a mere pulse if a bow grows by less than e to this power while it lasts
AS_BAD = 0.002  # a sample whose load is this near the peak stands for it, which saves solving up to there
# Statics is solved again for a load that the samples miss by this share, unless it takes only that other
# share of the free part's stiffness.
MISSED, SLIGHT = 0.02, 0.005


class Compression(NamedTuple):
    """Of a part at the instants of a run, which are its samples and those between them, in order."""

    times: Array
    coordinates: Array
    shares: Array  # of its stiffness that stress takes from the free part, in the shape that loses most
    worst: int  # the instant to examine


def judge_buckling(result: Result, model: Model, compiled: bool) -> None:
    """A body that is near buckling gets a warning. One that is beyond it, or has bowed out, fails the run.

    `model` is the run's, as `prepared`.
    """
    is_static = result.analysis == "static"  # which has a state only at its samples
    compressions = {name: _compression(result, own, not is_static) for name, own in result.flexible.items()}
    times = {float(each.times[each.worst]) for each in compressions.values() if each.shares[each.worst] > 0}
    notices: dict[str, Notice] = {}
    for time in sorted(times):
        try:
            found = stability_at(result, time, model, compiled)
        except (Failure, np.linalg.LinAlgError):  # as in a singular position, where loads mean little
            continue
        own, compression = result.flexible[found.part], compressions[found.part]
        instant, share = int(compression.times.searchsorted(time)), compression.shares[compression.worst]
        bow = own.extremes("deflection", compression.coordinates[[instant]]).each()[0] / own.part.mesh.size
        error = FALSE_STIFFENING * bow**2 * max(1 - found.left, share) / max(found.left, LEAST_STIFFNESS)
        is_near, start = found.left <= LEAST_STIFFNESS, f"At {time:.4g} s '{found.part}' is"
        remedy = "Stiffen it or what holds it, or lessen its load."
        if error > MOST_ERROR or (is_near and bow > BOWED):
            finding = f"{start} so near its buckling load, or beyond it, that its bow cannot be found."
            result.message = result.message or f"{finding} {remedy}"
        elif found.left <= 0 and (is_static or not _is_pulse(found, compression, instant)):
            finding = f"{start} beyond its buckling load, and would not keep the shape that the run gives it."
            result.message = result.message or f"{finding} {remedy}"
        elif is_near:
            finding = (
                f"{start} near its buckling load, or briefly beyond it, so a slight crookedness would make "
                "its deflection and stress far larger than shown."
            )
            notices.setdefault(found.part, Notice(WarningKind.BUCKLES, finding, remedy))
    result.warnings += notices.values()


def missed_compressions(result: Result) -> list[float]:
    """The times at which bodies are compressed clearly more than in any sample, in order."""
    times = set()
    for own in result.flexible.values():
        found = _compression(result, own, True)
        sampled = found.shares[np.isin(found.times, result.time)].max()
        if (1 - MISSED) * found.shares[found.worst] > max(sampled, SLIGHT):
            times.add(float(found.times[found.worst]))
    return sorted(times)


def _is_pulse(found: Stability, compression: Compression, instant: int) -> bool:
    """The square of a bow's rate of growth goes with the overload. A spell below it undoes as much."""
    if not compression.shares[instant] > 0:
        return False
    overloads = compression.shares / compression.shares[instant] * (1 - found.left) - 1
    if overloads[0] >= 0:
        return False
    rates = found.growth * np.sign(overloads) * np.sqrt(abs(overloads) / max(-found.left, 1e-12))
    grown = np.r_[0.0, np.cumsum(np.diff(compression.times) * (rates[1:] + rates[:-1]) / 2)]
    return bool((grown - np.minimum.accumulate(grown)).max() < BRIEF)


def _compression(result: Result, own: FlexibleResult, looks_between: bool) -> Compression:
    reduction, times, coordinates = own.part.reduction, result.time, own.coordinates
    assert reduction
    if own.between and looks_between:
        times, coordinates = np.r_[times, own.between.times], np.r_[coordinates, own.between.coordinates]
    compliance, y = np.linalg.inv(reduction.strain), own.strain_coordinates(coordinates)
    softening = -compliance @ reduction.geometric.transpose(2, 0, 1) @ compliance.T
    rows = softening.reshape(reduction.count, -1)
    # Thrust shows in the trace. A moment that tips a beam sideways has none, but shows in the norm.
    instants = (y @ np.trace(softening, axis1=1, axis2=2)).argmax(), (y @ (rows @ rows.T) * y).sum(1).argmax()
    greatest, shapes = np.linalg.eigh(np.tensordot(y[list(instants)], softening, 1))
    shape = shapes[greatest[:, -1].argmax(), :, -1]
    shares, worst = y @ (softening @ shape @ shape), instants[greatest[:, -1].argmax()]
    sample = shares[: len(result.time)].argmax()
    if shares[sample] >= (1 - AS_BAD) * shares[worst]:
        worst = sample
    order = np.argsort(times, kind="stable")
    return Compression(
        times[order], coordinates[order], shares[order], int(np.flatnonzero(order == worst)[0])
    )
