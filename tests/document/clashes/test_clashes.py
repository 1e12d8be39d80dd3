"""The clash check, against closed forms."""

import json
import math
from copy import deepcopy

import numpy as np
import pytest
from document.scenes import (
    ARM,
    HALF_WIDTH,
    POST,
    THREAD_CLEARANCE,
    App,
    design_of,
    grazing_angle,
    nut_on_screw_joint,
    post,
    shuttle,
    whirling_arm,
)

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.document.clashes.stored_clashes import check_of, saved_report
from freecad_mbd.document.internal_units import placement_of
from freecad_mbd.document.session import Part
from freecad_mbd.document.study import add, contact_between, create_study, set_body, store_result, studies
from freecad_mbd.examples.building import Builder, box, fused, sphere, turned

TURN = 2 * math.pi  # rad/s


def spans(clashes):
    return np.array([(clash.start, clash.end) for clash in clashes])


def test_entry_and_exit_lie_between_samples_and_the_design_is_unchanged():
    study = whirling_arm(post(0, 150), end_time=1.25, step=1 / 23)
    before = design_of(study.Document)
    report = mbd.clashes(study, mbd.simulate(mbd.load(study)))
    half = grazing_angle(150) / TURN
    assert {clash.parts for clash in report.clashes} == {("Arm", "Post")}
    assert spans(report.clashes) == pytest.approx(
        np.array([(0.25 - half, 0.25 + half), (1.25 - half, 1.25)]), abs=1e-6
    )
    assert report.clashes[0].volume == pytest.approx(math.pi * POST**2 * 10e-9, rel=1e-6)
    assert report.clashes[0].point == pytest.approx((0, 0.15, 0), abs=1e-6)
    assert report.resolved and not report.as_drawn and not report.warnings
    assert design_of(study.Document) == before


@pytest.mark.slow
def test_a_pin_in_its_bore_and_a_face_on_a_face_are_no_clash():
    assert str(mbd.clashes(whirling_arm(None, "600 rpm * t"))).startswith("No clash in 1 s")
    channel = fused(box((400, 40, 30)), holes=[box((400, 20, 20), (0, 0, 5))])
    report = mbd.clashes(
        shuttle(box((30, 20, 20), (0, 0, 5)), channel, "0.1 * t"), clearance=[("Shuttle", "Wall")]
    )
    assert not report.clashes and not report.as_drawn
    assert report.clearances[0].distance == 0


@pytest.mark.slow
@pytest.mark.parametrize("thickness", [0.5, 100.0], ids=["a foil", "a wall that holds it whole"])
def test_a_bullet_that_passes_between_two_samples_is_found(thickness):
    wall = box((thickness, 100, 100), (1330 + thickness / 2, 0, 0))
    study = shuttle(sphere(3), wall, "10 * t")
    report = mbd.clashes(study, mbd.simulate(mbd.load(study)), tolerance=3e-4)
    assert spans(report.clashes) == pytest.approx(np.array([(0.1327, 0.1333 + thickness / 1e4)]), abs=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize("depth", [-1.5, 1.5], ids=["short of it", "into it"])
def test_an_overlap_deeper_than_the_tolerance_is_found_at_a_turning_point(depth):
    tolerance = 2e-5
    wall = box((10, 50, 50), (115 - depth * tolerance * 1000, 0, 0))
    study = shuttle(box((20, 20, 20)), wall, "0.1 * sin(2 * t)", step=0.05)
    report = mbd.clashes(study, tolerance=tolerance, clearance=[("Shuttle", "Wall")])
    (gap,) = report.clearances
    if depth > 0:
        entry = math.asin(1 - depth * tolerance / 0.1) / 2
        assert spans(report.clashes) == pytest.approx(np.array([(entry, math.pi / 2 - entry)]), abs=2e-5)
        assert (gap.distance, gap.time) == (0, report.clashes[0].start)
    else:
        assert not report.clashes
        assert gap.distance == pytest.approx(1.5 * tolerance, abs=5e-8)
        assert gap.time == pytest.approx(math.pi / 4, abs=1e-3)


@pytest.mark.slow
def test_the_least_clearance_has_its_time_and_points():
    study = whirling_arm(post(0, 215), end_time=0.249, step=1 / 31)
    report = mbd.clashes(
        study, clearance=[("Post", study.Document.getObjectsByLabel("Arm")[0]), ("Base", "Post")]
    )
    corner = math.hypot(ARM, HALF_WIDTH)
    gap, fixed = report.clearances
    assert gap.parts == ("Post", "Arm")
    assert gap.distance == pytest.approx((215 - POST - corner) / 1000, abs=5e-7)  # the bound of a cubic
    assert gap.time == pytest.approx(0.25 - math.atan(HALF_WIDTH / ARM) / TURN, abs=1e-5)
    assert np.array(gap.points)[:, :2] == pytest.approx(np.array([(0, 0.211), (0, corner / 1000)]), abs=1e-5)
    assert fixed.distance == pytest.approx(0.215 - 0.004 - 0.015, abs=1e-9)
    assert fixed.time == 0


@pytest.mark.slow
def test_an_overlap_as_drawn_is_told_apart_and_hides_no_later_clash():
    study = whirling_arm(None, pin=6.5, end_time=0.5)
    (base,) = study.Document.getObjectsByLabel("Base")
    base.Shape = fused(base.Shape, box((10, 160, 10), (0, 80, -20)), post(0, 150))
    report = mbd.clashes(study)
    (drawn,) = report.as_drawn
    assert (drawn.start, drawn.end) == (0, 0.5)
    assert drawn.volume == pytest.approx(math.pi * (6.5**2 - 36) * 10e-9, rel=1e-6)
    half = grazing_angle(150) / TURN
    assert spans(report.clashes) == pytest.approx(np.array([(0.25 - half, 0.25 + half)]), abs=1e-6)


@pytest.mark.slow
def test_a_part_that_leaves_its_drawn_overlap_clashes_when_it_returns():
    report = mbd.clashes(whirling_arm(post(150, 0), end_time=1.1))
    half = grazing_angle(150) / TURN
    assert spans(report.as_drawn) == pytest.approx(np.array([(0, half)]), abs=1e-6)
    assert spans(report.clashes) == pytest.approx(np.array([(1 - half, 1 + half)]), abs=1e-6)


def test_a_part_wholly_inside_another_overlaps_as_drawn():
    report = mbd.clashes(shuttle(box((4, 4, 4)), box((100, 50, 50)), "0.01 * t"))
    assert not report.clashes
    assert report.as_drawn[0].volume == pytest.approx(64e-9)


@pytest.mark.slow
@pytest.mark.parametrize("samples", [9, 13])
def test_a_brief_clash_of_parts_that_share_a_hinge_is_found_between_rough_samples(samples):
    study = whirling_arm(None, step=1 / samples, end_time=4 / samples)
    (base,) = study.Document.getObjectsByLabel("Base")
    base.Shape = fused(base.Shape, box((10, 160, 10), (0, 80, -20)), post(0, 150))
    report = mbd.clashes(study, mbd.simulate(mbd.load(study)))
    half = grazing_angle(150) / TURN
    assert spans(report.clashes) == pytest.approx(np.array([(0.25 - half, 0.25 + half)]), abs=1e-4)


@pytest.mark.slow
def test_samples_that_are_too_far_apart_are_said_to_be():
    study = whirling_arm(post(0, 150), "1.2 * sin(40 * t)", end_time=0.5, step=0.1)
    report = mbd.clashes(study, mbd.simulate(mbd.load(study)))
    assert not report.resolved and "too far apart" in report.warnings[0]
    again = mbd.clashes(study)  # a run that is made for the check is fine enough
    assert again.resolved and not again.clashes


@pytest.mark.slow
@pytest.mark.parametrize(
    "law", [{"restitution": 0.6}, {}, {"compliance": mbd.Compliance(stiffness=2e4, damping=20)}], ids=str
)
def test_a_ball_that_lands_on_its_contact_is_no_clash(law):
    builder = Builder()
    floor = builder.part("Floor", box((200, 200, 20), (0, 0, -10)), grounded=True)
    ball = builder.part("Ball", sphere(15), turned((0, 0, 60), (0, 0, 1), 0))
    study = create_study(builder.finish(), end_time=0.25, step=0.01)
    set_body(study, ball, support="free")
    add(study, contact_between(study, "Bounce", ball, (floor, "Face6"), simple=True, **law))
    report = mbd.clashes(study, mbd.simulate(mbd.load(study)))
    assert not report.clashes and not report.as_drawn


@pytest.mark.slow
def test_a_part_with_many_faces_is_judged_by_its_triangles():
    comb = fused(post(0, 150), *(box((20, 0.2, 2), (0, 147.2 + 0.4 * k, 20)) for k in range(15)))
    assert len(comb.Faces) > 100
    (clash,) = mbd.clashes(whirling_arm(comb, end_time=0.5)).clashes
    half = grazing_angle(150) / TURN
    assert (clash.start, clash.end) == pytest.approx((0.25 - half, 0.25 + half), abs=1e-4 / (0.15 * TURN))
    assert clash.volume is None
    assert clash.point[:2] == pytest.approx((POST / 1000, 0.15), abs=2e-3)


@pytest.mark.slow
def test_a_nut_on_its_thread_keeps_its_clearance_and_overlaps_when_lowered():
    report = mbd.clashes(nut_on_screw_joint(), clearance=[("Nut", "Bolt")])
    assert not report.clashes and not report.as_drawn and not report.warnings
    assert report.clearances[0].distance == pytest.approx(THREAD_CLEARANCE, abs=1e-6)
    (lowered,) = mbd.clashes(nut_on_screw_joint(lowered=0.2)).as_drawn
    assert (lowered.start, lowered.end) == (0, 1)


@pytest.mark.slow
def test_a_nut_on_a_joint_of_the_wrong_lead_clashes_once_its_play_is_used_up():
    (clash,) = mbd.clashes(nut_on_screw_joint(lead=1.6)).clashes
    play, drift = 0.1 * math.tan(math.radians(30)), 2 * 0.1  # along the axis, in mm and mm/s
    assert (clash.start, clash.end) == pytest.approx((play / drift, 1), abs=1e-3 / drift)


def test_a_mesh_is_checked_like_a_solid():
    import Mesh

    study = shuttle(box((20, 20, 20)), box((10, 10, 10), (-50, 0, 0)), "0.1 * t")
    scan = study.Document.addObject("Mesh::Feature", "Scan")
    scan.Mesh = Mesh.Mesh(box((10, 50, 50), (55, 0, 0)).tessellate(1))
    study.Document.getObjectsByLabel("Wall")[0].getParentGeoFeatureGroup().addObject(scan)
    set_body(study, scan, support="grounded")
    (clash,) = mbd.clashes(study).clashes
    assert (set(clash.parts), clash.volume) == ({"Shuttle", "Scan"}, None)
    assert (clash.start, clash.end) == pytest.approx((0.4, 0.7), abs=1e-6)


def test_each_solid_of_a_part_counts():
    turned_post = post(0, 0).rotated(App.Vector(), App.Vector(0, 0, 1), 40).translated(App.Vector(-100, 0, 0))
    study = whirling_arm(Part.makeCompound([post(0, 150), turned_post]), end_time=0.6)
    halves = np.array([[grazing_angle(150)], [grazing_angle(100)]]) / TURN
    assert spans(mbd.clashes(study).clashes) == pytest.approx([[0.25], [0.5]] + halves * (-1, 1), abs=1e-6)


def test_the_check_is_saved_and_knows_when_it_is_out_of_date(reopen):
    study = whirling_arm(post(0, 150), end_time=0.5)
    store_result(study, result := mbd.simulate(mbd.load(study)))
    report = mbd.clashes(study, clearance=[("Base", "Post")], ignore=[("Base", "Arm")], store=True)
    (study,) = studies(reopen(study.Document))
    assert saved_report(study, result) == report
    again = mbd.clashes(
        study
    )  # by the saved settings. Saving rounds the solids, which can change their meshes
    assert spans(again.clashes) == pytest.approx(spans(report.clashes), abs=1e-7)
    assert again.clearances[0].distance == pytest.approx(report.clearances[0].distance, abs=1e-9)
    assert saved_report(study, mbd.simulate(mbd.load(study), end=0.4)) is None
    assert not mbd.clashes(study, ignore=["Post"]).clashes
    (fixed,) = study.Document.getObjectsByLabel("Post")
    fixed.Placement.Base = App.Vector(0, 1, 0)
    assert saved_report(study, result) is None
    check_of(study).Findings = '{"run": ['
    assert saved_report(study, result) is None
    study.Document.removeObject(fixed.Name)
    with pytest.raises(mbd.InputError, match=r"'Clash Check'.*'Post', which was deleted"):
        mbd.clashes(study)


@pytest.mark.slow
def test_bad_input_is_named_and_the_check_can_be_cancelled():
    study = whirling_arm(post(0, 150), end_time=0.5)
    result = mbd.simulate(mbd.load(study))
    for settings, text in [
        ({"clearance": [("Arm", "Pots")]}, "Did you mean 'Post'"),
        ({"clearance": ("Arm", "Post")}, "list of pairs"),
        ({"clearance": [("Arm", "Arm")]}, "to itself"),
        ({"tolerance": 1.0}, "does not suit"),
        ({"tolerance": -1}, "positive"),
    ]:
        with pytest.raises(mbd.InputError, match=text):
            mbd.clashes(study, result, **settings)
    with pytest.raises(mbd.Cancelled):
        mbd.clashes(study, result, store=True, progress=lambda share, text: "clashes" in text)
    assert check_of(study) is None
    with pytest.raises(mbd.InputError, match="not of this design"):
        mbd.clashes(shuttle(box((4, 4, 4)), box((100, 50, 50)), "t"), result)


@pytest.mark.slow
def test_the_command(tmp_path, capsys):
    path = tmp_path / "arm.FCStd"
    whirling_arm(post(0, 150)).Document.saveCopy(str(path))
    saved = path.read_bytes()
    options = [
        "--drive",
        "Hinge=-60 rpm * t",
        "--set",
        "Hinge=180 deg",
        "--end",
        "0.4",
        "--clearance",
        "Base",
        "Post",
    ]
    assert main(["clashes", path, *options, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["clashes"][0]["start"] == pytest.approx(0.25 - grazing_angle(150) / TURN, abs=1e-6)
    assert found["clearances"][0]["distance"] == pytest.approx(0.131)
    assert main(["clashes", path, "--ignore", "Post", "Arm"]) == 0
    assert capsys.readouterr().out.startswith("No clash")
    assert main(["clashes", tmp_path / "model.json"]) == 2
    assert "no solids" in capsys.readouterr().err
    assert path.read_bytes() == saved


@pytest.mark.slow
def test_a_tumbling_part_clashes_just_when_freecads_booleans_say_so():
    """The oracle is a run sampled at other times, with no fitted motion and no triangles."""
    random = np.random.default_rng(1)
    builder = Builder()
    ring = fused(post(0, 0, 45), holes=[post(0, 0, 24)])
    hoop = builder.part("Hoop", ring, turned((0, 0, 0), random.normal(size=3), 15), grounded=True)
    shape = fused(box((70, 8, 5)), box((6, 30, 5), (32, 15, 0)), sphere(7, (-35, 0, 0)))
    key = builder.part("Key", shape, turned((0, 0, 100), random.normal(size=3), 70))
    study = create_study(builder.finish(), end_time=0.2, step=0.005)
    set_body(study, key, support="free", angular_velocity=random.normal(size=3) * 50)
    report = mbd.clashes(study)
    oracle = mbd.simulate(mbd.load(study), step=0.2 / 97)
    seen = []
    for time, move in list(zip(oracle.time, oracle.displacements("Key"), strict=True))[40:90:2]:
        shared = key.Shape.transformed(placement_of(move).toMatrix()).common(hoop.Shape).Volume
        seen.append(any(clash.start <= time <= clash.end for clash in report.clashes))
        assert seen[-1] == (shared > 0) or 0 < shared < 0.05
    assert any(seen) and not all(seen)


def test_a_volume_can_be_read_or_copied_after_its_document_is_closed(tmp_path):
    document = whirling_arm(post(0, 150), end_time=0.5).Document
    document.saveAs(str(tmp_path / "arm.FCStd"))
    App.closeDocument(document.Name)
    (clash,) = mbd.clashes(tmp_path / "arm.FCStd").clashes
    assert deepcopy(clash) == clash
    assert clash.volume == pytest.approx(math.pi * POST**2 * 10e-9, rel=1e-6)
