"""Small further deflections of flexible bodies, and what they do to the elastic accelerations."""

from __future__ import annotations

import math

import numpy as np

from ...kernels import codes, dispatch
from ...kernels.contact.unilateral import is_holding, site_velocity
from ...kernels.kinematics.forward_kinematics import displace, find_velocities
from ...spatial import Array
from ...spatial.subspaces import NOISE
from ..failures import record
from ..jacobians import independent_motions
from ..state_answers import FreedomState
from ..system import System

ACCELERATION = FreedomState._fields.index("acceleration")
DIFFERENCE = 1e-5  # the step for slopes, as a share of the strain
LONGEST_TURN = 2.0  # rad, of a ball in one piece


class Bending:
    """About the system's present state and modes. Strains are in units that each hold half a joule.

    `motions` has a column of all freedoms' travels for each way to bend. In those, what is closed or stuck
    stays so, for which the joints move as little as they can.
    """

    def __init__(self, system: System, freedoms: list[int], joints: dict[int, float] | None = None) -> None:
        """Any `joints` count among the ways to bend, each with its travel for a unit of strain."""
        self._system, w = system, system.w
        freedoms = [k for k in (*freedoms, *(joints or ())) if w.solved_in[k] < 0]
        travels = dict(zip(w.elastic_freedom, w.unit_strain_travel, strict=True)) | (joints or {})
        self._scales = np.array([travels[k] for k in freedoms])
        self._columns = np.array([system.columns.freedom(k) + ACCELERATION for k in freedoms], int)
        self.residual = self.accelerations()
        self._q, self._u = np.array(w.q), np.array(w.u)
        least = max(w.load_scale * min(w.part_compliance), 1e-12)
        self.size = max(float(np.linalg.norm(np.take(self._q, freedoms) / self._scales)), least)
        self.motions = self._allowed_motions(freedoms)
        self.strains = self.motions[freedoms] / self._scales[:, None]

    def _allowed_motions(self, freedoms: list[int]) -> Array:
        system, w = self._system, self._system.w
        independent, tangents = independent_motions(system)
        bends = tangents[:, [independent.index(k) for k in freedoms]] * self._scales
        sites = [site for site in range(w.site_count) if is_holding(w, site) and not _is_mesh(system, site)]
        if not sites:
            return bends
        joints = [
            i
            for i, k in enumerate(independent)
            if w.status[k] == codes.FREE and k not in (*system.elastic, *freedoms)
        ]
        turns = tangents[:, joints] * system.freedom_scales[np.take(independent, joints).astype(int)]
        sizes = abs(bends / system.freedom_scales[:, None]).max(axis=0)
        by_bends, by_turns = self._slips(sites, bends / sizes), self._slips(sites, turns)
        following = -_inverse(by_turns) @ by_bends
        _, strengths, ways = np.linalg.svd(by_bends + by_turns @ following)
        blocked = ways[: np.count_nonzero(strengths > NOISE)] * sizes
        return (bends + turns @ following * sizes) @ np.linalg.svd(blocked)[2][len(blocked) :].T

    def _slips(self, sites: list[int], motions: Array) -> Array:
        """Of those sites in each column of motions, over their typical travels."""
        w, slips = self._system.w, []
        for rates in motions.T:
            self._set_rates(rates.tolist())
            slips.append([np.divide(site_velocity(w, site), w.site_scale[site]) for site in sites])
        self._set_rates(self._u.tolist())
        return np.reshape(slips, (motions.shape[1], 3 * len(sites))).T

    def _load(self, q: Array, u: Array) -> None:
        w = self._system.w
        w.q[:], w.u[:] = (q, u) if self._system.is_compiled else (q.tolist(), u.tolist())

    def _set_rates(self, rates: list[float]) -> None:
        w = self._system.w
        w.u[:] = rates
        for cluster in range(w.cluster_count):
            find_velocities(w, cluster)

    def go(self, amounts: Array, rates: Array) -> None:
        """From the start, by these amounts of the motions and of their rates."""
        self.move(amounts)
        self._set_rates((self._u + self.motions @ rates).tolist())

    def accelerations(self) -> Array:
        return record(self._system)[self._columns] / self._scales

    def move(self, amounts: Array, as_rates: bool = False) -> Array:
        """Go from the start by these amounts of the motions. Returns the accelerations there."""
        w, travel = self._system.w, self.motions @ amounts
        self._load(self._q, self._u + travel if as_rates else self._u)
        if not as_rates:
            w.travel[:] = travel.tolist()
            self._system.run(dispatch.DISPLACE)
        return self.accelerations()

    def drift(self, seconds: float, path: Array | None = None) -> Array:
        """How the accelerations change in that time.

        The bodies keep their shapes, unless a `path` has the amounts by which those and their rates change.
        """
        w, now = self._system.w, self._system.w.time
        self.move(np.zeros(self.motions.shape[1]))
        columns = [self._system.columns.freedom(k) + ACCELERATION for k in range(w.freedom_count)]
        gains = seconds * np.array(w.output_row)[columns]
        gains[self._system.elastic] = 0.0
        travel, rates = seconds * (self._u + gains / 2), self._u + gains
        if path is not None:
            travel, rates = travel + self.motions @ path[0], rates + self.motions @ path[1]
        _travel_far(self._system, travel)
        w.u[:], w.time = rates.tolist(), now + seconds
        try:
            return self.accelerations() - self.residual
        finally:
            self._load(self._q, self._u)
            w.time = now

    def slopes_after(self, seconds: float, rate_time: float | None = None) -> Array:
        """The `slopes` at the end of such a drift. They are by the rates if those have a typical time."""
        step, there = DIFFERENCE * self.size / (rate_time or 1.0), self.drift(seconds)
        kind = np.array([[0.0], [1.0]] if rate_time else [[1.0], [0.0]])
        changes = [self.drift(seconds, kind * own) - there for own in step * np.eye(self.motions.shape[1])]
        return np.reshape(changes, (len(changes), len(there))).T / step

    def slopes(self, as_rates: bool = False, seconds: float = 1.0) -> Array:
        """Of the accelerations: a column for each of the motions, or for its rate over that typical time."""
        step, count = DIFFERENCE * self.size / seconds, self.motions.shape[1]
        changes = [self.move(own, as_rates) - self.residual for own in step * np.eye(count)]
        return np.reshape(changes, (count, len(self.residual))).T / step


def part_spins(system: System) -> Array:
    """How fast each flexible body turns, in rad/s."""
    w = system.w
    return np.linalg.norm(np.reshape(w.V_WB, (-1, 6))[np.array(w.part_body), :3], axis=1)


def _travel_far(system: System, travel: Array) -> None:
    """`displace` turns a ball by only twice the arctangent of half its travel, which this makes up for."""
    w, balls = system.w, []
    for ball in range(w.ball_count):
        motions = range(*w.ball_motions[2 * ball : 2 * ball + 2])
        freedoms = [w.motion_freedom[motion] for motion in motions]
        axes = np.array([w.motion_axis[3 * motion : 3 * motion + 3] for motion in motions])
        balls.append((freedoms, float(np.linalg.norm(travel[freedoms] @ axes))))
    count = 1 + int(max((angle for _, angle in balls), default=0.0) / LONGEST_TURN)
    piece = travel / count
    for freedoms, angle in balls:
        if half := angle / count / 2:
            piece[freedoms] *= math.tan(half) / half
    for cluster in count * list(range(w.cluster_count)):
        displace(w, cluster, piece.tolist())


def _is_mesh(system: System, site: int) -> bool:
    return system.sites[site].kind == codes.SEPARATION


def _inverse(matrix: Array) -> Array:
    """The pseudo-inverse of a matrix whose entries are of order 1 or round-off."""
    left, sizes, right = np.linalg.svd(matrix, full_matrices=False)
    kept = sizes > NOISE
    return right[kept].T / sizes[kept] @ left[:, kept].T
