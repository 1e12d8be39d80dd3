"""Each relation by itself: its joint, its coordinates and its degenerate values."""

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
    move,
    travelled,
    violation,
    worst_violation,
)

from freecad_mbd.assembly import Repair, assemble
from freecad_mbd.assembly.residuals import errors, gradients
from freecad_mbd.errors import InputError
from freecad_mbd.model import Limits, Model

SKEW = (0.3, -0.5, 0.6)
# relation, value, a second frame that satisfies it, the joint, its freedoms
CASES = [
    ("fixed", 0, frame(), "fixed", 0),
    ("revolute", 0, frame(twist=0.7), "revolute", 1),
    ("slider", 0, frame(0.03 * Z), "prismatic", 1),
    ("cylindrical", 0, frame(0.03 * Z, twist=2), "cylindrical", 2),
    ("ball", 0, frame(O, SKEW), "spherical", 3),
    ("parallel", 0, frame((0.01, 0.02, 0.03), twist=1), "parallel", 4),
    ("same_orientation", 0, frame((0.01, 0.02, 0.03)), "translational", 3),
    ("angle", math.pi / 4, frame(0.02 * X, Y + Z), "angle", 5),
    ("angle", math.radians(225), frame(0.02 * X, Y - Z), "angle", 5),
    ("angle", math.pi / 2, frame(0.02 * X, Y), "angle", 5),
    ("planar", -0.03, frame((0.01, 0.02, -0.03), twist=1), "planar", 3),
    ("point_distance", 0.05, frame((0.03, 0, 0.04), SKEW), "distance", 5),
    ("point_line", 0.05, frame((0.03, 0.04, 0.02), SKEW), "point_line_distance", 5),
    ("point_plane", 0.02, frame((0.03, 0.04, 0.02), SKEW), "point_on_plane", 5),
    ("line_plane", 0.02, frame((0.03, 0.04, 0.02), X + Y), "line_on_plane", 4),
    ("axis_distance", 0.05, frame((0.03, 0.04, 0.02), twist=1), "axis_distance", 3),
    ("angle", 0, frame(0.02 * X), "parallel", 4),
    ("angle", math.pi, frame(0.02 * X, -Z), "parallel", 4),
    ("point_distance", 0, frame(O, SKEW), "spherical", 3),
    ("point_line", 0, frame(0.02 * Z, SKEW), "point_on_line", 4),
    ("axis_distance", 0, frame(0.02 * Z, twist=1), "cylindrical", 2),
]


def single(relation, second=None, **more):
    return Sketch().add("j", relation, "base", "part", frame(), second, **more)


@pytest.mark.slow
@pytest.mark.parametrize("shake", [0, 1e-7, 0.02, 1.5])
@pytest.mark.parametrize(("relation", "value", "second", "kind", "dof"), CASES)
def test_the_joint_moves_in_every_way_that_keeps_the_relation(relation, value, second, kind, dof, shake):
    for seed in range(2):
        description = single(relation, second, value=value).shaken(seed, shake).placed(anywhere(seed))
        assembled = assemble(description)
        (joint,) = assembled.joints
        assert (joint.type, joint.bodies, joint.alias) == (kind, ("ground", "part"), "_j")
        assert [(c.name, c.kind, c.dof) for c in joint.made_from] == [("j", relation.title(), dof)]
        assert counts(assembled) == (dof, 0)
        assert not assembled.faults
        if shake < 1e-6:
            assert not assembled.warnings
        if any("twisted" in warning for warning in assembled.warnings):
            continue
        random, start = np.random.default_rng(seed), closing_moves(assembled).get("part", np.eye(4))
        further = travelled(joint, lambda _, random=random: random.uniform(-1, 1)) @ start
        assert violation(description.constraints[0], {"part": further}) < 1e-12


def test_gradients_match_finite_differences():
    relative, step = np.array([anywhere(seed) for seed in range(8)]), 1e-6
    for column, twist in enumerate(np.eye(6) * step):
        ahead, behind = (
            np.array([move(s * twist[3:], s * twist[:3], pose[:3, 3]) @ pose for pose in relative])
            for s in (1, -1)
        )
        slope = (errors(ahead, np.zeros(9)) - errors(behind, np.zeros(9))) / (2 * step)
        assert gradients(relative)[..., column] == pytest.approx(slope, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("relation", ["fixed", "slider", "revolute", "cylindrical", "parallel", "planar"])
@pytest.mark.parametrize("turn", [X, Y, Z])
def test_half_turns_are_closed_poses(relation, turn):
    assembled = assemble(single(relation, move(math.pi * turn)))
    assert not assembled.warnings
    assert assembled.bodies[0].closing_move is None


@pytest.mark.parametrize("relation", ["fixed", "slider", "same_orientation"])
@pytest.mark.parametrize("degrees", [90, -90, 30, 135])
def test_a_large_twist_is_kept_and_reported(relation, degrees):
    assembled = assemble(single(relation, frame(twist=math.radians(degrees))))
    (warning,) = assembled.warnings
    assert f"'j' was saved twisted by {min(abs(degrees), 180 - abs(degrees))} deg" in warning
    assert assembled.bodies[0].closing_move is None
    assert counts(assembled)[0] == {"fixed": 0, "slider": 1, "same_orientation": 3}[relation]


@pytest.mark.parametrize(
    ("relation", "axis", "dof"), [("revolute", X, 1), ("planar", Y, 3), ("line_plane", Z, 4)]
)
def test_axes_saved_a_quarter_turn_off_are_kept_and_reported(relation, axis, dof):
    assembled = assemble(single(relation, frame(O, axis)))
    (warning,) = assembled.warnings
    assert "'j'" in warning and "a quarter turn" in warning and not assembled.faults
    assert assembled.bodies[0].closing_move is None
    assert (assembled.joints[0].axis, assembled.joints[0].dof) == ((0, 0, 1), dof)


def test_a_small_twist_is_closed():
    description = single("fixed", frame(twist=math.radians(178)))
    assembled = assemble(description)
    assert worst_violation(description, assembled) < 1e-13
    assert "'part' by 2 deg" in assembled.warnings[0]


@pytest.mark.parametrize("flip", [0, math.pi])
def test_coordinates_are_freecads(flip):
    second = frame(-0.03 * Z, twist=2) @ move(flip * X)
    description = single("cylindrical", second, length_limits=(-0.05, None), angle_limits=(1, 3))
    (joint,) = assemble(description.placed(anywhere(3))).joints
    assert joint.starts == pytest.approx({"slide": -0.03, "turn": 2})
    assert joint.axis == pytest.approx(anywhere(3)[:3, 2])
    assert joint.stops == {
        "slide": Limits(min=-0.05, freedom="slide"),
        "turn": Limits(min=1, max=3, freedom="turn"),
    }


@pytest.mark.parametrize(
    ("drawn", "limits", "initial"),
    [
        (-100, (0, 270), 260),
        (100, (-360, 0), -260),
        (100, (-720, 720), 100),
        (10, (700, None), 730),
        (180, (-180, 0), -180),
        (-1e-7, (0, 360), 0),
        (-100, (None, None), -100),
    ],
)
def test_whole_turns_are_chosen_to_lie_within_the_limits(drawn, limits, initial):
    limits = tuple(None if limit is None else math.radians(limit) for limit in limits)
    assembled = assemble(single("revolute", frame(twist=math.radians(drawn)), angle_limits=limits))
    assert math.degrees(assembled.joints[0].initial) == pytest.approx(initial, abs=1e-10)
    assert not assembled.warnings


def test_limits_that_are_exceeded_or_swapped_are_reported():
    assembled = assemble(single("slider", frame(0.03 * Z), length_limits=(0.02, -0.01)))
    assert assembled.joints[0].limits == Limits(min=-0.01, max=0.02)
    assert "swapped" in assembled.warnings[0]
    assert "10 mm beyond its limit" in assembled.warnings[1]


@pytest.mark.parametrize(
    ("relation", "axis2", "turn2"),
    [("gear", Z, -0.5), ("gear", -Z, 0.5), ("belt", Z, 0.5), ("belt", -Z, -0.5)],
)
def test_wheels_turn_as_in_freecad(relation, axis2, turn2):
    """Radii 10 and 20: the second wheel's turn about the world's z for a unit turn of the first."""
    centre = 0.03 * X
    (joint,) = assemble(single(relation, frame(centre, axis2), value=0.01, value2=0.02)).joints
    relative = travelled(joint, lambda freedom: 0.4 * (freedom == "mesh"))
    assert move(0.4 * Z) @ relative == pytest.approx(move(0.4 * turn2 * Z, about=centre))


def test_a_rack_travels_by_the_radius_times_the_pinions_turn():
    description = Sketch().add("j", "rack_pinion", "rack", "pinion", frame(O, X), frame(0.03 * Y), value=0.03)
    relative = travelled(assemble(description).joints[0], lambda freedom: 0.4 * (freedom == "mesh"))
    assert move(shift=0.012 * X) @ relative == pytest.approx(move(0.4 * Z, about=0.03 * Y))


@pytest.mark.parametrize("parts", [("nut", "screw"), ("screw", "nut")])
@pytest.mark.parametrize("axis", [Z, -Z])
def test_a_right_hand_thread_advances_whichever_way_it_was_picked(parts, axis):
    (joint,) = assemble(Sketch().add("j", "screw", *parts, frame(O, axis), frame(), value=0.004)).joints
    quarter = np.dot(axis, Z) * math.pi / 2
    relative = travelled(joint, lambda freedom: quarter * (freedom == "mesh"))
    assert relative == pytest.approx(move(math.pi / 2 * Z, 0.001 * Z))


def test_bevel_gears_may_be_picked_at_their_apex():
    description = (
        Sketch().add("a", "revolute", "base", "one").add("b", "revolute", "base", "two", frame(O, X))
    )
    assembled = assemble(
        description.add("j", "gear", "one", "two", frame(), frame(O, X), value=0.01, value2=0.02)
    )
    assert counts(assembled) == (1, 0)
    relative = travelled(assembled.joints[2], lambda freedom: 0.4 * (freedom == "mesh"))
    assert move(0.4 * Z) @ relative == pytest.approx(move(-0.2 * X))


@pytest.mark.parametrize(
    ("relation", "second", "values", "words"),
    [
        ("belt", frame(0.03 * X), (0.01, 0), "radius of zero"),
        ("rack_pinion", frame(0.03 * X, Y), (0, 0), "radius of zero"),
        ("screw", frame(), (0, 0), "pitch of zero"),
        ("planar", frame(), (math.nan, 0), "no valid placement or value"),
        ("fixed", np.zeros((4, 4)), (0, 0), "no valid placement or value"),
    ],
)
def test_a_constraint_without_meaning_blocks_a_run_until_left_out(relation, second, values, words):
    description = single(relation, second, value=values[0], value2=values[1]).add(
        "pin", "revolute", "base", "part"
    )
    assembled = assemble(description)
    (fault,) = assembled.faults
    assert words in fault and "'j'" in fault and "--repair" in fault
    assert [joint.name for joint in assembled.joints] == ["pin"]
    repaired = assemble(description, auto_repair=True)
    assert (repaired.faults, repaired.repairs) == ([], [Repair("_j", "leave_out")])


def test_broken_constraints_are_faults_unless_repaired():
    description = single("revolute")
    description.broken["Joint7"] = "Joint 'Knee' has lost its face."
    assembled = assemble(description)
    assert assembled.faults == assembled.warnings
    assert "'Knee' has lost its face" in assembled.faults[0]
    stored = assemble(description, assemble(description, auto_repair=True).repairs)
    assert not stored.faults and "'Knee'" in stored.warnings[0]

    mended = assemble(single("revolute"), [Repair("_j", "leave_out"), Repair("gone", "as_drawn")])
    assert len(mended.joints) == 1 and not mended.repairs
    assert ["no longer applies" in warning for warning in mended.warnings] == [True, True]


def test_grounded_and_unjointed_parts():
    description = single("revolute", pin_radius=0.004).add("bolt", "fixed", "base", "base2")
    description.part("spare").part("ball").warnings.append("From the reader.")
    assembled = assemble(description, keep=["_ball"])
    assert [body.name for body in assembled.bodies] == ["part", "ball"]
    assert assembled.pin_radii == {"j": 0.004}
    assert assembled.warnings[0] == "From the reader."
    assert "'bolt' joins two grounded parts" in assembled.warnings[1]
    assert "no joint stay where they are: 'spare'." in assembled.warnings[2]
    assert Model(bodies=assembled.bodies, joints=assembled.joints).joint("_j").name == "j"


def test_a_drawing_without_constraints():
    assembled = assemble(Sketch().part("a").part("b"), keep=["b"])
    assert ([body.name for body in assembled.bodies], assembled.joints) == (["b"], [])
    assert assemble(Sketch()).bodies == []


def test_wrong_descriptions_are_named():
    with pytest.raises(InputError, match=r"'j'.*Did you mean 'revolute'"):
        assemble(single("revolut"))
    with pytest.raises(InputError, match="direction"):
        Repair("j", "free")
