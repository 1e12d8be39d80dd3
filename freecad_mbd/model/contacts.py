"""One-sided contacts. Model files may hold them; the engine refuses to run a model that has any."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

from .joints import Friction
from .parameters import BodyName, Direction, Element, Nested, Number, Point, Text, Vec, declare


@dataclass(frozen=True)
class Contact(Element):
    noun = "contact"
    types: ClassVar[dict[str, Any]] = {}

    name: str = declare(Text(may_be_empty=True), "The label in messages and channels.", "", positional=True)
    friction: Friction | None = declare(Nested(Friction), "Dry friction.", None)
    restitution: float = declare(Number(least=0, most=1), "The share of its speed that rebounds.", 0.0)


@dataclass(frozen=True)
class PointPlane(Contact):
    """Keeps a point of a body on the side of a fixed plane to which the normal points."""

    type = "point_plane"
    body: str = declare(BodyName(), "The body that carries the point.")
    point: Vec = declare(Point(), "Where the point starts.")
    plane_point: Vec = declare(Point(), "A point of the plane.")
    plane_normal: Vec = declare(Direction(), "The plane's normal.")


@dataclass(frozen=True)
class SpherePlane(PointPlane):
    """The same for a sphere centred on `point`."""

    type = "sphere_plane"
    radius: float = declare(Number("m", least=0), "The sphere's radius.")
