"""A run that starts while the kernels are being compiled goes on with them once they are there."""

import math
from itertools import count

import pytest
from mechanisms import falling_rod

import freecad_mbd as mbd
from freecad_mbd.kernels.compilation import backends
from freecad_mbd.kernels.compilation.builds import FULL
from freecad_mbd.kernels.compilation.compiler import Compiler, compiler

pytestmark = pytest.mark.slow


def compile_late(monkeypatch, calls):
    """The kernels are there once they have been asked for so many times."""
    if not mbd.compile_solver():
        pytest.skip("needs numba")
    late, asked = Compiler(), count()

    def entry(build, announce):
        if next(asked) == calls:
            late.entries = compiler().entries
        return late.entries.get(FULL)

    monkeypatch.setattr(late, "entry", entry)
    monkeypatch.setattr(backends, "compiler", lambda: late)
    return late


@pytest.mark.parametrize("calls", [3, 40, None])
def test_the_rod_comes_to_the_same_rest_wherever_the_run_changes_over(monkeypatch, calls):
    late = compile_late(monkeypatch, calls)
    result = mbd.simulate(falling_rod(), tolerance=1e-9, step=1)
    assert (not late.entries) == (calls is None) and len(result.events) == 10
    assert result["guide.position"][-1] == pytest.approx(-0.60833927, abs=1e-6)


def test_implicit_steps_are_taken_before_the_kernels_are_there(monkeypatch):
    """Their arrays come one by one, and some never."""
    late = compile_late(monkeypatch, None)
    hard = {"axial_stiffness": 1e6, "axial_damping": 1e6}
    mount = mbd.Bushing(bodies=("ground", "cart"), point=(0, 0, 0), axis=(1, 0, 0), **hard)
    cart = mbd.Body("cart", mass=1, inertia=((1, 0, 0), (0, 1, 0), (0, 0, 1)))
    model = mbd.Model(bodies=[cart], forces=[mount], gravity=(10, 0, 0))
    result = mbd.simulate(model, end=1, step=0.5)
    assert not late.entries
    assert result["cart.x"][-1] == pytest.approx(1e-5 * (1 - math.exp(-1)), rel=1e-4)
