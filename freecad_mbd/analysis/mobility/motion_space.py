"""The joints of a model alone, with all their motions at a regular pose near the drawn one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ...engine.cluster_loops import ClusterLoops
from ...engine.jacobians import JointGeometry
from ...engine.system import MOST_INDEPENDENT, System, too_many_freedoms
from ...engine.topology import Cluster, Link, Topology
from ...model import Model
from ...model.joints import Joint
from ...spatial import Array
from .cycle_basis import shorten_loops


@dataclass
class ClusterMotions:
    """The null space of one cluster's loop equations, which are one block of the constraint Jacobian."""

    cluster: Cluster
    loops: ClusterLoops
    rank: int
    drawn_rank: int
    is_shaky: bool
    rates: Array  # a row for each joint freedom, in units of its scale; a column for each motion
    drawn_rates: Array  # the same in the drawn pose, unless that is singular

    @property
    def redundant(self) -> int:
        return 6 * len(self.cluster.loops) - self.rank

    def rows(self, link: Link) -> list[int]:
        return [k - self.loops.freedoms.start for k in link.freedoms.values()]


class MotionSpace:
    """Runs the kernels interpreted, so that asking for mobility never waits for the compiler.

    Every joint counts as switched on. A path drive adds freedoms and a loop, but no constraint.
    """

    def __init__(
        self, model: Model, joints: Iterable[Joint], paths: Iterable[str] = (), only_counts: bool = False
    ) -> None:
        self.model, self._only_counts = model, only_counts
        bare = bare_model(model, list(joints), set(paths))
        self.topology = Topology(bare)
        for cluster in self.topology.clusters:
            shorten_loops(cluster)
        self.system = System(bare, compiled=False, topology=self.topology)
        self.blocks = [self._analyse(index, cluster) for index, cluster in enumerate(self.topology.clusters)]
        self.geometry, self.length = JointGeometry(self.system), self.system.length
        self.dof = sum(block.rates.shape[1] for block in self.blocks)
        self.redundant = sum(block.redundant for block in self.blocks)
        self._of_link = {link: block for block in self.blocks for link in block.cluster.links}

    def block_of(self, link: Link) -> ClusterMotions:
        return self._of_link[link]

    def driven_freedoms(self) -> list[int]:
        links = self.topology.joint_links
        return [links[joint.name].freedoms[name] for joint in self.model.joints for name in joint.drives]

    def _analyse(self, index: int, cluster: Cluster) -> ClusterMotions:
        loops = ClusterLoops(self.system, index)
        loops.place_as_drawn()
        drawn_rank = loops.rank
        if len(loops.freedoms) - drawn_rank > MOST_INDEPENDENT:
            raise too_many_freedoms(cluster)
        is_regular = drawn_rank == 6 * len(cluster.loops)
        drawn_rates = None if self._only_counts else loops.motions(set())
        is_firm = (is_regular and self._only_counts) or loops.leave_drawn_pose()
        if loops.rank < drawn_rank:  # the step happened to end on a singular pose
            loops.place_as_drawn()
        is_shaky = not is_firm and loops.rank > drawn_rank
        rates = loops.motions(loops.drawn_back() if is_shaky else set())
        if drawn_rates is None or drawn_rates.shape != rates.shape:
            drawn_rates = rates
        return ClusterMotions(cluster, loops, loops.rank, drawn_rank, is_shaky, rates, drawn_rates)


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
        paths=tuple(path.at_rest().replace(switch=None) for path in model.paths if path.name in paths),
    )
