"""Idle spins: parts that can spin about an axis while all else stays still, to no purpose."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.layout.tree_arrays import SMALLEST_LOOP
from ...engine.topology import Link, component_leaders
from ...model import Spherical
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...spatial import Array
from .motion_space import MotionSpace

# Axes that miss each other by less than this share of the part's size are one.
COAXIAL = 1e-5
# A centre of mass further from the axis than this share of the part's size makes it swing, as a door does.
OFF_AXIS = 0.1


@dataclass(eq=False)
class Spin:
    parts: list[str]  # the first is the nearest to the ground
    axis: Array
    links: list[Link]  # the joints that it turns in


def find_spins(space: MotionSpace, driven: set[int]) -> list[Spin]:
    """All idle spins. One that would move a driven freedom has a purpose, and is left out."""
    links = [link for link in space.topology.links if link.element]
    joints = [link for link in links if isinstance(link.element, Joint)]
    rates = {link: space.block_of(link).rates[space.block_of(link).rows(link)] for link in joints}
    rigid = _leaders(space, (link for link in joints if not rates[link].any()))
    aligned = _leaders(space, (link for link in joints if not _turns(space, link, rates[link])))
    groups, borders = defaultdict(list), defaultdict(list)
    for name, leader in aligned.items():
        groups[leader].append(name)
    for link in links:
        first, second = aligned[link.first], aligned[link.second]
        if first != second:
            borders[first].append((link, link.second))
            borders[second].append((link, link.first))
    spins = []
    for leader, parts in groups.items():
        held_by = [(link, other) for link, other in borders[leader] if isinstance(link.element, Joint)]
        # What turns in bearings of one body only is a wheel, a shaft or a pendulum.
        is_between = len({rigid[other] for _, other in held_by}) > 1 or _are_ball_ends(
            space, [link for link, _ in held_by]
        )
        if leader != GROUND and is_between:
            border = [link for link, _ in borders[leader]]
            spins += [Spin(parts, axis, border) for axis in _axes(space, parts, border, driven)]
    return spins


def _are_ball_ends(space: MotionSpace, links: list[Link]) -> bool:
    if not links or not all(isinstance(link.element, Spherical) for link in links):
        return False
    spread = np.ptp(space.geometry.centres[[link.index for link in links]], axis=0).max()
    return bool(spread > COAXIAL * SMALLEST_LOOP * space.length)


def _turns(space: MotionSpace, link: Link, rates: Array) -> bool:
    if not rates.any():
        return False
    return bool((space.geometry.twists(link, space.geometry.centres[link.index], 1.0)[:3] @ rates).any())


def _leaders(space: MotionSpace, links: Iterable[Link]) -> dict[str, str]:
    """For each body, the one nearest to the ground of those that the links join it to."""
    return component_leaders(space.topology.bodies, ((link.first, link.second) for link in links))


def _axes(space: MotionSpace, parts: list[str], border: list[Link], driven: set[int]) -> Iterator[Array]:
    """The directions of the axes, near the parts' centre of mass, that all the bordering links turn about."""
    ends = space.geometry.centres[[link.index for link in border]]
    middle = ends.mean(axis=0)
    span = 2 * float(np.linalg.norm(ends - middle, axis=1).max())
    length = max(span, SMALLEST_LOOP * space.length)
    allowed = np.eye(6)
    for link in border:
        free = [k not in driven for k in link.freedoms.values()]
        allowed = _intersection(allowed, space.geometry.twists(link, middle, length)[:, free])
        if not allowed.size:
            return
    directions, sizes, mixes = np.linalg.svd(allowed[:3])
    count = int(np.sum(sizes > COAXIAL))
    if not count:
        return
    turns, slides = directions[:, :count], allowed[3:] @ mixes[count:].T
    velocities = length * allowed[3:] @ mixes[:count].T / sizes[:count]

    bodies = [space.model.body(name) for name in parts]
    mass, reach = sum(body.mass for body in bodies), math.inf
    if mass:
        com = sum(body.mass * space.geometry.centres_of_mass[body.name] for body in bodies) / mass
        velocities += np.cross(turns.T, com - middle).T
        gyration = math.sqrt(sum(np.trace(body.inertia) for body in bodies) / mass)
        is_rod = _are_ball_ends(space, border)
        reach = max(OFF_AXIS * (span if is_rod else max(span, gyration)), COAXIAL * length)
    velocities -= slides @ (slides.T @ velocities)
    for mix in np.linalg.svd(velocities)[2]:
        axis, velocity = turns @ mix, velocities @ mix
        if np.linalg.norm(velocity) <= reach and abs(axis @ velocity) <= COAXIAL * length:
            yield axis


def _intersection(basis: Array, twists: Array) -> Array:
    """An orthonormal basis of the twists that are in both spans; the first is given by one."""
    if twists.size:
        span = np.linalg.qr(twists)[0]
        _, sizes, mixes = np.linalg.svd(basis - span @ (span.T @ basis))
        return basis @ mixes[sizes < COAXIAL].T
    return twists
