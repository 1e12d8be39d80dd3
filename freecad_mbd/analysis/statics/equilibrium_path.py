"""A row of equilibria through time: drives, loads and switches change, and nothing has inertia."""

from __future__ import annotations

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ...engine.breakpoints import Breakpoints
from ...engine.continuation import BESIDE, Configuration
from ...engine.failures import Failure, explain
from ...engine.initial_conditions import drive_starts, unreachable_start
from ...engine.path_guards import GuardReading, read_guards
from ...engine.switches import Switches
from ...engine.system import DrivenFreedom, System
from ...errors import InputError, quoted
from ...kernels import codes
from ...model import Model, Servo
from ...model.laws.discontinuities import find_discontinuities
from ...model.notices import Notice, WarningKind
from ...results.event_log import RunLog
from ...spatial import Array
from .static_loads import Balance
from .static_servos import Servos
from .static_stops import Stops
from .trust_region import REACH, Descent, Rest

LEAST_STEPS = 32


class Moment(NamedTuple):
    time: float
    pose: Configuration
    rest: Rest
    row: Array
    guards: GuardReading


def at_rest(model: Model, vibrates: bool = False) -> Model:
    """The model as statics hands it to the kernels: friction is static, and end stops are its own affair.

    A vibration has no dry friction. Otherwise a servo must not see the speed of its target.
    """
    if model.contacts:
        names = quoted(contact.name for contact in model.contacts)
        raise InputError(f"Statics cannot solve contacts ({names}). Let a dynamic run come to rest instead.")
    joints = []
    for joint in model.joints:
        changes: dict[str, object] = {"efficiency": 1.0} if vibrates and hasattr(joint, "efficiency") else {}
        if joint.friction:
            coefficient = 0.0 if vibrates else joint.friction.static
            changes["friction"] = joint.friction.replace(static=coefficient, kinetic=coefficient)
        joints.append(joint.replace(limits=None, **changes))
    forces = [f.replace(derivative=0.0) if isinstance(f, Servo) and not vibrates else f for f in model.forces]
    return model.replace(joints=joints, forces=forces)


class Sweep:
    """Its rows are the system's, then each drive's effort forward and backward if there is friction."""

    def __init__(self, model: Model, system: System, end: float, stays_on_top: bool = False) -> None:
        """`system` is that of the model `at_rest`."""
        self.system, self.w, self.balance = system, system.w, Balance(system)
        self.log = RunLog()
        self.imbalance, self.has_crept = 0.0, False
        self.two_way_drives = system.drives if system.sites else []
        self._switches, self.servos = Switches(system), Servos(self.balance)
        self.stops = Stops(model, self.balance)
        self._stays_on_top, self._end = stays_on_top, end
        self.time_scale = Breakpoints(system, end, ()).longest_step
        self._longest = min(end / LEAST_STEPS, self.time_scale / 4)
        self.marks = sorted(
            {
                *self._switches.times(),
                *(t for _, law in system.laws for t in find_discontinuities(law, end).breakpoints()),
            }
        )
        self.varies = bool(self.marks) or any("time" in law.variables for _, law in system.laws)
        self._offsets: dict[DrivenFreedom, float] = {}  # what is added to each acting drive's law
        self._rest, self._row = Rest(), np.empty(0)
        self.guards = read_guards(system)  # as they are for that row
        self._friction_columns = [
            column
            for name, (column, _) in system.channels.columns.items()
            if ".friction" in name and ".friction_limit" not in name
        ]
        self._marked = np.zeros(system.columns.count, dtype=int)

    def start(self) -> None:
        system, balance = self.system, self.balance
        driven = {drive.freedom for drive in system.drives}
        self.log.warnings += balance.leave_singular_pose(
            lambda: (
                [float(k in driven) for k in range(balance.count)]
                if driven
                else balance.release()[1].tolist()
            )
        )
        starts = self._move_to_absolute_starts()
        self._switches.set_up()
        self._engage(starts)
        self._throw_switches()
        self._row = self._solve(0.0)
        self._check_limits()
        self._throw_switches()

    def row_at(self, time: float) -> Array:
        """Go on to a later time."""
        while True:
            self.go_to(time)
            self._check_limits()
            self._throw_switches()
            if not (self.varies and self.w.time < time):
                break
        self.w.undetermined[:] = self._marked.tolist()
        return self._row

    def go_to(self, time: float) -> Array:
        """Go on, but only until a condition first holds or a limit is passed, and do nothing there."""
        while self.varies and self.w.time < time and not self.is_triggered():
            start = self.save()
            self._row = self._solve(self._next_time(time))
            if self.is_triggered():
                self._find_trigger(start)
        return self._row

    def save(self) -> Moment:
        return Moment(self.w.time, self.balance.save(), self._rest, self._row, self.guards)

    def restore(self, moment: Moment) -> None:
        """Go back, to where nothing was triggered."""
        self.balance.restore(moment.pose)
        self.w.time, self._rest, self._row, self.w.fired = moment.time, moment.rest, moment.row, -1
        self.guards = moment.guards
        for drive in self._offsets:  # a lock-up has handed them to the kernels
            self.system.hold(drive.freedom)

    def _move_to_absolute_starts(self) -> dict[int, float]:
        """Returns how far from the drawn pose each driven freedom starts."""
        w, starts = self.w, drive_starts(self.system, self.log, "Set the joint to start elsewhere.")
        if any(starts.values()):
            with self.balance.holding(list(starts)):
                self.balance.shift({k: start - w.q[k] for k, start in starts.items()})
            if any(abs(start - w.q[k]) > BESIDE * w.freedom_scale[k] for k, start in starts.items()):
                raise unreachable_start(self.system)
        return starts

    def _engage(self, starts: dict[int, float]) -> None:
        """Hold the freedoms whose drives act, and free the others."""
        system, w, active = self.system, self.w, self._switches.active_drives()
        for drive in system.drives:
            if drive in active:
                here = starts.get(drive.freedom, w.q[drive.freedom])
                self._offsets.setdefault(drive, here - float(drive.law(w.time)))
                system.hold(drive.freedom)
            elif self._offsets.pop(drive, None) is not None:
                system.free(drive.freedom)

    def _throw_switches(self) -> None:
        while thrown := self._switches.throw_due():
            self.log.events += thrown
            self.stops.let_go_of_all()
            self._engage({})
            self._rest = Rest()
            if len(self._row):
                self._row = self._solve(self.w.time)

    def is_triggered(self) -> bool:
        return self.w.fired >= 0 or bool(self.stops.passed())

    def _check_limits(self) -> None:
        if passed := self.stops.passed():
            name = self.balance.name_of(passed[0].freedom)
            raise Failure(
                f"At {self.w.time:.6g} s {name} is driven past its limit. Shorten the drive's travel."
            )

    def _find_trigger(self, start: Moment) -> None:
        """A condition has come to hold since `start`. Go to where it first does."""
        early, late = start.time, self.w.time
        while late - early > 1e-10 * self._end:
            self.restore(start)
            self._solve(middle := (early + late) / 2)
            early, late = (early, middle) if self.is_triggered() else (middle, late)
        self.restore(start)
        self._row = self._solve(late)

    def _distances(self, time: float) -> dict[int, float]:
        distances = {}
        for drive, offset in self._offsets.items():
            distance = distances[drive.freedom] = float(drive.law(time)) + offset - self.w.q[drive.freedom]
            if not math.isfinite(distance):
                self.w.time, self.w.fault_index = time, drive.freedom
                raise Failure(explain(self.system, codes.BAD_DRIVE))
        return distances

    def _size(self, distances: dict[int, float]) -> float:
        return max((abs(distance) / self.balance.scale[k] for k, distance in distances.items()), default=0.0)

    def _next_time(self, goal: float) -> float:
        """Short steps, so that the output step cannot choose among equilibria."""
        now, index = self.w.time, bisect_right(self.marks, self.w.time)
        time = min(goal, *self.marks[index : index + 1], math.inf)
        time = time if time - now < 1.01 * self._longest else now + self._longest
        while (size := self._size(self._distances(time))) > 1.01 * REACH and time - now > 1e-5 * self._end:
            time = now + (time - now) * max(REACH / size, 0.1)
        return time

    def _solve(self, time: float) -> Array:
        balance, before = self.balance, self.w.time
        distances, pose = self._distances(time), balance.save()
        self.stops.let_go_of_all()
        with balance.holding(self._rest.stuck):
            share = balance.shift(distances)
        if share < 1 and self._rest.stuck:
            balance.restore(pose)
            share = balance.shift(distances)
        self.w.time = time
        return self._observe() if share == 1 else self._straddle(before, distances)

    def _straddle(self, before: float, distances: dict[int, float]) -> Array:
        """The drives cannot get there. At a change point, the row is interpolated from either side."""
        balance, time = self.balance, self.w.time
        fault, pose, left = balance.outcome, balance.save(), self._distances(time)
        gap = {k: BESIDE * distance / self._size(distances) for k, distance in distances.items()}
        if self._size(left) < BESIDE:
            rows = []
            for multiple in (-2, -1, 1, 2):
                self.stops.let_go_of_all()
                if balance.shift({k: d + multiple * gap[k] for k, d in self._distances(time).items()}) < 1:
                    break
                rows.append(self._observe())
            else:
                with np.errstate(invalid="ignore"):
                    row = np.array([-1, 4, 4, -1]) @ np.array(rows) / 6
                return np.where(np.isfinite(row), row, rows[2])
        balance.restore(pose)
        raise self._lock_up(before, distances, codes.CONFLICT if fault == codes.CONFLICT else codes.OPEN_LOOP)

    def _lock_up(self, early: float, distances: dict[int, float], fault: int) -> Failure:
        system, w = self.system, self.w
        leader, late = max(distances, key=lambda k: abs(distances[k]) / w.freedom_scale[k]), w.time
        for _ in range(50):
            middle = (early + late) / 2
            is_beyond = self._distances(middle)[leader] * distances[leader] > 0
            early, late = (early, middle) if is_beyond else (middle, late)
        rates = np.zeros(self.balance.count)
        rates[list(distances)] = list(distances.values())
        self.balance.place(rates)
        for drive in self._offsets:  # so that the message can name them
            system.hold(drive.freedom, drive.program, 0.0, w.q[drive.freedom])
        w.time = early
        return Failure(explain(system, fault), fault)

    def _observe(self) -> Array:
        balance, w = self.balance, self.w
        self.stops.let_go_of_all()
        rubbing, before = [k for site in self.system.sites for k in site.freedoms], balance.position
        rest = self._rest = self.servos.settle(lambda: Descent(balance, self.stops).run(self._stays_on_top))
        self.imbalance = max(self.imbalance, 0.0 if rest.is_singular else rest.imbalance)
        if rest.is_singular:
            self.log.warn(
                Notice(
                    WarningKind.SINGULAR_EQUILIBRIUM,
                    "The equilibrium is a singular position. A pose just beside it is given, whose joint "
                    "loads mean little.",
                    "For those, hold the mechanism a little way off with a drive or a stop.",
                )
            )
        if rest.has_glided:
            self.log.warn(
                "Creeping against friction did not settle, so the pose was found without the friction of the "
                "joints that slide. Friction holds that pose, and others near it."
            )
        elif (abs(balance.position - before) > 1e-8 * balance.scale)[rubbing].any():
            self.has_crept = True
            self.log.warn(
                "Friction does not hold the mechanism where it is. It is taken to creep, without inertia, to "
                "the first pose that static friction holds; let go, it would run on further."
            )
        with balance.holding(rest.stuck):
            balance.place()
            independent = balance.tangents()[0] + rest.stuck
        with balance.holding(independent):
            efforts = [self._effort(drive, sign) for drive in self.two_way_drives for sign in (1, -1)]
        balance.place()
        w.undetermined[:] = [0] * len(self._marked)
        row = (
            balance.release()[0] if rest.stuck or (independent and balance.has_friction) else balance.record()
        )
        marks, self.guards = np.array(w.undetermined), read_guards(self.system)
        if not rest.stuck:  # how a drive shares its load with friction is what its two efforts tell
            marks[self._friction_columns] = 0
        self._marked |= marks
        return np.concatenate([row, efforts])

    def _effort(self, drive: DrivenFreedom, sign: int) -> float:
        """What it takes to start a drive moving one way, while the other freedoms stand still."""
        if drive not in self._offsets:
            return 0.0
        heading = np.zeros(self.balance.count)
        heading[drive.freedom] = sign
        try:
            return float(
                self.balance.record(self.balance.creeping(heading))[
                    self.balance.effort_columns[drive.freedom]
                ]
            )
        except Failure as failure:
            if failure.fault != codes.NO_FRICTION_SOLUTION:
                raise
        way = "forward" if sign > 0 else "backward"
        self.log.warn(
            f"In some poses no effort can move '{drive.name}' {way}, since friction jams the mechanism."
        )
        return sign * math.inf
