"""Orthographic cameras, and the choice of the view that shows a mechanism best."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..spatial import Array
from ..spatial.planes import best_normal, is_planar
from ..spatial.subspaces import NOISE, plane_axes
from ..spatial.vectors import WORLD_AXES, across, cross, norm, positive_direction, unit

FLAT = 1e-4  # the share of a motion or load that may leave the plane of a face-on view
DEEPEST = 0.6  # the most depth that a face-on view may hide, as a share of the breadth that it shows
ELEVATION = 0.42  # rad, of an oblique view
AZIMUTHS = np.radians([30, -30, 60, -60, 20, -20, 45, -45, 70, -70])  # of an oblique view, the usual first


@dataclass(frozen=True)
class Camera:
    """Projects world points to pixels, with x to the right, y downwards and z towards the viewer."""

    axes: Array  # rows: right, up and towards the viewer, in world axes
    scale: float = 1.0  # pixels in a metre

    @classmethod
    def facing(cls, normal: Array, up: Array) -> Camera:
        """The view along a normal in which `up` points up, or else the world's Z or Y does."""
        top = next(unit(top) for way in (up, *WORLD_AXES[:0:-1]) if norm(top := across(way, normal)) > 0.1)
        right = positive_direction(cross(top, normal))
        return cls(np.array([right, top, cross(right, top)]))

    def project(self, points: ArrayLike) -> Array:
        return np.asarray(points, dtype=float) @ self.axes.T * (self.scale, -self.scale, self.scale)

    def direction(self, vector: ArrayLike) -> Array:
        """A vector's x and y in the picture, foreshortened but not scaled."""
        return self.axes[:2] @ np.asarray(vector) * (1, -1)

    def fitted(self, points: Array, size: ArrayLike) -> Camera:
        """Scaled so that the points fill a width and height. The scale is zero if they all project to one."""
        extent = np.ptp(points @ self.axes[:2].T, axis=0)
        is_point = extent.max() <= NOISE * max(np.ptp(points, axis=0).max(), NOISE * np.abs(points).max())
        return Camera(self.axes, 0.0 if is_point else 1 / float(np.max(extent / np.asarray(size))))

    def orbited(self, azimuth: float, elevation: float) -> Camera:
        """The view from further to the right and above, by angles in rad."""
        right, top, front = self.axes
        level = math.cos(azimuth) * front + math.sin(azimuth) * right
        towards = math.cos(elevation) * level + math.sin(elevation) * top
        right = unit(cross(top, towards))
        return Camera(np.array([right, cross(towards, right), towards]))

    def tilted(self, up: Array) -> Camera:
        """A face-on view turned enough to show the depth of solids. What lies flat is seen as on a table."""
        right, top, front = self.axes
        if abs(up @ front) > 0.9:
            return Camera(np.array([right, front, -top])).orbited(0.4, 0.95 * np.sign(up @ front))
        return self.orbited(0.4, 0.27)


class Subject(NamedTuple):
    """What a view should show. Each field is a stack of vectors; all but the points are at most 1 long."""

    points: Array  # m: those that should not hide each other
    surroundings: Array  # m: further points, which set the breadth that the depth is compared with
    rotations: Array  # the axes about which the bodies turn
    translations: Array  # the directions in which they move
    forces: Array
    couples: Array


def choose_view(subject: Subject, up: Array) -> tuple[Camera, bool]:
    """A camera, and whether it is face on to the plane of the motion or of the loads; else it is oblique.

    `up` is a unit vector against gravity, or zero.
    """
    every = np.vstack([subject.points, subject.surroundings])
    length = norm(np.ptp(every, axis=0)) or 1.0
    offsets = (subject.points - subject.points.mean(axis=0)) / length
    thinnest = best_normal(linear=np.vstack([subject.forces, subject.translations, offsets]))
    options = []
    for normal in (*subject.rotations[:1], *WORLD_AXES[[1, 2, 0]], thinnest):
        camera = Camera.facing(normal, up)
        depth, breadth = np.ptp(offsets @ normal), norm(np.ptp(every @ camera.axes[:2].T, axis=0)) / length
        moves_in_it = is_planar(normal, subject.rotations, subject.translations, FLAT)
        is_loaded_in_it = is_planar(normal, subject.couples, np.vstack([subject.forces, offsets]), FLAT)
        if depth <= DEEPEST * breadth + NOISE and (moves_in_it or is_loaded_in_it):
            end_on = float(np.abs(subject.forces @ normal).sum())
            options.append(((not moves_in_it, round(end_on, 3), round(depth, 1)), camera))
    if options:
        return min(options, key=lambda option: option[0])[1], True
    up = up if up.any() else WORLD_AXES[2]
    front = Camera.facing(plane_axes(up)[1], up)
    lines = np.vstack([subject.forces, WORLD_AXES, unit(offsets, NOISE)])
    # The high power counts only the lines that are seen nearly end on.
    cameras = (front.orbited(azimuth, ELEVATION) for azimuth in AZIMUTHS)
    return min(cameras, key=lambda camera: round(float(((lines @ camera.axes[2]) ** 8).sum()), 2)), False
