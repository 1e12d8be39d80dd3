"""The points of a sketched path, for a probe to follow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...errors import InputError, suggest
from ...spatial import Vec
from .. import object_tree
from ..geometry.brep import shape_errors
from ..internal_units import placement_of, point_of
from ..object_tree import is_object, objects_named
from ..session import App, Part

POINTS = 48  # along a path of edges

# An object, and its picked edges or vertices; all of it if there are none.
PathSource = tuple["App.DocumentObject", list[str]]


def path_sources(document: App.Document, given: Any) -> list[PathSource]:
    """From an object, a name such as "Sketch" or "Body.Edge3", an object with elements, or a list."""
    if isinstance(given, str):
        label, _, element = given.rpartition(".")
        for name, elements in ((given, []), (label, [element])):
            if found := objects_named(document, name):
                return [(found[0], elements)]
        flat = [obj.Label for obj in document.Objects if object_tree.is_a(obj, "Part::Part2DObject")]
        raise InputError(f"The document has no sketch or edge '{given}'. {suggest(given, flat)}")
    if is_object(given):
        return [(given, [])]
    if isinstance(given, tuple) and len(given) == 2 and is_object(given[0]):
        elements = [given[1]] if isinstance(given[1], str) else given[1]
        if not is_object(elements):
            return [(given[0], [element for element in elements if element])]
    if not isinstance(given, list | tuple):
        raise InputError(f"A path is a sketch, some edges or a list of points, not {given!r:.60}.")
    return [found for item in given for found in path_sources(document, item)]


def is_points(given: Any) -> bool:
    try:
        return np.array(given, dtype=float).ndim == 2
    except (TypeError, ValueError):
        return False


def path_points(picks: Sequence[PathSource]) -> tuple[Vec, ...]:
    """World points in m: at even steps along edges, which must join up, or else the vertices in their order.

    A closed path ends with its first point.
    """
    shapes = [_placed(obj, element) for obj, elements in picks for element in elements or [""]]
    edges = [edge for shape in shapes for edge in shape.Edges if edge.Length > 0]
    if edges:
        chains = Part.sortEdges(edges)
        if len(chains) > 1:
            raise InputError(
                f"The path in '{picks[0][0].Label}' is in {len(chains)} pieces. Join them, or select the "
                "edges of one."
            )
        wire = Part.Wire(chains[0])
        places = wire.discretize(Number=POINTS + wire.isClosed())
    else:
        places = [vertex.Point for shape in shapes for vertex in shape.Vertexes]
    if len(places) < 2:
        raise InputError("A path needs an edge, or at least two points. Select a sketch that has them.")
    return tuple(map(point_of, places))


def _placed(obj: App.DocumentObject, element: str) -> Part.Shape:
    """A shape in world axes."""
    try:
        shape = Part.getShape(obj, element, needSubElement=True)
    except shape_errors():
        shape = Part.Shape()
    if shape.isNull() or "?" in element:
        what = f"{element.lstrip('?')} of '{obj.Label}' is no longer there" if element else ""
        what = what or f"'{obj.Label}' is empty"
        raise InputError(f"The path is lost: {what}. Select it again.")
    parent = object_tree.world_placement(obj.getParentGeoFeatureGroup())
    shape.Placement = placement_of(parent) * shape.Placement
    return shape
