"""What a study says about joints, and the joints that it defines itself."""

import math

import pytest
from document.documents import App, assert_same, mentions, rig

from freecad_mbd.assembly import Repair
from freecad_mbd.document.study import add, create_study, linked_table, set_joint, store_repairs
from freecad_mbd.document.study.study_reader import load_document, read_study
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import FRONT, Builder, box, pin
from freecad_mbd.model import Distance, Drive, Friction, Limits, Revolute, Spherical, TorsionSpring
from freecad_mbd.model.forces import Servo
from freecad_mbd.model.laws import Moves, Segment

PIN_END = 2 / 3 * 0.004  # the mean radius of the pin's flat end, on which the rig's arm lies


def hinge_friction(static, radius):
    """The arm has no shoulder on its far side."""
    return Friction(static=static, radius=radius, thrust_radius=PIN_END, reverse_thrust_radius=radius)


def test_one_object_serves_many_joints_and_the_radius_used_is_shown():
    made = rig()
    add(made.study, Revolute("Bare", bodies=("Arm", "Cube"), point=(0.2, 0, 0), axis=(0, 0, 1)))
    add(made.study, Revolute("Coaxial", bodies=("Base", "Cube"), point=(0, 0.015, 0), axis=(0, 1, 0)))
    set_joint(made.study, ["Hinge", "Guide", "Bare", "Coaxial"], friction=Friction(static=0.2))
    model = load_document(made.study)
    radii = {joint.name: joint.friction.radius for joint in model.joints}
    assert radii == pytest.approx({"Hinge": 0.004, "Guide": None, "Bare": 0.005, "Coaxial": 0.004})
    assert mentions(model.warnings, "'Hinge' 4 mm", "'Coaxial' 4 mm")
    assert mentions(model.warnings, "'Bare'", "5 mm is assumed")

    set_joint(made.study, "Hinge", friction=Friction(static=0.5, radius=0.01))
    model = load_document(made.study)
    assert_same(model.joint("Hinge").friction, hinge_friction(0.5, 0.01))
    assert model.joint("Guide").friction == Friction(static=0.2)


def test_friction_for_every_joint_keeps_the_studys_radii():
    made = rig()
    add(made.study, Spherical("Ball", bodies=("Arm", "Cube"), point=(0.2, 0, 0)))
    add(made.study, Distance("Tie", bodies=("Block", "Cube"), point=(0, 0, 0), point2=(1, 0, 0)))
    assert load_document(made.study, friction=0.3).joint("Hinge").friction.radius == pytest.approx(0.004)
    set_joint(made.study, made.hinge, friction=Friction(static=0.9, kinetic=0.8, radius=0.02))
    model = load_document(made.study, friction=0.3)
    hinge, *others = (joint.friction for joint in model.joints)
    assert_same(hinge, hinge_friction(0.3, 0.02))
    assert others == [Friction(static=0.3), Friction(static=0.3, radius=0.005), None]
    assert mentions(model.warnings, "0.3", "'Tie'")
    with pytest.raises(InputError, match="at least 0"):
        load_document(made.study, friction=-1)


def two_constraints():
    builder = Builder()
    base = builder.part("Base", box((50, 50, 50), (0, 0, -25)), grounded=True)
    wheel = builder.part("Wheel", pin(30, 0, 0, (30, 40)))
    axle = builder.joint("Cylindrical", "Axle", base, wheel, axis=FRONT)
    return builder, base, wheel, axle


def test_settings_reach_the_joint_that_several_constraints_became():
    builder, base, wheel, _ = two_constraints()
    builder.joint("Distance", "Shoulder", base, wheel, axis=FRONT)
    study = create_study(builder.finish())
    set_joint(study, "Shoulder", drive=Drive(velocity=2))
    set_joint(study, "Axle", friction=Friction(static=0.1))
    add(study, TorsionSpring("Spring", joint="Shoulder", stiffness=1))
    model = load_document(study)
    (joint,) = model.joints
    assert (joint.type, joint.drive, joint.friction.static) == ("revolute", Drive(velocity=2), 0.1)
    assert model.forces[0].joint == joint.name


def test_each_freedom_has_its_own_drive_and_limits():
    builder, _, _, axle = two_constraints()
    axle.EnableLengthMax, axle.LengthMax = True, 20
    study = create_study(builder.finish())
    drives = Drive(velocity=3, freedom="turn"), Drive(position="2 mm * t", freedom="slide")
    set_joint(study, axle, drive=drives, limits=Limits(max=2, freedom="turn"))
    joint = load_document(study).joint("Axle")
    assert joint.drives == {drive.freedom: drive for drive in drives}
    assert {freedom: limits.max for freedom, limits in joint.stops.items()} == {"slide": 0.02, "turn": 2}
    set_joint(study, axle, drive=Drive(velocity=3))
    with pytest.raises(InputError, match="say which freedom"):
        load_document(study)


@pytest.mark.parametrize("broken", [False, True])
def test_a_joint_of_the_study_replaces_one_of_the_assembly(broken):
    made = rig()
    set_joint(made.study, made.hinge, friction=Friction(static=0.1, radius=0.01))
    ball = Spherical("Hinge", bodies=("Base", "Arm"), point=(0, 0, 0))
    obj = add(made.study, ball)
    with pytest.raises(InputError, match="Two joints are named 'Hinge'"):
        load_document(made.study)
    obj.Replaces = [made.hinge]
    if broken:
        made.hinge.Reference2 = None
    model = load_document(made.study)
    assert [(j.name, j.type) for j in model.joints] == [("Guide", "prismatic"), ("Hinge", "spherical")]
    assert model.joint("Hinge").friction.static == 0.1
    assert not model.faults


def test_repairs_are_offered_stored_and_applied(reopen):
    made = rig()
    made.builder.joint("Revolute", "Second", made.base, made.arm, (150, 0, 0), FRONT, at2=(152, 0, 0))
    made.builder.finish()
    reading = read_study(made.study)
    assert reading.model.faults
    assert not load_document(made.study, repair=True).faults
    for _ in range(2):
        store_repairs(made.study, reading.misfits[0].repairs)
    repaired = read_study(reopen(made.document))
    assert not repaired.model.faults
    assert repaired.repairs == list(reading.misfits[0].repairs)


def test_a_drive_keeps_its_meaning_when_a_repair_frees_its_joint():
    made = rig()
    set_joint(made.study, made.hinge, drive=Drive(velocity=2))
    store_repairs(made.study, [Repair(made.hinge.Name, "free", direction="slide")])
    joint = load_document(made.study).joint("Hinge")
    assert (joint.type, joint.drives) == ("cylindrical", {"turn": Drive(velocity=2, freedom="turn")})


def test_values_can_be_typed_into_the_properties():
    made = rig()
    hinge, guide = set_joint(made.study, made.hinge), set_joint(made.study, made.guide)
    for obj in (hinge, guide):
        obj.UseDrive = obj.UseLimits = True
    hinge.DriveVelocity, hinge.LimitsMax, guide.LimitsMin = "60 rpm", "720 deg", "-5 mm"
    hinge.UseFriction = True
    hinge.FrictionStatic, hinge.FrictionRadius = 0.2, "7 mm"
    guide.DrivePositionForm = "Moves"
    guide.UseDrivePositionMovesSegment1 = True
    guide.DrivePositionMovesSegment1Profile = "cycloidal"
    guide.DrivePositionMovesSegment1Travel, guide.DrivePositionMovesSegment1Duration = 30, "2 s"
    guide.DrivePositionMovesUnit = "mm"
    first, second = load_document(made.study).joints
    assert (first.drive.velocity, first.limits.max) == pytest.approx((math.tau, 2 * math.tau))
    assert_same(first.friction, hinge_friction(0.2, 0.007))
    assert second.limits.min == pytest.approx(-0.005)
    assert second.drive.position == Moves([Segment("cycloidal", travel=30, duration=2)], unit="mm")
    hinge.UseDrive = False
    assert load_document(made.study).joint("Hinge").drive is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("LimitsMax", "5 mm"),
        ("LimitsMax", "2 * t"),
        ("LimitsMax", "nan"),
        ("DrivePosition", "__import__('os')"),
    ],
)
def test_a_wrong_text_names_its_object(name, text):
    made = rig()
    obj = set_joint(made.study, made.hinge, limits=Limits(max=1))
    set_joint(made.study, made.hinge, into=obj, drive=Drive(position="t"))
    setattr(obj, name, text)
    with pytest.raises(InputError, match="'Drive, end stops: Hinge' of the study"):
        load_document(made.study)


def test_gains_take_the_units_of_their_joint():
    made = rig()
    turning, sliding = (add(made.study, Servo(f"On {n}", joint=n, target="t")) for n in ("Hinge", "Guide"))
    turning.Proportional, turning.Limit, sliding.Proportional = "2 N m/deg", "300 N mm", "2 N/mm"
    first, second = load_document(made.study).forces
    assert (first.proportional, first.limit, second.proportional) == pytest.approx((360 / math.pi, 0.3, 2000))
    sliding.Limit = "5 N m"
    with pytest.raises(InputError, match="'On Guide' of the study: Limit is wrong"):
        load_document(made.study)


def test_expressions_drive_properties():
    made = rig()
    obj = set_joint(made.study, made.hinge, friction=Friction(static=0.1))
    sheet = made.document.addObject("Spreadsheet::Sheet", "Sheet")
    sheet.set("A1", "=12 mm")
    obj.setExpression("FrictionRadius", "Sheet.A1")
    made.builder.finish()
    assert load_document(made.study).joint("Hinge").friction.radius == pytest.approx(0.012)


def sheet_of(document, rows, column="B"):
    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    for number, row in enumerate(rows, 3):
        for offset, cell in enumerate(row):
            sheet.set(f"{chr(ord(column) + offset)}{number}", cell)
    sheet.recompute()
    return sheet


@pytest.mark.parametrize(
    "rows",
    [
        [("time [s]", "travel [mm]"), ("0", "0"), ("1", "10"), ("2", "=4 * 10")],
        [("=0 s", "=0 mm"), ("=1000 ms", "=1 cm"), ("=2 s", "=40 mm")],
        [("0", "0"), ("1", "0.01"), ("2", "0.04")],
    ],
)
def test_a_table_follows_its_spreadsheet(rows, reopen):
    made = rig()
    sheet = sheet_of(made.document, rows)
    sheet.set("A20", "a note")
    made.builder.finish()
    set_joint(
        made.study, made.guide, drive=Drive(position=linked_table(sheet, "B1:C9", interpolation="linear"))
    )
    document = reopen(made.document)

    def travel(time):
        return load_document(document).joint("Guide").drive.travel("m")(time)

    assert travel(1.5) == pytest.approx(0.025)
    document.Sheet.set(f"C{len(rows) + 2}", document.Sheet.getContents(f"C{len(rows) + 1}"))
    with pytest.raises(InputError, match="Recompute"):
        travel(1.5)
    document.recompute()
    assert travel(1.5) == pytest.approx(0.01)
    document.removeObject("Sheet")
    assert mentions(load_document(document).faults, "'Drive: Guide'", "'Sheet'", "deleted")


def test_a_spreadsheet_of_forces_angles_or_errors():
    sheet = sheet_of(
        App.newDocument(), [("=0 deg", "=2 N*m"), ("=90 deg", "=3 N*m"), ("=1 rad * 2", "=1 / 0")]
    )
    table = linked_table(sheet, "B3:C4", of="position", interpolation="linear")
    assert table.expression("N m", {"position": "rad"})(position=math.pi / 4) == pytest.approx(2.5)
    with pytest.raises(InputError, match=r"'Sheet'.*5"):
        linked_table(sheet, of="position")
    with pytest.raises(InputError, match="A1:B20"):
        linked_table(sheet, "everything")


def test_settings_reach_into_a_flexible_sub_assembly_and_outlast_its_recomputes(reopen):
    made = rig()
    outer = Builder(document=made.document)
    link = outer.assembly.newObject("Assembly::AssemblyLink", "Inner")
    link.LinkedObject, link.Rigid = made.builder.assembly, False
    outer.finish()
    study = create_study(made.document, outer.assembly, label="Outer")
    hinge = next(joint for joint in load_document(study).joints if joint.type == "revolute")
    set_joint(study, hinge.name, drive=Drive(velocity=2))
    add(study, TorsionSpring("Spring", joint=hinge.name, stiffness=1))
    made.arm.touch()
    link.touch()
    model = load_document(reopen(outer.finish()), study="Outer")
    assert not model.faults
    assert (model.joint(hinge.name).drive, model.forces[0].joint) == (Drive(velocity=2), hinge.name)
