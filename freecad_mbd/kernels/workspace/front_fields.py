"""What is kept of the last descent of the trees of boxes of each near pair; see solids/fronts.py."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import Size
from .solid_fields import SOLIDS

# Capacities. When one is full, all is forgotten.
WATCHES, FRONT_ENTRIES = Size("watches"), Size("front_entries")
FRONTS_OF_WATCH = 7


class Fronts:
    solid_sphere: Annotated[Floats, SOLIDS, 4]  # in W: the centre and radius of all that it sweeps
    has_neighbours: int  # 0 until the next two are set; see `sweep_spheres` in solids/broad_phase.py
    solid_territory: Annotated[Floats, SOLIDS, 4]  # a sphere that holds that one
    solid_pair_next: Annotated[Ints, SOLIDS, SOLIDS]  # the next pair whose territories meet, or -1
    solid_pair_watch: Annotated[Ints, SOLIDS, SOLIDS]  # 1 more than its watch, or 0

    watch_capacity: int
    watch_count: int
    watch_pair: Annotated[Ints, WATCHES]
    watch_rotation: Annotated[Floats, WATCHES, 9]  # this and the next are of the smaller solid in the larger
    watch_centre: Annotated[Floats, WATCHES, 3]
    watch_travel: Annotated[Floats, WATCHES]  # the sum of the moves between the poses that it has seen, m
    watch_shrink: Annotated[Floats, WATCHES]  # of its cores
    watch_uncrossed: Annotated[Floats, WATCHES]  # its travel when they last did not cross

    front_entries: Annotated[Ints, WATCHES, FRONTS_OF_WATCH, 3]  # its first, its end, and the end of its room
    front_wake: Annotated[Floats, WATCHES, FRONTS_OF_WATCH]  # the least of its entries'
    front_birth: Annotated[Floats, WATCHES, FRONTS_OF_WATCH]  # the travel when it was made from the roots

    entry_capacity: int
    entry_count: int
    entry_boxes: Annotated[Ints, FRONT_ENTRIES, 2]
    entry_wake: Annotated[Floats, FRONT_ENTRIES]  # the travel at which they might touch
