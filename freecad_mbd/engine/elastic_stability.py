"""The stiffness that the loads leave to the flexible bodies, all together and as they are mounted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..kernels import codes
from ..model import Model
from ..results.result import Result
from ..spatial import Array
from .event_stepper import EventDrivenStepper
from .failures import record
from .flexible.bending import DIFFERENCE, Bending, part_spins
from .given_state import choose_modes_at_rest
from .jacobians import independent_motions
from .state_recovery import sampled_state
from .stepper import StepperOptions
from .system import System

PROBING_DAMPING, PROBING_LOAD = 1.0, 0.01  # s, at most; the share of the strain that it may add
SLIGHT = 1e-3  # a share of the probing damping that does not count
STILL = 1e-3  # of a joint's typical travel
SWAYING = -0.1  # stands for the stiffness that is left where a spring gives way, whose sign alone is known
RESOLVED = 1e-4  # the least square of the lowest frequency over another, at which that one is known


class Stability(NamedTuple):
    part: str  # that is strained most in the softest shape
    left: float  # that shape's stiffness, as a share of that without a load
    growth: float  # 1/s, at which an unstable shape grows


def stability_at(result: Result, time: float, model: Model, compiled: bool) -> Stability:
    """The damping is a multiple of the material's stiffness, so it gives that to compare with.

    A time between two samples is reached by solving on from the first.
    """
    sample = int(result.time.searchsorted(time, "right")) - 1
    state = sampled_state(result, sample, model, compiled)
    system, w = state.system, state.system.w
    if result.analysis == "static":
        choose_modes_at_rest(state)
    else:
        options = StepperOptions(max(state.model.end_time, 2 * time), state.model.tolerance)
        EventDrivenStepper(state, options).advance(time)
    freedoms = list(system.elastic)
    for k in freedoms:
        w.u[k] = 0.0
    w.part_damping[:] = [0.0] * len(w.part_damping)
    # Sliding friction swings round with the slightest slip, which would pass for a great stiffness.
    w.site_kinetic[:] = [0.0] * len(w.site_kinetic)
    loaded = Bending(system, freedoms)
    stiffness, unloaded = _slopes_without_spin(system, loaded), _material_slopes(system, loaded)
    shares, shapes = np.linalg.eig(np.linalg.lstsq(unloaded, stiffness, rcond=1e-15)[0])
    if not len(shares):
        return Stability(next(iter(result.flexible)), 1.0, 0.0)
    left, travel = float(shares.real.min()), loaded.motions @ shapes[:, shares.real.argmin()].real
    growth = _growth(loaded, stiffness) if left <= 0 else 0.0
    if left > 0 and result.analysis != "static" and (springs := _still_springs(system, result, sample)):
        swaying = Bending(system, freedoms, springs)
        if growth := _growth(swaying, _slopes_without_spin(system, swaying)):
            left = SWAYING
    return Stability(
        max(result.flexible, key=lambda name: _energy(result, system, name, travel)), left, growth
    )


def _energy(result: Result, system: System, name: str, travel: Array) -> float:
    part = result.flexible[name].part
    assert part.reduction
    return part.modulus * float(
        np.square(travel[system.elastic_freedoms[name]] @ part.reduction.strain).sum()
    )


def _material_slopes(system: System, bending: Bending) -> Array:
    """What damping adds to the slopes by the rates. It leaves the system with none.

    A contact or a loop may force a rate of strain. Its damping must stay slight, or it drowns the slopes.
    """
    w, rest = system.w, np.zeros(bending.motions.shape[1])
    bending.residual = bending.move(rest)
    forced = float(np.linalg.norm(np.take(w.u, w.elastic_freedom) / w.unit_strain_travel))
    damping = min(PROBING_DAMPING, PROBING_LOAD * bending.size / max(forced, 1e-300))
    undamped, w.part_damping[:] = bending.residual, [damping] * len(w.part_damping)
    bending.residual = bending.move(rest)
    slopes = bending.slopes(as_rates=True, seconds=damping)
    bending.residual, w.part_damping[:] = undamped, [0.0] * len(w.part_damping)
    # Other forces on the rates seldom count beside it, which one motion of all the ways together shows.
    rates = DIFFERENCE * bending.size / damping * np.cos(np.arange(len(rest)))
    theirs = np.linalg.lstsq(slopes, bending.move(rates, as_rates=True) - undamped, rcond=1e-15)[0]
    if not np.linalg.norm(theirs) <= SLIGHT * np.linalg.norm(rates):
        slopes -= bending.slopes(as_rates=True, seconds=damping)
    bending.move(rest)
    return slopes / damping


def _slopes_without_spin(system: System, bending: Bending) -> Array:
    """A shaft above its critical speed seems to have no stiffness in its own axes, and yet is stable."""
    spin = part_spins(system).max()
    return bending.slopes() - spin**2 * bending.strains


def _growth(bending: Bending, slopes: Array) -> float:
    """From the inverse, in which the slowest shapes are the most exact."""
    times = np.linalg.eigvals(np.linalg.lstsq(slopes, bending.strains, rcond=1e-15)[0])
    unstable = times.real[times.real > np.maximum(RESOLVED * abs(times).max(), abs(times.imag))]
    return float(unstable.min(initial=np.inf) ** -0.5)


def _still_springs(system: System, result: Result, sample: int) -> dict[int, float]:
    """The joints that springs hold and that have not moved, each with the travel that takes half a joule.

    One that moves shows by itself whether it is stable.
    """
    w, travels = system.w, {}
    for k in independent_motions(system)[0]:
        step, start = STILL * system.freedom_scales[k], w.q[k]
        positions = result.table[: sample + 1, system.columns.freedom(k)]
        if k in system.elastic or w.status[k] != codes.FREE or not np.ptp(positions) < step:
            continue
        energies = []
        for w.q[k] in (start - step, start + step, start):
            record(system)
            energies.append(w.spring_energy - sum(w.part_energy))
        if (work := energies[0] + energies[1] - 2 * energies[2]) > 1e-12 * (sum(energies) + w.spring_energy):
            travels[k] = step / work**0.5
    return travels
