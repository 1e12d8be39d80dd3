"""The model joint of a closed mate, with FreeCAD's coordinates and limits."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .. import model
from ..errors import InputError, quoted
from ..model.joints import Constraint, Joint, Limits
from ..model.motions import Motion
from ..spatial import Array
from ..spatial.vectors import cross, norms
from .constraints import Mate
from .repairs import gap_text
from .residuals import COUPLINGS

# Axes nearer than this, in rad, are parallel.
PARALLEL = 1e-6
# A joint that starts this little beyond a limit, in rad or in sizes of a part, starts on it.
ON_LIMIT = 2e-5
ZERO_LENGTH = 1e-12  # m; a smaller pitch or radius was never given
ON_AXIS = 1e-4  # in rad or in sizes of a part: the axes of a coupling, which nothing closes, are one
ALIGNED_COSINE = 0.99  # a mate whose z axes are further apart than this has no angle about them

# The joint of each relation, and which origin (o) or z axis each of its parameters is.
# A load is reported at a point of the second body, so that origin is the centre wherever it can be.
_AXIAL = {"point": "o2", "axis": "z1"}
_OFFSET = {"point": "o1", "axis": "z1", "point2": "o2"}
_JOINTS: dict[str, tuple[type[Joint], dict[str, str]]] = {
    "fixed": (model.Fixed, _AXIAL),
    "revolute": (model.Revolute, _AXIAL),
    "slider": (model.Prismatic, _AXIAL),
    "cylindrical": (model.Cylindrical, _AXIAL),
    "ball": (model.Spherical, _AXIAL),
    "parallel": (model.Parallel, _AXIAL),
    "same_orientation": (model.Translational, {"point": "o2"}),
    "angle": (model.Angle, _AXIAL | {"axis2": "z2"}),
    "planar": (model.Planar, _AXIAL),
    "point_distance": (model.Distance, {"point": "o1", "point2": "o2"}),
    "point_line": (model.PointLineDistance, _OFFSET),
    "point_on_line": (model.PointOnLine, _AXIAL),
    "point_plane": (model.PointOnPlane, _AXIAL),
    "line_plane": (model.LineOnPlane, _AXIAL | {"axis2": "z2"}),
    "axis_distance": (model.AxisDistance, _OFFSET),
    "gear": (model.Gear, _OFFSET | {"axis2": "z2"}),
    "belt": (model.Belt, _OFFSET | {"axis2": "z2"}),
    "rack_pinion": (model.RackPinion, _OFFSET | {"axis2": "z2"}),
    "screw": (model.ScrewCoupling, _AXIAL),
}


def are_parallel(axis: Array, other: Array) -> bool:
    return bool(norms(cross(axis, other)) < PARALLEL)


def joint_of(mate: Mate, names: Sequence[str], size: float) -> Joint:
    """The joint of one mate, with its geometry only. Raises InputError for a coupling that has no meaning."""
    record, sources = _JOINTS[mate.relation]
    (z1, o1), (z2, o2) = mate.frames[:, :3, 2:].transpose(0, 2, 1).tolist()
    geometry = {"o1": o1, "z1": z1, "o2": o2, "z2": z2}
    values: dict[str, Any] = {parameter: geometry[source] for parameter, source in sources.items()}
    if mate.relation in COUPLINGS:
        values |= _coupling_values(mate, size)
    return record(mate.name, bodies=(names[mate.ends[0]], names[mate.ends[1]]), **values)


def _coupling_values(mate: Mate, size: float) -> Mapping[str, float | Array]:
    drawn = mate.drawn
    title = f"Constraint '{mate.name}' ({drawn.kind})"
    if mate.relation == "screw":
        if abs(drawn.value) < ZERO_LENGTH:
            raise InputError(f"{title} has a pitch of zero. Give it the travel for one turn.")
        return {"lead": drawn.value}
    radii = {"radius": drawn.value} | ({} if mate.relation == "rack_pinion" else {"radius2": drawn.value2})
    if min(map(abs, radii.values())) < ZERO_LENGTH:
        raise InputError(f"{title} has a radius of zero. Give it the pitch radius.")
    if mate.relation == "rack_pinion" or norms(mate.relative[:2, 3]) > ON_AXIS * size:
        return radii
    if norms(mate.relative[:2, 2]) < ON_AXIS:
        # A gearbox, whose shafts the model wants exactly in line.
        axis, origin = mate.frames[0, :3, 2:].T
        along, way = mate.relative[2, 3], np.sign(mate.relative[2, 2])
        return radii | {"point2": origin + along * axis, "axis2": way * axis}
    # A bevel gear picked at the apex: any other point of its axis gives the same line of centres.
    return radii | {"point2": mate.frames[1, :3, 3] + abs(drawn.value2) * mate.frames[1, :3, 2]}


def with_coordinates(
    joint: Joint,
    mates: Sequence[Mate],
    names: Sequence[str],
    size: float,
    warnings: list[str],
    refuse: Callable[[str], None],
) -> Joint:
    """The joint with the starting coordinates and the limits of its mates, of which the dominant is first.

    `refuse` is told of limits that exclude each other.
    """
    starts = dict.fromkeys(joint.coordinates, 0.0)
    allowed: dict[str, list[tuple[float, float]]] = {freedom: [] for freedom in starts}
    motions = [motion for motion in joint.motions() if motion.kind != "ball"]
    if sum(motion.kind == "turn" for motion in motions) > 1:  # then no one turn is FreeCAD's angle
        motions = [motion for motion in motions if motion.kind == "slide"]
    for motion in motions:
        coordinates = [
            coordinate
            for mate in mates
            if (
                coordinate := _coordinate_of(
                    mate, motion, names[mate.ends[0]] == joint.bodies[0], size, warnings
                )
            )
        ]
        if coordinates and motion.ratio == 1:
            limited = [coordinate for coordinate in coordinates if coordinate[1:] != (-math.inf, math.inf)]
            starts[motion.freedom] = (limited or coordinates)[0][0]
        for start, *bounds in coordinates:
            offset = starts[motion.freedom] - start / motion.ratio
            low, high = sorted(bound / motion.ratio + offset for bound in bounds)
            allowed[motion.freedom].append((low, high))

    limits = []
    for freedom, ranges in allowed.items():
        low = max((low for low, _ in ranges), default=-math.inf)
        high = min((high for _, high in ranges), default=math.inf)
        if low > high:
            refuse(f"The limits of {quoted(mate.name for mate in mates)} exclude each other.")
        elif math.isfinite(low) or math.isfinite(high):
            least, most = (end if math.isfinite(end) else None for end in (low, high))
            limits.append(Limits(min=least, max=most, freedom=freedom if len(starts) > 1 else None))
    initial = tuple(starts.values())
    return joint.replace(
        alias=mates[0].drawn.alias,
        initial=0.0 if not any(initial) else initial[0] if len(initial) == 1 else initial,
        limits=limits[0] if len(limits) == 1 else limits or None,
        made_from=[Constraint(mate.name, kind=mate.drawn.kind, dof=mate.dof) for mate in mates],
    )


class BeyondLimit(str):
    """The warning that a mate is drawn beyond its limit. A study that replaces the limit drops it."""

    mate: str


def _coordinate_of(
    mate: Mate, motion: Motion, forwards: bool, size: float, warnings: list[str]
) -> tuple[float, float, float] | None:
    """A mate's own coordinate and its two limits, counted the way of a motion along or about its z."""
    cosine = mate.frames[0, :3, 2] @ motion.axes[0]
    is_turn = motion.kind == "turn"
    if mate.relation in COUPLINGS or abs(cosine) < 1 - PARALLEL**2:
        return None
    relative = mate.relative
    if is_turn and abs(relative[2, 2]) < ALIGNED_COSINE:
        return None
    least, most = mate.drawn.angle_limits if is_turn else mate.drawn.length_limits
    low, high = -math.inf if least is None else least, math.inf if most is None else most
    if low > high:
        low, high = high, low
        warnings.append(f"The lower limit of '{mate.name}' is above the upper one, so they were swapped.")
    start = unwrapped(math.atan2(relative[1, 0], relative[0, 0]), low, high) if is_turn else relative[2, 3]
    inside = min(max(start, low), high)
    if (beyond := abs(start - inside)) <= ON_LIMIT * (1 if is_turn else size):
        start = inside
    else:
        gap = gap_text(0, beyond) if is_turn else gap_text(beyond, 0)
        warnings.append(warning := BeyondLimit(f"'{mate.name}' is drawn {gap} beyond its limit."))
        warning.mate = mate.name
    return (start, low, high) if (cosine > 0) == forwards else (-start, -high, -low)


def unwrapped(angle: float, low: float, high: float) -> float:
    """The angle plus the fewest whole turns that bring it within the limits, or nearest to them."""
    turns = (min(max(angle, low), high) - angle) / math.tau
    choices = [angle + math.tau * count for count in sorted({math.floor(turns), math.ceil(turns)}, key=abs)]
    return min(choices, key=lambda choice: max(low - choice, choice - high, ON_LIMIT))
