"""The edges of outlines, in their plane and in the pose at time zero. outline_arrays.py makes them.

A point of the plane is a complex number. An edge has its material on its left, so its tangent is
1j times its outward normal, and its curvature is positive where it is convex. A place on it is about
its length from the start; on a ROUND edge it is the angle of the normal times `edge_scale`. A convex
corner is a ROUND edge with no radius.
"""

import math

from ..array_types import Floats
from ..codes import CURVED, ROUND
from ..kinematics.curve_points import evaluate_span
from ..spatial_algebra import Vec, dot, subtract, vec_at
from ..workspace import Workspace

Range = tuple[float, float]
Foot = tuple[float, complex, complex, float]  # a place, and its point, normal and curvature

EVERYWHERE: Range = (-math.inf, math.inf)
SHARP = 1e30  # the curvature of a corner, 1/m
MOST_ITERATIONS = 60


def complex_at(array: Floats, index: int) -> complex:
    return complex(array[2 * index], array[2 * index + 1])


def set_complex(array: Floats, index: int, z: complex) -> None:
    array[2 * index], array[2 * index + 1] = z.real, z.imag


def range_at(array: Floats, index: int) -> Range:
    return array[2 * index], array[2 * index + 1]


def inner(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def outer(a: complex, b: complex) -> float:
    """The part of b along 1j * a."""
    return a.real * b.imag - a.imag * b.real


def size_of(z: complex) -> float:
    return math.sqrt(inner(z, z))


def direction_of(z: complex) -> complex:
    size = size_of(z)
    return z * (1.0 / size) if size > 1e-150 else 1.0 + 0.0j


def clamped(value: float, limits: Range) -> float:
    return min(max(value, limits[0]), limits[1])


def in_plane(w: Workspace, level: int, a: Vec) -> complex:
    return complex(dot(a, vec_at(w.level_frame, 4 * level + 1)), dot(a, vec_at(w.level_frame, 4 * level + 2)))


def is_convex_round(w: Workspace, edge: int) -> bool:
    return w.edge_kind[edge] == ROUND and w.edge_radius[edge] >= 0.0


def is_corner(w: Workspace, edge: int) -> bool:
    return w.edge_kind[edge] == ROUND and w.edge_radius[edge] == 0.0


def angle_parameter(w: Workspace, edge: int, normal: complex) -> float:
    way = complex_at(w.edge_normal, edge)
    return w.edge_scale[edge] * math.atan2(outer(way, normal), inner(way, normal))


def wrapped(w: Workspace, edge: int, place: float) -> float:
    """The same place within the first lap, if the edge is a CURVED loop."""
    if w.edge_kind[edge] != CURVED or w.edge_range[2 * edge] > -math.inf:
        return place
    return place % w.piece_range[2 * w.edge_pieces[edge + 1] - 1]


def curve_at(w: Workspace, edge: int, place: float) -> tuple[complex, complex, float, float]:
    """The point, normal, curvature and length per unit of place. Past an end it goes on as a parabola."""
    place, level = wrapped(w, edge, place), w.edge_side[edge] // 2
    piece, end = w.edge_pieces[edge], w.edge_pieces[edge + 1]
    while end - piece > 1:
        middle = (piece + end) // 2
        piece, end = (piece, middle) if place < w.piece_range[2 * middle] else (middle, end)
    (start, stop), (first, last) = range_at(w.piece_range, piece), range_at(w.piece_parameters, piece)
    share = (place - start) / (stop - start)
    near = clamped(share, (-0.2, 1.2))
    position, first_rate, second_rate = evaluate_span(w, w.piece_span[piece], first + near * (last - first))
    beyond = (share - near) * (last - first)
    slope, bend = in_plane(w, level, first_rate), in_plane(w, level, second_rate)
    point = in_plane(w, level, subtract(position, vec_at(w.level_frame, 4 * level)))
    point += beyond * (slope + 0.5 * beyond * bend)
    slope = (slope + beyond * bend) * math.copysign(1.0, last - first)
    speed = max(size_of(slope), 1e-50)
    curvature = outer(slope, bend) / (speed * speed * speed)
    return point, -1j * direction_of(slope), curvature, speed * abs(last - first) / (stop - start)


def safeguarded_newton(
    w: Workspace, edge: int, place: float, step: float, known: Range, limits: Range
) -> Vec:
    """A step of Newton's method that stays in what is known to hold the answer, and that range again.

    It returns `place` itself once it has converged, or is held by a limit.
    """
    longest = w.edge_scale[edge]
    low, high = (place, known[1]) if step > 0.0 else (known[0], place)
    guess = clamped(place + clamped(step, (-longest, longest)), limits)
    if not abs(guess - place) > 1e-12 * longest + 1e-15 * abs(place):
        return place, low, high
    return guess if low < guess < high else 0.5 * (low + high), low, high


def foot_on_curve(w: Workspace, edge: int, z: complex, place: float, limits: Range) -> Foot:
    low, high, guess = -math.inf, math.inf, clamped(place, limits)
    for _ in range(MOST_ITERATIONS):
        place = guess
        point, normal, curvature, speed = curve_at(w, edge, place)
        step = outer(normal, z - point) / (speed * max(1.0 + curvature * inner(normal, z - point), 1e-6))
        guess, low, high = safeguarded_newton(w, edge, place, step, (low, high), limits)
        if guess == place:
            break
    return place, point, normal, curvature


def foot_on(w: Workspace, edge: int, z: complex, place: float, limits: Range) -> Foot:
    """The nearest place to z within some limits. A CURVED edge is searched from `place`."""
    if w.edge_kind[edge] == CURVED:
        return foot_on_curve(w, edge, z, place, limits)
    origin, normal, radius = (
        complex_at(w.edge_origin, edge),
        complex_at(w.edge_normal, edge),
        w.edge_radius[edge],
    )
    if w.edge_kind[edge] != ROUND:
        place = clamped(outer(normal, z - origin), limits)
        return place, origin + 1j * place * normal, normal, 0.0
    facing = direction_of(z - origin if radius >= 0.0 else origin - z)
    free = angle_parameter(w, edge, facing)
    place = clamped(free, limits)
    if place != free:
        facing = normal * complex(math.cos(place / w.edge_scale[edge]), math.sin(place / w.edge_scale[edge]))
    return place, origin + radius * facing, facing, 1.0 / radius if radius != 0.0 else SHARP


def depth_in(w: Workspace, side: int, z: complex) -> float:
    """How far a point is inside an outline's material; negative outside."""
    best, depth, count = math.inf, -math.inf, 1
    w.point_stack[0] = w.side_root[side]
    while count > 0:
        count -= 1
        node = w.point_stack[count]
        piece = w.node_piece[node]
        if 0.999 * (size_of(z - complex_at(w.node_centre, node)) - w.node_radius[node]) > best:
            continue
        if piece < 0:
            near, far = node + 1, w.node_second[node]
            if size_of(z - complex_at(w.node_centre, near)) > size_of(z - complex_at(w.node_centre, far)):
                near, far = far, near
            w.point_stack[count], w.point_stack[count + 1] = far, near
            count += 2
        elif not is_corner(w, w.piece_edge[piece]):
            edge, limits = w.piece_edge[piece], range_at(w.piece_range, piece)
            _, point, normal, _ = foot_on(w, edge, z, 0.5 * (limits[0] + limits[1]), limits)
            distance, height = size_of(z - point), inner(normal, z - point)
            # Of two edges that meet at the nearest point, the one that faces z more squarely tells the side.
            if distance - 1e-3 * abs(height) < best:
                best = distance - 1e-3 * abs(height)
                depth = distance if height < 0.0 and not w.edge_is_wall[edge] else -distance
    return depth
