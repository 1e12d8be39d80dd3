"""The entry to the queries about solids. It has a build of its own, which needs no dynamics."""

from ..codes import DONE
from ..workspace import Workspace


def run_solid_command(w: Workspace, command: int) -> int:
    """Do a command of codes.py, from SOLID_COMMANDS on, and return its outcome."""
    return DONE
