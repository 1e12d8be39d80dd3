"""Springs, dampers and laws in the matrix of a kick, so that stiff ones do not limit the step.

Their forces are among the applied loads. Each direction in which one is stiff is also an ELASTIC constraint,
whose impulse is only the change of that force over the kick.
"""

import math

from ..codes import AXIS, BUSHING, COUPLE, DRAG, FORCE_COLUMNS, LINE, POINT_FORCE
from ..dynamics.force_elements import attachment, law_value
from ..dynamics.force_slopes import NUDGE_RATE, bushing_direction, least_fall, slopes_of
from ..float_limits import TINY
from ..integrators.law_guards import is_on_ramp
from ..kinematics.forward_kinematics import point_velocity
from ..register_machine import CHOOSING, LOCKED
from ..spatial_algebra import (
    ZERO3,
    Vec,
    across,
    angular,
    axis_vector,
    cross,
    dot,
    join,
    linear,
    norm,
    rotate,
    rotation_at,
    scaled,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .channel_slopes import has_scalar_law, needs_channel_slopes, nudge_channels
from .kick_solver import NOISE, fine_speed
from .manifold_list import (
    ELASTIC,
    OF_ELEMENT,
    OF_RATE,
    OF_STRAIN,
    add_constraint,
    add_manifold,
    manifold_motion,
)
from .strains import strain_bend

# In contact tolerances a second: half a ramp's width, which is far above the speeds that count as rest.
CREEP = 5.0


def add_direction(
    w: Workspace, axis: Vec, axis_rate: Vec, turns: bool, stiffness: float, damping: float
) -> bool:
    """Add a direction to the last manifold, whose origin travels with its first body."""
    m, c = w.manifold_count - 1, w.constraint_count
    direction = join(axis, ZERO3) if turns else join(ZERO3, axis)
    if not add_constraint(w, ELASTIC, direction, ZERO3, 0.0, ZERO3, (stiffness, damping, 1.0)):
        return False
    twist = manifold_motion(w, m, w.u, w.V_WB)
    relative = angular(twist) if turns else linear(twist)
    w.constraint_rate[c], w.constraint_bend[c] = dot(axis, relative), dot(axis_rate, relative)
    if not turns:
        travel = point_velocity(w, w.manifold_bodies[2 * m], vec_at(w.manifold_origin, m))
        w.constraint_bend[c] += dot(axis, cross(angular(twist), travel))
    return True


def add_rate(w: Workspace, freedom: int, stiffness: float, damping: float) -> bool:
    return add_manifold(w, OF_RATE, freedom, 0, 0, ZERO3) and add_direction(
        w, axis_vector(0), ZERO3, False, stiffness, damping
    )


def add_strain(w: Workspace, coordinate: int, damping: float) -> bool:
    """`damping` is a multiple of the stiffness, s."""
    travel = w.strain_travel[coordinate]
    stiffness = 1.0 / (travel * travel)
    if not (
        add_manifold(w, OF_STRAIN, coordinate, 0, 0, ZERO3)
        and add_direction(w, axis_vector(0), ZERO3, False, stiffness, damping * stiffness)
    ):
        return False
    w.constraint_bend[w.constraint_count - 1] = travel * strain_bend(w, coordinate)
    return True


def add_bushing(w: Workspace, element: int) -> bool:
    A, (B, p_WQ) = w.force_bodies[2 * element], attachment(w, element, 1)
    if not add_manifold(w, OF_ELEMENT, element, B, A, p_WQ):
        return False
    for i in range(6):
        direction, stiffness, damping = bushing_direction(w, element, i)
        turning = cross(vec_at(w.V_WB, 2 * A), direction)
        if not add_direction(w, direction, turning, i >= 3, stiffness, damping):
            return False
    return True


def add_drag(w: Workspace, element: int) -> bool:
    body, p_WP = attachment(w, element, 0)
    added = add_manifold(w, OF_ELEMENT, element, body, 0, p_WP)
    for i in range(3):
        added = added and add_direction(w, axis_vector(i), ZERO3, False, 0.0, w.force_damping[element])
    return added


def own_rate(w: Workspace, element: int, speed: float) -> float:
    """The rate of an element's coordinate that moves the mechanism at this speed, m/s."""
    if w.force_kind[element] == AXIS:
        return speed * w.freedom_scale[w.force_bodies[2 * element]] / w.length
    return speed / w.length if w.force_kind[element] == COUPLE else speed


def nudged_law(w: Workspace, element: int, own_change: float, read_change: float) -> float:
    """An element's law at a rate that differs by the first, and with its channels as for the second."""
    kind, readings = w.force_kind[element], FORCE_COLUMNS * element
    position, rate = w.force_readings[readings + 1], w.force_readings[readings + 2]
    if kind in (AXIS, LINE):
        position -= w.force_rest[element]
    nudge_channels(w, element, read_change)
    value = law_value(w, element, position, rate + own_change, 0.0)
    nudge_channels(w, element, -read_change)
    return value


def slopes_with_channels(w: Workspace, element: int) -> tuple[float, float]:
    """As `slopes_of`, with the damping that a law has through the channels that it reads."""
    stiffness, damping = slopes_of(w, element, w.contact_tolerance)
    if needs_channel_slopes(w) and has_scalar_law(w, element):
        change = NUDGE_RATE * w.contact_tolerance
        slower, faster = nudged_law(w, element, 0.0, -change), nudged_law(w, element, 0.0, change)
        damping += least_fall(slower, nudged_law(w, element, 0.0, 0.0), faster, change)
    return stiffness, damping


def least_ramp(w: Workspace, guard: int) -> float:
    """How far a guard's signal changes as its own element gains the creeping speed. Spoils the signals."""
    ramp = 0.0
    for element in range(w.force_count):
        creep = own_rate(w, element, CREEP * w.contact_tolerance)
        nudged_law(w, element, creep, creep)
        faster = w.guard_signal[guard]
        nudged_law(w, element, 0.0, 0.0)
        change = abs(faster - w.guard_signal[guard])
        ramp = change if ramp < change < math.inf else ramp
    return ramp


def fit_ramps(w: Workspace) -> None:
    """A guard's ramp is dropped as too stiff for these steps, unless it is a damper in the matrix."""
    for guard in range(w.guard_count):
        if w.guard_ramp[guard] > 0.0:
            least = least_ramp(w, guard)
            w.guard_ramp[guard] = max(w.guard_ramp[guard], least) if least > 0.0 else 0.0


def ramp_noise(w: Workspace, element: int) -> float:
    """While a law is on its ramp: an element's force at a speed that counts as rest. Spoils the signals."""
    for guard in range(w.guard_count):
        if is_on_ramp(w, guard):
            return slopes_with_channels(w, element)[1] * own_rate(w, element, NOISE * fine_speed(w))
    return 0.0


def add_scalar_element(w: Workspace, element: int) -> bool:
    """An element with one coordinate. Its readings must be those of the present state."""
    mode = w.guard_mode
    w.guard_mode = LOCKED if mode == CHOOSING else mode  # a ramp is narrower than the nudges
    kind, (stiffness, damping) = w.force_kind[element], slopes_with_channels(w, element)
    w.guard_mode = mode
    if stiffness + damping == 0.0:
        return True
    if kind == AXIS:
        return add_rate(w, w.force_bodies[2 * element], stiffness, damping)
    A, p_WP = attachment(w, element, 0)
    if kind == LINE:
        B, p_WQ = attachment(w, element, 1)
        p_PQ, v_PQ = subtract(p_WQ, p_WP), subtract(point_velocity(w, B, p_WQ), point_velocity(w, A, p_WP))
        turning = scaled(across(v_PQ, unit(p_PQ)), 1.0 / max(norm(p_PQ), TINY))
        return add_manifold(w, OF_ELEMENT, element, B, A, p_WQ) and add_direction(
            w, unit(p_PQ), turning, False, stiffness, damping
        )
    direction, turning = vec_at(w.force_direction, element), ZERO3
    if w.force_follows[element]:
        direction = rotate(rotation_at(w.R_WB, A), direction)
        turning = cross(vec_at(w.V_WB, 2 * A), direction)
    return add_manifold(w, OF_ELEMENT, element, A, 0, p_WP) and add_direction(
        w, direction, turning, kind == COUPLE, stiffness, damping
    )


def list_stiff_elements(w: Workspace) -> bool:
    """Add the joints' viscous drag, the strains and the elements that are on, once the loads are applied."""
    added = True
    for k in range(w.freedom_count):
        if w.viscosity[k] > 0.0:
            added = added and add_rate(w, k, 0.0, w.viscosity[k])
    for part in range(w.part_count):
        for coordinate in range(w.part_coordinates[part], w.part_coordinates[part + 1]):
            added = added and add_strain(w, coordinate, w.part_damping[part])
    for element in range(w.force_count):
        kind = w.force_kind[element]
        if not w.force_on[element]:
            continue
        if kind == BUSHING:
            added = added and add_bushing(w, element)
        elif kind == DRAG:
            added = added and add_drag(w, element)
        elif kind in (LINE, AXIS, POINT_FORCE, COUPLE):
            added = added and add_scalar_element(w, element)
    return added
