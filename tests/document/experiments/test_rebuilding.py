"""A value of a sweep rebuilds all that it touches, in whichever file, and nothing else."""

import re
import zipfile

import pytest
from document.documents import App
from document.experiments.linkages import WIDTH, Linkage, state

import freecad_mbd as mbd
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.study import create_study

STEEL = 7850e-9  # kg/mm^3


class Recomputes(set):
    def slotRecomputedObject(self, obj):
        self.add(obj.Name)


def saved_by_another_version(folder):
    """A chain of two bars. The first follows a sheet in a third file, by way of a sheet in its own."""
    sizes, parts, whole = rigs = [Linkage(name) for name in ("Master", "Parts", "Whole")]
    for rig in rigs:
        rig.document.saveAs(str(folder / f"{rig.document.Name}.FCStd"))
    sizes.sheet(reach="=100 mm")
    parts.sheet(arm="=2 * Master#Sizes.reach")
    parts.padded("Arm", 200, 0, 200)
    parts.padded("Idle", 70, 0, 70)
    parts.document.ArmSketch.setExpression("Constraints.length", "Sizes.arm")
    parts.finish()
    base = whole.bar("Base", 50, -50, 0)
    whole.ground(base)
    arm, idle = (whole.assembly.newObject("App::Link", name) for name in ("Arm", "Idle"))
    arm.LinkedObject, idle.LinkedObject = parts.document.ArmBody, parts.document.IdleBody
    arm.Label, idle.Label, idle.Placement.Base = "Arm", "Idle", (200, 0, 0)
    whole.pinned("Revolute", "Shoulder", base, 50, arm, 0)
    whole.pinned("Revolute", "Elbow", arm, 200, idle, 0)
    create_study(whole.finish())
    for rig in rigs:
        rig.finish().save()
    for name in ("Whole", "Parts", "Master"):
        App.closeDocument(name)
    for path in folder.glob("*.FCStd"):
        with zipfile.ZipFile(path) as new:
            files = {name: new.read(name) for name in new.namelist()}
        with zipfile.ZipFile(path, "w") as old:
            for name, data in files.items():
                old.writestr(name, re.sub(rb'ProgramVersion="[^"]*"', b'ProgramVersion="0.21R1"', data))
    documents = [App.openDocument(str(folder / f"{name}.FCStd")) for name in ("Master", "Parts", "Whole")]
    for obj in documents[1].findObjects("Part::Feature"):  # as FreeCAD does with such a file
        obj.touch()
    return documents


def test_only_what_a_value_touches_is_rebuilt(tmp_path):
    documents = saved_by_another_version(tmp_path)
    design, recomputed = Design(documents[-1]), Recomputes()
    before = list(map(state, documents))
    App.addDocumentObserver(recomputed)
    try:
        for reach in (110, 60):
            model = design.model({"Master#Sizes.reach": reach / 1000})
            assert model.body("Arm").mass == pytest.approx(2 * reach * WIDTH * 5 * STEEL)
            assert model.body("Idle").com[0] == pytest.approx((2 * reach + 35) / 1000)
        assert "ArmPad" in recomputed and not {"IdlePad", "IdleSketch"} & recomputed
        model = design.model({"Parts#IdlePad.Length": 0.008})
    finally:
        App.removeDocumentObserver(recomputed)
    assert model.body("Idle").mass == pytest.approx(70 * WIDTH * 8 * STEEL)
    assert model.body("Arm").mass == pytest.approx(200 * WIDTH * 5 * STEEL)
    assert list(map(state, documents)) == before


def test_an_edit_that_waits_for_its_recompute_counts_in_each_value(tmp_path):
    _, parts, whole = saved_by_another_version(tmp_path)
    parts.IdlePad.Length = 9
    model = Design(whole).model({"Master#Sizes.reach": 0.11})
    assert model.body("Idle").mass == pytest.approx(70 * WIDTH * 9 * STEEL)


def test_applying_a_value_rebuilds_no_more_than_trying_it(tmp_path):
    _, parts, whole = saved_by_another_version(tmp_path)
    design, idle = Design(whole), parts.IdlePad.Shape
    with design.transaction(["Master#Sizes.reach"], "Apply", keep=True):
        design.write({"Master#Sizes.reach": 0.11})
    assert mbd.load(whole).body("Arm").mass == pytest.approx(220 * WIDTH * 5 * STEEL)
    assert parts.IdlePad.Shape.isPartner(idle)
