"""Finding FreeCAD, opening files, and units."""

import math
import os
import subprocess
import sys
from pathlib import Path

import FreeCAD as App
import numpy as np
import pytest
from document.readers.rigs import ASKEW, cube, link_to, rewrite
from pytest import approx

import freecad_mbd
from freecad_mbd.document import internal_units
from freecad_mbd.document.session import LIBRARY_VARIABLE, opened
from freecad_mbd.errors import InputError


@pytest.fixture
def saved(rig, tmp_path):
    """A closed document that links another."""
    folder = tmp_path / "Pièces 部品"
    folder.mkdir()
    library = App.newDocument()
    source = cube(library)
    library.saveAs(str(folder / "bibliothèque.FCStd"))
    path = rig.save(folder / "вал.FCStd")
    rig.add(link_to(source, document=rig.document))
    rig.save(path)
    rig.close()
    App.closeDocument(library.Name)
    return path


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_opening_leaves_no_trace(saved):
    active, _ = App.newDocument("Active"), App.newDocument("Other")
    App.setActiveDocument(active.Name)
    before = set(App.listDocuments()), files(saved.parent)
    with pytest.raises(ZeroDivisionError), opened(saved) as document:
        assert document.Link.Shape.Volume == approx(1000)
        assert App.ActiveDocument == active
        raise ZeroDivisionError
    assert (set(App.listDocuments()), files(saved.parent)) == before
    assert App.ActiveDocument == active


def test_document_that_is_open_is_used_and_stays_open(saved, monkeypatch):
    document = App.openDocument(str(saved))
    monkeypatch.chdir(saved.parent)
    with opened(saved.name) as same:
        assert same == document
    assert document.Name in App.listDocuments()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.unlink(), "There is no file"),
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "is damaged"),
        (lambda path: rewrite(path, lambda xml: xml[: len(xml) // 2]), "is damaged"),
        (lambda path: rewrite(path, lambda xml: "<AssemblyDescription/>"), "is damaged"),
    ],
)
def test_bad_file(saved, damage, words):
    damage(saved)
    before = set(App.listDocuments())
    with pytest.raises(InputError, match=words) as error, opened(saved):
        pass
    assert saved.name in str(error.value) and set(App.listDocuments()) == before


def test_file_of_another_kind(tmp_path):
    (tmp_path / "arm.iges").write_text("S      1")
    with pytest.raises(InputError, match="Import it in FreeCAD"), opened(tmp_path / "arm.iges"):
        pass


def run_python(code, *arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(Path(freecad_mbd.__file__).parents[1])} | variables
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_freecad_is_found_and_prints_nothing(saved):
    (saved.parent / "bibliothèque.FCStd").unlink()  # which FreeCAD has much to say about
    code = """
import sys
from freecad_mbd.document.session import opened
App = "mine"
print("before")
with opened(sys.argv[1]) as document:
    print(document.Link.Name, App)
"""
    done = run_python(code, saved)
    assert (done.stdout, done.stderr) == ("before\nLink mine\n", "")


def test_wrong_library_folder_is_named(tmp_path):
    code = "from freecad_mbd.document.session import import_freecad; import_freecad()"
    message = run_python(code, **{LIBRARY_VARIABLE: str(tmp_path)}).stderr.splitlines()[-1]
    assert "InputError" in message and LIBRARY_VARIABLE in message and str(tmp_path) in message


def test_no_freecad_gives_the_remedy(tmp_path):
    code = """
import sys
from freecad_mbd.document.session import import_freecad
sys.prefix = sys.base_prefix = sys.argv[1]
import_freecad()
"""
    message = run_python(code, tmp_path).stderr.splitlines()[-1]
    assert "InputError" in message and LIBRARY_VARIABLE in message


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("2 kN", "N", 2000),
        ("1 g/cm^3", "kg/m^3", 1000),
        ("90 deg", "deg", math.pi / 2),
        ("3 kg*mm^2", "kg*m^2", 3e-6),
    ],
)
def test_quantities(text, unit, value):
    quantity = App.Units.Quantity(text)
    assert internal_units.to_si(quantity) == approx(value)
    assert internal_units.from_si(value, unit).Value == approx(quantity.Value)


def test_placements():
    frame = internal_units.frame_of(ASKEW)
    assert frame @ [0.001, 0.002, 0.003, 1] == approx(
        [*np.array(ASKEW.multVec(App.Vector(1, 2, 3))) / 1000, 1]
    )
    assert internal_units.placement_of(frame).isSame(ASKEW, 1e-12)
