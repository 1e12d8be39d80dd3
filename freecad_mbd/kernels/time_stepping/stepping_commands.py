"""The entry to the time stepper. It has a build of its own, which only models with solids load."""

from ..codes import DONE, STEPPING_COMMANDS
from ..workspace import Workspace
from .rattle import start_stepping, take_time_step

START_STEPPING, TAKE_TIME_STEP = range(STEPPING_COMMANDS, STEPPING_COMMANDS + 2)


def run_stepping_command(w: Workspace, command: int) -> int:
    """Do a command of codes.py, from STEPPING_COMMANDS on, and return its outcome."""
    solved = True
    if command == START_STEPPING:
        solved = start_stepping(w)
    elif command == TAKE_TIME_STEP:
        solved = take_time_step(w, min(w.next_breakpoint, w.end_time))
    return DONE if solved else w.fault
