"""How a model can move: its freedoms, its redundant constraints, and what its drives leave free."""

from .dof_count import mobility
from .drive_check import check_drives, undriven_freedoms

__all__ = ["check_drives", "mobility", "undriven_freedoms"]
