"""All the arrays of one shape; see kernels/workspace/solid_fields.py. They are kept for the next run."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ....kernels.solids.point_list import HUGGING
from ....kernels.workspace.solid_fields import LEEWAY
from ....model.mesh_topology import area_vectors, matched_sides
from ....model.shapes import Shape
from ....model.surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE, Indices
from ....spatial import Array
from ....spatial.vectors import cross, dot, norms, unit
from .arcs import Arcs, arcs_of
from .box_trees import Leaves, forest_of
from .corners import Corners, corners_of
from .facets import SAG_SAFETY, Facets, facets_of
from .tiles import tile_arrays

BULGE_SAFETY = LINE_SAFETY = 1.1
CONFORMING = 0.1  # of their sharpest curvatures: faces that cancel so nearly leave no minimum between them
RULED = 2e-3  # a face is straight one way if its two curvatures are in a smaller ratio
LEAST_TURN = 1e-6  # rad; a face that bends less over the whole shape is flat
_SHARED = 1e-9  # of the shape's size: cells overlap by this, so that round-off leaves no crack
_TANGENT = 2e-5  # and by this where two faces are tangent, whose edge is drawn less exactly

Arrays = dict[str, np.ndarray]


@lru_cache(maxsize=512)
def shape_arrays(shape: Shape) -> Arrays:
    facets = facets_of(shape)
    arcs = arcs_of(shape, facets)
    corners = corners_of(shape, facets, arcs)
    is_ball = _is_ball(shape)
    centre = shape.face_geometry[0, :3] if is_ball else shape.bounds.mean(axis=0)
    size = float(norms(shape.vertices - centre).max())
    triangle_arrays, triangle_leaves = _triangles(shape, facets, arcs, size)
    arc_arrays, arc_leaves = _arcs(shape, arcs, corners)
    is_rounded, is_ruled = (each[shape.triangle_face] for each in _convex_faces(shape, facets, size))
    count = len(shape.triangles)
    forest = forest_of(
        Leaves(*map(np.concatenate, zip(triangle_leaves, arc_leaves, strict=True))),
        [
            np.arange(count),
            count + np.arange(len(arc_leaves.low)),
            *map(np.flatnonzero, (is_rounded, is_ruled)),
        ],
    )
    low, high, axis, angle, extremes = forest.boxes
    most, opposite, bulging = np.split(extremes, [6, 12], axis=1)
    holds_arc = forest.child < -count
    points = shape.vertices[shape.triangles] - centre
    areas = area_vectors(points)
    bulge = max(facets.sag.max(), norms(arcs.bulge).max(initial=0))
    return {
        **triangle_arrays,
        **arc_arrays,
        **tile_arrays(shape, facets, arcs, forest),
        **{
            f"shape_{name}_root": np.array([root])
            for name, root in zip(("faces", "edges", "rounded", "ruled"), forest.roots, strict=True)
        },
        "shape_centre": centre,
        "shape_radius": np.array([shape.face_geometry[0, 7] if is_ball else size + bulge]),
        "shape_ball_face": np.array([0 if is_ball else -1]),
        "shape_thickness": np.array([2 * abs(dot(points[:, 0], areas).sum()) / (3 * norms(areas).sum())]),
        "shape_sag": np.array([bulge]),
        "box_centre": (low + high) / 2,
        "box_half": (high - low) / 2,
        "box_radius": norms(high - low) / 2,
        "box_axis": axis,
        "box_cone": np.column_stack([np.cos(angle), np.sin(angle)]),
        "box_lines": np.hstack([most - opposite, LINE_SAFETY * (most + opposite)]) / 2,
        "box_bulging": bulging,
        "box_child": forest.child + count * holds_arc,
        "box_holds_arc": holds_arc,
        "face_is_rounded": _convex_faces(shape, facets, size)[0].astype(int),
        "vertex_position": shape.vertices,
        "vertex_outward": corners.outward,
        "vertex_face": corners.face,
        "vertex_is_node": corners.is_node.astype(int),
        "vertex_spokes": np.cumsum(corners.spoke_counts)[:, None] - np.outer(corners.spoke_counts, [1, 0]),
        "spoke": corners.spokes,
    }


def _is_ball(shape: Shape) -> bool:
    """Whether all its faces lie on one sphere, which it fills."""
    spheres = shape.face_geometry[:, [0, 1, 2, 7]]
    return bool(
        (shape.face_kind == REVOLVED_CIRCLE).all()
        and not shape.face_geometry[:, 6].any()
        and (shape.face_sense > 0).all()
        and np.ptp(spheres, axis=0).max() <= 1e-12 * spheres[0, 3]
    )


def _face_maxima(shape: Shape, faces: Indices, values: Array) -> Array:
    maxima = np.zeros(len(shape.face_kind))
    np.maximum.at(maxima, faces, values)
    return maxima


def _convex_faces(shape: Shape, facets: Facets, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Of the faces that are convex in some direction: those that curve in the other too, and the rest."""
    greatest, least = facets.curvatures.T
    is_convex = greatest > np.maximum(RULED * facets.sharpest, LEAST_TURN / size)
    is_convex, is_twofold = (
        _face_maxima(shape, shape.triangle_face, each) > 0
        for each in (is_convex, is_convex & (abs(least) > RULED * greatest))
    )
    is_twofold = (is_twofold & (shape.face_kind != REVOLVED_LINE)) | (shape.face_kind == REVOLVED_CIRCLE)
    return is_convex & is_twofold, is_convex & ~is_twofold


def _normal_lines(shape: Shape, facets: Facets, hull: Array) -> Array:
    """The greatest components of each triangle's normals as wrenches, and those of their opposites."""
    corners = hull[:, :3] - shape.bounds.mean(axis=0)
    arms = np.concatenate([corners, (corners + np.roll(corners, -1, axis=1)) / 2], axis=1)
    normals = np.concatenate([facets.corner_normals, facets.side_normals], axis=1)
    lines = np.concatenate([cross(arms, normals), normals], axis=2)
    return np.hstack([lines.max(axis=1), -lines.min(axis=1)])


def _triangles(shape: Shape, facets: Facets, arcs: Arcs, size: float) -> tuple[Arrays, Leaves]:
    """A triangle's cell lies within three walls, which stand on its sides along the true normals."""
    corners = shape.vertices[shape.triangles]
    chords, ups = np.roll(corners, -1, axis=1) - corners, facets.side_normals.reshape(-1, 3).copy()
    one, other, _ = matched_sides(shape.triangles)
    is_inner = shape.triangle_face[one // 3] == shape.triangle_face[other // 3]
    ups[one[is_inner]] = ups[other[is_inner]] = ups[one[is_inner]] + ups[other[is_inner]]
    walls = unit(cross(chords, ups.reshape(-1, 3, 3)))

    def at_sides(values: np.ndarray) -> np.ndarray:
        """The arcs' values at the sides that they follow, and zero at the others."""
        spread = np.zeros((len(ups), *values.shape[1:]), values.dtype)
        spread[arcs.sides] = values[:, None]
        return spread.reshape(-1, 3, *values.shape[1:])

    bulges, wobbles = at_sides(BULGE_SAFETY * arcs.bulge), at_sides(SAG_SAFETY * arcs.wobble)
    is_trimmed, is_hollow = at_sides(arcs.can_touch), at_sides(~arcs.can_touch & ~arcs.is_smooth)
    on_chord = dot(walls, corners) + size * np.where(at_sides(arcs.is_smooth), _TANGENT, _SHARED)
    beyond = on_chord + np.maximum(dot(walls, bulges), 0) + wobbles

    hull = np.concatenate([corners, corners + bulges, np.roll(corners, -1, axis=1) + bulges], axis=1)
    padding, heights = facets.sag + wobbles.max(axis=1), dot(hull, facets.axis[:, None])
    offsets = np.where(is_trimmed, abs(dot(walls, bulges)) + wobbles, 0).max(axis=1)
    is_flat = shape.face_kind[shape.triangle_face] == PLANE
    slab, widest = np.where(is_flat, 0, padding), norms(bulges).max(axis=1)
    extents = np.where(is_flat[:, None], np.sqrt(np.maximum(1 - facets.axis**2, 0)), 1) * padding[:, None]
    greatest, least = facets.curvatures.T
    is_closed = (least > HUGGING * greatest) & (greatest > 0)
    is_closed |= shape.face_kind[shape.triangle_face] == REVOLVED_CIRCLE
    bulging = np.where(is_closed & (greatest > 0), np.inf, greatest + least - CONFORMING * facets.sharpest)
    extremes = np.column_stack([_normal_lines(shape, facets, hull), bulging])
    arrays = {
        "triangle_vertices": shape.triangles,
        "triangle_normal": facets.normal,
        "triangle_sag": np.where(is_flat, padding + widest, np.maximum(padding, widest)),
        "triangle_axis": facets.axis,
        "triangle_spread": facets.spread,
        "triangle_slab": np.column_stack([heights.min(axis=1) - slab, heights.max(axis=1) + slab]),
        "triangle_curvature": facets.sharpest,
        "triangle_is_closed": is_closed.astype(int),
        "triangle_sought": np.zeros((len(corners), 2), int),
        "triangle_walls": walls,
        "triangle_loose": beyond,
        "triangle_hollow": is_hollow.astype(float),
        "triangle_tight": np.where(is_trimmed, on_chord, beyond),
        "face_trim": SAG_SAFETY * _face_maxima(shape, shape.triangle_face, offsets),
    }
    return arrays, Leaves(
        hull.min(axis=1) - extents,
        hull.max(axis=1) + extents,
        facets.axis,
        facets.spread,
        extremes,
    )


def _arcs(shape: Shape, arcs: Arcs, corners: Corners) -> tuple[Arrays, Leaves]:
    """Only the arcs that can touch are kept. Each vertex is sought with one of them, and a tip with an arc
    of no length."""
    numbers = np.where(arcs.can_touch, np.cumsum(arcs.can_touch) - 1, -1)
    onward = corners.onward[arcs.can_touch]
    onward = np.where((onward >= 0) & (numbers[onward // 2] >= 0), 2 * numbers[onward // 2] + onward % 2, -1)
    arcs, tips = Arcs(*(each[arcs.can_touch] for each in arcs)), np.flatnonzero(corners.is_tip)
    count, lengths = len(arcs.ends), norms(arcs.circle[:, 1])
    arcs = Arcs(
        *(np.concatenate([each, np.zeros((len(tips), *each.shape[1:]), each.dtype)]) for each in arcs)
    )
    arcs.ends[count:], arcs.faces[count:] = tips[:, None], corners.face[tips, None]
    arcs.circle[count:, 0], arcs.normals[count:] = shape.vertices[tips], corners.outward[tips, None, None]

    order = np.argsort(np.pad(lengths, (0, len(tips))).repeat(2), kind="stable")
    owned = np.full(arcs.ends.shape, -1)
    vertices, firsts = np.unique(arcs.ends.ravel()[order], return_index=True)
    owned.flat[order[firsts]] = vertices

    def angles_from_axis(directions: Array) -> Array:
        return np.arccos(np.clip(dot(directions, axis[:, None]), -1, 1))

    axis = unit(arcs.normals[:, 1].sum(axis=1) - arcs.wings[:, 1].sum(axis=1))
    turn = 2 * np.arctan(np.sqrt(arcs.shrink))  # of the tangent, from the middle to an end
    angle = angles_from_axis(arcs.normals.reshape(-1, 6, 3)).max(axis=1) + 0.2 * turn
    at_corners = angles_from_axis(corners.outward[owned]) + corners.spread[owned]
    angle = np.maximum(angle, np.where((owned >= 0) & ~corners.is_node[owned], at_corners, 0).max(axis=1))
    ends = shape.vertices[arcs.ends]
    hull = np.concatenate([ends, ends + BULGE_SAFETY * arcs.bulge[:, None]], axis=1)
    padding = SAG_SAFETY * arcs.wobble[:, None]
    wings = arcs.wings
    arrays = {
        "arc_vertices": arcs.ends,
        "arc_own_vertices": owned,
        "arc_faces": arcs.faces,
        "arc_onward": np.concatenate([onward, np.full((len(tips), 2), -1)]),
        "arc_circle": arcs.circle,
        "arc_shrink": arcs.shrink,
        "arc_correction": arcs.correction,
        "arc_wobble": SAG_SAFETY * arcs.wobble,
        "arc_length": np.pad(lengths, (0, len(tips))),
        "arc_sag": norms(arcs.bulge) + SAG_SAFETY * arcs.wobble,
        "arc_wings": wings.transpose(0, 2, 1, 3),
        "arc_spread": 1.2 * norms(wings - wings[:, 1:2]).max(axis=(1, 2), initial=0),
        "arc_is_smooth": arcs.is_smooth.astype(int),
    }
    return arrays, Leaves(
        hull.min(axis=1) - padding,
        hull.max(axis=1) + padding,
        axis,
        angle + LEEWAY,
        np.zeros((len(axis), 13)),
    )
