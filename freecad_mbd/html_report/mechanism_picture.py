"""The labelled picture of a mechanism at its start: its real parts where there are any, else a sketch."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ..engine.layout.cable_geometry import Route
from ..model import Cable, Force, Model, Payload, SpringDamper
from ..model.contacts import PlaneContact
from ..model.forces import LineLoad
from ..model.parameters import GROUND
from ..render.body_shapes import BodyShape, given_shape
from ..render.figure import END_ON, SQUARE, Figure
from ..render.label_placement import ON_ARROW, Label, points_along
from ..render.mechanism_view import colours_of, sketched_shapes, view_of
from ..render.svg_canvas import SMALL, shortened
from ..spatial import Array
from ..spatial.vectors import norm, unit
from ..units.formatting import SI, format_quantity

SIZE = (540, 420)  # px: the most that the bodies take
MOST_LABELS = 36
CROWDED = 12  # bodies, above which the symbols shrink
LONGEST_SCALE_BAR = 120.0  # px


def picture(model: Model, meshes: Mapping[str, Array]) -> str:
    """An SVG element. `meshes` are the triangles of bodies and of the ground, as drawn, in m."""
    moves = {body.name: body.closing_transform for body in model.bodies} | {GROUND: np.eye(4)}
    solids = [shape for name in moves if (shape := given_shape(name, meshes.get(name, ()), moves[name]))]
    shapes = solids or sketched_shapes(model)
    corners = np.vstack([shape.extreme_points() for shape in shapes])
    camera, is_face_on = view_of(model, corners)
    down = unit(np.array(model.gravity))
    camera = camera.tilted(-down) if solids and is_face_on else camera
    camera = camera.fitted(corners, SIZE)
    figure = Figure(camera, "light", min(1.0, max(0.2, (CROWDED / len(model.bodies)) ** 0.6)))
    if solids:
        anchors = figure.draw_bodies(solids, [], colours_of(model))
    else:
        anchors = _draw_sketch(figure, model, shapes)
    for load in model.forces:
        if isinstance(load, Cable):
            figure.canvas.line(figure.at(Route(load).polyline()), "drive")
        elif isinstance(load, Payload):
            figure.centre_of_mass(load.point)
    _write_names(figure, model, {name: points.mean(axis=0) for name, points in anchors.items()})
    _draw_scale_bar(figure)
    figure.draw_axes([("g", down)])
    return figure.canvas.svg(model.name or "Mechanism", background=False)


def _draw_sketch(figure: Figure, model: Model, shapes: list[BodyShape]) -> dict[str, Array]:
    """Draw links between joints, with the usual symbols. Returns the outlines of the bodies."""
    guides = []
    for joint in model.joints:
        if GROUND in joint.bodies:
            figure.support(joint.point if joint.bodies[0] == GROUND else joint.centre)
        if joint.point != joint.centre:
            figure.canvas.line(figure.at([joint.point, joint.centre]), "ink", dash="5 4")
        slides = [motion.axes[0] for motion in joint.motions() if motion.kind == "slide" and joint.dof <= 3]
        guides += [(np.array(joint.point), np.array(slide)) for slide in slides[:1]]
    for contact in model.contacts:
        if isinstance(contact, PlaneContact):
            point, normal = np.array(contact.point), np.array(contact.plane_normal)
            figure.surface(point - normal * ((point - contact.plane_point) @ normal), normal)
    outlines = figure.draw_bodies(shapes, guides, colours_of(model))
    for guide in guides:
        figure.guide(*guide)
    for load in model.forces:
        if isinstance(load, LineLoad):
            figure.spring(load.points, isinstance(load, SpringDamper) and load.acts != "stretched")
            if GROUND in load.bodies:
                figure.support(load.points[load.bodies.index(GROUND)])
        elif (
            isinstance(load, Force)
            and norm(way := figure.camera.direction(unit(np.array(load.vector)))) > END_ON
        ):
            arrow = figure.at(load.point) - np.outer([44, 0], unit(way))
            figure.canvas.arrow(arrow, "drive")
            figure.labels.add_marks(points_along(arrow), ON_ARROW)
    for body in model.bodies:
        if body.mass:
            figure.centre_of_mass(body.com)
    for joint in model.joints:
        if joint.dof > 3:
            figure.symbol(joint.point, [(-7, 0), (0, 7), (7, 0), (0, -7)], "paper")
        elif not joint.dof:
            figure.symbol(joint.point, 4 * SQUARE, "ink")
        elif any(motion.kind != "slide" for motion in joint.motions()):
            figure.pin(joint.point)
    return outlines


def _write_names(figure: Figure, model: Model, anchors: Mapping[str, Array]) -> None:
    """Name the bodies, and what joins them if there is room. Of too many bodies, name an even choice."""
    bodies = [(body.name, anchors.get(body.name, figure.at(body.com)), True) for body in model.bodies]
    others = [
        (e.name, figure.at(e.point), False) for e in (*model.joints, *model.contacts) if hasattr(e, "point")
    ]
    if len(bodies) + len(others) > MOST_LABELS:
        bodies, others = bodies[:: math.ceil(len(bodies) / MOST_LABELS)], []
    figure.canvas.cover([anchor for _, anchor, _ in bodies])
    middle = (figure.canvas.low + figure.canvas.high) / 2
    for name, anchor, is_body in (*bodies, *others):
        label = Label(
            anchor, unit(anchor - middle), [shortened(name)], "ink" if is_body else "joint", is_body
        )
        figure.canvas.circle(anchor, 1.8, "", label.colour)
        figure.labels.write(figure.canvas, label, always_leader=True)


def _draw_scale_bar(figure: Figure) -> None:
    if scale := figure.camera.scale:
        longest = LONGEST_SCALE_BAR / scale
        decade = 10.0 ** math.floor(math.log10(longest))
        length = decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= longest)
        bar = figure.canvas.high + np.array([(0, 14), (0, 19), (-length * scale, 19), (-length * scale, 14)])
        figure.canvas.line(bar, "faint")
        text = format_quantity(length, "m", units=SI) if length >= 1 else format_quantity(length, "m")
        figure.canvas.text(bar[1:3].mean(axis=0) + np.array([0, 11]), text, "faint", SMALL)
