"""The joints that carry some tools, and their Jacobians at many poses at once.

Rates are in units of each freedom's scale, and lengths in units of the arm's size.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model import Model, PathDrive
from ...model.parameters import GROUND
from ...model.path_motors import Freedom
from ...spatial import Array
from ...spatial.twists import ANGULAR, LINEAR
from ..bare_continuation import BareContinuation
from ..continuation import Configuration, Continuation
from ..system import System
from ..topology import Topology


class Tool(NamedTuple):
    """Each array has one entry for each pose."""

    travel: Array  # of its point, from where it is drawn
    rotation: Array
    linear: Array  # the Jacobians, 3 x freedoms
    angular: Array


class Poses(NamedTuple):
    configurations: list[Configuration]
    coordinates: Array  # as travels from the drawn pose
    motions: Array  # orthonormal columns that span the rates which the loops allow
    tools: list[Tool]

    def last(self, count: int) -> Poses:
        """The last of them, several times over."""
        own = [-1] * count
        tools = [Tool(*(array[own] for array in tool)) for tool in self.tools]
        return Poses(self.configurations[-1:] * count, self.coordinates[own], self.motions[own], tools)


def carrying_part(model: Model, bodies: Sequence[str]) -> Model:
    """The joints between the ground and some bodies, with their loops and their drives, and nothing else."""
    steady = Model(bodies=model.bodies, joints=tuple(joint for joint in model.joints if not joint.switch))
    needed, names = set(bodies), set[str]()
    for cluster in reversed(Topology(steady).clusters):
        if any(link.far in needed for link in cluster.tree):
            needed |= {cluster.root, *(link.far for link in cluster.tree)}
            names |= {link.name for link in cluster.links if link.element}
    return Model(
        bodies=tuple(body for body in model.bodies if body.name in needed),
        joints=tuple(j.replace(friction=None, limits=None) for j in steady.joints if j.name in names),
    )


class Arm:
    def __init__(self, model: Model, paths: Sequence[PathDrive], may_compile: bool = True) -> None:
        """`model` is a `carrying_part`."""
        bare = model.replace(joints=[joint.replace(drive=None) for joint in model.joints])
        topology = Topology(bare)
        # Without loops, a few hundred poses take less time than loading the compiled kernels does.
        self.system = system = System(bare, may_compile and bool(topology.loops), topology=topology)
        self.continuation = (Continuation if system.is_compiled else BareContinuation)(system)
        self.paths, self.scale, self.has_loops = paths, system.freedom_scales, bool(topology.loops)
        reaches = (math.dist(path.point, joint.point) for path in paths for joint in model.joints)
        self.length = max([system.length, *reaches])
        self.continuation.place()
        self.drawn = self.continuation.save()

    def index(self, freedom: Freedom) -> int:
        return self.system.topology.joint_links[freedom[0]].freedoms[freedom[1]]

    def poses(self, starts: Sequence[Configuration], travels: Array) -> Poses | None:
        """Those at a travel along a tangent from each start. None if a loop cannot be closed there."""
        continuation, w = self.continuation, self.system.w
        configurations, motions, frames = [], [], []
        is_tree = isinstance(continuation, BareContinuation) and not self.has_loops
        place = continuation.place_tree if is_tree else continuation.place  # type: ignore[attr-defined]
        for start, travel in zip(starts, travels * self.scale, strict=True):
            continuation.restore(start)
            continuation.displace_by(travel)
            if self.has_loops and not continuation.close():
                continuation.restore(starts[0])
                continuation.place()
                return None
            place()
            configurations.append(continuation.save())
            frames.append([own.copy() for own in (w.R_WB, w.p_WB, w.p_WC, w.freedom_twist)])
            if self.has_loops:
                motions.append(continuation.tangents()[1])
        count = len(self.scale)
        if len({own.shape for own in motions}) > 1:
            return None
        basis = np.tile(np.eye(count), (len(starts), 1, 1))
        if motions:
            basis = np.linalg.qr(np.array(motions) / self.scale[:, None])[0]
        stacked = [np.array(own) for own in zip(*frames, strict=True)]
        coordinates = np.array([own.q[:count] for own in configurations]) / self.scale
        return Poses(configurations, coordinates, basis, [self._tool(path, *stacked) for path in self.paths])

    def _tool(self, path: PathDrive, R_WB: Array, p_WB: Array, p_WC: Array, twists: Array) -> Tool:
        w, topology, count = self.system.w, self.system.topology, len(R_WB)
        index, p_BQ = topology.bodies[path.body], np.subtract(path.point, w.middle)
        rotation = R_WB.reshape(count, -1, 3, 3)[:, index]
        p_WQ = rotation @ p_BQ + p_WB.reshape(count, -1, 3)[:, index]
        weights, body = np.zeros(len(self.scale)), path.body
        while body != GROUND:
            freedoms = [*topology.inward[body].freedoms.values()]
            weights[freedoms], body = self.scale[freedoms], topology.inward[body].near
        twists = twists.reshape(count, -1, 6)[:, : len(weights)] * weights[:, None]
        origins = p_WC.reshape(count, -1, 3)[:, [self.system.cluster_of(k) for k in range(len(weights))]]
        linear = twists[..., LINEAR] + np.cross(twists[..., ANGULAR], p_WQ[:, None] - origins)
        jacobians = (own.transpose(0, 2, 1) for own in (linear / self.length, twists[..., ANGULAR]))
        return Tool((p_WQ - p_BQ) / self.length, rotation, *jacobians)
