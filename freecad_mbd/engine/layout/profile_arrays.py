"""Profile contacts as the flat arrays of broad_phase.py."""

from __future__ import annotations

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...kernels import codes
from ...kernels.collision.narrow_phase import FLUSH_EXTENSION
from ...model import Arc, Model, ProfileContact
from ...model.contacts import Pair
from ...model.parameters import GROUND
from ...model.profile_contact import Level
from ...spatial import Vec
from ...spatial.vec3 import ZERO, minus, normals
from ..topology import Topology
from .allocation import Fields
from .follower_guides import guide_freedom
from .outline_arrays import Edge, Piece, Plane, edges_of, loops_of, support_points
from .span_arrays import add_span

# As fractions of the smaller outline's size: how far one of two opposed walls may overlap, the gap that
# counts as drawn
# touching, and how far an edge extends past its end.
PENETRATION = 1e-4
FIT_TOLERANCE = 1e-6
SLOP = 2e-9
# Searches look this fraction of the finest outline's features ahead.
MARGIN = 0.2
SENSORS = ("gap_sensor", "end_sensor")
FEWEST_PAIRS, MOST_PAIRS = 12, 96
MIN_MARGIN = 1e-3  # as a fraction of the size, so that tiny features do not make searches endless
SPREAD_MARGIN = 1e-3  # rad; added to each cone of normals, so that parallel edges are never culled


class Outlines(NamedTuple):
    plane: Plane
    sides: tuple[list[Edge], ...]
    size: float
    reach: float
    pair_count: int  # how many places can touch at once


@lru_cache(maxsize=16)
def _outlines(level: Level, axis: Vec, hollows: tuple[bool, bool]) -> Outlines:
    x, y = map(np.array, normals(axis))
    smallest = min((curve for side in level.sides for curve in side), key=lambda curve: curve.size)
    middle = smallest.points(1).mean(axis=0)
    plane = Plane(middle + (level.height - middle @ axis) * np.array(axis), x + 1j * y)
    loops = [loops_of(curves, plane, hollow) for curves, hollow in zip(level.sides, hollows, strict=True)]
    size = min(max(curve.size for curve in side) for side in level.sides)
    reach = max(MARGIN * min(loop.fineness for side in loops for loop in side), MIN_MARGIN * size)
    sides = [[edge for loop in side for edge in edges_of(loop, plane, reach, size)] for side in loops]
    # Teeth inside a ring can all touch at once.
    is_ring = any(loop.is_hole for side in loops for loop in side)
    edge_count = min(sum(bool(edge.traces) for edge in side) for side in sides)
    count = max(*map(len, loops), edge_count // (2 if is_ring else 16))
    for own, other in (sides, sides[::-1]):
        radii = np.array([edge.radius for edge in other if edge.radius > 0])
        for edge in [edge for edge in own if edge.radius < 0]:
            if (abs(radii + edge.radius) < 4 * PENETRATION * size - 0.01 * edge.radius).any():
                own.extend(support_points(edge, reach))
    return Outlines(plane, tuple(sides), size, reach, min(FEWEST_PAIRS - 1 + count, MOST_PAIRS))


def outlines_of(contact: ProfileContact) -> list[Outlines]:
    return [_outlines(level, contact.axis, (contact.hollow, contact.hollow2)) for level in contact.levels]


def profile_pairs(contact: ProfileContact) -> list[Pair]:
    kinds = (kind for level in outlines_of(contact) for kind in ["profile"] * level.pair_count + [*SENSORS])
    return [Pair(kind, ZERO, 0.0, ZERO) for kind in kinds]  # type: ignore[arg-type]


def _flat(z: complex) -> tuple[float, float]:
    return z.real, z.imag


def _add_edge(f: Fields, structure: Fields, edge: Edge, side: int, slop: float) -> list[Piece]:
    """Returns its pieces, grown by its overruns."""
    before, after = edge.overrun[::-1] if edge.radius < 0 else edge.overrun  # a hollow's normal turns back
    is_convex_round = edge.kind == codes.ROUND and edge.radius >= 0
    f["edge_kind"].append(edge.kind)
    f["edge_side"].append(side)
    f["edge_is_wall"].append(edge.is_wall)
    f["edge_origin"] += _flat(edge.origin)
    f["edge_normal"] += _flat(edge.normal)
    f["edge_radius"].append(edge.radius)
    f["edge_scale"].append(edge.scale)
    f["edge_socket"].append(edge.socket)
    f["edge_range"] += edge.limits[0] - before - slop, edge.limits[1] + after + slop
    f["edge_neighbours"] += edge.neighbours if is_convex_round else (math.inf, math.inf)
    grown, last_span, index = [], None, -1
    for i, piece in enumerate(edge.pieces):
        if piece.span is not None and piece.span is not last_span:
            last_span, index = piece.span, add_span(structure, piece.span)
        more = max(before * (i == 0), after * (i == len(edge.pieces) - 1))
        extension = FLUSH_EXTENSION * is_convex_round
        f["piece_edge"].append(len(f["edge_kind"]) - 1)
        f["piece_span"].append(index)
        f["piece_range"] += piece.places
        f["piece_parameters"] += piece.parameters
        f["piece_normal"] += _flat(piece.normal)
        f["piece_spread"].append(piece.spread + extension + 2 * more * abs(piece.curvature) + SPREAD_MARGIN)
        # The incident edge is a convex ROUND edge if there is one, else a CURVED one, and of two the more
        # convex.
        rank = 2 if is_convex_round else 1 if edge.kind == codes.CURVED else 0
        f["piece_rank"].append(4 * rank + math.atan(piece.curvature * slop / SLOP) + bool(edge.socket))
        grown.append(piece._replace(radius=piece.radius + more + extension * edge.radius))
    f["edge_pieces"].append(len(f["piece_edge"]))
    return grown


def _add_tree(f: Fields, pieces: list[Piece]) -> None:
    """Halve the last pieces in their order, in which neighbours are near. A node's first child follows it."""
    centres, radii = np.array([p.centre for p in pieces]), np.array([p.radius for p in pieces])
    offset = len(f["piece_edge"]) - len(pieces)

    def add(first: int, end: int) -> None:
        node, centre, radius = len(f["node_piece"]), pieces[first].centre, pieces[first].radius
        if end - first > 1:
            points = centres[first:end]
            centre = complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2
            radius = float((abs(points - centre) + radii[first:end]).max())
        f["node_centre"] += _flat(centre)
        f["node_radius"].append(radius)
        f["node_piece"].append(offset + first if end - first == 1 else -1)
        f["node_second"].append(0)
        if end - first > 1:
            add(first, (first + end) // 2)
            f["node_second"][node] = len(f["node_piece"])
            add((first + end) // 2, end)

    add(0, len(pieces))
    f["side_root"].append(len(f["node_piece"]))


def _follower(contact: ProfileContact, topology: Topology) -> tuple[int, int]:
    """The side whose pressure angle is given, and its guide: `body`, unless that is fixed or driven."""
    guides = []
    for body, curves in ((contact.body, contact.profile), (contact.other, contact.profile2)):
        edges = [edge for curve in curves for edge in curve.edges]
        centres = {edge.centre if isinstance(edge, Arc) else None for edge in edges}
        guides.append(guide_freedom(topology, body, centres.pop() if len(centres) == 1 else None))
    link = topology.freedom_links[guides[0]] if guides[0] >= 0 else None
    is_driven = link and any(link.freedoms[name] == guides[0] for name in getattr(link.element, "drives", ()))
    side = int(contact.body == GROUND or (bool(is_driven) and contact.other != GROUND))
    return side, guides[side]


def profile_fields(model: Model, topology: Topology, fields: Fields) -> Fields:
    """`fields` are those of the structure and the sites. Spans are added to them."""
    f: Fields = defaultdict(list, edge_pieces=[0], side_root=[0])
    sensors = (i for i, kind in enumerate(fields.get("pair_kind", ())) if kind == codes.GAP_SENSOR)
    for contact in model.contacts:
        for level in outlines_of(contact) if isinstance(contact, ProfileContact) else ():
            assert isinstance(contact, ProfileContact)
            (origin, axes), sensor, slop = level.plane, next(sensors), SLOP * level.size
            follower, guide = _follower(contact, topology)
            f["level_frame"] += [
                *minus(tuple(origin), fields["middle"]),
                *axes.real,
                *axes.imag,
                *contact.axis,
            ]
            f["level_pairs"] += sensor - level.pair_count, sensor
            f["level_size"].append(level.size)
            f["level_margin"].append(level.reach)
            f["level_penetration"].append(PENETRATION * level.size)
            f["level_fit_tolerance"].append(FIT_TOLERANCE * level.size)
            f["level_slop"].append(slop)
            f["level_restitution"].append(contact.restitution)
            f["level_follower"].append(len(f["side_body"]) + follower)
            f["level_guide"].append(guide)
            for body, edges in zip((contact.body, contact.other), level.sides, strict=True):
                side = len(f["side_body"])
                f["side_body"].append(topology.bodies[body])
                _add_tree(f, [piece for edge in edges for piece in _add_edge(f, fields, edge, side, slop)])
    return dict(f) | {"level_count": len(f["level_size"])}
