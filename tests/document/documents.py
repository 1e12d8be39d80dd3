"""Small documents, and comparisons, that several of the study's tests use."""

import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest

from freecad_mbd.document.session import import_freecad
from freecad_mbd.model.drawn_solid import DrawnSolid
from freecad_mbd.model.parameters import Record
from freecad_mbd.model.shapes import Shape

App = import_freecad()

from freecad_mbd.document.study import create_study  # noqa: E402
from freecad_mbd.examples.building import FRONT, Builder, X, box, fused, pin, turned  # noqa: E402

ARM_MASS = 7850 * 0.2 * 0.02 * 0.01


def rig(**settings):
    """A base with a hinged arm (a 200 x 20 x 10 mm box along x), a slider, and a loose 100 mm cube."""
    builder = Builder()
    base = builder.part("Base", fused(box((40, 20, 40), (0, 30, 0)), pin(4, 0, 0, (10, 20))), grounded=True)
    arm = builder.part("Arm", box((200, 20, 10), (100, 0, 0)))
    block = builder.part("Block", box((20, 20, 20)), turned((50, 100, 0), FRONT, 0))
    cube = builder.part("Cube", box((100, 100, 100)), turned((300, -200, 100), (1, 2, 3), 40))
    hinge = builder.joint("Revolute", "Hinge", base, arm, axis=FRONT)
    guide = builder.joint("Slider", "Guide", base, block, (50, 100, 0), X)
    document = builder.finish()
    study = create_study(document, **settings)
    return SimpleNamespace(**locals())


def assert_same(actual, expected, where="", ignore=("alias",), tolerance=1e-12):
    """Equal but for the rounding of a saved file."""
    if isinstance(expected, Record):
        assert type(actual) is type(expected), where
        for field in dataclasses.fields(expected):
            if field.name not in ignore:
                name = field.name
                assert_same(
                    getattr(actual, name), getattr(expected, name), f"{where}.{name}", ignore, tolerance
                )
    elif isinstance(expected, Shape):  # rounding also decides which diagonals the triangles take
        for name in ("vertices", "face_kind", "face_geometry", "face_sense", "splines", "edge_middles"):
            assert_same(getattr(actual, name), getattr(expected, name), f"{where}.{name}", ignore, tolerance)
    elif isinstance(expected, DrawnSolid):
        assert actual.has_shape_of(expected), where
    elif isinstance(expected, tuple):
        assert isinstance(actual, tuple) and len(actual) == len(expected), where
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_same(*pair, f"{where}[{index}]", ignore, tolerance)
    elif isinstance(expected, float | np.ndarray):
        assert actual == pytest.approx(expected, rel=tolerance, abs=tolerance / 100), where
    else:
        assert actual == expected, where


def close(actual, expected, tolerance=1e-12):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def by_label(document, label):
    (obj,) = document.getObjectsByLabel(label)
    return obj


def mentions(texts, *words):
    return any(all(word in text for word in words) for text in texts)


def add_simulation(builder, motions, start=0.0, end=1.0, step=0.1):
    """An Assembly workbench simulation. A motion is (joint, "Angular" or "Linear", formula)."""
    document = builder.document
    if "Assembly::SimulationGroup" in document.supportedTypes():
        group = builder.assembly.newObject("Assembly::SimulationGroup", "Simulations")
        simulation = group.newObject("App::FeaturePython", "Simulation")
    else:  # as FreeCAD 1.0 shows a later version's file
        simulation = document.addObject("App::FeaturePython", "Simulation")
    simulation.addExtension("App::GroupExtensionPython")
    for name, value in (("aTimeStart", start), ("bTimeEnd", end), ("cTimeStepOutput", step)):
        simulation.addProperty("App::PropertyTime", name)
        setattr(simulation, name, value)
    simulation.addProperty("App::PropertyFloat", "fGlobalErrorTolerance").fGlobalErrorTolerance = 1e-10
    simulation.addProperty("App::PropertyInteger", "jFramesPerSecond").jFramesPerSecond = 30
    for joint, kind, formula in motions:
        motion = builder.assembly.newObject("App::FeaturePython", "Motion")
        motion.addProperty("App::PropertyXLinkSubHidden", "Joint").Joint = (joint, [])
        motion.addProperty("App::PropertyString", "Formula").Formula = formula
        motion.addProperty("App::PropertyEnumeration", "MotionType").MotionType = ["Angular", "Linear"]
        motion.MotionType = kind
        simulation.Group = [*simulation.Group, motion]
    return simulation
