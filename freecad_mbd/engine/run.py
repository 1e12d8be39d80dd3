"""One run through time: its start, and what happens at each event."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..errors import InputError, quoted
from ..kernels import codes
from ..model.joints import Joint
from ..results.result import Event
from . import singular_start
from .breakpoints import Schedule
from .events import Modes, lost_profile, may_tilt, overlap_warnings, tilted_circle
from .failures import crushed_site, explain
from .initial_velocities import match_body_velocities
from .layout.channel_columns import BODY
from .layout.outline_overlap import require_uncrossed
from .stall_detection import Headway
from .stepper import Array, Stepper, travel
from .switches import Switchboard
from .system import System

AT_ONCE = 0.1  # planes that part within this share of the run were never parallel
ENERGY_ERROR = 4
MOST_JAMS = 100  # at one instant, where a jam and an impact may set each other off until they die away
BEYOND = 1e-9  # as a share of the time in which the mechanism moves by its size
SPEED_JUMP = "changes speed at once"
VELOCITY, SPIN = (next(i for i, (name, _) in enumerate(BODY) if name == first) for first in ("vx", "wx"))


class Failure(Exception):
    """The run cannot go on. The text is for the user."""

    def __init__(self, message: str, fault: int = codes.STALLED) -> None:
        super().__init__(message)
        self.fault = fault


class Run:
    def __init__(
        self,
        system: System,
        end: float,
        tolerance: float,
        times: Sequence[float] | Array,
        take: Callable[[int, Array], None],
    ) -> None:
        self.system, self.w = system, system.w
        self.events: list[Event] = []
        self.warnings: list[str] = []
        self.largest_load = 0.0
        self._settings = end, tolerance, times, take
        self._switches = Switchboard(system)
        self._schedule = Schedule(system, end, self._switches.times())
        self._has_circles = may_tilt(system.model)
        self._headway = Headway(system, end)

    def start(self) -> None:
        """Put the mechanism in its first state."""
        system, w = self.system, self.w
        self._leave_singular_pose()
        self._move_to_absolute_starts()
        self.stepper = Stepper(system, *self._settings)
        w.max_step = self._schedule.longest_step
        self._schedule.enter_span()
        self._switches.set_up()
        for item in self._switches.due():
            self.events.append(Event(0.0, item.name, self._switches.throw(item)))
        self.warnings += self._take_starting_velocities()
        self._decide(starting=True)
        self.warnings += overlap_warnings(system)
        require_uncrossed(system.w, system.model)
        self._throw_switches(jerked=[])
        w.integrals[codes.INPUT] = w.integrals[codes.DISSIPATED] = 0.0  # the books open after a first impact
        w.start_energy += self._record()[ENERGY_ERROR]
        w.undetermined[:] = [0] * w.column_count

    def finish(self, report: Callable[[float], None]) -> None:
        """Run to the end. `report` gets the share that is done, and may raise to stop the run."""
        w = self.w
        while (outcome := self._advance()) != codes.DONE:
            report(w.time / w.end_time)
            if self._headway.has_stalled():
                raise Failure(explain(self.system, codes.STALLED))
            if self._headway.seems_jammed() and not w.step_taken:
                outcome = codes.STALLED
            if outcome == codes.PAUSED:
                continue
            if message := self._headway.trouble_with(self.events):
                raise Failure(message)
            if outcome in (codes.EVENT, codes.BREAKPOINT):
                known = len(self.events)
                self._throw_switches(self._schedule.jerked_drives() if outcome == codes.BREAKPOINT else [])
                if outcome == codes.EVENT and len(self.events) == known:
                    w.step = self._headway.step_after_idle_event()
            else:
                self._get_past(outcome)
                self._decide()
                w.step = max(w.step, 1e-6 * w.end_time)
            w.restarts = 1

    def _get_past(self, fault: int) -> None:
        """The steps have come to the end of a way of sliding. It jams, or goes on in another way."""
        try:
            self._jam_or_fail(fault)
        except Failure:
            if not (self._may_jam(fault) and self._headway.may_try_again()):
                raise
            self._step_beyond()

    def _step_beyond(self) -> None:
        """By one tiny Euler step, since just short of that end a decision would choose the same way again."""
        w = self.w
        positions, freedoms = w.position_count, w.freedom_count
        rates = np.array(w.stages[: positions + freedoms])
        hurry = max(np.abs(rates[positions:] / w.freedom_scale[:freedoms]).max(), w.typical_acceleration)
        span = min(
            BEYOND / max(math.sqrt(hurry), 1 / w.end_time),
            0.5 * (min(w.next_breakpoint, w.end_time) - w.time),
        )
        w.q[:positions] = (w.q[:positions] + span * rates[:positions]).tolist()
        w.u[:freedoms] = (w.u[:freedoms] + span * rates[positions:]).tolist()
        w.time += float(span)

    def _advance(self) -> int:
        if self._has_circles:  # their tilt is looked at after every step
            self.w.max_steps = 1
        outcome = self.stepper.advance()
        self.largest_load = max(self.largest_load, self.w.start_load)
        if self._has_circles and (message := tilted_circle(self.system)):
            raise Failure(message)
        return outcome

    def _do(self, command: int) -> None:
        if (outcome := self.system.run(command)) != codes.DONE:
            raise Failure(explain(self.system, outcome), outcome)

    def _record(self) -> list[float]:
        self._do(codes.RECORD)
        return [float(value) for value in self.w.output_row]

    def _leave_singular_pose(self) -> None:
        system, w = self.system, self.w
        drawn, ranks = singular_start.true_ranks(system)
        singular = [cluster for cluster in range(w.cluster_count) if ranks[cluster] > drawn[cluster]]
        if not singular:
            return
        # The way to leave is given by the starting velocities, or else the drives, or else the loads.
        self._take_starting_velocities()
        wanted = [float(rate) for rate in w.u]
        system.run(codes.SELECT_MODES)
        system.run(codes.RECORD)
        for cluster in singular:
            freedoms = singular_start.freedoms_of(system, cluster)
            driven = [drive.freedom for drive in system.drives if drive.freedom in freedoms]
            if not any(wanted[k] for k in freedoms):
                for k in freedoms:
                    wanted[k] = float(k == driven[0]) if driven else float(w.u_dot[k])
        for freedom, status in enumerate(w.status):
            if status == codes.STUCK:
                system.free(freedom)
        w.u[:] = [0.0] * w.freedom_count
        for cluster in singular_start.choose_branches(system, singular, wanted):
            names = quoted(link.name for link in system.topology.clusters[cluster].links)
            self.warnings.append(
                f"The loop of {names} starts in a singular position, from which it can move in more than one "
                "way. The run takes the way nearest to its velocities, drives or loads; draw it slightly "
                "turned to choose another."
            )

    def _move_to_absolute_starts(self) -> None:
        system, w = self.system, self.w
        distances = {}
        for drive in system.drives:
            first = float(drive.law(0.0))
            if drive.absolute:
                distances[drive.freedom] = first - w.freedom_start[drive.freedom]
            elif abs(first) > 1e-12 * w.freedom_scale[drive.freedom]:
                self.warnings.append(
                    f"The drive of '{drive.name}' is {first:.6g} at time 0. A drive is travel from the drawn "
                    "pose, so that value is subtracted."
                )
        if any(abs(distance) > 1e-12 for distance in distances.values()):
            driven = {drive.freedom: distances.get(drive.freedom, 0.0) for drive in system.drives}
            if travel(system, driven)[0] != codes.DONE:
                names = quoted(drive.name for drive in system.drives if drive.absolute)
                raise InputError(
                    f"The mechanism cannot get from its drawn pose to where the motions of {names} start. "
                    "Change their values at time 0."
                )
            for freedom in driven:
                system.free(freedom)

    def _take_starting_velocities(self) -> list[str]:
        system, w = self.system, self.w
        given = {}
        for link in system.topology.joint_links.values():
            assert isinstance(link.element, Joint)
            if link.element.initial_velocity is not None:
                freedom = link.freedoms[next(iter(link.element.coordinates))]
                if w.status[freedom] != codes.HELD:
                    system.hold(freedom)
                    w.u[freedom] = given[freedom] = link.element.initial_velocity
        warnings = match_body_velocities(system, self._do)
        for freedom in given:
            system.free(freedom)
        if given:
            self._do(codes.PLACE)
            missed = [
                k for k, rate in given.items() if abs(w.u[k] - rate) > 1e-3 * max(map(abs, given.values()))
            ]
            if missed:
                names = quoted(system.topology.freedom_links[k].name for k in given)
                raise InputError(
                    f"The initial velocities of {names} do not fit each other or the joints and drives. "
                    "Give one for each freedom at most."
                )
        return warnings

    def _decide(self, starting: bool = False) -> None:
        """Resolve impacts and choose the sites' modes, and note what changed."""
        system = self.system
        before = None if starting else Modes(system)
        for _ in range(len(system.sites) + MOST_JAMS):
            outcome = system.run(codes.SELECT_MODES)
            self._check_profiles()
            if outcome == codes.DONE and (crushed := crushed_site(system)) is not None:
                system.w.fault_index = crushed
                self._jam_or_fail(codes.BLOCKED)
            if outcome == codes.DONE:
                break
            hits = [event for event in Modes(system).events_since(before) if event.impulse]
            self.events += hits
            self._jam_or_fail(outcome)
        else:
            raise Failure(explain(system, outcome), outcome)
        idle = {link.name for link in self._switches.idle_links}
        self.events += [event for event in Modes(system).events_since(before) if event.name not in idle]

    def _check_profiles(self) -> None:
        """Nothing else that goes wrong means much if the outlines are drawn deep or cannot be followed."""
        w = self.w
        if w.level_count and w.time == 0:
            overlap_warnings(self.system)
        if w.level_count and (lost := lost_profile(self.system)):
            raise InputError(lost[0]) if lost[1] and w.time < AT_ONCE * w.end_time else Failure(lost[0])

    def _may_jam(self, fault: int) -> bool:
        return fault in (codes.NO_FRICTION_SOLUTION, codes.STALLED) and bool(self.system.sites)

    def _jam_or_fail(self, fault: int) -> None:
        """Where sliding has no solution, an impulse stops it."""
        system, w = self.system, self.w
        if fault == codes.BLOCKED:
            self.events.append(Event(w.time, system.sites[w.fault_index].name, "blocks the drive"))
        message = explain(system, fault)
        if not self._may_jam(fault) or system.run(codes.JAM) != codes.DONE:
            raise Failure(message, fault)
        self.events.append(Event(w.time, system.sites[w.fault_index].name, "jams"))

    def _throw_switches(self, jerked: list[str]) -> None:
        """Handle all that happens at this instant, in which drives named `jerked` change speed at once."""
        system, w = self.system, self.w
        if not (jerked or w.condition_count):
            self._schedule.enter_span()
            self._decide()
            return
        fired = w.fired if w.ends_in_event else -1
        before = self._record()
        w.fired = fired if fired >= 0 else w.fired
        self._schedule.enter_span()
        while (due := self._switches.due()) or jerked:
            for item in due:
                self.events.append(Event(w.time, item.name, self._switches.throw(item)))
            self._carry_over_velocities(before)
            driven = [d.name for d in self._switches.active_drives() if _differ(before, system, d.freedom)]
            if driven:
                self.warnings.append(
                    f"The drive of {quoted(driven)} {SPEED_JUMP}, which takes an infinite effort. "
                    "That impulse is not in the results: smooth the motion to size a motor."
                )
            self._decide()
            after = self._record()
            self._book(after[ENERGY_ERROR] - before[ENERGY_ERROR], supplied=bool(driven))
            before, jerked = self._record(), []
        self._decide()

    def _carry_over_velocities(self, row: list[float]) -> None:
        """Keep each body's motion as nearly as the joints and drives now allow."""
        system, w = self.system, self.w
        for body, column in enumerate(system.columns.body_columns().values(), start=1):
            spin, velocity = column + SPIN, column + VELOCITY
            w.target_twist[6 * body : 6 * body + 6] = row[spin : spin + 3] + row[velocity : velocity + 3]
        w.target_rate[:] = [row[system.columns.freedom(k) + 1] for k in range(w.freedom_count)]
        self._do(codes.MATCH_VELOCITY)

    def _book(self, gain: float, supplied: bool) -> None:
        """Account for energy that a switch or an impulse added or took."""
        if supplied or gain > 0:
            self.w.integrals[codes.INPUT] += gain
        else:
            self.w.integrals[codes.DISSIPATED] -= gain


def _differ(row: list[float], system: System, freedom: int) -> bool:
    old, new = row[system.columns.freedom(freedom) + 1], system.w.u[freedom]
    return bool(abs(new - old) > 1e-6 * (abs(old) + abs(new) + system.w.freedom_scale[freedom]))
