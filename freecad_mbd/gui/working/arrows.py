"""The loads of a free body as labelled arrows in the 3D view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide import QtGui

from ...document.units import MM
from ..markers import Figure
from ..markers.inventor import scene_text
from ..watching.overlays import LONGEST_ARROW, arrow_text, on_top

if TYPE_CHECKING:
    from ...diagrams.actions import Action

_SHORTEST = 0.25  # of the longest arrow, so that a small load still shows its direction
_NEGLIGIBLE = 1e-6  # of the greatest load
_MOST_LABELS = 24
_ICONS = {
    "weight": "Multibody_Body",
    "joint": "Multibody_Joint",
    "contact": "Multibody_Contact",
    "drive": "Multibody_Drive",
    "inertia": "Multibody_InitialVelocity",
}


def loads_text(loads: Sequence[Action], size: float, theme: str) -> str:
    """Open Inventor nodes. `size` is that of the free body, in mm."""
    from ...diagrams.style import COLOURS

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
                nodes.append(arrow_text(start, way, np.array([[length]]), size, colour, is_torque))
                tips.append(MM * (start + length * way)[0])
        labels += [
            Figure(_ICONS.get(load.kind, "Multibody_Force"), tip, "", label=load.label) for tip in tips[:1]
        ]
    badges = (
        scene_text(labels).partition("\n")[2] if len(labels) <= _MOST_LABELS else ""
    )  # without its header
    return on_top("".join(nodes)) + badges
