"""A solid as quadratic tetrahedra, and what it is reduced to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..spatial import Array
from .array_encoding import DOUBLE, SINGLE, WHOLE
from .stored_arrays import StoredArrays, stored
from .surfaces import Indices

MOST_UNKNOWNS = 120_000  # three to a node; the reduction then takes half a minute and 2 GB
# The corners between which the nodes after the corners lie, in gmsh's order.
TETRAHEDRON_EDGES = ((0, 1), (1, 2), (0, 2), (0, 3), (2, 3), (1, 3))
TRIANGLE_EDGES = TETRAHEDRON_EDGES[:3]
CACHED_ENTRIES = 32_768  # of an intermediate array that stays in the processor's cache
FLAT_TRIANGLES = ((0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5))  # that make up a quadratic one
ROWS, COLUMNS = [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]  # of a symmetric tensor's six entries
BORE_PRESSURES = 36  # round a bore, between which the pressure of its pin is linear


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class VolumeMesh(StoredArrays):
    """In the part's own axes, and in m."""

    title = "Volume mesh"
    nodes: Array = stored(DOUBLE, "nodes", 3)
    tetrahedra: Indices = stored(WHOLE, "tetrahedra", 10)
    triangles: Indices = stored(WHOLE, "triangles", 6)  # of the surface, anticlockwise from outside
    triangle_face: Indices = stored(WHOLE, "triangles")  # FreeCAD's number: 3 for Face3

    def check(self) -> None:
        self.require(
            self.nodes.size <= MOST_UNKNOWNS,
            f"it has {self.nodes.size:,} unknowns, and the limit is {MOST_UNKNOWNS:,}. "
            "Use larger elements, or leave small features out of the part.",
        )
        used = np.unique(self.tetrahedra)
        self.require(
            len(used) and np.array_equal(used, np.arange(len(self.nodes))),
            "its tetrahedra must use every node, and no other.",
        )
        self.require(
            len(self.triangles) and np.isin(self.triangles, used).all(), "its surface must use its nodes."
        )

    @cached_property
    def size(self) -> float:
        """The diagonal of its box."""
        return float(np.linalg.norm(np.ptp(self.nodes, axis=0)))

    @cached_property
    def surface_nodes(self) -> Indices:
        """In rising order, which is that of a Reduction's shapes."""
        return np.unique(self.triangles)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Reduction(StoredArrays):
    """A meshed part in a few elastic coordinates x, for a unit mass and a unit modulus, in its own axes.

    Each interface has six: its shifts along the axes and then its turns about them, against the mean axes.
    The rest move no interface. The strain energy is |y|^2 / 2, with y = x strain + x x geometric / 2.
    """

    title = "Reduction"
    source: Indices = stored(WHOLE, 8)  # a hash of the mesh and the settings that it was made from
    centres: Array = stored(DOUBLE, "interfaces", 3)
    strain: Array = stored(DOUBLE, "shapes", "shapes")
    geometric: Array = stored(DOUBLE, "shapes", "shapes", "shapes")
    # The integrals over the mass of r_a r_b' for the axes a and b, where r is a point's place from the
    # centre of mass followed by its shifts in the shapes. They hold every invariant of inertia.
    moments: Array = stored(DOUBLE, 3, 3, "terms", "terms")
    shifts: Array = stored(SINGLE, "surface", 3, "shapes", is_coarse=True)  # for a unit of each x
    # For a unit of each y, and then of each pressure in each seat that is a bore: xx, yy, zz, xy, xz, yz.
    stresses: Array = stored(SINGLE, "surface", 6, "stresses", is_coarse=True)
    bore_shifts: Array = stored(SINGLE, "surface", 3, "pressures", is_coarse=True)
    bore_contacts: Array = stored(DOUBLE, "bores", BORE_PRESSURES + 2, "columns")  # see `contact_problem`

    def check(self) -> None:
        self.require(
            6 * len(self.centres) <= self.count == self.moments.shape[2] - 1
            and self.stresses.shape[2] - self.count == self.bore_shifts.shape[2]
            and self.bore_shifts.shape[2] == BORE_PRESSURES * len(self.bore_contacts)
            and self.bore_contacts.shape[2] == BORE_PRESSURES + self.count
            and self.count,
            "its counts of interfaces and shapes do not fit. Make the part flexible again.",
        )

    @property
    def count(self) -> int:
        """Of its coordinates."""
        return len(self.strain)

    def strain_coordinates(self, x: Array) -> Array:
        """y for each row of x."""
        n, y = self.count, x @ self.strain
        count = max(CACHED_ENTRIES // (n * n), 32)
        for first in range(0, len(x), count):
            rows = x[first : first + count]
            slopes = (rows @ self.geometric.reshape(n, n * n)).reshape(-1, n, n)
            y[first : first + count] += 0.5 * (rows[:, None, :] @ slopes)[:, 0]
        return y
