"""The one way into the kernels, so that they are compiled once."""

from .codes import ADVANCE, DONE, EXACT, JAM, MATCH_VELOCITY, PAUSED, PERTURB, PLACE, RECORD, SELECT_MODES
from .contact.unilateral import mark_stuck_freedoms
from .dynamics.forward_dynamics import match_velocities
from .dynamics.inertia_recursion import factor_inertia
from .integrators.event_detection import find_exit
from .integrators.law_guards import a_condition_holds, clear_signals
from .kinematics.branch_search import close_on_nearest_branch, step_along_perturbation
from .kinematics.cable_routes import place_cables
from .kinematics.loop_closure import solve_kinematics
from .nonsmooth.equations_of_motion import evaluate
from .nonsmooth.jams import resolve_jam
from .nonsmooth.stick_slip import select_modes, set_up_for_choice
from .output.given_forces import record_given_forces, renew_contact_points
from .output.output_row import fill_output_row
from .periods import replay_short_steps, take_period
from .register_machine import CHOOSING
from .sampling.running_statistics import accumulate_from_tape, add_panel, roughness
from .static_loads import displace_all, find_nudged_efforts, find_static_loads
from .time_loop import advance
from .workspace import Workspace

# Commands for panels, after those of codes.py.
ADD_PANEL, REPLAY_TAPE, CHECK_PANEL, FIND_EXIT = range(ADVANCE + 1, ADVANCE + 5)
# Commands for statics with contacts.
RENEW_POINTS, RECORD_GIVEN = range(FIND_EXIT + 1, FIND_EXIT + 3)
# Commands for inputs from outside.
TAKE_PERIOD, REPLAY_PERIODS = range(RECORD_GIVEN + 1, RECORD_GIVEN + 3)
# Commands for moving outside time.
DISPLACE, FIND_STATIC_LOADS, NUDGE = range(REPLAY_PERIODS + 1, REPLAY_PERIODS + 4)


def run_command(w: Workspace, command: int) -> int:
    """Do a command at `time`, and return its outcome; codes.py has both.

    | Command | What it does |
    |---|---|
    | PLACE | Closes the loops, and finds the poses, twists, articulated inertias and cables' routes |
    | PERTURB | Moves each cluster a little along `perturbation`, and finds the rank of its loops there |
    | MATCH_VELOCITY | Sets the rates that are nearest to `target_twist` and `target_rate` |
    | SELECT_MODES | Resolves impacts, and chooses which sites stick, slip, close or open |
    | JAM | Finds the impulse that ends a sliding which cannot go on |
    | RECORD | Evaluates the equations of motion, and fills `output_row` |
    | ADVANCE | Takes steps, up to an event |
    | ADD_PANEL, CHECK_PANEL | Adds `panel_rows` to the statistics; tells whether they are resolved |
    | REPLAY_TAPE | Adds the steps on the tape to the statistics |
    | FIND_EXIT | Finds where a guard first leaves its band, along a path that the engine follows |
    | RENEW_POINTS | Assigns and places the contact points |
    | RECORD_GIVEN | As RECORD, but the sites bear `site_force` as it is |
    | TAKE_PERIOD | Sets the inputs, and takes short steps towards the end of their period |
    | REPLAY_PERIODS | Takes those steps again, for their samples and statistics |
    | DISPLACE | Adds `travel` to the coordinates |
    | FIND_STATIC_LOADS | Fills `output_row` for a mechanism that creeps |
    | NUDGE | Finds the efforts of that after each of some small travels |
    """
    w.fault, solved = DONE, True
    if command == TAKE_PERIOD:
        return take_period(w)
    if command != RECORD:
        w.is_placed = 0
    if command == REPLAY_PERIODS:
        return replay_short_steps(w)
    if command == DISPLACE:
        displace_all(w)
        return DONE
    if command == ADVANCE:
        return advance(w)
    if command == REPLAY_TAPE:
        return accumulate_from_tape(w)
    w.guard_mode = CHOOSING
    clear_signals(w)
    if command == PLACE:
        solved = solve_kinematics(w, w.time, True) and factor_inertia(w)
        if w.segment_count > 0 and solved:  # it is for an evaluation to tell that a cable has lost its route
            place_cables(w, True)
    elif command == PERTURB:
        for cluster in range(w.cluster_count):
            step_along_perturbation(w, cluster)
            close_on_nearest_branch(w, cluster, False)
        solved = w.fault == DONE
    elif command == MATCH_VELOCITY:
        mark_stuck_freedoms(w, False)
        solved = solve_kinematics(w, w.time, True) and factor_inertia(w)
        if solved:
            match_velocities(w)
    elif command == SELECT_MODES:
        solved = select_modes(w)
    elif command == JAM:
        solved = set_up_for_choice(w) and resolve_jam(w)
    elif command == FIND_STATIC_LOADS:
        solved = find_static_loads(w)
    elif command == NUDGE:
        solved = find_nudged_efforts(w)
    elif command == ADD_PANEL:
        add_panel(w, w.time, w.step_end - w.time)
    elif command == CHECK_PANEL:
        return DONE if roughness(w) <= 1.0 else PAUSED
    elif command == FIND_EXIT:
        find_exit(w)
    elif w.site_count > 0 and command == RENEW_POINTS:
        solved = renew_contact_points(w)
    elif command == RECORD or command == RECORD_GIVEN:  # noqa: SIM109
        if w.site_count > 0 and command == RECORD_GIVEN:
            solved = record_given_forces(w)
        else:
            solved = evaluate(w, w.time, EXACT) and fill_output_row(w, True)
        w.fired = -1
        if solved:
            a_condition_holds(w)
    return DONE if solved else w.fault
