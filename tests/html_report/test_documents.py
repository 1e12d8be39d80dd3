"""What a document adds to the working: its parts' shapes and its saved choices."""

import re

import numpy as np
import pytest
from document.transmission_scenes import worm_drive

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.document.session import opened
from freecad_mbd.document.study.study_objects import studies
from freecad_mbd.document.study.study_reader import read_study
from freecad_mbd.document.tessellation import design_meshes
from freecad_mbd.document.working import equation_choices, set_equations
from freecad_mbd.examples.building import cylinder


@pytest.fixture
def path(tmp_path):
    examples.write("falling-rod", tmp_path / "rod.FCStd")
    return tmp_path / "rod.FCStd"


def test_meshes_enclose_the_parts_where_they_stand(path):
    with opened(path) as document:
        reading = read_study(document)
        meshes = design_meshes(reading)
        assert set(meshes) == {"ground", "Rod", "Slider"}
        for name, (member,) in reading.members.items():
            volumes = np.linalg.det(meshes[name]) / 6
            centre = volumes @ meshes[name].sum(axis=1) / 4 / volumes.sum()
            (solid,) = member.obj.Shape.Solids
            assert volumes.sum() == pytest.approx(1e-9 * solid.Volume, rel=0.02)
            assert centre == pytest.approx(1e-3 * np.array(solid.CenterOfMass), abs=1e-4)


def test_choices_are_saved_replaced_and_undone(path):
    chosen = {
        "coordinates": "absolute",
        "rename": {"m_Rod": "M", "g": "a"},
        "substitute": {"I_Rod": "M L^2/12", "g": "10"},
        "release": ["Pin"],
        "time": 0.25,
    }
    with opened(path) as document:
        (study,) = studies(document)
        assert equation_choices(study) == {}
        model, document.UndoMode = mbd.load(study), 1
        obj = set_equations(study, **chosen)
        document.openTransaction("Change")
        assert set_equations(study, rename={"g": "b"}) == obj
        document.commitTransaction()
        assert equation_choices(study)["rename"] == {"g": "b"} and not equation_choices(study)["substitute"]
        document.undo()
        for wrong in (
            {"coordinates": "polar"},
            {"rename": ["a"]},
            {"substitute": {"a": [1]}},
            {"release": [2]},
        ):
            with pytest.raises(mbd.InputError):
                set_equations(study, **wrong)
        assert mbd.load(study) == model
        document.save()
    with opened(path) as document:
        assert equation_choices(studies(document)[0]).items() >= chosen.items()


@pytest.mark.slow
def test_the_report_and_the_command_line_use_the_saved_choices(path, capsys):
    with opened(path) as document:
        set_equations(studies(document)[0], rename={"m_Rod": "Q", "m_Deleted": "Z"})
        document.save()
    assert main(["equations", path]) == 0
    assert "Q" in capsys.readouterr().out.split()
    mbd.report(path, path.with_suffix(".html"), end=0.1)
    html = path.with_suffix(".html").read_text(encoding="utf-8")
    assert 'aria-label="Q"' in html and "data:image/png" in html and str(path.parent) not in html


@pytest.mark.slow
def test_transmissions_are_listed_with_their_sizes_and_loads(tmp_path):
    """30 N m on a wheel of 30 mm is 1000 N. At 40 % a lead angle of 5.7 degrees locks."""
    worm, wheel = (cylinder(radius, (0, 0, -5), (0, 0, 5)) for radius in (10, 30))
    model = mbd.load(worm_drive(worm, wheel, 30)).with_joint("Input", drive=mbd.Drive(velocity=1))
    model = model.with_joint("Mesh", efficiency=0.4).replace(forces=[mbd.Effort(joint="Output", effort=30)])
    mbd.report(model, tmp_path / "worm.html", end=0.1, units={"m": "mm", "rad": "deg"})
    text = re.sub(r"<[^>]*>|\s", " ", (tmp_path / "worm.html").read_text().split("Transmissions</h2>")[1])
    assert re.search(
        r"right-hand worm +Worm and Wheel +30 +pitch radii 10 mm and 30 mm; lead angle 5.71", text
    )
    assert "efficiency 40 %, self-locking" in text
    assert re.search(r"tangential force +-1000 ", text)  # 30 N m at 30 mm
