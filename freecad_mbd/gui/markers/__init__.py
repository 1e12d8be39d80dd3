"""Markers in the 3D view for the current study's objects, in the pose as drawn."""

from .display import hide_for, preview, refresh, set_active, show_again
from .figures import Figure, element_figures, joint_figures, part_figures

__all__ = [
    "Figure",
    "element_figures",
    "hide_for",
    "joint_figures",
    "part_figures",
    "preview",
    "refresh",
    "set_active",
    "show_again",
]
