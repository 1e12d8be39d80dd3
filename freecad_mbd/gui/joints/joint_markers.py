"""A dot on each joint in the 3D view, in the colour of its motion. They go with the parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ...document.internal_units import MM
from ...spatial import Array, Transform
from ...spatial.transforms import transform_points
from ..markers import inventor
from ..markers.glyph_lines import joint_lines
from ..markers.glyph_nodes import glyph_nodes
from ..markers.glyphs import YELLOW, Glyph
from .joint_rows import Motion, Row

_ANNOTATION = "MultibodyJoints"
_DOT, _RING = 80, 70  # Coin's numbers of its filled and its open circle of 9 x 9 px


class JointMarkers:
    def __init__(self, document_name: str) -> None:
        self._document_name = document_name
        self.points: dict[str, Array] = {}  # by the name of each row that has a dot, in m

    def show(self, rows: list[Row], moves: Mapping[str, Transform], chosen: Row | None, size: float) -> None:
        def point_of(row: Row) -> Array:
            return transform_points(moves.get(row.joint.bodies[1], np.eye(4)), row.joint.centre)

        self.points, dots = {}, defaultdict(list)
        for row in (row for row in rows if row.joint.dof):
            self.points[row.name] = point_of(row)
            dots[row.motion or Motion.FOLLOWS].append(self.points[row.name] / MM)
        nodes = [
            _marker_set(dots[motion], colour, shape)
            for motion in reversed(Motion)  # the inputs on top
            if motion in dots
            for colour, shape in ((motion.colour, _DOT), ("#101010", _RING))
        ]
        dotted = inventor.on_top(" ".join([inventor.UNLIT, *nodes]))
        text = f"SoSkipBoundingGroup {{ mode EXCLUDE_BBOX {dotted} }}"
        if chosen is not None:
            joint, point = chosen.joint, point_of(chosen)
            motion = next((m for m in joint.motions() if m.freedom == chosen.freedom), None)
            axis = motion and moves.get(joint.bodies[0], np.eye(4))[:3, :3] @ motion.axes[0]
            kind = "prismatic" if chosen.freedom and chosen.unit == "m" else "revolute"
            glyph = Glyph("", point, YELLOW, joint_lines(point, axis, kind, size), chosen.name)
            text += glyph_nodes([glyph], below=True)  # the study's own badges are above
        inventor.annotate(self._document_name, _ANNOTATION, text)

    def remove(self) -> None:
        self.points = {}
        inventor.annotate(self._document_name, _ANNOTATION, "")


def _marker_set(points: list[Array], colour: str, shape: int) -> str:
    paint = f"BaseColor {{ rgb {inventor.numbers(inventor.colour_of(colour))}}}"
    return inventor.group(paint, inventor.coordinates(points), f"MarkerSet {{ markerIndex {shape} }}")
