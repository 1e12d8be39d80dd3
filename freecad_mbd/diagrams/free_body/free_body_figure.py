"""The drawing of a free body: an arrow and a label for each load."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...analysis.kinetostatics.body_loads import BodyLoad
from ...errors import listed
from ...render.body_shapes import ANGLES, CIRCLE
from ...render.camera import FLAT
from ...render.figure import SQUARE, Figure
from ...render.label_placement import ON_ARROW, Label, points_along
from ...render.svg_canvas import SMALL, on_circle, perpendicular, shortened
from ...spatial import Array, Vec
from ...spatial.vectors import WORLD_AXES, norm, norms, unit
from ...units.formatting import DisplayUnits, format_quantity
from .free_body_scene import Scene

SIZE = np.array([440.0, 340.0])  # px for the bodies, with eight loads
SHORTEST, LONGEST = 44.0, 100.0  # px of an arrow
DASHED = "6 5"
SLIGHT = 0.02  # the share of the largest force below which one along the line of sight is not drawn
SLIGHT_TILT = 0.2  # likewise of the usual moment, for a reaction couple across the line of sight
UNSEEN = 1e-7  # the share of the largest load below which one counts as zero
MOST_NAMED, MOST_CENTRES = 8, 4  # bodies that get their names, and their own centres of mass
_BLOCKED = 1e4  # stands for the infinite cost of a place, so that the costs added to it still count


class FreeBodyFigure(Figure):
    """`floors` are the force and the moment that are round-off. `centre` is the bodies' centre of mass."""

    def __init__(
        self,
        scene: Scene,
        loads: Sequence[BodyLoad],
        centre: Vec,
        floors: tuple[float, float],
        theme: str,
        units: DisplayUnits,
    ) -> None:
        points = np.vstack(
            [*(load.point for load in loads), *(shape.extreme_points() for shape in scene.shapes)]
        )
        super().__init__(
            scene.camera.fitted(points, SIZE * np.clip(math.sqrt(len(loads) / 8), 0.8, 2.5)), theme
        )
        self.scene, self.loads, self.centre, self._units = scene, loads, centre, units
        self._largest_force = max((norm(load.force) for load in loads), default=0.0)
        self._largest_couple = max((norm(load.moment) for load in loads), default=0.0)
        self._floors = (
            max(floors[0], UNSEEN * self._largest_force),
            max(floors[1], UNSEEN * self._largest_couple),
        )
        self._masses = [shape for shape in scene.shapes if shape.centre_of_mass is not None]
        self._pending: list[Label] = []  # written last, when all that they must avoid is drawn
        self._shafts, self._arc_centres = np.empty((0, 2)), list[Array]()
        self._has_double_heads = self._has_slight_loads = self._has_stars = False

    def draw(self, title: str) -> None:
        scene = self.scene
        outlines = self.draw_bodies(scene.shapes, scene.guides)
        for guide in scene.guides:
            self.guide(*guide)
        for surface in scene.surfaces:
            self.surface(*surface)
        zero = [load.label for load in self.loads if not self._draw_load(load)]
        for load in self.loads:
            if norm(load.force) > self._floors[0]:
                self.canvas.circle(self.at(load.point), 2.5, "", load.kind)
        for pin in scene.pins:
            self.pin(pin)
        centres = [shape.centre_of_mass for shape in self._masses if shape.centre_of_mass is not None]
        for centre in centres if len(centres) <= MOST_CENTRES else [np.array(self.centre)]:
            self.centre_of_mass(centre)
        for label in self._pending:
            self.labels.write(self.canvas, label)
        for name, outline in outlines.items() if 1 < len(scene.shapes) <= MOST_NAMED else ():
            self._write_name(name, outline)
        self.draw_axes()
        self.canvas.caption([title], font=14)
        self.canvas.caption([" ".join(self._remarks(zero))], "faint", SMALL, gap=3)

    def _remarks(self, zero: list[str]) -> Iterator[str]:
        yield "Longer arrows are larger, but not to scale."
        if any(load.kind == "inertia" for load in self.loads):
            yield "Inertia terms are dashed."
        if self._has_double_heads:
            yield "A double head is a couple, by the right hand."
        if self._has_slight_loads:
            yield "Small loads out of this plane are only in the table."
        if self._has_stars:
            yield "A star marks a value that statics leaves open."
        if zero:
            yield f"Zero now: {listed(map(shortened, zero))}."

    def _draw_load(self, load: BodyLoad) -> bool:
        """Returns False if the load is zero."""
        view, (floor, couple_floor) = self.camera.axes, self._floors
        force, couple = view @ load.force, view @ load.moment
        # Face on, the parts in the picture's plane and along the line of sight are drawn apart.
        part = np.array([1.0, 1.0, not self.scene.is_face_on])
        directions = view[:2] if self.scene.is_face_on else WORLD_AXES
        if norm(force * part) > floor:
            self._arrow(load, force * part, self._caption(load, norm(force * part), False, directions))
        least_couple = couple_floor
        if self.scene.is_face_on:
            if floor < abs(force[2]) < SLIGHT * self._largest_force:
                self._has_slight_loads = True
            elif abs(force[2]) > floor:
                way = " towards you" if force[2] > 0 else " away from you"
                self._end_on(load, force[2] > 0, self._caption(load, force[2], False, view[2:], way))
            if abs(couple[2]) > couple_floor:
                self._arc(load, couple[2] > 0, self._caption(load, couple[2], True, view[2:]))
            if load.kind not in ("drive", "applied"):
                usual = max(
                    self._largest_force * SIZE[0] / (self.camera.scale or math.inf), self._largest_couple
                )
                least_couple = max(SLIGHT_TILT * usual, couple_floor)
        if (tilt := norm(couple * part)) > least_couple:
            self._arrow(load, couple * part, self._caption(load, tilt, True, directions), is_couple=True)
        elif tilt > couple_floor:
            self._has_slight_loads = True
        return norm(force) > floor or norm(couple) > couple_floor

    def _caption(
        self, load: BodyLoad, value: float, is_couple: bool, directions: Array, way: str = ""
    ) -> list[str]:
        """The name and the size of the part of a load that lies in the span of some directions."""
        words = load.label
        if load.is_body_force:
            words = "Weight" if load.kind == "weight" else "Inertia couple" if is_couple else "Inertia force"
            if len(self._masses) > 1 and any(shape.name == load.name for shape in self._masses):
                words += f", {load.name}"
        star = "*" * _is_undetermined(load, "moment" if is_couple else "force", directions)
        self._has_stars |= bool(star)
        size = format_quantity(abs(value), "N m" if is_couple else "N", units=self._units)
        return [shortened(words), f"{size}{way}{star}"]

    def _arrow(self, load: BodyLoad, vector: Array, lines: list[str], is_couple: bool = False) -> None:
        """It pulls at its point or pushes on it, whichever keeps clear of the others and the body."""
        heads, largest = (2, self._largest_couple) if is_couple else (1, self._largest_force)
        if norm(vector[:2]) < SLIGHT * norm(vector) and not is_couple:
            self._end_on(load, vector[2] > 0, lines)
            return
        point, along = self.at(load.point), unit(vector[:2] * (1, -1) if vector[:2].any() else np.ones(2))
        length = SHORTEST + (LONGEST - SHORTEST) * math.sqrt(norm(vector) / largest)
        pushes = load.kind != "inertia" and (point - self.at(self.centre)) @ along < -8
        options = []
        # A couple has no line of action, so it may stand well aside.
        apart, clearance = (55, 14) if is_couple else (9, 6)
        for offset in apart * np.array([0, 1, -1, 2, -2, 3, -3]):
            for side in (-1, 1) if pushes else (1, -1):
                near = point + offset * perpendicular(along)
                shaft = points_along([near + 14 * side * along, near + length * side * along])
                clashes = (norms(shaft[:, None] - self._shafts) < clearance).any(axis=1).sum()
                options.append((max(clashes - 4 * heads, 0), side, near, shaft))
        _, side, near, shaft = min(options, key=lambda option: option[0])
        ends = [near, shaft[-1]] if side > 0 else [shaft[-1], near - 5 * along]
        if norm(near - point) > 12:
            self.canvas.line([point, near], load.kind, 0.7)
        self.canvas.arrow(ends, load.kind, DASHED * (load.kind == "inertia"), heads)
        self._shafts = np.vstack([self._shafts, shaft])
        self.labels.add_marks(points_along(ends), ON_ARROW)
        self.labels.add_box(ends[1] - 4 * along, np.full(2, 3.0))
        self._has_double_heads |= is_couple
        self._pending.append(Label(shaft[-1], side * along, lines, load.kind))

    def _clearest_angle(self, point: Array, radius: float) -> float:
        """Where a label has most room round a point."""
        costs = self.labels.cost(point + (radius + 34) * CIRCLE, np.array([34.0, 20.0]))
        for label in self._pending:
            costs += 300 * (np.linalg.norm(point + (radius + 10) * CIRCLE - label.anchor, axis=1) < 45)
        return float(ANGLES[(np.minimum(costs, _BLOCKED) + 5 * CIRCLE[:, 1]).argmin()])

    def _arc(self, load: BodyLoad, is_anticlockwise: bool, lines: list[str]) -> None:
        point = self.at(load.point)
        self._arc_centres.append(point)
        radius = 12.0 + 14.0 * sum(norm(other - point) < 20 for other in self._arc_centres)
        middle = self._clearest_angle(point, radius)
        angles = middle + np.linspace(1.9, -1.9, 41) * (1 if is_anticlockwise else -1)
        arc = point + radius * on_circle(angles)
        self.canvas.arrow(arc, load.kind, DASHED * (load.kind == "inertia"), width=2.0)
        self.labels.add_marks(arc, ON_ARROW)
        self._pending.append(Label(arc[20], unit(arc[20] - point), lines, load.kind))

    def _end_on(self, load: BodyLoad, is_towards: bool, lines: list[str]) -> None:
        """The head or the tail of an arrow along the line of sight, on a short leader."""
        point = self.at(load.point)
        angle = self._clearest_angle(point, 52)
        outwards = np.array([math.cos(angle), math.sin(angle)])
        centre = point + 54 * outwards
        self.canvas.line([point, centre], load.kind, 0.8)
        self.canvas.circle(centre, 7.5, load.kind, "paper", 1.8)
        if is_towards:
            self.canvas.circle(centre, 2.3, "", load.kind)
        else:
            self.canvas.shape(centre + 4.5 * SQUARE[[[0, 2], [1, 3]]], load.kind, width=1.6)
        self.labels.add_box(centre, np.full(2, 7.0))
        self._shafts = np.vstack([self._shafts, points_along([point + 14 * outwards, centre + 8 * outwards])])
        self._pending.append(Label(centre + 6 * outwards, outwards, lines, load.kind))

    def _write_name(self, name: str, outline: Array) -> None:
        """Name a body beside its outline, where that is least crowded and near its middle."""
        spots, middle = outline[:: len(outline) // 60 + 1], outline.mean(axis=0)
        costs = np.minimum(self.labels.cost(spots, np.array([44.0, 30.0])), _BLOCKED)
        spot = spots[(costs + 0.1 * norms(spots - middle)).argmin()]
        self.labels.write(self.canvas, Label(spot, unit(spot - middle), [shortened(name)], "faint"))


def _is_undetermined(load: BodyLoad, quantity: str, directions: Array) -> bool:
    """Whether the "force" or "moment" is undetermined in some direction, by world and joint axes alike."""
    names, axis = load.undetermined, np.array(load._axis)
    in_world = any(f"{quantity}.{a}" in names and norm(directions[:, i]) > FLAT for i, a in enumerate("xyz"))
    is_axial = f"{quantity}.axial" in names and norm(directions @ axis) > FLAT
    is_radial = f"{quantity}.radial" in names and norm(np.cross(directions, axis)) > FLAT
    return in_world and (is_axial or is_radial or not axis.any())
