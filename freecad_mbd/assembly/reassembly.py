"""Keeps a closed drawing closed, on the same branch, while its parts change size.

The constraints' frames go from the old size to the new one in small steps, and the parts follow. As many
joints as the mechanism has freedoms keep their positions meanwhile, the driven ones first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, quoted
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.transforms import displacement, inverse, orthonormalised, rotation_vector
from .constraint_equations import Network
from .constraints import Link, link_of
from .description import Drawing, DrawnConstraint, Frame
from .gauss_newton import closed_from
from .repairs import Repair, Repairs
from .residuals import HELD, TWIST, VALUED, Z

# In sizes of a part or in rad: how far a frame goes in one step, and how far a part may go in answer.
LONGEST_CHANGE, LONGEST_MOVE = 0.1, 0.25
SHORTEST_STEP = 1 / 256  # of the longest
# Between two real sizes, the frames of redundant joints need not fit each other exactly.
SLACK = 1e-3
# How often the way is halved by a real size in between, where the frames alone cannot lead along it.
MOST_HALVINGS = 3
# A joint that takes a smaller share of a motion than this is at a dead point, and cannot hold it.
LEAST_SHARE = 0.02

Hold = tuple[int, int]  # a link, and the measure of its relative pose that is kept


class _Stuck(Exception):
    """The frames cannot be followed any further."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)


class Reassembler:
    """Follows one drawing, which is given in its closed pose, to other sizes.

    `driven` gives, by a constraint's alias, the freedoms that must stay: "turn", "slide" or both.
    """

    def __init__(
        self, drawing: Drawing, repairs: Iterable[Repair], driven: Mapping[str, Collection[str]]
    ) -> None:
        self._drawing, self._repairs, self._driven = drawing, Repairs(repairs), driven

    def follow(self, resized: Callable[[float], Drawing], placed: Collection[str] = ()) -> dict[str, Frame]:
        """The displacement of each body that closes `resized(1)`.

        `resized(share)` is the drawing at that share of the change, with its parts where they were.
        The bodies in `placed` were put elsewhere by the change itself, and stay there.
        """
        moving = [p.body.name for p in self._drawing.parts if not (p.grounded or p.body.name in placed)]
        way = _Way(self._drawing, moving, self._repairs, resized)
        if not way.start:
            return {}
        needed, wished = way.holds(self._driven)
        try:
            try:
                poses = way.walk(needed + wished)
            except _Stuck:
                if not wished:
                    raise
                poses = way.walk(needed)
        except _Stuck as stuck:
            drives = quoted(way.start[index].name for index, _ in needed)
            raise InputError(
                f"The parts cannot be assembled at this size: {quoted(stuck.names)} would come apart"
                + (f", with {drives} in the starting position." if drives else ".")
            ) from None
        return {moving[body - 1]: pose for body, pose in zip(way.network.bodies[1:], poses[1:], strict=True)}


class _Way:
    """The links at each share of one change."""

    def __init__(
        self, drawing: Drawing, moving: Sequence[str], repairs: Repairs, resized: Callable[[float], Drawing]
    ) -> None:
        self._resized, self._repairs = resized, repairs
        self._numbers = {part.body.name: 0 for part in drawing.parts} | {GROUND: 0}
        self._numbers |= {name: number for number, name in enumerate(moving, start=1)}
        links = [self._link(c) for c in drawing.constraints if c.relation in HELD]
        links = [link for link in links if link.ends[0] != link.ends[1]]
        drawn = Network(links, with_ground=True)
        # What the reading took as drawn, such as a twist or a repaired gap, stays as it is.
        is_open = drawn.link_errors(drawn.drawn()) > 10 * drawn.rounding
        self.start = [link.as_it_stands() if gap else link for link, gap in zip(links, is_open, strict=True)]
        self.network = Network(self.start, with_ground=True)
        self._links = {0.0: self.start}

    def _link(self, constraint: DrawnConstraint) -> Link:
        first, second = (self._numbers.get(name, 0) for name in constraint.parts)
        frames = orthonormalised(np.array(constraint.frames, dtype=float))
        return self._repairs.freed(link_of(constraint, (first, second), frames, (0.0, 0.0)))

    def _at(self, share: float) -> list[Link]:
        if share not in self._links:
            found = {constraint.alias: constraint for constraint in self._resized(share).constraints}
            if lost := [link.name for link in self.start if link.drawn.alias not in found]:
                raise InputError(f"At this size {quoted(lost)} loses the face or edge that it refers to.")
            self._links[share] = [self._like(old, found[old.drawn.alias]) for old in self.start]
        return self._links[share]

    def _like(self, old: Link, constraint: DrawnConstraint) -> Link:
        """The link of a resized constraint, on the branch of the old one."""
        new, before = self._link(constraint), self._link(old.drawn)
        flips = inverse(orthonormalised(np.array(old.drawn.frames, dtype=float))) @ old.frames
        frames = orthonormalised(np.array(constraint.frames, dtype=float)) @ flips
        return replace(new, frames=frames, twist=old.twist, value=new.value + old.value - before.value)

    def holds(self, driven: Mapping[str, Collection[str]]) -> tuple[list[Hold], list[Hold]]:
        """Joint positions that fix the mechanism: those of the drives, and others for the freedoms left."""
        every = [(index, measure) for index in range(len(self.start)) for measure in range(TWIST + 1)]
        network = self._network(self.start, every)
        rows = network.jacobian(network.drawn()).dense()
        joints, positions = rows[: -len(every)], rows[-len(every) :].reshape(len(self.start), TWIST + 1, -1)
        _, values, directions = np.linalg.svd(joints)
        free = directions[int((values > 1e-5 * values[0]).sum()) :].T

        def taken(index: int, measures: Sequence[int]) -> list[Hold]:
            nonlocal free
            found = []
            while free.shape[1] and measures:
                shares = positions[index, measures] @ free
                best = int(np.linalg.norm(shares, axis=1).argmax())
                if np.linalg.norm(shares[best]) < LEAST_SHARE:
                    break
                found.append((index, measures[best]))
                free = free @ np.linalg.svd(shares[best, None])[2][1:].T
            return found

        needed, wished = [], []
        for index, link in enumerate(self.start):
            freedoms = driven.get(link.drawn.alias, ())
            needed += taken(index, [TWIST if freedom == "turn" else Z for freedom in freedoms])
        # A crank on the ground is the likeliest input.
        ranks = [(0 not in link.ends, link.relation != "revolute", link.dof) for link in self.start]
        for index in sorted(range(len(ranks)), key=ranks.__getitem__):
            wished += taken(index, range(TWIST + 1))
        return needed, wished

    def _network(self, links: Sequence[Link], holds: Sequence[Hold]) -> Network:
        """The links, and after them one more for each hold, which is closed at the old position."""
        keepers = []
        for index, _ in holds:
            first, second = links[index].frames
            frames = np.array([first @ self.start[index].relative, second])
            keepers.append(replace(links[index], frames=frames, relation="fixed", twist=0.0))
        network = Network([*links, *keepers], with_ground=True, size=self.network.size)
        network.held[len(links) :] = np.arange(9) == np.array([measure for _, measure in holds])[:, None]
        network.owners = np.nonzero(network.held)[0]
        return network

    def walk(self, holds: Sequence[Hold]) -> Array:
        return self._halving(0.0, 1.0, self.network.drawn(), holds, MOST_HALVINGS)

    def _halving(self, low: float, high: float, poses: Array, holds: Sequence[Hold], halvings: int) -> Array:
        try:
            return self._stepped(self._at(low), self._at(high), poses, holds)
        except _Stuck:
            if not (halvings and self._can_close(self._at(high), poses, holds)):
                raise
        middle = (low + high) / 2
        poses = self._halving(low, middle, poses, holds, halvings - 1)
        return self._halving(middle, high, poses, holds, halvings - 1)

    def _can_close(self, links: Sequence[Link], poses: Array, holds: Sequence[Hold]) -> bool:
        """Whether they close on any branch, so that a better way there is worth more rebuilds."""
        network = self._network(links, holds)
        return network.worst(closed_from(network, poses)) <= SLACK

    def _stepped(
        self, old: Sequence[Link], new: Sequence[Link], poses: Array, holds: Sequence[Hold]
    ) -> Array:
        first, last = (np.array([link.frames for link in links]) for links in (old, new))
        shifts, turns = (last - first)[..., :3, 3], rotation_vector(last @ inverse(first))
        values = np.array([b.value - a.value for a, b in zip(old, new, strict=True)])
        units = np.array([self.network.units[VALUED.get(link.relation, Z)] for link in new])
        change = max(abs(shifts).max() / self.network.size, abs(turns).max(), abs(values / units).max())
        # A part that grows a hundredfold need not take a thousand steps.
        longest = max(LONGEST_CHANGE / max(change, LONGEST_CHANGE), 1 / 64)
        done, step = 0.0, longest
        while done < 1:
            share = min(done + step, 1.0)
            frames = displacement(share * turns, first[..., :3, 3], share * shifts) @ first
            links = [
                replace(link, frames=pair, value=link.value - (1 - share) * difference)
                for link, pair, difference in zip(new, frames, values, strict=True)
            ]
            network = self._network(links, holds)
            trial = closed_from(network, poses)
            turned = abs(rotation_vector(trial @ inverse(poses))).max()
            if network.worst(trial) <= SLACK and turned <= LONGEST_MOVE:
                poses, done, step = trial, share, min(2 * step, longest)
            elif (step := step / 4) < SHORTEST_STEP * longest:
                raise _Stuck(_most_open(network, trial))
        if network.worst(poses) > 10 * network.rounding:
            raise _Stuck(_most_open(network, poses))
        return poses


def _most_open(network: Network, poses: Array) -> list[str]:
    errors = network.link_errors(poses)
    return [
        link.name for link, error in zip(network.links, errors, strict=True) if error >= errors.max() / 10
    ]
