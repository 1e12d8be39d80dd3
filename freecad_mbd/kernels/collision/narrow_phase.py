"""The narrow phase: where two edges come nearest, and how that point travels along them.

The *incident* edge is the more convex of the two. All is in the plane of the other, the *reference* edge,
whose normal is the contact's. A convex ROUND incident edge is taken as its centre, which makes the gap exact
through zero.
"""

import math

from ..codes import CURVED, ROUND
from ..float_limits import SMALL
from ..kinematics.forward_kinematics import point_in_world, point_velocity
from ..spatial_algebra import (
    Vec,
    add_scaled,
    angular,
    cross,
    dot,
    norm,
    rotate,
    rotation_at,
    scaled,
    six_at,
    subtract,
    transposed,
    vec_at,
)
from ..workspace import Workspace
from .outline_edges import (
    EVERYWHERE,
    MIN_NEWTON_STRETCH,
    MOST_ITERATIONS,
    SHARP,
    Range,
    angle_parameter,
    clamped,
    complex_at,
    curve_at,
    direction_of,
    foot_on,
    in_plane,
    inner,
    is_convex_round,
    is_corner,
    outer,
    range_at,
    safeguarded_newton,
    set_complex,
    size_of,
)

# The gap; the incident point or centre; the normal; the two edges' parameters; their curvatures;
# and the distance to the nearest end of the two edges, which is negative beyond it.
Proximity = tuple[float, complex, complex, Range, Range, float]


# Where its next edge lies along the reference edge, a corner or an arc extends this far past its end, rad.
FLUSH_EXTENSION = 0.05
# The sine of the tilt between the planes, and the fraction of the size by which they may shift along the
# axis.
MAX_MISALIGNMENT = 1e-3
# A smaller relative curvature, times the outline's size, is that of edges that lie along each other.
CONFORMING = 1e-9
# 1 + curvature * height is the ratio of lengths on a parallel curve. Below this it has no single foot.
MIN_STRETCH = 1e-9
RIGHT_ANGLE = 0.5 * math.pi - 1e-6  # less the error of a drawing
# A step may pass the end of an edge by this factor, is not cut to less than this fraction for it, and
# passes at most so many pieces of a spline.
END_OVERRUN, MIN_STEP_FRACTION, MAX_PIECES_A_STEP = 1.2, 0.02, 8.0
CORNER_CLEARANCE = (
    3.0  # in slops: an edge extends by one and is searched by another, so this is clear of both
)


def place_level(w: Workspace, level: int) -> None:
    """Find the pose and motion of each outline in the plane of the other."""
    A, B = w.side_body[2 * level], w.side_body[2 * level + 1]
    R_WA, R_BW = rotation_at(w.R_WB, A), transposed(rotation_at(w.R_WB, B))
    p_AO, axis = vec_at(w.level_frame, 4 * level), vec_at(w.level_frame, 4 * level + 3)
    p_WO = point_in_world(w, A, p_AO)
    offset = rotate(R_BW, subtract(p_WO, point_in_world(w, B, p_AO)))
    turn = direction_of(in_plane(w, level, rotate(R_BW, rotate(R_WA, vec_at(w.level_frame, 4 * level + 1)))))
    w_BA = subtract(angular(six_at(w.V_WB, A)), angular(six_at(w.V_WB, B)))
    v_BAo = subtract(point_velocity(w, A, p_WO), point_velocity(w, B, p_WO))
    shift, velocity = in_plane(w, level, offset), in_plane(w, level, rotate(R_BW, v_BAo))
    spin = dot(axis, rotate(R_BW, w_BA))
    velocity -= 1j * spin * shift
    for side in range(2 * level, 2 * level + 2):
        set_complex(w.side_rotation, side, turn)
        set_complex(w.side_translation, side, shift)
        set_complex(w.side_velocity, side, velocity)
        w.side_spin[side], turn = spin, turn.conjugate()
        shift, velocity, spin = -turn * shift, -turn * (velocity + 1j * spin * shift), -spin
    tilt = norm(cross(axis, rotate(R_BW, rotate(R_WA, axis))))
    w.level_misalignment[level] = max(tilt, abs(dot(axis, offset)) / w.level_size[level]) / MAX_MISALIGNMENT


def to_other_plane(w: Workspace, side: int, z: complex) -> complex:
    """A point of one outline, in the plane of the other."""
    return complex_at(w.side_rotation, side) * z + complex_at(w.side_translation, side)


def velocity_at(w: Workspace, side: int, z: complex) -> complex:
    """The velocity of an outline relative to the other, at a point of the other's plane."""
    return complex_at(w.side_velocity, side) + 1j * w.side_spin[side] * z


def world_direction(w: Workspace, side: int, z: complex) -> Vec:
    """A vector of a side's plane, in W's axes."""
    x, y = vec_at(w.level_frame, 4 * (side // 2) + 1), vec_at(w.level_frame, 4 * (side // 2) + 2)
    return rotate(rotation_at(w.R_WB, w.side_body[side]), add_scaled(scaled(x, z.real), y, z.imag))


def world_point(w: Workspace, side: int, z: complex) -> Vec:
    """A point of a side's plane, in W."""
    origin = point_in_world(w, w.side_body[side], vec_at(w.level_frame, 4 * (side // 2)))
    return add_scaled(origin, world_direction(w, side, z), 1.0)


def incident_limits(w: Workspace, incident: int, reference_curvature: float) -> Range:
    """The incident edge's range. Contact never passes to a flush neighbour, so it extends there."""
    level, more = w.edge_side[incident] // 2, FLUSH_EXTENSION * w.edge_scale[incident]
    flush = (
        CONFORMING / w.level_size[level]
        + 2.0 * w.level_penetration[level] * reference_curvature * reference_curvature
    )
    (low, high), (before, after) = range_at(w.edge_range, incident), range_at(w.edge_neighbours, incident)
    return (
        low - more if before + reference_curvature <= flush else low,
        high + more if after + reference_curvature <= flush else high,
    )


def distance_to_ends(
    w: Workspace, incident: int, reference: int, parameters: Range, reference_curvature: float
) -> float:
    """From the two parameters to the nearest end of their edges, m; negative beyond it."""
    low, high = incident_limits(w, incident, reference_curvature)
    start, end = range_at(w.edge_range, reference)
    distance = min(parameters[0] - low, high - parameters[0], parameters[1] - start, end - parameters[1])
    slop = w.level_slop[w.edge_side[reference] // 2]
    if is_corner(w, incident) and not is_corner(w, reference):
        # At the very end of an edge, a corner with no material over that edge slips past it.
        square, (first, last) = RIGHT_ANGLE * w.edge_scale[incident], range_at(w.edge_range, incident)
        if last - parameters[0] >= square:
            distance = min(distance, end - parameters[1] - CORNER_CLEARANCE * slop)
        if parameters[0] - first >= square:
            distance = min(distance, parameters[1] - start - CORNER_CLEARANCE * slop)
    return distance


def proximity_of_round(w: Workspace, incident: int, reference: int, s: float, limits: Range) -> Proximity:
    """For an incident arc or corner: project its centre on the reference edge."""
    side, radius = w.edge_side[incident], w.edge_radius[incident]
    centre = to_other_plane(w, side, complex_at(w.edge_origin, incident))
    s, point, normal, curvature = foot_on(w, reference, centre, s, limits)
    height = inner(normal, centre - point)
    parameters = angle_parameter(w, incident, -normal * complex_at(w.side_rotation, side).conjugate()), s
    distance = distance_to_ends(w, incident, reference, parameters, curvature)
    if abs(outer(normal, centre - point)) > w.level_slop[side // 2] or 1.0 + curvature * height < MIN_STRETCH:
        distance = -w.length
    return height - radius, centre, normal, parameters, (SHARP, curvature), distance


def proximity_of_curve(
    w: Workspace, incident: int, reference: int, parameters: Range, incident_range: Range, limits: Range
) -> Proximity:
    """Slide along the incident edge, by Newton's method, until it is parallel to the reference edge."""
    side, low, high = w.edge_side[incident], -math.inf, math.inf
    slop, least = w.level_slop[side // 2], CONFORMING / w.level_size[side // 2]
    guess, foot = clamped(parameters[0], incident_range), parameters[1]
    for _ in range(MOST_ITERATIONS):
        s = guess
        point, facing, bend, speed = curve_at(w, incident, s)
        point, facing = to_other_plane(w, side, point), complex_at(w.side_rotation, side) * facing
        foot, base, normal, curvature = foot_on(w, reference, point, foot, limits)
        gap, is_over = inner(normal, point - base), abs(outer(normal, point - base)) <= slop
        relative = bend + curvature / max(1.0 + curvature * gap, MIN_NEWTON_STRETCH) if is_over else bend
        step = -outer(facing, normal) / (speed * max(relative, least))
        guess, low, high = safeguarded_newton(w, incident, s, step, (low, high), incident_range)
        if guess == s:
            break
    is_found = is_over and relative > least and abs(step) * speed <= slop and inner(facing, normal) < 0.0
    distance = distance_to_ends(w, incident, reference, (s, foot), curvature) if is_found else -w.length
    return gap, point, normal, (s, foot), (bend, curvature), distance


def find_proximity(
    w: Workspace, incident: int, reference: int, parameters: Range, incident_range: Range, limits: Range
) -> Proximity:
    """Search from `parameters`, within a range on the incident edge and `limits` on the reference edge."""
    if is_convex_round(w, incident):
        return proximity_of_round(w, incident, reference, parameters[1], limits)
    return proximity_of_curve(w, incident, reference, parameters, incident_range, limits)


def tracked_proximity(w: Workspace, pair: int) -> Proximity:
    """The present proximity of a pair's edges, searched from where it was at the start of the step."""
    incident, reference = w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1]
    return find_proximity(w, incident, reference, range_at(w.pair_parameters, pair), EVERYWHERE, EVERYWHERE)


def travel_speeds(w: Workspace, incident: int, near: Proximity) -> Range:
    """How fast the point travels over the incident edge, m/s, and how fast the normal turns, rad/s.

    Both follow from keeping the two tangents parallel (Montana's equations of contact, in the plane).
    """
    gap, point, normal, _, (bend, curvature), _ = near
    side = w.edge_side[incident]
    slide = outer(normal, velocity_at(w, side, point))
    stretch = max(1.0 + curvature * (gap + w.edge_radius[incident]), MIN_STRETCH)
    if w.edge_kind[incident] == ROUND:
        return 0.0, curvature * slide / stretch
    relative = max(curvature + bend * stretch, CONFORMING / w.level_size[side // 2])
    on_reference = (w.side_spin[side] + bend * slide) / relative
    return on_reference * stretch - slide, curvature * on_reference


def parameter_rates(w: Workspace, incident: int, reference: int, near: Proximity) -> Range:
    """The rates of the parameters on the incident and the reference edge."""
    gap, point, normal, _, (_, curvature), _ = near
    side = w.edge_side[incident]
    along, turning = travel_speeds(w, incident, near)
    on_incident = (
        w.edge_scale[incident] * (turning - w.side_spin[side]) if w.edge_kind[incident] == ROUND else -along
    )
    if w.edge_kind[reference] == ROUND:
        return on_incident, w.edge_scale[reference] * turning
    stretch = max(1.0 + curvature * (gap + w.edge_radius[incident]), MIN_STRETCH)
    return on_incident, (outer(normal, velocity_at(w, side, point)) + along) / stretch


def time_to_reach(s: float, rate: float, limits: Range) -> float:
    return max(limits[1] - s if rate > 0.0 else s - limits[0], 0.0) / max(abs(rate), SMALL)


def time_left(w: Workspace, incident: int, reference: int, near: Proximity) -> float:
    """The time until the point comes to the end of an edge, at its present speed."""
    _, _, _, parameters, (_, curvature), _ = near
    rates = parameter_rates(w, incident, reference, near)
    on_incident = time_to_reach(parameters[0], rates[0], incident_limits(w, incident, curvature))
    return min(on_incident, time_to_reach(parameters[1], rates[1], range_at(w.edge_range, reference)))


def max_step_on_edges(w: Workspace, pair: int, step: float) -> float:
    """A step ends soon after an edge does, and passes few pieces of a spline, so that it misses no bump."""
    incident, reference, near = w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1], tracked_proximity(w, pair)
    step = min(step, max(END_OVERRUN * time_left(w, incident, reference, near), MIN_STEP_FRACTION * step))
    rates = parameter_rates(w, incident, reference, near)
    for end in range(2):
        edge = w.pair_edges[2 * pair + end]
        if w.edge_kind[edge] == CURVED:
            step = min(step, MAX_PIECES_A_STEP * w.edge_scale[edge] / max(abs(rates[end]), SMALL))
    return step


def max_relative_speed(w: Workspace, level: int) -> float:
    """The most at which the outlines can near each other, m/s."""
    speed = math.inf
    for side in range(2 * level, 2 * level + 2):
        root = w.side_root[side]
        centre = size_of(velocity_at(w, side, to_other_plane(w, side, complex_at(w.node_centre, root))))
        speed = min(speed, centre + abs(w.side_spin[side]) * w.node_radius[root])
    return speed
