"""Force elements. Each adds to `bias_wrench` or `applied`, and books its power.

The eight `force_constants` of an element are:

| Kind | Constants |
|---|---|
| POINT_FORCE, COUPLE | size, 1 if the direction turns with the body |
| LINE, AXIS | stiffness, damping, rest coordinate, the sign of stretch that acts (0: both), sign shown |
| DRAG | damping |
| BUSHING | stiffness and damping: radial, axial, in tilt, in twist |
"""

import math

from ..codes import (
    AXIS,
    BAD_LAW,
    BUSHING,
    COUPLE,
    DISSIPATED,
    DRAG,
    FORCE_COLUMNS,
    INPUT,
    LINE,
    MEMORY,
    POSITION,
    VELOCITY,
)
from ..kinematics.forward_kinematics import body_twist_at, from_origin, point_in_world, point_velocity
from ..kinematics.loop_closure import fail
from ..register_machine import LOCKED, run_guarded, run_program
from ..spatial_algebra import (
    ZERO3,
    Vec,
    across,
    add,
    add_scaled,
    add_to_six,
    angular,
    cross,
    dot,
    fill,
    join,
    linear,
    norm,
    product,
    quaternion_of,
    rotate,
    rotation_about,
    rotation_at,
    scaled,
    six_at,
    subtract,
    transposed,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace


def push(w: Workspace, body: int, point: Vec, moment: Vec, force: Vec, sign: float) -> None:
    wrench = wrench_from(join(moment, force), from_origin(w, w.body_cluster[body], point))
    add_to_six(w.bias_wrench, body, wrench, -sign)
    w.load_scale = max(w.load_scale, norm(force) + norm(moment) / w.length)


def attachment(w: Workspace, element: int, end: int) -> tuple[int, Vec]:
    body = w.force_bodies[2 * element + end]
    return body, point_in_world(w, body, vec_at(w.force_points, 2 * element + end))


def report(w: Workspace, element: int, effort: float, position: float, velocity: float, power: float) -> None:
    i, readings = FORCE_COLUMNS * element, w.force_readings
    readings[i], readings[i + 1], readings[i + 2], readings[i + 3] = effort, position, velocity, power


def law_result(w: Workspace, program: int) -> float:
    """A locked branch need not be defined beyond its corner, as in if(x > 0, sqrt(x), 0)."""
    value = run_guarded(w, program, w.guard_mode)
    return run_program(w, program) if math.isnan(value) and w.guard_mode == LOCKED else value


def is_slack(w: Workspace, element: int, stretch: float) -> bool:
    """Whether a one-sided spring is on its idle side. Within a step it stays there, until that is located."""
    if w.force_constants[8 * element + 3] == 0.0:
        return False
    w.program_inputs[POSITION] = w.force_constants[8 * element + 3] * stretch
    return law_result(w, w.force_gate[element]) == 1.0 or w.program_inputs[POSITION] < 0.0


def law_value(w: Workspace, element: int, position: float, velocity: float, absent: float) -> float:
    if w.force_law[element] < 0:
        return absent
    w.program_inputs[POSITION], w.program_inputs[VELOCITY] = position, velocity
    memory = w.force_memory[element]
    if memory >= 0:
        w.program_inputs[MEMORY] = w.integrals[memory]
        w.integral_rates[memory] = law_result(w, w.force_memory_law[element])
    return law_result(w, w.force_law[element])


def effort_along_coordinate(w: Workspace, element: int, coordinate: float, rate: float) -> float:
    """The effort of a spring, damper and law together, in the direction in which the coordinate grows."""
    i = 8 * element
    stiffness, damping, only_sign = w.force_constants[i], w.force_constants[i + 1], w.force_constants[i + 3]
    stretch = coordinate - w.force_constants[i + 2]
    if is_slack(w, element, stretch):
        return 0.0
    spring, law = -stiffness * stretch, law_value(w, element, stretch, rate, 0.0)
    effort = spring + law - damping * rate
    if only_sign * effort > 0.0:  # a rope cannot push, nor a buffer pull
        effort = 0.0
    account = w.force_energy_term[element]
    w.spring_energy += 0.5 * stiffness * stretch * stretch
    w.integral_rates[account] += law * rate if account == INPUT else -law * rate
    w.integral_rates[DISSIPATED] += (spring + law - effort) * rate
    return effort


def apply_directed(w: Workspace, element: int) -> None:
    body, point = attachment(w, element, 0)
    direction = vec_at(w.force_direction, element)
    if w.force_constants[8 * element + 1] != 0.0:
        direction = rotate(rotation_at(w.R_WB, body), direction)
    twist = body_twist_at(w, w.V_WB, body, point)
    is_couple = w.force_kind[element] == COUPLE
    travel = 0.0 if is_couple else dot(subtract(point, vec_at(w.force_points, 2 * element + 1)), direction)
    rate = dot(angular(twist) if is_couple else linear(twist), direction)
    size = law_value(w, element, travel, rate, w.force_constants[8 * element])
    vector = scaled(direction, size)
    push(w, body, point, vector if is_couple else ZERO3, ZERO3 if is_couple else vector, 1.0)
    w.integral_rates[INPUT] += size * rate
    report(w, element, size, travel, rate, size * rate)


def apply_line(w: Workspace, element: int) -> None:
    first, start = attachment(w, element, 0)
    second, end = attachment(w, element, 1)
    length = norm(subtract(end, start))
    direction = scaled(subtract(end, start), 1.0 / max(length, 1e-300))
    rate = dot(subtract(point_velocity(w, second, end), point_velocity(w, first, start)), direction)
    thrust = effort_along_coordinate(w, element, length, rate)
    push(w, second, end, ZERO3, scaled(direction, thrust), 1.0)
    push(w, first, start, ZERO3, scaled(direction, thrust), -1.0)
    report(w, element, w.force_constants[8 * element + 4] * thrust, length, rate, thrust * rate)


def apply_axis(w: Workspace, element: int) -> None:
    k = w.force_bodies[2 * element]
    position = w.q[k] + w.freedom_start[k]
    effort = effort_along_coordinate(w, element, position, w.u[k])
    w.applied[k] += effort
    w.load_scale = max(w.load_scale, abs(effort) * w.freedom_scale[k] / w.length)
    report(w, element, effort, position, w.u[k], effort * w.u[k])


def apply_drag(w: Workspace, element: int) -> None:
    body, point = attachment(w, element, 0)
    velocity = subtract(point_velocity(w, body, point), vec_at(w.force_direction, element))
    force = scaled(velocity, -w.force_constants[8 * element])
    push(w, body, point, ZERO3, force, 1.0)
    power = dot(force, point_velocity(w, body, point))
    w.integral_rates[DISSIPATED] -= dot(force, velocity)
    w.integral_rates[INPUT] += power - dot(force, velocity)
    report(w, element, norm(force), 0.0, norm(velocity), power)


def resisted(w: Workspace, constant: int, axis: Vec, a: Vec) -> Vec:
    """`a` times one constant across the axis, and the constant two places on along it."""
    along = w.force_constants[constant + 2] * dot(a, axis)
    return add_scaled(scaled(across(a, axis), w.force_constants[constant]), axis, along)


def apply_bushing(w: Workspace, element: int) -> None:
    first, start = attachment(w, element, 0)
    second, end = attachment(w, element, 1)
    i, R_first = 8 * element, rotation_at(w.R_WB, first)
    axis = rotate(R_first, vec_at(w.force_direction, element))
    shift = subtract(end, start)
    velocity = subtract(point_velocity(w, second, end), point_velocity(w, first, end))
    spin = subtract(angular(six_at(w.V_WB, second)), angular(six_at(w.V_WB, first)))

    R_second, preset = rotation_at(w.R_WB, second), vec_at(w.force_turn, element)
    if norm(preset) > 0.0:
        R_second = product(R_second, rotation_about(scaled(preset, 1.0 / norm(preset)), norm(preset)))
    real, x, y, z = quaternion_of(product(R_second, transposed(R_first)))
    sine = norm((x, y, z))
    half = math.atan2(sine, abs(real))
    turn = scaled((x, y, z), math.copysign(2.0 * half / max(sine, 1e-300), real))
    # The gradient of the energy in `turn`, carried to an angular velocity by the rotation's Jacobian.
    bend = (1.0 - half * abs(real) / sine) / (4.0 * half * half) if half > 1e-4 else 1.0 / 12.0
    gradient = resisted(w, i + 4, axis, turn)
    swirl = cross(turn, gradient)
    spring_moment = add_scaled(add_scaled(gradient, swirl, 0.5), cross(turn, swirl), bend)

    spring_force = resisted(w, i, axis, shift)
    damper_force, damper_moment = resisted(w, i + 1, axis, velocity), resisted(w, i + 5, axis, spin)
    force, moment = add(spring_force, damper_force), add(spring_moment, damper_moment)
    push(w, second, end, moment, force, -1.0)
    push(w, first, end, moment, force, 1.0)
    w.spring_energy += 0.5 * (dot(spring_force, shift) + dot(gradient, turn))
    w.integral_rates[DISSIPATED] += dot(damper_force, velocity) + dot(damper_moment, spin)
    report(w, element, norm(force), norm(shift), norm(moment), -dot(force, velocity) - dot(moment, spin))


def apply_forces(w: Workspace) -> bool:
    fill(w.integral_rates, 0, w.integral_count, 0.0)
    for k in range(w.freedom_count):
        w.applied[k] = -w.viscosity[k] * w.u[k]
        w.integral_rates[DISSIPATED] -= w.applied[k] * w.u[k]
    w.spring_energy = 0.0
    for element in range(w.force_count):
        kind = w.force_kind[element]
        if not w.force_on[element]:
            report(w, element, 0.0, 0.0, 0.0, 0.0)
        elif kind == LINE:
            apply_line(w, element)
        elif kind == AXIS:
            apply_axis(w, element)
        elif kind == DRAG:
            apply_drag(w, element)
        elif kind == BUSHING:
            apply_bushing(w, element)
        else:
            apply_directed(w, element)
        if not abs(w.force_readings[FORCE_COLUMNS * element]) < 1e100:
            w.fault_index = element
            return fail(w, BAD_LAW)
    return True
