"""Broken references, missing files, and lengths that FreeCAD loses as it opens an older file."""

import re

import FreeCAD as App
import pytest
from document.readers.rigs import VERSION, Rig, at, bodies, container, cube, link_to, rewrite, since, warning
from pytest import approx

from freecad_mbd.document.readers import read_assembly
from freecad_mbd.document.session import opened


def read_file(path):
    for name in list(App.listDocuments()):
        if App.getDocument(name).FileName.startswith(str(path.parent)):
            App.closeDocument(name)
    with opened(path) as document:
        return read_assembly(document)


def test_deleted_part(rig):
    base, arm = rig.pair()
    rig.placed("Ball", base, rig.part("kept"), name="good")
    rig.placed("Revolute", base, arm, name="hinge")
    rig.document.removeObject("arm")
    description = rig.read()
    assert [constraint.name for constraint in description.constraints] == ["good"]
    assert re.fullmatch(r"Joint 'hinge' refers to .*Pick .*\.", description.broken["hinge"])


def test_deleted_ground_is_said(rig):
    rig.pair()
    rig.document.removeObject("base")
    description = rig.read()
    assert not any(part.grounded for part in description.parts)
    if rig.document.getObject("Ground"):  # later versions delete it with its part
        assert "'Ground'" in warning(description, "deleted")


@pytest.mark.parametrize("element", ["?Face3", "Face99"])
def test_lost_face(rig, element):
    base, arm = rig.pair()
    joint = rig.picked("Revolute", (base, "Face1"), (arm, "Face3"), name="hinge")
    joint.Proxy = None
    joint.Reference2 = (arm, [element] * 2)
    assert f"{element.lstrip('?')} of 'arm', which is no longer there" in rig.read().broken["hinge"]


def test_joint_with_nothing_picked(rig):
    rig._new_joint("Fixed", "empty", {})
    assert "no first part" in rig.read().broken["empty"]


@pytest.fixture
def library(tmp_path):
    document = App.newDocument()
    container(document, "Wheel", cube(document, "Hub"), cube(document, "Rim", 20, at((10, 0, 0))))
    cube(document, "Unused")
    document.saveAs(str(tmp_path / "wheels & Räder.FCStd"))
    return document


def test_linked_file_is_read_and_named_when_missing(rig, library, tmp_path):
    path = rig.save(tmp_path / "cart.FCStd")
    wheel = rig.add(link_to(library.Wheel, "wheel", document=rig.document))
    rig.picked("Revolute", (rig.part("axle", grounded=True), "Face1"), (wheel, "Hub.Face1"), name="bearing")
    rig.save(path)
    description = read_file(path)
    assert bodies(description)["wheel"].mass == approx(9 * 7850e-6) and not description.broken

    (tmp_path / "wheels & Räder.FCStd").unlink()
    description = read_file(path)
    assert set(bodies(description)) == {"axle"}
    assert "'wheel', whose file 'wheels & Räder.FCStd' is missing" in description.broken["bearing"]
    assert "Put the file back" in warning(description, "wheels & Räder.FCStd")


def test_part_that_has_lost_a_piece_is_not_run_with_the_wrong_mass(rig, library, tmp_path):
    path = rig.save(tmp_path / "cart.FCStd")
    pieces = link_to(library.Wheel, document=rig.document), cube(rig.document)
    rig.placed("Revolute", rig.part("axle"), rig.add(container(rig.document, "wheel", *pieces)))
    rig.save(path)
    (tmp_path / "wheels & Räder.FCStd").unlink()
    description = read_file(path)
    assert "The mass of 'wheel' is incomplete" in description.broken["wheel"]
    assert "'wheel'" in warning(description, "wheels & Räder.FCStd")


def saved_with_sub_assembly(tmp_path, kind, rigid=False, **properties):
    source, rig = Rig(), Rig()
    source.placed(kind, *source.pair(), name="inner", **properties)
    source.save(tmp_path / "source.FCStd")
    path = rig.save(tmp_path / "top.FCStd")
    sub = rig.sub_assembly(source, rigid=rigid)
    if rigid:
        rig.placed("Ball", rig.part("frame"), sub, name="outer")
    return rig.save(path)


@pytest.mark.parametrize("rigid", [False, True])
def test_missing_sub_assembly(tmp_path, rigid):
    path = saved_with_sub_assembly(tmp_path, "Revolute", rigid)
    (tmp_path / "source.FCStd").unlink()
    description = read_file(path)
    (text,) = description.broken.values()
    assert "source.FCStd" in text and not description.constraints
    assert warning(description, "source.FCStd")


def as_saved_by_1_0(path):
    if VERSION >= (1, 1):
        lengths = r'(name="(?:Distance2?|LengthM..)" type=")App::Property\w+'
        rewrite(path, lambda xml: re.sub(lengths, r"\1App::PropertyFloat", xml))
    return path


def test_negative_lengths_of_an_older_file(rig, tmp_path):
    base, arm = rig.pair()
    rig.placed(
        "Slider",
        base,
        arm,
        name="guide",
        LengthMin=-9,
        LengthMax=-2,
        EnableLengthMin=True,
        EnableLengthMax=True,
    )
    rig.placed("Screw", base, arm, name="thread", Distance=-4)
    rig.placed("Gears", base, arm, at(), at((50, 0, 0)), name="mesh", Distance=10, Distance2=-60)
    rig.placed("Distance", base, arm, name="flush", Distance=0)
    description = read_file(as_saved_by_1_0(rig.save(tmp_path / "old.FCStd")))
    guide, thread, mesh, flush = description.constraints
    assert guide.length_limits == approx((-0.009, -0.002))
    assert (thread.value, mesh.value, mesh.value2, flush.value) == approx((-0.004, 0.01, -0.06, 0))
    told = [text for text in description.warnings if "negative lengths" in text]
    assert len(told) == (VERSION >= (1, 1))
    assert all("Distance of 'thread' is -4 mm" in text and "flush" not in text for text in told)


@since(1, 1)
def test_length_entered_since_opening_wins(rig, tmp_path):
    rig.placed("Screw", *rig.pair(), name="thread", Distance=-4)
    path = as_saved_by_1_0(rig.save(tmp_path / "old.FCStd"))
    rig.close()
    with opened(path) as document:
        document.thread.Distance = 3
        assert read_assembly(document).constraints[0].value == approx(0.003)


def test_negative_length_in_a_linked_file(tmp_path):
    path = saved_with_sub_assembly(tmp_path, "Distance", Distance=-6)
    as_saved_by_1_0(tmp_path / "source.FCStd")
    assert read_file(as_saved_by_1_0(path)).constraints[0].value == approx(-0.006)
