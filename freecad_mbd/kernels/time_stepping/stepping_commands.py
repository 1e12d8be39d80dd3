"""The entry to the time stepper. It has a build of its own, which only models with solids load."""

from ..codes import DONE, RECORD_INSTANT, STEPPING_COMMANDS
from ..workspace import Workspace
from .rattle import start_stepping, take_time_step
from .runs.approach_search import search_pose, search_step
from .runs.run_codes import ADVANCE_IN_STEPS, NOTE_START, RECORD_TOUCHES, SEARCH_POSE, SEARCH_STEP
from .runs.stepping_loop import advance_in_steps, note_start, record_instant
from .runs.touch_columns import record_touches

START_STEPPING, TAKE_TIME_STEP = range(STEPPING_COMMANDS, STEPPING_COMMANDS + 2)


def run_stepping_command(w: Workspace, command: int) -> int:
    """Do a command of codes.py, from STEPPING_COMMANDS on, and return its outcome."""
    if command == ADVANCE_IN_STEPS:
        return advance_in_steps(w)
    if command == NOTE_START:
        return note_start(w)
    if command == RECORD_INSTANT:
        return record_instant(w)
    if command == SEARCH_STEP:
        return search_step(w)
    if command == SEARCH_POSE:
        return search_pose(w)
    solved = True
    if command == RECORD_TOUCHES:
        record_touches(w, 1.0)
    elif command == START_STEPPING:
        solved = start_stepping(w)
    elif command == TAKE_TIME_STEP:
        solved = take_time_step(w, min(w.next_breakpoint, w.end_time))
    return DONE if solved else w.fault
