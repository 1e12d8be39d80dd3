"""The curve that a tool follows, from a sketch or from edges."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...errors import InputError
from ...model.curves import Curve
from ..parts import Structure
from ..picks.selection import Picked, resolved
from .edge_chains import curve_of
from .outline_sources import wires_of


class LinkedCurve(Curve):
    """A Curve that remembers its picks, so that a study keeps the links in place of the edges."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and self.edges == other.edges

    def __hash__(self) -> int:
        return hash((self.edges,))

    def __reduce__(self) -> tuple[Any, ...]:
        return Curve, (self.edges,)


class PickedCurve(LinkedCurve):
    pick: Picked


def picked_curve(structure: Structure, pick: Picked) -> PickedCurve:
    """In the world, where it is drawn. It does not move with its part during a run."""
    wires = wires_of(resolved(structure, pick), np.eye(4))
    if not wires:
        raise InputError(f"'{pick[0].Label}' is no curve. Pick a sketch, a wire, or edges of a part.")
    if len(wires) > 1:
        raise InputError(
            f"The path in '{pick[0].Label}' is in {len(wires)} pieces. Join them, or pick the edges of one."
        )
    curve = PickedCurve(curve_of(*wires[0]).edges)
    vars(curve).update(pick=pick)
    return curve
