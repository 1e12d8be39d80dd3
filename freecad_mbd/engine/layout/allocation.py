"""Allocating the Workspace's arrays from the shapes that are declared beside its fields."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple, get_type_hints

from ...kernels.compilation.workspace_table import Arena
from ...kernels.integrators.tableau import FLAT_TABLEAU, STAGES
from ...kernels.lobatto import NODES, POLYNOMIAL_FIELDS
from ...kernels.workspace import Workspace
from ...kernels.workspace import array_shapes as shapes
from ...kernels.workspace.array_shapes import Fill, Size
from ...kernels.workspace.flexible_fields import COORDINATE_PAIRS, COORDINATES, PARTS
from ...kernels.workspace.tile_fields import TileSearch

# By name: a scalar, an array's entries, or the length of an array of zeros.
Fields = dict[str, Any]
Counts = tuple[tuple[Size, int], ...]


class Shape(NamedTuple):
    sizes: tuple[Size, ...]
    factor: int  # the product of its fixed dimensions
    fill: Fill | None


def _shape(parts: Iterable[Size | Fill | int]) -> Shape:
    sizes, factor, fill = [], 1, None
    for part in parts:
        if isinstance(part, Size):
            sizes.append(part)
        elif isinstance(part, Fill):
            fill = part
        else:
            factor *= part
    return Shape(tuple(sizes), factor, fill)


SHAPES = {
    name: _shape(hint.__metadata__)
    for name, hint in get_type_hints(Workspace, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}


def starts_of(counts: Iterable[int]) -> list[int]:
    """The first index of each of some consecutive runs, and the end of the last."""
    return list(accumulate(counts, initial=0))


def allocate(counts: Mapping[Size, int], containing: Size | None = None) -> Fields:
    """Every array whose dimensions are all in `counts`; or only those with the dimension `containing`."""
    return dict(_allocate(tuple(counts.items()), containing))


@lru_cache(maxsize=16)  # a sweep lays out the same sizes for each run
def _allocate(counts: Counts, containing: Size | None) -> Fields:
    known = {size.name: count for size, count in counts}
    fields: Fields = {}
    for name, (sizes, length, fill) in SHAPES.items():
        for size in sizes:
            if size.name not in known:
                break
            length *= known[size.name] + size.extra
        else:
            if containing is None or any(size.name == containing.name for size in sizes):
                fields[name] = fill.pattern * (length // len(fill.pattern)) if fill else length
    return fields


def model_counts(f: Fields) -> dict[Size, int]:
    """The dimensions of the arrays that the kernels fill, for the model whose constant fields are `f`."""
    loops = f["cluster_loops"][-1]
    return {
        shapes.ONE: 1,
        shapes.BODIES: f["body_count"],
        shapes.CLUSTERS: f["cluster_count"],
        shapes.LINKS: f["link_count"],
        shapes.MOTIONS: f["link_motions"][-1],
        shapes.FREEDOMS: f["freedom_count"],
        shapes.LOOPS: loops,
        shapes.POSES: f["body_count"] + loops,
        shapes.POSITIONS: f["position_count"],
        shapes.INTEGRALS: f["integral_count"],
        shapes.STATES: f["position_count"] + f["freedom_count"] + f["integral_count"],
        shapes.FOLLOWERS: f["follower_count"],
        shapes.TRACKS: 2 * f["follower_count"],
        shapes.MESHES: f["mesh_count"],
        shapes.FORCES: f["force_count"],
        shapes.PAIRS: f["pair_count"],
        shapes.SITES: f["site_count"],
        shapes.TERMS: f["site_terms"][-1],
        shapes.ROWS: sum(f["site_size"]),
        shapes.SEGMENTS: f["segment_count"],
        shapes.LEGS: f["segment_legs"][-1],
        shapes.LEVELS: f["level_count"],
        shapes.SIDES: 2 * f["level_count"],
        shapes.GUARDS: f["guard_count"],
        shapes.SIGNALS: f["site_count"] + f["guard_count"],
        shapes.COLUMNS: f["column_count"],
        shapes.PROBES: f["probe_count"],
        PARTS: f["part_count"],
        COORDINATES: f["part_coordinates"][-1],
        COORDINATE_PAIRS: f["part_pairs"][-1],
        shapes.CONDITIONS: 0,
        shapes.STAGES: STAGES,
        shapes.PANEL_NODES: NODES,
    }


def scratch_arena(f: Fields) -> Arena:
    """The arrays that are not among a model's constant fields `f`, as they are at the drawn pose."""
    return _scratch_arena(tuple(model_counts(f).items()), tuple(f))


@lru_cache(maxsize=16)
def _scratch_arena(counts: Counts, given: tuple[str, ...]) -> Arena:
    known, fields = dict(counts), dict(_allocate(counts, None))
    for name in (*given, *TileSearch.__annotations__):  # those are large, and come with the solids
        fields.pop(name, None)
    freedoms, positions = known[shapes.FREEDOMS], known[shapes.POSITIONS]
    fields |= {
        **POLYNOMIAL_FIELDS,
        "tableau": FLAT_TABLEAU,
        "state_count": known[shapes.STATES],
        "q": [0.0] * freedoms + [1.0, 0.0, 0.0, 0.0] * ((positions - freedoms) // 4),
    }
    return Arena(fields)
