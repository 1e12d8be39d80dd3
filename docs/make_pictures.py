"""Remakes the pictures of the README and the tutorial: ./dev run python docs/make_pictures.py

It works through the tutorial in the real GUI, so it fails if the steps there no longer work.
It needs xdotool.
"""

import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).absolute().parent
WIDTH = 1000  # pixels, at most
FOLDERS = {"workbench": "", "joint-table": "how-to"}  # of those that are not the tutorial's


def take(folder):
    """Runs inside FreeCAD."""
    import FreeCADGui
    from gui_driver import settle

    settle()
    FreeCADGui.activateWorkbench("MultibodyWorkbench")
    for steps in (size_a_motor, check_a_clamp, hold_the_rams, film_the_rod):
        steps(Path(folder))


def size_a_motor(folder):
    import FreeCAD
    from check_joints import text, type_cell
    from gui_driver import click, command, dock, jump_to, tab, verdict, wait_until, widget
    from gui_editing import select

    from freecad_mbd.document.study import set_study, studies
    from freecad_mbd.gui.joints.joint_rows import Column

    command("Multibody_ExampleSliderCrank")
    document = FreeCAD.ActiveDocument
    (study,) = studies(document)
    for obj in (*study.Group, study):
        document.removeObject(obj.Name)
    command("Multibody_JointTable")
    select()
    type_cell("Motor", Column.POSITION, "90")
    assert text("Guide", Column.POSITION) == "193.65 mm"
    zoom(0.6)
    save_window(folder / "joints.png")
    click("rest")

    type_cell("Motor", Column.DRIVE, "600 rpm")
    set_study(studies(document)[0], end_time=0.1)
    click("play")
    assert verdict() == "Solved to 0.1 s"
    click("rest")
    assert text("Motor", Column.EFFORT) == "3.887 N m"
    tab("results")
    save(dock(), folder / "run.png")

    tab("joints")
    for joint in ("Motor", "CrankPin", "WristPin", "Guide"):
        type_cell(joint, Column.FRICTION, "0.2")
    click("play")
    assert verdict() == "Solved to 0.1 s"
    plot = tab("plot")
    wait_until(lambda: plot.recording.result.events)  # it has taken up the run with friction
    plot.runs.aboutToShow.emit()
    plot.runs.actions()[0].trigger()
    assert list(plot.runs.chosen) == ["run 1"]
    click("rest")
    save(dock(), folder / "plot.png")

    widget("forces").setChecked(True)
    jump_to("Peak of Motor.effort")
    save_window(folder / "workbench.png")
    widget("forces").setChecked(False)
    FreeCAD.closeDocument(document.Name)


def check_a_clamp(folder):
    import FreeCAD
    from gui_driver import command, dock, verdict

    command("Multibody_ExampleToggleClamp")
    command("Multibody_Hold")
    assert verdict().startswith("It holds, with a margin of 1.43")
    save(dock(), folder / "hold.png")
    FreeCAD.closeDocument(FreeCAD.ActiveDocument.Name)


def hold_the_rams(folder):
    import FreeCAD
    from check_joints import excavator
    from gui_driver import command, dock, run

    from freecad_mbd.document.study import set_keys, studies

    document = excavator(folder)
    command("Multibody_JointTable")
    set_keys(studies(document)[0], {1: {"Slider": 0.07}, 2: {"Slider002": -0.12}})
    run()
    save(dock(), folder / "joint-table.png")
    FreeCAD.closeDocument(document.Name)


def film_the_rod(folder):
    import FreeCAD
    from gui_driver import click, command, dock, run, wait_until, widget

    from freecad_mbd.document.study import set_study, studies
    from freecad_mbd.render.video.video_plan import Video

    command("Multibody_ExampleFallingRod")
    set_study(studies(FreeCAD.ActiveDocument)[0], end_time=7.2, step=0.02)
    run()
    click("play")
    zoom(1.0)
    dock().menus.export_video(Video(folder / "motion.gif", (720, 400), 25, speed=1.5, start=0, stop=7.2))
    wait_until(widget("cancel").isHidden)


def zoom(factor):
    """Fit the view, then scale its height."""
    import FreeCADGui

    view = FreeCADGui.ActiveDocument.ActiveView
    view.setAnimationEnabled(False)
    view.fitAll()
    camera = view.getCameraNode()
    camera.height = factor * camera.height.getValue()


def save(widget, path):
    from gui_driver import spin

    spin(1)
    widget.grab().save(str(path))


def save_window(path):
    """With the study's items in the tree, and without FreeCAD's empty task area."""
    import FreeCAD
    import FreeCADGui
    from gui_driver import spin
    from PySide import QtWidgets

    from freecad_mbd.document.study import studies

    window = FreeCADGui.getMainWindow()
    FreeCADGui.ActiveDocument.toggleTreeItem(studies(FreeCAD.ActiveDocument)[0], 2)
    window.statusBar().hide()
    spin(1)  # FreeCAD shows the task area again when it lays out the window
    window.findChild(QtWidgets.QDockWidget, "Tasks").hide()
    save(window, path)


def shrink_picture(source, target):
    from PIL import Image

    image = Image.open(source).convert("RGB")
    image.thumbnail((WIDTH, WIDTH), Image.LANCZOS)
    image.quantize(method=Image.FASTOCTREE).save(target, optimize=True)


def shrink_film(source, target):
    """Crop it to what is not background, and keep few colours."""
    from PIL import Image, ImageChops, ImageSequence

    with Image.open(source) as film:
        frames = [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(film)]
    darkest = frames[0][0]
    for frame, _ in frames:
        darkest = ImageChops.darker(darkest, frame)
    left, top, right, bottom = darkest.convert("L").point(lambda grey: 255 * (grey < 220)).getbbox()
    box = max(left - 8, 0), max(top - 8, 0), min(right + 8, darkest.width), min(bottom + 8, darkest.height)
    palette = frames[len(frames) // 2][0].quantize(48, Image.MAXCOVERAGE)
    first, *rest = (frame.crop(box).quantize(palette=palette, dither=Image.NONE) for frame, _ in frames)
    first.save(target, save_all=True, append_images=rest, duration=[time for _, time in frames], loop=0)


def main():
    sys.path.append(str(DOCS.parent / "tests/gui"))
    from gui_launcher import call_in_gui

    with tempfile.TemporaryDirectory() as folder:
        status, printed = call_in_gui(folder, "make_pictures.take", folder, modules_in=DOCS)
        if status:
            sys.exit(printed)
        (DOCS / "tutorial").mkdir(exist_ok=True)
        for source in Path(folder).glob("*.png"):
            shrink_picture(source, DOCS / FOLDERS.get(source.stem, "tutorial") / source.name)
        shrink_film(Path(folder, "motion.gif"), DOCS / "motion.gif")


if __name__ == "__main__":
    main()
