"""The shortest loops of a mechanism: those that a person would point to, and the cheapest to solve."""

from __future__ import annotations

from collections import defaultdict, deque

from ...engine.topology import Cluster, Link

Step = tuple[Link, float]  # with +1 where the link is followed from its near end to its far end
Neighbours = dict[str, list[tuple[str, Step]]]


def shorten_loops(cluster: Cluster) -> None:
    """Let each loop return through the closing links of earlier ones, where that is shorter than the tree."""
    if len(cluster.loops) < 2:
        return
    neighbours: Neighbours = defaultdict(list)

    def add(link: Link) -> None:
        neighbours[link.near].append((link.far, (link, 1.0)))
        neighbours[link.far].append((link.near, (link, -1.0)))

    for link in cluster.tree:
        add(link)
    for loop in cluster.loops:
        way_back = _shortest_path(neighbours, loop.closing.far, loop.closing.near)
        if len(way_back) + 1 < len(loop.members):
            loop.members = [(loop.closing, 1.0), *way_back]
        add(loop.closing)


def _shortest_path(neighbours: Neighbours, start: str, goal: str) -> list[Step]:
    """Breadth first. scipy's routines merge parallel joints, and take longer to import than a run takes."""
    came_from: dict[str, tuple[str, Step]] = {}
    queue = deque([start])
    while goal not in came_from:
        body = queue.popleft()
        for other, step in neighbours[body]:
            if other != start and other not in came_from:
                came_from[other] = body, step
                queue.append(other)
    path = []
    while goal != start:
        goal, step = came_from[goal]
        path.append(step)
    return path[::-1]
