"""Parts of a mesh's surface: the one that a point acts on, and the rigid motion that best fits one."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.flexible import Seat
from ..model.volume_mesh import FLAT_TRIANGLES, VolumeMesh
from ..spatial import Array, Mask, Vec
from .simplices import conical_rule, tangents

RULE_ORDER = 4
LEAST_POINTS = 48  # of that rule in a patch: three triangles' worth
ALSO_NEAREST = 1.05  # a face within this many times the least distance is as near, like a bore's other half


class Patch(NamedTuple):
    """Some faces, or what of them lies in some balls. Seats on one patch share an interface."""

    faces: tuple[int, ...]
    spots: tuple[tuple[Vec, float], ...] = ()  # centres and radii

    @staticmethod
    def of(seat: Seat) -> Patch:
        spots = [(spot.centre, spot.radius) for spot in seat.spots]
        spots += [(seat.point, seat.radius)] if seat.point and seat.radius else []
        return Patch(tuple(sorted(set(seat.faces))), tuple(sorted(set(spots))))


class Surface(NamedTuple):
    """The points of a Gauss rule on each triangle."""

    positions: Array  # (triangles, points, 3)
    normals: Array  # of unit length, outward
    areas: Array  # (triangles, points)
    volume: float


@lru_cache(maxsize=8)
def surface_of(mesh: VolumeMesh) -> Surface:
    corners, rule = mesh.nodes[mesh.triangles], conical_rule(2, RULE_ORDER)
    along = tangents(corners, rule)
    normals = np.cross(along[..., 0], along[..., 1]) * rule.weights[:, None]
    positions = rule.values @ corners
    volume = float(np.vdot(positions - mesh.nodes.mean(axis=0), normals)) / 3
    areas = np.linalg.norm(normals, axis=2)
    return Surface(positions, normals / np.maximum(areas, 1e-300)[..., None], areas, abs(volume))


def _distances_to_triangles(mesh: VolumeMesh, point: Vec) -> Array:
    """To each triangle, taken as four flat ones."""
    flat = mesh.nodes[mesh.triangles[:, FLAT_TRIANGLES]] - point
    edges = np.roll(flat, -1, axis=2) - flat
    normals = np.cross(edges[:, :, :1], edges[:, :, 1:2])
    shares = np.clip(-(flat * edges).sum(-1) / (edges * edges).sum(-1), 0.0, 1.0)
    to_edges = np.linalg.norm(flat + shares[..., None] * edges, axis=3).min(axis=2)
    is_over = ((np.cross(flat, edges) * normals).sum(-1) >= 0).all(axis=2)
    to_planes = (abs((flat[:, :, :1] * normals).sum(-1)) / np.linalg.norm(normals, axis=3))[..., 0]
    return np.where(is_over, to_planes, to_edges).min(axis=1)


def _is_middle_of_end(surface: Surface, on_face: NDArray[np.bool_], point: Vec, thickness: float) -> bool:
    """Whether a point is the centre of a face about as large as the part's section, like a strip's end."""
    areas = surface.areas[on_face]
    centre = np.tensordot(areas, surface.positions[on_face], 2) / areas.sum()
    return bool(areas.sum() <= 2 * thickness**2 and np.linalg.norm(centre - point) <= 0.1 * thickness)


def nearest_seat(mesh: VolumeMesh, name: str, point: Vec) -> Seat:
    """The faces nearest to a point: whole if no larger than the part is thick, or else a patch of them."""
    surface, distances = surface_of(mesh), _distances_to_triangles(mesh, point)
    nearest, thickness = float(distances.min()), (surface.volume / mesh.size) ** 0.5
    faces = np.unique(mesh.triangle_face[distances <= ALSO_NEAREST * nearest + 1e-3 * thickness])
    on_faces = np.isin(mesh.triangle_face, faces)
    reaches = np.linalg.norm(surface.positions - point, axis=2).max(axis=1)
    small = [
        face
        for face in faces.tolist()
        if reaches[mesh.triangle_face == face].max() <= 2 * max(nearest, thickness)
        or _is_middle_of_end(surface, mesh.triangle_face == face, point, thickness)
    ]
    if small:
        return Seat(name, faces=tuple(small), point=point, is_nearest=True)
    radius = float(np.hypot(nearest, thickness / 2))
    return Seat(
        name,
        faces=np.unique(mesh.triangle_face[on_faces]).tolist(),
        point=point,
        radius=radius,
        is_nearest=True,
        is_guide=True,
    )


def bearing_areas(mesh: VolumeMesh, patch: Patch) -> Array:
    """How much each point of the surface counts. A round patch fades out, so the mesh does not show."""
    surface = surface_of(mesh)
    areas = surface.areas * np.isin(mesh.triangle_face, patch.faces)[:, None]
    weights = np.full(areas.shape, float(not patch.spots))
    for centre, radius in patch.spots:
        squares = ((surface.positions - centre) ** 2).sum(axis=2)
        ordered = np.sort(squares[areas > 0])
        reach = max(radius**2, 1.01 * ordered[:LEAST_POINTS][-1])
        weights = np.maximum(weights, (reach - squares) / (reach - ordered[0]))
    return areas * weights


def rigid_shifts(arms: Array) -> Array:
    """How points (..., 3) move for a unit shift along each axis and a unit turn about each: (..., 3, 6)."""
    turns = np.cross(np.eye(3), arms[..., None, :]).swapaxes(-1, -2)
    return np.concatenate([np.broadcast_to(np.eye(3), turns.shape), turns], axis=-1)


def nodal_loads(mesh: VolumeMesh, chosen: Mask, forces: Array) -> Array:
    """(nodes, 3, cases), from the forces (triangles, points, 3, cases) on the chosen triangles."""
    loads, values = np.zeros((len(mesh.nodes), *forces.shape[2:])), conical_rule(2, RULE_ORDER).values
    np.add.at(loads, mesh.triangles[chosen], np.einsum("pa,tpim->taim", values, forces))
    return loads


def rigid_fit(mesh: VolumeMesh, areas: Array) -> tuple[Array, Array]:
    """The centre of these areas, and the matrix (6, nodes, 3) from the nodes' shifts to their fit there."""
    bears = areas.any(axis=1)
    positions, areas = surface_of(mesh).positions[bears], areas[bears]
    centre = np.tensordot(areas, positions, 2) / areas.sum()
    motions = rigid_shifts(positions - centre)
    weighted = motions * areas[..., None, None]
    works = nodal_loads(mesh, bears, weighted)
    gram = weighted.reshape(-1, 6).T @ motions.reshape(-1, 6)
    return centre, np.linalg.solve(gram, works.reshape(-1, 6).T).reshape(6, -1, 3)
