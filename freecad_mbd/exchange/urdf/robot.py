"""What a URDF file says, in its own frames and in SI units."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...spatial import Array, Transform, Vec

Colour = tuple[float, ...]  # red, green, blue and opacity, from 0 to 1
WITH_ONE_FREEDOM = ("revolute", "continuous", "prismatic")
JOINT_TYPES = (*WITH_ONE_FREEDOM, "fixed", "planar", "floating")


class Geometry(NamedTuple):
    """A <visual> or <collision>."""

    kind: str  # box, cylinder, capsule, sphere or mesh
    sizes: tuple[float, ...]  # a box's lengths; a radius, and any length along z; a mesh's three scales
    origin: Transform  # in its link
    address: str = ""  # of a mesh
    colour: Colour | None = None


class RobotLink(NamedTuple):
    name: str
    mass: float
    com: Array
    inertia: Array  # about the centre of mass, in the link's axes
    visuals: list[Geometry]
    collisions: list[Geometry]


class Following(NamedTuple):
    """A <mimic>: position = multiplier * the leader's + offset."""

    leader: str
    multiplier: float
    offset: float


@dataclass
class RobotJoint:
    name: str
    kind: str
    parent: str
    child: str
    origin: Transform  # the child's frame in the parent's, at the position zero
    axis: Vec = (1.0, 0.0, 0.0)  # a unit vector in the child's frame
    range: tuple[float, float] | None = None
    effort: float = 0.0  # the ratings; 0 for none
    velocity: float = 0.0
    damping: float = 0.0
    friction: float = 0.0
    mimic: Following | None = None


@dataclass
class Robot:
    name: str
    path: Path
    root: str
    links: dict[str, RobotLink]
    joints: dict[str, RobotJoint]  # in the file's order
    outwards: list[RobotJoint]  # each after the one that carries it
    warnings: list[str] = field(default_factory=list)
