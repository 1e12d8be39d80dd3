"""Telling when a flexible body is loaded close to buckling, or beyond.

A straight part under a load along it stays straight in a run, however large the load. And one that does bow
out goes only roughly as far as it should, since that depends on terms which the method leaves out.
"""

from __future__ import annotations

import numpy as np

from ..model.notices import Notice, WarningKind
from ..results.flexible_parts import FlexibleResult
from ..results.result import Result
from .event_stepper import EventDrivenStepper
from .failures import Failure
from .flexible.bending import Bending
from .given_state import choose_modes_at_rest
from .state_recovery import sampled_state
from .stepper import StepperOptions

# Of the stress that buckles the part between pins. A cantilever buckles at a quarter of that.
SUSPECT = 0.2
LEAST_STIFFNESS = 0.1  # as a share of that without a load
BOWED = 0.01  # as a share of its size: a deflection that is more than the shortening of a straight part
PROBING_DAMPING = 1.0  # s: so large that no other force on a rate counts beside it


def judge_buckling(result: Result, compiled: bool) -> None:
    """A body that is near buckling gets a warning, and one that has bowed out too fails the run."""
    for name, own in result.flexible.items():
        share, sample = _most_compressed(own)
        try:
            if share < SUSPECT or _stiffness_left(result, sample, name, compiled) > LEAST_STIFFNESS:
                continue
        except (Failure, np.linalg.LinAlgError):  # as in a singular position, where loads mean little
            continue
        notice = Notice(
            WarningKind.BUCKLES,
            f"At {result.time[sample]:.4g} s '{name}' is near its buckling load or beyond it, so its "
            "deflection and stress may be far larger than shown.",
            "Stiffen it, or lessen its load.",
        )
        if own.extremes("deflection", own.coordinates[[sample]]).each()[0] > BOWED * own.part.mesh.size:
            result.message = result.message or str(notice)
        else:
            result.warnings.append(notice)


def _most_compressed(own: FlexibleResult) -> tuple[float, int]:
    """The greatest share of its stiffness that stress takes from the free part, and at which sample."""
    reduction = own.part.reduction
    assert reduction
    compliance, y = np.linalg.inv(reduction.strain), reduction.strain_coordinates(own.coordinates)
    softening = -compliance @ reduction.geometric.transpose(2, 0, 1) @ compliance.T
    rows = softening.reshape(reduction.count, -1)
    # Thrust shows in the trace. A moment that tips a beam sideways has none, but shows in the norm.
    samples = (y @ np.trace(softening, axis1=1, axis2=2)).argmax(), (y @ (rows @ rows.T) * y).sum(1).argmax()
    return max((float(np.linalg.eigvalsh(np.tensordot(y[i], softening, 1))[-1]), int(i)) for i in samples)


def _stiffness_left(result: Result, sample: int, name: str, compiled: bool) -> float:
    """As mounted. The damping is a multiple of the material's stiffness, so it gives that to compare with."""
    state = sampled_state(result, sample, compiled=compiled)
    system, w = state.system, state.system.w
    if result.analysis == "static":
        choose_modes_at_rest(state)
    else:
        options = StepperOptions(max(state.model.end_time, 2 * state.time), state.model.tolerance)
        EventDrivenStepper(state, options).advance(state.time)
    freedoms = system.elastic_freedoms[name]
    for k in freedoms:
        w.u[k] = 0.0
    part = list(system.elastic_freedoms).index(name)
    w.part_damping[part] = 0.0
    loaded = Bending(system, freedoms)
    stiffness = loaded.slopes()
    unloaded = -loaded.slopes(as_rates=True)
    w.part_damping[part] = PROBING_DAMPING
    loaded.residual = loaded.move(np.zeros(stiffness.shape[1]))
    unloaded = (unloaded + loaded.slopes(as_rates=True)) / PROBING_DAMPING
    shares = np.linalg.lstsq(unloaded, stiffness, rcond=1e-15)[0]
    return float(np.linalg.eigvals(shares).real.min(initial=1.0))
