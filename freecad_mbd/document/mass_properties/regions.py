"""The closed regions of a shape or a mesh, in its own axes. Each shape is measured once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...model.mesh_topology import matched_sides
from ...model.shape_measures import volume_moments as shape_moments
from ...spatial import Array
from .. import object_tree
from ..geometry.brep import bounds, box_of, rough_areas, shape_errors
from ..geometry.meshing import Triangles, local_mesh, triangles_of
from ..geometry.shape_memo import ShapeMemo
from ..geometry.solid_shapes import shape_of
from ..internal_units import point_of
from ..session import App, Mesh, Part
from .facets import FINE, Facets
from .volume_moments import Moments, central_moments, disagreement, mesh_moments, shifted

_ANALYTIC = {f"Part::Geom{name}" for name in ("Plane", "Cylinder", "Cone", "Sphere", "Toroid")}
# FreeCAD integrates spline faces to a few per cent, so a smaller share of them cannot spoil the whole.
_FEW_SPLINES = 0.02
_MANY_FACES = 200  # a spline solid with more is measured by its mesh alone
_FEW_FACES = 40
_AGREEMENT = 3e-4  # a mesh is good to about this
_SEWING_TOLERANCE = 1e-5  # the widest gap between faces that is closed, as a share of the shape's size
_FLAT = 1e-9  # a solid with less of the cube of its size has no thickness


class Region:
    """A connected volume: a solid, or else the triangles of a closed mesh."""

    def __init__(self, solid: Part.Solid | None = None, triangles: Triangles | None = None) -> None:
        self.solid: Part.Solid = solid
        if triangles is not None:
            self.triangles = triangles
        self.moments = mesh_moments(self.triangles) if solid is None else self._checked_moments()

    @cached_property
    def _facets(self) -> Facets:
        return Facets(self.solid)

    @cached_property
    def triangles(self) -> Triangles:
        return self._facets.triangles

    @cached_property
    def is_faceted(self) -> bool:
        """Whether its triangles are its true surface."""
        return self.solid is None or all(
            face.Surface.TypeId == "Part::GeomPlane" for face in self.solid.Faces
        )

    @cached_property
    def box(self) -> Array:
        """Its lowest and its highest corner, m."""
        return bounds(self.triangles) if self.solid is None else box_of(self.solid)

    def _checked_moments(self) -> Moments:
        """FreeCAD's moments, unless the solid has spline faces and its mesh disagrees with them."""
        faces = self.solid.Faces
        splines = {
            i: surface for i, face in enumerate(faces) if (surface := face.Surface).TypeId not in _ANALYTIC
        }
        if (exact := _moments_of_hidden_surfaces(self.solid, splines.values())) is not None:
            return exact
        if _spline_share(faces, splines) < _FEW_SPLINES or not self._facets.is_closed:
            return shifted(central_moments(self.solid), self._centre)
        meshed = mesh_moments(self.triangles, self._facets.sags())
        if self.solid.countElement("Face") > _MANY_FACES or not meshed[3, 3]:
            return meshed
        try:
            central = central_moments(self.solid)
        except ValueError:
            return meshed
        if self._agrees(central, meshed):
            return shifted(central, self._centre)
        if (fine := Facets(self.solid, FINE)).is_closed:
            meshed = mesh_moments(fine.triangles, fine.sags())
        return shifted(central, self._centre) if self._agrees(central, meshed) else meshed

    def _agrees(self, central: Moments, meshed: Moments) -> bool:
        """FreeCAD integrates once more for the centre, so that is asked for only if the rest is right."""
        if disagreement(shifted(central, meshed[:3, 3] / meshed[3, 3]), meshed) > _AGREEMENT:
            return False
        return disagreement(shifted(central, self._centre), meshed) <= _AGREEMENT

    @cached_property
    def _centre(self) -> Array:
        return np.array(point_of(self.solid.CenterOfMass))


def _moments_of_hidden_surfaces(
    solid: Part.Solid, splines: Collection[Part.GeometrySurface]
) -> Moments | None:
    """If it has few faces, and its splines are all cylinders and the like. A wheel is then truly balanced."""
    if solid.countElement("Face") > _FEW_FACES or not splines or not all(map(_may_be_conic, splines)):
        return None
    try:
        shape = shape_of(solid)
    except shape_errors():
        return None
    if shape.splines or len(matched_sides(shape.triangles)[2]):
        return None
    middle = shape.bounds.mean(axis=0)
    return shifted(shape_moments(shape, middle), middle)


def _may_be_conic(surface: Part.GeometrySurface) -> bool:
    return bool(surface.TypeId == "Part::GeomBSplineSurface" and max(surface.UDegree, surface.VDegree) <= 2)


def _spline_share(faces: list[Part.Face], splines: Collection[int]) -> float:
    """Roughly the fraction of the faces' area that those with some indices have."""
    if len(splines) in (0, len(faces)):
        return float(bool(splines))
    areas = rough_areas(faces)
    return float(areas[list(splines)].sum() / areas.sum())


@dataclass
class ShapeRegions:
    regions: list[Region] = field(default_factory=list)
    is_unsound: bool = False  # an open mesh or a faulty solid is left out
    is_mended: bool = False  # a solid was closed with a flat face
    has_open_shell: bool = False


def regions_of(obj: App.DocumentObject) -> ShapeRegions:
    if object_tree.is_a(obj, "Mesh::Feature"):
        return _mesh_regions(obj.Mesh)
    return _shape_regions(obj) if object_tree.is_a(obj, "Part::Feature") else ShapeRegions()


def _mesh_regions(mesh: Mesh.Mesh) -> ShapeRegions:
    if not mesh.CountFacets or not mesh.isSolid():
        return ShapeRegions(is_unsound=mesh.CountFacets > 0)
    mesh = local_mesh(mesh)
    if mesh.hasNonUniformOrientedFacets():
        mesh.harmonizeNormals()
    shells = [triangles_of(component) for component in mesh.getSeparateComponents()]
    boxes = [bounds(shell) for shell in shells]
    groups = _with_cavities(shells, boxes, lambda shell: np.linalg.det(shell - shell[0, 0]).sum())
    regions = (Region(triangles=np.concatenate(group)) for group in groups)
    return ShapeRegions([region for region in regions if region.moments[3, 3] > 0])


@ShapeMemo
def _shape_regions(shape: Part.Shape) -> ShapeRegions:
    if shape.isNull():
        return ShapeRegions()
    contents, solids = ShapeRegions(), shape.Solids
    try:
        shells = _loose_shells(shape)
        solids += _enclosed([shell for shell in shells if shell.isClosed()])
        contents.has_open_shell = not all(shell.isClosed() for shell in shells)
    except shape_errors():
        contents.is_unsound = True
    for solid in solids:
        try:
            if not all(shell.isClosed() for shell in solid.Shells):
                solid, is_capped = _closed(solid)
                contents.is_mended |= is_capped
            if (region := Region(solid)).moments[3, 3] > 0:
                contents.regions.append(region)
        except shape_errors():
            contents.is_unsound = True
    return contents


def solids_in(shape: Part.Shape) -> list[Part.Solid]:
    """Its solids, and those that its other surfaces enclose."""
    return shape.Solids + _enclosed([shell for shell in _loose_shells(shape) if shell.isClosed()])


def _loose_shells(shape: Part.Shape) -> list[Part.Shell]:
    return _sewn([leaf for leaf in _leaves(shape) if leaf.ShapeType in ("Shell", "Face")])


def _leaves(shape: Part.Shape) -> Iterator[Part.Shape]:
    if shape.ShapeType in ("Compound", "CompSolid"):
        for child in shape.childShapes():
            yield from _leaves(child)
    else:
        yield shape


def _sewn(surfaces: list[Part.Shape]) -> list[Part.Shell]:
    """The shells that some shells and faces make, joined where their edges meet."""
    surfaces = [shape.copy() for shape in surfaces]  # a compound leaves a mark on what it holds
    closed = [shape for shape in surfaces if shape.ShapeType == "Shell" and shape.isClosed()]
    loose = Part.makeCompound([shape for shape in surfaces if shape not in closed])
    if not loose.Faces:
        return closed
    loose.sewShape(_SEWING_TOLERANCE * loose.BoundBox.DiagonalLength)
    # A face that is closed by itself, as a ball is, is in no shell.
    alone = [Part.Shell([leaf]) for leaf in _leaves(loose) if leaf.ShapeType == "Face"]
    return closed + loose.Shells + [shell for shell in alone if shell.isClosed()]


def _with_cavities(shells: list[Any], boxes: list[Array], volume: Callable[[Any], float]) -> list[list[Any]]:
    """Each outer shell, followed by those within it that face the other way."""
    groups: dict[int, list[Any]] = {}
    lows, highs = np.reshape(boxes, (-1, 2, 3)).transpose(1, 0, 2)
    sizes = (highs - lows).sum(1)
    for index in np.argsort(-sizes, kind="stable").tolist():
        around = np.flatnonzero((lows < lows[index]).all(1) & (highs > highs[index]).all(1)).tolist()
        hosts = (i for i in around if i in groups and volume(shells[i]) * volume(shells[index]) < 0)
        groups.setdefault(min(hosts, key=sizes.__getitem__, default=index), []).append(shells[index])
    return list(groups.values())


def _enclosed(shells: list[Part.Shell]) -> list[Part.Solid]:
    """The solids in closed shells."""
    groups = _with_cavities(shells, list(map(box_of, shells)), lambda shell: shell.Volume)
    return [Part.Solid(Part.makeCompound(group)) for group in groups]


def _closed(solid: Part.Solid) -> tuple[Part.Solid, bool]:
    """An open solid sewn up, and whether that took a further face. Only a flat one can be inferred."""
    shells = _sewn(solid.Shells)
    rims = [edge for shell in shells if not shell.isClosed() for edge in _free_edges(shell)]
    if rims:
        if Part.makeCompound(rims).findPlane() is None:
            raise ValueError("the solid has a gap that is not flat")
        cap = Part.makeFace([Part.Wire(run) for run in Part.sortEdges(rims)], "Part::FaceMakerBullseye")
        shells = _sewn([*shells, *cap.Faces])
    if not all(shell.isClosed() for shell in shells):
        raise ValueError("the solid cannot be closed")
    (whole,) = _enclosed(shells)
    if abs(whole.Volume) < _FLAT * whole.BoundBox.DiagonalLength**3:
        raise ValueError("the solid is flat")
    return whole, bool(rims)


def _free_edges(shell: Part.Shell) -> list[Part.Edge]:
    found = ((edge, shell.ancestorsOfType(edge, Part.Face)) for edge in shell.Edges if not edge.Degenerated)
    return [edge for edge, faces in found if len(faces) == 1 and not edge.isSeam(faces[0])]
