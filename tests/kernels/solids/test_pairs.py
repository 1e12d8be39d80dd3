"""The crossing test and the least distance of two solids, against closed forms."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd import Shape
from freecad_mbd.engine.solid_queries import SolidQueries

MM = 1e-3
BALL, ROD, CUBE = Shape.sphere(10 * MM), Shape.cylinder(5 * MM, 60 * MM), Shape.box(20 * MM, 20 * MM, 20 * MM)
RING = Shape.revolved([(25 * MM, 0, math.pi), (35 * MM, 0, math.pi)])
BORE = [(5 * MM, 0, math.pi), (-5 * MM, 0, math.pi)]
SHEET = Shape.extruded(MM * np.array([(-90, -40), (120, -50), (100, 70), (-80, 9)]), 0.2 * MM, [BORE])


def queries_of(*shapes):
    return SolidQueries([mbd.Solid(f"s{i}", shape=shape) for i, shape in enumerate(shapes)])


def pose(shift=(0, 0, 0), turn=(0, 0, 0)):
    move = np.eye(4)
    move[:3, :3], move[:3, 3] = Rotation.from_rotvec(turn).as_matrix(), shift
    return move


def place(queries, rng, move):
    """The first moves against the second, and both to anywhere."""
    both = pose(rng.normal(size=3), rng.normal(size=3))
    queries.place(np.array([both @ move, both]))
    return both


def from_cube(point):
    return np.linalg.norm(np.maximum(abs(point) - 10 * MM, 0))


def from_rod(point):
    return math.hypot(max(math.hypot(*point[:2]) - 5 * MM, 0), max(abs(point[2]) - 30 * MM, 0))


def from_ring(point):
    return math.hypot(math.hypot(*point[:2]) - 30 * MM, point[2]) - 5 * MM


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "distance_from"),
    [(CUBE, from_cube), (ROD, from_rod), (RING, from_ring), (BALL, lambda p: np.linalg.norm(p) - 10 * MM)],
    ids=["cube", "rod", "ring", "ball"],
)
def test_a_ball_anywhere_round_a_solid(shape, distance_from):
    queries, rng = queries_of(BALL, shape), np.random.default_rng(1)
    for _ in range(10):
        centre = rng.normal(0, 16 * MM, 3)
        both = place(queries, rng, pose(centre, rng.normal(size=3)))
        gap = distance_from(centre) - 10 * MM
        if gap > 0 or gap < -1.5 * MM:
            assert queries.crosses(0, 1, 3e-6) == (gap < 0)
        if gap > 0:
            distance, on_shape, on_ball = queries.distance(1, 0)
            assert distance == approx(gap, abs=1e-6)
            assert np.linalg.norm(on_ball - both[:3] @ [*centre, 1]) == approx(10 * MM, abs=1e-12)
            assert np.linalg.norm(on_ball - on_shape) == approx(distance, abs=1e-12)
            assert queries.distance(0, 1, precision=1e-9)[0] == approx(gap, abs=1e-9)
            assert queries.distance(0, 1, cutoff=gap / 2)[0] == gap / 2


@pytest.mark.parametrize("angle", [0, 0.01, 1])
@pytest.mark.parametrize("gap", [0, 2e-5, 0.02])
def test_rods_side_by_side_or_across(angle, gap):
    queries, rng = queries_of(ROD, ROD), np.random.default_rng(2)
    way = np.array([math.cos(0.3), math.sin(0.3), 0])
    place(queries, rng, pose((10 * MM + gap) * way, angle * way) @ pose(turn=(0, 0, 1.1)))
    assert queries.distance(0, 1, precision=1e-7)[0] == approx(gap, abs=1e-7)
    assert not queries.crosses(0, 1, 3e-6)


@pytest.mark.parametrize("play", [0, 0.05 * MM])
def test_a_pin_in_a_thin_sheet_crosses_only_if_pushed_aside(play):
    queries, rng = queries_of(Shape.cylinder(5 * MM - play, 30 * MM), SHEET), np.random.default_rng(3)
    for angle in rng.uniform(0, math.tau, 4):
        way, turn = np.array([math.cos(angle), math.sin(angle), 0]), (0, 0, rng.normal())
        place(queries, rng, pose(0.6 * play * way, turn))
        assert queries.distance(0, 1)[0] == approx(0.4 * play, abs=1e-6)
        assert not queries.crosses(0, 1, 3e-6)
        place(queries, rng, pose(0.5 * MM * way, turn))
        assert queries.crosses(0, 1, 3e-6)


def test_equal_cubes_cross_beyond_the_depth_however_well_they_line_up():
    queries = queries_of(CUBE, CUBE)
    for overlap in (0, 2.9e-6, 3.1e-6, 5 * MM, 20 * MM):
        queries.place(np.array([pose((0, 0, 20 * MM - overlap)), pose()]))
        assert queries.crosses(0, 1, 3e-6) == (overlap > 3e-6)
        assert queries.distance(0, 1)[0] == 0


def test_a_solid_within_another_crosses_it_but_not_within_its_cavity():
    walls = Shape.box(0.1, 0.1, 0.1), Shape.box(0.03, 0.03, 0.03)
    hollow = Shape.from_triangles(
        np.concatenate([wall.vertices[wall.triangles] for wall in walls]).reshape(-1, 3)
    )
    for shapes, sign in (((BALL, hollow), 1), ((hollow, BALL), -1)):
        queries, rng = queries_of(*shapes), np.random.default_rng(4)
        for x, is_within in ((0, False), (0.03, True), (0.061, False)):
            place(queries, rng, pose((sign * x, 0, 0)))
            assert queries.crosses(0, 1) == is_within
