"""Traces, arrows, springs, cables and marks of sticking, drawn over the parts. Lengths here are in mm."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING

import FreeCAD
import numpy as np

from ...document.internal_units import MM
from ...render.overlay_geometry import SLIPPING, STUCK, Arrow, OverlayGeometry
from ...spatial.vectors import unit
from ..markers import inventor
from .key_instants import ROUND_OFF

if TYPE_CHECKING:
    from ...spatial import Array

FORCES, TORQUES, VELOCITIES, TRACES, STICK_SLIP = "forces", "torques", "velocities", "traces", "stick_slip"
CONTACTS, STRESS = "contacts", "stress"
ARROW_UNITS = {FORCES: "N", TORQUES: "N m", VELOCITIES: "m/s", CONTACTS: "N"}
COLOURS = {
    FORCES: (0.94, 0.16, 0.16),
    TORQUES: (0.75, 0.3, 0.9),
    VELOCITIES: (0.1, 0.55, 1.0),
    CONTACTS: (1.0, 0.5, 0.0),
    TRACES: (0.9, 0.2, 0.6),
}
SPRING_COLOUR, SLACK_COLOUR = (0.9, 0.65, 0.0), (0.5, 0.5, 0.5)
_PAYLOAD_SHAPE = "BaseColor { rgb 0.9 0.65 0 } Sphere { radius 1 }"
_MARK_SHAPES = {
    STUCK: "BaseColor { rgb 0.9 0.1 0.1 } Cube { width 1.7 height 1.7 depth 1.7 }",
    SLIPPING: "BaseColor { rgb 0.2 0.85 0.1 } Sphere { radius 1 }",
}
_MOVING, _STILL = "MultibodyFrame", "MultibodyTraces"
# As shares of the mechanism's size:
LONGEST_ARROW, _HEAD, _COIL_RADIUS, _MARK_RADIUS, _PAYLOAD_RADIUS = 0.35, 0.05, 0.02, 0.018, 0.03
_CONTACT_SHARE = 0.45  # of those sizes, for the arrows and marks of solids, which come in numbers
_MOST_TRACE_POINTS = 20_000
_NO_LEVER = 1e-9  # of the size; a torque of a shorter lever is round-off
_SHORTEST_ARROW = 0.005  # of the longest; a shorter one is less than a pixel or two


class Overlays:
    def __init__(self, document: FreeCAD.Document, geometry: OverlayGeometry, size: float) -> None:
        """`size` is the mechanism's, in mm."""
        self._document_name, self.geometry, self._size = document.Name, geometry, size
        self.shown: set[str] = set()
        self.traces = geometry.probes()
        self._arrows: dict[str, tuple[Array, Array, float]] = {}

    def full_scale(self, kind: str) -> float:
        """The value, in SI units, that the longest arrow of a kind stands for; 0 if there are none."""
        if kind == CONTACTS:
            return self._contact_scale
        if kind not in self._arrows:
            arrows: list[Arrow] = getattr(self.geometry, kind)
            shape = (len(arrows), len(self.geometry.result.time), 3)
            points, vectors = (np.reshape([arrow[i] for arrow in arrows], shape) for i in range(2))
            peaks = np.linalg.norm(vectors, axis=2).max(axis=0, initial=0.0)
            scale = _scale_for(peaks)
            if kind == TORQUES and scale < _NO_LEVER * self.full_scale(FORCES) * self._size * MM:
                scale = 0.0  # round-off, which would point anywhere
            self._arrows[kind] = points / MM, vectors, scale if scale > ROUND_OFF else 0.0
        return self._arrows[kind][2]

    @cached_property
    def _contact_scale(self) -> float:
        peaks = self.geometry.solid_force_peaks()
        return _scale_for(peaks) if len(peaks) else 0.0

    def show_traces(self) -> None:
        lines = [t[:: 1 + len(t) // _MOST_TRACE_POINTS] / MM for t in self.traces if TRACES in self.shown]
        inventor.annotate(
            self._document_name, _STILL, inventor.on_top(inventor.polylines(lines, COLOURS[TRACES], 2))
        )

    def show(self, frame: int) -> None:
        arrows = [self._arrow_text(kind, frame) for kind in ARROW_UNITS if kind in self.shown]
        friction_marks = self._mark_text(frame) if STICK_SLIP in self.shown else ""
        inventor.annotate(
            self._document_name,
            _MOVING,
            self._spring_text(frame)
            + inventor.on_top(self._carried_text(frame) + "".join(arrows) + friction_marks),
        )

    def remove(self) -> None:
        for name in (_MOVING, _STILL):
            inventor.annotate(self._document_name, name, "")

    def _arrow_text(self, kind: str, frame: int) -> str:
        if not self.full_scale(kind):
            return ""
        if kind != CONTACTS:
            points, vectors, _ = self._arrows[kind]
            return self._scaled_arrows(kind, points[:, frame], vectors[:, frame], self._size)
        points, vectors, states = self.geometry.solid_contacts(frame)
        # The view is usually fitted to the chute or the table too, but not to an endless floor.
        size = _CONTACT_SHARE * float(np.clip(self.geometry.solids_extent / MM, self._size, 4 * self._size))
        marks = "".join(_mark(point, state, size) for point, state in zip(points, states, strict=True))
        return self._scaled_arrows(kind, points / MM, vectors, size) + marks

    def _scaled_arrows(self, kind: str, points: Array, vectors: Array, size: float) -> str:
        scale, sizes = self.full_scale(kind), np.linalg.norm(vectors, axis=1, keepdims=True)
        seen = sizes[:, 0] > _SHORTEST_ARROW * scale
        lengths = LONGEST_ARROW * size * np.minimum(sizes[seen] / scale, 1.0)
        directions = vectors[seen] / sizes[seen]
        return arrow_text(points[seen], directions, lengths, size, COLOURS[kind], kind == TORQUES)

    def _spring_text(self, frame: int) -> str:
        lines = []
        for starts, ends, is_coiled in self.geometry.springs:
            start, span = starts[frame] / MM, (ends[frame] - starts[frame]) / MM
            along, wound = _COIL if is_coiled and span.any() else _STRAIGHT
            sides = _COIL_RADIUS * self._size * np.vstack(_normals(span[None]))
            lines.append(start + along * span + wound @ sides)
        return inventor.polylines(lines, SPRING_COLOUR, 3)

    def _carried_text(self, frame: int) -> str:
        """Cables, which are thin and grey while slack, and payloads."""
        scale = [_PAYLOAD_RADIUS * self._size] * 3
        return "".join(
            inventor.polylines([points / MM], *((SPRING_COLOUR, 3) if is_taut else (SLACK_COLOUR, 1)))
            for points, is_taut in self.geometry.cables(frame)
        ) + "".join(
            inventor.group(inventor.transform(point / MM, scaleFactor=scale), _PAYLOAD_SHAPE)
            for point in self.geometry.payloads(frame)
        )

    def _mark_text(self, frame: int) -> str:
        marks = self.geometry.friction_marks
        return "".join(_mark(mark.points[frame], int(mark.states[frame]), self._size) for mark in marks)


def _scale_for(peaks: Array) -> float:
    """A spike, as at a lock-up, must not shrink all else to nothing. It is drawn at full length."""
    usual = np.percentile(peaks, 95)
    return float(usual if 0 < 3 * usual < peaks.max() else peaks.max())


def _mark(point: Array, state: int, size: float) -> str:
    """`point` is in m."""
    shape, scale = _MARK_SHAPES.get(state), [_MARK_RADIUS * size] * 3
    return inventor.group(inventor.transform(point / MM, scaleFactor=scale), shape) if shape else ""


def arrow_text(
    starts: Array, directions: Array, lengths: Array, size: float, colour: inventor.Colour, is_torque: bool
) -> str:
    """Arrows along unit vectors. A torque's has two heads, and follows the right-hand rule."""
    heads, tips = np.minimum(_HEAD * size, 0.45 * lengths), starts + lengths * directions
    cones = [(tips - behind * heads * directions, heads, directions) for behind in (0, 0.8)[: 1 + is_torque]]
    shafts = np.stack([starts, tips - heads * directions / 2], axis=1)
    return inventor.polylines(list(shafts), colour, 3, "".join(_cones(*cone) for cone in cones))


def _coil(turns: int = 10, per_turn: int = 10) -> tuple[Array, Array]:
    """For each point of a coil with straight ends, its share of the length and its two side offsets."""
    angles = np.linspace(0, turns * math.tau, turns * per_turn + 1)
    along = np.concatenate([[0, 0.1], np.linspace(0.1, 0.9, len(angles)), [0.9, 1]])
    return along[:, None], np.pad(np.column_stack([np.cos(angles), np.sin(angles)]), ((2, 2), (0, 0)))


_COIL, _STRAIGHT = _coil(), (np.array([[0.0], [1.0]]), np.zeros((2, 2)))


def _normals(directions: Array) -> tuple[Array, Array]:
    """Two unit vectors across each direction. They turn smoothly, so that coils do not flicker."""
    first = np.cross(directions, (0.4381, 0.7173, 0.5419))
    second = np.cross(directions, first)
    return unit(first), unit(second)


def _cones(tips: Array, heights: Array, directions: Array) -> str:
    """Arrowheads, each as two triangles that cross."""
    bases = tips - heights * directions
    corners = [
        p for side in _normals(directions) for p in (tips, *(bases + k * heights * side for k in (0.4, -0.4)))
    ]
    points = np.stack(corners, axis=1)
    return f"{inventor.coordinates(points)} FaceSet {{ numVertices [ {'3, ' * 2 * len(tips)} ] }}"
