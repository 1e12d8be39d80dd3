"""The workbench, its commands and its tree. This file comes first, since it looks at what is imported."""

import sys
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
from gui_driver import command, is_modified, screenshot, spin
from PySide import QtGui, QtWidgets

from freecad_mbd import examples
from freecad_mbd.document.objects.catalogue import children, records
from freecad_mbd.document.objects.proxy import new_object
from freecad_mbd.document.study import studies
from freecad_mbd.examples.building import Builder, box
from freecad_mbd.gui.services.active_study import current_study

TOOLS = [
    f"Multibody_{name}"
    for name in ("NewStudy", "Overview", "Run", "Hold", "Modes", "Harmonics", "Linkage", "Play", "Plot")
]
ANALYSES = (
    "Equations Interactions Roadmap FreeBody Report Sweep Optimisation Synthesis ClashCheck FemAnalysis "
    "LinearModel Export"
)


def example_commands():
    return [name for name in Gui.listCommands() if name.startswith("Multibody_Example")]


def icon_name(obj):
    return Path(obj.ViewObject.Proxy.getIcon()).stem


def test_activating_it_imports_nothing_heavy():
    assert Gui.activeWorkbench().MenuText == "Multibody Dynamics"
    assert not {"scipy", "numba", "matplotlib", "sympy"} & set(sys.modules)


def test_its_commands_are_in_the_toolbar_and_menu_with_icons():
    (bar,) = (
        b for b in Gui.getMainWindow().findChildren(QtWidgets.QToolBar) if "Multibody" in b.objectName()
    )
    buttons = [action for action in bar.actions() if not action.isSeparator()]
    assert len(buttons) <= 13 and not any(action.icon().isNull() for action in buttons)
    adding = [n for n in Gui.listCommands() if n.startswith("Multibody_") and n not in example_commands()]
    single = [name for name in adding if len(Gui.Command.get(name).getAction()) == 1]
    assert {*TOOLS, *(f"Multibody_{name}" for name in ANALYSES.split())} < set(single)
    icons = [Gui.Command.get(name).getInfo()["pixmap"] for name in single]
    assert len(set(icons)) == len(icons)
    for name in TOOLS + example_commands():
        (action,) = Gui.Command.get(name).getAction()
        assert not action.icon().pixmap(16).isNull()
        assert Gui.Command.get(name).isActive() == (name not in TOOLS)  # there is no document
    menus = {menu.title(): menu for menu in Gui.getMainWindow().findChildren(QtWidgets.QMenu)}
    listed = [action for menu in menus.values() for action in menu.actions()]
    assert all(Gui.Command.get(name).getAction()[0] in listed for name in single)
    assert menus["Multibody"].sizeHint().height() < 700  # it fits a screen of 768 pixels
    assert len(menus["Examples"].actions()) == len(examples.EXAMPLES)
    assert "Falling Rod" in [action.text() for action in menus["Examples"].actions()]


def test_each_example_opens_as_a_new_document_with_icons(tmp_path):
    for opener in example_commands():
        command(opener)
        document = App.ActiveDocument
        assert document.FileName == ""
        assert not is_modified(document)
        assert {icon_name(study) for study in studies(document)} == {"Multibody_Workbench"}
        assert "Multibody_Workbench" not in {icon_name(obj) for s in studies(document) for obj in children(s)}
        document.saveAs(str(tmp_path / f"{opener}.FCStd"))
        App.closeDocument(document.Name)


def test_every_kind_of_object_has_an_icon_that_survives_saving(tmp_path):
    document = App.newDocument()
    icons = {obj.Name: icon_name(obj) for obj in (new_object(document, kind, "") for kind in records())}
    assert list(icons.values()).count("Multibody_Workbench") == 1
    document.saveAs(str(tmp_path / "kinds.FCStd"))
    App.closeDocument(document.Name)
    for obj in App.openDocument(str(tmp_path / "kinds.FCStd")).Objects:
        assert icon_name(obj) == icons[obj.Name]
        assert not QtGui.QIcon(obj.ViewObject.Proxy.getIcon()).pixmap(16).isNull()


def test_a_study_gets_its_icon_when_opened_in_another_workbench(tmp_path):
    Gui.activateWorkbench("PartWorkbench")
    examples.write("falling-rod", tmp_path / "rod.FCStd")
    document = App.openDocument(str(tmp_path / "rod.FCStd"))
    spin()
    assert icon_name(studies(document)[0]) == "Multibody_Workbench"
    assert not is_modified(document)


def test_new_study_is_one_undo_step_and_follows_the_selection():
    first = Builder("Two")
    second = Builder(document=first.document)
    for builder in (first, second):
        builder.part("Block", box((10, 10, 10)), grounded=True)
    document = second.finish()
    document.clearUndos()
    for builder in (second, first):
        Gui.Selection.clearSelection()
        Gui.Selection.addSelection(builder.assembly)
        command("Multibody_NewStudy")
        assert Gui.Selection.getSelection()[0].Assembly == builder.assembly
        assert current_study().Assembly == builder.assembly
    screenshot("new-study")
    assert not Gui.Command.get("Multibody_Plot").isActive()
    assert document.UndoNames == ["New study"] * 2
    document.undo()
    assert [study.Assembly for study in studies(document)] == [second.assembly]
    document.redo()
    assert [icon_name(study) for study in studies(document)] == ["Multibody_Workbench"] * 2
