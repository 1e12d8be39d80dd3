"""`interactions`: the diagram of interactions, and its count of equations against unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..analysis.mobility import mobility
from ..analysis.planarity.motion_plane import choose_dimensions
from ..engine.layout.force_arrays import element_of
from ..errors import InputError, quoted
from ..model import Model
from ..model.forces import JointLoad
from ..model.parameters import GROUND
from ..results.result import Result
from ..results.summary import Table
from ..spatial import Vec
from ..spatial.subspaces import complement
from ..spatial.vectors import as_vec
from .diagram_text import Finding, counted, direction_text
from .interaction_figure import draw_network
from .momentum_balance import Balance, fold_links
from .snapshot import Instant, is_joint
from .unknown_wrenches import Tie, TieMaker


class Edge(NamedTuple):
    """`kind` is joint, contact, drive, link or force. `label` says what it is, and `names` its unknowns."""

    name: str
    kind: str
    bodies: tuple[str, str]
    unknowns: int
    label: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Interactions(Finding):
    """`unknowns` counts those of the edges, and an acceleration for each of the `freedoms`."""

    title: str = field()
    verdict: str = field()
    time: float
    dimensions: int
    normal: Vec | None
    nodes: list[str]
    massless: list[str]
    edges: list[Edge]
    accelerations: list[str]
    equations: int
    unknowns: int
    redundant: list[str]  # the edges whose loads statics leaves open
    names: list[str]  # what a roadmap can be asked for
    notes: list[str] = field()

    @property
    def freedoms(self) -> int:
        return len(self.accelerations)

    @property
    def determinate(self) -> bool:
        return self.unknowns == self.equations

    def tables(self) -> list[Table]:
        rows = [
            [edge.name, edge.label, " - ".join(edge.bodies), str(edge.unknowns), ", ".join(edge.names)]
            for edge in self.edges
        ]
        rows.append(["Motion", "free", "", str(self.freedoms), ", ".join(self.accelerations)])
        rows.append(["Total", "", "", str(self.unknowns), ""])
        return [("Unknowns", ["Of", "Kind", "Between", "Count", "Names"], rows)]

    def svg(self, theme: str = "light", background: bool = False) -> str:
        bodies, excess = len(self.nodes) - 1, self.unknowns - self.equations
        each = f"{counted(bodies, 'body')} \N{MULTIPLICATION SIGN} {self.equations // bodies}"
        parts = f"{self.unknowns - self.freedoms} on the edges + {counted(self.freedoms, 'acceleration')}"
        caption = [
            f"{each} = {self.equations} equations in {self.dimensions}D",
            f"{parts} = {self.unknowns} unknowns",
            f"Indeterminate by {excess}" if excess else "Determinate",
        ]
        return draw_network(self, theme, background, caption)

    def to_json(self) -> dict[str, Any]:
        counts = ("time", "dimensions", "equations", "unknowns", "freedoms", "determinate", "verdict")
        return {key: getattr(self, key) for key in counts} | {
            "normal": self.normal and list(self.normal),
            "nodes": self.nodes,
            "edges": [e._asdict() | {"bodies": list(e.bodies), "names": list(e.names)} for e in self.edges],
            "accelerations": self.accelerations,
            "redundant": self.redundant,
            "notes": self.notes,
        }


def interactions(
    model: Model,
    result: Result | None = None,
    time: float = 0.0,
    *,
    fold: bool | str | Iterable[str] = False,
    dimensions: int | None = None,
) -> Interactions:
    """The bodies and all that acts between them at `time`, with equations counted against unknowns.

    `fold` turns massless links into edges: all that can be, or those named. `dimensions` is 2 or 3.
    """
    instant = Instant(model, result, time)
    maker, ties, normal = choose_dimensions(instant, dimensions)
    if fold is True:
        ties = fold_links(maker, ties, None)
    elif fold:
        ties = fold_links(maker, ties, body_names(model, fold))
    return count(Balance(instant, ties, normal))


def body_names(model: Model, given: str | Iterable[str]) -> list[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError(f"Give the name of a body or a list of names, not {given!r:.60}.")
    return list(dict.fromkeys(model.body(str(name)).name for name in names))


def _tie_edges(tie: Tie) -> Iterator[Edge]:
    drives = tuple(unknown.name for unknown in tie.unknowns if unknown.role == "drive")
    others = tuple(unknown.name for unknown in tie.unknowns if unknown.role != "drive")
    at_stop = any(unknown.role == "stop" for unknown in tie.unknowns)
    label = ", ".join(filter(None, [tie.kind, tie.state, "at its stop" * at_stop]))
    if tie.kind != "path drive":
        kind = "contact" if tie.contact else "link" if tie.folded else "joint"
        yield Edge(tie.name, kind, tie.bodies, len(others), label, others)
    if drives:
        yield Edge(tie.name, "drive", tie.bodies, len(drives), "drive", drives)


def _load_edges(instant: Instant) -> Iterator[Edge]:
    for load in instant.model.forces:
        if instant.is_on(load.name, "force", load.switch):
            if isinstance(load, JointLoad):
                bodies = instant.model.joint(load.joint).bodies
            else:
                bodies = element_of(load, instant.model).bodies
            if bodies[0] != bodies[1]:
                yield Edge(load.name, "force", bodies, 0, load.type.replace("_", " "))


def _questions(balance: Balance) -> list[str]:
    names = [freedom.unknown.name for freedom in balance.freedoms]
    for role in ("drive", "normal", "stop", "friction", "reaction"):
        for unknown in balance.reactions:
            if unknown.role == role:
                whole = unknown.name.rpartition(".")[0]
                is_part = role != "drive" and whole.endswith((".force", ".moment", ".normal", ".friction"))
                names.append(whole if is_part else unknown.name)
    return list(dict.fromkeys([*names, *(rub.friction.name for _, rub in balance.rubs)]))


def _is_singular(instant: Instant) -> bool:
    """Whether the joints allow more motions in this pose than in those round it."""
    joints = [tie for tie in TieMaker(instant).ties() if tie.link and is_joint(tie.link)]
    if len(joints) < len(instant.model.joints):
        return False
    space = Balance(instant, joints, None)
    matrix = space.constraint_matrix([unknown for unknown in space.reactions if unknown.role == "reaction"])
    return complement(matrix).shape[1] > mobility(instant.model).dof


def _notes(balance: Balance) -> Iterator[str]:
    instant, closed = balance.instant, {tie.contact for tie in balance.ties}
    if balance.normal is not None:
        yield f"The count is in the plane whose normal is {direction_text(balance.normal)}."
    if balance.redundant and _is_singular(instant):
        yield "The pose is singular, so it has more freedoms and more redundancy than the poses round it."
    if idle := balance.idle_count():
        yield f"{counted(idle, 'freedom')} without inertia: no equation gives the acceleration there."
    if sliding := [tie.name for tie in balance.ties if tie.rubs]:
        yield f"The sliding friction of {quoted(sliding)} follows from the load, and is not another unknown."
    if parted := [contact.name for contact in instant.model.contacts if contact not in closed]:
        yield f"Open, and so left out: {quoted(parted)}."
    acting = {link.element for link in instant.links}
    if off := [joint.name for joint in instant.model.joints if joint not in acting]:
        yield f"Switched off, and so left out: {quoted(off)}."


def count(balance: Balance) -> Interactions:
    instant, equations = balance.instant, balance.equation_count
    unknowns, redundant = equations + balance.redundant, [tie.name for tie in balance.redundant_ties()]
    dimensions = 3 if balance.normal is None else 2
    verdict = f"In {dimensions}D there are {equations} equations for {unknowns} unknowns: "
    if redundant:
        verdict += (
            f"indeterminate by {balance.redundant}. Rigid-body equations cannot give all the loads of "
            f"{quoted(redundant)}."
        )
    else:
        verdict += "determinate."
    states = instant.bodies
    return Interactions(
        title=f"Diagram of interactions at {instant.time:.6g} s",
        verdict=verdict,
        time=instant.time,
        dimensions=dimensions,
        normal=None if balance.normal is None else as_vec(balance.normal),
        nodes=[GROUND, *balance.bodies],
        massless=[body for body in balance.bodies if not (states[body].mass or states[body].inertia.any())],
        edges=[*(edge for tie in balance.ties for edge in _tie_edges(tie)), *_load_edges(instant)],
        accelerations=[freedom.unknown.name for freedom in balance.freedoms],
        equations=equations,
        unknowns=unknowns,
        redundant=redundant,
        names=_questions(balance),
        notes=[*instant.notes, *_notes(balance)],
    )
