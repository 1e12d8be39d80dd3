"""Small documents whose motion is known in closed form."""

import FreeCAD as App
import FreeCADGui as Gui

from freecad_mbd.document.study import create_study
from freecad_mbd.examples.building import Builder, X, Y, Z, box


def finished(builder, **settings):
    document = builder.finish()
    study = create_study(document, **settings)
    builder.finish()
    document.clearUndos()
    Gui.getDocument(document.Name).Modified = False
    Gui.getDocument(document.Name).ActiveView.setAnimationEnabled(False)
    return study


def falling_block(label="Block", **settings):
    """A block on a rail that is upright in the world, in an assembly that is turned and shifted."""
    builder = Builder("Drop")
    rail = builder.part("Rail", box((10, 10, 10), (0, 50, 0)), grounded=True)
    block = builder.part(
        label, box((40, 40, 40)), App.Placement(App.Vector(5, 6, 7), App.Rotation(10, 20, 30))
    )
    builder.joint("Slider", "Guide", rail, block, axis=X)
    builder.assembly.Placement = App.Placement(App.Vector(100, 200, 300), App.Rotation(App.Vector(*Y), -90))
    return finished(builder, **({"end_time": 0.5, "step": 0.05} | settings)), block


def fallen(centre, seconds):
    return (*centre[:2], centre[2] - 9810 * seconds**2 / 2)


def door_with_a_bent_hinge():
    """Two hinges on one axis, whose halves are 4 mm further apart on the door than on the post."""
    builder = Builder("Door")
    post = builder.part("Post", box((20, 20, 400), (-20, 0, 0)), grounded=True)
    door = builder.part("Door", box((200, 10, 400), (100, 0, 0)))
    builder.joint("Revolute", "Lower", post, door, (0, 0, -150), Z)
    builder.joint("Revolute", "Upper", post, door, (0, 0, 150), Z, at2=(0, 0, 154))
    return finished(builder, end_time=0.1, step=0.05)
