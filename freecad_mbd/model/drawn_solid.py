"""A solid as FreeCAD has it, in a form that can be meshed without FreeCAD."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..spatial import Array
from .array_encoding import DOUBLE
from .stored_arrays import StoredArrays, stored

SAME_SHAPE = 1e-7  # as a share of the size; saving a document rounds its numbers by less


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DrawnSolid(StoredArrays):
    """In the part's own axes. The arrays are in m, with a row for each of FreeCAD's faces in turn."""

    title = "Solid"
    brep: Array = stored("u1", "bytes")  # the text of its BREP file, which is in mm, packed by zlib
    measures: Array = stored(DOUBLE, 2)  # the diagonal of its box, and its volume
    areas: Array = stored(DOUBLE, "faces")
    centres: Array = stored(DOUBLE, "faces", 3)
    spreads: Array = stored(DOUBLE, "faces", 3, 3)  # the mean of r r' over the face, from its centre
    curvatures: Array = stored(DOUBLE, "faces", 2)  # how much it bulges, and how much it is hollow

    def check(self) -> None:
        self.require(
            len(self.areas) and self.areas.min() >= 0 and min(*self.measures, self.areas.sum()) > 0,
            "it must have faces and a volume.",
        )

    @property
    def size(self) -> float:
        return float(self.measures[0])

    @property
    def volume(self) -> float:
        return float(self.measures[1])

    @property
    def thickness(self) -> float:
        """That of a sheet with its volume and area."""
        return 2 * self.volume / float(self.areas.sum())

    @cached_property
    def _moments(self) -> Array:
        """Of each face, in units of the size. Unlike the text, they outlast the saving of a document."""
        squares = np.column_stack([self.areas, self.spreads.reshape(-1, 9)]) / self.size**2
        return np.column_stack([squares, self.centres / self.size])

    @cached_property
    def shape_digest(self) -> str:
        """All but surely the same for solids of one shape."""
        steps = np.rint(np.append(self._moments, np.log(self.size)) / SAME_SHAPE).astype("<i8")
        return hashlib.sha256(steps.tobytes()).hexdigest()

    def has_shape_of(self, other: DrawnSolid) -> bool:
        return (
            len(self.areas) == len(other.areas)
            and abs(self.size - other.size) < SAME_SHAPE * self.size
            and bool(abs(self._moments - other._moments).max() < SAME_SHAPE)
        )
