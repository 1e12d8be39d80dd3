"""Mass properties against closed forms."""

import FreeCAD as App
import Materials
import Mesh
import numpy as np
import Part
import pytest
from document.readers.rigs import (
    ASKEW,
    ELSEWHERE,
    at,
    bodies,
    container,
    cube,
    in_metres,
    link_to,
    set_density,
    warning,
)
from pytest import approx

from freecad_mbd.document.mass_properties import part_mass, regions
from freecad_mbd.errors import InputError


def assert_block(body, sides, density, placement):
    """The body is a block with these sides in mm, whose corner is at `placement`."""
    squares = (np.array(sides) / 1000) ** 2
    expected = density * np.prod(sides) * 1e-9
    turn = np.array(placement.toMatrix().A).reshape(4, 4)[:3, :3]
    inertia = turn @ np.diag(expected * (squares.sum() - squares) / 12) @ turn.T
    assert body.mass == approx(expected)
    assert body.com == approx(in_metres(placement.multVec(App.Vector(*sides) / 2)))
    assert np.array(body.inertia) == approx(inertia, abs=1e-6 * inertia.max())


@pytest.mark.parametrize("inside_out", [False, True])
def test_block_in_any_pose(rig, inside_out):
    shape = Part.makeBox(10, 20, 70)
    set_density(rig.part("block", shape.reversed() if inside_out else shape, ASKEW), 2700)
    rig.assembly.Placement = ELSEWHERE
    description = rig.read()
    assert_block(bodies(description)["block"], (10, 20, 70), 2700, ELSEWHERE * ASKEW)
    assert not description.warnings


def test_stretched_link(rig):
    rig.add(link_to(cube(rig.document, density=1000), placement=ASKEW)).ScaleVector = App.Vector(1, 2, 7)
    assert_block(bodies(rig.read())["Link"], (10, 20, 70), 1000, ASKEW)


def test_element_of_a_scaled_array(rig):
    array = rig.add(link_to(cube(rig.document, density=1000), placement=ASKEW))
    array.ElementCount, array.Scale = 1, 2
    rig.document.recompute()
    (body,) = bodies(rig.read()).values()
    assert_block(body, (20, 20, 20), 1000, ASKEW)


def test_uniform_density_replaces_the_materials(rig):
    part = container(
        rig.document, "both", cube(rig.document, density=1000), cube(rig.document, placement=at((10, 0, 0)))
    )
    matter = part_mass.MassCalculator(3000, uniform=True).mass_of(part)
    assert matter.body("both", "", np.eye(4)).mass == approx(6e-3) and not matter.assumed_density


@pytest.mark.parametrize("form", ["solids", "container", "compound"])
def test_two_cubes_in_one_part(rig, form):
    cubes = [cube(rig.document, size=100, placement=at((x, 0, 0)), density=1000) for x in (0, 200)]
    if form == "solids":
        set_density(rig.part("both", Part.makeCompound([obj.Shape for obj in cubes])), 1000)
    elif form == "container":
        rig.add(container(rig.document, "both", *cubes))
        cubes[0].Visibility = False
    else:
        rig.add(rig.document.addObject("Part::Compound", "both")).Links = cubes
    rig.document.recompute()
    ((_, body),) = bodies(rig.read()).items()
    assert body.mass == approx(2)
    assert np.diag(body.inertia) == approx([1 / 300, 0.07 / 3, 0.07 / 3])


@pytest.mark.parametrize("form", ["App::Part", "Part::Compound"])
def test_each_solid_has_its_own_material(rig, form):
    light = cube(rig.document, size=100, density=1000)
    heavy = cube(rig.document, size=100, placement=at((200, 0, 0)), density=3000)
    both = rig.document.addObject(form, "both")
    setattr(both, "Group" if form == "App::Part" else "Links", [light, heavy])
    rig.add(both).Placement = ASKEW
    rig.document.recompute()
    body = bodies(rig.read())["both"]
    assert body.mass == approx(4)
    assert body.com == approx(in_metres(ASKEW.multVec(App.Vector(200, 50, 50))))


def test_cube_its_mirror_and_one_with_no_material(rig):
    steel = rig.add(cube(rig.document, "steel", 100, at((30, 0, 0)), 7850))
    mirror = rig.add(rig.document.addObject("Part::Mirroring", "mirror"))
    mirror.Source, mirror.Normal = steel, App.Vector(1, 0, 0)
    rig.add(cube(rig.document, "bare", 100))
    rig.document.recompute()
    description = rig.read()
    assert [body.mass for body in bodies(description).values()] == approx([7.85] * 3)
    assert_block(bodies(description)["mirror"], (100, 100, 100), 7850, at((-130, 0, 0)))
    (text,) = description.warnings
    assert "7850 kg/m^3: 'bare'." in text


def test_default_density_and_overridden_parts(rig):
    rig.pair()
    rig.part("sheet", Part.makePlane(5, 5))
    description = rig.read(default_density=1200, overridden=["base", "sheet"])
    assert bodies(description)["arm"].mass == approx(1200e-6)
    (text,) = description.warnings
    assert "1200 kg/m^3: 'arm'." in text
    with pytest.raises(InputError, match="density must be positive"):
        rig.read(default_density=float("nan"))


def test_library_materials(rig):
    library = Materials.MaterialManager()
    real, painted = rig.pair()
    real.ShapeMaterial = library.getMaterial("92589471-a6cb-4bbc-b748-d425a17dea7d")  # CalculiX-Steel
    painted.ShapeMaterial = next(m for m in library.Materials.values() if m.Name == "Brass")  # a colour only
    description = rig.read()
    assert bodies(description)["base"].mass == approx(7900e-6)
    assert ": 'arm'." in warning(description, "no density")


def test_operands_of_a_cut_do_not_count(rig):
    stock, tool = cube(rig.document, density=2000), cube(rig.document, size=5)
    cut = rig.document.addObject("Part::Cut", "Cut")
    cut.Base, cut.Tool = stock, tool
    rig.add(container(rig.document, "part", stock, tool, cut))
    rig.document.recompute()
    assert bodies(rig.read())["part"].mass == approx(2000 * 875e-9)


def test_closed_mesh_has_mass_and_an_open_one_is_named(rig):
    points, facets = Part.makeBox(10, 20, 70).tessellate(1)
    for name, kept in (("closed", facets), ("open", facets[1:])):
        obj = rig.add(rig.document.addObject("Mesh::Feature", name))
        obj.Mesh = Mesh.Mesh([[points[index] for index in facet] for facet in kept])
        obj.Placement = ASKEW
    description = rig.read()
    assert_block(bodies(description)["closed"], (10, 20, 70), 7850, ASKEW)
    assert [part.unweighed for part in description.parts] == [(), ("open",)]


def test_shell_and_sketch_are_massless_and_named(rig):
    rig.part("shell", Part.Shell(Part.makeBox(5, 5, 5).Faces[:5]))
    rig.add(rig.document.addObject("Sketcher::SketchObject", "sketch"))
    description = rig.read()
    assert [body.mass for body in bodies(description).values()] == [0, 0]
    assert "'shell' and 'sketch'" in warning(description, "massless")


def test_shape_is_measured_again_only_when_it_changes(rig, monkeypatch):
    measured = []
    measure = regions.central_moments
    monkeypatch.setattr(regions, "central_moments", lambda solid: measured.append(solid) or measure(solid))
    source = cube(rig.document)
    first, _ = (rig.add(link_to(source)) for _ in range(2))
    rig.read()
    first.Placement = source.Placement = ASKEW
    set_density(source, 1000)
    assert_block(bodies(rig.read())["Link"], (10, 10, 10), 1000, ASKEW)
    assert len(measured) == 1
    source.Height = 30
    rig.document.recompute()
    assert_block(bodies(rig.read())["Link"], (10, 10, 30), 1000, ASKEW)
    assert len(measured) == 2
