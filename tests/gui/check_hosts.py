"""What differs between versions of FreeCAD: stepping a quantity box, and the panels of several documents."""

import FreeCAD as App
import FreeCADGui as Gui
import Part
import pytest
from gui_driver import command, press, spin, wait_until, widget
from gui_editing import markers, ok, plain_document, select, type_in, usable
from PySide import QtCore, QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study
from freecad_mbd.gui.panels.task_panel import is_busy
from freecad_mbd.gui.services.document_access import views_of


def force_panel():
    """Its force is 10 N downwards at first."""
    document = plain_document("Loaded", Block=Part.makeBox(20, 20, 20))
    study = create_study(document)
    select((document.Block, "Vertex1"))
    command("Multibody_Force")
    return study


def activate(document):
    (view,) = Gui.getDocument(document.Name).mdiViewsOfType("Gui::View3DInventor")
    Gui.getMainWindow().setActiveWindow(view)
    spin()
    assert App.ActiveDocument == document


def panels():
    spin()
    return Gui.getMainWindow().findChildren(QtWidgets.QWidget, "MultibodyPanel")


@pytest.mark.parametrize(
    ("typed", "keys", "newtons"),
    [("", "Up Up Up", -7), ("", "Up Down", -10), ("4 N", "Down", 3), ("1 N", "Down", 0)],
)
def test_a_stepped_box_saves_what_it_shows(typed, keys, newtons):
    study = force_panel()
    if typed:
        type_in("VectorZ", typed)
    usable("VectorZ").setFocus()
    for key in keys.split():
        press("VectorZ", key)
    assert App.Units.Quantity(widget("VectorZ").text()).getValueAs("N").Value == pytest.approx(newtons)
    ok()
    assert mbd.load(study).forces[0].vector[2] == pytest.approx(newtons)


def test_the_arrows_of_a_box_stay_put_when_the_pointer_arrives():
    force_panel()
    boxes = [usable(f"Vector{axis}") for axis in "XYZ"]
    spin(0.5)
    widths = [box.width() for box in boxes]
    QtWidgets.QApplication.sendEvent(boxes[2], QtCore.QEvent(QtCore.QEvent.Enter))
    spin(0.2)
    assert [box.width() for box in boxes] == widths


@pytest.mark.parametrize("ending", ["study", "document"])
def test_a_panel_ends_while_another_document_is_active(ending):
    other = plain_document("Other", Block=Part.makeBox(20, 20, 20))
    study = force_panel()
    document = study.Document
    activate(other)
    if ending == "study":
        document.removeObject(study.Name)
        spin()
        activate(document)
    else:
        App.closeDocument(document.Name)
    assert not panels()
    assert not Gui.Control.activeDialog()
    assert Gui.Command.get("Multibody_NewStudy").isActive()


def test_a_panel_gives_way_to_a_command_in_another_document():
    first, second = (plain_document(name, Block=Part.makeBox(20, 20, 20)) for name in ("First", "Second"))
    for document in (first, second):
        create_study(document)
    for document in (first, second, first):
        activate(document)
        command("Multibody_Overview")
        assert len(panels()) == 1


def test_an_edit_goes_on_after_a_look_at_another_document():
    other = plain_document("Other", Block=Part.makeBox(20, 20, 20))
    study = force_panel()
    type_in("VectorX", "5 N")
    activate(other)
    activate(study.Document)
    ok()
    assert mbd.load(study).forces[0].vector == pytest.approx((5, 0, -10))


def test_an_edit_in_another_document_is_brought_back_by_a_command():
    other = plain_document("Other", Block=Part.makeBox(20, 20, 20))
    study = force_panel()
    activate(other)
    assert is_busy()
    command("Multibody_NewStudy")
    assert App.ActiveDocument == study.Document and not other.UndoCount
    assert not Gui.Command.get("Multibody_NewStudy").isActive()
    ok()
    assert not is_busy()


@pytest.mark.parametrize("name", ["Force", "Play"])  # one adds a marker, and one hides them all
def test_a_panel_leaves_the_markers_of_another_document_alone(name):
    other = plain_document("Other", Block=Part.makeBox(20, 20, 20))
    add(create_study(other), mbd.Probe("Tip", body="Block", point=(0, 0, 0)))
    count = len(markers())
    assert count
    document = plain_document("Loaded", Block=Part.makeBox(20, 20, 20))
    create_study(document)
    select((document.Block, "Vertex1"))
    command(f"Multibody_{name}")
    activate(other)
    assert len(markers()) == count


def test_a_panel_is_seen_where_only_a_spreadsheet_is_open():
    document = plain_document("Sized", Block=Part.makeBox(20, 20, 20))
    create_study(document)
    area = Gui.getMainWindow().findChild(QtWidgets.QMdiArea)
    window = area.currentSubWindow()
    document.addObject("Spreadsheet::Sheet", "Sizes").ViewObject.showSheetMdi()
    window.close()
    wait_until(lambda: not views_of(document.Name))
    command("Multibody_Overview")
    assert Gui.getMainWindow().getActiveWindow() in views_of(document.Name)
    usable("EndTime")
