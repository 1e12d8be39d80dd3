"""The fields of cables; see kinematics/cable_routes.py."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import LEGS, SEGMENTS, SITES


class Cables:
    """A leg is a straight part of a cable, and has two ends. A segment is a run of legs with one tension."""

    segment_count: int
    leg_column: int  # that of the first leg's tension
    site_segment: Annotated[Ints, SITES]

    segment_force: Annotated[Ints, SEGMENTS]  # its cable's place among the forces
    segment_legs: Annotated[Ints, SEGMENTS + 1]
    segment_site: Annotated[Ints, SEGMENTS]  # -1 in statics, where it acts as a spring
    segment_share: Annotated[Floats, SEGMENTS]  # its part of the cable's length as drawn
    segment_slips: Annotated[Ints, SEGMENTS]  # whether slack passes to it from the segment before
    segment_rest: Annotated[Floats, SEGMENTS]  # its unstretched length at time zero, and what has slipped in
    segment_gap: Annotated[Floats, SEGMENTS]  # its slack; negative if it is stretched
    segment_bias: Annotated[Floats, SEGMENTS]  # the gap's acceleration, if no body had a spatial one

    # As a spring:
    segment_stiffness: Annotated[Floats, SEGMENTS]
    segment_damping: Annotated[Floats, SEGMENTS]
    segment_preload: Annotated[
        Floats, SEGMENTS
    ]  # the multiplier that takes out an inextensible one's stretch
    segment_side: Annotated[
        Floats, SEGMENTS
    ]  # 0 if it only pulls, +1 if it also pushes, -1 if it is left out
    segment_tension: Annotated[Floats, SEGMENTS]

    leg_body: Annotated[Ints, LEGS, 2]
    leg_centre: Annotated[Floats, LEGS, 2, 3]
    leg_axis: Annotated[Floats, LEGS, 2, 3]  # about which the route runs anticlockwise
    leg_radius: Annotated[Floats, LEGS, 2]
    leg_mark: Annotated[Floats, LEGS, 2, 3]  # from the centre towards the tangent point as drawn
    leg_freedom: Annotated[Ints, LEGS, 2]  # that on which the wheel spins
    leg_gearing: Annotated[Floats, LEGS, 2]  # the wheel's turn for a unit of that freedom; 0 if it has none
    leg_wrap: Annotated[Floats, LEGS]  # the drawn wrap before it, rad; infinite unless that is on a pulley

    leg_angle: Annotated[Floats, LEGS, 2]  # of the tangent point from the mark, in whole turns too
    leg_lead: Annotated[Floats, LEGS, 2]  # that plus the wheel's spin, at the last accepted state
    leg_point: Annotated[Floats, LEGS, 2, 3]  # the tangent point, in W
    leg_direction: Annotated[Floats, LEGS, 3]
    leg_heading: Annotated[Floats, LEGS, 3]  # that at the last accepted state
    leg_length: Annotated[Floats, LEGS]
    leg_wrench: Annotated[Floats, LEGS, 2, 6]  # of a unit tension, about the body's cluster's origin
