"""From a Drawing to the bodies and joints of a Model."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..errors import quoted
from ..model.bodies import Body
from ..model.joints import Constraint, Cylindrical, Fixed, Joint, Prismatic, Revolute, Spherical
from ..model.parameters import GROUND
from .description import Drawing
from .repairs import Misfit, Repair


@dataclass
class Assembled:
    """A drawing in its closed pose."""

    bodies: list[Body] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # those of the drawing come first
    faults: list[str] = field(default_factory=list)  # what blocks a run
    misfits: list[Misfit] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)  # those applied
    pin_radii: dict[str, float | None] = field(default_factory=dict)


def assemble(
    drawing: Drawing, repairs: Iterable[Repair] = (), auto_repair: bool = False, keep: Iterable[str] = ()
) -> Assembled:
    """The bodies and joints of a drawing."""
    result = Assembled(warnings=list(drawing.warnings))
    grounded = {part.body.name for part in drawing.parts if part.grounded}
    types: dict[str, Any] = {"fixed": Fixed, "revolute": Revolute, "slider": Prismatic, "ball": Spherical}
    types["cylindrical"] = Cylindrical
    for c in drawing.constraints:
        first, second = (GROUND if name in grounded else name for name in c.parts)
        if first == second or c.relation not in types:
            result.warnings.append(f"Constraint '{c.name}' is left out.")
            continue
        (x, y, z, origin), (x2, _, _, origin2) = (frame[:3].T for frame in c.frames)
        joint = types[c.relation](c.name, alias=c.alias, bodies=(first, second), point=origin2, axis=z)
        starts = {"slide": (origin2 - origin) @ z, "turn": math.atan2(x2 @ y, x2 @ x)}
        initial = [starts[freedom] for freedom in joint.coordinates]
        made_from = [Constraint(c.name, kind=c.kind, dof=joint.dof)]
        joint = joint.replace(initial=initial[0] if len(initial) == 1 else initial, made_from=made_from)
        result.joints.append(joint)
        result.pin_radii[c.name] = c.pin_radius
    wanted = {*keep, *(name for joint in result.joints for name in joint.bodies)}
    moving = [part.body for part in drawing.parts if not part.grounded]
    result.bodies = [body for body in moving if body.name in wanted or body.alias in wanted]
    if loose := [body.name for body in moving if body not in result.bodies]:
        result.warnings.append(f"Left where they are, since no joint holds them: {quoted(loose)}.")
    return result
