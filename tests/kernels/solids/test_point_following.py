"""Points in seeded touching poses: their gaps, their following, and what a search keeps for the next."""

import math

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.spatial import ConvexHull
from touching_poses import points_at, queries_of, touching_pose

from freecad_mbd import Shape
from freecad_mbd.spatial.transforms import displacement
from freecad_mbd.spatial.vectors import cross_matrix

pytestmark = pytest.mark.slow
PEBBLE = np.random.default_rng(0).normal(size=(60, 3))
PEBBLE *= (0.012, 0.009, 0.007) / np.linalg.norm(PEBBLE, axis=1, keepdims=True)
SHAPES = [
    Shape.box(0.03, 0.02, 0.01),
    Shape.cylinder(0.005, 0.03),
    Shape.sphere(0.01),
    Shape.revolved([(0.015, 0, math.pi), (0.009, 0, math.pi)]),
    Shape.revolved([(0, 0), (0.011, 0), (0.011, 0.016), (0.009, 0.016), (0.007, 0.002), (0, 0.002)]),
    Shape.extruded(
        [(0, 0), (0.03, 0), (0.03, 0.004), (0.008, 0.004, -math.pi / 2), (0.004, 0.008), (0, 0.02)], 0.02
    ),
    Shape.from_triangles(PEBBLE, ConvexHull(PEBBLE).simplices),
]


def in_touch(seed):
    chance = np.random.default_rng(seed)
    queries, pose = queries_of(SHAPES[seed % 7], SHAPES[seed // 7 % 7]), None
    while pose is None:
        pose = touching_pose(queries, chance)
    return queries, pose, chance


def screw(twist, time):
    generator = np.zeros((4, 4))
    generator[:3, :3], generator[:3, 3] = cross_matrix(twist[:3]), twist[3:]
    return expm(time * generator)


@pytest.mark.parametrize("seed", range(49))
def test_a_followed_point_keeps_the_least_distance_and_its_bias_is_the_curvature_of_that(seed):
    queries, pose, chance = in_touch(seed)
    twists, poses = chance.normal(size=(2, 6)) * np.repeat([10, 0.1], 3), np.array([pose, np.eye(4)])
    found = points_at(queries, pose)
    found = found.chosen([found.gap.argmin()])
    assert found.gap[0] == pytest.approx(queries.distance(0, 1, precision=5e-8)[0], abs=1e-7)
    queries.place(poses, twists)
    bend, gaps = queries.biases(found)[0] @ found.normal[0], []
    for time in (-1e-6, 0, 1e-6):
        queries.place(np.array([screw(twist, time) for twist in twists]) @ poses)
        gaps.append(queries.follow(found).gap[0])
    assert gaps[1] == pytest.approx(found.gap[0], abs=1e-14)
    assert np.diff(gaps, 2)[0] / 1e-12 == pytest.approx(bend, rel=1e-3, abs=1e-3)


def test_a_wheel_is_followed_through_a_quarter_of_a_radian():
    queries = queries_of(Shape.cylinder(0.02, 0.03), Shape.box(1, 0.02, 1))
    found = points_at(queries, displacement((0, 0, 0.1), (0, 0, 0), (0, 0.03, 0)))
    queries.place(np.array([displacement((0, 0, -0.15), (0, 0, 0), (0.005, 0.031, 0)), np.eye(4)]))
    followed = queries.follow(found)
    assert followed.gap == pytest.approx([0.001] * 2, abs=1e-15)
    assert followed.position[:, 0] == pytest.approx([0.005] * 2, abs=1e-12)


@pytest.mark.parametrize("seed", range(0, 49, 3))
def test_a_search_after_many_others_finds_what_a_first_one_does(seed):
    queries, pose, chance = in_touch(seed)
    centre = points_at(queries, pose).position[0]
    for step in range(60):
        size = 10 ** chance.uniform(-6, -3.5)
        pose = displacement(chance.normal(size=3) * size * 50, centre, chance.normal(size=3) * size) @ pose
        reach = chance.choice([1e-5, 1e-3])
        found, crosses = points_at(queries, pose, reach), queries.crosses(0, 1, 3e-6)
        if step % 6 == 5:
            fresh = queries_of(*(solid.shape for solid in queries.solids))
            assert np.sort(found.gap) == pytest.approx(np.sort(points_at(fresh, pose, reach).gap), abs=1e-9)
            assert crosses == fresh.crosses(0, 1, 3e-6)
