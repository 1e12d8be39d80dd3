"""What a run solved as it was asked, though that was probably not what was meant."""

from .peaks import needs_peaks
from .surprise import Surprise
from .verdict import find_surprises, surprises_at_rest

__all__ = ["Surprise", "find_surprises", "needs_peaks", "surprises_at_rest"]
