"""The linear equations of motion in independent coordinates, with the sites' forces eliminated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...engine.flexible.mesh_doubt import MeshDoubt
from ...engine.held_inputs import InputKind
from ...engine.held_state import HeldState, slices
from ...engine.site_forces import Role
from ...engine.state import POTENTIAL
from ...spatial import Array
from ...spatial.subspaces import NOISE, complement, preferred_rows
from .jacobian import Jacobian

# What counts as zero in M, C and K: as shares of the diagonal, and of the typical work.
MASS_NOISE, DIFFERENCE_NOISE, DAMPING_FLOOR, STIFFNESS_FLOOR = 1e-13, 1e-10, 1e-8, 3e-9
NO_INERTIA = 1e-22  # as a share of the typical: what round-off in the motions leaves in a massless one
LEAST_WORK = 1e-12  # 1/s^2, times the typical inertia: for where nothing is loaded


class Terms(NamedTuple):
    """Where each kind is among the columns of Equations."""

    positions: slice
    further_positions: slice  # those that rolling reaches although they have no rates of their own
    rates: slice
    accelerations: slice
    integral_terms: slice
    inputs: slice
    input_rates: slice


class Floors(NamedTuple):
    """For each coordinate, what counts as zero. A stiff one must not hide a soft one."""

    mass: Array
    damping: Array
    stiffness: Array


def split(matrix: Array, floor: float) -> tuple[Array, Array]:
    """Orthonormal columns for the directions in which a matrix exceeds a floor, and for the rest."""
    if not matrix.size:
        return np.zeros((matrix.shape[1], 0)), np.eye(matrix.shape[1])
    _, sizes, directions = np.linalg.svd(matrix)
    rank = int((sizes > floor).sum())
    return directions[:rank].T, directions[rank:].T


def resisted(matrix: Array, floors: Array, motions: Array | None = None) -> tuple[Array, Array]:
    """Orthonormal columns for those of the `motions` in which M, C or K counts, and for the rest."""
    motions = np.eye(len(matrix)) if motions is None else motions
    units = 1 / np.sqrt(floors @ motions**2)
    rest = units[:, None] * split(units[:, None] * (motions.T @ matrix @ motions) * units, 1.0)[1]
    count = rest.shape[1]
    mixes = np.linalg.qr(rest, mode="complete")[0] if count else np.eye(len(units))
    return motions @ mixes[:, count:], motions @ mixes[:, :count]


@dataclass(frozen=True)
class Equations:
    """Each matrix has a column for each of the `terms`. A unit of a coordinate is its typical travel."""

    terms: Terms
    efforts: Array  # one for each coordinate, which must be zero: M x'' + C x' + K x + ...
    position_rates: Array  # of the further positions too
    integral_rates: Array
    outputs: Array
    coordinates: list[int]  # among those of the HeldState; then the further ones
    scales: Array  # their typical travels, rad or m
    motions: Array  # the rates of all freedoms, a column for each coordinate
    driven: dict[int, int]  # the coordinates whose accelerations are inputs, with those inputs
    floors: Floors
    least_acceleration: float
    mesh_doubt: MeshDoubt

    @property
    def matrices(self) -> tuple[Array, Array, Array]:
        """M, C and K."""
        terms = self.terms
        return (
            self.efforts[:, terms.accelerations],
            self.efforts[:, terms.rates],
            self.efforts[:, terms.positions],
        )

    def slack_motions(self) -> Array:
        """Orthonormal columns in which the stiffness is round-off, or the rounding of a drawing or a mesh."""
        M, _, K = self.matrices
        stiff, slack = resisted(K, self.floors.stiffness)
        stiff = stiff @ np.linalg.svd(K @ stiff)[2].T if stiff.size else stiff
        drawn = self.least_acceleration * ((M @ stiff) * stiff).sum(axis=0)
        counts = np.linalg.norm(K @ stiff, axis=0) > drawn + self.mesh_doubt.along(self.motions @ stiff)
        return np.hstack([slack, stiff[:, ~counts]])

    def without_noise(self) -> Equations:
        """With no stiffness in the slack motions, whose double roots it would split into unstable ones."""
        efforts, slack, (_, C, K) = self.efforts.copy(), self.slack_motions(), self.matrices
        efforts[:, self.terms.positions] = K - K @ slack @ slack.T
        undamped = resisted(C, self.floors.damping)[1]
        efforts[:, self.terms.rates] = C - C @ undamped @ undamped.T if undamped.shape[1] < len(C) else 0.0
        return replace(self, efforts=efforts)


def _allowed(rows: Array, first: Sequence[int]) -> tuple[list[int], Array]:
    """The coordinates that these constraints leave independent, and a column of all for a unit of each."""
    count = rows.shape[1]
    if not rows.size:
        return list(range(count)), np.eye(count)
    free, ranked = complement(np.linalg.qr(rows, mode="r").T), list(dict.fromkeys([*first, *range(count)]))
    kept = sorted(ranked[i] for i in preferred_rows(free[ranked]))
    motions = free @ np.linalg.inv(free[kept]) if kept else free
    motions[abs(motions) < 1e-14] = 0.0
    motions[kept] = np.eye(len(kept))
    return kept, motions


def _solve(matrix: Array, right: Array) -> Array:
    """The least solution, where constraints are redundant."""
    if not matrix.size:
        return np.zeros((matrix.shape[1], right.shape[1]))
    return np.linalg.lstsq(matrix, right, rcond=NOISE / 100)[0]


class EquationBuilder:
    def __init__(self, held: HeldState, outputs: Sequence[int]) -> None:
        self._held, self._outputs = held, list(outputs)
        self.jacobian = Jacobian(held, outputs)
        freedoms = held.coordinates.freedoms
        self._drives = {
            freedoms.index(own.freedom): i
            for i, own in enumerate(held.loads.inputs)
            if own.kind is InputKind.DRIVE
        }
        acted = held.loads.freedoms
        self._rows = self.jacobian.site_rows / held.system.length
        first = [*self._drives, *(freedoms.index(k) for k in acted if k in freedoms)]
        self._kept, self._free = _allowed(self._rows[held.sites.holds], first)
        self.blocked_drives = [
            held.loads.inputs[i].name for k, i in self._drives.items() if k not in self._kept
        ]

    def _differentiate(self) -> None:
        """Only along the motions that the sites allow, unless the state's own motion calls for others."""
        held, jacobian, variables = self._held, self.jacobian, self._held.variables
        along = (self._kept, self._free) if held.is_still else ()
        jacobian.fill(variables.positions, *along)
        jacobian.fill(variables.rates, *along)
        jacobian.fill(variables.integral_terms)
        jacobian.fill(variables.inputs)
        if self._outputs or held.has_site_laws:
            jacobian.fill(variables.accelerations, *along)
            jacobian.fill(variables.forces, np.flatnonzero(~held.sites.with_role(Role.STAYS)).tolist())
        # These are known exactly. So a motion without inertia has none, and constraints do no work.
        efforts = jacobian.matrix[held.values.efforts]
        efforts[:, variables.accelerations], efforts[:, variables.forces] = (
            held.mass_matrix(),
            -jacobian.site_rows.T,
        )

    def _dependent(self, site_values: Array) -> Array:
        """The changes in the dependent coordinates that cancel these in the sites that hold."""
        holds, others = self._held.sites.holds, np.delete(np.arange(len(self._free)), self._kept)
        changes = np.zeros((len(self._free), site_values.shape[1]))
        changes[others] = -_solve(self._rows[holds][:, others], site_values[holds] / self._held.system.length)
        return changes

    def _further_positions(self, drift: Array) -> tuple[list[int], Array]:
        """A wheel that rolls on can be steered to where it cannot slide. Those positions are states too.

        Returns them, and a column of all coordinates for a unit of each position, the kept ones first.
        """
        held, sites = self._held, self._held.sites
        strays = self._rows[sites.holds] @ drift @ self._free
        if abs(strays).max(initial=0.0) <= NOISE * held.speed or not held.speed:
            return [], self._free
        motions = _allowed(self._rows[sites.holds & (sites.is_one_way | sites.in_joints)], ())[1]
        further = sorted(preferred_rows(motions @ complement(motions[self._kept].T)))
        return further, motions @ np.linalg.inv(motions[self._kept + further])

    def _site_forces(self, changes: Array) -> Array:
        """The changes in the sites' forces that go with these in all the other variables."""
        held, J, rows = self._held, self.jacobian.matrix, self.jacobian.site_rows
        sites, variables, values = held.sites, held.variables, held.values
        forces, (stiffness, damping) = np.zeros((len(rows), changes.shape[1])), self._slopes
        positions = changes[variables.positions]
        speeds = rows @ changes[variables.rates] + J[values.velocities, variables.positions] @ positions
        forces -= stiffness[:, None] * (rows @ positions) + damping[:, None] * speeds
        known = J @ changes + J[:, variables.forces] @ forces
        lawful = sites.with_role(Role.SLIDES, Role.SEPARATES)
        unknown, others = lawful | sites.holds, np.delete(np.arange(len(self._free)), self._kept)
        laws = (np.eye(len(rows)) - J[values.wanted_forces, variables.forces])[lawful]
        forces[unknown] = _solve(
            np.vstack([self._rows.T[others], laws])[:, unknown],
            np.vstack(
                [known[values.efforts][others] / held.system.length, known[values.wanted_forces][lawful]]
            ),
        )
        return forces

    def build(self) -> Equations:
        self._differentiate()
        held, J, free = self._held, self.jacobian.matrix, self._free
        variables, values, loads = held.variables, held.values, held.loads
        self._slopes = held.sites.slopes(held.origin[variables.forces])
        carried = self._dependent(J[values.velocities, variables.positions])
        further, reached = self._further_positions(carried + held.coordinates.drift)
        n, integrates, count = len(self._kept), self.jacobian.integrates, len(loads.inputs)
        terms = Terms(*slices(n, len(further), n, n, int(integrates.sum()), count, count))

        changes = np.zeros((variables.forces.stop, terms.input_rates.stop))  # of the variables, for each term
        positions, rates = changes[variables.positions], changes[variables.rates]
        positions[:, : terms.further_positions.stop] = reached
        rates[:, terms.rates] = changes[variables.accelerations, terms.accelerations] = free
        rates += carried @ positions
        changes[variables.accelerations] += self._dependent(J[values.accelerations] @ changes)
        changes[variables.integral_terms, terms.integral_terms] = np.eye(len(integrates))[:, integrates]
        changes[variables.integral_terms, terms.input_rates] = loads.rate_gains
        changes[variables.inputs, terms.inputs] = np.eye(count)
        changes[variables.forces] = self._site_forces(changes)

        efforts, outputs = free.T @ J[values.efforts] @ changes, J[self._outputs] @ changes
        outputs[np.equal(self._outputs, POTENTIAL)] += J[values.stored_power, variables.rates] @ positions
        M, C, K = (abs(efforts[:, own]) for own in (terms.accelerations, terms.rates, terms.positions))
        work = held.work + LEAST_WORK * held.inertia
        floors = Floors(
            MASS_NOISE * M.diagonal() + NO_INERTIA * held.inertia,
            DAMPING_FLOOR * work / max(held.speed, 1.0) + _difference_noise(C),
            STIFFNESS_FLOOR * work + _difference_noise(K),
        )
        return Equations(
            terms,
            efforts,
            (rates + held.coordinates.drift @ positions)[self._kept + further],
            (J[values.integral_rates] @ changes)[integrates],
            outputs,
            self._kept + further,
            held.system.freedom_scales[held.coordinates.freedoms][self._kept + further],
            held.coordinates.motions @ free,
            {self._kept.index(k): i for k, i in self._drives.items()},
            floors,
            held.least_acceleration,
            MeshDoubt(held.system),
        )


def _difference_noise(sizes: Array) -> Array:
    """A stiff coordinate spoils the others only at second order."""
    return DIFFERENCE_NOISE * (sizes.diagonal() + 1e3 * DIFFERENCE_NOISE * sizes.max(initial=0.0))
