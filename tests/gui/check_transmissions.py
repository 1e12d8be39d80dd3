"""Gears, worms and belts in the workbench: their settings, their markers and their loads in playback."""

import math

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from document.transmission_scenes import belt_drive, worm_drive
from gui_driver import command, screenshot, widget
from gui_editing import choose, double_click, face, markers, ok, select, tick, type_in
from PySide import QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import create_study
from freecad_mbd.examples.building import cylinder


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
    assert offered() == "Efficiency Radius PressureAngle Backlash Restitution Friction"
    tick("UseFriction")
    screenshot("transmission-worm")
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
