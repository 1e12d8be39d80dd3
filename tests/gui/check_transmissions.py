"""Gears, worms and belts in the workbench: their settings, their markers and their loads in playback."""

import math

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from document.transmission_scenes import belt_drive, gear_pair, worm_drive
from gui_driver import click, command, pause_at, run, screenshot, widget
from gui_editing import choose, double_click, face, markers, ok, select, tick, type_in
from gui_results import drawn_lines
from PySide import QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_joint
from freecad_mbd.examples.building import cylinder
from freecad_mbd.gui.playback.overlays import COLOURS, SPRING_COLOUR


def disc(radius, half_width=5):
    return cylinder(radius, (0, 0, -half_width), (0, 0, half_width))


def shown(document, **settings):
    view = Gui.getDocument(document.Name).ActiveView
    view.setAnimationEnabled(False)
    view.viewIsometric()
    view.fitAll()
    return create_study(document, gravity=(0, 0, 0), **settings)


def named(label):
    return App.ActiveDocument.getObjectsByLabel(label)[0]


def offered():
    boxes = widget("message").parentWidget().findChildren(QtWidgets.QCheckBox)
    return " ".join(box.objectName().removeprefix("Use") for box in boxes if box.isVisible())


def test_a_belt_is_offered_its_own_settings_and_shows_its_spans():
    study = shown(belt_drive(disc(20), disc(60), (1, 3)))
    select(named("Mesh"))
    command("Multibody_Transmission")
    assert offered() == "Efficiency Radius Pretension Housing"
    assert widget("Sizes").text() == "Pitch radius: 20 mm, 60 mm"
    *_, first, second = markers()[0].lines
    length = math.sqrt(0.2**2 - 0.04**2)
    assert [math.dist(*span) for span in (first, second)] == pytest.approx([length] * 2)
    tick("UsePretension")
    type_in("Pretension", "400 N")
    tick("UseRadius")
    screenshot("transmission-belt")
    ok()
    belt = mbd.load(study).joint("Mesh")
    assert (belt.pretension, belt.radius, belt.radius2) == pytest.approx((400, 0.02, 0.06))

    steps = study.Document.UndoCount
    double_click(study.Group[-1])
    ok()
    assert study.Document.UndoCount == steps
    double_click(study.Group[-1])
    tick("UseHousing")
    ok()
    assert mbd.load(study).joint("Mesh").housing == "ground"


def test_a_drawn_worm_takes_friction_and_a_studys_own_is_measured_from_its_picks():
    study = shown(worm_drive(disc(12, 20), disc(32), 30))
    select(named("Worm"), named("Wheel"))
    command("Multibody_Transmission")
    assert offered() == "Efficiency Radius PressureAngle Backlash Restitution"
    screenshot("transmission-worm")
    ok()
    select(named("Worm"), named("Wheel"))
    command("Multibody_Friction")
    ok()
    assert mbd.load(study).joint("Mesh").friction.static == 0.2

    select(*(face(named(label), lambda f: hasattr(f.Surface, "Radius")) for label in ("Worm", "Wheel")))
    command("Multibody_Joint")
    choose("Type", "Worm")
    type_in("Name", "Own")
    screenshot("own-worm")
    ok()
    own = mbd.load(study).joint("Own")
    assert (own.radius, *own.mesh.point) == pytest.approx((0.01, 0, 0, 0.03))


def played(study, torque):
    set_joint(study, "Input", drive=mbd.Drive(velocity=2))
    add(study, mbd.Effort("Load", joint="Output", effort=torque))
    run()
    click("play")
    widget("forces").setChecked(True)
    pause_at(0.5)
    return [(line[0], (line[1] - line[0]) / math.dist(*line)) for line in drawn_lines(COLOURS["forces"])]


def finish(name):
    screenshot(name)
    widget("forces").setChecked(False)
    click("rest")


def test_a_tooth_force_stays_at_the_pitch_point_along_the_line_of_action():
    *_, (start, way) = played(shown(gear_pair(disc(20), disc(60), 80, (1, 3)), step=0.5), 6)
    angle = math.radians(20)
    assert (*start, *way) == pytest.approx((20, 0, 0, math.sin(angle), math.cos(angle), 0), abs=1e-3)
    finish("play-gears")


def test_a_belt_pulls_along_its_spans():
    study = shown(belt_drive(disc(20), disc(60), (1, 3)), step=0.5)
    set_joint(study, "Mesh", pretension=100)
    *_, tight, slack = played(study, -6)
    sine, cosine = 0.2, math.sqrt(0.96)
    for (start, way), side in ((tight, 1), (slack, -1)):
        assert start == pytest.approx((200 - 60 * sine, side * 60 * cosine, 0), abs=1e-2)
        assert way == pytest.approx((-cosine, -side * sine, 0), abs=1e-3)
    lengths = [math.dist(*line) for line in drawn_lines(COLOURS["forces"])[-2:]]
    assert lengths[0] > 2 * lengths[1]  # 150 N and 50 N
    assert np.ptp(drawn_lines(SPRING_COLOUR), axis=1)[:, 0] == pytest.approx([200 - 40 * sine] * 2, abs=1e-2)
    finish("play-belt")
