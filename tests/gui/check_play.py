"""Playing in the Motion dock. Poses are read back from the 3D view's scene."""

import subprocess

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import (
    click,
    command,
    dock,
    is_modified,
    pause_at,
    press,
    run,
    screenshot,
    shown_box,
    shown_centre,
    spin,
    wait_until,
    widget,
)
from gui_results import choose, choose_file
from gui_scenes import fallen, falling_block, falling_parts_of_every_kind
from PySide import QtWidgets

from freecad_mbd.document.study import studies
from freecad_mbd.render.video.encoding import find_ffmpeg


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    Gui.activateWorkbench("MultibodyWorkbench")
    study, _ = falling_block()
    assert run() == "Solved to 0.5 s"
    path = tmp_path_factory.mktemp("play") / "drop.FCStd"
    study.Document.saveAs(str(path))
    App.closeDocument(study.Document.Name)
    return str(path)


@pytest.fixture
def block(solved):
    """The falling block, in a document that was saved with its result."""
    return App.openDocument(solved).getObjectsByLabel("Block")[0]


@pytest.mark.parametrize("way", ["rest", "close", "workbench"])
def test_it_moves_the_part_and_leaves_no_trace(block, way):
    document, drawn, placement = block.Document, shown_centre(block), block.Placement
    states = [obj.State for obj in document.Objects]
    command("Multibody_Play")
    assert not widget("staleness").isVisible()
    for seconds in (0.5, 0.0, 0.3):
        pause_at(seconds)
        assert shown_centre(block) == pytest.approx(fallen(drawn, seconds), abs=0.01)
        assert block.Placement == placement
    click("play")
    Gui.activateWorkbench("PartWorkbench") if way == "workbench" else click(way)
    spin(0.1)
    assert shown_centre(block) == pytest.approx(drawn, abs=0.001)
    assert not is_modified(document)
    assert document.UndoCount == 0
    assert [obj.State for obj in document.Objects] == states


def test_every_kind_of_part_moves():
    study, paths = falling_parts_of_every_kind()

    def corners():
        boxes = [shown_box(study.Assembly, path) for path in paths]
        return np.array([[(b.XMin, b.YMin, b.ZMin), (b.XMax, b.YMax, b.ZMax)] for b in boxes])

    drawn = corners()
    assert run() == "Solved to 0.2 s"
    click("play")
    pause_at(0.2)
    assert corners() == pytest.approx(drawn + fallen((0, 0, 0), 0.2), abs=0.01)
    click("rest")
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
    dock().session.player.transport.moved.connect(frames.append)
    click("play")
    wait_until(lambda: frames != sorted(frames))  # it has started again
    assert widget("play").text() == "Pause"
    widget("loop").setChecked(False)
    wait_until(lambda: widget("play").text() == "Play")
    assert widget("time").value() == 0.5
    frames.clear()
    click("play")
    assert frames[0] == 0
    widget("loop").setChecked(True)


def test_closing_the_document_ends_it(block):
    command("Multibody_Play")
    App.closeDocument(block.Document.Name)
    spin(0.1)
    assert dock().isHidden() and not dock().session.player.transport.is_playing


def test_deleting_the_study_puts_the_part_back(block):
    drawn = shown_centre(block)
    command("Multibody_Play")
    pause_at(0.4)
    block.Document.removeObject(studies(block.Document)[0].Name)
    spin()
    assert dock().isHidden()
    assert shown_centre(block) == pytest.approx(drawn, abs=0.001)


def test_a_part_that_is_deleted_meanwhile_comes_back_where_it_was_drawn(block):
    document, drawn = block.Document, shown_centre(block)
    command("Multibody_Play")
    pause_at(0.4)
    document.openTransaction("Delete")
    document.removeObject(block.Name)
    document.commitTransaction()
    pause_at(0.2)
    click("rest")
    document.undo()
    assert shown_centre(document.getObjectsByLabel("Block")[0]) == pytest.approx(drawn, abs=0.001)


def test_the_toolbar_stays_usable_and_a_command_puts_the_part_back(block):
    drawn = shown_centre(block)
    command("Multibody_Play")
    pause_at(0.4)
    spin(0.3)  # FreeCAD updates its buttons from a timer
    (action,) = Gui.Command.get("Multibody_Run").getAction()
    wait_until(action.isEnabled)
    action.trigger()
    assert shown_centre(block) == pytest.approx(drawn, abs=0.001)


def test_it_steps_a_frame_at_a_time_and_stops_at_the_ends(block):
    command("Multibody_Play")
    pause_at(0.45)
    for button, time in (("forward", 0.5), ("forward", 0.5), ("back", 0.45)):
        click(button)
        assert widget("time").value() == time


def test_saving_meanwhile_saves_the_drawn_pose_and_no_overlay(block, tmp_path):
    document, placement, count = block.Document, block.Placement, len(block.Document.Objects)
    command("Multibody_Play")
    widget("velocities").setChecked(True)
    wait_until(lambda: widget("time").value() > 0.1)
    document.saveAs(str(tmp_path / "saved.FCStd"))
    widget("velocities").setChecked(False)
    App.closeDocument(document.Name)
    document = App.openDocument(str(tmp_path / "saved.FCStd"))
    assert document.getObjectsByLabel("Block")[0].Placement.isSame(placement, 1e-9)
    assert len(document.Objects) == count


def test_a_result_goes_out_of_date_and_comes_back_as_the_study_is_changed(block):
    drawn, study = shown_centre(block), studies(block.Document)[0]
    command("Multibody_Play")
    study.EndTime = 2
    wait_until(widget("staleness").isVisible)
    assert "Run it again" in widget("staleness").text()
    pause_at(0.3)
    screenshot("play-out-of-date")
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.3), abs=0.01)
    study.EndTime = 0.5
    wait_until(widget("staleness").isHidden)


@pytest.mark.parametrize("change", ["renamed", "bad setting"])
def test_an_old_result_still_plays(block, change):
    drawn = shown_centre(block)
    if change == "renamed":
        block.Label = "Renamed"
    else:
        studies(block.Document)[0].EndTime = 0
    command("Multibody_Plot")
    pause_at(0.3)
    assert "Run it again" in widget("staleness").text()
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.3), abs=0.01)


def test_keeping_a_pose_is_one_undo_step_and_the_old_motion_plays_as_before(block):
    document, drawn, placement = block.Document, shown_centre(block), block.Placement
    command("Multibody_Play")
    pause_at(0.3)
    click("keep")
    assert document.UndoNames == ["Keep pose"]
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.3), abs=0.01)
    assert (block.Placement.Base - placement.Base).Length == pytest.approx(9810 * 0.3**2 / 2)

    command("Multibody_Plot")
    pause_at(0.1)
    assert "Run it again" in widget("staleness").text()
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.1), abs=0.01)
    click("rest")
    document.undo()
    assert block.Placement.isSame(placement, 1e-9)
    assert shown_centre(block) == pytest.approx(drawn, abs=0.001)


def film(kind, path, speed=2.5, **fields):
    """At the usual speed it lasts 0.2 s."""
    widget("speed").setValue(speed)
    click("video")
    dialog = Gui.getMainWindow().findChild(QtWidgets.QDialog, "MultibodyVideo")
    choose(dialog.findChild(QtWidgets.QComboBox), kind)
    for name, value in fields.items():
        dialog.findChild(QtWidgets.QAbstractSpinBox, name).setValue(value)
    dialog.findChild(QtWidgets.QDialogButtonBox).button(QtWidgets.QDialogButtonBox.Ok).click()
    spin()
    choose_file(path)


def test_it_exports_a_gif(block, tmp_path):
    from PIL import Image

    view = Gui.ActiveDocument.ActiveView
    view.setAnimationEnabled(False)
    view.viewFront()  # from above, the block falls behind the ground's padlock
    view.fitAll()
    command("Multibody_Play")
    film("GIF", tmp_path / "drop", width=301, height=200)
    wait_until(widget("cancel").isHidden)
    assert widget("details").text() == f"Exported to {tmp_path / 'drop.gif'}"
    with Image.open(tmp_path / "drop.gif") as image:
        assert image.size == (301, 200)
        lasting = []
        for index in range(image.n_frames):  # frames that are alike are merged
            image.seek(index)
            lasting.append(image.info["duration"])
    assert len(lasting) > 1
    assert sum(lasting) == 6 * 40
    assert not is_modified(block.Document)


@pytest.mark.skipif(not find_ffmpeg(), reason="needs ffmpeg")
def test_it_exports_an_mp4(block, tmp_path):
    command("Multibody_Play")
    film("MP4", tmp_path / "100% a:b.mp4", width=320, height=240, fps=60)
    wait_until(widget("cancel").isHidden)
    decode = [find_ffmpeg(), "-i", f"file:{tmp_path / '100% a:b.mp4'}", "-s", "2x2", "-pix_fmt", "gray"]
    done = subprocess.run([*decode, "-f", "rawvideo", "-"], capture_output=True)
    assert len(done.stdout) == 13 * 4 and b"320x240" in done.stderr and b"60 fps" in done.stderr


@pytest.mark.parametrize("way", ["button", "document"])
def test_an_export_that_is_given_up_leaves_no_file(block, tmp_path, way):
    command("Multibody_Play")
    film("GIF", tmp_path / "drop.gif", speed=0.01)
    click("cancel") if way == "button" else App.closeDocument(block.Document.Name)
    spin(0.1)
    assert not list(tmp_path.iterdir())
