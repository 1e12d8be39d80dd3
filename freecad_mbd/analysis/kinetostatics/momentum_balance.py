"""The momentum theorems of all bodies at an instant, as a linear system in the unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ...engine.layout.channel_columns import freedom_suffix
from ...errors import InputError, suggest
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.subspaces import NOISE, complement, independent, plane_axes
from ...spatial.twists import ANGULAR, LINEAR, wrench_shift
from ...spatial.vectors import WORLD_AXES, norm, unit
from .body_loads import BodyLoad, given_loads, inertia_term
from .pair_wrenches import KinematicPair, PairBuilder, Unknown
from .snapshot import Snapshot

MOST_BODIES = 200
WEAKEST_COORDINATE = 1e-3  # a lesser rate in a unit motion is ill-conditioned
ROUND_OFF = 1e-10  # of the largest entry of a motion


class Coordinate(NamedTuple):
    """An acceleration that has a channel. Its rate is the work of `probe` on the bodies' twists."""

    unknown: Unknown
    probe: Array


def require_small(snapshot: Snapshot) -> None:
    if len(snapshot.model.bodies) > MOST_BODIES:
        raise InputError(
            f"The model has {len(snapshot.model.bodies)} bodies, and its equations are only counted for up "
            f"to {MOST_BODIES}. Use mobility for its freedoms, or study a part of it."
        )


def rigid_groups(bodies: Sequence[str], edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The connected components of some bodies. Edges to any other body are ignored."""
    groups = DisjointSet(bodies)
    for first, second in edges:
        if first in groups and second in groups:
            groups.merge(first, second)
    return [[body for body in bodies if body in group] for group in groups.subsets()]


def fold_links(
    builder: PairBuilder, pairs: list[KinematicPair], wanted: Iterable[str] | None
) -> list[KinematicPair]:
    """The pairs with the wanted massless links folded away; by default, all that can be."""
    snapshot, pairs = builder.snapshot, list(pairs)
    loaded = {load.body for load in given_loads(snapshot) if not load.is_body_force}
    loaded |= {body for pair in pairs if pair.inlet for body in (pair.inlet[0], pair.inlet[2])}
    names = [body.name for body in snapshot.model.bodies]
    for name in names if wanted is None else dict.fromkeys(wanted):
        if name not in names:
            raise InputError(f"The model has no body '{name}' to fold. {suggest(name, names)}")
        body, own = snapshot.model.body(name), [pair for pair in pairs if name in pair.bodies]
        obstacle = ""
        if body.mass or np.any(body.inertia):
            obstacle = "it has mass"
        elif len(own) != 2 or set(own[0].bodies) == set(own[1].bodies):
            obstacle = "it does not lie between exactly two other bodies"
        elif name in loaded or not all(pair.is_ideal for pair in own):
            obstacle = "a force, drive, stop, contact or friction acts on it"
        if not obstacle:
            pairs[pairs.index(own[0])] = builder.fold(name, *own)
            pairs.remove(own[1])
        elif wanted is not None:
            raise InputError(
                f"Body '{name}' cannot be folded into one edge: {obstacle}. Leave it out of fold."
            )
    return pairs


class MomentumBalance:
    """For each body, `loads @ unknowns + friction_loads @ frictions + known` is zero, about the origin."""

    def __init__(
        self, snapshot: Snapshot, pairs: list[KinematicPair], normal: Array | None, first: str = ""
    ) -> None:
        """`first` names an acceleration that is to be an unknown if it can."""
        self.snapshot, self.pairs, self.normal, self._first = snapshot, pairs, normal, first
        folded = {body for pair in pairs for body in pair.folded}
        self.bodies = [body.name for body in snapshot.model.bodies if body.name not in folded]
        self.index = {name: i for i, name in enumerate(self.bodies)}
        self.scale = snapshot.wrench_scale
        self.axes = WORLD_AXES if normal is None else plane_axes(normal)
        # A body's equations: the forces along the axes and then the moments, or the three of a plane.
        self.rows = (
            np.kron([[0, 1], [1, 0]], self.axes)[slice(None) if normal is None else [0, 1, 5]] * self.scale
        )
        # For each body, the matrix that takes a wrench from its centre of mass to the origin.
        self.to_origin = np.array(
            [wrench_shift(snapshot.bodies[b].position - snapshot.origin) for b in self.bodies]
        )
        self.pair_of = {unknown: pair for pair in pairs for unknown in pair.unknowns}
        self.reactions = list(self.pair_of)
        self.friction_laws = [(pair, law) for pair in pairs for law in pair.friction_laws]

    @property
    def equation_count(self) -> int:
        return len(self.rows) * len(self.bodies)

    def across(self, pair: KinematicPair, wrench: Array) -> Array:
        """For each body, what it gets of a wrench that passes through a pair."""
        wrenches = np.zeros((len(self.bodies), 6))
        shares = [(pair.bodies[0], -wrench), (pair.bodies[1], wrench)]
        if pair.inlet:
            shaft, torque = pair.inlet[0], pair.inlet[1] @ wrench
            shares += [(pair.inlet[2], -torque), (shaft, torque)]
        for body, share in shares:
            if body != GROUND:
                wrenches[self.index[body]] += wrench_shift(pair.point - self.snapshot.origin) @ share
        return wrenches

    def on_bodies(self, loads: Iterable[BodyLoad]) -> Array:
        """For each body, the sum of those of some loads that act on it."""
        wrenches = np.zeros((len(self.bodies), 6))
        for load in loads:
            wrenches[self.index[load.body]] += load.wrench(self.snapshot.origin)
        return wrenches

    def flat(self, wrenches: Array) -> Array:
        """The bodies' wrenches as the scaled entries of their equations."""
        return (wrenches @ self.rows.T).ravel()

    def constraint_matrix(self, unknowns: list[Unknown]) -> Array:
        """A column of order 1 for each unknown."""
        columns = [
            self.flat(self.across(self.pair_of[unknown], unknown.wrench)) / norm(self.scale * unknown.wrench)
            for unknown in unknowns
        ]
        return np.reshape(columns, (len(unknowns), self.equation_count)).T

    def at_centres(self, twists: Array) -> Array:
        """Twists at the origin, with the bodies on the last axis but one, taken to their centres of mass."""
        return np.einsum("...bi,bij->...bj", twists, self.to_origin)

    def twists(self, motions: Array) -> Array:
        """For each column of scaled rates, each body's twist at the origin."""
        return np.reshape(motions.T, (-1, len(self.bodies), len(self.rows))) @ self.rows

    @cached_property
    def motions(self) -> Array:
        return complement(self.constraint_matrix(self.reactions))

    @property
    def redundant(self) -> int:
        return len(self.reactions) + self.motions.shape[1] - self.equation_count

    def redundant_pairs(self) -> list[KinematicPair]:
        """The pairs that take part in a self-stress: a set of loads that balances by itself."""
        if not self.redundant:
            return []
        shares = np.linalg.norm(complement(self.constraint_matrix(self.reactions).T), axis=1)
        open_ones = (unknown for unknown, share in zip(self.reactions, shares, strict=True) if share > NOISE)
        return list(dict.fromkeys(self.pair_of[unknown] for unknown in open_ones))

    def _joint_coordinates(self, pair: KinematicPair) -> Iterator[tuple[int, Coordinate]]:
        """Each with the engine's number of its freedom."""
        snapshot = self.snapshot
        parts = [(part, part.link, way) for part, way in pair.joints or ((pair, 1.0),) if part.link]
        twists = {
            (part, name): way * wrench_shift(pair.point - part.point).T @ twist / self.scale
            for part, link, way in parts
            for name, twist in snapshot.state.motion_subspace(link).items()
        }
        rows = np.reshape(list(twists.values()), (-1, 6))
        for part, link, _ in parts:
            for name, si in link.coordinates.items():
                assert link.element is not None
                wanted = np.array([key == (part, name) for key in twists], dtype=float)
                wrench = np.linalg.lstsq(rows, wanted, rcond=NOISE)[0]
                if norm(rows @ wrench - wanted) < NOISE:
                    k, channel = link.freedoms[name], f"acceleration{freedom_suffix(link.element, name)}"
                    value = snapshot.state.freedom(k).acceleration
                    unknown = Unknown(f"{part.owner}.{channel}", f"{si}/s^2", "acceleration", value)
                    yield k, Coordinate(unknown, self.across(pair, wrench / self.scale))

    def coordinates(self) -> Iterator[Coordinate]:
        """Those of the joints, outwards from the ground, and then those of the bodies."""
        snapshot = self.snapshot
        found = [own for pair in self.pairs if not pair.inlet for own in self._joint_coordinates(pair)]
        yield from (coordinate for _, coordinate in sorted(found, key=lambda own: own[0]))
        for body in self.bodies:
            state = snapshot.bodies[body]
            last = snapshot.system.columns.body(snapshot.system.topology.bodies[body] + 1) - 1
            values = [*state.acceleration, *state.angular_acceleration]
            for i, quantity in enumerate(("ax", "ay", "az", "alphax", "alphay", "alphaz")):
                probe = np.zeros((len(self.bodies), 6))
                probe[self.index[body]] = self.to_origin[self.index[body], :, (i + 3) % 6]
                name, si = f"{snapshot.system.owner_of(last)}.{quantity}", "m/s^2" if i < 3 else "rad/s^2"
                yield Coordinate(Unknown(name, si, "acceleration", float(values[i])), probe)

    def rates_of(self, coordinate: Coordinate) -> Array:
        """How much each of the motions moves a coordinate, in shares of the mechanism's size."""
        return unit(self.flat(coordinate.probe)) @ self.motions

    @cached_property
    def freedoms(self) -> list[Coordinate]:
        """As many independent coordinates as there are motions."""
        if not self.motions.size:
            return []
        every = sorted(self.coordinates(), key=lambda coordinate: coordinate.unknown.name != self._first)
        rates = [self.rates_of(coordinate) for coordinate in every]
        if every[0].unknown.name == self._first and norm(rates[0]) > NOISE:
            rates[0] = unit(rates[0])
        return [every[i] for i in independent(rates, WEAKEST_COORDINATE)]

    @cached_property
    def shapes(self) -> Array:
        """For a unit rate of each freedom, each body's twist at the origin."""
        if not self.freedoms:
            return np.zeros((0, len(self.bodies), 6))
        rates = np.array([self.flat(freedom.probe) for freedom in self.freedoms]) @ self.motions
        motions = self.motions @ np.linalg.inv(rates)
        return self.twists(np.where(np.abs(motions) > ROUND_OFF * np.abs(motions).max(axis=0), motions, 0.0))

    def _rotors(self) -> Iterator[tuple[float, Array]]:
        """The inertia of each motor's rotor, and the bodies' wrenches of a unit effort on its freedom."""
        for pair in self.pairs:
            for name, wrench in pair.unit_efforts.items():
                if pair.link and (inertia := self.snapshot.system.rotor_inertia(pair.link.freedoms[name])):
                    yield inertia, self.across(pair, wrench)

    def _inertia_of(self, twists: Array) -> Array:
        """The inertia terms of a unit acceleration of a motion."""
        wrenches = np.zeros((len(self.bodies), 6))
        for i, (body, twist) in enumerate(zip(self.bodies, self.at_centres(twists), strict=True)):
            state = self.snapshot.bodies[body]
            wrenches[i] = -self.to_origin[i] @ np.append(
                state.inertia @ twist[ANGULAR], state.mass * twist[LINEAR]
            )
        for rotor, effort in self._rotors():
            wrenches -= rotor * np.sum(effort * twists) * effort
        return wrenches

    @cached_property
    def unknowns(self) -> list[Unknown]:
        return [*(freedom.unknown for freedom in self.freedoms), *self.reactions]

    @cached_property
    def loads(self) -> Array:
        """By body, component and unknown."""
        columns = [self._inertia_of(twists) for twists in self.shapes]
        columns += [self.across(self.pair_of[unknown], unknown.wrench) for unknown in self.reactions]
        return np.stack(columns, axis=2)

    @cached_property
    def friction_loads(self) -> Array:
        """By body, component and sliding friction."""
        columns = [self.across(pair, law.friction.wrench) for pair, law in self.friction_laws]
        return np.reshape(columns, (len(columns), len(self.bodies), 6)).transpose(1, 2, 0)

    @cached_property
    def known(self) -> Array:
        """By body and component: weights, applied loads, and the inertia terms of velocities and drives."""
        snapshot, count = self.snapshot, len(self.freedoms)
        wrenches = -self.loads[:, :, :count] @ [unknown.value for unknown in self.unknowns[:count]]
        inertia = (load for body in self.bodies for load in inertia_term(snapshot, body))
        wrenches += self.on_bodies([*given_loads(snapshot), *inertia])
        return sum((self.across(pair, pair.known) for pair in self.pairs), wrenches)

    def idle_count(self) -> int:
        """The number of motions that move no mass, so that no equation holds their accelerations."""
        twists, rates = self.at_centres(self.twists(self.motions)), []
        for i, body in enumerate(self.bodies):  # the parts of each twist that have inertia, of order 1
            state = self.snapshot.bodies[body]
            inertia = state.inertia * self.snapshot.length / (np.trace(state.inertia) or 1.0)
            rates += [twists[:, i, LINEAR].T * (state.mass > 0), inertia @ twists[:, i, ANGULAR].T]
        rates += [(unit(self.flat(effort)) @ self.motions)[None] for _, effort in self._rotors()]
        return complement(np.vstack(rates).T).shape[1]
