"""The loads of solids that collide, into FEM."""

import numpy as np
import pytest
from document.fem.calculix import of_type, section, solved
from document.scenes import App

import freecad_mbd as mbd
from freecad_mbd.document.session import Part
from freecad_mbd.document.study import add, create_study, set_body, set_collision
from freecad_mbd.examples.building import Builder, box


@pytest.mark.slow
def test_a_beam_on_two_rollers(tmp_path):
    builder = Builder()
    builder.part("Beam", box((200, 10, 10), (0, 0, 0)))
    for name, x in (("Left", -80), ("Right", 80)):
        builder.part(
            name, Part.makeCylinder(5, 30, App.Vector(x, -15, -10), App.Vector(0, 1, 0)), grounded=True
        )
    study = create_study(builder.finish(), gravity=(0, 0, 0), end_time=0.01, step=0.005)
    set_body(study, "Beam", support="free")
    set_collision(study)
    add(study, mbd.Force("Press", body="Beam", point=(0.04, 0, 0.005), vector=(0, 0, -100)))
    found = mbd.fem_analysis(study, "Beam")
    forces = {load.name: load.force[2] for load in found.loads}
    assert forces == pytest.approx({"Beam_Left": 25, "Beam_Right": 75, "Press": -100}, rel=1e-5)
    for force in of_type(found.analysis, "Fem::ConstraintForce"):
        if force.Label.startswith("Beam_Left"):
            faces = [part.Shape.getElement(face) for part, names in force.References for face in names]
            corners = np.array([tuple(vertex.Point) for face in faces for vertex in face.Vertexes])
            assert corners[:, 2] == pytest.approx(-5) and corners[:, 0] == pytest.approx(-80, abs=3)
    if App.Version()[1] != "0":  # CalculiX is in the newer environment alone
        slope = section(solved(found.analysis, tmp_path), 0)[2]
        assert abs(slope) == pytest.approx(25 * 80 / (1e4 / 12), rel=0.02)
