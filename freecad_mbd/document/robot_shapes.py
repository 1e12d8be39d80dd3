"""A robot link's visual and collision shapes as the pieces of a part."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..errors import InputError, quoted
from ..exchange.meshes.surface import Surface
from ..exchange.urdf.robot import Colour, Geometry, Robot, RobotLink
from ..exchange.urdf.robot_solids import HULLED, MeshFiles
from .internal_units import millimetres, placement_of
from .object_tree import COLLIDES, ROLE, SHOWS
from .session import App, Mesh, Part

_CREASE = 30.0  # degrees; facets that meet more gently are shaded as one smooth surface
_MOST_NAMED = 3


class LinkShapes:
    def __init__(self, robot: Robot) -> None:
        self._files = MeshFiles(robot.path)
        self._problems: dict[str, None] = {}
        self._hulled: list[str] = []

    @property
    def warnings(self) -> list[str]:
        problems = list(self._problems)
        found = problems[:_MOST_NAMED]
        if len(problems) > _MOST_NAMED:
            found.append(f"{len(problems) - _MOST_NAMED} more meshes cannot be read, and are left out too.")
        return found + ([HULLED.format(quoted(self._hulled))] if self._hulled else [])

    def add(self, part: App.DocumentObject, link: RobotLink) -> None:
        """Collision shapes are hidden, unless they are all that the link has."""
        is_seen = False
        for role, geometries in ((SHOWS, link.visuals), (COLLIDES, link.collisions)):
            is_shown = not is_seen
            for geometry in geometries:
                try:
                    for piece, colour in self._pieces(part, link, geometry, role):
                        piece.Label, piece.Placement = f"{link.name} {role}", placement_of(geometry.origin)
                        piece.addProperty("App::PropertyEnumeration", ROLE, "Multibody", "What it is for.")
                        setattr(piece, ROLE, [SHOWS, COLLIDES])
                        setattr(piece, ROLE, role)
                        _show(piece, colour, is_shown)
                        is_seen = True
                except InputError as error:
                    self._problems[str(error)] = None

    def _pieces(
        self, part: App.DocumentObject, link: RobotLink, geometry: Geometry, role: str
    ) -> Iterator[tuple[App.DocumentObject, Colour | None]]:
        if geometry.kind != "mesh":
            piece = part.newObject("Part::Feature", geometry.kind.title())
            piece.Shape = Part.makeCompound([_solid(geometry)])
            yield piece, geometry.colour
            return
        if role == SHOWS:
            surfaces = self._files.surfaces(geometry)
        else:
            surface, is_hull = self._files.closed_surface(geometry)
            surfaces = [surface]
            self._hulled += [link.name] * is_hull
        for surface in surfaces:
            piece = part.newObject("Mesh::Feature", "Mesh")
            piece.Mesh = _mesh(surface)
            yield piece, surface.colour or geometry.colour


def _mesh(surface: Surface) -> Mesh.Mesh:
    mesh, vector = Mesh.Mesh(), App.Vector
    points = [vector(*point) for point in (surface.vertices * millimetres(1.0)).tolist()]
    # Unchecked, since FreeCAD would drop the facets at an edge that has more than two.
    mesh.addFacets((points, list(map(tuple, surface.triangles.tolist()))), False)
    return mesh


def _solid(geometry: Geometry) -> Part.Shape:
    sizes = list(map(millimetres, geometry.sizes))
    try:
        if geometry.kind == "box":
            return Part.makeBox(*sizes, App.Vector(*np.divide(sizes, -2)))
        if geometry.kind == "sphere":
            return Part.makeSphere(sizes[0])
        ends = App.Vector(0, 0, -sizes[1] / 2), App.Vector(0, 0, sizes[1] / 2)
        cylinder = Part.makeCylinder(*sizes, ends[0])
        caps = [Part.makeSphere(sizes[0], end) for end in ends if geometry.kind == "capsule"]
        return cylinder.fuse(caps) if caps else cylinder
    except (ValueError, Part.OCCError):
        raise InputError(f"A {geometry.kind} of {min(sizes):g} mm is too small for FreeCAD.") from None


def _show(piece: App.DocumentObject, colour: Colour | None, is_shown: bool) -> None:
    piece.Visibility = is_shown
    if view := piece.ViewObject:
        if colour:
            view.ShapeColor, view.Transparency = colour[:3], round(100 * (1 - colour[3]))
        if piece.isDerivedFrom("Mesh::Feature"):
            view.Lighting, view.CreaseAngle = "Two side", _CREASE
