"""How many ways a model can move."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from ...model import Model
from ..branches import true_ranks
from ..system import System


class JointFreedom(NamedTuple):
    name: str
    type: str
    dof: int


class BodyMass(NamedTuple):
    name: str
    mass: float


@dataclass(frozen=True)
class Mobility:
    dof: int
    idle: int
    redundant: int
    kutzbach: int
    joints: list[JointFreedom]
    bodies: list[BodyMass]
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        lists = {"joints": self.joints, "bodies": self.bodies}
        return vars(self) | {key: [item._asdict() for item in items] for key, items in lists.items()}

    def __str__(self) -> str:
        return f"DOF {self.dof}, redundant {self.redundant}, Kutzbach {self.kutzbach}"


def bare_system(model: Model) -> System:
    """The joints alone. It is interpreted, so that asking for mobility never waits for the compiler."""
    joints = [joint.replace(drive=None, friction=None, switch=None) for joint in model.joints]
    return System(Model(bodies=model.bodies, joints=tuple(joints)), compiled=False)


def mobility(model: Model) -> Mobility:
    system = bare_system(model)
    rank = sum(true_ranks(system)[1])
    return Mobility(
        dof=system.w.freedom_count - rank,
        idle=0,
        redundant=6 * len(system.topology.loops) - rank,
        kutzbach=6 * len(model.bodies) - sum(6 - joint.dof for joint in model.joints),
        joints=[JointFreedom(joint.name, joint.type, joint.dof) for joint in model.joints],
        bodies=[BodyMass(body.name, body.mass) for body in model.bodies],
        warnings=list(model.warnings),
    )
