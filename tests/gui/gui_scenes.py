"""Small documents whose motion is known in closed form."""

import FreeCAD as App
import FreeCADGui as Gui

from freecad_mbd.document.study import create_study, set_body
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


def falling_parts_of_every_kind():
    """A container, a body, a scaled link and the elements of an array, all free to fall."""
    builder = Builder("Kinds")
    document, assembly = builder.document, builder.assembly
    builder.part("Floor", box((10, 10, 10)), grounded=True)
    container = assembly.newObject("App::Part", "Container")
    container.newObject("Part::Box", "Inside")
    body = assembly.newObject("PartDesign::Body", "Body")
    body.newObject("PartDesign::AdditiveBox", "Feature")
    link, array = (assembly.newObject("App::Link", name) for name in ("Link", "Array"))
    link.LinkedObject = array.LinkedObject = document.addObject("Part::Box", "Original")
    link.Scale, array.ElementCount = 2, 2
    for index, obj in enumerate((assembly, container, body, link, array), start=1):
        obj.Placement = App.Placement(App.Vector(30 * index, 0, 5), App.Rotation(10 * index, 20, 30))
    study = finished(builder, end_time=0.2, step=0.1)
    set_body(study, [container, body, link, array], support="free")
    return study, ["Container.", "Body.", "Link.", "Array.0.", "Array.1."]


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
