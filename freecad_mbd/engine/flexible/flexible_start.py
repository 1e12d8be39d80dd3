"""What a run with flexible bodies starts from: their damping as mounted, and their static deflection."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ...kernels import codes
from ...kernels.contact.unilateral import is_active, is_compliant, is_unilateral, site_gap, site_velocity
from ...results.event_log import RunLog
from ...spatial import Array
from ...spatial.vec3 import norm
from ..failures import Failure, require
from ..jacobians import independent_motions, mass_matrix
from ..site_forces import AT_REST
from ..system import System
from .bending import Bending, part_spins
from .steady_start import steady_start

MOST_ITERATIONS = 40
CONVERGED = 1e-7  # as a share of the strain so far: the change at which Newton's method ends
INSTANT, STEADY_RATE = 1e-8, 0.01  # s, over which the loads' rate is taken; the share by which it may vary
TOUCHING = 1e-13  # as a share of the mechanism's size: the round-off in a gap
MOST_SELECTIONS = 3  # deflecting may change what sticks, and that the deflection
CONSTRAINED, NO_INERTIA = 1e-7, 1e-13  # scaled singular values and eigenvalues below these are round-off


def lowest_frequency(system: System, part: int) -> float:
    """In rad/s, with the drives held, the other joints free and the other bodies rigid."""
    w, freedoms = system.w, list(system.elastic_freedoms.values())
    own = freedoms[part]
    others = [k for theirs in freedoms if theirs is not own for k in theirs]
    driven = [drive.freedom for drive in system.drives if not (drive.switch and drive.switch.on)]
    rates = list(w.u)
    with system.holding([k for k in others + driven if not system.is_held(k)]):
        require(system, codes.PLACE)
        motions = independent_motions(system)[1]
        masses = mass_matrix(system, motions)
    w.u[:] = rates
    bending = motions[own] / system.freedom_scales[own, None]
    rank = np.linalg.matrix_rank(
        bending / (abs(motions / system.freedom_scales[:, None]).max(axis=0)), CONSTRAINED
    )
    sizes = np.sqrt(np.maximum(np.diag(masses), 1e-300))
    inverse = np.linalg.pinv(masses / np.outer(sizes, sizes), NO_INERTIA, hermitian=True)
    strain = np.reshape(w.strain_matrix[w.part_pairs[part] : w.part_pairs[part + 1]], (len(own), -1))
    strains = strain.T @ motions[own] / sizes
    return float(np.sqrt(np.linalg.eigvalsh(strains @ inverse @ strains.T)[-rank]))


def set_damping(system: System) -> None:
    """No drive may be engaged yet."""
    parts = {part.name: part for part in system.model.flexible}
    for index, name in enumerate(system.elastic_freedoms):
        if parts[name].stiffness_damping is None and parts[name].damping:
            system.w.part_damping[index] = 2 * parts[name].damping / lowest_frequency(system, index)


def deflect(system: System, select_modes: Callable[[], object], log: RunLog) -> None:
    """Bend the bodies until the loads, those of inertia too, no longer accelerate their coordinates."""
    w, names = system.w, [part.name for part in system.model.flexible if part.starts == "deflected"]
    wanted = [k for name in names for k in system.elastic_freedoms.get(name, ())]
    if not wanted:
        return
    drawn = list(w.q), list(w.u)
    _close_what_touches(system)
    with suppress(Failure, np.linalg.LinAlgError):
        for _ in range(MOST_SELECTIONS + w.site_count):
            modes, is_balanced = list(w.site_mode), _find_deflection(system, wanted)
            select_modes()
            if modes == list(w.site_mode):
                break
        if is_balanced:
            _follow_loads(system, wanted, select_modes)
            return
    w.q[:], w.u[:] = drawn
    log.warn("No static deflection bears the loads at time zero, so the run starts undeformed.")
    select_modes()


def _close_what_touches(system: System) -> None:
    """A sudden load on a straight beam flicks its ends off their supports, on which it rests once bent."""
    w = system.w
    for site in range(w.site_count):
        if is_unilateral(w, site) and not is_active(w, site) and site_gap(w, site) <= TOUCHING * w.length:
            rubs = site + 1 < w.site_count and w.site_kind[site + 1] == codes.TANGENTIAL
            own = range(site, site + 1 + rubs)
            if all(norm(site_velocity(w, i)) <= AT_REST * w.site_scale[i] for i in own):
                w.site_mode[own.start : own.stop] = [0.0] * len(own)


def _follow_loads(system: System, freedoms: list[int], select_modes: Callable[[], object]) -> None:
    """Give the deflection the rate at which its loads change. A shaft's sag must not turn with it."""
    w, bending = system.w, Bending(system, freedoms)
    still, inverse = (list(w.q), list(w.u)), np.linalg.pinv(bending.slopes(), 1e-15)
    with suppress(Failure):
        early, late = (-inverse @ bending.drift(seconds) / seconds for seconds in (INSTANT, 2 * INSTANT))
        # A load that jumps has no rate, and nor has round-off.
        if np.linalg.norm(early - late) < STEADY_RATE * np.linalg.norm(late):
            bending.move(late, as_rates=True)
            if _find_deflection(system, freedoms):
                _follow_motion(system, freedoms)
                select_modes()
                return
    w.q[:], w.u[:] = still
    select_modes()


def _follow_motion(system: System, freedoms: list[int]) -> None:
    """In a mechanism that moves, the deflection accelerates too: a shaft's sag circles in its own axes."""
    w, spins = system.w, part_spins(system)
    joints = [k for k in range(w.freedom_count) if k not in system.elastic and w.solved_in[k] < 0]
    if not any(w.u[k] for k in joints):
        return
    sites = [site for site in range(w.site_count) if is_unilateral(w, site) and not is_active(w, site)]
    floors = {site: min(site_gap(w, site), 0.0) for site in sites}
    bending = Bending(system, freedoms)
    start = np.zeros((2, bending.motions.shape[1]))
    with suppress(Failure, np.linalg.LinAlgError):
        start = steady_start(bending, spins)
    bending.go(*start)
    if _clearance(system, floors) < -TOUCHING * w.length:
        bending.go(*0 * start)


def _find_deflection(system: System, freedoms: list[int]) -> bool:
    """False if there is none, or if it has stopped where a gap closes."""
    w = system.w
    for _ in range(MOST_ITERATIONS):
        bending = Bending(system, freedoms)
        apart = [i for i in range(w.site_count) if is_unilateral(w, i) and not is_active(w, i)]
        floors = {i: min(site_gap(w, i), 0.0) for i in apart if not is_compliant(w, i)}
        inverse = np.linalg.pinv(bending.slopes(), 1e-15)
        change = -inverse @ bending.residual
        residual = bending.move(change)
        if _clearance(system, floors) < -TOUCHING * w.length:
            _stop_at_touch(system, bending, change, floors)
            return False
        if np.linalg.norm(inverse @ residual) <= CONVERGED * bending.size:
            return True
    return False


def _clearance(system: System, floors: dict[int, float]) -> float:
    """The least of some sites' gaps, each over what it may shrink to."""
    return min((site_gap(system.w, site) - floor for site, floor in floors.items()), default=math.inf)


def _stop_at_touch(system: System, bending: Bending, change: Array, floors: dict[int, float]) -> None:
    from scipy.optimize import brentq  # here, since few runs need it

    def clearance(share: float) -> float:
        bending.move(share * change)
        return _clearance(system, floors) + 0.5 * TOUCHING * system.length

    clearance(brentq(clearance, 0.0, 1.0, xtol=1e-15))
