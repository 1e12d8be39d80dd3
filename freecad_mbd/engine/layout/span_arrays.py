"""Spans of curves as the flat arrays of curve_points.py."""

from __future__ import annotations

from ...model.spans import Span
from ...spatial.vec3 import minus
from .allocation import Fields


def no_spans() -> Fields:
    return {"span_origin": [], "span_angles": [], "span_terms": [0], "span_term": []}


def add_span(fields: Fields, span: Span) -> int:
    """Append a span to the fields of a structure, and return its index."""
    fields["span_origin"] += minus(span.origin, fields["middle"])
    fields["span_angles"] += span.begin, span.angle
    fields["span_term"] += span.terms.ravel().tolist()
    fields["span_terms"].append(len(fields["span_term"]) // 4)
    return len(fields["span_terms"]) - 2
