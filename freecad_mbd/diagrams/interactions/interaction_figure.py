"""The drawing of a diagram of interactions."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ...model.parameters import GROUND
from ...render.label_placement import LabelLayout, half_size, points_along, write_label
from ...render.svg_canvas import FONT, SMALL, Canvas, on_circle, perpendicular, shortened, text_width
from ...spatial import Array, Indices
from ...spatial.vectors import norm, unit

STYLES = {
    "joint": ("joint", ""),
    "link": ("joint", "10 5"),
    "contact": ("contact", ""),
    "drive": ("drive", ""),
    "force": ("applied", "2 5"),
}
COINCIDENT = 1e-9  # in edge lengths: keeps nodes that meet from dividing by zero
LONGEST_ROW = 5  # edges
BADGE = 9.5  # px: the radius of the circle that holds an edge's count
SHARES = np.array([0.5, 0.44, 0.56, 0.38, 0.62, 0.32, 0.68])  # of an edge's length, where its badge may sit


class Edge(NamedTuple):
    """`kind` is joint, contact, drive, link or force. `label` says what it is, and `names` its unknowns."""

    name: str
    kind: str
    bodies: tuple[str, str]
    unknowns: int
    label: str
    names: tuple[str, ...] = ()


class Graph(NamedTuple):
    """The bodies, with the ground first, and what acts between them."""

    title: str
    nodes: list[str]
    massless: list[str]
    edges: list[Edge]


def _crossings(places: Array, edges: Indices) -> int:
    start, along = places[edges[:, 0]], places[edges[:, 1]] - places[edges[:, 0]]

    def side(points: Array) -> Array:
        offset = points[None] - start[:, None]
        return along[:, None, 0] * offset[..., 1] - along[:, None, 1] * offset[..., 0]

    straddles = side(start) * side(start + along) < -COINCIDENT
    return int((straddles & straddles.T).sum()) // 2


def _grazes(places: Array, edges: Indices) -> int:
    """How often an edge runs close by a node that is not its own."""
    start, along = places[edges[:, 0]], places[edges[:, 1]] - places[edges[:, 0]]
    offset = places[None] - start[:, None]
    share = np.einsum("enk,ek->en", offset, along) / np.maximum((along**2).sum(1), COINCIDENT)[:, None]
    gap = np.linalg.norm(offset - share[..., None] * along[:, None], axis=2)
    return int(((share > 0.02) & (share < 0.98) & (gap < 0.25)).sum())


def _layout(count: int, edges: Indices) -> Array:
    """Places whose distances follow those in the graph, by stress majorisation from several starts."""
    joined = np.zeros((count, count))
    joined[edges[:, 0], edges[:, 1]] = 1
    degrees = (joined + joined.T).sum(axis=0)
    # The edges of a busy node are longer, which leaves room for their labels.
    busy = np.maximum(degrees[:, None], degrees)
    wanted = shortest_path(joined * np.sqrt(np.maximum(busy / 4, 1.0)), directed=False)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 0.7
    if wanted.max() > LONGEST_ROW:  # distances as of chords, so that a long chain curls up
        radius = wanted.max() / 4.6
        wanted = 2 * radius * np.sin(wanted / (2 * radius))
    weights = (1 - np.eye(count)) / np.maximum(wanted, COINCIDENT) ** 2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    squares = wanted**2 - (wanted**2).mean(axis=0)
    spread = np.linalg.eigh(-(squares - squares.mean(axis=1, keepdims=True)))[1][:, -2:] * wanted.max()
    random, found = np.random.default_rng(0), []
    for attempt in range(12 if count <= 20 else 2):
        places = spread + random.normal(size=(count, 2)) * (2.0 if attempt else 0.05)
        for _ in range(400 if count <= 6 else 80):
            gaps = np.linalg.norm(places[:, None] - places, axis=2)
            pulls = weights * wanted / np.maximum(gaps, COINCIDENT)
            places = inverse @ (np.diag(pulls.sum(axis=1)) - pulls) @ places
        stress = float((weights * (gaps - wanted) ** 2).sum())
        found.append((_crossings(places, edges) + 3 * _grazes(places, edges) + stress, attempt, places))
    return _upright(min(found, key=lambda entry: (round(entry[0], 2), entry[1]))[2])


def _upright(places: Array) -> Array:
    """Turn a layout so that it lies broad, with the ground, its first node, low and to the left."""
    places = places - places.mean(axis=0)
    options = []
    for angle in np.radians(np.arange(0, 360, 1.0)):
        turned = places @ on_circle(np.array([angle, angle + math.pi / 2]))
        options.append((round(np.ptp(turned[:, 1]) - 0.6 * turned[0, 1] * (len(places) > 2), 4), turned))
    places = min(options, key=lambda option: option[0])[1]
    return places * [-1 if places[0, 0] > 0.05 or (places[0, 0] > -0.05 and places[1, 0] > 0) else 1, 1]


def _lines(edge: Edge) -> list[str]:
    return [shortened(edge.name), edge.label]


def _curve(start: Array, end: Array, bow: float) -> Array:
    """A parabola whose middle lies `bow` to the side of the straight line."""
    along, shares = end - start, np.linspace(0, 1, 51)[:, None]
    return start + shares * along + 4 * shares * (1 - shares) * bow * unit(perpendicular(along))


def _curves(edges: list[Edge], places: dict[str, Array]) -> list[Array]:
    """Edges between the same two nodes bow apart, far enough for a label between them."""
    bundles = defaultdict(list)
    for index, edge in enumerate(edges):
        bundles[tuple(sorted(edge.bodies))].append(index)
    curves = {}
    for (first, second), members in bundles.items():
        along = np.abs(unit(places[second] - places[first]))
        halves = np.array([half_size(_lines(edges[index])) for index in members]).max(axis=0)
        apart = 50.0 if len(members) == 2 else 2 * halves @ along[::-1] + 2 * BADGE + 12
        for rank, index in enumerate(members):
            curves[index] = _curve(places[first], places[second], apart * (rank - (len(members) - 1) / 2))
    return [curves[index] for index in range(len(edges))]


def _node_half(name: str, is_massless: bool) -> Array:
    width = max(text_width(shortened(name), FONT + 1, bold=True), text_width("massless", SMALL) * is_massless)
    return np.array([width / 2 + 12, 22.0 if is_massless else 16.0])


def _arrange(
    graph: Graph, places: dict[str, Array], halves: dict[str, Array]
) -> tuple[float, list[Array], list[tuple[Array, Array]]]:
    """How crowded a layout is, its curves, and the places of each edge's badge and label."""
    labelling, curves, crowding = LabelLayout(), _curves(graph.edges, places), 0.0
    for name, place in places.items():
        crowding += 1e3 * float(np.isinf(labelling.cost(place[None], halves[name] + 8)[0]))
        labelling.add_box(place, halves[name] + 4)
    badges = []
    for index, curve in enumerate(curves):
        others = [
            points_along(other, 8.0) for i, other in enumerate(curves) if i != index and len(curves) < 60
        ]
        spots = curve[np.rint(50 * SHARES).astype(int)]
        costs = labelling.cost(spots, np.full(2, BADGE))
        if others:
            costs += np.linalg.norm(spots[:, None] - np.vstack(others), axis=2).min(axis=1) < 2.5 * BADGE
        badges.append(spots[costs.argmin()])
        crowding += 1e3 * float(np.isinf(costs.min()))
        labelling.add_box(badges[-1], np.full(2, BADGE - 3))
    for curve in curves:
        labelling.add_marks(points_along(curve), 20.0)
    middle, labels = np.mean(list(places.values()), axis=0), []
    for edge, curve, badge in zip(graph.edges, curves, badges, strict=True):
        bow = curve[25] - (curve[0] + curve[-1]) / 2
        half, outwards = half_size(_lines(edge)), unit(bow if norm(bow) > 1 else badge - middle + (0, -1))
        centre, gap = labelling.place(badge, half + BADGE / 2, outwards)
        crowding += max(gap - 25, 0.0)
        labels.append(centre)
    return crowding, curves, list(zip(badges, labels, strict=True))


def draw_graph(
    graph: Graph, theme: str, background: bool, caption: Sequence[str], marked: Collection[str] = ()
) -> str:
    """With `marked` bodies, the edges that a cut round them does not cross are faint."""
    canvas, index = Canvas(theme), {name: i for i, name in enumerate(graph.nodes)}
    adjacent = sorted({tuple(sorted(index[body] for body in edge.bodies)) for edge in graph.edges})
    layout = _layout(len(index), np.array(adjacent, dtype=int).reshape(-1, 2))
    halves = {name: _node_half(name, name in graph.massless) for name in graph.nodes}
    attempts = []
    for spacing in (175.0, 210.0, 260.0, 330.0, 420.0)[len(index) > 20 :]:
        places = dict(zip(graph.nodes, layout * spacing * (1.25, 1.0), strict=True))
        attempts.append((*_arrange(graph, places, halves), places))
        if not attempts[-1][0] or len(index) > 60:
            break
    _, curves, spots, places = min(attempts, key=lambda attempt: attempt[0])

    colours = []
    for edge, curve in zip(graph.edges, curves, strict=True):
        is_cut = not marked or (edge.bodies[0] in marked) != (edge.bodies[1] in marked)
        colours.append(STYLES[edge.kind][0] if is_cut else "faint")
        canvas.line(curve[::2], colours[-1], 2.0 if is_cut else 1.0, STYLES[edge.kind][1])
    for name, place in places.items():
        _draw_node(canvas, name, place, halves[name], name in graph.massless, name in marked)
    for edge, colour, (badge, label) in zip(graph.edges, colours, spots, strict=True):
        half = half_size(_lines(edge))
        if norm((edge_point := np.clip(badge, label - half, label + half)) - badge) > 34:
            canvas.line([badge, edge_point], colour, 0.6)
        canvas.circle(badge, BADGE, colour, "paper", 1.5)
        canvas.text(badge, str(edge.unknowns), colour, 12, bold=True)
        write_label(canvas, label, _lines(edge), colour)
    canvas.caption(caption, gap=16)
    return canvas.svg(graph.title, background)


def _draw_node(
    canvas: Canvas, name: str, place: Array, half: Array, is_massless: bool, is_marked: bool
) -> None:
    fill = "marked" if is_marked else "paper" if is_massless or name == GROUND else "fill"
    canvas.box(place, half, "ink", fill, 0 if name == GROUND else 10, "4 4" * is_massless)
    canvas.text(place - (0, 7 * is_massless), shortened(name), "ink", FONT + 1, bold=True)
    if is_massless:
        canvas.text(place + np.array([0, 10]), "massless", "faint", SMALL)
    if name == GROUND:
        feet = place + np.array([(x, half[1]) for x in np.arange(6 - half[0], half[0] + 1, 7)])
        canvas.shape([[foot, foot + np.array([-6, 6])] for foot in feet], "ink")
