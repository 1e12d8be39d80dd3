"""The kernels' own sines and inverses, against the libraries'."""

import math

import numpy as np
import pytest

from freecad_mbd.kernels.compilation.numba_sines import series_half_turn
from freecad_mbd.kernels.matrices import invert_six


@pytest.mark.parametrize("largest", [1e-8, 1, 10, 1e4, 1e8])
def test_the_series_gives_a_half_turn_to_round_off(largest):
    angles = [0.0, math.pi, -math.pi, *np.random.default_rng(0).uniform(-largest, largest, 500)]
    for angle in angles:
        found, expected = np.array(series_half_turn(angle)), (math.cos(angle / 2), math.sin(angle / 2))
        assert found * np.sign(found @ expected) == pytest.approx(expected, rel=0, abs=4e-16)
    assert series_half_turn(0.0) == (1.0, 0.0)


@pytest.mark.parametrize("rank", [6, 5, 3])
def test_a_six_by_six_matrix_is_inverted_only_if_it_is_definite(rank):
    factor = np.random.default_rng(rank).normal(size=(6, rank)) * np.logspace(-3, 3, 6)[:, None]
    matrix = factor @ factor.T
    entries = [7.0, *matrix.flat]
    assert invert_six(entries, 1, list(1e-13 * matrix.diagonal())) == (rank == 6)
    assert entries == pytest.approx([7.0, *(np.linalg.inv(matrix) if rank == 6 else matrix).flat], rel=1e-9)
