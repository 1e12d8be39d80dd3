"""The points, directions and curves of an element that lie in one body, in world axes at the start."""

from __future__ import annotations

import numpy as np

from ..spatial import Array
from .cables import Cable
from .curves import Curve
from .parameters import Direction, Element, Point, Several, parameters


def features(element: Element, body: str, kind: type[Point] | type[Direction]) -> list[Array]:
    """The points or the directions. A plane's point is left out, since any other would do as well.

    The two bodies of a joint or bushing share its axes, and its point if it has only one.
    """
    if isinstance(element, Cable):
        own = (waypoint for waypoint in element.route if waypoint.body == body)
        return [np.array(value) for w in own if (value := w.point if kind is Point else w.axis) is not None]
    declared, bodies = parameters(type(element)), getattr(element, "bodies", ())
    is_shared = kind is Direction or sum(isinstance(own.kind, Point) for own in declared.values()) == 1
    found = []
    for name, parameter in declared.items():
        if (value := getattr(element, name)) is None or name == "plane_point":
            continue
        if isinstance(parameter.kind, kind) and (
            (is_shared and body in bodies) or body == element.carrier(name)
        ):
            found.append(np.array(value))
        elif isinstance(parameter.kind, Several) and isinstance(parameter.kind.kind, kind) and body in bodies:
            found.append(np.array(value[bodies.index(body)]))
    return found


def curves_on(element: Element, body: str) -> list[Curve]:
    values = (getattr(element, name) for name in parameters(type(element)) if element.carrier(name) == body)
    curves = (own for value in values for own in (value if isinstance(value, tuple) else (value,)))
    return [curve for curve in curves if isinstance(curve, Curve)]
