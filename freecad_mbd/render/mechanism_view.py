"""How a whole mechanism is pictured: its colours, the view, and sketches of bodies that have no solids."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from ..model import Model
from ..model.body_features import features
from ..model.parameters import GROUND, Point
from ..spatial import Array
from ..spatial.vectors import as_vec, unit
from .body_shapes import BodyShape, sketched_shape
from .camera import Camera, Subject, choose_view

_COLOURS = "#729fcf #fcaf3e #8fd154 #ef7b70 #b992c4 #f3dc5a #5cc8c0 #d9a877 #f0a3c8 #a5b56b #8f93e6 #c9dff2"
_GREY = "#d3d7cf"


def colours_of(model: Model) -> dict[str, str]:
    return dict(zip((body.name for body in model.bodies), cycle(_COLOURS.split()))) | {GROUND: _GREY}


def view_of(model: Model, surroundings: ArrayLike = ()) -> tuple[Camera, bool]:
    """The view that shows most of the motion, with gravity down, and whether it is face on.

    `surroundings` are further points that will be drawn.
    """
    motions = [motion for joint in model.joints if joint.dof <= 3 for motion in joint.motions()]
    turns, slides = ([m.axes[0] for m in motions if m.kind == kind] for kind in ("turn", "slide"))
    balls = [as_vec(axis) for motion in motions if motion.kind == "ball" for axis in np.eye(3)]
    points = [body.com for body in model.bodies] + [joint.centre for joint in model.joints]
    points += [as_vec(point) for _, _, point in _load_points(model)]
    up = -unit(np.array(model.gravity))
    stacks: tuple[ArrayLike, ...] = points, surroundings, turns + balls, slides, [] if turns else [up], []
    return choose_view(Subject(*(np.reshape(stack, (-1, 3)) for stack in stacks)), up)


def _load_points(model: Model) -> Iterator[tuple[str, str, Array]]:
    """The element, body and place of each point of a force, path, contact or probe."""
    for element in (*model.forces, *model.paths, *model.contacts, *model.probes):
        for body in getattr(element, "bodies", None) or filter(None, [getattr(element, "body", None)]):
            yield from ((element.name, body, point) for point in features(element, body, Point))


def sketched_shapes(model: Model) -> list[BodyShape]:
    names = [GROUND, *(body.name for body in model.bodies)]
    loads: dict[str, list[tuple[str, Array]]] = {name: [] for name in names}
    for element, body, point in _load_points(model):
        loads[body].append((element, point))
    return [sketched_shape(model, name, model.joints, lambda _: np.eye(4), loads[name]) for name in names]
