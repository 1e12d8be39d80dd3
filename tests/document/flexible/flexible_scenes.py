"""Designs of steel whose deflections and stresses have closed forms. Shapes are in mm."""

import math
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from document.scenes import App  # noqa: F401

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_body, set_joint
from freecad_mbd.examples.building import ORIGIN, Builder, X, Z, box, cylinder, fused, turned

needs_gmsh = pytest.mark.skipif(
    not (shutil.which("gmsh") or shutil.which("gmsh", path=str(Path(sys.executable).parent))),
    reason="gmsh is not installed",
)


def clamped(shape, force=None, at=(0.4, 0, 0), **settings):
    """A part along x whose end at the origin is fixed to a wall. Its own axes are not the world's."""
    builder, placement = Builder(), turned((70, -20, 5), (1, 2, 3), 40)
    wall = builder.part("Wall", box((20, 80, 80), (-10, 0, 0)), grounded=True)
    bar = builder.part("Bar", shape.transformed(placement.inverse().toMatrix(), True), placement)
    builder.joint("Fixed", "Clamp", wall, bar)
    study = create_study(builder.finish(), **{"gravity": ORIGIN, "analysis": "static"} | settings)
    if force:
        add(study, mbd.Force("Load", body="Bar", point=at, vector=force))
    return SimpleNamespace(study=study, bar=bar, wall=wall, document=study.Document)


def cantilever(**settings):
    """400 x 10 x 20, with 100 N at its tip the thin way."""
    scene = clamped(box((400, 10, 20), (200, 0, 0)), (0, 100, 0), **settings)
    for name, x in (("Tip", 0.4), ("Middle", 0.2)):
        add(scene.study, mbd.Probe(name, body="Bar", point=(x, 0, 0)))
    return scene


def shaft(kind="Ball", places=(5, 405, 805), bearings=(5, 405, 805), **settings):
    """Ø20 x 810 along x, in bores 10 long of one grounded housing."""
    builder = Builder()
    rod = cylinder(10, ORIGIN, (810, 0, 0))
    blocks = [box((10, 40, 60), (x, 0, -10)) for x in bearings]
    frame = builder.part(
        "Frame", fused(box((810, 40, 10), (405, 0, -45)), *blocks, holes=[rod]), grounded=True
    )
    part = builder.part("Shaft", rod)
    for number, x in enumerate(places, 1):
        builder.joint(kind, f"Bearing{number}", frame, part, (x, 0, 0), X)
    return create_study(builder.finish(), **{"analysis": "static"} | settings)


def slider_crank(rod, length=400, pin=0.0, **settings):
    """In line along x from outer dead centre, with a crank of 100 at 200 rad/s. The rod starts at x = 0."""
    builder, wrist = Builder(), 100 + length
    frame = builder.part("Frame", box((700, 20, 10), (300, 0, -60)), grounded=True)
    arm, block = box((120, 20, 10), (50, 0, -30)), box((40, 30, 20), (wrist, 0, -35))
    if pin:
        arm = fused(arm, cylinder(pin, (100, 0, -30), (100, 0, 20)))
        block = fused(block, cylinder(pin, (wrist, 0, -30), (wrist, 0, 20)))
    crank, slider = builder.part("Crank", arm), builder.part("Slider", block)
    part = builder.part("Rod", rod, turned((100, 0, 0), Z, 0))
    main = builder.joint("Revolute", "Main", frame, crank)
    builder.joint("Revolute", "Pin", crank, part, (100, 0, 0))
    builder.joint("Revolute", "Wrist", part, slider, (wrist, 0, 0))
    builder.joint("Slider", "Rail", frame, slider, (wrist, 0, 0), X)
    settings = {"gravity": ORIGIN, "analysis": "dynamic", "end_time": 4 * math.pi / 200} | settings
    study = create_study(builder.finish(), **settings)
    set_joint(study, main, drive=mbd.Drive(velocity=200))
    set_body(study, slider, mass=0.5)
    return study
