"""The main job as a newcomer does it in the GUI. The installation tests judge what it prints."""

import json

import FreeCAD as App
import FreeCADGui as Gui
from gui_driver import command, complaints, page, run, screenshot, settle

import freecad_mbd
from freecad_mbd.document.study import stored_result, studies


def solve_falling_rod():
    settle()
    Gui.activateWorkbench("MultibodyWorkbench")
    command("Multibody_ExampleFallingRod")
    assert run() == "Solved to 10 s"
    result = stored_result(studies(App.ActiveDocument)[0])
    times = [event.time for event in result.events]
    assert all(f"{time:.8f}" in page("events") for time in times)
    screenshot("falling-rod-events")
    assert not (entries := complaints()), entries
    print(json.dumps([freecad_mbd.__file__, times, result["Guide.position"][-1]]))
