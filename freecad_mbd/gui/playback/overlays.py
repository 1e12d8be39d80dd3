"""Traces, arrows, springs and marks of sticking, drawn over the parts.

They are Open Inventor text, handed to the view as annotations. That needs no pivy, which some builds
lack, and adds nothing to the document. Lengths here are in mm.
"""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import FreeCADGui
import numpy as np

from ...document.internal_units import MM
from .overlay_geometry import SLIPPING, STUCK, Arrow, Tracks

if TYPE_CHECKING:
    from ...spatial import Array

FORCES, TORQUES, VELOCITIES, TRACES, GRIPS = "forces", "torques", "velocities", "traces", "grips"
ARROW_UNITS = {FORCES: "N", TORQUES: "N m", VELOCITIES: "m/s"}
COLOURS = {
    FORCES: (0.94, 0.16, 0.16),
    TORQUES: (0.75, 0.3, 0.9),
    VELOCITIES: (0.1, 0.55, 1.0),
    TRACES: (0.9, 0.2, 0.6),
}
SPRING_COLOUR = (0.9, 0.65, 0.0)
_GRIP_SHAPES = {
    STUCK: "BaseColor { rgb 0.9 0.1 0.1 } Cube { width 1.7 height 1.7 depth 1.7 }",
    SLIPPING: "BaseColor { rgb 0.2 0.85 0.1 } Sphere { radius 1 }",
}
_MOVING, _STILL = "MultibodyFrame", "MultibodyTraces"
# As shares of the mechanism's size:
LONGEST_ARROW, _HEAD, _COIL_RADIUS, _GRIP_RADIUS = 0.35, 0.05, 0.02, 0.018
_MOST_TRACE_POINTS = 20_000


class Overlays:
    def __init__(self, document: Any, tracks: Tracks, size: float) -> None:
        """`size` is the mechanism's, in mm."""
        self._document_name, self.tracks, self._size = document.Name, tracks, size
        self.shown: set[str] = set()
        self.traces = tracks.probes()
        self._arrows: dict[str, tuple[Array, Array, float]] = {}

    def full_scale(self, kind: str) -> float:
        """The value, in SI units, that the longest arrow of a kind stands for; 0 if there are none."""
        if kind not in self._arrows:
            arrows: list[Arrow] = getattr(self.tracks, kind)
            shape = (len(arrows), len(self.tracks.result.time), 3)
            points, vectors = (np.reshape([arrow[i] for arrow in arrows], shape) for i in range(2))
            peaks = np.linalg.norm(vectors, axis=2).max(axis=0, initial=0.0)
            # A spike, as at a lock-up, must not shrink all else to nothing. It is drawn at full length.
            usual = np.percentile(peaks, 95)
            scale = float(usual if 0 < 3 * usual < peaks.max() else peaks.max())
            if kind == TORQUES and scale < 1e-9 * self.full_scale(FORCES) * self._size * MM:
                scale = 0.0  # round-off, which would point anywhere
            self._arrows[kind] = points / MM, vectors, scale if scale > 1e-12 else 0.0
        return self._arrows[kind][2]

    def show_traces(self) -> None:
        lines = [t[:: 1 + len(t) // _MOST_TRACE_POINTS] / MM for t in self.traces if TRACES in self.shown]
        self._annotate(_STILL, on_top(_lines(lines, COLOURS[TRACES], 2)))

    def show(self, frame: int) -> None:
        arrows = [self._arrow_text(kind, frame) for kind in ARROW_UNITS if kind in self.shown]
        grips = self._grip_text(frame) if GRIPS in self.shown else ""
        self._annotate(_MOVING, self._spring_text(frame) + on_top("".join(arrows) + grips))

    def remove(self) -> None:
        for name in (_MOVING, _STILL):
            self._annotate(name, "")

    def _annotate(self, name: str, text: str) -> None:
        annotate(self._document_name, name, text)

    def _arrow_text(self, kind: str, frame: int) -> str:
        if not self.full_scale(kind):
            return ""
        points, vectors, scale = self._arrows[kind]
        sizes = np.linalg.norm(vectors[:, frame], axis=1, keepdims=True)
        seen = sizes[:, 0] > 0.005 * scale
        starts, ways = points[seen, frame], vectors[seen, frame] / sizes[seen]
        lengths = LONGEST_ARROW * self._size * np.minimum(sizes[seen] / scale, 1.0)
        return arrow_text(starts, ways, lengths, self._size, COLOURS[kind], kind == TORQUES)

    def _spring_text(self, frame: int) -> str:
        lines = []
        for starts, ends, is_coiled in self.tracks.springs:
            start, span = starts[frame] / MM, (ends[frame] - starts[frame]) / MM
            along, wound = _COIL if is_coiled and span.any() else _STRAIGHT
            sides = _COIL_RADIUS * self._size * np.vstack(_normals(span[None]))
            lines.append(start + along * span + wound @ sides)
        return _lines(lines, SPRING_COLOUR, 3)

    def _grip_text(self, frame: int) -> str:
        scale = _numbers([_GRIP_RADIUS * self._size] * 3)
        return "".join(
            f"Separator {{ Transform {{ translation {_numbers(grip.points[frame] / MM)} "
            f"scaleFactor {scale} }} {_GRIP_SHAPES[int(grip.states[frame])]} }}"
            for grip in self.tracks.grips
            if grip.states[frame] in _GRIP_SHAPES
        )


def annotate(document_name: str, name: str, text: str) -> None:
    """Show some nodes in a document's views, in place of any of that name. No text takes them away."""
    try:
        views = FreeCADGui.getDocument(document_name).mdiViewsOfType("Gui::View3DInventor")
    except NameError:  # the document has been closed
        return
    for view in views[:1]:  # an annotation belongs to the document, and shows in all its views
        if text:
            scene = f"Separator {{ PickStyle {{ style UNPICKABLE }} {text} }}"
            view.setAnnotation(name, f"#Inventor V2.1 ascii\n{scene}")
        else:
            with suppress(KeyError):
                view.removeAnnotation(name)


def arrow_text(
    starts: Array, ways: Array, lengths: Array, size: float, colour: tuple[float, ...], is_torque: bool
) -> str:
    """Arrows along unit vectors. A torque's has two heads, and follows the right-hand rule."""
    heads, tips = np.minimum(_HEAD * size, 0.45 * lengths), starts + lengths * ways
    cones = [(tips - behind * heads * ways, heads, ways) for behind in (0, 0.8)[: 1 + is_torque]]
    shafts = np.stack([starts, tips - heads * ways / 2], axis=1)
    return _lines(list(shafts), colour, 3, "".join(_cones(*cone) for cone in cones))


def _coil(turns: int = 10, per_turn: int = 10) -> tuple[Array, Array]:
    """For each point of a coil with straight ends, its share of the length and its two side offsets."""
    angles = np.linspace(0, turns * math.tau, turns * per_turn + 1)
    along = np.concatenate([[0, 0.1], np.linspace(0.1, 0.9, len(angles)), [0.9, 1]])
    return along[:, None], np.pad(np.column_stack([np.cos(angles), np.sin(angles)]), ((2, 2), (0, 0)))


_COIL, _STRAIGHT = _coil(), (np.array([[0.0], [1.0]]), np.zeros((2, 2)))


def _normals(ways: Array) -> tuple[Array, Array]:
    """Two unit vectors across each direction. They turn smoothly, so that coils do not flicker."""
    first = np.cross(ways, (0.4381, 0.7173, 0.5419))
    second = np.cross(ways, first)
    first, second = (v / np.maximum(np.linalg.norm(v, axis=1, keepdims=True), 1e-30) for v in (first, second))
    return first, second


def _numbers(values: Any) -> str:
    numbers = np.ravel(values).tolist()
    return "%.7g " * len(numbers) % tuple(numbers)


def _coordinates(points: Any) -> str:
    numbers = np.ravel(points).tolist()
    return f"Coordinate3 {{ point [ {'%.7g %.7g %.7g, ' * (len(numbers) // 3) % tuple(numbers)} ] }}"


def _cones(tips: Array, heights: Array, ways: Array) -> str:
    """Arrowheads, each as two triangles that cross."""
    bases = tips - heights * ways
    corners = [
        p for side in _normals(ways) for p in (tips, *(bases + k * heights * side for k in (0.4, -0.4)))
    ]
    points = np.stack(corners, axis=1)
    return f"{_coordinates(points)} FaceSet {{ numVertices [ {'3, ' * 2 * len(tips)} ] }}"


def _lines(lines: list[Array], colour: tuple[float, ...], width: int, more: str = "") -> str:
    if not lines:
        return ""
    counts = ", ".join(str(len(line)) for line in lines)
    return (
        f"Separator {{ LightModel {{ model BASE_COLOR }} BaseColor {{ rgb {_numbers(colour)} }} "
        f"DrawStyle {{ lineWidth {width} }} {_coordinates(np.concatenate(lines))} "
        f"LineSet {{ numVertices [ {counts} ] }} {more} }}"
    )


def on_top(text: str) -> str:
    """Joints lie inside the parts, so what belongs to them is drawn last, whatever its depth."""
    return text and f"Annotation {{ ShapeHints {{ vertexOrdering COUNTERCLOCKWISE }} {text} }}"
