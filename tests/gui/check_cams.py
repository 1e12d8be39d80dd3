"""Profile contacts, cams and points on curves are made by picking, shown in 3D, and follow their parts."""

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import Part
import pytest
from gui_driver import close_panel, command, screenshot, widget
from gui_editing import (
    console_lines,
    double_click,
    face,
    markers,
    message,
    ok,
    pick,
    plain_document,
    refused,
    select,
    tick,
    type_in,
)

import freecad_mbd as mbd
from freecad_mbd.document.objects.catalogue import children
from freecad_mbd.document.study import add, create_study, profiles_between

V = App.Vector
Z = (0, 0, 1)


def bench():
    """A disc of 30 mm, 10 mm off its shaft; a roller of 6 mm on a slide; and a loose cone."""
    document = plain_document(
        "Cams",
        Disc=Part.makeCylinder(30, 10, V(-10, 0, 0)),
        Roller=Part.makeCylinder(6, 8, V(26, 0, 1)),
        Cone=Part.makeCone(10, 5, 10, V(-10, 42, 0)),
    )
    study = create_study(document)
    add(study, mbd.Revolute("Shaft", bodies=("ground", "Disc"), point=(0, 0, 0), axis=Z))
    add(study, mbd.Prismatic("Guide", bodies=("ground", "Roller"), point=(0.05, 0, 0), axis=(1, 0, 0)))
    document.clearUndos()
    return document, study


def newest(study):
    return list(children(study))[-1]


def marked_radii(icon, centres):
    """In mm, of the two outlines that are drawn."""
    figures = [figure for figure in markers() if figure.icon == icon]
    radii = [
        np.hypot(*(1000 * np.vstack(f.lines)[:, :2] - c).T) for f, c in zip(figures, centres, strict=True)
    ]
    assert max(map(np.ptp, radii)) < 1e-6
    return [round(each[0], 6) for each in radii]


def assert_reopens_unchanged(obj):
    steps = obj.Document.UndoCount
    double_click(obj)
    ok()
    assert obj.Document.UndoCount == steps


def test_a_profile_contact_is_picked_and_follows_its_part():
    document, study = bench()
    command("Multibody_ProfileContact")
    assert "Part: select the part" in message()
    pick(face(document.Disc, lambda each: each.normalAt(0, 0).z > 0.9))
    assert widget("Outline1").text() == "Disc (Face2)"
    assert "Against is still missing" in refused()
    pick(document.Cone)
    assert "'Cone' is not prismatic" in refused()
    screenshot("profile-refused")
    tick("Outline2Pick")
    pick(document.Roller)
    assert widget("Traced").text() == "Edges of the outlines: 1 and 1."
    assert marked_radii("Multibody_ProfileContact", [(-10, 0), (26, 0)]) == [30, 6]
    tick("UseFriction")
    screenshot("profile-contact")
    ok()
    assert document.UndoCount == 1 and "profiles_between(" in console_lines()[-1]
    obj = newest(study)
    assert_reopens_unchanged(obj)

    document.Disc.Shape = Part.makeCylinder(28, 10, V(-8, 0, 0))
    assert marked_radii("Multibody_ProfileContact", [(-8, 0), (26, 0)]) == [28, 6]
    document.Roller.Placement = App.Placement(V(5, 0, 0), App.Rotation())
    assert marked_radii("Multibody_ProfileContact", [(-8, 0), (31, 0)]) == [28, 6]
    double_click(obj)
    type_in("Restitution", "0.4")
    ok()
    (contact,) = mbd.load(study).contacts
    assert (contact.restitution, contact.friction.static, obj.Profile) == (0.4, 0.2, "")

    document.Disc.Shape = Part.makeSphere(30, V(-10, 0, 5))
    double_click(obj)
    assert "no longer there" in refused() and widget("Outline1").text() == "Disc (lost)"
    pick(document.Disc)
    ok()
    assert not mbd.load(study).faults


def test_a_cam_and_a_point_on_a_curve_are_picked():
    document, study = bench()
    select(document.Disc, document.Roller)
    command("Multibody_Cam")
    assert "roller of radius 6" in widget("Traced").text()
    tick("Slips")
    tick("Slips")
    tick("More")
    screenshot("cam")
    ok()
    assert_reopens_unchanged(newest(study))
    model = mbd.load(study)
    assert model.joint("Cam and Follower").radius == pytest.approx(0.006)
    assert mbd.mobility(model).dof == 1
    document.undo()

    select((document.Roller, "Vertex1"), (document.Disc, "Edge1"))
    command("Multibody_PointOnCurve")
    assert (widget("Outline1").text(), widget("Outline2").text()) == ("Disc (Edge1)", "Roller (Vertex1)")
    screenshot("point-on-curve")
    close_panel("Cancel")
    assert len(list(children(study))) == 2
    select((document.Disc, "Edge1"), (document.Cone, "Vertex1"))
    command("Multibody_PointOnCurve")
    ok()
    assert newest(study).MultibodyType == "Joint.point_on_curve"
    assert_reopens_unchanged(newest(study))


def test_given_curves_survive_an_edit():
    document, study = bench()
    traced = profiles_between(study, "Given", document.Disc, document.Roller)
    obj = add(study, mbd.ProfileContact.from_json(traced.to_json()))
    assert marked_radii("Multibody_ProfileContact", [(-10, 0), (26, 0)]) == [30, 6]
    assert_reopens_unchanged(obj)
    double_click(obj)
    assert widget("Outline2").text() == "Roller (given curves)"
    type_in("Restitution", "0.4")
    ok()
    assert mbd.load(study).contacts[0].replace(alias="") == traced.replace(restitution=0.4)
    assert not Gui.Control.activeDialog()
