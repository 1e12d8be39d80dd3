"""Parts with many joints: each load lies on its own spot, and the work grows only with their number."""

import cmath
import math

import numpy as np
import pytest
from document.fem.calculix import of_type
from document.fem.test_fem import STEEL, applied, bar
from document.scenes import bolted_disc, design_of, hinged_bar

import freecad_mbd as mbd
from freecad_mbd.document.study import add
from freecad_mbd.errors import Cancelled
from freecad_mbd.examples.building import box

COUNT, RADIUS, SPIN = 10, 0.04, 10.0


def loaded_faces(analysis, name):
    forces = (obj for obj in of_type(analysis, "Fem::ConstraintForce") if obj.Label.startswith(name))
    return [part.Shape.getElement(face) for obj in forces for part, names in obj.References for face in names]


def test_each_bolt_bears_under_its_own_head():
    found = mbd.fem_analysis(bolted_disc(COUNT), "Disc", time=0)
    mass = STEEL * 1e-9 * math.pi * (4**2 * 15 + 6.5**2 * 5)
    for number in range(COUNT):
        place = cmath.rect(RADIUS, math.tau * number / COUNT)
        pull = mass * SPIN**2 * place
        force = applied(found.analysis, f"Held{number} ")[:3]
        assert force == pytest.approx([pull.real, pull.imag, -9.81 * mass], rel=1e-3, abs=1e-7)
        faces = loaded_faces(found.analysis, f"Held{number} ")
        corners = np.array([tuple(vertex.Point) for face in faces for vertex in face.Vertexes])
        assert abs(corners[:, :2] - (1000 * place.real, 1000 * place.imag)).max() < 8.5
        assert sum(face.Area for face in faces) == pytest.approx(
            13**2 - 16 * math.pi + 80 * math.pi, rel=0.15
        )
    assert len(found.analysis.Group[0].Shape.Faces) < 16 * COUNT
    assert not any("Touched" in obj.State for obj in found.analysis.Group)


def test_a_spot_in_the_middle_of_a_face_is_not_the_rest_of_that_face():
    shape = box((100, 80, 10), (50, 0, 0))
    study = hinged_bar(shape, drive="0")
    add(study, mbd.Force("Push", body="Bar", point=(0.05, 0, 0.005), vector=(0, 0, -100)))
    faces = loaded_faces(mbd.fem_analysis(study, "Bar", time=0).analysis, "Push")
    thickness = 4 * shape.Volume / shape.Area
    assert sum(face.Area for face in faces) == pytest.approx(thickness**2, rel=0.01)


def test_the_bolts_of_one_flange_are_added_up():
    found = mbd.fem_analysis(bolted_disc(COUNT, with_ring=True), "Disc", time=0)
    weight = 9.81 * STEEL * 1e-9 * math.pi * (55**2 - 25**2 - COUNT * 4**2) * 10
    assert len(found.loads) == COUNT + 1
    assert applied(found.analysis, "Held0 load and 9 others") == pytest.approx(
        [0, 0, -weight, 0, 0, 0], rel=1e-3, abs=1e-6
    )


def test_cancelling_while_the_loads_are_added_leaves_nothing():
    study = hinged_bar(bar(100))
    before = design_of(study.Document)
    with pytest.raises(Cancelled):
        mbd.fem_analysis(study, "Bar", progress=lambda share, text: text == "Adding the loads" and share == 1)
    assert design_of(study.Document) == before
