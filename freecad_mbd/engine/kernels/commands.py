"""The one way into the kernels, so that they are compiled once."""

from .closure import explore, move
from .codes import ADVANCE, DECIDE, DONE, EXACT, EXPLORE, JAM, MATCH_VELOCITY, PAUSED, PLACE, RECORD
from .dynamics import match_velocities
from .evaluation import evaluate
from .guards import a_condition_holds, forget_signals
from .impacts import jam
from .inertia import factor_inertia
from .integration import advance
from .modes import decide, set_up_for_choice
from .outputs import fill_output_row
from .programs import CHOOSING
from .scanning import find_exit
from .sites import mark_stuck_freedoms
from .statistics import add_panel, gather_from_tape, roughness
from .workspace import Workspace

# Commands for panels, after those of codes.py.
GATHER, REVISIT, JUDGE_PANEL, FIND_EXIT = range(ADVANCE + 1, ADVANCE + 5)


def run_command(w: Workspace, command: int) -> int:
    """Do a command of codes.py at `time`, and return its outcome."""
    w.fault, solved = DONE, True
    if command == ADVANCE:
        return advance(w)
    if command == REVISIT:
        return gather_from_tape(w)
    w.guard_mode = CHOOSING
    forget_signals(w)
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
    elif command == GATHER:
        add_panel(w, w.time, w.step_end - w.time)
    elif command == JUDGE_PANEL:
        return DONE if roughness(w) <= 1.0 else PAUSED
    elif command == FIND_EXIT:
        find_exit(w)
    elif command == RECORD:
        solved = evaluate(w, w.time, EXACT) and fill_output_row(w, True)
        w.fired = -1
        if solved:
            a_condition_holds(w)
    return DONE if solved else w.fault
