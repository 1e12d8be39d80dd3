"""The shapes of cut-free bodies at an instant, in space, and the side from which to look at them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import InputError
from ..model.couplings import WheelPair
from ..model.curves import Curve
from ..model.higher_pairs import HigherPair
from ..model.parameters import parameters
from ..spatial import Array
from ..spatial.subspaces import plane_axes
from ..spatial.vec3 import ZERO
from ..spatial.vectors import WORLD_AXES, cross, norm, positive_direction, unit
from .applied_wrenches import Action
from .snapshot import Instant

ROUND = np.linspace(0, math.tau, 49)
SLENDER = 3.0
DEEPEST = 0.6  # the most that a flat view may hide of the loads' spread, as a share of what it shows


@dataclass
class Shape:
    """A body's real `triangles` or `polylines`, and `points` and `balls` for a skin to be drawn round."""

    name: str
    centre: Array | None  # of mass
    triangles: Array | None = None
    polylines: list[Array] = field(default_factory=list)
    points: list[Array] = field(default_factory=list)
    balls: list[tuple[Array, float]] = field(default_factory=list)


@dataclass
class Sketch:
    shapes: list[Shape]
    pins: list[Array]
    guides: list[tuple[Array, Array]]  # a point and the direction of sliding
    surfaces: list[tuple[Array, Array]]  # a point and the normal towards the free body
    view: Array  # rows: right, up, towards the viewer
    is_flat: bool  # the view is square on to the motion or the loads


def _circle(centre: Array, axis: Array, radius: float) -> Array:
    x, y, _ = plane_axes(axis)
    return centre + radius * (np.outer(np.cos(ROUND), x) + np.outer(np.sin(ROUND), y))


def _outlined(instant: Instant, shape: Shape, outline: Any) -> None:
    try:
        is_mesh = isinstance(outline, np.ndarray) and outline.shape[1:] == (3, 3)
        pieces = [np.array(outline, dtype=float)] if is_mesh else [np.array(p, dtype=float) for p in outline]
        if not all(p.ndim == 2 + is_mesh and p.shape[-1] == 3 and np.isfinite(p).all() for p in pieces):
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(
            f"The outline of '{shape.name}' must be an array of triangles, n by 3 by 3, or a list of "
            "polylines, each k by 3, in m."
        ) from None
    move = instant.result.displacements(shape.name)[instant.index]
    pieces = [piece @ move[:3, :3].T + move[:3, 3] for piece in pieces if len(piece)]
    if is_mesh and pieces:
        shape.triangles = pieces[0]
    else:
        shape.polylines = pieces


def _curves(instant: Instant, element: Any, body: str, is_second: bool) -> list[Array]:
    """The curves of an element on one of its bodies. The names of the second body's end in 2."""
    values = (getattr(element, key) for key in parameters(type(element)) if key.endswith("2") == is_second)
    curves = (own for value in values for own in (value if isinstance(value, tuple) else (value,)))
    turn, origin = instant.bodies[body].rotation, instant.carried(body, np.zeros(3))
    return [curve.points() @ turn.T + origin for curve in curves if isinstance(curve, Curve)]


def _guessed(instant: Instant, shape: Shape, actions: list[Action]) -> None:
    """Reach to the joints, contacts and loads, and as far as the inertia suggests."""
    name, state = shape.name, instant.bodies[shape.name]
    for link in instant.links:
        joint = link.element
        if name not in (link.first, link.second):
            continue
        shape.polylines += _curves(instant, joint, name, name == link.second)
        if isinstance(joint, HigherPair) and name == link.second:
            shape.balls.append((instant.carried(name, joint.point), getattr(joint, "radius", 0.0)))
        if isinstance(joint, WheelPair):
            hub, axis = (joint.point, joint.axis) if name == link.first else (joint.point2, joint.axis2)
            centre, turned = instant.carried(name, hub), state.rotation @ axis
            teeth = next(np.array(a.point) for a in actions if a.name == link.name and a.body == name)
            radius = abs(joint.radius if name == link.first else joint.radius2)
            shape.points += list(_circle(centre, turned, norm(cross(turned, teeth - centre)) or radius))
        elif name == link.first and hasattr(joint, "point2"):
            shape.points.append(instant.carried(name, getattr(joint, "point", link.point)))
        else:
            shape.points.append(instant.centre(link))
    count = len(shape.points)
    for contact in instant.model.contacts:
        if name in (contact.body, contact.other):
            shape.polylines += _curves(instant, contact, name, name == contact.other)
        for pair in contact.pairs() if contact.body == name else ():
            centre = instant.carried(name, pair.centre)
            if any(pair.axis) and pair.radius:
                shape.points += list(_circle(centre, state.rotation @ pair.axis, pair.radius))
            else:
                shape.balls.append((centre, pair.radius))
    has_skin = len(shape.points) > count + 8 or count > 40 or any(radius for _, radius in shape.balls)
    has_skin |= bool(shape.polylines)
    touching = (a for a in actions if a.body == name and a.kind in ("applied", "contact") and any(a.force))
    shape.points += [np.array(action.point) for action in touching]
    if state.mass:
        shape.points.append(state.point)
        spreads, axes = np.linalg.eigh(
            (np.trace(state.inertia) / 2 * WORLD_AXES - state.inertia) / state.mass
        )
        reach = np.sqrt(np.maximum(spreads, 0.0))
        if reach[2] > SLENDER * reach[1]:  # a uniform bar
            shape.points += [state.point + side * math.sqrt(3) * reach[2] * axes[:, 2] for side in (-1, 1)]
        elif not has_skin and count < 2:  # an ellipsoid
            for a, b in ((0, 1), (0, 2), (1, 2)):
                ring = np.outer(np.cos(ROUND), reach[a] * axes[:, a])
                shape.points += list(
                    state.point + 2 * (ring + np.outer(np.sin(ROUND), reach[b] * axes[:, b]))
                )
    shape.points = shape.points or [state.point]


def _facing(normal: Array, up: Array) -> Array:
    """The view along a line in which a direction points up, or else the world's Z or Y does."""
    top = next(
        unit(top)
        for way in (up, WORLD_AXES[2], WORLD_AXES[1])
        if norm(top := way - normal * (normal @ way)) > 0.1
    )
    right = positive_direction(cross(top, normal))
    return np.array([right, top, cross(right, top)])


def _oblique_views(up: Array) -> Iterator[Array]:
    right, top, front = _facing(plane_axes(up)[1], up)
    for azimuth in np.radians([30, -30, 60, -60, 20, -20, 45, -45, 70, -70]):
        level = math.cos(azimuth) * front + math.sin(azimuth) * right
        towards = math.cos(0.42) * level + math.sin(0.42) * top
        across = unit(cross(top, towards))
        yield np.array([across, cross(towards, across), towards])


def _choose_view(
    instant: Instant, names: list[str], actions: list[Action], axes: list[Array]
) -> tuple[Array, bool]:
    """`axes` are those about which the joints turn."""
    gravity = np.array(instant.model.gravity)
    points = np.array([action.point for action in actions] or [ZERO])
    points -= points.mean(axis=0)
    largest = max((norm(action.force) for action in actions), default=0.0)
    forces = np.reshape([unit(np.array(a.force)) for a in actions if norm(a.force) > 1e-6 * largest], (-1, 3))
    states = [instant.bodies[name] for name in names]
    rates = np.array([[s.velocity, s.acceleration, s.spin, s.alpha] for s in states])
    rates[:, 2:] *= instant.length
    floor = 1e-6 * np.abs(rates).max() + 1e-12
    moves, turns = (
        np.reshape([unit(rate) for rate in own.reshape(-1, 3) if norm(rate) > floor], (-1, 3))
        for own in (rates[:, :2], rates[:, 2:])
    )
    turns = np.vstack([turns, *axes])
    spread = np.vstack([forces, moves, points / instant.length, np.zeros((3, 3))])
    whole = [state.point for name, state in instant.bodies.items() if state.mass]
    whole += [instant.centre(link) for link in instant.system.topology.links]
    strongest = max((norm(action.moment) for action in actions), default=0.0)
    couples = np.reshape([action.moment for action in actions], (-1, 3))
    options = []
    for normal in (*turns[:1], *WORLD_AXES[[1, 2, 0]], np.linalg.svd(spread, full_matrices=False)[2][-1]):
        view = _facing(normal, -unit(gravity))
        depth = np.ptp(points @ normal)
        breadth = norm(np.ptp(np.array([*whole, *(a.point for a in actions)]) @ view[:2].T, axis=0))
        across = float(np.abs(forces @ normal).sum())
        keeps_to_plane = norm(moves @ normal) + norm(np.cross(turns, normal)) < 1e-4
        is_twisted = norm(np.cross(couples, normal)) > 1e-4 * strongest + 1e-9 * largest * instant.length
        is_loaded_in_it = across < 1e-4 and depth < 1e-4 * instant.length and not is_twisted
        if depth <= DEEPEST * breadth + 1e-9 and (keeps_to_plane or is_loaded_in_it):
            options.append(((not keeps_to_plane, round(across, 3)), view))
    if options:
        return min(options, key=lambda option: option[0])[1], True
    lines = np.vstack(
        [forces, WORLD_AXES, *(unit(point) for point in points if norm(point) > 1e-6 * instant.length)]
    )
    up = -unit(gravity) if gravity.any() else WORLD_AXES[2]
    return min(_oblique_views(up), key=lambda view: round(float(((lines @ view[2]) ** 8).sum()), 2)), False


def sketch_of(
    instant: Instant, names: list[str], actions: list[Action], outlines: Mapping[str, Any] | None
) -> Sketch:
    """`actions` are all those on the bodies, also from each other."""
    if not isinstance(outlines, Mapping | None):
        raise InputError(f"Give outlines as a dictionary by the bodies' names, not {outlines!r:.60}.")
    shapes = []
    for name in names:
        state = instant.bodies[name]
        shapes.append(shape := Shape(name, state.point if state.mass else None))
        if outlines and name in outlines:
            _outlined(instant, shape, outlines[name])
        if shape.triangles is None and not shape.polylines:
            _guessed(instant, shape, actions)
    pins, guides, axes = [], [], []
    for link in instant.links:
        twists = list(instant.twists(link).values())
        if (link.first in names or link.second in names) and len(twists) <= 3:
            turns = [unit(twist[3:]) for twist in twists if twist[3:].any()]
            slides = [unit(twist[:3]) for twist in twists if not twist[3:].any()]
            pins += [instant.centre(link)] * bool(turns)
            guides += [(instant.centre(link), slide) for slide in slides if len(slides) == 1]
            axes += turns * (len(turns) == 1)
    surfaces = [
        (touch.point, touch.normal * (1 if contact.body in names else -1))
        for contact in instant.model.contacts
        if (contact.body in names) != (contact.other in names)
        for touch in instant.touches(contact)
    ]
    outer = [action for action in actions if action.source not in names]
    return Sketch(shapes, pins, guides, surfaces, *_choose_view(instant, names, outer, axes))
