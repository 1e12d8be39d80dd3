"""STL, binary or as text, and OBJ with the colours of its material file."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..xml_tree import read_bytes
from .surface import MOST_BYTES, Surface, fans

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def stl_surfaces(data: bytes, path: Path) -> list[Surface]:
    """A binary file may start with "solid" too, so its length tells."""
    count = int.from_bytes(data[80:_HEADER], "little")
    if len(data) >= _HEADER + count * _FACET.itemsize:
        corners = np.frombuffer(data, _FACET, count, _HEADER)["corners"].astype(float)
    else:
        corners = np.array(re.findall(rb"(?i)vertex\s+(\S+)\s+(\S+)\s+(\S+)", data), float)
    vertices = corners.reshape(-1, 3)
    return [Surface(vertices, np.arange(len(vertices)).reshape(-1, 3))]


def obj_surfaces(data: bytes, path: Path) -> list[Surface]:
    points: list[list[bytes]] = []
    faces: dict[bytes, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    material, library = b"", ""
    for key, *words in filter(None, map(bytes.split, re.sub(rb"\\\r?\n|#.*", b" ", data).splitlines())):
        if key == b"v":
            points.append(words[:3])
        elif key == b"f":
            numbers = (int(word.partition(b"/")[0]) for word in words)
            faces[material][0].extend(n + len(points) if n < 0 else n - 1 for n in numbers)
            faces[material][1].append(len(words))
        elif key == b"usemtl":
            material = b" ".join(words)
        elif key == b"mtllib":
            library = b" ".join(words).decode(errors="replace")
    vertices = np.array(points, float).reshape(len(points), 3)
    colours = _colours(path.parent / re.split(r"[/\\]", library)[-1])
    surfaces = []
    for name, (corners, counts) in faces.items():
        used, triangles = np.unique(fans(np.array(corners, int), np.array(counts)), return_inverse=True)
        if (used < 0).any():
            raise ValueError("a face names a vertex that is not there")
        surfaces.append(Surface(vertices[used], triangles.reshape(-1, 3), colours.get(name)))
    return surfaces


def _colours(library: Path) -> dict[bytes, tuple[float, ...]]:
    """Those that can be read from a material file beside the mesh."""
    colours, name = {}, b""
    with suppress(ValueError):
        for key, *words in filter(None, map(bytes.split, read_bytes(library, MOST_BYTES).splitlines())):
            if key == b"newmtl":
                name = b" ".join(words)
            elif key == b"Kd" and len(words) >= 3:
                colours[name] = (*np.nan_to_num(np.array(words[:3], float)).clip(0, 1).tolist(), 1.0)
    return colours
