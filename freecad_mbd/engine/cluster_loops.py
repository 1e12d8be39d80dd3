"""One cluster's loop equations: their rank, motions and self-stresses, also near a singular pose."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Generator
from statistics import median
from typing import TypeVar

import numpy as np

from ..kernels import codes
from ..kernels.dynamics.inverse_dynamics import loop_wrench_on
from ..kernels.kinematics.branch_search import (
    RANK_STEP,
    close_on_nearest_branch,
    factor_off_branch,
    step_along_perturbation,
)
from ..kernels.kinematics.forward_kinematics import point_in_world, quaternion_index
from ..kernels.kinematics.loop_solver import RANK_THRESHOLD, columns_end, find_self_stress
from ..kernels.output.contact_outputs import DETERMINED
from ..kernels.spatial_algebra import ZERO6, Six, add_scaled6, largest6, rotation_at, set_vec, six_at, vec_at
from ..spatial import Array
from ..spatial.twists import ANGULAR, LINEAR
from .layout.tree_arrays import capacity_fields
from .system import System
from .topology import Link

__all__ = ["DETERMINED", "RANK_THRESHOLD", "ClusterLoops", "without_noise"]

Answer = TypeVar("Answer")
Gains = dict[int, dict[int, float]]  # the rate of one freedom for a unit rate of another, both scaled

# Each try finds a given branch about half of the time. Large clusters get fewer, to bound the work.
MOST_TRIES, FEWEST_TRIES, LOOPS_TRIED = 24, 2, 400
MOST_HELD = 3
# The fields that grow with the loops' Jacobian. Those of the dynamics grow far faster, and are not needed.
LOOP_FIELDS = (
    "loop_columns",
    "loop_jacobian",
    "column_freedom",
    "column_role",
    "cluster_capacity",
    "stress_capacity",
)


def without_noise(total: Array, summed: Array) -> Array:
    """A sum, with exact zeros where its terms cancel. `summed` is the sum of their sizes.

    Unlike a fixed threshold, this keeps the very small motions at the end of a long reduction.
    """
    return np.where(np.abs(total) > RANK_THRESHOLD * summed, total, 0.0)


class ClusterLoops:
    """Of an interpreted System. The cluster's root must have been placed."""

    def __init__(self, system: System, cluster: int) -> None:
        self._system, self._w, self._cluster = system, system.w, cluster
        self.freedoms = system.freedoms_of(cluster)
        self._loops = range(*system.w.cluster_loops[cluster : cluster + 2])
        self._last_step: list[float] = []

    @property
    def rank(self) -> int:
        return sum(self._w.loop_rank[loop] for loop in self._loops)

    def place_as_drawn(self) -> None:
        w = self._w
        w.q[self.freedoms.start : self.freedoms.stop] = [0.0] * len(self.freedoms)
        for ball in range(*w.cluster_balls[self._cluster : self._cluster + 2]):
            w.q[quaternion_index(w, ball) : quaternion_index(w, ball + 1)] = [1.0, 0.0, 0.0, 0.0]
        self.factor()

    def factor(self) -> None:
        """Place the cluster and factor its loops."""
        self._with_capacity(lambda: factor_off_branch(self._w, self._cluster))

    def _close(self) -> int:
        return self._with_capacity(lambda: close_on_nearest_branch(self._w, self._cluster, True))

    def _with_capacity(self, kernel: Callable[[], Answer]) -> Answer:
        w, capacity = self._w, 1
        while True:
            w.fault = codes.DONE
            answer = kernel()
            if w.fault != codes.OUT_OF_CAPACITY:
                return answer
            capacity = 4 * max(capacity, *w.cluster_capacity)
            fields = capacity_fields(self._system.topology, list(w.cluster_freedoms), capacity)
            self._system.install({name: fields[name] for name in LOOP_FIELDS})

    def _step(self, rates: list[float], size: float) -> bool:
        """Along the first-order motion with these independent rates, in units of their scales."""
        w = self._w
        for k, rate in zip(self.freedoms, rates, strict=True):
            w.perturbation[k] = rate * w.freedom_scale[k]
        w.perturbation_size = size
        return 0 < step_along_perturbation(w, self._cluster) < np.inf

    def leave_drawn_pose(self) -> bool:
        """Go from the drawn pose to one whose rank is the true one. False if the cluster is shaky.

        A shaky cluster has an infinitesimal mechanism: a motion that the loops allow only to first order.
        It is left so near to the drawn pose that its loops are closed, and so far that the rank shows this
        motion as locked.
        """
        w, first_order = self._w, len(self.freedoms) - self.rank
        if not first_order:
            return True
        shaky: tuple[int, int] | None = None  # the least rank that a slow try ended with, and its seed
        for seed in range(max(FEWEST_TRIES, min(MOST_TRIES, LOOPS_TRIED // max(len(self._loops), 1)))):
            held: list[int] = []
            while len(held) <= MOST_HELD and (outcome := self._try(seed, held)) != codes.DIVERGED:
                if outcome == codes.CONVERGED_FAST:
                    return True
                if not held:
                    shaky = min(shaky or (self.rank, seed), (self.rank, seed))
                    if first_order == 1:
                        return False
                # Redundant loops draw Newton's method back to the start, unless something holds them away.
                held.append(max(self.freedoms, key=lambda k: abs(w.correction[k]) / w.freedom_scale[k]))
            self.place_as_drawn()
        if shaky:
            self._try(shaky[1], [])
        return shaky is None

    def _try(self, seed: int, held: list[int]) -> int:
        """Step along a random first-order motion, and close the loops without moving the held freedoms."""
        generator = random.Random(seed)
        if held:
            self.place_as_drawn()
        self._step([generator.choice((-1, 1)) * generator.uniform(0.2, 1) for _ in self.freedoms], RANK_STEP)
        self._last_step = list(self._w.perturbation[self.freedoms.start : self.freedoms.stop])
        with self._system.holding(held):
            outcome = self._close()
        if held:
            self.factor()
        return outcome

    def drawn_back(self) -> set[int]:
        """The freedoms that closing a shaky cluster's loops took back to the start.

        These cannot move even where the rank leaves them free, as in a chain that is pulled straight.
        """
        steps = zip(self.freedoms, self._last_step, strict=True)
        return {k for k, step in steps if abs(self._w.q[k]) < 0.1 * abs(step)}

    def move(self, moved: int, held: list[int], step: float) -> Generator[None, None, None]:
        """Move one of the held freedoms, and yield after each step. It ends at a dead point.

        `step` is the signed travel (rad) of the freedom that moves most. When closed, it goes back.
        """
        start = list(self._w.q)
        try:
            with self._system.holding(held):
                while True:
                    self.factor()
                    if (
                        not self._step([float(k == moved) for k in self.freedoms], step)
                        or self._close() == codes.DIVERGED
                    ):
                        return
                    yield
        finally:
            self._w.q[:] = start

    def motions(self, locked: set[int]) -> Array:
        """As last factored: a row for each freedom, in units of its scale, and a column for each motion."""
        w, first = self._w, self.freedoms.start
        independent = [k - first for k in self.freedoms if w.solved_in[k] < 0 and k not in locked]
        rates = np.zeros((len(self.freedoms), len(independent)))
        rates[independent, range(len(independent))] = 1.0
        gains: Gains = {}
        for loop in self._loops:
            self._add_gains(loop, gains)
        for k, row in reversed(gains.items()):
            known, factors = rates[[other - first for other in row]], np.array(list(row.values()))
            rates[k - first] = without_noise(factors @ known, np.abs(factors) @ np.abs(known))
        return rates

    def _add_gains(self, loop: int, gains: Gains) -> None:
        """Read from a loop's factors how the freedoms that it fixes follow the others, leaving out noise."""
        w = self._w
        columns = range(w.loop_columns[loop], columns_end(w, loop))
        # How strongly each freedom enters the loop: in full, or through those that earlier loops fix.
        members = w.member_link[w.loop_members[loop] : w.loop_members[loop + 1]]
        enters = {
            k: 1.0 for link in members for k in w.motion_freedom[slice(*w.link_motions[link : link + 2])]
        }
        for j in columns:
            if w.column_role[j] == codes.SUBSTITUTED:
                for k, gain in gains[w.column_freedom[j]].items():
                    enters[k] = max(enters.get(k, 0.0), abs(gain))
        for row, solved in enumerate(w.row_freedom[6 * loop : 6 * loop + 6]):
            if solved >= 0:
                gains[solved] = {}
                for j in columns:
                    if w.column_role[j] == codes.OPEN and (k := w.column_freedom[j]) in enters:
                        gain = w.loop_jacobian[6 * j + row] * w.freedom_scale[k] / w.freedom_scale[solved]
                        if abs(gain) > RANK_THRESHOLD * enters[k]:
                            gains[solved][k] = gain

    def self_stresses(self) -> tuple[float, list[dict[Link, Array]]]:
        """As last factored: a typical length of the loops, and a self-stress for each redundant constraint.

        Each has the moment over that length, and the force, at the centre of each link, in the axes as drawn.
        """
        w, topology = self._w, self._system.topology
        length, to_drawn = median(w.loop_length[loop] for loop in self._loops), {}
        for link in topology.clusters[self._cluster].links:
            set_vec(
                w.p_WJ,
                link.index,
                point_in_world(w, topology.bodies[link.second], vec_at(w.p_BJ, link.index)),
            )
            R_BW = np.reshape(rotation_at(w.R_WB, w.link_axis_body[link.index]), (3, 3)).T
            to_drawn[link.index] = matrix = np.zeros((6, 6))
            matrix[ANGULAR, ANGULAR], matrix[LINEAR, LINEAR] = R_BW / length, R_BW
        stresses = []
        for latest in self._loops:
            for row in (row for row in range(6) if w.row_freedom[6 * latest + row] < 0):
                loads: dict[int, Six] = defaultdict(lambda: ZERO6)
                for loop in range(find_self_stress(w, latest, row), latest + 1):
                    if largest6(six_at(w.multipliers, loop)) > 1e-3 * DETERMINED:
                        for member in range(*w.loop_members[loop : loop + 2]):
                            index = w.member_link[member]
                            loads[index] = add_scaled6(loads[index], loop_wrench_on(w, loop, member), 1.0)
                stresses.append({topology.links[i]: to_drawn[i] @ load for i, load in loads.items()})
        return length, stresses
