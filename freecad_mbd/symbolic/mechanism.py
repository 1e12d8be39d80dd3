"""A model in symbols: where its bodies are, what acts on them, and what constrains them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..model import Model
from ..model.parameters import GROUND
from .frames import NOTHING, Frame, Triple, Vector
from .geometry_symbols import Placement, Placer
from .poisson_series import ZERO, Series, of
from .symbol_table import UNKNOWN, Table


class NotPlanar(Exception):
    """The mechanism does not keep to the plane that was tried."""


class Push(NamedTuple):
    body: str
    point: Vector
    force: Vector
    moment: Vector = NOTHING


def between(
    bodies: Sequence[str], point: Vector, force: Vector = NOTHING, moment: Vector = NOTHING
) -> list[Push]:
    """On the second body, and back on the first."""
    return [Push(bodies[1], point, force, moment), Push(bodies[0], point, -force, -moment)]


@dataclass
class Action:
    """A load: `size` times its pushes. Where `measure` is given, the load's work is size * d(measure)."""

    element: str
    size: Series
    pushes: list[Push]
    measure: Series | None = None
    is_own: bool = False  # weight, springs and dampers stand on the left of the equations


@dataclass
class Constraint:
    """`measure` stays zero, or does not fall below it. `key` is the symbol of its load."""

    element: str
    key: str
    measure: Series
    is_one_sided: bool = False


class Pressure(NamedTuple):
    """`weight` times the size of a vector with these components."""

    weight: Series
    components: list[Series]
    is_one_way: bool = False  # its one component counts only while it is positive


@dataclass
class Site:
    """Where friction acts. Its bound is a coefficient times the sum of `load`."""

    element: str
    forces: list[str]
    slips: list[Series]
    load: list[Pressure]
    static: Series
    kinetic: Series
    sign: str = ""  # the symbol of its direction, if it slips along one line
    contact: str = ""  # the key of its contact's normal force

    @property
    def is_one_sided(self) -> bool:
        return bool(self.contact)

    @property
    def load_symbols(self) -> set[str]:
        return {key for part in self.load for component in part.components for key in component.symbols}


class Displacement(NamedTuple):
    """A virtual motion of some bodies as one."""

    bodies: frozenset[str]
    shift: Vector = NOTHING
    spin: Vector = NOTHING
    centre: Vector = NOTHING


class Mass(NamedTuple):
    body: str
    mass: Series
    centre: Vector
    frame: Frame
    inertia: list[Triple]


class Gap(NamedTuple):
    """Of a contact or stop that is open at the start."""

    element: str
    measure: Series


@dataclass
class Mechanism:
    model: Model
    table: Table
    placer: Placer
    places: dict[str, Placement] = field(default_factory=dict)
    coordinates: list[str] = field(default_factory=list)
    releases: set[str] = field(default_factory=set)  # the coordinates of released constraints
    masses: list[Mass] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    hidden: dict[str, Displacement] = field(default_factory=dict)  # what brings out each reaction of the tree
    frozen: list[Displacement] = field(default_factory=list)  # the freedoms that would leave the plane
    memories: dict[str, Series] = field(default_factory=dict)  # the rates of the servos' integral terms
    points: list[tuple[str, Vector]] = field(default_factory=list)  # of joints and contacts
    potential: Series = ZERO
    rotor_energy: Series = ZERO
    notes: list[str] = field(default_factory=list)

    @property
    def ground(self) -> Placement:
        return self.places[GROUND]

    @property
    def is_planar(self) -> bool:
        return self.placer.normal is not None

    def unknown(
        self, letter: str, element: str, meaning: str, unit: str, pushes: list[Push], measure: Series | None
    ) -> str:
        key = self.table.add(UNKNOWN, letter, element, meaning, unit)
        self.actions.append(Action(element, of(key), pushes, measure))
        return key
