"""From where a model is looked at, and where its points then lie in a picture."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..model import Model

Array = NDArray[np.float64]

_ROUND, _ABOVE = math.radians(32), math.radians(22)  # of an oblique view, from the one that is face on
_FLAT = 1e-6


@dataclass(frozen=True)
class Camera:
    """A parallel projection. The picture's y points down, and its z towards the viewer."""

    axes: Array  # rows: right, up and towards the viewer
    scale: float = 1.0  # pixels in a metre
    origin: tuple[float, float] = (0.0, 0.0)
    size: tuple[float, float] = (0.0, 0.0)

    def project(self, points: Array) -> Array:
        return np.asarray(points) @ self.axes.T * (self.scale, -self.scale, self.scale) + (*self.origin, 0.0)

    def fitted(self, points: Array, width: float, height: float) -> Camera:
        """The camera that fills a picture of at most that size with the points. `size` is what they take."""
        seen = Camera(self.axes).project(points.reshape(-1, 3))[:, :2]
        low, span = seen.min(axis=0), np.ptp(seen, axis=0)
        scale = 1 / (float(np.max(span / (width, height))) or 1.0)
        (x, y), (across, down) = -scale * low, scale * span
        return Camera(self.axes, scale, (x, y), (across, down))


def face_on(model: Model, points: Array) -> tuple[Camera, bool]:
    """The view that shows most of the motion, with gravity down, and whether it shows all."""
    motions = [motion for joint in model.joints if joint.dof <= 3 for motion in joint.motions()]
    turns = [motion.axes[0] for motion in motions if motion.kind == "turn"]
    slides = np.array([motion.axes[0] for motion in motions if motion.kind == "slide"]).reshape(-1, 3)
    up = -np.array(model.gravity)
    up = up / np.linalg.norm(up) if up.any() else np.array([0.0, 0.0, 1.0])
    offsets = points - points.mean(axis=0)
    spread = offsets.T @ offsets / (np.sum(offsets**2) or 1.0) + slides.T @ slides / max(len(slides), 1)
    if turns and np.abs(np.cross(turns, turns[0])).max() + np.abs(slides @ turns[0]).sum() < _FLAT:
        towards, is_flat = np.array(turns[0]), turns[0] @ spread @ turns[0] < 0.5
    else:
        # Look where the model is thinnest; of equally good ways, from FreeCAD's front.
        towards = np.linalg.eigh(spread + 1e-5 * np.outer(up, up) + np.diag([2e-7, 0.0, 1e-7]))[1][:, 0]
        candidates = np.vstack([np.eye(3), *turns[:200]])
        nearest = candidates[np.abs(candidates @ towards).argmax()]
        if nearest @ spread @ nearest <= max(_FLAT, 3 * towards @ spread @ towards):
            towards = nearest
        is_flat = towards @ spread @ towards < _FLAT
    return Camera(_axes(towards * (1 if towards @ (0.1, -1.0, 0.5) > 0 else -1), up)), bool(is_flat)


def oblique(camera: Camera, model: Model, share: float = 1.0) -> Camera:
    """A view from a little to the right and above, which shows depth. `share` lessens the angles."""
    right, up, towards = camera.axes
    round_, above = share * _ROUND, share * _ABOVE
    if np.any(model.gravity):
        sky = -np.array(model.gravity) / np.linalg.norm(model.gravity)
        if abs(sky @ towards) > 0.9:  # it lies flat, and is seen as on a table
            up, towards, above = sky, -up, math.pi / 2 - 1.6 * _ABOVE
    level = math.cos(round_) * towards + math.sin(round_) * right
    return Camera(_axes(math.cos(above) * level + math.sin(above) * up, up))


def _axes(towards: Array, up: Array) -> Array:
    towards = towards / np.linalg.norm(towards)
    right = next(r for way in (up, (0, 1, 0), (0, 0, 1)) if np.linalg.norm(r := np.cross(way, towards)) > 0.3)
    right = right / np.linalg.norm(right)
    return np.array([right, np.cross(towards, right), towards])
