"""What a URDF file means, and how a bad one is refused."""

import math

import numpy as np
import pytest
from robots import ARM, changed_arm, meshed_arm

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.exchange.urdf import robot_file

WEIGHT = 9.81 * (2 * 0.25 + 0.4 * 0.5)  # N m about the shoulder
INERTIA = 0.04 + 2 * 0.25**2 + 0.4 * 0.5**2  # the inertial frame's x is the link's y
MIMIC = '<mimic joint="grip" multiplier="-2" offset="0.01"/>'


def test_names_frames_and_settings():
    model = mbd.load(ARM)
    assert [body.name for body in model.bodies] == ["arm", "left", "right", "tool0"]
    assert [joint.name for joint in model.joints] == ["shoulder", "grip", "grip2", "flange", "grip2_mimic"]
    assert (model.name, model.gravity) == ("gripper arm", (0, 0, -9.81))
    assert np.array(model.body("arm").inertia) == pytest.approx(np.diag([0.002, 0.04, 0.041]))
    shoulder = model.joint("shoulder")
    assert (shoulder.bodies, shoulder.point, shoulder.axis) == (("ground", "arm"), (0, 0, 0.4), (0, 1, 0))
    assert shoulder.limits == mbd.Limits(min=-1, max=1.2, effort=20, velocity=3)
    assert shoulder.friction == mbd.Friction(effort=0.25, viscous=0.5)
    assert model.probes[0].name == "left_origin"
    assert (model.probes[-1].name, model.probes[-1].point) == ("tool0", (0.55, 0, 0.4))


def test_a_joint_whose_zero_is_out_of_bounds_starts_midway_with_its_follower():
    model = mbd.load(ARM)
    assert (model.joint("grip").initial, model.joint("grip2").initial) == pytest.approx((0.03, -0.05))
    assert model.body("right").com == pytest.approx((0.5, -0.05, 0.4))
    assert "Zero lies outside the limits of 'grip'" in model.warnings[0]


def test_it_falls_against_its_friction_and_rests_on_its_stop():
    result = mbd.simulate(mbd.load(ARM), end=1)
    assert result["shoulder.acceleration"][0] == pytest.approx((WEIGHT - 0.25) / INERTIA)
    assert result["shoulder.position"][-1] == pytest.approx(1.2)
    assert result["tool0.z"][-1] == pytest.approx(0.4 - 0.55 * math.sin(1.2))


def test_the_options_of_load():
    model = mbd.load(
        ARM, lock="others", mass={"arm": 4}, payload={"tool0": 1}, gravity=(0, 0, -1), friction=0
    )
    assert mbd.simulate(model, end=0.01)["shoulder.effort"] == pytest.approx(-(4 * 0.25 + 0.4 * 0.5 + 0.55))


def test_a_floating_robot_falls_freely():
    result = mbd.simulate(mbd.load(ARM, floating=True), end=0.2)
    assert result["base.z"][-1] == pytest.approx(-9.81 * 0.2**2 / 2)
    with pytest.raises(mbd.InputError, match="floating is for a URDF file"):
        mbd.load(ARM.with_name("model-v1.json"), floating=True)


@pytest.mark.slow
def test_collision_shapes_touch(tmp_path):
    """The left finger's ball comes to lie on the base's plate. The arm shares a joint with the base."""
    ball = '<link name="left"><collision><geometry><sphere radius="0.1"/></geometry></collision>'
    result = mbd.simulate(mbd.load(changed_arm(tmp_path, '<link name="left">', ball), collide="all"), end=0.6)
    assert result["shoulder.position"][-1] == pytest.approx(math.asin(0.3 / 0.5), abs=1e-4)


def test_collide_takes_links_by_name(tmp_path):
    model = mbd.load(ARM, collide=["base", "arm"])
    assert [(solid.name, solid.body) for solid in model.solids] == [("base", "ground"), ("arm", "arm")]
    assert model.solid("arm").placement.shift == pytest.approx((0.5, 0, 0.4))
    with pytest.raises(mbd.InputError, match="link 'left' has no <collision>"):
        mbd.load(ARM, collide="base,left")
    lost = meshed_arm(tmp_path, "package://shop/meshes/lost.stl")
    assert "Other parts pass through 'arm'" in mbd.load(lost, collide="all").warnings[-1]
    with pytest.raises(mbd.InputError, match=r"lost.stl' cannot be read: there is no such file. Put"):
        mbd.load(lost, collide="base,arm")


@pytest.mark.parametrize(("kind", "dof"), [("continuous", 2), ("planar", 4), ("floating", 7), ("fixed", 1)])
def test_each_type_of_joint(tmp_path, kind, dof):
    model = mbd.load(changed_arm(tmp_path, '"revolute"', f'"{kind}"'))
    assert mbd.mobility(model).dof == dof
    if kind == "continuous":
        assert model.joint("shoulder").limits == mbd.Limits(effort=20, velocity=3)


def test_mimics_in_a_chain_and_of_a_fixed_joint(tmp_path):
    limit = '<limit lower="0.01"'
    model = mbd.load(
        changed_arm(tmp_path, limit, f'<mimic joint="shoulder" multiplier="0.02" offset="0.02"/>{limit}')
    )
    posed = mbd.set_joints(model, {"shoulder": 0.5})
    assert (posed.joint("grip").initial, posed.joint("grip2").initial) == pytest.approx((0.03, -0.05))
    held = mbd.load(changed_arm(tmp_path, MIMIC, '<mimic joint="flange" offset="-0.02"/>'))
    assert mbd.simulate(held, end=0.05)["grip2.position"] == pytest.approx(-0.02)


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ('lower="-1" upper="1.2"', 'lower="0" upper="0"', "'shoulder' are both zero or absent"),
        ('iyy="0.002"', 'iyy="-0.0001"', "'arm' has a slightly negative principal moment"),
        ('joint="grip" ', 'joint="gone" ', "<mimic> of 'grip2' names a joint that is not in the file"),
        ('multiplier="-2"', 'multiplier="2"', "limits of 'grip2' are left out"),
        ('"arm"', '"ground"', "The link 'ground' is called 'ground_link'"),
        ('<sphere radius="0.1"/>', "<cone/>", "Shapes of 'arm' are left out"),
        ("inertial>", "intertial>", "<intertial> is not read. Did you mean <inertial>?"),
        ("inertial>", "notes>", "No link beyond 'shoulder', 'grip' and 'grip2' has a mass"),
        ("<dynamics ", "<Dynamic ", "<Dynamic> is not read. Did you mean <dynamics>?"),
        ("damping=", "dampening=", "dampening of <dynamics> is not read. Did you mean damping?"),
        ('xyz="0 0 0.4"', 'xzy="0 0 0.4"', "xzy of <origin> is not read. Did you mean xyz?"),
        (
            '<link name="tool0"/>',
            '<link name="tool0"><mass value="1"/></link>',
            "not belong directly in <link>",
        ),
        ('<axis xyz="0 1 0"/>', '<axis xyz="0 1 0"/><axis xyz="1 0 0"/>', "comes first. Remove one."),
    ],
)
def test_what_is_mended_is_named(tmp_path, old, new, warning):
    model = mbd.load(changed_arm(tmp_path, old, new))
    assert warning in " ".join(model.warnings)
    assert mbd.simulate(model, end=0.01).success


def test_comments_that_only_ros_takes(tmp_path):
    loose = "<?xml", "<!-- A licence -->\n<?xml", "<robot ", "<!-------- arm\n<a> ----><robot "
    assert mbd.load(changed_arm(tmp_path, *loose)) == mbd.load(ARM)
    with pytest.raises(mbd.InputError, match="line 19, <mass>"):
        mbd.load(changed_arm(tmp_path, *loose, 'value="2"', 'value="-2"'))


@pytest.mark.parametrize("mass", [0, 1e-14])
def test_a_root_with_no_mass_takes_its_starting_velocity(mass):
    """The rotor's centre is on its axis, so the start of least energy leaves it unturned."""
    root = mbd.Body("root", mass=mass, velocity=(1, 0, 0), angular_velocity=(0, 0, 2))
    inertia = (0.1 * np.eye(3)).tolist()
    trunk, rotor = (mbd.Body(name, mass=3, com=(0.5, 0, 0), inertia=inertia) for name in ("trunk", "rotor"))
    joints = [
        mbd.Fixed("mount", bodies=("root", "trunk"), point=(0, 0, 0)),
        mbd.Revolute("shaft", bodies=("trunk", "rotor"), point=(0.5, 0, 0), axis=(0, 0, 1)),
    ]
    result = mbd.simulate(mbd.Model(bodies=[root, trunk, rotor], joints=joints), end=0.01)
    assert "does not fit" not in " ".join(result.warnings)
    assert result.motion("trunk").velocity[0] == pytest.approx((1, 1, 0))
    assert result["shaft.velocity"][0] == pytest.approx(-2)
    assert result["energy.kinetic"][0] == pytest.approx(6 * 2 / 2 + 0.1 * 4 / 2)


def test_odd_and_clashing_names(tmp_path):
    odd = "é/a.b &lt;1&gt;=x"
    model = mbd.load(
        changed_arm(tmp_path, '"shoulder"', f'"{odd}"', '"arm"', f'"{odd}"', '"left"', '"energy"')
    )
    result = mbd.simulate(model, end=0.01)
    assert result["é/a.b <1>=x.acceleration"][0] == pytest.approx((WEIGHT - 0.25) / INERTIA)
    assert (result["é/a.b <1>=x.x"][0], result["energy.y"][0]) == pytest.approx((0.25, 0.03))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_blank_lines_at_the_start(tmp_path, encoding):
    text = ARM.read_text("utf-8").replace("gripper arm", "Gerät")
    (tmp_path / "ARM.URDF").write_text(f"\n\n{text}", encoding, newline="\r\n")
    assert mbd.load(tmp_path / "ARM.URDF") == mbd.load(ARM).replace(name="Gerät")


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("</robot>", "", "not well-formed XML"),
        ("robot", "sdf", "holds one <robot>"),
        ('value="2"', 'value="2,5"', "line 17, <mass> of link 'arm': value=\"2,5\" must be a number"),
        ('value="2"', 'value="nan"', "must be a number"),
        ('value="2"', 'value="-2"', "not negative"),
        ('value="2"', 'value="1e400"', "is beyond"),
        ('value="2"', 'value="${m}"', "formula of xacro. Expand it"),
        ('<link name="tool0"/>', "<xacro:tool/>", "xacro robot.urdf.xacro > robot.urdf"),
        ('<link name="tool0"/>', '<link name="arm"/>', "the link in line 10 is 'arm' too"),
        ('<link name="tool0"/>', '<link name="tool0"/><link name="x"/>', "no joints connect 'base' and 'x'"),
        ('ixx="0.04"', 'ixx="-0.04"', "<inertia> of link 'arm': it has a negative principal moment"),
        ('<parent link="base"/>', '<parent link="bases"/>', "no link 'bases'. Did you mean 'base'"),
        ('<parent link="base"/>', "", "<joint> of joint 'shoulder': it has no <parent>"),
        ('<parent link="base"/>', '<parent link="left"/>', "run in a circle"),
        ('<child link="tool0"/>', '<child link="left"/>', "URDF holds no loops"),
        ('"revolute"', '"revolut"', "Did you mean 'revolute'"),
        ('<axis xyz="0 1 0"/>', '<axis xyz="0 0 0"/>', "it has no direction"),
        ('xyz="0 0 0.4"', 'xyz="0 0.4"', "must be 3 numbers"),
        ('lower="-1"', 'lower="2"', "no position lies from lower"),
        ('joint="grip" ', 'joint="grip2" ', "mimics of 'grip2' run in a circle"),
        ("<robot ", '<!DOCTYPE robot [<!ENTITY a "b">]><robot ', "never fetched or expanded"),
        ("<robot ", '<!DOCTYPE robot SYSTEM "robot.dtd"><robot ', "never fetched or expanded"),
        ('value="2"', 'value="&m;"', "undefined entity"),
        ("</robot>", "<a>" * 200, "nests them over"),
        pytest.param("</robot>", "<link/>" * 5001 + "</robot>", "the limit is 5,000", id="many links"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, old, new, error):
    with pytest.raises(mbd.InputError, match=r"arm\.urdf") as refusal:
        mbd.load(changed_arm(tmp_path, old, new))
    assert error in str(refusal.value)


def test_a_file_that_is_missing_or_too_large(tmp_path):
    with pytest.raises(mbd.InputError, match="no such file"):
        mbd.load(tmp_path / "big.urdf")
    with open(tmp_path / "big.urdf", "wb") as file:
        file.truncate(robot_file.MOST_BYTES + 1)
    with pytest.raises(mbd.InputError, match="larger than 20 MB"):
        mbd.load(tmp_path / "big.urdf")


def test_the_command_line(capsys):
    assert main(["dof", str(ARM), "--floating", "--json"]) == 0
    assert '"dof": 8' in capsys.readouterr().out
    assert main(["run", str(ARM), "--lock", "grip", "--drive", "shoulder=-4 * t^2", "--end", "0.4"]) == 0
    assert "'shoulder' needs 3.2 rad/s and is rated for 3" in capsys.readouterr().out


def test_the_count_of_interactions_takes_constant_friction_and_mimics(capsys):
    assert main(["interactions", str(ARM)]) == 0
    assert "grip2_mimic.force" in capsys.readouterr().out
