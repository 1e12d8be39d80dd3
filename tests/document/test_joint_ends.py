"""An assembly's joint on a face of an earlier feature stays on that face, whatever fillets come later."""

import JointObject
import pytest
from document.documents import App, close
from document.experiments.linkages import Linkage
from document.picks.test_picks import element, plate, round_corners

import freecad_mbd as mbd
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.staleness import solver_off
from freecad_mbd.document.study import create_study


def jointed(rig, body, kind, picked, at, scale=1):
    """A 10 mm cube, the middle of whose underside is joined to the element of "Hole" that is at a place."""
    base = rig.assembly.newObject("App::Link", "Base")
    base.LinkedObject, base.Scale = body, scale
    rig.ground(base)
    cube = rig.assembly.newObject("Part::Box", "Cube")
    cube.Placement.Base = App.Vector(*at) * scale - App.Vector(5, 5, 0)
    rig.finish()
    joint = rig.joints.newObject("App::FeaturePython", "Joint")
    JointObject.Joint(joint, JointObject.JointTypes.index(kind))
    with solver_off():
        for side, part, name in (("1", base, "Hole." + element(body, picked, *at)[1]), ("2", cube, "Face5")):
            old_form = rig.assembly, [f"{part.Name}.{name}"] * 2
            reference = old_form if hasattr(joint, "Activated") else (part, [name] * 2)
            setattr(joint, f"Reference{side}", reference)
        joint.Proxy.updateJCSPlacements(joint)
    rig.finish()
    return joint


def assert_unmoved(model):
    assert not model.faults and not [text for text in model.warnings if "density" not in text]


@pytest.mark.parametrize(
    ("kind", "picked", "expected"),
    [("Distance", "Face", "planar"), ("Fixed", "Face", "fixed"), ("Revolute", "Edge", "revolute")],
)
def test_fillets_in_the_parts_own_file(tmp_path, kind, picked, expected):
    parts, rig = App.newDocument(), Linkage()
    body = plate(parts)
    parts.saveAs(str(tmp_path / "parts.FCStd"))
    rig.document.saveAs(str(tmp_path / "whole.FCStd"))
    jointed(rig, body, kind, picked, (30, 20, 10))
    rig.document.save()
    App.closeDocument(rig.document.Name)
    round_corners(body)
    parts.save()
    App.closeDocument(parts.Name)
    model = mbd.load(tmp_path / "whole.FCStd")
    assert_unmoved(model)
    assert model.joints[0].type == expected
    close(model.joints[0].point, (0.03, 0.02, 0.01))


@pytest.mark.parametrize("scale", [1, 2])
def test_a_joint_that_freecad_has_recomputed_follows_its_hole_in_edits_and_sweeps(scale):
    rig = Linkage()
    body = plate(rig.document)
    joint = jointed(rig, body, "Revolute", "Edge", (30, 20, 10), scale)
    with solver_off():
        round_corners(body)
        joint.Proxy.updateJCSPlacements(joint)
    study = create_study(rig.finish(), rig.assembly)
    model = mbd.load(study)
    assert_unmoved(model)
    close(model.joints[0].point, (0.03 * scale, 0.02 * scale, 0.01 * scale))
    swept = Design(study).model({"Hole.Placement.Base.x": 0.04})
    rig.document.Hole.Placement.Base.x = 40
    for model in (swept, mbd.load(study)):
        close(model.joints[0].point, (0.04 * scale, 0.02 * scale, 0.01 * scale), 1e-9)
        close(model.body("Cube").com, (0.04 * scale, 0.02 * scale, 0.01 * scale + 0.005), 1e-9)
