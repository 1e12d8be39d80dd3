"""Making the parts of a document flexible: settings, seats, the cache, and what is refused."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest
from document.documents import App, by_label, mentions
from document.flexible.flexible_scenes import cantilever, clamped, needs_gmsh, shaft

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, result_is_current, set_body, store_result
from freecad_mbd.document.study.study_reader import read_study
from freecad_mbd.elasticity import gmsh_program, meshing, part_cache
from freecad_mbd.elasticity.mesh_mending import faces_of_surfaces, untangled_nodes
from freecad_mbd.elasticity.simplices import node_samples, tangents
from freecad_mbd.elasticity.surface_patches import surface_of
from freecad_mbd.errors import Cancelled, InputError
from freecad_mbd.examples.building import ORIGIN, Builder, X, Z, box, cylinder, fused, pick
from freecad_mbd.processes import GMSH_VARIABLE


def drawn(study, **options):
    return read_study(study, **options).model.flexible[0]


@pytest.fixture
def no_gmsh(monkeypatch, tmp_path):
    return lambda: monkeypatch.setenv(GMSH_VARIABLE, str(tmp_path / "absent"))


def test_the_settings_are_saved_and_reading_them_needs_no_mesher(reopen, no_gmsh):
    no_gmsh()
    scene = cantilever()
    top = pick(scene.bar, "Face", scene.bar.Placement.inverse().multVec(App.Vector(200, 0, 10)))[1]
    given = {"element_size": 0.02, "modulus": 7e10, "damping": 0.03, "starts": "undeformed", "modes": 3}
    given |= {"poisson": 0.35, "yield_strength": 2e8}
    obj = set_body(scene.study, scene.bar, flexible=True, seats={"Load": top}, **given)
    assert obj.Label == "Flexible: Bar"
    by_label(scene.document, "Load").Label = "Push"
    part = drawn(reopen(scene.document))
    assert part.mesh is None and {key: getattr(part, key) for key in given} == pytest.approx(given)
    assert (part.seats[0].of, part.seats[0].faces) == ("Push", (int(top[4:]),))
    assert part.solid.areas[part.seats[1].faces[0] - 1] == pytest.approx(2e-4)


@pytest.mark.parametrize("seats", [{"Lod": "Face1"}, {"Load": "Face99"}, {"Load": "Edge1"}, 3, {"Load": [1]}])
def test_a_wrong_seat_is_refused_and_nothing_is_written(seats):
    scene = cantilever()
    before = len(scene.document.Objects)
    with pytest.raises(InputError, match="seat"):
        set_body(scene.study, scene.bar, flexible=True, seats=seats)
    assert len(scene.document.Objects) == before


def test_stiffness_and_strength_come_from_the_material_or_else_steel():
    import Materials

    scene = cantilever()
    model = read_study(scene.study, flexible="Bar").model
    assert (model.flexible[0].modulus, model.flexible[0].poisson) == (210e9, 0.3)
    assert mentions(model.warnings, "'Bar'", "steel")
    library = Materials.MaterialManager().Materials.values()
    scene.bar.ShapeMaterial = next(material for material in library if material.Name == "Aluminum-6061-T6")
    part = drawn(scene.study, flexible="Bar")
    assert (part.modulus, part.poisson) == pytest.approx((68.9e9, 0.33), rel=0.01)
    scene.bar.ShapeMaterial = next(material for material in library if material.Name == "Steel-S235JR")
    assert drawn(scene.study, flexible="Bar").yield_strength == pytest.approx(235e6)


@pytest.mark.parametrize("kind", ["Ball", "Revolute", "Cylindrical"])
def test_each_bearing_of_a_shaft_sits_on_the_stretch_in_its_own_bore(kind):
    seats = drawn(shaft(kind, places=(0, 410, 805)), flexible="Shaft").seats
    spots = [(*spot.centre, spot.radius) for seat in seats for spot in seat.spots]
    expected = [(x, 0, 0, math.hypot(0.01, 0.005)) for x in (0.005, 0.405, 0.805)]
    assert np.array(spots) == pytest.approx(np.array(expected), abs=1e-7)


def test_one_joint_in_two_bores_sits_on_both_and_not_between_them():
    (seat,) = drawn(shaft("Revolute", places=(5,), bearings=(5, 405)), flexible="Shaft").seats
    assert sorted(spot.centre[0] for spot in seat.spots) == pytest.approx([0.005, 0.405])


def test_reading_again_measures_nothing_until_a_mate_changes():
    study = shaft()
    first, second = (drawn(study, flexible="Shaft") for _ in range(2))
    assert first.solid is second.solid and first.seats[1] is second.seats[1]
    frame = by_label(study.Document, "Frame")
    frame.Shape = frame.Shape.cut(box((4, 100, 100), (408, 0, 20)))
    assert drawn(study, flexible="Shaft").seats[1].spots[0].centre[0] == pytest.approx(0.403)


def test_a_bearing_that_is_not_drawn_is_one_diameter_long():
    builder = Builder()
    base = builder.part("Base", box((10, 10, 10), (0, 0, -90)), grounded=True)
    builder.joint(
        "Revolute", "Pin", base, builder.part("Rod", cylinder(5, ORIGIN, (300, 0, 0))), (80, 0, 0), X
    )
    ((spot,),) = (seat.spots for seat in drawn(builder.finish(), flexible="Rod").seats)
    assert (*spot.centre, spot.radius) == pytest.approx((0.08, 0, 0, math.hypot(0.005, 0.005)), abs=1e-7)


@pytest.mark.parametrize(("length", "is_guide"), [(30, False), (95, True), (300, True)])
def test_a_slide_travels_over_a_part_unless_that_is_its_carriage(length, is_guide):
    builder = Builder()
    barrel = fused(box((100, 30, 30), (50, 0, 0)), holes=[cylinder(5, ORIGIN, (100, 0, 0))])
    parts = (
        builder.part("Barrel", barrel, grounded=True),
        builder.part("Rod", cylinder(5, ORIGIN, (length, 0, 0))),
    )
    builder.joint("Slider", "Slide", *parts, (10, 0, 0), X)
    assert drawn(builder.finish(), flexible="Rod").seats[0].is_guide == is_guide


def test_the_bolts_of_a_flange_share_its_seat():
    builder, turns = Builder(), np.arange(18) * math.tau / 18
    places = [(40 * math.cos(turn), 40 * math.sin(turn)) for turn in turns]
    shanks = [cylinder(3, (x, y, -10), (x, y, 8)) for x, y in places]
    base = builder.part("Base", fused(box((120, 120, 10), (0, 0, -5)), holes=shanks), grounded=True)
    post = fused(cylinder(50, ORIGIN, (0, 0, 8)), cylinder(10, ORIGIN, (0, 0, 200)), holes=shanks)
    builder.joint("Fixed", "Flange", base, post := builder.part("Post", post))
    for shank, (x, y) in zip(shanks, places, strict=True):
        builder.joint("Fixed", "Bolt", post, builder.part("Bolt", shank), (x, y, 8), Z)
    seats = drawn(builder.finish(), flexible="Post").seats
    assert len(seats) == 19 and len({(seat.faces, seat.spots) for seat in seats}) == 1


def test_solids_that_touch_are_one_part_and_loose_ones_are_refused():
    import Part

    def halves(gap):
        return Part.makeCompound([box((100, 10, 10), (x, 0, 0)) for x in (50, 150 + gap)])

    assert drawn(clamped(halves(0)).study, flexible="Bar").solid.volume == pytest.approx(2e-5)
    scene = clamped(halves(5))
    with pytest.raises(InputError, match="'Bar' is 2 solids that do not touch"):
        mbd.load(scene.study, flexible="Bar")
    set_body(scene.study, scene.bar, flexible=True)
    assert mentions(mbd.load(scene.study).faults, "'Bar' cannot be flexible")


@needs_gmsh
@pytest.mark.slow
def test_the_command_line_makes_a_part_flexible(tmp_path):
    from freecad_mbd.cli import main

    cantilever().document.saveAs(file := str(tmp_path / "bar.FCStd"))
    assert main(["run", file, "--flexible", "Bar", "--out", str(tmp_path / "bar.csv")]) == 0
    heading, *_, last = (line.split(",") for line in (tmp_path / "bar.csv").read_text().splitlines())
    (tip,) = (value for name, value in zip(heading, last, strict=True) if name.startswith("Tip.y"))
    assert float(tip) == pytest.approx(6.095e-3, rel=5e-3)


def test_a_part_that_stands_still_is_not_made_flexible():
    scene = cantilever()
    with pytest.raises(InputError, match=r"'Wall' stands still.*fixed joint"):
        mbd.load(scene.study, flexible="Wall")
    set_body(scene.study, scene.wall, flexible=True)
    model = mbd.load(scene.study)
    assert not model.flexible and mentions(model.warnings, "'Wall' stands still", "left rigid")


def test_a_missing_gmsh_and_a_model_file_without_a_mesh_are_explained(no_gmsh, tmp_path):
    no_gmsh()
    study = cantilever().study
    with pytest.raises(InputError, match=r"'Bar'.*gmsh, which is not at.*preferences"):
        mbd.load(study, flexible="Bar")
    mbd.save(mbd.load(study), tmp_path / "rigid.json")
    with pytest.raises(InputError, match=r"'Bar' cannot be made flexible.*no solid"):
        mbd.load(tmp_path / "rigid.json", flexible="Bar")


def test_too_fine_a_mesh_and_a_contact_that_travels_are_refused_before_meshing(no_gmsh):
    no_gmsh()
    scene = cantilever()
    set_body(scene.study, scene.bar, flexible=True, element_size=2e-4)
    with pytest.raises(InputError, match=r"'Bar'.*0.2 mm.*limit is 120,000.*larger"):
        mbd.load(scene.study)
    add(
        scene.study,
        mbd.PointPlane("Rub", body="Wall", other="Bar", point=ORIGIN, plane_point=ORIGIN, plane_normal=Z),
    )
    with pytest.raises(InputError, match="'Rub' travels over it"):
        mbd.load(scene.study)


@needs_gmsh
def test_cancelling_ends_gmsh(monkeypatch):
    started, start = [], gmsh_program.start_program
    monkeypatch.setattr(gmsh_program, "start_program", lambda *a: started.append(start(*a)) or started[-1])
    with pytest.raises(Cancelled):
        mbd.load(shaft(), flexible="Shaft", progress=lambda share, text: text == "Meshing 'Shaft'")
    assert len(started) == 1 and started[0].returncode


@needs_gmsh
def test_a_part_is_made_once_until_its_shape_changes(reopen, no_gmsh, cache_folder, monkeypatch):
    scene = cantilever()
    set_body(scene.study, scene.bar, flexible=True, element_size=0.03)
    first = mbd.load(scene.study).flexible[0]
    part_cache._recent.clear()
    document = reopen(scene.document)
    no_gmsh()
    times = {file: file.stat().st_ino for file in cache_folder.glob("*.npz")}
    assert mbd.load(document).flexible[0].reduction == first.reduction
    assert times == {file: file.stat().st_ino for file in cache_folder.glob("*.npz")} and len(times) == 2
    bar = by_label(document, "Bar")
    bar.Shape = bar.Shape.cut(cylinder(2, (50, 0, -20), (50, 0, 20)))
    with pytest.raises(InputError, match="gmsh"):
        mbd.load(document)


def test_a_process_waits_for_another_that_makes_the_same_part(cache_folder):
    from flexible_cases import box_mesh

    def make():
        with pytest.raises(Cancelled):
            part_cache.cached(mbd.VolumeMesh, 0, pytest.fail, check_in=cancel)
        return box_mesh(cells=(2, 1, 1))

    def cancel():
        raise Cancelled("")

    assert part_cache.cached(mbd.VolumeMesh, 0, make) == box_mesh(cells=(2, 1, 1))


def test_the_cache_is_bounded_and_outlives_damage(cache_folder, monkeypatch):
    from flexible_cases import box_mesh

    mesh = box_mesh(cells=(2, 1, 1))
    part_cache.cached(mbd.VolumeMesh, 0, lambda: mesh)
    (file,) = cache_folder.glob("*.npz")
    monkeypatch.setattr(part_cache, "MOST_BYTES", 2.5 * file.stat().st_size)
    file.write_bytes(file.read_bytes()[:500])
    part_cache._recent.clear()
    assert all(part_cache.cached(mbd.VolumeMesh, key, lambda: mesh) is mesh for key in range(5))
    assert len(list(cache_folder.glob("*.npz"))) == 2


@needs_gmsh
def test_faces_are_known_by_their_geometry_and_tangled_elements_are_mended():
    tube = fused(cylinder(10, ORIGIN, (30, 0, 0)), holes=[cylinder(8.5, ORIGIN, (30, 0, 0))])
    solid = drawn(clamped(tube).study, flexible="Bar").solid
    found = gmsh_program.run_gmsh(solid, gmsh_program.Sizes(0.009, 0.004, 7, {}), 10**5, True, lambda: None)
    faces, shuffled = (
        faces_of_surfaces(found._replace(surfaces=s), solid) for s in (found.surfaces, 9 - found.surfaces)
    )
    assert shuffled == {9 - tag: face for tag, face in faces.items()}

    def least(nodes):
        return np.linalg.det(tangents(nodes[found.tetrahedra], node_samples(3))).min()

    nodes, (corner, *_, middle) = found.nodes.copy(), found.tetrahedra[0, :5]
    nodes[middle] += 0.8 * (nodes[corner] - nodes[middle])  # beyond the quarter point of its edge
    assert least(nodes) < 0 < least(untangled_nodes(found._replace(nodes=nodes)))


@needs_gmsh
def test_a_mesh_is_made_coarser_by_itself_and_says_where_that_matters(monkeypatch):
    holes = [cylinder(2, (x, 0, -9), (x, 0, 9)) for x in range(20, 100, 20)]
    solid = drawn(clamped(fused(box((100, 20, 6), (50, 0, 0)), holes=holes)).study, flexible="Bar").solid
    monkeypatch.setattr(meshing, "WANTED_UNKNOWNS", 9000)
    mesh = meshing.mesh_of(solid, None, lambda: None)
    areas = np.bincount(mesh.triangle_face - 1, surface_of(mesh).areas.sum(axis=1))
    assert mesh.nodes.size <= 9000 and areas == pytest.approx(solid.areas, rel=0.01)
    assert mentions(meshing.mesh_warnings(solid, mesh), "coarse in the holes")


@needs_gmsh
@pytest.mark.slow
def test_a_thin_sheet_bends_as_a_plate():
    """Between a beam's deflection and that of a plate in plane strain, which is 0.91 of it."""
    scene = clamped(box((200, 0.5, 20), (100, 0, 0)), (0, 0.05, 0), (0.2, 0, 0))
    result = mbd.simulate(mbd.load(scene.study, flexible="Bar"))
    beam = 0.05 * 0.2**3 / (3 * 210e9 * 0.02 * 0.0005**3 / 12)
    assert 0.97 < result["Bar.deflection"][-1] / beam < 1.005


@needs_gmsh
@pytest.mark.slow
def test_a_tube_with_a_thin_wall_bends_as_a_beam_that_also_shears():
    tube = fused(cylinder(10, ORIGIN, (100, 0, 0)), holes=[cylinder(9.6, ORIGIN, (100, 0, 0))])
    scene = clamped(tube, (0, 10, 0), (0.1, 0, 0))
    add(scene.study, mbd.Probe("Tip", body="Bar", point=(0.1, 0, 0.01)))
    result = mbd.simulate(mbd.load(scene.study, flexible="Bar"))
    area, second_moment = math.pi * (0.01**2 - 0.0096**2), math.pi * (0.01**4 - 0.0096**4) / 4
    expected = 10 * 0.1**3 / (3 * 210e9 * second_moment) + 10 * 0.1 / (0.53 * area * 210e9 / 2.6)
    assert result["Tip.y"][-1] == pytest.approx(expected, rel=0.02)


@needs_gmsh
@pytest.mark.slow
def test_a_stored_result_is_current_until_the_shape_changes(reopen):
    scene = cantilever()
    set_body(scene.study, scene.bar, flexible=True, element_size=0.03)
    store_result(scene.study, mbd.simulate(mbd.load(scene.study)))
    assert len(scene.study.ResultModel) < 20_000
    document = reopen(scene.document)
    study = by_label(document, "Study")
    assert result_is_current(study)
    set_body(study, "Bar", element_size=0.025)
    assert not result_is_current(study)


@needs_gmsh
@pytest.mark.slow
def test_fem_loads_and_the_clash_check_take_the_stored_reduction(no_gmsh, cache_folder):
    scene = cantilever()
    set_body(scene.study, scene.bar, flexible=True, element_size=0.03)
    store_result(scene.study, mbd.simulate(mbd.load(scene.study)))
    no_gmsh()
    part_cache._recent.clear()
    for file in cache_folder.rglob("*.npz"):
        file.unlink()
    assert mbd.fem_analysis(scene.study, "Bar", time=0.0123).time == pytest.approx(0.0123)
    report = mbd.clashes(scene.study)
    assert not report.clashes and mentions(report.warnings, "checked undeformed")


@needs_gmsh
@pytest.mark.slow
def test_a_saved_model_runs_without_freecad_and_gmsh(tmp_path, no_gmsh):
    document = cantilever().document
    document.saveAs(str(tmp_path / "bar.FCStd"))
    mbd.save(mbd.load(tmp_path / "bar.FCStd", flexible="Bar"), tmp_path / "bar.json")
    no_gmsh()
    program = (
        "import sys, freecad_mbd as mbd; model = mbd.load(sys.argv[1], flexible='Bar'); "
        "print(mbd.simulate(model)['Tip.y'][-1]); "
        "assert not {'FreeCAD', 'freecad_mbd.elasticity.reduction'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "bar.json"], capture_output=True, text=True
    )
    assert not done.returncode, done.stderr
    assert json.loads(done.stdout) == pytest.approx(6.095e-3, rel=5e-3)


@needs_gmsh
@pytest.mark.slow
def test_a_sweep_of_a_dimension_meshes_each_shape():
    builder = Builder()
    wall = builder.part("Wall", box((20, 80, 80), (-10, 0, 0)), grounded=True)
    bar = builder.assembly.newObject("Part::Box", "Bar")
    bar.Length, bar.Width, bar.Height = 400, 20, 10
    builder.joint("Fixed", "Clamp", wall, bar)
    study = create_study(builder.finish(), analysis="static")
    set_body(study, bar, flexible=True, element_size=0.02)
    found = mbd.sweep(study, {"Bar.Height": [0.01, 0.02]}, "max(Bar.deflection)", workers=2)
    sags = [1.5 * 7850 * 9.81 * 0.4**4 / (210e9 * height**2) for height in (0.01, 0.02)]
    assert list(found["max(Bar.deflection)"]) == pytest.approx(sags, rel=0.01)
