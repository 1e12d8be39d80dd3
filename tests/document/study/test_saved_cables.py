"""A cable that is made from picks, follows edits, and loads its parts."""

import math

import numpy as np
import pytest
from document.documents import close
from gui.gui_hoist import hoist

import freecad_mbd as mbd
from freecad_mbd.document import study as api
from freecad_mbd.document.fem.load_case import case_at
from freecad_mbd.examples.building import pin


def test_a_cable_takes_its_sizes_from_its_picks_and_follows_them():
    made = hoist()
    obj = api.add(made.study, api.cable_through(made.study, "Rope", made.picks), at=made.picks)
    model = mbd.load(made.study)
    (rope,) = model.forces
    close([waypoint.radius for waypoint in rope.route], [0.03, 0.05, 0])
    result = mbd.simulate(model)
    close(result["Rope.length"][0], 0.7 + 0.05 * math.pi)
    close(abs(result["Axle.effort"]), 98.1 * 0.03, 1e-8)
    close(abs(result["Pin.velocity"]), 2 * 0.03 / 0.05, 1e-8)
    loads = {load.name: load for load in case_at(model, result, "Sheave", np.eye(4), 0.0, 0.1).loads}
    close([loads[name].point for name in ("Rope", "Rope 2")], [(-0.05, 0, 0), (0.05, 0, 0)])
    close(loads["Rope 2"].force, (0, 0, -98.1), 1e-8)

    thick = rope.route[0].replace(radius=0.032)  # to the middle of a rope of 4 mm
    api.change(made.study, obj, rope.replace(route=[thick, *rope.route[1:]], stiffness=1e6))
    made.drum.Shape = pin(25, -80, -300, (-20, 70))
    made.document.recompute()
    drum = mbd.load(made.study).forces[0].route[0]
    close([drum.radius, *drum.point], [0.027, -0.08, 0.005, -0.3])
    obj.Route1Radius = "20 mm"
    close(mbd.load(made.study).forces[0].route[0].radius, 0.02)


def test_a_cable_needs_a_pick_for_each_waypoint_and_names_a_lost_part():
    made = hoist()
    rope = api.cable_through(made.study, "Rope", made.picks)
    with pytest.raises(mbd.InputError, match=r"'Rope'.*a list of 3 picks"):
        api.add(made.study, rope, at=made.picks[:2])
    api.add(made.study, rope, at=[*made.picks[:2], None])
    made.document.removeObject(made.sheave.Name)
    assert any("'Rope' of the study" in fault for fault in mbd.load(made.study).faults)
