"""What a flexible body's deformation adds to its angular momentum, for those who balance its loads."""

from __future__ import annotations

import numpy as np

from ...model.volume_mesh import COLUMNS, ROWS
from ...spatial import Array
from ..state import State


def elastic_couple(state: State, name: str) -> Array:
    """In world axes: dH/dt about the centre of mass, less that of the rigid body in the same motion."""
    system, w, body = state.system, state.system.w, state.body(name)
    part, freedoms = list(system.elastic_freedoms).index(name), system.elastic_freedoms[name]
    x, rates, accelerations = (own[freedoms] for own in (state.coordinates, state.rates, state.accelerations))
    n, first, pairs = len(freedoms), w.part_coordinates[part], w.part_pairs[part]
    slope = np.reshape(w.inertia_slope, (-1, 6))[first : first + n]
    curvature = np.reshape(w.inertia_curvature, (-1, 6))[pairs : pairs + n * n].reshape(n, n, 6)
    gyroscopic = np.reshape(w.gyroscopic_matrix, (-1, 3))[pairs : pairs + n * n].reshape(n, n, 3)
    gradient, coupling = slope + np.tensordot(x, curvature, 1), np.tensordot(x, gyroscopic, 1)
    J, J_dot = tensors = np.empty((2, 3, 3))
    tensors[:, ROWS, COLUMNS] = tensors[:, COLUMNS, ROWS] = x @ (slope + gradient), 2 * rates @ gradient
    spin, alpha = body.angular_velocity @ body.rotation, body.angular_acceleration @ body.rotation
    turning = np.cross(spin, J @ spin + rates @ coupling)
    return body.rotation @ (J @ alpha + J_dot @ spin + accelerations @ coupling + turning)
