"""From a Model to its mobility and its motion."""

from .holding import hold
from .linkage import (
    coupler_curve,
    cycle,
    dead_points,
    instant_centres,
    mechanical_advantage,
    relative_motion,
    set_joints,
    transmission_angle,
    travel_range,
)
from .mobility import mobility
from .simulation import simulate
from .statics.vibration import modes

__all__ = [
    "coupler_curve",
    "cycle",
    "dead_points",
    "hold",
    "instant_centres",
    "mechanical_advantage",
    "mobility",
    "modes",
    "relative_motion",
    "set_joints",
    "simulate",
    "transmission_angle",
    "travel_range",
]
