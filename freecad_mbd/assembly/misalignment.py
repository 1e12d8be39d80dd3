"""Finds the loops that cannot close, and the smallest repair of each."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from ..errors import quoted
from ..spatial import Array, Transform
from ..spatial.transforms import inverse
from ..spatial.vectors import norm
from .body_graph import Graph
from .constraint_equations import MateSystem, worst_first
from .constraints import Mate
from .gauss_newton import moved_too_far, solve_nearest
from .overconstrained_loops import MOST_DENSE_BODIES, mobility_of
from .repairs import DIRECTIONS, SIDES, Misfit, Repair, Repairs, gap_text
from .residuals import FREED

# A repair is judged on the whole block up to this many bodies, and on its own loop beyond.
MOST_CONTEXT_BODIES = 25
# The most constraints of one loop, and pairs of repairs, that are tried.
MOST_SUSPECTS = 12
MOST_PAIRS = 60
# Up to this error, the motions that a misfit blocks stand out from those that the joints block.
SMALL_MISFIT = 0.05
SIMILAR_GAP = 1.5  # gaps within this factor count as equal, and the order of preference decides
NEGLIGIBLE = 1e-3  # a distance or an angle below this share of the whole gap is not reported


@dataclass
class Closure:
    """Mates with repairs applied, in the pose that closes them best."""

    system: MateSystem
    poses: Transform

    @property
    def closes(self) -> bool:
        return self.system.max_error(self.poses) <= self.system.drawing_tolerance

    @classmethod
    def of(cls, mates: Sequence[Mate], repairs: Repairs, restart: bool = True) -> Closure:
        """A mate taken as drawn is redefined where it stands once all the others are closed."""
        system = MateSystem([repairs.freed(mate) for mate in mates])
        enforced = [mate for mate in system.mates if not repairs.is_as_drawn(mate)]
        if len(enforced) == len(mates):
            return cls(system, solve_nearest(system, restart))
        poses = system.drawn_poses()
        if enforced:
            rest = MateSystem(enforced, with_ground=system.bodies[0] == 0, size=system.size)
            poses[np.searchsorted(system.bodies, rest.bodies)] = solve_nearest(rest, restart)
        redefined = [
            mate.moved(moves).redefined_as_closed(repairs.sides[mate.drawn.alias]).moved(inverse(moves))
            if repairs.is_as_drawn(mate)
            else mate
            for mate, moves in zip(system.mates, poses[system.ends], strict=True)
        ]
        return cls(MateSystem(redefined, size=system.size), poses)


@dataclass
class _Candidate:
    """Repairs that close the mates."""

    repairs: tuple[Repair, ...]
    freedoms: int
    gap: tuple[float, float]  # what the repaired constraints are left open by, in m and rad
    size: float  # the same as one number


def close_with_repairs(mates: Sequence[Mate], repairs: Repairs) -> tuple[Closure, list[Misfit]]:
    """A block closed with the given repairs and those offered for its misfits, and the misfits."""
    misfits: list[Misfit] = []
    while True:
        closure = Closure.of(mates, repairs)
        if not closure.closes:
            found = _open_loops(closure, mates, repairs)
        elif _is_locked_by_closing(closure, mates, repairs):
            found = [_misfit([mate for mate in mates if not repairs.is_as_drawn(mate)], mates, repairs)]
        else:
            return closure, misfits
        misfits += found
        repairs = repairs.plus(repair for misfit in found for repair in misfit.repairs)


def _open_loops(closure: Closure, mates: Sequence[Mate], repairs: Repairs) -> list[Misfit]:
    """At least one misfit of mates that do not close; of a large block, all that are plain to see."""
    enforced = [mate for mate in mates if not repairs.is_as_drawn(mate)]
    errors = closure.system.mate_errors(closure.poses)[[not repairs.is_as_drawn(mate) for mate in mates]]
    small = len(closure.system.bodies) <= MOST_CONTEXT_BODIES
    found = []
    for loop in _suspect_loops(enforced, errors, closure.system.drawing_tolerance):
        if not Closure.of(loop, repairs).closes:
            if small:
                return [_misfit(loop, mates, repairs)]
            found.append(_misfit(loop, loop, repairs))
            repairs = repairs.plus(found[-1].repairs)
    return found or [_misfit(_conflicting(enforced, errors, repairs), mates if small else enforced, repairs)]


def _is_locked_by_closing(closure: Closure, mates: Sequence[Mate], repairs: Repairs) -> bool:
    """Whether a mechanism ran along its motion to the one pose where a misfit happens to vanish."""
    if len(closure.system.bodies) > MOST_CONTEXT_BODIES or not moved_too_far(closure.system, closure.poses):
        return False
    left = mobility_of(closure.system, closure.poses)
    return any(
        candidate.freedoms > left
        for candidate in _as_drawn_candidates(_suspects(mates, repairs), mates, repairs)
    )


def _as_drawn_candidates(
    suspects: Sequence[Mate], mates: Sequence[Mate], repairs: Repairs
) -> list[_Candidate]:
    trials = (Repair(mate.drawn.alias, "as_drawn", side=side) for mate in suspects for side in SIDES)
    return [candidate for trial in trials if (candidate := _evaluated(mates, repairs, (trial,)))]


def _suspect_loops(mates: Sequence[Mate], errors: Array, tolerance: float) -> Iterator[list[Mate]]:
    """The shortest loop through each mate that the best pose leaves well open, the worst first."""
    graph, seen = Graph([mate.ends for mate in mates]), set()
    for index in worst_first(errors):
        if errors[index] < max(tolerance, errors.max() / 10):
            return
        loop = tuple(sorted(graph.shortest_loop(index)))
        if loop and loop not in seen:
            seen.add(loop)
            yield [mates[member] for member in loop]


def _conflicting(mates: Sequence[Mate], errors: Array, repairs: Repairs) -> list[Mate]:
    """Few mates that cannot all close, where each loop by itself can."""
    ranked = [mates[index] for index in worst_first(errors)]
    count = 4
    while count < len(ranked) and Closure.of(ranked[:count], repairs, restart=False).closes:
        count *= 2
    conflict = ranked[:count]
    for mate in reversed(conflict.copy()) if len(conflict) <= 2 * MOST_CONTEXT_BODIES else ():
        rest = [other for other in conflict if other is not mate]
        if rest and not Closure.of(rest, repairs).closes:
            conflict = rest
    return [mate for mate in mates if mate in conflict]


def _misfit(loop: Sequence[Mate], context: Sequence[Mate], repairs: Repairs) -> Misfit:
    """A loop that cannot close, with the repair that serves best among the mates of `context`."""
    suspects = _suspects(loop, repairs)
    candidate = _best_candidate(suspects, context, repairs)
    if candidate is None and len(context) > len(loop):  # the context holds another misfit
        candidate = _best_candidate(suspects, loop, repairs)
    if candidate is None:  # each round takes one more as drawn, so the search ends
        gap = suspects[0].gap()
        candidate = _Candidate((Repair(suspects[0].drawn.alias, "as_drawn"),), 0, gap, 0.0)
    labels = {mate.drawn.alias: mate.name for mate in loop}
    names = tuple(mate.name for mate in loop)
    gap_mm, gap_deg = 1000 * candidate.gap[0], math.degrees(candidate.gap[1])
    orders = " and ".join(repair.describe(labels[repair.constraint]) for repair in candidate.repairs)
    problem = f"The loop of {quoted(names, most=12)} cannot close: it is open by {gap_text(*candidate.gap)}."
    return Misfit(names, gap_mm, gap_deg, candidate.repairs, f"{problem} The smallest repair is to {orders}.")


def _suspects(loop: Sequence[Mate], repairs: Repairs) -> list[Mate]:
    """The mates to try repairs on: those drawn open first, then those that move, then the last made."""
    system = MateSystem([repairs.freed(mate) for mate in loop])
    gaps = system.mate_errors(system.drawn_poses())
    gaps = np.where(gaps > system.drawing_tolerance, gaps, 0).round(6)
    order = sorted(range(len(loop)), key=lambda i: (-gaps[i], loop[i].dof == 0, -i))
    most = MOST_SUSPECTS if len(system.bodies) <= MOST_DENSE_BODIES else 2
    return [loop[index] for index in order if not repairs.is_as_drawn(loop[index])][:most]


def _best_candidate(suspects: Sequence[Mate], mates: Sequence[Mate], repairs: Repairs) -> _Candidate | None:
    """The mildest repair that closes the mates and leaves them the freedoms they were meant to have."""

    def candidates(trials: Iterable[tuple[Repair, ...]]) -> Iterator[_Candidate]:
        return filter(None, (_evaluated(mates, repairs, trial) for trial in trials))

    as_drawn = _as_drawn_candidates(suspects, mates, repairs)
    # Taking a joint as drawn keeps its type, so it never gives more freedoms than were meant.
    intended = max([_near_mobility(mates, repairs), *(candidate.freedoms for candidate in as_drawn)])

    # A joint to the ground is the likeliest to be driven, which needs it to keep its one freedom.
    relaxations = [
        (mate, Repair(mate.drawn.alias, "free", direction=direction))
        for direction in DIRECTIONS
        for mate in sorted(suspects, key=lambda mate: 0 in mate.ends)
        if repairs.freed(mate).relation in FREED[direction]
    ]
    mild = [(repair,) for mate, repair in relaxations if mate.dof > 0 and repair.direction != "tilt"]
    harsh = [(repair,) for _, repair in relaxations if (repair,) not in mild]
    pairs = islice(combinations([repair for mate, repair in relaxations if mate.dof > 0], 2), MOST_PAIRS)
    for tier in candidates(mild), as_drawn, candidates(harsh), candidates(pairs):
        if fitting := [candidate for candidate in tier if candidate.freedoms == intended]:
            return _smallest(fitting)
    most = max((candidate.freedoms for candidate in as_drawn), default=0)
    return (
        _smallest([candidate for candidate in as_drawn if candidate.freedoms == most]) if as_drawn else None
    )


def _smallest(candidates: Sequence[_Candidate]) -> _Candidate:
    """The first of those that leave about the least gap."""
    least = min(candidate.size for candidate in candidates)
    return next(candidate for candidate in candidates if candidate.size <= SIMILAR_GAP * least)


def _evaluated(mates: Sequence[Mate], repairs: Repairs, trial: tuple[Repair, ...]) -> _Candidate | None:
    closure = Closure.of(mates, repairs.plus(trial), restart=False)
    if not closure.closes:
        return None
    system, aliases = closure.system, {repair.constraint for repair in trial}
    gaps = [
        repairs.freed(mate).moved(moves).gap()
        for mate, moves in zip(mates, closure.poses[system.ends], strict=True)
        if mate.drawn.alias in aliases
    ]
    distance, angle = (max(column) for column in zip(*gaps, strict=True))
    size = math.hypot(distance / system.size, angle)
    gap = distance * (distance > NEGLIGIBLE * size * system.size), angle * (angle > NEGLIGIBLE * size)
    count = mobility_of(system, closure.poses) if len(system.bodies) <= MOST_DENSE_BODIES else 0
    return _Candidate(trial, count, gap, size)


def _near_mobility(mates: Sequence[Mate], repairs: Repairs) -> int:
    """The number of motions that only the misfit itself blocks, where it is small enough to tell."""
    if len({end for mate in mates for end in mate.ends}) > MOST_DENSE_BODIES:
        return 0
    closure = Closure.of(mates, repairs, restart=False)
    error = norm(closure.system.errors(closure.poses))
    if error > SMALL_MISFIT:
        return 0
    values = closure.system.singular_values(closure.poses)
    counts = [
        count
        for count in range(1, len(values))
        if values[count - 1] < 3 * error and values[count] > 5 * max(values[count - 1], error)
    ]
    # A loop that is too short is pulled straight, and that pose has freedoms that nobody meant.
    drawn = closure.system.drawn_poses()
    most = (closure.system.singular_values(drawn) < 3 * norm(closure.system.errors(drawn))).sum()
    return min(max(counts, default=0), int(most))
