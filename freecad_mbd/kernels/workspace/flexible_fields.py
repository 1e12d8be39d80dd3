"""The fields of flexible bodies; see dynamics/flexible_bodies.py."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import FREEDOMS, PROBES, Fill, Size

PARTS, COORDINATES = Size("parts"), Size("elastic_coordinates")
COORDINATE_PAIRS, COORDINATE_TRIPLES = Size("coordinate_pairs"), Size("coordinate_triples")
PROBE_SHAPES = Size("probe_shapes")


class FlexibleBodies:
    """A symmetric tensor is its entries xx, yy, zz, xy, xz and yz. Constants are in the body's axes B."""

    part_count: int
    part_body: Annotated[Ints, PARTS]  # its mean axes
    part_coordinates: Annotated[Ints, PARTS + 1]
    part_pairs: Annotated[Ints, PARTS + 1]
    part_triples: Annotated[Ints, PARTS + 1]
    part_inertia: Annotated[Floats, PARTS, 6]  # undeformed
    part_damping: Annotated[Floats, PARTS]  # times the stiffness, s
    part_compliance: Annotated[Floats, PARTS]  # |y| for 1 N in its stiffest direction
    pivot_weight: Annotated[
        Floats, FREEDOMS, Fill(1.0)
    ]  # less for elastic ones, which should stay independent

    elastic_freedom: Annotated[Ints, COORDINATES]
    # J = part_inertia + 2 slope x + x curvature x:
    inertia_slope: Annotated[Floats, COORDINATES, 6]
    inertia_curvature: Annotated[Floats, COORDINATE_PAIRS, 6]
    gyroscopic_matrix: Annotated[
        Floats, COORDINATE_PAIRS, 3
    ]  # the integral of shape k x shape l over the mass
    elastic_mass: Annotated[Floats, COORDINATE_PAIRS]
    strain_matrix: Annotated[Floats, COORDINATE_PAIRS]  # a row for each x
    geometric_stiffness: Annotated[Floats, COORDINATE_TRIPLES]  # by x, x and y
    # The travel and the rate of one coordinate alone that hold half a joule:
    unit_strain_travel: Annotated[Floats, COORDINATES]
    unit_strain_rate: Annotated[Floats, COORDINATES]
    strain_travel: Annotated[Floats, COORDINATES]  # how far the material moves for a unit of each y, m

    probe_part: Annotated[Ints, PROBES, Fill(-1)]
    probe_shapes: Annotated[Ints, PROBES + 1]
    probe_shift: Annotated[Floats, PROBE_SHAPES, 3]  # for a unit of each coordinate

    inertia_gradient: Annotated[Floats, COORDINATES, 6]  # half of dJ/dx
    spin_coupling: Annotated[Floats, COORDINATES, 3]  # C, in W: the angular momentum of a unit rate
    strain_slope: Annotated[Floats, COORDINATE_PAIRS]  # dy/dx, a row for each x
    strain_load: Annotated[Floats, COORDINATES]  # y + damping dy/dt
    elastic_scratch: Annotated[Floats, COORDINATES]
    elastic_momentum: Annotated[Floats, FREEDOMS]  # M dx/dt + C' w_WB, for a vector of `basis`
    imposed_effort: Annotated[Floats, FREEDOMS]  # that, for `imposed`
    inertial_effort: Annotated[Floats, FREEDOMS]  # and for `u_dot`
    part_energy: Annotated[Floats, PARTS]  # of strain
    part_peak_energy: Annotated[Floats, PARTS]  # of strain and vibration, so far
