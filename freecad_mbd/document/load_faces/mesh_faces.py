"""Where a tooth force and a belt bear on a wheel. All is in the part's own axes, in m."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...model import Belt
from ...model.couplings import Transmission
from ...model.mesh_geometry import belt_spans
from ...model.mesh_outlines import pitch_circles
from ...spatial import Array, Transform
from ...spatial.transforms import rotate, transform_points
from ...spatial.twists import wrench_of
from ...spatial.vectors import across, as_vec, cross, norm, norms, unit
from ..geometry.brep import shape_errors
from ..internal_units import point_of, vector_of
from ..measuring.wheels import CROWN, Wheel
from ..session import Part
from .face_splitting import FaceSplitter, LoadRegion

_REACH = 0.4  # of the smaller pitch radius: a whole pitch of a pinion of 16 teeth, half of one of 8
_ON_PITCH = 0.02  # of that radius; a flank comes at least this near to the pitch surface
_FACING = 0.7  # the least cosine between a tooth force and the flank that it presses into
_SECTORS = 6  # of a half turn, each with a traction of its own
_SLACKEST = 0.01  # of the tight span's tension, so that it can grow by a constant factor round the wrap
_WALL_SLOPE = 1.0  # the radius of a V groove's wall changes by more than this for each length of the axis
_ON_SEAT = 1e-3  # of a pulley's radius


class PitchPoint(NamedTuple):
    point: Array
    apart: Array  # the normal of the pitch surfaces
    along: Array  # the way of the face's width
    radius: float  # of the smaller wheel
    is_thread: bool  # the flank winds on, out of the mesh

    @property
    def half_width(self) -> float:
        """The most that is in mesh to each side. A gear is seldom much wider than its pinion's diameter."""
        return self.radius / 2 if self.is_thread else 1.5 * self.radius


class Wrap(NamedTuple):
    """A belt on a pulley."""

    centre: Array
    axis: Array
    ends: Array  # (2, 3): the points at which the spans leave it
    pulls: Array  # (2, 3): the unit vectors along which they do


def seat_of(joint: Transmission, side: int, move: Transform) -> PitchPoint | Wrap:
    """Where a joint acts on its first or second body. `move` takes its mesh from time zero to the part."""
    mesh = joint.mesh
    if not isinstance(joint, Belt):
        apart, along = rotate(move, [mesh.apart, mesh.sideways.axes[0]])
        is_thread = any(mesh.sliding) and side == 0
        return PitchPoint(transform_points(move, mesh.point), apart, along, min(mesh.radii), is_thread)
    spans, shaft = transform_points(move, belt_spans(mesh)), pitch_circles(joint)[side][1]
    pulls = unit(spans[:, 1 - side] - spans[:, side])
    return Wrap(transform_points(move, shaft.point), rotate(move, shaft.axis), spans[:, side], pulls)


def flank_region(splitter: FaceSplitter, pitch: PitchPoint, force: Array) -> LoadRegion | None:
    """The flank nearest to the pitch point that the force presses into; None where no teeth are drawn."""
    reach, vertex, found = _REACH * pitch.radius, Part.Vertex(vector_of(pitch.point)), []
    for index, (face, points) in enumerate(zip(splitter.faces, splitter.points, strict=True)):
        arms = points - pitch.point
        heights, margin = arms @ pitch.apart, _ON_PITCH * pitch.radius
        if heights.min() > margin or heights.max() < -margin or norms(arms).min() > reach + np.ptp(arms):
            continue
        try:
            nearest = face.distToShape(vertex)[1][0][0]
            normal = np.array(face.normalAt(*face.Surface.parameter(nearest)))
        except shape_errors():
            continue
        place = np.array(point_of(nearest))
        if (distance := norm(place - pitch.point)) < reach and normal @ unit(force) < -_FACING:
            found.append((distance, index, place))
    if not found:
        return None
    _, index, place = min(found, key=lambda entry: entry[0])
    region = LoadRegion([index])
    for way in (pitch.apart, -pitch.apart) if pitch.is_thread else ():
        if (splitter.points[index] @ way).min() < (level := place @ way - reach):
            region.bounds.append(splitter.cut(region, way, level))
    return region


def wrap_region(splitter: FaceSplitter, wrap: Wrap, wrench: Array) -> LoadRegion | None:
    """The arc of the rim or the groove that a belt lies on. `wrench` is about the pulley's centre."""
    radius = norm(wrap.ends[0] - wrap.centre)
    edges = [rim for rims in splitter.rims for rim in rims]
    seats = Wheel(edges, as_vec(wrap.centre), as_vec(wrap.axis)).seats()
    seat = min(seats, key=lambda seat: (seat.band.distance(0.0), abs(seat.radius - radius)), default=None)
    if seat is None:
        return None
    faces, walls, margin = [], [], _ON_SEAT * radius
    for index, points in enumerate(splitter.points):
        levels, radii = (points - wrap.centre) @ wrap.axis, norms(across(points - wrap.centre, wrap.axis))
        is_within = seat.band.low - margin < levels.mean() < seat.band.high + margin
        if is_within and np.ptp(levels) > margin and radii.min() > CROWN * seat.root:
            faces.append(index)
            if abs(np.polyfit(levels, radii, 1)[0]) > _WALL_SLOPE:
                walls.append(index)
    if not faces:
        return None
    region = LoadRegion(walls or faces)  # a V belt does not touch the bottom of its groove
    behind = -unit(across(wrap.pulls.sum(axis=0), wrap.axis))
    region.bounds.append(splitter.cut(region, behind, behind @ wrap.ends.mean(axis=0)))
    for angle in np.linspace(0, math.pi, _SECTORS, endpoint=False):
        normal = math.cos(angle) * cross(wrap.axis, behind) + math.sin(angle) * behind
        region.dividers.append(splitter.cut(region, normal, normal @ wrap.centre))
    units = wrench_of(wrap.pulls, wrap.ends - wrap.centre)
    tensions = np.linalg.lstsq(units.T, wrench, rcond=None)[0]
    region.expected = lambda points: _belt_forces(wrap, behind, tensions, points)
    return region


def _belt_forces(wrap: Wrap, behind: Array, tensions: Array, points: Array) -> Array:
    """The force of the belt on the piece of the wrap round each point: the change in its tension vector.

    The tension grows by a constant factor for each radian, as the capstan equation has it.
    """
    if tensions.max() <= 0:
        return np.zeros_like(points)
    side = unit(across(across(wrap.ends[1] - wrap.ends[0], wrap.axis), behind))
    arms = np.vstack([points, wrap.ends[1]]) - wrap.centre
    *angles, half = np.arctan2(arms @ side, arms @ behind)
    sectors = np.floor(np.divide(angles, math.pi / _SECTORS))
    used, which, counts = np.unique(sectors, return_inverse=True, return_counts=True)
    bounds = np.array([-half, *np.clip(used[1:] * math.pi / _SECTORS, -half, half), half])
    logs = np.log(np.maximum(tensions, _SLACKEST * tensions.max()))
    tension = np.exp(np.interp(bounds, (-half, half), logs))
    tension[[0, -1]] = tensions
    vectors = tension[:, None] * (np.outer(np.cos(bounds), side) - np.outer(np.sin(bounds), behind))
    return (np.diff(vectors, axis=0) / counts[:, None])[which]
