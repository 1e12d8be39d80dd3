"""The true surface of a meshed FreeCAD face, in the form that a Shape keeps."""

from __future__ import annotations

import itertools
import math
from typing import NamedTuple

import numpy as np

from ...model.mesh_topology import area_vectors
from ...model.surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE, SPLINE, Indices, Nurbs
from ...spatial import Array
from ...spatial.vectors import cross, norms, unit
from ..internal_units import MM, point_of
from ..session import App, Part
from .surface_fitting import hidden_surface

_SAME_POINT = 1e-10  # m
_PROJECTIONS = 12
_MOST_SAMPLED = 200  # triangles of a face, in looking for a simpler surface
# Barycentric coordinates of samples, with no symmetry that a surface could share.
_SAMPLES = (
    np.array([(31, 33, 36), (86, 5, 9), (8, 88, 4), (3, 7, 90), (55, 43, 2), (2, 58, 40), (42, 3, 55)]) / 100
)
_BATCH = 2**20  # distances at a time


class FaceMesh(NamedTuple):
    face: Part.Face
    points: Array  # m
    triangles: Indices


class SplineFit(NamedTuple):
    """A spline, and for each corner of each triangle its parameters, point and unit normal."""

    spline: Nurbs
    uv: Array
    feet: Array
    normals: Array


class FaceSurface(NamedTuple):
    kind: int
    geometry: Array | tuple[float, ...]
    fit: SplineFit | None = None


def face_surface(mesh: FaceMesh) -> FaceSurface:
    surface = mesh.face.Surface
    match surface.TypeId:
        case "Part::GeomPlane":
            return FaceSurface(PLANE, (*point_of(surface.Position), *surface.Axis, 0, 0, 0))
        case "Part::GeomCylinder":
            return _revolved(REVOLVED_LINE, surface, 1, 0, MM * surface.Radius)
        case "Part::GeomSphere":
            return _revolved(REVOLVED_CIRCLE, surface, 0, MM * surface.Radius, 0)
        case "Part::GeomCone":
            # Beyond the apex, the radius that FreeCAD counts is negative.
            angle, along = surface.SemiAngle, sum(mesh.face.ParameterRange[2:]) / 2
            side = math.copysign(1, surface.Radius + along * math.sin(angle))
            a = math.cos(angle)
            return _revolved(
                REVOLVED_LINE, surface, a, -side * math.sin(angle), side * a * MM * surface.Radius
            )
        case "Part::GeomToroid":
            # A tube that is thicker than its ring reaches across the axis.
            ring, tube = MM * surface.MajorRadius, MM * surface.MinorRadius
            side = math.copysign(1, ring + tube * math.cos(sum(mesh.face.ParameterRange[2:]) / 2))
            return _revolved(REVOLVED_CIRCLE, surface, side * ring, tube, 0)
    return _free_form(mesh, surface)


def _revolved(kind: int, surface: Part.GeometrySurface, a: float, b: float, c: float) -> FaceSurface:
    return FaceSurface(kind, (*point_of(surface.Center), *surface.Axis, a, b, c))


def _free_form(mesh: FaceMesh, surface: Part.GeometrySurface) -> FaceSurface:
    nodes = np.array(mesh.face.getUVNodes())
    places = MM * np.array([tuple(surface.value(u, v)) for u, v in nodes.tolist()])
    corner_nodes = _corner_nodes(mesh, nodes, places)
    spline, nodes = _as_spline(mesh.face, surface, nodes)
    nodes, feet, normals = _projected(spline, nodes, places)
    uv = nodes[corner_nodes]
    points, by_u, by_v = spline.evaluate((_SAMPLES @ uv[:: 1 + len(uv) // _MOST_SAMPLED]).reshape(-1, 2))
    if found := hidden_surface(points, unit(cross(by_u, by_v))):
        return FaceSurface(*found)
    return FaceSurface(SPLINE, (0,) * 9, SplineFit(spline, uv, feet[corner_nodes], normals[corner_nodes]))


def spline_sense(fit: SplineFit) -> int:
    """1 if the triangles face the way of the spline's own normal."""
    return 1 if (area_vectors(fit.feet) * fit.normals.sum(axis=1)).sum() > 0 else -1


def _as_spline(face: Part.Face, surface: Part.GeometrySurface, nodes: Array) -> tuple[Nurbs, Array]:
    """The surface as a spline, and about where some of its parameters lie on that."""
    ranges = old = np.reshape(face.ParameterRange, (2, 2))
    if surface.TypeId == "Part::GeomBezierSurface":
        ends = [(degree + 1,) * 2 for degree in (surface.UDegree, surface.VDegree)]
        return _nurbs(surface, np.repeat([0.0, 1.0], ends[0]), np.repeat([0.0, 1.0], ends[1])), nodes
    if surface.TypeId == "Part::GeomSurfaceOfExtrusion" and _is_periodic_spline(surface.BasisCurve):
        surface = _extruded(surface.BasisCurve, surface.Direction, ranges[1])
    elif surface.TypeId != "Part::GeomBSplineSurface":
        (converted,) = face.toNurbs().Faces
        surface, ranges = converted.Surface, np.reshape(converted.ParameterRange, (2, 2))
    if any(periodic := (surface.isUPeriodic(), surface.isVPeriodic())):
        whole = np.reshape(surface.bounds(), (2, 2))
        one_turn = np.column_stack(
            [ranges[:, 0], np.minimum(ranges[:, 1], ranges[:, 0] + np.ptp(whole, axis=1))]
        )
        surface.segment(*np.where(np.array(periodic)[:, None], one_turn, whole).ravel())
        surface.setUNotPeriodic()
        surface.setVNotPeriodic()
        ranges = np.where(np.array(periodic)[:, None], np.reshape(surface.bounds(), (2, 2)), ranges)
    spline = _nurbs(
        surface,
        np.repeat(surface.getUKnots(), surface.getUMultiplicities()),
        np.repeat(surface.getVKnots(), surface.getVMultiplicities()),
    )
    return spline, ranges[:, 0] + (nodes - old[:, 0]) * np.ptp(ranges, axis=1) / np.ptp(old, axis=1)


def _nurbs(surface: Part.GeometrySurface, u_knots: Array, v_knots: Array) -> Nurbs:
    poles = np.array([[(pole.x, pole.y, pole.z) for pole in row] for row in surface.getPoles()])
    return Nurbs(u_knots, v_knots, MM * poles, np.array(surface.getWeights()))


def _is_periodic_spline(curve: Part.Curve) -> bool:
    return bool(curve.TypeId == "Part::GeomBSplineCurve" and curve.isPeriodic())


def _extruded(curve: Part.BSplineCurve, direction: App.Vector, heights: Array) -> Part.BSplineSurface:
    """FreeCAD's own conversion fails if the face's seam is not the curve's."""
    surface, ends = Part.BSplineSurface(), heights.tolist()
    poles = [[pole + direction * height for height in ends] for pole in curve.getPoles()]
    weights = [[weight] * 2 for weight in curve.getWeights()]
    surface.buildFromPolesMultsKnots(
        poles,
        curve.getMultiplicities(),
        [2, 2],
        curve.getKnots(),
        ends,
        True,
        False,
        curve.Degree,
        1,
        weights,
    )
    return surface


def _projected(spline: Nurbs, uv: Array, points: Array) -> tuple[Array, Array, Array]:
    """The parameters, points and normals of the spline nearest to some points, by Newton's method."""
    low, high = spline.domain
    for _ in range(_PROJECTIONS):
        feet, by_u, by_v = spline.evaluate(uv := np.clip(uv, low, high))
        if abs(points - feet).max() < _SAME_POINT:
            break
        tangents = np.stack([by_u, by_v], axis=2) * (high - low)
        steps = (np.linalg.pinv(tangents, 1e-6) @ (points - feet)[..., None])[..., 0]
        if abs(tangents @ steps[..., None]).max() < _SAME_POINT:
            break
        uv = uv + np.clip(steps, -0.1, 0.1) * (high - low)
    return np.clip(uv, low, high), feet, unit(cross(by_u, by_v))


def _corner_nodes(mesh: FaceMesh, nodes: Array, places: Array) -> Indices:
    """The node at each corner of each triangle. FreeCAD merges the nodes of a seam or a pole."""
    point_at = _nearest(mesh.points, places)
    counts = np.bincount(point_at, minlength=len(mesh.points))
    node_at = np.zeros(len(mesh.points), np.int64)
    node_at[point_at] = np.arange(len(nodes))
    node_at[counts == 0] = _nearest(places, mesh.points[counts == 0])
    corners = node_at[mesh.triangles]
    choices = {point: np.flatnonzero(point_at == point) for point in np.flatnonzero(counts > 1).tolist()}
    scaled = nodes / np.ptp(nodes, axis=0)
    for row in np.flatnonzero((counts[mesh.triangles] > 1).any(axis=1)):
        options = (choices.get(point, [node_at[point]]) for point in mesh.triangles[row].tolist())
        trials = np.array(list(itertools.product(*options)))
        corners[row] = trials[scaled[trials].var(axis=1).sum(axis=1).argmin()]
    return corners


def _nearest(points: Array, wanted: Array) -> Indices:
    """Most are found at once, since both lists are in the same order but for those that were merged."""
    found = np.clip(np.arange(len(wanted)) + len(points) - len(wanted), 0, len(points) - 1)
    rest = np.flatnonzero(norms(points[found] - wanted) > _SAME_POINT)
    arms, size = points - points[0], 1 + _BATCH // len(points)
    for first in range(0, len(rest), size):
        batch = rest[first : first + size]
        found[batch] = ((arms**2).sum(axis=1) / 2 - (wanted[batch] - points[0]) @ arms.T).argmin(axis=1)
    return found
