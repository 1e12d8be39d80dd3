"""The loads that turn a seat's even traction into the pressure of a pin on one side of its bore."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..model.surfaces import Indices
from ..model.volume_mesh import BORE_ORDERS, VolumeMesh
from ..spatial import Array
from .surface_patches import nodal_loads, rigid_fit, rigid_shifts, surface_of

OUT_OF_ROUND = 0.05  # as a share of the radius, which lets a clamp have its slit
FACING_THE_AXIS = 0.98  # the least cosine


class Bore(NamedTuple):
    nodes: Indices
    across: Array  # (2, 3): the directions from which, and towards which, its angle counts
    loads: Array  # (unknowns, terms), each in balance


def bore_of(mesh: VolumeMesh, areas: Array) -> Bore | None:
    """None unless these areas go round a hollow cylinder.

    The loads are the terms of `Reduction.stress_amounts`: pressures of 1 N over the area times the cosine,
    and then the sine, of each order of the angle, less what the seat applies for their resultant.
    """
    surface, bears = surface_of(mesh), areas > 0
    normals, weights = surface.normals[bears], areas[bears]
    across = np.linalg.eigh((normals.T * weights) @ normals)[1][:, 1:].T
    centre, fit = rigid_fit(mesh, areas)
    places = (surface.positions[bears] - centre) @ across.T
    radii = np.linalg.norm(places, axis=1)
    if abs(radii - radii.mean()).max() > OUT_OF_ROUND * radii.mean():
        return None
    outward = places / radii[:, None] @ across
    if (outward * normals).sum(axis=1).max() > -FACING_THE_AXIS:
        return None
    angles = np.outer(np.arctan2(places[:, 1], places[:, 0]), BORE_ORDERS)
    pressures = np.hstack([np.cos(angles), np.sin(angles[:, 1:])]) * (weights / weights.sum())[:, None]
    rows = bears.any(axis=1)
    forces = np.zeros((rows.sum(), bears.shape[1], 3, pressures.shape[1]))
    forces[bears[rows]] = outward[:, :, None] * pressures[:, None]
    loads = nodal_loads(mesh, rows, forces).reshape(mesh.nodes.size, -1)
    resultants = rigid_shifts(mesh.nodes - centre).reshape(-1, 6).T @ loads
    return Bore(np.unique(mesh.triangles[rows]), across, loads - fit.reshape(6, -1).T @ resultants)
