"""Shapes made without FreeCAD, against closed forms."""

import math
import pickle

import numpy as np
import pytest
from pytest import approx
from shape_soundness import assert_sound, volume

import freecad_mbd as mbd
from freecad_mbd import InputError, Shape
from freecad_mbd.model.shape_checks import MOST_TRIANGLES
from freecad_mbd.model.shape_measures import are_same_solid
from freecad_mbd.model.surfaces import Nurbs

PI = math.pi
SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
CUBE = Shape.box(1, 1, 1)


def facets(shape):
    return shape.vertices[shape.triangles]


@pytest.mark.parametrize(
    ("shape", "faces", "expected"),
    [
        (Shape.box(1, 2, 3), 6, 6),
        (Shape.cylinder(2, 3), 3, 12 * PI),
        (Shape.sphere(2), 1, 32 * PI / 3),
        (Shape.revolved([(0, 0), (0, 3), (2, 0)]), 2, 4 * PI),
        (Shape.revolved([(2, 0, PI), (4, 0, PI)]), 2, 6 * PI**2),
        (Shape.revolved([(0, -3), (3, -3), (3, 0), (2, 0, -PI / 2), (0, -2)]), 4, 27 * PI - 16 * PI / 3),
        (Shape.extruded([(0, 0), (2, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)][::-1], 2), 9, 14),
        (Shape.extruded([(0, 0), (4, 0, PI), (4, 2), (0, 2, PI)], 1), 6, 8 + PI),
        (Shape.extruded(SQUARE, 1, [[(1, 1, PI), (2, 1, PI)], [(2, 2), (3, 2), (3, 3)]]), 10, 15.5 - PI / 4),
    ],
)
def test_a_built_shape_is_sound_and_has_its_volume(shape, faces, expected):
    assert_sound(shape)
    assert len(shape.face_kind) == faces
    assert volume(shape) == approx(expected, 1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_any_star_is_filled(seed):
    chance = np.random.default_rng(seed)
    angles = (np.arange(30) + chance.random(30)) * math.tau / 30
    x, y = chance.integers(2, 6, 30) * [np.cos(angles), np.sin(angles)]
    shape = Shape.extruded(np.c_[x, y], 1, [[(-1, -1), (1, -1), (1, 1), (-1, 1)]])
    assert_sound(shape)
    assert volume(shape) == approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 - 4, 1e-12)


def test_a_solid_gives_its_body():
    lying = mbd.Move(axis=(1, 0, 0), angle=PI / 2, shift=(1, 2, 3))
    cone = Shape.revolved([(0, 0), (0.02, 0), (0, 0.04)])
    body = mbd.Solid("tip", body="top", shape=cone, placement=lying).as_body(7850)
    mass = 7850 * PI * 0.02**2 * 0.04 / 3
    across = mass * (3 * 0.02**2 / 20 + 3 * 0.04**2 / 80)
    assert (body.name, body.mass) == ("top", approx(mass, 1e-5))
    assert body.com == approx((1, 1.99, 3), abs=1e-5 * 0.04)
    assert body.inertia == approx(np.diag([across, 0.3 * mass * 0.02**2, across]), abs=1e-4 * across)


def test_loose_facets_in_single_precision_become_a_solid():
    chance = np.random.default_rng(0)
    turn = mbd.Move(axis=(1, 2, 3), angle=1).transform[:3, :3]
    corners = facets(Shape.extruded([(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)], 2)) @ turn
    corners = (corners + chance.uniform(-1e-7, 1e-7, corners.shape)).astype(np.float32)
    corners[::3] = corners[::3, ::-1]
    shape = Shape.from_triangles(np.concatenate([corners, corners[:1], corners[:1, [0, 0, 1]]]))
    assert_sound(shape, 1e-6)
    assert (len(shape.vertices), len(shape.face_kind), volume(shape)) == (12, 8, approx(14, 1e-6))


def test_a_shell_within_another_is_a_cavity_and_one_in_a_bore_is_not():
    hollow = Shape.from_triangles(np.concatenate([3 * facets(CUBE)[:, ::-1], facets(CUBE)]))
    ring = Shape.extruded([(-2, -2), (2, -2), (2, 2), (-2, 2)], 2, [[(-1, -1), (1, -1), (1, 1), (-1, 1)]])
    assert volume(hollow) == approx(26)
    assert volume(Shape.from_triangles(np.concatenate([facets(ring), facets(CUBE)[:, ::-1]]))) == approx(25)


def test_gentle_bends_do_not_add_up_to_a_flat_face():
    x = np.linspace(-1, 1, 101)
    assert_sound(Shape.from_triangles(facets(Shape.extruded([*zip(x, x**2 / 100), (0, 1)], 1))), 1e-6)  # noqa: B905


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Shape.box(1, 0, 1), "y must not be zero"),
        (lambda: Shape.sphere("1 mm"), "radius must be a number"),
        (lambda: Shape.revolved([(-1, 0), (1, 0), (0, 1)]), "r must not be negative"),
        (lambda: Shape.extruded([(0, 0), (3, 2), (3, 0), (0, 1)], 1), "crosses itself"),
        (lambda: Shape.extruded([(0, 0), (1, 0)], 1), "no area"),
        (lambda: Shape.extruded([], 1), "no area"),
        (lambda: Shape.extruded(SQUARE, 1, [[(5, 5), (6, 5), (6, 6)]]), "hole must lie inside"),
        (lambda: Shape.extruded(SQUARE, 1, [[(-1, -1), (12, -1), (-1, 12)]]), "hole must lie inside"),
        (lambda: Shape.from_triangles(facets(CUBE)[1:]), "open along 3 edges.*Close its holes"),
        (lambda: Shape.from_triangles([]), "no triangles"),
        (lambda: Shape.from_triangles(CUBE.vertices, CUBE.triangles + 1), "from 0 to 7"),
        (lambda: Shape.from_triangles(CUBE.vertices, np.zeros((MOST_TRIANGLES + 1, 3), int)), "the limit is"),
        (lambda: CUBE.replace(vertices=CUBE.vertices * np.nan), "finite"),
        (lambda: CUBE.replace(triangles=CUBE.triangles - 1), "from 0 to 7"),
        (lambda: CUBE.replace(triangles=CUBE.triangles / 1), "whole numbers"),
        (lambda: CUBE.replace(triangle_face=CUBE.triangle_face + 1), "from 0 to 5"),
        (lambda: CUBE.replace(face_kind=CUBE.face_kind + 3), "splines needs one entry"),
        (lambda: CUBE.replace(face_geometry=2 * CUBE.face_geometry), "unit directions"),
        (lambda: CUBE.replace(edge_vertices=[(1, 0)], edge_middles=[(0, 0, 0)]), "sides of triangles"),
        (
            lambda: CUBE.replace(splines=[Nurbs([0, 1], [0, 1], np.ones((2, 2, 3)), np.ones((2, 2)))]),
            "degree",
        ),
    ],
)
def test_a_wrong_shape_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_shapes_are_frozen_values():
    copy = pickle.loads(pickle.dumps(CUBE))  # noqa: S301
    assert {CUBE, copy, Shape.box(1, 1, 1)} == {CUBE}
    assert Shape.box(1, 1, 1 + 1e-15) != CUBE
    for shape in (CUBE, copy):
        with pytest.raises(ValueError, match="read-only"):
            shape.vertices[0] = 0


def test_a_solid_is_the_same_after_rounding_but_not_after_an_edit():
    assert are_same_solid(Shape.cylinder(0.01, 0.02), Shape.cylinder(0.01 + 1e-15, 0.02))
    assert not are_same_solid(Shape.cylinder(0.01, 0.02), Shape.cylinder(0.01 + 1e-6, 0.02))
    assert not are_same_solid(Shape.cylinder(0.01, 0.02), Shape.box(0.02, 0.02, 0.02))
