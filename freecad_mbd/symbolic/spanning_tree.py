"""Chooses the joints whose freedoms become coordinates. The others close loops."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from ..model import Distance, Model, RackPinion, ScrewCoupling
from ..model.forces import JointLoad
from ..model.joints import Joint
from ..model.mates import OffsetJoint
from ..model.parameters import GROUND

# Their own coordinates would say less than one equation does.
ALWAYS_CLOSING = (Distance, OffsetJoint, RackPinion, ScrewCoupling)


@dataclass(frozen=True)
class Branch:
    """An edge of the tree, from the parent `near` to the child `far`. With no joint, the child is free."""

    joint: Joint | None
    near: str
    far: str

    @property
    def sign(self) -> int:
        return -1 if self.joint and self.joint.bodies[0] == self.far else 1


def acted_freedoms(model: Model, joint: Joint) -> set[str]:
    """The freedoms of a joint that a drive, stop or force refers to."""
    loads = [load for load in model.forces if isinstance(load, JointLoad) and load.joint == joint.name]
    loaded = {joint.freedom_named(load.freedom, f"force '{load.name}'") for load in loads}
    return {*joint.drives, *joint.stops, *loaded}


class SpanningTree:
    def __init__(self, model: Model, absolute: bool, released: Collection[str] = ()) -> None:
        self.branches: list[Branch] = []
        depth = {GROUND: 0}
        usable = [j for j in model.joints if not isinstance(j, ALWAYS_CLOSING) and not (absolute and j.dof)]

        def cost(joint: Joint) -> tuple[int, bool, int, bool]:
            is_plain = not (acted_freedoms(model, joint) or joint.name in released)
            return joint.dof, not joint.drives, min(depth[b] for b in joint.bodies if b in depth), is_plain

        while len(depth) <= len(model.bodies):
            if leading := [j for j in usable if (j.bodies[0] in depth) != (j.bodies[1] in depth)]:
                joint = min(leading, key=cost)
                branch = Branch(joint, *sorted(joint.bodies, key=lambda body: body not in depth))
            else:
                left = [body for body in model.bodies if body.name not in depth]
                branch = Branch(None, GROUND, (left[0] if absolute else max(left, key=lambda b: b.mass)).name)
            self.branches.append(branch)
            depth[branch.far] = depth[branch.near] + 1
        self.of_joint = {branch.joint.name: branch for branch in self.branches if branch.joint}
        self.closing = [joint for joint in model.joints if joint.name not in self.of_joint]

    def subtree(self, branch: Branch) -> frozenset[str]:
        """The bodies that a branch carries."""
        bodies = {branch.far}
        for later in self.branches:
            if later.near in bodies:
                bodies.add(later.far)
        return frozenset(bodies)
