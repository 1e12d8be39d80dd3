"""The poses that a linkage can take: setting joints, ranges of travel and dead points."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...engine.cable_following import CableFollower
from ...errors import InputError, quoted
from ...model import Cable, Drive, Model
from ...model.laws import as_expression
from ...model.overrides import split_freedom
from ...model.parameters import GROUND, Number
from ...results.result import Result
from ...units.formatting import format_quantity
from ..mobility.taut_cables import taut_cables
from ..simulation import follow_drives, require_runnable
from .branch_tracing import SAME, STILL, BranchPoint, BranchTracer, Coordinate, contact_warnings
from .posed_model import carried

# A position that lies this little beyond the end of the travel is that end.
ROUNDING = 1e-9
# A joint cannot drive at its dead points, so a cycle keeps this share of its travel away from them.
MARGIN = 1e-7
# A linkage with several freedoms need never repeat its pose. After these turns it is taken to go on.
MOST_TURNS = 4
RUN_INSTEAD = "To see what a cable moves, drive the joint in a kinematic or static run."


def amount(value: float, unit: str) -> str:
    """A position as people write it."""
    return "no end" if math.isinf(value) else format_quantity(value, unit, 7, decimals=9)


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
class FullTravel:
    """What a driver's whole travel shows of the coordinates that are watched."""

    tracer: BranchTracer
    driver: Coordinate
    watched: list[Coordinate]
    keeps_free: list[Coordinate]  # these move even if they have a drive
    warnings: list[str] = field(default_factory=list)
    stopped_by: list[str] = field(default_factory=list)  # the joints whose limits end the travel
    period: float = 0.0  # the driver's turn after which all is as it was; 0 if there is none
    ranges: dict[str, list[float]] = field(default_factory=dict)
    reversals: dict[str, list[BranchPoint]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        tracer, continuation = self.tracer, self.tracer.continuation
        self.warnings = tracer.begin([self.driver])
        if cables := quoted(cable.name for cable in taut_cables(tracer.model)):
            self.warnings.append(f"Only joints guide this move, so nothing follows {cables}. {RUN_INSTEAD}")
        drawn_pose, self._start = continuation.save(), continuation.position
        for coordinate in self.watched:
            self.ranges[coordinate.name] = [self._start[coordinate.freedom]] * 2
            self.reversals[coordinate.name] = []
        self.held = tracer.other_drives([self.driver, *self.keeps_free])
        with continuation.system.holding(self.held):
            for sign in (1.0, -1.0):
                continuation.restore(drawn_pose)
                if not self.period:
                    self._trace(sign)

    def travel(self, coordinate: Coordinate) -> Travel:
        low, high = self.ranges[coordinate.name]
        return Travel(float(low), float(high), coordinate.unit)

    def _trace(self, sign: float) -> None:
        tracer, k, start = self.tracer, self.driver.freedom, self._start
        last, trends, turns = None, np.zeros(len(start)), 1
        reversed_once: set[str] = set()
        for segment in tracer.segments(k, sign):
            turned = sign * (segment.end.position[k] - start[k])
            if self.driver.unit == "rad" and turned >= turns * math.tau:
                point = segment.reaching(k, start[k] + sign * turns * math.tau)
                if self._repeats(point):
                    self.period = turns * math.tau
                turns = math.floor(turned / math.tau) + 1
            moving = np.abs(segment.end.rate / tracer.continuation.scale) > STILL * tracer.continuation.size(
                segment.end.rate
            )
            for coordinate in self.watched:
                i = coordinate.freedom
                if segment.start.rate[i] * segment.end.rate[i] < 0 and moving[i]:
                    self._note(coordinate, segment.turning(i), reverses=True)
                    reversed_once.add(coordinate.name)
                elif trends[i] * segment.end.rate[i] < 0 and moving[i]:  # exactly between two segments
                    self._note(coordinate, segment.start, reverses=True)
                    reversed_once.add(coordinate.name)
                self._note(coordinate, segment.end)
            trends = np.where(moving, segment.end.rate, trends)
            last = point if self.period else segment.end
            if self.period or (turns > MOST_TURNS and self._is_plain()):
                tracer.is_endless = True
                break
        if last and (self.period or tracer.is_endless):
            for coordinate in self.watched:
                gain = (last.position - start)[coordinate.freedom] / tracer.continuation.scale[
                    coordinate.freedom
                ]
                if self.period and abs(gain) > 1:
                    self.ranges[coordinate.name] = [-math.inf, math.inf]
                elif not self.period and abs(gain) > (math.tau if coordinate.name in reversed_once else SAME):
                    self.ranges[coordinate.name][int(gain > 0)] = math.copysign(math.inf, gain)
        elif tracer.stopped_by:
            self.stopped_by.append(tracer.stopped_by)
        else:
            here = BranchPoint(tracer.continuation.save(), tracer.continuation.position, trends, 0.0)
            self._note(self.driver, last or here, reverses=True)

    def _is_plain(self) -> bool:
        """Whether no gear, screw or limit can count the driver's turns."""
        system = self.tracer.system
        links = system.topology.clusters[system.cluster_of(self.driver.freedom)].links
        counts = [len({m.freedom for m in link.motions}) < len(link.motions) for link in links]
        return not any(counts) and not any(joint.limits for joint in self.tracer.model.joints)

    def _repeats(self, point: BranchPoint) -> bool:
        tracer, cluster_of = self.tracer, self.tracer.system.cluster_of
        own = (c for c in tracer.coordinates if cluster_of(c.freedom) == cluster_of(self.driver.freedom))
        return tracer.repeats(point.position - self._start, own)

    def _note(self, coordinate: Coordinate, point: BranchPoint, reverses: bool = False) -> None:
        position, ends = point.position[coordinate.freedom], self.ranges[coordinate.name]
        ends[:] = min(ends[0], position), max(ends[1], position)
        if reverses:
            self.reversals[coordinate.name].append(point)

    def dead_points(self, coordinate: Coordinate) -> list[dict[str, float]]:
        k, scale, kept = self.driver.freedom, self.tracer.continuation.scale, list[BranchPoint]()
        for point in sorted(self.reversals[coordinate.name], key=lambda point: point.position[k]):
            gaps = [point.position[k] - other.position[k] for other in kept]
            if all(abs(math.remainder(gap, self.period or math.inf)) > SAME * scale[k] for gap in gaps):
                kept.append(point)
        return [{c.name: float(point.position[c.freedom]) for c in self.tracer.coordinates} for point in kept]


def tracer_for(model: Model, with_cables: bool = False) -> BranchTracer:
    require_runnable(model.replace(contacts=()) if isinstance(model, Model) else model)
    return BranchTracer(model, cables=taut_cables(model) if with_cables else ())


def _full_travel(model: Model, joint: str, driver: str | None) -> tuple[FullTravel, Coordinate]:
    tracer = tracer_for(model)
    watched, moved = tracer.coordinate(joint), tracer.coordinate(joint if driver is None else driver)
    full_travel = FullTravel(tracer, moved, list(dict.fromkeys([moved, watched])), [watched])
    is_still = full_travel.travel(watched).swing <= ROUNDING * tracer.continuation.scale[watched.freedom]
    if watched != moved and is_still and taut_cables(model):
        raise InputError(f"No joints lead from '{moved.name}' to '{watched.name}'. {RUN_INSTEAD}")
    return full_travel, watched


def travel_range(model: Model, joint: str, driver: str | None = None) -> Travel:
    """How far a joint can move from this pose; with `driver`, how far it does while that joint moves."""
    full_travel, coordinate = _full_travel(model, joint, driver)
    return full_travel.travel(coordinate)


def dead_points(model: Model, joint: str, driver: str | None = None) -> list[dict[str, float]]:
    """The poses at which a joint turns back, and so cannot drive. Each gives the position of every joint.

    With `driver`, they are all those met while that joint goes through its travel.
    """
    full_travel, coordinate = _full_travel(model, joint, driver)
    return full_travel.dead_points(coordinate)


def read_position(coordinate: Coordinate, value: float | str) -> float:
    try:
        if not isinstance(value, str):
            return Number(coordinate.unit).clean(value)
        number = as_expression(value, coordinate.unit).value
        if number is None or not math.isfinite(number):
            raise InputError(f"must be a fixed value such as '30 deg' or '5 mm', not '{value}'.")
    except InputError as error:
        raise InputError(f"Joint '{coordinate.name}': the position to set {error}") from None
    return number


def _go(tracer: BranchTracer, coordinate: Coordinate, target: float) -> bool:
    continuation, k = tracer.continuation, coordinate.freedom
    sign, rounding = math.copysign(1.0, target - continuation.position[k]), ROUNDING * continuation.scale[k]
    if target != continuation.position[k]:
        for segment in tracer.segments(k, sign):
            if sign * (segment.end.position[k] - target) >= 0:
                continuation.restore(segment.reaching(k, target).pose)
                break
    return bool(abs(continuation.position[k] - target) <= rounding)


def _out_of_reach(
    tracer: BranchTracer, coordinate: Coordinate, target: float, earlier: list[str]
) -> InputError:
    continuation, k = tracer.continuation, coordinate.freedom
    because = f" The limit of '{tracer.stopped_by}' stops it." if tracer.stopped_by else ""
    ends = [continuation.position[k]]
    sign = math.copysign(1.0, ends[0] - target)
    for _ in tracer.segments(k, sign):
        pass
    ends.append(sign * math.inf if tracer.is_endless else continuation.position[k])
    travel = Travel(min(ends), max(ends), coordinate.unit)
    start = f"Joint '{coordinate.name}' cannot be set to {amount(target, coordinate.unit)}"
    start += f" while {quoted(earlier)} stand as set" if earlier else ""
    if travel.swing <= ROUNDING * continuation.scale[k]:
        remedy = "Set one joint for each freedom." if earlier else "Set a joint that can move."
        return InputError(f"{start}: it is fixed at {amount(travel.min, travel.unit)}.{because} {remedy}")
    return InputError(f"{start}: it reaches {travel}.{because} Choose a value in that range.")


def _bring_loads(tracer: BranchTracer, follower: CableFollower, done: list[Coordinate]) -> bool:
    """Let what hangs on cables follow. Other drives give way only where they must."""
    system, own = tracer.system, [coordinate.freedom for coordinate in done]
    drives = tracer.other_drives(done)
    for held in (drives, *([k for k in drives if k != freed] for freed in drives), []):
        with system.holding(own + held):
            if follower.follow():
                return True
    return False


def _cables(model: Model) -> list[Cable]:
    return [load for load in model.forces if isinstance(load, Cable)]


def _require_slack_drums_still(model: Model, turned: set[str]) -> None:
    """Only taut cables are followed, so what these bodies wind of a slack one would be lost."""
    taut = {cable.name for cable in taut_cables(model)}
    for cable in _cables(model):
        drums = (end.body for end in (cable.route[0], cable.route[-1]) if end.radius and end.body in turned)
        if cable.length and cable.name not in taut and (drum := next(drums, None)):
            raise cable.error(
                f"it is slack, so its drum on '{drum}' cannot be set to another position. Give the cable "
                "no length until the pose is set, or turn the drum with a drive."
            )


def set_joints(model: Model, positions: Mapping[str, float | str]) -> Model:
    """The model in the pose where joints have these positions: numbers in SI, or text such as "30 deg".

    The mechanism moves there on its present branch, one joint after another. Other driven joints
    stand still where they can, taut cables keep their lengths, and the rest moves as little as it can.
    """
    tracer = tracer_for(model, with_cables=True)
    if not isinstance(positions, Mapping):
        raise InputError(f"Give the positions as {{joint: value}}, not as {positions!r:.60}.")
    targets = {(c := tracer.coordinate(name)): read_position(c, value) for name, value in positions.items()}
    continuation = tracer.continuation
    drawn = continuation.position
    if all(drawn[c.freedom] == target for c, target in targets.items()):
        return model
    warnings = (*model.warnings, *tracer.begin(targets))
    follower = CableFollower(continuation, tracer.limits) if tracer.system.segments else None
    done: list[Coordinate] = []
    for coordinate, target in targets.items():
        if (
            not continuation.close()
        ):  # the last target was a change point, from which nothing more can be told
            raise InputError(f"Joint '{done[-1].name}' is set to a singular position. Set that joint last.")
        with (
            continuation.system.holding([c.freedom for c in done]),
            continuation.system.holding(tracer.other_drives([coordinate, *targets])),
        ):
            if not _go(tracer, coordinate, target):
                raise _out_of_reach(tracer, coordinate, target, [c.name for c in done])
        done.append(coordinate)
    if follower and not _bring_loads(tracer, follower, done):
        warnings += (
            f"With {quoted(c.name for c in done)} as set, the loads cannot follow their cables. They stay "
            "where they are, and the cables are fitted to them anew.",
        )
    reached = continuation.position
    reached[[c.freedom for c in targets]] = list(targets.values())
    moved, links = abs(reached - drawn) > ROUNDING * continuation.scale, tracer.system.topology.joint_links
    turning = (joint for joint in model.joints if moved[list(links[joint.name].freedoms.values())].any())
    _require_slack_drums_still(model, {body for joint in turning for body in joint.bodies} - {GROUND})
    values = {
        (name, freedom): float(reached[k])
        for name, link in links.items()
        for freedom, k in link.freedoms.items()
    }
    return carried(model.replace(warnings=warnings), tracer.moves(), values)


def cycle(model: Model, joint: str, samples: int = 361) -> Result:
    """The motion, without loads, in which a joint goes once through its travel at a steady rate in 1 s."""
    if isinstance(samples, bool) or not isinstance(samples, int | np.integer) or samples < 2:
        raise InputError(f"A cycle needs a whole number of samples, at least 2, not {samples!r:.60}.")
    full_travel, taut = _full_travel(model, joint, None)[0], {cable.name for cable in taut_cables(model)}
    if rigid := quoted(c.name for c in _cables(model) if c.name in taut and c.stiffness is None):
        raise InputError(f"A cycle follows only joints, so {rigid} would not keep its length. {RUN_INSTEAD}")
    return cycle_of(full_travel, samples)


def cycle_of(full_travel: FullTravel, samples: int) -> Result:
    tracer, driver = full_travel.tracer, full_travel.driver
    model, travel, distance = tracer.model, full_travel.travel(driver), full_travel.period
    if not distance and travel.unit == "rad" and travel[:2] == (-math.inf, math.inf):
        distance = math.tau  # no number of turns brings every part back, as with a rack or an idle spin
    if not distance:
        if math.isinf(travel.swing) or travel.swing <= ROUNDING * tracer.continuation.scale[driver.freedom]:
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
        indices = tracer.system.topology.joint_links[joint.name].freedoms
        drives = [Drive(velocity=0.0, freedom=f) for f in joint.drives if indices[f] in full_travel.held]
        drives += [Drive(velocity=distance, freedom=freedom)] if joint.name == name else []
        plain = joint.replace(friction=None, switch=None, limits=None, initial_velocity=None)
        joints.append(plain.replace(drive=tuple(drives) or None))
    bodies = [body.replace(mass=0.0, inertia=np.zeros((3, 3))) for body in model.bodies]
    bare = Model(
        name=model.name,
        bodies=tuple(bodies),
        joints=tuple(joints),
        probes=model.probes,
        warnings=tuple(contact_warnings(model)),
    )
    return follow_drives(bare, np.linspace(0.0, 1.0, samples))
