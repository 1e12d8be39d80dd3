"""A run that starts while the kernels are being compiled goes on with them once they are there."""

from itertools import count

import pytest
from mechanisms import falling_rod

import freecad_mbd as mbd
from freecad_mbd.kernels.compilation import backends
from freecad_mbd.kernels.compilation.builds import FULL
from freecad_mbd.kernels.compilation.compiler import Compiler, compiler


@pytest.mark.slow
@pytest.mark.parametrize("calls", [3, 40, None])
def test_the_rod_comes_to_the_same_rest_wherever_the_run_changes_over(monkeypatch, calls):
    if not mbd.compile_solver():
        pytest.skip("needs numba")
    late, asked = Compiler(), count()

    def entry(build, announce):
        if next(asked) == calls:
            late.entries = compiler().entries
        return late.entries.get(FULL)

    monkeypatch.setattr(late, "entry", entry)
    monkeypatch.setattr(backends, "compiler", lambda: late)
    result = mbd.simulate(falling_rod(), tolerance=1e-9, step=1)
    assert (not late.entries) == (calls is None) and len(result.events) == 10
    assert result["guide.position"][-1] == pytest.approx(-0.60833927, abs=1e-6)
