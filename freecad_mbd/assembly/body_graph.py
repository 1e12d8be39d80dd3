"""Loops in the graph of bodies. Edges are pairs of bodies, and are referred to by their index."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

Edge = tuple[int, int]


class Graph:
    def __init__(self, edges: Sequence[Edge]) -> None:
        self.edges = edges
        self.neighbours: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for index, (first, second) in enumerate(edges):
            self.neighbours[first].append((index, second))
            self.neighbours[second].append((index, first))

    def walk(self, root: int, without: int = -1) -> Iterator[tuple[int, int, int]]:
        """Parent, edge and child of a breadth-first tree."""
        seen, queue = {root}, deque([root])
        while queue:
            parent = queue.popleft()
            for edge, child in self.neighbours[parent]:
                if child not in seen and edge != without:
                    seen.add(child)
                    queue.append(child)
                    yield parent, edge, child

    def forest(self) -> Iterator[tuple[int, int, int]]:
        """`walk` over every connected piece, each from its lowest body."""
        seen = set()
        for root in sorted(self.neighbours):
            if root not in seen:
                for step in self.walk(root):
                    seen.add(step[2])
                    yield step

    def shortest_loop(self, edge: int) -> list[int]:
        """The edges of the shortest loop through an edge, in their order round it; empty if there is none."""
        start, end = self.edges[edge]
        reached = {}
        for parent, through, child in self.walk(start, without=edge):
            reached[child] = parent, through
            if child == end:
                loop = [edge]
                while child != start:
                    child, through = reached[child]
                    loop.append(through)
                return loop
        return []

    def blocks(self) -> list[list[int]]:
        """The biconnected components: sets of edges that close, or fail to, regardless of all others."""
        blocks = []
        depth: dict[int, int] = {}
        lowest: dict[int, int] = {}
        pending: list[int] = []
        for root in list(self.neighbours):
            if root in depth:
                continue
            depth[root] = lowest[root] = 0
            path = [(root, -1, 0, iter(self.neighbours[root]))]
            while path:
                body, entry, mark, remaining = path[-1]
                for edge, other in remaining:
                    if other not in depth:
                        depth[other] = lowest[other] = len(path)
                        path.append((other, edge, len(pending), iter(self.neighbours[other])))
                        pending.append(edge)
                        break
                    if edge != entry and depth[other] < depth[body]:
                        lowest[body] = min(lowest[body], depth[other])
                        pending.append(edge)
                else:
                    path.pop()
                    if path:
                        parent = path[-1][0]
                        lowest[parent] = min(lowest[parent], lowest[body])
                        if lowest[body] >= depth[parent]:
                            blocks.append(sorted(pending[mark:]))
                            del pending[mark:]
        return sorted(blocks)
