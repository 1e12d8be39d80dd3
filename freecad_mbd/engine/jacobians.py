"""Poses, motion subspaces, Jacobians and the mass matrix, at the pose that the kernels last placed."""

from __future__ import annotations

import numpy as np

from ..kernels.dynamics.articulated_inertia import basis_offset
from ..kernels.dynamics.inverse_dynamics import find_joint_centres
from ..kernels.kinematics.forward_kinematics import place_cluster, point_in_world
from ..kernels.spatial_algebra import vec_at
from ..spatial import Array, Transform
from ..spatial.transforms import identities
from ..spatial.twists import ANGULAR, LINEAR, wrench_shift
from ..spatial.vectors import cross_matrix
from .system import System
from .topology import Link


def body_twists(system: System, rates: Array) -> Array:
    """Each body's twist at its centre of mass, in world axes, for each column of the freedoms' rates.

    The shape is (bodies, 6, columns), with the ground first. For unit rates these are the Jacobians.
    """
    w, topology = system.w, system.topology
    origins, subspaces = np.reshape(w.p_WC, (-1, 3)), np.reshape(w.freedom_twist, (-1, 6))
    centres = origins[np.array(w.body_cluster)] + np.reshape(w.p_CBcm, (-1, 3))
    twists = np.zeros((w.body_count, 6, rates.shape[1]))
    for origin, cluster in zip(origins, topology.clusters, strict=False):
        for link in cluster.tree:
            near, far, freedoms = (
                topology.bodies[link.near],
                topology.bodies[link.far],
                [*link.freedoms.values()],
            )
            twists[far] = wrench_shift(centres[far] - centres[near]).T @ twists[near]
            twists[far] += wrench_shift(centres[far] - origin).T @ subspaces[freedoms].T @ rates[freedoms]
    return twists


def payload_offsets(system: System) -> Array:
    """For each body, how far its payloads shift its centre of mass, in world axes."""
    w = system.w
    shifts = np.subtract(w.p_BBcm, w.p_BBo).reshape(-1, 3, 1)
    return (np.asarray(w.R_WB).reshape(-1, 3, 3)[: w.body_count] @ shifts)[:, :, 0]


def mass_matrix(system: System, motions: Array) -> Array:
    """Of bodies, rotors and vibrations, in the coordinates whose rates are the columns of `motions`."""
    w, twists = system.w, body_twists(system, motions)
    momenta = np.empty_like(twists)
    momenta[:, ANGULAR] = np.reshape(w.I_BBcm_W, (-1, 3, 3)) @ twists[:, ANGULAR]
    momenta[:, LINEAR] = np.reshape(w.mass, (-1, 1, 1)) * twists[:, LINEAR]
    rotors = motions.T @ (np.reshape(w.rotor_inertia, (-1, 1)) * motions)
    masses = np.tensordot(twists, momenta, axes=((0, 1), (0, 1))) + rotors
    for part, freedoms in enumerate(system.elastic_freedoms.values()):
        rates, (first, end) = motions[freedoms], w.part_coordinates[part : part + 2]
        elastic = np.reshape(w.elastic_mass[w.part_pairs[part] : w.part_pairs[part + 1]], (end - first, -1))
        coupling = rates.T @ np.reshape(w.spin_coupling[3 * first : 3 * end], (-1, 3))
        coupling = coupling @ twists[w.part_body[part], ANGULAR]
        masses += rates.T @ elastic @ rates + coupling + coupling.T
    return masses


def independent_motions(system: System) -> tuple[list[int], Array]:
    """The independent freedoms, and for a unit rate of each a column of the rates of all freedoms.

    These columns span the motions that the loops allow while the held freedoms stand still.
    """
    w, freedoms = system.w, list[int]()
    rows = np.zeros((sum(w.independent_count[: w.cluster_count]), w.freedom_count))
    for cluster in range(w.cluster_count):
        if count := int(w.independent_count[cluster]):
            first, end = w.cluster_freedoms[cluster : cluster + 2]
            basis = w.basis[basis_offset(w, cluster, 0) + first : basis_offset(w, cluster, count) + first]
            rows[len(freedoms) : len(freedoms) + count, first:end] = np.reshape(basis, (count, -1))
            freedoms += map(int, w.independent[first : first + count])
    return freedoms, rows.T


def body_transforms(system: System) -> Transform:
    """Place the bodies at the present coordinates. Returns each one's move from its pose in the model."""
    w = system.w
    for cluster in range(w.cluster_count):
        place_cluster(w, cluster, w.q)
    transforms, middle = identities(w.body_count), np.array(w.middle)
    R_WB = transforms[:, :3, :3] = np.reshape(w.R_WB, (-1, 3, 3))[: w.body_count]
    transforms[:, :3, 3] = np.reshape(w.p_WB, (-1, 3))[: w.body_count] + middle - R_WB @ middle
    return transforms


class JointGeometry:
    """The joints' centres and motion subspaces at one pose. Points are measured from `origin`."""

    def __init__(self, system: System) -> None:
        w = system.w
        find_joint_centres(w)
        self.origin, self.centres = np.array(w.middle), np.reshape(w.p_WJ, (-1, 3))
        self.centres_of_mass = {
            name: np.array(point_in_world(w, body, vec_at(w.p_BBcm, body)))
            for name, body in system.topology.bodies.items()
        }
        self._link_origins = np.reshape(w.p_WC, (-1, 3))[np.array(w.link_cluster, dtype=int)]
        self._twists = np.reshape(w.freedom_twist, (-1, 6)) * system.freedom_scales[:, None]

    def twists(self, link: Link, point: Array, length: float) -> Array:
        """A column for each scaled freedom of a link: its turn, and its velocity at a point over a length."""
        twists = self._twists[list(link.freedoms.values())].T
        arm = point - self._link_origins[link.index]
        return np.concatenate(
            [twists[ANGULAR], (twists[LINEAR] - cross_matrix(arm) @ twists[ANGULAR]) / length]
        )
