"""The freedoms as a person would list them: one joint moves while the other chosen ones are held."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...model import Revolute
from ...model.joints import Joint
from ...model.parameters import GROUND
from ..kernels.panels import RANK_THRESHOLD
from ..topology import Link
from .entries import Freedom
from .linkage import Array, Linkage, Piece, without_noise
from .spins import Spin, find_spins


@dataclass
class Freedoms:
    free: list[Freedom] = field(default_factory=list)  # those that no drive takes
    idle: list[Freedom] = field(default_factory=list)
    clashes: list[list[int]] = field(default_factory=list)  # driven freedoms that depend on each other
    inputs: list[int] = field(default_factory=list)  # the joint freedom that stands for each of `free`
    spins: list[Spin] = field(default_factory=list)  # one for each of `idle`


class _Basis:
    """A cluster's motions, recombined so that each chosen row is moved by one of them only."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        self.is_open = np.ones(rows.shape[1], dtype=bool)

    def choose(self, row: int) -> int | None:
        """Give a row a motion of its own. None if the rows chosen before determine it."""
        rows = self.rows
        sizes = np.abs(rows[row]) * self.is_open
        if not sizes.any():
            return None
        column = int(sizes.argmax())
        self.is_open[column] = False
        rows[:, column] /= rows[row, column]
        others = [other for other in np.flatnonzero(rows[row]) if other != column]
        if others:
            change = np.outer(rows[:, column], rows[row, others])
            rows[:, others] = without_noise(rows[:, others] - change, np.abs(change))
        return column


def find_freedoms(linkage: Linkage, driven: list[int], holds_drives: bool) -> Freedoms:
    """The freedoms, with driven joints as the first choice of inputs, or else held."""
    found, topology = Freedoms(), linkage.topology
    order = {body.name: index for index, body in enumerate(linkage.model.bodies)}
    spins = found.spins = find_spins(linkage, set(driven))
    spins_in = defaultdict(list)
    for spin in spins:
        spins_in[topology.inward[spin.parts[0]].index].append(spin)
        found.idle.append(Freedom(sorted(spin.parts, key=order.__getitem__), None, None, True))
    preference = _preferences(linkage, driven, spins)
    carried = _carried_parts(linkage)
    for piece in linkage.pieces:
        if not piece.rates.size and not holds_drives:
            continue
        own_spins = [spin for link in piece.cluster.tree for spin in spins_in[link.index]]
        inputs, rates = _choose_inputs(linkage, piece, own_spins, preference)
        if holds_drives:
            found.clashes += _clashes(piece, inputs, rates, driven)
            inputs = {k: column for k, column in inputs.items() if k not in driven}
        if not inputs:
            continue
        twists = _body_twists(linkage, piece, rates[:, list(inputs.values())])
        moves = np.array([twists[link.far].any(axis=0) for link in piece.cluster.tree])
        for k, moving in zip(inputs, moves.T, strict=True):
            parts = [part for i in np.flatnonzero(moving) for part in carried[piece.cluster.tree[i].far]]
            found.free.append(_freedom(topology.freedom_links[k], k, sorted(parts, key=order.__getitem__)))
            found.inputs.append(k)
    return found


def _freedom(link: Link, freedom: int, parts: list[str]) -> Freedom:
    if not isinstance(link.element, Joint):
        return Freedom(parts, None, None, False)
    name = next(name for name, k in link.freedoms.items() if k == freedom)
    return Freedom(parts, link.name, name if name in link.element.coordinates else None, False)


def _preferences(linkage: Linkage, driven: list[int], spins: list[Spin]) -> dict[int, tuple[int, ...]]:
    """A sort key for each joint freedom, with the most natural input first."""
    order = {joint.name: index for index, joint in enumerate(linkage.model.joints)}
    spinning = {link for spin in spins for link in spin.links}
    drive_order = {k: index for index, k in enumerate(driven)}
    keys: dict[int, tuple[int, ...]] = {}
    for link in linkage.topology.links:
        joint = link.element
        coordinates = joint.coordinates if isinstance(joint, Joint) else {}
        for name, k in link.freedoms.items():
            keys[k] = (
                drive_order.get(k, len(driven)),
                not isinstance(joint, Joint),
                name not in coordinates,
                link in spinning and coordinates.get(name) != "m",
                len(link.freedoms),
                GROUND not in (link.first, link.second),
                not isinstance(joint, Revolute),
                order.get(link.name, 0),
            )
    return keys


def _choose_inputs(
    linkage: Linkage, piece: Piece, spins: list[Spin], preference: dict[int, tuple[int, ...]]
) -> tuple[dict[int, int], Array]:
    """The column of each freedom that is chosen as an input, and the rates. No idle part spins in those."""
    rows, count = [piece.rates], len(piece.rates)
    if spins:
        twists = _body_twists(linkage, piece, piece.rates)
        for spin in spins:
            turn = twists[spin.parts[0]][:3]
            rows.append(without_noise(spin.axis @ turn, np.abs(turn).sum(axis=0))[None])
    basis = _Basis(np.concatenate(rows))
    for index in range(len(spins)):
        basis.choose(count + index)
    inputs = {}
    for k in sorted(piece.closer.freedoms, key=preference.__getitem__):
        if (column := basis.choose(k - piece.closer.freedoms.start)) is not None:
            inputs[k] = column
    return inputs, basis.rows[:count]


def _clashes(piece: Piece, inputs: dict[int, int], rates: Array, driven: list[int]) -> list[list[int]]:
    own = [k for k in driven if k in piece.closer.freedoms]
    first = piece.closer.freedoms.start
    return [
        [*(other for other in own if other in inputs and rates[k - first, inputs[other]]), k]
        for k in own
        if k not in inputs
    ]


def _body_twists(linkage: Linkage, piece: Piece, rates: Array) -> dict[str, Array]:
    """Each body's twist against the cluster's root, for each column of rates."""
    point = linkage.centres[piece.cluster.tree[0].index]
    twists = {piece.cluster.root: np.zeros((6, rates.shape[1]))}
    for link in piece.cluster.tree:
        step = linkage.twists(link, point, linkage.w.length) @ rates[piece.rows(link)]
        total = twists[link.near] + step
        twists[link.far] = total * (np.abs(total).max(axis=0) > RANK_THRESHOLD * np.abs(step).max(axis=0))
    return twists


def _carried_parts(linkage: Linkage) -> dict[str, list[str]]:
    """Each body, with all the bodies of the clusters that ride on it."""
    carried = {name: [name] for name in linkage.topology.bodies}
    for cluster in reversed(linkage.topology.clusters):
        for link in cluster.tree:
            carried[cluster.root] += carried[link.far]
    return carried
