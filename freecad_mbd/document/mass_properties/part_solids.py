"""Which shapes in a part count towards its mass and its solids."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ...spatial import Array, Transform
from .. import object_tree
from ..geometry.brep import bounds, placed_shape
from ..session import App, Part
from .overlaps import PlacedRegion, RaySample, common_boxes
from .regions import regions_of, solids_in

Piece = tuple["App.DocumentObject", Transform]
# The boxes of two versions of a piece have this share of their extent in common along each axis.
_SAME_EXTENT = 2 / 3
# And either one was cut from the other, and has this share of its volume within it,
_WITHIN = 0.98
# or one is a revision of the other, and they have this share of all that they fill in common.
_SAME_VOLUME = 0.8
_RAYS = 256


def material_pieces(
    obj: App.DocumentObject, frame: Transform | None = None
) -> tuple[list[Piece], list[App.DocumentObject]]:
    """The leaves that count, and the hidden earlier versions of visible ones, which do not.

    Any other piece counts whether it is hidden or not, unless it is reference geometry.
    """
    found = [
        entry
        for entry in object_tree.leaves_with_visibility(obj)
        if not (object_tree.is_reference_geometry(entry[0]) or object_tree.role_of(entry[0]))
    ]
    versions = _versions(found) if len({shown for _, _, shown in found}) > 1 else []
    kept = [
        (piece, inner if frame is None else frame @ inner)
        for index, (piece, inner, _) in enumerate(found)
        if index not in versions
    ]
    return kept, [found[index][0] for index in versions]


def pieces_of(obj: App.DocumentObject, frame: Transform, role: str = object_tree.COLLIDES) -> list[Piece]:
    """The pieces that give a part its shape.

    Reference geometry, and a robot's shapes of the other role, do only if they are all that there is.
    """
    leaves = list(object_tree.leaves(obj, frame))
    in_role = [piece for piece in leaves if object_tree.role_of(piece[0]) == role]
    return material_pieces(obj, frame)[0] + in_role or leaves


def _versions(pieces: list[tuple[App.DocumentObject, Transform, bool]]) -> list[int]:
    """The indices of the hidden pieces that take up much the same space as a visible one."""
    regions = [
        tuple(PlacedRegion(region, frame) for region in regions_of(piece).regions)
        for piece, frame, _ in pieces
    ]
    shown = [own for own, piece in zip(regions, pieces, strict=True) if own and piece[2]]
    hidden = [index for index, piece in enumerate(pieces) if regions[index] and not piece[2]]
    boxes, versions = np.array([_box(own) for own in shown]).reshape(-1, 2, 3), []
    for index in hidden:
        box = _box(regions[index])
        common = np.ptp(common_boxes(box, boxes), axis=1)
        alike = (common > _SAME_EXTENT * (np.ptp(boxes, axis=1) + np.ptp(box, axis=0) - common)).all(1)
        if any(_coincide(regions[index], shown[other]) for other in np.flatnonzero(alike)):
            versions.append(index)
    return versions


def _box(regions: tuple[PlacedRegion, ...]) -> Array:
    return bounds(np.array([region.box for region in regions]))


@lru_cache(maxsize=256)
def _coincide(first: tuple[PlacedRegion, ...], second: tuple[PlacedRegion, ...]) -> bool:
    sample = RaySample(_box(first + second), _RAYS)
    one, other = (
        np.any([sample.inside(region) for region in regions], axis=0) for regions in (first, second)
    )
    least = min(_WITHIN * min(one.sum(), other.sum()), _SAME_VOLUME * (one | other).sum())
    return bool((one & other).sum() > least)


def solids_of(obj: App.DocumentObject, frame: Transform) -> list[Part.Solid]:
    """The solids of a part whose own axes are at `frame`."""
    return [
        solid
        for piece, inner in pieces_of(obj, frame)
        if object_tree.has_shape(piece)
        for solid in solids_in(placed_shape(piece, inner))
    ]
