"""The loads by which a seat stresses a part: pressure on its faces, and shear in the material beneath them.

The equations of motion spread both over the faces. But shear that stops at the rim of a seat makes a stress
that grows as the mesh gets finer, and that no real seat has to have. An end face has a shear
of its own, which does not stop there.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ..model.surfaces import Indices
from ..model.volume_mesh import VolumeMesh
from ..spatial import Array, Mask
from .end_faces import end_shears, is_end_face
from .simplices import conical_rule, samples_at
from .surface_patches import nodal_loads, rigid_fit, rigid_shifts, surface_of

DEPTH = 0.5  # as a share of the root of the seat's area, unless the part is thinner
CANDIDATES = 16  # elements that are tried for each point
OUTSIDE = 0.1  # as a share of an element: a point that is further from all of them is not in the part


class SeatLoads(NamedTuple):
    """For some cases, of which `loads` has one in each column."""

    triangles: Mask  # that bear
    pressures: Array  # (those triangles, points, cases)
    loads: Array  # (unknowns, cases), those of the pressures among them


def pressing(mesh: VolumeMesh, triangles: Mask, pressures: Array) -> SeatLoads:
    surface = surface_of(mesh)
    inward = -(surface.normals * surface.areas[..., None])[triangles]
    loads = nodal_loads(mesh, triangles, inward[..., None] * pressures[:, :, None])
    return SeatLoads(triangles, pressures, loads.reshape(mesh.nodes.size, -1))


def resultants(mesh: VolumeMesh, centre: Array, loads: Array) -> Array:
    """The force and the moment about the centre, for each column."""
    return rigid_shifts(mesh.nodes - centre).reshape(-1, 6).T @ loads


def seat_loads(mesh: VolumeMesh, areas: Array) -> SeatLoads:
    """For a unit of each force and moment at the centre of these areas."""
    surface, bears, centre = surface_of(mesh), areas.any(axis=1), rigid_fit(mesh, areas)[0]
    motions = rigid_shifts(surface.positions[bears] - centre)
    tractions = motions @ np.linalg.inv(np.einsum("tp,tpia,tpib->ab", areas[bears], motions, motions))
    weights = (areas / np.maximum(surface.areas, 1e-300))[bears]
    own = pressing(mesh, bears, -np.einsum("tp,tpi,tpia->tpa", weights, surface.normals[bears], tractions))
    rest = np.eye(6) - resultants(mesh, centre, own.loads)
    if is_end_face(mesh, areas):
        shears = end_shears(mesh, areas, centre)
        amounts = np.linalg.lstsq(resultants(mesh, centre, shears), rest, rcond=None)[0]
        return own._replace(loads=own.loads + shears @ amounts)
    return own._replace(loads=own.loads + _loads_beneath(mesh, areas, centre) @ rest)


def _loads_beneath(mesh: VolumeMesh, areas: Array, centre: Array) -> Array:
    """Those that fit a rigid motion, in a layer under the areas that fades out with depth."""
    surface, bears, rule = surface_of(mesh), areas > 0, conical_rule(1, 4)
    depth = min(DEPTH * areas.sum() ** 0.5, 2 * surface.volume / surface.areas.sum())
    shares = rule.values @ (0.0, 1.0, 0.5)
    points = surface.positions[bears] - depth * shares[:, None, None] * surface.normals[bears]
    elements, barycentric = _located(mesh, points.reshape(-1, 3))
    weights = np.outer(rule.weights * (1 - shares), areas[bears]).ravel()
    weights[barycentric.min(axis=1) < -OUTSIDE] *= 1e-6
    barycentric = barycentric.clip(0.0)
    values, nodes = (
        samples_at(barycentric / barycentric.sum(axis=1)[:, None]).values,
        mesh.tetrahedra[elements],
    )
    motions = rigid_shifts(np.einsum("pa,pai->pi", values, mesh.nodes[nodes]) - centre)
    loads = np.zeros((len(mesh.nodes), 3, 6))
    for own, share in zip(nodes.T, values.T * weights, strict=True):
        np.add.at(loads, own, share[:, None, None] * motions)
    return loads.reshape(-1, 6) @ np.linalg.inv(resultants(mesh, centre, loads.reshape(-1, 6)))


def _located(mesh: VolumeMesh, points: Array) -> tuple[Indices, Array]:
    """The element that best holds each point, taken as straight, and the barycentric coordinates in it."""
    corners = mesh.nodes[mesh.tetrahedra[:, :4]]
    inverses = np.linalg.pinv(corners[:, 1:] - corners[:, :1])
    near = KDTree(corners.mean(axis=1)).query(points, range(1, min(CANDIDATES, len(corners)) + 1))[1]
    elements, best = near[:, 0].copy(), np.full((len(points), 4), -np.inf)
    for own in near.T:
        shares = np.einsum("pi,pia->pa", points - corners[own, 0], inverses[own])
        shares = np.column_stack([1 - shares.sum(axis=1), shares])
        is_better = shares.min(axis=1) > best.min(axis=1)
        elements[is_better], best[is_better] = own[is_better], shares[is_better]
    return elements, best
