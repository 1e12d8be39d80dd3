"""A design as it was drawn, and how its constraints become the joints of a Model.

A reader gives an `AssemblyDescription`. Each constraint becomes a `Mate`: equations between a frame on each
of two bodies. The mates are closed by the smallest move of the bodies, a loop that cannot close is offered
a `Repair`, and the mates between two bodies are merged into the kinematic pair that they form.
"""

from .description import AssemblyDescription, DrawnConstraint, Part
from .model_builder import Assembled, assemble
from .repairs import Misfit, Repair

__all__ = ["Assembled", "AssemblyDescription", "DrawnConstraint", "Misfit", "Part", "Repair", "assemble"]
