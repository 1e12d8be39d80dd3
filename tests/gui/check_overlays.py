"""What is drawn over the parts during playback, read back from the 3D view's scene."""

import math

import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import click, command, is_modified, jump_to, pause_at, run, screenshot, widget
from gui_results import block_on_a_spring, drawn_lines, drawn_marks
from gui_scenes import finished

import freecad_mbd as mbd
from freecad_mbd.document.study import add, set_body, set_joint
from freecad_mbd.examples.building import Builder, X, box, sphere
from freecad_mbd.gui.playback.overlays import COLOURS, SPRING_COLOUR


def drop(time):
    return 98.1 * (1 - math.cos(10 * time))


def direction(line):
    return (line[-1] - line[0]) / np.linalg.norm(line[-1] - line[0])


def test_springs_stretch_and_traces_and_velocities_follow():
    study, block = block_on_a_spring()
    add(study, mbd.Probe("Corner", body="Block", point=(0.03, 0.03, 0)))
    run()
    Gui.getDocument(study.Document.Name).Modified = False
    click("play")
    widget("velocities").setChecked(True)
    for time, way in ((0.1, -1), (0.4, 1)):
        pause_at(time)
        (spring,) = drawn_lines(SPRING_COLOUR)
        assert spring[[0, -1]] == pytest.approx(np.array([(0, 0, 300), (0, 0, 30 - drop(time))]), abs=0.01)
        centre, _ = drawn_lines(COLOURS["velocities"])
        assert centre[0] == pytest.approx((0, 0, -drop(time)), abs=0.01)
        assert direction(centre) == pytest.approx((0, 0, way), abs=1e-4)
    assert widget("velocities").text() == "Velocities, longest 981 mm/s"
    screenshot("play-spring")

    click("trace")
    assert "First click a point" in widget("details").text()
    point = (-30, 10, 5 - drop(0.4))  # where it is shown
    Gui.Selection.addSelection(study.Document.Name, study.Assembly.Name, f"{block.Name}.Face1", *point)
    click("trace")
    probe, picked = drawn_lines(COLOURS["traces"])
    drops = np.array([(0, 0, drop(time)) for time in np.linspace(0, 0.5, 51)])
    assert probe == pytest.approx((30, 30, 0) - drops, abs=0.01)
    assert picked == pytest.approx((-30, 10, 5) - drops, abs=0.01)

    widget("velocities").setChecked(False)
    assert not drawn_lines(COLOURS["velocities"])
    click("rest")
    assert not drawn_lines(SPRING_COLOUR) + drawn_lines(COLOURS["traces"])
    assert not is_modified(study.Document)


def test_a_joint_shows_its_load_and_that_it_sticks_and_then_slips():
    builder = Builder("Sledge")
    rail = builder.part("Rail", box((300, 40, 10), (0, 0, -25)), grounded=True)
    block = builder.part("Block", box((40, 40, 40)))
    builder.joint("Slider", "Guide", rail, block, axis=X)
    study = finished(builder, end_time=1, step=0.1, gravity=(0, 0, -10))
    set_body(study, block, mass=1)
    set_joint(study, "Guide", friction=mbd.Friction(static=0.55))
    add(study, mbd.Force("Pull", body="Block", point=(0, 0, 0.02), vector=(1, 0, 0), magnitude="10*t"))
    run()
    click("play")
    for layer in ("forces", "torques"):
        widget(layer).setChecked(True)
    pause_at(0.5)
    assert [shape for shape, _ in drawn_marks()] == ["Cube"]
    reaction, pull = drawn_lines(COLOURS["forces"])
    assert direction(reaction) == pytest.approx(np.array([-5, 0, 10]) / math.hypot(5, 10), abs=1e-4)
    assert (*pull[0], *direction(pull)) == pytest.approx((0, 0, 20, 1, 0, 0), abs=1e-4)
    (moment,) = drawn_lines(COLOURS["torques"])
    assert direction(moment) == pytest.approx((0, -1, 0), abs=1e-4)
    assert widget("torques").text() == "Torques, longest 0.2 N m"

    jump_to("0.55 s  Guide: breaks away")
    assert widget("time").value() == 0.6
    ((shape, place),) = drawn_marks()
    assert shape == "Sphere"
    assert place == pytest.approx((1e4 * 0.05**3 / 6, 0, 0), abs=1e-3)
    screenshot("play-arrows")
    jump_to(f"Peak of Guide.force: {math.hypot(5.5, 10):.5g} N")
    assert widget("time").value() >= 0.5
    for layer in ("forces", "torques"):
        widget(layer).setChecked(False)


def test_a_ball_is_marked_where_it_touches_as_it_lands_skids_and_rolls():
    builder = Builder("Bowling")
    builder.part("Floor", box((900, 100, 10), (400, 0, -5)), grounded=True)
    ball = builder.part("Ball", sphere(20, (0, 0, 70)))
    study = finished(builder, end_time=0.5, step=0.05, gravity=(0, 0, -10))
    set_body(study, ball, support="free", velocity=(1, 0, 0))
    floor = {"plane_point": (0, 0, 0), "plane_normal": (0, 0, 1), "friction": mbd.Friction(static=0.1)}
    add(study, mbd.SpherePlane("Touch", body="Ball", point=(0, 0, 0.07), radius=0.02, **floor))
    assert run() == "Solved to 0.5 s"
    command("Multibody_Play")
    pause_at(0.05)
    assert not drawn_marks()
    # It lands at 0.1 s, losing 0.1 m/s, and rolls from 2/7 s on.
    pause_at(0.2)
    ((shape, place),) = drawn_marks()
    assert (shape, *place) == ("Sphere", *(pytest.approx(x, abs=0.01) for x in (100 + 90 - 5, 0, 0)))
    pause_at(0.3)
    assert [shape for shape, _ in drawn_marks()] == ["Cube"]
