"""Which pieces of a part are its matter."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ...spatial import Transform
from .. import object_tree
from ..geometry.brep import bounds, placed
from .overlaps import Placed, Sample, common_boxes
from .regions import contents_of, solids_in

Piece = tuple[Any, Transform]
# The boxes of two versions of a piece have this share of their extent in common along each axis.
_SAME_EXTENT = 2 / 3
# And either one was cut from the other, and has this share of its volume within it,
_WITHIN = 0.98
# or one is a revision of the other, and they have this share of all that they fill in common.
_SAME_VOLUME = 0.8
_RAYS = 256


def material_pieces(obj: Any, frame: Transform | None = None) -> tuple[list[Piece], list[Any]]:
    """Those that count, as `tree.pieces` gives them; and the hidden versions of shown ones, which do not.

    Any other piece counts whether it is hidden or not, unless it is reference geometry.
    """
    found = [entry for entry in object_tree.shown_pieces(obj) if not object_tree.is_reference(entry[0])]
    versions = _versions(found) if len({shown for _, _, shown in found}) > 1 else []
    kept = [
        (piece, inner if frame is None else frame @ inner)
        for index, (piece, inner, _) in enumerate(found)
        if index not in versions
    ]
    return kept, [found[index][0] for index in versions]


def pieces_of(obj: Any, frame: Transform) -> list[Piece]:
    """The pieces that give a part its shape. Reference geometry does only if it is all that there is."""
    return material_pieces(obj, frame)[0] or list(object_tree.pieces(obj, frame))


def _versions(pieces: list[tuple[Any, Transform, bool]]) -> list[int]:
    lumps = [tuple(Placed(lump, frame) for lump in contents_of(piece).lumps) for piece, frame, _ in pieces]
    shown = [own for own, piece in zip(lumps, pieces, strict=True) if own and piece[2]]
    hidden = [index for index, piece in enumerate(pieces) if lumps[index] and not piece[2]]
    boxes, versions = np.array([_box(own) for own in shown]).reshape(-1, 2, 3), []
    for index in hidden:
        box = _box(lumps[index])
        common = np.ptp(common_boxes(box, boxes), axis=1)
        alike = (common > _SAME_EXTENT * (np.ptp(boxes, axis=1) + np.ptp(box, axis=0) - common)).all(1)
        if any(_coincide(lumps[index], shown[other]) for other in np.flatnonzero(alike)):
            versions.append(index)
    return versions


def _box(lumps: tuple[Placed, ...]) -> Any:
    return bounds(np.array([lump.box for lump in lumps]))


@lru_cache(maxsize=256)
def _coincide(first: tuple[Placed, ...], second: tuple[Placed, ...]) -> bool:
    sample = Sample(_box(first + second), _RAYS)
    one, other = (np.any([sample.inside(lump) for lump in lumps], axis=0) for lumps in (first, second))
    least = min(_WITHIN * min(one.sum(), other.sum()), _SAME_VOLUME * (one | other).sum())
    return bool((one & other).sum() > least)


def solids_of(obj: Any, frame: Transform) -> list[Any]:
    """The solids of a part whose own axes are at `frame`."""
    return [
        solid
        for piece, inner in pieces_of(obj, frame)
        if object_tree.has_shape(piece)
        for solid in solids_in(placed(piece, inner))
    ]
