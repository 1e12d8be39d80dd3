"""Telling when flexible bodies are loaded close to buckling, or beyond.

A straight part under a load along it stays straight in a run, however large the load. And one that does bow
out goes only roughly as far as it should, since that depends on terms which the method leaves out.
"""

from __future__ import annotations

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


def judge_buckling(result: Result, model: Model, compiled: bool) -> None:
    """A body that is near buckling gets a warning. One that is beyond it, or has bowed out, fails the run.

    `model` is the run's, as `prepared`.
    """
    compressions = {name: _compression(own) for name, own in result.flexible.items()}
    samples = {sample for share, sample, _ in compressions.values() if share > 0}
    notices: dict[str, Notice] = {}
    for sample in sorted(samples):
        try:
            found = stability_at(result, sample, model, compiled)
        except (Failure, np.linalg.LinAlgError):  # as in a singular position, where loads mean little
            continue
        own, (share, _, history) = result.flexible[found.part], compressions[found.part]
        bow = own.extremes("deflection", own.coordinates[[sample]]).each()[0] / own.part.mesh.size
        error = FALSE_STIFFENING * bow**2 * max(1 - found.left, share) / max(found.left, LEAST_STIFFNESS)
        is_near, start = found.left <= LEAST_STIFFNESS, f"At {result.time[sample]:.4g} s '{found.part}' is"
        remedy = "Stiffen it or what holds it, or lessen its load."
        if error > MOST_ERROR or (is_near and bow > BOWED):
            finding = f"{start} so near its buckling load, or beyond it, that its bow cannot be found."
            result.message = result.message or f"{finding} {remedy}"
        elif found.left <= 0 and not _is_pulse(result, found, history, sample):
            finding = f"{start} beyond its buckling load, and would not keep the shape that the run gives it."
            result.message = result.message or f"{finding} {remedy}"
        elif is_near:
            finding = (
                f"{start} near its buckling load, or briefly beyond it, so a slight crookedness would make "
                "its deflection and stress far larger than shown."
            )
            notices.setdefault(found.part, Notice(WarningKind.BUCKLES, finding, remedy))
    result.warnings += notices.values()


def _is_pulse(result: Result, found: Stability, history: Array, sample: int) -> bool:
    is_beyond = history * (1 - found.left) >= history[sample]
    if result.analysis == "static" or is_beyond[0]:
        return False
    return bool(found.growth * np.gradient(result.time)[is_beyond].sum() < BRIEF)


def _compression(own: FlexibleResult) -> tuple[float, int, Array]:
    """The greatest share of its stiffness that stress takes from the free part, and at which sample.

    Last is the share that it takes from that same shape in each sample.
    """
    reduction = own.part.reduction
    assert reduction
    compliance, y = np.linalg.inv(reduction.strain), reduction.strain_coordinates(own.coordinates)
    softening = -compliance @ reduction.geometric.transpose(2, 0, 1) @ compliance.T
    rows = softening.reshape(reduction.count, -1)
    # Thrust shows in the trace. A moment that tips a beam sideways has none, but shows in the norm.
    samples = (y @ np.trace(softening, axis1=1, axis2=2)).argmax(), (y @ (rows @ rows.T) * y).sum(1).argmax()
    shares, shapes = np.linalg.eigh(np.tensordot(y[list(samples)], softening, 1))
    worst = int(shares[:, -1].argmax())
    shape = shapes[worst, :, -1]
    return float(shares[worst, -1]), int(samples[worst]), y @ (softening @ shape @ shape)
