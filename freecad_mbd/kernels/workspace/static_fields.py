"""The fields of statics; see static_loads.py."""

from typing import Annotated

from ..array_types import Floats
from .array_shapes import CLUSTERS, FREEDOMS, POSITIONS, Size

NUDGES = Size("nudges")


class Statics:
    travel: Annotated[Floats, FREEDOMS]  # for DISPLACE
    creep_rates: Annotated[Floats, FREEDOMS]  # which friction opposes
    has_rough_joints: int

    nudge_count: int
    nudge_travel: Annotated[Floats, NUDGES, FREEDOMS]
    nudge_effort: Annotated[Floats, NUDGES, FREEDOMS]  # that holds each freedom there
    unnudged_q: Annotated[Floats, POSITIONS]
    unnudged_pivot: Annotated[Floats, CLUSTERS]
