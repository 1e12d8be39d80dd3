"""A design as it was drawn, and how its constraints become the joints of a Model."""

from .description import Drawing, DrawnConstraint, Part
from .model_builder import Assembled, assemble
from .repairs import Misfit, Repair

__all__ = ["Assembled", "Drawing", "DrawnConstraint", "Misfit", "Part", "Repair", "assemble"]
