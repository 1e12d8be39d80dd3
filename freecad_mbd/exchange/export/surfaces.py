"""The coloured triangles that an export shows for each body."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model import Model
from ...model.parameters import GROUND
from ...render.mechanism_view import colours_of
from ...render.video.body_meshes import body_meshes
from ...spatial import Array, Vec
from ...spatial.transforms import transform_points
from ...spatial.vectors import as_vec


class Surface(NamedTuple):
    triangles: Array  # (n, 3, 3) in world axes, m
    colour: Vec  # sRGB, from 0 to 1
    is_sketch: bool  # a stand-in, which nothing should collide with


class Design(NamedTuple):
    """The shapes of a document or a robot. A Model alone has none."""

    parts: dict[str, list[tuple[Array, Vec | None]]]  # by body: triangles as drawn, and any colour
    notes: list[str]  # on those that could not be read
    with_collision_shapes: Sequence[str] = ()  # the parts that have those too, which `parts` lacks


def surfaces_of(model: Model, design: Design, path: Array | None = None) -> dict[str, list[Surface]]:
    """At time zero, one for each colour. With no design they are the shapes of a video of `path`."""
    closing = {body.name: body.closing_transform for body in model.bodies} | {GROUND: np.eye(4)}
    if drawn := design.parts:
        drawn = {
            n: [(transform_points(closing[n], mesh), c) for mesh, c in drawn.get(n, ())] for n in closing
        }
    else:
        points = np.array([body.com for body in model.bodies]) if path is None else path
        drawn = {name: [(mesh, None)] for name, mesh in body_meshes(model, {}, points).items()}
    found: dict[str, list[Surface]] = {}
    for name, code in colours_of(model).items():
        default = as_vec(np.array(list(bytes.fromhex(code[1:]))) / 255)
        meshes: dict[Vec, list[Array]] = {}
        for mesh, colour in drawn.get(name, ()):
            if len(mesh := mesh[normals_of(mesh).any(axis=1)]):
                meshes.setdefault(colour or default, []).append(mesh)
        is_sketch = not design.parts and not model.solids_on(name)
        found[name] = [Surface(np.concatenate(own), colour, is_sketch) for colour, own in meshes.items()]
    return found


def normals_of(triangles: Array) -> Array:
    """Of unit length, or zero where a triangle has no area."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
