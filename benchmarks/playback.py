"""Times a frame of playback for 200 parts, drawing aside: ./dev run python benchmarks/playback.py"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).absolute().parent
PARTS = 200


def measure():
    """Runs inside FreeCAD."""
    import FreeCAD
    import FreeCADGui
    from gui_driver import click, pause_at, run, settle, widget

    from freecad_mbd.document.study import create_study, set_body

    settle()
    FreeCADGui.activateWorkbench("MultibodyWorkbench")
    document = FreeCAD.newDocument()
    assembly = document.addObject("Assembly::AssemblyObject")
    original = document.addObject("Part::Box")
    links = [assembly.newObject("App::Link") for _ in range(PARTS)]
    for index, link in enumerate(links):
        link.LinkedObject = original
        link.Placement.Base = FreeCAD.Vector(20 * (index % 20), 20 * (index // 20), 0)
    document.recompute()
    study = create_study(document, assembly, end_time=0.1, step=0.002)
    set_body(study, links, support="free", angular_velocity=(1, 2, 3))
    run()
    click("play")
    pause_at(0)
    slider, version = widget("frame"), ".".join(FreeCAD.Version()[:2])
    for title in ("parts", "parts, each with an arrow"):
        taken = []
        for frame in range(1, slider.maximum() + 1):
            start = time.thread_time()
            slider.setValue(frame)
            taken.append(time.thread_time() - start)
        print(f"FreeCAD {version}, {PARTS} {title}: {1e3 * statistics.median(taken):.1f} ms")
        widget("velocities").setChecked(True)


if __name__ == "__main__":
    sys.path.append(str(HERE.parent / "tests/gui"))
    from gui_launcher import call_in_gui

    with tempfile.TemporaryDirectory() as home:
        status, printed = call_in_gui(home, "playback.measure", modules_in=HERE)
    print(printed, end="")
    sys.exit(status)
