"""The Shape of a solid: a coarse mesh that finds contacts, and the true surfaces that decide them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..spatial import Array
from . import shape_builders
from .faceted_shapes import faceted_arrays
from .shape_builders import Outline
from .shape_checks import ARRAYS, check_shape, checked_array, checked_spline
from .surfaces import SPLINE, Indices, Nurbs


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shape:
    """The surface of a part, in its own axes and in m. Shapes with equal content are equal.

    Make one with `box`, `cylinder`, `sphere`, `revolved`, `extruded` or `from_triangles`.
    """

    vertices: Array  # (n, 3), on the true surfaces and shared between faces
    triangles: Indices  # (m, 3), anticlockwise from outside
    triangle_face: Indices  # (m,)
    face_kind: Indices  # (f,), as in surfaces.py
    face_geometry: Array  # (f, 9), as in surfaces.py
    face_sense: Indices  # (f,), 1 where the surface's signed distance grows outwards, and else -1
    splines: tuple[Nurbs, ...] = ()  # of the spline faces, in their order
    spline_uv: Array = ()  # type: ignore[assignment]  # (triangles of spline faces, 3 corners, 2)
    # The mesh's edges that follow a curved edge of the solid, lower vertex first, and that edge's point half
    # way between the two. Other edges between two faces are straight.
    edge_vertices: Indices = ()  # type: ignore[assignment]  # (k, 2)
    edge_middles: Array = ()  # type: ignore[assignment]  # (k, 3)

    def __post_init__(self) -> None:
        for name, (dtype, row) in ARRAYS.items():
            object.__setattr__(self, name, checked_array(name, getattr(self, name), dtype, row))
        object.__setattr__(self, "splines", tuple(map(checked_spline, self.splines)))
        check_shape(self)

    @staticmethod
    def box(x: float, y: float, z: float) -> Shape:
        """A box with these lengths, centred on the origin."""
        return Shape(**shape_builders.box(x, y, z))

    @staticmethod
    def cylinder(radius: float, length: float) -> Shape:
        """A cylinder along z, centred on the origin."""
        return Shape(**shape_builders.cylinder(radius, length))

    @staticmethod
    def sphere(radius: float) -> Shape:
        """A sphere about the origin."""
        return Shape(**shape_builders.sphere(radius))

    @staticmethod
    def revolved(outline: Outline) -> Shape:
        """A closed outline of corners (r, z), turned about z.

        A corner (r, z, angle) leads to the next by an arc that turns anticlockwise through that angle.
        """
        return Shape(**shape_builders.revolved(outline))

    @staticmethod
    def extruded(outline: Outline, length: float, holes: Sequence[Outline] = ()) -> Shape:
        """A closed outline of corners (x, y) or (x, y, angle), from z = -length / 2 to length / 2."""
        return Shape(**shape_builders.extruded(outline, length, holes))

    @staticmethod
    def from_triangles(vertices: ArrayLike, triangles: ArrayLike | None = None) -> Shape:
        """A closed mesh of flat facets. Without `triangles`, each three vertices make one."""
        return Shape(**faceted_arrays(vertices, triangles))

    @cached_property
    def face_spline(self) -> Indices:
        """For each face, its place in `splines`, or -1."""
        is_spline = self.face_kind == SPLINE
        return np.where(is_spline, np.cumsum(is_spline) - 1, -1)

    @cached_property
    def corner_uv(self) -> Array:
        """(m, 3, 2): the spline's parameters at each corner of each triangle; zero on other faces."""
        uv = np.zeros((len(self.triangles), 3, 2))
        uv[self.face_kind[self.triangle_face] == SPLINE] = self.spline_uv
        return uv

    @cached_property
    def bounds(self) -> Array:
        """The lowest and the highest corner of the mesh's box. Curved faces may bulge a little beyond it."""
        return np.array([self.vertices.min(0), self.vertices.max(0)])

    @property
    def size(self) -> float:
        """The diagonal of that box."""
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))

    @cached_property
    def digest(self) -> str:
        """A hash of the content, the same on every machine."""
        content = hashlib.sha256()
        for array in self._arrays():
            content.update(repr(array.shape).encode())
            content.update(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())
        return content.hexdigest()

    def _arrays(self) -> Iterator[np.ndarray]:
        yield from (getattr(self, name) for name in ARRAYS)
        yield from (array for spline in self.splines for array in spline)

    def replace(self, **changes: Any) -> Shape:
        """A copy with some arrays changed."""
        return replace(self, **changes)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Shape) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Shape {self.digest[:16]}: {len(self.face_kind)} faces, {len(self.triangles)} triangles>"

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {"digest": self.digest}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for array in self._arrays():
            array.flags.writeable = False
