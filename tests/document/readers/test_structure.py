"""Which objects are the moving parts, and where their joints are, however the document is arranged."""

import FreeCAD as App
import numpy as np
import Part
import pytest
from document.readers.rigs import (
    ASKEW,
    ELSEWHERE,
    VERSION,
    Rig,
    X,
    at,
    bodies,
    container,
    copy_in,
    cube,
    gap,
    grounded,
    in_metres,
    link_to,
    since,
    snapshot,
    switch_off,
    warning,
)
from pytest import approx

from freecad_mbd import load
from freecad_mbd.document.internal_units import frame_of
from freecad_mbd.document.readers import (
    choose_assembly,
    find_assemblies,
    locate_part,
    part_objects,
    read_assembly,
)
from freecad_mbd.document.session import opened
from freecad_mbd.document.study import create_study, set_body
from freecad_mbd.errors import InputError
from freecad_mbd.model.parameters import GROUND
from freecad_mbd.spatial.transforms import transform_points

INNER = at((5, -8, 2), (0, 1, 1), 70)
CUBE = 7850e-6  # kg


# Each makes a part that shows one 10 mm cube, and gives the part, the path to the cube and its transform.
def plain(rig):
    return rig.add(cube(rig.document, placement=ASKEW)), "", ASKEW.toMatrix()


def linked(rig):
    return rig.add(link_to(cube(rig.document, placement=INNER), placement=ASKEW)), "", ASKEW.toMatrix()


def link_of_link(rig):
    source = link_to(cube(rig.document, placement=INNER), placement=ELSEWHERE)
    return rig.add(link_to(source, placement=ASKEW)), "", ASKEW.toMatrix()


def link_with_transform(rig):
    link = rig.add(link_to(cube(rig.document, placement=INNER)))
    link.LinkTransform = True
    link.Placement = ASKEW
    return link, "", (ASKEW * INNER).toMatrix()


def scaled(rig, scale=(2, 3, 0.5), make=linked):
    link, path, _ = make(rig)
    link.ScaleVector = App.Vector(*scale)
    stretch = App.Matrix()
    stretch.scale(App.Vector(*scale))
    return link, path, ASKEW.toMatrix() * stretch * (INNER.toMatrix() if path else App.Matrix())


def mirrored(rig):
    return scaled(rig, (-1, 1, 1))


def nested_containers(rig):
    inner = container(rig.document, "Inner", cube(rig.document, placement=INNER), placement=ELSEWHERE)
    outer = rig.add(container(rig.document, "Outer", inner, placement=ASKEW))
    return outer, "Inner.Cube.", (ASKEW * ELSEWHERE * INNER).toMatrix()


def linked_container(rig):
    source = container(rig.document, "Source", cube(rig.document, placement=INNER), placement=ELSEWHERE)
    return rig.add(link_to(source, placement=ASKEW)), "Cube.", (ASKEW * INNER).toMatrix()


def mirrored_container(rig):
    return scaled(rig, (-2, -2, -2), linked_container)


def body(rig):
    obj = rig.add(rig.document.addObject("PartDesign::Body", "Body"))
    obj.newObject("PartDesign::AdditiveBox", "Block").Placement = INNER
    obj.Placement = ASKEW
    return obj, "Block.", (ASKEW * INNER).toMatrix()


def in_folder(rig):
    part, path, matrix = plain(rig)
    rig.assembly.newObject("App::DocumentObjectGroup", "Folder").addObject(part)
    return part, path, matrix


def array_element(rig):
    array = rig.add(link_to(cube(rig.document, placement=INNER), "Array"))
    array.ElementCount = 2
    array.Placement = ELSEWHERE
    array.ElementList[1].Placement = ASKEW
    return array.ElementList[1], "", (ELSEWHERE * ASKEW).toMatrix()


def rigid_sub_assembly(rig):
    source = Rig(rig.document, "Source")
    source.add(cube(rig.document, placement=INNER))
    sub = rig.sub_assembly(source, placement=ASKEW)
    return sub, f"{copy_in(sub, 'Cube').Name}.", (ASKEW * INNER).toMatrix()


def flexible_sub_assembly(rig):
    source = Rig(rig.document, "Source")
    source.add(cube(rig.document, placement=INNER))
    sub = rig.sub_assembly(source, placement=ASKEW, rigid=False)
    return copy_in(sub, "Cube"), "", (ASKEW * INNER).toMatrix()


@pytest.mark.parametrize(
    "make",
    [
        plain,
        linked,
        link_of_link,
        link_with_transform,
        scaled,
        mirrored,
        nested_containers,
        linked_container,
        mirrored_container,
        body,
        in_folder,
        array_element,
        rigid_sub_assembly,
        flexible_sub_assembly,
    ],
)
def test_joint_and_mass_are_where_the_part_is_seen(rig, make):
    part, path, matrix = make(rig)
    rig.picked("Ball", (rig.part("base"), "Vertex1"), (part, f"{path}Vertex7"))
    moved = at((100, 200, -50), (1, 1, 0), 25)
    rig.assembly.Placement = moved
    world = moved.toMatrix() * matrix
    description = rig.read()
    found = bodies(description)[part.Name]
    (constraint,) = description.constraints
    assert constraint.parts[1] == found.name
    frame = constraint.frames[1]
    assert frame[:3, 3] == approx(in_metres(world.multVec(App.Vector(10, 10, 10))))
    assert frame[:3, :3] @ frame[:3, :3].T == approx(np.eye(3)) and np.linalg.det(frame) == approx(1)
    assert found.com == approx(in_metres(world.multVec(App.Vector(5, 5, 5))))
    assert found.mass == approx(CUBE * abs(matrix.determinant()))
    assert locate_part(rig.assembly, part, f"{path}Face1") == part.Name
    member = part_objects(rig.document, rig.assembly)[part.Name]
    assert member.obj == part
    assert member.parent @ frame_of(part.Placement) == approx(member.frame)
    model = load(rig.assembly, collide="all")
    (solid,) = model.solids_on(found.name)
    corners = transform_points(solid.placement.transform, solid.shape.vertices)
    assert corners.mean(0) == approx(model.body(found.name).com)
    assert np.linalg.norm(corners - model.joints[0].point, axis=1).min() < 1e-9
    assert solid.joints == (model.joints[0].name,)


def test_picks_are_located_from_any_root(rig):
    outer, path, _ = nested_containers(rig)
    wrapper = container(rig.document, "Wrapper", rig.assembly)
    for obj, subname in [
        (wrapper, f"Assembly.Outer.{path}Edge1"),
        (rig.assembly, f"Outer.{path}"),
        (rig.document.Cube, "Face2"),
        (outer, ""),
    ]:
        assert locate_part(rig.assembly, obj, subname) == "Outer"
    assert locate_part(rig.assembly, rig.assembly.Origin.OriginFeatures[0]) == GROUND
    with pytest.raises(InputError, match="'Stray', which is not in 'Assembly'"):
        locate_part(rig.assembly, cube(rig.document, "Stray"))


def test_only_finished_members_are_parts(rig):
    document = rig.document
    rig.add(link_to(cube(document, "Source"), "Used"))
    cut = rig.add(document.addObject("Part::Cut", "Cut"))
    cut.Base, cut.Tool = rig.add(cube(document, "Stock")), rig.add(cube(document, "Tool", 5))
    rig.add(link_to(document.addObject("Spreadsheet::Sheet", "Sheet"), "Sizes"))
    document.recompute()
    assert set(bodies(rig.read())) == {"Used", "Cut"}


def test_array_elements_move_apart_and_a_collapsed_array_is_refused(rig):
    array = rig.add(link_to(cube(rig.document), "Array"))
    array.ElementCount = 3
    base = rig.part("base")
    assert len(rig.read().parts) == 4
    array.ShowElement = False
    array.PlacementList = [at(), at((20, 0, 0)), at((70, 0, 0))]
    joint = rig.placed("Fixed", base, array)
    joint.Proxy = None
    joint.Reference2 = (rig.assembly, ["Array.1.Face1"] * 2)
    description = rig.read()
    assert "Show Element" in description.broken["Joint"]
    assert bodies(description)["Array"].mass == approx(3 * CUBE)
    assert bodies(description)["Array"].com == approx((0.035, 0.005, 0.005))


def test_names_are_unique_and_none_is_the_ground(rig):
    settings = App.ParamGet("User parameter:BaseApp/Preferences/Document")
    allowed = settings.GetBool("DuplicateLabels", False)
    settings.SetBool("DuplicateLabels", True)
    try:
        parts = [rig.part(name) for name in ("ground", "a", "b", "c")]
        joints = [rig.placed("Ball", parts[0], part) for part in parts[1:]]
        for obj in (*parts[1:3], *joints):
            obj.Label = "rod"
        parts[3].Label = "ground"
    finally:
        settings.SetBool("DuplicateLabels", allowed)
    description = rig.read()
    for names in ({b.name for b in bodies(description).values()}, set(bodies(description))):
        assert len(names) == 4 and GROUND not in names
    assert len({constraint.name for constraint in description.constraints}) == 3
    assert all(GROUND not in constraint.parts for constraint in description.constraints)


def hinge(document=None, name="Hinge"):
    rig = Rig(document, name)
    leaf, flap = rig.part("leaf", grounded=True), rig.part("flap", placement=at((20, 0, 0), X, 30))
    rig.placed("Revolute", leaf, flap, INNER, name="pin")
    rig.document.recompute()
    return rig


def test_each_use_of_a_flexible_sub_assembly_has_its_own_parts_and_joints(tmp_path):
    source, rig = hinge(), Rig()
    source.save(tmp_path / "hinge.FCStd")
    rig.save(tmp_path / "door.FCStd")
    for placement in (ASKEW, ELSEWHERE):
        rig.sub_assembly(source, placement=placement, rigid=False)
    rig.sub_assembly(source, "Stiff")
    path = rig.save(tmp_path / "door.FCStd")
    rig.close()
    source.close()
    with opened(path) as document:
        before = snapshot()
        description = read_assembly(document)
        assert snapshot() == before
        assert all(hasattr(document.getObject(c.alias), "JointType") for c in description.constraints)
        solids = load(document, collide="all").solids
    assert sorted(len(solid.joints) for solid in solids) == [0, 0, 1, 1, 1, 1]
    assert len({part.body.name for part in description.parts}) == len(bodies(description)) == 5
    assert bodies(description)["Stiff"].mass == approx(2 * CUBE)
    assert grounded(description) == set()
    assert len({name for c in description.constraints for name in c.parts}) == 4
    assert len({c.name for c in description.constraints}) == 2
    for constraint, placement in zip(description.constraints, (ASKEW, ELSEWHERE), strict=True):
        assert constraint.frames[0] == approx(frame_of(placement * INNER))
        assert gap(constraint) < 1e-12
    assert not any("out of date" in text for text in description.warnings)


def test_grounding_a_flexible_sub_assembly_holds_its_own_ground(rig):
    sub = rig.sub_assembly(hinge(rig.document), rigid=False)
    rig.ground(sub)
    assert grounded(rig.read()) == {copy_in(sub, "leaf").Name}


@pytest.mark.skipif(VERSION > (1, 1), reason="later versions refresh the copies at once")
def test_stale_copies_give_way_to_their_source(rig):
    source = hinge(rig.document)
    rig.sub_assembly(source, placement=ASKEW, rigid=False)
    document = rig.document
    switch_off(document.pin)
    source.placed("Slider", document.leaf, document.flap, name="guide")
    source.placed("Fixed", document.leaf, source.part("knob"), name="screwed")
    description = rig.read()
    (constraint,) = description.constraints
    assert constraint.relation == "slider" and constraint.frames[1] == approx(frame_of(ASKEW))
    assert "'Sub'" in warning(description, "out of date")
    assert "'knob'" in description.broken["Sub.screwed"] and "Recompute" in description.broken["Sub.screwed"]


def test_choice_among_several_assemblies(rig):
    document = rig.document
    inner, other = hinge(document, "Inner"), hinge(document, "Other")
    for _ in range(2):
        inner.placed("Ball", document.leaf, document.flap)
    rig.sub_assembly(inner)
    other.assembly.Label = "Gate"
    assert find_assemblies(document) == [rig.assembly, inner.assembly, other.assembly]
    assert choose_assembly(document) == other.assembly  # Inner has more joints, but is not top-level
    assert choose_assembly(document, "Gate") == choose_assembly(document, "Other") == other.assembly
    assert len(read_assembly(document, "Inner").constraints) == 3
    with pytest.raises(InputError, match=r"no assembly 'Gait'\. Did you mean 'Gate'"):
        choose_assembly(document, "Gait")


def test_plain_document_offers_its_parts():
    document = App.newDocument()
    cube(document, "a")
    container(document, "b", cube(document), cube(document, placement=at((10, 0, 0))))
    document.addObject("PartDesign::Body", "c").newObject("PartDesign::AdditiveBox", "Block")
    document.recompute()
    description = read_assembly(document)
    assert choose_assembly(document) == document
    assert {alias: body.mass for alias, body in bodies(description).items()} == approx(
        {"a": CUBE, "b": 2 * CUBE, "c": CUBE}
    )
    assert "define the joints in a study" in warning(description, "plain parts")
    assert locate_part(document, document.Block, "Face1") == "c"


def test_file_import_offers_the_parts_in_its_container(tmp_path):
    import Import

    original = App.newDocument()
    parts = cube(original, "Frame", 20), cube(original, "Lever", placement=ASKEW)
    Import.export([container(original, "Machine", *parts)], str(tmp_path / "machine.step"))
    document = App.newDocument()
    Import.insert(str(tmp_path / "machine.step"), document.Name)
    description = read_assembly(document)
    found = {part.body.name: part.body for part in description.parts}
    assert {name: body.mass for name, body in found.items()} == approx({"Frame": 8 * CUBE, "Lever": CUBE})
    assert found["Lever"].com == approx(in_metres(ASKEW.multVec(App.Vector(5, 5, 5))))
    assert not description.constraints and "Machine" in warning(description, "plain parts")
    set_body(study := create_study(document), "Lever", support="free")
    assert [solid.body for solid in load(study, collide=["Frame", "Lever"]).solids] == [GROUND, "Lever"]


def test_assembly4_says_that_it_stores_no_joints():
    document = App.newDocument()
    link = link_to(container(document, "Source", cube(document)), "Arm")
    for name in ("AttachedTo", "AttachedBy"):
        link.addProperty("App::PropertyString", name)
    link.setExpression(".Placement.Base.x", "25 mm")
    container(document, "Model", link)
    document.recompute()
    description = read_assembly(document)
    assert bodies(description)["Arm"].com == approx((0.03, 0.005, 0.005)) and len(description.parts) == 1
    assert "stores no joints" in warning(description, "Assembly4")


def test_empty_assembly_and_empty_sub_assembly(rig):
    assert not rig.read().parts and not read_assembly(App.newDocument()).parts
    rig.sub_assembly(Rig(rig.document, "Nothing"), rigid=False)
    rig.part("wire", Part.makeCircle(5))
    assert "'Sub' and 'wire'" in warning(rig.read(), "massless")


@pytest.mark.skipif(VERSION > (1, 1), reason="later versions make the copies at once")
def test_sub_assembly_that_was_never_recomputed(rig):
    source = Rig(rig.document, "Source")
    rig.sub_assembly(source, "Stiff")
    rig.sub_assembly(source, "Loose", rigid=False)
    base, arm = source.pair()
    source.placed("Revolute", base, arm, name="pin")
    arm.Placement = at((10, 0, 0))
    description = rig.read()
    assert bodies(description)["Stiff"].mass == approx(2 * CUBE)
    assert "Recompute" in description.broken["Loose.pin"]


@pytest.mark.parametrize("inside", ["datum", "sketch", "sketch under its feature"])
def test_sketch_or_datum_of_a_linked_body(rig, inside):
    body = rig.document.addObject("PartDesign::Body", "Body")
    body.newObject("PartDesign::Plane", "Plane").Placement = INNER
    sketch = body.newObject("Sketcher::SketchObject", "Sketch")
    sketch.addGeometry(Part.Circle(App.Vector(), App.Vector(0, 0, 1), 3))
    sketch.Placement = INNER
    body.newObject("PartDesign::Pad", "Pad").Profile = sketch
    body.Placement = ELSEWHERE
    link = rig.add(link_to(body, placement=ASKEW))
    subname = {"datum": "Plane.", "sketch": "Sketch.Edge1"}.get(inside, "Pad.Sketch.Edge1")
    rig.picked("Revolute", (link, subname), (rig.part("base"), "Face1"), Detach1=True)
    (constraint,) = rig.read().constraints
    assert constraint.frames[0] == approx(frame_of(ASKEW * INNER))
    assert constraint.pin_radius == approx(0.003)


def test_origin_of_a_flexible_sub_assembly_moves_with_its_grounded_part(rig):
    source = Rig(rig.document, "Source")
    _, arm = source.pair()
    origin = source.assembly.Origin
    source.picked("Revolute", (origin, f"{origin.OriginFeatures[3].Name}."), (arm, "Face5"), Detach1=True)
    sub = rig.sub_assembly(source, placement=ASKEW, rigid=False)
    (constraint,) = rig.read().constraints
    assert constraint.parts == (copy_in(sub, "base").Label, copy_in(sub, "arm").Label)
    assert constraint.frames[0] == approx(frame_of(ASKEW))


@since(1, 1)
def test_array_in_a_flexible_sub_assembly(rig):
    source = Rig(rig.document, "Source")
    array = source.add(link_to(cube(rig.document), "Array"))
    array.ElementCount = 2
    array.ElementList[1].Placement = INNER
    source.placed("Revolute", *array.ElementList, INNER)
    rig.sub_assembly(source, placement=ASKEW, rigid=False)
    description = rig.read()
    (constraint,) = description.constraints
    assert [body.mass for body in bodies(description).values()] == approx([CUBE, CUBE])
    assert constraint.frames[1] == approx(frame_of(ASKEW * INNER)) and gap(constraint) < 1e-12


@pytest.mark.parametrize("expanded", [False, True])
def test_draft_array(rig, expanded):
    import Draft

    step = App.Vector(20, 0, 0)
    array = Draft.make_ortho_array(cube(rig.document, density=1000), step, n_x=3, n_y=1, n_z=1, use_link=True)
    array.ExpandArray = expanded
    rig.add(array).Placement = ASKEW
    rig.document.recompute()
    found = bodies(rig.read()).values()
    assert [body.mass for body in found] == approx([1e-3] * 3 if expanded else [3e-3])
    assert np.mean([body.com for body in found], 0) == approx(in_metres(ASKEW.multVec(App.Vector(25, 5, 5))))
