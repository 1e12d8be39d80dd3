"""What counts as a part's matter: overlaps, hidden and reference geometry, shells, and spline solids."""

import math

import FreeCAD as App
import Mesh
import numpy as np
import Part
import pytest
from document.readers.rigs import ASKEW, at, bodies, container, cube, link_to, set_density, snapshot, warning
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.document.mass_properties import overlaps
from freecad_mbd.document.mass_properties.part_solids import solids_of
from freecad_mbd.document.study import create_study, set_body

V = App.Vector
STEEL = 7850e-9  # kg/mm^3


def block(x=0, sides=(10, 10, 10), y=0, z=0):
    return Part.makeBox(*sides, V(x, y, z))


def feature(rig, name, shape, shown=True):
    obj = rig.document.addObject("Part::Feature", name)
    obj.Shape, obj.Visibility = shape, shown
    return obj


def meshed(rig, *shapes):
    obj, triangles = rig.document.addObject("Mesh::Feature", "mesh"), []
    for shape in shapes:
        points, facets = shape.tessellate(1)
        triangles += [[points[index] for index in facet] for facet in facets]
    obj.Mesh = Mesh.Mesh(triangles)
    return obj


def weighed(rig, *objects):
    rig.add(container(rig.document, "part", *objects))
    rig.document.recompute()
    before, description = snapshot(), rig.read()
    assert snapshot() == before
    return bodies(description)["part"], description


def volume_of(rig, *shapes):
    return weighed(rig, feature(rig, "all", Part.makeCompound(shapes)))[0].mass / STEEL


def assert_bar(body, length, rel=1e-9):
    """It is a steel bar of 10 by 10 mm, from the origin along x."""
    mass = STEEL * 100 * length
    across = mass * (length**2 + 100) / 12e6
    assert body.mass == approx(mass, rel)
    assert body.com == approx((length / 2000, 0.005, 0.005), rel)
    assert np.diag(body.inertia) == approx([mass * 200 / 12e6, across, across], 2 * rel)


@pytest.mark.parametrize("starts", [(0, 0), (0, 4), (0, 10), (0, 3, 6), (0, 9.9), (0, 0, 5, 5)])
@pytest.mark.parametrize("form", ["solids", "container", "links", "inside out"])
def test_no_volume_counts_twice(rig, starts, form):
    if form == "container":
        objects = [feature(rig, "cube", block(x)) for x in starts]
    elif form == "links":
        source = cube(rig.document)
        objects = [link_to(source, placement=at((x, 0, 0))) for x in starts]
    else:
        solids = [block(x).reversed() if form == "inside out" else block(x) for x in starts]
        objects = [feature(rig, "cubes", Part.makeCompound(solids))]
    assert_bar(weighed(rig, *objects)[0], 10 + max(starts))


def test_a_mesh_overlaps_a_solid_or_itself(rig):
    assert_bar(weighed(rig, feature(rig, "solid", block()), meshed(rig, block(4), block(7)))[0], 17, 1e-3)


def test_a_mesh_keeps_its_cavity(rig):
    hollow = block().cut(block(2, (5, 5, 5), 2, 2))
    assert weighed(rig, meshed(rig, hollow))[0].mass == approx(875 * STEEL)


def test_a_boolean_that_the_meshes_contradict_is_not_believed(rig, monkeypatch):
    monkeypatch.setattr(overlaps, "_cut", lambda guest, hosts: [(0, guest.moments)])
    assert_bar(weighed(rig, feature(rig, "cubes", Part.makeCompound([block(), block(4)])))[0], 14, 1e-3)


@pytest.mark.parametrize(("bore", "rel"), [(3, 1e-9), (2.5, 1e-3), (0.5, 1e-9)])
def test_pins_fill_their_holes_once(rig, bore, rel):
    places = [V(10 * i + 5, 10 * j + 5, -5) for i in range(3) for j in range(3)]
    plate = block(0, (50, 50, 10)).cut([Part.makeCylinder(bore, 20, place) for place in places])
    pins = [Part.makeCylinder(3, 20, place).rotate(place, V(0, 0, 1), 7) for place in places]
    assert volume_of(rig, plate, *pins) == approx(25000 + 9 * math.pi * 90, rel)


def test_crossed_rods_share_steinmetzs_solid(rig):
    rods = [Part.makeCylinder(5, 40, -20 * way, way) for way in (V(1, 0, 0), V(0, 1, 0))]
    assert volume_of(rig, *(rod.transformed(ASKEW.toMatrix()) for rod in rods)) == approx(
        2 * math.pi * 1000 - 16 / 3 * 125, 1e-5
    )


@pytest.mark.parametrize(("insert", "grams"), [(8000, 1 + 7 * 0.125), (None, 1)])
def test_an_insert_with_a_material_displaces_its_host(rig, insert, grams):
    inner = cube(rig.document, size=5, placement=at((1, 1, 1)), density=insert)
    body, description = weighed(rig, inner, cube(rig.document, density=1000))
    assert body.mass == approx(grams / 1000) and not description.warnings


@pytest.mark.parametrize("kind", ["Part::Fuse", "Part::MultiFuse"])
@pytest.mark.parametrize(("tip", "grams"), [(8000, 1 - 0.05 + 8 * 0.125), (None, 1.075)])
def test_a_fusion_keeps_the_materials_of_its_operands(rig, kind, tip, grams):
    operands = (
        cube(rig.document, density=1000),
        cube(rig.document, size=5, placement=at((8, 0, 0)), density=tip),
    )
    fusion = rig.document.addObject(kind, "fusion")
    if kind == "Part::Fuse":
        fusion.Base, fusion.Tool = operands
    else:
        fusion.Shapes = operands
    fusion.Placement = at((0, 100, 0))
    body, _ = weighed(rig, fusion)
    assert body.mass == approx(grams / 1000) and 0.1025 < body.com[1] < 0.105


@pytest.mark.parametrize("start", [10, 9, 5])
def test_hiding_a_cover_changes_nothing(rig, start):
    assert_bar(
        weighed(rig, feature(rig, "case", block()), feature(rig, "lid", block(start), False))[0], 10 + start
    )


def test_a_hidden_housing_is_no_version_of_the_pin_in_it(rig):
    pin, housing = feature(rig, "pin", block(8, (3, 2, 2))), feature(rig, "housing", block(), False)
    assert weighed(rig, pin, housing)[0].mass == approx(1004 * STEEL)


@pytest.mark.parametrize("hidden", [0, 1])
@pytest.mark.parametrize(("radius", "length"), [(18, 30), (18, 40), (12, 36)])
def test_a_hub_that_is_drawn_over_its_shaft_is_no_version_of_it(rig, hidden, radius, length):
    shapes = Part.makeCylinder(10, 40), Part.makeCylinder(radius, length, V(0, 0, 20 - length / 2))
    body, _ = weighed(rig, *(feature(rig, f"piece{i}", shape, i != hidden) for i, shape in enumerate(shapes)))
    assert body.mass == approx(math.pi * (100 * (40 - length) + radius**2 * length) * STEEL)


@pytest.mark.parametrize("start", [3, 1.5])
def test_lapped_bars_are_no_versions_of_each_other(rig, start):
    one, other = feature(rig, "one", block()), feature(rig, "other", block(start), False)
    assert_bar(weighed(rig, one, other)[0], 10 + start)


@pytest.mark.parametrize("size", [(12, 12, 12), (10.5, 9.5, 10)])
def test_hidden_stock_or_an_earlier_revision_weighs_nothing(rig, size):
    old, new = feature(rig, "old", block(0, size), False), feature(rig, "new", block())
    assert_bar(weighed(rig, old, new)[0], 10)


def test_a_hidden_blank_does_not_fill_the_holes_of_the_finished_piece(rig):
    finished = feature(rig, "finished", block().cut(block(1, (8, 8, 10), 1)))
    body, description = weighed(rig, feature(rig, "blank", block(), False), finished)
    assert body.mass == approx(360 * STEEL)
    assert "'blank'" in warning(description, "other versions")
    assert [solid.Volume for solid in solids_of(rig.document.part, np.eye(4))] == approx([360])


@pytest.mark.parametrize("kind", ["PartDesign::SubShapeBinder", "PartDesign::ShapeBinder"])
@pytest.mark.parametrize("form", ["itself", "link", "compound"])
def test_binders_weigh_nothing(rig, kind, form):
    binder, own = rig.document.addObject(kind, "binder"), cube(rig.document)
    binder.Support = [(feature(rig, "other", block(0, (90, 9, 9))), "")]
    objects = [own, link_to(binder) if form == "link" else binder]
    if form == "compound":
        objects = [rig.document.addObject("Part::Compound", "both")]
        objects[0].Links = [own, binder]
    assert_bar(weighed(rig, *objects)[0], 10)
    assert binder.Shape.Volume == approx(7290)


def test_a_section_does_not_use_up_its_solid(rig):
    section, own = rig.document.addObject("Part::Section", "section"), cube(rig.document)
    section.Base, section.Tool = own, feature(rig, "plane", Part.makePlane(50, 50, V(-9, -9, 5)))
    assert_bar(weighed(rig, own, section)[0], 10)


@pytest.mark.parametrize(
    ("shapes", "volume"),
    [
        (lambda: [block(), block(30, (20, 20, 20)).Shells[0]], 9000),
        (lambda: [block().Shells[0].reversed()], 1000),
        (lambda: [face.copy() for face in block().Faces], 1000),
        (lambda: Part.makeSphere(10).Faces, 4000 / 3 * math.pi),
        (lambda: block().cut(block(2, (5, 5, 5), 2, 2)).Shells, 875),
        (lambda: [block(), block().Shells[0], Part.makePlane(50, 50)], 1000),
        (lambda: [Part.Solid(Part.Shell(block().Faces[:5]))], 1000),
        (lambda: [Part.Solid(Part.Shell(Part.makeCylinder(5, 10).Faces[:2]))], 250 * math.pi),
    ],
)
def test_closed_surfaces_are_solids_and_a_flat_gap_is_closed(rig, shapes, volume):
    assert volume_of(rig, *shapes()) == approx(volume)


@pytest.mark.parametrize("lacking", ["two sides", "bore", "facet"])
def test_a_moving_part_that_cannot_be_closed_is_refused_until_it_has_a_mass(rig, lacking):
    if lacking == "facet":
        part = meshed(rig, Part.Shell(block().Faces[:5]))
    else:
        drilled = block().cut(Part.makeCylinder(2, 10, V(5, 5, 0))).Faces
        flat = [face for face in drilled if face.Surface.TypeId == "Part::GeomPlane"]
        faces = flat if lacking == "bore" else [block().Faces[i] for i in (0, 2, 4, 5)]
        part = feature(rig, "torn", Part.Solid(Part.Shell(faces)))
    rig.add(part)
    study = create_study(rig.document)
    set_body(study, part, support="grounded")
    assert not mbd.load(study).bodies
    set_body(study, part, support="free", density=1000)
    with pytest.raises(mbd.InputError, match=f"'{part.Label}' is open or faulty"):
        mbd.load(study)
    set_body(study, part, density=None, mass=2)
    assert mbd.load(study).bodies[0].mass == 2


@pytest.mark.parametrize(("radius", "bore", "length"), [(10, 0, 30), (1, 0, 300), (10, 9.5, 30)])
def test_a_spline_tube_has_the_moments_of_a_tube(rig, radius, bore, length):
    tube = Part.makeCylinder(radius, length)
    tube = tube.cut(Part.makeCylinder(bore, length)) if bore else tube
    set_density(obj := feature(rig, "tube", tube.toNurbs()), 1000)
    body, _ = weighed(rig, obj)
    mass, squares = 1e-6 * math.pi * (radius**2 - bore**2) * length, (radius**2 + bore**2) / 1e6
    across = mass * (squares / 4 + length**2 / 12e6)
    assert body.mass == approx(mass, 1e-4)
    assert body.com == approx((0, 0, length / 2000), abs=1e-6)
    assert np.diag(body.inertia) == approx([across, across, mass * squares / 2], 2e-4)


def test_a_spline_plate_with_many_holes(rig):
    holes = [Part.makeCylinder(3, 10, V(10 * i + 5, 10 * j + 5, 0)) for i in range(5) for j in range(5)]
    assert volume_of(rig, block(0, (50, 50, 10)).cut(holes).toNurbs()) == approx(25000 - 2250 * math.pi, 1e-4)
