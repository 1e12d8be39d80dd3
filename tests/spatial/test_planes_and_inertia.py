"""The test of planarity, and combined mass properties."""

import numpy as np
import pytest

from freecad_mbd.spatial.inertia import combined_inertia
from freecad_mbd.spatial.planes import best_normal, is_planar, plane_normals

U, V, NORMAL = np.array([[1, 2, 2], [2, 1, -2], [2, -2, 1]]) / 3


def test_a_spin_or_two_slides_fix_the_plane():
    for vectors in ({"angular": NORMAL}, {"linear": [U, V]}, {"angular": [-NORMAL], "linear": [U]}):
        assert abs(plane_normals(**vectors).T @ NORMAL) == pytest.approx([1])
        assert abs(best_normal(**vectors) @ NORMAL) == pytest.approx(1)
        assert is_planar(NORMAL, **vectors) and not is_planar(U, **vectors)


def test_one_slide_leaves_a_family_of_planes_and_a_screw_leaves_none():
    assert plane_normals().shape == (3, 3)
    assert U @ plane_normals(linear=U) == pytest.approx([0, 0])
    assert not plane_normals(angular=U, linear=1e-3 * U).size
    assert not plane_normals(angular=U, candidates=np.column_stack([V, NORMAL])).size


def test_two_point_masses_have_the_inertia_of_their_reduced_mass():
    centre, inertia = combined_inertia([1, 3], [V, V + 2 * U], np.zeros((2, 3, 3)))
    assert centre == pytest.approx(V + 1.5 * U)
    assert inertia == pytest.approx(0.75 * 2**2 * (np.eye(3) - np.outer(U, U)))
