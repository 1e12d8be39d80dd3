"""From an AssemblyDescription to the bodies and joints of a Model."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import InputError, quoted, suggest
from ..model.bodies import Body
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..spatial import Array, Transform
from ..spatial.transforms import displacement, orthonormalised, rotation_vector, transform_points
from ..spatial.vec3 import ZERO
from ..spatial.vectors import cross, norms
from ..units.formatting import format_quantity
from .constraint_equations import MateSystem, worst_first
from .constraints import Mate, is_quarter_turn_off, mate_of, with_drawn_twist
from .description import AssemblyDescription, DrawnConstraint
from .joint_mapping import joint_of, with_coordinates
from .kinematic_pairs import KinematicPair, merge_pairs
from .loop_closing import Fit, close_loops
from .repairs import Misfit, Repair, Repairs, gap_text
from .residuals import CONSTRAINED, COUPLINGS

REPAIR_OPTION = "--repair (Apply Repairs in the workbench, repair=True in Python)"
# The most parts whose moves a warning lists.
MOST_LISTED = 6
# A frame with a larger number, or with axes whose cross product is smaller, was left by a failed solver.
LARGEST_NUMBER, LEAST_CROSS_PRODUCT = 1e30, 1e-12


@dataclass
class Assembled:
    """A drawing in its closed pose."""

    bodies: list[Body] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # the drawing's own first; the faults too
    faults: list[str] = field(default_factory=list)  # what blocks a run
    misfits: list[Misfit] = field(default_factory=list)  # those that the given repairs leave
    repairs: list[Repair] = field(default_factory=list)  # those applied
    pin_radii: dict[str, float | None] = field(default_factory=dict)  # by joint name, m
    joint_names: dict[str, str] = field(default_factory=dict)  # by the alias of each constraint


def assemble(
    description: AssemblyDescription,
    repairs: Iterable[Repair] = (),
    auto_repair: bool = False,
    keep: Iterable[str] = (),
) -> Assembled:
    """Close a drawing's constraints by the smallest move, and turn them into joints.

    `repairs` are applied, and with `auto_repair` so is each one that would be offered. Parts that no
    constraint holds are left out, unless `keep` has their name or alias.
    """
    return _Assembler(description, list(repairs), auto_repair).run(set(keep))


class _Assembler:
    def __init__(self, description: AssemblyDescription, stored: list[Repair], auto_repair: bool) -> None:
        self.description, self.stored, self.auto_repair = description, stored, auto_repair
        self.result = Assembled(warnings=list(description.warnings))
        self.as_drawn: set[str] = set()  # aliases
        self.moving = [part.body for part in description.parts if not part.grounded]
        self.names = [GROUND, *(body.name for body in self.moving)]
        self.numbers = {part.body.name: 0 for part in description.parts if part.grounded}
        self.numbers |= {name: number for number, name in enumerate(self.names)}

    def run(self, keep: set[str]) -> Assembled:
        for alias, problem in self.description.broken.items():
            self._leave_out(alias, problem)
        mates, centre = self._mates([c for c in self.description.constraints if self._is_usable(c)])
        holding = [mate for mate in mates if mate.relation in CONSTRAINED]
        drawn = MateSystem(holding, with_ground=True)
        holding = [self._untwisted(mate, drawn.size) for mate in holding]
        closed, poses = self._close(holding, drawn.size)

        # Solving about the centre keeps the digits of an assembly that lies far from the origin.
        to_world = displacement(ZERO, shift=centre)
        by_constraint = {mate.drawn: mate for mate in closed}
        placed = [by_constraint.get(mate.drawn) or mate.moved(poses[list(mate.ends)]) for mate in mates]
        self._make_joints([mate.moved(to_world) for mate in placed], drawn.size)
        self._make_bodies(keep, poses, centre, drawn)
        self._note_unused_repairs()
        return self.result

    def _is_usable(self, constraint: DrawnConstraint) -> bool:
        title = f"Constraint '{constraint.name}'"
        if constraint.relation not in CONSTRAINED and constraint.relation not in COUPLINGS:
            known = suggest(constraint.relation, [*CONSTRAINED, *COUPLINGS])
            raise InputError(f"{title}: the relation '{constraint.relation}' is unknown. {known}")
        for name in constraint.parts:
            if name not in self.numbers:
                raise InputError(f"{title}: there is no part '{name}'. {suggest(name, self.numbers)}")
        first, second = constraint.parts
        if self.numbers[first] == self.numbers[second]:
            what = "two grounded parts" if self.numbers[first] == 0 else f"'{first}' to itself"
            self.result.warnings.append(f"{title} joins {what}, so it is left out.")
            return False
        frames = np.array(constraint.frames, dtype=float)
        numbers = np.append(frames, (constraint.value, constraint.value2))
        is_finite = (abs(numbers) < LARGEST_NUMBER).all()
        if not is_finite or norms(cross(frames[:, :3, 2], frames[:, :3, 0])).min() < LEAST_CROSS_PRODUCT:
            self._leave_out(constraint.alias, f"{title} has no valid placement or value. Make it again.")
            return False
        return True

    def _mates(self, constraints: Sequence[DrawnConstraint]) -> tuple[list[Mate], Array]:
        """The mates, placed about their centre, and that centre."""
        if not constraints:
            return [], np.zeros(3)
        frames = orthonormalised(np.array([constraint.frames for constraint in constraints], dtype=float))
        centre = np.median(frames[..., :3, 3].reshape(-1, 3), axis=0)
        frames[..., :3, 3] -= centre
        sizes = [0.0, *map(_body_size, self.moving)]
        mates = []
        for constraint, pair in zip(constraints, frames, strict=True):
            first, second = (self.numbers[name] for name in constraint.parts)
            mates.append(mate_of(constraint, (first, second), pair, (sizes[first], sizes[second])))
        return mates, centre

    def _untwisted(self, mate: Mate, size: float) -> Mate:
        twisted = with_drawn_twist(mate, size)
        if twisted is None:
            return mate
        angle = format_quantity(abs(math.remainder(twisted.twist, math.pi)), "rad")
        self.result.warnings.append(
            f"Constraint '{mate.name}' was saved twisted by {angle} about its axis. "
            "The twist is kept as drawn."
        )
        return twisted

    def _close(self, mates: list[Mate], size: float) -> tuple[list[Mate], Array]:
        """The mates in the closed pose, and each body's displacement."""
        repairs = self._stored_repairs(mates)
        repairs = repairs.plus(self._implied_repairs(mates, repairs, size))
        outcome = close_loops(mates, len(self.names), repairs)
        self._report(outcome)
        offered = [repair for misfit in outcome.misfits for repair in misfit.repairs]
        self.as_drawn = set(repairs.plus(offered).sides)
        refused = set() if self.auto_repair else {repair.constraint for repair in offered}
        closed = []
        for before, mate in zip(mates, outcome.mates, strict=True):
            mate = mate.moved(outcome.poses[list(mate.ends)])
            if mate.drawn.alias in refused:  # so that the report is of the joints that the user made
                mate = replace(mate, relation=repairs.freed(before).relation).redefined_as_closed()
            closed.append(mate)
        return closed, outcome.poses

    def _stored_repairs(self, mates: Sequence[Mate]) -> Repairs:
        by_alias, given = {mate.drawn.alias: mate for mate in mates}, Repairs(self.stored)
        stored = Repairs(
            repair
            for repair in given.all
            if repair.constraint in by_alias and given.changes(repair, by_alias[repair.constraint])
        )
        for repair in stored.all:
            order = repair.describe(by_alias[repair.constraint].name)
            self.result.warnings.append(f"A stored repair is applied: {order}.")
        self.result.repairs += stored.all
        return stored

    def _implied_repairs(self, mates: Sequence[Mate], stored: Repairs, size: float) -> list[Repair]:
        turned = [
            mate
            for mate in mates
            if not stored.is_as_drawn(mate) and is_quarter_turn_off(stored.freed(mate), size)
        ]
        for mate in turned:
            self.result.warnings.append(
                f"Constraint '{mate.name}' was saved a quarter turn from closed. It is taken as drawn, "
                f"with the axis of '{mate.drawn.parts[0]}'. Check that this is the joint you meant."
            )
        return [Repair(mate.drawn.alias, "as_drawn") for mate in turned]

    def _report(self, outcome: Fit) -> None:
        result = self.result
        result.misfits = outcome.misfits
        for misfit in outcome.misfits:
            if self.auto_repair:
                result.warnings.append(f"{misfit.text} That repair is applied.")
                result.repairs += misfit.repairs
            else:
                self._fault(f"{misfit.text} Correct the parts, or apply the repair with {REPAIR_OPTION}.")
        if outcome.corrections:
            largest = gap_text(*np.max(list(outcome.corrections.values()), axis=0))
            result.warnings.append(
                "The parts do not fit exactly, as if their dimensions were rounded. "
                f"The frames of {quoted(outcome.corrections)} were corrected by up to {largest}."
            )
        if outcome.left_open:
            self._fault(
                f"No pose was found that closes {quoted(outcome.left_open)}. Solve the assembly first."
            )

    def _make_joints(self, mates: Sequence[Mate], size: float) -> None:
        result, singles = self.result, []
        for mate in mates:
            try:
                singles.append(KinematicPair(joint_of(mate, self.names, size), [mate]))
            except InputError as error:
                self._leave_out(mate.drawn.alias, str(error))
        for pair in merge_pairs(singles, self.names, size):
            joint = with_coordinates(
                pair.joint, pair.mates, self.names, size, result.warnings, self._without_limits
            )
            radii = (mate.drawn.pin_radius for mate in pair.mates)
            result.joints.append(joint)
            result.pin_radii[joint.name] = next(filter(None, radii), None)
            result.joint_names |= {mate.drawn.alias: joint.name for mate in pair.mates}

    def _make_bodies(self, keep: set[str], poses: Array, centre: Array, drawn: MateSystem) -> None:
        wanted = keep | {name for joint in self.result.joints for name in joint.bodies}
        moves, loose = _moves(poses, drawn), []
        for number, body in enumerate(self.moving, start=1):
            if body.name in wanted or body.alias in keep:
                is_moved = number in moves
                self.result.bodies.append(moved_body(body, poses[number], centre) if is_moved else body)
            else:
                loose.append(body.name)
        if loose:
            self.result.warnings.append(
                f"Parts with no joint stay where they are: {quoted(loose, most=30)}. "
                "To let one move, give it a joint, or free it: in the study, or with --free."
            )
        self._report_moves(moves, drawn)

    def _report_moves(self, moves: dict[int, tuple[float, float]], drawn: MateSystem) -> None:
        least = drawn.drawing_tolerance
        shares = {number: max(d / drawn.size, a) for number, (d, a) in moves.items()}
        listed = []
        for number in sorted((n for n in moves if shares[n] > least), key=lambda n: -round(shares[n], 9)):
            (distance, angle), slight = moves[number], max(least / 10, shares[number] / 1000)
            size = gap_text(distance * (distance > slight * drawn.size), angle * (angle > slight))
            listed.append(f"'{self.names[number]}' by {size}")
        if not listed:
            return
        gaps = drawn.mate_errors(drawn.drawn_poses()) * [
            mate.drawn.alias not in self.as_drawn for mate in drawn.mates
        ]
        names = [drawn.mates[i].name for i in worst_first(gaps) if gaps[i] > min(least, gaps.max() / 10)]
        more = f", and {len(listed) - MOST_LISTED} more by less" if len(listed) > MOST_LISTED else ""
        self.result.warnings.append(
            f"Parts were moved to close {quoted(names) or 'the joints'}: "
            f"{', '.join(listed[:MOST_LISTED])}{more}. The document is unchanged."
        )

    def _leave_out(self, alias: str, problem: str) -> None:
        repair = Repair(alias, "leave_out")
        # A part that has lost some of its solids stays in, without their mass.
        is_part = any(part.body.alias == alias for part in self.description.parts)
        outcome = f"{problem} {'What is missing' if is_part else 'The constraint'} is left out"
        if self.auto_repair or repair in self.stored:
            self.result.warnings.append(f"{outcome}.")
            self.result.repairs.append(repair)
        else:
            self._fault(f"{outcome}; to run without it, use {REPAIR_OPTION}.")

    def _without_limits(self, problem: str) -> None:
        if self.auto_repair:
            self.result.warnings.append(f"{problem} They are left out.")
        else:
            self._fault(
                f"{problem} Correct them, or to run without them, use --repair (repair=True in Python)."
            )

    def _fault(self, text: str) -> None:
        self.result.faults.append(text)
        self.result.warnings.append(text)

    def _note_unused_repairs(self) -> None:
        labels = {constraint.alias: constraint.name for constraint in self.description.constraints}
        for repair in dict.fromkeys(self.stored):
            if repair not in self.result.repairs:
                order = repair.describe(labels.get(repair.constraint, repair.constraint))
                self.result.warnings.append(f"A stored repair no longer applies, and is ignored: {order}.")


def _body_size(body: Body) -> float:
    """Twice the radius of gyration about the centre of mass."""
    return math.sqrt(2 * max(np.trace(body.inertia), 0) / body.mass) if body.mass else 0.0


def _moves(poses: Array, drawn: MateSystem) -> dict[int, tuple[float, float]]:
    """How far the joints of each moved body went (m), and how far it turned (rad)."""
    origins = drawn.frames[..., :3, 3]
    ends = drawn.bodies[drawn.ends]
    distances = np.zeros(len(poses))
    np.maximum.at(distances, ends, norms(transform_points(poses[ends], origins) - origins))
    angles = norms(rotation_vector(poses))
    moved = np.nonzero(np.maximum(distances / drawn.size, angles) > drawn.exact_tolerance / 10)[0]
    return {number: (float(distances[number]), float(angles[number])) for number in moved.tolist()}


def moved_body(body: Body, pose: Transform, centre: Array) -> Body:
    """The body after a displacement that is given about `centre`. Its starting velocities stay as given."""
    moved = body.moved(displacement(ZERO, shift=centre) @ pose @ displacement(ZERO, shift=-centre))
    return moved.replace(velocity=body.velocity, angular_velocity=body.angular_velocity)
