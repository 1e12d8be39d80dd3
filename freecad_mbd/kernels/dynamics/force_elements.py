"""The kinds of force element. Each adds to `bias_wrench` or `applied`, and to the energy terms' rates.

ForceElement in engine/layout/force_arrays.py describes their constants. An element with two ends joins the
point P of body A to the point Q of body B. A payload is a part of its body's inertia, and a cable is a site
except in statics.
"""

import math

from ..array_types import Floats
from ..codes import (
    AXIS,
    BAD_LAW,
    BUSHING,
    CABLE,
    COUPLE,
    DISSIPATED,
    DRAG,
    FORCE_COLUMNS,
    INPUT,
    LINE,
    MEMORY,
    PAYLOAD,
    POSITION,
    VELOCITY,
)
from ..faults import fail
from ..float_limits import HUGE, TINY
from ..kinematics.cable_routes import add_tension, segment_is_on, slackening
from ..kinematics.forward_kinematics import body_twist_at, from_origin, point_in_world, point_velocity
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
from .flexible_bodies import apply_spin_loads, apply_strain

# Below this half angle, rad, a bushing's Jacobian takes its series, since its closed form cancels.
SMALL_HALF_ANGLE = 1e-4


def apply_wrench(w: Workspace, body: int, p_WQ: Vec, moment: Vec, force: Vec, sign: float) -> None:
    """Apply a moment and a force at the point Q of a body, times `sign`."""
    F_C = wrench_from(join(moment, force), from_origin(w, w.body_cluster[body], p_WQ))
    add_to_six(w.bias_wrench, body, F_C, -sign)
    w.load_scale = max(w.load_scale, norm(force) + norm(moment) / w.length)


def attachment(w: Workspace, element: int, end: int) -> tuple[int, Vec]:
    """The body at an element's end 0 or 1, and the position of its point in W."""
    body = w.force_bodies[2 * element + end]
    return body, point_in_world(w, body, vec_at(w.force_points, 2 * element + end))


def report(w: Workspace, element: int, effort: float, position: float, velocity: float, power: float) -> None:
    """Store the readings that become an element's channels."""
    i, readings = FORCE_COLUMNS * element, w.force_readings
    readings[i], readings[i + 1], readings[i + 2], readings[i + 3] = effort, position, velocity, power


def law_result(w: Workspace, program: int) -> float:
    """A program's value on its locked branch, or on the true one where that is undefined.

    A branch need not be defined beyond its corner, as in if(x > 0, sqrt(x), 0).
    """
    value = run_guarded(w, program, w.guard_mode)
    return run_program(w, program) if math.isnan(value) and w.guard_mode == LOCKED else value


def is_slack(w: Workspace, element: int, stretch: float) -> bool:
    """Whether a one-sided spring is on its idle side. Within a step it stays there, until that is located."""
    if w.force_side[element] == 0.0:
        return False
    w.program_inputs[POSITION] = w.force_side[element] * stretch
    return law_result(w, w.force_gate[element]) == 1.0 or w.program_inputs[POSITION] < 0.0


def law_value(w: Workspace, element: int, position: float, velocity: float, default: float) -> float:
    """An element's law, or `default` if it has none. Also sets the rate of its memory."""
    if w.force_law[element] < 0:
        return default
    w.program_inputs[POSITION], w.program_inputs[VELOCITY] = position, velocity
    memory = w.force_memory[element]
    if memory >= 0:
        w.program_inputs[MEMORY] = w.integrals[memory]
        w.integral_rates[memory] = law_result(w, w.force_memory_law[element])
    return law_result(w, w.force_law[element])


def effort_along_coordinate(w: Workspace, element: int, x: float, rate: float) -> float:
    """law - stiffness (x - rest) - damping dx/dt, in the direction in which x grows."""
    stiffness, stretch = w.force_stiffness[element], x - w.force_rest[element]
    if is_slack(w, element, stretch):
        return 0.0
    spring, law = -stiffness * stretch, law_value(w, element, stretch, rate, 0.0)
    effort = spring + law - w.force_damping[element] * rate
    if w.force_side[element] * effort > 0.0:  # a rope cannot push, nor a buffer pull
        effort = 0.0
    term = w.force_energy_term[element]
    w.spring_energy += 0.5 * stiffness * stretch * stretch
    w.integral_rates[term] += law * rate if term == INPUT else -law * rate
    w.integral_rates[DISSIPATED] += (spring + law - effort) * rate
    return effort


def apply_directed(w: Workspace, element: int) -> None:
    """A force or a couple whose direction is fixed in the world or in the body."""
    body, p_WP = attachment(w, element, 0)
    direction = vec_at(w.force_direction, element)
    if w.force_follows[element]:
        direction = rotate(rotation_at(w.R_WB, body), direction)
    V_WP = body_twist_at(w, w.V_WB, body, p_WP)
    is_couple = w.force_kind[element] == COUPLE
    travel = 0.0 if is_couple else dot(subtract(p_WP, vec_at(w.force_points, 2 * element + 1)), direction)
    rate = dot(angular(V_WP) if is_couple else linear(V_WP), direction)
    size = law_value(w, element, travel, rate, w.force_magnitude[element])
    vector = scaled(direction, size)
    apply_wrench(w, body, p_WP, vector if is_couple else ZERO3, ZERO3 if is_couple else vector, 1.0)
    w.integral_rates[INPUT] += size * rate
    report(w, element, size, travel, rate, size * rate)


def apply_line(w: Workspace, element: int) -> None:
    """Equal and opposite forces along PQ, whose length is the coordinate."""
    A, p_WP = attachment(w, element, 0)
    B, p_WQ = attachment(w, element, 1)
    p_PQ = subtract(p_WQ, p_WP)
    length = norm(p_PQ)
    direction = scaled(p_PQ, 1.0 / max(length, TINY))
    rate = dot(subtract(point_velocity(w, B, p_WQ), point_velocity(w, A, p_WP)), direction)
    thrust = effort_along_coordinate(w, element, length, rate)
    apply_wrench(w, B, p_WQ, ZERO3, scaled(direction, thrust), 1.0)
    apply_wrench(w, A, p_WP, ZERO3, scaled(direction, thrust), -1.0)
    report(w, element, w.force_sign[element] * thrust, length, rate, thrust * rate)


def apply_axis(w: Workspace, element: int) -> None:
    """A generalised force on one freedom of a joint."""
    k = w.force_bodies[2 * element]
    position = w.q[k] + w.freedom_start[k]
    effort = effort_along_coordinate(w, element, position, w.u[k])
    w.applied[k] += effort
    w.load_scale = max(w.load_scale, abs(effort) * w.freedom_scale[k] / w.length)
    report(w, element, effort, position, w.u[k], effort * w.u[k])


def apply_drag(w: Workspace, element: int) -> None:
    """The force -damping v_FP, where F is the fluid. The work of a moving fluid counts as input."""
    body, p_WP = attachment(w, element, 0)
    v_WP = point_velocity(w, body, p_WP)
    v_FP = subtract(v_WP, vec_at(w.force_direction, element))
    force = scaled(v_FP, -w.force_damping[element])
    apply_wrench(w, body, p_WP, ZERO3, force, 1.0)
    power = dot(force, v_WP)
    w.integral_rates[DISSIPATED] -= dot(force, v_FP)
    w.integral_rates[INPUT] += power - dot(force, v_FP)
    report(w, element, norm(force), 0.0, norm(v_FP), power)


def axisymmetric_times(constants: Floats, first: int, axis: Vec, a: Vec) -> Vec:
    """K a, where K is `constants[first]` across the axis and the next constant along it."""
    return add_scaled(scaled(across(a, axis), constants[first]), axis, constants[first + 1] * dot(a, axis))


def apply_bushing(w: Workspace, element: int) -> None:
    """A spring and damper in all six directions, symmetric about an axis of A.

    Its energy is (p_PQ' K p_PQ + r' K_r r) / 2, where r is the rotation vector of B from A. The moment that
    conserves it is g + (r x g) / 2 + c r x (r x g), with g = K_r r and c = (1 - h cot h) / (4 h^2) for the
    half angle h: the inverse Jacobian of the exponential map (Barfoot, State Estimation for Robotics).
    """
    A, p_WP = attachment(w, element, 0)
    B, p_WQ = attachment(w, element, 1)
    R_WA, R_WB = rotation_at(w.R_WB, A), rotation_at(w.R_WB, B)
    axis, p_PQ = rotate(R_WA, vec_at(w.force_direction, element)), subtract(p_WQ, p_WP)
    v_AQ = subtract(point_velocity(w, B, p_WQ), point_velocity(w, A, p_WQ))
    w_AB = subtract(angular(six_at(w.V_WB, B)), angular(six_at(w.V_WB, A)))

    preset = vec_at(w.bushing_preset, element)
    if norm(preset) > 0.0:
        R_WB = product(R_WB, rotation_about(scaled(preset, 1.0 / norm(preset)), norm(preset)))
    real, x, y, z = quaternion_of(product(R_WB, transposed(R_WA)))
    sine = norm((x, y, z))
    h = math.atan2(sine, abs(real))
    r = scaled((x, y, z), math.copysign(2.0 * h / max(sine, TINY), real))
    c = (1.0 - h * abs(real) / sine) / (4.0 * h * h) if h > SMALL_HALF_ANGLE else 1.0 / 12.0

    translation, rotation = 4 * element, 4 * element + 2
    g = axisymmetric_times(w.bushing_stiffness, rotation, axis, r)
    spring_moment = add_scaled(add_scaled(g, cross(r, g), 0.5), cross(r, cross(r, g)), c)
    spring_force = axisymmetric_times(w.bushing_stiffness, translation, axis, p_PQ)
    damper_force = axisymmetric_times(w.bushing_damping, translation, axis, v_AQ)
    damper_moment = axisymmetric_times(w.bushing_damping, rotation, axis, w_AB)
    force, moment = add(spring_force, damper_force), add(spring_moment, damper_moment)
    apply_wrench(w, B, p_WQ, moment, force, -1.0)
    apply_wrench(w, A, p_WQ, moment, force, 1.0)
    w.spring_energy += 0.5 * (dot(spring_force, p_PQ) + dot(g, r))
    w.integral_rates[DISSIPATED] += dot(damper_force, v_AQ) + dot(damper_moment, w_AB)
    report(w, element, norm(force), norm(p_PQ), norm(moment), -dot(force, v_AQ) - dot(moment, w_AB))


def apply_element(w: Workspace, element: int) -> None:
    kind = w.force_kind[element]
    if kind == LINE:
        apply_line(w, element)
    elif kind == AXIS:
        apply_axis(w, element)
    elif kind == DRAG:
        apply_drag(w, element)
    elif kind == BUSHING:
        apply_bushing(w, element)
    elif kind in (CABLE, PAYLOAD):
        report(w, element, 0.0, 0.0, 0.0, 0.0)
    else:
        apply_directed(w, element)


def apply_segment(w: Workspace, segment: int) -> None:
    """A segment of a cable as a spring that only pulls."""
    stiffness, stretch, side = w.segment_stiffness[segment], -w.segment_gap[segment], w.segment_side[segment]
    elastic = w.segment_preload[segment] + stiffness * stretch
    tension = elastic - w.segment_damping[segment] * slackening(w, segment, w.V_WB)
    if not segment_is_on(w, segment) or side < 0.0 or (side == 0.0 and min(elastic, tension) < 0.0):
        tension = stretch = 0.0
    w.segment_tension[segment] = tension
    add_tension(w, segment, w.bias_wrench, -tension)
    w.load_scale = max(w.load_scale, abs(tension))
    w.spring_energy += 0.5 * stiffness * stretch * stretch


def apply_forces(w: Workspace) -> bool:
    """Apply viscous drag, strains and every element that is on. False if a law has no finite value."""
    fill(w.integral_rates, 0, w.integral_count, 0.0)
    for k in range(w.freedom_count):
        w.applied[k] = -w.viscosity[k] * w.u[k]
        w.integral_rates[DISSIPATED] -= w.applied[k] * w.u[k]
    w.spring_energy = 0.0
    for part in range(w.part_count):
        apply_spin_loads(w, part)
        apply_strain(w, part)
    for element in range(w.force_count):
        if w.force_on[element]:
            apply_element(w, element)
        else:
            report(w, element, 0.0, 0.0, 0.0, 0.0)
        if not abs(w.force_readings[FORCE_COLUMNS * element]) < HUGE:
            w.fault_index = element
            return fail(w, BAD_LAW)
    for segment in range(w.segment_count):
        if w.segment_site[segment] < 0:
            apply_segment(w, segment)
    return True
