"""Several constraints between two parts: which become one joint, and which stay apart."""

import math

import numpy as np
import pytest
from assembly.sketching import (
    O,
    Sketch,
    X,
    Y,
    Z,
    anywhere,
    closing_moves,
    counts,
    frame,
    travelled,
    violation,
)

from freecad_mbd.assembly import assemble

P, Q = np.array([0.04, 0.01, 0.0]), np.array([-0.01, 0.03, 0.02])


def at(relation, point=O, axis=Z, point2=None, axis2=None, **more):
    second = frame(point if point2 is None else point2, axis if axis2 is None else axis2)
    return relation, frame(point, axis), second, more


def drawing_of(constraints, swapped=(), **common):
    sketch = Sketch()
    for index, (relation, one, two, more) in enumerate(constraints):
        ends = ("part", "base", two, one) if index in swapped else ("base", "part", one, two)
        sketch.add(f"c{index}", relation, *ends, **more, **common)
    return sketch


MERGING = [
    ("revolute", [at("cylindrical"), at("planar", P, point2=Q, value=0.02)]),
    ("revolute", [at("point_plane", P, point2=-P), at("cylindrical")]),
    ("revolute", [at("ball"), at("parallel", P, point2=Q)]),
    ("revolute", [at("ball"), at("point_line", point2=0.05 * Z)]),
    ("revolute", [at("revolute"), at("planar", P)]),
    ("revolute", [at("planar"), at("point_line", Q)]),
    ("revolute", [at("cylindrical"), at("point_distance", point2=0.05 * Z, value=0.05)]),
    ("prismatic", [at("planar"), at("planar", P, X + Y + Z)]),
    ("prismatic", [at("cylindrical"), at("cylindrical", P)]),
    ("prismatic", [at("cylindrical"), at("planar", P, X)]),
    ("prismatic", [at("cylindrical"), at("angle", P, X, axis2=Y, value=math.pi / 2)]),
    ("prismatic", [at("cylindrical"), at("axis_distance", 0.03 * X, point2=0.04 * Y, value=0.05)]),
    ("fixed", [at("planar"), at("planar", P, X), at("planar", Q, Y)]),
    ("fixed", [at("cylindrical"), at("cylindrical", P), at("planar", Q)]),
    ("fixed", [at("revolute"), at("parallel", P, X)]),
    ("fixed", [at("ball"), at("same_orientation")]),
    ("cylindrical", [at("point_line"), at("point_line", 0.05 * Z)]),
    ("cylindrical", [at("point_line"), at("parallel", P)]),
    ("pin_slot", [at("planar", Q), at("line_plane", O, Y, P, Z, value=0.01)]),
    ("pin_slot", [at("planar", Q), at("point_plane", O, Y, P, value=0.01)]),
    ("planar", [at("point_plane"), at("point_plane", P), at("point_plane", 0.05 * Y)]),
    ("planar", [at("point_plane", P), at("parallel", Q)]),
    ("planar", [at("planar", P), at("planar", Q)]),
    ("universal", [at("ball", P), at("angle", Q, X, axis2=Y, value=math.pi / 2)]),
    ("line_on_plane", [at("point_plane"), at("point_plane", P)]),
    ("point_on_line", [at("point_plane", P), at("point_plane", P, X)]),
    ("spherical", [at("point_plane", P), at("point_plane", P, X), at("point_plane", P, Y)]),
    ("translational", [at("parallel"), at("parallel", P, X)]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "constraints"), MERGING)
def test_constraints_become_the_pair_that_they_form(kind, constraints):
    for seed, shake in enumerate([0, 1e-7, 1e-2]):
        description = drawing_of(constraints).shaken(seed, shake).placed(anywhere(seed, 10))
        assembled = assemble(description)
        (joint,) = assembled.joints
        assert joint.type == kind
        assert sorted(c.name for c in joint.made_from) == [c.name for c in description.constraints]
        assert set(assembled.joint_names.values()) == {joint.name}
        random, start = np.random.default_rng(seed), closing_moves(assembled).get("part", np.eye(4))
        further = travelled(joint, lambda _, random=random: random.uniform(-1, 1)) @ start
        assert max(violation(c, {"part": further}) for c in description.constraints) < 1e-11


def test_the_slot_may_be_in_either_part():
    constraints = [at("planar", Q), at("line_plane", O, Y, P, Z, value=0.01)]
    (joint,) = assemble(drawing_of(constraints, swapped=[0])).joints
    assert (joint.type, joint.bodies) == ("pin_slot", ("ground", "part"))
    assert joint.point == pytest.approx(P)
    assert joint.axis2 == pytest.approx(-Z)  # the planar constraint counts the base against the part


@pytest.mark.parametrize(
    ("constraints", "dof", "redundant"),
    [
        ([at("revolute"), at("revolute", P)], 0, 4),
        ([at("revolute"), at("revolute", 1.6 * Z)], 1, 5),
        ([at("ball"), at("ball", 1.6 * Z)], 1, 1),
        ([at("revolute"), at("cylindrical", 0.2 * Z)], 1, 4),
        ([at("cylindrical"), at("cylindrical", 0.2 * Z)], 2, 4),
        ([at("slider"), at("slider", P)], 1, 5),
        ([at("fixed"), at("fixed", P)], 0, 6),
    ],
)
def test_bearings_stay_apart_unless_the_workbench_builds_joints_from_them(constraints, dof, redundant):
    assembled = assemble(drawing_of(constraints).shaken(0, 1e-6).placed(anywhere(1)))
    assert (len(assembled.joints), *counts(assembled)) == (2, dof, redundant)
    assembled = assemble(drawing_of(constraints, partial=True).shaken(0, 1e-6).placed(anywhere(1)))
    assert (len(assembled.joints), *counts(assembled)) == (1, dof, 0)


@pytest.mark.parametrize(
    "constraints",
    [
        [at("point_plane"), at("point_plane", P, X)],
        [at("ball"), at("angle", O, Z, axis2=Y + Z, value=math.pi / 4)],
        [at("planar"), at("point_distance", point2=0.05 * X, value=0.05)],
        # A rod in line with a pin's arm allows the turn to first order only.
        [at("revolute"), at("point_distance", 0.02 * X, point2=0.07 * X, value=0.05)],
        # The plane touches the cylinder along one line, which the point only seems free to leave.
        [at("point_plane", 0.05 * X, X), at("point_line", point2=0.05 * X, value=0.05)],
    ],
)
def test_constraints_that_form_no_pair_stay_apart(constraints):
    assert len(assemble(drawing_of(constraints)).joints) == 2


def test_a_plane_locates_one_of_two_bushes():
    assembled = assemble(drawing_of([at("cylindrical"), at("cylindrical", 0.2 * Z), at("planar", P)]))
    assert [(joint.name, joint.type) for joint in assembled.joints] == [
        ("c0", "revolute"),
        ("c1", "cylindrical"),
    ]


def test_constraints_to_different_grounded_parts_are_different_bearings():
    description = Sketch().add("a", "cylindrical", "base", "shaft").add("b", "planar", "base2", "shaft")
    assert [joint.type for joint in assemble(description).joints] == ["cylindrical", "planar"]


def test_the_dominant_constraint_gives_the_name_centre_axis_and_coordinate():
    description = Sketch().add("face", "planar", "part", "base", frame(P), frame(P))
    one, two = frame(0.05 * Z, -Z), frame(0.02 * Z, -Z, twist=0.5)
    description.add("bore", "cylindrical", "base", "part", one, two, angle_limits=(0, 1), pin_radius=0.003)
    assembled = assemble(description)
    (joint,) = assembled.joints
    assert (joint.name, joint.alias, joint.bodies) == ("bore", "_bore", ("ground", "part"))
    assert [*joint.point, *joint.axis] == pytest.approx([0, 0, 0.02, 0, 0, -1])
    assert (joint.initial, joint.limits.min, joint.limits.max) == pytest.approx((0.5, 0, 1))
    assert [(c.name, c.dof) for c in joint.made_from] == [("bore", 2), ("face", 3)]
    assert assembled.pin_radii == {"bore": 0.003}


def test_limits_of_merged_constraints_all_hold():
    first = at("cylindrical", point2=0.01 * Z, length_limits=(0, 0.05))
    second = at("cylindrical", P, point2=P, length_limits=(-0.02, 0.1))
    (joint,) = assemble(drawing_of([first, second], swapped=[1])).joints
    # The second counts the other way, so its lower limit allows 20 mm further up.
    assert (joint.initial, joint.limits.min, joint.limits.max) == pytest.approx((0.01, 0, 0.03))


def test_limits_that_exclude_each_other_block_a_run():
    pair = [at("cylindrical", length_limits=(0, 0.01)), at("cylindrical", P, length_limits=(0.02, 0.1))]
    (fault,) = assemble(drawing_of(pair)).faults
    assert "'c0' and 'c1' exclude each other" in fault
    repaired = assemble(drawing_of(pair), (), True)
    assert not repaired.faults and repaired.joints[0].limits is None


@pytest.mark.parametrize("swapped", [(), (0,), (1,)])
def test_a_thread_on_a_cylindrical_joint_is_a_screw(swapped):
    constraints = [at("screw", axis=-Z, value=0.004), at("cylindrical", length_limits=(0, 0.04))]
    (joint,) = assemble(drawing_of(constraints, swapped)).joints
    assert (joint.type, joint.lead) == ("screw", 0.004)
    assert (joint.limits.min, joint.limits.max) == pytest.approx((0, 10 * math.tau))


def test_a_thread_between_parts_with_bearings_of_their_own_is_a_coupling():
    description = Sketch().add("a", "revolute", "base", "screw").add("b", "slider", "base", "nut")
    assembled = assemble(description.add("c", "screw", "nut", "screw", value=0.004))
    assert (assembled.joints[2].type, *counts(assembled)) == ("screw_coupling", 1, 0)
