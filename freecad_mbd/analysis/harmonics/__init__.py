"""Order analysis: the harmonics of channels over one cycle of a machine."""

from .cycles import NoCycle
from .harmonic_analysis import ON_GROUND, harmonics
from .harmonic_result import Harmonics

__all__ = ["ON_GROUND", "Harmonics", "NoCycle", "harmonics"]
