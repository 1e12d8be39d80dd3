"""Free bodies, reports and sweeps of runs with solids."""

import math

import numpy as np
import pytest
from pytest import approx
from solid_cases import FLOOR, MM, G, ball, block, scene, slope

import freecad_mbd as mbd
from freecad_mbd import Shape

SIZE = np.array([40, 40, 20]) * MM


def brick(name, z):
    return block(name, SIZE, (0, 0, z), 1 / SIZE.prod())


def stack():
    return scene([brick("top", 30 * MM), brick("base", 10 * MM)], [FLOOR], 0.1, gravity=slope(10), step=0.05)


@pytest.mark.parametrize("time", [0, 0.05])
def test_a_free_body_has_each_pair_with_its_friction(time):
    found = mbd.free_body(stack(), None, "base", time)
    along, _, down = slope(10)
    loads = {load.label: load.force for load in found.loads}
    assert loads["top_base normal"] == approx((0, 0, down), abs=1e-5)
    assert loads["top_base friction"] == approx((along, 0, 0), abs=1e-5)
    assert loads["base_floor normal"] == approx((0, 0, -2 * down), abs=1e-5)
    assert found.error < 1e-6 and "<svg" in found.svg()


def test_a_groove_presses_on_both_sides():
    corners = [(-0.03, -0.01), (0.03, -0.01), (0.03, 0.03), (0, 0), (-0.03, 0.03)]
    groove = mbd.Solid("groove", shape=Shape.extruded(corners, 0.1))
    body, solid = ball((0, 10 * MM * math.sqrt(2), 0))
    model = scene([(body.replace(mass=1), solid)], [groove], 0.1, 0, gravity=(0, -G, 0))
    forces = sorted(load.force for load in mbd.free_body(model, None, "ball").loads if load.kind == "contact")
    assert np.array(forces) == approx(G / 2 * np.array([(-1, 1, 0), (1, 1, 0)]), abs=1e-5)


def test_the_report_lists_the_pairs_and_their_checks(tmp_path):
    mbd.report(stack(), tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in text for words in ("top_base", "Contacts between solids", "all solids", "Coulomb"))
    assert "Joints and contacts have no friction" not in text


def test_a_sweep_measures_a_pair():
    model = scene([brick("block", 15 * MM)], [FLOOR], 0.1)
    measures = ["max(block_floor.normal)", "max(block_floor.gap)", "time_of(block_floor.hits)"]
    found = mbd.sweep(model, {"block.mass": [1, 2]}, measures, workers=1)
    for measure, right in zip(measures, ([G, 2 * G], 5 * MM, math.sqrt(10 * MM / G)), strict=True):
        assert found[measure] == approx(right, rel=1e-4)
