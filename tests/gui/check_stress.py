"""A flexible part in playback: its picture, its legend, and the stress at a point that is clicked."""

import FreeCADGui as Gui
import numpy as np
import pytest
from flexible_cases import LENGTH, TIP, Y, cantilever
from gui_driver import (
    click,
    dock,
    front_tab,
    is_modified,
    page,
    screenshot,
    shown_centre,
    spin,
    wait_until,
    widget,
)
from gui_mouse import click_at, on_screen
from gui_results import scene_text
from gui_scenes import finished

import freecad_mbd as mbd
from freecad_mbd.document.study.result_storage import write_result
from freecad_mbd.examples.building import Builder, box

SAG = 6.095  # mm, of the cantilever under 100 N


def loaded_cantilever():
    """The load falls slowly from 100 N to -50 N. The result is stored as a run would, and needs no mesher."""
    builder = Builder("Cantilever")
    wall = builder.part("wall", box((20, 80, 60), (-10, 0, 0)), grounded=True)
    bar = builder.part("bar", box((400, 10, 20), (200, 0, 0)))
    block = builder.part("block", box((20, 20, 20), (410, 0, 0)))
    builder.joint("Revolute", "clamp", wall, bar)
    builder.joint("Revolute", "weld", bar, block, (400, 0, 0))
    study, bare = finished(builder), cantilever(damping=0.5)
    model = bare.replace(
        bodies=[*bare.bodies, mbd.Body("block", mass=0.001, com=TIP, inertia=1e-7 * np.eye(3))],
        joints=[*bare.joints, mbd.Fixed("weld", bodies=("bar", "block"), point=TIP)],
        forces=[mbd.Force("push", body="block", point=TIP, vector=Y, magnitude="25 + 75*cos(pi*t)")],
        gravity=(0, 0, 0),
    )
    write_result(study, mbd.simulate(model, analysis="static", end=1, step=0.25), model)
    return study, bar, block


def test_the_part_is_shown_deformed_and_a_click_plots_its_stress():
    study, bar, block = loaded_cantilever()
    view = Gui.ActiveDocument.ActiveView
    view.setAnimationEnabled(False)
    wait_until(lambda: dock() and front_tab())
    spin(0.5)  # until the dock has taken its room from the view
    view.viewTop()
    view.fitAll()
    Gui.ActiveDocument.Modified = False
    dock().session.player.redraw()
    scene = scene_text()
    assert "Deflection x 5" in scene and "von Mises stress, MPa" in scene
    assert shown_centre(block)[1] == pytest.approx(5 * SAG * (1 + 1.5 * 10 / 400), rel=0.02)

    spin(0.3)
    click_at(on_screen((LENGTH / 2, 5 * 5 / 16 * SAG / 1000 + 0.003, 0.01)))
    wait_until(lambda: dock().tabs.current_name == "stress")
    screenshot("stress-picked")
    found = front_tab().found
    assert found.point == pytest.approx((0.2, 0.003, 0.01), abs=1.5e-3)
    assert found.range == pytest.approx(90e6 * found.point[1] / 0.005, rel=0.03)
    assert "Stress range" in widget("point_figures").text()

    widget("deflection_scale").setValue(1)
    assert "Deflection x 1" in scene_text()
    assert shown_centre(block)[1] == pytest.approx(SAG * (1 + 1.5 * 10 / 400), rel=0.02)
    click("peak")
    assert front_tab().found.point[0] < LENGTH / 10
    assert "MPa" in page("summary").split("Flexible bodies")[1]
    screenshot("stress-summary")

    widget("stress").setChecked(False)
    assert "von Mises" not in scene_text()
    widget("stress").setChecked(True)
    click("rest")
    assert "von Mises" not in scene_text() and "Texture2Transform" not in scene_text()
    assert shown_centre(bar) == pytest.approx((200, 0, 0), abs=1e-3) and bar.Visibility
    assert not is_modified(study.Document)
