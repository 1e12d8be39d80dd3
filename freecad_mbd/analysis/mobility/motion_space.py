"""The joints of a model alone, with all their motions at a regular pose near the drawn one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...engine.layout.tree_arrays import capacity_fields, structure_fields
from ...engine.system import MOST_ROOM, STARTING_ROOM, System, too_many_freedoms
from ...engine.topology import Cluster, Link
from ...kernels import codes
from ...kernels.dynamics.inverse_dynamics import find_joint_centres
from ...kernels.kinematics.forward_kinematics import point_in_world
from ...kernels.kinematics.loop_solver import RANK_THRESHOLD, columns_end
from ...model import Model
from ...model.joints import Joint
from ...spatial.vectors import cross_matrix
from .cycle_basis import shorten_loops
from .regular_pose import Closer

Array = NDArray[np.float64]
Gains = dict[int, dict[int, float]]  # the rate of one freedom for a unit rate of another, both scaled


def without_noise(total: Array, summed: Array) -> Array:
    """A sum, with exact zeros where its terms cancel. `summed` is the sum of their sizes.

    Unlike a fixed threshold, this keeps the very small motions at the end of a long reduction.
    """
    return np.where(np.abs(total) > RANK_THRESHOLD * summed, total, 0.0)


@dataclass
class Piece:
    """A cluster of the linkage."""

    cluster: Cluster
    closer: Closer
    rank: int
    drawn_rank: int
    is_shaky: bool
    rates: Array  # a row for each joint freedom, in units of its scale; a column for each motion
    drawn_rates: Array  # the same in the drawn pose, unless that is singular

    @property
    def redundant(self) -> int:
        return 6 * len(self.cluster.loops) - self.rank

    def rows(self, link: Link) -> list[int]:
        return [k - self.closer.freedoms.start for k in link.freedoms.values()]


class Linkage:
    """Runs the kernels interpreted, so that asking for mobility never waits for the compiler.

    Every joint counts as switched on. A path drive adds freedoms and a loop, but no constraint.
    """

    def __init__(
        self, model: Model, joints: Iterable[Joint], paths: Iterable[str] = (), only_counts: bool = False
    ) -> None:
        self.model, self._only_counts = model, only_counts
        bare = bare_model(model, list(joints), set(paths))
        self.system = system = System(bare, compiled=False)
        self.topology, self.w = topology, w = system.topology, system.w
        for cluster in topology.clusters:
            shorten_loops(cluster)
        if any(len(cluster.loops) > 1 for cluster in topology.clusters):
            system.install(structure_fields(bare, topology))
            system.install(capacity_fields(topology, list(w.cluster_freedoms), STARTING_ROOM))
        self.pieces = [self._survey(index, cluster) for index, cluster in enumerate(topology.clusters)]
        find_joint_centres(w)
        self.centres = np.reshape(w.p_WJ, (-1, 3))
        self._origins = np.reshape(w.p_WC, (-1, 3))
        self._twists = np.reshape(w.freedom_twist, (-1, 6)) * np.reshape(w.freedom_scale, (-1, 1))
        self.coms = {
            name: np.array(
                point_in_world(w, body, (w.p_BBcm[3 * body], w.p_BBcm[3 * body + 1], w.p_BBcm[3 * body + 2]))
            )
            for name, body in topology.bodies.items()
        }
        self.dof = sum(piece.rates.shape[1] for piece in self.pieces)
        self.redundant = sum(piece.redundant for piece in self.pieces)

    def piece_of(self, link: Link) -> Piece:
        return self.pieces[self.w.link_cluster[link.index]]

    def twists(self, link: Link, point: Array, length: float) -> Array:
        """A column for each freedom of a link: its turn, then its velocity at a point over a length."""
        twists = self._twists[list(link.freedoms.values())].T
        turn, shift = twists[:3], twists[3:]
        arm = point - self._origins[self.w.link_cluster[link.index]]
        return np.concatenate([turn, (shift - cross_matrix(arm) @ turn) / length])

    def _survey(self, index: int, cluster: Cluster) -> Piece:
        closer = Closer(self.system, index)
        closer.place_as_drawn()
        drawn_rank = closer.rank
        if len(closer.freedoms) - drawn_rank > MOST_ROOM:
            raise too_many_freedoms(cluster)
        is_regular = drawn_rank == 6 * len(cluster.loops)
        drawn_rates = None if self._only_counts else self._motions(closer, set())
        is_firm = (is_regular and self._only_counts) or closer.leave_drawn_pose()
        if closer.rank < drawn_rank:  # the step happened to end on a singular pose
            closer.place_as_drawn()
        is_shaky = not is_firm and closer.rank > drawn_rank
        rates = self._motions(closer, closer.drawn_back() if is_shaky else set())
        if drawn_rates is None or drawn_rates.shape != rates.shape:
            drawn_rates = rates
        return Piece(cluster, closer, closer.rank, drawn_rank, is_shaky, rates, drawn_rates)

    def _motions(self, closer: Closer, locked: set[int]) -> Array:
        w, first = self.w, closer.freedoms.start
        independent = [k - first for k in closer.freedoms if w.solved_in[k] < 0 and k not in locked]
        rates = np.zeros((len(closer.freedoms), len(independent)))
        rates[independent, range(len(independent))] = 1.0
        gains: Gains = {}
        for loop in closer.loops:
            self._add_gains(loop, gains)
        for k, row in reversed(gains.items()):
            known, factors = rates[[other - first for other in row]], np.array(list(row.values()))
            rates[k - first] = without_noise(factors @ known, np.abs(factors) @ np.abs(known))
        return rates

    def _add_gains(self, loop: int, gains: Gains) -> None:
        """Read from a loop's panel how the freedoms that it fixes follow the others, leaving out noise."""
        w = self.w
        columns = range(w.loop_columns[loop], columns_end(w, loop))
        # How strongly each freedom enters the loop: in full, or through those that earlier loops fix.
        members = w.member_link[w.loop_members[loop] : w.loop_members[loop + 1]]
        enters = {k: 1.0 for link in members for k in self.topology.links[link].freedoms.values()}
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


def bare_model(model: Model, joints: list[Joint], paths: set[str]) -> Model:
    # A massless body's centre may be anywhere, and would spoil the scale if a floating group hung from it.
    anchors = {body: joint.centre for joint in joints for body in joint.bodies}
    return Model(
        bodies=tuple(
            body if body.mass else body.replace(com=anchors.get(body.name, body.com)) for body in model.bodies
        ),
        joints=tuple(
            joint.replace(drive=None, friction=None, switch=None)
            if joint.drive or joint.friction or joint.switch
            else joint
            for joint in joints
        ),
        paths=tuple(
            path.replace(x="0", y=None, z=None, switch=None) for path in model.paths if path.name in paths
        ),
    )
