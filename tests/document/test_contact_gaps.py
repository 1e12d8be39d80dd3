"""In seeded touching poses of FreeCAD's solids, the least gap is the distance that OpenCASCADE finds."""

from functools import cache

import numpy as np
import pytest
from document.documents import App
from touching_poses import points_at, queries_of, touching_pose

from freecad_mbd import Shape
from freecad_mbd.document.geometry.solid_shapes import shape_of
from freecad_mbd.document.session import Part
from freecad_mbd.examples import machine_parts
from freecad_mbd.spatial.transforms import displacement

MM = 1e-3


def rounded_block():
    block = Part.makeBox(30, 20, 12)
    return block.makeFillet(3, block.Edges)


MAKERS = [
    machine_parts.plain_screw,
    machine_parts.cup,
    machine_parts.channel,
    rounded_block,
    lambda: Part.makeCone(8, 0, 20),
    lambda: Part.makeBox(40, 40, 0.2),
    lambda: Part.makeCylinder(10, 20).transformGeometry(App.Matrix(1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0)),
    lambda: Part.makeCylinder(8, 30).cut(
        Part.makeCylinder(5, 40, App.Vector(-20, 1, 15), App.Vector(1, 0, 0))
    ),
    lambda: machine_parts.threaded_rod(10, 1.5, 4, 0),
    lambda: machine_parts.bevel_gear(20, 30, 2, 0.1),
]


@cache
def part(number):
    (solid,) = MAKERS[number]().Solids
    return solid, shape_of(solid)


@pytest.mark.parametrize("tilt", [0, 0.3])
def test_the_tip_of_a_spline_touches(tilt):
    cone = Part.makeCone(0, 8, 20).transformGeometry(App.Matrix(1, 0, 0, 0, 0, 0.6, 0, 0, 0, 0, 1, 0))
    queries = queries_of(shape_of(cone), Shape.box(0.1, 0.1, 0.02))
    found = points_at(queries, displacement((0, tilt, 0), (0, 0, 0), (0, 0, 0.01)))
    assert found.position == pytest.approx(np.array([[0, 0, 0.01]]), abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_least_gap(seed):
    chance = np.random.default_rng(seed)
    (moving, shape), (fixed, other_shape) = part(seed % len(MAKERS)), part(chance.integers(len(MAKERS)))
    queries, pose = queries_of(shape, other_shape), None
    while pose is None:
        pose = touching_pose(queries, chance)
    gap = points_at(queries, pose).gap.min()
    pose[:3, 3] /= MM
    distance = moving.transformed(App.Matrix(*pose.ravel())).Shells[0].distToShape(fixed.Shells[0])[0]
    assert gap == pytest.approx(distance * MM, abs=1e-7)
