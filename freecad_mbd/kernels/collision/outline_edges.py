"""The edges of outlines, in their plane and as drawn. engine/layout/outline_arrays.py makes them.

A point of the plane is a complex number. An edge has its material on its left, so its tangent is 1j times its
outward normal, and its curvature is positive where it is convex. Its parameter s is about the length from its
start; on a ROUND edge it is the angle of the normal times `edge_scale`. A convex corner is a ROUND edge with
no radius.
"""

import math

from ..array_types import Floats
from ..codes import CURVED, ROUND
from ..float_limits import TINY_NORM
from ..kinematics.curve_points import evaluate_span
from ..spatial_algebra import Vec, dot, subtract, vec_at
from ..workspace import Workspace

Range = tuple[float, float]
Foot = tuple[float, complex, complex, float]  # a parameter, and its point, normal and curvature

EVERYWHERE: Range = (-math.inf, math.inf)
SHARP = 1e30  # the curvature of a corner, 1/m
MOST_ITERATIONS = 60
# A spline is believed this fraction of a piece beyond its ends.
EXTRAPOLATION = 0.2
MIN_SPEED = 1e-50  # of a curve by its parameter; the cube of this does not underflow
# Newton's method has converged at these fractions of a piece's length and of the parameter itself.
STEP_TOLERANCE, PARAMETER_ROUND_OFF = 1e-12, 1e-15
# The floor of 1 + curvature * height in Newton's step. It vanishes at the centre of curvature.
MIN_NEWTON_STRETCH = 1e-6
# Of two edges that meet at the nearest point, the one that faces it more squarely wins by this fraction.
TIE_BREAK = 1e-3


def complex_at(array: Floats, index: int) -> complex:
    return complex(array[2 * index], array[2 * index + 1])


def set_complex(array: Floats, index: int, z: complex) -> None:
    array[2 * index], array[2 * index + 1] = z.real, z.imag


def range_at(array: Floats, index: int) -> Range:
    return array[2 * index], array[2 * index + 1]


def inner(a: complex, b: complex) -> float:
    """The dot product of two vectors of the plane."""
    return a.real * b.real + a.imag * b.imag


def outer(a: complex, b: complex) -> float:
    """Their cross product: the part of b along 1j * a."""
    return a.real * b.imag - a.imag * b.real


def size_of(z: complex) -> float:
    return math.sqrt(inner(z, z))


def direction_of(z: complex) -> complex:
    size = size_of(z)
    return z * (1.0 / size) if size > TINY_NORM else 1.0 + 0.0j


def clamped(value: float, limits: Range) -> float:
    return min(max(value, limits[0]), limits[1])


def in_plane(w: Workspace, level: int, a: Vec) -> complex:
    """A vector, as drawn, in a level's plane."""
    return complex(dot(a, vec_at(w.level_frame, 4 * level + 1)), dot(a, vec_at(w.level_frame, 4 * level + 2)))


def is_convex_round(w: Workspace, edge: int) -> bool:
    return w.edge_kind[edge] == ROUND and w.edge_radius[edge] >= 0.0


def is_corner(w: Workspace, edge: int) -> bool:
    return w.edge_kind[edge] == ROUND and w.edge_radius[edge] == 0.0


def angle_parameter(w: Workspace, edge: int, normal: complex) -> float:
    """The parameter at which a ROUND edge has a given normal."""
    middle_normal = complex_at(w.edge_normal, edge)
    return w.edge_scale[edge] * math.atan2(outer(middle_normal, normal), inner(middle_normal, normal))


def wrapped(w: Workspace, edge: int, s: float) -> float:
    """The same parameter within the first lap, if the edge is a CURVED loop."""
    if w.edge_kind[edge] != CURVED or w.edge_range[2 * edge] > -math.inf:
        return s
    return s % w.piece_range[2 * w.edge_pieces[edge + 1] - 1]


def curve_at(w: Workspace, edge: int, s: float) -> tuple[complex, complex, float, float]:
    """The point, normal, curvature and d length / ds. Past an end the curve goes on as a parabola."""
    s, level = wrapped(w, edge, s), w.edge_side[edge] // 2
    piece, end = w.edge_pieces[edge], w.edge_pieces[edge + 1]
    while end - piece > 1:
        middle = (piece + end) // 2
        piece, end = (piece, middle) if s < w.piece_range[2 * middle] else (middle, end)
    (start, stop), (first, last) = range_at(w.piece_range, piece), range_at(w.piece_parameters, piece)
    fraction = (s - start) / (stop - start)
    near = clamped(fraction, (-EXTRAPOLATION, 1.0 + EXTRAPOLATION))
    position, first_rate, second_rate = evaluate_span(w, w.piece_span[piece], first + near * (last - first))
    beyond = (fraction - near) * (last - first)
    slope, bend = in_plane(w, level, first_rate), in_plane(w, level, second_rate)
    point = in_plane(w, level, subtract(position, vec_at(w.level_frame, 4 * level)))
    point += beyond * (slope + 0.5 * beyond * bend)
    slope = (slope + beyond * bend) * math.copysign(1.0, last - first)
    speed = max(size_of(slope), MIN_SPEED)
    curvature = outer(slope, bend) / (speed * speed * speed)
    return point, -1j * direction_of(slope), curvature, speed * abs(last - first) / (stop - start)


def safeguarded_newton(w: Workspace, edge: int, s: float, step: float, bracket: Range, limits: Range) -> Vec:
    """The next guess, by Newton's step if that stays in the bracket, else by bisection; and the new bracket.

    It returns s itself once it has converged, or is held by a limit.
    """
    longest = w.edge_scale[edge]
    low, high = (s, bracket[1]) if step > 0.0 else (bracket[0], s)
    guess = clamped(s + clamped(step, (-longest, longest)), limits)
    if not abs(guess - s) > STEP_TOLERANCE * longest + PARAMETER_ROUND_OFF * abs(s):
        return s, low, high
    return guess if low < guess < high else 0.5 * (low + high), low, high


def foot_on_curve(w: Workspace, edge: int, z: complex, s: float, limits: Range) -> Foot:
    """Solve tangent . (z - point) = 0 by Newton's method."""
    low, high, guess = -math.inf, math.inf, clamped(s, limits)
    for _ in range(MOST_ITERATIONS):
        s = guess
        point, normal, curvature, speed = curve_at(w, edge, s)
        step = outer(normal, z - point) / (
            speed * max(1.0 + curvature * inner(normal, z - point), MIN_NEWTON_STRETCH)
        )
        guess, low, high = safeguarded_newton(w, edge, s, step, (low, high), limits)
        if guess == s:
            break
    return s, point, normal, curvature


def foot_on(w: Workspace, edge: int, z: complex, s: float, limits: Range) -> Foot:
    """The point of an edge that is nearest to z, within limits. A CURVED edge is searched from s."""
    if w.edge_kind[edge] == CURVED:
        return foot_on_curve(w, edge, z, s, limits)
    origin = complex_at(w.edge_origin, edge)
    normal = complex_at(w.edge_normal, edge)
    radius = w.edge_radius[edge]
    if w.edge_kind[edge] != ROUND:
        s = clamped(outer(normal, z - origin), limits)
        return s, origin + 1j * s * normal, normal, 0.0
    facing = direction_of(z - origin if radius >= 0.0 else origin - z)
    free = angle_parameter(w, edge, facing)
    s = clamped(free, limits)
    if s != free:
        facing = normal * complex(math.cos(s / w.edge_scale[edge]), math.sin(s / w.edge_scale[edge]))
    return s, origin + radius * facing, facing, 1.0 / radius if radius != 0.0 else SHARP


def depth_in(w: Workspace, side: int, z: complex) -> float:
    """How far a point is inside an outline's material; negative outside."""
    best, depth, count = math.inf, -math.inf, 1
    w.point_stack[0] = w.side_root[side]
    while count > 0:
        count -= 1
        node = w.point_stack[count]
        piece = w.node_piece[node]
        if (1.0 - TIE_BREAK) * (size_of(z - complex_at(w.node_centre, node)) - w.node_radius[node]) > best:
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
            if distance - TIE_BREAK * abs(height) < best:
                best = distance - TIE_BREAK * abs(height)
                depth = distance if height < 0.0 and not w.edge_is_wall[edge] else -distance
    return depth
