"""The Find Joints command, worked as a user does."""

import FreeCADGui as Gui
from document.joint_finding import machines
from gui_driver import close_panel, command, screenshot, spin, wait_until, widget
from gui_editing import console_lines, pick, plain_document, usable
from PySide import QtCore
from PySide6.QtTest import QTest

import freecad_mbd as mbd
from freecad_mbd.document.study import create_study
from freecad_mbd.gui.markers import inventor
from freecad_mbd.gui.panels.task_panel import StudyPanel


def searched(shapes):
    document = plain_document("Machine", **shapes)
    study = create_study(document)
    document.clearUndos()
    command("Multibody_FindJoints")
    wait_until(lambda: not StudyPanel.current.job.is_running)
    spin(0.2)
    return document, study


def row(*parts):
    text = " \N{EN DASH} ".join(parts)
    return widget("proposals").findItems(text, QtCore.Qt.MatchExactly | QtCore.Qt.MatchRecursive)[0]


def activate(name, text):
    box = usable(name)
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    spin()
    wait_until(lambda: not StudyPanel.current.job.is_running)


def test_the_ticked_proposals_are_one_undo_step_that_a_macro_replays():
    document, study = searched(machines.bolted_bracket())
    assert widget("status").text() == "Joints found: 1" and "A pin of 8 mm" in widget("reason").text()
    assert widget("proposals").geometry().bottom() < widget("reason").geometry().top()
    screenshot("find-joints")
    close_panel("Ok")
    model = mbd.load(study)
    assert [body.name for body in model.bodies] == ["C"] and document.UndoCount == 1
    assert not [obj for obj in (study, *study.Group) if "Touched" in obj.State]
    line = next(line for line in reversed(console_lines()) if "accept_joints" in line)
    document.undo()
    assert not study.Group
    Gui.doCommand(line)
    assert mbd.load(study).joints[0].point == model.joints[0].point


def test_ticks_and_types_outlast_a_change_of_the_ground():
    _, study = searched(machines.four_bar_without_pins())
    tree = usable("proposals")
    tree.setCurrentItem(row("A", "B"))
    QTest.keyClick(tree, QtCore.Qt.Key_Space)
    tree.setCurrentItem(row("A", "D"))
    activate("type", "Cylindrical")
    activate("ground", "C")
    assert row("B", "A").checkState(0) == QtCore.Qt.Unchecked
    close_panel("Ok")
    model = mbd.load(study)
    assert sorted(body.name for body in model.bodies) == ["A", "B", "D"]
    assert sorted(joint.type for joint in model.joints) == ["cylindrical", "revolute", "revolute"]


def test_a_click_on_a_part_shows_its_proposal_and_cancel_leaves_nothing(monkeypatch):
    drawn, annotate = {}, inventor.annotate
    monkeypatch.setattr(inventor, "annotate", lambda *given: (drawn.update([given[1:]]), annotate(*given)))
    document, study = searched(machines.four_bar_without_pins())
    pick(document.C)
    spin()
    assert "C" in widget("proposals").currentItem().text(0)
    assert drawn["MultibodyProposals"].count("IndexedFaceSet") == 2
    close_panel("Cancel")
    assert not study.Group and not drawn["MultibodyProposals"]


def test_a_single_part_is_explained():
    searched({"Wall": machines.wall()})
    assert "only part" in widget("details").text()
    close_panel("Cancel")
