"""The kernels' surfaces, against closed forms and the model's own evaluation."""

import numpy as np
import pytest

from freecad_mbd.engine.layout.surface_arrays import _spline_fields, surface_fields
from freecad_mbd.kernels.compilation.backends import Interpreted
from freecad_mbd.kernels.solids import surfaces
from freecad_mbd.kernels.solids.splines import spline_curvature, spline_distance, spline_jet
from freecad_mbd.model import surfaces as model_surfaces
from freecad_mbd.model.shapes import Shape
from freecad_mbd.model.surfaces import Nurbs, analytic_distances

ROOT = 0.5**0.5
CIRCLE = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)], float)
CIRCLE_WEIGHTS = np.array([1, ROOT] * 4 + [1])
CIRCLE_KNOTS = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4], float)
RADIUS = 0.02


def workspace(fields):
    backend = Interpreted()
    backend.install(fields)
    return backend.w


def turned(profile, weights, knots, quarters=4):
    count = 2 * quarters + 1
    poles = [[(r * x, r * y, z) for r, z in profile] for x, y in CIRCLE[:count]]
    u_knots = np.r_[CIRCLE_KNOTS[: count + 2], quarters]
    return Nurbs(
        u_knots, np.array(knots, float), RADIUS * np.array(poles), np.outer(CIRCLE_WEIGHTS[:count], weights)
    )


def ball(quarters=4):
    profile = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1)]
    return turned(profile, CIRCLE_WEIGHTS[:5], [0, 0, 0, 1, 1, 2, 2, 2], quarters)


def swapped(spline):
    return Nurbs(spline.v_knots, spline.u_knots, spline.poles.transpose(1, 0, 2), spline.weights.T)


def wavy(rng, p, q):
    grid = np.stack(
        np.meshgrid(np.linspace(0, 0.1, p + 4), np.linspace(0, 0.1, q + 3), [0], indexing="ij"), -1
    )
    poles = grid[:, :, 0] + rng.normal(0, 0.002, (p + 4, q + 3, 3))
    u_knots, v_knots = np.r_[[0] * p, 0, 0.2, 0.5, 0.7, 1, [1] * p], np.r_[[-3] * q, -3, 0, 2, 7, [7] * q]
    return Nurbs(u_knots, v_knots.astype(float), poles, rng.uniform(0.8, 1.2, poles.shape[:2]))


def test_the_kinds_are_those_of_the_model():
    for name in ("PLANE", "REVOLVED_LINE", "REVOLVED_CIRCLE", "SPLINE"):
        assert getattr(surfaces, name) == getattr(model_surfaces, name)


def test_analytic_faces_have_the_model_s_distances_and_the_curvature_of_their_normals():
    ring = Shape.revolved([(0.01, 0), (0.03, 0, 1.5), (0.03, 0.01), (0.02, 0.02, -1), (0.01, 0.02)])
    shapes = [
        Shape.box(0.1, 0.2, 0.3),
        ring,
        Shape.sphere(RADIUS),
        Shape.revolved([(0, 0), (0.01, 0), (0.02, 0.03), (0, 0.03)]),
    ]
    w, rng, first = workspace(surface_fields(shapes)), np.random.default_rng(1), 0
    for shape in shapes:
        for triangle in rng.choice(len(shape.triangles), 25):
            face = shape.triangle_face[triangle]
            point = shape.vertices[shape.triangles[triangle]].mean(0) + rng.normal(0, 3e-4, 3)
            expected, gradient = analytic_distances(shape.face_kind[face], shape.face_geometry[face], point)
            distance, normal, u, v = surfaces.triangle_distance(w, first + triangle, tuple(point))
            assert distance == pytest.approx(shape.face_sense[face] * expected, abs=1e-15)
            assert normal == pytest.approx(shape.face_sense[face] * gradient, abs=1e-12)
            *curvatures, way = surfaces.surface_curvature(
                w, w.triangle_surface[first + triangle], point, u, v
            )
            assert curvatures[0] >= curvatures[1]
            foot = point - distance * np.array(normal)
            for curvature, tangent in zip(curvatures, np.array([way, np.cross(normal, way)]), strict=True):
                beside = surfaces.triangle_distance(w, first + triangle, foot + 1e-8 * tangent)[1]
                assert np.subtract(beside, normal) / 1e-8 == pytest.approx(curvature * tangent, abs=1e-3)
        first += len(shape.triangles)


@pytest.mark.parametrize("degrees", [(1, 2), (3, 3), (5, 2), (14, 8)])
def test_a_spline_has_the_model_s_points_and_finds_the_foot_of_each_normal(degrees):
    rng = np.random.default_rng(2)
    spline = wavy(rng, *degrees)
    w = workspace(_spline_fields([ball(), spline]))
    low, high = spline.domain
    places = rng.uniform(low, high, (30, 2))
    for uv, point, by_u, by_v in zip(places, *spline.evaluate(places), strict=True):
        assert np.array(spline_jet(w, 1, *uv)[:3]) == pytest.approx(np.array([point, by_u, by_v]), abs=1e-12)
        normal, height = np.cross(by_u, by_v) / np.linalg.norm(np.cross(by_u, by_v)), rng.normal(0, 1e-4)
        guess = uv + rng.normal(0, 0.05, 2) * (high - low)
        distance, found, *foot = spline_distance(w, 1, point + height * normal, *guess)
        assert distance == pytest.approx(height, abs=1e-14)
        assert found == pytest.approx(normal, abs=1e-9)
        assert foot == pytest.approx(uv, abs=1e-8)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_spline_ball_is_round_across_its_seam_and_its_poles(sign):
    w, rng = workspace(_spline_fields([ball() if sign > 0 else swapped(ball())])), np.random.default_rng(3)
    near_poles = [(x, y, z) for z in (1, -1) for x in (0, 1e-9, -1e-6, 1e-4, -0.1) for y in (0, -x, 1e-3)]
    for direction in [*near_poles, *rng.normal(size=(60, 3)), (1, 0, 0), (1, -1e-9, 0)]:
        direction = np.array(direction) / np.linalg.norm(direction)
        meridian = np.arctan2(direction[1], direction[0]) / (np.pi / 2)
        astray = [-1.5, 0.3, 1] + [2] * int(abs(direction[2]) > 0.9)  # quarter turns
        for height in (0, 1e-5, -0.005, 0.1):
            guess = (
                meridian + rng.choice(astray),
                1 + np.sign(direction[2]) * rng.choice([0.3, 1]),
            )
            distance, normal, u, v = spline_distance(
                w, 0, tuple((RADIUS + height) * direction), *guess[::sign]
            )
            assert sign * distance == pytest.approx(height, abs=1e-13)
            assert normal == pytest.approx(sign * direction, abs=1e-8)
            assert spline_curvature(w, 0, u, v)[:2] == pytest.approx([sign / RADIUS] * 2, rel=1e-3)


def test_a_quarter_of_a_cylinder_goes_on_past_its_ends():
    w = workspace(_spline_fields([turned([(1, 0), (1, 2)], [1, 1], [0, 0, 1, 1], quarters=1)]))
    for angle in (-0.4, -1e-7, 0.5, 1.6, 2):
        for z in (-0.01, 0.02, 0.05):
            radial = np.array([np.cos(angle), np.sin(angle), 0])
            distance, normal, u, v = spline_distance(w, 0, tuple(0.021 * radial + (0, 0, z)), 0.5, 0.5)
            assert distance == pytest.approx(0.001, abs=1e-14)
            assert normal == pytest.approx(radial, abs=1e-10)
            greatest, least, _, straight = spline_curvature(w, 0, u, v)
            assert (greatest, least, abs(straight[2])) == pytest.approx((1 / RADIUS, 0, 1), abs=1e-9)
