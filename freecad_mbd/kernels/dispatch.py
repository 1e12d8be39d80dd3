"""The one way into the kernels, so that they are compiled once."""

from .codes import ADVANCE, DECIDE, DONE, EXACT, EXPLORE, JAM, MATCH_VELOCITY, PAUSED, PLACE, RECORD
from .contact.impacts import jam
from .contact.stick_slip import decide, set_up_for_choice
from .contact.unilateral import mark_stuck_freedoms
from .dynamics.articulated_inertia import factor_inertia
from .dynamics.equations_of_motion import evaluate
from .dynamics.forward_dynamics import match_velocities
from .dynamics.register_machine import CHOOSING
from .integrators.event_detection import find_exit
from .integrators.law_guards import a_condition_holds, forget_signals
from .integrators.time_loop import advance
from .kinematics.loop_closure import explore, move
from .output.output_row import fill_output_row
from .output.running_statistics import add_panel, gather_from_tape, roughness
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
