"""`roadmap`: which subsystems and which components of the momentum theorems lead to an unknown."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...analysis.kinetostatics.findings import Finding, five_figures
from ...analysis.kinetostatics.momentum_balance import MomentumBalance, fold_links
from ...analysis.kinetostatics.pair_wrenches import KinematicPair
from ...analysis.kinetostatics.snapshot import Snapshot
from ...analysis.planarity.motion_plane import choose_dimensions
from ...analysis.simulation import Progress, Reporter
from ...errors import InputError, counted, listed, quoted, suggest
from ...model import Model
from ...results.result import Result
from ...results.summary import Table
from ...spatial import Array
from ...spatial.subspaces import NOISE
from ...spatial.twists import wrench_shift
from ...spatial.vectors import WORLD_AXES, norm
from ..interactions.interaction_count import Interactions, count
from ..interactions.interaction_figure import draw_graph
from .roadmap_search import EquationBlock, EquationSearch
from .roadmap_steps import Step, step_of
from .roadmap_symbols import SymbolicSteps

MOST_BODIES = 40
ROUND_OFF = 1e-10  # of the largest value that is found
DEPENDENT_NOTE = (
    "The symbols keep coordinates that are not free. Their rates follow from the loops, closed contacts, "
    "stops and stuck friction."
)


@dataclass(frozen=True)
class Roadmap(Finding):
    """`determined` is False if the steps stop short, because the equations leave the unknown open."""

    unknown: str | None
    time: float
    dimensions: int
    determined: bool
    steps: list[Step]
    symbols: list[list[str]]  # of the equations: name, meaning, value and unit
    _diagram: Interactions = field(repr=False)

    def values_text(self, step: Step) -> str:
        floor = _round_off(self.steps)
        return ", ".join(
            f"{name} = {five_figures(value, floor)} {si}" for name, (value, si) in step.values.items()
        )

    def tables(self) -> list[Table]:
        rows = [
            [str(index), " + ".join(equation.bodies), equation.theorem, self.values_text(step) * (i == 0)]
            for index, step in enumerate(self.steps, start=1)
            for i, equation in enumerate(step.equations)
        ]
        tables = [
            ("Steps", ["Step", "Cut free", "Theorem", "Gives"], rows),
            ("Symbols", ["Symbol", "Meaning", "Value", "Unit"], self.symbols),
        ]
        return [table for table in tables if table[2]]

    def _sections(self) -> list[str]:
        sections = []
        for index, step in enumerate(self.steps, start=1):
            lines = [f"{index}. {step.text}"]
            for equation in step.equations:
                lines += [equation.text] * equation.is_symbolic
                lines.append(("  now: " * equation.is_symbolic) + equation.numbers)
            lines += [f"with {law}" for law in step.laws]
            sections.append("\n     ".join([*lines, f"so {self.values_text(step)}"]))
        return sections + super()._sections()[1:]

    def svg(self, theme: str = "light", background: bool = False, step: int = -1) -> str:
        """The diagram of interactions, with the subsystem of one of the `steps` marked."""
        if not self.steps:
            return draw_graph(self._diagram.graph, theme, background, [self.verdict])
        if not isinstance(step, int) or not -len(self.steps) <= step < len(self.steps):
            raise InputError(f"There is no step {step!r:.20}. Give an index from 0 to {len(self.steps) - 1}.")
        own, place = self.steps[step], f"Step {step % len(self.steps) + 1} of {len(self.steps)}."
        return draw_graph(self._diagram.graph, theme, background, [f"{place} {own.text}"], own.bodies)

    def to_json(self) -> dict[str, Any]:
        keys = ("unknown", "time", "dimensions", "determined", "verdict")
        return {key: getattr(self, key) for key in keys} | {
            "steps": [step.to_json() for step in self.steps],
            "symbols": [
                dict(zip(("name", "meaning", "value", "unit"), row, strict=True)) for row in self.symbols
            ],
            "notes": self.notes,
        }


def _round_off(steps: list[Step]) -> float:
    """The size up to which a value that the steps find reads 0."""
    return ROUND_OFF * max(abs(value) for step in steps for value, _ in step.values.values())


class Question(NamedTuple):
    """The unknowns from which an answer follows."""

    columns: list[int]
    pair: KinematicPair | None = None
    is_motion: bool = False


def _parts_of_load(balance: MomentumBalance, pair: KinematicPair, quantity: str) -> Array | None:
    """Rows that pick a part of a pair's wrench, such as `force` or `moment.x`."""
    load, _, part = quantity.partition(".")
    parts = {"": WORLD_AXES, "x": WORLD_AXES[:1], "y": WORLD_AXES[1:2], "z": WORLD_AXES[2:]}
    if pair.link:
        axis = balance.snapshot.bodies[pair.link.axis_body].rotation @ pair.link.axis
        parts |= {"axial": axis[None], "radial": WORLD_AXES - np.outer(axis, axis)}
    if not quantity:
        return np.diag(balance.scale)
    if load not in ("force", "moment") or part not in parts:
        return None
    return np.kron([[0.0, 1.0]] if load == "force" else [[balance.scale[0], 0.0]], parts[part])


def _question(balance: MomentumBalance, name: str | None) -> Question | None:
    """None if the balance has no such unknown."""
    column = {unknown: j for j, unknown in enumerate(balance.unknowns)}
    freedoms = [freedom.unknown.name for freedom in balance.freedoms]
    if name is None or name in freedoms:
        return Question([j for j, own in enumerate(freedoms) if name in (None, own)], is_motion=True)
    if any(coordinate.unknown.name == name for coordinate in balance.coordinates()):
        return Question([], is_motion=True)
    for pair in balance.pairs:
        named = [column[u] for u in pair.unknowns if u.name == name]
        named += [column[u] for law in pair.friction_laws if law.friction.name == name for u in law.gains]
        if named:
            return Question(named, pair)
    every = [(pair, part) for pair in balance.pairs for part in (pair, *(joint for joint, _ in pair.joints))]
    for pair, part in sorted(every, key=lambda edge: -len(edge[1].owner)):
        if not f"{name}.".startswith(f"{part.owner}."):
            continue
        sources = [(u, [u]) for u in pair.unknowns] + [
            (law.friction, list(law.gains)) for law in pair.friction_laws
        ]
        rows = _parts_of_load(balance, part, name[len(part.owner) + 1 :])
        if rows is None:
            sources = [source for source in sources if source[0].name.startswith(f"{name}.")]
        else:
            rows = rows @ wrench_shift(pair.point - part.point)
            sources = [
                s for s in sources if norm(rows @ s[0].wrench) > NOISE * norm(balance.scale * s[0].wrench)
            ]
        if named := [column[unknown] for _, causes in sources for unknown in causes]:
            return Question(list(dict.fromkeys(named)), pair)
        if part is not pair and any(f"{own.name}.".startswith(f"{name}.") for own in part.unknowns):
            return Question([], pair)
    return None


def _proper_name(snapshot: Snapshot, name: str | None) -> str | None:
    if name is not None and not isinstance(name, str):
        raise InputError(f'Name the unknown as a channel, such as "Motor.effort", not {name!r:.60}.')
    return snapshot.system.channels.resolve(name) if name and name in snapshot.system.channels else name


class Route(NamedTuple):
    balance: MomentumBalance
    question: Question
    blocks: list[EquationBlock]
    missing: list[int]


def _route(
    snapshot: Snapshot, name: str | None, dimensions: int | None, report: Reporter
) -> Route | MomentumBalance:
    """The way to an unknown, or the balance alone if that lacks the unknown."""
    builder, pairs, normal = choose_dimensions(snapshot, dimensions)
    if boxes := [pair.name for pair in pairs if pair.inlet]:
        raise InputError(
            f"A roadmap cuts joints between two bodies, but a gearbox or mimic ({quoted(boxes)}) joins three "
            "or more. Use free bodies or the equations."
        )
    balance = MomentumBalance(snapshot, fold_links(builder, pairs, None), normal, name or "")
    if (question := _question(balance, name)) is None:
        return balance
    if not balance.unknowns:
        return Route(balance, question, [], [])
    search = EquationSearch(balance, question.pair, lambda: report(0.5 * search.known.mean()))
    blocks = (
        []
        if question.is_motion or not question.columns
        else list(search.solve(list(range(len(balance.freedoms)))))
    )
    blocks += search.solve(question.columns)
    return Route(balance, question, blocks, [j for j in question.columns if not search.known[j]])


def roadmap(
    model: Model,
    unknown: str | None = None,
    result: Result | None = None,
    time: float = 0.0,
    *,
    dimensions: int | None = None,
    symbolic: bool = True,
    rename: Mapping[str, str] | None = None,
    substitute: Mapping[str, str | float] | None = None,
    progress: Progress | None = None,
) -> Roadmap:
    """The shortest way to an unknown, such as "Motor.effort", at `time`; with none, to the motion.

    The motion is solved first, and what a step finds is known to the later ones. `rename` and
    `substitute` are as for `equations`; those that fit no symbol are skipped.
    """
    report = Reporter(progress, "Searching for the roadmap")
    snapshot = Snapshot(model, result, time, progress)
    if len(model.bodies) > MOST_BODIES:
        raise InputError(
            f"The model has {len(model.bodies)} bodies, and a roadmap is sought for up to {MOST_BODIES}. "
            "Study a part of it."
        )
    snapshot.require_solved()
    name = _proper_name(snapshot, unknown)
    route = _route(snapshot, name, dimensions, report)
    if dimensions is None and (isinstance(route, MomentumBalance) or route.missing):
        in_space = _route(snapshot, name, 3, report)
        if isinstance(route, MomentumBalance) or (isinstance(in_space, Route) and not in_space.missing):
            route = in_space
    if isinstance(route, MomentumBalance):
        raise InputError(
            f"'{unknown}' is not an unknown of the model's equations at {snapshot.time:.6g} s. "
            + suggest(unknown, count(route).names)
        )
    balance, question = route.balance, route.question
    steps = [
        step_of(balance, block, [*question.columns, *range(len(balance.freedoms))]) for block in route.blocks
    ]
    notes, symbols = [*snapshot.notes, *_notes(route)], list[list[str]]()
    if symbolic and steps:
        try:
            writer = SymbolicSteps(balance, progress, rename, substitute)
            written = list(map(writer.written, route.blocks, steps))
            steps, symbols = written, writer.table()
            if symbols and _has_dependent_coordinates(balance):
                notes.append(DEPENDENT_NOTE)
            notes += [f"Some equations are in numbers only. {why}" for why in writer.refusals[:1]]
        except InputError as error:
            notes.append(f"The equations are in numbers only. {error}")
    return Roadmap(
        title=f"Roadmap to {name or 'the motion'} at {snapshot.time:.6g} s",
        verdict=_verdict(route, name, steps),
        unknown=name,
        time=snapshot.time,
        dimensions=3 if balance.normal is None else 2,
        determined=not route.missing,
        steps=steps,
        symbols=symbols,
        notes=notes,
        _diagram=count(balance),
    )


def _has_dependent_coordinates(balance: MomentumBalance) -> bool:
    snapshot = balance.snapshot
    is_held = any(unknown.role in ("normal", "stop", "friction") for unknown in balance.reactions)
    return is_held or bool(snapshot.system.topology.loops)


def _verdict(route: Route, name: str | None, steps: list[Step]) -> str:
    if route.missing:
        missing = listed(route.balance.unknowns[j].name for j in route.missing)
        why = (
            "the constraints are redundant"
            if route.balance.redundant
            else "the pose is too near a singular one"
        )
        if route.question.is_motion and route.balance.idle_count():
            why = "a motion has no inertia"
        return f"No equations give {missing}, because {why}."
    if route.question.pair and not route.question.columns:
        return f"{name} is zero, because the massless '{route.question.pair.name}' could not balance it."
    if not steps:
        return f"The constraints and drives alone give {name or 'the motion'}: that takes only kinematics."
    snapshot = route.balance.snapshot
    answer = ""
    if name and name in snapshot.system.channels:
        floor = _round_off(steps)
        answer = (
            f"{name} is {five_figures(snapshot.state[name], floor)} {snapshot.system.channels.unit(name)}. "
        )
    used = counted(sum(len(step.equations) for step in steps), "equation")
    return (
        f"{answer}It takes {counted(len(steps), 'step')}, with {used} "
        f"in {3 if route.balance.normal is None else 2}D."
    )


def _notes(route: Route) -> list[str]:
    balance = route.balance
    notes = balance.snapshot.notes_on_known_loads()
    if route.blocks:
        notes.append(
            "Numbers are in SI units and hold at this instant. Weights, known loads and speeds are in them."
        )
    if folded := [pair.name for pair in balance.pairs if pair.folded]:
        notes.append(
            f"Massless links pass their loads straight on, and are taken as edges: {listed(folded)}."
        )
    viscosity = balance.snapshot.system.viscosity
    if damped := [
        pair.name
        for pair in balance.pairs
        if route.blocks
        and pair.link
        and pair.friction_laws
        and any(map(viscosity, pair.link.freedoms.values()))
    ]:
        notes.append(
            f"In the equations, the friction of {quoted(damped)} is the dry part alone. The viscous part is "
            "a known load; a run's channel holds the sum."
        )
    if balance.normal is not None and any(
        u.role == "reaction" for u in (balance.unknowns[j] for j in route.question.columns)
    ):
        notes.append("Only the loads in the plane are found. Ask for 3 dimensions to get the others.")
    return notes
