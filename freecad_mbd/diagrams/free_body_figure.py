"""The drawing of a free body."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from ..render.hidden_lines import faces_and_lines
from ..render.label_placement import SMALL, Crowd, dotted, half_size, write_label
from ..render.svg_canvas import Canvas, shortened
from ..spatial import Array
from ..spatial.vectors import WORLD_AXES, norm, unit
from .applied_wrenches import Action
from .diagram_text import listed, number
from .free_body_shapes import ROUND, Shape

if TYPE_CHECKING:
    from .free_body_analysis import FreeBody

ROOM = np.array([440.0, 340.0])  # px for the bodies
SHORTEST, LONGEST = 44.0, 100.0  # px of an arrow
RING = np.column_stack([np.cos(ROUND), np.sin(ROUND)])
ON_ARROW, ON_OUTLINE = 25.0, 7.0  # the costs of a label's covering a mark
DASHED = "6 5"
SLIGHT = 0.02  # the share of the largest force below which one along the line of sight is not drawn


class Label(NamedTuple):
    anchor: Array
    outwards: Array
    lines: list[str]
    colour: str


def _sideways(direction: Array) -> Array:
    return np.array([-direction[1], direction[0]])


class Figure:
    def __init__(self, found: FreeBody, theme: str) -> None:
        self.found, self.sketch, self.canvas = found, found._sketch, Canvas(theme)
        self.crowd, self.labels = Crowd(), list[Label]()
        self.view = self.sketch.view * [[1], [-1], [1]]
        self._shafts, self._ringed = np.empty((0, 2)), list[Array]()
        self._remarks: set[str] = set()
        points = [np.reshape([action.point for action in found.loads], (-1, 3))]
        for shape in self.sketch.shapes:
            points += [*shape.polylines, *shape.points]
            points += [] if shape.triangles is None else [shape.triangles.reshape(-1, 3)]
            points += [
                centre + side * radius * self.view for centre, radius in shape.balls for side in (-1, 1)
            ]
        seen = np.vstack(points) @ self.view.T
        self._middle, extent = (seen.min(axis=0) + seen.max(axis=0)) / 2, np.ptp(seen[:, :2], axis=0)
        room = ROOM * min(max(0.8, math.sqrt(len(found.loads) / 8)), 2.5)
        self._zoom = 1 / (extent / room).max() if extent.max() > 1e-6 * found._length else 0.0
        self._largest_force = max((norm(action.force) for action in found.loads), default=0.0)
        self._largest_couple = max((norm(action.moment) for action in found.loads), default=0.0)

    def in_depth(self, points: object) -> Array:
        return (np.asarray(points, dtype=float) @ self.view.T - self._middle) * self._zoom

    def at(self, points: object) -> Array:
        return self.in_depth(points)[..., :2]

    def draw(self) -> None:
        def depth(shape: Shape) -> float:
            solid = [] if shape.triangles is None else [shape.triangles.reshape(-1, 3)]
            return float((np.vstack([*solid, *shape.polylines, *shape.points]) @ self.view[2]).mean())

        skins = [(shape, self._draw_shape(shape)) for shape in sorted(self.sketch.shapes, key=depth)]
        self._draw_supports()
        zero = [action.label for action in self.found.loads if not self._draw_action(action)]
        self._draw_marks()
        for label in self.labels:
            self._write(label)
        for shape, skin in skins if 1 < len(skins) <= 8 else ():
            self._name(shape.name, skin)
        self._draw_axes()
        self.canvas.caption([self.found.title], font=14)
        remarks = ["Longer arrows are larger, but not to scale."]
        if any(action.kind == "inertia" for action in self.found.loads):
            remarks.append("Inertia terms are dashed.")
        if "double" in self._remarks:
            remarks.append("A double head is a couple, by the right hand.")
        if "slight" in self._remarks:
            remarks.append("Small loads out of this plane are only in the table.")
        if any(line.endswith("*") for label in self.labels for line in label.lines):
            remarks.append("A star marks a value that statics leaves open.")
        if zero:
            remarks.append(f"Zero now: {listed(map(shortened, zero))}.")
        self.canvas.caption([" ".join(remarks)], "faint", SMALL, gap=3)
        if not self.found.balanced:
            self.canvas.caption([self.found.verdict], "drive", SMALL, gap=3)

    def _draw_shape(self, shape: Shape) -> Array:
        """Returns points along its lines."""
        canvas = self.canvas
        if shape.triangles is not None:
            faces, lines = faces_and_lines(self.in_depth(shape.triangles))
            canvas.shape(faces, "fill", "fill", 0.6)
            pieces = list(lines)
            canvas.shape(pieces, "ink", width=1.1)
        else:
            curves = [self.at(polyline) for polyline in shape.polylines]
            pieces = list(curves)
            closed = [curve for curve in curves if shape.points and norm(curve[0] - curve[-1]) < 0.5]
            canvas.shape(closed, "", "fill")
            if shape.points and not (closed and self._all_inside(shape, np.vstack(closed))):
                skin = self._skin(shape)
                pieces.append(np.vstack([skin, skin[:1]]))
                canvas.shape([skin], "ink", "fill", 1.4)
            canvas.shape(curves, "ink", width=1.2)
        marks = np.vstack([self.at(self.found.centre), *(dotted(piece, 6.0) for piece in pieces[:3000])])
        marks = np.unique((marks[len(marks) > 1 :] / 5).round(), axis=0) * 5
        self.crowd.add_marks(marks, ON_OUTLINE)
        return marks

    def _all_inside(self, shape: Shape, outline: Array) -> bool:
        points = self.at(shape.points)
        return bool((points > outline.min(axis=0) - 2).all() and (points < outline.max(axis=0) + 2).all())

    def _skin(self, shape: Shape) -> Array:
        """A rounded hull. A body that is only a point is a block, square to its guide."""
        points = np.vstack(
            [self.at(shape.points), *(self.at(c) + r * self._zoom * RING for c, r in shape.balls)]
        )
        if np.ptp(points, axis=0).max() < 12:
            guides = (way for point, way in self.sketch.guides if norm(self.at(point) - points[0]) < 12)
            along = unit(
                next((w for way in guides if norm(w := self.view[:2] @ way) > 0.1), WORLD_AXES[0, :2])
            )
            corners = ((-26, -16), (26, -16), (26, 16), (-26, 16))
            return points.mean(axis=0) + np.array(corners) @ [along, _sideways(along)]
        breadth = np.ptp(points @ np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][-1])
        padding = 9.0 if breadth < 18 or (len(points) < 40 and not shape.balls) else 0.5
        padded = (points[:, None] + padding * RING[::2]).reshape(-1, 2)
        return padded[ConvexHull(padded).vertices]

    def _draw_supports(self) -> None:
        for point, way in self.sketch.guides:
            if norm(along := self.view[:2] @ way) > 0.1:
                line = self.at(point) + np.outer([-48, 48], unit(along))
                self.canvas.line(line, "faint", 0.8, "9 3 1 3")
        for point, normal in self.sketch.surfaces:
            if norm(inwards := self.view[:2] @ normal) > 0.5:
                along, back = _sideways(unit(inwards)), -6 * unit(inwards)
                feet = self.at(point) + np.outer(np.linspace(-28, 28, 9), along)
                self.canvas.shape(
                    [feet[[0, -1]], *([foot, foot + back - 5 * along] for foot in feet)], "faint"
                )
                self.crowd.add_marks(feet + back / 2, ON_OUTLINE)

    def _draw_marks(self) -> None:
        for action in self.found.loads:
            if norm(action.force) > self.found._floor:
                self.canvas.circle(self.at(action.point), 2.5, "", action.kind)
        for pin in self.sketch.pins:
            self.canvas.circle(self.at(pin), 4.0, "ink", "paper", 1.3)
            self.crowd.add_box(self.at(pin), np.full(2, 3.0))
        centres = [shape.centre for shape in self.sketch.shapes if shape.centre is not None]
        for centre in map(self.at, centres if len(centres) <= 4 else [self.found.centre]):
            self.canvas.circle(centre, 5.5, "ink", "paper")
            quarters = [centre + 5.5 * np.vstack([(0, 0), RING[i : i + 13 : 3]]) for i in (0, 24)]
            self.canvas.shape(quarters, "", "ink")
            self.crowd.add_box(centre, np.full(2, 4.0))

    def _star(self, action: Action, load: str, directions: Array) -> str:
        """Whether a load is undetermined in any of some directions, by world axes and by the joint's."""
        names, axis = action.undetermined, np.array(action._axis)
        is_open = any(f"{load}.{a}" in names and norm(directions[:, i]) > 1e-4 for i, a in enumerate("xyz"))
        if axis.any():
            is_axial = f"{load}.axial" in names and norm(directions @ axis) > 1e-4
            is_open &= is_axial or (f"{load}.radial" in names and norm(np.cross(directions, axis)) > 1e-4)
        return "*" * is_open

    def _draw_action(self, action: Action) -> bool:
        """False if there is nothing to draw."""
        found, view, count = self.found, self.sketch.view, len(self.labels)
        force, couple = view @ action.force, view @ action.moment
        floor = max(found._floor, 1e-7 * self._largest_force)
        couple_floor = max(found._floor * found._length, 1e-7 * self._largest_couple)

        def text(value: float, si: str, load: str, directions: Array) -> str:
            return f"{number(abs(value), digits=4)} {si}{self._star(action, load, directions)}"

        if not self.sketch.is_flat:
            if norm(force) > floor:
                self._arrow(action, force, self._largest_force, text(norm(force), "N", "force", WORLD_AXES))
            if norm(couple) > couple_floor:
                self._arrow(
                    action, couple, self._largest_couple, text(norm(couple), "N m", "moment", WORLD_AXES), 2
                )
            return len(self.labels) > count
        if norm(force[:2]) > floor:
            self._arrow(
                action, force * (1, 1, 0), self._largest_force, text(norm(force[:2]), "N", "force", view[:2])
            )
        if floor < abs(force[2]) < SLIGHT * self._largest_force:
            self._remarks.add("slight")
        elif abs(force[2]) > floor:
            way = "N towards you" if force[2] > 0 else "N away from you"
            self._end_on(action, force[2] > 0, text(force[2], way, "force", view[2:]))
        if abs(couple[2]) > couple_floor:
            self._arc(action, couple[2] > 0, text(couple[2], "N m", "moment", view[2:]))
        tilt = norm(couple[:2])
        usual = max(self._largest_force * ROOM[0] / (self._zoom or math.inf), self._largest_couple)
        if tilt > max(0.2 * usual * (action.kind not in ("drive", "applied")), couple_floor):
            self._arrow(
                action, couple * (1, 1, 0), self._largest_couple, text(tilt, "N m", "moment", view[:2]), 2
            )
        elif tilt > couple_floor:
            self._remarks.add("slight")
        return len(self.labels) > count or norm(force) > floor or tilt > couple_floor

    def _label(self, action: Action, anchor: Array, outwards: Array, value: str) -> None:
        words = action.label
        if action.kind in ("weight", "inertia") and not action.source:
            own = {"weight": "Weight", "inertia": "Inertia couple" if "N m" in value else "Inertia force"}
            masses = sum(shape.centre is not None for shape in self.sketch.shapes)
            words = own[action.kind] + (
                f", {action.name}" if masses > 1 and action.name in self.found.bodies else ""
            )
        self.labels.append(Label(anchor, outwards, [shortened(words), value], action.kind))

    def _arrow(self, action: Action, vector: Array, largest: float, value: str, heads: int = 1) -> None:
        """It pulls at its point or pushes on it, whichever keeps clear of the others and of the body."""
        if norm(vector[:2]) < 0.02 * norm(vector) and heads == 1:
            self._end_on(action, vector[2] > 0, value)
            return
        point, along = self.at(action.point), unit(vector[:2] * (1, -1) + 1e-300)
        length = SHORTEST + (LONGEST - SHORTEST) * math.sqrt(norm(vector) / largest)
        pushes = action.kind != "inertia" and (point - self.at(self.found.centre)) @ along < -8
        options = []
        # A couple has no line of action, so it may stand well aside.
        apart, clearance = (9, 6) if heads == 1 else (55, 14)
        for offset in apart * np.array([0, 1, -1, 2, -2, 3, -3]):
            for side in (-1, 1) if pushes else (1, -1):
                near = point + offset * _sideways(along)
                shaft = dotted([near + 14 * side * along, near + length * side * along])
                clashes = (
                    (np.linalg.norm(shaft[:, None] - self._shafts, axis=2) < clearance).any(axis=1).sum()
                )
                options.append((max(clashes - 4 * heads, 0), side, near, shaft))
        _, side, near, shaft = min(options, key=lambda option: option[0])
        ends = [near, shaft[-1]] if side > 0 else [shaft[-1], near - 5 * along]
        if norm(near - point) > 12:
            self.canvas.line([point, near], action.kind, 0.7)
        self.canvas.arrow(ends, action.kind, DASHED * (action.kind == "inertia"), heads)
        self._shafts = np.vstack([self._shafts, shaft])
        self.crowd.add_marks(dotted(ends), ON_ARROW)
        self.crowd.add_box(ends[1] - 4 * along, np.full(2, 3.0))
        self._remarks.update(["double"] * (heads == 2))
        self._label(action, shaft[-1], side * along, value)

    def _next_radius(self, point: Array) -> float:
        self._ringed.append(point)
        return 12.0 + 14.0 * sum(norm(other - point) < 20 for other in self._ringed)

    def _clearest_angle(self, point: Array, radius: float) -> float:
        """Where a label has most room round a point."""
        costs = self.crowd.cost(point + (radius + 34) * RING, np.array([34.0, 20.0]))
        for label in self.labels:
            costs += 300 * (np.linalg.norm(point + (radius + 10) * RING - label.anchor, axis=1) < 45)
        return float(ROUND[(np.minimum(costs, 1e4) + 5 * RING[:, 1]).argmin()])

    def _arc(self, action: Action, is_anticlockwise: bool, value: str) -> None:
        point = self.at(action.point)
        radius = self._next_radius(point)
        middle = self._clearest_angle(point, radius)
        angles = middle + np.linspace(1.9, -1.9, 41) * (1 if is_anticlockwise else -1)
        arc = point + radius * np.column_stack([np.cos(angles), np.sin(angles)])
        self.canvas.arrow(arc, action.kind, DASHED * (action.kind == "inertia"), width=2.0)
        self.crowd.add_marks(arc, ON_ARROW)
        self._label(action, arc[20], unit(arc[20] - point), value)

    def _end_on(self, action: Action, is_towards: bool, value: str) -> None:
        """The head or the tail of an arrow along the line of sight, on a short leader."""
        point = self.at(action.point)
        angle = self._clearest_angle(point, 52)
        outwards = np.array([math.cos(angle), math.sin(angle)])
        centre = point + 54 * outwards
        self.canvas.line([point, centre], action.kind, 0.8)
        self.canvas.circle(centre, 7.5, action.kind, "paper", 1.8)
        if is_towards:
            self.canvas.circle(centre, 2.3, "", action.kind)
        else:
            self.canvas.shape(
                centre + 4.5 * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]), action.kind, "", 1.6
            )
        self.crowd.add_box(centre, np.full(2, 7.0))
        self._shafts = np.vstack([self._shafts, dotted([point + 14 * outwards, centre + 8 * outwards])])
        self._label(action, centre + 6 * outwards, outwards, value)

    def _write(self, label: Label) -> None:
        half = half_size(label.lines)
        centre, gap = self.crowd.place(label.anchor, half, label.outwards)
        if gap > 16:
            leader = [label.anchor, np.clip(label.anchor, centre - half, centre + half)]
            self.canvas.line(leader, label.colour, 0.7)
            self.crowd.add_marks(dotted(leader)[1:], ON_ARROW)
        if self.crowd.covers_marks(centre, half):
            self.canvas.veil(centre, half)
        write_label(self.canvas, centre, label.lines, label.colour)

    def _name(self, name: str, skin: Array) -> None:
        """Beside the body's outline, where that is least crowded and farthest from the others'."""
        spots, middle = skin[:: len(skin) // 60 + 1], skin.mean(axis=0)
        costs = np.minimum(self.crowd.cost(spots, np.array([44.0, 30.0])), 1e4)
        spot = spots[(costs + 0.1 * np.linalg.norm(spots - middle, axis=1)).argmin()]
        self._write(Label(spot, unit(spot - middle), [shortened(name)], "faint"))

    def _draw_axes(self) -> None:
        canvas = self.canvas
        corner, crowd = np.array([canvas.low[0] - 58, canvas.high[1] - 14]), Crowd()
        axes = {letter: axis for letter, axis in zip("XYZ", self.view[:2].T, strict=True) if norm(axis) > 0.2}
        for axis in axes.values():
            canvas.arrow([corner, corner + 28 * axis], "faint", width=1.2)
            crowd.add_marks(dotted([corner, corner + 26 * axis]), ON_ARROW)
        for letter, axis in axes.items():
            canvas.text(
                crowd.place(corner + 26 * axis, np.array([4.0, 5.5]), unit(axis))[0], letter, "faint", SMALL
            )


def draw_free_body(found: FreeBody, theme: str, background: bool) -> str:
    figure = Figure(found, theme)
    figure.draw()
    return figure.canvas.svg(found.title, background)
