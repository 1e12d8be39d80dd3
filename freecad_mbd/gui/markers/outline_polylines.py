"""The outlines of a profile contact, a cam or a point on a curve, as polylines in the world."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import FreeCAD
import numpy as np

from ...document.measuring.outline_sources import shapes_of
from ...document.objects.curve_fields import TracedField
from ...document.objects.fields import Context
from ...document.picks.selection import resolved
from ...model.curves import Arc, Curve
from ...model.parameters import BodyName
from ...spatial import Array
from ...spatial.transforms import transform_points
from ...spatial.vec3 import normals, plus
from ..services.design_context import DesignContext

Outlines = tuple[list[Array], list[Array]]  # the polylines of each side; a point is one of a single point
_CACHE_SIZE = 32
# In their parts' axes, so that dragging a part does not trace it again and again.
_cache: dict[Hashable, Outlines] = {}


def outlines_of(values: Mapping[str, Any]) -> Outlines:
    if "profile" in values:
        return _lines(values["profile"]), _lines(values["profile2"])
    point, follower = values["point"], values.get("curve2")
    if radius := values.get("radius"):
        rim = plus(point, normals(values["axis"])[0], radius)
        follower = Curve((Arc(centre=point, axis=values["axis"], start=rim),))
    return _lines([values["curve"]]), _lines([follower]) if follower else [np.array([point])]


def _lines(curves: Iterable[Curve]) -> list[Array]:
    return [curve.points(8 if len(curve.spans) < 200 else 2) for curve in curves]


def saved_outlines(design: DesignContext, obj: FreeCAD.DocumentObject, fields: TracedField) -> Outlines:
    frames = [design.frame(part) for part in fields.linked(obj, BodyName)]
    picks = [pick for side in fields.picks(obj) if side for pick in resolved(design.structure, side)]
    key = obj.Document.Name, obj.Content, *(shapes_of(pick) for pick in picks)
    if key not in _cache:
        sides = outlines_of(fields.read_values(obj, Context(design), fields.traced))
        if len(_cache) >= _CACHE_SIZE:
            _cache.clear()
        _cache[key] = _transformed(sides, np.linalg.inv(frames))
    return _transformed(_cache[key], frames)


def _transformed(sides: Outlines, frames: Iterable[Array]) -> Outlines:
    first, second = (
        [transform_points(frame, line) for line in lines] for lines, frame in zip(sides, frames, strict=True)
    )
    return first, second


def meeting_point(sides: Outlines) -> Array:
    from scipy.spatial import KDTree

    first, second = map(np.vstack, sides)
    distances, nearest = KDTree(first).query(second)
    return first[nearest[distances.argmin()]]
