"""The meshes and solids of a robot's links."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from ...errors import InputError, prefixed, quoted, suggest
from ...model import Collision, Model, Move, Shape, Solid
from ...model.notices import Notice, WarningKind
from ...model.overrides import listed_parts
from ..meshes import read_mesh
from ..meshes.surface import Surface, joined
from .mesh_addresses import mesh_file
from .robot import Geometry
from .robot_model import PlacedRobot, free_name

HULLED = "The collision meshes of {} enclose nothing as they are, so their convex hulls stand in for them."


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

    def shape(self, geometry: Geometry) -> tuple[Shape, bool]:
        """And whether it is only the mesh's convex hull."""
        if geometry.kind == "capsule":
            radius, half = geometry.sizes[0], geometry.sizes[1] / 2
            quarter = math.pi / 2
            outline = [
                (0, -half - radius, quarter),
                (radius, -half),
                (radius, half, quarter),
                (0, half + radius),
            ]
            return Shape.revolved(outline), False
        if geometry.kind != "mesh":
            return getattr(Shape, geometry.kind)(*geometry.sizes), False
        surface = joined(self.surfaces(geometry))
        try:
            return Shape.from_triangles(surface.vertices, surface.triangles), False
        except InputError:
            with prefixed(f"The mesh '{geometry.address:.200}' cannot be used:"):
                hull = surface.hull()
                return Shape.from_triangles(hull.vertices, hull.triangles), True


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
