"""The edges of what has been picked for a panel, drawn in the 3D view."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ...document import object_tree
from ...document.geometry.brep import placed_shape, shape_errors
from ...document.internal_units import MM, points_of
from ...document.picks.selection import Selected
from ...document.session import Part
from ...errors import InputError
from ...spatial import Array
from ..services.design_context import DesignContext
from .glyph_lines import box_edges, cross

_MOST_EDGES = 300  # of a part, beyond which its box stands for it
_MOST_PICKS = 30
_CHORD_ANGLE = 0.2  # rad


class Highlights:
    """Each pick is traced once while a panel is open."""

    def __init__(self, design: DesignContext) -> None:
        self._design = design
        self._lines: dict[Selected, list[Array]] = {}

    def of(self, picks: list[Selected]) -> list[Array]:
        """Polylines in the world, in m."""
        shown = list(dict.fromkeys(picks))[:_MOST_PICKS]
        for selected in shown:
            if selected not in self._lines:
                self._lines[selected] = []
                with suppress(InputError, *shape_errors()):
                    self._lines[selected] = self._traced(selected)
        return [line for selected in shown for line in self._lines[selected]]

    def _traced(self, selected: Selected) -> list[Array]:
        if (pick := self._design.pick(selected)) is None:
            return []
        if pick.geometry.kind == "point" or object_tree.is_datum(pick.holder[0]):
            return cross(pick.geometry.frame[:3, 3], self._design.marker_size)
        if pick.element:
            return _edges(placed_shape(*pick.holder).getElement(pick.element))
        pieces = object_tree.leaves(pick.obj, pick.frame)
        shapes = [placed_shape(piece, frame) for piece, frame in pieces if object_tree.has_shape(piece)]
        return _edges(Part.makeCompound(shapes))


def _edges(shape: Part.Shape) -> list[Array]:
    box = shape.BoundBox
    if shape.countElement("Edge") > _MOST_EDGES:
        sizes = np.array([box.XLength, box.YLength, box.ZLength])
        return box_edges(np.array([*box.Center]) * MM, np.diag(sizes) * MM)
    options = {"Angular": _CHORD_ANGLE, "Curvature": 0.01 * box.DiagonalLength}
    return [points_of(edge.discretize(**options)) for edge in shape.Edges if not edge.Degenerated]
