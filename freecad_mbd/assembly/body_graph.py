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

    def breadth_first(self, root: int, without: int = -1) -> Iterator[tuple[int, int, int]]:
        """(parent, edge, child) for each edge of a breadth-first tree that avoids the edge `without`."""
        seen, queue = {root}, deque([root])
        while queue:
            parent = queue.popleft()
            for edge, child in self.neighbours[parent]:
                if child not in seen and edge != without:
                    seen.add(child)
                    queue.append(child)
                    yield parent, edge, child

    def forest(self) -> Iterator[tuple[int, int, int]]:
        """`breadth_first` over every connected component, each from its lowest body."""
        seen = set()
        for root in sorted(self.neighbours):
            if root not in seen:
                for step in self.breadth_first(root):
                    seen.add(step[2])
                    yield step

    def shortest_loop(self, edge: int) -> list[int]:
        """The edges of the shortest loop through an edge, in their order round it; empty if there is none."""
        start, end = self.edges[edge]
        reached = {}
        for parent, through, child in self.breadth_first(start, without=edge):
            reached[child] = parent, through
            if child == end:
                loop = [edge]
                while child != start:
                    child, through = reached[child]
                    loop.append(through)
                return loop
        return []

    def blocks(self) -> list[list[int]]:
        """The biconnected components, by Hopcroft and Tarjan: each closes, or fails to, by itself."""
        blocks = []
        depth: dict[int, int] = {}
        lowpoint: dict[int, int] = {}
        pending: list[int] = []
        for root in list(self.neighbours):
            if root in depth:
                continue
            depth[root] = lowpoint[root] = 0
            path = [(root, -1, 0, iter(self.neighbours[root]))]
            while path:
                body, entry, mark, remaining = path[-1]
                for edge, other in remaining:
                    if other not in depth:
                        depth[other] = lowpoint[other] = len(path)
                        path.append((other, edge, len(pending), iter(self.neighbours[other])))
                        pending.append(edge)
                        break
                    if edge != entry and depth[other] < depth[body]:
                        lowpoint[body] = min(lowpoint[body], depth[other])
                        pending.append(edge)
                else:
                    path.pop()
                    if path:
                        parent = path[-1][0]
                        lowpoint[parent] = min(lowpoint[parent], lowpoint[body])
                        if lowpoint[body] >= depth[parent]:
                            blocks.append(sorted(pending[mark:]))
                            del pending[mark:]
        return sorted(blocks)
