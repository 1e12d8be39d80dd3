"""The poses that a linkage can take: setting joints, ranges of travel and dead points."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...errors import InputError, quoted
from ...model import Drive, Model
from ...model.laws import as_expression
from ...model.overrides import split_freedom
from ...model.parameters import Number
from ...results.result import Result
from ..simulation import follow_drives, require_runnable
from .branch_tracing import STILL, Coordinate, Point, Walker
from .posed_model import carried

# A position that lies this little beyond the end of the travel is that end.
ROUNDING = 1e-9
# A joint cannot drive at its dead points, so a cycle keeps this share of its travel away from them.
MARGIN = 1e-7
# A linkage with several freedoms need never repeat its pose. After these turns it is taken to go on.
MOST_TURNS = 4


def amount(value: float, unit: str) -> str:
    """A position as people write it."""
    if math.isinf(value):
        return "no end"
    scaled, name = (math.degrees(value), "deg") if unit == "rad" else (1000 * value, "mm")
    return f"{round(scaled, 9) + 0.0:.7g} {name}"


class Travel(NamedTuple):
    """The range of a coordinate, in `unit`: rad or m. An end that does not exist is infinite."""

    min: float
    max: float
    unit: str

    @property
    def swing(self) -> float:
        return self.max - self.min

    @property
    def full_turn(self) -> bool:
        return self.unit == "rad" and self.swing >= math.tau

    def __str__(self) -> str:
        if math.isinf(self.min) and math.isinf(self.max):
            return "turns fully" if self.unit == "rad" else "slides without end"
        ends = f"from {amount(self.min, self.unit)} to {amount(self.max, self.unit)}"
        return ends if math.isinf(self.swing) else f"{ends}, a travel of {amount(self.swing, self.unit)}"


@dataclass
class Tour:
    """What a driver's whole travel shows of the coordinates that are watched."""

    walker: Walker
    driver: Coordinate
    watched: list[Coordinate]
    keeps_free: list[Coordinate]  # these move even if they have a drive
    warnings: list[str] = field(default_factory=list)
    stopped_by: list[str] = field(default_factory=list)  # the joints whose limits end the travel
    period: float = 0.0  # the driver's turn after which all is as it was; 0 if there is none
    ranges: dict[str, list[float]] = field(default_factory=dict)
    reversals: dict[str, list[Point]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        walker, continuation = self.walker, self.walker.continuation
        self.warnings = walker.begin([self.driver])
        home, self._start = continuation.save(), continuation.position
        for coordinate in self.watched:
            self.ranges[coordinate.name] = [self._start[coordinate.freedom]] * 2
            self.reversals[coordinate.name] = []
        self.held = walker.other_drives([self.driver, *self.keeps_free])
        with continuation.holding(self.held):
            for sign in (1.0, -1.0):
                continuation.restore(home)
                if not self.period:
                    self._walk(sign)

    def travel(self, coordinate: Coordinate) -> Travel:
        low, high = self.ranges[coordinate.name]
        return Travel(float(low), float(high), coordinate.unit)

    def _walk(self, sign: float) -> None:
        walker, k, start = self.walker, self.driver.freedom, self._start
        last, trends, turns = None, np.zeros(len(start)), 1
        reversed_once: set[str] = set()
        for stride in walker.strides(k, sign):
            turned = sign * (stride.end.position[k] - start[k])
            if self.driver.unit == "rad" and turned >= turns * math.tau:
                point = stride.reaching(k, start[k] + sign * turns * math.tau)
                if self._is_home(point):
                    self.period = turns * math.tau
                turns = math.floor(turned / math.tau) + 1
            moving = np.abs(stride.end.rate / walker.continuation.scale) > STILL * walker.continuation.size(
                stride.end.rate
            )
            for coordinate in self.watched:
                i = coordinate.freedom
                if stride.start.rate[i] * stride.end.rate[i] < 0 and moving[i]:
                    self._note(coordinate, stride.turning(i), reverses=True)
                    reversed_once.add(coordinate.name)
                elif trends[i] * stride.end.rate[i] < 0 and moving[i]:  # exactly between two strides
                    self._note(coordinate, stride.start, reverses=True)
                    reversed_once.add(coordinate.name)
                self._note(coordinate, stride.end)
            trends = np.where(moving, stride.end.rate, trends)
            last = point if self.period else stride.end
            if self.period or (turns > MOST_TURNS and self._is_plain()):
                walker.is_endless = True
                break
        if last and (self.period or walker.is_endless):
            for coordinate in self.watched:
                gain = (last.position - start)[coordinate.freedom] / walker.continuation.scale[
                    coordinate.freedom
                ]
                if self.period and abs(gain) > 1:
                    self.ranges[coordinate.name] = [-math.inf, math.inf]
                elif not self.period and abs(gain) > (math.tau if coordinate.name in reversed_once else 1e-6):
                    self.ranges[coordinate.name][int(gain > 0)] = math.copysign(math.inf, gain)
        elif walker.stopped_by:
            self.stopped_by.append(walker.stopped_by)
        else:
            here = Point(walker.continuation.save(), walker.continuation.position, trends, 0.0)
            self._note(self.driver, last or here, reverses=True)

    def _is_plain(self) -> bool:
        """Whether no gear, screw or limit can count the driver's turns."""
        system = self.walker.system
        links = system.topology.clusters[system.cluster_of(self.driver.freedom)].links
        counts = [len({m.freedom for m in link.motions}) < len(link.motions) for link in links]
        return not any(counts) and not any(joint.limits for joint in self.walker.model.joints)

    def _is_home(self, point: Point) -> bool:
        walker, gains = self.walker, point.position - self._start
        cluster = walker.system.cluster_of(self.driver.freedom)
        for coordinate in walker.coordinates:
            gain = gains[coordinate.freedom] / walker.continuation.scale[coordinate.freedom]
            joint = walker.system.topology.freedom_links[coordinate.freedom]
            stops = walker.model.joint(joint.name).stops
            # Only a plain turn repeats itself: a screw advances, and a limit comes nearer.
            if coordinate.unit == "rad" and not stops and not hasattr(joint.element, "lead"):
                gain = math.remainder(gain, math.tau)
            if walker.system.cluster_of(coordinate.freedom) == cluster and abs(gain) > 1e-6:
                return False
        return True

    def _note(self, coordinate: Coordinate, point: Point, reverses: bool = False) -> None:
        position, ends = point.position[coordinate.freedom], self.ranges[coordinate.name]
        ends[:] = min(ends[0], position), max(ends[1], position)
        if reverses:
            self.reversals[coordinate.name].append(point)

    def dead_points(self, coordinate: Coordinate) -> list[dict[str, float]]:
        k, scale, kept = self.driver.freedom, self.walker.continuation.scale, list[Point]()
        for point in sorted(self.reversals[coordinate.name], key=lambda point: point.position[k]):
            gaps = [point.position[k] - other.position[k] for other in kept]
            if all(abs(math.remainder(gap, self.period or math.inf)) > 1e-6 * scale[k] for gap in gaps):
                kept.append(point)
        return [{c.name: float(point.position[c.freedom]) for c in self.walker.coordinates} for point in kept]


def walker_for(model: Model) -> Walker:
    require_runnable(model.replace(contacts=()) if isinstance(model, Model) else model)
    return Walker(model)


def _tour(model: Model, joint: str, driver: str | None) -> tuple[Tour, Coordinate]:
    walker = walker_for(model)
    watched, moved = walker.coordinate(joint), walker.coordinate(joint if driver is None else driver)
    return Tour(walker, moved, list(dict.fromkeys([moved, watched])), [watched]), watched


def travel_range(model: Model, joint: str, driver: str | None = None) -> Travel:
    """How far a joint can move from this pose; with `driver`, how far it does while that joint moves."""
    tour, coordinate = _tour(model, joint, driver)
    return tour.travel(coordinate)


def dead_points(model: Model, joint: str, driver: str | None = None) -> list[dict[str, float]]:
    """The poses at which a joint turns back, and so cannot drive. Each gives the position of every joint.

    With `driver`, they are all those met while that joint goes through its travel.
    """
    tour, coordinate = _tour(model, joint, driver)
    return tour.dead_points(coordinate)


def _position(coordinate: Coordinate, value: float | str) -> float:
    try:
        if not isinstance(value, str):
            return Number(coordinate.unit).clean(value)
        number = as_expression(value, coordinate.unit).value
        if number is None or not math.isfinite(number):
            raise InputError(f"must be a fixed value such as '30 deg' or '5 mm', not '{value}'.")
    except InputError as error:
        raise InputError(f"Joint '{coordinate.name}': the position to set {error}") from None
    return number


def _go(walker: Walker, coordinate: Coordinate, target: float) -> bool:
    continuation, k = walker.continuation, coordinate.freedom
    sign, rounding = math.copysign(1.0, target - continuation.position[k]), ROUNDING * continuation.scale[k]
    if target != continuation.position[k]:
        for stride in walker.strides(k, sign):
            if sign * (stride.end.position[k] - target) >= 0:
                continuation.restore(stride.reaching(k, target).pose)
                break
    return bool(abs(continuation.position[k] - target) <= rounding)


def _out_of_reach(walker: Walker, coordinate: Coordinate, target: float, earlier: list[str]) -> InputError:
    continuation, k = walker.continuation, coordinate.freedom
    because = f" The limit of '{walker.stopped_by}' stops it." if walker.stopped_by else ""
    ends = [continuation.position[k]]
    sign = math.copysign(1.0, ends[0] - target)
    for _ in walker.strides(k, sign):
        pass
    ends.append(sign * math.inf if walker.is_endless else continuation.position[k])
    travel = Travel(min(ends), max(ends), coordinate.unit)
    start = f"Joint '{coordinate.name}' cannot be set to {amount(target, coordinate.unit)}"
    start += f" while {quoted(earlier)} stand as set" if earlier else ""
    if travel.swing <= ROUNDING * continuation.scale[k]:
        remedy = "Set one joint for each freedom." if earlier else "Set a joint that can move."
        return InputError(f"{start}: it is fixed at {amount(travel.min, travel.unit)}.{because} {remedy}")
    return InputError(f"{start}: it reaches {travel}.{because} Choose a value in that range.")


def set_joints(model: Model, positions: Mapping[str, float | str]) -> Model:
    """The model in the pose where joints have these positions: numbers in SI, or text such as "30 deg".

    The mechanism moves there on its present branch, one joint after another. Other driven joints
    stand still where they can, and the rest moves as little as it can.
    """
    walker = walker_for(model)
    if not isinstance(positions, Mapping):
        raise InputError(f"Give the positions as {{joint: value}}, not as {positions!r:.60}.")
    targets = {(c := walker.coordinate(name)): _position(c, value) for name, value in positions.items()}
    continuation = walker.continuation
    if all(continuation.position[c.freedom] == target for c, target in targets.items()):
        return model
    warnings = (*model.warnings, *walker.begin(targets))
    done: list[Coordinate] = []
    for coordinate, target in targets.items():
        if (
            not continuation.close()
        ):  # the last target was a change point, from which nothing more can be told
            raise InputError(f"Joint '{done[-1].name}' is set to a singular position. Set that joint last.")
        with (
            continuation.holding([c.freedom for c in done]),
            continuation.holding(walker.other_drives([coordinate, *targets])),
        ):
            if not _go(walker, coordinate, target):
                raise _out_of_reach(walker, coordinate, target, [c.name for c in done])
        done.append(coordinate)
    reached = continuation.position
    reached[[c.freedom for c in targets]] = list(targets.values())
    values = {
        (name, freedom): float(reached[k])
        for name, link in walker.system.topology.joint_links.items()
        for freedom, k in link.freedoms.items()
    }
    return carried(model.replace(warnings=warnings), walker.moves(), values)


def cycle(model: Model, joint: str, samples: int = 361) -> Result:
    """The motion, without loads, in which a joint goes once through its travel at a steady rate in 1 s."""
    if isinstance(samples, bool) or not isinstance(samples, int | np.integer) or samples < 2:
        raise InputError(f"A cycle needs a whole number of samples, at least 2, not {samples!r:.60}.")
    return cycle_of(_tour(model, joint, None)[0], samples)


def cycle_of(tour: Tour, samples: int) -> Result:
    walker, driver = tour.walker, tour.driver
    model, travel, distance = walker.model, tour.travel(driver), tour.period
    if not distance and travel.unit == "rad" and travel[:2] == (-math.inf, math.inf):
        distance = math.tau  # no number of turns brings every part back, as with a rack or an idle spin
    if not distance:
        if math.isinf(travel.swing) or travel.swing <= ROUNDING * walker.continuation.scale[driver.freedom]:
            problem = (
                "has no end to its travel. Give it limits"
                if travel.swing > 1
                else "cannot move. Choose another"
            )
            raise InputError(f"Joint '{driver.name}' {problem}.")
        distance = (1 - 2 * MARGIN) * travel.swing
        model = set_joints(model, {driver.name: travel.min + MARGIN * travel.swing})
    name, freedom = split_freedom(model, driver.name)
    joints = []
    for joint in model.joints:
        indices = walker.system.topology.joint_links[joint.name].freedoms
        drives = [Drive(velocity=0.0, freedom=f) for f in joint.drives if indices[f] in tour.held]
        drives += [Drive(velocity=distance, freedom=freedom)] if joint.name == name else []
        plain = joint.replace(friction=None, switch=None, limits=None, initial_velocity=None)
        joints.append(plain.replace(drive=tuple(drives) or None))
    bodies = [body.replace(mass=0.0, inertia=np.zeros((3, 3))) for body in model.bodies]
    bare = Model(name=model.name, bodies=tuple(bodies), joints=tuple(joints), probes=model.probes)
    return follow_drives(bare, np.linspace(0.0, 1.0, samples))
