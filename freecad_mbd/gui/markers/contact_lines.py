"""The simple shapes of a contact, as lines."""

from __future__ import annotations

import numpy as np

from ...spatial import Array
from ...spatial.vectors import unit
from ..services.field_values import Values
from .glyph_lines import arc, as_array, axes_across, box_edges, cross, tube

_GRID = np.linspace(-1, 1, 5)  # a plane's lines run on past its last crossing, since it has no edge


def contact_lines(point: Array, values: Values, size: float) -> list[Array]:
    """Some of the values may still be unset."""

    def number(key: str) -> float:
        return value if isinstance(value := values.get(key), float) else 0.0

    def direction(key: str) -> Array | None:
        return unit(found) if (found := as_array(values.get(key))) is not None and found.any() else None

    lines, radius, axis = cross(point, size), number("radius"), direction("axis")
    sizes, x, y = as_array(values.get("size")), direction("x_axis"), direction("y_axis")
    if axis is not None and number("length"):
        lines += tube(point, axis, radius, number("length"))
    elif radius:
        lines += [arc(point, each, radius) for each in (np.eye(3) if axis is None else [axis])]
    elif sizes is not None and x is not None and y is not None:
        lines += box_edges(point, sizes[:, None] * [x, y, np.cross(x, y)])
        radius = float(sizes.max()) / 2
    on_plane, normal = as_array(values.get("plane_point")), direction("plane_normal")
    if on_plane is not None and normal is not None:
        lines += _plane(point, on_plane, normal, max(2 * size, 1.5 * radius))
    if (centre := as_array(values.get("point2"))) is not None:
        lines += [arc(centre, each, number("radius2")) for each in np.eye(3)]
    centre, axis = as_array(values.get("cylinder_point")), direction("cylinder_axis")
    if centre is not None and axis is not None:
        lines += tube(centre + axis * ((point - centre) @ axis), axis, number("cylinder_radius"), 3 * size)
    centre, along, across = (
        as_array(values.get("slot_point")),
        *map(direction, ("slot_direction", "slot_normal")),
    )
    if centre is not None and along is not None and across is not None:
        ends = np.outer([-0.5, 0.5], (number("slot_length") or 6 * size) * along)
        lines += [centre + ends + side * number("slot_width") * across for side in (-0.5, 0.5)]
    return lines


def _plane(point: Array, on_plane: Array, normal: Array, reach: float) -> list[Array]:
    foot, (x, y) = point - normal * ((point - on_plane) @ normal), axes_across(normal)
    grid = [
        foot + reach * (offset * a + np.outer([-1.25, 1.25], b))
        for a, b in ((x, y), (y, x))
        for offset in _GRID
    ]
    return [*grid, np.array([foot, point])]
