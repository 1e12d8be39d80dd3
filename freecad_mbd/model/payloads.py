"""Masses that bodies carry, and may pick up and put down."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..spatial import Mat, Vec
from ..spatial.inertia import combined_inertia
from ..spatial.vec3 import ZERO
from .bodies import Body
from .forces import Load
from .parameters import GROUND, BodyName, Number, Point, Tensor, declare


@dataclass(frozen=True)
class Payload(Load):
    """A mass that a body carries. Its switch picks it up from rest, and lets it go as it then moves."""

    type = "payload"
    body: str = declare(BodyName(), "The body that carries it.")
    point: Vec = declare(Point(), "Its centre of mass, where it would be if it were carried from the start.")
    mass: float = declare(Number("kg", least=0), "Its mass.")
    inertia: Mat = declare(Tensor("kg m^2"), "Its inertia tensor about its centre of mass.", (ZERO,) * 3)

    def check(self) -> None:
        if self.body == GROUND:
            raise self.error("the ground feels no payload. Name a body that moves.")
        if not Body.has_positive_moments(self.inertia):
            raise self.error("inertia has a negative principal moment. Check the signs of its entries.")


def laden(bodies: Iterable[Body], loads: Iterable[Load]) -> list[Body]:
    """The bodies, each as one with the payloads among these loads that it carries."""
    payloads, found = [load for load in loads if isinstance(load, Payload)], []
    for body in bodies:
        if own := [payload for payload in payloads if payload.body == body.name]:
            masses = [body.mass, *(payload.mass for payload in own)]
            centre, inertia = combined_inertia(
                masses, [body.com, *(p.point for p in own)], [body.inertia, *(p.inertia for p in own)]
            )
            body = body.replace(mass=sum(masses), com=centre, inertia=inertia)
        found.append(body)
    return found
