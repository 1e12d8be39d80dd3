"""A drum that lifts a round weight over a grooved sheave, in the plane of x and z. Sizes are in mm."""

from types import SimpleNamespace

from freecad_mbd.document.session import import_freecad

App = import_freecad()

import Part  # noqa: E402

import freecad_mbd as mbd  # noqa: E402
from freecad_mbd.document.study import create_study, set_body, set_joint  # noqa: E402
from freecad_mbd.examples.building import FRONT, Builder, Z, box, cylinder, pick, pin, vector  # noqa: E402


def hoist():
    builder = Builder()
    frame = builder.part("Frame", box((300, 10, 700), (0, 80, -200)), grounded=True)
    drum = builder.part("Drum", pin(30, -80, -300, (-20, 60)))
    groove = Part.makeTorus(50, 4, vector((0, 0, 0)), vector((0, 1, 0)))
    sheave = builder.part("Sheave", pin(50, 0, 0, (-10, 10)).cut(groove))
    load = builder.part("Load", cylinder(15, (50, 0, -500), (50, 0, -400)))
    axle = builder.joint("Revolute", "Axle", frame, drum, (-80, 0, -300), FRONT)
    builder.joint("Revolute", "Pin", frame, sheave, axis=FRONT)
    builder.joint("Slider", "Guide", frame, load, (50, 0, -450), Z)
    document = builder.finish()
    study = create_study(document, end_time=0.5, step=0.05)
    set_body(study, load, mass=10)
    set_joint(study, axle, drive=mbd.Drive(velocity=2))
    picks = [
        pick(drum, "Face", (-50, 0, -300)),
        pick(sheave, "Face", (0, 0, 46)),
        pick(load, "Edge", (65, 0, -400)),
    ]
    return SimpleNamespace(**locals())
