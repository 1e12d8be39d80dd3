"""FreeCAD's example excavator with its slew and three rams driven, here and in the built-in simulation."""

import time
from functools import cache
from pathlib import Path

import numpy as np

import freecad_mbd as mbd

from .rows import Row, Unmeasured, cpu_time, duration, figure, in_new_process

END, FRAMES = 2.0, 1000

# Each joint's motion from where it is drawn, in rad or mm. Both programs read these formulas.
MOTIONS = {
    "Revolute": "0.5 * {t}^2",
    "Slider": "3 * sin(pi * {t})",
    "Slider001": "3 * sin(2 * pi * {t})",
    "Slider002": "3 * sin(3 * pi * {t})",
}
AGREEMENT = 1e-6  # of the two programs' parts in the last frame, m


def document_path():
    import FreeCAD

    return Path(FreeCAD.getResourceDir(), "examples", "AssemblyExample.FCStd")


def open_document():
    import FreeCAD

    return FreeCAD.openDocument(str(document_path()))


@cache
def model(friction=None):
    """With a coefficient, every joint rubs at the radius of its own pin."""
    import FreeCAD

    from freecad_mbd.document.study import create_study, set_joint

    document = open_document()
    study = create_study(document, analysis="kinematic", end_time=END, step=END / FRAMES)
    for joint in mbd.load(study).joints:
        if friction:
            set_joint(study, joint.alias, friction=mbd.Friction(static=friction))
        if formula := MOTIONS.get(joint.alias):
            unit = "1 mm * " if joint.type == "prismatic" else ""
            set_joint(study, joint.alias, drive=mbd.Drive(position=unit + formula.format(t="t")))
    loaded = mbd.load(study)
    FreeCAD.closeDocument(document.Name)
    return loaded


def falling_model(friction):
    """With no drives, so that it collapses onto the end stops of its joints."""
    return mbd.load(document_path(), friction=friction).replace(end_time=END)


def add_simulation(document, drawn):
    simulation = document.addObject("App::FeaturePython", "Simulation")
    simulation.addExtension("App::GroupExtensionPython")
    for name, value in (("aTimeStart", 0), ("bTimeEnd", END), ("cTimeStepOutput", END / FRAMES)):
        simulation.addProperty("App::PropertyTime", name)
        setattr(simulation, name, value)
    simulation.addProperty("App::PropertyFloat", "fGlobalErrorTolerance").fGlobalErrorTolerance = 1e-6
    simulation.addProperty("App::PropertyInteger", "jFramesPerSecond").jFramesPerSecond = 30
    for name, formula in MOTIONS.items():
        slides = drawn.joint(name).type == "prismatic"
        start = drawn.joint(name).initial * (1000 if slides else 1)
        motion = document.addObject("App::FeaturePython", "Motion")
        motion.addProperty("App::PropertyXLinkSubHidden", "Joint").Joint = document.getObject(name), []
        motion.addProperty(
            "App::PropertyString", "Formula"
        ).Formula = f"{formula.format(t='time')} + ({start:.12f})"
        motion.addProperty("App::PropertyEnumeration", "MotionType").MotionType = ["Angular", "Linear"]
        motion.MotionType = "Linear" if slides else "Angular"
        simulation.addObject(motion)
    return simulation


def run_built_in():
    """Its CPU seconds, and where each part's centre of mass is in the last frame, m."""
    import FreeCAD

    drawn, document = model(), open_document()
    assembly, simulation = document.Assembly, add_simulation(document, drawn)
    parts = {body: document.getObjectsByLabel(body.name)[0] for body in drawn.bodies}
    centres = {
        body: part.Placement.inverse().multVec(1000 * FreeCAD.Vector(*body.com))
        for body, part in parts.items()
    }
    start = time.process_time()
    assembly.generateSimulation(simulation)
    seconds = time.process_time() - start
    if assembly.numberOfFrames() < FRAMES:
        raise Unmeasured(f"The built-in simulation made {assembly.numberOfFrames()} frames.")
    assembly.updateForFrame(FRAMES + 1)  # frame 0 is the pose before the run
    return seconds, {
        body.name: list(part.Placement.multVec(centres[body]) / 1000) for body, part in parts.items()
    }


@cache
def built_in_seconds():
    seconds, centres = in_new_process(run_built_in)
    result = mbd.simulate(model())
    for name, centre in centres.items():
        miss = np.linalg.norm([result[f"{name}.{axis}"][-1] for axis in "xyz"] - np.array(centre))
        if not miss <= AGREEMENT:
            raise Unmeasured(f"The built-in simulation leaves '{name}' {miss:.1e} m from where we do.")
    return seconds


def solve():
    result = mbd.simulate(model())
    return [result[name] for name in result.channels]


def against_built_in(work, target, reference):
    model()
    seconds = cpu_time(solve)
    measured = f"{figure(reference / seconds)}x: {duration(seconds)} against {duration(reference)}"
    return Row(work, f"{target}x the built-in simulation", measured, reference / seconds >= target)


def driven_excavator():
    yield against_built_in("Excavator, 4 drives, 1,000 frames with all forces", 100, built_in_seconds())


MEASUREMENTS = (driven_excavator,)
