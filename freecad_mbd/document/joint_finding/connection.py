"""What the fits between two rigid groups of parts allow. Lengths are in m."""

from __future__ import annotations

from dataclasses import dataclass

from ...spatial import Array
from .fits import Fit
from .part_surfaces import PartSurfaces

RIGID = "rigid"
SURE, LIKELY, PLAUSIBLE, DOUBTFUL = 0.95, 0.8, 0.6, 0.3
LONG_TRAVEL = 6.0  # in radii: a pin with more room than this is a guide rod


@dataclass(frozen=True, eq=False)
class Connection:
    """`type` is RIGID or that of a joint. `fit` is the one that it is tied to."""

    type: str
    fit: Fit
    point: Array
    axis: Array
    reason: str
    confidence: float
    axis2: Array | None = None  # of a pin in a slot
    # If it may be meant to slide: the room for that, the direction, and how many ways a shoulder stops it.
    travel: float = 0.0
    slide: Array | None = None
    shoulders: int = 0
    engaged: float = 0.0  # the length from the first bearing to the last
    is_touch: bool = False  # the parts only touch, which those that rub on each other do as well
    spare: float = 0.0  # of a bearing on a longer rod or in a longer bore: the room to the nearer end
    is_keyed: bool = False
    is_tight: bool = False  # a press fit that may as well be a hinge with a slip in its sizes

    @property
    def parts(self) -> tuple[PartSurfaces, PartSurfaces]:
        return self.fit.parts

    @property
    def has_long_travel(self) -> bool:
        is_free = self.fit.kind == "pin" and not self.shoulders
        return is_free and self.travel > max(self.engaged, LONG_TRAVEL * self.fit.radius)
