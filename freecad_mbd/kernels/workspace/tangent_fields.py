"""The fields of the implicit method's closed-form Jacobian; see integrators/tangent_matrices.py."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import BODIES, CLUSTERS, FREEDOMS, Size

# Most runs never need these arrays, so each has one of these dimensions.
ONCE_ORDERED, SKYLINE, PART_ROWS = Size("once_ordered"), Size("skyline"), Size("part_rows")
TIES, TIE_PAIRS = Size("ties"), Size("tie_pairs")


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
    tangent_factors: Annotated[Floats, 4, SKYLINE, 2]  # for each system

    # The motion that is being added: the rows that take part, and its twist for a unit rate of each.
    motion_size: int
    motion_row: Annotated[Ints, ONCE_ORDERED, FREEDOMS]
    motion_place: Annotated[Ints, ONCE_ORDERED, FREEDOMS]  # the inverse of that
    motion_slope: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 6]
    motion_share: Annotated[Floats, ONCE_ORDERED, FREEDOMS]
    part_rows: Annotated[Floats, PART_ROWS, FREEDOMS, 3]

    row_values: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 2]
    row_travel: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 2]
    row_forces: Annotated[Floats, ONCE_ORDERED, FREEDOMS]  # by freedom
    tangent_rates: Annotated[Floats, ONCE_ORDERED, FREEDOMS]
    kept_accelerations: Annotated[Floats, ONCE_ORDERED, BODIES, 6]

    # See integrators/tangent_ties.py.
    tie_count: int
    tie_capacity: int
    tie_entry: Annotated[Ints, TIES]  # 3 times its site, plus its direction
    tie_rows: Annotated[Floats, TIES, FREEDOMS]
    tie_ends: Annotated[Ints, TIES + 1]  # of a skyline that is full
    tie_factors: Annotated[Floats, 4, TIE_PAIRS, 2]
    tie_residuals: Annotated[Floats, 7, TIES]  # H times the rates' residuals, for each stage
    tie_targets: Annotated[Floats, 7, TIES]  # and for each eigenvector
    tie_forces: Annotated[Floats, TIES, 2]
    untied_values: Annotated[Floats, ONCE_ORDERED, FREEDOMS, 2]
