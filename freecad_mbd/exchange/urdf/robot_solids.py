"""The meshes and solids of a robot's links."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ...errors import InputError, prefixed, quoted, suggest
from ...files import PathLike
from ...model import Collision, Model, Move, Shape, Solid
from ...model.mesh_topology import has_three_vertices, matched_sides
from ...model.notices import Notice, WarningKind
from ...model.overrides import listed_parts
from ...model.parameters import GROUND
from ...model.shape_checks import MOST_TRIANGLES
from ...spatial import Array
from ..meshes import read_mesh
from ..meshes.surface import Surface, joined
from .mesh_addresses import mesh_file
from .robot import Geometry
from .robot_file import read_robot
from .robot_model import PlacedRobot, free_name

HULLED = "The collision meshes of {} are open or too fine, so their convex hulls stand in for them."


class MeshFiles:
    """Reads each file of a robot once."""

    def __init__(self, urdf: Path) -> None:
        self._urdf = urdf
        self._read: dict[str, list[Surface]] = {}

    def surfaces(self, geometry: Geometry) -> list[Surface]:
        """Scaled, in the geometry's own axes."""
        if geometry.address not in self._read:
            with prefixed(f"The mesh '{geometry.address:.200}' cannot be read:"):
                self._read[geometry.address] = read_mesh(mesh_file(geometry.address, self._urdf))
        return [surface.moved(np.diag([*geometry.sizes, 1.0])) for surface in self._read[geometry.address]]

    def closed_surface(self, geometry: Geometry) -> tuple[Surface, bool]:
        """A mesh as one surface, and whether that is only its convex hull, since it is open or too fine."""
        surface = joined(self.surfaces(geometry)).welded()
        triangles = surface.triangles[has_three_vertices(surface.triangles)]
        if 0 < len(triangles) <= MOST_TRIANGLES and not len(matched_sides(triangles)[2]):
            return surface._replace(triangles=triangles), False
        with prefixed(f"The mesh '{geometry.address:.200}' cannot be used:"):
            return surface.hull(), True

    def shape(self, geometry: Geometry) -> tuple[Shape, bool]:
        """And whether it is only the mesh's convex hull."""
        if geometry.kind != "mesh":
            return _primitive(geometry), False
        surface, is_hull = self.closed_surface(geometry)
        with prefixed(f"The mesh '{geometry.address:.200}' cannot be used."):
            return Shape.from_triangles(surface.vertices, surface.triangles), is_hull


def _primitive(geometry: Geometry) -> Shape:
    if geometry.kind != "capsule":
        return getattr(Shape, geometry.kind)(*geometry.sizes)
    radius, half, quarter = geometry.sizes[0], geometry.sizes[1] / 2, math.pi / 2
    return Shape.revolved(
        [(0, -half - radius, quarter), (radius, -half), (radius, half, quarter), (0, half + radius)]
    )


def robot_meshes(path: PathLike, model: Model) -> dict[str, Array]:
    """For pictures: the triangles of the ground and of each body of a robot's model, in its start pose."""
    placed = PlacedRobot(read_robot(path), floating=True)
    files, bodies, found = MeshFiles(Path(path)), {body.name for body in model.bodies}, {}
    for link in placed.robot.links.values():
        pieces: list[Surface] = []
        for geometry in link.visuals or link.collisions:
            with suppress(InputError):  # a link with no mesh is drawn as a sketch
                own: Sequence[Surface | Shape]
                own = files.surfaces(geometry) if geometry.kind == "mesh" else [_primitive(geometry)]
                frame = placed.pose.frames[link.name] @ geometry.origin
                pieces += [Surface(piece.vertices, piece.triangles).moved(frame) for piece in own]
        if pieces:
            name, whole = placed.body_names[link.name], joined(pieces)
            found[name if name in bodies else GROUND] = whole.vertices[whole.triangles]
    return found


def with_robot_collision(model: Model, placed: PlacedRobot, collide: object) -> Model:
    """These links, or "all", touch each other by their <collision> elements."""
    links, files = placed.robot.links, MeshFiles(placed.robot.path)
    solids: list[Solid] = []
    warnings, hulled = list(model.warnings), []
    with prefixed("collide:"):
        named = listed_parts(collide, links)
        for name in named:
            if not isinstance(name, str) or name not in links:
                raise InputError(f"the robot has no link {name!r:.60}. {suggest(name, links)}")
            if not links[name].collisions:
                raise InputError(f"link '{name}' has no <collision>. Give it one, or leave it out.")
        if len(set(named)) == 1:
            raise InputError(f"'{named[0]}' needs another part to touch. Give two or more, or 'all'.")
        for link in (link for name, link in links.items() if not named or name in named):
            try:
                shapes = [files.shape(geometry) for geometry in link.collisions]
            except InputError as error:
                if named:
                    raise InputError(f"link '{link.name}': {error}") from None
                finding = f"Other parts pass through '{link.name}'."
                warnings.append(Notice(WarningKind.NO_SOLID, finding, str(error)))
                continue
            hulled += [link.name for _, is_hull in shapes if is_hull]
            for number, (geometry, (shape, _)) in enumerate(zip(link.collisions, shapes, strict=True), 1):
                name = link.name if len(shapes) == 1 else free_name(f"{link.name} {number}", links)
                placement = Move.from_transform(placed.pose.frames[link.name] @ geometry.origin)
                solids.append(
                    Solid(name, body=placed.body_names[link.name], shape=shape, placement=placement)
                )
        if not solids:
            raise InputError(f"no link has a <collision> that can be used. {''.join(warnings[-1:])}".strip())
    warnings += [HULLED.format(quoted(hulled))] if hulled else []
    collision = Collision(solids=tuple(solid.name for solid in solids) if named else ())
    return model.replace(solids=solids, collisions=[collision], warnings=warnings)
