"""Shapes that are made without FreeCAD, by turning or extruding an outline."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..errors import prefixed
from ..spatial import Array
from .mesh_topology import has_three_vertices
from .outline_chords import FACET_ANGLE, check_simple, chords_of, filling_triangles
from .parameters import Number
from .shape_checks import Arrays, require
from .surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE, Indices

Outline = Sequence[Sequence[float]]
_ON_AXIS = 1e-12  # of the outline's size
_Face = tuple[int, tuple[float, ...], int]  # kind, geometry and sense


def _length(name: str, value: float) -> float:
    with prefixed(f"Shape: {name}"):
        return Number("m", least=0, nonzero=True).clean(value)


def box(x: float, y: float, z: float) -> Arrays:
    x, y = _length("x", x) / 2, _length("y", y) / 2
    return extruded([(-x, -y), (x, -y), (x, y), (-x, y)], _length("z", z))


def cylinder(radius: float, length: float) -> Arrays:
    r, z = _length("radius", radius), _length("length", length) / 2
    return revolved([(0, -z), (r, -z), (r, z), (0, z)])


def sphere(radius: float) -> Arrays:
    r = _length("radius", radius)
    return revolved([(0, -r, math.pi), (0, r)])


def revolved(outline: Outline) -> Arrays:
    chords = chords_of(outline)
    check_simple([chords])
    near = _ON_AXIS * abs(chords.starts).max()
    require(min(chords.starts.real.min(), chords.middles.real.min()) > -near, "r must not be negative.")
    count = round(math.tau / FACET_ANGLE)
    turns = np.exp(1j * FACET_ANGLE * np.arange(count))
    is_off_axis = chords.starts.real > near
    radii, heights = (chords.starts.real * is_off_axis)[:, None], chords.starts.imag[:, None]
    rings = count * np.arange(len(radii))[:, None] + np.arange(count) * is_off_axis[:, None]
    following = np.roll(rings, -1, axis=1)
    triangles = _strips(rings, following, np.roll(following, -1, axis=0), np.roll(rings, -1, axis=0))

    faces: list[_Face] = []
    firsts = np.searchsorted(chords.sides, np.arange(len(chords.radii)))
    for start, end, centre, radius in zip(
        chords.starts[firsts], chords.ends[firsts], chords.centres, chords.radii, strict=True
    ):
        normal = -1j * (end - start) / abs(end - start)
        if radius:
            ring = centre.real if abs(centre.real) > near else 0.0
            faces.append(
                (REVOLVED_CIRCLE, (0, 0, centre.imag, 0, 0, 1, ring, abs(radius), 0), np.sign(radius))
            )
        elif start.imag == end.imag:
            faces.append((PLANE, (0, 0, start.imag, 0, 0, np.sign(normal.imag), 0, 0, 0), 1))
        else:
            sense = np.sign(normal.real)
            a, b = sense * normal.real, sense * normal.imag
            faces.append((REVOLVED_LINE, (0, 0, start.imag, 0, 0, 1, a, b, a * start.real), sense))
    rims = firsts[is_off_axis[firsts]]
    return _assembled(
        _points(radii * turns, heights),
        triangles,
        np.repeat(chords.sides, 2 * count),
        faces,
        np.stack([rings[rims], following[rims]], axis=-1),
        _points(radii[rims] * turns * np.exp(0.5j * FACET_ANGLE), heights[rims]),
    )


def extruded(outline: Outline, length: float, holes: Sequence[Outline] = ()) -> Arrays:
    half = _length("length", length) / 2
    loops = [chords_of(outline), *(chords_of(hole, is_hole=True) for hole in holes)]
    check_simple(loops)
    faces: list[_Face] = [(PLANE, (0, 0, side * half, 0, 0, side, 0, 0, 0), 1) for side in (-1, 1)]
    wall_faces: list[int] = []
    following: list[int] = []
    for loop in loops:
        following += (len(following) + np.roll(np.arange(len(loop.sides)), -1)).tolist()
        for start, end, side in zip(loop.starts, loop.ends, loop.sides, strict=True):
            centre, radius, normal = (
                loop.centres[side],
                loop.radii[side],
                -1j * (end - start) / abs(end - start),
            )
            face: _Face = (PLANE, (start.real, start.imag, 0, normal.real, normal.imag, 0, 0, 0, 0), 1)
            if radius:
                face = (
                    REVOLVED_LINE,
                    (centre.real, centre.imag, 0, 0, 0, 1, 1, 0, abs(radius)),
                    np.sign(radius),
                )
            if not np.allclose(
                np.hstack(face), np.hstack(faces[-1]), rtol=0, atol=_ON_AXIS * abs(end - start)
            ):
                faces.append(face)
            wall_faces.append(len(faces) - 1)
    starts, middles = np.concatenate([[loop.starts, loop.middles] for loop in loops], axis=1)
    count, cap, levels = len(starts), filling_triangles(loops), np.array([[-half], [half]])
    here, there = np.arange(count), np.array(following)
    is_arc = np.concatenate([loop.radii[loop.sides] != 0 for loop in loops])
    arcs = np.column_stack([here, there])[is_arc]
    return _assembled(
        _points(starts, levels),
        np.concatenate([cap[:, ::-1], cap + count, _strips(here, there, there + count, here + count)]),
        np.concatenate([np.repeat([0, 1], len(cap)), np.repeat(wall_faces, 2)]),
        faces,
        np.array([arcs, arcs + count]),
        _points(middles[is_arc], levels),
    )


def _points(xy: np.ndarray, z: Array) -> Array:
    return np.stack(np.broadcast_arrays(xy.real, xy.imag, z), axis=-1).reshape(-1, 3)


def _strips(a: Indices, b: Indices, c: Indices, d: Indices) -> Indices:
    """Two triangles for each quadrilateral."""
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def _assembled(
    vertices: Array, triangles: Indices, face_of: Indices, faces: list[_Face], edges: Indices, middles: Array
) -> Arrays:
    """Without the triangles that collapse on the axis, and the vertices and faces that only they use."""
    has_area = has_three_vertices(triangles)
    used, triangles = np.unique(triangles[has_area], return_inverse=True)
    kept, face_of = np.unique(face_of[has_area], return_inverse=True)
    kinds, geometry, senses = zip(*(faces[face] for face in kept), strict=True)
    return {
        "vertices": vertices[used],
        "triangles": triangles.reshape(-1, 3),
        "triangle_face": face_of,
        "face_kind": np.array(kinds),
        "face_geometry": np.array(geometry),
        "face_sense": np.array(senses, int),
        "edge_vertices": np.sort(np.searchsorted(used, edges.reshape(-1, 2)), axis=1),
        "edge_middles": middles,
    }
