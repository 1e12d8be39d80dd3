"""The shapes of a URDF file, for writing them out again."""

from __future__ import annotations

from ...errors import InputError
from ...files import PathLike
from ...spatial.transforms import transform_points
from ...spatial.vectors import as_vec
from ..urdf.robot_file import read_robot
from ..urdf.robot_model import PlacedRobot
from ..urdf.robot_solids import MeshFiles
from .surfaces import Design


def robot_design(path: PathLike, floating: bool = False) -> Design:
    """Each link's <visual> elements, or else its <collision> elements."""
    placed = PlacedRobot(read_robot(path), floating)
    files, design = MeshFiles(placed.robot.path), Design({}, [])
    for name, link in placed.robot.links.items():
        parts = design.parts.setdefault(placed.body_names[name], [])
        for geometry in link.visuals or link.collisions:
            try:
                meshes = files.surfaces(geometry) if geometry.kind == "mesh" else [files.shape(geometry)[0]]
            except InputError as error:
                design.notes.append(f"A shape of '{name}' is left out. {error}")
                continue
            for mesh in meshes:
                corners = transform_points(placed.pose.frames[name] @ geometry.origin, mesh.vertices)
                colour = getattr(mesh, "colour", None) or geometry.colour
                parts.append((corners[mesh.triangles], as_vec(colour[:3]) if colour else None))
    both = [name for name, link in placed.robot.links.items() if link.visuals and link.collisions]
    design = design._replace(with_collision_shapes=both)
    return design if any(design.parts.values()) else design._replace(parts={})
