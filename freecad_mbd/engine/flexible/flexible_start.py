"""What a run with flexible bodies starts from: their damping as mounted, and their static deflection."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...kernels import codes
from ...results.event_log import RunLog
from ...spatial import Array
from ..failures import Failure, record, require
from ..jacobians import independent_motions, mass_matrix
from ..state_answers import FreedomState
from ..system import System

MOST_ITERATIONS = 40
# As shares of the strain so far: the change at which Newton's method ends, and its step for differences.
CONVERGED, DIFFERENCE = 1e-7, 1e-5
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
    drawn = list(w.q), list(w.u)
    for _ in range(MOST_SELECTIONS if wanted else 0):
        modes = list(w.site_mode)
        try:
            is_found = _find_deflection(system, [k for k in wanted if w.solved_in[k] < 0])
        except (Failure, np.linalg.LinAlgError):
            is_found = False
        if not is_found:
            w.q[:], w.u[:] = drawn
            log.warn("No static deflection bears the loads at time zero, so the run starts undeformed.")
        select_modes()
        if not is_found or modes == list(w.site_mode):
            return


def _find_deflection(system: System, freedoms: list[int]) -> bool:
    w = system.w
    travels = dict(zip(w.elastic_freedom, w.unit_strain_travel, strict=True))
    columns = [system.columns.freedom(k) + FreedomState._fields.index("acceleration") for k in freedoms]
    scales = np.array([travels[k] for k in freedoms])

    def accelerations(strains: Array) -> Array:
        for k, x in zip(freedoms, (strains * scales).tolist(), strict=True):
            w.q[k] = x
        return record(system)[columns] / scales

    strains = np.array(w.q)[freedoms] / scales
    residual = accelerations(strains)
    least = max(w.load_scale * min(w.part_compliance), 1e-12)
    for _ in range(MOST_ITERATIONS):
        size = max(float(np.linalg.norm(strains)), least)
        steps = DIFFERENCE * size * np.eye(len(freedoms))
        slopes = np.array([accelerations(strains + step) - residual for step in steps]).T / (
            DIFFERENCE * size
        )
        change = np.linalg.solve(slopes, -residual)
        strains = strains + change
        residual = accelerations(strains)
        if np.linalg.norm(np.linalg.solve(slopes, residual)) <= CONVERGED * size:
            return True
    return False
