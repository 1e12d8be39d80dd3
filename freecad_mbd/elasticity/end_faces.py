"""The shear on a face that ends a part squarely, as Saint-Venant's theory of a bar spreads it.

That shear runs along every rim, so the bar has its nominal stress up to its very end.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from ..model.volume_mesh import VolumeMesh
from ..spatial import Array
from .simplices import conical_rule, tangents
from .surface_patches import RULE_ORDER, nodal_loads, surface_of

FLAT, SQUARE = 1e-3, 0.2  # rad, by which the face's normals may differ; by which the faces beside it may lean


def is_end_face(mesh: VolumeMesh, areas: Array) -> bool:
    """Whether these bearing areas are one whole flat face, from whose rims the part runs straight back."""
    surface, bears = surface_of(mesh), areas.any(axis=1)
    on_face = mesh.triangle_face == mesh.triangle_face[bears][0]
    if (on_face != bears).any() or not np.array_equal(areas[bears], surface.areas[bears]):
        return False
    normal, point = surface.normals[bears][0, 0], surface.positions[bears][0, 0]
    beside = ~bears & np.isin(mesh.triangles[:, 3:], mesh.triangles[bears, 3:]).any(axis=1)
    return bool(
        abs(surface.normals[bears] - normal).max() < FLAT
        and (abs(surface.normals[beside] @ normal) < SQUARE).all()
        and ((surface.positions[beside] - point) @ normal < 0).all()
    )


def end_shears(mesh: VolumeMesh, areas: Array, centre: Array) -> Array:
    """Loads (unknowns, 3) of any size: two that bend the bar behind the face, and one that twists it."""
    surface, bears, rule = surface_of(mesh), areas.any(axis=1), conical_rule(2, RULE_ORDER)
    gradients = rule.slopes @ np.linalg.pinv(tangents(mesh.nodes[mesh.triangles[bears]], rule))
    places = np.unique(mesh.triangles[bears], return_inverse=True)[1].reshape(-1, 6)
    normal, arms, weights = surface.normals[bears][0, 0], surface.positions[bears] - centre, areas[bears]
    across, twist = np.linalg.svd(normal[None])[2][1:].T, np.cross(normal, arms)

    # Each is the gradient of a potential with no flux over the rims. The twist's is the section's warping.
    blocks = np.einsum("tp,tpai,tpbi->tab", weights, gradients, gradients)
    rows, columns = (own.ravel() for own in np.broadcast_arrays(places[:, :, None], places[:, None]))
    laplacian = sparse.csc_matrix((blocks.ravel(), (rows, columns)))
    sources, potentials = np.zeros((2, laplacian.shape[0], 3))
    np.add.at(sources[:, :2], places, np.einsum("tp,pa,tpc->tac", weights, rule.values, arms @ across))
    np.add.at(sources[:, 2], places, -np.einsum("tp,tpai,tpi->ta", weights, gradients, twist))
    potentials[1:] = spsolve(laplacian[1:, 1:], sources[1:])
    shears = np.einsum("tpai,tac->tpic", gradients, potentials[places])
    shears[..., 2] += twist
    return nodal_loads(mesh, bears, shears * weights[..., None, None]).reshape(-1, 3)
