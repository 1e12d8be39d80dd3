"""Laying out the solids of a model; see kernels/workspace/solid_fields.py."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...kernels.workspace import Workspace
from ...kernels.workspace.array_shapes import ONE
from ...kernels.workspace.front_fields import FRONT_ENTRIES, WATCHES
from ...kernels.workspace.solid_fields import BALL_TRIANGLES, BOX_STACK, BOXES, SOLID_POINTS, SOLIDS
from ...kernels.workspace.surface_fields import FACES
from ...kernels.workspace.tile_fields import TileSearch
from ...model.shapes import Shape
from ...model.solids import Solid
from ...spatial import Vec
from .allocation import Fields, allocate, starts_of
from .solids.shape_arrays import shape_arrays
from .surface_arrays import surface_fields

STARTING_POINTS = 256
WATCHES_OF_SOLID, ENTRIES_OF_WATCH, ENTRIES_OF_TRIANGLE, MOST_ENTRIES = 24, 400, 30, 1 << 21
# The arrays that hold numbers of items, and for each an array with one row for each such item. In all of
# them a negative number stands for none.
_NUMBERED = {
    "shape_faces_root": "box_child",
    "shape_edges_root": "box_child",
    "shape_rounded_root": "box_child",
    "shape_ruled_root": "box_child",
    "shape_ball_face": "face_trim",
    "triangle_vertices": "vertex_face",
    "vertex_face": "face_trim",
    "vertex_spokes": "spoke",
    "arc_vertices": "vertex_face",
    "arc_own_vertices": "vertex_face",
    "arc_faces": "face_trim",
    "shape_shells": "shell_vertex",
    "shell_vertex": "vertex_face",
    "side_arcs": "arc_shrink",
    "triangle_lunes": "lune_side",
    "lune_side": "side_bulge",
    "triangle_neighbours": "triangle_sag",
}


def solid_fields(
    solids: Sequence[Solid], bodies: Mapping[str, int], middle: Vec, law_index: np.ndarray, tolerance: float
) -> Fields:
    """All that kernels/solids/ needs. `bodies` numbers the bodies, and `middle` is the origin of W."""
    shapes = {shape: place for place, shape in enumerate(dict.fromkeys(solid.shape for solid in solids))}
    placements = np.array([solid.placement.transform for solid in solids]).reshape(-1, 4, 4)
    rotations, origins = placements[:, :3, :3].ravel(), (placements[:, :3, 3] - middle).ravel()
    meshes = _shape_fields(tuple(shapes))
    return (
        allocate({SOLIDS: len(solids)}, SOLIDS)
        | point_fields(STARTING_POINTS)
        | _front_fields(len(solids), sum(len(solid.shape.triangles) for solid in solids))
        | meshes
        | _tile_search_fields(len(meshes.get("box_child", ())), len(meshes.get("face_trim", ())))
        | {
            "solid_count": len(solids),
            "has_neighbours": 0,
            "solid_tolerance": tolerance,
            "solid_body": [bodies[solid.body] for solid in solids],
            "solid_shape": [shapes[solid.shape] for solid in solids],
            "solid_pair_law": np.ravel(law_index),
            "R_BS": rotations,
            "p_BS": origins,
            "R_WS": rotations,
            "p_WS": origins,
            "box_stack": BOX_STACK,
            "ball_triangles": BALL_TRIANGLES,
            "trim_stack": BOX_STACK,
            "search_motion": 12,
            "search_frames": 108,
        }
    )


def _front_fields(solids: int, triangles: int) -> Fields:
    watches = max(min(solids * (solids - 1) // 2, WATCHES_OF_SOLID * solids), 1)
    entries = min(ENTRIES_OF_TRIANGLE * triangles + ENTRIES_OF_WATCH * watches, MOST_ENTRIES)
    sizes = {"watch_capacity": watches, "watch_count": 0, "entry_capacity": entries, "entry_count": 0}
    return allocate({WATCHES: watches, FRONT_ENTRIES: entries}) | sizes


def point_fields(capacity: int) -> Fields:
    """An empty pool of contact points."""
    empty = {"point_capacity": capacity, "point_count": 0, "near_count": 0}
    return allocate({SOLID_POINTS: capacity, ONE: 1}, SOLID_POINTS) | empty


def more_point_fields(w: Workspace) -> Fields:
    """What to install after NEEDS_POINTS. The points must then be sought again."""
    return point_fields(4 * w.point_capacity)


def _tile_search_fields(boxes: int, faces: int) -> Fields:
    arrays = allocate({ONE: 1, BOXES: boxes, FACES: faces})
    return {name: array for name, array in arrays.items() if name in TileSearch.__annotations__}


@lru_cache(maxsize=4)  # a run lays its shapes out several times, and a sweep for each run
def _shape_fields(shapes: tuple[Shape, ...]) -> Fields:
    return surface_fields(shapes) | _mesh_fields(shapes)


def _mesh_fields(shapes: Sequence[Shape]) -> Fields:
    each = [dict(shape_arrays(shape)) for shape in shapes]
    if not each:
        return {}
    firsts = {
        name: starts_of(len(arrays[name]) for arrays in each)
        for name in {*_NUMBERED.values(), "arc_shrink", "triangle_sag"}
    }
    for place, arrays in enumerate(each):
        for name, items in _NUMBERED.items():
            arrays[name] = np.where(arrays[name] < 0, -1, arrays[name] + firsts[items][place])
        first_arc, onward, child = firsts["arc_shrink"][place], arrays["arc_onward"], arrays["box_child"]
        first_item = np.where(arrays.pop("box_holds_arc"), first_arc, firsts["triangle_sag"][place])
        arrays["arc_onward"] = np.where(onward < 0, -1, onward + 2 * first_arc)
        arrays["box_child"] = np.where(child < 0, child - first_item, child + firsts["box_child"][place])
    return {name: np.concatenate([arrays[name].ravel() for arrays in each]) for name in each[0]}


def leave_out(w: Workspace, first: int, second: int) -> None:
    """Let two solids that are laid out pass through each other."""
    w.solid_pair_law[first * w.solid_count + second] = w.solid_pair_law[second * w.solid_count + first] = -1
