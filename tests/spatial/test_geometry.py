"""The shared geometry, against scipy and against identities."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from freecad_mbd.kernels import spatial_algebra
from freecad_mbd.model import Body
from freecad_mbd.spatial.transforms import (
    displacement,
    inverse,
    rotation_between,
    rotation_vector,
    transform_points,
)
from freecad_mbd.spatial.twists import ANGULAR, LINEAR, planar_projection, wrench_of, wrench_shift
from freecad_mbd.spatial.vectors import across, cross, cross_matrix, unit

A, B, C = np.random.default_rng(0).normal(size=(3, 3))


@pytest.mark.parametrize("angle", [0, 1e-9, 1, 3, np.pi - 1e-9])
def test_a_displacement_is_scipys_rotation_about_a_point(angle):
    vector = angle * A / np.linalg.norm(A)
    transform = displacement(vector, about=B, shift=C)
    assert transform[:3, :3] == pytest.approx(Rotation.from_rotvec(vector).as_matrix(), abs=1e-14)
    assert transform_points(transform, B) == pytest.approx(B + C)
    assert rotation_vector(transform) == pytest.approx(vector, rel=1e-12, abs=1e-20)
    assert inverse(transform) == pytest.approx(np.linalg.inv(transform), abs=1e-14)


@pytest.mark.parametrize("end", [A, B, -A])
def test_the_rotation_between_two_directions(end):
    assert rotation_between(unit(A), unit(end)) @ unit(A) == pytest.approx(unit(end))


def test_vectors_come_singly_or_in_stacks():
    stack = np.array([A, B, 0 * C])
    assert cross(stack, C) == pytest.approx(np.cross(stack, C))
    assert cross_matrix(A) @ B == pytest.approx(np.cross(A, B))
    assert np.linalg.norm(unit(stack), axis=1) == pytest.approx([1, 1, 0])
    assert across(stack, unit(C)) @ C == pytest.approx(0)


def test_a_wrench_is_ordered_as_in_the_kernels():
    wrench = wrench_of(force=A, arm=B, moment=C)
    assert wrench[ANGULAR] == pytest.approx(C + np.cross(B, A))
    assert wrench[LINEAR] == pytest.approx(A)
    assert spatial_algebra.linear(tuple(wrench)) == pytest.approx(A)
    assert wrench_shift(B) @ [*C, *A] == pytest.approx(wrench)
    assert planar_projection(np.array([0.0, 0, 1])) @ np.arange(1, 7) == pytest.approx([0, 0, 3, 4, 5, 0])


def test_a_body_that_is_moved_twice_remembers_the_whole_move():
    first, second = displacement(A, shift=B), displacement(C, about=A)
    body = Body("body", mass=1, com=(1, 2, 3), velocity=(1, 0, 0)).moved(first).moved(second)
    whole = second @ first
    assert body.closing_transform == pytest.approx(whole)
    assert body.com == pytest.approx((whole @ [1, 2, 3, 1])[:3])
    assert body.velocity == pytest.approx(whole[:3, 0])
