"""The volume that FreeCAD's solids have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...spatial import Array, Vec
from ...spatial.vectors import as_vec
from ..geometry.brep import shape_errors
from ..internal_units import MM, placement_of, point_of
from ..session import Part

_THINNEST = 1e-8  # m; of a piece, as its volume over its area


class Overlap(NamedTuple):
    volume: float  # m^3
    pieces: int
    point: Array  # in the largest piece, as the second part is drawn


def overlap(
    moving: list[Part.Shape], still: list[Part.Shape], move: Array, checkpoint: Callable[[], None]
) -> Overlap:
    """What some solids have in common with others. Its volume is 0 also where FreeCAD cannot tell."""
    pieces, moved = [], Part.makeCompound(moving)
    moved.Placement = placement_of(move)
    for solid in moved.Solids:
        for other in still:
            if solid.BoundBox.intersect(other.BoundBox):
                checkpoint()
                try:
                    pieces += [(abs(piece.Volume), piece) for piece in solid.common(other).Solids]
                except shape_errors():
                    continue
    pieces = [(volume, piece) for volume, piece in pieces if volume > piece.Area * _THINNEST / MM]
    if not pieces:
        return Overlap(0.0, 0, np.zeros(3))
    largest = max(pieces, key=lambda entry: entry[0])[1]
    return Overlap(sum(v for v, _ in pieces) * MM**3, len(pieces), np.array(point_of(largest.CenterOfMass)))


def extent(
    moving: list[Part.Shape], still: list[Part.Shape], move: Array, to_world: Array, crossing: Vec
) -> tuple[float | None, Vec]:
    """The volume and its middle in the world; where FreeCAD finds none, the point where the faces cross."""
    found = overlap(moving, still, move, lambda: None)
    return (found.volume, as_vec(to_world[:3] @ [*found.point, 1.0])) if found.volume else (None, crossing)
