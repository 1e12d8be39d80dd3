"""The time stepper in a run: it takes over from the smooth integrators while solids touch, and hands back."""

from __future__ import annotations

import math

import numpy as np

from ..kernels import codes
from ..kernels.time_stepping.runs import run_codes
from ..kernels.time_stepping.stepping_commands import START_STEPPING
from ..results.event_log import Event, RunLog
from ..results.result import Result
from .events import SiteModes
from .failures import Failure
from .flexible.among_solids import touch_message
from .integration import FIRST_STEP
from .result_builder import new_result
from .solid_failures import meeting_failure, stepping_failure
from .solid_layout import is_crowd, keep_drawn_overlaps, lay_out_solids
from .solid_results import add_solid_results
from .solid_verdict import judge_contacts
from .state import State
from .statistics import StatisticsRecorder
from .stepper import StepperOptions
from .stepping_arrays import FULL, make_room
from .touch_events import TouchEvents, thin_out
from .touches import Touches

# In steps in which nothing touches. It doubles whenever the smooth steps that follow are fewer than that.
FIRST_PATIENCE, MOST_PATIENCE = 8, 512
MOST_STEPS_A_CALL = 256


class TimeStepper:
    """Takes the steps of a state with solids in place of the command ADVANCE.

    While no solids touch, the smooth integrators take them, and each is searched for solids that meet. In a
    kinematic analysis nothing can give way, so that ends the run.
    """

    hands_over = True  # to the smooth integrators; the loop is tested against those with this off

    def __init__(self, state: State, log: RunLog, options: StepperOptions) -> None:
        self.system, self._state, self._log = state.system, state, log
        w = self.system.w
        self._pairs = lay_out_solids(self.system, options.tolerance)
        self.touches = Touches(self.system, self._pairs, options.kept_columns)
        self._events = TouchEvents(self.touches)
        self._site_modes: SiteModes | None = None
        self._has_looked, self._smooth_steps, self._most_steps = False, math.inf, 1
        self._meeting_time = math.inf  # to which a smooth step is taken again
        is_soft = any(contact.compliance for contact in self.touches.contacts)
        w.forbids_contact = int(state.is_kinematic and not is_soft)
        hands_over = self.hands_over and not (self.touches.reads_gaps or is_crowd(self.system))
        w.patience = FIRST_PATIENCE if hands_over else 0

    def settles(self, starting: bool) -> bool:
        """Resolve the blows and solve the loads, unless that is for the choice of modes to do."""
        w, is_first = self.system.w, not self._has_looked
        self._has_looked, self._meeting_time = True, math.inf
        if is_first and not w.is_time_stepping:
            self._log.warn(*keep_drawn_overlaps(self.system, self._pairs))
            outcome = self._run(run_codes.SEARCH_POSE)
            w.is_time_stepping = int(not w.forbids_contact and (not w.patience or outcome != codes.DONE))
        if w.is_time_stepping:
            self._site_modes = None if starting else self._site_modes or SiteModes(self.system)
            self._start(is_first)
        return bool(w.is_time_stepping)

    def _run(self, command: int) -> int:
        """Do a command, with as much room as it needs."""
        while True:
            outcome = self.system.run(command)
            if outcome == run_codes.NEEDS_TABLES:
                self.touches.make_room()
            elif outcome in FULL:
                make_room(self.system)
                if command == run_codes.ADVANCE_IN_STEPS:
                    self._start()
            else:
                return outcome

    def _start(self, is_first: bool = False) -> None:
        system, w = self.system, self.system.w
        w.is_time_stepping, w.load_step = 1, w.load_step or math.inf
        self._log_changes(self._events.of(self.touches.drain()))
        for command in (START_STEPPING, run_codes.NOTE_START):
            if (outcome := self._run(command)) != codes.DONE:
                raise stepping_failure(system, outcome, self._log)
        self._log_changes(self._events.of(self.touches.drain(), is_first), True)

    def _log_changes(self, events: list[Event], of_sites: bool = False) -> None:
        self._log.events += events
        if self.system.model.flexible and (text := touch_message(self.system.model, self.touches.found)):
            raise Failure(f"At {self.system.time:.6g} s {text}")
        if of_sites and self.system.sites:
            modes, idle = SiteModes(self.system), self._state.switches.idle_joints()
            self._log.events += [e for e in modes.events_since(self._site_modes) if e.name not in idle]
            self._site_modes = modes

    def advance(self) -> int:
        """Take steps for a moment, and return the outcome that ADVANCE would. Raises Failure."""
        if self.system.w.is_time_stepping:
            return self._advance_in_steps()
        return self._advance_smoothly() if self.system.w.watched_count else self.system.run(codes.ADVANCE)

    def _advance_in_steps(self) -> int:
        w = self.system.w
        if w.time == 0 and w.step_phase == run_codes.IDLE:
            # The energies count from after a first impact, so they were reset after the stepping had started.
            first = w.position_count + w.freedom_count
            w.projected_state[first : first + w.integral_count] = w.integrals[: w.integral_count]
        # Steps may suddenly cost far more than the last ones did, and a run must still answer soon.
        w.max_steps = self._most_steps = min(w.max_steps, 2 * self._most_steps, MOST_STEPS_A_CALL)
        outcome = self._run(run_codes.ADVANCE_IN_STEPS)
        has_ended_step = outcome in (codes.DONE, codes.EVENT, codes.BREAKPOINT, *run_codes.AFTER_A_STEP)
        self._log_changes(self._events.of(self.touches.drain()), has_ended_step)
        if outcome == run_codes.SOLIDS_PARTED:
            self._hand_back()
            return codes.BREAKPOINT
        if not (has_ended_step or outcome == codes.PAUSED):
            raise stepping_failure(self.system, outcome, self._log)
        return codes.PAUSED if outcome == run_codes.SITES_CHANGED else outcome

    def _hand_back(self) -> None:
        """The smooth integrators never write the solids' loads, so those must be zero."""
        w = self.system.w
        w.is_time_stepping = w.ends_in_event = self._smooth_steps = 0
        w.contact_wrench[:] = [0.0] * (6 * w.body_count)

    def _advance_smoothly(self) -> int:
        system, w = self.system, self.system.w
        most, steps, breakpoint_time = w.max_steps, 0, w.next_breakpoint
        w.pauses_at_steps, w.max_steps = 1, 2  # which ends one step and tries the next
        w.next_breakpoint = min(breakpoint_time, self._meeting_time)
        try:
            while (outcome := system.run(codes.ADVANCE)) == codes.STEP_PENDING:
                steps += 1
                w.max_steps = 2 if steps < most else 1
                if self._meeting_time < math.inf or self._run(run_codes.SEARCH_STEP) == codes.DONE:
                    continue
                if w.meeting_time >= breakpoint_time:  # it is for the next step to find
                    w.retry_fraction = 0.0
                    continue
                self._meeting_time = w.next_breakpoint = w.meeting_time
                if w.meeting_time == w.time:
                    w.step_taken = w.retry_fraction = 0.0
                    outcome = codes.BREAKPOINT
                    break
        finally:
            w.pauses_at_steps, w.max_steps, w.step_count, w.next_breakpoint = 0, most, steps, breakpoint_time
        self._smooth_steps += steps
        if outcome != codes.BREAKPOINT or w.time < self._meeting_time:
            return outcome
        self._take_over()
        return codes.PAUSED

    def _take_over(self) -> None:
        w = self.system.w
        if w.forbids_contact:
            raise meeting_failure(self.system, self._log)
        if self._smooth_steps < FIRST_PATIENCE:
            w.patience = min(2 * w.patience, MOST_PATIENCE)
        self._site_modes, self._meeting_time = SiteModes(self.system), math.inf
        w.step = min(w.step, FIRST_STEP)  # the search for points reaches as far as a step goes
        w.ends_in_event, self._most_steps = 0, 1
        self._start()

    def complete(self, result: Result, recorder: StatisticsRecorder | None) -> None:
        """Add the pairs of solids to a result of the run's samples, and judge it."""
        system = self.system
        self.touches.drain()
        result.model = result.model or system.model
        log = thin_out(RunLog(result.events, result.warnings), {c.name for c in self.touches.found})
        result.events, result.warnings = log.events, log.warnings
        is_finite = np.isfinite(result.table[:, : system.columns.freedom(0)]).all(axis=1)
        if not is_finite.all():
            count = int(is_finite.argmin())
            result.message = result.message or (
                f"The motion has no finite value at {result.time[count]:.6g} s. Use a finer tolerance, or "
                "give the parts that touch there play."
            )
            result.time, result.table = result.time[:count], result.table[:count]
        statistics = add_solid_results(result, self.touches, system.length)
        if recorder:
            recorder.further = statistics
        if len(result.time) and system.w.kick_count:
            judge_contacts(result, system)

    def describe(self) -> None:
        """Give the state, which must be settled, the gaps and the loaded points of its contacts."""
        state, system = self._state, self.system
        row = state.outputs
        self._run(run_codes.RECORD_TOUCHES)
        result = new_result(system, "dynamic", np.array([state.time]), row[None].copy(), RunLog())
        self.complete(result, None)
        result.solids.measure_gaps(result.table)
        state.outputs[:], state.loaded_points = result.table[0, : len(row)], result.contact_points(0)
