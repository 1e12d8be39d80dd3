"""One cluster's loop equations, and the search for a pose near the drawn one that is not singular."""

from __future__ import annotations

import random
from enum import Enum, auto

from ...engine.layout.tree_arrays import capacity_fields
from ...engine.singular_start import SURVEY_REACH
from ...engine.system import System
from ...kernels import codes
from ...kernels.kinematics.forward_kinematics import (
    displace,
    place_cluster,
    quaternion_index,
    scaled_max_norm,
)
from ...kernels.kinematics.loop_closure import find_loop_residuals, newton_correction
from ...kernels.kinematics.loop_solver import RANK_THRESHOLD, factor_loops, solve_loops
from ...kernels.spatial_algebra import (
    add_to_six,
    angular,
    join,
    linear,
    scaled,
    six_at,
    subtract,
    twist_at,
    vec_at,
)

# A loop is closed if its gap is no more than the entries that count as zero can open over the reach.
CLOSED = 3 * RANK_THRESHOLD * SURVEY_REACH
# Each try finds a given branch about half of the time. Large clusters get fewer, to bound the work.
MOST_TRIES, FEWEST_TRIES, LOOPS_TRIED = 24, 2, 400
MOST_HELD = 3


class Outcome(Enum):
    REGULAR = auto()  # Newton's method converged fast
    CREEPING = auto()  # it only halves its distance, so it is heading for a singular pose
    FAILED = auto()


class Closer:
    """Works on the workspace of an interpreted System. The cluster's root must have been placed."""

    def __init__(self, system: System, cluster: int) -> None:
        self._system, self._w, self._cluster = system, system.w, cluster
        w = system.w
        self.freedoms = system.freedoms_of(cluster)
        self.loops = range(*w.cluster_loops[cluster : cluster + 2])
        self._balls = [quaternion_index(w, ball) for ball in range(*w.cluster_balls[cluster : cluster + 2])]
        closed_by = {w.loop_link[loop]: loop for loop in self.loops}
        self._shortcuts = [
            (loop, closed_by[w.member_link[member]], w.member_sign[member])
            for loop in self.loops
            for member in range(*w.loop_members[loop : loop + 2])
            if closed_by.get(w.member_link[member], loop) != loop
        ]

    @property
    def rank(self) -> int:
        return sum(self._w.loop_rank[loop] for loop in self.loops)

    def place_as_drawn(self) -> None:
        for k in self.freedoms:
            self._w.q[k] = 0.0
        for place in self._balls:
            self._w.q[place : place + 4] = [1.0, 0.0, 0.0, 0.0]
        self.eliminate()

    def eliminate(self) -> float:
        """Place the cluster and eliminate its loops. Returns their largest gap."""
        w, cluster = self._w, self._cluster
        place_cluster(w, cluster, w.q)
        gap = find_loop_residuals(w, cluster)
        # Gaps are measured round the tree, so a loop that cuts across another closing link adds its gap.
        for loop, other, sign in self._shortcuts:
            rows = six_at(w.loop_residual, other)
            twist = join(angular(rows), scaled(linear(rows), w.loop_length[other]))
            twist = twist_at(twist, subtract(vec_at(w.p_WL, loop), vec_at(w.p_WL, other)))
            rows = join(angular(twist), scaled(linear(twist), 1 / w.loop_length[loop]))
            add_to_six(w.loop_rhs, loop, rows, sign)
        if self._shortcuts:
            gap = max(map(abs, w.loop_rhs[6 * self.loops.start : 6 * self.loops.stop]))
        room = 1
        while True:
            w.fault = codes.DONE
            # Off the branch, a redundant row shows entries as large as the gap.
            factor_loops(w, cluster, max(RANK_THRESHOLD, 10 * gap))
            if w.fault != codes.OUT_OF_CAPACITY:
                return gap
            room = 4 * max(room, *w.cluster_capacity)
            fields = capacity_fields(self._system.topology, list(w.cluster_freedoms), room)
            self._system.install(
                {
                    name: v
                    for name, v in fields.items()
                    if name
                    in (
                        "loop_columns",
                        "loop_jacobian",
                        "column_freedom",
                        "column_role",
                        "cluster_capacity",
                        "stress_capacity",
                    )
                }
            )

    def leave_drawn_pose(self) -> bool:
        """Go from the drawn pose to one whose rank is the true one. False if the cluster is shaky.

        A shaky cluster has a motion that the loops allow only to first order. It is left so near to
        the drawn pose that its loops are closed, and so far that the rank shows this motion as locked.
        """
        first_order = len(self.freedoms) - self.rank
        if not first_order:
            return True
        shaky: tuple[int, int] | None = None  # the least rank that a creeping try ended with, and its seed
        for seed in range(max(FEWEST_TRIES, min(MOST_TRIES, LOOPS_TRIED // max(len(self.loops), 1)))):
            held: list[int] = []
            while len(held) <= MOST_HELD and (outcome := self._try(seed, held)) is not Outcome.FAILED:
                if outcome is Outcome.REGULAR:
                    return True
                if not held:
                    shaky = min(shaky or (self.rank, seed), (self.rank, seed))
                    if first_order == 1:
                        return False
                # Redundant loops draw Newton's method back to the start, unless something holds them away.
                w = self._w
                held.append(max(self.freedoms, key=lambda k: abs(w.correction[k]) / w.freedom_scale[k]))
            self.place_as_drawn()
        if shaky:
            self._try(shaky[1], [])
        return shaky is None

    def drawn_back(self) -> set[int]:
        """The freedoms that closing a shaky cluster's loops took back to the start.

        These cannot move even where the rank leaves them free, as in a chain that is pulled straight.
        """
        w = self._w
        return {k for k in self.freedoms if abs(w.q[k]) < 0.1 * abs(w.perturbation[k])}

    def _try(self, seed: int, held: list[int]) -> Outcome:
        """Step along a random first-order motion, and close the loops without moving the held freedoms."""
        w, cluster, generator = self._w, self._cluster, random.Random(seed)
        if held:
            self.place_as_drawn()
        for k in self.freedoms:
            w.perturbation[k] = generator.choice((-1, 1)) * generator.uniform(0.2, 1) * w.freedom_scale[k]
        solve_loops(w, cluster, False, w.perturbation, 0)
        size = scaled_max_norm(w, self.freedoms.start, self.freedoms.stop, w.perturbation)
        for k in self.freedoms:
            w.perturbation[k] *= SURVEY_REACH / size
        displace(w, cluster, w.perturbation)
        for k in held:
            w.status[k] = codes.HELD
        outcome = self.close()
        for k in held:
            w.status[k] = codes.FREE
        if held:
            self.eliminate()
        return outcome

    def close(self) -> Outcome:
        """Close the loops by Newton's method, from the present pose."""
        w, closed_for = self._w, 0
        for _ in range(40):
            gap = self.eliminate()
            size = newton_correction(w, self._cluster)
            if size < 1e-11:
                return Outcome.REGULAR if gap < CLOSED else Outcome.FAILED
            if not size < 1:
                break
            closed_for = closed_for + 1 if gap < CLOSED else 0
            if closed_for >= 4 and size > 1e-7:
                return Outcome.CREEPING
            if closed_for >= 6:  # round-off keeps it from converging further
                return Outcome.REGULAR
            displace(w, self._cluster, w.correction)
        return Outcome.FAILED
