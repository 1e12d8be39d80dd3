"""FreeCAD's solids and meshes as Shapes, against closed forms and FreeCAD's own measures."""

import math

import FreeCAD as App
import Mesh
import numpy as np
import Part
import pytest
from document.readers.conftest import freecad_left_as_found, rig  # noqa: F401
from document.readers.rigs import ASKEW, at, container, link_to
from pytest import approx
from shape_soundness import assert_sound, volume

import freecad_mbd as mbd
from freecad_mbd.document.geometry.solid_shapes import shape_of
from freecad_mbd.document.mass_properties.regions import Region
from freecad_mbd.document.part_shapes import shapes_of
from freecad_mbd.examples.machine_parts import bevel_gear, block, cup, rod, threaded_nut, threaded_rod
from freecad_mbd.model.shape_measures import are_same_solid

# ruff: noqa: F811
V, PI = App.Vector, math.pi


def turned(*edges, angle=360):
    return Part.Face(Part.Wire(edges)).revolve(V(), V(0, 0, 1), angle)


def closed(curve):
    edge = curve.toShape()
    return edge, Part.makeLine(edge.Vertexes[-1].Point, edge.Vertexes[0].Point)


def bezier(*points):
    curve = Part.BezierCurve()
    curve.setPoles([V(*point) for point in points])
    return curve


def oval():
    return Part.Face(Part.Wire(Part.Ellipse(V(), 20, 15).toShape())).extrude(V(0, 0, 30))


def egg():
    return Part.makeSphere(10).transformGeometry(App.Matrix(1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0))


def blob(start=0.0):
    """Its side is periodic, with the seam anywhere."""
    curve = Part.BSplineCurve()
    curve.interpolate(
        [V(20, 0, 0), V(5, 12, 0), V(-15, 9, 0), V(-12, -10, 0), V(6, -14, 0)], PeriodicFlag=True
    )
    return Part.Face(Part.Wire(curve.toShape(start, start + curve.LastParameter))).extrude(V(0, 0, 5))


def blob_area():
    x, y, _ = np.array([tuple(point) for point in blob().Faces[1].Edges[0].discretize(5000)]).T
    return abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def cushion():
    surface = Part.BezierSurface()
    surface.increase(2, 2)
    for i, j in np.ndindex(3, 3):
        surface.setPole(i + 1, j + 1, V(10 * i, 10 * j, 8 * (i == j == 1)))
    return surface.toShape()


def rounded_box():
    box = block(30, 20, 12)
    return box.makeFillet(3, box.Edges)


def with_spline_faces(solid, *faces):
    shell = Part.makeCompound([f.toNurbs() if n in faces else f for n, f in enumerate(solid.Faces)])
    shell.sewShape()
    return Part.Solid(shell.Shells[0])


LEMON = 2 * PI * (5**2 * 4 - 4**3 / 3 - 3 * 5**2 * math.asin(0.8))
# The count of planes, revolved lines, revolved circles and splines, and the volume in mm^3.
ANALYTIC = {
    "cylinder": (lambda: rod(40, 30), [2, 1, 0, 0], 12000 * PI),
    "cone": (lambda: Part.makeCone(10, 0, 30), [1, 1, 0, 0], 1000 * PI),
    "funnel": (lambda: Part.makeCone(1, 10, 3), [2, 1, 0, 0], 111 * PI),
    "sphere": (lambda: Part.makeSphere(3), [0, 0, 1, 0], 36 * PI),
    "torus": (lambda: Part.makeTorus(12, 3), [0, 0, 1, 0], 216 * PI**2),
    "lemon": (lambda: turned(*closed(Part.Arc(V(0, 0, -4), V(2, 0, 0), V(0, 0, 4)))), [0, 0, 1, 0], LEMON),
    "cup": (cup, [3, 2, 0, 0], (121 * 16 - 81 * 14) * PI),
    "foil": (lambda: rod(100, 50).cut(rod(99.8, 60)), [2, 2, 0, 0], (50**2 - 49.9**2) * 50 * PI),
    "cavity": (lambda: block(9, 9, 9).cut(Part.makeSphere(3)), [6, 0, 1, 0], 729 - 36 * PI),
    "fillets": (rounded_box, [6, 12, 8, 0], 24 * 14 * 6 + 6 * (336 + 144 + 84) + 9 * PI * 44 + 36 * PI),
    "tee": (lambda: rod(20, 40).common(Part.makeCylinder(10, 40, V(-20, 0, 0), V(1, 0, 0))), None, 16000 / 3),
}
FREE_FORM = {
    "extrusion": (oval, 9000 * PI),
    "periodic": (lambda: blob(7.0), blob_area() * 5),
    "periodic spline": (lambda: blob().toNurbs(), blob_area() * 5),
    "revolution": (lambda: turned(*closed(bezier((0, 0, 0), (20, 0, 15), (0, 0, 30)))), 1600 * PI),
    "ellipsoid": (egg, 8000 * PI),
    "bezier": (lambda: cushion().extrude(V(0, 0, 2)), 800),
    # By Steiner's formula, with the perimeter of the ellipse.
    "offset": (lambda: oval().makeOffsetShape(1, 1e-7, join=2), (300 * PI + 110.51746080 + PI) * 32),
}


def placed(shape):
    return shape.transformed(ASKEW.toMatrix(), True).Solids[0]


@pytest.mark.parametrize("form", ["as drawn", "as splines", "mirrored", "inside out"])
@pytest.mark.parametrize("name", ANALYTIC)
def test_simple_surfaces_are_found_however_they_are_stored(name, form):
    make, kinds, expected = ANALYTIC[name]
    solid = placed(make())
    changes = {
        "as splines": solid.toNurbs,
        "mirrored": lambda: solid.mirror(V(), V(1, 2, 0)),
        "inside out": solid.reversed,
    }
    shape = shape_of(changes.get(form, solid.copy)().Solids[0])
    assert_sound(shape, 1e-9)
    assert not shape.splines
    assert kinds in (None, np.bincount(shape.face_kind, minlength=4).tolist())
    assert volume(shape) == approx(expected * 1e-9, 1e-5)


@pytest.mark.parametrize("name", FREE_FORM)
def test_other_surfaces_become_splines(name):
    make, expected = FREE_FORM[name]
    shape = shape_of(placed(make()))
    assert_sound(shape, 1e-8)
    assert shape.splines
    assert volume(shape) == approx(expected * 1e-9, 2e-5)


def test_a_cylinder_that_is_out_of_round_by_a_micrometre_stays_so():
    squashed = rod(40, 30).transformGeometry(App.Matrix(1 + 0.001 / 20, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0))
    assert len(shape_of(squashed).splines) == 1


def test_the_middles_of_curved_edges_lie_on_both_faces():
    shape = shape_of(rod(20, 40).cut(Part.makeCylinder(4, 40, V(-20, 2, 0), V(1, 0, 0))).Solids[0])
    x, y, z = 1000 * shape.edge_middles.T
    assert np.hypot(x, y) == approx(10, abs=1e-5)
    assert np.minimum(abs(np.hypot(y - 2, z) - 4), abs(abs(z) - 20)).max() < 1e-5
    starts, ends = np.linalg.norm(shape.vertices[shape.edge_vertices] - shape.edge_middles[:, None], axis=2).T
    assert starts == approx(ends, 0.01)


def test_a_thread_has_the_pitch_and_the_flanks_of_the_standard():
    for solid, play in ((threaded_rod(10, 1.5, 3, 0), 0), (threaded_nut(10, 1.5, 16, 3, 0.1), 0.1)):
        shape = shape_of(solid)
        assert_sound(shape, 2e-7)
        own = shape.face_spline[shape.triangle_face]
        middles = (s.evaluate(shape.corner_uv[own == n].mean(axis=1))[0] for n, s in enumerate(shape.splines))
        x, y, z = 1000 * np.concatenate(list(middles)).T
        from_crest = abs((z - 1.5 * np.arctan2(y, x) / math.tau + 0.75) % 1.5 - 0.75)
        assert np.hypot(x, y) == approx(5 + play - np.maximum(from_crest - 1.5 / 16, 0) * 3**0.5, abs=1e-3)


def test_a_bevel_gear_keeps_its_volume():
    shape = shape_of(gear := bevel_gear(12, 18, 2, 0.1))
    assert_sound(shape)
    base = max((face for face in gear.Faces if len(face.Edges) > 4), key=lambda face: face.Area)
    assert volume(shape) == approx(base.Area * base.CenterOfMass.z / 3 * (1 - 0.75**3) * 1e-9, 1e-6)


def test_vertices_of_sloppy_faces_go_to_where_the_faces_meet():
    faces = rod(20, 10).Faces
    sloppy = Part.makeCompound([faces[0], faces[1].translated(V(0.002, 0, 0.003)), faces[2]])
    sloppy.fixTolerance(0.005)
    shape = shape_of(Part.Solid(Part.Shell(sloppy.Faces)))
    assert_sound(shape, 1e-10)
    assert shape.bounds[:, 2] == approx([-0.005, 0.005003], abs=1e-10)


def test_the_mesh_of_a_thin_wall_does_not_cross_itself():
    bore = rod(39.9, 20).rotated(V(), V(0, 0, 1), 7)
    shape = shape_of(rod(40, 10).fuse(block(40, 200, 10).translated(V(35, 0, 0))).cut(bore).Solids[0])
    assert not Mesh.Mesh(
        (1000 * shape.vertices[shape.triangles]).reshape(-1, 3).tolist()
    ).hasSelfIntersections()


def test_the_display_and_the_shape_do_not_affect_each_other():
    solid = cup()
    bare = solid.BoundBox.DiagonalLength  # a mesh changes the box
    first = shape_of(solid)
    assert solid.BoundBox.DiagonalLength == bare
    shown, text = len(solid.tessellate(0.001)[1]), solid.exportBrepToString()
    assert shape_of(solid) == first
    assert (solid.exportBrepToString(), len(solid.tessellate(1e9)[1])) == (text, shown)


@pytest.mark.parametrize("make", [rounded_box, lambda: cup().toNurbs(), oval, egg])
def test_a_solid_is_the_same_after_saving(make):
    solid, saved = placed(make()), Part.Shape()
    saved.importBrepFromString(solid.exportBrepToString())
    assert are_same_solid(shape_of(solid), shape_of(saved.Solids[0]))


@pytest.mark.parametrize("name", ["fillets", "torus", "tee"])
def test_a_solid_from_step_has_its_surfaces_and_its_volume(name, tmp_path):
    make, kinds, expected = ANALYTIC[name]
    placed(make()).exportStep(path := str(tmp_path / "part.step"))
    shape = shape_of(Part.read(path).Solids[0])
    assert_sound(shape, 1e-9)
    assert kinds in (None, np.bincount(shape.face_kind, minlength=4).tolist())
    assert volume(shape) == approx(expected * 1e-9, 1e-5)


def test_links_share_a_shape_until_it_is_edited(rig):
    part = rig.part("rod", rod(10, 20))
    ((shape, _),), ((linked, _),) = shapes_of(part), shapes_of(link_to(part, placement=ASKEW))
    assert linked is shape
    part.Placement = ASKEW
    assert shapes_of(part)[0][0] is shape
    part.Shape = rod(10, 40)
    assert volume(shapes_of(part)[0][0]) == approx(2 * volume(shape))


@pytest.mark.parametrize("scale", [(2, 2, 2), (-1, 1, 1), (-1, -1, -1), (1, 1, 3), (1, 2, -3)])
@pytest.mark.parametrize("as_mesh", [False, True])
def test_a_scaled_link(rig, scale, as_mesh):
    solid = Part.makeBox(2, 4, 6) if as_mesh else Part.makeCylinder(5, 6, V(1, 2, 0))
    part = rig.part("part", solid)
    if as_mesh:
        part = rig.document.addObject("Mesh::Feature", "mesh")
        part.Mesh = Mesh.Mesh(solid.tessellate(1))
    (link := link_to(part, placement=at((10, 0, 0)))).ScaleVector = V(*scale)
    ((shape, frame),) = shapes_of(container(rig.document, "holder", link))
    assert_sound(shape, 1e-9)
    body = mbd.Solid("part", shape=shape, placement=mbd.Move.from_transform(frame)).as_body(1e9)
    assert body.mass == approx(abs(math.prod(scale)) * solid.Volume, 1e-5)
    assert body.com == approx((np.multiply(scale, (1, 2, 3)) + np.array([10, 0, 0])) / 1000, abs=1e-8)


def test_each_solid_and_closed_shell_of_a_compound(rig):
    peg = rod(2, 4)
    whole = Part.makeCompound([peg, peg.translated(V(9, 0, 0)), Part.makeBox(1, 2, 3).Shells[0]])
    shapes, frames = zip(*shapes_of(rig.part("kit", whole)), strict=True)
    assert [1e9 * volume(shape) for shape in shapes] == approx([4 * PI, 4 * PI, 6])
    assert frames[1][0, 3] + shapes[1].bounds[:, 0].mean() == approx(0.009, abs=1e-4)


def test_what_has_no_inside_is_refused_by_name(rig):
    sheet, mesh = rig.part("Sheet", cushion()), rig.document.addObject("Mesh::Feature", "Scan")
    mesh.Mesh = Mesh.Mesh([facet.Points for facet in Mesh.createBox(1, 1, 1).Facets[1:]])
    for part, message in (
        (sheet, "'Sheet' is a surface with no thickness"),
        (mesh, "'Scan': the mesh is open"),
    ):
        with pytest.raises(mbd.InputError, match=message):
            shapes_of(part)
        assert len(shapes_of(part, allow_open=True)) == 1
    assert shapes_of(rig.document.addObject("PartDesign::Plane", "Datum")) == []


def test_a_cancelled_conversion_leaves_nothing_behind(rig):
    def cancel():
        raise mbd.Cancelled("Stop.")

    part = rig.part("cup", cup())
    with pytest.raises(mbd.Cancelled):
        shapes_of(part, check_in=cancel)
    assert len(shapes_of(part)) == 1


@pytest.mark.parametrize("bore", [4, 10, 20])
@pytest.mark.parametrize("faces", [(0,), (3,), (0, 1, 2, 3)])
def test_a_wheel_with_spline_faces_is_balanced(bore, faces):
    moments = Region(with_spline_faces(rod(200, 20).cut(rod(bore, 30)), *faces)).moments
    assert moments[3, 3] == approx(5e-9 * PI * (200**2 - bore**2), 1e-5)
    assert moments[3, :3] / moments[3, 3] == approx((0, 0, 0), abs=1e-8)
