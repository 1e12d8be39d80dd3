"""The Play panel. Poses are read back from the 3D view's scene."""

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import (
    click,
    close_panel,
    command,
    is_modified,
    pause_at,
    press,
    run,
    screenshot,
    shown_centre,
    spin,
    wait_until,
    widget,
)
from gui_scenes import fallen, falling_block, falling_parts_of_every_kind

from freecad_mbd.document.study import studies
from freecad_mbd.gui.panel import StudyPanel


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    Gui.activateWorkbench("MultibodyWorkbench")
    study, _ = falling_block()
    assert run() == "Solved to 0.5 s"
    close_panel("Close")
    path = tmp_path_factory.mktemp("play") / "drop.FCStd"
    study.Document.saveAs(str(path))
    App.closeDocument(study.Document.Name)
    return str(path)


@pytest.fixture
def block(solved):
    """The falling block, in a document that was saved with its result."""
    return App.openDocument(solved).getObjectsByLabel("Block")[0]


@pytest.mark.parametrize("way", ["Ok", "Cancel", "macro"])
def test_it_moves_the_part_and_leaves_no_trace(block, way):
    document, drawn, placement = block.Document, shown_centre(block), block.Placement
    states = [obj.State for obj in document.Objects]
    command("Multibody_Play")
    assert not widget("note").isVisible()
    for seconds in (0.5, 0.0, 0.3):
        pause_at(seconds)
        assert shown_centre(block) == pytest.approx(fallen(drawn, seconds), abs=0.01)
        assert block.Placement == placement
    click("play")
    Gui.Control.closeDialog() if way == "macro" else close_panel(way)
    spin(0.1)
    assert shown_centre(block) == pytest.approx(drawn, abs=0.001)
    assert not is_modified(document)
    assert document.UndoCount == 0
    assert [obj.State for obj in document.Objects] == states


def test_every_kind_of_part_moves():
    study, paths = falling_parts_of_every_kind()

    def corners():
        boxes = [study.Assembly.ViewObject.getBoundingBox(path) for path in paths]
        return np.array([[(b.XMin, b.YMin, b.ZMin), (b.XMax, b.YMax, b.ZMax)] for b in boxes])

    drawn = corners()
    assert run() == "Solved to 0.2 s"
    click("play")
    pause_at(0.2)
    assert corners() == pytest.approx(drawn + fallen((0, 0, 0), 0.2), abs=0.01)
    close_panel("Ok")
    assert corners() == pytest.approx(drawn, abs=0.001)


def test_scrubbing_looping_and_speed(block):
    drawn = shown_centre(block)
    command("Multibody_Play")
    assert widget("speed").value() == 0.25  # half a second is too short to watch
    pause_at(0.1)
    press("frame", "Right")
    assert widget("time").value() == pytest.approx(0.15)
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.15), abs=0.01)

    widget("speed").setValue(3)
    frames = []
    widget("frame").valueChanged.connect(frames.append)
    click("play")
    wait_until(lambda: frames != sorted(frames))  # it has started again
    assert widget("play").text() == "Pause"
    widget("loop").setChecked(False)
    wait_until(lambda: widget("play").text() == "Play")
    assert widget("time").value() == 0.5
    frames.clear()
    click("play")
    assert frames[0] == 0


def test_closing_the_document_ends_it(block):
    command("Multibody_Play")
    App.closeDocument(block.Document.Name)
    spin(0.1)
    assert not Gui.Control.activeDialog()
    assert StudyPanel.current is None


def test_deleting_the_study_puts_the_part_back(block):
    drawn = shown_centre(block)
    command("Multibody_Play")
    pause_at(0.4)
    block.Document.removeObject(studies(block.Document)[0].Name)
    spin()
    assert not Gui.Control.activeDialog()
    assert shown_centre(block) == pytest.approx(drawn, abs=0.001)


def test_a_part_that_is_deleted_meanwhile_comes_back_where_it_was_drawn(block):
    document, drawn = block.Document, shown_centre(block)
    command("Multibody_Play")
    pause_at(0.4)
    document.openTransaction("Delete")
    document.removeObject(block.Name)
    document.commitTransaction()
    pause_at(0.2)
    close_panel("Ok")
    document.undo()
    assert shown_centre(document.getObjectsByLabel("Block")[0]) == pytest.approx(drawn, abs=0.001)


def test_a_result_that_is_out_of_date_says_so_and_still_plays(block):
    drawn = shown_centre(block)
    studies(block.Document)[0].EndTime = 2
    command("Multibody_Play")
    assert "Run it again" in widget("note").text()
    pause_at(0.3)
    screenshot("play-out-of-date")
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.3), abs=0.01)


def test_a_part_that_the_result_does_not_know_stays_put(block):
    drawn = shown_centre(block)
    block.Label = "Renamed"
    command("Multibody_Play")
    pause_at(0.3)
    assert "Run it again" in widget("note").text()
    assert shown_centre(block) == drawn
