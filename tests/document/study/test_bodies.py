"""What a study says about parts."""

import numpy as np
import pytest
from document.documents import ARM_MASS, App, close, mentions, rig

from freecad_mbd.document.study import add, create_study, merge_parts, set_body, set_study
from freecad_mbd.document.study.study_reader import load_document, read_study
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import FRONT, Builder, box, turned
from freecad_mbd.model import Force, Probe, Revolute, SpringDamper


def box_inertia(mass, x, y, z):
    return mass / 12 * np.diag([y * y + z * z, x * x + z * z, x * x + y * y])


@pytest.mark.parametrize(
    ("settings", "mass"),
    [({}, ARM_MASS), ({"mass": 5}, 5), ({"density": 2700}, ARM_MASS * 2700 / 7850), ({"massless": True}, 0)],
)
def test_inertia_goes_with_the_mass(settings, mass):
    made = rig()
    set_body(made.study, made.arm, **settings)
    model = load_document(made.study)
    assert model.body("Arm").mass == pytest.approx(mass)
    close(model.body("Arm").com, (0.1, 0, 0))
    close(model.body("Arm").inertia, box_inertia(mass, 0.2, 0.02, 0.01))
    assert mentions(model.warnings, "density", "'Arm'") == (not settings)


def test_the_default_density_yields_to_a_material_and_a_parts_own_does_not():
    import Materials

    made = rig()
    made.arm.ShapeMaterial = Materials.MaterialManager().getMaterial("90bbd8ef-8623-4d78-b3bf-e0bdb9b74dd3")
    steel = made.arm.ShapeMaterial.getPhysicalValue("Density").getValueAs("kg/m^3").Value
    set_study(made.study, density=1000)
    model = load_document(made.study)
    assert model.body("Arm").mass == pytest.approx(steel * 4e-5)
    assert model.body("Block").mass == pytest.approx(0.008)
    set_body(made.study, made.arm, density=500)
    assert load_document(made.study).body("Arm").mass == pytest.approx(0.02)


def test_centres_tensors_points_and_axes_follow_a_part_that_is_re_posed():
    made = rig()
    set_body(made.study, made.arm, com=(0.15, 0, 0), inertia=np.diag([1.0, 2.0, 2.5]))
    add(made.study, Force("Push", body="Arm", point=(0.2, 0, 0), vector=(0, 0, -3)))
    add(made.study, SpringDamper("Spring", bodies=("ground", "Arm"), points=[(0, 0, 1), (0.1, 0, 0)]))
    add(made.study, Revolute("Spin", bodies=("Arm", "Cube"), point=(0.2, 0, 0), axis=(1, 0, 0)))
    add(made.study, Force("Jet", body="Arm", point=(0.2, 0, 0), vector=(0, 0, -3), follows=True))
    turn = turned((0, 0, 0), FRONT, 90)
    for part in (made.arm, made.cube):
        part.Placement = turn * part.Placement
    model = load_document(made.study)
    push, spring, jet = model.forces
    close(model.body("Arm").com, (0, 0, 0.15))
    close(model.body("Arm").inertia, np.diag([2.5, 2, 1]))
    close([push.point, push.vector], [(0, 0, 0.2), (0, 0, -3)])
    close(jet.vector, (3, 0, 0))
    close(spring.points, [(0, 0, 1), (0, 0, 0.1)])
    close([model.joint("Spin").point, model.joint("Spin").axis], [(0, 0, 0.2), (0, 0, 1)])


def test_points_follow_the_assembly_and_the_move_that_closes_a_joint():
    made = rig()
    add(made.study, Probe("Tip", body="Arm", point=(0.2, 0, 0)))
    set_body(made.study, made.arm, com=(0.15, 0, 0))
    made.arm.Placement = turned((0, 0.3, 0), (0, 0, 1), 0.5)
    made.builder.assembly.Placement = turned((0, 0, 1000), (0, 0, 1), 90)
    model = load_document(made.study)
    assert model.body("Arm").closing_move is not None
    close(model.probes[0].point, (0, 0.2, 1), 1e-9)
    close(model.body("Arm").com, (0, 0.15, 1), 1e-9)


def test_parts_can_be_freed_and_grounded():
    made = rig()
    assert mentions(load_document(made.study).warnings, "'Cube'", "no joint")
    set_body(made.study, [made.cube, made.base], support="free")
    set_body(made.study, made.block, support="grounded")
    model = load_document(made.study)
    assert {body.name for body in model.bodies} == {"Base", "Arm", "Cube"}
    assert model.joint("Guide").bodies == ("Base", "ground")
    assert not mentions(model.warnings, "no joint")


def test_merged_parts_are_one_body():
    builder = Builder()
    cubes = [
        builder.part(f"Cube{i}", box((100, 100, 100)), turned((200 * i, 0, 0), FRONT, 0)) for i in (0, 1)
    ]
    base = builder.part("Base", box((10, 10, 10)), grounded=True)
    builder.joint("Revolute", "Hinge", base, cubes[1], (200, 0, 0))
    builder.joint("Ball", "Inner", *cubes)
    study = create_study(builder.finish())
    set_body(study, cubes, mass=1)
    merge_parts(study, "Pair", ["Cube1", "Cube0"], mass=None, density=1000)
    add(study, Probe("Middle", body="Pair", point=(0.1, 0, 0)))
    reading = read_study(study)
    (body,) = reading.model.bodies
    assert (body.name, body.mass) == ("Pair", pytest.approx(2))
    close(body.inertia, np.diag([1 / 300, 0.07 / 3, 0.07 / 3]))
    assert [joint.bodies for joint in reading.model.joints] == [("ground", "Pair")]
    assert {member.obj for member in reading.members["Pair"]} == set(cubes)
    assert reading.model.probes[0].body == "Pair"
    assert mentions(reading.model.warnings, "'Inner'", "merged")
    set_body(study, "Pair", density=None, mass=6)
    close(load_document(study).body("Pair").inertia, np.diag([0.01, 0.07, 0.07]))


@pytest.mark.parametrize(
    ("whole", "single", "mass"),
    [
        ({}, {}, 7.85 * 1.3),
        ({"density": 1000}, {}, 1.3),
        ({}, {"density": 1000}, 7.85 * 0.8 + 0.5),
        ({}, {"mass": 2}, 9.85),
    ],
)
def test_merged_parts_count_what_they_share_once(whole, single, mass):
    builder = Builder()
    builder.part("Bar", box((100, 100, 100)), turned((5, 6, 7), (1, 2, 3), 40))
    builder.part("Tip", box((50, 100, 100), (55, 0, 0)), turned((5, 6, 7), (1, 2, 3), 40))
    study = create_study(builder.finish())
    set_body(study, "Tip", **single)
    merge_parts(study, "Pair", ["Bar", "Tip"], support="free", **whole)
    assert load_document(study).body("Pair").mass == pytest.approx(mass)


def test_a_part_cannot_be_merged_twice_nor_take_anothers_name():
    made = rig()
    first = merge_parts(made.study, "Block", [made.arm, made.cube])
    with pytest.raises(InputError, match="'Block' has a name that is taken"):
        load_document(made.study)
    first.Label = "Arm"
    assert load_document(made.study).body("Arm").mass == pytest.approx(ARM_MASS + 7.85)
    merge_parts(made.study, "Other", [made.block, made.cube])
    with pytest.raises(InputError, match="'Arm' and 'Other' of the study both merge 'Cube'"):
        load_document(made.study)


def test_settings_for_fewer_parts_win_and_equals_must_agree():
    made = rig()
    set_body(made.study, made.arm, mass=5)
    set_body(made.study, [made.arm, made.block], massless=True, velocity=(1, 0, 0))
    model = load_document(made.study)
    assert (model.body("Arm").mass, model.body("Arm").velocity, model.body("Block").mass) == (5, (1, 0, 0), 0)
    close(model.body("Arm").inertia, box_inertia(5, 0.2, 0.02, 0.01))
    set_body(made.study, [made.block, made.cube], mass=2)
    with pytest.raises(InputError, match="both set the mass of 'Block'"):
        load_document(made.study)


@pytest.mark.parametrize("contained", [False, True])
def test_plain_parts_need_no_assembly(contained):
    document = App.newDocument()
    post, bar = (document.addObject("Part::Box", name) for name in ("Post", "Bar"))
    bar.Length, bar.Placement = 100, turned((10, 0, 0), FRONT, 0)
    if contained:  # as in an import from STEP
        container = document.addObject("App::Part", "Imported")
        container.addObjects([post, bar])
        container.Placement = turned((0, 0, 500), FRONT, 0)
    document.recompute()
    height = 0.5 * contained
    study = create_study(document)
    set_body(study, post, support="grounded")
    add(study, Revolute("Hinge", bodies=("Post", "Bar"), point=(0.01, 0, height), axis=(0, 1, 0)))
    model = load_document(document)
    assert [joint.bodies for joint in model.joints] == [("ground", "Bar")]
    close(
        [model.joint("Hinge").point, model.body("Bar").com],
        [(0.01, 0, height), (0.06, 0.005, height + 0.005)],
    )
    assert not model.faults
    assert not mentions(model.warnings, "define the joints")
