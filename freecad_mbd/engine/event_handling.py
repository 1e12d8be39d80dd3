"""What happens at an instant: switches are thrown, impacts are resolved, and the sites' modes are chosen."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..errors import InputError, quoted
from ..kernels import codes
from ..model.notices import Notice, WarningKind
from ..results.event_log import Event, EventKind, RunLog
from ..results.trajectory import BodyMotion
from ..spatial import Array
from .breakpoints import Breakpoints
from .events import SiteModes, lost_profile, overlap_warnings
from .failures import Failure, crushed_site, failure_for, record, require
from .payload_transfer import exchange_payloads
from .state import ENERGY_ERROR, State

NEVER_PARALLEL = 0.1  # planes that part within this share of the run were never parallel
MOST_JAMS = 100  # at one instant, where a jam and an impact may set each other off until they die away
RATE_JUMP = 1e-6  # a rate that changes by a smaller share of its size is continuous


class EventHandler:
    def __init__(self, state: State, end: float) -> None:
        self.state, self._system, self._switches = state, state.system, state.switches
        self.breakpoints = Breakpoints(state.system, end, state.switches.times())
        self.log = RunLog()
        # With solids: what stands in for the choice of modes while they touch, and says whether it did.
        self.settles_solids: Callable[[bool], bool] | None = None

    def handle_event(self) -> None:
        self._handle(has_velocity_jump=False)

    def handle_breakpoint(self) -> None:
        self._handle(self.breakpoints.has_velocity_jump())

    def _handle(self, has_velocity_jump: bool) -> None:
        system, w = self._system, self._system.w
        if not (has_velocity_jump or w.condition_count):
            self.breakpoints.enter_span()
            self.select_modes()
            return
        fired = w.fired if w.ends_in_event else -1
        before = record(system)
        w.fired = fired if fired >= 0 else w.fired
        self.breakpoints.enter_span()
        while (thrown := self._switches.throw_due()) or has_velocity_jump:
            self.log.events += thrown
            carried = self._carry_over_velocities(before, thrown)
            driven = [d.name for d in self._switches.active_drives() if self._has_jumped(before, d.freedom)]
            if driven:
                finding = (
                    f"The drive of {quoted(driven)} changes speed at once, which takes an infinite effort."
                )
                remedy = "That impulse is not in the results: smooth the motion to size a motor."
                self.log.warn(Notice(WarningKind.SPEED_JUMP, finding, remedy))
            self.select_modes()
            w.integrals[codes.INPUT] += carried
            gain = float(record(system)[ENERGY_ERROR] - before[ENERGY_ERROR])
            if driven or gain > 0:
                w.integrals[codes.INPUT] += gain
            else:
                w.integrals[codes.DISSIPATED] -= gain
            before, has_velocity_jump = record(system), False
        self.select_modes()

    def _has_jumped(self, row: Array, freedom: int) -> bool:
        system = self._system
        old, new = row[system.columns.freedom(freedom) + 1], system.w.u[freedom]
        return bool(abs(new - old) > RATE_JUMP * (abs(old) + abs(new) + system.w.freedom_scale[freedom]))

    def _carry_over_velocities(self, row: Array, thrown: list[Event]) -> float:
        """Keep each body's motion as nearly as the joints and drives now allow.

        Returns the energy that payloads have brought, less what they have taken away.
        """
        system, w = self._system, self._system.w
        motions = {name: BodyMotion.in_rows(row, c) for name, c in system.columns.body_columns().items()}
        twists, energy = exchange_payloads(system, motions, thrown)
        w.target_twist[6:] = np.ravel(twists).tolist()
        w.target_rate[:] = [float(row[system.columns.freedom(k) + 1]) for k in range(w.freedom_count)]
        require(system, codes.MATCH_VELOCITY)
        return energy

    def select_modes(self, starting: bool = False) -> None:
        """Resolve impacts and choose the sites' modes, and log what changed."""
        system = self._system
        if self.settles_solids and self.settles_solids(starting):
            return
        before = None if starting or not system.sites else SiteModes(system)
        for _ in range(len(system.sites) + MOST_JAMS):
            outcome = system.run(codes.SELECT_MODES)
            self._check_profiles()
            if outcome == codes.DONE and (crushed := crushed_site(system)) is not None:
                system.w.fault_index = crushed
                self.jam_or_fail(codes.BLOCKED)
            if outcome == codes.DONE:
                break
            self.log.events += [event for event in SiteModes(system).events_since(before) if event.impulse]
            self.jam_or_fail(outcome)
        else:
            raise failure_for(system, outcome)
        if system.sites and (events := list(SiteModes(system).events_since(before))):
            idle = self._switches.idle_joints()
            self.log.events += [event for event in events if event.name not in idle]

    def _check_profiles(self) -> None:
        """Nothing else that goes wrong means much if the outlines are drawn deep or cannot be followed."""
        w = self._system.w
        if w.level_count and w.time == 0:
            overlap_warnings(self._system)
        if w.level_count and (lost := lost_profile(self._system)):
            message, planes_part = lost
            raise (
                InputError(message)
                if planes_part and w.time < NEVER_PARALLEL * w.end_time
                else Failure(message)
            )

    def may_jam(self, fault: int) -> bool:
        has_modes = bool(self._system.sites) and not self._system.w.is_time_stepping
        return fault in (codes.NO_FRICTION_SOLUTION, codes.STALLED) and has_modes

    def jam_or_fail(self, fault: int) -> None:
        """Where sliding has no solution (Painlevé's paradox), an impulse stops it."""
        system, w = self._system, self._system.w
        if fault == codes.BLOCKED:
            self.log.events.append(Event(w.time, system.sites[w.fault_index].name, EventKind.BLOCKS_DRIVE))
        failure = failure_for(system, fault)
        if not self.may_jam(fault) or system.run(codes.JAM) != codes.DONE:
            raise failure
        self.log.events.append(Event(w.time, system.sites[w.fault_index].name, EventKind.JAMS))
