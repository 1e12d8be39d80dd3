"""Whether friction holds a pose, by how much, and over what range of travel."""

from .hold_analysis import hold

__all__ = ["hold"]
