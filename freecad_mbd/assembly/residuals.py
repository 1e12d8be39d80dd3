"""The equations of each relation, in terms of the second frame as seen from the first.

Nine measures describe that relative pose. A relation constrains some of them to their targets.

X, Y and Z are the origin; TILT_X and TILT_Y the tilt of z; TWIST the turn about z; ANGLE that between the two
z axes; DISTANCE that between the origins; and RADIUS that from the first z axis to the second origin.
"""

from __future__ import annotations

import math

import numpy as np

from ..spatial import Array
from ..spatial.transforms import displacement
from ..spatial.vectors import norms, unit

X, Y, Z, TILT_X, TILT_Y, TWIST, ANGLE, DISTANCE, RADIUS = range(9)
IS_LENGTH = np.array([measure in (X, Y, Z, DISTANCE, RADIUS) for measure in range(9)])

CONSTRAINED: dict[str, tuple[int, ...]] = {
    "fixed": (X, Y, Z, TILT_X, TILT_Y, TWIST),
    "revolute": (X, Y, Z, TILT_X, TILT_Y),
    "slider": (X, Y, TILT_X, TILT_Y, TWIST),
    "cylindrical": (X, Y, TILT_X, TILT_Y),
    "ball": (X, Y, Z),
    "parallel": (TILT_X, TILT_Y),
    "same_orientation": (TILT_X, TILT_Y, TWIST),
    "angle": (ANGLE,),
    "planar": (Z, TILT_X, TILT_Y),
    "point_distance": (DISTANCE,),
    "point_line": (RADIUS,),
    "point_on_line": (X, Y),
    "point_plane": (Z,),
    "line_plane": (Z, ANGLE),
    "axis_distance": (TILT_X, TILT_Y, RADIUS),
}
# These take their constant from the pose that they start in, so they are never open.
COUPLINGS = ("gear", "belt", "rack_pinion", "screw")

# The measure whose target is the constraint's value.
VALUE_MEASURE = {
    "angle": ANGLE,
    "planar": Z,
    "point_distance": DISTANCE,
    "point_line": RADIUS,
    "point_plane": Z,
    "line_plane": Z,
    "axis_distance": RADIUS,
}
# What a relation is when its value gives no direction.
DEGENERATE = {
    "angle": "parallel",
    "point_distance": "ball",
    "point_line": "point_on_line",
    "axis_distance": "cylindrical",
}
# What a relation becomes when a direction is freed.
FREED = {
    "slide": {"fixed": "slider", "revolute": "cylindrical", "ball": "point_on_line", "planar": "parallel"},
    "turn": {"fixed": "revolute", "slider": "cylindrical", "same_orientation": "parallel"},
    "tilt": {
        "revolute": "ball",
        "cylindrical": "point_on_line",
        "planar": "point_plane",
        "line_plane": "point_plane",
    },
}
MASKS = {relation: np.isin(np.arange(9), constrained) for relation, constrained in CONSTRAINED.items()}

# A smaller sine of an angle, or distance in m, is zero as far as a drawing's digits tell.
DEGENERATE_SINE, DEGENERATE_DISTANCE = 2e-5, 2e-9
_TINY = 1e-12  # keeps divisions finite where z is turned right over, or a vector is zero


def is_degenerate(relation: str, value: float) -> bool:
    if relation == "angle":
        return abs(math.sin(value)) < DEGENERATE_SINE
    return relation in DEGENERATE and abs(value) < DEGENERATE_DISTANCE


def measures(relative: Array) -> Array:
    """The nine measures, (n, 9) in m and rad, of relative poses (n, 4, 4)."""
    r, z = relative[:, :3, 3], relative[:, :3, 2]
    # A tilt is 2 tan(angle / 2): unlike a sine it keeps growing past a right angle.
    scale = 2 / np.maximum(1 + z[:, 2], _TINY)
    result = np.empty((len(relative), 9))
    result[:, :3] = r
    result[:, TILT_X] = -z[:, 1] * scale
    result[:, TILT_Y] = z[:, 0] * scale
    result[:, TWIST] = np.arctan2(
        relative[:, 1, 0] - relative[:, 0, 1], relative[:, 0, 0] + relative[:, 1, 1]
    )
    result[:, ANGLE] = np.arctan2(np.hypot(z[:, 0], z[:, 1]), z[:, 2])
    result[:, DISTANCE] = norms(r)
    result[:, RADIUS] = np.hypot(r[:, 0], r[:, 1])
    return result


def errors(relative: Array, targets: Array) -> Array:
    """(n, 9): the measures less their targets, with the twist wrapped to half a turn either way."""
    result = measures(relative) - targets
    result[:, TWIST] -= math.tau * np.round(result[:, TWIST] / math.tau)
    return result


def gradients(relative: Array) -> Array:
    """(n, 9, 6): each measure's rate per velocity of origin 2, then per angular velocity, in frame 1."""
    r, z = relative[:, :3, 3], relative[:, :3, 2]
    x2, y2, z2 = z.T
    k = 1 / np.maximum(1 + z2, _TINY)
    result = np.zeros((len(relative), 9, 6))
    result[:, :3, :3] = np.eye(3)
    result[:, TILT_X, 3:] = (2 * k * np.array([z2 + k * y2 * y2, -k * x2 * y2, -x2])).T
    result[:, TILT_Y, 3:] = (2 * k * np.array([-k * x2 * y2, z2 + k * x2 * x2, -y2])).T
    result[:, TWIST, 3:5] = z[:, :2] * k[:, None]
    result[:, TWIST, 5] = 1.0
    result[:, ANGLE, 3:5] = _directions(z[:, 1::-1] * (-1, 1))
    result[:, DISTANCE, :3] = _directions(r)
    result[:, RADIUS, :2] = _directions(r[:, :2])
    return result


def nearest(relative: Array, relation: str, targets: Array) -> Array:
    """The relative pose (4, 4) that satisfies a relation and differs least from the given one."""
    constrained, result = CONSTRAINED[relation], relative.copy()
    now = measures(relative[None])[0]
    if TILT_X in constrained:
        result[:3, :3] = displacement((0, 0, targets[TWIST] if TWIST in constrained else now[TWIST]))[:3, :3]
    if ANGLE in constrained:
        axis = gradients(relative[None])[0, ANGLE, 3:]
        result[:3, :3] = displacement(axis * (targets[ANGLE] - now[ANGLE]))[:3, :3] @ relative[:3, :3]
    for measure in {X, Y, Z}.intersection(constrained):
        result[measure, 3] = targets[measure]
    for measure, count in (DISTANCE, 3), (RADIUS, 2):
        if measure in constrained:
            result[:count, 3] = targets[measure] * _directions(relative[None, :count, 3])[0]
    return result


def _directions(vectors: Array) -> Array:
    """Unit vectors. A zero vector may go any way, and is given the first axis."""
    result = vectors.copy()
    result[norms(vectors) < _TINY, 0] = 1.0
    return unit(result)
