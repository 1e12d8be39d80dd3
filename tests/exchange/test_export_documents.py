"""Exports of FreeCAD documents: their loops, meshes and colours."""

import FreeCAD as App
import numpy as np
import pytest
from exported_gltf import Glb, validator_findings
from exported_motion import mujoco_errors

import freecad_mbd as mbd
from benchmarks.speed import excavator
from freecad_mbd import examples
from freecad_mbd.examples.building import ORANGE


@pytest.mark.slow
def test_the_excavator_digs_the_same_in_mujoco(tmp_path):
    model = excavator.model().replace(end_time=0.5)
    written = mbd.export(model, tmp_path / "excavator.xml")
    assert written.notes == () and max(mujoco_errors(written.path, mbd.simulate(model))) < 1e-5


@pytest.mark.slow
def test_the_excavator_falls_the_same_with_its_meshes(tmp_path):
    written = mbd.export(excavator.document_path(), tmp_path / "excavator.xml")
    model = mbd.load(excavator.document_path())
    assert len(written.meshes) > len(model.bodies)
    assert max(mujoco_errors(written.path, mbd.simulate(model, 0.2))) < 1e-5
    assert max(mujoco_errors(written.path, mbd.simulate(model, 0.4))) < 1e-2  # after a blow on a stop


@pytest.mark.slow
@pytest.mark.parametrize("name", ["four-bar", "planetary-gear", "slider-crank", "whirling-bar"])
def test_an_example_moves_the_same_in_mujoco(tmp_path, name):
    written = mbd.export(examples.path(name), tmp_path / "example.xml")
    assert max(mujoco_errors(written.path, mbd.simulate(mbd.load(examples.path(name))))) < 1e-4


def test_a_document_gives_its_shapes_in_metres_and_its_colours(tmp_path):
    written = mbd.export(examples.path("four-bar"), tmp_path / "bars.glb")
    played, model = Glb(written.path), mbd.load(examples.path("four-bar"))
    document = App.openDocument(str(examples.path("four-bar")))
    try:
        box = document.getObjectsByLabel("Coupler")[0].Shape.optimalBoundingBox()
    finally:
        App.closeDocument(document.Name)
    corners = played.vertices("Coupler") + model.body("Coupler").com
    assert corners.min(axis=0) == pytest.approx(np.array([box.XMin, box.YMin, box.ZMin]) / 1000, abs=2e-4)
    assert corners.max(axis=0) == pytest.approx(np.array([box.XMax, box.YMax, box.ZMax]) / 1000, abs=2e-4)
    linear = ((np.array(ORANGE) + 0.055) / 1.055) ** 2.4
    assert played.colours("Coupler") == [pytest.approx(linear, abs=0.01)]
    assert validator_findings(written.path) == []
