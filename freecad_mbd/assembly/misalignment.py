"""Finds the loops that cannot close, and the smallest repair of each."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from ..errors import quoted
from ..spatial import Array
from ..spatial.transforms import inverse
from .body_graph import Graph
from .constraint_equations import Network
from .constraints import Link
from .gauss_newton import closed, went_far
from .overconstrained_loops import SMALL, freedoms
from .repairs import DIRECTIONS, SIDES, Misfit, Repair, Repairs, gap_text
from .residuals import FREED

# A repair is judged on the whole block up to this many bodies, and on its own loop beyond.
CONTEXT = 25
# The most constraints of one loop, and pairs of repairs, that are tried.
MOST_SUSPECTS = 12
MOST_PAIRS = 60
# Up to this error, the motions that a misfit blocks stand out from those that the joints block.
SMALL_MISFIT = 0.05


@dataclass
class Attempt:
    """Links with repairs applied, in the pose that closes them best."""

    network: Network
    poses: Array
    closes: bool

    @classmethod
    def of(cls, links: Sequence[Link], repairs: Repairs, persist: bool = True) -> Attempt:
        """A link taken as drawn is redefined where it stands once all the others are closed."""
        network = Network([repairs.freed(link) for link in links])
        firm = [link for link in network.links if not repairs.is_loose(link)]
        if len(firm) == len(links):
            poses = closed(network, persist)
            return cls(network, poses, network.worst(poses) <= network.rounding)
        poses = network.drawn()
        if firm:
            rest = Network(firm, with_ground=network.bodies[0] == 0, size=network.size)
            poses[np.searchsorted(network.bodies, rest.bodies)] = closed(rest, persist)
        redefined = [
            link.moved(moves).as_it_stands(repairs.sides[link.drawn.alias]).moved(inverse(moves))
            if repairs.is_loose(link)
            else link
            for link, moves in zip(network.links, poses[network.ends], strict=True)
        ]
        network = Network(redefined, size=network.size)
        return cls(network, poses, network.worst(poses) <= network.rounding)


@dataclass
class _Option:
    """Repairs that close the links."""

    repairs: tuple[Repair, ...]
    freedoms: int
    gap: tuple[float, float]  # what the repaired constraints are left open by, in m and rad
    size: float  # the same as one number


def mend(links: Sequence[Link], repairs: Repairs) -> tuple[Attempt, list[Misfit]]:
    """A block closed with the given repairs and those offered for its misfits, and the misfits."""
    misfits: list[Misfit] = []
    while True:
        attempt = Attempt.of(links, repairs)
        if not attempt.closes:
            found = _open_loops(attempt, links, repairs)
        elif _is_locked_by_closing(attempt, links, repairs):
            found = [_misfit([link for link in links if not repairs.is_loose(link)], links, repairs)]
        else:
            return attempt, misfits
        misfits += found
        repairs = repairs.plus(repair for misfit in found for repair in misfit.repairs)


def _open_loops(attempt: Attempt, links: Sequence[Link], repairs: Repairs) -> list[Misfit]:
    """At least one misfit of links that do not close; of a large block, all that are plain to see."""
    firm = [link for link in links if not repairs.is_loose(link)]
    errors = attempt.network.link_errors(attempt.poses)[[not repairs.is_loose(link) for link in links]]
    small = len(attempt.network.bodies) <= CONTEXT
    found = []
    for loop in _suspect_loops(firm, errors, attempt.network.rounding):
        if not Attempt.of(loop, repairs).closes:
            if small:
                return [_misfit(loop, links, repairs)]
            found.append(_misfit(loop, loop, repairs))
            repairs = repairs.plus(found[-1].repairs)
    return found or [_misfit(_clashing(firm, errors, repairs), links if small else firm, repairs)]


def _is_locked_by_closing(attempt: Attempt, links: Sequence[Link], repairs: Repairs) -> bool:
    """Whether a mechanism ran along its motion to the one pose where a misfit happens to vanish."""
    if len(attempt.network.bodies) > CONTEXT or not went_far(attempt.network, attempt.poses):
        return False
    left = freedoms(attempt.network, attempt.poses)
    return any(option.freedoms > left for option in _as_drawn(_suspects(links, repairs), links, repairs))


def _as_drawn(suspects: Sequence[Link], links: Sequence[Link], repairs: Repairs) -> list[_Option]:
    trials = (Repair(link.drawn.alias, "as_drawn", side=side) for link in suspects for side in SIDES)
    return [option for trial in trials if (option := _tried(links, repairs, (trial,)))]


def _suspect_loops(links: Sequence[Link], errors: Array, rounding: float) -> Iterator[list[Link]]:
    """The shortest loop through each link that the best pose leaves well open, the worst first."""
    graph, seen = Graph([link.ends for link in links]), set()
    for index in np.argsort(-errors.round(9), kind="stable").tolist():
        if errors[index] < max(rounding, errors.max() / 10):
            return
        loop = tuple(sorted(graph.shortest_loop(index)))
        if loop and loop not in seen:
            seen.add(loop)
            yield [links[member] for member in loop]


def _clashing(links: Sequence[Link], errors: Array, repairs: Repairs) -> list[Link]:
    """Few links that cannot all close, where each loop by itself can."""
    ranked = [links[index] for index in np.argsort(-errors.round(9), kind="stable")]
    count = 4
    while count < len(ranked) and Attempt.of(ranked[:count], repairs, persist=False).closes:
        count *= 2
    clash = ranked[:count]
    for link in reversed(clash.copy()) if len(clash) <= 2 * CONTEXT else ():
        rest = [other for other in clash if other is not link]
        if rest and not Attempt.of(rest, repairs).closes:
            clash = rest
    return [link for link in links if link in clash]


def _misfit(loop: Sequence[Link], context: Sequence[Link], repairs: Repairs) -> Misfit:
    suspects = _suspects(loop, repairs)
    option = _best_option(suspects, context, repairs)
    if option is None and len(context) > len(loop):  # the context holds another misfit
        option = _best_option(suspects, loop, repairs)
    if option is None:  # each round loosens one more, so the search ends
        gap = suspects[0].gap()
        option = _Option((Repair(suspects[0].drawn.alias, "as_drawn"),), 0, gap, 0.0)
    labels = {link.drawn.alias: link.name for link in loop}
    names = tuple(link.name for link in loop)
    gap_mm, gap_deg = 1000 * option.gap[0], math.degrees(option.gap[1])
    orders = " and ".join(repair.describe(labels[repair.constraint]) for repair in option.repairs)
    problem = f"The loop of {quoted(names, most=12)} cannot close: it is open by {gap_text(*option.gap)}."
    return Misfit(names, gap_mm, gap_deg, option.repairs, f"{problem} The smallest repair is to {orders}.")


def _suspects(loop: Sequence[Link], repairs: Repairs) -> list[Link]:
    """The links to try repairs on: those drawn open first, then those that move, then the last made."""
    network = Network([repairs.freed(link) for link in loop])
    gaps = network.link_errors(network.drawn())
    gaps = np.where(gaps > network.rounding, gaps, 0).round(6)
    order = sorted(range(len(loop)), key=lambda i: (-gaps[i], loop[i].dof == 0, -i))
    most = MOST_SUSPECTS if len(network.bodies) <= SMALL else 2
    return [loop[index] for index in order if not repairs.is_loose(loop[index])][:most]


def _best_option(suspects: Sequence[Link], links: Sequence[Link], repairs: Repairs) -> _Option | None:
    """The mildest repair that closes the links and leaves them the freedoms they were meant to have."""

    def options(trials: Iterable[tuple[Repair, ...]]) -> Iterator[_Option]:
        return filter(None, (_tried(links, repairs, trial) for trial in trials))

    as_drawn = _as_drawn(suspects, links, repairs)
    # Taking a joint as drawn keeps its type, so it never gives more freedoms than were meant.
    meant = max([_nearly_free(links, repairs), *(option.freedoms for option in as_drawn)])

    # A joint to the ground is the likeliest to be driven, which needs it to keep its one freedom.
    frees = [
        (link, Repair(link.drawn.alias, "free", direction=direction))
        for direction in DIRECTIONS
        for link in sorted(suspects, key=lambda link: 0 in link.ends)
        if repairs.freed(link).relation in FREED[direction]
    ]
    mild = [(repair,) for link, repair in frees if link.dof > 0 and repair.direction != "tilt"]
    harsh = [(repair,) for _, repair in frees if (repair,) not in mild]
    pairs = islice(combinations([repair for link, repair in frees if link.dof > 0], 2), MOST_PAIRS)
    for tier in options(mild), as_drawn, options(harsh), options(pairs):
        if fitting := [option for option in tier if option.freedoms == meant]:
            return _smallest(fitting)
    most = max((option.freedoms for option in as_drawn), default=0)
    return _smallest([option for option in as_drawn if option.freedoms == most]) if as_drawn else None


def _smallest(options: Sequence[_Option]) -> _Option:
    """The first of those that leave about the least gap."""
    least = min(option.size for option in options)
    return next(option for option in options if option.size <= 1.5 * least)


def _tried(links: Sequence[Link], repairs: Repairs, trial: tuple[Repair, ...]) -> _Option | None:
    attempt = Attempt.of(links, repairs.plus(trial), persist=False)
    if not attempt.closes:
        return None
    network, aliases = attempt.network, {repair.constraint for repair in trial}
    gaps = [
        repairs.freed(link).moved(moves).gap()
        for link, moves in zip(links, attempt.poses[network.ends], strict=True)
        if link.drawn.alias in aliases
    ]
    distance, angle = (max(column) for column in zip(*gaps, strict=True))
    size = math.hypot(distance / network.size, angle)
    gap = distance * (distance > 1e-3 * size * network.size), angle * (angle > 1e-3 * size)
    count = freedoms(network, attempt.poses) if len(network.bodies) <= SMALL else 0
    return _Option(trial, count, gap, size)


def _nearly_free(links: Sequence[Link], repairs: Repairs) -> int:
    """The number of motions that only the misfit itself blocks, where it is small enough to tell."""
    if len({end for link in links for end in link.ends}) > SMALL:
        return 0
    attempt = Attempt.of(links, repairs, persist=False)
    error = float(np.linalg.norm(attempt.network.errors(attempt.poses)))
    if error > SMALL_MISFIT:
        return 0
    values = attempt.network.singular_values(attempt.poses)
    counts = [
        count
        for count in range(1, len(values))
        if values[count - 1] < 3 * error and values[count] > 5 * max(values[count - 1], error)
    ]
    # A loop that is too short is pulled straight, and that pose has freedoms that nobody meant.
    drawn = attempt.network.drawn()
    most = (attempt.network.singular_values(drawn) < 3 * np.linalg.norm(attempt.network.errors(drawn))).sum()
    return min(max(counts, default=0), int(most))
