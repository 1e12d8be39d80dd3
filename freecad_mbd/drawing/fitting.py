"""Closes all the links of a drawing, and finds what stands in the way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import quoted
from .closing import along_tree, closed, closed_from
from .graph import Graph
from .links import Link
from .misfits import Repairs, mend
from .network import Network
from .repairs import Misfit, gap_text
from .rigid import Array, identities, inverse, length
from .rounding import is_nearly_mobile, trued_up

# Corrections of geometry below this share of a part's size, or in rad, are not worth a warning.
NOISE = 1e-6


@dataclass
class Fit:
    links: list[Link]  # as drawn, but with stored and offered repairs and corrected frames
    poses: Array  # each body's displacement from the drawn pose
    misfits: list[Misfit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def fit(links: Sequence[Link], body_count: int, repairs: Repairs) -> Fit:
    """The smallest move that closes the links, once the repair offered for each misfit is made."""
    result = Fit([repairs.freed(link) for link in links], identities(body_count))
    firm = [index for index, link in enumerate(links) if not repairs.is_loose(link)]
    whole = Network([result.links[index] for index in firm], with_ground=True)
    result.poses[whole.bodies] = closed(whole, persist=False)
    is_closed = np.zeros(len(links), dtype=bool)
    is_closed[firm] = whole.link_errors(result.poses[whole.bodies]) <= whole.exact

    relative: dict[int, Array] = {}
    for block in Graph([link.ends for link in links]).blocks():
        if len(block) == 1 and not repairs.is_loose(links[block[0]]):
            continue
        if is_closed[block].all():
            network = Network([result.links[index] for index in block])
            if not is_nearly_mobile(network, result.poses[network.bodies]):
                continue
        relative |= _fit_block(block, [links[index] for index in block], repairs, result)
    if relative or not is_closed.all():
        _close_again(result, relative)
    return result


def _fit_block(block: list[int], links: list[Link], repairs: Repairs, result: Fit) -> dict[int, Array]:
    """Make one block fit to close, and return the relative pose of each link when it is closed."""
    attempt, misfits = mend(links, repairs)
    network, poses, fitted = attempt.network, attempt.poses, attempt.network.links
    result.misfits += misfits
    if network.worst(poses) > network.exact or is_nearly_mobile(network, poses):
        fitted, poses = trued_up(network, poses)
        result.warnings += _rounding_warnings(network, fitted)
    relative = {}
    for index, link, moves in zip(block, fitted, poses[network.ends], strict=True):
        result.links[index] = link
        relative[index] = link.moved(moves).relative
    return relative


def _close_again(result: Fit, relative: dict[int, Array]) -> None:
    """Close the whole, now that each block can."""
    whole = Network(result.links, with_ground=True)
    poses = closed_from(whole, whole.drawn())
    if whole.worst(poses) > whole.exact:
        # Not the smallest move, but a sure one: each block as it closed by itself.
        earlier = whole.placed(result.poses[whole.bodies])
        is_closed = whole.link_errors(result.poses[whole.bodies]) <= whole.exact
        known = {index: link.relative for index, link in enumerate(earlier) if is_closed[index]}
        poses = min(poses, closed_from(whole, along_tree(whole, known | relative)), key=whole.worst)
    result.poses[whole.bodies] = poses


def _rounding_warnings(network: Network, fitted: Sequence[Link]) -> list[str]:
    changes = inverse(network.frames) @ np.array([link.frames for link in fitted])
    distances = length(changes[..., :3, 3]).max(axis=1)
    angles = length(changes[..., [2, 0, 1], [1, 2, 0]]).max(axis=1)
    distances, angles = distances * (distances > NOISE * network.size), angles * (angles > NOISE)
    names = [link.name for link, *sizes in zip(fitted, distances, angles, strict=True) if any(sizes)]
    if not names:
        return []
    return [
        f"A loop does not fit exactly, as if its dimensions were rounded. The frames of {quoted(names)} "
        f"were corrected by up to {gap_text(distances.max(), angles.max())}."
    ]
