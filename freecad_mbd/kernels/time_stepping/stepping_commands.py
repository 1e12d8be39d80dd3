"""The entry to the time stepper. It has a build of its own, which only models with solids load."""

from ..codes import DONE
from ..workspace import Workspace


def run_stepping_command(w: Workspace, command: int) -> int:
    """Do a command of codes.py, from STEPPING_COMMANDS on, and return its outcome."""
    return DONE
