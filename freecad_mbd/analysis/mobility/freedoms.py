"""The freedoms as a person would list them: one joint moves while the other chosen ones are held."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...engine.cluster_loops import RANK_THRESHOLD, without_noise
from ...engine.topology import Link
from ...model import Cylindrical, Prismatic, Revolute, Spherical, Universal
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...spatial import Array, Vec
from .idle_freedoms import COAXIAL, Spin, find_spins
from .mobility_entries import Freedom
from .motion_space import ClusterMotions, MotionSpace

_PIVOTS = (Revolute, Cylindrical, Spherical, Universal)


@dataclass
class Freedoms:
    free: list[Freedom] = field(default_factory=list)  # those that no drive takes
    idle: list[Freedom] = field(default_factory=list)
    dependent_drives: list[list[int]] = field(
        default_factory=list
    )  # driven freedoms that depend on each other
    inputs: list[int] = field(default_factory=list)  # the joint freedom that stands for each of `free`
    spins: list[Spin] = field(default_factory=list)  # one for each of `idle`
    loose: list[list[str]] = field(default_factory=list)  # the parts of spins that must be held all the same


class _Choice(NamedTuple):
    """A cluster's inputs and idle spins, each with its column of `rates`, in which the others are still."""

    inputs: dict[int, int]
    rates: Array
    spins: dict[Spin, int | None]


class _EchelonBasis:
    """A cluster's motions, recombined so that each chosen row is moved by one of them only."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        self.is_open = np.ones(rows.shape[1], dtype=bool)

    def moves(self, row: int) -> bool:
        """Whether a row can move while those chosen before are held."""
        return bool(self.rows[row, self.is_open].any())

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


def find_freedoms(space: MotionSpace, driven: list[int], holds_drives: bool) -> Freedoms:
    """The freedoms, with driven joints as the first choice of inputs, or else held."""
    found, topology = Freedoms(), space.topology
    order = {body.name: index for index, body in enumerate(space.model.bodies)}
    spins = find_spins(space, set(driven))
    carried = _carried_parts(space)
    choices = _choose_all(space, driven, spins, carried)
    idle = {spin for choice in choices for spin in choice.spins}
    for spin in spins:
        parts = sorted(spin.parts, key=order.__getitem__)
        if spin in idle:
            found.spins.append(spin)
            found.idle.append(Freedom(parts, None, None, True))
        else:
            found.loose.append(parts)
    for block, (inputs, rates, _) in zip(space.blocks, choices, strict=True):
        if holds_drives:
            found.dependent_drives += _dependent_drives(block, inputs, rates, driven)
            inputs = {k: column for k, column in inputs.items() if k not in driven}
        if not inputs:
            continue
        twists = _body_twists(space, block, rates[:, list(inputs.values())])
        moves = np.array([twists[link.far].any(axis=0) for link in block.cluster.tree])
        for k, moving in zip(inputs, moves.T, strict=True):
            parts = [part for i in np.flatnonzero(moving) for part in carried[block.cluster.tree[i].far]]
            found.free.append(_freedom(topology.freedom_links[k], k, sorted(parts, key=order.__getitem__)))
            found.inputs.append(k)
    return found


def _freedom(link: Link, freedom: int, parts: list[str]) -> Freedom:
    if not isinstance(link.element, Joint):
        return Freedom(parts, None, None, False)
    name = next(name for name, k in link.freedoms.items() if k == freedom)
    return Freedom(parts, link.name, name if name in link.element.coordinates else None, False)


def _preferences(space: MotionSpace, driven: list[int], spins: list[Spin]) -> dict[int, tuple[int, ...]]:
    """A sort key for each joint freedom, with the most natural input first."""
    order = {joint.name: index for index, joint in enumerate(space.model.joints)}
    spinning = {link for spin in spins for link in spin.links}
    drive_order = {k: index for index, k in enumerate(driven)}
    keys: dict[int, tuple[int, ...]] = {}
    rams = _rams(space)
    for link in space.topology.links:
        joint = link.element
        coordinates = joint.coordinates if isinstance(joint, Joint) else {}
        for name, k in link.freedoms.items():
            is_ram = link in rams and name == "slide"
            keys[k] = (
                drive_order.get(k, len(driven)),
                not isinstance(joint, Joint),
                name not in coordinates,
                link in spinning and coordinates.get(name) != "m",
                not (is_ram and isinstance(joint, Joint) and name in joint.stops),
                1 if is_ram else len(link.freedoms),
                GROUND not in (link.first, link.second),  # the block of a slotted lever is no ram
                not is_ram,
                not isinstance(joint, Revolute),
                order.get(link.name, 0),
            )
    return keys


def _rams(space: MotionSpace) -> set[Link]:
    """The sliding joints between two parts that are each pivoted on one other: a barrel and its rod."""
    links_of = defaultdict(list)
    for link in space.topology.links:
        for body in (link.first, link.second):
            links_of[body].append(link)

    def pivots(body: str, link: Link) -> list[Link]:
        return [other for other in links_of[body] if other is not link]

    def is_pivoted(body: str, link: Link) -> bool:
        return body != GROUND and [isinstance(other.element, _PIVOTS) for other in pivots(body, link)] == [
            True
        ]

    return {
        link
        for loop in space.topology.loops
        for link, _ in loop.members
        if isinstance(link.element, Prismatic | Cylindrical)
        and is_pivoted(link.first, link)
        and is_pivoted(link.second, link)
        and _lies_along(link, [pivots(body, link)[0].point for body in (link.first, link.second)])
    }


def _lies_along(link: Link, ends: list[Vec]) -> bool:
    """Whether a joint slides more along the line between two pivots than across it, as a pin does not."""
    span = np.subtract(ends[0], ends[1])
    return bool(2 * (span @ link.axis) ** 2 > span @ span)


def _choose_all(
    space: MotionSpace, driven: list[int], spins: list[Spin], carried: dict[str, list[str]]
) -> list[_Choice]:
    """Each cluster's inputs. A spin stays idle only if, with the inputs held, it moves no other part."""
    preference, spins_in = _preferences(space, driven, spins), defaultdict(list)
    for spin in spins:
        spins_in[space.topology.inward[spin.parts[0]].index].append(spin)
    idle = Counter(part for spin in spins for part in spin.parts)
    choices = []
    for block in reversed(space.blocks):  # what a cluster carries is settled before it
        own = [spin for link in block.cluster.tree for spin in spins_in[link.index]]
        while True:
            choice = _choose_inputs(space, block, own, preference, driven)
            moved = _moved_by_spins(space, block, choice)
            needed = [
                spin
                for spin, bodies in moved.items()
                if not all(idle[part] for body in bodies for part in carried[body])
            ]
            if not needed:
                break
            own.remove(needed[0])
            idle.subtract(needed[0].parts)
        choices.append(choice)
    return choices[::-1]


def _choose_inputs(
    space: MotionSpace,
    block: ClusterMotions,
    spins: list[Spin],
    preference: dict[int, tuple[int, ...]],
    driven: list[int],
) -> _Choice:
    rows, count = [block.rates], len(block.rates)
    if spins:
        twists = _body_twists(space, block, block.rates)
        for spin in spins:
            turn = twists[spin.parts[0]][:3]
            rows.append(without_noise(spin.axis @ turn, np.abs(turn).sum(axis=0))[None])
    basis, drawn = _EchelonBasis(np.concatenate(rows)), _EchelonBasis(block.drawn_rates.copy())
    columns = {spin: basis.choose(count + index) for index, spin in enumerate(spins)}
    inputs, first = {}, block.loops.freedoms.start
    # A joint that is drawn at its dead point holds nothing there, so it is the last resort.
    for takes_dead in (False, True):
        for k in sorted(block.loops.freedoms, key=preference.__getitem__):
            is_live = takes_dead or k in driven or drawn.moves(k - first)
            if is_live and (column := basis.choose(k - first)) is not None:
                inputs[k] = column
                drawn.choose(k - first)
    return _Choice(inputs, basis.rows[:count], columns)


def _moved_by_spins(space: MotionSpace, block: ClusterMotions, choice: _Choice) -> dict[Spin, list[str]]:
    """The bodies that go with each spin while the inputs are held. A ball can only be held as a whole."""
    spins = {spin: column for spin, column in choice.spins.items() if column is not None}
    if not spins:
        return {}
    basis = _EchelonBasis(choice.rates[:, list(spins.values())])
    for link in dict.fromkeys(space.topology.freedom_links[k] for k in choice.inputs):
        unnamed = [k for k in link.freedoms.values() if not _freedom(link, k, []).coordinate]
        for k in unnamed if choice.inputs.keys() & unnamed else ():
            basis.choose(k - block.loops.freedoms.start)
    twists = _body_twists(space, block, basis.rows)
    least = 10 * COAXIAL * np.abs(list(twists.values())).max(axis=(0, 1))
    return {
        spin: [body for body, twist in twists.items() if abs(twist[:, i]).max() > least[i]]
        for i, spin in enumerate(spins)
        if basis.is_open[i]
    }


def _dependent_drives(
    block: ClusterMotions, inputs: dict[int, int], rates: Array, driven: list[int]
) -> list[list[int]]:
    own = [k for k in driven if k in block.loops.freedoms]
    first = block.loops.freedoms.start
    return [
        [*(other for other in own if other in inputs and rates[k - first, inputs[other]]), k]
        for k in own
        if k not in inputs
    ]


def _body_twists(space: MotionSpace, block: ClusterMotions, rates: Array) -> dict[str, Array]:
    """Each body's twist against the cluster's root, for each column of rates."""
    point = space.geometry.centres[block.cluster.tree[0].index]
    twists = {block.cluster.root: np.zeros((6, rates.shape[1]))}
    for link in block.cluster.tree:
        step = space.geometry.twists(link, point, space.length) @ rates[block.rows(link)]
        total = twists[link.near] + step
        twists[link.far] = total * (np.abs(total).max(axis=0) > RANK_THRESHOLD * np.abs(step).max(axis=0))
    return twists


def _carried_parts(space: MotionSpace) -> dict[str, list[str]]:
    """Each body, with all the bodies of the clusters that ride on it."""
    carried = {name: [name] for name in space.topology.bodies}
    for cluster in reversed(space.topology.clusters):
        for link in cluster.tree:
            carried[cluster.root] += carried[link.far]
    return carried
