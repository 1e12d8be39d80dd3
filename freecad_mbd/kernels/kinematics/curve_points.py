"""Points of curves, in the pose at time zero. model/spans.py defines a span."""

import math

from ..spatial_algebra import ZERO3, Vec, add, add_scaled, scaled, vec_at
from ..workspace import Workspace

# A point, and its first and second derivatives by the span's parameter.
Derivatives = tuple[Vec, Vec, Vec]


def term_at(w: Workspace, term: int) -> Vec:
    return w.span_term[4 * term], w.span_term[4 * term + 1], w.span_term[4 * term + 2]


def evaluate_conic(w: Workspace, span: int, u: float) -> Derivatives:
    """origin + a cos(angle) + b sin(angle), where a and b are the span's two terms."""
    first, second = term_at(w, w.span_terms[span]), term_at(w, w.span_terms[span] + 1)
    sweep = w.span_angles[2 * span + 1]
    cos, sin = math.cos(w.span_angles[2 * span] + sweep * u), math.sin(w.span_angles[2 * span] + sweep * u)
    arm = add_scaled(scaled(first, cos), second, sin)
    rate = add_scaled(scaled(second, sweep * cos), first, -sweep * sin)
    return add(vec_at(w.span_origin, span), arm), rate, scaled(arm, -sweep * sweep)


def evaluate_rational(w: Workspace, span: int, u: float) -> Derivatives:
    """origin + p(x) / weight(x) for polynomials in x = u - 1/2, by Horner's and the quotient rule."""
    x = u - 0.5
    value = slope = bend = ZERO3
    weight = weight_slope = weight_bend = 0.0
    for term in range(w.span_terms[span + 1] - 1, w.span_terms[span] - 1, -1):
        bend = add_scaled(scaled(bend, x), slope, 2.0)
        slope = add_scaled(value, slope, x)
        value = add_scaled(term_at(w, term), value, x)
        weight_bend = weight_bend * x + 2.0 * weight_slope
        weight_slope = weight_slope * x + weight
        weight = weight * x + w.span_term[4 * term + 3]
    arm = scaled(value, 1.0 / weight)
    rate = scaled(add_scaled(slope, arm, -weight_slope), 1.0 / weight)
    change = scaled(add_scaled(add_scaled(bend, rate, -2.0 * weight_slope), arm, -weight_bend), 1.0 / weight)
    return add(vec_at(w.span_origin, span), arm), rate, change


def evaluate_span(w: Workspace, span: int, u: float) -> Derivatives:
    """A span's point and its two derivatives by u. They also hold a little outside 0 <= u <= 1."""
    return evaluate_conic(w, span, u) if w.span_angles[2 * span + 1] != 0.0 else evaluate_rational(w, span, u)
