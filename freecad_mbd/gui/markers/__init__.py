"""Markers in the 3D view for the current study's objects, in the pose as drawn."""

from .display import hide_for, preview, refresh, set_active, show_again
from .glyphs import Figure, element_figures, joint_figures, outline_figures, part_figures
from .outline_polylines import outlines_of

__all__ = [
    "Figure",
    "element_figures",
    "hide_for",
    "joint_figures",
    "outline_figures",
    "outlines_of",
    "part_figures",
    "preview",
    "refresh",
    "set_active",
    "show_again",
]
