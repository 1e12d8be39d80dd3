"""Loose parts of STEP and mesh files, from the file to their contact."""

import csv
import json
import math
from importlib import import_module

import pytest
from document.documents import App
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.document.study import create_study, set_body, set_collision

Part = import_module("Part")
G, DROP = 9.81, 0.005
WEIGHT = 7850 * 0.02**3 * G


def shapes():
    """A cube of 20 mm, 5 mm above a table."""
    return {
        "Table": Part.makeBox(200, 100, 10, App.Vector(-50, -50, -10)),
        "Cube": Part.makeBox(20, 20, 20, App.Vector(0, 0, 5)),
    }


@pytest.fixture(params=["step", "stl", "ply"])
def scene(request, tmp_path):
    """The file, and the names of its table and its cube."""
    path, document = tmp_path / f"scene.{request.param}", App.newDocument("Source")
    parts = [document.addObject("Part::Feature", name) for name in shapes()]
    for part, shape in zip(parts, shapes().values(), strict=True):
        part.Shape = shape
    import_module("Import" if request.param == "step" else "Mesh").export(parts, str(path))
    App.closeDocument(document.Name)
    return (path, "Table", "Cube") if request.param == "step" else (path, "scene_1", "scene_2")


def test_collide_alone_moves_nothing_and_says_how_to(scene, capfd):
    assert mbd.load(scene[0], collide="all").bodies == ()
    assert main(["run", str(scene[0]), "--collide", "all"]) == 2
    assert "--free" in capfd.readouterr().err


@pytest.mark.slow
def test_a_freed_part_lands_and_slides_by_its_friction(scene):
    path, table, cube = scene
    model = mbd.load(path, collide="all", free=[cube], friction=0.25, gravity=(0.5 * G, 0, -G))
    assert model.bodies == mbd.load(path, fix=table, free="others").bodies
    result = mbd.simulate(model, end=0.2)
    assert result.events[0].time == approx(math.sqrt(2 * DROP / G), rel=1e-5)
    # Friction takes a quarter of all the upward impulse, that of the landing too.
    assert result[f"{cube}.vx"][-1] == approx((0.5 - 0.25) * G * 0.2, rel=1e-4)
    assert result[f"{cube}_{table}.normal"][-1] == approx(WEIGHT, rel=1e-5)


@pytest.mark.slow
def test_the_command_line_frees_and_fixes(scene, tmp_path, capfd):
    path, table, cube = scene
    loose = [str(path), "--fix", table, "--free", "others"]
    out = tmp_path / "run.csv"
    assert main(["run", *loose, "--collide", "all", "--end", "0.1", "--out", str(out)]) == 0
    *_, last = csv.DictReader(out.read_text().splitlines())
    assert float(next(value for key, value in last.items() if key.startswith(f"{cube}.z"))) == approx(
        0.01, abs=2e-6
    )
    capfd.readouterr()
    assert main(["clashes", *loose, "--end", "0.05", "--json"]) == 0
    (clash,) = json.loads(capfd.readouterr().out)["clashes"]
    assert clash["start"] == approx(math.sqrt(2 * DROP / G), rel=1e-4)


@pytest.mark.slow
def test_a_study_of_an_imported_file_gives_the_same(scene):
    path, table, cube = scene
    document = App.newDocument("Imported")
    try:
        if path.suffix == ".step":
            import_module("Import").insert(str(path), document.Name)
        else:
            import_module("Mesh").insert(str(path), document.Name)
            (whole,) = document.Objects
            for name, shell in zip((table, cube), whole.Mesh.getSeparateComponents(), strict=True):
                document.addObject("Mesh::Feature", name).Mesh = shell
            document.removeObject(whole.Name)
        study = create_study(document)
        set_collision(study, "all")
        set_body(study, cube, support="free")
        result = mbd.simulate(mbd.load(study), analysis="static")
        assert result[f"{cube}_{table}.normal"] == approx(WEIGHT)
    finally:
        App.closeDocument(document.Name)


def test_wrong_choices_are_named(scene, tmp_path):
    path, table, cube = scene
    for choices, words in (
        ({"free": "Cub3"}, "free: There is no part 'Cub3'"),
        ({"free": [cube], "fix": f"{cube},{table}"}, f"'{cube}' cannot be both free and fixed"),
        ({"free": "all"}, "fix one and free 'others'"),
    ):
        with pytest.raises(mbd.InputError, match=words):
            mbd.load(path, **choices)
    mbd.save(mbd.load(path, free=cube), tmp_path / "model.json")
    with pytest.raises(mbd.InputError, match="no loose parts"):
        mbd.load(tmp_path / "model.json", fix=cube)


def test_a_hollow_mesh_is_one_part(tmp_path):
    hollow = Part.makeBox(30, 30, 30).cut(Part.makeBox(10, 10, 10, App.Vector(10, 10, 10)))
    hollow.exportStl(str(tmp_path / "hollow.stl"))
    (body,) = mbd.load(tmp_path / "hollow.stl", free="others").bodies
    assert body.mass == approx(7850 * (0.03**3 - 0.01**3))


@pytest.mark.parametrize("text", ["", "solid x\nfacet nonsense"])
@pytest.mark.parametrize("suffix", ["stl", "obj", "ply", "3mf"])
def test_a_damaged_mesh_file_is_named(text, suffix, tmp_path):
    (tmp_path / f"bad.{suffix}").write_text(text)
    with pytest.raises(mbd.InputError, match=rf"bad\.{suffix}"):
        mbd.load(tmp_path / f"bad.{suffix}")
