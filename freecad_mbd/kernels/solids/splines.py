"""Points of rational B-spline surfaces, and the nearest point to a given one."""

import math

from ..float_limits import SMALL
from ..spatial_algebra import ZERO3, Six, Vec, add, add_scaled, cross, dot, norm, scaled, subtract, unit
from ..workspace import Workspace

# A point and its derivatives by u, v, uu, uv and vv.
Jet = tuple[Vec, Vec, Vec, Vec, Vec, Vec]
Form = tuple[float, float, float]  # a symmetric matrix in (u, v): its entries uu, uv and vv

OPEN_END, SEAM, POLE = range(3)  # the surface ends there, closes smoothly, or shrinks to a point
MOST_ITERATIONS = 40
# A step below this angle and share of the size is taken on the osculating surface, which squares its error.
CONVERGED = 1e-6
LONGEST_STEP = 0.25  # of a parameter's range
LEAST_CONVEXITY = 1e-3  # nearer to a centre of curvature than this share of the radius, Newton's step is wild
DEGENERATE = 1e-20  # the squared area of the tangents, relative to that of a regular patch
POLE_SAMPLES = 8


def _patch(w: Workspace, direction: int, at: float) -> tuple[int, float]:
    """The number of the patch along a direction, and the parameter from its middle."""
    first = w.spline_breaks[2 * direction]
    low, high = first, w.spline_breaks[2 * direction + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        if at < w.patch_breaks[middle]:
            high = middle
        else:
            low = middle
    return low - first, at - 0.5 * (w.patch_breaks[low] + w.patch_breaks[high])


def _polynomial(w: Workspace, start: int, rows: int, columns: int, x: float, y: float) -> Six:
    """One component of a Jet, by Horner's rule."""
    terms = w.patch_terms
    f = f_x = f_y = f_xx = f_xy = f_yy = 0.0
    for row in range(rows):
        g = g_y = g_yy = 0.0
        for i in range(start + row * columns, start + (row + 1) * columns):
            g_yy = g_yy * y + g_y
            g_y = g_y * y + g
            g = g * y + terms[i]
        f_xx = f_xx * x + f_x
        f_x = f_x * x + f
        f = f * x + g
        f_xy = f_xy * x + f_y
        f_y = f_y * x + g_y
        f_yy = f_yy * x + g_yy
    return f, f_x, f_y, 2.0 * f_xx, f_xy, 2.0 * f_yy


def _quotient(f: Six, g: Six) -> Six:
    inverse = 1.0 / g[0]
    q = f[0] * inverse
    q_x, q_y = (f[1] - q * g[1]) * inverse, (f[2] - q * g[2]) * inverse
    q_xx = (f[3] - 2.0 * q_x * g[1] - q * g[3]) * inverse
    q_xy = (f[4] - q_x * g[2] - q_y * g[1] - q * g[4]) * inverse
    return q, q_x, q_y, q_xx, q_xy, (f[5] - 2.0 * q_y * g[2] - q * g[5]) * inverse


def spline_jet(w: Workspace, spline: int, u: float, v: float) -> Jet:
    row, s = _patch(w, 2 * spline, u)
    column, t = _patch(w, 2 * spline + 1, v)
    rows, columns = w.spline_degree[2 * spline] + 1, w.spline_degree[2 * spline + 1] + 1
    patch = row * (w.spline_breaks[4 * spline + 3] - w.spline_breaks[4 * spline + 2]) + column
    size = rows * columns
    start = w.spline_terms[spline] + patch * w.spline_components[spline] * size
    x = _polynomial(w, start, rows, columns, s, t)
    y = _polynomial(w, start + size, rows, columns, s, t)
    z = _polynomial(w, start + 2 * size, rows, columns, s, t)
    if w.spline_components[spline] == 4:
        weight = _polynomial(w, start + 3 * size, rows, columns, s, t)
        x, y, z = _quotient(x, weight), _quotient(y, weight), _quotient(z, weight)
    return (
        (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2]),
        (x[3], y[3], z[3]), (x[4], y[4], z[4]), (x[5], y[5], z[5]),
    )  # fmt: skip


def _extent(w: Workspace, direction: int) -> float:
    return w.spline_range[2 * direction + 1] - w.spline_range[2 * direction]


def _within(w: Workspace, direction: int, at: float) -> float:
    low, high = w.spline_range[2 * direction], w.spline_range[2 * direction + 1]
    if w.spline_ends[2 * direction] == SEAM and not low <= at <= high:
        return low + (at - low) % (high - low)
    return min(max(at, low), high)


def _end_ahead(w: Workspace, direction: int, at: float, step: float) -> int:
    """The kind of the end that a parameter is at and would step over. SEAM if nothing is in its way."""
    if step < 0.0 and at <= w.spline_range[2 * direction]:
        return w.spline_ends[2 * direction]
    if step > 0.0 and at >= w.spline_range[2 * direction + 1]:
        return w.spline_ends[2 * direction + 1]
    return SEAM


def _limited(w: Workspace, direction: int, step: float) -> float:
    longest = LONGEST_STEP * _extent(w, direction)
    return min(max(step, -longest), longest)


def _solve(form: Form, a: float, b: float) -> tuple[float, float]:
    inverse = 1.0 / max(form[0] * form[2] - form[1] * form[1], SMALL)
    return (form[2] * a - form[1] * b) * inverse, (form[0] * b - form[1] * a) * inverse


def _forms(jet: Jet) -> tuple[Vec, Form, Form]:
    """The unit normal, the metric, and the second fundamental form, which is positive where convex."""
    normal = unit(cross(jet[1], jet[2]))
    metric = dot(jet[1], jet[1]), dot(jet[1], jet[2]), dot(jet[2], jet[2])
    return normal, metric, (-dot(jet[3], normal), -dot(jet[4], normal), -dot(jet[5], normal))


def _turn(jet: Jet, metric: Form, bending: Form, du: float, dv: float) -> Vec:
    """The change of the normal over a step, by Weingarten's equations."""
    a, b = _solve(metric, bending[0] * du + bending[1] * dv, bending[1] * du + bending[2] * dv)
    return add_scaled(scaled(jet[1], a), jet[2], b)


def _round_pole(w: Workspace, spline: int, point: Vec, u: float, v: float, way: int) -> tuple[float, float]:
    """The meridian that leads from a pole towards a point. `way` is 0 if u goes round it, and else 1."""
    direction = 2 * spline + way
    least, best_u, best_v = math.inf, u, v
    for i in range(POLE_SAMPLES + 1):
        at = w.spline_range[2 * direction] + _extent(w, direction) * i / POLE_SAMPLES
        s, t = (u, at) if way else (at, v)
        distance = norm(subtract(point, spline_jet(w, spline, s, t)[0]))
        if distance < least:
            least, best_u, best_v = distance, s, t
    return best_u, best_v


def spline_distance(
    w: Workspace, spline: int, point: Vec, u: float, v: float
) -> tuple[float, Vec, float, float]:
    """The distance along dS/du x dS/dv, that unit normal, and the foot's parameters, by Newton's method.

    The foot is the nearest one downhill from the guess. Past its ends the surface goes on with the curvature
    that it has there, and the parameters are those of the nearest point of the end.
    """
    along_u, along_v, size = 2 * spline, 2 * spline + 1, w.spline_size[spline]
    u, v = _within(w, along_u, u), _within(w, along_v, v)
    regular_area = size * size / (_extent(w, along_u) * _extent(w, along_v))
    least, best_u, best_v, du, dv = math.inf, u, v, 0.0, 0.0
    height, normal, turn, arm, has_rounded_pole = math.inf, ZERO3, ZERO3, ZERO3, False
    for _ in range(MOST_ITERATIONS):
        jet = spline_jet(w, spline, u, v)
        offset = subtract(point, jet[0])
        if norm(offset) > least + 1e-14 * size:  # uphill, so try half of that step
            du, dv = 0.5 * du, 0.5 * dv
            u, v = _within(w, along_u, best_u + du), _within(w, along_v, best_v + dv)
            continue
        here, metric, bending = _forms(jet)
        area = metric[0] * metric[2] - metric[1] * metric[1]
        if area <= DEGENERATE * regular_area * regular_area + 1e-14 * metric[0] * metric[2]:
            # There is no normal just here, so move a little towards the middle.
            u += CONVERGED * (w.spline_range[2 * along_u] + 0.5 * _extent(w, along_u) - u)
            v += CONVERGED * (w.spline_range[2 * along_v] + 0.5 * _extent(w, along_v) - v)
            continue
        least, best_u, best_v, normal, arm = norm(offset), u, v, here, offset
        height = dot(arm, normal)
        hessian = add_scaled(metric, bending, height)
        if hessian[0] <= 0.0 or hessian[0] * hessian[2] - hessian[1] * hessian[1] < LEAST_CONVEXITY * area:
            hessian = metric
        pull_u, pull_v = dot(arm, jet[1]), dot(arm, jet[2])
        du, dv = _solve(hessian, pull_u, pull_v)
        turn = _turn(jet, metric, bending, du, dv)
        end_u, end_v = _end_ahead(w, along_u, u, du), _end_ahead(w, along_v, v, dv)
        if (end_u == POLE or end_v == POLE) and not has_rounded_pole:
            u, v = _round_pole(w, spline, point, u, v, 1 if end_u == POLE else 0)
            has_rounded_pole, least = True, math.inf
            continue
        is_free = end_u == SEAM and end_v == SEAM
        if not is_free:  # slide along the end, or from a corner along the end that leads downhill
            slides_in_v = end_u != SEAM and _end_ahead(w, along_v, v, pull_v) == SEAM
            slides_in_u = not slides_in_v and _end_ahead(w, along_u, u, pull_u) == SEAM
            du = pull_u / hessian[0] if slides_in_u else 0.0
            dv = pull_v / hessian[2] if slides_in_v else 0.0
        step = add_scaled(scaled(jet[1], du), jet[2], dv)
        du, dv = _limited(w, along_u, du), _limited(w, along_v, dv)
        u, v = _within(w, along_u, u + du), _within(w, along_v, v + dv)
        if norm(step) < CONVERGED * size and (not is_free or norm(turn) < CONVERGED):
            best_u, best_v = u, v
            break
    # The rest of the way is on the osculating surface, by a formula that is exact for circles.
    length = math.sqrt(1.0 + dot(turn, turn))
    return height + dot(arm, turn) / (1.0 + length), scaled(add(normal, turn), 1.0 / length), best_u, best_v


def spline_curvature(w: Workspace, spline: int, u: float, v: float) -> tuple[float, float, Vec, Vec]:
    """The greatest and least curvature, positive if it bends away from its normal, and their directions."""
    jet = spline_jet(w, spline, _within(w, 2 * spline, u), _within(w, 2 * spline + 1, v))
    normal, metric, bending = _forms(jet)
    x = unit(jet[1] if metric[0] > metric[2] else jet[2])
    y = cross(normal, x)
    du, dv = _solve(metric, dot(x, jet[1]), dot(x, jet[2]))
    turn = _turn(jet, metric, bending, du, dv)
    xx, xy = dot(turn, x), dot(turn, y)
    du, dv = _solve(metric, dot(y, jet[1]), dot(y, jet[2]))
    yy = dot(_turn(jet, metric, bending, du, dv), y)
    mean, spread = 0.5 * (xx + yy), math.hypot(0.5 * (xx - yy), xy)
    angle = 0.5 * math.atan2(2.0 * xy, xx - yy)
    greatest = add_scaled(scaled(x, math.cos(angle)), y, math.sin(angle))
    return mean + spread, mean - spread, greatest, cross(normal, greatest)
