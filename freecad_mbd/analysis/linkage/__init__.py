"""Tools for the geometry of linkages."""

from .kinematic_quantities import (
    coupler_curve,
    instant_centres,
    mechanical_advantage,
    relative_motion,
    transmission_angle,
)
from .positions import cycle, dead_points, set_joints, travel_range

__all__ = [
    "coupler_curve",
    "cycle",
    "dead_points",
    "instant_centres",
    "mechanical_advantage",
    "relative_motion",
    "set_joints",
    "transmission_angle",
    "travel_range",
]
