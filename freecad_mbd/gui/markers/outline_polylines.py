"""The outlines of a profile contact, a cam or a point on a curve, as polylines in the world."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...document.measuring.outline_sources import shapes_of
from ...document.objects.curve_fields import TracedField
from ...document.objects.fields import Context
from ...document.picks.selection import resolved
from ...model.curves import Arc, Curve
from ...model.parameters import BodyName
from ...spatial.transforms import transform_points
from ...spatial.vec3 import normals, plus
from ..services.design_context import Design

Outlines = tuple[list[Any], list[Any]]  # the polylines of each side; a point is one of a single point
_MOST_KEPT = 32
# In their parts' axes, so that dragging a part does not trace it again and again.
_kept: dict[Any, Outlines] = {}


def outlines_of(values: Mapping[str, Any]) -> Outlines:
    if "profile" in values:
        return _lines(values["profile"]), _lines(values["profile2"])
    point, follower = values["point"], values.get("curve2")
    if radius := values.get("radius"):
        rim = plus(point, normals(values["axis"])[0], radius)
        follower = Curve((Arc(centre=point, axis=values["axis"], start=rim),))
    return _lines([values["curve"]]), _lines([follower]) if follower else [np.array([point])]


def _lines(curves: Any) -> list[Any]:
    return [curve.points(8 if len(curve.spans) < 200 else 2) for curve in curves]


def saved_outlines(design: Design, obj: Any, fields: TracedField) -> Outlines:
    frames = [design.frame(part) for part in fields.linked(obj, BodyName)]
    picks = [pick for side in fields.picks(obj) if side for pick in resolved(design.structure, side)]
    key = obj.Document.Name, obj.Content, *(shapes_of(pick) for pick in picks)
    if key not in _kept:
        sides = outlines_of(fields.read_values(obj, Context(design), fields.traced))
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = _carried(sides, np.linalg.inv(frames))
    return _carried(_kept[key], frames)


def _carried(sides: Outlines, frames: Any) -> Outlines:
    first, second = (
        [transform_points(frame, line) for line in lines] for lines, frame in zip(sides, frames, strict=True)
    )
    return first, second


def meeting_point(sides: Outlines) -> Any:
    from scipy.spatial import KDTree

    first, second = map(np.vstack, sides)
    distances, nearest = KDTree(first).query(second)
    return first[nearest[distances.argmin()]]
