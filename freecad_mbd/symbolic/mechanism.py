"""A model in symbols: where its bodies are, what acts on them, and what constrains them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..model import Model
from ..model.parameters import GROUND
from .frames import ZERO_VECTOR, Frame, Triple, Vector
from .geometry_symbols import Geometry, Pose
from .poisson_series import ZERO, Series, monomial
from .symbol_table import UNKNOWN, SymbolTable


class NotPlanar(Exception):
    """The mechanism does not keep to the plane that was tried."""


class Wrench(NamedTuple):
    """A force through a point and a couple, on one body."""

    body: str
    point: Vector
    force: Vector
    moment: Vector = ZERO_VECTOR


def between(
    bodies: Sequence[str], point: Vector, force: Vector = ZERO_VECTOR, moment: Vector = ZERO_VECTOR
) -> list[Wrench]:
    """A wrench on the second body, and its reaction on the first."""
    return [Wrench(bodies[1], point, force, moment), Wrench(bodies[0], point, -force, -moment)]


@dataclass
class LoadTerm:
    """A load of magnitude `size` times its wrenches. If `measure` is given, its work is size * d(measure)."""

    element: str
    size: Series
    wrenches: list[Wrench]
    measure: Series | None = None
    is_left_side: bool = False  # weights, springs and dampers are written beside the inertia terms


@dataclass
class Constraint:
    """`measure` is zero, or at least zero if unilateral. `key` is the symbol of the Lagrange multiplier."""

    element: str
    key: str
    measure: Series
    is_unilateral: bool = False


class NormalLoad(NamedTuple):
    """A term of the load that bounds friction: `weight` times the norm of a vector with these components."""

    weight: Series
    components: list[Series]
    is_one_way: bool = False  # its one component counts only while it is positive


@dataclass
class FrictionTerm:
    """Coulomb friction at one joint or contact.

    The norm of `forces` is at most a coefficient times the sum of `load`.
    """

    element: str
    forces: list[str]
    slips: list[Series]
    load: list[NormalLoad]
    static: Series
    kinetic: Series
    sign: str = ""  # the symbol of its direction, if it slips along one line
    contact: str = ""  # the key of its contact's normal force

    @property
    def is_unilateral(self) -> bool:
        return bool(self.contact)

    @property
    def load_symbols(self) -> set[str]:
        return {key for part in self.load for component in part.components for key in component.symbols}


class VirtualDisplacement(NamedTuple):
    """A rigid virtual motion of some bodies: a translation `shift`, and a rotation `spin` about `centre`."""

    bodies: frozenset[str]
    shift: Vector = ZERO_VECTOR
    spin: Vector = ZERO_VECTOR
    centre: Vector = ZERO_VECTOR


class RigidBody(NamedTuple):
    body: str
    mass: Series
    centre: Vector
    frame: Frame
    inertia: list[Triple]


class Gap(NamedTuple):
    """The gap function of a contact or stop that is open at the start."""

    element: str
    measure: Series


@dataclass
class Mechanism:
    model: Model
    table: SymbolTable
    geometry: Geometry
    poses: dict[str, Pose] = field(default_factory=dict)
    coordinates: list[str] = field(default_factory=list)
    releases: set[str] = field(default_factory=set)  # the coordinates of released constraints
    masses: list[RigidBody] = field(default_factory=list)
    load_terms: list[LoadTerm] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    frictions: list[FrictionTerm] = field(default_factory=list)
    # The sizes of the meshes' loads. Each obeys the law of endless sliding with a coefficient of 1.
    separations: list[FrictionTerm] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    # For each reaction of the tree, the virtual motion that it resists.
    workless_reactions: dict[str, VirtualDisplacement] = field(default_factory=dict)
    out_of_plane: list[VirtualDisplacement] = field(default_factory=list)  # the freedoms left out in a plane
    integral_terms: dict[str, Series] = field(default_factory=dict)  # the rates of the servos' integral terms
    points: list[tuple[str, Vector]] = field(default_factory=list)  # of joints and contacts
    potential: Series = ZERO
    rotor_energy: Series = ZERO
    notes: list[str] = field(default_factory=list)

    @property
    def ground(self) -> Pose:
        return self.poses[GROUND]

    @property
    def is_planar(self) -> bool:
        return self.geometry.normal is not None

    def unknown(
        self,
        letter: str,
        element: str,
        meaning: str,
        unit: str,
        wrenches: list[Wrench],
        measure: Series | None,
    ) -> str:
        """Add an unknown load that scales some wrenches, and return its key."""
        key = self.table.add(UNKNOWN, letter, element, meaning, unit)
        self.load_terms.append(LoadTerm(element, monomial(key), wrenches, measure))
        return key
