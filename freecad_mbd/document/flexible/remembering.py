"""Keeping what was measured on solids until one of them changes, so that reading a study stays quick."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from ...spatial import Transform
from .. import object_tree
from ..geometry.brep import local_shape
from ..mass_properties.part_solids import pieces_of
from ..parts import Member
from ..session import Part

Found = TypeVar("Found")
_KEPT = 64
_recent: dict[Hashable, Any] = {}


class _ShapeIdentity:
    """It holds its shape, so that no other can come to lie at the same address."""

    def __init__(self, shape: Part.Shape) -> None:
        self._shape = shape

    def __hash__(self) -> int:
        return 0  # FreeCAD's own hash differs between two equal placements

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ShapeIdentity) and bool(self._shape.isPartner(other._shape))


def state_of(parts: Iterable[tuple[Member, Transform]]) -> Hashable:
    """Equal for as long as these parts have the same shapes and frames."""
    return tuple(
        (_ShapeIdentity(local_shape(piece)), tuple(inner.round(10).flat))
        for member, frame in parts
        for piece, inner in pieces_of(member.obj, frame)
        if object_tree.has_shape(piece)
    )


def remembered(state: Hashable, make: Callable[[], Found]) -> Found:
    found: Found = _recent.pop(state) if state in _recent else make()
    _recent[state] = found
    if len(_recent) > _KEPT:
        del _recent[next(iter(_recent))]
    return found
