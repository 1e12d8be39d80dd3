"""Kutzbach's count in the plane, for a mechanism that is planar."""

from __future__ import annotations

import numpy as np

from ...spatial import Array
from ...spatial.planes import IN_PLANE, best_normal, out_of_plane
from ...spatial.twists import ANGULAR, LINEAR
from ...spatial.vectors import unit
from .motion_space import MotionSpace

# Looser joints, such as gear meshes, are planar pairs if the others keep the parts in the plane.
MOST_LOWER_PAIR = 3


def planar_count(space: MotionSpace) -> int | None:
    """None unless every lower pair, and every motion, keeps to parallel planes."""
    links = space.topology.links
    twists = {
        link: space.geometry.twists(link, space.geometry.centres[link.index], 1.0)
        for link in links
        if link.freedoms
    }
    lower = [own for link, own in twists.items() if len(link.freedoms) <= MOST_LOWER_PAIR]
    if not lower or not all(link.element for link in links):
        return None
    normal = _normal(np.hstack(lower))
    count = 3 * len(space.model.bodies) - 3 * len(links)
    for link, own in twists.items():
        scaled = own.T / np.repeat([1.0, space.length], 3)
        sizes = np.linalg.norm(scaled, axis=1)
        scaled /= sizes[:, None]
        out = np.transpose([out_of_plane(normal, twist[ANGULAR], twist[LINEAR]) for twist in scaled])
        if len(link.freedoms) <= MOST_LOWER_PAIR:
            if np.abs(out).max() > IN_PLANE:
                return None
            count += len(link.freedoms)
        else:
            block = space.block_of(link)
            rates = block.rates[block.rows(link)] * sizes[:, None]
            if (np.abs(out @ rates) > IN_PLANE * np.abs(rates).sum(axis=0)).any():
                return None
            count += len(link.freedoms) - int(np.sum(np.linalg.svd(out, compute_uv=False) > IN_PLANE))
    return count


def _normal(twists: Array) -> Array:
    """The axis of the columns that turn, or else the normal of the slides."""
    spins = twists[ANGULAR].T
    return best_normal(angular=spins) if spins.any() else best_normal(linear=unit(twists[LINEAR].T))
