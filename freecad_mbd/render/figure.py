"""A figure of bodies, with the usual symbols for their joints. Points come in world axes and m."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from ..spatial import Array
from ..spatial.vectors import WORLD_AXES, norm, unit
from .body_shapes import CIRCLE, BodyShape
from .camera import Camera
from .drawn_solids import Solids
from .label_placement import ON_ARROW, ON_OUTLINE, LabelLayout, points_along
from .svg_canvas import SMALL, Canvas, perpendicular

MARK_SPACING = 6.0  # px between the points that keep labels off an outline
MOST_MARKED = 3000  # lines of one shape
SHADED_DENSITY, LINE_DENSITY = 2.5, 1.5  # samples along a pixel; the first suits print and fine screens
POINT_SIZE = 12.0  # px: a smaller body is drawn as a block or disc
END_ON = 0.1  # a unit direction that is shorter than this in the picture has no symbol
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

Ray = tuple[Array, Array]  # a point and a unit direction


class Figure:
    """`symbol_scale` shrinks the symbols of a crowded figure. `labels` knows all that has been drawn."""

    def __init__(self, camera: Camera, theme: str, symbol_scale: float = 1.0) -> None:
        self.camera, self.symbol_scale = camera, symbol_scale
        self.canvas, self.labels = Canvas(theme), LabelLayout()

    def at(self, points: ArrayLike) -> Array:
        """The x and y of points, in pixels."""
        return self.camera.project(points)[..., :2]

    def draw_bodies(
        self, shapes: Sequence[BodyShape], guides: Sequence[Ray], colours: Mapping[str, str] | None = None
    ) -> dict[str, Array]:
        """Draw bodies in the theme's fill, or in `colours`, with solids shaded.

        Returns for each body the pixels that a label may point to. A small body is aligned with its guide.
        """

        def depth(shape: BodyShape) -> float:
            return float((shape.extreme_points() @ self.camera.axes[2]).mean())

        meshes = {shape.name: shape.triangles for shape in shapes if shape.triangles is not None}
        anchors = self._draw_solids(meshes, colours) if meshes else {}
        sketches = [shape for shape in shapes if shape.triangles is None and len(shape.extreme_points())]
        for shape in sorted(sketches, key=lambda shape: (bool(shape.points), depth(shape))):
            anchors[shape.name] = self._draw_sketch(shape, guides, colours[shape.name] if colours else "")
        return anchors

    def _draw_solids(
        self, meshes: Mapping[str, Array], colours: Mapping[str, str] | None
    ) -> dict[str, Array]:
        names, projected = list(meshes), [self.camera.project(mesh) for mesh in meshes.values()]
        solids = Solids(projected, SHADED_DENSITY if colours else LINE_DENSITY)
        edges = solids.visible_edges()
        if colours:
            rgb = np.array([list(bytes.fromhex(colours[name][1:])) for name in names], dtype=float)
            self.canvas.image(solids.shaded(rgb), solids.low, solids.high)
            self.labels.add_marks(solids.covered(MARK_SPACING), 2 * ON_OUTLINE)
        else:
            self.canvas.shape(solids.visible_faces(), "fill", "fill", 1.0)
            self._mark(list(edges))
        self.canvas.shape(edges, "ink", width=0.8 if colours else 1.1)
        return {names[index]: point[None] for index, point in solids.inner_points().items()}

    def _draw_sketch(self, shape: BodyShape, guides: Sequence[Ray], colour: str) -> Array:
        # Coloured bodies are translucent, so that one does not hide another.
        fill, opacity = colour or "fill", 0.7 if colour else 1.0
        lines = [self.at(curve) for curve in shape.curves]
        discs = [self.at(centre) + radius * self.camera.scale * CIRCLE for centre, radius in shape.balls]
        if not shape.points:
            lines += discs
        else:
            closed = [line for line in lines if norm(line[0] - line[-1]) < 0.5]
            self.canvas.shape(closed, "", fill, opacity=opacity)
            points = self.at(shape.points)
            if not (closed and _box_holds(np.vstack(closed), points)):
                hull = self._hull(np.vstack([points, *discs]), bool(discs), guides)
                self.canvas.shape([hull], "", fill, opacity=opacity)
                lines.append(np.vstack([hull, hull[:1]]))
        self.canvas.shape(lines, "ink", width=1.3 * self.symbol_scale)
        return self._mark(lines)

    def _mark(self, lines: Sequence[Array]) -> Array:
        """Keep labels off some polylines, and return points along them."""
        marks = np.vstack(
            [np.empty((0, 2)), *(points_along(line, MARK_SPACING) for line in lines[:MOST_MARKED])]
        )
        marks = np.unique((marks / 5).round(), axis=0) * 5
        self.labels.add_marks(marks, ON_OUTLINE)
        return marks

    def _hull(self, points: Array, is_round: bool, guides: Sequence[Ray]) -> Array:
        """A rounded convex hull of pixels. If they nearly coincide, a block on a guide and else a disc."""
        middle, scale = points.mean(axis=0), self.symbol_scale
        if np.ptp(points, axis=0).max() < POINT_SIZE * scale:
            ways = (
                self.camera.direction(way) for at, way in guides if norm(self.at(at) - middle) < POINT_SIZE
            )
            if (way := next((way for way in ways if norm(way) > END_ON), None)) is None:
                return middle + 18 * scale * CIRCLE
            along = unit(way)
            return middle + scale * SQUARE * (26, 16) @ [along, perpendicular(along)]
        breadth = np.ptp(points @ np.linalg.svd(points - middle, full_matrices=False)[2][-1])
        is_link = breadth < 18 or (len(points) < len(CIRCLE) and not is_round)
        padded = (points[:, None] + (9.0 * scale if is_link else 0.5) * CIRCLE[::2]).reshape(-1, 2)
        return padded[ConvexHull(padded).vertices]

    def symbol(self, point: ArrayLike, polygon: ArrayLike, fill: str) -> None:
        """A polygon in pixels, with its origin at a point."""
        corners = self.at(point) + self.symbol_scale * np.asarray(polygon)
        self.canvas.shape([corners], "ink", fill, 1.3 * self.symbol_scale)
        self.labels.add_box(corners.mean(axis=0), np.ptp(corners, axis=0) / 2 - 1)

    def pin(self, point: ArrayLike, radius: float = 4.0) -> None:
        radius *= self.symbol_scale
        self.canvas.circle(self.at(point), radius, "ink", "paper", 1.2 * self.symbol_scale)
        self.labels.add_box(self.at(point), np.full(2, radius - 1))

    def centre_of_mass(self, point: ArrayLike) -> None:
        self.pin(point, 5.5)
        quarters = (5.5 * self.symbol_scale * np.vstack([(0, 0), CIRCLE[i : i + 13 : 3]]) for i in (0, 24))
        self.canvas.shape([self.at(point) + quarter for quarter in quarters], "", "ink")

    def guide(self, point: Array, direction: Array) -> None:
        """The centre line of a slide."""
        if norm(along := self.camera.direction(direction)) > END_ON:
            line = self.at(point) + self.symbol_scale * np.outer([-48, 48], unit(along))
            self.canvas.line(line, "faint", 0.8, "9 3 1 3")

    def surface(self, point: Array, normal: Array) -> None:
        """A hatched piece of a fixed surface, whose normal points out of it."""
        if norm(outwards := self.camera.direction(normal)) > 0.5:
            self._hatch(self.at(point), unit(outwards), 28)

    def support(self, point: ArrayLike) -> None:
        """A pedestal on the ground."""
        self.symbol(point, [(0, 0), (-10, 19), (10, 19)], "fill")
        self._hatch(self.at(point) + self.symbol_scale * np.array([0, 19]), np.array([0.0, -1.0]), 14)

    def _hatch(self, middle: Array, outwards: Array, half_length: int) -> None:
        along, back = self.symbol_scale * perpendicular(outwards), -6 * self.symbol_scale * outwards
        feet = middle + np.outer(np.arange(-half_length, half_length + 1, 7), along)
        self.canvas.shape([feet[[0, -1]], *([foot, foot + back - 5 * along] for foot in feet)], "faint")
        self.labels.add_marks(feet + back / 2, ON_OUTLINE)

    def spring(self, ends: ArrayLike, is_coiled: bool) -> None:
        start, end = self.at(ends)
        shares = np.array([0, 0.2, *np.linspace(0.225, 0.775, 12), 0.8, 1])
        swings = 7 * self.symbol_scale * is_coiled * np.array([0, 0, *[1, -1] * 6, 0, 0])
        line = start + np.outer(shares, end - start) + np.outer(swings, perpendicular(unit(end - start)))
        self.canvas.line(line, "contact", 1.8)
        self._mark([line])

    def draw_axes(self, more: Iterable[tuple[str, Array]] = ()) -> None:
        """The world's axes at the lower left of all that is drawn, and more named directions above."""
        corner = np.array([self.canvas.low[0] - 58, self.canvas.high[1] - 14])
        groups = [zip("XYZ", WORLD_AXES, strict=True), more]
        for origin, group in zip((corner, corner - (0, 100)), groups, strict=True):
            ways = {
                name: way for name, axis in group if norm(way := self.camera.direction(axis)) > 2 * END_ON
            }
            layout = LabelLayout()
            for way in ways.values():
                self.canvas.arrow([origin, origin + 28 * way], "faint", width=1.2)
                layout.add_marks(points_along([origin, origin + 26 * way]), ON_ARROW)
            for name, way in ways.items():
                place, _ = layout.place(origin + 26 * way, np.array([4.0, 5.5]), unit(way))
                self.canvas.text(place, name, "faint", SMALL)


def _box_holds(outline: Array, points: Array) -> bool:
    return bool((points > outline.min(axis=0) - 2).all() and (points < outline.max(axis=0) + 2).all())
