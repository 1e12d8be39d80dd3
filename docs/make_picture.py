"""Remakes workbench.png from FreeCAD's own example excavator: ./dev run python docs/make_picture.py"""

import sys
import tempfile
from pathlib import Path

PICTURE = Path(__file__).parent / "workbench.png"
WIDTH = 900  # pixels


def take(folder):
    """Runs inside FreeCAD."""
    import FreeCADGui
    from check_excavator import END, solved_excavator
    from gui_driver import click, pause_at, settle, spin
    from pivy import coin

    settle()
    window = FreeCADGui.getMainWindow()
    window.setGeometry(0, 0, 1280, 800)
    FreeCADGui.activateWorkbench("MultibodyWorkbench")
    solved_excavator(folder)
    click("play")
    pause_at(0.8 * END)
    view = FreeCADGui.ActiveDocument.ActiveView
    view.fitAll()
    # To the left of the task panel, which lies over the view.
    camera = view.getCameraNode()
    camera.height = 0.58 * camera.height.getValue()
    right = camera.orientation.getValue().multVec(coin.SbVec3f(1, 0, 0))
    camera.position = camera.position.getValue() + right * (0.24 * camera.height.getValue())
    spin(1)
    window.grab().save(str(Path(folder, PICTURE.name)))


def main():
    sys.path.append(str(Path(__file__).parents[1] / "tests/gui"))
    from gui_launcher import call_in_gui
    from PIL import Image

    with tempfile.TemporaryDirectory() as folder:
        status, printed = call_in_gui(folder, "make_picture.take", folder, modules_in=PICTURE.parent)
        if status:
            sys.exit(printed)
        image = Image.open(Path(folder, PICTURE.name)).convert("RGB")
    image.thumbnail((WIDTH, WIDTH), Image.LANCZOS)
    image.quantize(method=Image.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
