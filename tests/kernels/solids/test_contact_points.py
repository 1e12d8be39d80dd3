"""The contact points of solids, against closed forms. Poses and positions are given in mm."""

import itertools
import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull, HalfspaceIntersection
from touching_poses import points_at, queries_of

from freecad_mbd import Shape
from freecad_mbd.spatial.transforms import displacement

MM, EXACT = 1e-3, 1e-12
UP = (0, 0, 1)
CUBE, FLOOR = Shape.box(40 * MM, 40 * MM, 40 * MM), Shape.box(1, 0.4, 20 * MM)
BALL, PEG = Shape.sphere(10 * MM), Shape.cylinder(5 * MM, 30 * MM)
RING = Shape.revolved([(15 * MM, 0, math.pi), (9 * MM, 0, math.pi)])
CONE = Shape.revolved([(0, 0), (10 * MM, 20 * MM), (0, 20 * MM)])


def square(half):
    return [(x * half * MM, y * half * MM) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def bore(radius):
    return Shape.extruded(square(20), 20 * MM, [[(radius * MM, 0, math.pi), (-radius * MM, 0, math.pi)]])


def socket(radius):
    """A hollow half ball about the origin, open upwards."""
    r = radius * MM
    return Shape.revolved([(0, -2 * r), (2 * r, -2 * r), (2 * r, 0), (r, 0, -math.pi / 2), (0, -r)])


def pose(at, turn=(0, 0, 0)):
    return displacement(turn, (0, 0, 0), np.multiply(at, MM))


def points(moving, fixed, at, turn=(0, 0, 0), **more):
    return points_at(queries_of(moving, fixed), pose(at, turn), **more)


@pytest.mark.parametrize(
    ("moving", "fixed", "at", "turn", "positions", "normal"),
    [
        (CUBE, FLOOR, (0, 0, 30), (0, 0, 0), itertools.product((-20, 20), (-20, 20), [10]), UP),
        (CUBE, CUBE, (0, 0, 40), (0, 0, 0), itertools.product((-20, 20), (-20, 20), [20]), UP),
        (CUBE, CUBE, (10, 0, 40), (0, 0, 0), itertools.product((-10, 20), (-20, 20), [20]), UP),
        (BALL, FLOOR, (1, 2, 20), (0.3, 0.4, 0.5), [(1, 2, 10)], UP),
        (BALL, FLOOR, (0, 0, 20), (0, 0, 0), [(0, 0, 10)], UP),
        (BALL, BALL, (0, 12, 16), (0.3, 0.4, 0.5), [(0, 6, 8)], (0, 0.6, 0.8)),
        (BALL, CUBE, (3, 26, 28), (0.3, 0.4, 0.5), [(3, 20, 20)], (0, 0.6, 0.8)),
        (BALL, CUBE, (24.8, 23.6, 28), (1, 2, 3), [(20, 20, 20)], (0.48, 0.36, 0.8)),
        (BALL, socket(100), (0, 54, -72), (1, 2, 3), [(0, 60, -80)], (0, -0.6, 0.8)),
        (PEG, FLOOR, (0, 0, 15), (math.pi / 2, 0, 0), [(0, -15, 10), (0, 15, 10)], UP),
        (PEG, PEG, (10, 0, 2), (1, 0, 0), [(5, 0, 2)], (1, 0, 0)),
        (PEG, PEG, (6, 8, 2), (0, 0, 0.1), [(3, 4, -13), (3, 4, 15)], (0.6, 0.8, 0)),
        (CONE, FLOOR, (0, 0, 10), (0.3, 0, 0), [(0, 0, 10)], UP),
        (RING, FLOOR, (0, 0, 13 + 7.2), (math.asin(0.6), 0, 0), [(0, -9.6, 10)], UP),
    ],
)
def test_points_are_where_the_true_surfaces_touch(moving, fixed, at, turn, positions, normal):
    found, expected = points(moving, fixed, at, turn), np.array(list(positions)) * MM
    assert len(found.gap) == len(expected)
    assert np.linalg.norm(found.position - expected[:, None], axis=2).min(axis=1).max() < 1e-10
    assert abs(found.gap).max() < EXACT and abs(found.normal - normal).max() < 1e-9


@pytest.mark.parametrize("seed", range(40))
def test_flat_faces_bear_on_the_whole_of_what_they_share(seed):
    chance = np.random.default_rng(seed)
    x, y = chance.choice([0, 1e-3, -2e-3, 5e-3, 7, -20], 2)
    angle = chance.choice([0, 1e-5, 5e-5, 1e-4, 1e-3, 0.5, math.pi / 4])
    found = points(CUBE, CUBE, (x, y, 40), (0, 0, angle))
    ways = [(math.cos(a), math.sin(a)) for turn in (0, angle) for a in turn + math.pi / 2 * np.arange(4)]
    offsets = -20 - np.concatenate([np.zeros(4), np.dot(ways[4:], (x, y))])
    shared = HalfspaceIntersection(np.column_stack([ways, offsets]), np.array([x, y]) / 2).intersections
    assert ConvexHull(found.position[:, :2] / MM).volume == pytest.approx(ConvexHull(shared).volume, rel=1e-3)
    assert abs(found.normal - UP).max() < 1e-9


@pytest.mark.parametrize("sunk", [0, 1e-3])
@pytest.mark.parametrize("x", [-40.001, -40, -39.999, -39])
@pytest.mark.parametrize("y", [0, 7])
def test_a_block_does_not_catch_on_a_tile_that_is_flush_with_its_path(x, y, sunk):
    assert abs(points(CUBE, CUBE, (x, y, 40 - sunk)).normal - UP).max(initial=0) < 1e-9


def test_a_block_catches_on_a_step_of_ten_tolerances():
    assert points(CUBE, CUBE, (-40, 7, 39.99)).normal.tolist() == [[-1, 0, 0]] * 4


@pytest.mark.parametrize("turn", [0, 0.1, 0.2])
def test_a_peg_passes_a_bore_without_play_and_not_a_smaller_one(turn):
    for height in (25, 24.999, 10):
        assert abs(points(PEG, bore(5), (5e-4, 0, height), (0, 0, turn)).normal[:, 2]).max(initial=0) < 1e-9
    resting = points(PEG, bore(4.99), (0, 0, 25), (0, 0, turn))
    assert abs(resting.normal - UP).max() < 1e-9
    assert ConvexHull(resting.position[:, :2] / MM).volume > 0.95 * math.pi * 4.99**2


def test_a_peg_has_the_true_gaps_all_round_its_bore():
    found = points(PEG, bore(5.025), (0.015, 0.02, 0), (0, 0, 0.1), reach=1e-4)
    assert abs(found.gap - (25e-6 + found.normal[:, :2] @ (15e-6, 20e-6))).max() < 1e-7
    assert np.sort(found.gap)[:2] == pytest.approx([0, 0], abs=EXACT) and found.gap.max() > 49e-6


def test_a_square_bar_is_held_by_all_four_walls_of_a_hole_without_play():
    hole, bar = Shape.extruded(square(20), 20 * MM, [square(5)]), Shape.box(10 * MM, 10 * MM, 60 * MM)
    found = points(bar, hole, (0, 0, 3))
    assert len(found.gap) == 16 and abs(found.gap).max() < EXACT
    assert np.unique(found.normal.round(9), axis=0, return_counts=True)[1].tolist() == [4] * 4


@pytest.mark.parametrize("depth", [0, 0.003, 0.015])
def test_what_is_pressed_into_a_notch_bears_on_both_its_sides(depth):
    bracket = Shape.extruded(np.multiply([(-5, -5), (60, -5), (60, 0), (0, 0), (0, 60), (-5, 60)], MM), 0.06)
    for z in (0, 25):  # with its corners, and with its edge across the bracket's two
        found = points(CUBE, bracket, (20 - depth, 20 - depth, z))
        deepest = found.chosen(np.hypot(*found.position.T[:2]) < 0.1 * MM)
        assert sorted(deepest.normal.round(9).tolist()) == [[0, 1, 0]] * 2 + [[1, 0, 0]] * 2
        assert abs(deepest.gap + depth * MM).max() < EXACT


def test_a_thin_sheet_touches_only_with_its_near_side():
    sheet = Shape.box(40 * MM, 40 * MM, 0.02 * MM)
    found = points(sheet, sheet, (3, 4, 0.019))
    assert len(found.gap) == 4 and abs(found.gap + 1e-6).max() < EXACT and (found.normal == UP).all()


def test_a_ring_and_a_ball_in_its_socket_are_borne_all_round():
    ring = points(RING, FLOOR, (0, 0, 13))
    assert abs(np.hypot(*ring.position.T[:2]) - 12 * MM).max() < 1e-10
    assert ConvexHull(ring.position[:, :2] / MM).volume > 0.95 * math.pi * 12**2
    ball = points(BALL, socket(10), (0, 0, 0), (1, 2, 3))
    pushes = np.array([(math.cos(a), math.sin(a), z) for a in range(7) for z in (0, -1, -100)])
    assert (-ball.normal @ pushes.T / np.linalg.norm(pushes, axis=1)).max(axis=0).min() > 0.95
    assert abs(ball.gap).max() < EXACT


def test_a_ball_in_a_cone_is_borne_on_a_circle():
    seat = Shape.revolved(
        [(0, -30 * MM), (30 * MM, -30 * MM), (30 * MM, 20 * MM), (20 * MM, 20 * MM), (0, 0)]
    )
    found = points(BALL, seat, (0, 0, 10 * math.sqrt(2)), (1, 2, 3))
    assert abs(found.gap).max() < EXACT and abs(found.normal[:, 2] - math.sqrt(0.5)).max() < 1e-9
    assert ConvexHull(found.normal[:, :2]).volume > 0.9 * math.pi / 2


@pytest.mark.parametrize("seed", range(4))
def test_a_ball_lies_at_the_bottom_of_a_groove_or_socket_that_nearly_fits(seed):
    turn, side = np.random.default_rng(seed).normal(size=3), 10.3 * math.sin(1)
    rim = 30 + 10.3 * math.cos(1)
    race = Shape.revolved(
        [(rim * MM, -side * MM), (0.05, -side * MM), (0.05, side * MM), (rim * MM, side * MM, -2.0)]
    )
    for fixed, at, normal in (
        (race, (30.3, 0, 0), (-1, 0, 0)),
        (socket(10.05), (0, 0.03, -0.04), (0, -0.6, 0.8)),
    ):
        found = points(BALL, fixed, at, turn)
        assert abs(found.gap.min()) < EXACT
        assert found.normal[found.gap.argmin()] == pytest.approx(normal, abs=1e-6)


@pytest.mark.parametrize("tilt", [1e-4, 1e-3, 0.02, 0.1])
def test_a_tilted_ring_has_its_lowest_point(tilt):
    found = points(RING, FLOOR, (0, 0, 13 + 12 * math.sin(tilt)), np.multiply((0.6, 0.8, 0), tilt))
    assert abs(found.gap.min()) < 1e-9


@pytest.mark.parametrize("angle", np.linspace(0, 0.4, 9))
def test_a_tip_falls_into_a_hole_just_within_its_true_rim(angle):
    """The hole's facets lie a tenth of a millimetre within that."""
    for radius, count in ((4.995, 0), (5.005, 1)):
        at = radius * math.cos(angle), radius * math.sin(angle), 10
        found = points(CONE, bore(5), at, reach=1e-6)
        assert (found.normal[:, 2] > 0.99).sum() == count


@pytest.mark.parametrize("angle", np.linspace(-2e-3, 2e-3, 5))
def test_a_ball_rolls_from_a_flat_onto_a_round_without_a_bump(angle):
    track = Shape.extruded([(0, 0), (0.05, 0), (0.05, 0.01, math.pi / 2), (0.04, 0.02), (0, 0.02)], 0.04)
    at = (40 + 20 * math.sin(angle), 10 + 20 * math.cos(angle), 1) if angle > 0 else (40 + 20 * angle, 30, 1)
    found = points(BALL, track, at, (1, 2, 3))
    assert abs(found.gap.min()) < 1e-10
    assert found.normal[found.gap.argmin()] == pytest.approx((max(angle, 0), 1, 0), abs=1e-5)


def test_reach_is_the_travel_along_the_normal():
    def count(velocity):
        return len(points(CUBE, FLOOR, (0, 0, 31), twist=(0, 0, 0, *velocity), step=0.01).gap)

    assert [count((0, 0, -0.11)), count((0, 0, -0.09)), count((1, 0, 0))] == [4, 0, 0]


def test_deep_points_count_only_where_they_are_allowed():
    queries = queries_of(CUBE, FLOOR)
    assert len(points_at(queries, pose((0, 0, 29.9))).gap) == 0
    queries.allow_depth(0, 1, 0.1 * MM)
    assert points_at(queries, pose((0, 0, 29.9))).gap == pytest.approx([-0.1 * MM] * 4)


def test_the_pool_grows():
    angles = np.linspace(0, math.tau, 300, endpoint=False)
    prism = Shape.extruded(np.column_stack([np.cos(angles), np.sin(angles)]) * 20 * MM, 10 * MM)
    assert len(points(prism, FLOOR, (0, 0, 15)).gap) == 300


@pytest.mark.parametrize(
    ("lean", "swing", "roll"), [(0.45, 1.76, 0.1), (0.6, 1.76, 0.001), (0.8, 1.7, 0.001)]
)
def test_edges_that_touch_beside_a_corner_do_not_overlap(lean, swing, roll):
    """A plane parts the cubes. Seen from the side, the one's edge is under another edge of the corner."""
    normal, along = np.array([0, math.cos(lean), math.sin(lean)]), np.array([1, 0, 0])
    tangent = math.cos(swing) * along + math.sin(swing) * np.cross(normal, along)
    wing = math.cos(roll) * normal - math.sin(roll) * np.cross(tangent, normal)
    placed = np.eye(4)
    placed[:3, :3] = np.column_stack([tangent, wing, np.cross(tangent, wing)])
    placed[:3, 3] = (np.array([19.976, 20, 20]) + placed[:3, :3] @ (0, 20, 20)) * MM
    for relative in (placed, np.linalg.inv(placed)):
        assert abs(points_at(queries_of(CUBE, CUBE), relative).gap.min()) < EXACT


@pytest.mark.parametrize("past", [0.1, 0.2])
def test_an_edge_does_not_run_on_past_its_corner(past):
    """The line of the cube's upright edge goes through the ball, but only the corner touches it."""
    side, centre = math.sqrt(1 - past**2), np.array([20.0, 20.0, 20.0])
    ball = Shape.sphere(1 * MM)
    at = centre + np.array([side / math.sqrt(2), side / math.sqrt(2), past])
    assert abs(points(ball, CUBE, at, (1, 2, 3)).gap.min()) < EXACT


@pytest.mark.parametrize("angle", [0.02, 0.05])
def test_a_long_edge_does_not_run_on_where_it_rounds_off(angle):
    """A cube's edge lies across the plate's top edge, just where that has begun to follow a round."""
    radius = 10
    outline = [(-100, 0), (-100, -20), (radius, -20), (radius, -radius, math.pi / 2), (0, 0)]
    plate = Shape.extruded([(x * MM, y * MM, *turn) for x, y, *turn in outline], 20 * MM)
    outward = np.array([math.sin(angle), math.cos(angle), 0])
    normal, tangent = (outward + UP) / math.sqrt(2), (outward - UP) / math.sqrt(2)
    wings = [(normal + side * np.cross(tangent, normal)) / math.sqrt(2) for side in (1, -1)]
    placed = np.eye(4)
    placed[:3, :3] = np.column_stack([tangent, wings[0], np.cross(tangent, wings[0])])
    placed[:3, 3] = (np.array([0, -radius, 10]) + radius * outward + 20 * sum(wings)) * MM
    assert abs(points_at(queries_of(CUBE, plate), placed, 1 * MM).gap.min()) < 1e-7


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("at", [(-0.02, -0.015), (-0.015, -0.02)])
def test_a_face_that_runs_on_past_a_hollow_edge_stays_within_its_other_edges(side, at):
    """A cube's corner lies 3 um beside an angle's end face, just within the line of its hollow edge."""
    outline = [(-4, -4), (10, -4), (10, 0), (0, 0), (0, 10), (-4, 10)]
    angle = Shape.extruded(np.multiply(outline, MM), 20 * MM)
    found = points(CUBE, angle, (20 + at[0], 20 + at[1], side * 30.003))
    assert found.gap.min() == pytest.approx(3e-6, abs=EXACT)
