"""The joints and bodies of machines whose working is known from how they are drawn."""

import numpy as np
import pytest
from document.joint_finding import machines
from scipy.cluster.hierarchy import DisjointSet

import freecad_mbd as mbd
from freecad_mbd.document.session import App

FOUR_BAR = "revolute A B, revolute A D, revolute B C, revolute C D"
# The joints, each between the bodies of two parts; the parts that are one body; and the degrees of freedom.
EXPECTED = {
    "four_bar": (FOUR_BAR, "", 1),
    "four_bar_without_pins": (FOUR_BAR, "", 1),
    "four_bar_with_a_tight_stud": (FOUR_BAR, "", 1),
    "bolted_bracket": ("revolute A C", "A B S0 S1 W N", 1),
    "bracket_in_slots": ("revolute A C", "A B Screw0 Screw1", 1),
    "keyed_crank": ("revolute A C", "B C D K0 K1", 1),
    "cross_pinned_crank": ("revolute A C", "B C P", 1),
    "shaft_in_bushes": ("revolute A B", "A U0 U1", 1),
    "shaft_in_a_ball_bearing": ("revolute A B", "A O, B I", 1),
    "ram": ("revolute A B, revolute A C, revolute B D, prismatic C D", "D E", 1),
    "carriage_on_rods": ("prismatic A B", "A E0 E1 R0 R1", 1),
    "dovetail": ("prismatic A B", "", 1),
    "square_drive": ("revolute A C", "B C", 1),
    "ball_and_socket": ("spherical A B", "", 3),
    "turntable": ("revolute A B", "", 1),
    "servo_arm": ("revolute A B", "A Servo", 1),
    "wheel_behind_a_spacer": ("revolute A B", "", 1),
    "scotch_yoke": ("revolute A B, pin_slot B C, prismatic A C", "", 1),
}
ASKEW = App.Placement(App.Vector(300, -200, 70), App.Rotation(App.Vector(1, 2, 3), 37))


def bodies_of(found):
    bodies = DisjointSet(found.parts)
    for proposal in found.ticked:
        if proposal.type == "rigid":
            bodies.merge(*proposal.parts)
    return bodies


def listed(text):
    return [entry.split() for entry in text.split(",") if entry]


@pytest.mark.parametrize("is_askew", [False, True])
@pytest.mark.parametrize("name", EXPECTED)
def test_the_joints_and_bodies_of_a_machine(name, is_askew):
    joints, groups, freedoms = EXPECTED[name]
    shapes = getattr(machines, name)()
    # Neither the order of the parts nor the axes of the world may matter.
    document = machines.document_of(*((dict(reversed(shapes.items())), ASKEW) if is_askew else (shapes,)))
    found = mbd.find_joints(document)
    bodies = bodies_of(found)

    def between(kind, *parts):
        return kind, sorted(bodies[part] for part in parts)

    assert sorted(between(p.type, *p.parts) for p in found.joints) == sorted(
        between(*joint) for joint in listed(joints)
    ), str(found)
    assert all(len({bodies[part] for part in group}) == 1 for group in listed(groups)), str(found)
    assert [bodies[p.parts[0]] for p in found if p.type == "ground"] == [bodies["A"]], str(found)
    assert not found.loose
    assert mbd.mobility(mbd.load(document, find_joints=True)).dof == freedoms


def test_a_hinge_is_in_the_middle_of_its_bearings():
    (hinge,) = mbd.find_joints(machines.document_of(machines.shaft_in_bushes())).joints
    assert np.allclose([hinge.point, hinge.axis], [(0, -0.02, 0), (0, 1, 0)])


def test_a_long_arm_with_many_screws():
    found = mbd.find_joints(machines.document_of(machines.chain(8)))
    assert [joint.parts for joint in found.joints] == [
        ("A", "L0"),
        *((f"L{i}", f"L{i + 1}") for i in range(7)),
    ]
    assert sorted(map(len, bodies_of(found).subsets())) == [1] + [6] * 8
