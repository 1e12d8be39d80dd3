"""Which solids interfere during a run, and how near chosen ones come."""

from .clash_check import clashes

__all__ = ["clashes"]
