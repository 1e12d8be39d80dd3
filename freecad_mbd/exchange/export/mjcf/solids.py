"""Colliding solids as MuJoCo's boxes, cylinders and balls, or else as convex pieces."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, product

import numpy as np

from ....engine.drawn_overlaps import DrawnOverlaps
from ....engine.solid_points import TOLERANCE
from ....engine.solid_queries import SolidQueries
from ....engine.stepping_arrays import contact_tolerance
from ....model import Shape, Solid
from ....model.colliding_pairs import NO_LAW, CollidingPairs, colliding_pairs
from ....model.surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE
from ....spatial import Array
from ....spatial.subspaces import plane_axes
from ....spatial.transforms import identities, transform_points
from ..xml_text import Tag, add, text_of
from .contacts import HIDDEN, add_pair, law_of
from .convex_pieces import MOST_PIECES, convex_pieces
from .document import Document
from .linkage import quaternion_of

_FIT = 1e-6  # of a shape's size
_Geom = tuple[dict[str, object], Array, Array]  # its attributes, and its centre and axes in the shape's


def add_solids(document: Document) -> None:
    model, ledger = document.model, document.ledger
    ledger.keep(model, "solids")
    if not model.has_solid_contact:
        return
    laws, law_index = _without_buried(document, colliding_pairs(model))
    for law in laws:
        ledger.keep(law, "body other solids solids2 jointed excluded")
        law_of(document, law, False)
    parts_of = cache(lambda shape: _parts(document, shape))
    touching = np.flatnonzero((law_index != NO_LAW).any(axis=1)).tolist()
    geoms = {
        place: _add_geoms(document, model.solids[place], parts_of(model.solids[place].shape))
        for place in touching
    }
    places: dict[str, list[int]] = defaultdict(list)
    for place in filter(geoms.get, touching):
        places[model.solids[place].body].append(place)
    # The commonest law goes to the geoms, and MuJoCo finds its pairs. All other pairs are listed.
    common = next(iter(Counter(law_index[law_index != NO_LAW].tolist()).most_common(1)), (0,))[0]
    for geom in (geom for own in geoms.values() for geom in own):
        values = {"contype": 1, "conaffinity": 1} | law_of(document, laws[common], False)
        geom.attrib |= {name: text_of(value) for name, value in values.items()}
        document.rebounds.append((geom, "solref", laws[common].restitution))
    for one, other in combinations(places, 2):
        if (law_index[np.ix_(places[one], places[other])] != common).any():
            add(
                document.sections["contact"],
                "exclude",
                body1=document.nodes[one].name,
                body2=document.nodes[other].name,
            )
            for first, second in product(places[one], places[other]):
                for pair in (
                    product(geoms[first], geoms[second]) if law_index[first, second] != NO_LAW else ()
                ):
                    add_pair(document, *pair, laws[law_index[first, second]])


def _without_buried(document: Document, pairs: CollidingPairs) -> CollidingPairs:
    """Parts of a mechanism that are drawn deep in each other pass through each other, as in a run."""
    model = document.model
    if not model.joints:
        return pairs
    queries = SolidQueries(model.solids, pairs.law_index, contact_tolerance(model, TOLERANCE))
    queries.place(identities(len(model.solids)))
    drawn, law_index = DrawnOverlaps(model, pairs, queries), pairs.law_index.copy()
    for first, second in drawn.passing:
        law_index[first, second] = law_index[second, first] = NO_LAW
    for place in np.flatnonzero((drawn.overlap + drawn.overlap.T).any(axis=1)):
        document.ledger.note(model.solids[place], "drawn in another solid, out of which MuJoCo pushes it.")
    return pairs._replace(law_index=law_index)


def _add_geoms(document: Document, solid: Solid, parts: list[_Geom]) -> list[Tag]:
    node, frame = document.nodes[solid.body], solid.placement.transform
    if not parts:
        document.ledger.note(
            solid, f"it touches nothing, since it does not split into {MOST_PIECES} convex pieces."
        )
    elif parts[0][0]["type"] == "mesh" and (solid.shape.face_kind != PLANE).any():
        document.ledger.note(solid, "it touches by flat facets in place of its curved faces.")
    return [
        document.named(
            node.tag,
            "geom",
            "geom",
            solid.name,
            pos=transform_points(frame, centre) - node.origin,
            quat=quaternion_of(frame[:3, :3] @ axes),
            group=HIDDEN,
            **attributes,
        )
        for attributes, centre, axes in parts
    ]


def _parts(document: Document, shape: Shape) -> list[_Geom]:
    if primitive := _primitive(shape):
        return [primitive]
    parts: list[_Geom] = []
    for corners in convex_pieces(shape.vertices[shape.triangles]) or ():
        centre = corners.mean(axis=0)
        mesh = document.named(
            document.sections["asset"], "mesh", "mesh", "piece", vertex=corners - centre, inertia="shell"
        )
        parts.append(({"type": "mesh", "mesh": mesh.get("name")}, centre, np.eye(3)))
    return parts


def _primitive(shape: Shape) -> _Geom | None:
    kinds, geometry, fit = shape.face_kind, shape.face_geometry, _FIT * shape.size
    flats = geometry[kinds == PLANE, 3:6]
    is_one_ball = np.ptp(geometry[:, [0, 1, 2, 7]], axis=0).max() < fit and abs(geometry[:, 6]).max() < fit
    if (kinds == REVOLVED_CIRCLE).all() and is_one_ball:
        return {"type": "sphere", "size": geometry[0, 7]}, geometry[0, :3], np.eye(3)
    if not len(flats):
        return None
    axes = plane_axes(flats[0])
    if len(flats) == len(kinds) == 6 and len(across := flats[abs(flats @ flats[0]) < _FIT]):
        axes = np.array([across[0], np.cross(flats[0], across[0]), flats[0]])
    local = shape.vertices @ axes.T
    middle, half = (local.max(axis=0) + local.min(axis=0)) / 2, np.ptp(local, axis=0) / 2
    if (
        len(flats) == len(kinds) == 6
        and abs(np.linalg.norm(axes @ flats.T, np.inf, axis=0) - 1).max() < _FIT**2
    ):
        return {"type": "box", "size": half}, middle @ axes, axes.T
    sides = geometry[kinds == REVOLVED_LINE]
    if len(flats) == 2 and 0 < len(sides) == len(kinds) - 2 and abs(sides[:, 7]).max() < _FIT:
        middle[:2], radius = axes[:2] @ sides[0, :3], abs(sides[0, 8])
        reach = np.linalg.norm((local - middle)[:, :2], axis=1)
        is_on_side = abs(reach - radius) < fit
        is_on_end = (abs(abs(local[:, 2] - middle[2]) - half[2]) < fit) & (reach < radius)
        is_square = abs(np.cross(np.vstack([flats, sides[:, 3:6]]), flats[0])).max() < _FIT
        if is_square and (is_on_side | is_on_end).all() and np.ptp(abs(sides[:, 8])) < fit:
            return {"type": "cylinder", "size": (radius, half[2])}, middle @ axes, axes.T
    return None
