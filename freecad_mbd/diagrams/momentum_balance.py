"""The momentum theorems of all bodies at an instant, as a linear system in the unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..engine.layout.channel_columns import freedom_suffix
from ..errors import InputError, suggest
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.subspaces import NOISE, complement, independent, plane_axes
from ..spatial.vectors import WORLD_AXES, norm, unit
from .applied_wrenches import acting_loads, given_actions, inertia_term, load_actions
from .screws import shift
from .snapshot import Instant
from .unknown_wrenches import Tie, TieMaker, Unknown

MOST_BODIES = 200
ACCELERATION = 2  # among a freedom's columns


class Coordinate(NamedTuple):
    """An acceleration that has a channel. Its rate is the work of `probe` on the bodies' twists."""

    unknown: Unknown
    probe: Array


def require_small(instant: Instant) -> None:
    if len(instant.model.bodies) > MOST_BODIES:
        raise InputError(
            f"The model has {len(instant.model.bodies)} bodies, and its equations are only counted for up to "
            f"{MOST_BODIES}. Use mobility for its freedoms, or study a part of it."
        )


def rigid_groups(bodies: Iterable[str], pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The bodies in groups that the pairs join."""
    groups = {body: [body] for body in bodies}
    for first, second in pairs:
        if first in groups and second in groups and groups[first] is not groups[second]:
            groups[first] += groups[second]
            groups |= dict.fromkeys(groups[first], groups[first])
    return list({id(group): group for group in groups.values()}.values())


def fold_links(maker: TieMaker, ties: list[Tie], wanted: Iterable[str] | None) -> list[Tie]:
    """The ties with the wanted massless links folded away; by default, all that can be."""
    instant, ties = maker.instant, list(ties)
    loaded = {action.body for load in acting_loads(instant) for action in load_actions(instant, load)}
    names = [body.name for body in instant.model.bodies]
    for name in names if wanted is None else dict.fromkeys(wanted):
        if name not in names:
            raise InputError(f"The model has no body '{name}' to fold. {suggest(name, names)}")
        body, own = instant.model.body(name), [tie for tie in ties if name in tie.bodies]
        obstacle = ""
        if body.mass or np.any(body.inertia):
            obstacle = "it has mass"
        elif len(own) != 2 or set(own[0].bodies) == set(own[1].bodies):
            obstacle = "it does not lie between exactly two other bodies"
        elif name in loaded or not all(tie.is_plain for tie in own):
            obstacle = "a force, drive, stop, contact or friction acts on it"
        if not obstacle:
            ties[ties.index(own[0])] = maker.fold(name, *own)
            ties.remove(own[1])
        elif wanted is not None:
            raise InputError(
                f"Body '{name}' cannot be folded into one edge: {obstacle}. Leave it out of fold."
            )
    return ties


class Balance:
    """For each body, `loads @ unknowns + rubs @ frictions + known` is zero: a wrench about the origin."""

    def __init__(self, instant: Instant, ties: list[Tie], normal: Array | None, first: str = "") -> None:
        """`first` names an acceleration that is to be an unknown if it can."""
        self.instant, self.ties, self.normal, self._first = instant, ties, normal, first
        folded = {body for tie in ties for body in tie.folded}
        self.bodies = [body.name for body in instant.model.bodies if body.name not in folded]
        self.index = {name: i for i, name in enumerate(self.bodies)}
        self.scale = np.repeat([1.0, 1 / instant.length], 3)
        self.axes = WORLD_AXES if normal is None else plane_axes(normal)
        self.rows = np.kron(np.eye(2), self.axes)[slice(None) if normal is None else [0, 1, 5]] * self.scale
        self.tie_of = {unknown: tie for tie in ties for unknown in tie.unknowns}
        self.reactions = list(self.tie_of)
        self.rubs = [(tie, rub) for tie in ties for rub in tie.rubs]

    @property
    def equation_count(self) -> int:
        return len(self.rows) * len(self.bodies)

    def across(self, tie: Tie, wrench: Array) -> Array:
        """For each body, what it gets of a wrench that passes through a tie."""
        wrenches = np.zeros((len(self.bodies), 6))
        for body, sign in zip(tie.bodies, (-1.0, 1.0), strict=True):
            if body != GROUND:
                wrenches[self.index[body]] += sign * shift(tie.point - self.instant.origin) @ wrench
        return wrenches

    def flat(self, wrenches: Array) -> Array:
        """The bodies' wrenches as the scaled entries of their equations."""
        return (wrenches @ self.rows.T).ravel()

    def constraint_matrix(self, unknowns: list[Unknown]) -> Array:
        """A column of order 1 for each unknown."""
        columns = [
            self.flat(self.across(self.tie_of[unknown], unknown.wrench)) / norm(self.scale * unknown.wrench)
            for unknown in unknowns
        ]
        return np.reshape(columns, (len(unknowns), self.equation_count)).T

    def twists(self, motions: Array) -> Array:
        """For each column of scaled rates, each body's twist at the origin."""
        return np.reshape(motions.T, (-1, len(self.bodies), len(self.rows))) @ self.rows

    @cached_property
    def motions(self) -> Array:
        return complement(self.constraint_matrix(self.reactions))

    @property
    def redundant(self) -> int:
        return len(self.reactions) + self.motions.shape[1] - self.equation_count

    def redundant_ties(self) -> list[Tie]:
        """The ties that have a part in a set of loads which balances by itself."""
        if not self.redundant:
            return []
        shares = np.linalg.norm(complement(self.constraint_matrix(self.reactions).T), axis=1)
        open_ones = (unknown for unknown, share in zip(self.reactions, shares, strict=True) if share > NOISE)
        return list(dict.fromkeys(self.tie_of[unknown] for unknown in open_ones))

    def _joint_coordinates(self, tie: Tie) -> Iterator[tuple[int, Coordinate]]:
        """Each with the engine's number of its freedom."""
        instant = self.instant
        parts = [(part, part.link, way) for part, way in tie.joints or ((tie, 1.0),) if part.link]
        twists = {
            (part, name): way * shift(tie.point - part.point).T @ twist / self.scale
            for part, link, way in parts
            for name, twist in instant.twists(link).items()
        }
        rows = np.reshape(list(twists.values()), (-1, 6))
        for part, link, _ in parts:
            for name, si in getattr(link.element, "coordinates", {}).items():
                assert link.element is not None
                wanted = np.array([key == (part, name) for key in twists], dtype=float)
                wrench = np.linalg.lstsq(rows, wanted, rcond=NOISE)[0]
                if norm(rows @ wrench - wanted) < NOISE:
                    k, channel = link.freedoms[name], f"acceleration{freedom_suffix(link.element, name)}"
                    value = float(instant.freedom(k)[ACCELERATION])
                    unknown = Unknown(f"{part.owner}.{channel}", f"{si}/s^2", "acceleration", value)
                    yield k, Coordinate(unknown, self.across(tie, wrench / self.scale))

    def coordinates(self) -> Iterator[Coordinate]:
        """Those of the joints, outwards from the ground, and then those of the bodies."""
        instant = self.instant
        found = [own for tie in self.ties for own in self._joint_coordinates(tie)]
        yield from (coordinate for _, coordinate in sorted(found, key=lambda own: own[0]))
        for body in self.bodies:
            state = instant.bodies[body]
            last = instant.columns.body(instant.system.topology.bodies[body] + 1) - 1
            values = [*state.acceleration, *state.alpha]
            for i, quantity in enumerate(("ax", "ay", "az", "alphax", "alphay", "alphaz")):
                probe = np.zeros((len(self.bodies), 6))
                probe[self.index[body]] = shift(state.point - instant.origin)[:, i]
                name, si = f"{instant.owner(last)}.{quantity}", "m/s^2" if i < 3 else "rad/s^2"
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
        return [every[i] for i in independent(rates, 1e-3)]

    @cached_property
    def shapes(self) -> Array:
        """For a unit rate of each freedom, each body's twist at the origin."""
        if not self.freedoms:
            return np.zeros((0, len(self.bodies), 6))
        rates = np.array([self.flat(freedom.probe) for freedom in self.freedoms]) @ self.motions
        motions = self.motions @ np.linalg.inv(rates)
        return self.twists(np.where(np.abs(motions) > 1e-10 * np.abs(motions).max(axis=0), motions, 0.0))

    def _inertia_of(self, twists: Array) -> Array:
        """The inertia terms of a unit acceleration of a motion."""
        instant, wrenches = self.instant, np.zeros((len(self.bodies), 6))
        for i, body in enumerate(self.bodies):
            state = instant.bodies[body]
            to_origin = shift(state.point - instant.origin)
            twist = to_origin.T @ twists[i]
            wrenches[i] = -to_origin @ np.append(state.mass * twist[:3], state.inertia @ twist[3:])
        for tie in self.ties:
            for name, own in tie.efforts.items():
                if tie.link and (rotor := instant.w.rotor_inertia[tie.link.freedoms[name]]):
                    effort = self.across(tie, own.wrench)
                    wrenches -= rotor * np.sum(effort * twists) * effort
        return wrenches

    @cached_property
    def unknowns(self) -> list[Unknown]:
        return [*(freedom.unknown for freedom in self.freedoms), *self.reactions]

    @cached_property
    def loads(self) -> Array:
        """By body, component and unknown."""
        columns = [self._inertia_of(twists) for twists in self.shapes]
        columns += [self.across(self.tie_of[unknown], unknown.wrench) for unknown in self.reactions]
        return np.stack(columns, axis=2)

    @cached_property
    def rub_loads(self) -> Array:
        """By body, component and sliding friction."""
        columns = [self.across(tie, rub.friction.wrench) for tie, rub in self.rubs]
        return np.reshape(columns, (len(columns), len(self.bodies), 6)).transpose(1, 2, 0)

    @cached_property
    def known(self) -> Array:
        """By body and component: weights, applied loads, and the inertia terms of velocities and drives."""
        instant, count = self.instant, len(self.freedoms)
        wrenches = -self.loads[:, :, :count] @ [unknown.value for unknown in self.unknowns[:count]]
        inertia = (action for body in self.bodies for action in inertia_term(instant, body))
        for action in (*given_actions(instant), *inertia):
            wrenches[self.index[action.body]] += action.wrench(instant.origin)
        return sum((self.across(tie, tie.known) for tie in self.ties), wrenches)

    def idle_count(self) -> int:
        """The number of motions that move no mass, so that no equation holds their accelerations."""
        felt = np.zeros((len(self.bodies), 6, 6))  # for each body, the parts of its twist that have inertia
        for i, body in enumerate(self.bodies):
            state = self.instant.bodies[body]
            felt[i, :3, :3] = WORLD_AXES * (state.mass > 0)
            felt[i, 3:, 3:] = state.inertia * self.instant.length / (np.trace(state.inertia) or 1.0)
            felt[i] = felt[i] @ shift(state.point - self.instant.origin).T
        twists = self.twists(self.motions)
        rates = [np.einsum("bij,mbj->bim", felt, twists).reshape(6 * len(self.bodies), len(twists))]
        for tie in self.ties:
            for name, own in tie.efforts.items():
                if tie.link and self.instant.w.rotor_inertia[tie.link.freedoms[name]]:
                    rates.append((unit(self.flat(self.across(tie, own.wrench))) @ self.motions)[None])
        return complement(np.vstack(rates).T).shape[1]
