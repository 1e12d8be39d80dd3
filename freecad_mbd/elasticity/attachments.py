"""The ends of joints, loads and contacts that lie on a body."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..model import (
    Cable,
    Cam,
    Model,
    PinInSlot,
    PointCylinder,
    PointOnCurve,
    PointPlane,
    SpherePlane,
    SphereSphere,
)
from ..model.contacts import Contact
from ..model.joints import Joint
from ..model.parameters import Element
from ..spatial import Vec

GROUPS = ("joints", "forces", "paths", "contacts")  # of a Model, whose elements act on bodies
# These touch with one small place of their `body`.
_AT_ONE_PLACE = (PointPlane, SpherePlane, SphereSphere, PointCylinder, PinInSlot)


class Attachment(NamedTuple):
    element: Element
    parameter: str  # that names the body
    place: int | None  # within it, if it names several
    body: str
    point: Vec | None  # a couple has none

    @property
    def travels(self) -> bool:
        """Whether it is sure to move over the body's surface."""
        element = self.element
        if isinstance(element, Contact):
            return not isinstance(element, _AT_ONE_PLACE) or (
                self.parameter == "other" and not isinstance(element, SphereSphere)
            )
        return isinstance(element, Cam) or (isinstance(element, PointOnCurve) and self.place == 0)


def attachments_of(element: Element) -> Iterator[Attachment]:
    own = vars(element)
    point = own.get("point")
    if isinstance(element, Cable):
        yield from (Attachment(element, "route", i, w.body, w.point) for i, w in enumerate(element.route))
    elif "bodies" in own:
        points = own.get("points") or (point, element.centre if isinstance(element, Joint) else point)
        yield from (Attachment(element, "bodies", i, own["bodies"][i], points[i]) for i in (0, 1))
    for parameter in ("body", "other", "housing"):
        if own.get(parameter):
            yield Attachment(
                element,
                parameter,
                None,
                own[parameter],
                own.get("point2", point) if parameter == "other" else point,
            )


def attachments_on(model: Model, body: str) -> list[Attachment]:
    elements = (element for group in GROUPS for element in getattr(model, group))
    return [end for element in elements for end in attachments_of(element) if end.body == body]


def reattached(element: Element, end: Attachment, body: str) -> Element:
    """The element with that end on another body."""
    if end.place is None:
        return element.replace(**{end.parameter: body})
    ends = list(getattr(element, end.parameter))
    ends[end.place] = ends[end.place].replace(body=body) if isinstance(element, Cable) else body
    return element.replace(**{end.parameter: ends})
