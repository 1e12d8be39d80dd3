"""Cams and curves that are picked on real solids take their followers with them."""

import math

import numpy as np
import pytest
from document.documents import by_label, close, mentions
from document.measuring.outlines import design, kinds, points, post, radii

import freecad_mbd as mbd
from freecad_mbd.document.study import (
    add,
    cam_between,
    point_on_curve_between,
    profiles_between,
)
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import (
    ORIGIN,
    X,
    Z,
    box,
    cone,
    cylinder,
    fused,
    pick,
    sphere,
)

import Part  # isort: skip  (only once FreeCAD is loaded)


def guided(follower):
    """A disc of 30 mm, 10 mm off its shaft, and a follower that slides along x."""
    study, _, cam, rod = design(Base=post(3, -9, -1), Cam=post(30, 0, 10, -10), Rod=follower)
    add(
        study,
        mbd.Revolute(
            "Shaft", bodies=("ground", "Cam"), point=ORIGIN, axis=Z, drive=mbd.Drive(velocity=math.tau)
        ),
    )
    add(study, mbd.Prismatic("Guide", bodies=("ground", "Rod"), point=(0.05, 0, 0), axis=X))
    return study, cam, rod


@pytest.mark.parametrize(
    ("follower", "element", "radius"),
    [
        (lambda: post(6, 2, 8, 26), None, 6),
        (lambda: post(6, 2, 8, 22), None, 6),  # drawn in the cam
        (lambda: fused(post(6, 2, 8, 26), box((40, 4, 6), (46, 0, 5))), "Face", 6),
        (lambda: fused(sphere(6, (26, 0, 5)), cylinder(2, (26, 0, 5), (60, 0, 5))), "Face", 6),
        (lambda: cone((5, 0), (40, 0, 5), (20, 0, 5)), "Vertex", 0),
        (lambda: box((5, 60, 6), (23.5, 0, 5)), None, math.inf),
    ],
)
@pytest.mark.slow
def test_a_cam_takes_the_follower_that_was_picked(follower, element, radius):
    study, cam, rod = guided(follower())
    add(study, cam_between(study, "Pair", cam, pick(rod, element, (19, 0, 5)) if element else rod))
    result = mbd.simulate(load_document(study), analysis="kinematic", step=0.125)
    cos, sin = np.cos(math.tau * result.time), np.sin(math.tau * result.time)
    reach = 30 + radius
    lift = 10 - 10 * cos + (np.sqrt(reach**2 - (10 * sin) ** 2) - reach if radius < math.inf else 0)
    close(result["Guide.position"] - result["Guide.position"][0], lift / 1000, 1e-9)


@pytest.mark.parametrize("follower", [lambda: post(6, 2, 8, 26), lambda: box((12, 80, 6), (26, 0, 5))])
@pytest.mark.slow
def test_a_cam_that_grows_pushes_its_follower_out(follower):
    study, cam, rod = guided(follower())
    add(study, profiles_between(study, "Touch", rod, cam))
    assert not mentions(load_document(study).warnings, "Touch")
    cam.Shape = post(32, 0, 10, -10)
    model = load_document(study)
    assert mentions(model.warnings, "'Touch'", "2 mm inside each other")
    assert [joint.name for joint in model.joints] == ["Shaft", "Guide"]
    close(model.body("Rod").com, (0.028, 0, 0.005), 1e-9)
    close(points(model.contacts[0].profile)[:, 0].min(), 22, 1e-6)


def test_a_follower_is_never_seated_inside_its_cam():
    for follower in (post(6, 2, 8, 19), box((5, 60, 6), (18.5, 0, 5))):
        study, cam, rod = guided(follower)
        with pytest.raises(InputError, match="'Rod' is drawn so deep in 'Cam'"):
            cam_between(study, "Pair", cam, rod)


def test_a_value_that_is_given_is_not_traced():
    study, cam, rod = guided(post(6, 2, 8, 26))
    obj = add(study, cam_between(study, "Pair", cam, rod, radius=0.005))
    rod.Shape = post(7, 2, 8, 27)
    assert load_document(study).joint("Pair").radius == 0.005
    obj.NotTraced = []
    assert load_document(study).joint("Pair").radius == pytest.approx(0.007)
    obj.Radius = "4 mm"
    assert load_document(study).joint("Pair").radius == 0.004


def test_a_point_follows_edges_in_space():
    helix = Part.makeHelix(20, 40, 30)
    rounded = box((60, 40, 10), (0, 0, -5))
    rounded = rounded.makeFillet(8, [edge for edge in rounded.Edges if edge.Length == 10])
    study, wire, plate, bead = design(Wire=helix, Plate=rounded, Bead=sphere(3, (30, 0, 0)))
    on_helix = point_on_curve_between(study, "Thread", (bead, "Face1"), wire)
    assert on_helix.bodies == ("Wire", "Bead")
    close(on_helix.point, (0.03, 0, 0))
    close(radii([on_helix.curve]), 30, 1e-4)
    close(np.ptp(points([on_helix.curve])[:, 2]), 40, 1e-6)
    rim = point_on_curve_between(study, "Rim", pick(plate, "Edge", (30, 0, 0)), (bead, "Face1"))
    assert rim.curve.is_closed and kinds([rim.curve]) == ["arc"] * 4 + ["line"] * 4
    add(study, rim)
    assert load_document(study).joint("Rim").curve == rim.curve
    with pytest.raises(InputError, match="'Wire' does not lie in one plane"):
        profiles_between(study, "Touch", wire, plate)
    with pytest.raises(InputError, match="'Plate' is no curve"):
        point_on_curve_between(study, "Rim", plate, (bead, "Face1"))
    assert by_label(study.Document, "Rim").Outline1[0] == plate
