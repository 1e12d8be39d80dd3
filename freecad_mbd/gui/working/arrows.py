"""The loads of a free body as labelled arrows in the 3D view."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide import QtGui

from ...diagrams.style import COLOURS
from ...document.units import MM
from ..markers import Figure
from ..markers.inventor import scene_text
from ..watching.overlays import LONGEST_ARROW, arrow_text, on_top

if TYPE_CHECKING:
    from ...diagrams.cutting import FreeBody

_SHORTEST = 0.25  # of the longest arrow, so that a small load still shows its direction
_NEGLIGIBLE = 1e-6  # of the greatest load
_MOST_LABELS = 24
_FROM_WITHIN = ("weight", "inertia")
_ICONS = {
    "weight": "Multibody_Body",
    "joint": "Multibody_Joint",
    "contact": "Multibody_Contact",
    "drive": "Multibody_Drive",
    "inertia": "Multibody_InitialVelocity",
}


def loads_text(found: FreeBody, size: float, theme: str) -> str:
    """Open Inventor nodes. `size` is that of the free body, in mm."""
    loads = found.loads
    forces, moments = (
        np.linalg.norm([getattr(a, key) for a in loads], axis=1) for key in ("force", "moment")
    )
    least = _NEGLIGIBLE * max(forces.max(), moments.max() / (MM * size), 1e-9)
    nodes, labels = [], []
    for load in loads:
        colour, tips = QtGui.QColor(COLOURS[theme][load.kind]).getRgbF()[:3], []
        for vector, greatest, floor, is_torque in (
            (load.force, forces.max(), least, False),
            (load.moment, moments.max(), least * MM * size, True),
        ):
            if (amount := np.linalg.norm(vector)) > floor:
                start, way = np.array([load.point]) / MM, np.array([vector]) / amount
                length = LONGEST_ARROW * size * max(amount / greatest, _SHORTEST)
                # A push from outside ends at its point, which keeps it and its label clear of the parts.
                pushes = (
                    load.kind not in _FROM_WITHIN
                    and way[0] @ np.subtract(load.point, found.centre) < -1e-3 * MM * size
                )
                nodes.append(
                    arrow_text(
                        start - pushes * length * way, way, np.array([[length]]), size, colour, is_torque
                    )
                )
                tips.append(MM * (start + (-length if pushes else length) * way)[0])
        labels += [
            Figure(_ICONS.get(load.kind, "Multibody_Force"), tip, "", label=load.label) for tip in tips[:1]
        ]
    badges = (
        scene_text(labels).partition("\n")[2] if len(labels) <= _MOST_LABELS else ""
    )  # without its header
    return on_top("".join(nodes)) + badges
