"""Solids on bodies, and the records that make them touch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError, prefixed
from ..spatial import Transform, Vec
from ..spatial.transforms import transform_points
from ..spatial.vec3 import ZERO
from ..spatial.vectors import as_vec
from .bodies import Body, Move
from .contacts import Contact, Pair
from .joints import Friction
from .parameters import GROUND, BodyName, Element, Flag, Kind, Nested, Number, Several, Text, declare
from .shape_encoding import shape_from_json, shape_to_json
from .shape_measures import volume_moments
from .shapes import Shape


@dataclass(frozen=True)
class SolidName(Text):
    """The name of a solid of the model."""


@dataclass(frozen=True)
class SolidShape(Kind):
    """A Shape, given as itself or as its dictionary in the model file."""

    def clean(self, value: object) -> Shape:
        if isinstance(value, Shape):
            return value
        if not isinstance(value, Mapping):
            raise InputError(
                "must be a Shape, such as Shape.box(...), or in a file the name of an earlier solid, "
                f"not {value!r:.60}."
            )
        try:
            return shape_from_json(value)
        except InputError as error:
            raise InputError(f"is wrong. {error}") from None

    def to_json(self, value: Any) -> Any:
        return shape_to_json(value)


@dataclass(frozen=True)
class Solid(Element):
    """The shape of one part, on a body or on the ground. It adds no mass."""

    noun = "solid"
    body: str = declare(BodyName(), "The body that carries it.", GROUND)
    shape: Shape = declare(SolidShape(), "Its surface, in its own axes.")
    placement: Move = declare(Nested(Move), "From its own axes to the world at time zero.", Move())
    joints: tuple[str, ...] | None = declare(
        Several(Text()),
        "The joints that it carries; if absent, its body's, or on the ground those that lie in its box.",
        None,
    )

    def as_body(self, density: float) -> Body:
        """Its body, if that is only this solid, with a density in kg/m^3."""
        with prefixed(f"{self.title_of(self.name)}: density"):
            density = Number("kg/m^3", least=0, nonzero=True).clean(density)
        middle, frame = self.shape.bounds.mean(axis=0), self.placement.transform
        moments = density * volume_moments(self.shape, middle)
        if not (mass := moments[3, 3]) > 0:
            raise self.error("its shape encloses nothing, so it has no mass. Give the body one.")
        centre = moments[3, :3] / mass
        spread = frame[:3, :3] @ (moments[:3, :3] - mass * np.outer(centre, centre)) @ frame[:3, :3].T
        com, inertia = transform_points(frame, middle + centre), np.trace(spread) * np.eye(3) - spread
        return Body(self.body, mass=mass, com=as_vec(com), inertia=inertia.tolist())

    def moved(self, transform: Transform) -> Solid:
        """The solid after a further displacement in world axes."""
        return self.replace(placement=Move.from_transform(transform @ self.placement.transform))


@dataclass(frozen=True)
class SolidList(Several):
    """Solids. In the model file, a shape that an earlier solid has is given by that solid's name."""

    def clean(self, value: object) -> tuple[Solid, ...]:
        shapes: dict[str, Shape] = {}
        equal: dict[Shape, Shape] = {}
        solids = []
        for item in Several(_Unchanged(), most=self.most).clean(value):
            if isinstance(item, Mapping) and isinstance(name := item.get("shape"), str) and name in shapes:
                item = {**item, "shape": shapes[name]}
            solid = self.kind.clean(item)
            shape = shapes[solid.name] = equal.setdefault(solid.shape, solid.shape)
            solids.append(solid if shape is solid.shape else solid.replace(shape=shape))
        return tuple(solids)

    def to_json(self, value: Any) -> Any:
        first: dict[Shape, str] = {}
        items = []
        for solid in value:
            owner = first.setdefault(solid.shape, solid.name)
            items.append(solid.to_json(**({} if owner == solid.name else {"shape": owner})))
        return items


class _Unchanged(Kind):
    def clean(self, value: object) -> Any:
        return value


@dataclass(frozen=True)
class SolidContact(Contact):
    """The solids of two bodies against each other, even if the two share a joint."""

    type = "solid"
    solids: tuple[str, ...] = declare(Several(SolidName()), "Solids of `body`; all if none is named.", ())
    solids2: tuple[str, ...] = declare(Several(SolidName()), "Solids of `other`; all if none is named.", ())

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        return []


@dataclass(frozen=True)
class Collision(Element):
    """Solids that all touch each other. A contact of two of them, or a later collision, overrides it."""

    noun = "collision"
    name: str = declare(Text(), "The label in messages.", "collision", positional=True)
    solids: tuple[str, ...] = declare(Several(SolidName()), "The solids; all if none is named.", ())
    friction: Friction | None = declare(Nested(Friction), "Dry friction; only its coefficients count.", None)
    restitution: float = declare(Number(least=0, most=1), "The share of its speed that rebounds.", 0.0)
    jointed: bool = declare(Flag(), "Solids that share a joint touch too.", False)
    excluded: tuple[tuple[str, str], ...] = declare(
        Several(Several(SolidName(), 2)), "Pairs of solids that pass through each other.", ()
    )

    @property
    def compliance(self) -> None:
        """A group's contacts are rigid."""
