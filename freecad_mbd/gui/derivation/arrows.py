"""The loads of a free body as labelled arrows in the 3D view."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import numpy as np

from ...document.internal_units import MM
from ...render.palette import COLOURS
from ..markers import Glyph, inventor
from ..markers.glyph_nodes import glyph_nodes
from ..playback.overlays import LONGEST_ARROW, arrow_text

if TYPE_CHECKING:
    from ...diagrams.free_body.free_body_analysis import FreeBody

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

_SHORTEST = 0.25  # of the longest arrow, so that a small load still shows its direction
_NEGLIGIBLE = 1e-6  # of the greatest load
_LABEL_ROOM = 50  # px of the view's height for each label; more of them would bury the parts
# Where these start shows whose they are, so their labels can be short.
_OWN = {
    "weight": QT_TRANSLATE_NOOP("Multibody", "Weight"),
    "inertia": QT_TRANSLATE_NOOP("Multibody", "Inertia"),
}
_ICONS = {
    "weight": "Multibody_Body",
    "joint": "Multibody_Joint",
    "contact": "Multibody_Contact",
    "drive": "Multibody_Drive",
    "inertia": "Multibody_InitialVelocity",
}


def loads_text(found: FreeBody, size: float, theme: str, height: int) -> str:
    """Open Inventor nodes. `size` is that of the free body, in mm, and `height` the view's, in px."""
    sizes = np.linalg.norm([(load.force, load.moment) for load in found.loads], axis=2)
    greatest, lever = sizes.max(axis=0), np.array([1.0, MM * size])
    is_seen = sizes > _NEGLIGIBLE * max(*greatest / lever, 1e-9) * lever
    nodes: list[str] = []
    labels: dict[int, Glyph] = {}
    for index, is_torque in zip(*np.nonzero(is_seen), strict=True):
        load, amount = found.loads[index], sizes[index, is_torque]
        point, direction = (
            np.array(load.point) / MM,
            np.array(load.moment if is_torque else load.force) / amount,
        )
        length = LONGEST_ARROW * size * max(amount / greatest[is_torque], _SHORTEST)
        # A push from outside ends at its point, which keeps it and its label clear of the parts.
        pushes = load.kind not in _OWN and direction @ (point - np.array(found.centre) / MM) < -1e-3 * size
        far = point + (-length if pushes else length) * direction
        colour = inventor.colour_of(COLOURS[theme][load.kind])
        start = far if pushes else point
        nodes.append(
            arrow_text(start[None], direction[None], np.array([[length]]), size, colour, bool(is_torque))
        )
        text = translate("Multibody", _OWN[load.kind]) if load.kind in _OWN else load.label
        labels.setdefault(index, Glyph(_ICONS.get(load.kind, "Multibody_Force"), MM * far, "", label=text))
    badges = glyph_nodes(list(labels.values())) if len(labels) * _LABEL_ROOM <= height else ""
    return inventor.on_top("".join(nodes)) + badges
