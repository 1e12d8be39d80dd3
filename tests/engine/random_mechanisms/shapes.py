"""Where the shapes of a contact are nearest, from the poses of its bodies alone.

Every function takes one pose or a whole run of them, along leading axes.
"""

import itertools
from typing import NamedTuple

import numpy as np


class Pose(NamedTuple):
    """The move of a body from where it was at time zero."""

    R: np.ndarray
    shift: np.ndarray

    def point(self, start):
        return self.R @ start + self.shift

    def direction(self, start):
        return self.R @ start


class Touch(NamedTuple):
    gap: np.ndarray  # with a last axis of length one
    normal: np.ndarray  # the way in which the contact's `body` is pushed
    point: np.ndarray


def dot(a, b):
    return (a * b).sum(axis=-1, keepdims=True)


def size(a):
    return np.sqrt(dot(a, a))


def unit(a):
    return a / np.maximum(size(a), 1e-300)


def across(a, axis):
    return a - dot(a, axis) * axis


def touches(contact, body, other):
    """Each place at which a contact can close. A circle that lies flat has only its gap right."""
    if contact.type == "pin_in_slot":
        return _in_slot(contact, body, other)
    if contact.type.endswith("_plane"):
        return _on_plane(contact, body, other)
    centre, radius = body.point(contact.point), getattr(contact, "radius", 0.0)
    if contact.type == "sphere_sphere":
        apart, wall = centre - other.point(contact.point2), contact.radius2
    else:
        apart = across(centre - other.point(contact.cylinder_point), other.direction(contact.cylinder_axis))
        wall = contact.cylinder_radius
    side = -1 if contact.inside else 1
    normal = side * unit(apart)
    return [Touch(side * (size(apart) - wall) - radius, normal, centre - radius * normal)]


def _on_plane(contact, body, other):
    normal, centre = other.direction(contact.plane_normal), body.point(contact.point)
    if contact.type == "box_plane":
        edges = np.array([contact.x_axis, contact.y_axis, np.cross(contact.x_axis, contact.y_axis)])
        corners = itertools.product(*((-length / 2, length / 2) for length in contact.size))
        points = [centre + body.direction(corner @ edges) for corner in corners]
    elif contact.type in ("circle_plane", "cylinder_plane"):
        axis = body.direction(contact.axis)
        lowest = centre - contact.radius * unit(np.cross(axis, np.cross(normal, axis)))
        ends = (-contact.length / 2, contact.length / 2) if contact.type == "cylinder_plane" else (0,)
        points = [lowest + end * axis for end in ends]
    else:
        points = [centre - getattr(contact, "radius", 0.0) * normal]
    origin = other.point(contact.plane_point)
    return [Touch(dot(point - origin, normal), normal, point) for point in points]


def _in_slot(contact, body, other):
    centre, found = body.point(contact.point), []
    offset = centre - other.point(contact.slot_point)
    for way, span in (contact.slot_normal, contact.slot_width), (contact.slot_direction, contact.slot_length):
        for side in (1, -1) if span is not None else ():
            normal = side * other.direction(way)
            gap = span / 2 + dot(offset, normal) - contact.radius
            found.append(Touch(gap, normal, centre - contact.radius * normal))
    return found
