"""Telling whether a part has changed its shape."""

from __future__ import annotations

import numpy as np

from ...spatial import Array
from ...spatial.transforms import transform_points
from .. import object_tree
from ..geometry.brep import local_shape
from ..internal_units import points_of
from ..session import App

_SAME = 1e-10  # m


def corners(part: App.DocumentObject) -> Array:
    """A part's vertices in its own axes, with those of its bodies' sketches and datum points."""
    found = [np.zeros((0, 3))]
    for piece, frame in object_tree.leaves(part):
        drawn = [(o, frame @ object_tree.placement(o)) for o in object_tree.construction_geometry(piece)]
        for obj, place in [(piece, frame), *drawn] if object_tree.is_a(piece, "Part::Feature") else ():
            found.append(
                transform_points(place, points_of(vertex.Point for vertex in local_shape(obj).Vertexes))
            )
    return np.concatenate(found)


def has_changed(part: App.DocumentObject, before: Array) -> bool:
    """Whether a part has another shape than when its `corners` were taken."""
    after = corners(part)
    return before.shape != after.shape or bool(abs(before - after).max(initial=0) > _SAME)
