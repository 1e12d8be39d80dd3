"""The stiffness and the damping of force elements, for the methods that take them implicitly."""

from ..codes import AXIS, FORCE_COLUMNS, LINE
from ..spatial_algebra import Vec, across, axis_vector, cross, rotate, rotation_at, unit, vec_at
from ..workspace import Workspace
from .force_elements import is_slack, law_value

NUDGE_RATE = 1e3  # 1/s: a law's slope is taken over this times the change of position


def least_fall(before: float, here: float, after: float, nudge: float) -> float:
    """The lesser of a law's two slopes downwards, so that a jump does not pass for stiffness."""
    fall = min(before - here, here - after) / nudge
    return fall if fall > 0.0 else 0.0


def slopes_of(w: Workspace, element: int, dx: float) -> tuple[float, float]:
    """Of an element with one coordinate, and of its law over dx. Its readings must be the present ones."""
    kind, readings = w.force_kind[element], FORCE_COLUMNS * element
    position, rate = w.force_readings[readings + 1], w.force_readings[readings + 2]
    if kind == LINE or kind == AXIS:  # noqa: SIM109
        position -= w.force_rest[element]
        if is_slack(w, element, position):
            return 0.0, 0.0
    stiffness, damping = w.force_stiffness[element], w.force_damping[element]
    if w.force_law[element] >= 0:
        dv = NUDGE_RATE * dx
        back = law_value(w, element, position - dx, rate, 0.0)
        on = law_value(w, element, position + dx, rate, 0.0)
        slower = law_value(w, element, position, rate - dv, 0.0)
        faster = law_value(w, element, position, rate + dv, 0.0)
        here = law_value(w, element, position, rate, 0.0)  # last, since it sets the rate of the memory
        stiffness += least_fall(back, here, on, dx)
        damping += least_fall(slower, here, faster, dv)
    return max(stiffness, 0.0), max(damping, 0.0)


def bushing_direction(w: Workspace, element: int, i: int) -> tuple[Vec, float, float]:
    """The axis, stiffness and damping of one of a bushing's three shifts, or from i = 3 on of its turns."""
    axis = rotate(rotation_at(w.R_WB, w.force_bodies[2 * element]), vec_at(w.force_direction, element))
    side = unit(across(axis_vector(0 if abs(axis[0]) < 0.7 else 1), axis))
    entry = 4 * element + 2 * (i // 3) + (1 if i % 3 == 0 else 0)
    direction = axis if i % 3 == 0 else side if i % 3 == 1 else cross(axis, side)
    return direction, w.bushing_stiffness[entry], w.bushing_damping[entry]
