"""Keeps a closed drawing closed, on the same branch, while its parts change size.

The constraints' frames go from the old size to the new one by numerical continuation, and the parts follow.
As many joints as the mechanism has freedoms are locked meanwhile, the driven ones first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, quoted
from ..model.parameters import GROUND
from ..spatial import Array, Transform
from ..spatial.transforms import displacement, inverse, orthonormalised, rotation_vector
from ..spatial.vectors import norms
from .constraint_equations import MateSystem
from .constraints import Mate, mate_of
from .description import AssemblyDescription, DrawnConstraint
from .gauss_newton import solve_from
from .repairs import Repair, Repairs
from .residuals import CONSTRAINED, TWIST, VALUE_MEASURE, Z

# In sizes of a part or in rad: how far a frame goes in one step, and how far a part may go in answer.
LONGEST_CHANGE, LONGEST_MOVE = 0.1, 0.25
SHORTEST_STEP = 1 / 256  # of the longest
# Between two real sizes, the frames of redundant joints need not fit each other exactly.
INTERIM_TOLERANCE = 1e-3
# How often the change is bisected by rebuilding the parts, where interpolating their frames fails.
MOST_HALVINGS = 3
# A joint that takes a smaller share of a motion than this is at a dead point, and cannot hold it.
LEAST_SHARE = 0.02
RANK_TOLERANCE = 1e-5  # of the largest singular value: rounded dimensions must lock nothing

Lock = tuple[int, int]  # a mate, and the measure of its relative pose that is kept


class _ContinuationFailed(Exception):
    """The frames cannot be followed any further."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)


class Reassembler:
    """Follows one drawing, which is given in its closed pose, to other sizes.

    `driven` gives, by a constraint's alias, the freedoms that must stay: "turn", "slide" or both.
    """

    def __init__(
        self,
        description: AssemblyDescription,
        repairs: Iterable[Repair],
        driven: Mapping[str, Collection[str]],
    ) -> None:
        self._drawing, self._repairs, self._driven = description, Repairs(repairs), driven

    def follow(
        self, resized: Callable[[float], AssemblyDescription], placed: Collection[str] = ()
    ) -> dict[str, Transform]:
        """The displacement of each body that closes `resized(1)`.

        `resized(share)` is the drawing at that share of the change, with its parts where they were.
        The bodies in `placed` were put elsewhere by the change itself, and stay there.
        """
        moving = [p.body.name for p in self._drawing.parts if not (p.grounded or p.body.name in placed)]
        homotopy = _Homotopy(self._drawing, moving, self._repairs, resized)
        if not homotopy.start:
            return {}
        needed, optional = homotopy.locks(self._driven)
        try:
            try:
                poses = homotopy.solve(needed + optional)
            except _ContinuationFailed:
                if not optional:
                    raise
                poses = homotopy.solve(needed)
        except _ContinuationFailed as failure:
            drives = quoted(homotopy.start[index].name for index, _ in needed)
            raise InputError(
                f"The parts cannot be assembled at this size: {quoted(failure.names)} would come apart"
                + (f", with {drives} in the starting position." if drives else ".")
            ) from None
        return {
            moving[body - 1]: pose for body, pose in zip(homotopy.system.bodies[1:], poses[1:], strict=True)
        }


class _Homotopy:
    """The mates at each share of one change."""

    def __init__(
        self,
        description: AssemblyDescription,
        moving: Sequence[str],
        repairs: Repairs,
        resized: Callable[[float], AssemblyDescription],
    ) -> None:
        self._resized, self._repairs = resized, repairs
        self._numbers = {part.body.name: 0 for part in description.parts} | {GROUND: 0}
        self._numbers |= {name: number for number, name in enumerate(moving, start=1)}
        mates = [self._mate(c) for c in description.constraints if c.relation in CONSTRAINED]
        mates = [mate for mate in mates if mate.ends[0] != mate.ends[1]]
        drawn = MateSystem(mates, with_ground=True)
        # What the reading took as drawn, such as a twist or a repaired gap, stays as it is.
        is_open = drawn.mate_errors(drawn.drawn_poses()) > 10 * drawn.drawing_tolerance
        self.start = [
            mate.redefined_as_closed() if gap else mate for mate, gap in zip(mates, is_open, strict=True)
        ]
        self.system = MateSystem(self.start, with_ground=True)
        self._mates = {0.0: self.start}

    def _mate(self, constraint: DrawnConstraint) -> Mate:
        first, second = (self._numbers.get(name, 0) for name in constraint.parts)
        frames = _frames_of(constraint)
        return self._repairs.freed(mate_of(constraint, (first, second), frames, (0.0, 0.0)))

    def _at(self, share: float) -> list[Mate]:
        if share not in self._mates:
            found = {constraint.alias: constraint for constraint in self._resized(share).constraints}
            if lost := [mate.name for mate in self.start if mate.drawn.alias not in found]:
                raise InputError(f"At this size {quoted(lost)} loses the face or edge that it refers to.")
            self._mates[share] = [self._on_same_branch(old, found[old.drawn.alias]) for old in self.start]
        return self._mates[share]

    def _on_same_branch(self, old: Mate, constraint: DrawnConstraint) -> Mate:
        """The mate of a resized constraint, on the branch of the old one."""
        new, before = self._mate(constraint), self._mate(old.drawn)
        flips = inverse(_frames_of(old.drawn)) @ old.frames
        frames = _frames_of(constraint) @ flips
        return replace(new, frames=frames, twist=old.twist, value=new.value + old.value - before.value)

    def locks(self, driven: Mapping[str, Collection[str]]) -> tuple[list[Lock], list[Lock]]:
        """Joint positions that fix the mechanism: those of the drives, and others for the freedoms left."""
        every = [(index, measure) for index in range(len(self.start)) for measure in range(TWIST + 1)]
        system = self._system(self.start, every)
        rows = system.jacobian(system.drawn_poses()).dense()
        joints, positions = rows[: -len(every)], rows[-len(every) :].reshape(len(self.start), TWIST + 1, -1)
        _, values, directions = np.linalg.svd(joints)
        free = directions[int((values > RANK_TOLERANCE * values[0]).sum()) :].T

        def locks_on(index: int, measures: Sequence[int]) -> list[Lock]:
            nonlocal free
            found = []
            while free.shape[1] and measures:
                shares = positions[index, measures] @ free
                best = int(norms(shares).argmax())
                if norms(shares[best]) < LEAST_SHARE:
                    break
                found.append((index, measures[best]))
                free = free @ np.linalg.svd(shares[best, None])[2][1:].T
            return found

        needed, optional = [], []
        for index, mate in enumerate(self.start):
            freedoms = driven.get(mate.drawn.alias, ())
            needed += locks_on(index, [TWIST if freedom == "turn" else Z for freedom in freedoms])
        # A crank on the ground is the likeliest input.
        ranks = [(0 not in mate.ends, mate.relation != "revolute", mate.dof) for mate in self.start]
        for index in sorted(range(len(ranks)), key=ranks.__getitem__):
            optional += locks_on(index, range(TWIST + 1))
        return needed, optional

    def _system(self, mates: Sequence[Mate], locks: Sequence[Lock]) -> MateSystem:
        """The mates, and after them one more for each lock, which is closed at the old position."""
        locking = []
        for index, _ in locks:
            first, second = mates[index].frames
            frames = np.array([first @ self.start[index].relative, second])
            locking.append(replace(mates[index], frames=frames, relation="fixed", twist=0.0))
        system = MateSystem([*mates, *locking], with_ground=True, size=self.system.size)
        system.constrained[len(mates) :] = (
            np.arange(9) == np.array([measure for _, measure in locks])[:, None]
        )
        system.mate_of_row = np.nonzero(system.constrained)[0]
        return system

    def solve(self, locks: Sequence[Lock]) -> Array:
        return self._bisecting(0.0, 1.0, self.system.drawn_poses(), locks, MOST_HALVINGS)

    def _bisecting(
        self, low: float, high: float, poses: Array, locks: Sequence[Lock], halvings: int
    ) -> Array:
        try:
            return self._continued(self._at(low), self._at(high), poses, locks)
        except _ContinuationFailed:
            if not (halvings and self._can_close(self._at(high), poses, locks)):
                raise
        middle = (low + high) / 2
        poses = self._bisecting(low, middle, poses, locks, halvings - 1)
        return self._bisecting(middle, high, poses, locks, halvings - 1)

    def _can_close(self, mates: Sequence[Mate], poses: Array, locks: Sequence[Lock]) -> bool:
        """Whether they close on any branch, so that a finer path is worth more rebuilds."""
        system = self._system(mates, locks)
        return system.max_error(solve_from(system, poses)) <= INTERIM_TOLERANCE

    def _continued(
        self, old: Sequence[Mate], new: Sequence[Mate], poses: Array, locks: Sequence[Lock]
    ) -> Array:
        first, last = (np.array([mate.frames for mate in mates]) for mates in (old, new))
        shifts, turns = (last - first)[..., :3, 3], rotation_vector(last @ inverse(first))
        values = np.array([b.value - a.value for a, b in zip(old, new, strict=True)])
        scales = np.array([self.system.scales[VALUE_MEASURE.get(mate.relation, Z)] for mate in new])
        change = max(abs(shifts).max() / self.system.size, abs(turns).max(), abs(values / scales).max())
        # A part that grows a hundredfold need not take a thousand steps.
        longest = max(LONGEST_CHANGE / max(change, LONGEST_CHANGE), 1 / 64)
        done, step = 0.0, longest
        while done < 1:
            share = min(done + step, 1.0)
            frames = displacement(share * turns, first[..., :3, 3], share * shifts) @ first
            mates = [
                replace(mate, frames=pair, value=mate.value - (1 - share) * difference)
                for mate, pair, difference in zip(new, frames, values, strict=True)
            ]
            system = self._system(mates, locks)
            trial = solve_from(system, poses)
            turned = abs(rotation_vector(trial @ inverse(poses))).max()
            if system.max_error(trial) <= INTERIM_TOLERANCE and turned <= LONGEST_MOVE:
                poses, done, step = trial, share, min(2 * step, longest)
            elif (step := step / 4) < SHORTEST_STEP * longest:
                raise _ContinuationFailed(_most_open(system, trial))
        if system.max_error(poses) > 10 * system.drawing_tolerance:
            raise _ContinuationFailed(_most_open(system, poses))
        return poses


def _frames_of(constraint: DrawnConstraint) -> Transform:
    return orthonormalised(np.array(constraint.frames, dtype=float))


def _most_open(system: MateSystem, poses: Array) -> list[str]:
    errors = system.mate_errors(poses)
    return [mate.name for mate, error in zip(system.mates, errors, strict=True) if error >= errors.max() / 10]
