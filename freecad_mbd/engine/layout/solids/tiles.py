"""A shape's core and tiles; see kernels/workspace/tile_fields.py."""

from __future__ import annotations

import numpy as np

from ....kernels.workspace.tile_fields import MOST_INWARD, NEIGHBOURS
from ....model.mesh_topology import components, side_ends
from ....model.shapes import Shape
from ....model.surfaces import Indices
from ....spatial import Array
from ....spatial.vectors import cross, dot, norms, unit
from .arcs import Arcs
from .box_trees import Forest
from .facets import SAG_SAFETY, Facets

_THINNEST_LUNE = 1e-10  # m
_DAMPING = 3e-3  # keeps the vertices of knife edges from flying off
_PUSHES = 12


def tile_arrays(shape: Shape, facets: Facets, arcs: Arcs, forest: Forest) -> dict[str, np.ndarray]:
    count = len(shape.triangles)
    stand_off = SAG_SAFETY * np.maximum(facets.heights.max(axis=1), 0)
    inward, sink = _pushed_in(shape, facets.corner_normals, np.ones(count), stand_off)
    bulges = -(facets.heights[:, 3:6, None] * facets.side_normals).reshape(-1, 3)
    bulges[arcs.sides] = arcs.bulge[:, None]
    side_arcs, is_corrected = np.full((2, 3 * count), -1), arcs.can_touch & (arcs.wobble > 0)
    for way, sides in enumerate(arcs.sides[is_corrected].T):
        side_arcs[way, sides] = (np.cumsum(arcs.can_touch) - 1)[is_corrected]
    shells = np.unique(components(len(shape.vertices), *side_ends(shape.triangles))[shape.triangles])
    lunes = _lunes(shape, arcs.sides.ravel(), bulges, facets.side_normals)
    return {
        "core_vertex": shape.vertices + sink,
        "vertex_inward": inward,
        "core_box": _boxes_round((shape.vertices + sink)[shape.triangles], forest),
        "box_inward": _boxes_round(inward[shape.triangles], forest),
        "shape_shells": np.array([0, len(shells)]),
        "shell_vertex": shells,
        "side_bulge": bulges,
        "side_arcs": side_arcs.T,
        "side_middle": np.full(9 * count, np.inf),
        "triangle_lunes": np.searchsorted(lunes[:, 0], np.arange(count)[:, None] + (0, 1)),
        "lune_side": lunes[:, 1],
        "triangle_neighbours": _neighbours(shape),
    }


def _neighbours(shape: Shape) -> Indices:
    keys, corners = np.unique(
        shape.triangles * len(shape.face_kind) + shape.triangle_face[:, None], return_index=True
    )
    vertices = keys // len(shape.face_kind)
    ranks = np.arange(len(keys)) - np.searchsorted(vertices, vertices)
    at_vertex = np.full((len(shape.vertices), NEIGHBOURS), -1)
    at_vertex[vertices[ranks < NEIGHBOURS], ranks[ranks < NEIGHBOURS]] = corners[ranks < NEIGHBOURS] // 3
    near = at_vertex[shape.triangles].reshape(len(shape.triangles), -1)
    faces = np.where(near < 0, shape.triangle_face[:, None], shape.triangle_face[near])
    is_spare = np.tril(faces[:, :, None] == faces[:, None], -1).any(axis=2) | (
        faces == shape.triangle_face[:, None]
    )
    order = np.argsort(is_spare, axis=1, kind="stable")[:, :NEIGHBOURS]
    return np.take_along_axis(np.where(is_spare, -1, near), order, axis=1)


def _boxes_round(corners: Array, forest: Forest) -> Array:
    """For each box of the tree of triangles, the centre and half lengths round a vector of each corner."""
    child, levels = forest.child, [np.array(forest.roots[:1])]
    while len(firsts := (below := child[levels[-1]])[below >= 0]):
        levels.append(np.concatenate([firsts, firsts + 1]))
    of_triangles = np.hstack([-corners.min(axis=1), corners.max(axis=1)])
    reach = np.zeros((len(child), 6))  # down and up along each axis
    for boxes in reversed(levels):
        leaves, others = boxes[child[boxes] < 0], boxes[child[boxes] >= 0]
        reach[leaves] = of_triangles[-1 - child[leaves]]
        reach[others] = np.maximum(reach[child[others]], reach[child[others] + 1])
    return np.hstack([reach[:, 3:] - reach[:, :3], reach[:, 3:] + reach[:, :3]]) / 2


def _pushed_in(shape: Shape, normals: Array, *depths: Array) -> list[Array]:
    """For each vertex, a short shift that takes each of its triangles in by at least its depth."""
    order = np.argsort(shape.triangles.ravel(), kind="stable")
    used, firsts, vertex = np.unique(shape.triangles.ravel()[order], return_index=True, return_inverse=True)
    normals = normals.reshape(-1, 3)[order]
    # Each face counts alike, however many triangles it has at the vertex.
    _, group, sizes = np.unique(
        vertex * len(shape.face_kind) + shape.triangle_face[order // 3],
        return_inverse=True,
        return_counts=True,
    )
    weighted = normals / sizes[group, None]
    stiffness = np.add.reduceat(weighted[:, :, None] * normals[:, None], firsts) + _DAMPING * np.eye(3)
    compliance, found = np.linalg.inv(stiffness), []
    for depth in depths:
        wanted, shift = depth[order // 3], np.zeros((len(used), 3))
        deepest = np.maximum.reduceat(wanted, firsts)
        for _ in range(_PUSHES):
            lack = np.maximum(wanted + dot(normals, shift[vertex]), 0.0)
            if (lack <= 0.01 * deepest[vertex]).all():
                break
            shift -= (compliance @ np.add.reduceat(lack[:, None] * weighted, firsts)[..., None])[..., 0]
        shift *= np.minimum(1, MOST_INWARD * deepest / np.maximum(norms(shift), np.finfo(float).tiny))[
            :, None
        ]
        found.append(np.zeros_like(shape.vertices))
        found[-1][used] = shift
    return found


def _lunes(shape: Shape, edges: Indices, bulges: Array, normals: Array) -> Indices:
    """The triangles that leave an end of a hollow edge between its chord and its tangent, and that edge."""
    starts, ends = side_ends(shape.triangles)
    faces, normals = np.repeat(shape.triangle_face, 3), normals.reshape(-1, 3)
    chords = shape.vertices[ends] - shape.vertices[starts]
    left = unit(cross(normals, chords))  # into the face
    edges = edges[dot(bulges[edges], left[edges]) > _THINNEST_LUNE]
    # Each side leaves one vertex and reaches another.
    keys = np.concatenate([starts, ends]) * len(shape.face_kind) + np.tile(faces, 2)
    ways, order = np.concatenate([chords, -chords]), np.argsort(keys, kind="stable")
    tips = np.concatenate([edges, edges + len(starts)])
    first, last = (np.searchsorted(keys[order], keys[tips], side) for side in ("left", "right"))
    tips, counts = np.repeat(tips, last - first), last - first
    beside = order[np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(len(tips))]
    edges, sides = tips % len(starts), beside % len(starts)
    along, into = (
        dot(ways[beside], ways[tips]) / dot(chords[edges], chords[edges]),
        dot(ways[beside], left[edges]),
    )
    cuts = (sides != edges) & (into > 0) & (into < 4.2 * along * dot(bulges[edges], left[edges]))
    return np.unique(np.column_stack([sides[cuts] // 3, edges[cuts]]), axis=0)
