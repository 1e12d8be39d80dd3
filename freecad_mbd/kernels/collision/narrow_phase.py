"""Where two edges come nearest, and how that place travels along them.

Of the two, the guest is the one that is more convex. All is in the plane of the other, the host, whose
normal it is. A convex ROUND guest is taken as its centre, which makes the gap exact through zero.
"""

import math

from ..codes import CURVED, ROUND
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

# The gap; the guest's point or centre; the normal; the places on the guest and the host; their curvatures;
# and the distance to the nearest end of the two edges, which is negative beyond it.
Proximity = tuple[float, complex, complex, Range, Range, float]

# Where the next edge lies along the host, a corner or an arc serves this far past its end, rad.
FLUSH_EXTENSION = 0.05
# The sine of the tilt between the planes, and the share of the size by which they may shift along the axis.
MAX_MISALIGNMENT = 1e-3


def place_level(w: Workspace, level: int) -> None:
    """Find the pose and motion of each outline in the plane of the other."""
    body, other = w.side_body[2 * level], w.side_body[2 * level + 1]
    R, back = rotation_at(w.R_WB, body), transposed(rotation_at(w.R_WB, other))
    start, axis = vec_at(w.level_frame, 4 * level), vec_at(w.level_frame, 4 * level + 3)
    origin = point_in_world(w, body, start)
    offset = rotate(back, subtract(origin, point_in_world(w, other, start)))
    turn = direction_of(in_plane(w, level, rotate(back, rotate(R, vec_at(w.level_frame, 4 * level + 1)))))
    spins = subtract(angular(six_at(w.V_WB, body)), angular(six_at(w.V_WB, other)))
    motion = subtract(point_velocity(w, body, origin), point_velocity(w, other, origin))
    shift, velocity = in_plane(w, level, offset), in_plane(w, level, rotate(back, motion))
    spin = dot(axis, rotate(back, spins))
    velocity -= 1j * spin * shift
    for side in range(2 * level, 2 * level + 2):
        set_complex(w.side_rotation, side, turn)
        set_complex(w.side_translation, side, shift)
        set_complex(w.side_velocity, side, velocity)
        w.side_spin[side], turn = spin, turn.conjugate()
        shift, velocity, spin = -turn * shift, -turn * (velocity + 1j * spin * shift), -spin
    tilt = norm(cross(axis, rotate(back, rotate(R, axis))))
    w.level_misalignment[level] = max(tilt, abs(dot(axis, offset)) / w.level_size[level]) / MAX_MISALIGNMENT


def to_other_plane(w: Workspace, side: int, z: complex) -> complex:
    """A point of one outline, in the plane of the other."""
    return complex_at(w.side_rotation, side) * z + complex_at(w.side_translation, side)


def velocity_at(w: Workspace, side: int, z: complex) -> complex:
    """Of an outline, at a point of the other's plane and as seen from that."""
    return complex_at(w.side_velocity, side) + 1j * w.side_spin[side] * z


def world_direction(w: Workspace, side: int, z: complex) -> Vec:
    x, y = vec_at(w.level_frame, 4 * (side // 2) + 1), vec_at(w.level_frame, 4 * (side // 2) + 2)
    return rotate(rotation_at(w.R_WB, w.side_body[side]), add_scaled(scaled(x, z.real), y, z.imag))


def world_point(w: Workspace, side: int, z: complex) -> Vec:
    origin = point_in_world(w, w.side_body[side], vec_at(w.level_frame, 4 * (side // 2)))
    return add_scaled(origin, world_direction(w, side, z), 1.0)


def incident_limits(w: Workspace, guest: int, host_curvature: float) -> Range:
    """The contact never passes to an edge that lies along the host, so the guest serves further there."""
    level, more = w.edge_side[guest] // 2, FLUSH_EXTENSION * w.edge_scale[guest]
    flush = 1e-9 / w.level_size[level] + 2.0 * w.level_penetration[level] * host_curvature * host_curvature
    (low, high), (before, after) = range_at(w.edge_range, guest), range_at(w.edge_neighbours, guest)
    return (
        low - more if before + host_curvature <= flush else low,
        high + more if after + host_curvature <= flush else high,
    )


def distance_to_ends(w: Workspace, guest: int, host: int, places: Range, host_curvature: float) -> float:
    low, high = incident_limits(w, guest, host_curvature)
    start, end = range_at(w.edge_range, host)
    room = min(places[0] - low, high - places[0], places[1] - start, end - places[1])
    slop = w.level_slop[w.edge_side[host] // 2]
    if is_corner(w, guest) and not is_corner(w, host):
        # At the very end of an edge, a corner with no material over that edge slips past it.
        square, (first, last) = (0.5 * math.pi - 1e-6) * w.edge_scale[guest], range_at(w.edge_range, guest)
        if last - places[0] >= square:
            room = min(room, end - places[1] - 3.0 * slop)
        if places[0] - first >= square:
            room = min(room, places[1] - start - 3.0 * slop)
    return room


def proximity_of_round(w: Workspace, guest: int, host: int, place: float, limits: Range) -> Proximity:
    side, radius = w.edge_side[guest], w.edge_radius[guest]
    centre = to_other_plane(w, side, complex_at(w.edge_origin, guest))
    place, point, normal, curvature = foot_on(w, host, centre, place, limits)
    height = inner(normal, centre - point)
    places = angle_parameter(w, guest, -normal * complex_at(w.side_rotation, side).conjugate()), place
    room = distance_to_ends(w, guest, host, places, curvature)
    if abs(outer(normal, centre - point)) > w.level_slop[side // 2] or 1.0 + curvature * height < 1e-9:
        room = -w.length
    return height - radius, centre, normal, places, (SHARP, curvature), room


def proximity_of_curve(
    w: Workspace, guest: int, host: int, places: Range, own: Range, limits: Range
) -> Proximity:
    """Slide along the guest until it is parallel to the host at its foot."""
    side, low, high = w.edge_side[guest], -math.inf, math.inf
    slop, least = w.level_slop[side // 2], 1e-9 / w.level_size[side // 2]
    guess, foot = clamped(places[0], own), places[1]
    for _ in range(MOST_ITERATIONS):
        place = guess
        point, facing, bend, speed = curve_at(w, guest, place)
        point, facing = to_other_plane(w, side, point), complex_at(w.side_rotation, side) * facing
        foot, base, normal, curvature = foot_on(w, host, point, foot, limits)
        gap, is_over = inner(normal, point - base), abs(outer(normal, point - base)) <= slop
        parting = bend + curvature / max(1.0 + curvature * gap, 1e-6) if is_over else bend
        step = -outer(facing, normal) / (speed * max(parting, least))
        guess, low, high = safeguarded_newton(w, guest, place, step, (low, high), own)
        if guess == place:
            break
    is_found = is_over and parting > least and abs(step) * speed <= slop and inner(facing, normal) < 0.0
    room = distance_to_ends(w, guest, host, (place, foot), curvature) if is_found else -w.length
    return gap, point, normal, (place, foot), (bend, curvature), room


def find_proximity(
    w: Workspace, guest: int, host: int, places: Range, own: Range, limits: Range
) -> Proximity:
    """Search from `places`, within limits on the guest and on the host."""
    if is_convex_round(w, guest):
        return proximity_of_round(w, guest, host, places[1], limits)
    return proximity_of_curve(w, guest, host, places, own, limits)


def tracked_proximity(w: Workspace, pair: int) -> Proximity:
    guest, host = w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1]
    return find_proximity(w, guest, host, range_at(w.pair_parameters, pair), EVERYWHERE, EVERYWHERE)


def travel_speeds(w: Workspace, guest: int, touch: Proximity) -> Range:
    """How fast the guest's point travels on it, along the host's tangent; and how fast the normal turns."""
    gap, point, normal, _, (bend, curvature), _ = touch
    side = w.edge_side[guest]
    slide = outer(normal, velocity_at(w, side, point))
    stretch = max(1.0 + curvature * (gap + w.edge_radius[guest]), 1e-9)
    if w.edge_kind[guest] == ROUND:
        return 0.0, curvature * slide / stretch
    parting = max(curvature + bend * stretch, 1e-9 / w.level_size[side // 2])
    on_host = (w.side_spin[side] + bend * slide) / parting
    return on_host * stretch - slide, curvature * on_host


def parameter_rates(w: Workspace, guest: int, host: int, touch: Proximity) -> Range:
    gap, point, normal, _, (_, curvature), _ = touch
    side = w.edge_side[guest]
    along, turning = travel_speeds(w, guest, touch)
    on_guest = w.edge_scale[guest] * (turning - w.side_spin[side]) if w.edge_kind[guest] == ROUND else -along
    if w.edge_kind[host] == ROUND:
        return on_guest, w.edge_scale[host] * turning
    stretch = max(1.0 + curvature * (gap + w.edge_radius[guest]), 1e-9)
    return on_guest, (outer(normal, velocity_at(w, side, point)) + along) / stretch


def time_to_reach(place: float, rate: float, limits: Range) -> float:
    return max(limits[1] - place if rate > 0.0 else place - limits[0], 0.0) / max(abs(rate), 1e-100)


def time_left(w: Workspace, guest: int, host: int, touch: Proximity) -> float:
    """Until it comes to the end of an edge, at its present speed."""
    places, rates = touch[3], parameter_rates(w, guest, host, touch)
    on_guest = time_to_reach(places[0], rates[0], incident_limits(w, guest, touch[4][1]))
    return min(on_guest, time_to_reach(places[1], rates[1], range_at(w.edge_range, host)))


def max_step_on_edges(w: Workspace, pair: int, step: float) -> float:
    """A step ends soon after an edge does, and passes few pieces of a spline, so that it misses no bump."""
    guest, host, touch = w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1], tracked_proximity(w, pair)
    step = min(step, max(1.2 * time_left(w, guest, host, touch), 0.02 * step))
    rates = parameter_rates(w, guest, host, touch)
    for end in range(2):
        edge = w.pair_edges[2 * pair + end]
        if w.edge_kind[edge] == CURVED:
            step = min(step, 8.0 * w.edge_scale[edge] / max(abs(rates[end]), 1e-100))
    return step


def max_relative_speed(w: Workspace, level: int) -> float:
    """The most at which the outlines can near each other, m/s."""
    speed = math.inf
    for side in range(2 * level, 2 * level + 2):
        root = w.side_root[side]
        centre = size_of(velocity_at(w, side, to_other_plane(w, side, complex_at(w.node_centre, root))))
        speed = min(speed, centre + abs(w.side_spin[side]) * w.node_radius[root])
    return speed
