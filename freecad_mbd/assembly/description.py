"""What a reader finds in a document, in SI units and world axes, before anything is solved."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..model.bodies import Body
from ..spatial import Transform


@dataclass(frozen=True)
class Part:
    """Something that moves as one. `body.name` is its unique label and `body.alias` its internal name."""

    body: Body
    grounded: bool = False
    unweighed: tuple[str, ...] = ()  # the labels of open meshes and faulty solids, which its mass lacks


@dataclass(frozen=True, eq=False)
class DrawnConstraint:
    """A relation between a frame on each of two parts. The drawn pose need not satisfy it.

    With r from the first origin to the second, `relation` is one of:

    | relation | holds |
    |---|---|
    | fixed | r = 0, axes lined up |
    | revolute | r = 0, z parallel |
    | slider | r along z, axes lined up |
    | cylindrical | r along z, z parallel |
    | ball | r = 0 |
    | parallel | z parallel |
    | same_orientation | axes lined up |
    | angle | the angle between z1 and z2 is `value` |
    | planar | z parallel, r.z1 = `value` |
    | point_distance | the length of r is `value` |
    | point_line | origin 2 is `value` from the axis z1 |
    | point_plane | r.z1 = `value` |
    | line_plane | r.z1 = `value`, z2 at right angles to z1 |
    | axis_distance | z parallel, the axes `value` apart |
    | gear, belt | `value` * angle1 +- `value2` * angle2 is constant |
    | rack_pinion | part 1 travels along z1 by `value` times the turn of part 2 about z2 |
    | screw | r.z1 grows by `value` for each turn of part 2 against part 1 about z1 |

    "Parallel" and "lined up" include flips: the drawn pose tells which.
    """

    name: str  # the unique label
    alias: str  # the internal name
    kind: str  # the type as its workbench calls it, such as "Distance (plane to point)"
    relation: str
    parts: tuple[str, str]  # the names of two parts' bodies, or GROUND
    frames: tuple[Transform, Transform]  # in world axes, as drawn
    value: float = 0.0
    value2: float = 0.0
    length_limits: tuple[float | None, float | None] = (None, None)  # of r.z1
    angle_limits: tuple[float | None, float | None] = (None, None)  # of the turn of x2 about z1
    pin_radius: float | None = None  # proposed from the geometry, where that gives one
    # True in workbenches that build one joint from several constraints (A2plus, Assembly3). Such a
    # constraint is never a bearing by itself, so two revolutes of two bolt holes become one fixed joint.
    partial: bool = False


@dataclass
class AssemblyDescription:
    """One assembly. Bodies carry their masses, with the study's overrides applied."""

    name: str
    parts: list[Part] = field(default_factory=list)
    constraints: list[DrawnConstraint] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Constraints left out for a broken reference or a missing file: internal name -> what is wrong.
    broken: dict[str, str] = field(default_factory=dict)
