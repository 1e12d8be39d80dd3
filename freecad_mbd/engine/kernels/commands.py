"""The one way into the kernels, so that they are compiled once."""

from .closure import explore, move
from .codes import ADVANCE, DECIDE, DONE, EXACT, EXPLORE, JAM, MATCH_VELOCITY, PLACE, RECORD
from .dynamics import match_velocities
from .evaluation import evaluate
from .events import a_condition_holds
from .impacts import jam
from .inertia import factor_inertia
from .integration import advance
from .modes import decide, set_up_for_choice
from .outputs import fill_output_row
from .sites import mark_stuck_freedoms
from .workspace import Workspace


def run_command(w: Workspace, command: int) -> int:
    """Do a command of codes.py at `time`, and return its outcome."""
    w.fault, solved = DONE, True
    if command == ADVANCE:
        return advance(w)
    if command == PLACE:
        solved = move(w, w.time, True) and factor_inertia(w)
    elif command == EXPLORE:
        for cluster in range(w.cluster_count):
            explore(w, cluster)
        solved = w.fault == DONE
    elif command == MATCH_VELOCITY:
        mark_stuck_freedoms(w, False)
        solved = move(w, w.time, True) and factor_inertia(w)
        if solved:
            match_velocities(w)
    elif command == DECIDE:
        solved = decide(w)
    elif command == JAM:
        solved = set_up_for_choice(w) and jam(w)
    elif command == RECORD:
        solved = evaluate(w, w.time, EXACT) and fill_output_row(w, True)
        w.fired = -1
        if solved:
            a_condition_holds(w)
    return DONE if solved else w.fault
