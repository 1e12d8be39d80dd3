"""Markers in the 3D view for the current study's objects, in the pose as drawn."""

from .display import hide_for, preview, refresh, set_active, show_again
from .glyphs import Glyph, element_glyphs, joint_glyphs, outline_glyphs, part_glyphs, stop_glyphs
from .highlights import Highlights
from .outline_polylines import outlines_of

__all__ = [
    "Glyph",
    "Highlights",
    "element_glyphs",
    "hide_for",
    "joint_glyphs",
    "outline_glyphs",
    "outlines_of",
    "part_glyphs",
    "preview",
    "refresh",
    "set_active",
    "show_again",
    "stop_glyphs",
]
