"""The positions of a joint at which a mechanism stays put, found by letting go along its travel."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...engine.failures import Failure
from ...engine.path_subdivision import panels
from ...engine.release import Outcome, Release
from ...engine.solid_statics import Slots, with_room
from ...errors import InputError, SolveError
from ...model import Model, TorsionSpring
from ...model.forces import JointLoad
from ...model.laws.periods import parts_in, turns_to_repeat
from ...model.overrides import split_freedom
from ...spatial import Array
from ..linkage.branch_tracing import INDEPENDENT, SAME, STILL, BranchPoint, BranchTracer, Coordinate, Segment
from ..mobility import undriven_freedoms
from .contact_tracing import BEARING, ContactTracer
from .hold_result import ALL, HoldingRange, Interval

# Sizes of moves, in rad or as shares of the mechanism's size: between trials, and of the doubt in an end.
SPACING, LEAST_SPACING = 0.035, 1e-3
PRECISION = 1e-8
# An interval that is no wider is one position, widened by what counts as balanced.
POINT_WIDTH, FRICTIONLESS_POINT_WIDTH = 2e-6, 1e-4
MOST_TRIALS_A_SLIDE = 12  # in one segment; those of a plain slide double in length
FAR = 10.0  # a segment this long gets one trial
MOST_TRIALS_TO_A_LIMIT = 500
MOST_TRIALS = 4000  # each way; the range tells how far they got
# Trials spread out while the loads change by less than this share from one to the next.
STEADY = 0.02
HOLDS, UNKNOWN = 0, 2  # or +1 and -1, for the way that it slips along the trace
BALANCE = 1e-4  # an acceleration that has fallen to this share of the recent ones passes through zero
FAR_AWAY = 1e3  # times the mechanism's size: what holds or slips up to there does so without end
NOTHING_FREE = "There is no range of travel: the joints and drives leave nothing free."
NO_JOINT = "There is no range of travel: no joint's position measures its motion."


class NoRange(Exception):
    """The text tells the user why there is none."""


class Sample(NamedTuple):
    position: float
    state: int


def check_joint(model: Model, name: str) -> None:
    """Raise an InputError unless this names a coordinate."""
    joint, freedom = split_freedom(model, name)
    model.joint(joint).freedom_named(freedom, "range")


def _only_freedom(release: Release, tracer: BranchTracer) -> str:
    tracer.continuation.place()
    if not tracer.continuation.tangents()[0]:
        raise NoRange(NOTHING_FREE)
    freedoms = undriven_freedoms(release.model)
    if len(freedoms) > 1:
        raise NoRange(f"It has {len(freedoms)} freedoms. Name a joint for the range over which it holds.")
    if not (freedoms and freedoms[0].joint and freedoms[0].coordinate):
        raise NoRange(NO_JOINT)
    joint = release.model.joint(freedoms[0].joint)
    return joint.name if len(joint.coordinates) == 1 else f"{joint.name}.{freedoms[0].coordinate}"


class RangeSearch:
    def __init__(
        self, release: Release, tracer: BranchTracer, coordinate: Coordinate, tick: Callable[[], None]
    ) -> None:
        self._release, self._tracer, self._coordinate, self._tick = release, tracer, coordinate, tick
        self._k, self._start = coordinate.freedom, tracer.continuation.position
        joint, freedom = split_freedom(release.model, coordinate.name)
        self._limits = release.model.joint(joint).stops.get(
            release.model.joint(joint).freedom_named(freedom, "")
        )
        self._accelerations: list[float] = []  # the greatest acceleration in each trial that moved
        self._loads: list[Array] = []  # in the last trial
        self._spread, self._trials, self.repeats = 1.0, 0, False

    def _state(self, point: BranchPoint) -> int:
        self._tick()
        self._trials += 1
        release = self._release
        try:
            trial = release.let_go(release.coefficients, point.pose)
            rates = release.accelerations()
            self._loads = [rates * (not trial.is_balanced), *release.site_loads()]
            if trial.holds or (trial.is_balanced and release.needs_no_friction(point.pose)):
                return HOLDS
        except SolveError:  # as where a spring has no length, or the pose is singular
            return UNKNOWN
        if trial.outcome is Outcome.JAMS:
            return UNKNOWN
        self._accelerations.append(float(abs(rates).max()))
        return int(math.copysign(1, rates @ (point.rate / self._tracer.continuation.scale)))

    def _between(
        self, segment: Segment, one: BranchPoint, before: int, other: BranchPoint, after: int
    ) -> Iterator[Sample]:
        """Samples on both sides of each change. Between slipping one way and the other may lie a rest."""
        if before == after or (UNKNOWN in (before, after) and HOLDS not in (before, after)):
            return
        if (other.share - one.share) * self._tracer.continuation.size(segment.start.rate) < PRECISION:
            # The way may also change at a jump in the loads, or while another freedom moves.
            is_balance = HOLDS not in (before, after) and self._accelerations[-1] < BALANCE * max(
                self._accelerations[-25:]
            )
            yield Sample(float(one.position[self._k]), HOLDS if is_balance else before)
            yield Sample(float(other.position[self._k]), after)
            return
        middle = segment.at(0.5 * (one.share + other.share))
        state = self._state(middle)
        yield from self._between(segment, one, before, middle, state)
        yield from self._between(segment, middle, state, other, after)

    def _spacing_at(self, point: BranchPoint, usual: float) -> float:
        """How far it is to the next trial."""
        length, turns = self._tracer.continuation.size(point.rate), self._coordinate.unit == "rad"
        if turns:  # other parts may go much further, as a fast gear does, or a slider that runs off
            widest = usual * max(1.0, 0.5 * length / max(abs(point.rate[self._k]), STILL * length))
        else:
            usual = widest = max(usual, length / (MOST_TRIALS_A_SLIDE if length < FAR else 1))
        # Loads grow without bound towards a singular position, and can lock a narrow band round it.
        nearness = self._tracer.continuation.regularity(point.pose)
        spacing = usual if nearness > 4 * SPACING else max(0.25 * nearness, LEAST_SPACING)
        self._spread = min(self._spread, widest / spacing)
        return self._spread * spacing

    def _panel_nodes(self, segment: Segment, end: BranchPoint) -> Iterator[float]:
        """The shares of a segment at which its laws need a trial, so that no narrow bump is passed over."""

        def try_at(share: float) -> None:
            self._tick()
            with suppress(SolveError):
                self._release.let_go(self._release.coefficients, segment.at(share * end.share).pose)

        for shares, _ in panels(self._release.system, try_at) if self._release.system.has_guards else ():
            self._trials += 1
            yield from (end.share * shares).tolist()

    def _spread_by(self, before: list[Array], is_whole: bool) -> None:
        """`before` are the loads of the trial before the last, a whole spacing back or less."""
        change = max(
            (
                abs(new - old).max(initial=0.0) / max(abs(new).max(initial=0.0), 1e-300)
                for new, old in zip(self._loads, before, strict=False)
            ),
            default=math.inf,
        )
        if change > 3 * STEADY:
            self._spread = max(1.0, self._spread * STEADY / change)
        elif change < STEADY and is_whole:
            self._spread *= 2

    def _repeats(self, point: BranchPoint) -> bool:
        """Whether the pose and its loads are those of the start again, a turn later."""
        model, system = self._release.model, self._release.system
        counts_turns = any(isinstance(load, TorsionSpring) for load in model.forces) or any(
            isinstance(owner, JointLoad) and "position" in law.variables for owner, law in system.laws
        )
        for name, reading in system.readings.items():
            if (reading.quantity, reading.unit) == ("position", "rad"):
                parts = (part for _, law in system.laws for part in parts_in(law, name))
                counts_turns = counts_turns or any(turns_to_repeat(part, name) != 1 for part in parts)
        return not counts_turns and self._tracer.repeats(
            point.position - self._start, self._tracer.coordinates
        )

    def trace(self, sign: float, holds: bool) -> list[Sample]:
        """From the drawn pose, which `holds` or not, to a limit or dead point, or else for one turn."""
        tracer, k, start = self._tracer, self._k, float(self._start[self._k])
        limit = getattr(self._limits, "max" if sign > 0 else "min", None)
        turns = self._coordinate.unit == "rad"
        last = start + sign * math.tau if turns and limit is None else sign * math.inf
        spacing = max(SPACING, abs(limit - start) / MOST_TRIALS_TO_A_LIMIT if turns and limit else 0.0)
        samples, state, self._spread, self._trials = [], None, 1.0, 0
        for segment in tracer.segments(k, sign):
            is_last = sign * (segment.end.position[k] - last) >= 0
            point, end = segment.start, segment.reaching(k, last) if is_last else segment.end
            state = (HOLDS if holds else self._state(point)) if state is None else state
            length = tracer.continuation.size(point.rate)
            nodes, node = self._panel_nodes(segment, end), 0.0
            while point.share < end.share:
                loads = self._loads
                while node <= point.share:
                    node = next(nodes, end.share)
                share = min(point.share + self._spacing_at(point, spacing) / length, node)
                ahead = segment.at(share) if share < end.share else end
                new = self._state(ahead)
                self._trials -= share == node < end.share  # all those of a panel count as one
                self._spread_by(loads, is_whole=share < node)
                samples += [*self._between(segment, point, state, ahead, new)]
                samples.append(Sample(float(ahead.position[k]), new))
                point, state = ahead, new
                if self._trials > MOST_TRIALS:
                    return samples
            if is_last:
                self.repeats = sign > 0 and self._repeats(end)
                return samples
        if (
            samples
            and tracer.is_endless
            and abs(samples[-1].position - start) > FAR_AWAY * tracer.continuation.scale[k]
        ):
            samples.append(Sample(sign * math.inf, samples[-1].state))
        return samples


def _intervals(samples: list[Sample]) -> list[Interval]:
    runs = [list(run) for holds, run in groupby(samples, lambda sample: sample.state == HOLDS) if holds]
    return [(min(s.position for s in run), max(s.position for s in run)) for run in runs]


def _round_the_turn(intervals: list[Interval], drawn: float, holds: bool) -> list[Interval]:
    """From those of the turn that follows the drawn pose, the intervals that lie nearest to it."""
    if holds and intervals[-1][1] > drawn + math.tau - SAME:
        if len(intervals) == 1:
            return [ALL]
        intervals = [(intervals[-1][0] - math.tau, intervals[0][1]), *intervals[1:-1]]
    turns = [
        math.tau * (low > drawn and (low + high) / 2 > drawn + math.pi + SAME) for low, high in intervals
    ]
    return sorted((low - turn, high - turn) for (low, high), turn in zip(intervals, turns, strict=True))


def _collapsed(ends: Interval, drawn: float, least_width: float) -> Interval:
    """A rest on a stop, or a balance without friction, is a single position."""
    low, high = ends
    if high - low > least_width:
        return ends
    position = drawn if low <= drawn <= high else 0.5 * (low + high)
    return position, position


def _only_coordinate(tracer: ContactTracer) -> str:
    """The one that measures the motion that the contacts leave, or else that which the joints do."""
    tracer.continuation.place()
    coordinates, free = tracer.coordinates, tracer.continuation.free_motions()
    for motions in (tracer.possible_motions(), free):
        shares = motions[[coordinate.freedom for coordinate in coordinates]]
        if (count := np.linalg.matrix_rank(shares, INDEPENDENT) if shares.size else 0) > 1:
            raise NoRange(f"It has {count} freedoms. Name a joint for the range over which it holds.")
        if count:
            moving = zip(coordinates, np.linalg.norm(shares, axis=1) > INDEPENDENT, strict=True)
            return min((each for each, moves in moving if moves), key=lambda each: each.unit != "rad").name
    raise NoRange(NO_JOINT if free.size else NOTHING_FREE)


def holding_range(release: Release, joint: str | None, holds: bool, tick: Callable[[], None]) -> HoldingRange:
    """Of a model without contacts. Raises NoRange. The release is of no use for the drawn pose afterwards."""
    _require_no_cable(release)
    tracer = BranchTracer(release.model, release.twin())  # so that the trials disturb nothing
    coordinate = tracer.coordinate(joint or _only_freedom(release, tracer))
    tracer.system.free(coordinate.freedom)
    drawn = float(tracer.continuation.position[coordinate.freedom])
    tracer.begin([coordinate])
    go_back = partial(tracer.continuation.restore, tracer.continuation.save())
    return _searched(release, tracer, coordinate, drawn, go_back, holds, tick)


def holding_range_on_contacts(
    model: Model, has_settled: bool, joint: str | None, holds: bool, tick: Callable[[], None]
) -> HoldingRange:
    """The model may have solids, which `has_settled` if they have taken up their play. Raises NoRange."""

    def attempt(given: Model, slots: Slots | None) -> HoldingRange:
        release = Release(given, tick, has_settled)
        _require_no_cable(release)
        tracer = ContactTracer(release, slots, BEARING if has_settled else 1.0)
        coordinate = tracer.coordinate(joint or _only_coordinate(tracer))
        tracer.begin([coordinate])
        drawn = float(tracer.continuation.position[coordinate.freedom])
        return _searched(release, tracer, coordinate, drawn, tracer.go_back, holds, tick)

    if not any(each.coordinates for each in model.joints):
        raise NoRange(NO_JOINT)
    try:
        return with_room(model, attempt, play=0.0)
    except (Failure, InputError, SolveError) as error:
        raise NoRange(f"No range of travel is given. {error}") from None


def _require_no_cable(release: Release) -> None:
    if release.system.segments:
        raise NoRange("No range of travel is given, since moving a joint would slacken or stretch a cable.")


def _searched(
    release: Release,
    tracer: BranchTracer,
    coordinate: Coordinate,
    drawn: float,
    go_back: Callable[[], None],
    holds: bool,
    tick: Callable[[], None],
) -> HoldingRange:
    continuation, k = tracer.continuation, coordinate.freedom
    search = RangeSearch(release, tracer, coordinate, tick)
    samples = [Sample(drawn, HOLDS if holds else UNKNOWN)]
    try:
        samples += search.trace(1.0, holds)
        if not search.repeats:
            go_back()
            samples[:0] = reversed(search.trace(-1.0, holds))
    except SolveError as error:
        raise NoRange(f"No range of travel is given. {error}") from None
    positions = [sample.position for sample in samples]
    if np.ptp(positions) < STILL * continuation.scale[k]:
        raise NoRange(f"There is no range of travel: '{coordinate.name}' cannot move.")
    intervals, searched = _intervals(samples), (min(positions), max(positions))
    if search.repeats:
        intervals, searched = _round_the_turn(intervals, drawn, holds), ALL
    least_width = (
        POINT_WIDTH if release.coefficients.size else FRICTIONLESS_POINT_WIDTH
    ) * continuation.scale[k]
    intervals = [_collapsed(ends, drawn, least_width) for ends in intervals]
    return HoldingRange(coordinate.name, coordinate.unit, drawn, searched, intervals, search.repeats)
