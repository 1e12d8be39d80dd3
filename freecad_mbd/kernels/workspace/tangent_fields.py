"""The fields of the implicit method's closed-form Jacobian; see integrators/tangent_matrices.py."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import BODIES, CLUSTERS, FREEDOMS, Size

# Most runs never need these arrays, so each has one of these dimensions.
ONCE_ORDERED, SKYLINE, PART_ROWS = Size("once_ordered"), Size("skyline"), Size("part_rows")


class Tangent:
    """A *tree* is a cluster on the ground with all that it carries."""

    has_row_order: int
    ordered_cluster: Annotated[Ints, ONCE_ORDERED, CLUSTERS]  # tree by tree, so that the skyline is low
    cluster_reach: Annotated[Ints, ONCE_ORDERED, CLUSTERS]  # the first cluster that its tree is coupled to
    cluster_row: Annotated[Ints, ONCE_ORDERED, CLUSTERS]  # its first
    freedom_cluster: Annotated[Ints, ONCE_ORDERED, FREEDOMS]
    freedom_row: Annotated[Ints, ONCE_ORDERED, FREEDOMS]  # or -1
    row_owner: Annotated[Ints, ONCE_ORDERED, FREEDOMS]  # the inverse of that
    row_ends: Annotated[Ints, ONCE_ORDERED, FREEDOMS + 1]
    skyline_rows: int
    skyline_capacity: int
    skyline_work: float  # the sum of the squares of the rows' widths

    tangent_mass: Annotated[Floats, SKYLINE]
    tangent_damping: Annotated[Floats, SKYLINE]
    tangent_stiffness: Annotated[Floats, SKYLINE]
    real_factors: Annotated[Floats, SKYLINE, 2]
    complex_factors: Annotated[Floats, SKYLINE, 2]

    # The motion that is being added: the rows that take part, and its twist for a unit rate of each.
    motion_size: int
    motion_row: Annotated[Ints, ONCE_ORDERED, FREEDOMS]
    motion_place: Annotated[Ints, ONCE_ORDERED, FREEDOMS]  # the inverse of that
    motion_slope: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 6]
    motion_share: Annotated[Floats, ONCE_ORDERED, FREEDOMS]
    part_rows: Annotated[Floats, PART_ROWS, FREEDOMS, 3]

    row_values: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 2]
    row_travel: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 2]
    tangent_rates: Annotated[Floats, ONCE_ORDERED, FREEDOMS]
    kept_accelerations: Annotated[Floats, ONCE_ORDERED, BODIES, 6]
