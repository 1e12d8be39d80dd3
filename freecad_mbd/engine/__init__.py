"""From a Model to its mobility and its motion."""

from .mobility import mobility
from .simulation import simulate

__all__ = ["mobility", "simulate"]
