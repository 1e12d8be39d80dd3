"""Contacts of points on planes, which stand in for those between solids wherever nothing has a speed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..model import Model
from ..model.contacts import Contact, Pair
from ..model.parameters import Direction, Point, Several, declare
from ..spatial import Array, Vec
from ..spatial.vec3 import ZERO
from .continuation import Configuration
from .solid_points import MOST_POINTS, SolidPoints, spread_out

MOST_IN_ALL = 1500
Places = tuple[Array, Array, Array]  # positions on a contact's `body`, normals towards it, and gaps


@dataclass(frozen=True)
class StandIn(Contact):
    """Points of `body`, each against a plane of `other`."""

    points: tuple[Vec, ...] = declare(Several(Point()), "The points.")
    plane_points: tuple[Vec, ...] = declare(Several(Point()), "A point of each plane.")
    normals: tuple[Vec, ...] = declare(Several(Direction()), "The normal of each plane.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        ends = zip(self.points, self.plane_points, self.normals, strict=True)
        return [Pair("plane", point, 0.0, plane_point, normal) for point, plane_point, normal in ends]


class PoseWithPoints(Configuration):
    """A pose, and where the points and planes of the stand-ins are in it, as the kernels hold them."""

    points: list[float]
    directions: list[float]
    compliances: list[float]


def with_stand_ins(solids: SolidPoints, places: Mapping[int, Places]) -> Model:
    """The model without solids. Its own contacts keep their order, and the other keys follow in theirs."""
    if (count := sum(len(gaps) for _, _, gaps in places.values())) > MOST_IN_ALL:
        raise InputError(
            f"The solids touch in {len(places)} pairs with {count:,} points, and the limit at rest is "
            f"{MOST_IN_ALL:,}. Let fewer parts collide, or let a dynamic run come to rest."
        )
    stand_ins = {}
    for key, (positions, normals, gaps) in places.items():
        contact = solids.contact(key)
        stand_ins[contact.name] = StandIn(
            contact.name,
            **{name: getattr(contact, name) for name in ("alias", "body", "other", "friction", "compliance")},
            points=positions.tolist(),
            plane_points=(positions - gaps[:, None] * normals).tolist(),
            normals=normals.tolist(),
        )
    own = [stand_ins.pop(contact.name, contact) for contact in solids.model.contacts]
    warnings = (*solids.model.warnings, *solids.warnings)
    return solids.model.replace(
        contacts=[*own, *stand_ins.values()], solids=(), collisions=(), warnings=warnings
    )


def as_drawn(
    solids: SolidPoints, reach: float = 0.0, most: int = MOST_POINTS, touching: float = 1.0
) -> Model:
    """With the points that touch as drawn, and the nearest one of each other contact within `reach`, m.

    `touching` is the greatest gap that counts as none, in contact tolerances.
    """
    solids.place_as_drawn()
    points, places = solids.search(max(reach, solids.tolerance)), {}
    for key in sorted({*solids.named, *points.key.tolist()}):
        own = np.flatnonzero(points.key == key)
        if not len(own):
            places[key] = tuple(np.array([part]) for part in solids.nearest(key))
            continue
        gaps = np.where(abs(points.gap) <= touching * solids.tolerance, 0.0, points.gap)
        rows = spread_out(points, own[gaps[own] <= 0], most)
        rows = rows if len(rows) else own[[gaps[own].argmin()]]
        places[key] = points.position[rows], points.normal[rows], gaps[rows]
    return with_stand_ins(solids, places)  # type: ignore[arg-type]
