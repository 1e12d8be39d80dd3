"""The Model: a whole mechanism, frozen, in SI units and world axes at time zero."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter
from typing import TypeVar

from ..errors import InputError, suggest
from ..spatial import Vec
from ..spatial.vec3 import ZERO
from .bodies import Body, Probe
from .cables import Waypoint
from .contacts import Contact
from .flexible import Flexible
from .forces import Load
from .joints import Joint
from .notices import WarningText
from .parameters import (
    GROUND,
    BodyName,
    Choice,
    Element,
    JointName,
    Kind,
    Nested,
    Number,
    Record,
    Several,
    Text,
    Vector,
    declare,
    parameters,
)
from .path_drives import PathDrive
from .solids import Collision, Solid, SolidContact, SolidList

ANALYSES = ("dynamic", "kinematic", "static")
MOST_ELEMENTS = 5000  # of each kind
MOST_CONTACTS = 200_000  # all the pairs of 600 spheres; see crowds.py
MOST_COLLISIONS = 100
MOST_FLEXIBLE = 30
E = TypeVar("E", bound=Element)


def _elements(kind: type[Element]) -> Several:
    return Several(Nested(kind), most=MOST_ELEMENTS)


@dataclass(frozen=True)
class Model(Record):
    """A mechanism, and the settings that a run of it uses unless it is given others."""

    noun = "model"
    name: str = declare(Text(may_be_empty=True), "The title of plots and reports.", "")
    bodies: tuple[Body, ...] = declare(_elements(Body), "The moving bodies.")
    joints: tuple[Joint, ...] = declare(_elements(Joint), "The joints.", ())
    forces: tuple[Load, ...] = declare(_elements(Load), "Forces, springs and motors.", ())
    paths: tuple[PathDrive, ...] = declare(_elements(PathDrive), "Points led along paths.", ())
    contacts: tuple[Contact, ...] = declare(
        Several(Nested(Contact), most=MOST_CONTACTS), "One-sided contacts.", ()
    )
    probes: tuple[Probe, ...] = declare(_elements(Probe), "Points whose motion is recorded.", ())
    solids: tuple[Solid, ...] = declare(
        SolidList(Nested(Solid), most=MOST_ELEMENTS), "The shapes of the parts that can touch.", ()
    )
    collisions: tuple[Collision, ...] = declare(
        Several(Nested(Collision), most=MOST_COLLISIONS), "Groups of solids that touch each other.", ()
    )
    flexible: tuple[Flexible, ...] = declare(
        Several(Nested(Flexible), most=MOST_FLEXIBLE), "The bodies that deform.", ()
    )
    gravity: Vec = declare(Vector("m/s^2"), "The acceleration of free fall.", ZERO)
    impact_law: str = declare(Choice(("poisson", "newton")), "What restitution means.", "poisson")
    analysis: str = declare(Choice(ANALYSES), "What a run solves.", "dynamic")
    end_time: float = declare(Number("s", least=0, nonzero=True), "When a run ends.", 1.0)
    step: float | None = declare(
        Number("s", least=0, nonzero=True),
        "The output interval; if absent, 1/500 of the run, or less for a fast motion.",
        None,
    )
    tolerance: float = declare(Number(least=1e-13, most=0.1), "The integrator's error per step.", 1e-6)
    warnings: tuple[str, ...] = declare(Several(WarningText()), "What was assumed in reading the design.", ())
    faults: tuple[str, ...] = declare(Several(Text()), "What must be repaired before a run.", ())

    def check(self) -> None:
        for group in ("forces", "contacts"):
            object.__setattr__(self, group, _named_by_type(getattr(self, group)))
        for group in (
            "bodies",
            "joints",
            "forces",
            "paths",
            "contacts",
            "probes",
            "solids",
            "collisions",
            "flexible",
        ):
            counts = Counter(element.name for element in getattr(self, group))
            for name, count in counts.items():
                if count > 1:
                    raise InputError(f"{count} {group} are named '{name}'. Give each a name of its own.")
        bodies = {body.name for body in self.bodies}
        if GROUND in bodies:
            raise InputError(f"Body '{GROUND}': that name is kept for the fixed world. Rename the body.")
        known: dict[type[Kind], set[str]] = {
            BodyName: bodies | {GROUND},
            JointName: {joint.name for joint in self.joints},
        }
        for element in (
            *self.joints,
            *self.forces,
            *self.paths,
            *self.contacts,
            *self.probes,
            *self.solids,
            *self.flexible,
        ):
            for kind, name in references(element):
                if name not in known[kind]:
                    noun = "body" if kind is BodyName else "joint"
                    raise element.error(f"there is no {noun} '{name}'. {suggest(name, sorted(known[kind]))}")
        self._check_solid_names()
        for path in self.paths:
            self.path_freedoms(path)

    def _check_solid_names(self) -> None:
        def check(element: Element, names: Iterable[str], known: Collection[str], place: str = "") -> None:
            for name in names:
                if name not in known:
                    raise element.error(f"there is no solid '{name}'{place}. {suggest(name, known)}")

        known = {solid.name: solid for solid in self.solids}
        for collision in self.collisions:
            if not known:
                raise collision.error("the model has no solids. Give each part that touches a Solid.")
            check(collision, chain(collision.solids, *collision.excluded), known)
        for contact in self.contacts:
            if isinstance(contact, SolidContact):
                for body, names in ((contact.body, contact.solids), (contact.other, contact.solids2)):
                    if not self.solids_on(body):
                        raise contact.error(f"'{body}' has no solid. Give it one.")
                    if names:
                        check(contact, names, {solid.name for solid in self.solids_on(body)}, f" on '{body}'")

    @property
    def has_solid_contact(self) -> bool:
        return bool(self.collisions) or any(isinstance(contact, SolidContact) for contact in self.contacts)

    def solids_on(self, body: str) -> tuple[Solid, ...]:
        """The solids that a body, or the ground, carries."""
        return self._solids_by_body.get(body, ())

    def solid(self, name: str) -> Solid:
        """The solid with that name or alias."""
        return _find(_by_name(self.solids), name, "solid")

    def body(self, name: str) -> Body:
        """The body with that name or alias."""
        return _find(self._bodies_by_name, name, "body")

    def joint(self, name: str) -> Joint:
        """The joint with that name or alias, or the one made from the constraint of that name."""
        return _find(self._joints_by_name, name, "joint")

    def path_freedoms(self, path: PathDrive) -> list[tuple[str, str]]:
        """The joint and the freedom of each motor that makes a path. A joint's name means all of its own."""
        found = []
        for name in path.by:
            known, (stem, _, freedom) = self._joints_by_name, name.rpartition(".")
            if name not in known and stem not in known:
                raise path.error(f"there is no joint '{name}'. {suggest(name, known)}")
            joint = known.get(name) or known[stem]
            if name in known and len(joint.coordinates) > 1:
                found += [(joint.name, own) for own in joint.coordinates]
            else:
                found.append((joint.name, joint.freedom_named(None if name in known else freedom, "motor")))
        return list(dict.fromkeys(found))

    def with_joint(self, name: str, **changes: object) -> Model:
        """A copy in which one joint has some parameters changed, such as its `drive` or `friction`."""
        old = self.joint(name)
        return self.replace(joints=[old.replace(**changes) if j is old else j for j in self.joints])

    @cached_property
    def _solids_by_body(self) -> dict[str, tuple[Solid, ...]]:
        body_of = attrgetter("body")
        return {body: tuple(solids) for body, solids in groupby(sorted(self.solids, key=body_of), body_of)}

    @cached_property
    def _bodies_by_name(self) -> dict[str, Body]:
        return _by_name(self.bodies)

    @cached_property
    def _joints_by_name(self) -> dict[str, Joint]:
        return {c.name: joint for joint in self.joints for c in joint.made_from} | _by_name(self.joints)


def _by_name(elements: tuple[E, ...]) -> dict[str, E]:
    return {e.alias: e for e in elements if e.alias} | {e.name: e for e in elements}


def _find(elements: dict[str, E], name: str, noun: str) -> E:
    if name not in elements:
        raise InputError(f"The model has no {noun} '{name}'. {suggest(name, elements)}")
    return elements[name]


def _named_by_type(elements: tuple[E, ...]) -> tuple[E, ...]:
    """Those with no name get their type and a number."""
    taken = {element.name for element in elements}
    counts: Counter[str] = Counter()
    named = []
    for element in elements:
        while not element.name:
            counts[element.type] += 1
            name = f"{element.type}{counts[element.type]}"
            if name not in taken:
                element = element.replace(name=name)
        named.append(element)
    return tuple(named)


def references(element: Element) -> Iterator[tuple[type[Kind], str]]:
    """The bodies and joints that an element names, as (BodyName or JointName, the name)."""
    for name, parameter in parameters(type(element)).items():
        kind, value = parameter.kind, getattr(element, name)
        if isinstance(kind, Several) and isinstance(kind.kind, BodyName):
            yield from ((BodyName, item) for item in value)
        elif isinstance(kind, Several) and kind.kind == Nested(Waypoint):
            yield from ((BodyName, waypoint.body) for waypoint in value)
        elif isinstance(kind, BodyName | JointName) and value is not None:
            yield type(kind), value
