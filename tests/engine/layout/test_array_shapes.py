"""Compiled arrays are unchecked, so each must have the shape that the Workspace declares for it."""

import math
from pathlib import Path
from typing import get_type_hints

import pytest

import freecad_mbd as mbd
from freecad_mbd.engine.layout.allocation import SHAPES, allocate
from freecad_mbd.engine.system import System
from freecad_mbd.kernels.workspace import Workspace
from freecad_mbd.kernels.workspace.array_shapes import CLUSTERS, CORE, POSES, STATES
from freecad_mbd.kernels.workspace.tile_fields import TileSearch

PROBLEMS = sorted((Path(__file__).parents[3] / "benchmarks" / "problems").glob("*.json"))


def test_every_array_declares_its_shape():
    assert {name for name, hint in get_type_hints(Workspace).items() if hint not in (int, float)} == set(
        SHAPES
    )


def test_arrays_are_allocated_by_their_dimensions():
    fields = allocate({CLUSTERS: 3, POSES: 2})
    assert (fields["p_WC"], fields["p_WB"], list(fields["min_pivot"])) == (12, 6, [1.0] * 3)
    assert list(fields["R_WB"]) == [1, 0, 0, 0, 1, 0, 0, 0, 1] * 2
    assert "V_WB" not in fields
    fields = allocate({STATES: 5, CORE: 2}, containing=CORE)
    assert fields["jacobian"] == 10 and "state" not in fields


@pytest.mark.parametrize("path", PROBLEMS, ids=lambda path: path.stem)
def test_arrays_of_one_dimension_agree_on_its_size(path):
    w, counts = System(mbd.load(path), compiled=False).w, {}
    for name, (sizes, factor, _) in SHAPES.items():
        if len(sizes) == 1 and (length := len(getattr(w, name))):
            count = length / factor - sizes[0].extra
            assert counts.setdefault(sizes[0].name, count) == count == round(count), name
    for name, (sizes, factor, _) in SHAPES.items():
        if all(size.name in counts for size in sizes):
            length = factor * math.prod(counts[size.name] + size.extra for size in sizes)
            is_of_solids = name in TileSearch.__annotations__  # which these models have none of
            assert len(getattr(w, name)) == (0 if is_of_solids else length), name
