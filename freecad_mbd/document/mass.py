"""Mass, centre and inertia of a part, from its solids, closed meshes and materials.

Matter is summed as moments: the 4x4 integral of p p' with p = (x, y, z, 1) in m. Moments add, and
a transform A takes them to |det A| A J A', which also holds where A scales or mirrors.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..drawing.description import Frame
from ..model.bodies import Body
from . import tree
from .geometry import local_shape, shape_errors
from .session import import_freecad
from .units import MM, point_of, to_si

Moments = NDArray[np.float64]

# FreeCAD gives every new shape this material, whose density of 1 kg/m3 is only a placeholder.
_DEFAULT_MATERIAL = "7f9fd73b-50c9-41d8-b7b2-575a030c1eeb"
_PLACEHOLDER_DENSITY = 1.0
# (document, object) -> the shape as it was measured, and its moments at unit density.
_measured: dict[tuple[str, str], tuple[Any, Moments]] = {}


@dataclass
class Matter:
    """What a part is made of, in its own axes."""

    moments: Moments = field(default_factory=lambda: np.zeros((4, 4)))
    assumed_density: bool = False  # some of it has the default density
    unsound: list[str] = field(default_factory=list)  # open meshes and faulty solids, which are left out
    missing_files: list[str] = field(default_factory=list)

    def body(self, name: str, alias: str, frame: Frame) -> Body:
        """The body that this makes when the part stands at `frame`."""
        about_origin = frame.copy()  # shifting last keeps the digits of a small part that is far away
        about_origin[:3, 3] = 0
        moments = _transformed(self.moments, about_origin)
        mass = moments[3, 3]
        if mass <= 0:
            return Body(name, alias=alias, mass=0.0, com=tuple(frame[:3, 3]))
        centre = moments[:3, 3] / mass
        spread = moments[:3, :3] - mass * np.outer(centre, centre)
        inertia = np.trace(spread) * np.eye(3) - spread
        return Body(name, alias=alias, mass=mass, com=tuple(centre + frame[:3, 3]), inertia=inertia.tolist())


class Scales:
    """Weighs the parts of one reading, looking at each source object once.

    With `uniform`, the density given replaces every material's.
    """

    def __init__(self, default_density: float, uniform: bool = False) -> None:
        self._default_density = default_density
        self._uniform = uniform
        self._weighed: dict[Any, Matter] = {}
        documents = import_freecad().listDocuments()
        for key in [key for key in _measured if key[0] not in documents]:
            del _measured[key]

    def weigh(self, obj: Any) -> Matter:
        total = Matter()
        for piece, frame in tree.pieces(obj):
            if piece not in self._weighed:
                self._weighed[piece] = self._weigh_piece(piece)
            matter = self._weighed[piece]
            total.moments += _transformed(matter.moments, frame)
            total.assumed_density |= matter.assumed_density
            total.unsound += matter.unsound
            total.missing_files += matter.missing_files
        return total

    def _weigh_piece(self, piece: Any) -> Matter:
        matter = Matter()
        if (file := tree.missing_file(piece)) is not None:
            matter.missing_files.append(file)
            return matter
        try:
            volumes = list(_volumes(piece))
        except shape_errors():
            matter.unsound.append(piece.Label)
            return matter
        for volume, density in volumes:
            density = self._default_density if self._uniform else density
            matter.moments += volume * (density or self._default_density)
            matter.assumed_density |= density is None and volume[3, 3] > 0
        return matter


def _volumes(obj: Any) -> Iterator[tuple[Moments, float | None]]:
    """The moments at unit density of each portion that has its own material, and that density."""
    density = density_of(obj)
    if tree.is_a(obj, "Mesh::Feature"):
        yield _mesh_moments(obj.Mesh), density
    elif tree.is_a(obj, "Part::Compound") and obj.Links and density == density_of(obj.Links[0]):
        # FreeCAD hands a compound its first member's material, which says nothing of the others.
        for member in obj.Links:
            for piece, frame in tree.pieces(member, tree.placement(member)):
                for volume, own_density in _volumes(piece):
                    yield _transformed(volume, frame), own_density
    elif tree.is_a(obj, "Part::Feature"):
        yield _shape_moments(obj), density


def density_of(obj: Any) -> float | None:
    """The density in kg/m3 of the object's material, or else of the shape that it is made from."""
    obj = obj.getLinkedObject(True)
    material = tree.own(obj, "ShapeMaterial")
    if material is not None and material.hasPhysicalProperty("Density"):
        value = material.getPhysicalValue("Density")
        density = to_si(value) if hasattr(value, "Unit") else 0.0
        unassigned = material.UUID == _DEFAULT_MATERIAL and np.isclose(density, _PLACEHOLDER_DENSITY)
        if 0 < density < np.inf and not unassigned:
            return density
    sources = [obj.Tip] if tree.is_a(obj, "PartDesign::Body") and obj.Tip else []
    sources += tree.operands(obj)[:1]
    return next(filter(None, map(density_of, sources)), None)


def _transformed(moments: Moments, frame: Frame) -> Moments:
    return abs(np.linalg.det(frame)) * frame @ moments @ frame.T


def _shape_moments(obj: Any) -> Moments:
    shape = local_shape(obj)
    if shape.isNull():
        return np.zeros((4, 4))
    key = obj.Document.Name, obj.Name
    if key not in _measured or not _measured[key][0].isPartner(shape):
        _measured[key] = shape, sum(map(_solid_moments, shape.Solids), np.zeros((4, 4)))
    return _measured[key][1]


def _solid_moments(solid: Any) -> Moments:
    volume = solid.Volume * MM**3
    if volume == 0:
        return np.zeros((4, 4))
    centre = np.array([*point_of(solid.CenterOfMass), 1.0])
    inertia = np.array(solid.MatrixOfInertia.A).reshape(4, 4)[:3, :3] * MM**5
    spread = np.trace(inertia) / 2 * np.eye(3) - inertia
    least, _, most = np.linalg.eigvalsh(np.sign(volume) * spread)
    if not least > -1e-3 * most:
        raise ValueError("no real solid has these moments")
    moments = volume * np.outer(centre, centre)
    moments[:3, :3] += spread
    return np.sign(volume) * moments  # a solid that is inside out measures negative throughout


def _mesh_moments(mesh: Any) -> Moments:
    """Sums the signed tetrahedra between each facet and a point in the mesh's midst."""
    if not mesh.isSolid():
        raise ValueError("the mesh is open")
    mesh = mesh.copy()
    mesh.Placement = import_freecad().Placement()
    if mesh.hasNonUniformOrientedFacets():
        mesh.harmonizeNormals()
    points, facets = mesh.Topology
    if not facets:
        return np.zeros((4, 4))
    vertices = np.array([(*point_of(point), 1.0) for point in points])
    corners = np.concatenate([vertices[np.array(facets)], np.tile(vertices.mean(0), (len(facets), 1, 1))], 1)
    volumes = np.linalg.det(corners[:, :3, :3] - corners[:, 3:, :3]) / 6
    sums = corners.sum(1)
    moments = np.einsum("t,tci,tcj->ij", volumes, corners, corners) + (volumes * sums.T) @ sums
    return np.sign(volumes.sum()) * moments / 20
