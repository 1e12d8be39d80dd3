"""Kutzbach's count in the plane, for a mechanism that is planar."""

from __future__ import annotations

import numpy as np

from ...spatial.vectors import cross_matrix
from .motion_space import Array, Linkage

IN_PLANE = 1e-5
# Looser joints, such as gear meshes, are planar pairs if the others keep the parts in the plane.
MOST_LOWER_PAIR = 3


def planar_count(linkage: Linkage) -> int | None:
    """None unless every lower pair, and every motion, keeps to parallel planes."""
    links = linkage.topology.links
    twists = {link: linkage.twists(link, linkage.centres[link.index], 1.0) for link in links if link.freedoms}
    lower = [own for link, own in twists.items() if len(link.freedoms) <= MOST_LOWER_PAIR]
    if not lower or not all(link.element for link in links):
        return None
    normal = _normal(np.hstack(lower))
    leaving = np.zeros((4, 6))  # what takes a twist out of the plane
    leaving[:3, :3], leaving[3, 3:] = cross_matrix(normal), normal / linkage.w.length
    count = 3 * len(linkage.model.bodies) - 3 * len(links)
    for link, own in twists.items():
        sizes = np.hypot(np.linalg.norm(own[:3], axis=0), np.linalg.norm(own[3:], axis=0) / linkage.w.length)
        out = leaving @ own / sizes
        if len(link.freedoms) <= MOST_LOWER_PAIR:
            if np.abs(out).max() > IN_PLANE:
                return None
            count += len(link.freedoms)
        else:
            piece = linkage.piece_of(link)
            rates = piece.rates[piece.rows(link)] * sizes[:, None]
            if (np.abs(out @ rates) > IN_PLANE * np.abs(rates).sum(axis=0)).any():
                return None
            count += len(link.freedoms) - int(np.sum(np.linalg.svd(out, compute_uv=False) > IN_PLANE))
    return count


def _normal(twists: Array) -> Array:
    turns = np.linalg.norm(twists[:3], axis=0)
    if turns.max() > 0:
        return twists[:3, turns.argmax()] / turns.max()
    slides = twists[3:] / np.linalg.norm(twists[3:], axis=0)
    return np.linalg.eigh(slides @ slides.T)[1][:, 0]
