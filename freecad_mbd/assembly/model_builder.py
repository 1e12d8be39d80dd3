"""From a Drawing to the bodies and joints of a Model."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import InputError, quoted, suggest
from ..model.bodies import Body, Move
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.transforms import displacement, orthonormalised, rotation_vector, transform_points
from ..spatial.vectors import cross, norms
from .constraint_equations import Network
from .constraints import Link, is_crosswise, link_of, with_drawn_twist
from .description import Drawing, DrawnConstraint
from .joint_mapping import finished, joint_of
from .kinematic_pairs import Pair, merged
from .loop_closing import Fit, fit
from .repairs import Misfit, Repair, Repairs, gap_text
from .residuals import COUPLINGS, HELD

REPAIR_OPTION = "--repair (Apply Repairs in the workbench, repair=True in Python)"
# The most parts whose moves a warning lists.
MOST_LISTED = 6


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
    drawing: Drawing, repairs: Iterable[Repair] = (), auto_repair: bool = False, keep: Iterable[str] = ()
) -> Assembled:
    """Close a drawing's constraints by the smallest move, and turn them into joints.

    `repairs` are applied, and with `auto_repair` so is each one that would be offered. Parts that no
    constraint holds are left out, unless `keep` has their name or alias.
    """
    return _Assembler(drawing, list(repairs), auto_repair).run(set(keep))


class _Assembler:
    def __init__(self, drawing: Drawing, stored: list[Repair], auto_repair: bool) -> None:
        self.drawing, self.stored, self.auto_repair = drawing, stored, auto_repair
        self.result = Assembled(warnings=list(drawing.warnings))
        self.as_drawn: set[str] = set()  # aliases
        self.moving = [part.body for part in drawing.parts if not part.grounded]
        self.names = [GROUND, *(body.name for body in self.moving)]
        self.numbers = {part.body.name: 0 for part in drawing.parts if part.grounded}
        self.numbers |= {name: number for number, name in enumerate(self.names)}

    def run(self, keep: set[str]) -> Assembled:
        for alias, problem in self.drawing.broken.items():
            self._leave_out(alias, problem)
        links, centre = self._links([c for c in self.drawing.constraints if self._is_usable(c)])
        holding = [link for link in links if link.relation in HELD]
        drawn = Network(holding, with_ground=True)
        holding = [self._untwisted(link, drawn.size) for link in holding]
        closed, poses = self._close(holding, drawn.size)

        # Solving about the centre keeps the digits of an assembly that lies far from the origin.
        to_world = displacement((0, 0, 0), shift=centre)
        by_constraint = {link.drawn: link for link in closed}
        placed = [by_constraint.get(link.drawn) or link.moved(poses[list(link.ends)]) for link in links]
        self._make_joints([link.moved(to_world) for link in placed], drawn.size)
        self._make_bodies(keep, poses, centre, drawn)
        self._note_unused_repairs()
        return self.result

    def _is_usable(self, constraint: DrawnConstraint) -> bool:
        title = f"Constraint '{constraint.name}'"
        if constraint.relation not in HELD and constraint.relation not in COUPLINGS:
            known = suggest(constraint.relation, [*HELD, *COUPLINGS])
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
        if not (abs(numbers) < 1e30).all() or norms(cross(frames[:, :3, 2], frames[:, :3, 0])).min() < 1e-12:
            self._leave_out(constraint.alias, f"{title} has no valid placement or value. Make it again.")
            return False
        return True

    def _links(self, constraints: Sequence[DrawnConstraint]) -> tuple[list[Link], Array]:
        """The links, placed about their centre, and that centre."""
        if not constraints:
            return [], np.zeros(3)
        frames = orthonormalised(np.array([constraint.frames for constraint in constraints], dtype=float))
        centre = np.median(frames[..., :3, 3].reshape(-1, 3), axis=0)
        frames[..., :3, 3] -= centre
        reach = [0.0, *map(_reach, self.moving)]
        links = []
        for constraint, pair in zip(constraints, frames, strict=True):
            first, second = (self.numbers[name] for name in constraint.parts)
            links.append(link_of(constraint, (first, second), pair, (reach[first], reach[second])))
        return links, centre

    def _untwisted(self, link: Link, size: float) -> Link:
        twisted = with_drawn_twist(link, size)
        if twisted is None:
            return link
        angle = abs(math.degrees(math.remainder(twisted.twist, math.pi)))
        self.result.warnings.append(
            f"Constraint '{link.name}' was saved twisted by {angle:.4g} deg about its axis. "
            "The twist is kept as drawn."
        )
        return twisted

    def _close(self, links: list[Link], size: float) -> tuple[list[Link], Array]:
        """The links in the closed pose, and each body's displacement."""
        repairs = self._stored_repairs(links)
        repairs = repairs.plus(self._implied_repairs(links, repairs, size))
        outcome = fit(links, len(self.names), repairs)
        self._report(outcome)
        offered = [repair for misfit in outcome.misfits for repair in misfit.repairs]
        self.as_drawn = set(repairs.plus(offered).sides)
        refused = set() if self.auto_repair else {repair.constraint for repair in offered}
        closed = []
        for before, link in zip(links, outcome.links, strict=True):
            link = link.moved(outcome.poses[list(link.ends)])
            if link.drawn.alias in refused:  # so that the report is of the joints that the user made
                link = replace(link, relation=repairs.freed(before).relation).as_it_stands()
            closed.append(link)
        return closed, outcome.poses

    def _stored_repairs(self, links: Sequence[Link]) -> Repairs:
        by_alias, given = {link.drawn.alias: link for link in links}, Repairs(self.stored)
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

    def _implied_repairs(self, links: Sequence[Link], stored: Repairs, size: float) -> list[Repair]:
        crosswise = [k for k in links if not stored.is_loose(k) and is_crosswise(stored.freed(k), size)]
        for link in crosswise:
            self.result.warnings.append(
                f"Constraint '{link.name}' was saved a quarter turn from closed. It is taken as drawn, "
                f"with the axis of '{link.drawn.parts[0]}'. Check that this is the joint you meant."
            )
        return [Repair(link.drawn.alias, "as_drawn") for link in crosswise]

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

    def _make_joints(self, links: Sequence[Link], size: float) -> None:
        result, singles = self.result, []
        for link in links:
            try:
                singles.append(Pair(joint_of(link, self.names, size), [link]))
            except InputError as error:
                self._leave_out(link.drawn.alias, str(error))
        for pair in merged(singles, self.names, size):
            joint = finished(pair.joint, pair.links, self.names, size, result.warnings, self._without_limits)
            radii = (link.drawn.pin_radius for link in pair.links)
            result.joints.append(joint)
            result.pin_radii[joint.name] = next(filter(None, radii), None)
            result.joint_names |= {link.drawn.alias: joint.name for link in pair.links}

    def _make_bodies(self, keep: set[str], poses: Array, centre: Array, drawn: Network) -> None:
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
                "To let one move, give it a joint, or free it in the study."
            )
        self._report_moves(moves, drawn)

    def _report_moves(self, moves: dict[int, tuple[float, float]], drawn: Network) -> None:
        least = drawn.rounding
        shares = {number: max(d / drawn.size, a) for number, (d, a) in moves.items()}
        listed = []
        for number in sorted((n for n in moves if shares[n] > least), key=lambda n: -round(shares[n], 9)):
            (distance, angle), slight = moves[number], max(least / 10, shares[number] / 1000)
            size = gap_text(distance * (distance > slight * drawn.size), angle * (angle > slight))
            listed.append(f"'{self.names[number]}' by {size}")
        if not listed:
            return
        gaps = drawn.link_errors(drawn.drawn()) * [k.drawn.alias not in self.as_drawn for k in drawn.links]
        order = np.argsort(-gaps.round(9), kind="stable")
        names = [drawn.links[index].name for index in order if gaps[index] > min(least, gaps.max() / 10)]
        more = f", and {len(listed) - MOST_LISTED} more by less" if len(listed) > MOST_LISTED else ""
        self.result.warnings.append(
            f"Parts were moved to close {quoted(names) or 'the joints'}: "
            f"{', '.join(listed[:MOST_LISTED])}{more}. The document is unchanged."
        )

    def _leave_out(self, alias: str, problem: str) -> None:
        repair = Repair(alias, "leave_out")
        # A part that has lost some of its solids stays in, without their mass.
        is_part = any(part.body.alias == alias for part in self.drawing.parts)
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
        labels = {constraint.alias: constraint.name for constraint in self.drawing.constraints}
        for repair in dict.fromkeys(self.stored):
            if repair not in self.result.repairs:
                order = repair.describe(labels.get(repair.constraint, repair.constraint))
                self.result.warnings.append(f"A stored repair no longer applies, and is ignored: {order}.")


def _reach(body: Body) -> float:
    """Twice the radius of gyration about the centre of mass."""
    return math.sqrt(2 * max(sum(body.inertia[i][i] for i in range(3)), 0) / body.mass) if body.mass else 0.0


def _moves(poses: Array, drawn: Network) -> dict[int, tuple[float, float]]:
    """How far the joints of each moved body went (m), and how far it turned (rad)."""
    origins = drawn.frames[..., :3, 3]
    ends = drawn.bodies[drawn.ends]
    distances = np.zeros(len(poses))
    np.maximum.at(distances, ends, norms(transform_points(poses[ends], origins) - origins))
    chords = np.linalg.norm(poses[:, :3, :3] - np.eye(3), axis=(1, 2)) / math.sqrt(8)
    angles = 2 * np.arcsin(np.minimum(chords, 1))
    moved = np.nonzero(np.maximum(distances / drawn.size, angles) > drawn.exact / 10)[0]
    return {number: (float(distances[number]), float(angles[number])) for number in moved.tolist()}


def moved_body(body: Body, pose: Array, centre: Array) -> Body:
    """The body after a displacement that is given about `centre`."""
    rotation, turn = pose[:3, :3], rotation_vector(pose)
    angle = float(norms(turn))
    move = Move(
        axis=(turn / angle).tolist() if angle else (0.0, 0.0, 1.0),
        angle=angle,
        shift=(pose[:3, 3] + centre - rotation @ centre).tolist(),
    )
    com = transform_points(pose, np.array(body.com) - centre) + centre
    inertia = rotation @ np.array(body.inertia) @ rotation.T
    return body.replace(com=com.tolist(), inertia=inertia.tolist(), closing_move=move)
