"""The one way into the kernels, so that they are compiled once."""

from .closure import explore, move
from .codes import ADVANCE, DECIDE, DONE, EXPLORE, JAM, MATCH_VELOCITY, PLACE, RECORD
from .dynamics import match_velocities
from .evaluation import decide, evaluate, mark_stuck_freedoms, set_up_equations
from .events import a_condition_holds
from .friction import jam
from .inertia import factor_inertia
from .integration import advance
from .outputs import fill_output_row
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
        mark_stuck_freedoms(w, False)
        solved = set_up_equations(w, w.time, True) and jam(w)
    elif command == RECORD:
        solved = evaluate(w, w.time) and fill_output_row(w, True)
        w.fired = -1
        if solved:
            a_condition_holds(w)
    return DONE if solved else w.fault
