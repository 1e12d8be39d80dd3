"""Closes all the links of a drawing, and finds what stands in the way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..spatial import Array
from ..spatial.transforms import identities, inverse, rotation_vector
from ..spatial.vectors import norms
from .body_graph import Graph
from .constraint_equations import Network
from .constraints import Link
from .gauss_newton import along_tree, closed, closed_from, shortened, went_far
from .misalignment import mend
from .overconstrained_loops import is_nearly_mobile, trued_up
from .repairs import Misfit, Repairs

# Corrections of geometry below this share of a part's size, or in rad, are not worth a warning.
NOISE = 1e-6


@dataclass
class Fit:
    links: list[Link]  # as drawn, but with stored and offered repairs and corrected frames
    poses: Array  # each body's displacement from the drawn pose
    misfits: list[Misfit] = field(default_factory=list)
    # How far the frames of a link were corrected for rounding, in m and rad, by its name.
    corrections: dict[str, tuple[float, float]] = field(default_factory=dict)
    left_open: list[str] = field(default_factory=list)  # links that the search failed to close


def fit(links: Sequence[Link], body_count: int, repairs: Repairs) -> Fit:
    """The smallest move that closes the links, once the repair offered for each misfit is made."""
    result = Fit([repairs.freed(link) for link in links], identities(body_count))
    firm = [index for index, link in enumerate(links) if not repairs.is_loose(link)]
    whole = Network([result.links[index] for index in firm], with_ground=True)
    result.poses[whole.bodies] = closed(whole, persist=False)
    is_closed = np.zeros(len(links), dtype=bool)
    is_closed[firm] = whole.link_errors(result.poses[whole.bodies]) <= whole.exact

    any_moved = abs(whole.travel(result.poses[whole.bodies])).max(initial=0) > whole.rounding
    relative: dict[int, Array] = {}
    for block in Graph([link.ends for link in links]).blocks():
        if len(block) == 1 and not repairs.is_loose(links[block[0]]):
            continue
        if is_closed[block].all():
            network = Network([result.links[index] for index in block])
            poses = result.poses[network.bodies]
            if not is_nearly_mobile(network, poses) and not (any_moved and went_far(network, poses)):
                continue
        relative |= _fit_block(block, [links[index] for index in block], repairs, result)
    if relative or not is_closed.all():
        whole = Network(result.links, with_ground=True)
        result.poses[whole.bodies] = _closed_again(whole, result.poses[whole.bodies], relative)
    result.poses[whole.bodies] = shortened(whole, result.poses[whole.bodies])
    errors = whole.link_errors(result.poses[whole.bodies])
    result.left_open = [whole.links[index].name for index in np.nonzero(errors > 10 * whole.rounding)[0]]
    return result


def _fit_block(block: list[int], links: list[Link], repairs: Repairs, result: Fit) -> dict[int, Array]:
    """Make one block fit to close, and return the relative pose of each link when it is closed."""
    attempt, misfits = mend(links, repairs)
    network, poses, fitted = attempt.network, attempt.poses, attempt.network.links
    result.misfits += misfits
    if network.worst(poses) > network.exact or is_nearly_mobile(network, poses):
        fitted, poses = trued_up(network, poses)
        result.corrections |= _corrections(network, fitted)
    relative = {}
    for index, link, moves in zip(block, fitted, poses[network.ends], strict=True):
        result.links[index] = link
        relative[index] = link.moved(moves).relative
    return relative


def _closed_again(whole: Network, earlier: Array, relative: dict[int, Array]) -> Array:
    """The closed pose of the whole, now that each block can close."""
    poses = closed_from(whole, whole.drawn())
    if whole.worst(poses) <= whole.exact:
        return poses
    # A longer way, but a sure one: each block as it closed by itself.
    is_closed = whole.link_errors(earlier) <= whole.exact
    known = {index: link.relative for index, link in enumerate(whole.placed(earlier)) if is_closed[index]}
    return min(poses, closed_from(whole, along_tree(whole, known | relative)), key=whole.worst)


def _corrections(network: Network, fitted: Sequence[Link]) -> dict[str, tuple[float, float]]:
    changes = inverse(network.frames) @ np.array([link.frames for link in fitted])
    distances = norms(changes[..., :3, 3]).max(axis=1)
    angles = norms(rotation_vector(changes)).max(axis=1)
    distances, angles = distances * (distances > NOISE * network.size), angles * (angles > NOISE)
    return {link.name: (d, a) for link, d, a in zip(fitted, distances, angles, strict=True) if d or a}
