"""In a pile, an overlap is pushed out only where there is room for that."""

import numpy as np
import pytest
from solid_cases import MM, block, scene

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import starting_state
from freecad_mbd.kernels.time_stepping.kicks import allowed_travel, leave_wedged

MICRON = 1e-6


@pytest.mark.parametrize(("clearance", "is_pushed"), [(-3, False), (9, False), (11, True)])
def test_a_block_is_pushed_out_of_one_wall_only_if_it_then_clears_the_other(clearance, is_pushed):
    """It is 10 um deep in that wall of a channel, and as deep in its floor, which has nothing opposite."""
    half = 20.002  # mm
    outline = [(-30, -30), (30, -30), (30, 10), (half, 10), (half, -20), (-half, -20), (-half, 10), (-30, 10)]
    channel = mbd.Solid("channel", shape=mbd.Shape.extruded(np.array(outline) * MM, 0.1))
    model = scene([block("block", [40 * MM] * 3, (0, 0, 0))], [channel], 1, gravity=(0, -9.81, 0))
    w = starting_state(model).system.w
    count = w.manifold_constraints[1]
    side = np.reshape(w.constraint_direction, (-1, 6))[:count, 3].round()
    assert set(side) == {-1, 0, 1}
    w.constraint_gap[:count] = (np.where(side < 0, clearance, -10) * MICRON).tolist()
    leave_wedged(w, 0)
    pushed = np.array([allowed_travel(w, c, 1e-3) < 0 for c in range(count)])
    assert pushed[side == 0].all() and not pushed[side < 0].any()
    assert set(pushed[side > 0]) == {is_pushed}
