"""A sequence of equilibria through time: drives, loads and switches change, and nothing has inertia."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...engine.breakpoints import Breakpoints
from ...engine.contact_statics import ContactStatics
from ...engine.continuation import BESIDE, STRADDLE_PLACES, STRADDLE_WEIGHTS, Configuration
from ...engine.events import overlap_warnings
from ...engine.failures import MOVE_LIMITS, Failure
from ...engine.layout.model_layout import DrivenFreedom
from ...engine.path_subdivision import GuardReading, read_guards
from ...engine.quasi_statics import QuasiStatics
from ...engine.solid_statics import Slots, SolidStatics
from ...engine.static_cables import StaticCables
from ...engine.switches import Switches
from ...engine.system import System
from ...model import Model
from ...model.laws.discontinuities import find_discontinuities
from ...model.notices import Notice, WarningKind
from ...results.event_log import RunLog
from ...spatial import Array
from ...units.formatting import format_quantity
from .chord_descent import ChordDescent, KnownStiffness
from .contact_settling import ContactSettling
from .static_drives import StaticDrives
from .static_servos import Servos
from .static_stops import Stops
from .trust_region import Equilibrium, TrustRegionDescent

WAYS = ("forward", "backward")
LEAST_STEPS = 32
TRIGGER_PRECISION = 1e-10  # as a share of the run, to which the time of a condition is found
LEAST_CREEP = 1e-8  # rad: a joint with friction that moves less has stayed put


class PathPoint(NamedTuple):
    time: float
    pose: Configuration
    equilibrium: Equilibrium
    row: Array
    guards: GuardReading
    stiffness: KnownStiffness | None


class EquilibriumPath:
    """Its rows are the system's, then each drive's effort forward and backward if there is friction."""

    def __init__(
        self, model: Model, system: System, end: float, slots: Slots | None, keeps_unstable: bool = False
    ) -> None:
        """`system` is that of the model `at_rest`, with the stand-ins of the `slots` for any solids."""
        self.system = system
        self.solid_points: dict[float, Array] = {}  # the loaded ones, by time
        plain = ContactStatics if system.model.contacts else QuasiStatics
        self.statics: QuasiStatics = SolidStatics(system, slots) if slots else plain(system)
        self._settling: ContactSettling | None = None
        self.log = RunLog()
        self.imbalance = 0.0
        self.depends_on_steps = bool(system.model.contacts)  # as it does once it has crept against friction
        self.two_way_drives = system.drives if any(site.friction.static for site in system.sites) else []
        self.column_count = system.columns.count + 2 * len(self.two_way_drives)
        self._switches, self.servos = Switches(system), Servos(self.statics)
        self.stops, self.cables = Stops(model, self.statics), StaticCables(self.statics)
        self._chord = ChordDescent(self.statics, self.stops)
        self._keeps_shapes = bool(system.elastic)  # until the drives turn out to bend something
        self._stays_on_top, self._end = keeps_unstable, end
        self.time_scale = Breakpoints(system, end, ()).longest_step
        self._longest = min(end / LEAST_STEPS, self.time_scale / 4)
        self.breakpoints = sorted(
            {
                *self._switches.times(),
                *(t for _, law in system.laws for t in find_discontinuities(law, end).breakpoints()),
            }
        )
        self.varies = bool(self.breakpoints) or any("time" in law.variables for _, law in system.laws)
        self._drives = StaticDrives(self.statics, end)
        self._equilibrium, self._row = Equilibrium(), np.empty(0)
        self.guards = read_guards(system)  # as they are for that row
        self._friction_columns = [
            column
            for name, (column, _) in system.channels.columns.items()
            if ".friction" in name and ".friction_limit" not in name
        ]
        self._marked = np.zeros(system.columns.count, dtype=bool)

    def start(self, furthest: float = math.inf, tick: Callable[[], None] = lambda: None) -> None:
        """Parts on contacts that creep beyond `furthest`, in rad or sizes of the mechanism, raise Failure.

        `tick` is called while they settle, now or later, and may cancel.
        """
        system, statics = self.system, self.statics
        driven = {drive.freedom for drive in system.drives}
        self.log.warnings += statics.leave_singular_pose(
            lambda: (
                [float(k in driven) for k in range(statics.count)]
                if driven
                else statics.release()[1].tolist()
            )
        )
        starts = self._drives.move_to_absolute_starts(self.log)
        self._switches.set_up()
        self._drives.engage(self._switches.active_drives(), starts)
        self._throw_switches()
        if isinstance(statics, ContactStatics):
            self._settling = ContactSettling(statics, self.log, furthest, tick)
            self.log.warnings += overlap_warnings(system)
        self._row = self._solve(0.0)
        self._check_limits()
        self._throw_switches()

    def row_at(self, time: float) -> Array:
        """Go on to a later time."""
        while True:
            self.go_to(time)
            self._check_limits()
            self._throw_switches()
            if not (self.varies and self.statics.time < time):
                break
        self.system.mark_undetermined(self._marked)
        return self._row

    def go_to(self, time: float) -> Array:
        """Go on, but only until a condition first holds or a limit is passed, and do nothing there."""
        while self.varies and self.statics.time < time and not self.is_triggered():
            start = self.save()
            self._row = self._solve(self._next_time(time))
            if self.is_triggered():
                self._find_trigger(start)
        return self._row

    def can_interpolate(self, points: list[PathPoint]) -> bool:
        """Whether poses between these are equilibria in their own right, whatever the way to them."""
        return not (
            self.depends_on_steps
            or self.system.segments
            or self.servos.integrators
            or any(point.equilibrium.stuck or point.equilibrium.is_singular for point in points)
        )

    def go_between(self, time: float, q: list[float], near: PathPoint) -> Array:
        """As `go_to`, given nearly the right coordinates, and a point of the same smooth path."""
        start = self.save()
        if time > start.time and not self.is_triggered():
            self.stops.release_all()
            with self.system.holding(shapes := self.system.elastic if self._keeps_shapes else []):
                if shapes:  # or round-off in the loops would strain them
                    self.statics.place()
                landed = self.statics.land_on(
                    Configuration(q, near.pose.pivots), partial(self._drives.distances, time)
                )
            if landed:
                self.statics.time, self._chord.known = time, near.stiffness
                self._row = self._find_equilibrium(is_between=True)
                if self.is_triggered():
                    self.restore(start)
        return self.go_to(time)

    def pressed_stops(self) -> list[tuple[str, int]]:
        """The joint and the freedom of each end stop or flank that bears a load."""
        sites = self.statics.loaded_sites() if isinstance(self.statics, ContactStatics) else []
        own = [(site.name, site.freedoms[0]) for site in sites if site.link]
        return own + [(stop.joint, stop.freedom) for stop in self.stops.pressed]

    def save(self) -> PathPoint:
        time, pose = self.statics.time, self.statics.save()
        return PathPoint(time, pose, self._equilibrium, self._row, self.guards, self._chord.known)

    def restore(self, point: PathPoint) -> None:
        """Go back, to where nothing was triggered."""
        self.statics.restore(point.pose)
        self.statics.time, _, self._equilibrium, self._row, self.guards, self._chord.known = point
        if self._settling and point.equilibrium.rest:
            self._settling.rest = point.equilibrium.rest
        self._switches.forget_condition()
        for drive in self._drives.acting:  # a lock-up has handed them to the kernels
            self.system.hold(drive.freedom)

    def _throw_switches(self) -> None:
        while thrown := self._switches.throw_due():
            self.log.events += thrown
            self.stops.release_all()
            self._drives.engage(self._switches.active_drives(), {})
            self._equilibrium = Equilibrium()
            if len(self._row):
                self._row = self._solve(self.statics.time)

    def is_triggered(self) -> bool:
        return self._switches.has_condition_fired() or bool(self.stops.passed())

    def _check_limits(self) -> None:
        if passed := self.stops.passed():
            _, k, side, limit = passed[0]
            name, unit = self.statics.name_of(k), self.statics.unit_of(k)
            if not self.statics.time and unit:
                start, end = (format_quantity(x, unit, 6) for x in (self.statics.position[k], limit))
                which = "upper" if side > 0 else "lower"
                raise Failure(
                    f"At 0 s {name} is at {start}, outside its {which} limit of {end}. {MOVE_LIMITS}"
                )
            raise Failure(
                f"At {self.statics.time:.6g} s {name} is driven past its limit. Shorten the drive's travel."
            )

    def _find_trigger(self, start: PathPoint) -> None:
        """A condition has come to hold since `start`. Go to where it first does."""
        early, late = start.time, self.statics.time
        while late - early > TRIGGER_PRECISION * self._end:
            self.restore(start)
            self._solve(middle := (early + late) / 2)
            early, late = (early, middle) if self.is_triggered() else (middle, late)
        self.restore(start)
        self._row = self._solve(late)

    def _next_time(self, goal: float) -> float:
        """Short steps, so that the output step cannot choose among equilibria."""
        now, index = self.statics.time, bisect_right(self.breakpoints, self.statics.time)
        time = min(goal, *self.breakpoints[index : index + 1], math.inf)
        return self._drives.reachable(time if time - now < 1.01 * self._longest else now + self._longest)

    def _solve(self, time: float) -> Array:
        statics, before = self.statics, self.statics.time
        distances, pose = self._drives.distances(time), statics.save()
        self.stops.release_all()
        gaps = self.cables.gaps() if any(distances.values()) else {}
        share, stuck = 0.0, self._equilibrium.stuck
        shapes = self.system.elastic if self._keeps_shapes else []
        for held in dict.fromkeys([(*shapes, *stuck), (*shapes,), (*stuck,), ()]):
            statics.restore(pose)
            with statics.system.holding(list(held)):
                if (share := statics.move_held(distances)) == 1:
                    break
            self._keeps_shapes &= held != (*shapes,)
        self.statics.time = time
        if gaps and share == 1:
            self.cables.follow(gaps)
        return self._find_equilibrium() if share == 1 else self._straddle(before, distances)

    def _straddle(self, before: float, distances: dict[int, float]) -> Array:
        """The drives cannot get there. At a change point, the row is interpolated from either side."""
        statics, time = self.statics, self.statics.time
        is_conflict, pose, left = statics.has_conflict, statics.save(), self._drives.distances(time)
        gap = {k: BESIDE * distance / self._drives.size(distances) for k, distance in distances.items()}
        if self._drives.size(left) < BESIDE:
            rows = []
            for multiple in STRADDLE_PLACES:
                self.stops.release_all()
                if (
                    statics.move_held(
                        {k: d + multiple * gap[k] for k, d in self._drives.distances(time).items()}
                    )
                    < 1
                ):
                    break
                rows.append(self._find_equilibrium())
            else:
                with np.errstate(invalid="ignore"):
                    row = STRADDLE_WEIGHTS @ np.array(rows)
                return np.where(np.isfinite(row), row, rows[2])
        statics.restore(pose)
        raise self._drives.lock_up(before, distances, is_conflict)

    def _find_equilibrium(self, is_between: bool = False) -> Array:
        statics = self.statics
        self.stops.release_all()
        rough, before = [k for site in statics.friction_sites for k in site.freedoms], statics.position
        chord = None if self._settling or self._friction_holds() else self._chord

        def descend() -> Equilibrium:
            if chord:
                return chord.run(self._stays_on_top, is_between)
            return (self._settling or TrustRegionDescent(statics, self.stops)).run(self._stays_on_top)

        equilibrium = self._equilibrium = self.servos.settle(lambda: self.cables.settle(descend))
        self.imbalance = max(self.imbalance, 0.0 if equilibrium.is_singular else equilibrium.imbalance)
        if equilibrium.is_singular:
            self.log.warn(
                Notice(
                    WarningKind.SINGULAR_EQUILIBRIUM,
                    "The equilibrium is a singular position. A pose just beside it is given, whose joint "
                    "loads mean little.",
                    "For those, hold the mechanism a little way off with a drive or a stop.",
                )
            )
        if self._settling:
            return self._row_on_contacts(self._settling)
        if equilibrium.ignores_friction:
            self.log.warn(
                "Creeping against friction did not settle, so the pose was found without the friction of the "
                "joints that slide. Friction holds that pose, and others near it."
            )
        elif not chord and (abs(statics.position - before) > LEAST_CREEP * statics.scale)[rough].any():
            self.depends_on_steps = True
            if not self.cables.taut():  # which may be what moves it
                self.log.warn(
                    "Friction does not hold the mechanism where it is. It is taken to creep, without "
                    "inertia, to the first pose that static friction holds; let go, it would run on further."
                )
        independent = self._held_while_driving(equilibrium.stuck) if statics.has_friction else []
        with statics.system.holding(independent):
            efforts = [
                self._effort(drive, sign, independent) for drive in self.two_way_drives for sign in (1, -1)
            ]
        statics.place()
        self.system.mark_undetermined()
        row = (
            statics.release()[0]
            if equilibrium.stuck or (independent and statics.has_friction and not chord)
            else statics.record()
        )
        marks, self.guards = self.system.undetermined_columns(), read_guards(self.system)
        if not equilibrium.stuck:  # how a drive shares its load with friction is what its two efforts tell
            marks[self._friction_columns] = False
        marks[self.cables.shared_columns()] = True
        self._marked |= marks
        return np.concatenate([row, efforts])

    def _friction_holds(self) -> bool:
        """Whether friction has a say in how the bodies bend.

        In a joint that the drives move it has none, as with rigid bodies: it shows in their two efforts.
        """
        statics, system = self.statics, self.system
        if not statics.has_friction:
            return False
        clusters = [system.freedoms_of(cluster) for cluster in range(len(system.topology.clusters))]
        driven = {
            k for own in clusters if any(drive.freedom in own for drive in self._drives.acting) for k in own
        }
        if not all(site.freedoms[0] in driven for site in statics.friction_sites):
            return True
        if system.elastic and not self._keeps_shapes:
            return True
        statics.place()
        return not set(statics.tangents()[0]) <= set(system.elastic)

    def _held_while_driving(self, stuck: list[int]) -> list[int]:
        """The independent freedoms. A joint that sticks only because a body can bend slides once that has."""
        statics, shapes = self.statics, []
        if stuck and self.system.elastic:
            statics.place()
            shapes = [k for k in statics.tangents()[0] if k in self.system.elastic]
            with self.system.holding(shapes):
                stuck = statics.independent_of(stuck)
        with self.system.holding(shapes + stuck):
            statics.place()
            return statics.tangents()[0] + shapes + stuck

    def _row_on_contacts(self, settling: ContactSettling) -> Array:
        acting = [drive for drive in self.two_way_drives if drive in self._drives.acting]
        self.system.mark_undetermined()
        loads = settling.loads([drive.freedom for drive in acting])
        self.guards = read_guards(self.system)
        self._marked |= self.system.undetermined_columns() | loads.undetermined
        self._marked[self.cables.shared_columns()] = True
        if isinstance(self.statics, SolidStatics):
            self.solid_points[self.statics.time] = self.statics.loaded_points(loads.forces)
        efforts = np.zeros((len(self.two_way_drives), 2))
        efforts[[drive in acting for drive in self.two_way_drives]] = np.reshape(loads.efforts, (-1, 2))
        for index, side in np.argwhere(np.isinf(efforts)):
            self.log.warn(
                f"In some poses no effort can move '{self.two_way_drives[index].name}' {WAYS[side]}, since a "
                "contact blocks it or friction jams the mechanism."
            )
        return np.concatenate([loads.row, efforts.ravel()])

    def _effort(self, drive: DrivenFreedom, sign: int, others: list[int]) -> float:
        """What it takes to start a drive moving one way, while the others stand still or follow cables."""
        if drive not in self._drives.acting:
            return 0.0
        heading = np.zeros(self.statics.count)
        heading[drive.freedom] = sign
        try:
            return float(self.cables.creep(heading, others)[self.statics.effort_columns[drive.freedom]])
        except Failure as failure:
            if not failure.is_jam:
                raise
        way = WAYS[sign < 0]
        self.log.warn(
            f"In some poses no effort can move '{drive.name}' {way}, since friction jams the mechanism."
        )
        return sign * math.inf
