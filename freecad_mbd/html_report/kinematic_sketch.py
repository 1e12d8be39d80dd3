"""A kinematic sketch of a model that has no shapes: links between joints, with the usual symbols."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..model import Actuator, Force, Model, SpringDamper
from ..model.contacts import PlaneContact
from ..model.parameters import GROUND
from ..render.camera import Array, Camera
from ..spatial.vec3 import normals

INK, _RED = "#1f2429", "#c00"
_ANGLES = np.linspace(0, 2 * np.pi, 49)[:, None]
_SLIDER = '<path d="M-26 0h52"/><rect x="-12" y="-7" width="24" height="14" fill="#fff"/>'
_PIN = '<circle r="5" fill="#fff"/>'
_WELD = f'<rect x="-4" y="-4" width="8" height="8" fill="{INK}"/>'
_MATE = '<path d="M-7 0L0 7 7 0 0-7z" fill="#fff"/>'
_SUPPORT = (
    '<path d="M0 0l-9 15h18z" fill="#d3d7cf"/><path d="M-14 15h28m-24 0l-4 5m11-5l-4 5m11-5l-4 5m11-5l-4 5"/>'
)
_CENTRE = f'<circle r="5" fill="#fff"/><path d="M0 0h5A5 5 0 0 0 0-5V5A5 5 0 0 1-5 0z" fill="{INK}"/>'
_ARROW = f'<path d="M-44 0h34v3L0 0l-10-3v3" stroke="{_RED}" stroke-width="2" fill="{_RED}"/>'
_CROWDED = 12  # bodies, above which the symbols shrink


def landmarks(model: Model) -> Array:
    """All the points that a sketch must hold."""
    points = [point for held in _points_of_bodies(model).values() for point in held]
    return np.vstack([*points, *(line for _, line in (*_contact_shapes(model), *_curves(model)))])


def _points_of_bodies(model: Model) -> dict[str, list[Any]]:
    points: dict[str, list[Any]] = defaultdict(list, {body.name: [body.com] for body in model.bodies})
    for joint in model.joints:
        points[joint.bodies[0]].append(joint.point)
        points[joint.bodies[1]].append(joint.centre)
    elements: tuple[Any, ...] = (*model.forces, *model.paths, *model.contacts, *model.probes)
    for element in elements:
        if hasattr(element, "bodies"):
            ends = getattr(element, "points", None) or [element.point] * 2
            for body, point in zip(element.bodies, ends, strict=True):
                points[body].append(point)
        elif hasattr(element, "body") and hasattr(element, "point"):
            points[element.body].append(element.point)
    return points


def _circle(centre: Any, axis: Any, radius: float) -> Array:
    x, y = np.array(normals(axis))
    return centre + abs(radius) * (np.cos(_ANGLES) * x + np.sin(_ANGLES) * y)


def _curves(model: Model) -> Iterator[tuple[str, Array]]:
    """The profiles of contacts and cams, and the tracks of points, each with its body."""
    owners = [(joint, joint.bodies, "curve") for joint in model.joints]
    for element, bodies, key in (*owners, *((c, (c.body, c.other), "profile") for c in model.contacts)):
        for body, value in zip(
            bodies, (getattr(element, name, None) for name in (key, f"{key}2")), strict=True
        ):
            curves = value if isinstance(value, tuple) else filter(None, [value])
            yield from ((body, curve.points(max(2, 96 // len(curve.spans)))) for curve in curves)


def _contact_shapes(model: Model, towards: Any = None) -> Iterator[tuple[str, Array]]:
    """The round outlines of contacts, each with its body. A ball's faces the viewer, if there is one yet."""
    for contact in model.contacts:
        for pair in contact.pairs():
            circles = [(contact.body, pair.centre, pair.axis, pair.radius)]
            if pair.kind in ("ball", "cylinder"):
                circles.append(
                    (contact.other, pair.surface_point, pair.surface_direction, pair.surface_radius)
                )
            for body, centre, axis, radius in circles:
                if not radius:
                    yield body, np.array([centre])
                elif any(axis) or towards is not None:
                    yield body, _circle(centre, axis if any(axis) else tuple(towards), radius)
                else:
                    yield body, centre + abs(radius) * np.vstack([np.eye(3), -np.eye(3)])


def sketch(model: Model, camera: Camera, colours: Mapping[str, str]) -> str:
    """SVG elements, in the camera's pixels."""
    pen = _Pen(camera, min(1.0, max(0.2, (_CROWDED / len(model.bodies)) ** 0.6)))
    points = _points_of_bodies(model)
    for body, line in _contact_shapes(model, camera.axes[2]):
        if len(line) == 1:
            points[body].append(line[0])
        else:
            pen.line(line, f'fill="{colours[body]}" fill-opacity=".35"')
    for body, line in _curves(model):
        is_closed = np.allclose(line[0], line[-1]) and body != GROUND
        pen.line(line, f'fill="{colours[body]}" fill-opacity=".35"' if is_closed else "")
    for contact in model.contacts:
        if isinstance(contact, PlaneContact):
            pen.wall(np.array(contact.point), np.array(contact.plane_point), np.array(contact.plane_normal))
    for joint in model.joints:
        if GROUND in joint.bodies:
            pen.symbol(_SUPPORT, joint.point if joint.bodies[0] == GROUND else joint.centre)
        if joint.point != joint.centre:
            pen.line(np.array([joint.point, joint.centre]), 'stroke-dasharray="5 4"')
    for each in model.bodies:
        pen.link(np.array(points[each.name]), colours[each.name])
    for load in model.forces:
        if isinstance(load, SpringDamper | Actuator):
            pen.spring(np.array(load.points), isinstance(load, SpringDamper) and load.acts != "stretched")
            for body, point in zip(load.bodies, load.points, strict=True):
                pen.symbol(_SUPPORT if body == GROUND else "", point)
        elif isinstance(load, Force):
            pen.symbol(_ARROW, load.point, load.vector)
    for joint in model.joints:
        slides = [motion.axes[0] for motion in joint.motions() if motion.kind == "slide"]
        if slides and joint.dof <= 3:
            pen.symbol(_SLIDER, joint.point, slides[0])
    for each in model.bodies:
        pen.symbol(_CENTRE if each.mass else "", each.com)
    for joint in model.joints:
        turns = any(motion.kind != "slide" for motion in joint.motions())
        pen.symbol(_MATE if joint.dof > 3 else _PIN if turns else "" if joint.dof else _WELD, joint.point)
    return f'<g fill="none" stroke="{INK}" stroke-width="1.3">{"".join(pen.parts)}</g>'


class _Pen:
    def __init__(self, camera: Camera, size: float) -> None:
        self.camera, self.size = camera, size
        self.parts: list[str] = []

    def line(self, points: Array, style: str = "") -> None:
        self._path(self.camera.project(points), style)

    def symbol(self, shape: str, point: Any, along: Any = (0.0, 0.0, 0.0)) -> None:
        """A shape whose x axis lies along a direction."""
        x, y, _ = self.camera.project(point)
        angle = -np.degrees(np.arctan2(*self.camera.axes[1::-1] @ along))
        if shape:
            place = f"translate({x:.1f} {y:.1f}) rotate({angle:.0f}) scale({self.size:.2f})"
            self.parts.append(f'<g transform="{place}">{shape}</g>')

    def link(self, points: Array, colour: str) -> None:
        """A plate with round corners that spans a body's points."""
        corners = _hull(self.camera.project(points)[:, :2])
        thickness = self.size * (10 if np.ptp(corners, axis=0).max() > 1 else 26)
        self._path(corners, f'stroke-width="{thickness + 2.4 * self.size:.1f}"', "z")
        self._path(
            corners,
            f'stroke-width="{thickness:.1f}" stroke="{colour}" fill="{colour}" fill-opacity=".4"',
            "z",
        )

    def spring(self, ends: Array, is_coiled: bool) -> None:
        start, end = self.camera.project(ends)[:, :2]
        across = (end - start)[::-1] * (1, -1) / max(float(np.linalg.norm(end - start)), 1e-9)
        shares = np.array([0, 0.2, *np.linspace(0.225, 0.775, 12), 0.8, 1])[:, None]
        swings = 7 * self.size * is_coiled * np.array([0, 0, *[1, -1] * 6, 0, 0])[:, None]
        self._path(start + shares * (end - start) + swings * across, 'stroke="#a86a00" stroke-width="1.8"')

    def wall(self, near: Array, on_plane: Array, normal: Array) -> None:
        """A hatched piece of a plane, under a point."""
        if np.linalg.norm(self.camera.axes[:2] @ normal) > 0.3:
            hatch = "".join(f"M0 {y}l-6 6" for y in range(-48, 48, 8))
            self.symbol(f'<path d="M0-50V50{hatch}"/>', near - normal * ((near - on_plane) @ normal), normal)

    def _path(self, points: Array, style: str, end: str = "") -> None:
        corners = " ".join(f"{x:.1f} {y:.1f}" for x, y in points[:, :2])
        self.parts.append(f'<path d="M{corners}{end}" {style}/>')


def _hull(points: Array) -> Array:
    from scipy.spatial import ConvexHull, QhullError

    try:
        return points[ConvexHull(points).vertices]
    except QhullError:  # they lie on a line
        along = points[:, np.ptp(points, axis=0).argmax()]
        return points[[along.argmin(), along.argmax()]]
