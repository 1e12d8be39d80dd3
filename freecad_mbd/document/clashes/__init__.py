"""Which solids interfere during a run, and how near chosen ones come."""

from .check import clashes

__all__ = ["clashes"]
