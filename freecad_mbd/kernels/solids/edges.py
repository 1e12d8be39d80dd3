"""The true edges of a shape, in its own axes. Each is a chain of arcs, whose parameter runs from -1 to 1.

An arc is the circle `middle + (t tangent + t^2 bend) / (1 + shrink t^2)`, which may be a line. Where the
edge is neither, `(1 - t^2)` times a polynomial is added, which pulls it onto both faces. Its two *wings* are
the directions in which those faces leave it; they are stored at t = 0 and at plus and minus WING_PLACE.
"""

from ..spatial_algebra import ZERO3, Vec, add, add_scaled, cross, dot, norm, scaled, subtract, unit, vec_at
from ..workspace import Workspace
from ..workspace.solid_fields import CORRECTION_TERMS, WING_PLACE

ARC_END = 1.02  # arcs overlap a little, so that nothing is lost between two
ASTRAY = 0.1  # in contact tolerances: how far that overlap may lie from the next arc
CORRECTED = 1.2  # further out, the polynomial no longer tells where the edge would go


def edge_point(w: Workspace, arc: int, t: float) -> tuple[Vec, Vec, Vec]:
    """The point at a parameter, and its first and second derivatives."""
    tangent, bend, shrink = (
        vec_at(w.arc_circle, 3 * arc + 1),
        vec_at(w.arc_circle, 3 * arc + 2),
        w.arc_shrink[arc],
    )
    weight = 1.0 / (1.0 + shrink * t * t)
    arm = scaled(add_scaled(tangent, bend, t), t * weight)
    inward = add_scaled(bend, arm, -shrink)
    speed = scaled(add_scaled(tangent, inward, 2.0 * t), weight)
    turn = scaled(add_scaled(inward, speed, -2.0 * shrink * t), 2.0 * weight)
    point = add(vec_at(w.arc_circle, 3 * arc), arm)
    if w.arc_wobble[arc] == 0.0:
        return point, speed, turn
    s, value, slope, half_curve = min(max(t, -CORRECTED), CORRECTED), ZERO3, ZERO3, ZERO3
    for term in range(CORRECTION_TERMS):
        half_curve, slope = add_scaled(slope, half_curve, s), add_scaled(value, slope, s)
        value = add_scaled(vec_at(w.arc_correction, CORRECTION_TERMS * (arc + 1) - 1 - term), value, s)
    factor = 1.0 - s * s
    rate = add_scaled(scaled(slope, factor), value, -2.0 * s)
    curve = add_scaled(add_scaled(scaled(half_curve, factor), slope, -2.0 * s), value, -1.0)
    point = add_scaled(add_scaled(point, value, factor), rate, t - s)
    return point, add(speed, rate), add_scaled(turn, curve, 2.0 if s == t else 0.0)


def curvature_vector(speed: Vec, turn: Vec) -> Vec:
    square = dot(speed, speed)
    return scaled(add_scaled(turn, speed, -dot(turn, speed) / square), 1.0 / square)


def wing_at(w: Workspace, arc: int, side: int, t: float) -> Vec:
    i, s = 6 * arc + 3 * side, t / WING_PLACE
    wing = add_scaled(
        scaled(vec_at(w.arc_wings, i + 1), 1.0 - s * s), vec_at(w.arc_wings, i), 0.5 * s * (s - 1.0)
    )
    return add_scaled(wing, vec_at(w.arc_wings, i + 2), 0.5 * s * (s + 1.0))


def edge_outward(tangent: Vec, left: Vec, right: Vec) -> Vec:
    """The direction half way between the normals of an edge's faces, from its unit tangent and wings."""
    return unit(subtract(cross(tangent, subtract(left, right)), add(left, right)))


def walk_along(w: Workspace, arc: int, t: float) -> tuple[int, float]:
    """The arc and parameter of a place that may lie past an arc's end. At a corner, the last arc goes on."""
    for _ in range(64):
        onward = w.arc_onward[2 * arc + (1 if t > 0.0 else 0)]
        if abs(t) <= 1.0 or onward < 0:
            break
        inward = (abs(t) - 1.0) * w.arc_length[arc] / w.arc_length[onward // 2]
        arc, t = onward // 2, inward - 1.0 if onward % 2 == 0 else 1.0 - inward
    return arc, t


def nearest_on_arc(w: Workspace, arc: int, point: Vec) -> tuple[float, Vec]:
    """The parameter of the foot of a point that is near an arc, and the way from there to the point."""
    t, offset = 0.0, ZERO3
    for _ in range(4):
        foot, speed, _turn = edge_point(w, arc, t)
        offset = subtract(point, foot)
        step = dot(offset, speed) / dot(speed, speed)
        t, offset = t + step, add_scaled(offset, speed, -step)
        if abs(step) < 1e-5 or abs(t) > 2.0:
            break
    return t, offset


def is_off_edge(w: Workspace, arc: int, t: float) -> bool:
    """Whether a place lies past an arc's end, where the edge stops or bends away."""
    overshoot, onward = (abs(t) - 1.0) * w.arc_length[arc], w.arc_onward[2 * arc + (1 if t > 0.0 else 0)]
    if onward < 0 or overshoot <= 0.0:
        return overshoot > w.search_skin
    ahead, sign = onward // 2, 2.0 * (onward % 2) - 1.0
    foot, speed, _turn = edge_point(w, ahead, sign * (1.0 - overshoot / w.arc_length[ahead]))
    distance = norm(cross(subtract(edge_point(w, arc, t)[0], foot), unit(speed)))
    # At a kink, the lowest point may lie past the ends of both arcs.
    kink = cross(unit(edge_point(w, arc, 1.0 if t > 0.0 else -1.0)[1]), unit(edge_point(w, ahead, sign)[1]))
    return distance > ASTRAY * w.solid_tolerance + 2.0 * norm(kink) * overshoot
