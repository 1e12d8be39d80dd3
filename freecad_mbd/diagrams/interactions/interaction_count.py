"""`interactions`: the diagram of interactions, and its count of equations against unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ...analysis.kinetostatics.findings import Finding, direction_text
from ...analysis.kinetostatics.momentum_balance import MomentumBalance, fold_links
from ...analysis.kinetostatics.pair_wrenches import KinematicPair, PairBuilder
from ...analysis.kinetostatics.snapshot import Snapshot, body_names
from ...analysis.mobility import mobility
from ...analysis.planarity.motion_plane import choose_dimensions
from ...engine.layout.force_arrays import element_of
from ...errors import counted, quoted
from ...model import Cable, Model, PathDrive
from ...model.forces import JointLoad
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...results.result import Result
from ...results.summary import Table
from ...spatial import Vec
from ...spatial.subspaces import complement
from ...spatial.vectors import as_vec
from .interaction_figure import Edge, Graph, draw_graph


@dataclass(frozen=True)
class Interactions(Finding):
    """`unknowns` counts those of the edges, and an acceleration for each of the `freedoms`."""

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

    @property
    def freedoms(self) -> int:
        return len(self.accelerations)

    @property
    def determinate(self) -> bool:
        return self.unknowns == self.equations

    @property
    def graph(self) -> Graph:
        return Graph(self.title, self.nodes, self.massless, self.edges)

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
        return draw_graph(self.graph, theme, background, caption)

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
    snapshot = Snapshot(model, result, time)
    builder, pairs, normal = choose_dimensions(snapshot, dimensions)
    if fold is True:
        pairs = fold_links(builder, pairs, None)
    elif fold:
        pairs = fold_links(builder, pairs, body_names(model, fold))
    return count(MomentumBalance(snapshot, pairs, normal))


def _pair_edges(pair: KinematicPair) -> Iterator[Edge]:
    drives = tuple(unknown.name for unknown in pair.unknowns if unknown.role == "drive")
    others = tuple(unknown.name for unknown in pair.unknowns if unknown.role != "drive")
    at_stop = any(unknown.role == "stop" for unknown in pair.unknowns)
    friction = {None: "", True: "sliding", False: "stuck"}[pair.is_sliding]
    label = ", ".join(
        filter(None, [pair.kind, "compliant" * pair.is_compliant, friction, "at its stop" * at_stop])
    )
    if not (pair.link and isinstance(pair.link.element, PathDrive)):
        kind = "contact" if pair.contact else "link" if pair.folded else "joint"
        ends = (pair.inlet[0], pair.bodies[1]) if pair.inlet else pair.bodies
        yield Edge(pair.name, kind, ends, len(others), label, others)
    if drives:
        yield Edge(pair.name, "drive", pair.bodies, len(drives), "drive", drives)


def _load_edges(snapshot: Snapshot) -> Iterator[Edge]:
    for load in snapshot.state.active_forces:
        if isinstance(load, JointLoad):
            ends = [snapshot.model.joint(load.joint).bodies]
        elif isinstance(load, Cable):
            ends = list(dict.fromkeys(pairwise(load.bodies)))
        else:
            ends = [element_of(load, snapshot.model).bodies]
        for bodies in ends:
            if bodies[0] != bodies[1]:
                yield Edge(load.name, "force", bodies, 0, load.type.replace("_", " "))


def _questions(balance: MomentumBalance) -> list[str]:
    names = [freedom.unknown.name for freedom in balance.freedoms]
    for role in ("drive", "normal", "stop", "friction", "reaction"):
        for unknown in balance.reactions:
            if unknown.role == role:
                whole = unknown.name.rpartition(".")[0]
                is_part = role != "drive" and whole.endswith((".force", ".moment", ".normal", ".friction"))
                names.append(whole if is_part else unknown.name)
    return list(dict.fromkeys([*names, *(law.friction.name for _, law in balance.friction_laws)]))


def _is_singular(snapshot: Snapshot) -> bool:
    """Whether the joints allow more motions in this pose than in those round it."""
    joints = [
        pair for pair in PairBuilder(snapshot).pairs() if pair.link and isinstance(pair.link.element, Joint)
    ]
    if len(joints) < len(snapshot.model.joints):
        return False
    space = MomentumBalance(snapshot, joints, None)
    matrix = space.constraint_matrix([unknown for unknown in space.reactions if unknown.role == "reaction"])
    return complement(matrix).shape[1] > mobility(snapshot.model).dof


def _notes(balance: MomentumBalance) -> Iterator[str]:
    snapshot, closed = balance.snapshot, {pair.contact for pair in balance.pairs}
    yield from snapshot.notes_on_known_loads()
    if balance.normal is not None:
        yield f"The count is in the plane whose normal is {direction_text(balance.normal)}."
    if balance.redundant and _is_singular(snapshot):
        yield "The pose is singular, so it has more freedoms and more redundancy than the poses round it."
    if idle := balance.idle_count():
        yield f"{counted(idle, 'freedom')} without inertia: no equation gives the acceleration there."
    if sliding := [pair.name for pair in balance.pairs if pair.friction_laws]:
        yield f"The sliding friction of {quoted(sliding)} follows from the load, and is not another unknown."
    if parted := [contact.name for contact in snapshot.model.contacts if contact not in closed]:
        yield f"Open, and so left out: {quoted(parted)}."
    acting = {link.element for link in snapshot.links}
    if off := [joint.name for joint in snapshot.model.joints if joint not in acting]:
        yield f"Switched off, and so left out: {quoted(off)}."


def count(balance: MomentumBalance) -> Interactions:
    snapshot, equations = balance.snapshot, balance.equation_count
    unknowns, redundant = equations + balance.redundant, [pair.name for pair in balance.redundant_pairs()]
    dimensions = 3 if balance.normal is None else 2
    verdict = f"In {dimensions}D there are {equations} equations for {unknowns} unknowns: "
    if redundant:
        verdict += (
            f"indeterminate by {balance.redundant}. Rigid-body equations cannot give all the loads of "
            f"{quoted(redundant)}."
        )
    else:
        verdict += "determinate."
    states = snapshot.bodies
    return Interactions(
        title=f"Diagram of interactions at {snapshot.time:.6g} s",
        verdict=verdict,
        time=snapshot.time,
        dimensions=dimensions,
        normal=None if balance.normal is None else as_vec(balance.normal),
        nodes=[GROUND, *balance.bodies],
        massless=[body for body in balance.bodies if not (states[body].mass or states[body].inertia.any())],
        edges=[*(edge for pair in balance.pairs for edge in _pair_edges(pair)), *_load_edges(snapshot)],
        accelerations=[freedom.unknown.name for freedom in balance.freedoms],
        equations=equations,
        unknowns=unknowns,
        redundant=redundant,
        names=_questions(balance),
        notes=[*snapshot.notes, *_notes(balance)],
    )
