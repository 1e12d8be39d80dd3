"""What a run solved as it was asked, though that was probably not what was meant."""

from .surprise import Surprise
from .verdict import find_surprises, surprises_at_rest

__all__ = ["Surprise", "find_surprises", "surprises_at_rest"]
