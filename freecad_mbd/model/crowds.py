"""A crowd of spheres with simple contacts between them is run as solids that collide.

Simple contacts are all watched and solved together, which suits a few. Solids are paired by where they are.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count

import numpy as np

from ..spatial import Vec
from ..spatial.vec3 import across, cross, dot, normals, plus, unit
from .bodies import Move
from .contacts import BoxPlane, Contact, SpherePlane, SphereSphere
from .model import MOST_COLLISIONS, Model
from .parameters import GROUND
from .shapes import Shape
from .solids import Collision, Solid, SolidContact

CROWD = 500  # contacts between spheres: more than all the pairs of 32
# In sizes of the crowd: how far the slab reaches that stands for an endless plane, fixed and moving.
FIXED_REACH, MOVING_REACH = 1e4, 1e2

Names = Mapping[tuple[str, str], str]  # by the solids on a contact's `body` and on its `other`: its name


@dataclass(frozen=True)
class ListedCollision(Collision):
    """Stands for some simple contacts of one law, whose names its pairs keep. It is saved as a Collision."""

    @property
    def names(self) -> Names:
        return vars(self).get("_names", {})

    def named(self, names: Names) -> ListedCollision:
        vars(self)["_names"] = names
        return self


def listed_contacts(model: Model) -> Names:
    """Those that the model's collisions stand for."""
    listed = (each for each in model.collisions if isinstance(each, ListedCollision))
    return {pair: name for collision in listed for pair, name in collision.names.items()}


def _is_between_spheres(contact: Contact) -> bool:
    return isinstance(contact, SphereSphere) and not contact.inside and contact.radius > 0


def _has_solid_form(contact: Contact) -> bool:
    if isinstance(contact, SpherePlane):
        return contact.radius > 0
    return min(contact.size) > 0 if isinstance(contact, BoxPlane) else _is_between_spheres(contact)


class _StandIns:
    """The solids for the contacts' shapes. Equal shapes at one place of one body are one solid."""

    def __init__(self, model: Model, size: float) -> None:
        self.solids: list[Solid] = []
        self._taken, self._size = {solid.name for solid in model.solids}, size
        self._middle = tuple(np.mean([body.com for body in model.bodies], axis=0).tolist())
        self._balls, self._boxes = cache(Shape.sphere), cache(Shape.box)
        self._ball, self._box, self._slab = cache(self._new_ball), cache(self._new_box), cache(self._new_slab)

    def _add(self, wanted: str, body: str, shape: Shape, placement: Move) -> str:
        names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        self.solids.append(Solid(name, body=body, shape=shape, placement=placement))
        return name

    def _new_ball(self, body: str, centre: Vec, radius: float) -> str:
        return self._add(body, body, self._balls(radius), Move(shift=centre))

    def _new_box(self, name: str, body: str, centre: Vec, size: Vec, x: Vec, y: Vec) -> str:
        frame, y = np.eye(4), unit(across(y, x))
        frame[:3] = np.transpose([x, y, cross(x, y), centre])
        return self._add(name, body, self._boxes(*size), Move.from_transform(frame))

    def _new_slab(self, body: str, normal: Vec, level: float) -> str:
        reach, x = (FIXED_REACH if body == GROUND else MOVING_REACH) * self._size, normals(normal)[0]
        centre = plus(self._middle, normal, level - dot(self._middle, normal) - 0.5 * reach)
        return self._new_box("plane", body, centre, (2 * reach, 2 * reach, reach), x, cross(normal, x))

    def of(self, contact: Contact) -> tuple[str, str]:
        if isinstance(contact, SphereSphere):
            other = self._ball(contact.other, contact.point2, contact.radius2)
            return self._ball(contact.body, contact.point, contact.radius), other
        assert isinstance(contact, SpherePlane | BoxPlane)
        level = round(dot(contact.plane_point, contact.plane_normal), 13)
        plane = self._slab(contact.other, contact.plane_normal, level)
        if isinstance(contact, SpherePlane):
            return self._ball(contact.body, contact.point, contact.radius), plane
        sides = contact.size, contact.x_axis, contact.y_axis
        return self._box(contact.body, contact.body, contact.point, *sides), plane


def _collisions(laws: Iterable[tuple[Contact, Names]], taken: set[str]) -> list[Collision]:
    """A later collision overrides an earlier, so each need only exclude the pairs that none of those has."""
    groups = [(law, names, list(dict.fromkeys(s for pair in names for s in pair))) for law, names in laws]
    free = (name for number in count(1) if (name := f"contacts{number}") not in taken)
    collisions: list[Collision] = []
    covered: set[tuple[str, str]] = set()
    for law, names, solids in sorted(groups, key=lambda group: len(group[2])):
        covered.update(names, (pair[::-1] for pair in names))
        collision = ListedCollision(
            next(free),
            solids=tuple(solids),
            friction=law.friction,
            restitution=law.restitution,
            jointed=True,
            excluded=tuple(pair for pair in combinations(solids, 2) if pair not in covered),
        )
        collisions.insert(0, collision.named(names))
    return collisions


def _on_own_solids(model: Model, contact: Contact) -> Contact:
    """A contact of all the solids of its bodies must not take in the new ones."""
    if not isinstance(contact, SolidContact):
        return contact
    own, others = (tuple(s.name for s in model.solids_on(body)) for body in (contact.body, contact.other))
    return contact.replace(solids=contact.solids or own, solids2=contact.solids2 or others)


def with_crowd_as_solids(model: Model, read: Iterable[str] = ()) -> Model:
    """The model itself, unless it has a crowd.

    A contact stays a simple one if a law or a switch reads it, or if it or one of its channels is in `read`.
    """
    if len(model.contacts) <= CROWD or sum(map(_is_between_spheres, model.contacts)) <= CROWD:
        return model
    size = math.dist(*(bound([body.com for body in model.bodies], axis=0) for bound in (np.min, np.max)))
    readers = repr([model.forces, model.joints, model.paths])
    owners = {name.rsplit(".", parts)[0] for name in read for parts in (0, 1, 2)}
    stand_ins, kept = _StandIns(model, max(size, 0.1)), []
    laws: dict[object, Contact] = {}
    names: dict[object, dict[tuple[str, str], str]] = defaultdict(dict)
    pairs: set[tuple[str, str]] = set()
    for contact in model.contacts:
        is_read = contact.name in readers or not owners.isdisjoint((contact.name, contact.alias))
        if contact.compliance or is_read or not _has_solid_form(contact):
            kept.append(_on_own_solids(model, contact))
        elif (pair := stand_ins.of(contact)) in pairs:  # it is given twice
            kept.append(contact)
        else:
            pairs.update((pair, pair[::-1]))
            laws.setdefault(law := (contact.friction, contact.restitution), contact)
            names[law][pair] = contact.name
    if not laws or len(laws) + len(model.collisions) > MOST_COLLISIONS:
        return model
    own = tuple(solid.name for solid in model.solids)
    collisions = [collision.replace(solids=collision.solids or own) for collision in model.collisions]
    collisions += _collisions(((laws[law], names[law]) for law in laws), {each.name for each in collisions})
    return model.replace(contacts=kept, solids=(*model.solids, *stand_ins.solids), collisions=collisions)
