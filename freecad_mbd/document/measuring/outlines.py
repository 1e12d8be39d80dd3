"""The geometry of profile contacts, cams and points on curves, traced from two picks."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from ...errors import InputError
from ...model.curves import Arc
from ...model.higher_pairs import Cam
from ...model.profile_contact import SAME_PLANE
from ...spatial import Transform, Vec
from ...spatial.transforms import transform_points
from ...spatial.vec3 import dot, plus
from ...spatial.vectors import as_vec
from ..messages import retitled
from ..parts import Member, Pick, Structure
from ..picks.selection import Picked, resolved
from .contact_plane import SectionPair, find_contact_plane
from .edge_chains import Chain, curve_of
from .outline_sources import OutlineSource, outline_source, wires_of
from .section_polygons import CLOSE, Loop, outermost
from .sections import SAME_HEIGHT

PROFILE, CAM, POINT_ON_CURVE = "profile", "cam", "point_on_curve"
# The parameters that are traced, by type. An `axis` is the normal of the plane.
TRACED = {
    PROFILE: ("profile", "profile2", "hollow", "hollow2", "axis"),
    CAM: ("curve", "curve2", "point", "radius", "axis"),
    POINT_ON_CURVE: ("curve", "point"),
}
_NEGLIGIBLE_OVERLAP = 1e-4  # of the outlines' size; the engine starts cleanly from a smaller overlap


@dataclass(frozen=True, eq=False)
class Tracing:
    """The outlines that two picks give. `values` are parameters of the contact's or joint's record."""

    picks: tuple[Picked, Picked]
    bodies: tuple[str, str]
    values: dict[str, Any]
    warnings: Sequence[str] = ()
    separation: Cam | None = (
        None  # where outlines are drawn inside each other, a pair that has them just touch
    )


def trace(
    kind: str,
    structure: Structure,
    picks: tuple[Picked, Picked],
    likely: Sequence[Vec] = (),
    move_of: Callable[[Member | None], Transform] = lambda _: np.eye(4),
) -> Tracing:
    """`likely` holds directions that the normal may have. `move_of` takes a part from its drawn pose."""
    first, second = (resolved(structure, pick) for pick in picks)
    if first[0].name == second[0].name:
        raise InputError(f"Both picks are on '{first[0].name}'. Pick one on each of two parts.")
    if kind != PROFILE and _is_point(first) and not _is_point(second):
        picks, first, second = (picks[1], picks[0]), second, first
    moves, bodies = [move_of(side[0].member) for side in (first, second)], (first[0].name, second[0].name)
    if kind == POINT_ON_CURVE:
        return Tracing(picks, bodies, _point_on_curve(first, second, *moves))
    carrier, likely = outline_source(first, moves[0]), tuple(likely)
    if kind == PROFILE:
        return Tracing(picks, bodies, *_profiles(carrier, outline_source(second, moves[1]), likely))
    end = second[0].geometry.moved(moves[1])
    centre, is_round = as_vec(end.frame[:3, 3]), len(second) == 1 and end.kind in ("circle", "cylinder")
    if _is_point(second):
        follower = OutlineSource(bodies[1], f"'{bodies[1]}'", tip=centre)
        return Tracing(picks, bodies, *_cam(carrier, follower, likely, end.radius))
    return Tracing(
        picks, bodies, *_cam(carrier, outline_source(second, moves[1]), likely, is_round * end.radius)
    )


def _is_point(picks: list[Pick]) -> bool:
    return len(picks) == 1 and picks[0].geometry.kind in ("point", "sphere")


@lru_cache(maxsize=32)
def _profiles(
    first: OutlineSource, second: OutlineSource, likely: tuple[Vec, ...]
) -> tuple[dict[str, Any], list[str], Cam | None]:
    found = find_contact_plane(first, second, likely)
    levels = sorted(found.levels, key=lambda level: level.height)
    heights = _distinct_heights(levels)
    values: dict[str, Any] = {"axis": found.normal}
    for suffix, source, sections in (
        ("", first, [level.first for level in levels]),
        ("2", second, [level.second for level in levels]),
    ):
        # The model tells holes by how they nest, so either all that are outermost are holes or none is.
        tops = [outermost(loops) for loops in sections]
        is_hollow = all(loop.is_hole for loops in tops for loop in loops)
        curves = []
        for level, height, loops, top in zip(levels, heights, sections, tops, strict=True):
            holes = [] if is_hollow else [loop for loop in top if loop.is_hole]
            rims = _rims(source, found.normal, level, holes)
            curves += [loop.curve(height) for loop in (*rims, *loops)]
        values |= {f"profile{suffix}": tuple(curves), f"hollow{suffix}": is_hollow}
    return values, found.warnings, _separation((first.body, second.body), found.levels[0])


def _distinct_heights(levels: list[SectionPair]) -> list[float]:
    """Their heights, set slightly apart: the model would merge those of a fork and its tongue."""
    points = np.concatenate([loop.points for level in levels for loop in (*level.first, *level.second)])
    step = 10 * SAME_PLANE * float(abs(points - points[0]).max())
    return list(accumulate((level.height for level in levels), lambda last, own: max(own, last + step)))


def _separation(bodies: tuple[str, str], level: SectionPair) -> Cam | None:
    """For outlines that are drawn inside each other, a cam joint that makes them just touch."""
    _, _, near, far = level.nearest
    if max(near.overlap(far), far.overlap(near)) < max(
        2 * CLOSE, _NEGLIGIBLE_OVERLAP * math.sqrt(abs(near.area) + abs(far.area))
    ):
        return None
    with suppress(InputError):
        curve, curve2 = near.curve(level.height), far.curve(level.height)
        point = far.nearest_to(near, level.height)
        pair = Cam("pair", bodies=bodies, axis=near.normal, curve=curve, curve2=curve2, point=point)
        if dot(pair.gap, pair.normal) < 0 and _is_outside(pair, near, far):
            return pair
    return None


def _rims(source: OutlineSource, normal: Vec, level: SectionPair, holes: list[Loop]) -> list[Loop]:
    """The outer loops of the material round some holes."""
    whole = replace(source, blocks=[replace(block, picked=frozenset()) for block in source.blocks])
    rims = [loop for loop in whole.loops(normal, level.cut) if not loop.is_hole] if holes else []
    rims.sort(key=lambda rim: rim.area)
    found = (next((rim for rim in rims if rim.surrounds(hole)), None) for hole in holes)
    return list(filter(None, dict.fromkeys(found)))


@lru_cache(maxsize=32)
def _cam(
    cam: OutlineSource, follower: OutlineSource, likely: tuple[Vec, ...], radius: float
) -> tuple[dict[str, Any], list[str]]:
    """`radius` is that of the follower's ball, or of its round face or edge if one was picked."""
    found = find_contact_plane(cam, follower, likely, may_overlap=True)
    normal, level = found.normal, found.levels[0]
    _, _, track, outline = level.nearest
    values: dict[str, Any] = {
        "axis": normal,
        "curve": track.curve(level.height),
        "curve2": None,
        "radius": 0.0,
    }
    if follower.tip:
        values |= {
            "point": plus(follower.tip, normal, level.height - dot(follower.tip, normal)),
            "radius": radius,
        }
    elif roller := _roller(outline, outline.nearest_to(track, level.height), level.height, radius):
        values |= {"point": roller[0], "radius": roller[1]}
    else:
        values |= {"point": outline.nearest_to(track, level.height), "curve2": outline.curve(level.height)}
    with retitled(f"{Cam.title_of('pair')}: ", ""):
        pair = Cam("pair", bodies=(cam.body, follower.body), **values)
    if not _is_outside(pair, track, outline):
        raise InputError(
            f"{follower.title} is drawn so deep in {cam.title} that it would be seated on the wrong side. "
            "Move it out until it about touches."
        )
    # A pair only ever touches where it is drawn to, so the other faces do not matter.
    return values, found.warnings if track.slopes else []


def _is_outside(pair: Cam, track: Loop, outline: Loop) -> bool:
    """Whether the follower lands outside the cam. The model has only curves, and takes the nearer side."""
    if not (pair.radius or pair.curve2):
        return True
    touch = pair.closest_points.point + 2 * CLOSE * np.array(pair.normal)
    return not track.contains(touch) and (
        bool(pair.radius) or outline.contains(touch + pair.gap) or not outline.is_closed
    )


def _roller(outline: Loop, touch: Vec, height: float, picked_radius: float) -> tuple[Vec, float] | None:
    """The centre and radius of an outline that is a circle, or of its picked round nose."""
    edges = outline.curve(height).edges
    arcs = [
        edge for edge in edges if isinstance(edge, Arc) and edge.angle * dot(edge.axis, outline.normal) > 0
    ]
    for arc in arcs:
        radius = float(np.linalg.norm(np.subtract(arc.start, arc.centre)))
        is_circle = len(arcs) == len(edges) and np.ptp([a.centre for a in arcs], axis=0).max() < SAME_HEIGHT
        touches = abs(np.linalg.norm(np.subtract(touch, arc.centre)) - radius) < 2 * SAME_HEIGHT
        if is_circle or (touches and abs(radius - picked_radius) < SAME_HEIGHT):
            return arc.centre, radius
    return None


def _point_on_curve(
    track: list[Pick], follower: list[Pick], move: Transform, move2: Transform
) -> dict[str, Any]:
    wires, end = wires_of(track, move), follower[0]
    if not wires:
        raise InputError(f"'{track[0].obj.Label}' is no curve. Pick a sketch, a wire, or edges of the part.")
    if end.geometry.kind in ("object", "curve", "surface") or len(follower) > 1:
        raise InputError(
            f"The pick on '{end.name}' gives no point. Pick a vertex, or a round edge or face for its centre."
        )
    point = transform_points(move2, end.geometry.frame[:3, 3])

    def distance(wire: tuple[Chain, Transform]) -> float:
        return min(np.linalg.norm(transform_points(wire[1], s.points) - point, axis=1).min() for s in wire[0])

    if len(track) > 1 and len(wires) > 1:
        raise InputError(
            f"The edges picked on '{track[0].name}' do not join up. Pick those between them too."
        )
    return {"curve": curve_of(*min(wires, key=distance)), "point": as_vec(point)}
