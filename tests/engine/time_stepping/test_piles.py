"""An island of more than twelve parts is solved with less effort, and must still hold what it bears."""

import numpy as np
import pytest
from solid_cases import FLOOR, MM, STEEL, G, block, scene

import freecad_mbd as mbd


@pytest.mark.slow
@pytest.mark.parametrize("ratio", [1, 1000])
def test_a_tall_stack_stands_still_under_a_heavy_top(ratio):
    densities = [STEEL] * 15 + [STEEL * ratio]
    cubes = [block(f"cube{i}", [40 * MM] * 3, (0, 0, (20 + 40 * i) * MM), d) for i, d in enumerate(densities)]
    result = mbd.simulate(scene(cubes, [FLOOR], 1))
    assert np.ptp(result["cube15.z"]) < 1e-8
    weight = G * sum(densities) * (40 * MM) ** 3
    assert result["cube0_floor.normal"][-1] == pytest.approx(weight, rel=1e-5)
